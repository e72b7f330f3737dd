//! Adding an op to a hipDNN source tree, in memory.

mod abi;
mod claims;
mod cmake;
pub(super) mod enums;
pub(super) mod scan;
mod schemas;
pub(super) mod splice;

use std::fmt;
use std::path::Path;

use rocsmith_base::diagnostic::{Diagnostic, Diagnostics};
use rocsmith_base::files::Files;

use self::scan::Code;
use crate::emit::insertions::insertions;
use crate::emit::{self, Mode};
use crate::manifest::{Manifest, Overwrite};
use crate::model::{Op, Work};
use crate::rules::{DIFFERING_ENTRY, MISSING_ANCHOR, NEEDED_KEY};

pub const SCHEMAS: &str = "flatbuffers_sdk/schemas";
pub const GRAPH_SCHEMA: &str = "flatbuffers_sdk/schemas/graph.fbs";
pub const ATTRIBUTE_NAMES: &str = "backend/include/HipdnnBackendAttributeName.h";
pub const DESCRIPTOR_TYPES: &str = "backend/include/HipdnnBackendDescriptorType.h";
pub const OPERATION_TYPES: &str = "backend/include/HipdnnOperationType.h";
pub const NODE_TYPES: &str = "frontend/include/hipdnn_frontend/node/NodeType.hpp";
pub const GRAPH: &str = "frontend/include/hipdnn_frontend/Graph.hpp";
pub const CONVERSIONS: &str = "backend/src/descriptors/DataTypeConversion.cpp";
pub const ACCESSORS: &str = "backend/src/descriptors/DescriptorAttributeUtils.cpp";
pub const TYPES: &str = "frontend/include/hipdnn_frontend/Types.hpp";
pub const WORK_MODEL: &str = "plugin_sdk/include/hipdnn_plugin_sdk/heuristics/EngineFeatures.hpp";
pub const UNCOUNTED: Site = Site::List { after: &["NO_COUNTING_CONVENTION"], before: None };
pub const COUNTED: Site = Site::Switch("logicalFlops");

/// The tree's own scripts, which derive committed headers from the schemas.
const SCRIPTS: [&str; 3] = ["run_flatc.py", "gen_cache_key.py", "gen_node_operands.py"];

pub fn is_tree(folder: &Path) -> bool {
    folder.join(SCHEMAS).is_dir() && folder.join("backend/include").is_dir()
}

/// A construct of a shared file.
#[derive(Clone, Debug)]
pub enum Site {
    /// The sorted `#include`s that start with this text.
    Includes(&'static str),
    SchemaIncludes,
    Union(&'static str),
    CmakeList {
        command: &'static str,
        target: &'static str,
    },
    Enum(&'static str, Numbering),
    /// The first `switch` in a function of this name.
    Switch(&'static str),
    /// As `Switch`, in a function that some revisions of hipDNN lack.
    OptionalSwitch(&'static str),
    /// The braced list that follows these pieces of code, which are written without spaces.
    List {
        after: &'static [&'static str],
        before: Option<&'static str>,
    },
    /// Next to the last item of the scope that holds this code, written without spaces.
    After(Scope, &'static str),
}

#[derive(Clone, Copy, Debug)]
pub enum Scope {
    File,
    /// By the last part of its name.
    Namespace(&'static str),
    PublicIn(&'static str),
    /// The body of a GoogleTest case.
    Test(&'static str),
}

/// How a new enumerator gets its number. Numbers are ABI, so no gap is ever reused.
#[derive(Clone, Debug)]
pub enum Numbering {
    Next,
    /// The next below a range that is kept for extensions.
    Below(i128),
    /// In the op's own block of 100, which has this title.
    Block(String),
}

pub struct Entry {
    /// The code by which an existing entry is recognised.
    pub key: String,
    pub text: String,
}

impl fmt::Display for Site {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Includes(_) | Self::SchemaIncludes => write!(f, "the includes"),
            Self::Union(name) => write!(f, "the end of `union {name}`"),
            Self::CmakeList { command, target } => write!(f, "`{command}({target} ...)`"),
            Self::Enum(name, Numbering::Next) => write!(f, "the end of the enum `{name}`"),
            Self::Enum(name, Numbering::Below(limit)) => {
                write!(f, "the enum `{name}`, below {limit}")
            }
            Self::Enum(name, Numbering::Block(_)) => {
                write!(f, "a block of 100 in the enum `{name}`")
            }
            Self::Switch(function) | Self::OptionalSwitch(function) => {
                write!(f, "the `switch` in `{function}()`")
            }
            Self::List { after, .. } => write!(f, "the list after `{}`", after.join(" ... ")),
            Self::After(Scope::File, holding) => write!(f, "the tests that start `{holding}`"),
            Self::After(Scope::Namespace(name), _) => write!(f, "the namespace `{name}`"),
            Self::After(Scope::PublicIn(name), _) => write!(f, "the public op methods of `{name}`"),
            Self::After(Scope::Test(name), _) => write!(f, "the test `{name}`"),
        }
    }
}

/// Places the op's files and makes every edit. On success, it lists what is left for a person.
///
/// On failure `files` holds part of the edits, and is good only for showing a diff.
pub fn integrate(
    files: &mut Files,
    op: &Op,
    mode: Mode,
    overwrite: Overwrite,
) -> Result<Vec<String>, Diagnostics> {
    let mut manifest = Manifest::read(files, Path::new(""), overwrite)?;
    let mut found = Diagnostics::default();
    if mode.includes(Mode::Backend) {
        schemas::place(files, op, &mut manifest, &mut found);
        if !found.has_errors() {
            abi::only_grows(op, &mut manifest, &mut found);
        }
        found.keep(work_is_decided(files, op));
        found.keep(claims::constants_are_free(files, op));
    } else if !files.is_file(op.descriptor_path("hpp")) {
        let message =
            format!("the tree has no backend for {}, and the frontend needs one", op.name);
        let finding = MISSING_ANCHOR.in_file(op.descriptor_path("hpp"), message);
        return Err(finding.with_help("use `--mode full`").into());
    }
    if mode.includes(Mode::Frontend)
        && let Err(taken) = claims::method_is_free(files, op)
    {
        // Going on would offer to replace the other method.
        found.push(taken);
        return Err(found);
    }
    emit::files(op, mode).iter().for_each(|output| manifest.place(files, op, output));
    for insertion in insertions(op) {
        // What was waiting for the node class goes in as soon as there is one.
        let was_waiting = insertion.requires == [op.node_path()] && insertion.part == Mode::Backend;
        if (mode.includes(insertion.part) || was_waiting)
            && insertion.requires.iter().all(|path| files.is_file(path))
        {
            found.keep(splice::apply(files, &insertion, &mut manifest));
        }
    }
    // Several insertions can miss one file.
    let mut seen = std::collections::BTreeSet::new();
    found.retain(|finding| seen.insert((finding.file.clone(), finding.message.clone())));
    found.extend(manifest.write(files).err().into_iter().flatten());
    found.into_result().map(|_| remaining(files, op, mode))
}

/// A tree with a work model needs exactly one decision for each op.
fn work_is_decided(files: &Files, op: &Op) -> Result<(), Diagnostic> {
    let Some(source) = files.read_optional(WORK_MODEL)? else { return Ok(()) };
    let code = Code::new(&source);
    let holds = |site| splice::holds(&code, site, &op.table.name);
    let other = match (&op.work, holds(&COUNTED), holds(&UNCOUNTED)) {
        (None, false, false) => {
            let help = "add `work_model: { flops: \"2 * y.numel\" }`, or `work_model: { reason: \"...\" }`";
            let finding = NEEDED_KEY
                .at(op.name.at(), "this tree has a work model, so the op needs `work_model`");
            return Err(finding.with_help(help));
        }
        (Some(Work::Flops(_)), _, true) => UNCOUNTED,
        (Some(Work::Uncounted(_)), true, _) => COUNTED,
        _ => return Ok(()),
    };
    let message =
        format!("{other} has `{}`, which contradicts the config's `work_model`", op.table.name);
    Err(DIFFERING_ENTRY
        .in_file(WORK_MODEL, message)
        .with_help("remove that entry, or change the config"))
}

fn remaining(files: &Files, op: &Op, mode: Mode) -> Vec<String> {
    let scripts =
        SCRIPTS.iter().map(|name| format!("scripts/{name}")).filter(|it| files.is_file(it));
    let mut steps: Vec<String> =
        scripts.map(|it| format!("Run {it}, as the schemas changed.")).collect();
    let shared_constants = op
        .shared_constants
        .iter()
        .map(|it| format!("test_sdk/include/hipdnn_test_sdk/constants/{it}.hpp"));
    let helpers = op
        .helper
        .iter()
        .map(|it| format!("frontend/include/hipdnn_frontend/detail/{}.hpp", it.header));
    let enums = op.c_headers().into_iter().map(|header| format!("backend/include/{header}"));
    let missing = shared_constants.chain(helpers).chain(enums).filter(|path| !files.is_file(path));
    steps.extend(missing.map(|path| format!("Supply {path}, which the config says exists.")));
    if !files.is_file(op.node_path()) {
        steps.push(match mode {
            Mode::Backend => "Add the frontend with `--mode frontend`.".to_owned(),
            _ => format!("Write {}, and integrate again to register it.", op.node_path()),
        });
    }
    steps.push("Run clang-format, build, and run the tests; `rocsmith hipdnn verify` is a quick first check.".to_owned());
    steps.push(
        "Write the Python bindings and a sample, and teach an engine to run the op.".to_owned(),
    );
    steps
}
