//! Reading a config. Every mistake in the file is reported, each with its key path.

pub mod backend;
pub(super) mod cursor;
pub mod forks;
pub mod globals;
pub mod group;
pub mod problem_type;
pub mod sizes;

use serde::Deserialize;
use serde_json::{Value, json};

use self::cursor::{At, Cursor, Unknown};
use self::globals::{GLOBALS, Globals};
pub use self::group::Group;
use rocsmith_base::diagnostic::Diagnostics;
use rocsmith_base::gpu::Processor;
use rocsmith_base::source::Source;
use rocsmith_base::yaml::{self, Node};

use crate::search::Tactics;
use crate::setting::Domain::{self, *};
use crate::setting::{Setting, honoured, inert};
use crate::types::Dialect;
use crate::{BAD_VALUE, IGNORED, MISSING, REPEATED_KEY};

pub const SECTIONS: &[&str] = &[
    "GlobalParameters",
    "BenchmarkProblems",
    "LibraryLogic",
    "LibraryClient",
    "Backend",
    "TestParameters",
];

pub const LIBRARY_LOGIC: &[Setting] = &[
    honoured("ScheduleName", Text, r#""Tensile""#),
    honoured("ArchitectureName", Text, "null"),
    honoured("DeviceNames", Any, r#""fallback""#),
    honoured(
        "LibraryType",
        Word(&[
            "Equality",
            "GridBased",
            "FreeSize",
            "Prediction",
            "Range",
            "Euclidean",
            "Manhattan",
            "Ratio",
            "JensenShannon",
            "Random",
            "MLPClassification",
            "DecisionTree",
        ]),
        r#""GridBased""#,
    ),
    inert("SolutionImportanceMin", Number(0.0, 1.0), "0.01"),
];

#[derive(Debug)]
pub struct Config {
    pub dialect: Dialect,
    pub globals: Globals,
    /// From `ISA`.
    pub targets: Vec<&'static Processor>,
    pub groups: Vec<Group>,
    pub logic: Option<LogicSettings>,
    /// With the `ductile` backend.
    pub search: Option<Tactics>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct LogicSettings {
    pub schedule_name: String,
    /// By default, that of the results.
    pub architecture_name: Option<String>,
    pub device_names: Value,
    pub library_type: String,
}

impl Default for LogicSettings {
    fn default() -> Self {
        serde_json::from_value(json!(cursor::defaults(LIBRARY_LOGIC)))
            .expect("the table mirrors it")
    }
}

/// What the command line lays over a config.
#[derive(Default)]
pub struct Options {
    pub dialect: Option<Dialect>,
    /// A YAML mapping of GlobalParameters.
    pub globals: Option<Source>,
}

/// The config, unless it has an error.
pub fn load(source: &Source, options: &Options, all: &mut Diagnostics) -> Option<Config> {
    let mut found = Diagnostics::default();
    let config = read(source, options, &mut found).filter(|_| !found.has_errors());
    found.sort();
    all.extend(found);
    config
}

/// Parses a file in which, as for Tensile, the last of a repeated key wins.
pub(super) fn document(source: &Source, found: &mut Diagnostics) -> Option<Node> {
    let document = found.keep(yaml::parse(source))?;
    for duplicate in document.duplicates {
        let message = format!("{}; the last value wins", duplicate.message);
        let Some(place) = duplicate.place.clone() else { continue };
        let mut finding = REPEATED_KEY.at(place, message).with_help("remove one of them");
        for (place, label) in &duplicate.related {
            finding = finding.with_related(place.clone(), label);
        }
        found.push(finding);
    }
    Some(document.root)
}

fn read(source: &Source, options: &Options, found: &mut Diagnostics) -> Option<Config> {
    let root = document(source, found)?;
    let root = At::root(&root);
    let mut values = cursor::defaults(GLOBALS);
    let mut cursor = Cursor::new(source, found, Dialect::default());
    cursor.keys(&root, SECTIONS)?;
    if root.node.get("GlobalParameters").is_none() {
        cursor.required(&root, "GlobalParameters");
    }
    let section = root.key_or_self("GlobalParameters");
    if root.get("GlobalParameters").is_some() {
        cursor.overlay(&section, GLOBALS, Unknown::Warn, &mut values);
    }
    if let Some(source) = &options.globals {
        let given = document(source, found)?;
        let mut cursor = Cursor::new(source, found, Dialect::default());
        cursor.overlay(&At::root(&given), GLOBALS, Unknown::Warn, &mut values);
    }

    let mut cursor = Cursor::new(source, found, Dialect::default());
    let version = section.key_or_self("MinimumRequiredVersion");
    let declared = dialect(&mut cursor, &version, &values["MinimumRequiredVersion"]);
    cursor.dialect = options.dialect.unwrap_or(declared);
    let targets = targets(&mut cursor, &section.key_or_self("ISA"), &values["ISA"]);
    let globals: Globals = cursor.typed(&section, &json!(values))?;

    let groups = root.get("BenchmarkProblems").map(|at| groups(&mut cursor, &at, &globals));
    let groups = groups.unwrap_or_default();
    let logic = root.node.entry("LibraryLogic").and_then(|entry| {
        let at = root.value(entry);
        if let Some(names) = at.get("DeviceNames") {
            cursor.value(
                &names,
                if names.node.as_list().is_some() { List(&Text, &[]) } else { Text },
            );
        }
        let values = cursor.table(&at, LIBRARY_LOGIC, Unknown::Error)?;
        cursor.typed(&at, &json!(values))
    });
    if let Some(entry) = root.node.entry("LibraryClient") {
        let help = "remove it; `bench run` validates every kernel as it times it";
        cursor.report(&IGNORED, &root.key(entry), "this stage is not run", help);
    }
    let search = root.get("Backend").and_then(|at| backend::read(&mut cursor, &at, &groups));
    Some(Config { dialect: cursor.dialect, globals, targets, groups, logic, search })
}

fn dialect(cursor: &mut Cursor<'_>, at: &At<'_>, version: &Value) -> Dialect {
    let parts = version.as_str().unwrap_or_default().split('.');
    match parts.map(str::parse).collect::<Result<Vec<u32>, _>>().as_deref() {
        Ok([4, ..]) => return Dialect::V4,
        Ok([0 | 5, ..]) => {}
        _ => cursor.expected(at, "a version of Tensile 4 or 5", "write `5.0.0` or `4.33.0`"),
    }
    Dialect::V5
}

fn targets(cursor: &mut Cursor<'_>, at: &At<'_>, isa: &Value) -> Vec<&'static Processor> {
    let versions: Vec<[u8; 3]> = cursor.typed(at, isa).unwrap_or_default();
    let named = |isa| {
        let found = Processor::named(&Processor::name_of_isa(isa));
        let help = "gfx942 is `[[9, 4, 2]]`, and gfx90a is `[[9, 0, 10]]`";
        found.map_err(|message| cursor.report(&BAD_VALUE, at, message, help)).ok()
    };
    versions.into_iter().filter_map(named).collect()
}

fn groups(cursor: &mut Cursor<'_>, at: &At<'_>, globals: &Globals) -> Vec<Group> {
    let mut groups = Vec::new();
    for (problem, at) in cursor.list(at).iter().enumerate() {
        let items = cursor.list(at);
        if items.len() < 2 && (at.node.as_list().is_some() || at.node.is_null()) {
            let help = "make each entry a list: a ProblemType, and then its size groups";
            cursor.report(&MISSING, at, "there is no size group", help);
        }
        let Some((first, rest)) = items.split_first() else { continue };
        let problem_type = problem_type::read(cursor, first, Unknown::Warn, None);
        for (index, at) in rest.iter().enumerate() {
            groups.extend(group::read(
                cursor,
                at,
                [problem, index],
                problem_type.as_ref(),
                globals,
            ));
        }
    }
    groups
}

/// A list of whole numbers that fit a kernel's 32-bit arithmetic with room to spare.
pub(super) const EXTENTS: Domain = List(&Range(-1, sizes::MAX_EXTENT as i64), &[]);

#[cfg(test)]
pub(super) mod tests {
    use super::*;

    pub const SGEMM: &str = "\
GlobalParameters: {NumWarmups: 1}
BenchmarkProblems:
- - {DataType: s, Batched: true, TransposeB: 0}
  - ForkParameters:
    - MatrixInstruction: [[16, 16, 4, 1, 1, 2, 2, 2, 2]]
    - DepthU: [16, 32]
    BenchmarkFinalParameters:
    - ProblemSizes:
      - Exact: [5, 6, 1, 7]
      - Range: [[16, 16, 16, 128], 0, [1], [32, 64]]
";

    pub fn loaded(text: &str) -> Result<Config, String> {
        let mut found = Diagnostics::default();
        load(&Source::new("a.yaml", text), &Options::default(), &mut found).ok_or(found.to_string())
    }

    #[test]
    fn ranges_come_first_whatever_the_line_endings() {
        for text in [SGEMM.to_owned(), format!("\u{feff}{}", SGEMM.replace('\n', "\r\n"))] {
            let sizes = Vec::from_iter(loaded(&text).unwrap().groups[0].all_sizes());
            let found: Vec<_> = sizes.iter().map(|size| (size.n, size.k)).collect();
            assert_eq!(found[..5], [(16, 32), (32, 32), (64, 32), (112, 32), (16, 64)]);
            assert_eq!((sizes.len(), sizes[8].leading), (9, [5, 5, 5, 7]));
        }
    }

    #[test]
    fn mistakes_name_their_line_path_and_cure() {
        let path = "BenchmarkProblems[0][1].ForkParameters";
        for (old, new, expected) in [
            ("DepthU", "DepthV", vec!["a.yaml:6:7", path, "did you mean `DepthU`?"]),
            ("[16, 32]", "[16, 2000]", vec!["a.yaml:6:20", "ForkParameters.DepthU", "`1024`"]),
            ("[16, 32]", "[0]", vec!["DepthU", "2 to 1024"]),
            ("[16, 32]", "16", vec!["expected a list", "write `[16]`"]),
            (", 1, 2, 2, 2, 2]", "]", vec!["MatrixInstruction", "nine"]),
            ("DataType: s", "DataType: halt", vec!["[0][0].DataType", "`Half`"]),
            ("DataType: s", "DataType: b", vec!["no GEMM has DataType B"]),
            ("DataType: s", "DataType: s, UseBias: 1", vec!["BiasTypeArgs"]),
            ("[5, 6, 1, 7]", "[5, 6, 7]", vec!["a.yaml:9", "4 or 8"]),
            ("[32, 64]]", "[1, 1, 900000]]", vec!["more than 1000000 sizes"]),
            ("[32, 64]]", "[1, 0, 9]]", vec!["step"]),
            (
                "BenchmarkProblems",
                "LibraryLogic: {LibraryType: FreeSise}\nBenchmarkProblems",
                vec!["did you mean `FreeSize`?"],
            ),
            ("NumWarmups: 1", "NumWarmups: many", vec!["GlobalParameters.NumWarmups"]),
            ("NumWarmups: 1", "MinimumRequiredVersion: 6.0.0", vec!["Tensile 4 or 5"]),
        ] {
            let message = loaded(&SGEMM.replace(old, new)).unwrap_err();
            assert!(expected.iter().all(|part| message.contains(part)), "{new}: {message}");
        }
    }

    #[test]
    fn stray_and_repeated_keys_only_warn() {
        let text = SGEMM.replace("NumWarmups: 1", "Device: 1, NumWarmup: 1, Device: 2");
        let mut found = Diagnostics::default();
        let config = load(&Source::new("a.yaml", text), &Options::default(), &mut found).unwrap();
        assert_eq!(config.globals.device, 2);
        assert_eq!(found.iter().map(|it| it.rule.code).collect::<Vec<_>>(), ["T005", "T006"]);
    }

    #[test]
    fn a_fork_list_that_is_lost_gets_a_warning() {
        for (list, rule) in [("[16]\n    - DepthU: [32]", &REPEATED_KEY), ("[]", &IGNORED)] {
            let source = Source::new("a.yaml", SGEMM.replace("[16, 32]", list));
            let mut found = Diagnostics::default();
            assert!(load(&source, &Options::default(), &mut found).is_some());
            assert!(found[0].rule == rule && found[0].message.contains("ForkParameters.DepthU"));
        }
    }

    #[test]
    fn activations_that_would_not_run_get_a_warning() {
        let text = format!("{SGEMM}    - ActivationArgs: [[Enum: relu]]\n");
        let mut found = Diagnostics::default();
        let config = load(&Source::new("a.yaml", text), &Options::default(), &mut found).unwrap();
        assert!(config.groups[0].variants.activations.is_empty() && found[0].rule == &IGNORED);
    }

    proptest::proptest! {
        #[test]
        fn a_damaged_config_plans_or_gets_an_error(text in crate::damaged(SGEMM)) {
            match loaded(&text) {
                Ok(config) => crate::check::solutions(&config, &mut Diagnostics::default()),
                Err(message) => proptest::prop_assert!(message.contains("a.yaml"), "{message}"),
            }
        }
    }
}
