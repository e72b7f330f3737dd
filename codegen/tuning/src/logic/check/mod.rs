//! `bench check`: what is wrong in library-logic files.

mod contents;
mod kernels;
mod labels;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use rocsmith_base::diagnostic::{Diagnostic, Diagnostics, Severity};
use rocsmith_base::files::Files;
use rocsmith_base::text::{counted, listed};

use self::kernels::CustomKernels;
use super::{LogicFile, MAX_BYTES, is_logic_file};
use crate::rules::{OTHER_TARGET, UNCHECKED};
use crate::settings::Settings;

/// Checks the logic files of the folder that rocsmith.toml names, and gives their number.
pub fn in_project(files: &Files, settings: &Settings, found: &mut Diagnostics) -> Option<usize> {
    let folder = settings.logic.as_deref()?;
    let mut paths = files_below(files, folder, found);
    paths.retain(|path| is_logic_file(path));
    if paths.is_empty() && files.is_folder(folder) {
        let finding = UNCHECKED.in_file(folder, format!("{} has no logic files", folder.display()));
        found.push(finding.with_help("correct `logic` under `[tuning]` in rocsmith.toml"));
    }
    check(files, &paths, settings.custom_kernels.as_deref(), found);
    Some(paths.len())
}

/// Checks each file, with only one of them in memory at a time.
pub fn check(
    files: &Files,
    paths: &[PathBuf],
    custom_kernels: Option<&Path>,
    found: &mut Diagnostics,
) {
    let mut kernels = CustomKernels::new(files, custom_kernels);
    let mut borrowed = Vec::new();
    for path in paths {
        let source = files.read_large(path, MAX_BYTES).map_err(Diagnostics::from);
        let findings = match source.and_then(|source| LogicFile::parse(&source, |_| {})) {
            Ok(file) => findings(&file, &files.root().join(path), &mut kernels),
            Err(damage) => damage,
        };
        for finding in findings.into_iter().map(Diagnostic::with_excerpts) {
            if finding.rule == &OTHER_TARGET && finding.severity == Severity::Note {
                borrowed.push(finding);
            } else {
                found.push(finding);
            }
        }
    }
    found.extend(first_file_of(borrowed));
    found.extend(kernels.unchecked());
}

/// `location` is the file's whole path.
fn findings(file: &LogicFile, location: &Path, kernels: &mut CustomKernels<'_>) -> Diagnostics {
    let mut found: Diagnostics = file.sizes_without_solution().collect();
    found.extend(first_of(contents::repeated_keys(file)));
    found.extend(first_of(contents::wrong_indices(file)));
    found.extend(first_of(contents::repeated_sizes(file)));
    found.extend(first_of(contents::unused_solutions(file)));
    found.extend(first_of(contents::duplicate_solutions(file)));
    found.extend(first_of(contents::broken_multiples(file)));
    found.extend(first_of(labels::solutions_of_other_problems(file)));
    let (foreign, borrowed) = labels::solutions_of_other_targets(file)
        .into_iter()
        .partition(Diagnostic::fails_when_strict);
    found.extend([foreign, borrowed].into_iter().filter_map(first_of));
    found.extend(labels::name_of_other_problem(file));
    found.extend(labels::name_of_other_target(file));
    found.extend(labels::folders_of_others(file, location));
    found.extend(labels::unknown_target(file));
    kernels.check(file, location, &mut found);
    found.sort();
    found
}

/// One slip in a generated file repeats hundreds of times, so the first stands for the rest.
fn first_of(findings: Vec<Diagnostic>) -> Option<Diagnostic> {
    let (first, others) = findings.split_first()?;
    if others.is_empty() {
        return Some(first.clone());
    }
    let note = more_at(others.iter().map(|other| other.line_column().0));
    // The count is part of the subject, so that a baseline does not hide one more.
    let subject =
        format!("{} and {} more", first.subject().unwrap_or(&first.message), others.len());
    Some(first.clone().with_note(note).with_subject(subject))
}

/// A target's files usually start as copies of a sibling's, so one note stands for all of those.
fn first_file_of(findings: Vec<Diagnostic>) -> Option<Diagnostic> {
    let (first, others) = findings.split_first()?;
    if others.is_empty() {
        return Some(first.clone());
    }
    let note = format!(
        "solutions of a sibling target are also in {}",
        counted(others.len(), "other file")
    );
    Some(first.clone().with_note(note))
}

/// A note on the further lines that have the same fault.
pub(crate) fn more_at(lines: impl ExactSizeIterator<Item = usize>) -> String {
    const LISTED: usize = 8;
    let count = lines.len();
    let noun = if count == 1 { "line" } else { "lines" };
    let rest = if count > LISTED { ", …" } else { "" };
    format!("the file has {count} more like this, at {noun} {}{rest}", listed(lines.take(LISTED)))
}

/// The files in a folder and in those below it, in name order.
fn files_below(files: &Files, folder: &Path, found: &mut Diagnostics) -> Vec<PathBuf> {
    let (mut folders, mut visited, mut paths) =
        (vec![folder.to_owned()], HashSet::new(), Vec::new());
    while let Some(folder) = folders.pop() {
        // A link may lead back up.
        if !visited.insert(files.root().join(&folder).canonicalize().ok()) {
            continue;
        }
        for path in found.keep(files.list(&folder)).unwrap_or_default() {
            if files.is_folder(&path) { folders.push(path) } else { paths.push(path) }
        }
    }
    paths.sort();
    paths
}
