//! Findings for a person: errors come last, and warnings give way when there are many.

use std::collections::BTreeMap;

use rocsmith_base::diagnostic::Diagnostic;
use rocsmith_base::text::counted;

use super::{is_verbose, status, status_styled};

/// So many warnings and notes fit on a screen with their source lines.
const MOST_IN_FULL: usize = 5;
/// How many of one rule are shown ahead of the count of the rest.
const SHOWN_OF_A_RULE: usize = 2;

/// More errors of one rule than this mostly have one cause, and so one cure.
const MOST_ERRORS_OF_A_RULE: usize = 10;

/// Whether there are too many warnings and notes to show in full.
pub fn is_crowded(found: &[Diagnostic]) -> bool {
    found.iter().filter(|finding| !finding.is_error()).count() > MOST_IN_FULL
}

pub fn diagnostics(found: &[Diagnostic]) {
    if is_verbose() {
        return diagnostics_in_full(found);
    }
    let (errors, others): (Vec<_>, Vec<_>) = found.iter().cloned().partition(Diagnostic::is_error);
    if is_crowded(&others) {
        counted_by_rule(&others);
    } else {
        diagnostics_in_full(&others);
    }
    every_error(errors);
}

/// An error that repeats takes one line, but for its last, which shows the cure.
fn every_error(errors: Vec<Diagnostic>) {
    let mut by_rule = BTreeMap::<_, Vec<_>>::new();
    for (position, error) in errors.iter().enumerate() {
        by_rule.entry(error.rule.code).or_default().push(position);
    }
    let mut in_full = Vec::new();
    for (position, error) in errors.into_iter().enumerate() {
        let alike = &by_rule[error.rule.code];
        if alike.len() <= MOST_ERRORS_OF_A_RULE || alike.last() == Some(&position) {
            in_full.push(error);
        } else {
            status_styled(error.styled_line());
        }
    }
    diagnostics_in_full(&in_full);
}

fn counted_by_rule(others: &[Diagnostic]) {
    let mut by_rule = BTreeMap::<_, Vec<_>>::new();
    for finding in others {
        by_rule.entry((finding.severity, finding.rule.code)).or_default().push(finding);
    }
    for ((severity, code), findings) in by_rule {
        // A line that counts one more would be as long as that one.
        let shown =
            if findings.len() > SHOWN_OF_A_RULE + 1 { SHOWN_OF_A_RULE } else { findings.len() };
        for finding in &findings[..shown] {
            status_styled(finding.styled_line());
        }
        if findings.len() > shown {
            let more = counted(findings.len() - shown, &format!("more {code} {severity}"));
            status(format_args!("  and {more}"));
        }
    }
    status(format_args!("`--verbose` shows all {} of these, with their cures.\n", others.len()));
}

pub fn diagnostics_in_full(found: &[Diagnostic]) {
    let (errors, others): (Vec<_>, Vec<_>) = found.iter().partition(|finding| finding.is_error());
    for finding in others.into_iter().chain(errors) {
        status_styled(format_args!("{}\n", finding.styled()));
    }
}
