//! Which decimal and thousands marks a file uses.

use super::fault::Fault;

/// What the numbers so far say of the file's decimal mark.
#[derive(Default)]
pub(super) struct Marks {
    pub(super) point: Evidence,
    pub(super) comma: Evidence,
    /// Programs write a point between commas, so there it needs no proof.
    pub(super) assumes_point: bool,
}

#[derive(Default)]
pub(super) struct Evidence {
    /// Whether some number can only have it as its decimal mark.
    pub(super) is_proved: bool,
    /// The first number in which it may as well part the thousands.
    pub(super) doubt: Option<Fault>,
}

impl Marks {
    pub(super) fn between(separator: u8) -> Self {
        Self { assumes_point: separator == b',', ..Self::default() }
    }
}
