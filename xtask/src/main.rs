//! The `rocsmith` program: parses flags and dispatches, one arm per command.

mod bench;
mod commands;
mod context;
mod findings;
mod hipdnn;
mod inspect;
mod llvm;
mod metrics;
mod output;
mod perf;
mod programs;
mod transaction;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::commands::{check, completions, doctor, explain, test, workflow};
use crate::context::Context;

/// A build-time toolchain for people who maintain AMD ROCm libraries
#[derive(Parser)]
#[command(name = "rocsmith", version, after_help = "Example:\n  rocsmith workflow --dry-run")]
struct Cli {
    #[command(flatten)]
    context: Context,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Workflow(workflow::Args),
    Check(check::Args),
    Hipdnn(hipdnn::Args),
    #[command(subcommand)]
    Metrics(metrics::Command),
    Bench(Box<bench::Args>),
    #[command(subcommand)]
    Inspect(inspect::Command),
    Explain(explain::Args),
    Doctor(doctor::Args),
    Completions(completions::Args),
    Test(test::Args),
    Perf(perf::Args),
}

fn main() -> ExitCode {
    let Cli { context, command } = Cli::parse();
    let result = match command {
        Command::Workflow(args) => workflow::run(&context, &args),
        Command::Check(args) => check::run(&context, &args),
        Command::Hipdnn(args) => hipdnn::run(&context, &args),
        Command::Metrics(command) => metrics::run(&context, &command),
        Command::Bench(args) => bench::run(&context, &args),
        Command::Inspect(command) => inspect::run(&context, &command),
        Command::Explain(args) => explain::run(&context, &args),
        Command::Doctor(args) => doctor::run(&context, &args),
        Command::Completions(args) => completions::run(&context, &args),
        Command::Test(args) => test::run(&context, &args),
        Command::Perf(args) => perf::run(&context, &args),
    };
    result.unwrap_or_else(|error| output::failure(&error, context.format))
}

/// Property tests draw the same cases on every run.
#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
