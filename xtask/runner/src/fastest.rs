//! Choosing a winner.

/// The position and speed of the first of the fastest, as Tensile picks it. `None` was not timed.
pub(crate) fn fastest(
    speeds: impl DoubleEndedIterator<Item = Option<f64>> + ExactSizeIterator,
) -> Option<(usize, f64)> {
    let timed = speeds.enumerate().filter_map(|(position, speed)| Some((position, speed?)));
    // Of equals, `max_by` takes the last.
    timed.rev().max_by(|(_, a), (_, b)| a.total_cmp(b))
}
