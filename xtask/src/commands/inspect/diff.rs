//! `inspect diff`: two builds kernel by kernel, as a report or as a gate.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use rocsmith_amdgpu::compare::{Comparison, Gate, Status, compare};
use rocsmith_amdgpu::container::Found;
use rocsmith_amdgpu::facts::{ObjectFacts, survey};
use rocsmith_amdgpu::kernel::is_named;
use rocsmith_base::text::{counted, listed};

use super::shared::{SelectionArgs, Timeout, conclude, known, printable};
use crate::context::{Context, Format};
use crate::output;

/// Compare two builds kernel by kernel, and fail on regressions
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  rocsmith inspect diff old/libfoo.so new/libfoo.so --fail-on spills,occupancy,vgprs=128"
)]
pub struct Args {
    /// The earlier build: a file or a folder
    before: PathBuf,
    /// The later build
    after: PathBuf,
    /// Exit with 1 on more `spills`, lower `occupancy`, or a budget passed: vgprs=N, agprs=N,
    /// sgprs=N, allocated-vgprs=N, lds=BYTES, scratch=BYTES
    #[arg(long, value_name = "GATE", value_delimiter = ',')]
    fail_on: Vec<Gate>,
    /// Only kernels with this name, or that match this glob
    #[arg(long, short)]
    kernel: Option<String>,
    #[command(flatten)]
    selection: SelectionArgs,
    #[command(flatten)]
    timeout: Timeout,
}

pub fn run(context: &Context, args: &Args) -> Result<ExitCode> {
    let format = context.format(&[])?;
    let facts = |found: Found| {
        let mut object = ObjectFacts::of(&found, &args.timeout.deadline());
        object.kernels.retain(|kernel| {
            args.kernel
                .as_ref()
                .is_none_or(|wanted| is_named(wanted, &kernel.name, &kernel.demangled_name))
        });
        if let Some(warning) = &object.warning {
            output::warning(warning);
        }
        Ok(object)
    };
    let [(before, mut failures), (after, more)] = [&args.before, &args.after]
        .map(|path| survey(path, &args.selection.get(), output::progress, &facts));
    failures.extend(more);
    if !failures.is_empty() {
        return Ok(conclude(&failures));
    }
    let comparison = compare([(&args.before, &before), (&args.after, &after)], &args.fail_on);
    anyhow::ensure!(
        comparison.kernels.len() + comparison.unchanged > 0,
        "neither build has such a kernel; `inspect object` lists them"
    );
    if format == Format::Json {
        output::json(&comparison)
    } else {
        output::print(human(&comparison))
    }?;
    Ok(output::exit_code(comparison.kernels.iter().all(|entry| entry.violations.is_empty())))
}

fn human(comparison: &Comparison) -> String {
    let mut lines = Vec::new();
    for entry in &comparison.kernels {
        lines.push(printable(
            format!("{} {} [{}] {}", entry.status, entry.demangled_name, entry.target, entry.file)
                .trim_end(),
        ));
        lines.extend(entry.changes.iter().map(|change| {
            format!("  {}: {} -> {}", change.field, known(change.before), known(change.after))
        }));
        lines.extend(entry.violations.iter().map(|violation| format!("  FAILS: {violation}")));
    }
    let counts = [Status::Changed, Status::Added, Status::Removed].map(|status| {
        format!(
            "{} {status}",
            comparison.kernels.iter().filter(|entry| entry.status == status).count()
        )
    });
    let violations = comparison.kernels.iter().map(|entry| entry.violations.len()).sum();
    lines.push(format!(
        "{}, {} unchanged; {}",
        listed(counts),
        comparison.unchanged,
        counted(violations, "violation")
    ));
    lines.join("\n")
}
