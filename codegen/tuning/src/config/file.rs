//! A config's sections.

use rocsmith_base::diagnostic::Diagnostics;
use rocsmith_base::gpu::Processor;
use rocsmith_base::record;
use rocsmith_base::source::Source;
use rocsmith_base::yaml::Shape::{self, Any, Either, Headed, List, Number, Text};
use rocsmith_base::yaml::{Custom, Lenient, Located, Node, Others, Part, Record, Scalar, Unused};
use serde_json::{Map, Value, json};

use super::backend::Backend;
use super::globals::{GLOBALS as SETTINGS, Globals};
use super::group::{Group, GroupEntry, Position};
use super::problem_type::{self, Given};
use super::reading::Reading;
use crate::rules::{BAD_VALUE, IGNORED, MISSING, STRAY_KEY};
use crate::search::SearchConfig;
use crate::setting::CONVENTIONS;
use crate::types::Dialect;

const GLOBALS: Shape = Shape::Record(&Record {
    what: "GlobalParameters",
    keys: Globals::KEYS,
    others: Others::Warned(&STRAY_KEY),
});

rocsmith_base::words! {
    /// How a library finds the kernel for a size.
    pub enum LibraryType {
        Equality = "Equality",
        GridBased = "GridBased",
        FreeSize = "FreeSize",
        Prediction = "Prediction",
        Range = "Range",
        Euclidean = "Euclidean",
        Manhattan = "Manhattan",
        Ratio = "Ratio",
        JensenShannon = "JensenShannon",
        Random = "Random",
        MlpClassification = "MLPClassification",
        DecisionTree = "DecisionTree",
    }
}

const DEVICE_NAME: Shape = Shape::Custom(&Custom {
    what: "a device's name",
    cure: |node| {
        let is_text = matches!(node.scalar(), Some(Scalar::Text(_)));
        (!is_text).then(|| "write `Device 0049`, say, or `fallback`".to_owned())
    },
    rule: None,
    schema: || json!({ "type": "string" }),
});

record! {
    struct File as "a tuning config" => {
        /// The settings of the whole run.
        "GlobalParameters" => globals: Lenient<Part> = GLOBALS, required;
        /// Each is a list: a ProblemType, and then its size groups.
        "BenchmarkProblems" => problems: Lenient<Vec<Lenient<Located<Vec<Part>>>>> =
            List(&Headed(&problem_type::IN_CONFIG, &GroupEntry::SHAPE));
        /// With this section, the winners are written as library logic.
        "LibraryLogic" => logic: Located<Lenient<LogicSettings>> = LogicSettings::SHAPE;
        /// A stage that rocsmith does not run.
        "LibraryClient" => client: Located<Unused> = Any;
        /// Whether to try every permutation, or to search.
        "Backend" => backend: Lenient<Option<Backend>> = Backend::SHAPE;
        /// For Tensile's own test suite.
        "TestParameters" => tests: Unused = Any;
    }

    #[derive(Clone, Debug)]
    pub struct LogicSettings as "LibraryLogic" => {
        /// The start of the logic file's name.
        "ScheduleName" => schedule_name: String = Text, default("Tensile");
        /// The GPU that the logic is for. By default, that of the results.
        "ArchitectureName" => architecture_name: Option<String> = Text;
        /// The devices that the logic is for.
        "DeviceNames" => device_names: Value = Either(&DEVICE_NAME, &List(&DEVICE_NAME)), default("fallback");
        /// How a library finds the kernel for a size.
        "LibraryType" => library_type: LibraryType = LibraryType::SHAPE, default("GridBased");
        /// It has no effect in rocsmith.
        "SolutionImportanceMin" => importance: Unused = Number(0.0, 1.0), default("0.01");
    }
}

/// Where the two GlobalParameters are that the rest of the file is read by.
#[derive(serde::Deserialize)]
struct Targeting {
    #[serde(rename = "MinimumRequiredVersion")]
    version: Located<Unused>,
    #[serde(rename = "ISA")]
    isa: Located<Unused>,
}

impl Default for LogicSettings {
    fn default() -> Self {
        let empty = Source::new("LibraryLogic", "{}");
        rocsmith_base::yaml::deserialize_as(&empty, Self::SHAPE).expect("no key is required")
    }
}

/// A tuning config that has no error.
#[derive(Debug)]
pub struct Config {
    pub dialect: Dialect,
    pub globals: Globals,
    /// The GlobalParameters that are set to something other than their defaults.
    pub changed_globals: Map<String, Value>,
    /// From `ISA`.
    pub targets: Vec<&'static Processor>,
    pub groups: Vec<Group>,
    pub logic: Option<LogicSettings>,
    /// With the `ductile` backend.
    pub search: Option<SearchConfig>,
}

/// What the command line lays over a config.
#[derive(Default)]
pub struct Options {
    pub dialect: Option<Dialect>,
    /// The dialect of the Tensile that writes the kernels, if one does. A config that names no
    /// version is read in it.
    pub tensile: Option<Dialect>,
    /// A YAML mapping of GlobalParameters.
    pub globals: Option<Source>,
}

/// The JSON Schema of tuning configs.
pub fn json_schema() -> Value {
    File::SHAPE.json_schema("rocsmith tuning config", &CONVENTIONS)
}

/// The config, unless it has an error.
pub fn load(source: &Source, options: &Options, all: &mut Diagnostics) -> Option<Config> {
    let mut found = Diagnostics::default();
    let config = read(source, options, &mut found).filter(|_| !found.has_errors());
    found.sort();
    all.extend(found);
    config
}

fn read(source: &Source, options: &Options, found: &mut Diagnostics) -> Option<Config> {
    let overlay = options.globals.as_ref().and_then(|source| overlay(source, found));
    let reading = &mut Reading::new(source, found, Dialect::default());
    let root = reading.document()?;
    if is_logic_file(&root) {
        let help = "give a tuning config; `--solution-pool` takes a logic file's solutions";
        let place = reading.reader.place(&root);
        reading.report_at(&BAD_VALUE, place, "", "this is a logic file", help);
        return None;
    }
    let file: File = reading.reader.read(&root, File::SHAPE)?;

    let section = file.globals.0?;
    let mut values: Map<String, Value> = reading.reader.part(&section)?;
    values.extend(overlay.unwrap_or_default());
    let changed_globals = changed(&values);
    let globals: Globals =
        serde_json::from_value(values.into()).expect("the table gives each field its shape");
    let sites: Targeting = reading.reader.part(&section)?;
    let declared = dialect(reading, &sites, &globals);
    reading.dialect = options.dialect.or(declared).or(options.tensile).unwrap_or_default();
    reading.is_for_tensile = options.tensile.is_some();
    let targets = targets(reading, &sites, &globals);

    let mut groups = Vec::new();
    for (problem, Lenient(items)) in file.problems.0.iter().flatten().enumerate() {
        if let Some(items) = items {
            groups.extend(size_groups(reading, problem, items, &globals));
        }
    }
    if file.client.site.is_written {
        let help = "remove it; `bench run` validates every kernel as it times it";
        reading.report_key(&IGNORED, &file.client.site, "this stage is not run", help);
    }
    let search =
        file.backend.0.flatten().and_then(|backend| backend.search_config(reading, &groups));
    let logic = file.logic.value.0.filter(|_| file.logic.site.is_written);
    Some(Config {
        dialect: reading.dialect,
        globals,
        changed_globals,
        targets,
        groups,
        logic,
        search,
    })
}

/// In the list form, or in the dict form.
fn is_logic_file(root: &Node) -> bool {
    let first = root.items().first();
    first.is_some_and(|first| first.get("MinimumRequiredVersion").is_some())
        || root.get("Solutions").is_some()
}

/// The GlobalParameters that a source gives, with no defaults.
fn overlay(source: &Source, found: &mut Diagnostics) -> Option<Map<String, Value>> {
    let mut reading = Reading::new(source, found, Dialect::default());
    let root = reading.document()?;
    let mut values: Map<String, Value> = reading.reader.read(&root, GLOBALS)?;
    values.retain(|key, _| root.get(key).is_some_and(|value: &Node| !value.is_null()));
    Some(values)
}

fn changed(globals: &Map<String, Value>) -> Map<String, Value> {
    let mut changed = Map::new();
    for setting in SETTINGS {
        let (value, default) = (&globals[setting.name], setting.default_value());
        // A switch whose default is not on record is taken to be off.
        let is_off = default.is_null() && *value == false;
        if *value != default && !is_off {
            changed.insert(setting.name.to_owned(), value.clone());
        }
    }
    changed
}

/// The dialect that the config names.
fn dialect(reading: &mut Reading<'_>, sites: &Targeting, globals: &Globals) -> Option<Dialect> {
    let version = globals.client[sites.version.site.key()].as_str().unwrap_or_default();
    match version.split('.').map(str::parse).collect::<Result<Vec<u32>, _>>().as_deref() {
        Ok([4, ..]) => return Some(Dialect::V4),
        Ok([5, ..]) => return Some(Dialect::V5),
        Ok([0, ..]) => {}
        _ => {
            let message = format!("expected a version of Tensile 4 or 5, found `{version}`");
            reading.report(&BAD_VALUE, &sites.version.site, message, "write `5.0.0` or `4.33.0`");
        }
    }
    None
}

fn targets(
    reading: &mut Reading<'_>,
    sites: &Targeting,
    globals: &Globals,
) -> Vec<&'static Processor> {
    let isa = globals.client[sites.isa.site.key()].clone();
    let versions: Vec<[u8; 3]> =
        serde_json::from_value(isa).expect("the table gives ISA its shape");
    let mut targets = Vec::new();
    for version in versions {
        match Processor::named(&Processor::name_of_isa(version)) {
            Ok(processor) => targets.push(processor),
            Err(message) => {
                let help = "gfx942 is `[[9, 4, 2]]`, and gfx90a is `[[9, 0, 10]]`";
                reading.report(&BAD_VALUE, &sites.isa.site, message, help);
            }
        }
    }
    targets
}

/// The groups of one entry of BenchmarkProblems.
fn size_groups(
    reading: &mut Reading<'_>,
    problem: usize,
    items: &Located<Vec<Part>>,
    globals: &Globals,
) -> Vec<Group> {
    if items.len() < 2 {
        let help = "make each entry a list: a ProblemType, and then its size groups";
        reading.report(&MISSING, &items.site, "there is no size group", help);
    }
    let Some((first, rest)) = items.split_first() else { return Vec::new() };
    let problem_type = reading.reader.part::<Given>(first).and_then(|given| given.checked(reading));
    let mut groups = Vec::new();
    for (index, part) in rest.iter().enumerate() {
        if let Some(entry) = reading.reader.part::<GroupEntry>(part) {
            let position = Position { problem, index, place: part.site.at() };
            let problem_type = problem_type.clone().map(|checked| (checked, first.node.to_json()));
            groups.extend(entry.read(reading, position, problem_type, globals));
        }
    }
    groups
}
