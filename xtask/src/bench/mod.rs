//! `bench`: from a tuning config to compiled, validated and timed kernels, and on to their winners.

mod build;
mod client;
mod compiler;
mod data;
mod disk;
mod input;
mod key;
mod library;
mod logic;
mod plan;
mod report;
mod run;
mod search;
mod shard;
mod step;
mod step_cache;

use std::process::ExitCode;

use anyhow::Result;

pub use self::client::hip::runtime_path as hip_runtime_path;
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
    Plan(plan::Args),
    Run(run::Args),
    Client(client::Args),
    Logic(logic::Args),
    Report(report::Args),
}

pub fn run(context: &Context, args: &Args) -> Result<ExitCode> {
    match &args.command {
        Command::Plan(args) => plan::run(context, args),
        Command::Run(args) => run::run(context, args),
        Command::Client(args) => client::run(context, args),
        Command::Logic(args) => logic::run(context, args),
        Command::Report(args) => report::run(context, args),
    }
}

fn progress(what: &'static str, count: usize) -> indicatif::ProgressBar {
    let style = indicatif::ProgressStyle::with_template("{msg} [{bar:30}] {pos}/{len}, {eta} left");
    let style = style.expect("the template is valid").progress_chars("=> ");
    let bar = indicatif::ProgressBar::new(count as u64).with_style(style).with_message(what);
    bar.with_finish(indicatif::ProgressFinish::AndClear)
}
