//! `inspect mcp`: the same facts for agents.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;

use super::shared::Timeout;

/// Serve object, isa, find, diff and cfg to an agent, over MCP on stdin and stdout
#[cfg_attr(not(feature = "mcp"), allow(dead_code))]
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rocsmith inspect mcp --allow build")]
pub struct Args {
    /// Read only files within this folder; may be repeated [default: whatever you can read]
    #[arg(long, value_name = "DIR")]
    allow: Vec<PathBuf>,
    /// The largest file to open
    #[arg(long, default_value = "256", value_name = "MIB")]
    max_size: u32,
    #[command(flatten)]
    timeout: Timeout,
}

#[cfg(feature = "mcp")]
pub fn run(args: &Args) -> Result<ExitCode> {
    rocsmith_mcp::serve(&args.allow, u64::from(args.max_size) << 20, args.timeout.timeout)?;
    Ok(ExitCode::SUCCESS)
}

#[cfg(not(feature = "mcp"))]
pub fn run(_: &Args) -> Result<ExitCode> {
    anyhow::bail!(
        "this rocsmith was built without its feature `mcp`; install it with the default features"
    )
}
