//! Which architecture leads each family, and the template that follows it.

use std::path::PathBuf;

use rocsmith_base::baseline::Baseline;
use rocsmith_base::diagnostic::Diagnostics;
use rocsmith_base::files::Files;

use super::align::align;
use crate::hashes::{Changes, Database};
use crate::model::{Arch, Architecture};
use crate::rules::BAD_TREE;
use crate::template::Template;
use crate::tree::Metrics;

/// Gives each new family a template of its own. True if there was one.
pub(crate) fn add_family_templates(
    files: &mut Files,
    metrics: &Metrics,
    changes: &Changes,
    steps: &mut Vec<String>,
) -> Result<bool, Diagnostics> {
    let is_founder = |new: &&Architecture| {
        changes.new_archs.contains(&new.name)
            && metrics.template_of(new).is_none()
            && !metrics.templates.is_empty()
    };
    let founders: Vec<&Architecture> = metrics.architectures.iter().filter(is_founder).collect();
    let with_deltas = metrics.templates.iter().any(|template| template.latest_arch.is_some());
    for newest in
        founders.chunk_by(|a, b| a.name.family() == b.name.family()).filter_map(<[_]>::last)
    {
        let path = Template::path_for(&metrics.layout, &newest.name);
        Template::of(newest, &path, with_deltas.then(|| newest.name.clone()), None).write(files)?;
        steps.push(format!(
            "{} begins a family, whose template is {}",
            newest.name,
            path.display()
        ));
    }
    Ok(!founders.is_empty())
}

/// True if anything was written.
pub(crate) fn update_templates(
    files: &mut Files,
    metrics: &Metrics,
    database: Option<&Database>,
    changes: &Changes,
    chosen: Option<&str>,
    steps: &mut Vec<String>,
) -> Result<bool, Diagnostics> {
    let chosen = chosen.map(|name| metrics.architecture(name)).transpose()?;
    if metrics.templates.is_empty() {
        create(files, metrics, database.is_none_or(Database::knows_deltas), chosen, steps)?;
        return Ok(true);
    }
    if let Some(chosen) =
        chosen.filter(|chosen| Template::governing(&metrics.templates, &chosen.name).is_none())
    {
        let finding =
            BAD_TREE.in_file(&chosen.folder, format!("no template covers {}", chosen.name));
        return Err(finding
            .with_help(format!(
                "create one with `rocsmith metrics template --arch {}`",
                chosen.name
            ))
            .into());
    }
    let told = steps.len();
    for old in &metrics.templates {
        let is_member = |member: &&Architecture| {
            Template::governing(&metrics.templates, &member.name)
                .is_some_and(|template| template.path == old.path)
        };
        let members: Vec<&Architecture> = metrics.architectures.iter().filter(is_member).collect();
        let find = |name: &Arch| members.iter().copied().find(|member| member.name == *name);
        let previous = old.latest_arch.as_ref().and_then(find);
        let newcomer =
            changes.new_archs.iter().rev().find_map(find).filter(|_| old.latest_arch.is_some());
        let Some(latest) = chosen.filter(is_member).or(newcomer).or(previous) else { continue };

        let is_promotion = old.latest_arch.as_ref() != Some(&latest.name);
        if is_promotion {
            steps.push(format!(
                "{} becomes the latest architecture (`--latest ARCH` chooses another)",
                latest.name
            ));
        } else if database.is_none() || old.mismatches(latest).is_empty() {
            continue;
        } else {
            steps.push(format!("the template follows the panels and tables of {}", latest.name));
        }
        if let (Some(previous), Some(newcomer)) = (previous, newcomer) {
            inherit_baseline(files, metrics, previous, newcomer)?;
        }
        let new = Template::of(latest, &old.path, Some(latest.name.clone()), Some(old));
        new.write(files)?;
        // One that strays from the old template too has a fault of its own, which `check` reports.
        for older in members.iter().filter(|older| {
            database.is_some()
                && old.mismatches(older).is_empty()
                && !new.mismatches(older).is_empty()
        }) {
            align(files, older, latest)?;
            steps.push(format!("{} takes the same titles and order, with new tables empty, so that ids stay aligned", older.name));
        }
    }
    Ok(steps.len() > told)
}

fn create(
    files: &mut Files,
    metrics: &Metrics,
    with_deltas: bool,
    chosen: Option<&Architecture>,
    steps: &mut Vec<String>,
) -> Result<(), Diagnostics> {
    let families: Vec<&[Architecture]> =
        metrics.architectures.chunk_by(|a, b| a.name.family() == b.name.family()).collect();
    for members in &families {
        let newest = &members[members.len() - 1];
        let family = newest.name.family();
        let latest = chosen.filter(|chosen| chosen.name.family() == family).unwrap_or(newest);
        let path: PathBuf = if families.len() == 1 {
            metrics.layout.template.clone()
        } else {
            Template::path_for(&metrics.layout, &latest.name)
        };
        Template::of(latest, &path, with_deltas.then(|| latest.name.clone()), None).write(files)?;
        steps.push(format!("{} is made from {}", path.display(), latest.name));
    }
    Ok(())
}

/// A new architecture starts as a copy of the latest, and so with its known findings.
fn inherit_baseline(
    files: &mut Files,
    metrics: &Metrics,
    from: &Architecture,
    to: &Architecture,
) -> Result<(), Diagnostics> {
    let (old, new) = (format!("{}/", from.folder.display()), format!("{}/", to.folder.display()));
    let moved = |file: &str, subject: &str| {
        Some((format!("{new}{}", file.strip_prefix(&old)?), subject.to_owned()))
    };
    Ok(Baseline::extend(files, &metrics.layout.baseline, moved)?)
}
