//! `bench diff`: what a change of a logic file means for each size.

use std::collections::{HashMap, HashSet, VecDeque};

use rocsmith_base::yaml::Node;
use serde::Serialize;
use serde_json::Value;

use super::LogicFile;
use super::data::Difference;
use super::file::Row;
use super::origin::Times;
use super::solution::{INCIDENTAL, PROBLEM_TYPE, Pool, Solution};
use crate::parameters::Parameter;

/// Derived keys that stand for what a config sets through MatrixInstruction.
const TILE_KEYS: [&str; 4] = ["MacroTile0", "MacroTile1", "MIWaveGroup", "MIWaveTile"];
const HEADER_KEYS: [&str; 7] = [
    "MinimumRequiredVersion",
    "ScheduleName",
    "DeviceNames",
    "IndexOrder",
    "RangeLogic",
    "PerfMetric",
    "LibraryType",
];

/// How two versions of a file differ. Renumbering, renaming and reordering are no change.
#[derive(Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Changes {
    /// The target, the library type, keys of the problem type and the like.
    pub header: Vec<Setting>,
    pub added: Vec<Size>,
    pub removed: Vec<Size>,
    /// Sizes that have another winner.
    pub repointed: Vec<Repointed>,
    /// Sizes that have the same winner, at another speed.
    pub retimed: Vec<Repointed>,
    pub solutions_added: usize,
    pub solutions_removed: usize,
    /// Whether either version says that no GPU measured its speeds.
    pub has_made_up_times: bool,
}

/// A value that changed. Null is a key that is not set.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Setting {
    pub name: String,
    pub before: Value,
    pub after: Value,
    /// Whether Tensile works it out from the parameters.
    pub derived: bool,
}

#[derive(Debug, PartialEq, Serialize)]
pub struct Size {
    pub size: Vec<i64>,
    #[serde(flatten)]
    pub winner: Winner,
}

#[derive(Debug, PartialEq, Serialize)]
pub struct Winner {
    pub solution: usize,
    /// The custom kernel's name, or the macro tile and DepthU, as in `MT128x64x32`.
    pub kernel: String,
    pub speed: f64,
}

#[derive(Debug, PartialEq, Serialize)]
pub struct Repointed {
    pub size: Vec<i64>,
    pub before: Winner,
    pub after: Winner,
    /// In percent. Many files store 0 for a speed, which gives none.
    pub gain: Option<f64>,
    pub parameters: Vec<Setting>,
}

impl Changes {
    pub fn is_empty(&self) -> bool {
        *self == Self { has_made_up_times: self.has_made_up_times, ..Self::default() }
    }

    /// The geometric mean of the re-pointed sizes' gains, in percent, and how many have one.
    pub fn mean_gain(&self) -> Option<(f64, usize)> {
        let gains = self.repointed.iter().filter_map(|size| size.gain);
        let logarithms: Vec<f64> = gains.map(|gain| (gain / 100.0).ln_1p()).collect();
        let mean = logarithms.iter().sum::<f64>() / logarithms.len() as f64;
        (!logarithms.is_empty()).then(|| (mean.exp_m1() * 100.0, logarithms.len()))
    }
}

/// One version of the file, which need not exist.
#[derive(Default)]
struct Version<'a> {
    solutions: Vec<Solution<'a>>,
    /// For each solution, a number that it shares with its equals in both versions.
    identities: Vec<usize>,
    sizes: Vec<(&'a [i64], &'a Row)>,
}

impl<'a> Version<'a> {
    fn of(file: Option<&'a LogicFile>, pool: &mut Pool<'a>) -> Self {
        let Some(file) = file else { return Self::default() };
        let solutions = file.solutions();
        let identities = solutions.iter().map(|&solution| pool.add(solution)).collect();
        let sizes = file.rows.iter().map(|row| (file.extents(row), row)).collect();
        Self { solutions, identities, sizes }
    }

    fn identity(&self, row: &Row) -> usize {
        self.identities[row.solution as usize]
    }

    fn winner(&self, row: &Row) -> Winner {
        let solution = row.solution as usize;
        Winner { solution, kernel: kernel_name(self.solutions[solution]), speed: row.speed }
    }

    fn count_not_in(&self, other: &Self) -> usize {
        let mut others: HashMap<usize, usize> = HashMap::new();
        for &identity in &other.identities {
            *others.entry(identity).or_default() += 1;
        }
        let is_unmatched = |identity: &&usize| match others.get_mut(identity) {
            Some(left) if *left > 0 => {
                *left -= 1;
                false
            }
            _ => true,
        };
        self.identities.iter().filter(is_unmatched).count()
    }
}

/// Compares two files that [`LogicFile::read`] gave. `None` is a file that does not exist.
pub fn diff(before: Option<&LogicFile>, after: Option<&LogicFile>) -> Changes {
    let mut pool = Pool::new(INCIDENTAL);
    let (old, new) = (Version::of(before, &mut pool), Version::of(after, &mut pool));
    let is_made_up = |file: &LogicFile| file.origin().times == Times::MadeUp;
    let mut changes = Changes {
        header: before.zip(after).map(|(before, after)| header(before, after)).unwrap_or_default(),
        solutions_added: new.count_not_in(&old),
        solutions_removed: old.count_not_in(&new),
        has_made_up_times: before.into_iter().chain(after).any(is_made_up),
        ..Changes::default()
    };

    // Where a size is repeated, its rows are paired in order.
    let mut unpaired: HashMap<&[i64], VecDeque<usize>> = HashMap::new();
    for (position, (size, _)) in old.sizes.iter().enumerate() {
        unpaired.entry(size).or_default().push_back(position);
    }
    let mut parameters = HashMap::new();
    for &(size, row) in &new.sizes {
        let Some(position) = unpaired.get_mut(size).and_then(VecDeque::pop_front) else {
            changes.added.push(Size { size: size.to_vec(), winner: new.winner(row) });
            continue;
        };
        let was = old.sizes[position].1;
        let pair = |parameters| Repointed {
            size: size.to_vec(),
            before: old.winner(was),
            after: new.winner(row),
            gain: (was.speed > 0.0 && row.speed > 0.0)
                .then(|| (row.speed / was.speed - 1.0) * 100.0),
            parameters,
        };
        if old.identity(was) != new.identity(row) {
            let winners = (was.solution as usize, row.solution as usize);
            let differing = || settings(old.solutions[winners.0], new.solutions[winners.1]);
            changes
                .repointed
                .push(pair(parameters.entry(winners).or_insert_with(differing).clone()));
        } else if was.speed != row.speed {
            changes.retimed.push(pair(Vec::new()));
        }
    }
    let removed: HashSet<usize> = unpaired.into_values().flatten().collect();
    for (position, &(size, row)) in old.sizes.iter().enumerate() {
        if removed.contains(&position) {
            changes.removed.push(Size { size: size.to_vec(), winner: old.winner(row) });
        }
    }
    changes
}

fn kernel_name(solution: Solution<'_>) -> String {
    if let Some(name) = solution.custom_kernel().and_then(Node::text) {
        return name.to_owned();
    }
    let text = |key| solution.get(key).and_then(Node::text).unwrap_or("?");
    format!("MT{}x{}x{}", text("MacroTile0"), text("MacroTile1"), text("DepthU"))
}

fn settings(before: Solution<'_>, after: Solution<'_>) -> Vec<Setting> {
    let marked = |difference: Difference<'_>| {
        let is_chosen =
            Parameter::named(difference.key).is_some() || TILE_KEYS.contains(&difference.key);
        Setting { derived: !is_chosen, ..setting(difference.key, difference.values) }
    };
    before.differences(after, INCIDENTAL).into_iter().map(marked).collect()
}

fn setting(name: &str, values: [Option<&Node>; 2]) -> Setting {
    let [before, after] = values.map(|value| value.map_or(Value::Null, Node::to_json));
    Setting { name: name.to_owned(), before, after, derived: false }
}

fn header(before: &LogicFile, after: &LogicFile) -> Vec<Setting> {
    let files = [before, after];
    let described = |name: &str, describe: fn(&LogicFile) -> String| Setting {
        name: name.to_owned(),
        before: describe(before).into(),
        after: describe(after).into(),
        derived: false,
    };
    let mut settings = vec![
        described("Target", LogicFile::target),
        described("Origin", |file| file.origin().to_string()),
    ];
    settings.extend(HEADER_KEYS.map(|key| setting(key, files.map(|file| file.part(key)))));
    settings.retain(|setting| setting.before != setting.after);

    if let [Some(old), Some(new)] = files.map(|file| file.part(PROBLEM_TYPE)) {
        let [old, new] = [old, new].map(|own| Solution { own, defaults: None });
        for Difference { key, values } in old.differences(new, &[]) {
            settings.push(setting(&format!("{PROBLEM_TYPE}.{key}"), values));
        }
    }
    settings
}
