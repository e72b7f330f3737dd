//! The YAML tree. Scalars stay text until a reader asks for a type.

use crate::source::Span;

/// Nodes are equal when their data is, wherever and however they are written. Order counts.
#[derive(Clone, Debug)]
pub struct Node {
    pub value: Value,
    /// Ends at the last character of content, before any comment or blank line.
    pub span: Span,
    pub style: Style,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Scalar(String),
    List(Vec<Node>),
    Map(Vec<Entry>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// An unquoted scalar, which may stand for a number, a boolean or null.
    Plain,
    Quoted,
    /// An indented collection, or a `|` or `>` scalar.
    Block,
    /// A collection in brackets.
    Flow,
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub key: Node,
    pub value: Node,
}

impl PartialEq for Entry {
    fn eq(&self, other: &Self) -> bool {
        self.name() == other.name() && self.value == other.value
    }
}

impl Entry {
    /// The key's text. The parser accepts only scalars as keys.
    pub fn name(&self) -> &str {
        self.key.text().unwrap_or_default()
    }
}

/// What a scalar means to PyYAML, which upstream's tools read these files with.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scalar<'a> {
    Null,
    Bool(bool),
    Int(i64),
    Float(f64),
    Text(&'a str),
}

impl<'a> Scalar<'a> {
    /// The meaning of unquoted text.
    pub fn of_plain(text: &'a str) -> Self {
        match text {
            "" | "~" | "null" | "Null" | "NULL" => Self::Null,
            "true" | "True" | "TRUE" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" => {
                Self::Bool(true)
            }
            "false" | "False" | "FALSE" | "no" | "No" | "NO" | "off" | "Off" | "OFF" => {
                Self::Bool(false)
            }
            _ => Self::number(text).unwrap_or(Self::Text(text)),
        }
    }

    fn number(text: &str) -> Option<Self> {
        let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
        if !unsigned.starts_with(|first: char| first.is_ascii_digit() || first == '.') {
            return None;
        }
        let sign = if text.starts_with('-') { "-" } else { "" };
        let digits = unsigned.replace('_', "");
        let (radix, whole) = match digits.as_bytes() {
            [b'0', b'x', ..] => (16, &digits[2..]),
            [b'0', b'b', ..] => (2, &digits[2..]),
            [b'0', _, ..] => (8, &digits[1..]),
            _ => (10, &digits[..]),
        };
        if whole.chars().all(|digit| digit.is_digit(radix))
            && let Ok(int) = i64::from_str_radix(&format!("{sign}{whole}"), radix)
        {
            return Some(Self::Int(int));
        }
        let float = match &*digits {
            ".inf" | ".Inf" | ".INF" => "inf",
            digits if digits.contains('.') => digits,
            _ => return None,
        };
        format!("{sign}{float}").parse().ok().map(Self::Float)
    }
}

impl PartialEq for Node {
    fn eq(&self, other: &Self) -> bool {
        match (self.scalar(), other.scalar()) {
            (None, None) => self.value == other.value,
            (ours, theirs) => ours == theirs,
        }
    }
}

impl Node {
    pub fn scalar(&self) -> Option<Scalar<'_>> {
        let text = self.text()?;
        Some(if self.style == Style::Plain { Scalar::of_plain(text) } else { Scalar::Text(text) })
    }

    /// Any scalar's text, whatever type it stands for.
    pub fn text(&self) -> Option<&str> {
        match &self.value {
            Value::Scalar(text) => Some(text),
            _ => None,
        }
    }

    pub fn is_null(&self) -> bool {
        self.scalar() == Some(Scalar::Null)
    }

    pub fn as_bool(&self) -> Option<bool> {
        match self.scalar()? {
            Scalar::Bool(value) => Some(value),
            _ => None,
        }
    }

    pub fn as_int(&self) -> Option<i64> {
        match self.scalar()? {
            Scalar::Int(value) => Some(value),
            _ => None,
        }
    }

    /// Integers too, and `1e-5`, which PyYAML leaves as text for its callers to convert.
    pub fn as_float(&self) -> Option<f64> {
        match self.scalar()? {
            Scalar::Int(value) => Some(value as f64),
            Scalar::Float(value) => Some(value),
            Scalar::Text(text) if self.style == Style::Plain => {
                text.parse().ok().filter(|value: &f64| value.is_finite())
            }
            _ => None,
        }
    }

    pub fn as_list(&self) -> Option<&[Node]> {
        match &self.value {
            Value::List(items) => Some(items),
            _ => None,
        }
    }

    pub fn as_map(&self) -> Option<&[Entry]> {
        match &self.value {
            Value::Map(entries) => Some(entries),
            _ => None,
        }
    }

    /// A list's items; anything else has none.
    pub fn items(&self) -> &[Node] {
        self.as_list().unwrap_or_default()
    }

    /// A mapping's entries; anything else has none.
    pub fn entries(&self) -> &[Entry] {
        self.as_map().unwrap_or_default()
    }

    pub fn entry(&self, key: &str) -> Option<&Entry> {
        self.entries().iter().find(|entry| entry.name() == key)
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        self.entry(key).map(|entry| &entry.value)
    }

    /// For "expected X, found …".
    pub fn describe(&self) -> String {
        match (&self.value, self.scalar()) {
            (Value::List(_), _) => "a list".to_owned(),
            (Value::Map(_), _) => "a mapping".to_owned(),
            (_, Some(Scalar::Null)) => "nothing".to_owned(),
            (Value::Scalar(text), Some(Scalar::Text(_))) => {
                format!("the text `{}`", &text[..text.floor_char_boundary(60)])
            }
            (Value::Scalar(text), _) => format!("`{text}`"),
        }
    }
}
