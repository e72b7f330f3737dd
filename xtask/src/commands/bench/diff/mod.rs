//! `bench diff`: what a change of logic files means.

mod render;
mod revision;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, ensure};
use rocsmith_base::files::read_source;
use rocsmith_base::source::Source;
use rocsmith_system::Usage;
use rocsmith_tuning::logic::diff::{Changes, diff};
use rocsmith_tuning::logic::{LogicFile, MAX_BYTES};
use serde::Serialize;
use serde_json::json;

use self::revision::Revision;
use super::logic_files::below;
use crate::context::{Context, Format};
use crate::output;

/// Compare two versions of logic files: their sizes, winners and speeds
#[derive(clap::Args)]
#[command(
    after_help = "Formats: human, json, markdown\n\nExample:\n  rocsmith bench diff Equality --rev main --format markdown"
)]
pub struct Args {
    /// A logic file, or a folder of them
    before: PathBuf,
    /// The file or folder to compare it with
    #[arg(required_unless_present = "rev", conflicts_with = "rev")]
    after: Option<PathBuf>,
    /// Compare the one path, as this git revision has it, with the working tree
    #[arg(long, value_name = "REV")]
    rev: Option<String>,
    /// The most rows to show in each of a file's tables; JSON has them all
    #[arg(long, value_name = "N", default_value_t = 50)]
    max_rows: usize,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct FileChanges {
    file: PathBuf,
    status: Status,
    /// The geometric mean over the re-pointed sizes, in percent.
    mean_gain: Option<f64>,
    #[serde(flatten)]
    changes: Changes,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Status {
    Added,
    Removed,
    Changed,
}

pub fn run(context: &Context, args: &Args) -> Result<ExitCode> {
    let format = context.format(&[Format::Markdown])?;
    let files = match (&args.after, &args.rev) {
        (Some(after), _) => between_paths(&args.before, after)?,
        (None, revision) => since(revision.as_deref().unwrap_or("HEAD"), &args.before)?,
    };
    match format {
        Format::Json => output::json(&json!({ "files": files }))?,
        _ => output::print(render::report(&files, args.max_rows, format == Format::Markdown))?,
    }
    Ok(ExitCode::SUCCESS)
}

fn between_paths(before: &Path, after: &Path) -> Result<Vec<FileChanges>> {
    for path in [before, after] {
        ensure!(path.exists(), "{} does not exist; check the path", path.display());
    }
    if before.is_dir() != after.is_dir() {
        return Err(Usage("give two files, or two folders".to_owned()).into());
    }
    if !before.is_dir() {
        return Ok(compare(after, on_disk(before)?, on_disk(after)?)?.into_iter().collect());
    }
    let names: BTreeSet<PathBuf> = below(before)?.into_iter().chain(below(after)?).collect();
    ensure!(!names.is_empty(), "neither folder has .yaml files; check the paths");
    let mut files = Vec::new();
    for name in names {
        files.extend(compare(&name, on_disk(&before.join(&name))?, on_disk(&after.join(&name))?)?);
    }
    Ok(files)
}

fn since(revision: &str, path: &Path) -> Result<Vec<FileChanges>> {
    let revision = Revision::open(revision, path)?;
    let mut files = Vec::new();
    for name in revision.changed_files()? {
        files.extend(compare(
            &name,
            revision.read(&name)?,
            on_disk(&revision.folder.join(&name))?,
        )?);
    }
    Ok(files)
}

fn on_disk(path: &Path) -> Result<Option<Source>> {
    Ok(path.exists().then(|| read_source(path, MAX_BYTES)).transpose()?)
}

/// `None` if the two mean the same.
fn compare(
    name: &Path,
    before: Option<Source>,
    after: Option<Source>,
) -> Result<Option<FileChanges>> {
    let status = match (&before, &after) {
        (None, None) => return Ok(None),
        (Some(before), Some(after)) if before.text() == after.text() => {
            // Two copies of a damaged file are still damaged.
            LogicFile::read(after)?;
            return Ok(None);
        }
        (None, _) => Status::Added,
        (_, None) => Status::Removed,
        _ => Status::Changed,
    };
    let before = before.as_ref().map(LogicFile::read).transpose()?;
    let after = after.as_ref().map(LogicFile::read).transpose()?;
    let changes = diff(before.as_ref(), after.as_ref());
    if status == Status::Changed && changes.is_empty() {
        return Ok(None);
    }
    let mean_gain = changes.mean_gain().map(|(gain, _)| gain);
    Ok(Some(FileChanges { file: name.to_owned(), status, mean_gain, changes }))
}
