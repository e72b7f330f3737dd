//! Copies of files that are about to be replaced.

use std::fs::Metadata;
use std::os::unix::fs::MetadataExt as _;
use std::path::{Component, Path, PathBuf};
use std::time::SystemTime;
use std::{fs, io};

use anyhow::{Context as _, Result, ensure};

use crate::atomic::{self, Staged, folder_of};

/// The folder of backups, where no project names another.
pub const FOLDER: &str = ".backups";
/// The file that keeps a backup out of `git status`.
pub const IGNORE_FILE: &str = ".gitignore";

/// A folder in `backups` that is named after this moment and does not exist yet.
/// Relative paths start at `root`.
pub fn unused_folder(root: &Path, backups: &Path) -> PathBuf {
    let now = humantime::format_rfc3339_seconds(SystemTime::now()).to_string();
    let stamp = now.replace(['-', ':', 'Z'], "").replace('T', "_");
    let mut folder = backups.join(&stamp);
    let mut attempt = 1;
    while root.join(&folder).exists() {
        attempt += 1;
        folder = backups.join(format!("{stamp}_{attempt}"));
    }
    folder
}

/// Where the copy of `file` goes in a backup, which no `..` or `/` can lead out of.
pub fn path_in(backup: &Path, file: &Path) -> PathBuf {
    let names = file.components().filter(|part| matches!(part, Component::Normal(_)));
    backup.join(names.collect::<PathBuf>())
}

/// Hides a backup from git.
pub fn ignore(backup: &Path) -> io::Result<()> {
    atomic::create(&backup.join(IGNORE_FILE), b"*\n", None).map(drop)
}

/// Replaces the outputs of a command that needs no transaction, and keeps what they held.
///
/// The copies lie beside the outputs, so they end in `.bak`: Tensile takes every `.yaml` below a
/// folder of logic files for one more of them.
pub struct Backup {
    backups: PathBuf,
    folder: Option<PathBuf>,
}

impl Backup {
    /// A backup for files in `folder`. Nothing is created until one is kept.
    pub fn of(folder: &Path) -> Self {
        Self { backups: folder.join(FOLDER), folder: None }
    }

    /// Writes a file, and first keeps what it held if that differs.
    pub fn replace(&mut self, path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
        if atomic::holds(path, content.as_ref()) {
            return Ok(());
        }
        let target = atomic::follow_links(Path::new(""), path);
        let old = target.metadata().ok();
        let name = path.display();
        ensure!(
            old.as_ref().is_none_or(Metadata::is_file),
            "{name} is not a regular file; name another"
        );
        if old.as_ref().is_some_and(|old| old.nlink() > 1) {
            log::warn!("{name} has other hard links, which keep its old content");
        }
        let cannot_write = || format!("cannot write {name}");
        let kept = fs::read(&target).ok();
        self.keep(path)?;
        let staged =
            Staged::for_file(&target, content.as_ref(), old.as_ref()).with_context(cannot_write)?;
        match atomic::rename_unless_taken(staged.path(), &target) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
            result => return result.with_context(cannot_write),
        }
        if !atomic::exchange(staged.path(), &target).with_context(cannot_write)? {
            return staged.put(&target).with_context(cannot_write);
        }
        // What was swapped out is the file at its very last.
        if fs::read(staged.path()).ok() != kept {
            let edited = atomic::unused_name(&target);
            staged.put(&edited).with_context(cannot_write)?;
            log::warn!(
                "{name} was edited while it was being replaced; that version is kept as {}",
                edited.display()
            );
        }
        Ok(())
    }

    /// Copies a file into the backup, if it exists.
    pub fn keep(&mut self, path: &Path) -> Result<()> {
        if !path.is_file() {
            return Ok(());
        }
        self.copy(path).with_context(|| format!("cannot back up {}", path.display()))
    }

    fn copy(&mut self, path: &Path) -> io::Result<()> {
        let folder = match &self.folder {
            Some(folder) => folder,
            None => {
                let folder = unused_folder(Path::new(""), &self.backups);
                atomic::create_folders(&folder)?;
                ignore(&folder)?;
                self.folder.insert(folder)
            }
        };
        let name = path.strip_prefix(folder_of(&self.backups)).unwrap_or(path);
        let copy = path_in(folder, name).with_added_extension("bak");
        atomic::create_folders(folder_of(&copy))?;
        atomic::create(&copy, &fs::read(path)?, Some(&path.metadata()?))?.sync_data()
    }

    /// Says where the copies are, if there are any.
    pub fn mention(&self) {
        if let Some(folder) = &self.folder {
            log::info!("The old versions are in {}.", folder.display());
        }
    }

    /// Where the copies are, if there are any.
    pub fn folder(&self) -> Option<&Path> {
        self.folder.as_deref()
    }
}
