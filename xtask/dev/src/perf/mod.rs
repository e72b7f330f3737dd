//! `perf`: each job's speed against a reference, both measured in this run.

mod bench;
mod dev_loop;
mod figure;
mod growth;
mod hipdnn;
mod inspect;
mod logic;
mod measure;
mod metrics;
mod tensile;
mod verify;
mod workbench;

pub use self::figure::Figure;
pub use self::workbench::Workbench;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context as _, Result, ensure};
use cargo_metadata::Message;
use clap::builder::PossibleValuesParser;
use serde::{Deserialize, Serialize};

pub use self::measure::{Cost, measure, measure_ending_with};

use crate::checkout::{checkout, corpus};

/// Measure a release build against its speed and memory targets (in rocsmith's checkout only)
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ROCSMITH_CORPUS=../corpus cargo xtask perf metrics")]
pub struct Args {
    /// The jobs to measure [default: all]
    #[arg(value_parser = PossibleValuesParser::new(JOBS.iter().map(|(name, _)| name)))]
    jobs: Vec<String>,
    /// Measure this program in this process, as `perf` has each job do.
    #[arg(long, hide = true)]
    program: Option<PathBuf>,
}

#[derive(Serialize, Deserialize)]
struct Report {
    figures: Vec<Figure>,
}

type Job = (&'static str, fn(&Workbench) -> Result<Vec<Figure>>);

const JOBS: &[Job] = &[
    ("metrics", metrics::figures),
    ("hipdnn", hipdnn::figures),
    ("inspect", inspect::figures),
    ("bench", bench::figures),
    ("tensile", tensile::figures),
    ("logic", logic::figures),
    ("verify", verify::figures),
    ("growth", growth::figures),
    ("loop", dev_loop::figures),
];

/// Prints each figure, and tells whether they all meet their targets.
pub fn run(args: &Args, as_json: bool) -> Result<bool> {
    let corpus = corpus()?
        .context("the measurements run on upstream's files; set ROCSMITH_CORPUS to the corpus")?;
    let is_chosen = |name| args.jobs.is_empty() || args.jobs.iter().any(|job| job == name);
    let program = args.program.clone().map_or_else(release_build, Ok)?;

    let mut figures = Vec::new();
    for (name, job) in JOBS.iter().filter(|(name, _)| is_chosen(*name)) {
        if args.program.is_none() {
            eprintln!("Measuring {name}");
            figures.extend(in_own_process(name, &program)?);
            continue;
        }
        let scratch = tempfile::tempdir()?;
        figures.extend(job(&Workbench {
            checkout: checkout()?.workspace_root.into(),
            corpus: corpus.clone(),
            scratch: scratch.path().to_owned(),
            program: program.clone(),
        })?);
    }
    let report = Report { figures };
    if as_json {
        println!("{:#}", serde_json::to_value(&report)?);
    } else {
        let row = |figure: &Figure| {
            let verdict = if figure.met { "met" } else { "MISSED" };
            [&figure.what, &figure.measured, &figure.target, verdict].map(str::to_owned).to_vec()
        };
        let mut table = comfy_table::Table::new();
        table
            .load_style(comfy_table::presets::NOTHING)
            .set_header(["What", "Measured", "Target", ""]);
        println!("{}", table.add_rows(report.figures.iter().map(row)).trim_fmt());
    }
    Ok(report.figures.iter().all(|figure| figure.met))
}

/// Linux starts a child's peak memory at its parent's, so one job's data would count for the next.
fn in_own_process(job: &str, program: &Path) -> Result<Vec<Figure>> {
    let mut command = Command::new(std::env::current_exe()?);
    command.args(["--format", "json", "perf", job, "--program"]).arg(program);
    let output = command.stderr(Stdio::inherit()).output()?;
    let report: Report =
        serde_json::from_slice(&output.stdout).with_context(|| format!("cannot measure {job}"))?;
    Ok(report.figures)
}

fn release_build() -> Result<PathBuf> {
    let build = Command::new("cargo")
        .args([
            "build",
            "--release",
            "--package",
            "rocsmith",
            "--message-format",
            "json-render-diagnostics",
        ])
        .stderr(Stdio::inherit())
        .output()?;
    ensure!(build.status.success(), "the release build failed");
    let executable = |message| match message {
        Message::CompilerArtifact(artifact) => artifact.executable,
        _ => None,
    };
    let program = Message::parse_stream(&build.stdout[..]).flatten().find_map(executable);
    Ok(program.context("cargo built no program")?.into())
}
