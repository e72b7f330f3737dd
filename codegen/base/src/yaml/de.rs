//! A tree as serde's input. Scalars are read as PyYAML reads them, and as their shape spells them.

use std::borrow::Cow;
use std::cell::Cell;
use std::{fmt, iter};

use serde::de::value::MapAccessDeserializer;
use serde::de::{self, DeserializeSeed, IntoDeserializer as _, Visitor};

use super::located::{ANSWER, NAME, PART, Part, SITE, Site, WRITTEN};
use super::node::{Entry, Node, Style, Value};
use super::parse::parse;
use super::path::KeyPath;
use super::scalar::Scalar;
use super::shape::{Conventions, Key, Others, Shape};
use crate::source::{Source, Span};

/// What one reading shares.
pub struct Context<'a> {
    pub source: &'a Source,
    pub conventions: &'a Conventions,
    /// The first thing that serde refused and the shape did not, which nothing has reported.
    pub refusal: Cell<Option<(String, Span)>>,
}

/// Why a value could not be read.
#[derive(Debug)]
pub enum Error {
    /// The value does not have its shape, which the checker reports, or its refusal is recorded.
    Known,
    Refused(String),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Known => f.write_str("the value has a mistake"),
            Self::Refused(message) => f.write_str(message),
        }
    }
}

impl std::error::Error for Error {}

impl de::Error for Error {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self::Refused(message.to_string())
    }
}

/// How a value came to be read.
#[derive(Clone, Copy, PartialEq)]
enum Presence {
    Given,
    /// Its key is there with no value, or is not there. It is a default, or null.
    Defaulted {
        is_written: bool,
    },
    /// Its key is required, and is not there.
    Missing,
}

/// A node with its shape, as a serde deserializer.
#[derive(Clone, Copy)]
pub struct Input<'a> {
    context: &'a Context<'a>,
    node: &'a Node,
    shape: Shape,
    path: KeyPath<'a>,
    /// The places of the value and of its key, which a default takes from its mapping.
    span: Span,
    key: Span,
    presence: Presence,
}

impl<'a> Input<'a> {
    pub fn new(context: &'a Context<'a>, node: &'a Node, shape: Shape, path: KeyPath<'a>) -> Self {
        let (span, shape) = (node.span, shape.chosen_for(node));
        Self { context, node, shape, path, span, key: span, presence: Presence::Given }
    }

    /// The input for a node below this one. Below a default, all lies where the default does.
    fn below<'b>(&self, node: &'b Node, shape: Shape, path: KeyPath<'b>) -> Input<'b>
    where
        'a: 'b,
    {
        let input = Input::new(self.context, node, shape, path);
        if self.presence == Presence::Given {
            input
        } else {
            Input { span: self.span, key: self.key, ..input }
        }
    }

    fn is_blank(&self) -> bool {
        self.node.is_null()
            && (self.presence != Presence::Given || matches!(self.shape, Shape::Any))
    }

    fn require_shape(&self) -> Result<(), Error> {
        let conventions = self.context.conventions;
        let fits = self.is_blank() || self.shape.admits(self.node, conventions);
        let is_too_long =
            matches!(self.shape, Shape::List(_)) && self.node.items().len() > conventions.max_items;
        if fits && !is_too_long && self.presence != Presence::Missing {
            Ok(())
        } else {
            Err(Error::Known)
        }
    }

    /// Records where serde refused a value, while that is still known.
    fn locate<T>(&self, result: Result<T, Error>) -> Result<T, Error> {
        result.map_err(|error| {
            if let Error::Refused(message) = error {
                let refusal = &self.context.refusal;
                refusal.set(refusal.take().or(Some((message, self.span))));
            }
            Error::Known
        })
    }

    /// A mapping's entries. With `every_key`, a record also yields each key that it lacks.
    fn entries(self, every_key: bool) -> Entries<'a> {
        let written = |entry: &'a Entry| match self.shape {
            Shape::Record(record) | Shape::Listed(record) => {
                match (record.key(entry.name()), record.others) {
                    (Some(key), _) => Some(Slot::Known(key, Some(entry))),
                    (None, Others::Each(shape)) => Some(Slot::Other(entry, *shape)),
                    (None, _) => None,
                }
            }
            Shape::Named(shape) => Some(Slot::Other(entry, *shape)),
            _ => Some(Slot::Other(entry, Shape::Any)),
        };
        let absent = |key| Slot::Known(key, None);
        let slots: Vec<_> = match self.shape {
            Shape::Record(record) if every_key => {
                let lacking = record.keys.iter().filter(|key| self.node.get(key.name).is_none());
                self.node.entries().iter().filter_map(written).chain(lacking.map(absent)).collect()
            }
            Shape::Shorthand(record) => iter::once(Slot::Whole(&record.keys[0]))
                .chain(record.keys[1..].iter().map(absent))
                .collect(),
            Shape::Listed(record) => {
                let items = self.node.items();
                let is_lacking =
                    |key: &&Key| every_key && items.iter().all(|item| item.get(key.name).is_none());
                let lacking = record.keys.iter().filter(is_lacking).map(absent);
                items.iter().flat_map(Node::entries).filter_map(written).chain(lacking).collect()
            }
            _ => self.node.entries().iter().filter_map(written).collect(),
        };
        Entries { parent: self, slots: slots.into_iter(), current: None }
    }

    fn is_mapping(&self) -> bool {
        let is_record = matches!(self.shape, Shape::Listed(_) | Shape::Shorthand(_));
        is_record || self.node.as_map().is_some()
    }
}

/// One entry that a mapping yields.
#[derive(Clone, Copy)]
enum Slot<'a> {
    Known(&'static Key, Option<&'a Entry>),
    Other(&'a Entry, Shape),
    /// The node itself, which is shorthand for this key.
    Whole(&'static Key),
}

impl<'a> Slot<'a> {
    fn name(self) -> &'a str {
        match self {
            Self::Known(key, _) | Self::Whole(key) => key.name,
            Self::Other(entry, _) => entry.name(),
        }
    }

    fn entry(self) -> Option<&'a Entry> {
        match self {
            Self::Known(_, entry) => entry,
            Self::Other(entry, _) => Some(entry),
            Self::Whole(_) => None,
        }
    }
}

struct Entries<'a> {
    parent: Input<'a>,
    slots: std::vec::IntoIter<Slot<'a>>,
    current: Option<Slot<'a>>,
}

impl<'de> de::MapAccess<'de> for Entries<'_> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Error> {
        self.current = self.slots.next();
        let Some(slot) = self.current else { return Ok(None) };
        let key = slot.entry().map_or_else(
            || Cow::Owned(Node::string(slot.name())),
            |entry| Cow::Borrowed(&entry.key),
        );
        let path = KeyPath::Key(&self.parent.path, slot.name());
        seed.deserialize(self.parent.below(&key, Shape::Any, path)).map(Some)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Error> {
        let (parent, slot) = (&self.parent, self.current.ok_or(Error::Known)?);
        let path = KeyPath::Key(&parent.path, slot.name());
        let (node, shape, key) = match slot {
            Slot::Known(key, entry) => (entry.map(|entry| &entry.value), key.shape, Some(key)),
            Slot::Other(entry, shape) => (Some(&entry.value), shape, None),
            Slot::Whole(key) => (Some(parent.node), key.shape, Some(key)),
        };
        let path = if matches!(slot, Slot::Whole(_)) { parent.path } else { path };
        let key_span = slot.entry().map_or(parent.span, |entry| entry.key.span);
        let is_given = |node: &&Node| {
            key.is_none_or(|key| key.is_required) || !parent.context.conventions.is_absent(node)
        };
        if let Some(node) = node.filter(is_given) {
            return seed.deserialize(Input { key: key_span, ..parent.below(node, shape, path) });
        }
        let presence = match key {
            Some(key) if key.is_required => Presence::Missing,
            _ => Presence::Defaulted { is_written: node.is_some() },
        };
        let default = default_of(key.map_or("null", |key| key.default));
        let input = Input::new(parent.context, &default, shape, path);
        seed.deserialize(Input { span: parent.span, key: key_span, presence, ..input })
    }
}

/// The node for a key's default.
pub(crate) fn default_of(yaml: &str) -> Node {
    if !yaml.starts_with(['[', '{', '\'']) {
        return Node::plain(yaml);
    }
    parse(&Source::new("default", yaml)).expect("a default is valid YAML").root
}

struct Items<'a> {
    parent: Input<'a>,
    next: usize,
}

impl<'de> de::SeqAccess<'de> for Items<'_> {
    type Error = Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Error> {
        let (parent, index) = (&self.parent, self.next);
        let Some(item) = parent.node.items().get(index) else { return Ok(None) };
        self.next += 1;
        let path = KeyPath::Item(&parent.path, index);
        seed.deserialize(parent.below(item, parent.shape.item(index), path)).map(Some)
    }
}

impl<'de> de::Deserializer<'de> for Input<'_> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.require_shape()?;
        let scalar = self.shape.scalar(self.node, self.context.conventions).or(self.node.scalar());
        self.locate(match scalar {
            _ if self.is_mapping() => visitor.visit_map(self.entries(true)),
            None => visitor.visit_seq(Items { parent: self, next: 0 }),
            Some(Scalar::Null) => visitor.visit_unit(),
            Some(Scalar::Bool(value)) => visitor.visit_bool(value),
            Some(Scalar::Int(value)) => visitor.visit_i64(value),
            Some(Scalar::Float(value)) => visitor.visit_f64(value),
            Some(Scalar::Text(text)) => visitor.visit_str(text),
        })
    }

    /// An absent key is `false`.
    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        if self.is_blank() && matches!(self.presence, Presence::Defaulted { .. }) {
            return visitor.visit_bool(false);
        }
        self.deserialize_any(visitor)
    }

    /// Any scalar can stand for its own text.
    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.require_shape()?;
        match self.node.text() {
            Some(text) if !matches!(self.shape, Shape::Word(_)) => {
                self.locate(visitor.visit_str(text))
            }
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.deserialize_str(visitor)
    }

    fn deserialize_identifier<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.deserialize_str(visitor)
    }

    fn deserialize_u64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        // A whole number that is too large for an `i64` is held as a float.
        match (self.shape, self.node.scalar(), self.node.text().map(str::parse)) {
            (Shape::Any, Some(Scalar::Float(_)), Some(Ok(value))) => visitor.visit_u64(value),
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match (self.shape, self.node.as_float()) {
            (Shape::Any, Some(value)) => visitor.visit_f64(value),
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        if self.is_blank() && self.presence != Presence::Missing {
            visitor.visit_none()
        } else {
            visitor.visit_some(self)
        }
    }

    /// Null counts as empty.
    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.require_shape()?;
        if self.node.is_null() {
            return self.locate(visitor.visit_seq(Items { parent: self, next: 0 }));
        }
        self.deserialize_any(visitor)
    }

    /// Null counts as empty.
    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.require_shape()?;
        if self.node.is_null() || self.is_mapping() {
            return self.locate(visitor.visit_map(self.entries(true)));
        }
        self.deserialize_any(visitor)
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        _: usize,
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.require_shape()?;
        if name == WRITTEN && (self.node.is_null() || self.is_mapping()) {
            return self.locate(visitor.visit_map(self.entries(false)));
        }
        self.deserialize_any(visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.deserialize_map(visitor)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        if name == PART && self.presence == Presence::Missing {
            return Err(Error::Known);
        }
        if [SITE, NAME, PART].contains(&name) {
            let site = Site {
                place: self.context.source.first_line_of(self.span),
                path: if name == NAME { String::new() } else { self.path.to_string() },
                is_written: matches!(
                    self.presence,
                    Presence::Given | Presence::Defaulted { is_written: true }
                ),
                is_empty: self.presence != Presence::Given || self.node.is_null(),
                key: self.key,
            };
            let mut node = if name == PART { self.node.clone() } else { NOTHING };
            node.span = self.span;
            ANSWER.set(Some(Part { node, site, shape: self.shape }));
        }
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.require_shape()?;
        let word = match self.shape.scalar(self.node, self.context.conventions) {
            Some(Scalar::Text(word)) => Some(word),
            _ => self.node.text(),
        };
        self.locate(match word {
            Some(word) => visitor.visit_enum(word.into_deserializer()),
            None => visitor.visit_enum(MapAccessDeserializer::new(self.entries(true))),
        })
    }

    /// What is not used cannot spoil what holds it.
    fn deserialize_unit_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor.visit_unit()
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_unit()
    }

    serde::forward_to_deserialize_any! {
        i8 i16 i32 i64 u8 u16 u32 f32 char bytes byte_buf unit tuple
    }
}

/// Stands in for a node that was not asked for, and allocates nothing.
const NOTHING: Node = Node {
    value: Value::Scalar(String::new()),
    span: Span { start: 0, end: 0 },
    style: Style::Plain,
    is_anchored: false,
};
