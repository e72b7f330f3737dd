//! An output folder that the command line names. Writing there needs no confirmation, but
//! whatever is replaced is backed up unless rocsmith can prove that it wrote it.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context as _, Result};
use rocsmith_base::files::{Edit, Files};
use rocsmith_project::project::Project;
use rocsmith_system::{atomic, backup};

use super::planned::Planned;
use super::{Consent, Lock, Outcome, Plan, Policy};
use crate::context::Format;

pub struct Destination {
    /// The folder's files, to be edited.
    pub files: Files,
    /// Further edits, whose text waits in `spool`.
    large: Vec<Planned>,
    spool: Option<Rc<File>>,
    consent: Consent,
    lock: Lock,
}

impl Destination {
    /// Creates the folder, unless this is a dry run, and locks it.
    pub fn open(folder: &Path, consent: Consent) -> Result<Self> {
        let folder = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
        let lock = if consent.dry_run {
            Lock::shared(
                folder.ancestors().find(|ancestor| ancestor.is_dir()).unwrap_or(Path::new(".")),
            )?
        } else {
            atomic::create_folders(folder)
                .with_context(|| format!("cannot create {}", folder.display()))?;
            Lock::exclusive(folder)?
        };
        Ok(Self { files: Files::new(folder), large: Vec::new(), spool: None, consent, lock })
    }

    /// Plans to write one of many large files, and keeps none of its text in memory.
    pub fn write_large(&mut self, path: &Path, text: String, max_bytes: u64) -> Result<()> {
        let mut before = None;
        if self.files.root().join(path).exists() {
            before = Some(self.files.read_large(path, max_bytes)?.text().to_owned());
        }
        if before.as_ref() == Some(&text) {
            return Ok(());
        }
        let edit = Edit { path: path.to_owned(), before, after: Some(text), was_generated: false };
        let no_room = "cannot keep the new files in the temporary folder; TMPDIR names another";
        let spool = match &self.spool {
            Some(spool) => spool,
            None => self.spool.insert(Rc::new(tempfile::tempfile().context(no_room)?)),
        };
        self.large.push(Planned::from(edit).spooled(spool).context(no_room)?);
        Ok(())
    }

    /// Carries out the edits. The changes' paths start at the folder.
    pub fn commit(&self, format: Format) -> Result<Outcome> {
        let mut plan = Plan::of(&self.files)?;
        plan.edits.extend(self.large.iter().cloned());
        let backups = (!plan.is_disposable()).then(|| backups_for(self.lock.folder()));
        let policy = Policy { backups, asks: false };
        let mut outcome = plan.carry_out(&self.lock, &policy, self.consent, format)?;
        if let Some(backup) = &mut outcome.backup {
            *backup = self.lock.folder().join(&backup).canonicalize()?;
        }
        Ok(outcome)
    }

    /// Carries out the edits. The changes' paths start where the folder's own does.
    pub fn deliver(&self, format: Format) -> Result<Outcome> {
        Ok(self.commit(format)?.under(self.files.root()))
    }
}

/// Writes one file that the command line names.
pub fn deliver_file(
    path: &Path,
    text: String,
    consent: Consent,
    format: Format,
) -> Result<Outcome> {
    let name = path.file_name().context("`--output` must name a file")?;
    let mut destination = Destination::open(atomic::folder_of(path), consent)?;
    destination.files.write(name, text);
    destination.deliver(format)
}

/// The backups of the project around `folder`, or else its own. Among a project's configs, a copy
/// could be taken for one more of them.
fn backups_for(folder: &Path) -> PathBuf {
    let of_project = || {
        let folder = folder.canonicalize().ok()?;
        let project = Project::open(&Project::find(&folder).ok()?).ok()?;
        let up_to_root: PathBuf =
            folder.strip_prefix(project.root()).ok()?.iter().map(|_| "..").collect();
        Some(up_to_root.join(Policy::of(&project).ok()?.backups?))
    };
    of_project().unwrap_or(backup::FOLDER.into())
}
