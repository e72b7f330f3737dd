//! `check`: every finding in the project, and whether its generated files are fresh.

use std::process::ExitCode;

use anyhow::Result;
use rocsmith_codegen::check::check;
use rocsmith_codegen::diagnostic::Severity;
use rocsmith_codegen::suggest::counted;
use rocsmith_codegen::workflow::staleness;

use crate::context::{Context, Format};
use crate::output;

/// Check the project's configs and schemas, and that its generated files are up to date
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rocsmith check --deny-warnings")]
pub struct Args {
    /// Fail on warnings too
    #[arg(long)]
    deny_warnings: bool,
}

pub fn run(context: &Context, args: &Args) -> Result<ExitCode> {
    let format = context.format(&[])?;
    let (project, _lock) = context.read_project()?;
    let mut checked = check(&project);
    if !checked.diagnostics.has_errors() {
        let stale = staleness(&project, &checked);
        checked.diagnostics.extend(stale);
    }
    let found = &checked.diagnostics;
    let (errors, warnings) = (found.count(Severity::Error), found.count(Severity::Warning));
    if format == Format::Json {
        output::json(&serde_json::json!({ "diagnostics": found }))?;
    } else {
        output::diagnostics(found);
        output::print(format_args!(
            "{}, {}",
            counted(errors, "error"),
            counted(warnings, "warning")
        ))?;
    }
    Ok(output::exit_code(errors == 0 && !(args.deny_warnings && warnings > 0)))
}
