//! `metrics template` and `metrics verify`: the architecture template.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context as _, Result, ensure};
use rocsmith_base::diagnostic::Diagnostics;
use rocsmith_metrics::template::Template;

use crate::context::Context;
use crate::transaction::{Consent, commit, deliver_file};
use crate::{findings, output};

/// Write a family's template from one of its architectures
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rocsmith metrics template --arch gfx950 --dry-run")]
pub struct Args {
    /// The architecture to take the outline from [default: the latest of the first family]
    #[arg(long)]
    arch: Option<String>,
    /// Leave out `latest_arch`, for a tree that keeps no deltas
    #[arg(long)]
    no_latest: bool,
    /// Write here instead of to the project's template
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    consent: Consent,
}

/// Check that every architecture has its template's panels and tables
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rocsmith metrics verify")]
pub struct VerifyArgs {}

pub fn run(context: &Context, args: &Args) -> Result<ExitCode> {
    let format = context.format(&[])?;
    let (mut project, lock) = context.edit_project()?;
    let metrics = project.metrics()?;
    let model = match &args.arch {
        Some(arch) => metrics.architecture(arch)?,
        None => metrics.leader().context("no architecture has panels to make a template from")?,
    };
    let old = metrics.template_of(model);
    let is_alone =
        metrics.architectures.iter().all(|other| other.name.family() == model.name.family());
    let path = match old {
        Some(old) => old.path.clone(),
        None if is_alone => metrics.layout.template.clone(),
        None => Template::path_for(&metrics.layout, &model.name),
    };
    let keeps_deltas = |template: &Template| template.latest_arch.is_some();
    let has_latest =
        !args.no_latest && old.map_or(metrics.templates.iter().all(keeps_deltas), keeps_deltas);
    let template = Template::of(model, &path, has_latest.then(|| model.name.clone()), old);

    let outcome = if let Some(file) = &args.output {
        drop(lock);
        deliver_file(file, template.text(), args.consent, format)?
    } else {
        template.write(&mut project.files)?;
        commit(&project, &lock, args.consent, format)?
    };
    outcome.report(format)?;
    Ok(ExitCode::SUCCESS)
}

pub fn verify(context: &Context) -> Result<ExitCode> {
    let format = context.format(&[])?;
    let (project, _lock) = context.read_project()?;
    let metrics = project.metrics()?;
    ensure!(
        !metrics.templates.is_empty(),
        "there is no template to verify against; `rocsmith metrics template` writes one"
    );
    let mut found = Diagnostics::default();
    metrics.check_templates(&mut found);
    let (baseline, all) = (project.read_baseline()?, found.len());
    found.retain(|finding| !baseline.waives(finding));
    findings::report(&found, findings::Waived::Counted(all - found.len()), project.root(), format)?;
    Ok(output::exit_code(!found.has_errors()))
}
