//! A row of a table of keys: what the key accepts, its default, and what rocsmith does with it.
//!
//! The reader, the JSON Schema and the manual's table all come from these rows.

use rocsmith_base::suggest::did_you_mean;
use rocsmith_base::text::listed;
use rocsmith_base::yaml::Node;
use serde_json::{Value, json};

use crate::types::{DataType, Dialect};

#[derive(Clone, Copy, Debug)]
pub struct Setting {
    pub name: &'static str,
    pub domain: Domain,
    /// As JSON.
    pub default: &'static str,
    pub effect: Effect,
    /// Whether Tensile 4 lacks it.
    pub is_newer: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    Honoured,
    /// It is checked, and then changes nothing.
    None,
    /// Any value but the default asks for something that cannot be built.
    Refused,
}

#[derive(Clone, Copy, Debug)]
pub enum Domain {
    /// 0 and 1 count too.
    Bool,
    OneOf(&'static [i64]),
    /// Inclusive.
    Range(i64, i64),
    Number(f64, f64),
    Word(&'static [&'static str]),
    Text,
    Type,
    /// The items, and the lengths allowed. With none given, any is.
    List(&'static Domain, &'static [usize]),
    Any,
}

pub const fn honoured(name: &'static str, domain: Domain, default: &'static str) -> Setting {
    Setting { name, domain, default, effect: Effect::Honoured, is_newer: false }
}

pub const fn inert(name: &'static str, domain: Domain, default: &'static str) -> Setting {
    Setting { effect: Effect::None, ..honoured(name, domain, default) }
}

pub const fn refused(name: &'static str, domain: Domain, default: &'static str) -> Setting {
    Setting { effect: Effect::Refused, ..honoured(name, domain, default) }
}

impl Setting {
    pub const fn newer(self) -> Self {
        Self { is_newer: true, ..self }
    }

    pub fn default_value(&self) -> Value {
        serde_json::from_str(self.default).expect("defaults are written as JSON")
    }
}

/// The part of a value that its domain does not hold.
pub struct Misfit<'n> {
    pub node: &'n Node,
    pub domain: Domain,
}

impl Domain {
    /// The value in one spelling: booleans and numbers as the domain has them, types as codes.
    pub fn read(self, node: &Node, dialect: Dialect) -> Result<Value, Misfit<'_>> {
        let int = || node.as_int().or(node.as_bool().map(i64::from));
        let value = match self {
            Self::Bool => int().filter(|it| (0..=1).contains(it)).map(|it| json!(it == 1)),
            Self::OneOf(choices) => int().filter(|it| choices.contains(it)).map(Value::from),
            Self::Range(low, high) => int().filter(|it| (low..=high).contains(it)).map(Value::from),
            Self::Number(low, high) => {
                node.as_float().filter(|it| (low..=high).contains(it)).map(Value::from)
            }
            Self::Word(words) => {
                let text = if node.as_bool() == Some(false) { Some("") } else { node.text() };
                let known = |text| words.iter().find(|word| word.eq_ignore_ascii_case(text));
                text.and_then(known).map(|word| json!(word))
            }
            Self::Text => node.text().map(Value::from),
            Self::Type => match node.as_int() {
                Some(code) => u8::try_from(code).ok().and_then(|code| code.try_into().ok()),
                None => node.text().and_then(|text| DataType::parse(text, dialect)),
            }
            .map(|found: DataType| json!(found)),
            Self::List(item, lengths) => match node.as_list() {
                Some(items) if lengths.is_empty() || lengths.contains(&items.len()) => {
                    return items.iter().map(|node| item.read(node, dialect)).collect();
                }
                _ => None,
            },
            Self::Any => Some(to_json(node)),
        };
        value.ok_or(Misfit { node, domain: self })
    }

    /// For "expected …".
    pub fn describe(self) -> String {
        match self {
            Self::Bool => "true, false, 0 or 1".to_owned(),
            Self::OneOf(choices) => format!("one of {}", listed(choices)),
            Self::Range(low, i64::MAX) => format!("a whole number from {low} up"),
            Self::Range(low, high) => format!("a whole number from {low} to {high}"),
            Self::Number(_, f64::MAX) => "a number".to_owned(),
            Self::Number(low, high) => format!("a number from {low} to {high}"),
            Self::Word(words) => format!("one of {}", listed(words.iter().map(|it| json!(it)))),
            Self::Text => "text".to_owned(),
            Self::Type => "a data type".to_owned(),
            Self::List(_, []) => "a list".to_owned(),
            Self::List(_, lengths) => {
                let lengths: Vec<_> = lengths.iter().map(usize::to_string).collect();
                format!("a list of {} items", lengths.join(" or "))
            }
            Self::Any => "a value".to_owned(),
        }
    }
}

impl Misfit<'_> {
    pub fn help(&self) -> String {
        let text = self.node.text().unwrap_or_default();
        let number = self.node.as_float().or(text.parse().ok()).map(|number| number as i64);
        let nearest = match (self.domain, number) {
            (Domain::OneOf(choices), Some(number)) => {
                choices.iter().copied().min_by_key(|choice| choice.abs_diff(number))
            }
            (Domain::Range(low, high), Some(number)) => Some(number.clamp(low, high)),
            (Domain::Word(words), _) => return did_you_mean(text, words.iter().copied()),
            (Domain::Type, _) => {
                return did_you_mean(text, DataType::spellings().map(|(name, _)| name));
            }
            _ => None,
        };
        match nearest {
            Some(nearest) => format!("did you mean `{nearest}`?"),
            None => format!("write {}", self.domain.describe()),
        }
    }
}

/// Any YAML as the data that PyYAML would see.
pub fn to_json(node: &Node) -> Value {
    use rocsmith_base::yaml::Scalar;
    match (node.scalar(), node.as_list()) {
        (Some(Scalar::Null), _) => Value::Null,
        (Some(Scalar::Bool(value)), _) => value.into(),
        (Some(Scalar::Int(value)), _) => value.into(),
        (Some(Scalar::Float(value)), _) => value.into(),
        (Some(Scalar::Text(value)), _) => value.into(),
        (None, Some(items)) => items.iter().map(to_json).collect(),
        (None, None) => node.entries().iter().map(|it| (it.name(), to_json(&it.value))).collect(),
    }
}
