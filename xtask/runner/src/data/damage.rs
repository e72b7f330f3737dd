//! Reporting a results file that cannot be read.

use rocsmith_base::diagnostic::Diagnostic;
use rocsmith_base::source::Source;
use rocsmith_tuning::rules::DAMAGED;

pub(super) const RUN_AGAIN: &str = "run this group again, or move its files out of the folder";

pub(super) fn damaged(source: &Source, offset: usize, message: String) -> Diagnostic {
    DAMAGED.at(source.at(offset..offset), message).with_help(RUN_AGAIN)
}
