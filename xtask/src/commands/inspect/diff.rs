//! `inspect diff`: two builds kernel by kernel, as a report or as a gate.

use std::io;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use rocsmith_amdgpu::compare::{Build, Comparison, Entry, Gate, Options, compare};
use rocsmith_amdgpu::facts::place;
use rocsmith_base::text::counted;

use super::shared::{LaunchArgs, SelectionArgs, Timeout, known, printable, shown};
use crate::context::{Context, Format};
use crate::output;

const PASSING_SHOWN: usize = 5;

/// Compare two builds kernel by kernel, and fail on regressions
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  rocsmith inspect diff old/libfoo.so new/libfoo.so --fail-on spills,occupancy,vgprs=128"
)]
pub struct Args {
    /// The earlier build: a file, a folder, or a .json report that `inspect object` wrote
    before: PathBuf,
    /// The later build
    after: PathBuf,
    /// Exit with 1 on more `spills`, more `scratch`, lower `occupancy`, a `removed` kernel, or a limit
    /// passed: min-occupancy=N, vgprs=N, agprs=N, sgprs=N, allocated-vgprs=N, lds=BYTES, scratch=BYTES
    #[arg(long, value_name = "GATE", value_delimiter = ',')]
    fail_on: Vec<Gate>,
    /// List only the kernels that fail a gate
    #[arg(long, requires = "fail_on")]
    only_failures: bool,
    /// Show the instructions that differ
    #[arg(long)]
    instructions: bool,
    /// Only kernels with this name, or that match this glob
    #[arg(long, short)]
    kernel: Option<String>,
    #[command(flatten)]
    selection: SelectionArgs,
    #[command(flatten)]
    launch: LaunchArgs,
    #[command(flatten)]
    timeout: Timeout,
}

pub fn run(context: &Context, args: &Args) -> Result<ExitCode> {
    let format = context.format(&[])?;
    let survey = args.selection.survey(args.kernel.as_deref(), args.timeout.deadline());
    let before = Build::read(&survey, &args.before, args.launch.get())?;
    let after = Build::read(&survey, &args.after, args.launch.get())?;
    let options = Options {
        gates: &args.fail_on,
        only_failures: args.only_failures,
        instructions: args.instructions,
    };
    let comparison = compare(&survey, [&before, &after], &options)?;
    let (failing, passing): (Vec<_>, Vec<_>) =
        comparison.kernels.iter().partition(|entry| !entry.violations.is_empty());
    if format == Format::Json {
        output::json(&comparison)?;
    } else {
        print(&failing, &passing, args)?;
        output::print(summary(&comparison))?;
    }
    for warning in &comparison.warnings {
        output::warning(warning);
    }
    for obstacle in &comparison.obstacles {
        if args.fail_on.is_empty() {
            output::warning(obstacle);
        } else {
            output::error(&anyhow::anyhow!("the gate fails, since {obstacle}"));
        }
    }
    if let (Format::Human, Some(first)) = (format, failing.first()) {
        output::error(&anyhow::anyhow!(
            "the gate fails for {}; the first is {}: {}",
            counted(failing.len(), "kernel"),
            shown(&first.demangled_name),
            first.violations[0]
        ));
    }
    Ok(output::exit_code(comparison.passed))
}

/// A gate's report is about its failures, so the kernels that pass must not push those off the screen.
fn print(failing: &[&Entry], passing: &[&Entry], args: &Args) -> io::Result<()> {
    let is_brief = !args.fail_on.is_empty() && !args.instructions && !output::is_verbose();
    let most = if is_brief { PASSING_SHOWN } else { passing.len() };
    for entry in failing.iter().chain(passing.iter().take(most)) {
        output::print(human(entry))?;
    }
    if passing.len() > most {
        let more = counted(passing.len() - most, "more kernel");
        output::print(format_args!("`--verbose` lists {more}, which no gate stops."))?;
    }
    Ok(())
}

fn human(entry: &Entry) -> String {
    let Entry { status, demangled_name, target, .. } = entry;
    let file = place(&entry.file, entry.member.as_deref());
    let mut lines =
        vec![printable(format!("{status} {demangled_name} [{target}] {file}").trim_end())];
    lines.extend(entry.violations.iter().map(|violation| format!("FAILS: {violation}")));
    lines.extend(entry.previous_name.iter().map(|name| printable(&format!("it was {name}"))));
    for change in &entry.changes {
        lines.push(format!(
            "{}: {} -> {}",
            change.field,
            known(change.before),
            known(change.after)
        ));
    }
    if entry.arguments_changed {
        lines.push("its arguments changed".to_owned());
    }
    if entry.code_changed == Some(true) {
        lines.push("its code changed".to_owned());
    }
    lines.extend(entry.instruction_diff.iter().flat_map(|diff| diff.lines()).map(printable));
    lines.join("\n  ")
}

fn summary(comparison: &Comparison) -> String {
    let Comparison { changed, added, removed, unchanged, .. } = comparison;
    let violations = comparison.kernels.iter().map(|entry| entry.violations.len()).sum();
    let violations = counted(violations, "violation");
    format!(
        "{changed} changed, {added} added, {removed} removed, {unchanged} unchanged; {violations}"
    )
}
