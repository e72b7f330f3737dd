//! `bench report`: results or logic files as one HTML page.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use rocsmith_runner::report;
use rocsmith_system::atomic::folder_of;
use rocsmith_system::backup::Backup;
use serde_json::json;

use crate::context::{Context, Format};
use crate::output;
use crate::transaction::git;

/// Write an HTML page of winners, speeds, parameter effects, resource use and rejections
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rocsmith bench report out --output report.html")]
pub struct Args {
    /// The OUT_DIR or 2_BenchmarkData of a run by rocsmith or Tensile, or library-logic files
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    /// The page to write
    #[arg(short, long, value_name = "FILE", default_value = "report.html")]
    output: PathBuf,
}

pub fn run(context: &Context, args: &Args) -> Result<ExitCode> {
    let format = context.format(&[])?;
    let (page, groups) = report::render(&args.paths)?;
    git::exclude_work_files(folder_of(&args.output));
    let mut backup = Backup::of(folder_of(&args.output));
    backup.replace(&args.output, page)?;
    backup.mention();
    if format == Format::Json {
        output::json(
            &json!({ "report": args.output, "groups": groups, "backup": backup.folder() }),
        )?;
    } else {
        output::print(format_args!("Wrote {}", args.output.display()))?;
    }
    Ok(ExitCode::SUCCESS)
}
