//! The config workflow: [`prepare`] carries an edit to the other sources, and [`derive`] writes
//! what follows from them.

mod align;
mod deltas;
mod ids;
mod prepared;
mod promote;
mod requests;

pub use self::prepared::Prepared;
use rayon::prelude::*;
use rocsmith_base::baseline::Baseline;
use rocsmith_base::diagnostic::{Diagnostic, Diagnostics, Severity};
use rocsmith_base::files::Files;
use rocsmith_base::text::counted;

use crate::hashes::Database;
use crate::model::{Arch, Architecture};
use crate::rules::{FOREIGN_COUNTER, STALE_SET, UNCHECKED, UNSYNCED, WRONG_AGGREGATE};
use crate::tree::Metrics;
use crate::{Layout, check, delta, descriptions, docs, sets};

/// Applies hand-written deltas, promotes a new architecture, and updates templates and sets.
///
/// `latest` overrides which architecture leads its family.
pub fn prepare(
    files: &mut Files,
    layout: &Layout,
    latest: Option<&str>,
) -> Result<Prepared, Diagnostics> {
    let mut prepared = Prepared::default();
    let mut metrics = Metrics::load(files, layout)?;
    deltas::gather(files, layout, &mut prepared.steps)?;
    let database = Database::read(files, layout)?;
    let changes = match &database {
        Some(database) => database.changes_to(&database.refreshed(files, layout)?),
        None => Default::default(),
    };
    prepared.steps.extend(changes.sentences().into_iter().map(|(_, sentence)| sentence));
    let is_adoption =
        database.is_none() || prepared.steps.is_empty() && !files.is_file(layout.ids());

    if requests::apply(files, &metrics, database.as_ref(), &changes, &mut prepared)? {
        let explained = |finding: Diagnostic| {
            finding.with_note("this is the panel as the delta would leave it; nothing was changed")
        };
        metrics = Metrics::load(files, layout)
            .map_err(|found| found.into_iter().map(explained).collect::<Diagnostics>())?;
    }
    if promote::add_family_templates(files, &metrics, &changes, &mut prepared.steps)? {
        metrics = Metrics::load(files, layout)?;
    }
    if promote::update_templates(
        files,
        &metrics,
        database.as_ref(),
        &changes,
        latest,
        &mut prepared.steps,
    )? {
        metrics = Metrics::load(files, layout)?;
    }
    if descriptions::keep_panels_plain(files, &metrics)? {
        metrics = Metrics::load(files, layout)?;
    }
    prepared.diagnostics.extend(deltas::danger(&metrics));
    ids::compare(files, &metrics, &mut prepared.diagnostics)?;
    renumber_sets(files, &metrics, &mut prepared.steps);
    if is_adoption && !files.is_file(&layout.baseline) {
        adopt(files, layout, &mut prepared.steps);
    }
    Ok(prepared)
}

fn renumber_sets(files: &mut Files, metrics: &Metrics, steps: &mut Vec<String>) {
    let mut found = Diagnostics::default();
    for architecture in &metrics.architectures {
        sets::check(files, metrics, architecture, &mut found);
    }
    found.retain(|finding| finding.rule == &STALE_SET);
    let fixed = rocsmith_base::fix::apply(files, &found);
    if fixed > 0 {
        steps.push(format!("{} in the sets files will follow the metrics", counted(fixed, "id")));
    }
}

/// Records what an existing tree is known to get wrong, where the profiler still runs.
fn adopt(files: &mut Files, layout: &Layout, steps: &mut Vec<String>) {
    let mut found = Diagnostics::default();
    check(files, layout.clone(), &mut found);
    found.retain(|finding| {
        let is_tolerable = finding.rule.severity == Severity::Warning
            || finding.rule.severity == Severity::Note && finding.rule != &UNCHECKED
            || [&FOREIGN_COUNTER, &WRONG_AGGREGATE].contains(&finding.rule);
        is_tolerable && crate::rules::RULES.contains(&finding.rule)
    });
    let [errors, warnings, notes] = [Severity::Error, Severity::Warning, Severity::Note]
        .map(|severity| found.counted(severity));
    steps.push(format!(
        "first run: {errors}, {warnings} and {notes} go into {}, so that only new findings fail; `rocsmith check --show-baseline` lists them",
        layout.baseline.display()
    ));
    Baseline::of(&found).write(files, &layout.baseline);
}

/// Writes the deltas, the description files and the hashes. Gives notes on what it left alone.
pub fn derive(files: &mut Files, metrics: &Metrics) -> Result<Diagnostics, Diagnostic> {
    let mut notes = Diagnostics::default();
    let layout = &metrics.layout;
    let database = Database::read(files, layout)?.unwrap_or_default();
    let mut with_deltas = database.knows_deltas();
    with_deltas |= metrics.templates.iter().any(|template| template.latest_arch.is_some());
    let work_out = |architecture: &Architecture| {
        let latest = metrics
            .latest_for(&architecture.name)
            .filter(|latest| latest.name != architecture.name);
        let text =
            |latest| delta::write(&delta::generate(architecture, latest), architecture, latest);
        (
            latest.map(|latest| (layout.delta(&architecture.name, &latest.name), text(latest))),
            descriptions::update(metrics, architecture),
        )
    };
    let results: Vec<_> = metrics.architectures.par_iter().map(work_out).collect();
    for (architecture, (delta, update)) in metrics.architectures.iter().zip(results) {
        let mut stale = delta::files_of(files, layout, &architecture.name)?;
        if let Some((path, text)) = delta {
            stale.retain(|other| other.file_name() != path.file_name());
            let old = files.read_optional(&path)?;
            files.regenerate(path, &[old.as_ref().map_or("", delta::preamble), &text].concat());
        }
        for path in stale {
            files.remove(path);
        }
        notes.extend(update.write(files)?);
    }
    ids::record(files, metrics)?;
    database.refreshed(files, layout)?.write(files, layout, with_deltas)?;

    Ok(notes)
}

/// Writes the metric reference, if the project has a folder for it.
pub fn write_reference(files: &mut Files, metrics: &Metrics) -> Result<(), Diagnostic> {
    let Some(folder) = &metrics.layout.reference else { return Ok(()) };
    let all: Vec<_> = metrics.architectures.iter().collect();
    let pages = docs::FORMATS.into_iter().flat_map(|format| docs::render(metrics, &all, format));
    docs::write(files, folder, pages)
}

/// One line for each kind of output, saying where it is.
pub fn outputs(metrics: &Metrics) -> Vec<String> {
    let layout = &metrics.layout;
    let mut places: Vec<_> =
        metrics.templates.iter().map(|template| ("Template", template.path.clone())).collect();
    if metrics.templates.iter().any(|template| template.latest_arch.is_some()) {
        places.push(("Deltas", layout.delta_folder(&Arch("<arch>".to_owned()))));
    }
    places.push(("Descriptions", layout.descriptions.clone()));
    places.push(("Hashes", layout.hashes.clone()));
    if let Some(folder) = &layout.reference {
        places.push(("Metric reference", folder.join("index.html")));
    }
    places.iter().map(|(what, path)| format!("{what}: {}", path.display())).collect()
}

/// Whether a generated file with this text is as upstream's own scripts left it. They write less
/// than rocsmith does, and nothing holds their description files to the panels.
pub fn is_upstreams(files: &Files, layout: &Layout, text: Option<&str>) -> bool {
    let is_ours = |text: &str| text.contains(delta::VERSION_MARK) || text.contains("panel_unit:");
    layout.is_upstream && !files.is_file(layout.ids()) && !text.is_some_and(is_ours)
}

/// Why the derived files cannot be judged yet, if they cannot: the workflow has never run, or it
/// has edits still to carry through. These are upstream's pre-commit rules.
pub fn pending(files: &Files, metrics: &Metrics) -> Result<Diagnostics, Diagnostic> {
    let layout = &metrics.layout;
    let help = "run `rocsmith workflow`";
    let Some(database) = Database::read(files, layout)? else {
        let has_delta = |one: &Architecture| {
            delta::files_of(files, layout, &one.name).is_ok_and(|paths| !paths.is_empty())
        };
        let has_run = files.is_file(layout.ids()) || metrics.architectures.iter().any(has_delta);
        let finding = match has_run {
            true => UNSYNCED.in_file(&layout.hashes, "the hash database is missing"),
            false => UNCHECKED.in_file(
                &layout.hashes,
                "there is no hash database, so deltas and description files were not checked",
            ),
        };
        return Ok(finding.with_help(help).into());
    };
    let changes = database.changes_to(&database.refreshed(files, layout)?);
    let unsynced = |(arch, sentence): (&Arch, String)| {
        UNSYNCED
            .in_file(layout.folder(arch), format!("{sentence} since the workflow last ran"))
            .with_help(help)
    };
    let mut found: Diagnostics = changes.sentences().into_iter().map(unsynced).collect();
    for (_, path) in deltas::strays(files, layout)? {
        let message = "this delta is not in the folder that `deltas` names";
        found.push(UNSYNCED.in_file(path, message).with_help(help));
    }
    if metrics.templates.is_empty() {
        found.push(UNSYNCED.in_file(&layout.template, "the template is missing").with_help(help));
    }
    Ok(found)
}
