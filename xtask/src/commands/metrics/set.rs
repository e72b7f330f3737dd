//! `metrics set`: one edit on many architectures, as one transaction.

use std::process::ExitCode;

use anyhow::{Result, bail};
use rocsmith_base::baseline::Baseline;
use rocsmith_base::diagnostic::Severity;
use rocsmith_base::text::listed;
use rocsmith_metrics::descriptions::keep_panels_plain;
use rocsmith_metrics::edit::{self, Request};
use rocsmith_metrics::id::{PanelId, TableId};
use rocsmith_project::check::check;
use serde::Serialize;

use crate::commands::workflow::carry_through;
use crate::context::{Context, Format};
use crate::output;
use crate::transaction::{Consent, Outcome, commit};

/// Add, change, rename or remove a metric or its description, on many architectures at once
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  rocsmith metrics set Evictions --table 17.1 --formula 'TCC_NORMAL_EVICT_sum / $denom' --unit Lines --description 'Lines evicted.' --dry-run"
)]
#[command(group = clap::ArgGroup::new("edit").required(true).multiple(true))]
pub struct Args {
    /// The metric's name
    metric: String,
    /// Its table, as 1702 or 17.2; needed to add a metric
    #[arg(long, value_parser = table_id)]
    table: Option<TableId>,
    /// The architectures to edit [default: all]
    #[arg(long, value_delimiter = ',')]
    arch: Vec<String>,
    /// A value per dispatch; fills `avg`, `min`, `max` and the like, each with its aggregate
    #[arg(long, group = "edit", allow_hyphen_values = true)]
    formula: Option<String>,
    /// Set one cell, or `coll_level`; may be repeated
    #[arg(long, group = "edit", value_name = "KEY=TEXT", value_parser = key_and_text)]
    cell: Vec<(String, String)>,
    /// Set the unit
    #[arg(long, group = "edit")]
    unit: Option<String>,
    /// Set the plain description
    #[arg(long, group = "edit", value_name = "TEXT")]
    description: Option<String>,
    /// Set the description for the documentation
    #[arg(long, group = "edit", value_name = "TEXT")]
    rst: Option<String>,
    /// Remove the description
    #[arg(long, group = "edit", conflicts_with_all = ["description", "rst"])]
    remove_description: bool,
    /// Put it after this metric, which renumbers those that follow [default: last]
    #[arg(long, group = "edit", value_name = "METRIC")]
    after: Option<String>,
    /// Give it a new name, in sets and description files too
    #[arg(long, group = "edit", value_name = "NAME", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    rename: Option<String>,
    /// Remove the metric and its description
    #[arg(long, group = "edit", conflicts_with_all = ["formula", "cell", "unit", "description", "rst", "after", "rename"])]
    remove: bool,
    #[command(flatten)]
    consent: Consent,
}

#[derive(Serialize)]
struct Report {
    edited: Vec<String>,
    skipped: Vec<Skip>,
    #[serde(flatten)]
    outcome: Outcome,
}

#[derive(Serialize)]
struct Skip {
    arch: String,
    reason: String,
}

pub fn run(context: &Context, args: &Args) -> Result<ExitCode> {
    let format = context.format(&[])?;
    let (mut project, lock) = context.edit_project()?;
    let metrics = project.metrics()?;
    let request = Request {
        metric: args.metric.clone(),
        table: args.table,
        cells: args
            .cell
            .iter()
            .cloned()
            .chain(args.unit.clone().map(|unit| ("unit".to_owned(), unit)))
            .collect(),
        formula: args.formula.clone(),
        plain: args.description.clone(),
        rst: args.rst.clone(),
        remove_description: args.remove_description,
        rename: args.rename.clone(),
        remove: args.remove,
        after: args.after.clone(),
    };
    let original = project.clone();
    let (mut edited, mut added, mut skipped) = (Vec::new(), Vec::new(), Vec::new());
    for architecture in metrics.select(&args.arch)? {
        let arch = architecture.name.to_string();
        match edit::apply(&mut project.files, &metrics, architecture, &request)? {
            edit::Outcome::Added => {
                added.push(arch.clone());
                edited.push(arch);
            }
            edit::Outcome::Edited => edited.push(arch),
            edit::Outcome::Skipped(reason) => {
                output::status(format_args!("Skipping {arch}: {reason}"));
                skipped.push(Skip { arch, reason });
            }
        }
    }
    if edited.is_empty() {
        bail!("every architecture was skipped, so nothing was changed");
    }
    announce(args, &edited, &added);

    let outcome = if project.files.is_file(&metrics.layout.hashes) {
        carry_through(project, &lock, None, args.consent, format)?.outcome
    } else {
        // The workflow has never run here, so the edit need only add no error of its own.
        let edited = project.metrics()?;
        keep_panels_plain(&mut project.files, &edited)?;
        let known = Baseline::of(&check(&original).diagnostics);
        let mut found = check(&project).diagnostics;
        found.retain(|finding| finding.severity > Severity::Note && !known.waives(finding));
        output::diagnostics(&found.into_result()?);
        commit(&project, &lock, args.consent, format)?
    };
    match format {
        Format::Json => output::json(&Report { edited, skipped, outcome })?,
        _ => outcome.report(format)?,
    }
    Ok(ExitCode::SUCCESS)
}

/// One command adds a metric or overwrites one, so a name that is taken must not pass unnoticed.
fn announce(args: &Args, edited: &[String], added: &[String]) {
    let name = &args.metric;
    if !added.is_empty() {
        output::status(format_args!("Adding `{name}` to {}", listed(added)));
    }
    if edited.len() > added.len() {
        let having = listed(edited.iter().filter(|arch| !added.contains(arch)));
        let action = if args.remove { "Removing" } else { "Changing the existing" };
        output::status(format_args!("{action} `{name}` on {having}"));
    }
}

fn table_id(text: &str) -> Result<TableId, &'static str> {
    let dotted = |(panel, table): (&str, &str)| {
        let panel = PanelId::numbered(panel.parse::<u8>().ok()?.into());
        Some(panel.table(table.parse::<u8>().ok()?.into()))
    };
    text.split_once('.')
        .map_or_else(|| text.parse().ok().map(TableId), dotted)
        .ok_or("write it as 1702 or 17.2")
}

fn key_and_text(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=')
        .map(|(key, text)| (key.trim().to_owned(), text.trim().to_owned()))
        .ok_or("write it as KEY=TEXT, such as 'avg=AVG(SQ_WAVES)'")
}
