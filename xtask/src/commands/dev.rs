//! `test` and `perf`, which hand over to the checkout's own `rocsmith-dev`.

use std::process::{Command, ExitCode};

use anyhow::{Result, ensure};

use crate::context::{Context, Format};
use crate::output;

/// Run all of rocsmith's tests (in its checkout only)
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cargo xtask test --install")]
pub struct TestArgs {
    /// First install the missing programs from Debian's packages
    #[arg(long)]
    install: bool,
    /// Sweep the whole corpus where the default is a sample, and test installing rocsmith
    #[arg(long)]
    full: bool,
    /// Run only the tests whose names contain this
    filter: Option<String>,
}

/// Measure a release build against its speed and memory targets (in rocsmith's checkout only)
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ROCSMITH_CORPUS=../corpus cargo xtask perf metrics")]
pub struct PerfArgs {
    /// The jobs to measure [default: all]
    jobs: Vec<String>,
}

pub fn test(context: &Context, args: &TestArgs) -> Result<ExitCode> {
    let mut arguments = vec!["test"];
    if args.install {
        arguments.push("--install");
    }
    if args.full {
        arguments.push("--full");
    }
    arguments.extend(args.filter.as_deref());
    hand_over(context, &arguments)
}

pub fn perf(context: &Context, args: &PerfArgs) -> Result<ExitCode> {
    let mut arguments = vec!["perf"];
    arguments.extend(args.jobs.iter().map(String::as_str));
    hand_over(context, &arguments)
}

fn hand_over(context: &Context, arguments: &[&str]) -> Result<ExitCode> {
    let format = if context.format(&[])? == Format::Json { "json" } else { "human" };
    let workspace = cargo_metadata::MetadataCommand::new().no_deps().exec();
    ensure!(
        workspace
            .is_ok_and(|found| found.packages.iter().any(|package| package.name == "rocsmith-dev")),
        "this command is for rocsmith's own checkout; run it there as `cargo xtask`"
    );
    let mut cargo = Command::new("cargo");
    cargo.args(["run", "--quiet", "--package", "rocsmith-dev", "--", "--format", format]);
    let status = cargo.args(arguments).status()?;
    Ok(status.code().map_or(output::exit_code(false), |code| ExitCode::from(code as u8)))
}
