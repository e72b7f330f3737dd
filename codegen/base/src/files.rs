//! A folder's files, with edits held in memory on top.
//!
//! Every job reads through [`Files`] and "writes" into it. That gives one record of what was
//! read, lets a plan be checked before it touches the disk, and makes the plan [`Files::edits`].

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::io::{self, Read as _};
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::limits::{MAX_FILE_BYTES, TOO_LARGE};
use crate::source::Source;
use crate::yaml::{self, Node};

crate::rules! {
/// A file or folder cannot be read.
///
/// It is missing, its permissions forbid reading, or it is not a regular file. Relative paths
/// in rocsmith.toml start at the project's root.
UNREADABLE = Error "R001";
/// A file is not UTF-8 text.
///
/// Save it as UTF-8. A byte-order mark and CRLF line endings are fine.
NOT_UTF8 = Error "R002";
}

/// One file's change. `None` is a file that does not exist.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub path: PathBuf,
    pub before: Option<String>,
    pub after: Option<String>,
    /// Whether `before` is provably what rocsmith wrote, so that replacing it loses nothing.
    pub was_generated: bool,
}

/// A clone shares what was read from disk, and has its own edits.
#[derive(Clone, Debug)]
pub struct Files {
    root: PathBuf,
    disk: Arc<Mutex<Seen>>,
    pending: BTreeMap<PathBuf, Option<Source>>,
    generated: BTreeSet<PathBuf>,
}

/// Each file is read once, so that a run sees one version of it.
#[derive(Debug, Default)]
struct Seen {
    files: BTreeMap<PathBuf, Option<Source>>,
    /// The folders that were listed, and the paths that were only looked for.
    probed: BTreeSet<PathBuf>,
    /// Faultless YAML trees, by their text.
    trees: HashMap<Text, Arc<Node>>,
}

/// A source, compared by its text alone.
#[derive(Debug)]
struct Text(Source);

impl PartialEq for Text {
    fn eq(&self, other: &Self) -> bool {
        self.0.text() == other.0.text()
    }
}

impl Eq for Text {}

impl std::hash::Hash for Text {
    fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
        // The length and the end tell nearly all files apart, and equality settles the rest.
        let bytes = self.0.text().as_bytes();
        (bytes.len(), &bytes[bytes.len().saturating_sub(256)..]).hash(hasher);
    }
}

impl Files {
    pub fn new(root: impl Into<PathBuf>) -> Self {
        Self {
            root: root.into(),
            disk: Arc::default(),
            pending: BTreeMap::new(),
            generated: BTreeSet::new(),
        }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Paths are relative to the root, or absolute.
    pub fn read(&self, path: impl AsRef<Path>) -> Result<Source, Diagnostic> {
        let path = path.as_ref();
        self.read_optional(path)?.ok_or_else(|| missing(&self.key(path)))
    }

    pub fn read_optional(&self, path: impl AsRef<Path>) -> Result<Option<Source>, Diagnostic> {
        let path = self.key(path.as_ref());
        match self.pending.get(&path) {
            Some(pending) => Ok(pending.clone()),
            None => self.on_disk(&path),
        }
    }

    /// Reads a file from disk without keeping it, for one of many that are large.
    pub fn read_large(&self, path: &Path, max_bytes: u64) -> Result<Source, Diagnostic> {
        let path = self.key(path);
        self.seen().probed.insert(path.clone());
        read_text(&self.root.join(&path), &path, max_bytes)?.ok_or_else(|| missing(&path))
    }

    /// A file's YAML tree, which it shares with any other of the same text. Many of one
    /// architecture's panels are copies of another's, and the workflow reads each several times.
    pub fn parse_yaml(&self, source: &Source, found: &mut Diagnostics) -> Option<Arc<Node>> {
        let text = Text(source.clone());
        if let Some(tree) = self.seen().trees.get(&text) {
            return Some(Arc::clone(tree));
        }
        let document = found.keep(yaml::parse(source))?;
        let tree = Arc::new(document.root);
        if document.duplicates.is_empty() {
            self.seen().trees.insert(text, Arc::clone(&tree));
        }
        found.extend(document.duplicates);
        Some(tree)
    }

    pub fn is_file(&self, path: impl AsRef<Path>) -> bool {
        let path = self.key(path.as_ref());
        self.seen().probed.insert(path.clone());
        self.pending.get(&path).map_or_else(|| self.root.join(&path).is_file(), Option::is_some)
    }

    pub fn is_folder(&self, path: impl AsRef<Path>) -> bool {
        let path = self.key(path.as_ref());
        self.seen().probed.insert(path.clone());
        let holds = |file: &PathBuf| file.starts_with(&path) && *file != path;
        self.root.join(&path).is_dir()
            || self.pending.iter().any(|(file, text)| text.is_some() && holds(file))
    }

    /// The entries of a folder in name order, less hidden ones. A missing folder has none.
    pub fn list(&self, folder: impl AsRef<Path>) -> Result<Vec<PathBuf>, Diagnostic> {
        let folder = self.key(folder.as_ref());
        self.seen().probed.insert(folder.clone());
        let mut paths = BTreeSet::new();
        match std::fs::read_dir(self.root.join(&folder)) {
            Ok(entries) => {
                for entry in entries {
                    let entry = entry.map_err(|error| unreadable(&folder, &error))?;
                    paths.insert(folder.join(entry.file_name()));
                }
            }
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            Err(error) => return Err(unreadable(&folder, &error)),
        }
        let inside = self.pending.range(folder.clone()..);
        for (path, text) in inside.take_while(|(path, _)| path.starts_with(&folder)) {
            let child = path.strip_prefix(&folder).ok().and_then(|rest| rest.iter().next());
            match (child, text) {
                (Some(child), Some(_)) => paths.insert(folder.join(child)),
                _ => paths.remove(path),
            };
        }
        Ok(paths.into_iter().filter(|path| !file_name(path).starts_with('.')).collect())
    }

    /// The entries of a folder whose extension is one of `extensions`.
    pub fn list_with(
        &self,
        folder: impl AsRef<Path>,
        extensions: &[&str],
    ) -> Result<Vec<PathBuf>, Diagnostic> {
        let mut paths = self.list(folder)?;
        paths.retain(|path| {
            extensions.iter().any(|wanted| path.extension() == Some(wanted.as_ref()))
        });
        Ok(paths)
    }

    pub fn write(&mut self, path: impl AsRef<Path>, text: impl Into<String>) {
        let path = self.key(path.as_ref());
        self.pending.insert(path.clone(), Some(Source::new(path, text)));
    }

    /// Writes generated text in the line endings and byte-order mark that the file has now.
    pub fn regenerate(&mut self, path: impl AsRef<Path>, text: &str) {
        let text = match self.read_optional(&path) {
            Ok(Some(old)) => {
                let mark = &old.text()[..old.body_start()];
                format!("{mark}{}", text.replace("\r\n", "\n").replace('\n', old.newline()))
            }
            // An unreadable file is reported by `edits`.
            Ok(None) | Err(_) => text.to_owned(),
        };
        self.write(path, text);
    }

    /// Makes a YAML file hold `tree`: in place if it exists, and afresh if not.
    pub fn write_yaml(&mut self, path: &Path, tree: &Node) -> Result<(), Diagnostic> {
        let text = match self.read_optional(path)? {
            Some(source) => yaml::splice(&source, &yaml::parse(&source)?.root, tree)?,
            None => yaml::emit(tree),
        };
        self.write(path, text);
        Ok(())
    }

    /// Records that the file on disk is provably what rocsmith wrote.
    pub fn mark_generated(&mut self, path: impl AsRef<Path>) {
        self.generated.insert(self.key(path.as_ref()));
    }

    pub fn remove(&mut self, path: impl AsRef<Path>) {
        self.pending.insert(self.key(path.as_ref()), None);
    }

    /// What differs from the disk, in path order.
    pub fn edits(&self) -> Result<Vec<Edit>, Diagnostic> {
        let text = |source: &Option<Source>| source.as_ref().map(|source| source.text().to_owned());
        let mut edits = Vec::new();
        for (path, after) in &self.pending {
            let before = self.on_disk(path)?;
            if before != *after {
                edits.push(Edit {
                    path: path.clone(),
                    before: text(&before),
                    after: text(after),
                    was_generated: self.generated.contains(path),
                });
            }
        }
        Ok(edits)
    }

    /// Every file and folder that was asked for, whether or not it exists.
    pub fn inputs(&self) -> Vec<PathBuf> {
        let seen = self.seen();
        seen.files.keys().chain(&seen.probed).map(|path| self.root.join(path)).collect()
    }

    fn seen(&self) -> MutexGuard<'_, Seen> {
        self.disk.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn on_disk(&self, path: &Path) -> Result<Option<Source>, Diagnostic> {
        if let Some(known) = self.seen().files.get(path) {
            return Ok(known.clone());
        }
        let source = read_text(&self.root.join(path), path, MAX_FILE_BYTES)?;
        Ok(self.seen().files.entry(path.to_owned()).or_insert(source).clone())
    }

    /// One spelling per file: relative to the root where it is inside, without `.` or `a/..`.
    fn key(&self, path: &Path) -> PathBuf {
        let mut key = PathBuf::new();
        for component in path.strip_prefix(&self.root).unwrap_or(path).components() {
            match component {
                Component::CurDir => {}
                Component::ParentDir
                    if key.file_name().is_some() && !self.root.join(&key).is_symlink() =>
                {
                    key.pop();
                }
                other => key.push(other),
            }
        }
        key
    }
}

/// The last part of a path, or `""` if it has none or is not UTF-8.
pub fn file_name(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

/// Reads a file that is named on the command line rather than found in a project.
pub fn read_source(path: &Path, max_bytes: u64) -> Result<Source, Diagnostic> {
    read_text(path, path, max_bytes)?.ok_or_else(|| missing(path))
}

/// Like [`read_source`], for a file that may not be UTF-8.
pub fn read_bytes(path: &Path, max_bytes: u64) -> Result<Vec<u8>, Diagnostic> {
    read_file(path, path, max_bytes)?.ok_or_else(|| missing(path))
}

fn read_text(path: &Path, shown: &Path, max_bytes: u64) -> Result<Option<Source>, Diagnostic> {
    read_file(path, shown, max_bytes)?.map(|bytes| decode(shown, bytes)).transpose()
}

fn read_file(path: &Path, shown: &Path, max_bytes: u64) -> Result<Option<Vec<u8>>, Diagnostic> {
    // Opening a FIFO would block, so the kind of file is checked first.
    let metadata = match path.metadata() {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        other => other.map_err(|error| unreadable(shown, &error))?,
    };
    if !metadata.is_file() {
        let message = format!("{} is not a regular file", shown.display());
        return Err(UNREADABLE.in_file(shown, message).with_help("name a file instead"));
    }
    if metadata.len() > max_bytes {
        let message =
            format!("the file has {} bytes; the limit is {} MiB", metadata.len(), max_bytes >> 20);
        return Err(TOO_LARGE
            .in_file(shown, message)
            .with_help("check that it is the right file, or split it"));
    }
    let mut bytes = Vec::with_capacity(metadata.len() as usize + 1);
    std::fs::File::open(path)
        .and_then(|file| file.take(max_bytes).read_to_end(&mut bytes))
        .map_err(|error| unreadable(shown, &error))?;
    Ok(Some(bytes))
}

fn decode(path: &Path, bytes: Vec<u8>) -> Result<Source, Diagnostic> {
    let help = "save the file as UTF-8, not as UTF-16 or in a Windows code page";
    String::from_utf8(bytes).map(|text| Source::new(path, text)).map_err(|error| {
        let at = error.utf8_error().valid_up_to();
        let place = Source::new(path, String::from_utf8_lossy(error.as_bytes())).at(at..at);
        NOT_UTF8
            .at(place, format!("byte 0x{:02x} is not UTF-8", error.as_bytes()[at]))
            .with_help(help)
    })
}

fn missing(path: &Path) -> Diagnostic {
    UNREADABLE
        .in_file(path, format!("{} does not exist", path.display()))
        .with_help("check the path")
}

fn unreadable(path: &Path, error: &io::Error) -> Diagnostic {
    UNREADABLE
        .in_file(path, format!("cannot read {}: {error}", path.display()))
        .with_help("check the path and its permissions")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn edits_show_in_reads_and_listings_and_unchanged_files_are_no_edits() {
        let root = tempfile::tempdir().unwrap();
        for name in ["kept", "gone"] {
            std::fs::write(root.path().join(name), "\u{feff}old\r\n").unwrap();
        }
        let mut files = Files::new(root.path());
        files.regenerate("kept", "old\n");
        files.remove("./gone");
        files.write("new/file", "text");

        assert_eq!(files.list("").unwrap(), [Path::new("kept"), Path::new("new")]);
        assert_eq!(files.read(root.path().join("new/../new/file")).unwrap().text(), "text");
        let edited: Vec<_> = files.edits().unwrap().into_iter().map(|edit| edit.path).collect();
        assert_eq!(edited, [Path::new("gone"), Path::new("new/file")]);
    }

    #[test]
    fn other_encodings_are_named() {
        let message =
            |bytes: &[u8]| decode(Path::new("a"), bytes.to_vec()).unwrap_err().to_string();
        assert!(message(b"\xff\xfea\0").contains("UTF-16"));
        assert!(message(b"a: 1\nb: caf\xe9\n").contains("a:2:7"));
    }
}
