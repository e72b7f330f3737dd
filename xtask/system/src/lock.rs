//! Keeping runs apart. A lock ends when it is dropped, or with its process.

use std::fs::{File, TryLockError};
use std::path::Path;

use anyhow::{Context as _, Result};

use crate::atomic;

/// A lock that is held until it is dropped.
pub struct Lock {
    _handle: File,
}

/// Whether others may hold the lock at the same time.
#[derive(Clone, Copy)]
pub enum Access {
    Shared,
    Exclusive,
}

impl Lock {
    /// Locks a folder itself, which leaves no file behind and needs no right to write.
    pub fn on_folder(folder: &Path, access: Access) -> Result<Self> {
        let handle =
            File::open(folder).with_context(|| format!("cannot open {}", folder.display()))?;
        Self::take(handle, folder, access)
    }

    /// Locks a folder that other machines may share, and creates it if need be.
    /// Network file systems lock only files that are open for writing.
    pub fn across_machines(folder: &Path) -> Result<Self> {
        let handle = atomic::create_folders(folder)
            .and_then(|()| File::create(folder.join(".lock")))
            .with_context(|| format!("cannot write to {}", folder.display()))?;
        Self::take(handle, folder, Access::Exclusive)
    }

    fn take(handle: File, folder: &Path, access: Access) -> Result<Self> {
        let attempt = match access {
            Access::Shared => handle.try_lock_shared(),
            Access::Exclusive => handle.try_lock(),
        };
        let result = match attempt {
            Ok(()) => Ok(()),
            Err(TryLockError::Error(error)) => Err(error),
            Err(TryLockError::WouldBlock) => {
                log::info!("Waiting for another rocsmith run in {}", folder.display());
                match access {
                    Access::Shared => handle.lock_shared(),
                    Access::Exclusive => handle.lock(),
                }
            }
        };
        result.with_context(|| format!("cannot lock {}", folder.display()))?;
        Ok(Self { _handle: handle })
    }
}
