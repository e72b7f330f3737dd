//! The record of a write that is under way, from which the next run can undo it.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};
use rocsmith_base::digest::sha256;
use rocsmith_base::files::read_source;
use rocsmith_base::json;
use rocsmith_base::limits::MAX_FILE_BYTES;
use rocsmith_project::project::JOURNAL;
use rocsmith_system::{atomic, backup};
use serde::{Deserialize, Serialize};

pub const VERSION: u32 = 1;

/// Relative paths start at `root`, so an interrupted tree may be moved or copied.
#[derive(Serialize, Deserialize)]
pub struct Journal {
    pub version: u32,
    /// The folder that holds the journal now.
    #[serde(skip)]
    pub root: PathBuf,
    /// The folder that it was written in.
    pub home: Option<PathBuf>,
    /// The commit that was checked out then.
    pub head: Option<String>,
    pub files: Vec<Record>,
    /// The folders that this write creates, parents first.
    pub folders: BTreeSet<PathBuf>,
    pub backup: Option<PathBuf>,
    /// Set once the write is final, when only the saved files remain to be removed.
    pub committed: bool,
}

/// One file, with its SHA-256 before and after; `None` where it does not exist.
#[derive(Serialize, Deserialize)]
pub struct Record {
    pub path: PathBuf,
    /// The link by which the project knows it.
    pub link: Option<PathBuf>,
    pub before: Option<String>,
    pub after: Option<String>,
}

/// A file and its two hidden neighbours, which can be renamed without crossing file systems.
pub struct Versions {
    pub target: PathBuf,
    /// The new content, until it replaces the target.
    pub staged: PathBuf,
    /// The old content, until the write is final.
    pub saved: PathBuf,
}

impl Versions {
    pub fn of(target: PathBuf) -> Self {
        let name = target.file_name().unwrap_or_default().display();
        let staged = atomic::staged_path(&target);
        let saved = target.with_file_name(format!(".{name}.rocsmith-old"));
        Self { target, staged, saved }
    }
}

impl Record {
    /// The path by which the user knows the file.
    pub fn name(&self) -> &Path {
        self.link.as_deref().unwrap_or(&self.path)
    }
}

impl Journal {
    /// Whether a write in `root` is unfinished.
    pub fn is_left_in(root: &Path) -> bool {
        let own = Versions::of(root.join(JOURNAL));
        own.target.exists() || own.staged.exists()
    }

    /// The journal that a killed run left in `root`, if it got as far as writing one.
    pub fn read(root: &Path) -> Result<Option<Self>> {
        let own = Versions::of(root.join(JOURNAL));
        remove(&own.staged)?;
        if !own.target.exists() {
            return Ok(None);
        }
        let explained = |error: rocsmith_base::diagnostic::Diagnostic| {
            error.with_note(
                "this is the record of an interrupted write, so the tree may be partly changed; \
                 compare it with version control or the newest backup, and then delete this file",
            )
        };
        let stored: Self = read_source(&own.target, MAX_FILE_BYTES)
            .and_then(|source| json::parse_versioned(&source, VERSION))
            .map_err(explained)?;
        Ok(Some(Self { root: root.to_owned(), ..stored }))
    }

    /// Writes the journal. If `is_durable`, it waits for the disk, and so survives a power cut.
    pub fn store(&self, is_durable: bool) -> Result<()> {
        let own = Versions::of(self.root.join(JOURNAL));
        let text = serde_json::to_string(self)?;
        let write = || {
            remove(&own.staged)?;
            let file = atomic::create(&own.staged, text.as_bytes(), None)?;
            if is_durable {
                file.sync_data()?;
            }
            fs::rename(&own.staged, &own.target)?;
            if is_durable { File::open(&self.root)?.sync_all() } else { Ok(()) }
        };
        write().with_context(|| format!("cannot write in {}", self.root.display()))
    }

    /// Removes the journal, which ends the write.
    pub fn close(&self) -> Result<()> {
        let own = Versions::of(self.root.join(JOURNAL));
        remove(&own.staged)?;
        Ok(remove(&own.target)?)
    }

    pub fn versions(&self, record: &Record) -> Versions {
        Versions::of(self.root.join(&record.path))
    }

    /// Where the file's old content is copied to, if it has any and a backup is kept.
    pub fn backup_of(&self, record: &Record) -> Option<PathBuf> {
        record.before.as_ref()?;
        let name = record.name().strip_prefix(&self.root).unwrap_or(record.name());
        Some(backup::path_in(self.backup.as_ref()?, name))
    }
}

/// Removes a file or a link, which need not exist.
pub fn remove(path: &Path) -> io::Result<()> {
    if path.symlink_metadata().is_err() {
        return Ok(());
    }
    let named = |error: io::Error| {
        io::Error::new(error.kind(), format!("cannot remove {}: {error}", path.display()))
    };
    fs::remove_file(path).map_err(named)
}

/// A file's SHA-256, or `None` if there is no such file.
pub fn hash(path: &Path) -> Result<Option<String>> {
    let bytes = path.is_file().then(|| fs::read(path)).transpose();
    Ok(bytes.with_context(|| format!("cannot read {}", path.display()))?.map(sha256))
}
