//! Listing the files below a folder.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use walkdir::{DirEntry, WalkDir};

use crate::backup;

/// The regular files in a folder and in those below it, in name order, less any backups.
/// Links to folders are not followed, and a link to a file that is listed is left out.
pub fn files_under(folder: &Path) -> Result<Vec<PathBuf>> {
    let is_backup = |entry: &DirEntry| entry.depth() > 0 && entry.file_name() == backup::FOLDER;
    let mut files = Vec::new();
    for entry in
        WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(|it| !is_backup(it))
    {
        let path = entry?.into_path();
        if path.is_file() {
            files.push(path);
        }
    }
    // A library is usually there under several names, which are links to one file.
    let plain = files.iter().filter(|path| !path.is_symlink());
    let real: HashSet<_> = plain.filter_map(|path| path.canonicalize().ok()).collect();
    files.retain(|path| {
        !path.is_symlink() || path.canonicalize().is_ok_and(|it| !real.contains(&it))
    });
    Ok(files)
}

/// Those of [`files_under`] that have one of the extensions.
pub fn files_with(folder: &Path, extensions: &[&str]) -> Result<Vec<PathBuf>> {
    let mut files = files_under(folder)?;
    files.retain(|path| extensions.iter().any(|it| path.extension() == Some(it.as_ref())));
    Ok(files)
}

/// Copies a file or a folder. Only content is copied, so the copies can be written to.
pub fn copy(from: &Path, to: &Path) -> Result<()> {
    for file in files_under(from)? {
        let inside = file.strip_prefix(from)?;
        crate::atomic::write(&to.iter().chain(inside).collect::<PathBuf>(), std::fs::read(&file)?)?;
    }
    Ok(())
}
