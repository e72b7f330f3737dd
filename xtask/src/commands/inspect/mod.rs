//! The subcommands of `inspect`, one file each.

mod cfg;
mod diff;
mod extract;
mod isa;
mod mcp;
mod object;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use rocsmith_amdgpu::container::{MAX_CONTAINER_BYTES, Selection};
use rocsmith_amdgpu::kernel::{Chosen, choose};
use rocsmith_amdgpu::objdump::Leash;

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
struct SelectionArgs {
    /// Only this processor, as gfx90a, or this target, as gfx90a:xnack-
    #[arg(long, value_name = "GFX", value_delimiter = ',')]
    target: Vec<String>,
    /// Only this member of an archive or a library, as the listing names it
    #[arg(long)]
    member: Option<String>,
}

impl SelectionArgs {
    fn get(&self) -> Selection {
        Selection { target: self.target.clone(), member: self.member.clone() }
    }
}

#[derive(clap::Args)]
struct Timeout {
    /// How long llvm-objdump may run
    #[arg(long, default_value = "50", value_name = "SECONDS")]
    timeout: u64,
}

impl Timeout {
    fn leash(&self) -> Leash {
        Leash::after(self.timeout)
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
    selection: SelectionArgs,
    #[command(flatten)]
    timeout: Timeout,
}

impl OneKernel {
    fn choose(&self) -> Result<Chosen> {
        choose(&self.path, MAX_CONTAINER_BYTES, &self.selection.get(), self.kernel.as_deref())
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
