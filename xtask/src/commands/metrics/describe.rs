//! `metrics describe`: the description files.

use std::process::ExitCode;

use anyhow::Result;
use rocsmith_base::diagnostic::Diagnostics;
use rocsmith_metrics::descriptions;
use rocsmith_metrics::rules::{INVALID_RST, NO_DESCRIPTION, NO_PLAIN_TEXT, UNUSED_DESCRIPTION};
use rocsmith_project::check::check;

use crate::context::{Context, Format};
use crate::transaction::{Consent, commit};
use crate::{findings, output};

/// Bring the description files up to date, or check the descriptions
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rocsmith metrics describe --validate gfx942")]
pub struct Args {
    /// Update the files of every architecture (the default)
    #[arg(long, group = "action")]
    sync_all: bool,
    /// Update the files of one architecture
    #[arg(long, group = "action", value_name = "ARCH")]
    sync_arch: Option<String>,
    /// List what is missing or wrong, on one architecture or on all
    #[arg(long, group = "action", value_name = "ARCH", num_args = 0..=1)]
    validate: Option<Vec<String>>,
    #[command(flatten)]
    consent: Consent,
}

pub fn run(context: &Context, args: &Args) -> Result<ExitCode> {
    let format = context.format(&[])?;
    if let Some(archs) = &args.validate {
        return validate(context, archs, format);
    }
    let (mut project, lock) = context.edit_project()?;
    let metrics = project.metrics()?;
    let mut notes = Diagnostics::default();
    for architecture in metrics.select(args.sync_arch.as_slice())? {
        notes.extend(descriptions::update(&metrics, architecture).write(&mut project.files)?);
    }
    output::diagnostics(&notes);
    commit(&project, &lock, args.consent, format)?.report(format)?;
    Ok(ExitCode::SUCCESS)
}

/// Shows what the baseline records too: the point here is a list of what to write.
fn validate(context: &Context, archs: &[String], format: Format) -> Result<ExitCode> {
    let (project, _lock) = context.read_project()?;
    let metrics = project.metrics()?;
    let chosen = metrics.select(archs)?;
    let checked = check(&project);
    let mut found: Diagnostics = checked.diagnostics.into_iter().chain(checked.waived).collect();
    found.retain(|finding| {
        [&NO_DESCRIPTION, &UNUSED_DESCRIPTION, &NO_PLAIN_TEXT, &INVALID_RST].contains(&finding.rule)
            && chosen.iter().any(|architecture| finding.file.starts_with(&architecture.folder))
    });
    found.sort();
    findings::report(&found, findings::Waived::Counted(0), project.root(), format)?;
    Ok(output::exit_code(!found.has_errors()))
}
