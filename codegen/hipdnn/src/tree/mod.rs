//! Adding an op to a hipDNN source tree, in memory.

mod abi;
mod claims;
mod cmake;
pub(crate) mod enum_numbers;
pub(super) mod enums;
mod node_types;
pub(crate) mod outcome;
mod remaining;
pub(super) mod scan;
mod schemas;
mod sites;
pub(super) mod splice;

pub use self::sites::{
    ACCESSORS, ATTRIBUTE_NAMES, CONVERSIONS, COUNTED, DESCRIPTOR_TYPES, Differing, Entry, FACTORY,
    FRONTEND_ENUMS, GRAPH, GRAPH_SCHEMA, NODE_TYPES, Numbering, OPERATION_TYPES, SCHEMAS, Scope,
    Site, TYPES, UNCOUNTED, WORK_MODEL, WORK_MODEL_TESTS,
};
use std::path::Path;

use rocsmith_base::diagnostic::{Diagnostic, Diagnostics};
use rocsmith_base::files::Files;

use self::enum_numbers::EnumUsers;
use self::scan::Code;
use crate::banner;
use crate::emit::insertions::insertions;
use crate::emit::{self, Mode};
use crate::manifest::{Manifest, Overwrite};
use crate::model::{Op, Work};
use crate::rules::{DIFFERING_ENTRY, MISSING_ANCHOR, NEEDED_KEY};

/// Whether a folder is the root of hipDNN's source.
pub fn is_tree(folder: &Path) -> bool {
    folder.join(SCHEMAS).is_dir() && folder.join("backend/include").is_dir()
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
    // Going on after either would offer to replace what another op has.
    let trees_headers = claims::trees_enum_headers(files, op, &manifest)?;
    claims::descriptor_type_is_free(files, op, &manifest)?;
    if mode.includes(Mode::Backend) {
        // Going on would offer `--force`, which does not apply.
        let users = EnumUsers::besides(files, op);
        enum_numbers::are_kept(files, op, &trees_headers, &users, &manifest)?;
        abi::c_names_stay(files, op, &users, &mut manifest)?;
        if let Some(in_tree) = schemas::place(files, op, &mut manifest, &mut found) {
            abi::only_grows(op, &in_tree, &users, &mut manifest, &mut found);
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
    for (_, path) in emit::hand_written_paths(op, Mode::Full) {
        manifest.forget(&path);
    }
    for output in emit::files(op, mode).iter().filter(|file| !trees_headers.contains(&file.path)) {
        manifest.place(files, op, output, op.banner.as_deref().unwrap_or(banner::AMD));
    }
    let mut unplaced = insert(files, op, mode, &trees_headers, &mut manifest, &mut found);
    if mode.includes(Mode::Backend) && !found.has_errors() {
        unplaced.extend(found.keep(node_types::update(files, op)).into_iter().flatten());
    }
    // Several insertions can miss one file.
    let mut seen = std::collections::BTreeSet::new();
    found.retain(|finding| seen.insert((finding.file.clone(), finding.message.clone())));
    found.extend(manifest.write(files).err().into_iter().flatten());
    found.into_result().map(|_| remaining::steps(files, op, mode, unplaced))
}

/// Makes the op's insertions. A test that has no place for its entry becomes a step for a person.
fn insert(
    files: &mut Files,
    op: &Op,
    mode: Mode,
    trees_headers: &[String],
    manifest: &mut Manifest,
    found: &mut Diagnostics,
) -> Vec<String> {
    let mut unplaced = Vec::new();
    for mut insertion in insertions(op) {
        // What was waiting for the node class goes in as soon as there is one.
        let was_waiting = insertion.requires == [op.node_path()] && insertion.part == Mode::Backend;
        let is_due = mode.includes(insertion.part) || was_waiting;
        if !is_due || !insertion.requires.iter().all(|path| files.is_file(path)) {
            continue;
        }
        if insertion.enum_header.as_ref().is_some_and(|header| trees_headers.contains(header)) {
            insertion.differing = Differing::Keep;
        }
        match splice::apply(files, &insertion, manifest) {
            Err(finding) if insertion.is_optional && finding.rule == &MISSING_ANCHOR => {
                unplaced.push(format!(
                    "Add to {} what `hipdnn generate` writes as fragments/{}.txt.",
                    insertion.file, insertion.fragment
                ));
            }
            result => drop(found.keep(result)),
        }
    }
    unplaced.dedup();
    unplaced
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
