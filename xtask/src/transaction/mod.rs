//! The one way to change a user's files: show a plan, confirm, back up, apply, and roll back.

mod destination;
mod diff;
pub mod git;
mod journal;
mod listing;
mod lock;
mod planned;
mod recovery;
mod write;

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use rocsmith_base::diagnostic::Diagnostic;
use rocsmith_base::files::{Files, file_name};
use rocsmith_base::text::counted;
use rocsmith_project::project::Project;
use serde::Serialize;

pub use self::destination::{Destination, deliver_file};
pub use self::diff::diff;
pub use self::lock::Lock;
use rocsmith_system::backup;

use self::planned::Planned;
use self::write::Write;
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

/// How carefully files are replaced.
pub struct Policy {
    /// Where the old files are kept, in a timestamped folder. Without one, they go on success.
    pub backups: Option<PathBuf>,
    /// Whether to ask first, unless `--yes` is given.
    pub asks: bool,
}

impl Policy {
    /// For files that can be made again.
    pub const DISPOSABLE: Self = Self { backups: None, asks: false };

    /// The project's own choices. In rocprofiler-compute, config_workflow.yaml has a say in them.
    pub fn of(project: &Project) -> Result<Self, Diagnostic> {
        let layout = project.metrics_layout()?;
        let asks = layout.as_ref().is_none_or(|layout| layout.require_confirmation);
        let named = project.settings.backups.clone().or(layout.and_then(|layout| layout.backups));
        Ok(Self { backups: Some(named.unwrap_or(backup::FOLDER.into())), asks })
    }
}

/// The edits that a command wants made.
pub struct Plan<'a> {
    edits: Vec<Planned>,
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
    pub action: Action,
    /// Only in the JSON of a dry run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diff: Option<String>,
}

impl<'a> Plan<'a> {
    pub fn of(files: &Files) -> Result<Self> {
        Ok(Self::new(files.edits()?.into_iter().map(Planned::from).collect()))
    }

    fn new(edits: Vec<Planned>) -> Self {
        Self { edits, verify: Box::new(|| Ok(())) }
    }

    /// Whether it replaces nothing but what rocsmith can prove that it wrote.
    pub fn is_disposable(&self) -> bool {
        self.edits.iter().all(Planned::is_disposable)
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
    pub fn carry_out(
        self,
        lock: &Lock,
        policy: &Policy,
        consent: Consent,
        format: Format,
    ) -> Result<Outcome> {
        let change = |edit: &Planned| -> Result<Change> {
            let is_shown = consent.dry_run && format == Format::Json;
            let diff = if is_shown { Some(diff::plain(&*edit.edit()?)) } else { None };
            Ok(Change { path: edit.path.clone(), action: Action::of(edit), diff })
        };
        let mut outcome = Outcome {
            applied: false,
            changes: self.edits.iter().map(change).collect::<Result<_>>()?,
            backup: None,
        };
        if self.edits.is_empty() {
            return Ok(outcome);
        }
        if consent.dry_run {
            if format != Format::Json {
                // A hidden file is rocsmith's own record, which matters least to a reader.
                let (hidden, others): (Vec<_>, Vec<_>) =
                    self.edits.iter().partition(|edit| file_name(&edit.path).starts_with('.'));
                for edit in others.into_iter().chain(hidden) {
                    output::print_styled(diff(&*edit.edit()?).trim_end_matches('\n'))?;
                }
            }
            return Ok(outcome);
        }
        if policy.asks && !consent.yes {
            self.confirm()?;
        }
        let replaces = self.edits.iter().any(|edit| edit.before.is_some());
        if let Some(backups) = policy.backups.as_deref().filter(|_| replaces) {
            outcome.backup = Some(backup::unused_folder(lock.folder(), backups));
        }
        Write::prepare(lock.folder(), &self.edits, outcome.backup.clone())?.commit(&self.verify)?;
        outcome.applied = true;
        Ok(outcome)
    }

    fn confirm(&self) -> Result<()> {
        let (ours, users): (Vec<_>, Vec<_>) =
            self.edits.iter().partition(|edit| edit.is_disposable());
        let entry = |edit: &&'_ Planned| (Action::of(edit), edit.path.clone());
        let mut lines = listing::by_folder(&Vec::from_iter(ours.iter().map(entry)));
        lines.extend(listing::by_file(&Vec::from_iter(users.iter().map(entry))));
        output::status(lines.join("\n"));
        let question = format!(
            "Change {}? [y]es, [n]o, or show the [d]iff:",
            counted(self.edits.len(), "file")
        );
        loop {
            match output::ask(&question)?.map(|answer| answer.to_lowercase()).as_deref() {
                Some("y" | "yes") => return Ok(()),
                Some("d" | "diff") => {
                    let shown = |edit: &Planned| anyhow::Ok(diff(&*edit.edit()?));
                    output::status_styled(self.edits.iter().map(shown).collect::<Result<String>>()?)
                }
                Some(_) => bail!("not confirmed, so nothing was changed"),
                None => bail!(
                    "nothing was changed, as there is no terminal to confirm at; add `--yes` to apply, or `--dry-run` for the diff"
                ),
            }
        }
    }
}

impl Outcome {
    /// With `folder` ahead of each changed path.
    pub fn under(mut self, folder: &Path) -> Self {
        for change in &mut self.changes {
            change.path = folder.join(&change.path);
        }
        self
    }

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
            let entries = self.changes.iter().map(|change| (change.action, change.path.clone()));
            let lines = listing::by_folder(&Vec::from_iter(entries));
            output::print(lines.join("\n"))?;
            let more =
                if lines.len() < self.changes.len() { ", which `--verbose` lists" } else { "" };
            let backup = self
                .backup
                .as_ref()
                .map(|folder| format!(" The old versions are in {}.", folder.display()));
            output::print(format_args!("Changed {files}{more}.{}", backup.unwrap_or_default()))?;
        }
        Ok(())
    }
}

/// Carries out the edits that `project` holds, as its own settings say.
pub fn commit(project: &Project, lock: &Lock, consent: Consent, format: Format) -> Result<Outcome> {
    Plan::of(&project.files)?.carry_out(lock, &Policy::of(project)?, consent, format)
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    Create,
    Update,
    Delete,
}

impl Action {
    fn of(edit: &Planned) -> Self {
        match (&edit.before, &edit.after) {
            (None, _) => Self::Create,
            (_, None) => Self::Delete,
            _ => Self::Update,
        }
    }
}

impl std::fmt::Display for Action {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(f)
    }
}
