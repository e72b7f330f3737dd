//! The flags and the wording that the subcommands of `inspect` share.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use rocsmith_amdgpu::container::{MAX_CONTAINER_BYTES, Selection};
use rocsmith_amdgpu::deadline::Deadline;
use rocsmith_amdgpu::kernel::{Chosen, choose};

use crate::output;

#[derive(clap::Args)]
pub(super) struct SelectionArgs {
    /// Only this processor, as gfx90a, or this target, as gfx90a:xnack-
    #[arg(long, value_name = "GFX", value_delimiter = ',')]
    pub(super) target: Vec<String>,
    /// Only this member of an archive or a library, as the listing names it
    #[arg(long)]
    pub(super) member: Option<String>,
}

impl SelectionArgs {
    pub(super) fn get(&self) -> Selection {
        Selection { target: self.target.clone(), member: self.member.clone() }
    }
}

#[derive(clap::Args)]
pub(super) struct Timeout {
    /// How long llvm-objdump may run
    #[arg(long, default_value = "50", value_name = "SECONDS")]
    pub(super) timeout: u64,
}

impl Timeout {
    pub(super) fn deadline(&self) -> Deadline {
        Deadline::after(self.timeout)
    }
}

#[derive(clap::Args)]
pub(super) struct OneKernel {
    /// A code object, or a file that holds some
    pub(super) path: PathBuf,
    /// The kernel's mangled, demangled or bare name, or a glob; needed if there are several
    #[arg(long, short)]
    pub(super) kernel: Option<String>,
    #[command(flatten)]
    pub(super) selection: SelectionArgs,
    #[command(flatten)]
    pub(super) timeout: Timeout,
}

impl OneKernel {
    pub(super) fn choose(&self) -> Result<Chosen> {
        choose(&self.path, MAX_CONTAINER_BYTES, &self.selection.get(), self.kernel.as_deref())
    }
}

/// Prints each failure, and gives the exit status for them.
pub(super) fn conclude(failures: &[anyhow::Error]) -> ExitCode {
    for failure in failures {
        output::error(failure);
    }
    output::exit_code(failures.is_empty())
}

/// An unknown value is shown as `?`.
pub(super) fn known(value: Option<impl ToString>) -> String {
    value.map_or("?".to_owned(), |value| value.to_string())
}

/// A name from a binary, without characters that a terminal would act on.
pub(super) fn printable(name: &str) -> String {
    name.replace(char::is_control, "\u{fffd}")
}
