//! The rules on what a logic file's header says, against its solutions, its name and its folders.

use std::path::Path;

use rocsmith_base::diagnostic::{Diagnostic, Severity};
use rocsmith_base::files::file_name;
use rocsmith_base::gpu::Processor;
use rocsmith_base::yaml::Node;

use crate::config::LibraryType;
use crate::logic::LogicFile;
use crate::logic::names::is_other_target;
use crate::logic::problem::disagreement;
use crate::logic::solution::PROBLEM_TYPE;
use crate::rules::{OTHER_PROBLEM, OTHER_TARGET, UNCHECKED};
use crate::types::Dialect;

pub(super) fn solutions_of_other_problems(file: &LogicFile) -> Vec<Diagnostic> {
    let Some(header) = file.part(PROBLEM_TYPE) else { return Vec::new() };
    let (mut found, mut agreeing) = (Vec::new(), header);
    for (position, solution) in file.solutions().into_iter().enumerate() {
        // A custom kernel's own file replaces the solution's problem type.
        let own = solution.get(PROBLEM_TYPE).filter(|_| solution.custom_kernel().is_none());
        let Some(own) = own.filter(|&own| own != agreeing) else { continue };
        let Some(difference) = disagreement(file, &file.source, own) else {
            agreeing = own;
            continue;
        };
        let message = format!("solution {position} is for another problem type: {difference}");
        let [in_header, in_solution] = difference.values;
        found.push(
            OTHER_PROBLEM
                .at(file.place(in_solution.unwrap_or(own)), &message)
                .with_related(file.place(in_header.unwrap_or(header)), "the file's problem type")
                .with_help("correct the one that is wrong, or move the solution to its own file")
                .with_subject(message),
        );
    }
    found
}

/// A solution from a target of the same family, such as gfx940's in gfx942's file, is only a note.
pub(super) fn solutions_of_other_targets(file: &LogicFile) -> Vec<Diagnostic> {
    let Some((node, target)) = processor(file) else { return Vec::new() };
    let mut found = Vec::new();
    for (position, solution) in file.solutions().into_iter().enumerate() {
        let Some(isa) = solution.get("ISA") else { continue };
        let Ok(numbers) = serde_json::from_value(isa.to_json()) else { continue };
        let name = Processor::name_of_isa(numbers);
        // A kernel in source has zeros.
        if numbers == [0; 3] || name == target.name {
            continue;
        }
        let is_sibling = Processor::named(&name).is_ok_and(|other| other.family == target.family);
        let message = format!("solution {position} is for {name}, and the file for {target}");
        found.push(
            OTHER_TARGET
                .at(file.place(isa), message)
                .with_severity(if is_sibling { Severity::Note } else { Severity::Warning })
                .with_related(file.place(node), "the file's target")
                .with_help("tune it on this target, or correct its ISA"),
        );
    }
    found
}

/// Names mix the spellings of several releases, so only the layout and the types are compared.
pub(super) fn name_of_other_problem(file: &LogicFile) -> Option<Diagnostic> {
    let stem = file.source.path().file_stem()?.to_str()?;
    let named = &stem[stem.find("Cij")?..];
    let problem = &file.problem_type;
    // After the three tensors come the types in memory, if those differ, and then the others.
    let count = if problem.stored == problem.multiplied { 4 } else { 5 };
    let parts =
        |name: &str| -> Vec<String> { name.split('_').take(count).map(str::to_owned).collect() };
    let mut given = parts(named);
    // A word such as `tuned` names no type.
    given.truncate(
        3 + given.iter().skip(3).take_while(|part| **part == part.to_uppercase()).count(),
    );
    for dialect in [Dialect::V4, Dialect::V5] {
        let usual = parts(&problem.name(dialect));
        let mut in_full = usual.clone();
        in_full.pop();
        in_full.push(
            [problem.input, problem.dest, problem.compute].map(|of| of.letter(dialect)).concat(),
        );
        if usual.starts_with(&given) || in_full == given {
            return None;
        }
    }
    let is_older = file.text("MinimumRequiredVersion").starts_with('4');
    let own = problem.name(if is_older { Dialect::V4 } else { Dialect::V5 });
    let message = format!("the problem type is {own}, and the file's name says {named}");
    let finding = OTHER_PROBLEM.at(file.place(file.part(PROBLEM_TYPE)?), message);
    Some(
        finding
            .with_severity(Severity::Warning)
            .with_help("correct the problem type, or rename the file"),
    )
}

pub(super) fn name_of_other_target(file: &LogicFile) -> Option<Diagnostic> {
    let (node, target) = processor(file)?;
    let start = file_name(file.source.path()).split('_').next()?;
    is_other_target(start, target).then(|| {
        let message = format!("the target is {target}, and the file's name says {start}");
        OTHER_TARGET
            .at(file.place(node), message)
            .with_help("correct the target, or rename the file")
    })
}

/// Upstream keeps logic in folders such as `gfx942_80cu/Equality` and `aldebaran/104CU/GridBased`.
pub(super) fn folders_of_others(file: &LogicFile, location: &Path) -> Vec<Diagnostic> {
    let location = std::path::absolute(location).unwrap_or_default();
    let mut folders = location.ancestors().skip(1).map(file_name);
    let Some(library) = folders.next().filter(|name| LibraryType::WORDS.contains(name)) else {
        return Vec::new();
    };
    let mut found = Vec::new();
    let mut report = |node: &Node, what: String, folder: &str| {
        let message = format!("{what}, and the file is in the folder {folder}");
        let help = "correct the file, or move it";
        found.push(OTHER_TARGET.at(file.place(node), message).with_help(help));
    };
    if let Some(node) = file.part("LibraryType").filter(|node| node.text() != Some(library)) {
        report(node, format!("the library type is {}", file.text("LibraryType")), library);
    }
    if let (Some(folder), Some((node, target))) = (folders.next(), processor(file)) {
        let lower = folder.to_lowercase();
        let units = lower.split('_').find_map(|part| part.strip_suffix("cu")?.parse().ok());
        let has_other_units =
            units.zip(file.compute_units()).is_some_and(|(a, b): (i64, _)| a != b);
        if has_other_units || lower.split('_').any(|part| is_other_target(part, target)) {
            report(node, format!("the target is {}", file.target()), folder);
        }
    }
    found
}

/// The rules on targets need one that rocsmith knows.
pub(super) fn unknown_target(file: &LogicFile) -> Option<Diagnostic> {
    let node = file.architecture()?;
    let name = node.text().filter(|&name| name != "fallback")?;
    let reason = Processor::named(name).err()?;
    Some(UNCHECKED.at(file.place(node), format!("the target is not checked: {reason}")))
}

fn processor(file: &LogicFile) -> Option<(&Node, &'static Processor)> {
    let node = file.architecture()?;
    Some((node, Processor::named(node.text()?).ok()?))
}
