//! `bench report`: results or logic files as one HTML page that needs nothing else.

mod chart;
mod section;
mod study;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, ensure};
use askama::Template;
use rayon::prelude::*;

use self::section::Section;
use self::study::Study;
use super::data::{self, Data};
use super::disk;
use crate::context::{Context, Format};
use crate::output;
use crate::system::backup::Backup;
use crate::transaction::mention_backup;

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

#[derive(Template)]
#[template(path = "reports/bench.html")]
struct Page {
    /// Each origin of times, and whether it is a GPU.
    origins: Vec<(String, bool)>,
    sections: Vec<Section>,
}

pub fn run(context: &Context, args: &Args) -> Result<ExitCode> {
    let format = context.format(&[])?;
    let mut studies = Vec::new();
    for path in &args.paths {
        studies.extend(read(path)?);
    }
    let mut origins: Vec<_> =
        studies.iter().map(|study| (study.origin.clone(), study.is_gpu)).collect();
    origins.sort();
    origins.dedup();
    let page = Page { origins, sections: studies.iter().map(Section::of).collect() };
    let mut backup = Backup::of(disk::folder_of(&args.output));
    backup.replace(&args.output, page.render()?)?;
    mention_backup(backup.folder());
    if format == Format::Json {
        output::json(
            &serde_json::json!({ "report": args.output, "groups": studies.len(), "backup": backup.folder() }),
        )?;
    } else {
        output::print(format_args!("Wrote {}", args.output.display()))?;
    }
    Ok(ExitCode::SUCCESS)
}

fn read(path: &Path) -> Result<Vec<Study>> {
    if !path.is_dir() {
        let is_table = path.extension() == Some("csv".as_ref());
        return Ok(vec![if is_table {
            Study::of_results(Data::read(path)?)
        } else {
            Study::of_logic(path)?
        }]);
    }
    if path.join(data::FOLDER).is_dir() || !disk::list(path, &["csv"])?.is_empty() {
        return Ok(Data::read_all(path)?.into_iter().map(Study::of_results).collect());
    }
    let is_unfinished = path.join("1_BenchmarkProblems").exists();
    let files = if is_unfinished { Vec::new() } else { disk::list_deep(path, &["yaml", "yml"])? };
    ensure!(!files.is_empty(), "{} has neither results nor library-logic files", path.display());
    files.par_iter().map(|file| Study::of_logic(file)).collect()
}
