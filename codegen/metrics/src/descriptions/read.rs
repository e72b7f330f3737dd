//! Reads and checks all the description files.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use rocsmith_base::diagnostic::Diagnostics;
use rocsmith_base::files::Files;
use rocsmith_base::source::Source;
use rocsmith_base::yaml::Shape::{Named, Text};
use rocsmith_base::yaml::{Key, Node, Others, Reader, Record, Shape};

use super::stored::Stored;
use crate::ByName;
use crate::model::Arch;
use crate::{Layout, rst};

const DESCRIPTION: Record = Record {
    what: "a description",
    keys: &[Key::new("rst", Text, "The description as reStructuredText.")],
    others: Others::Ignored,
};

type Sections = ByName<Arc<Node>>;

/// Every description file that the layout has a place for.
#[derive(Debug)]
pub struct DescriptionFiles(BTreeMap<PathBuf, Stored>);

impl DescriptionFiles {
    pub(crate) fn read(
        files: &Files,
        layout: &Layout,
        archs: &[Arch],
        found: &mut Diagnostics,
    ) -> Self {
        let paths =
            archs.iter().flat_map(|arch| [layout.descriptions_of(arch), layout.docs_of(arch)]);
        let read = |path: PathBuf| (found.keep(files.read_optional(&path)).flatten(), path);
        let sources: Vec<_> = paths.chain([layout.docs.clone()]).map(read).collect();
        let texts: Vec<Vec<&str>> = sources
            .iter()
            .map(|(source, _)| source.as_ref().map(section_texts).unwrap_or_default())
            .collect();
        let shared = SharedSections::of(texts.concat());

        let mut all = BTreeMap::new();
        for ((source, path), texts) in sources.iter().zip(&texts) {
            let read = |source| shared.assemble(texts).or_else(|| sections(source, found));
            let sections = source.as_ref().and_then(read);
            let mut stored = Stored {
                path: path.clone(),
                exists: sections.is_some(),
                sections: sections.unwrap_or_default(),
                ..Stored::default()
            };
            if layout.is_upstream {
                stored.form = stored.written_form();
            }
            all.insert(path.clone(), stored);
        }
        for arch in archs.iter().filter(|_| layout.is_upstream) {
            let Some(mut manual) = all.remove(&layout.docs_of(arch)) else { continue };
            if let Some(own) = all.get(&layout.descriptions_of(arch)) {
                manual.take_names_from(own);
            }
            all.insert(manual.path.clone(), manual);
        }
        Self(all)
    }

    /// `path` is one of the layout's.
    pub(super) fn get(&self, path: &Path) -> &Stored {
        &self.0[path]
    }
}

fn sections(source: &Source, found: &mut Diagnostics) -> Option<Sections> {
    let reader = &mut Reader::new(source, found);
    let mut root = reader.document()?;
    reader.check(&root, Named(&Named(&Shape::Record(&DESCRIPTION))));
    for entry in root.entries().iter().flat_map(|section| section.value.entries()) {
        if let Some(text) = entry.value.get("rst") {
            rst::check(reader, entry.name(), text, rst::Strictness::AllMarkup);
        }
    }
    let entries = std::mem::take(root.entries_mut()).into_iter();
    Some(entries.map(|entry| (entry.name().to_owned(), Arc::new(entry.value))).collect())
}

/// Faultless sections, by their text. The architectures' files are mostly copies of each other,
/// and together are larger than the panels, so each section is parsed once.
struct SharedSections<'a>(foldhash::HashMap<&'a str, Sections>);

impl<'a> SharedSections<'a> {
    fn of(mut texts: Vec<&'a str>) -> Self {
        texts.sort_unstable();
        texts.dedup();
        let read = |text| {
            let mut found = Diagnostics::default();
            let sections = sections(&Source::new("", text), &mut found)?;
            found.is_empty().then_some((text, sections))
        };
        Self(texts.into_par_iter().filter_map(read).collect())
    }

    /// `None` if only the whole file can be read, or can show where its fault is.
    fn assemble(&self, texts: &[&str]) -> Option<Sections> {
        let mut all = Sections::default();
        for text in texts {
            for (name, section) in self.0.get(text)? {
                if all.insert(name.clone(), Arc::clone(section)).is_some() {
                    return None;
                }
            }
        }
        Some(all)
    }
}

/// The file, cut before each line that begins with a letter, up to any mark of a document.
fn section_texts(source: &Source) -> Vec<&str> {
    let text = source.body();
    let (mut pieces, mut start) = (Vec::new(), 0);
    for (at, _) in text.match_indices('\n') {
        match text.as_bytes().get(at + 1) {
            Some(b'-' | b'.') => break,
            Some(first) if first.is_ascii_alphabetic() => {
                pieces.push(&text[start..=at]);
                start = at + 1;
            }
            _ => {}
        }
    }
    pieces.push(&text[start..]);
    pieces
}
