//! ProblemSizes: exact sizes and ranges.

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::EXTENTS;
use super::cursor::{At, Cursor};
use crate::problem::ProblemType;
use crate::setting::Domain::{List, Range};
use crate::{BAD_VALUE, IGNORED, TOO_MANY};

pub const MAX_SIZES: usize = 1_000_000;
pub const MAX_EXTENT: u32 = 1 << 30;
pub const EXACT_KEYS: &[&str] = &["sizes", "stridesD", "stridesC", "stridesA", "stridesB", "count"];

/// One GEMM's shape. The arrays are for D, C, A and B, in that order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Size {
    pub m: u32,
    pub n: u32,
    pub batch: u32,
    pub k: u32,
    pub leading: [u32; 4],
    /// From one batch to the next. `None` is packed.
    pub batch_strides: [Option<u64>; 4],
}

impl Size {
    /// Raises each leading dimension to its tensor's first extent.
    pub fn new(problem: &ProblemType, [m, n, batch, k]: [u32; 4], leading: [u32; 4]) -> Self {
        let [a, b] = problem.batch_strides;
        let size = Self { m, n, batch, k, leading, batch_strides: [None, None, a, b] };
        let shapes = size.shapes(problem);
        Self { leading: [0, 1, 2, 3].map(|it| leading[it].max(shapes[it][0])), ..size }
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
        Ok(Self::new(problem, extents, leading))
    }

    pub fn extents(&self, problem: &ProblemType) -> Vec<u32> {
        let Self { m, n, batch, k, .. } = *self;
        if problem.batched { vec![m, n, batch, k] } else { vec![m, n, k] }
    }

    /// The extents, then the leading dimensions.
    pub fn to_list(&self, problem: &ProblemType) -> Vec<u32> {
        [&self.extents(problem)[..], &self.leading].concat()
    }

    /// Rows and columns as stored.
    pub fn shapes(&self, problem: &ProblemType) -> [[u32; 2]; 4] {
        let Self { m, n, k, .. } = *self;
        let [flip_a, flip_b] = problem.transposed;
        [[m, n], [m, n], if flip_a { [k, m] } else { [m, k] }, if flip_b { [n, k] } else { [k, n] }]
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
        ranges.chain(self.exacts.iter().map(|it| json!({ "Exact": it.to_list(problem) }))).collect()
    }

    /// The first size in which C and D have different strides.
    pub fn with_c_unlike_d(&self, problem: &ProblemType) -> Option<Size> {
        let has_leading = |sweeps: &&Vec<Sweep>| sweeps.len() > 4;
        let ranges = self.ranges.iter().filter(has_leading).flat_map(|sweeps| lists(sweeps));
        let mut sizes = ranges
            .filter_map(|list| Size::from_list(problem, &list).ok())
            .chain(self.exacts.clone());
        sizes
            .find(|it| it.leading[0] != it.leading[1] || it.batch_strides[0] != it.batch_strides[1])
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

pub fn read(cursor: &mut Cursor<'_>, at: &At<'_>, problem: &ProblemType) -> Sizes {
    let mut sizes = Sizes::default();
    for item in cursor.list(at) {
        for entry in cursor.entries(&item).unwrap_or_default() {
            let at = item.value(entry);
            match entry.name() {
                "Exact" => sizes.exacts.extend(exact(cursor, &at, problem)),
                "Range" => drop(range(cursor, &at, problem, &mut sizes)),
                _ => cursor.unknown(&item, entry, ["Exact", "Range"]),
            }
        }
    }
    sizes.count += sizes.exacts.len();
    sizes
}

fn size(cursor: &mut Cursor<'_>, at: &At<'_>, problem: &ProblemType, list: &[u32]) -> Option<Size> {
    let help = "correct the size; it has a batch only under `Batched: true`";
    Size::from_list(problem, list).map_err(|why| cursor.report(&BAD_VALUE, at, why, help)).ok()
}

/// A leading dimension of -1 means packed, as 0 does.
fn extents(cursor: &mut Cursor<'_>, at: &At<'_>) -> Option<Vec<u32>> {
    let list: Vec<i32> = cursor.read(at, EXTENTS)?;
    Some(list.into_iter().map(|extent| extent.max(0).unsigned_abs()).collect())
}

fn exact(cursor: &mut Cursor<'_>, at: &At<'_>, problem: &ProblemType) -> Option<Size> {
    if at.node.as_map().is_none() {
        let list = extents(cursor, at)?;
        return size(cursor, at, problem, &list);
    }
    cursor.keys(at, EXACT_KEYS)?;
    if let Some(count) = at.get("count")
        && cursor.value(&count, Range(1, i64::MAX)).is_some_and(|count| count != 1)
    {
        cursor.report(&IGNORED, &count, "has no effect, as each size is run once", "remove it");
    }
    let given = cursor.required(at, "sizes")?;
    let list = extents(cursor, &given)?;
    let mut size = size(cursor, &given, problem, &list)?;
    for (tensor, key) in EXACT_KEYS[1..5].iter().enumerate() {
        let Some(at) = at.get(key) else { continue };
        let strides: Vec<i64> = cursor.read(&at, List(&Range(-1, 1 << 40), &[2, 3]))?;
        if strides[0].abs() != 1 || strides[1] > MAX_EXTENT.into() {
            let help = "write `[1, leading dimension, batch stride]`, with -1 for packed";
            cursor.expected(&at, "a first stride of 1 and a second of at most 2^30", help);
        }
        size.leading[tensor] = size.leading[tensor].max(strides[1].try_into().unwrap_or(0));
        let batch_stride = strides.get(2).and_then(|&stride| u64::try_from(stride).ok());
        size.batch_strides[tensor] = batch_stride.or(size.batch_strides[tensor]);
    }
    let packed = u64::from(size.leading[0]) * u64::from(size.n);
    if size.batch > 1 && size.batch_strides[0].is_some_and(|stride| stride < packed) {
        let help = format!("make D's batch stride at least {packed}");
        cursor.report(&BAD_VALUE, at, "the batches of D overlap", help);
    }
    Some(size)
}

fn range(
    cursor: &mut Cursor<'_>,
    at: &At<'_>,
    problem: &ProblemType,
    sizes: &mut Sizes,
) -> Option<()> {
    let mut sweeps = Vec::new();
    for item in cursor.list(at) {
        sweeps.push(sweep(cursor, &item, at.node.items())?);
    }
    let count = sweeps.iter().map(|&it| count_points(it)).fold(1, usize::saturating_mul);
    size(cursor, at, problem, &vec![1; sweeps.len()])?;
    if count > MAX_SIZES - sizes.count {
        let message = format!("the group has more than {MAX_SIZES} sizes");
        cursor.report(&TOO_MANY, at, message, "take larger steps");
        return None;
    }
    // Every index grows from its first value, so the first size has any 0 that is not allowed.
    let lowest = |sweep: Sweep| points(sweep).next().unwrap_or_default();
    let first = sweeps.iter().map(|&sweep| match sweep {
        Sweep::CopyOf(source) => lowest(sweeps[source]),
        Sweep::Steps(_) => lowest(sweep),
    });
    size(cursor, at, problem, &first.collect::<Vec<_>>())?;
    sizes.count += count;
    sizes.ranges.push(sweeps);
    Some(())
}

fn sweep(cursor: &mut Cursor<'_>, at: &At<'_>, all: &[rocsmith_base::yaml::Node]) -> Option<Sweep> {
    if let Some(index) = at.node.as_int() {
        let source = usize::try_from(index).ok();
        let source = source.filter(|&it| all.get(it).is_some_and(|node| node.as_list().is_some()));
        if source.is_none() {
            let help =
                format!("a bare number copies that index; for a fixed size write `[{index}]`");
            cursor.expected(at, "the position of an index that has its own list", help);
        }
        return source.map(Sweep::CopyOf);
    }
    let steps = match extents(cursor, at)?[..] {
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
        cursor.expected(at, "a range with a positive step and its bounds in order", help);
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
