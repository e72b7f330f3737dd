//! Stored solutions as values: those of a logic file, and those of a step's solutions file.

use std::collections::HashSet;
use std::sync::LazyLock;

use rocsmith_base::diagnostic::Diagnostics;
use rocsmith_base::source::Source;
use rocsmith_base::yaml::Shape::{self, Any, Array, List, Named, OneOf, Range};
use rocsmith_base::yaml::{self, Entry, Node, Unused};
use serde_json::{Value, json};

use super::file::{LogicFile, POSITIONS, Row, read_problem_type, read_stored};
use super::origin::{MARK, require_known_format};
use crate::config::forks::Overrides;
use crate::config::reading::Reading;
use crate::parameters::{Parameter, parameter};
use crate::problem::ProblemType;
use crate::record::Record;
use crate::rules::MISSING;
use crate::setting::Effect;
use crate::types::Dialect;

const SIDES: Shape = Array(&Range(1, 256), &[2]);

rocsmith_base::record! {
    struct Waves as "a solution with a MatrixInstruction", others yaml::Others::Ignored => {
        /// The instructions of one wave, along M and N.
        "MIWaveTile" => tile: [u32; 2] = SIDES, required;
        /// The waves of a work-group, along M and N.
        "MIWaveGroup" => group: [u32; 2] = SIDES, required;
    }
}

/// A library-logic file, with each solution as an `S`.
#[derive(Debug)]
pub struct Logic<S> {
    pub problem_type: ProblemType,
    pub architecture: String,
    /// What rocsmith wrote under [`MARK`].
    pub mark: Option<Value>,
    pub solutions: Vec<S>,
    pub winners: Vec<Winner>,
}

/// The solution that a logic file gives for one size.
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
    logic(&LogicFile::read_pruned(source, keep_parameters)?, overrides)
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
    Parameter::all().filter(|parameter| parameter.setting().effect != Effect::None)
}

/// Reads a logic file with every value of each solution.
pub fn read_records(source: &Source) -> Result<Logic<Record>, Diagnostics> {
    logic(&LogicFile::read(source)?, |_, layers| Some(record(layers)))
}

/// Reads a step's solutions file.
pub fn read_solutions(source: &Source) -> Result<Solutions, Diagnostics> {
    let root = yaml::parse(source)?.root;
    require_known_format(source, &root)?;
    let solutions = read_stored(source, |reading| solutions(reading, &root))?;
    let version = root.items().first().and_then(|first| first.get(POSITIONS[0])?.text());
    let older = version.is_some_and(|version| version.starts_with('4'));
    Ok(Solutions {
        dialect: if older { Dialect::V4 } else { Dialect::V5 },
        problem_type: read_problem_type(source, solutions.problem_type)?,
        records: solutions.all.iter().map(|solution| record(&[solution])).collect(),
    })
}

struct Listed<'n> {
    all: &'n [Node],
    problem_type: &'n Node,
}

fn solutions<'n>(reading: &mut Reading<'_>, root: &'n Node) -> Option<Listed<'n>> {
    reading.reader.read::<Unused>(root, List(&Named(&Any)));
    // The lists of sizes and arguments ahead of the solutions are mappings of one key.
    let Some(first) = root.items().iter().position(|item| item.entries().len() != 1) else {
        let (place, help) = (reading.reader.place(root), "run the benchmark again");
        reading.report_at(&MISSING, place, "", "the file lists no solutions", help);
        return None;
    };
    let all = &root.items()[first..];
    for solution in all.iter().filter(|solution| solution.get("ProblemType").is_none()) {
        let place = reading.reader.place(solution);
        reading.reader.missing(place, "a solution", "ProblemType", "check that the file is whole");
    }
    Some(Listed { all, problem_type: all[0].get("ProblemType")? })
}

/// `convert` gets each solution as layers: the file's defaults, if any, and then its own values.
fn logic<S>(
    file: &LogicFile,
    convert: impl Fn(&mut Reading<'_>, &[&Node]) -> Option<S>,
) -> Result<Logic<S>, Diagnostics> {
    let solutions = read_stored(&file.source, |reading| {
        let mut converted = Vec::new();
        for solution in file.solutions() {
            let layers: Vec<_> = solution.defaults.into_iter().chain([solution.own]).collect();
            converted.push(convert(reading, &layers)?);
        }
        Some(converted)
    })?;
    // An open end of a range is -1, and such a row is no size.
    let winner = |row: &Row| {
        let size = row.size.iter().map(|&extent| extent.try_into().ok()).collect::<Option<_>>()?;
        Some(Winner { size, solution: file.position(row)?, speed: row.speed })
    };
    Ok(Logic {
        problem_type: file.problem_type.clone(),
        architecture: file.architecture().and_then(Node::text).unwrap_or_default().to_owned(),
        mark: file.part(MARK).map(Node::to_json),
        solutions,
        winners: file.rows.iter().filter_map(winner).collect(),
    })
}

/// A key's value, unless it is null.
fn given<'n>(node: &'n Node, key: &str) -> Option<&'n Node> {
    node.get(key).filter(|value| !value.is_null())
}

fn record(layers: &[&Node]) -> Record {
    let entries = layers.iter().flat_map(|layer| layer.entries());
    entries.map(|entry| (entry.name().to_owned(), entry.value.to_json())).collect()
}

/// The parameters that we act on, from a solution as Tensile stores it.
pub(crate) fn overrides(reading: &mut Reading<'_>, layers: &[&Node]) -> Option<Overrides> {
    let find = |key: &str| layers.iter().rev().find_map(|layer| given(layer, key));
    let mut overrides = Overrides::new();
    for parameter in acted_on() {
        let Some(node) = find(parameter.name()) else { continue };
        // Stored values are derived ones, which a config could not always ask for.
        let shape = match parameter.setting().shape {
            OneOf(choices) => Range(choices[0], choices[choices.len() - 1].max(4096)),
            other => other,
        };
        let mut value: Value = reading.reader.read_at(node, shape, parameter.name())?;
        if parameter == parameter!("MatrixInstruction")
            && let Some([m, n, k, blocks]) = value.as_array().map(Vec::as_slice)
        {
            let own = layers.last()?;
            let Waves { tile: [t0, t1], group: [w0, w1] } =
                reading.reader.read(own, Waves::SHAPE)?;
            let in_m = find("MIBlock").and_then(|block| block.items().get(4)?.as_int());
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
- [[64, 64, 1, 8], [0, 1.5]]
LibraryType: Equality
";

    fn tile(text: &str) -> Result<Option<[u32; 4]>, String> {
        let logic = read_pool(&Source::new("l.yaml", text)).map_err(|found| found.to_string())?;
        let config = loaded(SGEMM).unwrap();
        let generator =
            Generator::new(&config, &config.groups[0], Processor::named("gfx942").unwrap());
        let choice = logic.solutions.first().map(|solution| Choice::new(solution, Dialect::V5));
        let kernel = choice.and_then(|choice| generator.kernel(&choice).ok());
        Ok(kernel.map(|kernel| {
            [
                kernel.geometry.macro_tile[0],
                kernel.geometry.macro_tile[1],
                kernel.depth,
                kernel.operands[0].pad,
            ]
        }))
    }

    #[test]
    fn a_stored_solution_becomes_the_same_tile_and_a_cut_file_is_named() {
        assert_eq!(tile(&LOGIC.replace('\n', "\r\n")), Ok(Some([32, 192, 8, 5])));
        let message = tile(LOGIC.split("LibraryType").next().unwrap()).unwrap_err();
        assert!(message.contains("l.yaml:8") && message.contains("cut short"), "{message}");
    }

    proptest::proptest! {
        #[test]
        fn a_damaged_file_is_read_or_named(text in crate::damaged(LOGIC)) {
            proptest::prop_assert!(tile(&text).err().is_none_or(|message| message.contains("l.yaml")));
            proptest::prop_assert!(read_solutions(&Source::new("l.yaml", text)).is_err());
        }
    }
}
