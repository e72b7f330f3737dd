//! Shapes, and which single values they accept.

use crate::diagnostic::Rule;
use crate::text::{listed, quoted};
use crate::yaml::node::Node;
use crate::yaml::rules::{MISSING_KEY, UNKNOWN_KEY, WRONG_TYPE};
use crate::yaml::scalar::Scalar;

/// What a part of a file must look like. Null counts as an empty list or mapping.
#[derive(Clone, Copy, Debug)]
pub enum Shape {
    Any,
    /// No value at all, for a key that files still list empty.
    Null,
    /// Any scalar but null, as written.
    Text,
    Bool,
    /// A whole number within inclusive bounds.
    Range(i64, i64),
    OneOf(&'static [i64]),
    /// Any number within inclusive bounds.
    Number(f64, f64),
    Word(&'static [&'static str]),
    Custom(&'static Custom),
    List(&'static Shape),
    /// A list that is one value, and its allowed lengths. With none given, any is allowed.
    Array(&'static Shape, &'static [usize]),
    /// A list whose first item has one shape, and the one or more after it another.
    Headed(&'static Shape, &'static Shape),
    /// A mapping from names of the user's choosing.
    Named(&'static Shape),
    Record(&'static Record),
    /// A record whose entries are spread over the items of a list, as `- Key: value`.
    Listed(&'static Record),
    /// A record, or the value of its first key alone.
    Shorthand(&'static Record),
    /// The first, unless only the second has the value's nesting and keys.
    Either(&'static Shape, &'static Shape),
    /// A value that applies only under some other key, so that its reader asks for the check.
    Deferred(&'static Shape),
    /// A key that the format no longer has. The key's doc says what replaces it.
    Removed(&'static Rule),
}

/// A kind of scalar that one job defines.
#[derive(Debug)]
pub struct Custom {
    /// For "expected …".
    pub what: &'static str,
    /// How to correct a value, if it is wrong.
    pub cure: fn(&Node) -> Option<String>,
    /// The rule that a wrong value breaks, if not the format's usual one.
    pub rule: Option<&'static Rule>,
    pub schema: fn() -> serde_json::Value,
}

/// A mapping with fixed keys.
#[derive(Debug)]
pub struct Record {
    /// A noun for messages, such as "a panel".
    pub what: &'static str,
    pub keys: &'static [Key],
    pub others: Others,
}

/// One key of a [`Record`].
#[derive(Clone, Copy, Debug)]
pub struct Key {
    pub name: &'static str,
    pub shape: Shape,
    pub doc: &'static str,
    pub is_required: bool,
    /// The YAML that stands in for an absent value.
    pub default: &'static str,
}

/// What becomes of a key that a [`Record`] does not list.
#[derive(Clone, Copy, Debug)]
pub enum Others {
    Refused,
    /// It is ignored, with this rule's warning.
    Warned(&'static Rule),
    Ignored,
    /// It is read, and has this shape.
    Each(&'static Shape),
}

/// Where formats differ: in their rule codes, and in what upstream's reader lets pass.
#[derive(Clone, Copy, Debug)]
pub struct Conventions {
    pub wrong_type: &'static Rule,
    pub missing_key: &'static Rule,
    pub unknown_key: &'static Rule,
    /// Booleans and the numbers 0 and 1 stand for each other, and a word's case does not count.
    pub is_loose: bool,
    /// An empty string stands for an absent key, as null always does.
    pub empty_is_absent: bool,
    /// A required key with no value is missing, and not of the wrong type.
    pub null_is_missing: bool,
    pub max_items: usize,
}

impl Conventions {
    pub const PLAIN: Self = Self {
        wrong_type: &WRONG_TYPE,
        missing_key: &MISSING_KEY,
        unknown_key: &UNKNOWN_KEY,
        is_loose: false,
        empty_is_absent: false,
        null_is_missing: false,
        max_items: usize::MAX,
    };

    /// For the files whose every mistake has one rule code.
    pub const ONE_RULE: Self =
        Self { missing_key: &WRONG_TYPE, unknown_key: &WRONG_TYPE, ..Self::PLAIN };

    pub(crate) fn is_absent(&self, node: &Node) -> bool {
        node.is_null() || self.empty_is_absent && node.text() == Some("")
    }
}

impl Key {
    /// An optional key with no default.
    pub const fn new(name: &'static str, shape: Shape, doc: &'static str) -> Self {
        Self { name, shape, doc, is_required: false, default: "null" }
    }

    pub const fn required(self) -> Self {
        Self { is_required: true, ..self }
    }

    pub const fn default(self, default: &'static str) -> Self {
        Self { default, ..self }
    }
}

impl Record {
    pub(crate) fn key(&self, name: &str) -> Option<&'static Key> {
        self.keys.iter().find(|key| key.name == name)
    }
}

impl Shape {
    pub const INT: Self = Self::Range(i64::MIN, i64::MAX);
    pub const FLOAT: Self = Self::Number(f64::MIN, f64::MAX);

    /// The value of a scalar in the shape's own spelling, if the shape accepts it.
    pub(crate) fn scalar<'n>(
        self,
        node: &'n Node,
        conventions: &Conventions,
    ) -> Option<Scalar<'n>> {
        let loose = conventions.is_loose;
        let int = || node.as_int().or(node.as_bool().filter(|_| loose).map(i64::from));
        match self {
            Self::Null => node.is_null().then_some(Scalar::Null),
            Self::Text => node.text().filter(|_| !node.is_null()).map(Scalar::Text),
            Self::Bool if loose => {
                int().filter(|bit| matches!(bit, 0 | 1)).map(|bit| Scalar::Bool(bit == 1))
            }
            Self::Bool => node.as_bool().map(Scalar::Bool),
            Self::Range(low, high) => {
                int().filter(|value| (low..=high).contains(value)).map(Scalar::Int)
            }
            Self::OneOf(choices) => int().filter(|value| choices.contains(value)).map(Scalar::Int),
            Self::Number(low, high) => {
                node.as_float().filter(|value| (low..=high).contains(value)).map(Scalar::Float)
            }
            Self::Word(words) => {
                let text = if loose && node.as_bool() == Some(false) { "" } else { node.text()? };
                let is_it =
                    |word: &&&str| **word == text || loose && word.eq_ignore_ascii_case(text);
                words.iter().find(is_it).map(|word| Scalar::Text(word))
            }
            Self::Custom(custom) => {
                node.scalar().filter(|_| !node.is_null() && (custom.cure)(node).is_none())
            }
            _ => None,
        }
    }

    /// Whether the node is of the right kind, whatever lies below it.
    pub(crate) fn admits(self, node: &Node, conventions: &Conventions) -> bool {
        match self.chosen_for(node) {
            Self::Any | Self::Deferred(_) | Self::Removed(_) | Self::Shorthand(_) => true,
            Self::List(_) | Self::Headed(..) | Self::Listed(_) => {
                node.as_list().is_some() || node.is_null()
            }
            Self::Array(_, lengths) => node
                .as_list()
                .is_some_and(|items| lengths.is_empty() || lengths.contains(&items.len())),
            Self::Named(_) | Self::Record(_) => node.as_map().is_some() || node.is_null(),
            single => single.scalar(node, conventions).is_some(),
        }
    }

    /// The alternative that is meant for this node.
    pub(crate) fn chosen_for(self, node: &Node) -> Self {
        match self {
            Self::Either(first, second) if !first.resembles(node) && second.resembles(node) => {
                second.chosen_for(node)
            }
            Self::Either(first, _) => first.chosen_for(node),
            Self::Shorthand(record) if node.as_map().is_some() => Self::Record(record),
            other => other,
        }
    }

    fn resembles(self, node: &Node) -> bool {
        match self {
            Self::Any => true,
            Self::List(item) | Self::Array(item, _) => node
                .as_list()
                .is_some_and(|items| items.first().is_none_or(|first| item.resembles(first))),
            Self::Listed(_) | Self::Headed(..) => node.as_list().is_some(),
            Self::Named(_) => node.as_map().is_some(),
            Self::Record(record) => {
                let has = |key: &Key| !key.is_required || node.get(key.name).is_some();
                node.as_map().is_some() && record.keys.iter().all(has)
            }
            _ => node.text().is_some(),
        }
    }

    /// The shape of a list's item.
    pub(crate) fn item(self, index: usize) -> Self {
        match self {
            Self::Headed(head, _) if index == 0 => *head,
            Self::List(item) | Self::Array(item, _) | Self::Headed(_, item) => *item,
            Self::Listed(record) => Self::Record(record),
            _ => Self::Any,
        }
    }

    /// What it accepts, for "expected …".
    pub fn describe(self) -> String {
        match self {
            Self::Any => "a value".to_owned(),
            Self::Null | Self::Removed(_) => "nothing".to_owned(),
            Self::Text => "text".to_owned(),
            Self::Bool => "`true` or `false`".to_owned(),
            Self::Range(i64::MIN, i64::MAX) => "a whole number".to_owned(),
            Self::Range(low, i64::MAX) => format!("a whole number from {low} up"),
            Self::Range(low, high) => format!("a whole number from {low} to {high}"),
            Self::OneOf(choices) => format!("one of {}", listed(choices)),
            Self::Number(f64::MIN, f64::MAX) => "a number".to_owned(),
            Self::Number(low, f64::MAX) => format!("a number from {low} up"),
            Self::Number(low, high) => format!("a number from {low} to {high}"),
            Self::Word(words) => format!("one of {}", quoted(words)),
            Self::Custom(custom) => custom.what.to_owned(),
            Self::List(_) | Self::Headed(..) | Self::Listed(_) | Self::Array(_, []) => {
                "a list".to_owned()
            }
            Self::Array(_, lengths) => {
                let lengths: Vec<_> = lengths.iter().map(usize::to_string).collect();
                format!("a list of {} items", lengths.join(" or "))
            }
            Self::Named(_) | Self::Record(_) | Self::Shorthand(_) => "a mapping".to_owned(),
            Self::Either(first, second) => {
                format!("{}, or {}", first.describe(), second.describe())
            }
            Self::Deferred(shape) => shape.describe(),
        }
    }
}
