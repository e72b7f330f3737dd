//! Which files of a folder `bench` wrote itself, so that it keeps a copy of any other that it replaces.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use rocsmith_base::digest::sha256;
use rocsmith_base::json;
use rocsmith_system::backup::Backup;
use rocsmith_system::walk;
use serde::{Deserialize, Serialize};

use crate::disk;

const FILE: &str = ".rocsmith-files.json";
const VERSION: u32 = 1;

/// The SHA-256 of each file as it was written or last backed up, by its path in the folder.
#[derive(Serialize, Deserialize)]
pub struct Ledger {
    version: u32,
    files: BTreeMap<PathBuf, String>,
    #[serde(skip)]
    folder: PathBuf,
}

impl Ledger {
    /// A ledger that is missing or damaged proves nothing, and so is empty.
    pub fn of(folder: &Path) -> Self {
        let stored = disk::read_text(&folder.join(FILE))
            .and_then(|source| json::parse_versioned::<Self>(&source, VERSION));
        Self {
            version: VERSION,
            files: stored.map(|stored| stored.files).unwrap_or_default(),
            folder: folder.to_owned(),
        }
    }

    /// Backs up the files at or below `paths` that someone else wrote or edited.
    pub(crate) fn keep_others(&self, paths: &[PathBuf], out_dir: &Path) -> Result<()> {
        let mut backup = Backup::of(out_dir);
        for (file, hash) in self.hashes(paths)? {
            if self.files.get(&file) != Some(&hash) {
                backup.keep(&self.folder.join(file))?;
            }
        }
        backup.mention();
        Ok(())
    }

    /// Notes the files at or below `paths` as they are now.
    pub fn record(mut self, paths: &[PathBuf]) -> Result<()> {
        self.files.extend(self.hashes(paths)?);
        self.files.retain(|file, _| self.folder.join(file).exists());
        disk::write(&self.folder.join(FILE), json::pretty(&self))
    }

    fn hashes(&self, paths: &[PathBuf]) -> Result<Vec<(PathBuf, String)>> {
        let mut hashes = Vec::new();
        for path in paths.iter().filter(|path| path.exists()) {
            for file in walk::all_files(path)? {
                hashes.push((
                    file.strip_prefix(&self.folder)?.to_owned(),
                    sha256(disk::read(&file)?),
                ));
            }
        }
        Ok(hashes)
    }
}
