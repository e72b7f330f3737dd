//! The flags and the wording that the subcommands of `inspect` share.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use rocsmith_amdgpu::container::Selection;
use rocsmith_amdgpu::deadline::Deadline;
use rocsmith_amdgpu::kernel::{Chosen, SourceLines, choose};
use rocsmith_amdgpu::name::Name;
use rocsmith_amdgpu::occupancy::Launch;
use rocsmith_amdgpu::source::Source;
use rocsmith_amdgpu::survey::{Omissions, Survey};

use crate::output;

#[derive(clap::Args)]
pub(super) struct SelectionArgs {
    /// Only code that runs on this processor, as gfx90a, or on this target, as gfx90a:xnack-
    #[arg(long, value_name = "GFX", value_delimiter = ',')]
    pub(super) target: Vec<String>,
    /// Only this member of an archive or a library, as the listing names it
    #[arg(long)]
    pub(super) member: Option<String>,
}

impl SelectionArgs {
    pub(super) fn survey(&self, kernel: Option<&str>, deadline: Deadline) -> Survey {
        Survey {
            selection: Selection { target: self.target.clone(), member: self.member.clone() },
            kernel: kernel.map(Name::new),
            progress: output::progress,
            ..Survey::new(deadline)
        }
    }
}

#[derive(clap::Args)]
pub(super) struct LaunchArgs {
    /// The work-items that kernels are launched with, for occupancy [default: each kernel's bound]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1024))]
    work_group_size: Option<u32>,
    /// The dynamic LDS that kernels are launched with, for occupancy
    #[arg(long, default_value = "0", value_name = "BYTES")]
    dynamic_lds: u32,
}

impl LaunchArgs {
    pub(super) fn get(&self) -> Launch {
        Launch { work_group_size: self.work_group_size, dynamic_lds: self.dynamic_lds }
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
    /// A code object, or a file or a folder that holds some
    pub(super) path: PathBuf,
    /// The mangled, demangled or bare name of a kernel or device function, or a glob; needed if there are several
    #[arg(long, short)]
    pub(super) kernel: Option<String>,
    #[command(flatten)]
    pub(super) selection: SelectionArgs,
    #[command(flatten)]
    pub(super) timeout: Timeout,
}

impl OneKernel {
    pub(super) fn choose(&self, lines: SourceLines) -> Result<Chosen> {
        let survey = self.selection.survey(self.kernel.as_deref(), self.timeout.deadline());
        choose(&survey, &self.path, lines)
    }
}

/// Tells what was not read, and gives the exit status for that.
pub(super) fn conclude(omissions: &Omissions) -> ExitCode {
    for warning in omissions.unread().into_iter().chain(omissions.bitcode()) {
        output::warning(warning);
    }
    for failure in &omissions.failures {
        output::error(failure);
    }
    output::exit_code(omissions.failures.is_empty())
}

/// What is near the name that was asked for, if no kernel has it.
pub(super) fn suggest_kernels(survey: &Survey, omissions: &Omissions) {
    if let Some(name) = survey.kernel.as_ref().filter(|_| !omissions.other_kernels.is_empty()) {
        let help = name.help(omissions.other_kernels.iter().map(String::as_str));
        output::status(format_args!("there is no kernel `{name}`; {help}"));
    }
}

/// A kernel's name as a table shows it.
pub(super) fn shown(demangled: &str) -> String {
    printable(demangled.trim_start_matches("void "))
}

/// An unknown value is shown as `?`.
pub(super) fn known(value: Option<impl ToString>) -> String {
    value.map_or("?".to_owned(), |value| value.to_string())
}

/// A name from a binary, without characters that a terminal would act on.
pub(super) fn printable(name: &str) -> String {
    name.replace(char::is_control, "\u{fffd}")
}

/// `gemm.hip:12, inlined at gemm.hip:40`, with paths from the current folder where they are in it.
pub(super) fn source_line(source: &Source) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    let frames = std::iter::once(&source.frame).chain(&source.inlined_at).map(|frame| {
        let file = Path::new(&frame.file);
        format!("{}:{}", file.strip_prefix(&here).unwrap_or(file).display(), frame.line)
    });
    printable(&frames.collect::<Vec<_>>().join(", inlined at "))
}
