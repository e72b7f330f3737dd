//! `completions`: a shell's completion script.

use std::process::ExitCode;

use anyhow::Result;
use clap::CommandFactory as _;
use serde_json::json;

use crate::context::{Context, Format};
use crate::output;

/// Print a shell's completion script
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rocsmith completions bash")]
pub struct Args {
    /// The shell to complete for
    shell: clap_complete::Shell,
}

pub fn run(context: &Context, args: &Args) -> Result<ExitCode> {
    let format = context.format(&[])?;
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut crate::Cli::command(), "rocsmith", &mut script);
    let script = String::from_utf8(script)?;
    if format == Format::Json {
        output::json(&json!({ "shell": args.shell.to_string(), "script": script }))?;
    } else {
        output::print(script.trim_end())?;
    }
    Ok(ExitCode::SUCCESS)
}
