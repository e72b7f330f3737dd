//! The record of what rocsmith wrote into a folder, which tells its text from a person's.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use rocsmith_base::diagnostic::{Diagnostic, Diagnostics};
use rocsmith_base::files::Files;
use rocsmith_base::lex::{self, Kind};
use serde::{Deserialize, Serialize};

use crate::banner;
use crate::emit::Output;
use crate::model::Op;
use crate::rules::NOT_OURS;

pub const MANIFEST: &str = ".rocsmith-hipdnn.json";
const VERSION: u32 = 1;

/// Whose text a command may replace.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overwrite {
    OnlyOurs,
    Anything,
}

#[derive(Default, Serialize, Deserialize)]
struct Stored {
    version: u32,
    files: BTreeMap<String, Written>,
    /// Digests of the entries put into shared files.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    entries: BTreeMap<String, String>,
    /// The positions and numbers in each table and enum, as they were last integrated.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    layouts: BTreeMap<String, Vec<String>>,
}

#[derive(Serialize, Deserialize)]
struct Written {
    op: String,
    sha256: String,
    /// The digest of the banner that was set at the time, unless that was AMD's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    banner: Option<String>,
}

impl Written {
    /// A schema's digest may also be of its whole text, whatever its banner.
    fn describes(&self, text: &str) -> bool {
        self.sha256 == file_digest(text) || self.sha256 == digest(text)
    }
}

/// The record of one folder, open for writing to that folder.
pub struct Manifest {
    folder: PathBuf,
    overwrite: Overwrite,
    stored: Stored,
    refused: Diagnostics,
}

/// Running clang-format is not an edit, so what it changes does not count: white space, the order
/// of includes, and where a comment or a string is broken.
fn digest(text: &str) -> String {
    let (mut includes, rest): (Vec<_>, Vec<_>) =
        lex::tokens(text).into_iter().partition(|token| token.text.starts_with("#include"));
    includes.sort_by_key(|include| include.text);
    let mut kept = lex::squeezed(&includes);
    for run in rest.chunk_by(|a, b| (a.kind == Kind::Comment) == (b.kind == Kind::Comment)) {
        let markers: &[char] = if run[0].kind == Kind::Comment { &['/', '*', '<'] } else { &[] };
        let text = lex::squeezed(run);
        kept.extend(text.chars().filter(|c| !c.is_whitespace() && !markers.contains(c)));
    }
    rocsmith_base::digest::sha256(kept)
}

/// Every file is taken to have AMD's banner, so that its own does not count.
fn file_digest(text: &str) -> String {
    digest(&format!("{}{}", banner::AMD, banner::split(text).1))
}

fn banner_digest(text: &str) -> Option<String> {
    Some(digest(text)).filter(|own| *own != digest(banner::AMD))
}

/// The banner that a file should have. One that a person put there gives way only to a new setting.
fn banner_for<'a>(setting: &'a str, old: Option<&'a str>, known: Option<&Written>) -> &'a str {
    let Some((theirs, rest)) = old.map(banner::split) else { return setting };
    let recorded = known.and_then(|known| known.banner.clone());
    let is_persons = banner::is_marked(rest) && banner_digest(theirs) != recorded;
    let is_new = !setting.is_empty() && banner_digest(setting) != recorded;
    if is_persons && !is_new { theirs } else { setting }
}

impl Manifest {
    pub fn read(files: &Files, folder: &Path, overwrite: Overwrite) -> Result<Self, Diagnostic> {
        let source = files.read_optional(folder.join(MANIFEST))?;
        let stored = source
            .map(|source| rocsmith_base::json::parse_versioned(&source, VERSION))
            .transpose()?;
        let (stored, folder) = (stored.unwrap_or_default(), folder.to_owned());
        Ok(Self { folder, overwrite, stored, refused: Diagnostics::default() })
    }

    /// Writes a file. One that is not ours is written too, for the diff, but [`Self::write`] fails.
    pub fn place(&mut self, files: &mut Files, op: &Op, output: &Output, setting: &str) {
        let path = self.folder.join(&output.path);
        let source = self.refused.keep(files.read_optional(&path)).flatten();
        let old = source.as_ref().map(|source| source.body());
        let known = self.stored.files.remove(&output.path);
        // A schema is copied with the banner that it has.
        let takes_banner = banner::is_marked(&output.text);
        let banner = if takes_banner { banner_for(setting, old, known.as_ref()) } else { "" };
        let mut record = Written {
            op: op.name.to_string(),
            sha256: file_digest(&output.text),
            banner: banner_digest(setting).filter(|_| takes_banner),
        };
        if let Some(old) = old.filter(|old| file_digest(old) == record.sha256) {
            // A file that several ops share stays with the first.
            record.op = known.map_or(record.op, |known| known.op);
            let (old_banner, rest) = banner::split(old);
            if takes_banner && digest(old_banner) != digest(banner) {
                files.mark_generated(&path);
                files.regenerate(path, &format!("{banner}{rest}"));
            }
        } else {
            match (old, &known) {
                (None, None) => files.mark_generated(&path),
                (Some(old), Some(known)) if known.describes(old) => files.mark_generated(&path),
                (Some(_), _) if self.overwrite == Overwrite::OnlyOurs => {
                    self.refused.push(not_ours(&path, output, known.is_some()));
                }
                _ => {}
            }
            files.regenerate(path, &format!("{banner}{}", output.text));
        }
        self.stored.files.insert(output.path.clone(), record);
    }

    pub fn wrote(&self, path: &str) -> bool {
        self.stored.files.contains_key(path)
    }

    pub(crate) fn wrote_for(&self, op: &Op, path: &str) -> bool {
        self.stored.files.get(path).is_some_and(|written| written.op == op.name.text)
    }

    /// Whether a file that now reads `text` is as rocsmith left it.
    pub(crate) fn is_file_unedited(&self, path: &str, text: &str) -> bool {
        self.stored.files.get(path).is_some_and(|written| written.describes(text))
    }

    /// Leaves a file to a person from now on.
    pub(crate) fn forget(&mut self, path: &str) {
        self.stored.files.remove(path);
    }

    /// Forgets each file, given with its op, that is not to be kept. An unedited one is removed.
    pub fn prune(&mut self, files: &mut Files, keep: impl Fn(&str, &str) -> bool) {
        self.stored.files.retain(|name, written| {
            let is_kept = keep(name, &written.op);
            let is_inside = Path::new(name)
                .components()
                .all(|component| matches!(component, Component::Normal(_)));
            let path = self.folder.join(name);
            if !is_kept
                && is_inside
                && files.read(&path).is_ok_and(|source| written.describes(source.body()))
            {
                files.mark_generated(&path);
                files.remove(path);
            }
            is_kept
        });
    }

    pub(crate) fn is_forced(&self) -> bool {
        self.overwrite == Overwrite::Anything
    }

    /// Whether rocsmith put this entry into its shared file, whatever became of it.
    pub(crate) fn added(&self, entry: &str) -> bool {
        self.stored.entries.contains_key(entry)
    }

    /// Whether an entry that now reads `code` is as rocsmith left it.
    pub(crate) fn is_unedited(&self, entry: &str, code: &str) -> bool {
        self.stored.entries.get(entry) == Some(&digest(code))
    }

    pub fn record(&mut self, entry: String, code: &str) {
        self.stored.entries.insert(entry, digest(code));
    }

    /// A type's layout as it was last integrated.
    pub(crate) fn layout(&self, name: &str) -> &[String] {
        self.stored.layouts.get(name).map_or(&[], Vec::as_slice)
    }

    /// Records a type's layout, and returns the first fact that it has lost without excuse.
    pub(crate) fn lost_from_layout(
        &mut self,
        name: &str,
        facts: Vec<String>,
        excused: &[String],
    ) -> Option<String> {
        let old = self.stored.layouts.insert(name.to_owned(), facts.clone())?;
        old.into_iter().find(|fact| !facts.contains(fact) && !excused.contains(fact))
    }

    pub fn write(mut self, files: &mut Files) -> Result<(), Diagnostics> {
        self.refused.into_result()?;
        self.stored.version = VERSION;
        files.mark_generated(self.folder.join(MANIFEST));
        files.regenerate(self.folder.join(MANIFEST), &rocsmith_base::json::pretty(&self.stored));
        Ok(())
    }
}

fn not_ours(path: &Path, output: &Output, was_ours: bool) -> Diagnostic {
    let why = if was_ours { "was edited by hand" } else { "is not rocsmith's" };
    let replace = "delete the file, or give the `hipdnn` command `--force`";
    let help = match output.part {
        Some(part) => {
            format!("to keep it, add `hand_written: [{part}]` to the config; or {replace}")
        }
        None => replace.to_owned(),
    };
    NOT_OURS.in_file(path, format!("{} {why}", path.display())).with_help(help)
}
