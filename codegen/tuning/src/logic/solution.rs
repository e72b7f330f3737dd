//! One solution of a logic file, and when two are the same.

use std::collections::{BTreeSet, HashMap};

use rocsmith_base::yaml::{Entry, Node};

use super::data::{Difference, fingerprint, is_same};

pub(super) const INDEX: &str = "SolutionIndex";
pub(super) const PROBLEM_TYPE: &str = "ProblemType";
/// Keys that do not tell one file's solutions apart: a position, names that depend on the set that
/// a solution was run in, and its copy of the file's problem type.
pub(super) const INCIDENTAL: &[&str] =
    &[INDEX, "SolutionNameMin", "KernelNameMin", "BaseName", PROBLEM_TYPE];

/// A solution's own values, over its file's `DefaultSolution`.
#[derive(Clone, Copy)]
pub(super) struct Solution<'a> {
    pub own: &'a Node,
    pub defaults: Option<&'a Node>,
}

impl<'a> Solution<'a> {
    pub fn get(self, key: &str) -> Option<&'a Node> {
        self.own.get(key).or_else(|| self.defaults?.get(key))
    }

    pub fn entries(self) -> impl Iterator<Item = &'a Entry> {
        let defaults = self.defaults.map_or(&[][..], Node::entries).iter();
        self.own
            .entries()
            .iter()
            .chain(defaults.filter(|entry| self.own.get(entry.name()).is_none()))
    }

    fn entries_but(self, ignored: &[&str]) -> impl Iterator<Item = &'a Entry> {
        self.entries().filter(|entry| !ignored.contains(&entry.name()))
    }

    /// The node at which a message points to mean the whole solution.
    pub fn label(self) -> &'a Node {
        self.own.get(INDEX).unwrap_or(self.own)
    }

    pub fn custom_kernel(self) -> Option<&'a Node> {
        self.get("CustomKernelName").filter(|name| !name.is_null() && name.text() != Some(""))
    }

    /// In the order of the keys.
    pub fn differences(self, other: Self, ignored: &[&str]) -> Vec<Difference<'a>> {
        let entries = self.entries_but(ignored).chain(other.entries_but(ignored));
        let keys: BTreeSet<&str> = entries.map(Entry::name).collect();
        let difference = |key| match [self.get(key), other.get(key)] {
            [Some(ours), Some(theirs)] if is_same(ours, theirs) => None,
            values => Some(Difference { key, values }),
        };
        keys.into_iter().filter_map(difference).collect()
    }

    fn is_same(self, other: Self, ignored: &[&str]) -> bool {
        let is_in_other = |entry: &Entry| {
            other.get(entry.name()).is_some_and(|value| is_same(&entry.value, value))
        };
        self.entries_but(ignored).all(is_in_other)
            && self.entries_but(ignored).count() == other.entries_but(ignored).count()
    }
}

/// Numbers solutions as they are added, and finds the first that is the same as each.
pub(super) struct Pool<'a> {
    ignored: &'static [&'static str],
    solutions: Vec<Solution<'a>>,
    by_fingerprint: HashMap<u64, Vec<usize>>,
}

impl<'a> Pool<'a> {
    /// Solutions that differ only in the `ignored` keys are the same.
    pub fn new(ignored: &'static [&'static str]) -> Self {
        Self { ignored, solutions: Vec::new(), by_fingerprint: HashMap::new() }
    }

    /// Gives the number of the first solution like this one, which may be its own.
    pub fn add(&mut self, solution: Solution<'a>) -> usize {
        let number = self.solutions.len();
        self.solutions.push(solution);
        let alike =
            self.by_fingerprint.entry(fingerprint(solution.entries_but(self.ignored))).or_default();
        let is_same = |earlier: &&usize| self.solutions[**earlier].is_same(solution, self.ignored);
        match alike.iter().find(is_same) {
            Some(&first) => first,
            None => {
                alike.push(number);
                number
            }
        }
    }
}
