//! Typed access to a YAML tree that records each mistake and carries on.

use super::{Entry, MISSING_KEY, Node, UNKNOWN_KEY, WRONG_TYPE};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::source::{Place, Source};
use crate::suggest::did_you_mean;

/// Each method gives the value, or `None` once it has reported why not.
pub struct Reader<'a> {
    pub source: &'a Source,
    pub diagnostics: &'a mut Diagnostics,
}

impl<'a> Reader<'a> {
    pub fn new(source: &'a Source, diagnostics: &'a mut Diagnostics) -> Self {
        Self { source, diagnostics }
    }

    /// Parses the file, with duplicate keys as errors.
    pub fn document(&mut self) -> Option<Node> {
        let document = self.diagnostics.keep(super::parse(self.source))?;
        self.diagnostics.extend(document.duplicates);
        Some(document.root)
    }

    /// A node's first line: enough to find it, without underlining a whole block.
    pub fn place(&self, node: &Node) -> Place {
        self.source.first_line_of(node.span)
    }

    pub fn report(&mut self, diagnostic: Diagnostic) {
        self.diagnostics.push(diagnostic);
    }

    pub fn expect<T>(&mut self, node: &Node, expected: &str, value: Option<T>) -> Option<T> {
        if value.is_none() {
            self.report(
                WRONG_TYPE.at(
                    self.place(node),
                    format!("expected {expected}, found {}", node.describe()),
                ),
            );
        }
        value
    }

    /// Any scalar but null, as written.
    pub fn text<'n>(&mut self, node: &'n Node) -> Option<&'n str> {
        self.expect(node, "text", node.text().filter(|_| !node.is_null()))
    }

    pub fn boolean(&mut self, node: &Node) -> Option<bool> {
        self.expect(node, "`true` or `false`", node.as_bool())
    }

    pub fn integer<T: TryFrom<i64>>(&mut self, node: &Node) -> Option<T> {
        let value = self.expect(node, "a whole number", node.as_int())?;
        let expected = if value < 0 { "a number that is not negative" } else { "a smaller number" };
        self.expect(node, expected, T::try_from(value).ok())
    }

    pub fn float(&mut self, node: &Node) -> Option<f64> {
        self.expect(node, "a number", node.as_float())
    }

    /// Null counts as empty.
    pub fn list<'n>(&mut self, node: &'n Node) -> Option<&'n [Node]> {
        self.expect(node, "a list", node.as_list().or(node.is_null().then_some(&[])))
    }

    /// Null counts as empty.
    pub fn map<'n>(&mut self, node: &'n Node) -> Option<&'n [Entry]> {
        self.expect(node, "a mapping", node.as_map().or(node.is_null().then_some(&[])))
    }

    /// The value that `choices` pairs with the node's text.
    pub fn choice<T: Clone>(
        &mut self,
        node: &Node,
        what: &str,
        choices: &[(&str, T)],
    ) -> Option<T> {
        let text = self.text(node)?;
        let chosen = choices.iter().find(|(name, _)| *name == text);
        if chosen.is_none() {
            let help = did_you_mean(text, choices.iter().map(|(name, _)| *name));
            self.report(
                WRONG_TYPE.at(self.place(node), format!("unknown {what} `{text}`")).with_help(help),
            );
        }
        chosen.map(|(_, value)| value.clone())
    }

    /// A mapping with fixed keys; any other key is reported. `what` is a noun such as "a panel".
    pub fn fields<'n>(
        &mut self,
        node: &'n Node,
        what: &'n str,
        keys: &[&str],
    ) -> Option<Fields<'n>> {
        let is_unknown =
            |entry: &&Entry| !keys.contains(&entry.name()) && !entry.value.holds_only_anchors();
        for entry in self.map(node)?.iter().filter(is_unknown) {
            let found = UNKNOWN_KEY
                .at(self.place(&entry.key), format!("unknown key `{}` in {what}", entry.name()));
            self.report(found.with_help(did_you_mean(entry.name(), keys.iter().copied())));
        }
        Some(Fields { node, what })
    }
}

#[derive(Clone, Copy)]
pub struct Fields<'n> {
    pub node: &'n Node,
    what: &'n str,
}

impl<'n> Fields<'n> {
    /// A null value counts as absent.
    pub fn optional(&self, key: &str) -> Option<&'n Node> {
        self.node.get(key).filter(|value| !value.is_null())
    }

    pub fn required(&self, reader: &mut Reader<'_>, key: &str) -> Option<&'n Node> {
        let value = self.node.get(key);
        if value.is_none() {
            let found = MISSING_KEY
                .at(reader.place(self.node), format!("{} needs the key `{key}`", self.what));
            reader.report(found.with_help(format!("add `{key}:` to this mapping")));
        }
        value
    }
}
