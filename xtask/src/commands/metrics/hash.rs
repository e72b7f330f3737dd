//! `metrics hash`: the hash database.

use std::process::ExitCode;

use anyhow::{Context as _, Result};
use rocsmith_base::suggest::did_you_mean;
use rocsmith_metrics::hashes::Database;

use crate::context::{Context, Format};
use crate::output;
use crate::transaction::{Consent, commit};

/// Show what changed since the hash database was written, or rewrite it
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rocsmith metrics hash --detect-changes")]
pub struct Args {
    /// List the changes (the default)
    #[arg(long, group = "action")]
    detect_changes: bool,
    /// Record every architecture as it is now
    #[arg(long, group = "action")]
    compute_all: bool,
    /// Record one architecture as it is now
    #[arg(long, group = "action", value_name = "ARCH")]
    update: Option<String>,
    #[command(flatten)]
    consent: Consent,
}

pub fn run(context: &Context, args: &Args) -> Result<ExitCode> {
    let format = context.format(&[])?;
    if !args.compute_all && args.update.is_none() {
        return detect(context, format);
    }
    let (mut project, lock) = context.edit_project()?;
    let layout = project.require_metrics_layout()?;
    let mut now = Database::compute(&project.files, &layout)?;
    let stored = Database::read(&project.files, &layout);
    let with_deltas =
        stored.as_ref().ok().and_then(Option::as_ref).is_none_or(Database::knows_deltas);
    if let Some(arch) = &args.update {
        let record = now
            .archs
            .get(arch)
            .with_context(|| {
                format!(
                    "there is no architecture `{arch}`; {}",
                    did_you_mean(arch, now.archs.keys().map(String::as_str))
                )
            })?
            .clone();
        now = stored?.unwrap_or_default();
        now.archs.insert(arch.clone(), record);
    }
    now.write(&mut project.files, &layout, with_deltas)?;
    commit(&project, &lock, args.consent, format)?.report(format)?;
    Ok(ExitCode::SUCCESS)
}

fn detect(context: &Context, format: Format) -> Result<ExitCode> {
    let (project, _lock) = context.read_project()?;
    let layout = project.require_metrics_layout()?;
    let stored = Database::read(&project.files, &layout)?.unwrap_or_default();
    let changes = stored.changes_to(&stored.refreshed(&project.files, &layout)?);
    match (format, &changes.sentences()[..]) {
        (Format::Json, _) => output::json(&changes)?,
        (_, []) => output::print("Nothing has changed.")?,
        (_, sentences) => sentences.iter().try_for_each(|(_, sentence)| output::print(sentence))?,
    }
    Ok(ExitCode::SUCCESS)
}
