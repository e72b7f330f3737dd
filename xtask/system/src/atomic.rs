//! Files that appear whole or not at all, and keep the mode and owner of those that they replace.

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Write as _};
use std::os::unix::fs::{MetadataExt as _, OpenOptionsExt as _, chown, fchown};
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};
use rustix::fs::{CWD, RenameFlags, renameat_with};
use rustix::io::Errno;
use tempfile::TempPath;

/// As many as Linux follows.
const MAX_LINKS: usize = 40;
const ROOT: u32 = 0;

/// The hidden neighbour that holds the next version of `file`.
pub fn staged_path(file: &Path) -> PathBuf {
    file.with_file_name(format!(".{}.rocsmith-new", file.file_name().unwrap_or_default().display()))
}

/// New content in a hidden file, which is removed unless it is put in place.
pub struct Staged(TempPath);

impl Staged {
    /// Stages `content` in `folder`, with the mode and owner of `model` if there is one.
    pub fn new(folder: &Path, content: &[u8], model: Option<&Metadata>) -> io::Result<Self> {
        create_folders(folder)?;
        let mut names = tempfile::Builder::new();
        let file =
            names.suffix(".rocsmith-new").make_in(folder, |at| create(at, content, model))?;
        Ok(Self(file.into_temp_path()))
    }

    /// Stages the next version of `file` under a fixed name, in place of what a killed run left.
    pub(crate) fn for_file(
        file: &Path,
        content: &[u8],
        model: Option<&Metadata>,
    ) -> io::Result<Self> {
        create_folders(folder_of(file))?;
        let path = staged_path(file);
        let _ = fs::remove_file(&path);
        create(&path, content, model)?;
        Ok(Self(TempPath::try_from_path(path)?))
    }

    /// Where the content is until it is put in place.
    pub fn path(&self) -> &Path {
        &self.0
    }

    /// Gives the file its name, in one step.
    pub fn put(self, path: &Path) -> io::Result<()> {
        Ok(self.0.persist(path)?)
    }
}

/// Makes the file at `path`, or the one that it links to, hold `content`.
pub fn write(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    let content = content.as_ref();
    if holds(path, content) {
        return Ok(());
    }
    let target = follow_links(Path::new(""), path);
    Staged::new(folder_of(&target), content, target.metadata().ok().as_ref())
        .and_then(|staged| staged.put(&target))
        .with_context(|| format!("cannot write {}", path.display()))
}

/// Whether `path` is a file with exactly this content.
pub fn holds(path: &Path, content: &[u8]) -> bool {
    path.is_file() && fs::read(path).is_ok_and(|old| old == content)
}

/// Creates a file with the mode and owner of `model`, or else with its folder's owner.
pub fn create(path: &Path, content: &[u8], model: Option<&Metadata>) -> io::Result<File> {
    let mode = model.map_or(0o666, |model| model.mode() & 0o777);
    let mut file = File::options().write(true).create_new(true).mode(mode).open(path)?;
    file.write_all(content)?;
    match model {
        Some(model) => {
            // Only root may give a file away, but anyone may keep a group that they are in.
            let _ = fchown(&file, Some(model.uid()), Some(model.gid()))
                .or_else(|_| fchown(&file, None, Some(model.gid())));
            file.set_permissions(model.permissions())?;
        }
        None => give_to_folder_owner(path)?,
    }
    Ok(file)
}

/// Creates a folder and its missing parents, each with the owner of the one above it.
pub fn create_folders(folder: &Path) -> io::Result<()> {
    if folder.is_dir() {
        return Ok(());
    }
    create_folders(folder_of(folder))?;
    match fs::create_dir(folder) {
        Ok(()) => give_to_folder_owner(folder),
        Err(_) if folder.is_dir() => Ok(()),
        Err(error) => Err(error),
    }
}

/// What root leaves in a user's tree, that user could not change or remove.
fn give_to_folder_owner(path: &Path) -> io::Result<()> {
    let folder = folder_of(path).metadata()?;
    if folder.uid() != ROOT && path.metadata()?.uid() == ROOT {
        // Some network file systems refuse this even to root.
        let _ = chown(path, Some(folder.uid()), Some(folder.gid()));
    }
    Ok(())
}

/// Swaps two files in one step. Gives `false`, having done nothing, where the file system cannot.
pub fn exchange(first: &Path, second: &Path) -> io::Result<bool> {
    match renameat_with(CWD, first, CWD, second, RenameFlags::EXCHANGE) {
        Ok(()) => Ok(true),
        Err(Errno::INVAL | Errno::NOSYS | Errno::NOTSUP) => Ok(false),
        Err(error) => Err(error.into()),
    }
}

/// Renames a file, or fails with [`ErrorKind::AlreadyExists`] if the name is taken.
pub fn rename_unless_taken(from: &Path, to: &Path) -> io::Result<()> {
    match renameat_with(CWD, from, CWD, to, RenameFlags::NOREPLACE) {
        Err(Errno::INVAL | Errno::NOSYS | Errno::NOTSUP) => match to.symlink_metadata() {
            Ok(_) => Err(ErrorKind::AlreadyExists.into()),
            Err(_) => fs::rename(from, to),
        },
        result => Ok(result?),
    }
}

/// The file that `path` stands for, which need not exist. Relative paths start at `root`, and a
/// relative link gives a relative path, so the result still holds after `root` moves.
pub fn follow_links(root: &Path, path: &Path) -> PathBuf {
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        let Ok(target) = root.join(&path).read_link() else { break };
        path = path.with_file_name("").join(target);
    }
    path
}

/// The folder that holds `path`, which is `.` for a bare name.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| *parent != Path::new("")).unwrap_or(Path::new("."))
}

/// A free name beside `file` for a version of it that must not be lost.
pub fn unused_name(file: &Path) -> PathBuf {
    let mut name = file.with_added_extension("edited");
    while name.exists() {
        name.add_extension("edited");
    }
    name
}
