//! The subcommands of `inspect`, one file each.

mod cfg;
mod diff;
mod extract;
mod find;
mod isa;
mod mcp;
mod object;
mod shared;
mod shorten;
mod table;

use std::process::ExitCode;

use anyhow::Result;

use crate::context::Context;

/// Look inside AMDGPU code objects, and the bundles, libraries and archives that hold them
#[derive(clap::Subcommand)]
#[command(after_help = "Example:\n  rocsmith inspect object librocrand.so --target gfx90a")]
pub enum Command {
    Object(object::Args),
    Isa(isa::Args),
    Find(find::Args),
    Diff(diff::Args),
    Cfg(cfg::Args),
    Extract(extract::Args),
    Mcp(mcp::Args),
}

pub fn run(context: &Context, command: &Command) -> Result<ExitCode> {
    match command {
        Command::Object(args) => object::run(context, args),
        Command::Isa(args) => isa::run(context, args),
        Command::Find(args) => find::run(context, args),
        Command::Diff(args) => diff::run(context, args),
        Command::Cfg(args) => cfg::run(context, args),
        Command::Extract(args) => extract::run(context, args),
        Command::Mcp(args) => mcp::run(args),
    }
}
