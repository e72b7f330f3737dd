//! Writes many files so that, whenever it stops, the next run can restore them all.
//!
//! The journal is written first and removed last. Everything that needs disk space happens before
//! the first file is replaced, and undoing needs none, since it only renames and removes.

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::io::{self, ErrorKind};
use std::os::unix::fs::MetadataExt as _;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};
use rocsmith_system::atomic::{self, folder_of};
use rocsmith_system::backup;

use super::journal::{Journal, Record, VERSION, Versions, hash, remove};
use super::planned::Planned;
use super::{git, recovery};
use crate::output;

pub struct Write<'a> {
    journal: Journal,
    /// One for each of the journal's records.
    edits: Vec<&'a Planned>,
}

#[derive(Clone, Copy)]
enum Step {
    Begin,
    Stage(usize),
    Replace(usize),
}

impl<'a> Write<'a> {
    /// Without a `backup` folder, the files are taken to be reproducible: the write survives a
    /// kill, but does not wait for the disk.
    pub fn prepare(root: &Path, edits: &'a [Planned], backup: Option<PathBuf>) -> Result<Self> {
        let journal = Journal {
            version: VERSION,
            root: root.to_owned(),
            home: root.canonicalize().ok(),
            head: git::head(root),
            files: Vec::new(),
            folders: BTreeSet::new(),
            backup,
            committed: false,
        };
        let mut write = Self { journal, edits: Vec::new() };
        let mut by_real_path: HashMap<PathBuf, &Planned> = HashMap::new();
        for edit in edits {
            let record = record_of(root, edit);
            let target = root.join(&record.path);
            ensure!(hash(&target)? == record.before, changed_meanwhile(edit));
            match by_real_path.insert(real_path(&target), edit) {
                None => write.add(record, edit),
                Some(other) => ensure!(
                    other.after == edit.after,
                    "{} and {} are one file, by a link, and would get different text; \
                     replace the link with a copy",
                    other.path.display(),
                    edit.path.display()
                ),
            }
        }
        Ok(write)
    }

    fn add(&mut self, record: Record, edit: &'a Planned) {
        let copy = self.journal.backup_of(&record);
        let Journal { root, folders, .. } = &mut self.journal;
        for file in copy.iter().chain([&record.path]) {
            let missing = file.ancestors().skip(1).take_while(|above| !root.join(above).exists());
            folders.extend(missing.map(Path::to_owned));
        }
        self.journal.files.push(record);
        self.edits.push(edit);
    }

    /// Writes every file, or none if that or `verify` fails.
    pub fn commit(mut self, verify: impl Fn() -> Result<()>) -> Result<()> {
        let written = self.steps().into_iter().try_for_each(|step| self.take(step));
        let result = written.and_then(|()| verify()).and_then(|()| {
            self.journal.committed = true;
            self.journal.store(self.is_durable())
        });
        if let Err(error) = result {
            let undone = recovery::undo(&self.journal);
            if undone.with_context(|| format!("{error:#}\nThe write was then to be undone"))? {
                output::status("Every file is as it was.");
            }
            return Err(error);
        }
        self.warn_of_other_versions();
        if let Err(error) = recovery::clear_up(&self.journal) {
            output::warning(format_args!(
                "the change is made, but its work files remain ({error:#}); \
                 the next run removes them"
            ));
        }
        self.remove_emptied_folders();
        Ok(())
    }

    /// As git does when it removes a folder's last file.
    fn remove_emptied_folders(&self) {
        let is_inside = |folder: &&Path| folder.is_relative() && folder.file_name().is_some();
        for record in self.journal.files.iter().filter(|record| record.after.is_none()) {
            for folder in record.path.ancestors().skip(1).take_while(is_inside) {
                // This fails, rightly, at the first folder that still has something.
                if fs::remove_dir(self.journal.root.join(folder)).is_err() {
                    break;
                }
            }
        }
    }

    fn is_durable(&self) -> bool {
        self.journal.backup.is_some()
    }

    fn steps(&self) -> Vec<Step> {
        let files = 0..self.edits.len();
        let mut steps = vec![Step::Begin];
        steps.extend(files.clone().map(Step::Stage));
        steps.extend(files.map(Step::Replace));
        steps
    }

    fn take(&self, step: Step) -> Result<()> {
        let cannot_write =
            |index: usize| format!("cannot write {}", self.edits[index].path.display());
        match step {
            Step::Begin => self.begin(),
            Step::Stage(index) => self.stage(index).with_context(|| cannot_write(index)),
            Step::Replace(index) => {
                let was_as_read = self.replace(index).with_context(|| cannot_write(index))?;
                ensure!(was_as_read, changed_meanwhile(self.edits[index]));
                Ok(())
            }
        }
    }

    fn begin(&self) -> Result<()> {
        let Journal { root, folders, backup, .. } = &self.journal;
        git::exclude_work_files(root);
        self.journal.store(self.is_durable())?;
        for folder in folders {
            atomic::create_folders(&root.join(folder))
                .with_context(|| format!("cannot create {}", folder.display()))?;
        }
        if let Some(folder) = backup {
            backup::ignore(&root.join(folder))
                .with_context(|| format!("cannot write in {}", folder.display()))?;
        }
        Ok(())
    }

    fn stage(&self, index: usize) -> io::Result<()> {
        let (record, edit) = (&self.journal.files[index], self.edits[index].edit()?);
        let Versions { target, staged, saved } = self.journal.versions(record);
        let model = target.metadata().ok();
        let create = |path: &Path, text: &str| {
            remove(path)?;
            let file = atomic::create(path, text.as_bytes(), model.as_ref())?;
            if self.is_durable() { file.sync_data() } else { Ok(()) }
        };
        if let Some(text) = &edit.after {
            create(&staged, text)?;
        }
        let Some(old) = &edit.before else { return Ok(()) };
        remove(&saved)?;
        // A link keeps the modification time, so an undone write triggers no rebuild.
        if edit.after.is_some() && fs::hard_link(&target, &saved).is_err() {
            create(&saved, old)?;
        }
        match self.journal.backup_of(record) {
            Some(copy) => create(&self.journal.root.join(copy), old),
            None => Ok(()),
        }
    }

    /// Gives `false`, and leaves the file alone, if someone has saved it since it was read.
    ///
    /// The old file is looked at after it is taken away, so no save can fall between the two.
    fn replace(&self, index: usize) -> Result<bool> {
        let record = &self.journal.files[index];
        let Versions { target, staged, saved } = self.journal.versions(record);
        if record.before.is_none() {
            return match atomic::rename_unless_taken(&staged, &target) {
                Ok(()) => Ok(true),
                Err(error) if error.kind() == ErrorKind::AlreadyExists => Ok(false),
                Err(error) => Err(error.into()),
            };
        }
        if record.after.is_none() {
            fs::rename(&target, &saved)?;
            let was_as_read = hash(&saved)? == record.before;
            if !was_as_read {
                atomic::rename_unless_taken(&saved, &target)?;
            }
            return Ok(was_as_read);
        }
        if !atomic::exchange(&staged, &target)? {
            let was_as_read = hash(&target)? == record.before;
            if was_as_read {
                fs::rename(&staged, &target)?;
            }
            return Ok(was_as_read);
        }
        let was_as_read = hash(&staged)? == record.before;
        if !was_as_read {
            atomic::exchange(&staged, &target)?;
        }
        Ok(was_as_read)
    }

    /// Says where a file, or another name for it, does not hold what was just written.
    fn warn_of_other_versions(&self) {
        // The saved file, and the one that was swapped out.
        const OWN_LINKS: u64 = 2;
        for record in self.journal.files.iter().filter(|record| record.after.is_some()) {
            let (versions, name) = (self.journal.versions(record), record.name().display());
            if hash(&versions.target).is_ok_and(|now| now != record.after) {
                output::warning(format_args!(
                    "{name} was saved by another program just after it was written; \
                     check that it still has this change"
                ));
            }
            if versions.staged.metadata().is_ok_and(|old| old.nlink() > OWN_LINKS) {
                output::warning(format_args!(
                    "{name} had other hard links, which keep the old text; \
                     a symbolic link follows an edit"
                ));
            }
        }
    }
}

/// An edit goes through a link to its target; a deletion removes the link.
fn record_of(root: &Path, edit: &Planned) -> Record {
    let path = match edit.after {
        Some(_) => atomic::follow_links(root, &edit.path),
        None => edit.path.clone(),
    };
    Record {
        link: (path != edit.path).then(|| edit.path.clone()),
        path: path.strip_prefix(root).unwrap_or(&path).to_owned(),
        before: edit.before.clone(),
        after: edit.after.clone(),
    }
}

fn real_path(file: &Path) -> PathBuf {
    match (folder_of(file).canonicalize(), file.file_name()) {
        (Ok(folder), Some(name)) => folder.join(name),
        _ => file.to_owned(),
    }
}

fn changed_meanwhile(edit: &Planned) -> String {
    let path = edit.path.display();
    format!("{path} changed while this command ran, so nothing was written; run it again")
}

#[cfg(test)]
mod tests;
