//! Finding and reading the logic files that `check`, `merge` and `diff` are given.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use rocsmith_base::files::read_source;
use rocsmith_runner::out_dir;
use rocsmith_system::walk;
use rocsmith_tuning::logic::{LogicFile, MAX_BYTES, is_logic_file};

/// The logic files in a folder and in those below it, by their paths from there.
pub fn below(folder: &Path) -> Result<Vec<PathBuf>> {
    ensure!(folder.is_dir(), "{} is not a folder; check the path", folder.display());
    ensure!(
        !out_dir::is_of_run(folder),
        "{} is the output of a run; name its {}, which `bench logic` writes",
        folder.display(),
        out_dir::LOGIC
    );
    let files = walk::files_under(folder)?;
    let inside = files.iter().filter_map(|path| path.strip_prefix(folder).ok());
    Ok(inside.filter(|path| is_listed(path)).map(Path::to_owned).collect())
}

/// Editors and file systems leave hidden files beside the real ones.
pub fn is_listed(inside: &Path) -> bool {
    let is_hidden = inside.iter().any(|name| name.as_encoded_bytes().starts_with(b"."));
    is_logic_file(inside) && !is_hidden
}

pub fn read(path: &Path) -> Result<LogicFile> {
    Ok(LogicFile::read(&read_source(path, MAX_BYTES)?)?)
}
