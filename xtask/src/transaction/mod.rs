//! The one way to change a user's files: show a plan, confirm, back up, apply, and roll back.

mod diff;
mod journal;
mod lock;

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, bail};
use rocsmith_codegen::files::{Edit, Files};
use rocsmith_codegen::text::counted;
use serde::Serialize;

pub use self::diff::diff;
use self::journal::Journal;
pub use self::lock::Lock;
use crate::context::Format;
use crate::output;

#[derive(Clone, Copy, clap::Args)]
pub struct Consent {
    /// Show the changes as a diff, and make none
    #[arg(long)]
    pub dry_run: bool,
    /// Make the changes without asking
    #[arg(long, short)]
    pub yes: bool,
}

impl Consent {
    /// For an output path that the command line names, which needs no confirmation.
    pub fn given(self) -> Self {
        Self { yes: true, ..self }
    }
}

pub struct Plan<'a> {
    edits: Vec<Edit>,
    backups: Option<PathBuf>,
    is_durable: bool,
    verify: Box<dyn Fn() -> Result<()> + 'a>,
}

/// What became of a plan. Commands flatten it into their JSON.
#[derive(Serialize)]
pub struct Outcome {
    pub applied: bool,
    pub changes: Vec<Change>,
    pub backup: Option<PathBuf>,
}

#[derive(Serialize)]
pub struct Change {
    pub path: PathBuf,
    pub action: &'static str,
    /// Only in a dry run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diff: Option<String>,
}

impl<'a> Plan<'a> {
    pub fn of(files: &Files) -> Result<Self> {
        Ok(Self {
            edits: files.edits()?,
            backups: None,
            is_durable: true,
            verify: Box::new(|| Ok(())),
        })
    }

    /// Keeps the old files in a timestamped folder under `folder`. Otherwise they go on success.
    pub fn backed_up_in(self, folder: &Path) -> Self {
        Self { backups: Some(folder.to_owned()), ..self }
    }

    /// For files that can be made again. It survives a kill, but does not wait for the disk.
    pub fn reproducible(self) -> Self {
        Self { is_durable: false, ..self }
    }

    /// Whether every edit lies within one of `folders`.
    pub fn stays_within(&self, folders: &[PathBuf]) -> bool {
        self.edits.iter().all(|edit| folders.iter().any(|folder| edit.path.starts_with(folder)))
    }

    /// Runs `verify` once the files are written, and restores them all if it fails.
    pub fn verified_by(self, verify: impl Fn() -> Result<()> + 'a) -> Self {
        Self { verify: Box::new(verify), ..self }
    }

    /// `lock` must be exclusive, on the root of the [`Files`], and older than any read of them.
    pub fn carry_out(self, lock: &Lock, consent: Consent, format: Format) -> Result<Outcome> {
        let change = |edit: &Edit| Change {
            path: edit.path.clone(),
            action: action(edit),
            diff: consent.dry_run.then(|| diff::plain(edit)),
        };
        let mut outcome = Outcome {
            applied: false,
            changes: self.edits.iter().map(change).collect(),
            backup: None,
        };
        if self.edits.is_empty() {
            return Ok(outcome);
        }
        if consent.dry_run {
            if format != Format::Json {
                self.edits
                    .iter()
                    .try_for_each(|edit| output::print(diff(edit).trim_end_matches('\n')))?;
            }
            return Ok(outcome);
        }
        if !consent.yes {
            self.confirm()?;
        }
        let mut journal = Journal::prepare(lock.folder(), &self.edits, self.backups.as_deref())?;
        journal.is_durable = self.is_durable;
        outcome.backup = journal.commit(&self.edits, &self.verify)?;
        outcome.applied = true;
        Ok(outcome)
    }

    fn confirm(&self) -> Result<()> {
        for edit in &self.edits {
            output::status(format_args!("  {} {}", action(edit), edit.path.display()));
        }
        let question = format!(
            "Change {}? [y]es, [n]o, or show the [d]iff:",
            counted(self.edits.len(), "file")
        );
        loop {
            match output::ask(&question)?.map(|answer| answer.to_lowercase()).as_deref() {
                Some("y" | "yes") => return Ok(()),
                Some("d" | "diff") => self.edits.iter().for_each(|edit| output::status(diff(edit))),
                Some(_) => bail!("not confirmed, so nothing was changed"),
                None => bail!(
                    "nothing was changed, as there is no terminal to confirm at; add `--yes` to apply, or `--dry-run` for the diff"
                ),
            }
        }
    }
}

impl Outcome {
    /// For a command that has nothing to add to it.
    pub fn report(&self, format: Format) -> Result<()> {
        if format == Format::Json {
            return Ok(output::json(self)?);
        }
        let files = counted(self.changes.len(), "file");
        if self.changes.is_empty() {
            output::print("Everything is up to date.")?;
        } else if !self.applied {
            output::status(format_args!("Dry run: {files} would change."));
        } else {
            for change in &self.changes {
                output::print(format_args!("  {} {}", change.action, change.path.display()))?;
            }
            let backup = self
                .backup
                .as_ref()
                .map(|folder| format!(" The old versions are in {}.", folder.display()));
            output::print(format_args!("Changed {files}.{}", backup.unwrap_or_default()))?;
        }
        Ok(())
    }
}

/// Writes files into a folder that the command line names. `None` removes one.
pub fn deliver(
    folder: &Path,
    texts: impl IntoIterator<Item = (PathBuf, Option<String>)>,
    consent: Consent,
    format: Format,
) -> Result<Outcome> {
    let folder = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
    if !consent.dry_run {
        std::fs::create_dir_all(folder)
            .with_context(|| format!("cannot create {}", folder.display()))?;
    }
    let lock = Lock::exclusive(
        folder.ancestors().find(|folder| folder.exists()).unwrap_or(Path::new(".")),
    )?;
    let mut files = Files::new(folder);
    for (path, text) in texts {
        match text {
            Some(text) => files.write(path, text),
            None => files.remove(path),
        }
    }
    let mut outcome = Plan::of(&files)?.carry_out(&lock, consent.given(), format)?;
    outcome.changes.iter_mut().for_each(|change| change.path = folder.join(&change.path));
    Ok(outcome)
}

fn action(edit: &Edit) -> &'static str {
    match (&edit.before, &edit.after) {
        (None, _) => "create",
        (_, None) => "delete",
        _ => "update",
    }
}
