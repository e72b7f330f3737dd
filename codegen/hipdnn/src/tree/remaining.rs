//! What is left for a person once an op is integrated, going by what the tree has.

use rocsmith_base::files::{Files, file_name};

use super::scan::Code;
use super::sites::GRAPH;
use crate::emit::{self, Mode};
use crate::model::{Op, Part};

const TEST_UTILITIES: &str = "test_sdk/include/hipdnn_test_sdk/utilities";
const BINDINGS: &str = "python/frontend_bindings/src";
const MATCH_KEY: &str = "frontend/include/hipdnn_frontend/detail/GraphMatchKey.hpp";

/// `unplaced` are the steps for entries that had no place to go.
pub(super) fn steps(files: &Files, op: &Op, mode: Mode, unplaced: Vec<String>) -> Vec<String> {
    let mut steps = Vec::new();
    if !op.table.fields.iter().any(|field| field.attributes.has("cache_uid")) {
        let schema = &op.schema_stem;
        steps.push(format!(
            "Mark the tensors in {schema}.fbs with `cache_uid`, and integrate again."
        ));
    }
    steps.extend(scripts(files));
    steps.extend(missing_files(files, op, mode));
    steps.extend(unplaced);
    steps.push(
        "Run clang-format, build, and run the tests; `rocsmith hipdnn verify` is a quick first \
         check. The lowering and lifting tests are skipped without a GPU."
            .to_owned(),
    );
    steps.extend(cpu_reference(files, op));
    steps.extend(bindings(files, op));
    if files.is_file(MATCH_KEY) && !mentions(files, MATCH_KEY, &op.frontend.node_class) {
        steps.push(format!("If the op is to be autotuned, give it a case in {MATCH_KEY}."));
    }
    steps.push("Write a sample, and teach an engine to run the op.".to_owned());
    steps
}

fn mentions(files: &Files, path: &str, code: &str) -> bool {
    files.read(path).is_ok_and(|source| {
        let scanned = Code::new(&source);
        scanned.has(scanned.all(), code)
    })
}

/// The tree's scripts that derive committed headers from the schemas, flatc's first.
fn scripts(files: &Files) -> Vec<String> {
    let paths = files.list_with("scripts", &["py"]).unwrap_or_default();
    let names = || paths.iter().map(|path| file_name(path));
    let flatc = names().filter(|name| *name == "run_flatc.py");
    let scripts = flatc.chain(names().filter(|name| name.starts_with("gen_")));
    scripts
        .map(|name| format!("Run scripts/{name}, if you have not since the schemas changed."))
        .collect()
}

fn missing_files(files: &Files, op: &Op, mode: Mode) -> Vec<String> {
    let constants = op
        .shared_constants
        .iter()
        .map(|header| format!("test_sdk/include/hipdnn_test_sdk/constants/{header}.hpp"));
    let helpers = op
        .helper
        .iter()
        .map(|helper| format!("frontend/include/hipdnn_frontend/detail/{}.hpp", helper.header));
    let enums = op.c_headers().into_iter().map(|header| format!("backend/include/{header}"));
    let assumed = constants.chain(helpers).chain(enums).filter(|path| !files.is_file(path));
    let mut steps: Vec<String> =
        assumed.map(|path| format!("Supply {path}, which the config says exists.")).collect();

    for (part, path) in emit::hand_written_paths(op, mode) {
        // The tree's own tests may have any names.
        let is_test =
            matches!(part, Part::BackendTests | Part::FrontendTests | Part::IntegrationTests);
        if !is_test && !files.is_file(&path) {
            steps.push(format!("Write {path}, and integrate again to register it."));
        }
    }
    let method = &op.frontend.method;
    if mode == Mode::Backend && !files.is_file(op.node_path()) {
        steps.push("Add the frontend with `--mode frontend`.".to_owned());
    } else if op.is_hand_written(Part::GraphMethod)
        && !mentions(files, GRAPH, &format!("{method}("))
    {
        steps.push(format!("Write the method `{method}` in {GRAPH}."));
    }
    steps
}

fn cpu_reference(files: &Files, op: &Op) -> Vec<String> {
    let mut steps = Vec::new();
    let reference = format!("{TEST_UTILITIES}/CpuFpReference{}.hpp", op.name);
    if !files.is_file(&reference) {
        steps.push(format!("Write the CPU reference, {reference}."));
    }
    let folder = format!("{TEST_UTILITIES}/cpu_graph_executor");
    let executor = format!("{folder}/CpuReferenceGraphExecutor.hpp");
    if files.is_file(&executor) && !mentions(files, &executor, &op.table.name) {
        steps.push(format!(
            "Give the op a plan and a signature key in {folder}, whose executor throws without them."
        ));
    }
    steps
}

fn bindings(files: &Files, op: &Op) -> Vec<String> {
    if !files.is_folder(BINDINGS) {
        return vec!["Write the Python bindings.".to_owned()];
    }
    let (class, method) = (&op.frontend.attributes_class, &op.frontend.method);
    let mut wanted = vec![("attributes_bindings.cpp", class), ("graph_bindings.cpp", method)];
    wanted.extend(op.owned_enums().iter().map(|(_, own)| ("types_bindings.cpp", &own.frontend)));
    let mut steps = Vec::new();
    for (file, name) in wanted {
        let path = format!("{BINDINGS}/{file}");
        if !mentions(files, &path, name) {
            steps.push(format!("Write the Python bindings of `{name}` in {path}."));
        }
    }
    steps
}
