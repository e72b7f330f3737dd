//! `bench`: from a tuning config to compiled, validated and timed kernels, and on to their winners.

mod check;
mod client;
mod diff;
mod draft;
mod input;
mod logic;
mod logic_files;
mod merge;
mod plan;
mod report;
mod run;
mod summary;
mod verify;

use std::process::ExitCode;

use anyhow::Result;

use crate::context::Context;

/// Tune GEMM kernels from a TensileLite config
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rocsmith bench run configs/tuning/hgemm.yaml out")]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    Draft(draft::Args),
    Plan(plan::Args),
    Run(Box<run::Args>),
    Client(client::Args),
    Verify(verify::Args),
    Logic(logic::Args),
    Report(report::Args),
    Check(check::Args),
    Merge(merge::Args),
    Diff(diff::Args),
}

pub fn run(context: &Context, args: &Args) -> Result<ExitCode> {
    match &args.command {
        Command::Draft(args) => draft::run(context, args),
        Command::Plan(args) => plan::run(context, args),
        Command::Run(args) => run::run(context, args),
        Command::Client(args) => client::run(context, args),
        Command::Verify(args) => verify::run(context, args),
        Command::Logic(args) => logic::run(context, args),
        Command::Report(args) => report::run(context, args),
        Command::Check(args) => check::run(context, args),
        Command::Merge(args) => merge::run(context, args),
        Command::Diff(args) => diff::run(context, args),
    }
}
