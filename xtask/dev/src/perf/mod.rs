//! `perf`: each job's speed against a reference, both measured in this run.

mod bench;
mod dev_loop;
mod figure;
mod growth;
mod hipdnn;
mod inspect;
mod measure;
mod metrics;
mod workbench;

pub use self::figure::Figure;
pub use self::workbench::Workbench;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::{Context as _, Result, ensure};
use cargo_metadata::Message;
use clap::builder::PossibleValuesParser;

pub use self::measure::{Cost, measure, measure_ending_with};

use crate::checkout::{checkout, corpus};

/// Measure a release build against its speed and memory targets (in rocsmith's checkout only)
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ROCSMITH_CORPUS=../corpus cargo xtask perf metrics")]
pub struct Args {
    /// The jobs to measure [default: all]
    #[arg(value_parser = PossibleValuesParser::new(JOBS.iter().map(|(name, _)| name)))]
    jobs: Vec<String>,
}

type Job = (&'static str, fn(&Workbench) -> Result<Vec<Figure>>);

const JOBS: &[Job] = &[
    ("metrics", metrics::figures),
    ("hipdnn", hipdnn::figures),
    ("inspect", inspect::figures),
    ("bench", bench::figures),
    ("growth", growth::figures),
    ("loop", dev_loop::figures),
];

/// Prints each figure, and tells whether they all meet their targets.
pub fn run(args: &Args, as_json: bool) -> Result<bool> {
    let checkout: PathBuf = checkout()?.workspace_root.into();
    let corpus = corpus()?
        .context("the measurements run on upstream's files; set ROCSMITH_CORPUS to the corpus")?;
    let program = release_build()?;

    let mut figures = Vec::new();
    for (name, job) in JOBS
        .iter()
        .filter(|(name, _)| args.jobs.is_empty() || args.jobs.iter().any(|job| job == name))
    {
        eprintln!("Measuring {name}");
        let scratch = tempfile::tempdir()?;
        let workbench = Workbench {
            checkout: checkout.clone(),
            corpus: corpus.clone(),
            scratch: scratch.path().to_owned(),
            program: program.clone(),
        };
        figures.extend(job(&workbench)?);
    }
    if as_json {
        println!("{:#}", serde_json::json!({ "figures": figures }));
    } else {
        let row = |figure: &Figure| {
            let verdict = if figure.met { "met" } else { "MISSED" };
            [&figure.what, &figure.measured, &figure.target, verdict].map(str::to_owned).to_vec()
        };
        let mut table = comfy_table::Table::new();
        table
            .load_style(comfy_table::presets::NOTHING)
            .set_header(["What", "Measured", "Target", ""]);
        println!("{}", table.add_rows(figures.iter().map(row)).trim_fmt());
    }
    Ok(figures.iter().all(|figure| figure.met))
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
