//! What is wrong with a sheet.

use std::fmt;

/// What is wrong with a file, and where.
#[derive(Clone, Debug)]
pub struct Fault {
    pub message: String,
    pub cure: &'static str,
    /// Where the row begins in the file's text, give or take the line endings before it.
    pub offset: usize,
    pub(super) place: String,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}; {}", self.place, self.message, self.cure)
    }
}

impl std::error::Error for Fault {}
