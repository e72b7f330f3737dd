//! `perf`: each job's speed against a reference, both measured in this run.

mod bench;
mod dev_loop;
mod growth;
mod hipdnn;
mod inspect;
mod measure;
mod metrics;

use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::{Context as _, Result, ensure};
use cargo_metadata::Message;
use clap::builder::PossibleValuesParser;
use serde::Serialize;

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

/// What a job's measurements have to work with.
pub struct Lab {
    pub checkout: PathBuf,
    pub corpus: PathBuf,
    /// An empty folder, removed afterwards.
    pub scratch: PathBuf,
    program: PathBuf,
}

impl Lab {
    /// The release build, ready for arguments.
    pub fn rocsmith(&self) -> Command {
        Command::new(&self.program)
    }
}

#[derive(Serialize)]
pub struct Figure {
    pub what: String,
    pub measured: String,
    pub target: String,
    pub met: bool,
}

impl Figure {
    pub fn speedup(what: &str, ours: Cost, reference: Cost, at_least: f64) -> Self {
        let ratio = reference.wall.as_secs_f64() / ours.wall.as_secs_f64();
        let measured = format!("{ratio:.1}x ({:.1?} against {:.1?})", ours.wall, reference.wall);
        Self {
            what: what.to_owned(),
            measured,
            target: format!("at least {at_least}x"),
            met: ratio >= at_least,
        }
    }

    /// For ten times the input. Linear is 10; the rest of the allowance is for caches and noise.
    pub fn growth(what: &str, small: Cost, large: Cost) -> [Self; 2] {
        let time = large.wall.div_duration_f64(small.wall);
        [("time", time), ("memory", large.peak_mib() / small.peak_mib())].map(|(measure, ratio)| {
            Self {
                what: format!("{what}: {measure}"),
                measured: format!("{ratio:.1}x"),
                target: "at most 12x".to_owned(),
                met: ratio <= 12.0,
            }
        })
    }

    pub fn memory(what: &str, ours: Cost, under_mib: f64) -> Self {
        let mib = ours.peak_mib();
        Self {
            what: what.to_owned(),
            measured: format!("{mib:.1} MiB"),
            target: format!("under {under_mib:.0} MiB"),
            met: mib < under_mib,
        }
    }
}

type Job = (&'static str, fn(&Lab) -> Result<Vec<Figure>>);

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
        let lab = Lab {
            checkout: checkout.clone(),
            corpus: corpus.clone(),
            scratch: scratch.path().to_owned(),
            program: program.clone(),
        };
        figures.extend(job(&lab)?);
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
