//! One description file as it stands.

use std::path::PathBuf;
use std::sync::Arc;

use rocsmith_base::yaml::Node;

use crate::ByName;
use crate::rst;

/// Where an entry is in any of the files: its section and its metric's name.
pub(super) type Key<'a> = (&'a str, &'a str);

/// Which fields an architecture's own file has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Form {
    /// `panel_unit` beside `plain`, `rst` and `unit`.
    #[default]
    Rocsmith,
    /// Upstream's later one, whose `unit` always follows the panel.
    WithPlain,
    /// Upstream's first, with only `rst` and `unit`.
    WithoutPlain,
}

/// A description file, which is empty if it does not exist.
#[derive(Debug, Default)]
pub(super) struct Stored {
    pub path: PathBuf,
    pub exists: bool,
    pub form: Form,
    /// Each is a mapping from metric names to their fields. Files share those that are the same.
    pub sections: ByName<Arc<Node>>,
    /// Section and metric names as `sections` has them, and as the file does.
    pub short_names: Vec<ShortName>,
}

/// A name that upstream's manual gives without its last words in brackets.
#[derive(Debug)]
pub(super) struct ShortName {
    /// The section, if the name is a metric's.
    section: Option<String>,
    full: String,
    short: String,
}

impl Stored {
    pub fn entry(&self, (section, name): Key) -> Option<&Node> {
        self.sections.get(section)?.get(name)
    }

    pub fn field(&self, key: Key, field: &str) -> Option<&str> {
        text_of(self.entry(key)?, field)
    }

    pub fn keys(&self) -> impl Iterator<Item = Key<'_>> {
        self.sections.iter().flat_map(|(section, entries)| {
            entries.entries().iter().map(move |entry| (&**section, entry.name()))
        })
    }

    /// The form of a file in upstream's tree, by its fields.
    pub fn written_form(&self) -> Form {
        let entries = || self.sections.values().flat_map(|section| section.entries());
        let has = |field: &str| entries().any(|entry| entry.value.get(field).is_some());
        if has("panel_unit") || entries().next().is_none() {
            Form::Rocsmith
        } else if has("plain") {
            Form::WithPlain
        } else {
            Form::WithoutPlain
        }
    }

    /// Whether `text` is the default for `field`, by what this file knows of the panel.
    pub fn gave(&self, key: Key, field: &str, text: &str) -> bool {
        match (field, self.form) {
            ("rst", _) => self
                .field(key, "plain")
                .is_some_and(|plain| same_words(&rst::from_plain(plain), text)),
            (_, Form::WithPlain) => self.field(key, "unit") == Some(text),
            _ => self.field(key, "panel_unit") == Some(text),
        }
    }

    /// The text here, unless it is a default that one of the `records` gave and none keeps as
    /// someone's work. The shared manual's may date from when another architecture led.
    pub fn hand_written(&self, records: &[&Self], key: Key, field: &str) -> Option<&str> {
        let text = self.field(key, field)?;
        let gave = |record: &&Self| record.gave(key, field, text);
        let keeps = |record: &&Self| {
            record.field(key, field).is_some_and(|own| same_words(own, text)) && !gave(record)
        };
        (!records.iter().any(gave) || records.iter().any(keeps)).then_some(text)
    }

    /// The file as a tree to edit.
    pub fn tree(&self) -> Node {
        Node::map(self.sections.iter().map(|(name, section)| (name, Node::clone(section))))
    }

    /// An edited tree, with the names that the file has.
    pub fn as_written(&self, mut tree: Node) -> Node {
        for ShortName { section, full, short } in self.short_names.iter().rev() {
            let parent = match section {
                Some(section) => tree.get_mut(section),
                None => Some(&mut tree),
            };
            if let Some(parent) = parent {
                parent.rename(full, short);
            }
        }
        tree
    }

    /// Gives a manual's sections and metrics the names that its architecture's `own` file has.
    pub fn take_names_from(&mut self, own: &Self) {
        for (full, entries) in &own.sections {
            if let Some(short) = shortened(full).filter(|short| !own.sections.contains_key(*short))
                && let Some(index) = self.sections.get_index_of(short)
                && self.sections.replace_index(index, full.clone()).is_ok()
            {
                self.remember(None, full, short);
            }
            for name in entries.entries().iter().map(|entry| entry.name()) {
                if let Some(short) = shortened(name).filter(|short| entries.get(short).is_none())
                    && let Some(section) = self.sections.get_mut(full)
                    && section.get(name).is_none()
                    && Arc::make_mut(section).rename(short, name)
                {
                    self.remember(Some(full), name, short);
                }
            }
        }
    }

    fn remember(&mut self, section: Option<&String>, full: &str, short: &str) {
        let (full, short) = (full.to_owned(), short.to_owned());
        self.short_names.push(ShortName { section: section.cloned(), full, short });
    }
}

fn shortened(name: &str) -> Option<&str> {
    Some(name.strip_suffix(')')?.rsplit_once(" (")?.0)
}

/// A field's text, unless it is blank.
pub(super) fn text_of<'a>(entry: &'a Node, field: &str) -> Option<&'a str> {
    let node = entry.get(field)?;
    node.text().filter(|text| !node.is_null() && !text.trim().is_empty())
}

pub(super) fn same_words(a: &str, b: &str) -> bool {
    a.trim() == b.trim() || a.split_whitespace().eq(b.split_whitespace())
}
