//! Making and changing trees, for [`super::emit`] and [`super::splice`] to write.

use super::{Entry, Node, Scalar, Style, Value};
use crate::source::Span;

impl Node {
    fn made(value: Value, style: Style) -> Self {
        Self { value, span: Span::default(), style }
    }

    /// Text that stays text, even if it looks like a number.
    pub fn string(text: impl Into<String>) -> Self {
        Self::made(Value::Scalar(text.into()), Style::Quoted)
    }

    /// A scalar that means what it would if typed without quotes.
    pub fn plain(text: impl ToString) -> Self {
        Self::made(Value::Scalar(text.to_string()), Style::Plain)
    }

    pub fn null() -> Self {
        Self::plain("null")
    }

    pub fn list(items: impl IntoIterator<Item = Node>) -> Self {
        Self::made(Value::List(items.into_iter().collect()), Style::Block)
    }

    pub fn map<K: Into<String>>(entries: impl IntoIterator<Item = (K, Node)>) -> Self {
        let entry = |(key, value)| Entry { key: Node::string(key), value };
        Self::made(Value::Map(entries.into_iter().map(entry).collect()), Style::Block)
    }

    pub fn empty_map() -> Self {
        Self::made(Value::Map(Vec::new()), Style::Block)
    }

    pub fn get_mut(&mut self, key: &str) -> Option<&mut Node> {
        match &mut self.value {
            Value::Map(entries) => {
                entries.iter_mut().find(|entry| entry.name() == key).map(|entry| &mut entry.value)
            }
            _ => None,
        }
    }

    pub fn items_mut(&mut self) -> &mut Vec<Node> {
        if self.as_list().is_none() {
            *self = Self::list([]);
        }
        let Value::List(items) = &mut self.value else { unreachable!("made a list above") };
        items
    }

    /// Anything but a mapping, such as null, first becomes an empty one.
    pub fn entries_mut(&mut self) -> &mut Vec<Entry> {
        if self.as_map().is_none() {
            *self = Self::empty_map();
        }
        let Value::Map(entries) = &mut self.value else { unreachable!("made a mapping above") };
        entries
    }

    /// The value at `key`, which is appended as null if absent.
    pub fn slot(&mut self, key: &str) -> &mut Node {
        let entries = self.entries_mut();
        let index = entries.iter().position(|entry| entry.name() == key).unwrap_or(entries.len());
        if index == entries.len() {
            entries.push(Entry { key: Node::string(key), value: Node::null() });
        }
        &mut entries[index].value
    }

    pub fn remove(&mut self, key: &str) -> Option<Node> {
        let index = self.entries().iter().position(|entry| entry.name() == key)?;
        Some(self.entries_mut().remove(index).value)
    }

    /// Gives an entry a new key, in the same position. False if there is no such entry.
    pub fn rename(&mut self, key: &str, new_key: &str) -> bool {
        let index = self.entries().iter().position(|entry| entry.name() == key);
        index.map(|index| self.entries_mut()[index].key = Node::string(new_key)).is_some()
    }

    /// Equality that overlooks the order of keys and the spacing within text.
    pub fn resembles(&self, other: &Node) -> bool {
        match (&self.value, &other.value) {
            (Value::List(ours), Value::List(theirs)) => {
                ours.len() == theirs.len() && ours.iter().zip(theirs).all(|(a, b)| a.resembles(b))
            }
            (Value::Map(ours), Value::Map(theirs)) => {
                let is_in_other = |entry: &Entry| {
                    other.get(entry.name()).is_some_and(|value| value.resembles(&entry.value))
                };
                ours.len() == theirs.len() && ours.iter().all(is_in_other)
            }
            _ => match (self.scalar(), other.scalar()) {
                (Some(Scalar::Text(a)), Some(Scalar::Text(b))) => {
                    a.split_whitespace().eq(b.split_whitespace())
                }
                _ => self == other,
            },
        }
    }
}
