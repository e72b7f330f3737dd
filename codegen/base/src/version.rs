//! The version that every stored file carries.

use std::path::Path;

use serde::Deserialize;

use crate::diagnostic::Diagnostic;

crate::rules! {
    /// A file was written by a newer rocsmith than this one.
    ///
    /// Reading it could lose what this version does not know about, so upgrade rocsmith.
    NEWER_FORMAT = Error "R022";
}

/// A file's version alone. It is read first, since a newer file's other keys would be mistakes.
#[derive(Deserialize)]
pub struct Versioned {
    pub version: u32,
}

/// Refuses a stored file whose format is newer than the `known` one.
pub fn require_version(file: &Path, found: u32, known: u32) -> Result<(), Diagnostic> {
    if found <= known {
        return Ok(());
    }
    let message =
        format!("the file has format version {found}, and this rocsmith reads up to {known}");
    Err(NEWER_FORMAT.in_file(file, message).with_help("upgrade rocsmith"))
}
