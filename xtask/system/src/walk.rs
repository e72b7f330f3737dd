//! Listing the files below a folder.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use walkdir::WalkDir;

use crate::backup;

/// Every regular file in a folder and in those below it, and each link to one, in name order.
/// Links to folders are not followed.
pub fn all_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name() {
        let path = entry?.into_path();
        if path.is_file() {
            files.push(path);
        }
    }
    Ok(files)
}

/// The files that a folder holds as input, each once and without backups. Links are followed.
pub fn files_under(folder: &Path) -> Result<Vec<PathBuf>> {
    let walk = WalkDir::new(folder).sort_by_file_name().follow_links(true).into_iter();
    let mut files = Vec::new();
    for entry in
        walk.filter_entry(|entry| entry.depth() == 0 || entry.file_name() != backup::FOLDER)
    {
        match entry {
            Ok(entry) if entry.file_type().is_file() => {
                files.push((entry.path().canonicalize()?, entry.into_path()));
            }
            Ok(_) => {}
            Err(error) if error.loop_ancestor().is_some() => {}
            Err(error) => {
                match error.path().filter(|path| path.is_symlink() && error.depth() > 0) {
                    Some(link) => {
                        log::warn!("{} is passed over, as it links to nothing", link.display())
                    }
                    None => return Err(error.into()),
                }
            }
        }
    }
    // A library is usually there under several names, and its own is the one to show.
    let root = folder.canonicalize()?;
    let is_own =
        |(real, path): &(PathBuf, PathBuf)| real.strip_prefix(&root) == path.strip_prefix(folder);
    let mut seen: HashSet<_> =
        files.iter().filter(|file| is_own(file)).map(|file| file.0.clone()).collect();
    files.retain(|file| is_own(file) || seen.insert(file.0.clone()));
    Ok(files.into_iter().map(|(_, path)| path).collect())
}

/// Those of [`files_under`] that have one of the extensions.
pub fn files_with(folder: &Path, extensions: &[&str]) -> Result<Vec<PathBuf>> {
    let mut files = files_under(folder)?;
    files.retain(|path| {
        extensions.iter().any(|extension| path.extension() == Some(extension.as_ref()))
    });
    Ok(files)
}

/// Copies a file or a folder. Only content is copied, so the copies can be written to.
pub fn copy(from: &Path, to: &Path) -> Result<()> {
    for file in all_files(from)? {
        let inside = file.strip_prefix(from)?;
        crate::atomic::write(&to.iter().chain(inside).collect::<PathBuf>(), std::fs::read(&file)?)?;
    }
    Ok(())
}
