//! Findings for a person: errors come last, and warnings give way when there are many.

use std::collections::BTreeMap;

use rocsmith_base::diagnostic::Diagnostic;
use rocsmith_base::text::counted;

use super::{is_verbose, status, status_styled};

/// So many warnings and notes fit on a screen with their source lines.
const MOST_IN_FULL: usize = 5;
/// How many of one rule are shown ahead of the count of the rest.
const SHOWN_OF_A_RULE: usize = 2;

/// Whether there are too many warnings and notes to show in full.
pub fn is_crowded(found: &[Diagnostic]) -> bool {
    found.iter().filter(|finding| !finding.is_error()).count() > MOST_IN_FULL
}

pub fn diagnostics(found: &[Diagnostic]) {
    if is_verbose() || !is_crowded(found) {
        return diagnostics_in_full(found);
    }
    let (errors, others): (Vec<_>, Vec<_>) = found.iter().cloned().partition(Diagnostic::is_error);
    let mut by_rule = BTreeMap::<_, Vec<_>>::new();
    for finding in &others {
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
    diagnostics_in_full(&errors);
}

pub fn diagnostics_in_full(found: &[Diagnostic]) {
    let (errors, others): (Vec<_>, Vec<_>) = found.iter().partition(|finding| finding.is_error());
    for finding in others.into_iter().chain(errors) {
        status_styled(format_args!("{}\n", finding.styled()));
    }
}
