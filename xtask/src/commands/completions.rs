//! `completions`: a shell's completion script.

use std::process::ExitCode;

use anyhow::Result;
use clap::CommandFactory as _;

use crate::context::Context;
use crate::output;

/// Print a shell's completion script
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rocsmith completions bash")]
pub struct Args {
    /// The shell to complete for
    shell: clap_complete::Shell,
}

pub fn run(context: &Context, args: &Args) -> Result<ExitCode> {
    context.format(&[])?;
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut crate::Cli::command(), "rocsmith", &mut script);
    output::print(String::from_utf8(script)?.trim_end())?;
    Ok(ExitCode::SUCCESS)
}
