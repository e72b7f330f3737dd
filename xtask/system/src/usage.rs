//! The error that gives exit status 2.

use std::fmt;

/// A mistake in what was asked for, as opposed to a fault in a file or a failure on the way.
#[derive(Debug)]
pub struct Usage(pub String);

impl fmt::Display for Usage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Usage {}
