//! Whether the hand-written kernels that solutions name exist.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use rocsmith_base::diagnostic::{Diagnostic, Diagnostics};
use rocsmith_base::files::Files;
use rocsmith_base::suggest::nearest;
use rocsmith_base::text::counted;

use super::files_below;
use crate::logic::LogicFile;
use crate::rules::{NO_KERNEL, UNCHECKED};

/// Where the kernels are, from one of the folders above a logic file.
const USUAL_FOLDERS: [&str; 2] = ["CustomKernels", "tensilelite/Tensile/CustomKernels"];
const HOW_TO_NAME: &str = "`--custom-kernels DIR` for `bench check`, or `custom_kernels` under `[tuning]` in rocsmith.toml";

pub(super) struct CustomKernels<'a> {
    files: &'a Files,
    named: Option<&'a Path>,
    /// The kernels' names, in order, for each folder that has been listed.
    listed: HashMap<PathBuf, Vec<String>>,
    /// The logic files that name kernels, and for which no folder is known.
    unchecked: Vec<PathBuf>,
}

impl<'a> CustomKernels<'a> {
    pub fn new(files: &'a Files, named: Option<&'a Path>) -> Self {
        Self { files, named, listed: HashMap::new(), unchecked: Vec::new() }
    }

    pub fn check(&mut self, file: &LogicFile, location: &Path, found: &mut Diagnostics) {
        let wanted: Vec<_> =
            file.solutions().into_iter().filter_map(|solution| solution.custom_kernel()).collect();
        if wanted.is_empty() {
            return;
        }
        let Some(folder) = self.named.map(Path::to_owned).or_else(|| self.folder_above(location))
        else {
            self.unchecked.push(file.source.path().to_owned());
            return;
        };
        let known =
            self.listed.entry(folder.clone()).or_insert_with(|| names(self.files, &folder, found));
        let mut seen = HashSet::new();
        for node in wanted {
            let name = node.text().unwrap_or_default();
            if !seen.insert(name) || known.iter().any(|known| known == name) {
                continue;
            }
            let help = match nearest(name, known.iter().map(String::as_str)) {
                Some(near) => format!("add the file; the nearest name there is `{near}`"),
                None => format!("add the file, or name its folder: {HOW_TO_NAME}"),
            };
            let message = format!("{} has no {name}.s", folder.display());
            found.push(NO_KERNEL.at(file.place(node), message).with_help(help).with_subject(name));
        }
    }

    fn folder_above(&self, location: &Path) -> Option<PathBuf> {
        let location = location.canonicalize().ok()?;
        let candidates =
            location.ancestors().skip(1).flat_map(|above| USUAL_FOLDERS.map(|at| above.join(at)));
        // `Files` would have cargo watch each candidate, and a missing one is always out of date.
        candidates.into_iter().find(|folder| folder.is_dir())
    }

    pub fn unchecked(&self) -> Option<Diagnostic> {
        let first = self.unchecked.first()?;
        let message = format!(
            "the custom kernels of {} are not checked, as no folder of them is known",
            counted(self.unchecked.len(), "logic file")
        );
        Some(UNCHECKED.in_file(first, message).with_help(format!("name it: {HOW_TO_NAME}")))
    }
}

fn names(files: &Files, folder: &Path, found: &mut Diagnostics) -> Vec<String> {
    let name = |path: &PathBuf| {
        let name = path.file_name()?.to_str()?;
        Some(name.strip_suffix(".s").or_else(|| name.strip_suffix(".hip"))?.to_owned())
    };
    files_below(files, folder, found).iter().filter_map(name).collect()
}
