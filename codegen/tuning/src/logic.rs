//! Reading the files that hold solutions: library logic, in both forms, and a step's solutions.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use rocsmith_base::diagnostic::{Diagnostic, Diagnostics};
use rocsmith_base::source::Source;
use rocsmith_base::version::require_version;
use rocsmith_base::yaml::{self, Entry, Node, Prune};
use serde_json::{Value, json};

use crate::config::cursor::{At, Cursor, Unknown};
use crate::config::forks::Overrides;
use crate::config::problem_type;
use crate::parameters::{Parameter, parameter};
use crate::problem::ProblemType;
use crate::record::Record;
use crate::setting::Domain::{self, *};
use crate::setting::{Effect, to_json};
use crate::types::Dialect;
use crate::{BAD_VALUE, MISSING};

pub const MAX_BYTES: u64 = 512 << 20;

/// The keys of the dict form, at their positions in the list form.
pub const POSITIONS: [&str; 12] = [
    "MinimumRequiredVersion",
    "ScheduleName",
    "ArchitectureName",
    "DeviceNames",
    "ProblemType",
    "Solutions",
    "IndexOrder",
    "ExactLogic",
    "RangeLogic",
    "TileSelectionIndices",
    "PerfMetric",
    "LibraryType",
];

/// The key that marks a logic file or a solution as rocsmith's.
pub const MARK: &str = "Rocsmith";
/// The version of what a logic file of ours adds to Tensile's format.
pub const FORMAT: u32 = 1;
const SIDES: Domain = List(&Range(1, 256), &[2]);

#[derive(Debug)]
pub struct Logic<S> {
    pub problem_type: ProblemType,
    pub architecture: String,
    /// What rocsmith wrote under [`MARK`].
    pub mark: Option<Value>,
    pub solutions: Vec<S>,
    pub winners: Vec<Winner>,
}

#[derive(Debug)]
pub struct Winner {
    pub size: Vec<u32>,
    /// A position in the list of solutions.
    pub solution: usize,
    pub speed: f64,
}

/// A step's solutions file, with its solutions in the order of the CSV's columns.
#[derive(Debug)]
pub struct Solutions {
    pub dialect: Dialect,
    pub problem_type: ProblemType,
    pub records: Vec<Record>,
}

/// A logic file's solutions as permutations, which take far less memory than their records.
pub fn read_pool(source: &Source) -> Result<Logic<Overrides>, Diagnostics> {
    reading(source, keep_parameters, |cursor, root| logic(cursor, root, overrides))
}

/// Most of a solution's keys are derived values, or parameters that we do not act on.
fn keep_parameters(entries: &mut Vec<Entry>) {
    static NEEDED: LazyLock<HashSet<&str>> = LazyLock::new(|| {
        let others = ["SolutionIndex", "MIBlock", "MIWaveGroup", "MIWaveTile"];
        acted_on().map(Parameter::name).chain(others).collect()
    });
    if entries.iter().any(|entry| entry.name() == "SolutionIndex") {
        // A new list, since shrinking this one would leave holes too small for the next.
        *entries = entries.iter().filter(|entry| NEEDED.contains(entry.name())).cloned().collect();
    }
}

fn acted_on() -> impl Iterator<Item = Parameter> {
    Parameter::all().filter(|it| it.setting().effect != Effect::None)
}

pub fn read_records(source: &Source) -> Result<Logic<Record>, Diagnostics> {
    reading(source, |_| {}, |cursor, root| logic(cursor, root, |_, layers| Some(record(layers))))
}

pub fn read_solutions(source: &Source) -> Result<Solutions, Diagnostics> {
    reading(
        source,
        |_| {},
        |cursor, root| {
            let items = cursor.list(root);
            let version = items.first().and_then(|first| first.node.get(POSITIONS[0])?.text());
            let older = version.is_some_and(|version| version.starts_with('4'));
            // The lists of sizes and arguments ahead of the solutions are mappings of one key.
            let solutions: Vec<_> =
                items.iter().skip_while(|it| it.node.entries().len() == 1).collect();
            let Some(first) = solutions.first() else {
                cursor.report(
                    &MISSING,
                    root,
                    "the file lists no solutions",
                    "run the benchmark again",
                );
                return None;
            };
            for solution in &solutions {
                cursor.required(solution, "ProblemType")?;
            }
            let given = first.get("ProblemType")?;
            Some(Solutions {
                dialect: if older { Dialect::V4 } else { Dialect::V5 },
                problem_type: problem_type::read(cursor, &given, Unknown::Skip, None)?,
                records: solutions.into_iter().map(|it| record(std::slice::from_ref(it))).collect(),
            })
        },
    )
}

pub fn require_known_format(source: &Source, root: &yaml::Node) -> Result<(), Diagnostic> {
    let version = root.get(MARK).and_then(|mark| mark.get("Format")?.as_int()?.try_into().ok());
    require_version(source.path(), version.unwrap_or(FORMAT), FORMAT)
}

fn reading<T>(
    source: &Source,
    prune: Prune,
    read: impl FnOnce(&mut Cursor<'_>, &At<'_>) -> Option<T>,
) -> Result<T, Diagnostics> {
    let mut found = Diagnostics::default();
    let result = found.keep(yaml::parse_pruned(source, prune)).and_then(
        |yaml::Document { root, .. }| {
            found.keep(require_known_format(source, &root))?;
            // These files give types as codes, which mean the same in both dialects.
            read(&mut Cursor::new(source, &mut found, Dialect::V5), &At::root(&root))
        },
    );
    found.retain(|finding| finding.is_error());
    result.filter(|_| found.is_empty()).ok_or(found)
}

/// `convert` gets each solution as layers: the file's defaults, if any, and then its own values.
fn logic<S>(
    cursor: &mut Cursor<'_>,
    root: &At<'_>,
    convert: impl Fn(&mut Cursor<'_>, &[At<'_>]) -> Option<S>,
) -> Option<Logic<S>> {
    let items = if root.node.as_list().is_some() { cursor.list(root) } else { Vec::new() };
    let part = |key: &str| {
        let position = POSITIONS.iter().position(|known| *known == key);
        root.get(key).or_else(|| items.get(position?).cloned())
    };
    // LibraryType comes last in both forms, so its absence shows a file that was cut short.
    let parts = ["ProblemType", "Solutions", "LibraryType"].map(|key| (key, part(key)));
    if let Some((key, _)) = parts.iter().find(|(_, part)| part.is_none()) {
        let last = root.node.items().last().or(root.node.entries().last().map(|it| &it.key));
        let message = format!("this is no whole library-logic file: it has no {key}");
        let help = "check that it is the right file, and that it was not cut short after this";
        cursor.report(&MISSING, &root.within(last.unwrap_or(root.node)), message, help);
        return None;
    }
    let problem_type = problem_type::read(cursor, &part("ProblemType")?, Unknown::Skip, None)?;
    let listed = cursor.list(&part("Solutions")?);
    let mut solutions = Vec::new();
    for solution in &listed {
        cursor.entries(solution)?;
        let layers: Vec<_> =
            root.get("DefaultSolution").into_iter().chain([solution.clone()]).collect();
        solutions.push(convert(cursor, &layers)?);
    }
    let index = |(position, at): (usize, &At<'_>)| {
        (at.node.get("SolutionIndex").and_then(Node::as_int).unwrap_or(position as i64), position)
    };
    let positions = listed.iter().enumerate().map(index).collect();
    let exact = part("ExactLogic").map(|at| cursor.list(&at)).unwrap_or_default();
    let winners = exact.iter().map(|at| winner(cursor, at, &positions)).collect::<Option<_>>()?;
    let architecture = part("ArchitectureName").map(|at| at.key_or_self("Architecture"));
    Some(Logic {
        problem_type,
        architecture: architecture.and_then(|at| at.node.text()).unwrap_or_default().to_owned(),
        mark: root.get(MARK).map(|at| to_json(at.node)),
        solutions,
        winners,
    })
}

fn winner(cursor: &mut Cursor<'_>, at: &At<'_>, positions: &HashMap<i64, usize>) -> Option<Winner> {
    let read = || {
        let [size, result] = at.node.items() else { return None };
        let [index, speed] = result.items() else { return None };
        let size = size.items().iter().map(|extent| extent.as_int()?.try_into().ok());
        Some(Winner {
            size: size.collect::<Option<Vec<_>>>().filter(|size| size.len() >= 3)?,
            solution: *positions.get(&index.as_int()?)?,
            speed: speed.as_float()?,
        })
    };
    let winner = read();
    if winner.is_none() {
        let message = "expected `[size, [solution index, speed]]`, naming one of the solutions";
        cursor.report(&BAD_VALUE, at, message, "correct or remove this entry");
    }
    winner
}

fn record(layers: &[At<'_>]) -> Record {
    let entries = layers.iter().flat_map(|layer| layer.node.entries());
    entries.map(|entry| (entry.name().to_owned(), to_json(&entry.value))).collect()
}

/// The parameters that we act on, from a solution as Tensile stores it.
pub(super) fn overrides(cursor: &mut Cursor<'_>, layers: &[At<'_>]) -> Option<Overrides> {
    let find = |key: &str| layers.iter().rev().find_map(|layer| layer.get(key));
    let mut overrides = Overrides::new();
    for parameter in acted_on() {
        let Some(at) = find(parameter.name()) else { continue };
        // Stored values are derived ones, which a config could not always ask for.
        let domain = match parameter.setting().domain {
            OneOf(choices) => Range(choices[0], choices[choices.len() - 1].max(4096)),
            other => other,
        };
        let mut value = cursor.value(&at, domain)?;
        if parameter == parameter!("MatrixInstruction")
            && let Some([m, n, k, blocks]) = value.as_array().map(Vec::as_slice)
        {
            let own = layers.last()?;
            let mut pair = |key| {
                let at = cursor.required(own, key)?;
                cursor.read::<[u32; 2]>(&at, SIDES)
            };
            let ([t0, t1], [w0, w1]) = (pair("MIWaveTile")?, pair("MIWaveGroup")?);
            let in_m = find("MIBlock").and_then(|at| at.node.items().get(4)?.as_int());
            value = json!([m, n, k, blocks, in_m.unwrap_or(1).clamp(1, 16), t0, t1, w0, w1]);
        }
        overrides.push((parameter, value));
    }
    Some(overrides)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::tests::{SGEMM, loaded};
    use crate::kernel::Generator;
    use crate::space::Choice;
    use rocsmith_base::gpu::Processor;

    const LOGIC: &str = "\
ProblemType: {DataType: 0, Batched: true, TransposeB: false, TLUA: true}
DefaultSolution: {DepthU: 8, LdsPadA: 0}
Solutions:
- {SolutionIndex: 7, MatrixInstruction: [16, 16, 1, 4], MIBlock: [16, 16, 1, 4, 2, 2],
   MIWaveTile: [1, 3], MIWaveGroup: [1, 2], WorkGroup: [32, 4, 1], LdsPadA: 5, LSCA: 64,
   VectorWidthA: 1, GlobalReadVectorWidthA: 2, StoreVectorWidth: 1, WavefrontSize: 64}
ExactLogic:
- [[64, 64, 1, 8], [7, 1.5]]
LibraryType: Equality
";

    fn tile(text: &str) -> Result<Option<[u32; 4]>, String> {
        let logic = read_pool(&Source::new("l.yaml", text)).map_err(|found| found.to_string())?;
        let config = loaded(SGEMM).unwrap();
        let generator =
            Generator::new(&config, &config.groups[0], Processor::named("gfx942").unwrap());
        let choice = logic.solutions.first().map(|it| Choice::new(it, Dialect::V5));
        let kernel = choice.and_then(|choice| generator.kernel(&choice).ok());
        Ok(kernel.map(|it| {
            [it.geometry.macro_tile[0], it.geometry.macro_tile[1], it.depth, it.operands[0].pad]
        }))
    }

    #[test]
    fn a_stored_solution_becomes_the_same_tile_and_a_cut_file_is_named() {
        assert_eq!(tile(&LOGIC.replace('\n', "\r\n")), Ok(Some([32, 192, 8, 5])));
        let message = tile(LOGIC.split("LibraryType").next().unwrap()).unwrap_err();
        assert!(message.contains("l.yaml:7") && message.contains("cut short"), "{message}");
    }

    proptest::proptest! {
        #[test]
        fn a_damaged_file_is_read_or_named(text in crate::damaged(LOGIC)) {
            proptest::prop_assert!(tile(&text).err().is_none_or(|message| message.contains("l.yaml")));
            proptest::prop_assert!(read_solutions(&Source::new("l.yaml", text)).is_err());
        }
    }
}
