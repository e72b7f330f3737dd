//! What the lints know besides the panel.

use rocsmith_base::diagnostic::Diagnostic;
use rocsmith_base::source::Span;

use crate::catalogue::Catalogue;
use crate::model::{Arch, Cell, Row};

/// What a panel is checked against.
pub struct Setting<'a> {
    pub arch: &'a Arch,
    /// The project's architectures, for saying which do have a counter.
    pub all_archs: &'a [&'a Arch],
    pub catalogue: Option<&'a Catalogue>,
    pub variables: &'a [String],
}

/// Attaches a fix to a finding at `part` of a cell, if that part can be found in the file.
pub(super) fn fixable(
    finding: Diagnostic,
    row: Row,
    cell: &Cell,
    part: Span,
    fix: Option<String>,
) -> Diagnostic {
    match fix.filter(|_| cell.locate(&row.panel.source, part).is_some()) {
        Some(fix) => finding.with_fix(fix),
        None => finding,
    }
}
