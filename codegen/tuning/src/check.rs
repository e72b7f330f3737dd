//! The tuning job's share of `check`: each config can be read, and each group can be run.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::path::Path;

use rocsmith_base::diagnostic::{Diagnostic, Diagnostics, Severity};
use rocsmith_base::files::{Files, UNREADABLE};
use rocsmith_base::gpu::{PROCESSORS, Processor};
use rocsmith_base::text::listed;

use crate::config::{self, Config, Group, Options};
use crate::custom;
use crate::feasibility::{Feasibility, feasibility};
use crate::instruction::is_generated_for;
use crate::kernel::Generator;
use crate::rejection::Rejection;
use crate::rules::{NO_SOLUTION, UNCHECKED};
use crate::settings::Settings;
use crate::space::Space;

const USUAL_FOLDER: &str = "configs/tuning";
const EXTENSIONS: [&str; 2] = ["yaml", "yml"];

/// Checks each of the project's tuning configs, and gives their number.
pub fn check(files: &Files, settings: &Settings, found: &mut Diagnostics) -> usize {
    for named in settings.configs.iter().chain(&settings.custom_kernels).chain(&settings.logic) {
        if !files.is_folder(named) {
            let finding =
                UNREADABLE.in_file(named, format!("the folder {} is missing", named.display()));
            found.push(finding.with_help("create it, or correct `[tuning]` in rocsmith.toml"));
        }
    }
    let folder = settings.configs.as_deref().unwrap_or(Path::new(USUAL_FOLDER));
    if !files.is_folder(folder) {
        return 0;
    }
    let kernels = settings.custom_kernels.clone().unwrap_or_else(|| folder.join(custom::FOLDER));
    let mut paths = found.keep(files.list(folder)).unwrap_or_default();
    let is_yaml =
        |extension: &OsStr| EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known));
    paths.retain(|path| path.extension().is_some_and(is_yaml) && !files.is_folder(path));
    let mut without_targets = Vec::new();
    for path in &paths {
        let Some(source) = found.keep(files.read(path)) else { continue };
        let Some(config) = config::load(&source, &Options::default(), found) else { continue };
        solutions(&config, found);
        custom_kernels(files, &kernels, &config, found);
        if config.targets.is_empty() {
            without_targets.push(path.display());
        }
    }
    if !without_targets.is_empty() {
        let message = format!(
            "there is no `ISA` in {}, so a group passes if it is possible on any target",
            listed(without_targets)
        );
        let help = "name the targets under GlobalParameters, as in `ISA: [[9, 4, 2]]`";
        found.push(UNCHECKED.in_file(folder, message).with_help(help));
    }
    if settings.configs.is_none() || folder != Path::new("configs") {
        note_subfolders(files, folder, found);
    }
    paths.len()
}

fn note_subfolders(files: &Files, folder: &Path, found: &mut Diagnostics) {
    for inner in files.list(folder).unwrap_or_default() {
        if files.list_with(&inner, &EXTENSIONS).is_ok_and(|configs| !configs.is_empty()) {
            let message = format!("the configs in {} are not checked", inner.display());
            let help = format!("move them to {}, whose subfolders are not read", folder.display());
            found.push(UNCHECKED.in_file(inner, message).with_help(help));
        }
    }
}

/// One processor of each family that kernels are generated for.
fn possible_targets() -> Vec<&'static Processor> {
    let mut families = HashSet::new();
    let mut targets: Vec<_> =
        PROCESSORS.iter().filter(|processor| is_generated_for(processor.family)).collect();
    targets.retain(|processor| families.insert(processor.family));
    targets
}

fn custom_kernels(files: &Files, folder: &Path, config: &Config, found: &mut Diagnostics) {
    let mut reported = HashSet::new();
    for group in config.groups.iter().filter(|group| !group.custom_kernels.is_empty()) {
        let mistakes_on = |&target: &&'static Processor| -> Vec<Diagnostic> {
            let kernels =
                custom::of_group(files, folder, group, &Generator::new(config, group, target));
            kernels
                .into_iter()
                .filter_map(Result::err)
                .flatten()
                .filter(Diagnostic::is_error)
                .collect()
        };
        let mistakes = if config.targets.is_empty() {
            possible_targets().iter().map(mistakes_on).min_by_key(Vec::len).unwrap_or_default()
        } else {
            config.targets.iter().flat_map(mistakes_on).collect()
        };
        found.extend(mistakes.into_iter().filter(|mistake| reported.insert(mistake.to_string())));
    }
}

pub(super) fn solutions(config: &Config, found: &mut Diagnostics) {
    for group in &config.groups {
        let has_custom = !group.custom_kernels.is_empty();
        if has_custom && group.forks.given().next().is_none() {
            continue;
        }
        // A group with custom kernels still runs those.
        let mut report = |finding: Option<Diagnostic>| match finding {
            Some(finding) if has_custom && finding.is_error() => {
                found.push(finding.with_severity(Severity::Warning))
            }
            finding => found.extend(finding),
        };
        let space = Space::new(&group.forks, config.dialect);
        let on = |target| feasibility(&space, &Generator::new(config, group, target));
        for &target in &config.targets {
            report(finding(group, target.name, on(target)));
        }
        if config.targets.is_empty() {
            let mut best = Feasibility::Impossible(Vec::new());
            for target in possible_targets() {
                best = best.or_else(|| on(target));
            }
            report(on_any_target(group, best));
        }
    }
}

/// A config with no `ISA` may be meant for Tensile, which builds more than rocsmith does.
fn on_any_target(group: &Group, feasibility: Feasibility) -> Option<Diagnostic> {
    if let Feasibility::Impossible(reasons) = &feasibility
        && let Some(unbuilt) =
            reasons.iter().find(|reason| matches!(reason, Rejection::Unsupported(_)))
    {
        let message =
            format!("{}: its permutations are not checked, since {unbuilt}", group.path());
        return Some(UNCHECKED.at(group.place.clone(), message));
    }
    finding(group, "any target", feasibility)
}

fn finding(group: &Group, target: &str, feasibility: Feasibility) -> Option<Diagnostic> {
    let (path, place) = (group.path(), group.place.clone());
    let (finding, reasons) = match feasibility {
        Feasibility::Possible => return None,
        Feasibility::Impossible(reasons) => {
            let message = format!("{path}: no permutation is valid on {target}");
            (NO_SOLUTION.at(place, message), reasons)
        }
        Feasibility::Unsettled(reasons) => {
            let message = format!(
                "{path}: there are too many permutations to check, and none that was tried is valid on {target}"
            );
            (UNCHECKED.at(place, message).with_severity(Severity::Warning), reasons)
        }
    };
    let explained = reasons.iter().fold(finding, |finding, why| finding.with_note(why.to_string()));
    Some(
        explained
            .with_subject(format!("{path} {target}"))
            .with_help("run `rocsmith bench plan` on this file"),
    )
}
