//! Keeps runs on one folder apart, and restores an interrupted write before anything is read.

use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};

use super::journal::Journal;
use super::recovery::recover;
use crate::output;

/// A lock on the folder itself, so it leaves no file behind and ends with its process.
pub struct Lock {
    folder: PathBuf,
    handle: File,
}

impl Lock {
    pub fn shared(folder: &Path) -> Result<Self> {
        let lock = Self::open(folder)?;
        lock.wait(File::try_lock_shared, File::lock_shared)?;
        if Journal::is_left_in(&lock.folder) {
            drop(lock);
            return Self::exclusive(folder);
        }
        Ok(lock)
    }

    pub fn exclusive(folder: &Path) -> Result<Self> {
        let lock = Self::open(folder)?;
        lock.wait(File::try_lock, File::lock)?;
        recover(&lock.folder)?;
        Ok(lock)
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    fn open(folder: &Path) -> Result<Self> {
        let handle =
            File::open(folder).with_context(|| format!("cannot open {}", folder.display()))?;
        Ok(Self { folder: std::path::absolute(folder)?, handle })
    }

    fn wait(
        &self,
        attempt: fn(&File) -> Result<(), TryLockError>,
        block: fn(&File) -> std::io::Result<()>,
    ) -> Result<()> {
        match attempt(&self.handle) {
            Ok(()) => Ok(()),
            Err(TryLockError::WouldBlock) => {
                output::status(format_args!(
                    "Waiting for another rocsmith run in {}",
                    self.folder.display()
                ));
                block(&self.handle)
            }
            Err(TryLockError::Error(error)) => Err(error),
        }
        .with_context(|| format!("cannot lock {}", self.folder.display()))
    }
}
