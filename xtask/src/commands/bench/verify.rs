//! `bench verify`: its flags and its summary.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, anyhow};
use rocsmith_base::text::counted;
use rocsmith_runner::client::{Origin, STEP_LIMIT, Verdict};
use rocsmith_runner::shard::Shard;
use rocsmith_runner::verify::{Options, Outcome, Report, verify};

use crate::context::{Context, Format};
use crate::output;

const FAILURES_SHOWN: usize = 10;
const REASONS_SHOWN: usize = 10;

/// Check that each solution of a built Tensile library, such as hipBLASLt's, gives right results
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  rocsmith bench verify /opt/rocm/lib/hipblaslt/library --target gfx90a --max-solutions 100"
)]
pub struct Args {
    /// A library's folder, or a .dat or .yaml file whose code object has the same stem
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Only the solutions for this processor
    #[arg(long, value_name = "GFX")]
    target: Option<String>,
    /// What runs the kernels
    #[arg(long, value_name = "CLIENT", default_value = "emulator")]
    client: Client,
    /// The GPU that the hip client uses
    #[arg(long, value_name = "N", default_value = "0")]
    device: u32,
    /// Only the solution with this index, such as one that failed
    #[arg(long = "solution", value_name = "INDEX")]
    solutions: Vec<u64>,
    /// Try only a random sample of the solutions
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    max_solutions: Option<u32>,
    /// Which sample that is, and which sizes and data each solution gets
    #[arg(long, value_name = "N", default_value = "0")]
    seed: u64,
    /// A size to run [default: several that suit each solution]
    #[arg(long = "size", value_name = "M,N,BATCH,K", value_parser = size)]
    sizes: Vec<[u32; 4]>,
    /// Run share I of N [default: from a Slurm job array]
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// The instructions after which the emulator takes a wave to be hung
    #[arg(long, value_name = "N", default_value_t = STEP_LIMIT)]
    max_steps: u64,
    /// The clang that builds helper kernels, for a library that lacks them
    #[arg(long, value_name = "PROGRAM")]
    cxx_compiler: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Client {
    /// The kernels' machine code, on the CPU
    Emulator,
    /// An AMD GPU, through the HIP runtime
    Hip,
}

fn size(text: &str) -> Result<[u32; 4], &'static str> {
    let extent =
        |part: &str| part.trim().parse().ok().filter(|extent| (1..=1 << 28).contains(extent));
    let extents: Option<Vec<u32>> = text.split(',').map(extent).collect();
    extents
        .and_then(|extents| extents.try_into().ok())
        .ok_or("write four numbers from 1 to 268435456, as in 100,70,2,50")
}

pub fn run(context: &Context, args: &Args) -> Result<ExitCode> {
    let format = context.format(&[])?;
    let report = verify(&Options {
        paths: args.paths.clone(),
        target: args.target.clone(),
        origin: match args.client {
            Client::Emulator => Origin::Emulator,
            Client::Hip => Origin::Hip,
        },
        device: args.device,
        solutions: args.solutions.clone(),
        max_solutions: args.max_solutions.map(|count| count as usize),
        seed: args.seed,
        sizes: args.sizes.clone(),
        shard: if args.shard.is_some() { args.shard } else { Shard::from_slurm()? },
        step_limit: args.max_steps,
        compiler: args.cxx_compiler.clone(),
        progress: output::progress,
    })?;
    if format == Format::Json {
        output::json(&report)?;
    } else {
        output::print(describe(&report))?;
    }
    for message in report.damaged.iter().take(REASONS_SHOWN) {
        output::error(&anyhow!("{message}"));
    }
    if report.passed + report.failed == 0 {
        let why = if report.solutions.is_empty() && report.damaged.is_empty() {
            ", as this shard has none"
        } else {
            ""
        };
        output::error(&anyhow!("no solution ran{why}"));
    }
    Ok(output::exit_code(report.is_success()))
}

fn describe(report: &Report) -> String {
    let with = |verdict| report.solutions.iter().filter(move |outcome| outcome.verdict == verdict);
    let mut lines = Vec::new();
    for Outcome { library, index, kernel, reason, .. } in with(Verdict::Failed).take(FAILURES_SHOWN)
    {
        let reason = reason.as_deref().unwrap_or_default();
        lines.push(format!(
            "FAILED: solution {index} of {}\n  {kernel}\n  {reason}\n",
            library.display()
        ));
    }
    let mut reasons = BTreeMap::<&str, usize>::new();
    for outcome in with(Verdict::NotRun) {
        *reasons.entry(outcome.reason.as_deref().unwrap_or_default()).or_default() += 1;
    }
    for (reason, &count) in reasons.iter().take(REASONS_SHOWN) {
        lines.push(format!("NOT_RUN: {}: {reason}", counted(count, "solution")));
    }
    if report.failed > FAILURES_SHOWN || reasons.len() > REASONS_SHOWN {
        lines.push("`--format json` lists every solution with its reason.".to_owned());
    }
    if report.failed > 0 && report.solutions.len() > 1 {
        lines.push("To run one again, name its file and add `--solution INDEX`.".to_owned());
    }
    let mut partly = report.solutions.iter().filter(|outcome| !outcome.skipped.is_empty());
    if let Some(first) = partly.next() {
        let count = counted(1 + partly.count(), "solution");
        lines.push(format!("{count} left out a size; of {}, {}", first.index, first.skipped[0]));
    }
    let helped = report.solutions.iter().filter(|outcome| outcome.own_helper).count();
    if helped > 0 {
        lines.push(format!(
            "{} ran with rocsmith's helper kernels, as the library lacks Tensile's.",
            counted(helped, "solution")
        ));
    }
    let device = if report.client == Origin::Hip { "a GPU" } else { "the emulator" };
    let Report { passed, failed, not_run, .. } = report;
    lines.push(format!("{passed} passed, {failed} failed and {not_run} did not run, on {device}."));
    lines.join("\n")
}
