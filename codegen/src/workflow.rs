//! Brings a project's generated files in line with its sources, in memory.
//!
//! `workflow` applies the resulting edits; `check` demands that there are none.

use std::path::PathBuf;

use crate::check::{Checked, STALE};
use crate::diagnostic::Diagnostics;
use crate::project::Project;
use crate::{hipdnn, metrics};

/// What [`derive`] has to tell besides its edits.
#[derive(Debug, Default)]
pub struct Derived {
    /// One line per kind of output, saying where it is.
    pub outputs: Vec<String>,
    /// Folders of build output, in which what rocsmith wrote may be replaced unasked.
    pub disposable: Vec<PathBuf>,
    /// Whether to leave those folders out, as they cannot be stale.
    pub kept_only: bool,
    /// Files that must be right if they exist.
    pub optional: Vec<PathBuf>,
    pub diagnostics: Diagnostics,
}

/// Writes every job's generated files into `project.files`. `checked` must be free of errors.
pub fn derive(project: &mut Project, checked: &Checked) -> Derived {
    let mut derived = Derived::default();
    derive_metrics(project, checked, &mut derived);
    derive_hipdnn(project, checked, &mut derived);
    derived
}

/// One error for each kept file that [`derive`] would change.
pub fn staleness(project: &Project, checked: &Checked) -> Diagnostics {
    let (mut fresh, mut derived) =
        (project.clone(), Derived { kept_only: true, ..Derived::default() });
    derive_hipdnn(&mut fresh, checked, &mut derived);
    match checked
        .metrics
        .as_ref()
        .map(|metrics| metrics::workflow::pending(&project.files, metrics))
    {
        Some(Err(problem)) => derived.diagnostics.push(problem),
        Some(Ok(pending)) if !pending.is_empty() => derived.diagnostics.extend(pending),
        _ => derive_metrics(&mut fresh, checked, &mut derived),
    }

    let Derived { optional, diagnostics: mut found, .. } = derived;
    for edit in found.keep(fresh.files.edits()).unwrap_or_default() {
        let state = match (&edit.before, &edit.after) {
            (None, _) if optional.contains(&edit.path) => continue,
            (None, _) => "missing",
            (_, None) => "no longer generated",
            _ => "out of date",
        };
        let message = format!("{} is {state}", edit.path.display());
        found.push(STALE.in_file(edit.path, message).with_help("run `rocsmith workflow`"));
    }
    found
}

fn derive_metrics(project: &mut Project, checked: &Checked, derived: &mut Derived) {
    if let Some(Err(problem)) = checked
        .metrics
        .as_ref()
        .map(|metrics| metrics::workflow::derive(&mut project.files, metrics, derived))
    {
        derived.diagnostics.push(problem);
    }
}

fn derive_hipdnn(project: &mut Project, checked: &Checked, derived: &mut Derived) {
    hipdnn::reintegrate(project, &checked.hipdnn, &mut derived.diagnostics);
    let layout = hipdnn::Layout::of(project);
    if layout.keeps_output || !derived.kept_only {
        derived.outputs.extend(hipdnn::derive(project, &checked.hipdnn, &mut derived.diagnostics));
    }
    derived.disposable.extend((!layout.keeps_output).then_some(layout.output));
}
