//! A path's logic files as a git revision has them.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};
use rocsmith_base::source::Source;
use rocsmith_system::atomic::folder_of;
use xshell::{Shell, cmd};

use crate::commands::bench::logic_files::{below, is_listed};
use crate::transaction::git;

pub struct Revision {
    /// Where the files' names start.
    pub folder: PathBuf,
    name: String,
    commit: String,
    shell: Shell,
    /// The file's name, or `.` for the whole folder.
    scope: PathBuf,
    stored: BTreeSet<PathBuf>,
}

impl Revision {
    pub fn open(name: &str, path: &Path) -> Result<Self> {
        let (folder, scope) = match path.file_name().filter(|_| !path.is_dir()) {
            Some(file) => (folder_of(path), Path::new(file)),
            None => (path, Path::new(".")),
        };
        ensure!(folder.is_dir(), "{} does not exist; check the path", path.display());
        let commit = git::commit(folder, name).with_context(|| {
            format!(
                "git knows no revision `{name}` at {}; name one, or give two paths",
                path.display()
            )
        })?;
        let shell = Shell::new()?;
        shell.change_dir(folder);
        let listing = cmd!(shell, "git ls-tree -r -z --name-only {commit} -- {scope}").read()?;
        let (folder, scope) = (folder.to_owned(), scope.to_owned());
        let stored = paths(&listing).filter(|file| *file == scope || is_listed(file)).collect();
        Ok(Self { folder, name: name.to_owned(), commit, shell, scope, stored })
    }

    /// The files whose bytes may differ from the working tree's.
    pub fn changed_files(&self) -> Result<BTreeSet<PathBuf>> {
        let Self { shell, commit, scope, .. } = self;
        let mut present = vec![scope.clone()];
        if scope == Path::new(".") {
            present = below(&self.folder)?;
        }
        present.retain(|file| self.folder.join(file).exists());
        ensure!(
            !present.is_empty() || !self.stored.is_empty(),
            "neither the working tree nor `{}` has logic files there; check the path",
            self.name
        );
        let listing =
            cmd!(shell, "git diff -z --name-only --no-renames --relative {commit} -- {scope}")
                .read()?;
        let edited = paths(&listing).filter(|file| self.stored.contains(file));
        Ok(edited.chain(present.into_iter().filter(|file| !self.stored.contains(file))).collect())
    }

    pub fn read(&self, file: &Path) -> Result<Option<Source>> {
        if !self.stored.contains(file) {
            return Ok(None);
        }
        let (commit, shown) =
            (&self.commit, format!("{}:{}", self.name, self.folder.join(file).display()));
        let blob = cmd!(self.shell, "git cat-file blob {commit}:./{file}").quiet().output()?;
        let text =
            String::from_utf8(blob.stdout).with_context(|| format!("{shown} is not UTF-8"))?;
        Ok(Some(Source::new(shown, text)))
    }
}

fn paths(listing: &str) -> impl Iterator<Item = PathBuf> {
    listing.split_terminator('\0').map(PathBuf::from)
}
