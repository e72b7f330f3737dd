//! GEMM tuning configs in TensileLite's format, from text to kernel source.
//!
//! [`config`] reads a file, [`space`] numbers each group's permutations, [`kernel`] turns one into
//! a kernel or a [`rejection`], and [`source`] prints that as HIP C++.

pub mod arguments;
pub mod census;
pub mod config;
pub mod custom;
pub mod geometry;
pub mod instruction;
pub mod kernel;
pub mod logic;
pub mod parameters;
pub mod problem;
pub mod record;
pub mod rejection;
mod schema;
pub mod search;
pub mod setting;
pub mod source;
pub mod space;
pub mod types;

use std::path::{Path, PathBuf};

use serde::Deserialize;

use self::census::Census;
use self::config::{Config, Options};
use self::kernel::Generator;
pub use self::schema::json_schema;
use self::space::Space;
use crate::diagnostic::{Diagnostics, Severity};
use crate::files::Files;
use crate::project::Project;

crate::rules! {
    /// A tuning config has a name that means nothing in its position.
    ///
    /// Tensile stops at an unknown solution parameter too, but only once it reaches that group.
    UNKNOWN_NAME = Error "T001";
    /// A value in a tuning file has the wrong type, or is not one that its key accepts.
    BAD_VALUE = Error "T002";
    /// A tuning file lacks something that it needs.
    MISSING = Error "T003";
    /// Two settings of a tuning config cannot both hold.
    CONFLICT = Error "T004";
    /// GlobalParameters or a ProblemType has an unknown key.
    ///
    /// Real configs carry stale keys, so this is no error. A misspelt key has no effect, though,
    /// and the setting that was meant keeps its default.
    STRAY_KEY = Warning "T005";
    /// A mapping in a tuning config has the same key twice.
    ///
    /// The last value wins, as it does in Tensile.
    REPEATED_KEY = Warning "T006";
    /// Something that a tuning config asks for is switched off by another setting, or is not run.
    IGNORED = Warning "T007";
    /// A config of dialect 4 uses a name that came with Tensile 5.
    ///
    /// rocsmith reads it, and Tensile 4 would refuse it. The dialect is 4 when
    /// MinimumRequiredVersion starts with 4, or under `--dialect 4`.
    NEWER_NAME = Warning "T008";
    /// No permutation of a group is valid on the target that the config's `ISA` names.
    ///
    /// `rocsmith bench plan` shows why each is rejected.
    NO_SOLUTION = Error "T009";
    /// A group has more sizes or permutations than can be listed.
    ///
    /// Split the group, sample it with `--max-solutions`, or search it with the `ductile` backend.
    TOO_MANY = Error "T010";
    /// A custom kernel is for another problem type than the group that names it.
    WRONG_PROBLEM = Error "T011";
    /// A file of results, client parameters or a search's state is damaged.
    ///
    /// A run that was killed while Tensile wrote the file is the usual cause.
    DAMAGED = Error "T012";
    /// A kernel that CustomKernels names has no file.
    ///
    /// The files are looked for in `--custom-kernels DIR`, or in CustomKernels beside the config.
    NO_KERNEL = Error "T013";
}

/// `cargo build` looks for a valid permutation only in groups up to this size.
const CHECKED_PERMUTATIONS: u128 = 20_000;

/// The `[tuning]` table of rocsmith.toml.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema), schemars(rename = "Tuning"))]
pub struct Settings {
    /// A folder of configs. Its subfolders are not read.
    pub configs: PathBuf,
}

/// Checks each of the project's tuning configs, and gives their number.
pub fn check(project: &Project, found: &mut Diagnostics) -> usize {
    let Some(Settings { configs }) = &project.settings.tuning else { return 0 };
    if !project.files.is_folder(configs) {
        let message = format!("the folder of tuning configs, {}, is missing", configs.display());
        let help = "create it, or correct `tuning.configs` in rocsmith.toml";
        found.push(crate::files::UNREADABLE.in_file(configs, message).with_help(help));
    }
    let paths = found.keep(project.files.list_with(configs, &["yaml", "yml"])).unwrap_or_default();
    for path in &paths {
        let source = found.keep(project.files.read(path));
        if let Some(config) = source.and_then(|it| config::load(&it, &Options::default(), found)) {
            check_solutions(&config, found);
            check_custom_kernels(&project.files, &configs.join(custom::FOLDER), &config, found);
        }
    }
    paths.len()
}

fn check_custom_kernels(files: &Files, folder: &Path, config: &Config, found: &mut Diagnostics) {
    let Some(&processor) = config.targets.first() else { return };
    for group in config.groups.iter().filter(|group| !group.custom_kernels.is_empty()) {
        let generator = Generator::new(config, group, processor);
        let kernels = custom::of_group(files, folder, group, &generator);
        // With no such folder, they are kept where `--custom-kernels` will say.
        let severity = if files.is_folder(folder) { Severity::Error } else { Severity::Note };
        let mistakes = kernels.into_iter().filter_map(Result::err).flatten();
        found.extend(mistakes.filter(|it| it.is_error()).map(|it| it.with_severity(severity)));
    }
}

fn check_solutions(config: &Config, found: &mut Diagnostics) {
    let Some(&processor) = config.targets.first() else { return };
    for group in config.groups.iter().filter(|group| group.custom_kernels.is_empty()) {
        let generator = Generator::new(config, group, processor);
        let space = Space::new(&group.forks, config.dialect);
        let is_valid = |index| generator.kernel(&space.choice(index)).is_ok();
        if space.count() > CHECKED_PERMUTATIONS || (0..space.count()).any(is_valid) {
            continue;
        }
        let message = format!("{}: no permutation is valid on {processor}", group.path());
        let mut finding = NO_SOLUTION.at(group.place.clone(), message);
        for rejected in Census::take(&space, &generator).rejected.values() {
            finding = finding.with_note(rejected.example.to_string());
        }
        found.push(finding.with_help("run `rocsmith bench plan` on this file"));
    }
}

/// `text` with one word or number replaced by something else, or cut short there.
#[cfg(test)]
fn damaged(text: &'static str) -> impl proptest::strategy::Strategy<Value = String> {
    use proptest::prelude::*;
    let words = text.split(|it: char| !it.is_alphanumeric()).filter(|word| !word.is_empty());
    let spans = words.map(|word| (word.as_ptr().addr() - text.as_ptr().addr(), word.len()));
    let others = ["0", "-1", "3", "256", "99999999999", "1.5", "x", "~", "[]", "{}", "[1]", "true"];
    let picks = (prop::sample::select(spans.collect::<Vec<_>>()), 0..=others.len());
    picks.prop_map(move |((start, length), other)| match others.get(other) {
        Some(other) => format!("{}{other}{}", &text[..start], &text[start + length..]),
        None => text[..start].to_owned(),
    })
}
