//! Whether two stored problem types are the same.

use rocsmith_base::source::Source;
use rocsmith_base::yaml::Node;

use super::LogicFile;
use super::data::{Difference, is_same};
use super::file::read_problem_type;
use super::solution::PROBLEM_TYPE;
use crate::config::problem_type;

/// The first key in which `other`, a problem type in `source`, differs from the file's.
///
/// Tensile works out the derived keys afresh, and gives a missing key its default. So only the
/// keys that a config can set count, and only if they make another problem type.
pub(super) fn disagreement<'a>(
    file: &'a LogicFile,
    source: &Source,
    other: &'a Node,
) -> Option<Difference<'a>> {
    let header = file.part(PROBLEM_TYPE)?;
    if read_problem_type(source, other).is_ok_and(|other| other == file.problem_type) {
        return None;
    }
    let mut differences = Vec::new();
    for key in problem_type::PROBLEM_TYPE.iter().map(|setting| setting.name) {
        match [header.get(key), other.get(key)] {
            [Some(ours), Some(theirs)] if is_same(ours, theirs) => {}
            [None, None] => {}
            values => differences.push(Difference { key, values }),
        }
    }
    // A key that one side lacks may only be at its default, so it is the last suspect.
    differences.into_iter().min_by_key(|difference| difference.values.contains(&None))
}
