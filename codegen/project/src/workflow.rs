//! Brings a project's generated files in line with its sources, in memory.
//!
//! `workflow` applies the resulting edits; `check` demands that there are none.

use std::path::PathBuf;

use rocsmith_base::diagnostic::{Diagnostic, Diagnostics, Severity};
use rocsmith_base::files::{Edit, Files};
use rocsmith_hipdnn as hipdnn;
use rocsmith_metrics::workflow::Prepared;
use rocsmith_metrics::{self as metrics, Metrics};

use crate::check::{Checked, STALE, check};
use crate::project::Project;

/// What [`derive`] has to tell besides its edits.
#[derive(Debug, Default)]
pub struct Derived {
    /// Each job, with a line for each kind of its output that says where it is.
    pub outputs: Vec<(&'static str, Vec<String>)>,
    /// Folders of build output, in which what rocsmith wrote may be replaced unasked.
    pub disposable: Vec<PathBuf>,
    pub diagnostics: Diagnostics,
}

/// Carries what people have edited to the other sources. `latest` names the architecture that is to
/// lead its family.
pub fn prepare(project: &mut Project, latest: Option<&str>) -> Result<Prepared, Diagnostics> {
    if latest.is_none() && project.metrics_layout()?.is_none() {
        return Ok(Prepared::default());
    }
    let layout = project.require_metrics_layout()?;
    metrics::workflow::prepare(&mut project.files, &layout, latest)
}

/// Writes every job's generated files into `project.files`. `checked` must be free of errors.
pub fn derive(project: &mut Project, checked: &Checked) -> Derived {
    let layout = project.hipdnn_layout();
    let mut derived = Derived::default();
    let (files, found) = (&mut project.files, &mut derived.diagnostics);
    if let Some(metrics) = &checked.metrics {
        let notes = found.keep(metrics::workflow::derive(files, metrics));
        found.extend(notes.unwrap_or_default());
        found.keep(metrics::workflow::write_reference(files, metrics));
        derived.outputs.push(("Metrics", metrics::workflow::outputs(metrics)));
        derived.disposable.extend(metrics.layout.reference.clone());
    }
    hipdnn::reintegrate(files, &checked.hipdnn, found);
    if let Some(line) = hipdnn::derive(files, &layout.output, &checked.hipdnn, found) {
        derived.outputs.push(("hipDNN", vec![line]));
    }
    if !layout.keeps_output {
        derived.disposable.push(layout.output);
    }
    derived
}

/// The checker's findings and, once the sources are right, those on generated files.
pub fn check_with_freshness(project: &Project) -> Checked {
    let mut checked = check(project);
    if !checked.diagnostics.has_errors() {
        let stale = staleness(project, &checked);
        // A baseline that cannot be read is an error, and there is none.
        let baseline = if stale.is_empty() { None } else { project.read_baseline().ok() };
        for finding in stale {
            if baseline.as_ref().is_some_and(|baseline| baseline.waives(&finding)) {
                checked.waived.push(finding);
            } else {
                checked.diagnostics.push(finding);
            }
        }
    }
    checked
}

/// One error for each file that [`derive`] would change. Build output cannot be stale.
fn staleness(project: &Project, checked: &Checked) -> Diagnostics {
    let (mut fresh, mut found) = (project.files.clone(), Diagnostics::default());
    let layout = project.hipdnn_layout();
    hipdnn::reintegrate(&mut fresh, &checked.hipdnn, &mut found);
    if layout.keeps_output {
        hipdnn::derive(&mut fresh, &layout.output, &checked.hipdnn, &mut found);
    }
    let edits = found.keep(fresh.edits()).unwrap_or_default();
    found.extend(edits.iter().map(stale));
    if let Some(metrics) = &checked.metrics {
        found.extend(metrics_staleness(&project.files, metrics).unwrap_or_else(Diagnostics::from));
    }
    found
}

fn metrics_staleness(files: &Files, metrics: &Metrics) -> Result<Diagnostics, Diagnostic> {
    let pending = metrics::workflow::pending(files, metrics)?;
    if !pending.is_empty() {
        return Ok(pending);
    }
    let mut fresh = files.clone();
    let mut found = metrics::workflow::derive(&mut fresh, metrics)?;
    for edit in fresh.edits()? {
        // Upstream's own trees have no record of ids, and are no less fresh for that.
        if edit.before.is_none() && edit.path == metrics.layout.ids() {
            continue;
        }
        let mut finding = stale(&edit);
        if metrics::workflow::is_upstreams(files, &metrics.layout, edit.before.as_deref()) {
            let note = "this is an error only once `rocsmith workflow` has run on the tree";
            finding = finding.with_severity(Severity::Note).with_note(note);
        }
        found.push(finding);
    }
    Ok(found)
}

fn stale(edit: &Edit) -> Diagnostic {
    let state = match (&edit.before, &edit.after) {
        (None, _) => "missing",
        (_, None) => "no longer generated",
        _ => "out of date",
    };
    let message = format!("{} is {state}", edit.path.display());
    STALE.in_file(&edit.path, message).with_help("run `rocsmith workflow`")
}
