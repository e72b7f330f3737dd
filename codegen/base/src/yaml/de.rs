//! A tree as serde's input, so that a struct is read as PyYAML would read its file.

use std::fmt;

use serde::de::value::{MapAccessDeserializer, MapDeserializer, SeqDeserializer};
use serde::de::{self, DeserializeOwned, IntoDeserializer, Visitor};

use super::{Node, Scalar, Value, WRONG_TYPE};
use crate::diagnostic::Diagnostic;
use crate::source::{Source, Span};

/// Reads a node of `source` into a struct. It stops at the first mistake.
pub fn from_node<T: DeserializeOwned>(source: &Source, node: &Node) -> Result<T, Diagnostic> {
    T::deserialize(Input { node }).map_err(|Error { message, span }| {
        WRONG_TYPE.at(source.first_line_of(span.unwrap_or(node.span)), message)
    })
}

#[derive(Debug)]
struct Error {
    message: String,
    /// The innermost node that was being read.
    span: Option<Span>,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

impl de::Error for Error {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self { message: message.to_string(), span: None }
    }
}

#[derive(Clone, Copy)]
struct Input<'a> {
    node: &'a Node,
}

impl<'a> Input<'a> {
    fn locate<T>(self, result: Result<T, Error>) -> Result<T, Error> {
        result.map_err(|error| Error { span: error.span.or(Some(self.node.span)), ..error })
    }

    fn items(self) -> SeqDeserializer<impl Iterator<Item = Self>, Error> {
        SeqDeserializer::new(self.node.items().iter().map(|node| Self { node }))
    }

    fn entries(self) -> MapDeserializer<'a, impl Iterator<Item = (Self, Self)>, Error> {
        let entries = self.node.entries().iter();
        MapDeserializer::new(entries.map(|it| (Self { node: &it.key }, Self { node: &it.value })))
    }
}

impl<'a> IntoDeserializer<'a, Error> for Input<'a> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

impl<'a> de::Deserializer<'a> for Input<'a> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        self.locate(match (&self.node.value, self.node.scalar()) {
            (Value::List(_), _) => self.items().deserialize_any(visitor),
            (_, None) => self.entries().deserialize_any(visitor),
            (_, Some(Scalar::Null)) => visitor.visit_unit(),
            (_, Some(Scalar::Bool(value))) => visitor.visit_bool(value),
            (_, Some(Scalar::Int(value))) => visitor.visit_i64(value),
            (_, Some(Scalar::Float(value))) => visitor.visit_f64(value),
            (_, Some(Scalar::Text(text))) => visitor.visit_borrowed_str(text),
        })
    }

    /// Any scalar can stand for its own text.
    fn deserialize_str<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.node.text() {
            Some(text) => self.locate(visitor.visit_borrowed_str(text)),
            None => self.deserialize_any(visitor),
        }
    }

    fn deserialize_string<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        self.deserialize_str(visitor)
    }

    fn deserialize_identifier<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        self.deserialize_str(visitor)
    }

    fn deserialize_u64<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        // A whole number that is too large for an `i64` is held as a float.
        match (self.node.scalar(), self.node.text().map(str::parse)) {
            (Some(Scalar::Float(_)), Some(Ok(value))) => visitor.visit_u64(value),
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_f64<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.node.as_float() {
            Some(value) => visitor.visit_f64(value),
            None => self.deserialize_any(visitor),
        }
    }

    fn deserialize_option<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        if self.node.is_null() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    /// Null counts as empty.
    fn deserialize_seq<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        if self.node.is_null() {
            return self.locate(self.items().deserialize_any(visitor));
        }
        self.deserialize_any(visitor)
    }

    /// Null counts as empty.
    fn deserialize_map<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        if self.node.is_null() {
            return self.locate(self.entries().deserialize_any(visitor));
        }
        self.deserialize_any(visitor)
    }

    fn deserialize_struct<V: Visitor<'a>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.deserialize_map(visitor)
    }

    fn deserialize_newtype_struct<V: Visitor<'a>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'a>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.locate(match self.node.text() {
            Some(name) => visitor.visit_enum(name.into_deserializer()),
            None => visitor.visit_enum(MapAccessDeserializer::new(self.entries())),
        })
    }

    fn deserialize_ignored_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_unit()
    }

    serde::forward_to_deserialize_any! {
        <W: Visitor<'a>>
        bool i8 i16 i32 i64 u8 u16 u32 f32 char bytes byte_buf unit unit_struct tuple tuple_struct
    }
}
