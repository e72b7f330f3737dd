//! Writes many files so that, whenever it stops, the next run can restore them all.
//!
//! The journal is written first and removed last. Everything that needs disk space happens before
//! the first file is replaced, and undoing needs none, since it only renames and removes.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Write as _};
use std::path::{Component, Path, PathBuf};

use anyhow::{Context as _, Result, ensure};
use rocsmith_codegen::digest::sha256;
use rocsmith_codegen::files::{Edit, MAX_FILE_BYTES, read_source};
use rocsmith_codegen::json;
use rocsmith_codegen::project::JOURNAL;
use serde::{Deserialize, Serialize};

use crate::output;

const VERSION: u32 = 1;
const STAGED: &str = "rocsmith-new";
const SAVED: &str = "rocsmith-old";

/// Paths are relative to `root` where they can be, so an interrupted tree may be moved.
#[derive(Serialize, Deserialize)]
pub struct Journal {
    version: u32,
    #[serde(skip)]
    root: PathBuf,
    /// Whether to wait for the disk, so that the write also survives a power cut.
    #[serde(skip)]
    pub is_durable: bool,
    files: Vec<Record>,
    /// Folders that this write creates, parents first.
    folders: BTreeSet<PathBuf>,
    backup: Option<PathBuf>,
    /// Set once the write is final, when only the saved files remain to be removed.
    committed: bool,
}

/// A file's SHA-256 before and after; `None` where it does not exist.
#[derive(Serialize, Deserialize)]
struct Record {
    path: PathBuf,
    before: Option<String>,
    after: Option<String>,
}

#[derive(Clone, Copy)]
enum Step {
    Begin,
    Stage(usize),
    Replace(usize),
}

impl Journal {
    pub fn prepare(root: &Path, edits: &[Edit], backups: Option<&Path>) -> Result<Self> {
        let backup = backups
            .filter(|_| edits.iter().any(|edit| edit.before.is_some()))
            .map(|folder| unused_timestamp(root, folder));
        let mut journal = Self {
            version: VERSION,
            root: root.to_owned(),
            is_durable: true,
            files: Vec::new(),
            folders: BTreeSet::new(),
            backup,
            committed: false,
        };
        for edit in edits {
            // An edit goes through a link to its target; a deletion removes the link.
            let linked = edit.after.is_some() && root.join(&edit.path).is_symlink();
            let path = if linked {
                root.join(&edit.path)
                    .canonicalize()
                    .with_context(|| format!("{} is a broken link", edit.path.display()))?
            } else {
                edit.path.clone()
            };
            let record = Record {
                path,
                before: edit.before.as_ref().map(sha256),
                after: edit.after.as_ref().map(sha256),
            };
            ensure!(
                hash(&root.join(&record.path))? == record.before,
                "{} changed while this command ran, so nothing was written; run it again",
                edit.path.display()
            );
            for file in
                [Some(record.path.clone()), journal.backup_of(&record)].into_iter().flatten()
            {
                let missing =
                    file.ancestors().skip(1).take_while(|folder| !root.join(folder).exists());
                journal.folders.extend(missing.map(Path::to_owned));
            }
            journal.files.push(record);
        }
        Ok(journal)
    }

    /// Gives the backup folder, if one was kept.
    pub fn commit(
        mut self,
        edits: &[Edit],
        verify: impl Fn() -> Result<()>,
    ) -> Result<Option<PathBuf>> {
        let written = self.steps().into_iter().try_for_each(|step| self.take(step, edits));
        let result = written.and_then(|()| verify()).and_then(|()| {
            self.committed = true;
            self.store()
        });
        if let Err(error) = result {
            self.undo().with_context(|| format!("cannot restore the files after this failure: {error:#}\nThe next run will try again"))?;
            output::status("Every file is as it was.");
            return Err(error);
        }
        self.finish()?;
        Ok(self.backup)
    }

    pub fn is_left_in(root: &Path) -> bool {
        root.join(JOURNAL).exists() || beside(&root.join(JOURNAL), STAGED).exists()
    }

    /// Clears up after a killed run. True if its changes had to be undone.
    pub fn recover(root: &Path) -> Result<bool> {
        if !Self::is_left_in(root) {
            return Ok(false);
        }
        let path = root.join(JOURNAL);
        remove(&beside(&path, STAGED))?;
        if !path.exists() {
            return Ok(false);
        }
        let stored: Self = json::parse_versioned(&read_source(&path, MAX_FILE_BYTES)?, VERSION)?;
        let journal = Self { root: root.to_owned(), ..stored };
        if journal.committed { journal.finish() } else { journal.undo() }
            .context("cannot restore the files of an interrupted run")?;
        Ok(!journal.committed)
    }

    fn steps(&self) -> Vec<Step> {
        let files = 0..self.files.len();
        [Step::Begin]
            .into_iter()
            .chain(files.clone().map(Step::Stage))
            .chain(files.map(Step::Replace))
            .collect()
    }

    fn take(&self, step: Step, edits: &[Edit]) -> Result<()> {
        let (index, result) = match step {
            Step::Begin => {
                self.store()?;
                let create = |folder: &PathBuf| {
                    fs::create_dir_all(self.root.join(folder))
                        .with_context(|| format!("cannot create {}", folder.display()))
                };
                return self.folders.iter().try_for_each(create);
            }
            Step::Stage(index) => (index, self.stage(&self.files[index], &edits[index])),
            Step::Replace(index) => {
                let target = self.root.join(&self.files[index].path);
                let exists = self.files[index].after.is_some();
                (
                    index,
                    if exists {
                        fs::rename(beside(&target, STAGED), &target)
                    } else {
                        remove(&target)
                    },
                )
            }
        };
        result.with_context(|| format!("cannot write {}", edits[index].path.display()))
    }

    fn stage(&self, record: &Record, edit: &Edit) -> io::Result<()> {
        let target = self.root.join(&record.path);
        if let Some(text) = &edit.after {
            self.write(&beside(&target, STAGED), text)?;
        }
        let Some(old) = &edit.before else { return Ok(()) };
        if edit.after.is_some() {
            fs::set_permissions(beside(&target, STAGED), target.metadata()?.permissions())?;
        }
        // A link keeps the modification time, so an undone write triggers no rebuild.
        let saved = beside(&target, SAVED);
        remove(&saved)?;
        fs::hard_link(&target, &saved).or_else(|_| fs::copy(&target, &saved).map(drop))?;
        self.backup_of(record).map_or(Ok(()), |backup| fs::write(self.root.join(backup), old))
    }

    fn write(&self, path: &Path, text: &str) -> io::Result<()> {
        remove(path)?;
        let mut file = File::create_new(path)?;
        file.write_all(text.as_bytes())?;
        if self.is_durable { file.sync_data() } else { Ok(()) }
    }

    fn store(&self) -> Result<()> {
        let path = self.root.join(JOURNAL);
        self.write(&beside(&path, STAGED), &serde_json::to_string(self)?)
            .and_then(|()| fs::rename(beside(&path, STAGED), &path))
            .and_then(
                |()| if self.is_durable { File::open(&self.root)?.sync_all() } else { Ok(()) },
            )
            .with_context(|| format!("cannot write in {}", self.root.display()))
    }

    fn undo(&self) -> Result<()> {
        let mut keep_backup = false;
        for record in &self.files {
            let target = self.root.join(&record.path);
            let now = hash(&target)?;
            if now == record.after && record.before.is_some() {
                fs::rename(beside(&target, SAVED), &target)?;
            } else if now == record.after {
                remove(&target)?;
            } else if now != record.before {
                keep_backup = true;
                output::warning(format_args!(
                    "{} was edited after the interrupted run, and is left as it is",
                    record.path.display()
                ));
            }
            remove(&beside(&target, STAGED))?;
        }
        if !keep_backup {
            self.files
                .iter()
                .filter_map(|record| self.backup_of(record))
                .try_for_each(|backup| remove(&self.root.join(backup)))?;
        }
        for folder in self.folders.iter().rev() {
            // This fails, rightly, for a folder that has since gained files of the user's.
            let _ = fs::remove_dir(self.root.join(folder));
        }
        self.finish()
    }

    fn finish(&self) -> Result<()> {
        for record in &self.files {
            remove(&beside(&self.root.join(&record.path), SAVED))?;
        }
        remove(&beside(&self.root.join(JOURNAL), STAGED))?;
        Ok(remove(&self.root.join(JOURNAL))?)
    }

    fn backup_of(&self, record: &Record) -> Option<PathBuf> {
        let path = record.path.strip_prefix(&self.root).unwrap_or(&record.path);
        let inside: PathBuf =
            path.components().filter(|part| matches!(part, Component::Normal(_))).collect();
        record.before.as_ref().and(self.backup.as_ref()).map(|folder| folder.join(inside))
    }
}

fn unused_timestamp(root: &Path, backups: &Path) -> PathBuf {
    let stamp = jiff::Timestamp::now().strftime("%Y%m%d_%H%M%S").to_string();
    let mut folder = backups.join(&stamp);
    let mut attempt = 1;
    while root.join(&folder).exists() {
        attempt += 1;
        folder = backups.join(format!("{stamp}_{attempt}"));
    }
    folder
}

/// A hidden neighbour, so that renaming it never crosses file systems.
fn beside(path: &Path, suffix: &str) -> PathBuf {
    path.with_file_name(format!(".{}.{suffix}", path.file_name().unwrap_or_default().display()))
}

fn remove(path: &Path) -> io::Result<()> {
    if path.symlink_metadata().is_ok() { fs::remove_file(path) } else { Ok(()) }
}

fn hash(path: &Path) -> Result<Option<String>> {
    let bytes = path.is_file().then(|| fs::read(path)).transpose();
    Ok(bytes.with_context(|| format!("cannot read {}", path.display()))?.map(sha256))
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use rocsmith_codegen::files::Files;

    use super::*;

    fn tree_and_edits() -> (tempfile::TempDir, Vec<Edit>) {
        let root = tempfile::tempdir().unwrap();
        for name in ["changed", "deleted", "untouched"] {
            fs::write(root.path().join(name), "old").unwrap();
        }
        let mut files = Files::new(root.path());
        files.write("changed", "new");
        files.write("fresh/folder/created", "new");
        files.remove("deleted");
        let edits = files.edits().unwrap();
        (root, edits)
    }

    fn content(root: &Path) -> BTreeMap<PathBuf, Option<String>> {
        let paths = walkdir::WalkDir::new(root).into_iter().map(|entry| entry.unwrap().into_path());
        paths.map(|path| (path.clone(), fs::read_to_string(path).ok())).collect()
    }

    #[test]
    fn a_kill_after_any_step_is_undone() {
        for taken in 1..=7 {
            let (root, edits) = tree_and_edits();
            let old = content(root.path());
            let journal =
                Journal::prepare(root.path(), &edits, Some(Path::new(".backups"))).unwrap();
            assert_eq!(journal.steps().len(), 7);
            journal.steps()[..taken].iter().for_each(|&step| journal.take(step, &edits).unwrap());
            assert!(Journal::recover(root.path()).unwrap());
            assert_eq!(content(root.path()), old, "after {taken} steps");
        }
    }

    #[test]
    fn a_kill_after_the_commit_is_completed() {
        let (root, edits) = tree_and_edits();
        let mut journal = Journal::prepare(root.path(), &edits, None).unwrap();
        journal.steps().into_iter().for_each(|step| journal.take(step, &edits).unwrap());
        journal.committed = true;
        journal.store().unwrap();
        assert!(!Journal::recover(root.path()).unwrap());
        let texts: Vec<_> = content(root.path()).into_values().flatten().collect();
        assert_eq!(texts, ["new", "new", "old"]);
    }

    #[test]
    fn failed_verification_restores_everything() {
        let (root, edits) = tree_and_edits();
        let old = content(root.path());
        let journal = Journal::prepare(root.path(), &edits, Some(Path::new(".backups"))).unwrap();
        let verify = || anyhow::bail!("saw {}", fs::read_to_string(root.path().join("changed"))?);
        assert_eq!(journal.commit(&edits, verify).unwrap_err().to_string(), "saw new");
        assert_eq!(content(root.path()), old);
    }

    #[test]
    fn edits_by_others_are_never_overwritten() {
        let (root, edits) = tree_and_edits();
        let journal = Journal::prepare(root.path(), &edits, None).unwrap();
        journal.steps().into_iter().for_each(|step| journal.take(step, &edits).unwrap());
        fs::write(root.path().join("changed"), "by hand").unwrap();
        Journal::recover(root.path()).unwrap();
        assert_eq!(fs::read_to_string(root.path().join("changed")).unwrap(), "by hand");
        assert!(Journal::prepare(root.path(), &edits, None).is_err());
    }
}
