//! The subcommands of `inspect`, one file each.

mod cfg;
mod diff;
mod extract;
mod isa;
mod object;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;

use super::container::{MAX_CONTAINER_BYTES, Selection};
use super::kernel::{Chosen, choose};
use super::mcp;
use super::objdump::Leash;
use crate::context::Context;
use crate::output;

/// Look inside AMDGPU code objects, and the bundles, libraries and archives that hold them
#[derive(clap::Subcommand)]
#[command(after_help = "Example:\n  rocsmith inspect object librocrand.so --target gfx90a")]
pub enum Command {
    Object(object::Args),
    Isa(isa::Args),
    Diff(diff::Args),
    Cfg(cfg::Args),
    Extract(extract::Args),
    Mcp(mcp::Args),
}

pub fn run(context: &Context, command: &Command) -> Result<ExitCode> {
    match command {
        Command::Object(args) => object::run(context, args),
        Command::Isa(args) => isa::run(context, args),
        Command::Diff(args) => diff::run(context, args),
        Command::Cfg(args) => cfg::run(context, args),
        Command::Extract(args) => extract::run(context, args),
        Command::Mcp(args) => mcp::run(args),
    }
}

#[derive(clap::Args)]
struct OneKernel {
    /// A code object, or a file that holds some
    path: PathBuf,
    /// The kernel's mangled, demangled or bare name, or a glob; needed if there are several
    #[arg(long, short)]
    kernel: Option<String>,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    leash: Leash,
}

impl OneKernel {
    fn choose(&self) -> Result<Chosen> {
        choose(&self.path, MAX_CONTAINER_BYTES, &self.selection, self.kernel.as_deref())
    }
}

/// Prints each failure, and gives the exit status for them.
fn conclude(failures: &[anyhow::Error]) -> ExitCode {
    failures.iter().for_each(output::error);
    output::exit_code(failures.is_empty())
}

/// An unknown value is shown as `?`.
fn known(value: Option<impl ToString>) -> String {
    value.map_or("?".to_owned(), |value| value.to_string())
}

/// A name from a binary, without characters that a terminal would act on.
fn printable(name: &str) -> String {
    name.replace(char::is_control, "\u{fffd}")
}
