//! Brings a project's generated files in line with its sources, in memory.
//!
//! `workflow` applies the resulting edits; `check` demands that there are none.

use crate::check::{Checked, STALE};
use crate::diagnostic::Diagnostics;
use crate::hipdnn;
use crate::project::Project;

/// What [`derive`] has to tell besides its edits.
#[derive(Debug, Default)]
pub struct Derived {
    /// One line per kind of output, saying where it is.
    pub outputs: Vec<String>,
    pub diagnostics: Diagnostics,
}

/// Writes every job's generated files into `project.files`. `checked` must be free of errors.
pub fn derive(project: &mut Project, checked: &Checked) -> Derived {
    let mut derived = derive_kept(project, checked);
    if !hipdnn::Layout::of(project).keeps_output {
        derived.outputs.extend(hipdnn::derive(project, &checked.hipdnn, &mut derived.diagnostics));
    }
    derived
}

/// Only the files that are kept in the tree, and so can be stale.
fn derive_kept(project: &mut Project, checked: &Checked) -> Derived {
    let mut derived = Derived::default();
    hipdnn::reintegrate(project, &checked.hipdnn, &mut derived.diagnostics);
    if hipdnn::Layout::of(project).keeps_output {
        derived.outputs.extend(hipdnn::derive(project, &checked.hipdnn, &mut derived.diagnostics));
    }
    derived
}

/// One error for each generated file that [`derive`] would change.
pub fn staleness(project: &Project, checked: &Checked) -> Diagnostics {
    let mut fresh = project.clone();
    let mut found = derive_kept(&mut fresh, checked).diagnostics;
    for edit in found.keep(fresh.files.edits()).unwrap_or_default() {
        let state = match (&edit.before, &edit.after) {
            (None, _) => "missing",
            (_, None) => "no longer generated",
            _ => "out of date",
        };
        let message = format!("{} is {state}", edit.path.display());
        found.push(STALE.in_file(edit.path, message).with_help("run `rocsmith workflow`"));
    }
    found
}
