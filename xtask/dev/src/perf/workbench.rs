//! What measurements have to work with.

use std::path::PathBuf;
use std::process::Command;

/// What a job's measurements have to work with.
pub struct Workbench {
    pub checkout: PathBuf,
    pub corpus: PathBuf,
    /// An empty folder, removed afterwards.
    pub scratch: PathBuf,
    pub(super) program: PathBuf,
}

impl Workbench {
    /// The release build, ready for arguments.
    pub fn rocsmith(&self) -> Command {
        Command::new(&self.program)
    }
}
