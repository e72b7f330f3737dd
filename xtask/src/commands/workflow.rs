//! `workflow`: finds what changed, and brings everything that follows from it up to date.

use std::process::ExitCode;

use anyhow::Result;
use rocsmith_codegen::check::check;
use rocsmith_codegen::workflow::derive;

use crate::context::Context;
use crate::output;
use crate::transaction::{Consent, Plan};

/// Bring every generated file of the project up to date
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rocsmith workflow --dry-run")]
pub struct Args {
    #[command(flatten)]
    consent: Consent,
}

pub fn run(context: &Context, args: &Args) -> Result<ExitCode> {
    let format = context.format(&[])?;
    let (mut project, lock) = context.edit_project()?;
    let checked = check(&project);
    output::diagnostics(&checked.diagnostics.clone().into_result()?);
    let derived = derive(&mut project, &checked);
    output::diagnostics(&derived.diagnostics.into_result()?);
    let plan = Plan::of(&project.files)?.backed_up_in(project.backups());
    plan.carry_out(&lock, args.consent, format)?.report(format)?;
    derived.outputs.iter().for_each(output::status);
    Ok(ExitCode::SUCCESS)
}
