//! What bringing the sources in line came to.

use rocsmith_base::diagnostic::Diagnostics;

/// What [`prepare`] found and did, for the person who confirms it.
#[derive(Debug, Default)]
pub struct Prepared {
    pub steps: Vec<String>,
    pub diagnostics: Diagnostics,
}
