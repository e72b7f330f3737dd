//! `metrics docs`: the metric reference.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use rocsmith_metrics::docs;

use crate::context::{Context, Format};
use crate::transaction::{Consent, Destination};

/// Render a reference of every metric: Markdown and RST per architecture, or one searchable page
#[derive(clap::Args)]
#[command(
    after_help = "Formats: markdown, rst, html. Without one, both markdown and rst.\n\nExample:\n  rocsmith metrics docs --format html --output out/site"
)]
pub struct Args {
    /// The architectures to include [default: all]
    #[arg(long, value_delimiter = ',')]
    arch: Vec<String>,
    /// The folder to write to [default: `reference` in rocsmith.toml, or else out/metrics]
    #[arg(long, visible_alias = "output-dir", value_name = "DIR")]
    output: Option<PathBuf>,
    #[command(flatten)]
    consent: Consent,
}

pub fn run(context: &Context, args: &Args) -> Result<ExitCode> {
    let format = context.format(&[Format::Markdown, Format::Rst, Format::Html])?;
    let (project, lock) = context.read_project()?;
    let metrics = project.metrics()?;
    drop(lock);
    let kinds: &[docs::Format] = match format {
        Format::Markdown => &[docs::Format::Markdown],
        Format::Rst => &[docs::Format::Rst],
        Format::Html => &[docs::Format::Html],
        _ => &[docs::Format::Markdown, docs::Format::Rst],
    };
    let chosen = metrics.select(&args.arch)?;
    let pages = kinds.iter().flat_map(|&kind| docs::render(&metrics, &chosen, kind));
    let default =
        || project.root().join(metrics.layout.reference.clone().unwrap_or("out/metrics".into()));
    let mut destination =
        Destination::open(&args.output.clone().unwrap_or_else(default), args.consent)?;
    docs::write(&mut destination.files, Path::new(""), pages)?;
    destination.deliver(format)?.report(format)?;
    Ok(ExitCode::SUCCESS)
}
