//! `schema`: JSON Schemas, with which an editor completes and checks a file.

use std::process::ExitCode;

use anyhow::Result;
use rocsmith_hipdnn as hipdnn;
use rocsmith_metrics as metrics;
use rocsmith_project::project::Settings;
use rocsmith_tuning as tuning;

use crate::context::Context;
use crate::output;

/// Print the JSON Schema of a kind of file, for an editor
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rocsmith schema panel")]
pub struct Args {
    /// The kind of file to describe
    kind: Kind,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Kind {
    /// An analysis config
    Panel,
    /// A delta between architectures
    Delta,
    /// A hipDNN operation config
    Op,
    /// A Tensile tuning config
    Tuning,
    /// rocsmith.toml
    Project,
}

pub fn run(context: &Context, args: &Args) -> Result<ExitCode> {
    context.format(&[])?;
    output::json(&match args.kind {
        Kind::Panel => metrics::panel_schema(),
        Kind::Delta => metrics::delta_schema(),
        Kind::Op => hipdnn::json_schema(),
        Kind::Tuning => tuning::json_schema(),
        Kind::Project => schemars::generate::SchemaSettings::draft07()
            .into_generator()
            .into_root_schema_for::<Settings>()
            .into(),
    })?;
    Ok(ExitCode::SUCCESS)
}
