//! `workflow`: finds what changed, and brings everything that follows from it up to date.

use std::collections::HashSet;
use std::process::ExitCode;

use anyhow::Result;
use rocsmith_base::diagnostic::{Diagnostics, Severity};
use rocsmith_metrics::rules::DELTAS_AS_PANELS;
use rocsmith_metrics::workflow::Prepared;
use rocsmith_project::check::check;
use rocsmith_project::project::Project;
use rocsmith_project::workflow::{check_with_freshness, derive, prepare};
use serde::{Serialize, Serializer};

use crate::context::{Context, Format};
use crate::transaction::{Action, Consent, Lock, Outcome, Plan, Policy};
use crate::{findings, output};

const NEXT: &str = "Next, edit a config and run `rocsmith workflow` again. In CI, `rocsmith check` \
                    fails\non a wrong config or a stale file, and changes nothing.";

/// Find what changed, show a plan, and bring every generated file up to date
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rocsmith workflow --dry-run")]
pub struct Args {
    /// Make this the latest architecture of its family [default: a new one, or else as it is]
    #[arg(long, value_name = "ARCH")]
    latest: Option<String>,
    #[command(flatten)]
    consent: Consent,
}

#[derive(Serialize)]
pub struct Report {
    plan: Vec<String>,
    diagnostics: Diagnostics,
    #[serde(flatten)]
    pub outcome: Outcome,
    #[serde(serialize_with = "lines_alone")]
    outputs: Vec<(&'static str, Vec<String>)>,
    /// How many files of each kind were checked.
    #[serde(skip)]
    scope: String,
}

fn lines_alone<S: Serializer>(jobs: &[(&str, Vec<String>)], to: S) -> Result<S::Ok, S::Error> {
    to.collect_seq(jobs.iter().flat_map(|(_, lines)| lines))
}

pub fn run(context: &Context, args: &Args) -> Result<ExitCode> {
    let format = context.format(&[])?;
    let (project, lock) = context.edit_project()?;
    let report = carry_through(project, &lock, args.latest.as_deref(), args.consent, format)?;
    if format == Format::Json {
        output::json(&report)?;
        return Ok(ExitCode::SUCCESS);
    }
    output::print(format_args!("Checked {}.", report.scope))?;
    report.outcome.report(format)?;
    // Someone who has only edited a config knows where the outputs are.
    let creates = report.outcome.changes.iter().any(|change| change.action == Action::Create);
    if report.outcome.applied && creates || output::is_verbose() {
        for (job, lines) in &report.outputs {
            output::print(format_args!("\n{job}:\n  {}", lines.join("\n  ")))?;
        }
        output::print(format_args!("\n{NEXT}"))?;
    }
    // It was shown before the plan, and must not be lost above a long one.
    let danger = report.diagnostics.iter().find(|one| one.rule.code == DELTAS_AS_PANELS.code);
    if let Some(cure) = danger.filter(|_| report.outcome.applied).and_then(|one| one.help.as_ref())
    {
        output::warning(format_args!("before you run this tree's profiler, {cure}"));
    }
    Ok(ExitCode::SUCCESS)
}

/// Runs the workflow on `project`, which may hold edits of the caller's, as one transaction.
pub fn carry_through(
    mut project: Project,
    lock: &Lock,
    latest: Option<&str>,
    consent: Consent,
    format: Format,
) -> Result<Report> {
    let Prepared { steps, mut diagnostics } = prepare(&mut project, latest)?;
    let checked = check(&project);
    let edited: HashSet<_> = project.files.edits()?.into_iter().map(|edit| edit.path).collect();
    let is_edited = checked
        .diagnostics
        .iter()
        .any(|finding| finding.is_error() && edited.contains(&finding.file));
    refuse_errors(&checked.diagnostics, is_edited)?;
    let (derived, scope) = (derive(&mut project, &checked), checked.scope());
    // Standing notes are for `check`; here they would bury what this edit did.
    diagnostics.extend(
        checked.diagnostics.into_iter().filter(|finding| finding.severity > Severity::Note),
    );
    diagnostics.extend(derived.diagnostics.into_result()?);
    if format != Format::Json {
        output::diagnostics(&diagnostics);
        for line in steps.iter() {
            output::status(format_args!("* {line}"));
        }
    }

    let verify = || {
        let found = check_with_freshness(&Project::open(project.root())?).diagnostics;
        Ok(refuse_errors(&found, true)?)
    };
    let mut plan = Plan::of(&project.files)?;
    if project.metrics_layout()?.is_none_or(|layout| layout.verify_after_changes) {
        plan = plan.verified_by(verify);
    }
    let is_build_output = plan.stays_within(&derived.disposable) && plan.is_disposable();
    let policy = if is_build_output { Policy::DISPOSABLE } else { Policy::of(&project)? };
    let outcome = plan.carry_out(lock, &policy, consent, format)?;
    Ok(Report { plan: steps, diagnostics, outcome, outputs: derived.outputs, scope })
}

/// `is_edited` says that the findings are about text that is not on the disk.
fn refuse_errors(found: &Diagnostics, is_edited: bool) -> Result<(), Diagnostics> {
    let mut errors: Vec<_> = found.iter().filter(|finding| finding.is_error()).cloned().collect();
    let can_waive = errors.iter().all(|error| error.subject().is_some());
    let Some(last) = errors.pop() else { return Ok(()) };
    let more = if is_edited {
        "; lines are shown as they would have been".to_owned()
    } else if can_waive {
        "; to accept these as known, run `rocsmith check --write-baseline`".to_owned()
    } else if findings::has_unusable_op(found) {
        format!("; correct the errors, or {}", findings::EXCLUDE_OP)
    } else {
        String::new()
    };
    errors.push(last.with_note(format!("nothing was changed{more}")));
    Err(errors.into_iter().collect())
}
