//! ProblemSizes: exact sizes and ranges.

use std::fmt;

use rocsmith_base::record;
use rocsmith_base::yaml::Shape::{self, Array, Either, List, Range, Shorthand};
use rocsmith_base::yaml::{Lenient, Located, Site};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::reading::Reading;
use crate::matrices::{Matrix, PerMatrix};
use crate::problem::ProblemType;
use crate::rules::{BAD_VALUE, IGNORED, TOO_MANY};

const MAX_SIZES: usize = 1_000_000;
pub const MAX_EXTENT: u32 = 1 << 30;

/// Whole numbers that fit a kernel's 32-bit arithmetic with room to spare.
const EXTENTS: Shape = Array(&Range(-1, MAX_EXTENT as i64), &[]);
const STRIDES: Shape = Array(&Range(-1, 1 << 40), &[2, 3]);

record! {
    pub(super) struct SizeEntry as "an item of ProblemSizes" => {
        /// One size: `[M, N, batch, K]`, then perhaps `ldd, ldc, lda, ldb`.
        "Exact" => exact: Located<Lenient<Option<Located<Exact>>>> = Shorthand(&Exact::RECORD);
        /// For each index, its values or the position of the index that it copies.
        "Range" => range: Located<Lenient<Option<Located<Vec<Located<Index>>>>>> = List(&Either(&EXTENTS, &Shape::INT));
    }

    pub(super) struct Exact as "an exact size" => {
        /// The extents.
        sizes: Located<Vec<i32>> = EXTENTS, required;
        /// `[1, leading dimension, batch stride]` of D.
        "stridesD" => strides_d: Option<Located<Vec<i64>>> = STRIDES;
        /// `[1, leading dimension, batch stride]` of C.
        "stridesC" => strides_c: Option<Located<Vec<i64>>> = STRIDES;
        /// `[1, leading dimension, batch stride]` of A.
        "stridesA" => strides_a: Option<Located<Vec<i64>>> = STRIDES;
        /// `[1, leading dimension, batch stride]` of B.
        "stridesB" => strides_b: Option<Located<Vec<i64>>> = STRIDES;
        /// It has no effect in rocsmith.
        count: Located<i64> = Range(1, i64::MAX), default("1");
    }
}

/// One index of a range, as written.
#[derive(Deserialize)]
#[serde(untagged)]
pub(super) enum Index {
    CopyOf(i64),
    Steps(Vec<i32>),
}

/// One GEMM's shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Size {
    pub m: u32,
    pub n: u32,
    pub batch: u32,
    pub k: u32,
    pub leading: PerMatrix<u32>,
    /// From one batch to the next. `None` is packed.
    pub batch_strides: PerMatrix<Option<u64>>,
}

impl Size {
    /// Raises each leading dimension to its tensor's first extent.
    pub fn new(problem: &ProblemType, [m, n, batch, k]: [u32; 4], leading: PerMatrix<u32>) -> Self {
        let [a, b] = problem.batch_strides;
        let size =
            Self { m, n, batch, k, leading, batch_strides: PerMatrix { a, b, c: None, d: None } };
        let shapes = size.shapes(problem);
        Self { leading: PerMatrix::of(|matrix| leading[matrix].max(shapes[matrix][0])), ..size }
    }

    /// From a size as files have it: the batch only if batched, then perhaps leading dimensions.
    pub fn from_list(problem: &ProblemType, list: &[u32]) -> Result<Self, String> {
        let (extents, leading) = match (problem.batched, list) {
            (true, &[m, n, batch, k, ref rest @ ..]) => ([m, n, batch, k], rest),
            (false, &[m, n, k, ref rest @ ..]) => ([m, n, 1, k], rest),
            _ => return Err(wrong_length(problem, list.len())),
        };
        let leading = if leading.is_empty() { Ok([0; 4]) } else { leading.try_into() };
        let leading = leading.map_err(|_| wrong_length(problem, list.len()))?;
        if extents[..3].contains(&0) || list.iter().any(|&extent| extent > MAX_EXTENT) {
            return Err(format!("M, N and the batch run from 1, and K from 0, to {MAX_EXTENT}"));
        }
        Ok(Self::new(problem, extents, leading.into()))
    }

    /// M, N, the batch count and K.
    pub fn dimensions(&self) -> [u32; 4] {
        [self.m, self.n, self.batch, self.k]
    }

    /// The dimensions that a problem type has.
    pub fn extents(&self, problem: &ProblemType) -> Vec<u32> {
        let Self { m, n, batch, k, .. } = *self;
        if problem.batched { vec![m, n, batch, k] } else { vec![m, n, k] }
    }

    /// The extents, then the leading dimensions.
    pub fn to_list(&self, problem: &ProblemType) -> Vec<u32> {
        [&self.extents(problem)[..], &self.leading.listed()].concat()
    }

    /// Rows and columns as stored.
    pub fn shapes(&self, problem: &ProblemType) -> PerMatrix<[u32; 2]> {
        let Self { m, n, k, .. } = *self;
        let [flip_a, flip_b] = problem.transposed;
        PerMatrix {
            a: if flip_a { [k, m] } else { [m, k] },
            b: if flip_b { [n, k] } else { [k, n] },
            c: [m, n],
            d: [m, n],
        }
    }

    pub fn flops(&self) -> f64 {
        [2, self.m, self.n, self.batch, self.k].map(f64::from).iter().product()
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[{}, {}, {}, {}]", self.m, self.n, self.batch, self.k)
    }
}

fn wrong_length(problem: &ProblemType, found: usize) -> String {
    let (lengths, names) =
        if problem.batched { ("4 or 8", "M, N, batch, K") } else { ("3 or 7", "M, N, K") };
    format!("expected {lengths} items ({names}, then ldd, ldc, lda, ldb), found {found}")
}

/// A group's sizes. Ranges are counted, and listed only when they are run.
#[derive(Clone, Debug, Default)]
pub struct Sizes {
    ranges: Vec<Vec<Sweep>>,
    exacts: Vec<Size>,
    count: usize,
}

impl Sizes {
    pub fn count(&self) -> usize {
        self.count
    }

    /// Every size, those of the ranges first. `problem` is the one that they were read for.
    pub fn iter<'a>(&'a self, problem: &'a ProblemType) -> impl Iterator<Item = Size> + 'a {
        let ranges = self.ranges.iter().flat_map(|sweeps| lists(sweeps));
        ranges.filter_map(|list| Size::from_list(problem, &list).ok()).chain(self.exacts.clone())
    }

    /// The sizes as a solutions file lists them.
    pub fn written(&self, problem: &ProblemType) -> Vec<Value> {
        let ranges = self.ranges.iter().map(|sweeps| json!({ "Range": sweeps }));
        ranges
            .chain(self.exacts.iter().map(|exact| json!({ "Exact": exact.to_list(problem) })))
            .collect()
    }

    /// The first size in which C and D have different strides.
    pub(crate) fn with_c_unlike_d(&self, problem: &ProblemType) -> Option<Size> {
        let has_leading = |sweeps: &&Vec<Sweep>| sweeps.len() > 4;
        let ranges = self.ranges.iter().filter(has_leading).flat_map(|sweeps| lists(sweeps));
        let mut sizes = ranges
            .filter_map(|list| Size::from_list(problem, &list).ok())
            .chain(self.exacts.clone());
        sizes.find(|size| {
            size.leading.c != size.leading.d || size.batch_strides.c != size.batch_strides.d
        })
    }
}

/// The sizes of a range, in which the first index varies fastest.
fn lists(sweeps: &[Sweep]) -> impl Iterator<Item = Vec<u32>> {
    let points: Vec<Vec<u32>> = sweeps.iter().map(|&sweep| points(sweep).collect()).collect();
    (0..points.iter().map(Vec::len).product()).map(move |mut index: usize| {
        let mut list = Vec::new();
        for points in &points {
            list.push(points[index % points.len()]);
            index /= points.len();
        }
        for (position, sweep) in sweeps.iter().enumerate() {
            if let Sweep::CopyOf(source) = *sweep {
                list[position] = list[source];
            }
        }
        list
    })
}

/// One index of a range.
#[derive(Clone, Copy, Debug, Serialize)]
#[serde(untagged)]
enum Sweep {
    CopyOf(usize),
    /// Low, step, growth of the step, high.
    Steps([u32; 4]),
}

pub(super) fn read(
    reading: &mut Reading<'_>,
    entries: &[Located<SizeEntry>],
    problem: &ProblemType,
) -> Sizes {
    let mut sizes = Sizes::default();
    for entry in entries {
        if [&entry.exact.site, &entry.range.site]
            .iter()
            .any(|site| site.is_written && site.is_empty)
        {
            reading.report(
                &BAD_VALUE,
                &entry.site,
                "there is no size here",
                "give `Exact` or `Range` a list",
            );
        }
        if let Some(Some(given)) = &entry.exact.0 {
            sizes.exacts.extend(exact(reading, given, problem));
        }
        if let Some(Some(given)) = &entry.range.0 {
            range(reading, given, problem, &mut sizes);
        }
    }
    sizes.count += sizes.exacts.len();
    sizes
}

fn size(
    reading: &mut Reading<'_>,
    site: &Site,
    problem: &ProblemType,
    list: &[u32],
) -> Option<Size> {
    let help = "correct the size; it has a batch only under `Batched: true`";
    Size::from_list(problem, list).map_err(|why| reading.report(&BAD_VALUE, site, why, help)).ok()
}

/// A leading dimension of -1 means packed, as 0 does.
fn extents(list: &[i32]) -> Vec<u32> {
    list.iter().map(|&extent| extent.max(0).unsigned_abs()).collect()
}

fn exact(reading: &mut Reading<'_>, given: &Located<Exact>, problem: &ProblemType) -> Option<Size> {
    if *given.count != 1 {
        reading.report(
            &IGNORED,
            &given.count.site,
            "has no effect, as each size is run once",
            "remove it",
        );
    }
    let list = extents(&given.sizes);
    let mut size = size(reading, &given.sizes.site, problem, &list)?;
    let written = list.get(size.extents(problem).len()..).unwrap_or_default();
    if written
        .iter()
        .zip(size.leading.listed())
        .any(|(&written, used)| written != 0 && written < used)
    {
        let message = format!(
            "a leading dimension is less than its tensor's first extent, so {:?} are used",
            size.leading.listed()
        );
        reading.reader.report(
            IGNORED
                .at(given.sizes.at(), message)
                .with_help("raise it, or write 0 for packed")
                .advisory(),
        );
    }
    let strides = PerMatrix {
        a: &given.strides_a,
        b: &given.strides_b,
        c: &given.strides_c,
        d: &given.strides_d,
    };
    for matrix in Matrix::ALL {
        let Some(strides) = strides[matrix] else { continue };
        if strides[0].abs() != 1 || strides[1] > MAX_EXTENT.into() {
            let help = "write `[1, leading dimension, batch stride]`, with -1 for packed";
            let message = "expected a first stride of 1 and a second of at most 2^30";
            reading.report(&BAD_VALUE, &strides.site, message, help);
        }
        size.leading[matrix] = size.leading[matrix].max(strides[1].try_into().unwrap_or(0));
        let batch_stride = strides.get(2).and_then(|&stride| u64::try_from(stride).ok());
        size.batch_strides[matrix] = batch_stride.or(size.batch_strides[matrix]);
    }
    let packed = u64::from(size.leading.d) * u64::from(size.n);
    if size.batch > 1 && size.batch_strides.d.is_some_and(|stride| stride < packed) {
        let help = format!("make D's batch stride at least {packed}");
        reading.report(&BAD_VALUE, &given.site, "the batches of D overlap", help);
    }
    Some(size)
}

fn range(
    reading: &mut Reading<'_>,
    given: &Located<Vec<Located<Index>>>,
    problem: &ProblemType,
    sizes: &mut Sizes,
) -> Option<()> {
    let mut sweeps = Vec::new();
    for index in given.iter() {
        sweeps.push(sweep(reading, index, given)?);
    }
    let count = sweeps.iter().map(|&sweep| count_points(sweep)).fold(1, usize::saturating_mul);
    size(reading, &given.site, problem, &vec![1; sweeps.len()])?;
    if count > MAX_SIZES - sizes.count {
        let message = format!("the group has more than {MAX_SIZES} sizes");
        reading.report(&TOO_MANY, &given.site, message, "take larger steps");
        return None;
    }
    // Every index grows from its first value, so the first size has any 0 that is not allowed.
    let lowest = |sweep: Sweep| points(sweep).next().unwrap_or_default();
    let first = sweeps.iter().map(|&sweep| match sweep {
        Sweep::CopyOf(source) => lowest(sweeps[source]),
        Sweep::Steps(_) => lowest(sweep),
    });
    size(reading, &given.site, problem, &first.collect::<Vec<_>>())?;
    sizes.count += count;
    sizes.ranges.push(sweeps);
    Some(())
}

fn sweep(
    reading: &mut Reading<'_>,
    given: &Located<Index>,
    all: &[Located<Index>],
) -> Option<Sweep> {
    let list = match &given.value {
        Index::Steps(list) => extents(list),
        Index::CopyOf(index) => {
            let has_list = |&source: &usize| {
                matches!(all.get(source).map(|index| &index.value), Some(Index::Steps(_)))
            };
            let source = usize::try_from(*index).ok().filter(has_list);
            if source.is_none() {
                let help =
                    format!("a bare number copies that index; for a fixed size write `[{index}]`");
                let message = "expected the position of an index that has its own list";
                reading.report(&BAD_VALUE, &given.site, message, help);
            }
            return source.map(Sweep::CopyOf);
        }
    };
    let steps = match list[..] {
        [only] => Some([only, 1, 0, only]),
        [low, high] => Some([low, low, 0, high]),
        [low, step, high] => Some([low, step, 0, high]),
        [low, step, growth, high] => Some([low, step, growth, high]),
        _ => None,
    };
    let steps = steps.filter(|&[low, step, _, high]| step > 0 && low <= high);
    if steps.is_none() {
        let help =
            "write `[size]`, `[low, high]`, `[low, step, high]` or `[low, step, growth, high]`";
        reading.report(
            &BAD_VALUE,
            &given.site,
            "expected a range with a positive step and its bounds in order",
            help,
        );
    }
    steps.map(Sweep::Steps)
}

/// The values of one index. A copy has one, which stands in for that of its source.
fn points(sweep: Sweep) -> impl Iterator<Item = u32> {
    let [low, step, growth, high] = match sweep {
        Sweep::Steps(steps) => steps,
        Sweep::CopyOf(_) => [0, 1, 0, 0],
    };
    let next =
        move |&(at, step): &(u32, u32)| Some((at.checked_add(step)?, step.checked_add(growth)?));
    let points = std::iter::successors(Some((low, step)), next).map(|(at, _)| at);
    points.take_while(move |&at| at <= high)
}

fn count_points(sweep: Sweep) -> usize {
    match sweep {
        Sweep::Steps([low, step, 0, high]) => ((high - low) / step) as usize + 1,
        // A step that grows passes any bound within 50,000 points.
        _ => points(sweep).count(),
    }
}
