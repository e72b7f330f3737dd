//! The config workflow: [`prepare`] carries an edit to the other sources, and [`derive`] writes
//! what follows from them.

mod align;
mod ids;
mod promote;
mod requests;

use rayon::prelude::*;

use super::hashes::Database;
use super::model::{Arch, Architecture};
use super::rules::{FOREIGN_COUNTER, STALE_SET, UNCHECKED, UNSYNCED, WRONG_AGGREGATE};
use super::{Layout, Metrics, delta, descriptions, docs, sets};
use crate::baseline::Baseline;
use crate::check::check;
use crate::diagnostic::{Diagnostic, Diagnostics, Severity};
use crate::files::Files;
use crate::project::Project;
use crate::text::counted;
use crate::workflow::Derived;

/// What [`prepare`] found and did, for the person who confirms it.
#[derive(Debug, Default)]
pub struct Prepared {
    pub story: Vec<String>,
    pub diagnostics: Diagnostics,
}

/// Applies hand-written deltas, promotes a new architecture, and updates templates and sets.
///
/// `latest` overrides which architecture leads its family.
pub fn prepare(project: &mut Project, latest: Option<&str>) -> Result<Prepared, Diagnostics> {
    let mut prepared = Prepared::default();
    if Layout::of(project)?.is_none() && latest.is_none() {
        return Ok(prepared);
    }
    let mut metrics = Metrics::load(project)?;
    let layout = metrics.layout.clone();
    let database = Database::read(&project.files, &layout)?;
    let changes = match &database {
        Some(database) => database.changes_to(&database.refreshed(&project.files, &layout)?),
        None => Default::default(),
    };
    prepared.story.extend(changes.sentences().into_iter().map(|(_, sentence)| sentence));
    let is_adoption =
        database.is_none() || prepared.story.is_empty() && !project.files.is_file(layout.ids());

    if requests::apply(&mut project.files, &metrics, database.as_ref(), &changes, &mut prepared)? {
        let explained = |finding: Diagnostic| {
            finding.with_note("this is the panel as the delta would leave it; nothing was changed")
        };
        metrics = Metrics::load(project)
            .map_err(|found| found.into_iter().map(explained).collect::<Diagnostics>())?;
    }
    if promote::found_families(project, &metrics, &changes, &mut prepared.story)? {
        metrics = Metrics::load(project)?;
    }
    if promote::update_templates(
        project,
        &metrics,
        database.as_ref(),
        &changes,
        latest,
        &mut prepared.story,
    )? {
        metrics = Metrics::load(project)?;
    }
    ids::warn_of_renumbering(&project.files, &metrics, &mut prepared.diagnostics)?;
    renumber_sets(&mut project.files, &metrics, &mut prepared.story);
    if is_adoption && !project.files.is_file(project.baseline()) {
        adopt(project, &mut prepared.story);
    }
    Ok(prepared)
}

fn renumber_sets(files: &mut Files, metrics: &Metrics, story: &mut Vec<String>) {
    let mut found = Diagnostics::default();
    for architecture in &metrics.architectures {
        sets::check(files, &metrics.layout, architecture, &mut found);
    }
    found.retain(|finding| finding.rule == &STALE_SET);
    let fixed = crate::fix::apply(files, &found);
    story
        .extend((fixed > 0).then(|| {
            format!("{} in the sets files will follow the metrics", counted(fixed, "id"))
        }));
}

/// Records what an existing tree is known to get wrong, where the profiler still runs.
fn adopt(project: &mut Project, story: &mut Vec<String>) {
    let mut found = check(project).diagnostics;
    found.retain(|finding| {
        let is_tolerable = finding.rule.severity == Severity::Warning
            || [&FOREIGN_COUNTER, &WRONG_AGGREGATE].contains(&finding.rule);
        is_tolerable && super::rules::RULES.contains(&finding.rule)
    });
    let (errors, warnings) = (
        counted(found.count(Severity::Error), "error"),
        counted(found.count(Severity::Warning), "warning"),
    );
    story.push(format!(
        "first run: {errors} and {warnings} go into {}, so that only new findings fail",
        project.baseline().display()
    ));
    Baseline::of(&found).write(project);
}

/// Writes the deltas, the description files, the reference and the hashes.
pub fn derive(
    files: &mut Files,
    metrics: &Metrics,
    derived: &mut Derived,
) -> Result<(), Diagnostic> {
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
        stale.into_iter().for_each(|path| files.remove(path));
        derived.diagnostics.extend(update.write(files)?);
    }
    ids::record(files, metrics)?;
    database.refreshed(files, layout)?.write(files, layout, with_deltas)?;

    let deltas = layout.delta_folder(&Arch("<arch>".to_owned()));
    let places = metrics.templates.iter().map(|template| ("Template", &template.path));
    let places = places.chain(
        metrics
            .templates
            .iter()
            .any(|template| template.latest_arch.is_some())
            .then_some(("Deltas", &deltas)),
    );
    let places = places.chain([("Descriptions", &layout.descriptions), ("Hashes", &layout.hashes)]);
    derived.outputs.extend(places.map(|(what, path)| format!("{what}: {}", path.display())));
    derived.optional.push(layout.ids());
    if let Some(folder) = layout.reference.as_ref().filter(|_| !derived.kept_only) {
        let all: Vec<_> = metrics.architectures.iter().collect();
        let pages =
            docs::FORMATS.into_iter().flat_map(|format| docs::render(metrics, &all, format));
        docs::write(files, folder, pages)?;
        derived.disposable.push(folder.clone());
        derived.outputs.push(format!("Metric reference: {}", folder.join("index.html").display()));
    }
    Ok(())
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
    if metrics.templates.is_empty() {
        found.push(UNSYNCED.in_file(&layout.template, "the template is missing").with_help(help));
    }
    Ok(found)
}
