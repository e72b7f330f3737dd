//! Reading YAML whose shape has been checked, so that no read can fail.

use rocsmith_base::lex::Name;
use rocsmith_base::source::{Place, Source};
use rocsmith_base::yaml::Node;

use super::form::is_absent;

#[derive(Clone, Copy)]
pub struct At<'a> {
    pub source: &'a Source,
    pub node: &'a Node,
}

impl<'a> At<'a> {
    fn to(self, node: &'a Node) -> Self {
        Self { node, ..self }
    }

    pub fn get(self, key: &str) -> Option<Self> {
        self.node.get(key).filter(|node| !is_absent(node)).map(|node| self.to(node))
    }

    /// A key's value, or else this node. That suits a required key, the place to report an
    /// absent one, and the name of an entry that may be a bare string.
    pub fn key(self, key: &str) -> Self {
        self.get(key).unwrap_or(self)
    }

    pub fn place(self) -> Place {
        let span = self.node.span;
        self.source.at(span.start..span.end.min(self.source.line_end(span.start)))
    }

    pub fn name(self) -> Name {
        Name { text: self.node.text().unwrap_or_default().to_owned(), place: self.place() }
    }

    pub fn text(self, key: &str) -> Option<Name> {
        self.get(key).map(Self::name)
    }

    pub fn flag(self, key: &str) -> Option<bool> {
        self.get(key)?.node.as_bool()
    }

    pub fn is(self, key: &str) -> bool {
        self.flag(key) == Some(true)
    }

    pub fn int(self, key: &str) -> Option<i64> {
        self.get(key)?.node.as_int()
    }

    pub fn items(self, key: &str) -> impl Iterator<Item = Self> + use<'a> {
        self.node.get(key).map(Node::items).unwrap_or_default().iter().map(move |it| self.to(it))
    }

    pub fn names(self, key: &str) -> Vec<Name> {
        self.items(key).map(Self::name).collect()
    }

    pub fn entries(self, key: &str) -> impl Iterator<Item = (Name, Self)> + use<'a> {
        let entries = self.node.get(key).map(Node::entries).unwrap_or_default();
        entries.iter().map(move |entry| (self.to(&entry.key).name(), self.to(&entry.value)))
    }
}
