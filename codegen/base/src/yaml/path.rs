//! The way from a file's root to a node, such as `BenchmarkProblems[0][1].ForkParameters`.

use std::fmt;

/// A chain on the stack, which costs nothing until it is shown.
#[derive(Clone, Copy)]
pub enum KeyPath<'a> {
    Start(&'a str),
    Key(&'a KeyPath<'a>, &'a str),
    Item(&'a KeyPath<'a>, usize),
}

impl KeyPath<'_> {
    pub fn is_root(&self) -> bool {
        matches!(self, Self::Start(""))
    }
}

impl fmt::Display for KeyPath<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Start(start) => f.write_str(start),
            Self::Key(parent, key) if parent.is_root() => f.write_str(key),
            Self::Key(parent, key) => write!(f, "{parent}.{key}"),
            Self::Item(parent, index) => write!(f, "{parent}[{index}]"),
        }
    }
}
