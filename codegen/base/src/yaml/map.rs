//! A mapping's entries: in their order, and found by name without a scan once there are many.

use std::sync::OnceLock;

use foldhash::{HashMap, HashSet};

/// Below this, scanning is quicker than hashing.
const INDEXED_FROM: usize = 32;

/// An entry that can be found by its name.
pub trait Named {
    fn name(&self) -> &str;
}

/// The entries of a mapping.
#[derive(Clone, Debug)]
pub struct Map<Entry> {
    entries: Vec<Entry>,
    index: OnceLock<Index>,
}

#[derive(Clone, Debug)]
enum Index {
    /// The names ascend, as PyYAML writes them, so a binary search finds one.
    Sorted,
    /// Boxed, since few mappings have one and each node pays its size.
    Hashed(Box<HashMap<String, usize>>),
}

impl<Entry: Named> Map<Entry> {
    pub fn position(&self, name: &str) -> Option<usize> {
        if self.entries.len() < INDEXED_FROM {
            return self.entries.iter().position(|entry| entry.name() == name);
        }
        match self.index.get_or_init(|| self.new_index()) {
            Index::Sorted => self.entries.binary_search_by(|entry| entry.name().cmp(name)).ok(),
            Index::Hashed(positions) => positions.get(name).copied(),
        }
    }

    fn new_index(&self) -> Index {
        if self.is_ascending() {
            return Index::Sorted;
        }
        let names = self.entries.iter().map(|entry| entry.name().to_owned());
        Index::Hashed(Box::new(names.zip(0..).collect()))
    }

    fn is_ascending(&self) -> bool {
        self.entries.is_sorted_by(|a, b| a.name() < b.name())
    }

    /// Whether two entries have one name.
    pub(super) fn has_repeats(&self) -> bool {
        let names = self.entries.iter().map(Named::name);
        if self.entries.len() < INDEXED_FROM {
            return names.enumerate().any(|(at, name)| self.position(name) != Some(at));
        }
        !self.is_ascending() && names.collect::<HashSet<_>>().len() < self.entries.len()
    }

    pub fn push(&mut self, entry: Entry) {
        match self.index.get_mut() {
            Some(Index::Hashed(positions)) => {
                positions.insert(entry.name().to_owned(), self.entries.len());
            }
            _ if self.entries.last().is_some_and(|last| last.name() < entry.name()) => {}
            _ => _ = self.index.take(),
        }
        self.entries.push(entry);
    }

    /// The entry at `position`, whose name must stay as it is.
    pub(crate) fn entry_mut(&mut self, position: usize) -> &mut Entry {
        &mut self.entries[position]
    }

    /// The entries, for any change.
    pub fn entries_mut(&mut self) -> &mut Vec<Entry> {
        self.index.take();
        &mut self.entries
    }
}

impl<Entry> std::ops::Deref for Map<Entry> {
    type Target = [Entry];

    fn deref(&self) -> &[Entry] {
        &self.entries
    }
}

impl<Entry> Default for Map<Entry> {
    fn default() -> Self {
        Vec::new().into()
    }
}

impl<Entry> From<Vec<Entry>> for Map<Entry> {
    fn from(entries: Vec<Entry>) -> Self {
        Self { entries, index: OnceLock::new() }
    }
}

impl<Entry: PartialEq> PartialEq for Map<Entry> {
    fn eq(&self, other: &Self) -> bool {
        self.entries == other.entries
    }
}
