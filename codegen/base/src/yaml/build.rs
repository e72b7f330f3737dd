//! Making and changing trees, for [`super::emit`] and [`super::splice`] to write.

use super::{Entry, Map, Node, Scalar, Style, Value};
use crate::source::Span;

impl Node {
    fn made(value: Value, style: Style) -> Self {
        Self { value, span: Span::default(), style, is_anchored: false }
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
        Self::made(Value::Map(Vec::from_iter(entries.into_iter().map(entry)).into()), Style::Block)
    }

    pub fn empty_map() -> Self {
        Self::made(Value::Map(Map::default()), Style::Block)
    }

    /// Data from serde as a tree.
    pub(super) fn of_data(data: serde_yaml::Value) -> Self {
        use serde_yaml::Value as Data;
        match data {
            Data::Null => Self::null(),
            Data::Bool(value) => Self::plain(value),
            Data::Number(number) => Self::plain(with_point_and_sign(number.to_string())),
            Data::String(text) => Self::string(text),
            Data::Sequence(items) => Self::list(items.into_iter().map(Self::of_data)),
            Data::Mapping(entries) => {
                let entry =
                    |(key, value)| Entry { key: Self::of_data(key), value: Self::of_data(value) };
                Self::made(
                    Value::Map(Vec::from_iter(entries.into_iter().map(entry)).into()),
                    Style::Block,
                )
            }
            Data::Tagged(variant) => {
                let name = variant.tag.to_string();
                Self::map([(name.trim_start_matches('!'), Self::of_data(variant.value))])
            }
        }
    }

    pub fn get_mut(&mut self, key: &str) -> Option<&mut Node> {
        let Value::Map(map) = &mut self.value else { return None };
        let position = map.position(key)?;
        Some(&mut map.entry_mut(position).value)
    }

    pub fn items_mut(&mut self) -> &mut Vec<Node> {
        if self.as_list().is_none() {
            *self = Self::list([]);
        }
        let Value::List(items) = &mut self.value else { unreachable!("made a list above") };
        items
    }

    /// Anything but a mapping, such as null, first becomes an empty one.
    fn map_mut(&mut self) -> &mut Map {
        if self.as_map().is_none() {
            *self = Self::empty_map();
        }
        let Value::Map(map) = &mut self.value else { unreachable!("made a mapping above") };
        map
    }

    pub fn entries_mut(&mut self) -> &mut Vec<Entry> {
        self.map_mut().entries_mut()
    }

    /// The value at `key`, which is appended as null if absent.
    pub fn slot(&mut self, key: &str) -> &mut Node {
        let map = self.map_mut();
        let position = map.position(key).unwrap_or(map.len());
        if position == map.len() {
            map.push(Entry { key: Node::string(key), value: Node::null() });
        }
        &mut map.entry_mut(position).value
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

/// PyYAML reads `1e-5` and `1.5e3` as text, and `1.0e-5` and `1.5e+3` as numbers.
fn with_point_and_sign(number: String) -> String {
    let Some((mantissa, exponent)) = number.split_once('e') else { return number };
    let point = if mantissa.contains('.') { "" } else { ".0" };
    let sign = if exponent.starts_with(['-', '+']) { "" } else { "+" };
    format!("{mantissa}{point}e{sign}{exponent}")
}
