//! What merges and editors do to a file of any format, which its parser reports as something else.

use crate::diagnostic::Diagnostic;

/// A syntax error, or in its place the damage that must have caused it.
pub fn cause_of(error: Diagnostic) -> Diagnostic {
    let Some(source) = error.place.as_ref().map(|place| &place.source) else { return error };
    let mut start = source.body_start();
    for line in source.body().split_inclusive(['\n', '\r']) {
        let place = || source.at(start..start + line.trim_end().len());
        if line.starts_with("<<<<<<< ") {
            let finding = error.rule.at(place(), "the file has merge-conflict markers");
            return finding.with_help("resolve the conflict");
        }
        // Further from the error, it may be in a text, where it does no harm.
        let is_near = || source.line_column(start).0.abs_diff(error.line_column().0) <= 1;
        if line.trim_start_matches([' ', '\t']).starts_with('\u{a0}') && is_near() {
            let finding = error.rule.at(place(), "this line is indented with a no-break space");
            return finding.with_help("type plain spaces");
        }
        start += line.len();
    }
    error
}
