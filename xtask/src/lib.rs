//! The `rocsmith` program: parses flags and dispatches, one arm per command.

// Some of what the commands share serves only `bench` and `inspect`.
#![cfg_attr(not(feature = "kernels"), allow(dead_code, unused_imports))]

mod commands;
mod context;
mod findings;
mod output;
mod transaction;
mod workspace;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

#[cfg(feature = "kernels")]
use crate::commands::{bench, inspect};
use crate::commands::{
    check, completions, dev, doctor, explain, hipdnn, init, metrics, schema, workflow,
};
use crate::context::Context;

/// Checking builds many small trees on several threads, which takes glibc's allocator a third longer.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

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
    #[cfg(feature = "kernels")]
    Bench(Box<bench::Args>),
    #[cfg(feature = "kernels")]
    #[command(subcommand)]
    Inspect(inspect::Command),
    Explain(explain::Args),
    Init(init::Args),
    Schema(schema::Args),
    Doctor(doctor::Args),
    Completions(completions::Args),
    Test(dev::TestArgs),
    Perf(dev::PerfArgs),
}

/// Runs the command that the process's arguments name. This crate has no other interface.
pub fn main() -> ExitCode {
    let Cli { context, command } = Cli::parse();
    output::show_remarks(context.verbose);
    let result = match command {
        Command::Workflow(args) => workflow::run(&context, &args),
        Command::Check(args) => check::run(&context, &args),
        Command::Hipdnn(args) => hipdnn::run(&context, &args),
        Command::Metrics(command) => metrics::run(&context, &command),
        #[cfg(feature = "kernels")]
        Command::Bench(args) => bench::run(&context, &args),
        #[cfg(feature = "kernels")]
        Command::Inspect(command) => inspect::run(&context, &command),
        Command::Explain(args) => explain::run(&context, &args),
        Command::Init(args) => init::run(&context, &args),
        Command::Schema(args) => schema::run(&context, &args),
        Command::Doctor(args) => doctor::run(&context, &args),
        Command::Completions(args) => completions::run(&context, &args),
        Command::Test(args) => dev::test(&context, &args),
        Command::Perf(args) => dev::perf(&context, &args),
    };
    result.unwrap_or_else(|error| findings::failure(&error, &context))
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory as _;

    use super::*;

    #[test]
    fn every_command_explains_its_arguments_and_shows_examples_that_parse() {
        let (mut pending, mut unexplained) = (vec![Cli::command()], Vec::new());
        while let Some(command) = pending.pop() {
            let bare = command.get_arguments().filter(|argument| argument.get_help().is_none());
            unexplained.extend(
                bare.filter(|argument| !argument.is_hide_set())
                    .map(|argument| format!("{command} {}", argument.get_id())),
            );
            let help = command
                .get_after_help()
                .map(ToString::to_string)
                .unwrap_or_default()
                .replace("cargo xtask", "rocsmith");
            let examples: Vec<&str> = help
                .lines()
                .filter(|line| line.starts_with("  "))
                .filter_map(|line| Some(&line[line.find("rocsmith ")?..]))
                .collect();
            assert!(!examples.is_empty(), "`{command}` has no example");
            for example in examples {
                let words =
                    shlex::split(example).unwrap().into_iter().take_while(|word| word != ">");
                Cli::try_parse_from(words)
                    .map(drop)
                    .unwrap_or_else(|error| panic!("{example}: {error}"));
            }
            pending.extend(command.get_subcommands().cloned());
        }
        assert!(unexplained.is_empty(), "no help for {unexplained:?}");
    }
}
