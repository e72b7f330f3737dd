//! Locking a tree, and restoring an interrupted write before anything is read.

use std::path::{Path, PathBuf};

use anyhow::Result;
use rocsmith_system::lock::{self, Access};

use super::journal::Journal;
use super::recovery::recover;

/// A locked folder in which no write is unfinished.
pub struct Lock {
    folder: PathBuf,
    _lock: lock::Lock,
}

impl Lock {
    /// For reading.
    pub fn shared(folder: &Path) -> Result<Self> {
        let lock = Self::take(folder, Access::Shared)?;
        if Journal::is_left_in(&lock.folder) {
            drop(lock);
            return Self::exclusive(folder);
        }
        Ok(lock)
    }

    /// For writing.
    pub fn exclusive(folder: &Path) -> Result<Self> {
        let lock = Self::take(folder, Access::Exclusive)?;
        recover(&lock.folder)?;
        Ok(lock)
    }

    /// The folder's absolute path.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    fn take(folder: &Path, access: Access) -> Result<Self> {
        let folder = std::path::absolute(folder)?;
        Ok(Self { _lock: lock::Lock::on_folder(&folder, access)?, folder })
    }
}
