//! `bench logic`: the winner for each size, as 3_LibraryLogic files.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use rocsmith_base::diagnostic::Diagnostics;
use rocsmith_base::files::read_source;
use rocsmith_base::limits::MAX_FILE_BYTES;
use rocsmith_runner::logic::{self, Admission};
use rocsmith_tuning::config::{self, LogicSettings, Options};
use serde_json::json;

use crate::context::{Context, Format};
use crate::output;

/// Pick the winner for each size, and write library-logic files
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rocsmith bench logic out --config configs/tuning/hgemm.yaml")]
pub struct Args {
    /// The OUT_DIR of a run by rocsmith or Tensile, or its 2_BenchmarkData
    results: PathBuf,
    /// A config whose LibraryLogic section names the schedule and the devices
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Where to write [default: 3_LibraryLogic, beside 2_BenchmarkData]
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
    #[command(flatten)]
    admission: AdmissionArgs,
}

#[derive(clap::Args)]
pub struct AdmissionArgs {
    /// Write logic even from host or synthetic times, whose winners say nothing about a GPU
    #[arg(long)]
    allow_host_times: bool,
    /// Leave out of the logic each size whose winner does not beat the baseline by this much
    #[arg(long, value_name = "PERCENT", value_parser = percentage, allow_negative_numbers = true)]
    min_gain: Option<f64>,
}

fn percentage(text: &str) -> Result<f64, &'static str> {
    let number = text.trim_end_matches('%').parse().ok();
    number.filter(|number: &f64| number.is_finite()).ok_or("write a percentage, such as 3 or 2.5")
}

impl AdmissionArgs {
    pub fn admission(&self) -> Admission {
        Admission { any_times: self.allow_host_times, min_gain: self.min_gain }
    }
}

pub fn run(context: &Context, args: &Args) -> Result<ExitCode> {
    let format = context.format(&[])?;
    let mut settings = LogicSettings::default();
    if let Some(path) = &args.config {
        let mut found = Diagnostics::default();
        // Only its LibraryLogic matters, so it may have all that either generator takes.
        let options = Options { tensile: Some(Default::default()), ..Options::default() };
        let config = config::load(&read_source(path, MAX_FILE_BYTES)?, &options, &mut found);
        settings = config.ok_or(found)?.logic.unwrap_or_default();
    }
    let files = logic::from_results(
        &args.results,
        &settings,
        args.output.as_deref(),
        args.admission.admission(),
    )?;
    if format == Format::Json {
        output::json(&json!({ "files": files }))?;
    } else {
        for file in &files {
            output::print(format_args!("Wrote {}", file.display()))?;
        }
    }
    Ok(ExitCode::SUCCESS)
}
