//! `check`: every finding in the project, and whether its generated files are fresh.

use std::process::ExitCode;

use anyhow::Result;
use rocsmith_base::baseline::Baseline;
use rocsmith_base::diagnostic::{Diagnostic, Diagnostics, Severity};
use rocsmith_base::fix;
use rocsmith_base::text::{counted, listed};
use rocsmith_project::check::{Checked, check};
use rocsmith_project::project::Project;
use rocsmith_project::workflow::check_with_freshness;

use crate::context::{Context, Format};
use crate::findings::{self, Scope, Waived};
use crate::output;
use crate::transaction::{Consent, Lock, commit};

/// A fix can uncover another, as when a corrected function name lets a formula parse.
const MAX_FIX_PASSES: usize = 8;

/// Check the project's configs and schemas, and that its generated files are up to date
#[derive(clap::Args)]
#[command(
    after_help = "Formats: human, json, github, sarif\n\nExample:\n  rocsmith check --deny-warnings"
)]
pub struct Args {
    /// Fail on warnings too
    #[arg(long)]
    deny_warnings: bool,
    /// Record the present findings as known, so that only new ones fail
    #[arg(long, conflicts_with = "fix")]
    write_baseline: bool,
    /// Also show the findings that the baseline records
    #[arg(long)]
    show_baseline: bool,
    /// Apply the suggestions that are certain, to recorded findings too
    #[arg(long)]
    fix: bool,
    #[command(flatten)]
    consent: Consent,
}

pub fn run(context: &Context, args: &Args) -> Result<ExitCode> {
    let format = context.format(&[Format::Github, Format::Sarif])?;
    let (project, _lock) = if args.write_baseline || args.fix {
        let (project, lock) = context.edit_project()?;
        apply_fixes(project, &lock, args, format)?;
        (Project::open(lock.folder())?, lock)
    } else {
        context.read_project()?
    };
    let checked = check_with_freshness(&project);
    let Checked { diagnostics: found, waived, .. } = &checked;
    let fails =
        found.has_errors() || args.deny_warnings && found.iter().any(Diagnostic::fails_when_strict);
    let waived =
        if args.show_baseline { Waived::Shown(waived) } else { Waived::Counted(waived.len()) };
    let era = checked.metrics.as_ref().map(|metrics| metrics.era.word());
    let scope = Scope { checked: (!found.has_errors()).then(|| checked.scope()), era };
    findings::report_on(&scope, found, waived, project.root(), format)?;
    if args.write_baseline && found.has_errors() {
        output::status(format_args!(
            "A baseline cannot hold these errors, since their files are unusable or stale. \
             Correct them, or {}.",
            findings::EXCLUDE_OP
        ));
    }
    if format == Format::Human && !args.write_baseline && output::is_crowded(found) {
        suggest_next(found);
    }
    // The process ends here, and freeing every tree node by node would only delay that.
    std::mem::forget((checked, project));
    Ok(output::exit_code(!fails))
}

/// A tree that is checked for the first time has more findings than anyone mends at once.
fn suggest_next(found: &[Diagnostic]) {
    let fixable: Diagnostics = found.iter().filter(|one| one.fix.is_some()).cloned().collect();
    if !fixable.is_empty() {
        let counts = [Severity::Error, Severity::Warning, Severity::Note]
            .into_iter()
            .filter(|&severity| fixable.count(severity) > 0)
            .map(|severity| fixable.counted(severity));
        output::status(format_args!("`rocsmith check --fix` corrects {}.", listed(counts)));
    }
    if found.iter().all(|finding| !finding.is_error() || finding.subject().is_some()) {
        output::status(
            "`rocsmith check --write-baseline` accepts these as known, so that only new ones show.",
        );
    } else if findings::has_unusable_op(found) {
        output::status(format_args!("Correct the errors, or {}.", findings::EXCLUDE_OP));
    }
}

fn apply_fixes(mut project: Project, lock: &Lock, args: &Args, format: Format) -> Result<()> {
    let everything = |checked: Checked| {
        checked.diagnostics.into_iter().chain(checked.waived).collect::<Diagnostics>()
    };
    let consent = if args.fix {
        let pass = |_| {
            let found = everything(check(&project));
            fix::apply(&mut project.files, &found)
        };
        let fixes = (0..MAX_FIX_PASSES).map(pass).take_while(|&applied| applied > 0).sum();
        output::status(format_args!("{} can be corrected.", counted(fixes, "finding")));
        args.consent
    } else {
        let path = project.baseline().to_owned();
        // Generated files are judged, and give their notes, only once the errors are recorded.
        for checker in [check, check_with_freshness] {
            let found = everything(checker(&project));
            Baseline::replace(&mut project.files, &path, &found)?;
        }
        args.consent.given()
    };
    // Only a person reads a diff here; every other format keeps stdout for the findings.
    let format = if format == Format::Human { format } else { Format::Json };
    let outcome = commit(&project, lock, consent, format)?;
    if format == Format::Human && !outcome.changes.is_empty() {
        outcome.report(format)?;
    }
    Ok(())
}
