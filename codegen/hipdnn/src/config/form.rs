//! A description of YAML that both checks a file and becomes a JSON Schema.

use rocsmith_base::lex::is_identifier;
use rocsmith_base::yaml::{Node, Reader, UNKNOWN_KEY};
use serde_json::json;

use crate::names;
use crate::rules::{BAD_NAME, REMOVED_KEY};

const MAX_ITEMS: usize = 1024;

pub struct Key {
    pub name: &'static str,
    pub form: Form,
    pub required: bool,
    pub doc: &'static str,
}

pub enum Form {
    /// Any text. It is escaped wherever it lands.
    Text,
    /// A C++ identifier that is no keyword.
    Identifier,
    /// Letters, digits and `_`: the tail of a name, or a name in a schema.
    Word,
    /// Identifiers joined by `::`.
    Qualified,
    /// A member `x`, or a method `get_x()`.
    Accessor,
    /// A header's name, with no folder.
    Header,
    Bool,
    Int,
    Number,
    /// A scalar or a list, which is checked once its field's type is known.
    Value,
    Choice(&'static [&'static str]),
    List(&'static Form),
    /// A mapping from names of the user's choosing.
    Named(&'static Form),
    /// A noun for messages, and the keys.
    Record(&'static str, &'static [Key]),
    /// A record, or its `name` alone.
    NameOr(&'static Form),
    /// A key that upstream no longer accepts. The key's doc says what replaces it.
    Removed,
}

impl Form {
    pub fn check(&self, node: &Node, reader: &mut Reader<'_>) {
        match self {
            Self::Text => drop(reader.text(node)),
            Self::Bool => drop(reader.boolean(node)),
            Self::Int => drop(reader.integer::<i64>(node)),
            Self::Number => drop(reader.float(node)),
            Self::Value | Self::Removed => {}
            Self::Choice(choices) => {
                let choices: Vec<_> = choices.iter().map(|choice| (*choice, ())).collect();
                reader.choice(node, "value", &choices);
            }
            Self::List(_) if node.items().len() > MAX_ITEMS => reader.report(
                rocsmith_base::limits::TOO_LARGE
                    .at(reader.place(node), format!("the list has more than {MAX_ITEMS} items"))
                    .with_help("check that this is an op config"),
            ),
            Self::List(item) => {
                reader.list(node).into_iter().flatten().for_each(|it| item.check(it, reader));
            }
            Self::Named(value) => {
                reader
                    .map(node)
                    .into_iter()
                    .flatten()
                    .for_each(|it| value.check(&it.value, reader));
            }
            Self::NameOr(record) if node.as_map().is_some() => record.check(node, reader),
            Self::NameOr(_) => Self::Identifier.check(node, reader),
            Self::Record(what, keys) => check_record(what, keys, node, reader),
            Self::Identifier | Self::Word | Self::Qualified | Self::Accessor | Self::Header => {
                let Some(text) = reader.text(node) else { return };
                if let Some((problem, help)) = self.misspelling(text) {
                    let message = format!("`{}` {problem}", text.escape_debug());
                    reader.report(BAD_NAME.at(reader.place(node), message).with_help(help));
                }
            }
        }
    }

    fn misspelling(&self, text: &str) -> Option<(&'static str, &'static str)> {
        let is_word = |text: &str| !text.is_empty() && is_identifier(&format!("_{text}"));
        let parts: Vec<&str> = match self {
            Self::Word if is_word(text) => return None,
            Self::Header if text.strip_suffix(".h").is_some_and(is_word) => return None,
            Self::Header => {
                return Some((
                    "is not a header's name",
                    "give a name ending in `.h`, with no folder",
                ));
            }
            Self::Qualified => text.split("::").collect(),
            Self::Accessor => vec![text.strip_suffix("()").unwrap_or(text)],
            _ => vec![text],
        };
        if !parts.iter().all(|part| is_identifier(part)) {
            Some(("is not a C++ identifier", "use letters, digits and `_`, starting with a letter"))
        } else if parts.iter().any(|part| names::is_keyword(part)) {
            Some(("is a C++ keyword or standard macro", "choose another name"))
        } else {
            None
        }
    }

    pub fn json_schema(&self) -> serde_json::Value {
        const NAME: &str = "[A-Za-z_][A-Za-z0-9_]*";
        let matching = |body: &str| json!({ "type": "string", "pattern": format!("^({body})?$") });
        match self {
            Self::Text => json!({ "type": ["string", "number", "boolean"] }),
            Self::Identifier => matching(NAME),
            Self::Word => matching("[A-Za-z0-9_]+"),
            Self::Qualified => matching(&format!("{NAME}(::{NAME})*")),
            Self::Accessor => matching(&format!(r"{NAME}(\(\))?")),
            Self::Header => matching(r"[A-Za-z0-9_]+\.h"),
            Self::Bool => json!({ "type": "boolean" }),
            Self::Int => json!({ "type": "integer" }),
            Self::Number => json!({ "type": "number" }),
            Self::Value => json!({ "type": ["array", "string", "number", "boolean"] }),
            Self::Removed => json!({ "not": {} }),
            Self::Choice(choices) => json!({ "enum": choices }),
            Self::List(item) => json!({ "type": ["array", "null"], "items": item.json_schema() }),
            Self::Named(value) => {
                json!({ "type": ["object", "null"], "additionalProperties": value.json_schema() })
            }
            Self::NameOr(record) => json!({ "oneOf": [matching(NAME), record.json_schema()] }),
            Self::Record(_, keys) => {
                let property = |key: &Key| {
                    let mut schema = key.form.json_schema();
                    schema["description"] = key.doc.into();
                    (key.name.to_owned(), schema)
                };
                let required = keys.iter().filter(|key| key.required).map(|key| key.name);
                json!({
                    "type": "object",
                    "properties": keys.iter().map(property).collect::<serde_json::Map<_, _>>(),
                    "required": required.collect::<Vec<_>>(),
                    "additionalProperties": false,
                })
            }
        }
    }
}

/// Upstream's defaults are empty strings, so one stands for an absent key.
pub fn is_absent(node: &Node) -> bool {
    node.is_null() || node.text() == Some("")
}

fn check_record(what: &str, keys: &[Key], node: &Node, reader: &mut Reader<'_>) {
    let Some(entries) = reader.map(node) else { return };
    let live = || keys.iter().filter(|key| !matches!(key.form, Form::Removed));
    for entry in entries {
        let (name, place) = (entry.name(), reader.place(&entry.key));
        match keys.iter().find(|key| key.name == name) {
            Some(Key { form: Form::Removed, doc, .. }) => reader.report(
                REMOVED_KEY.at(place, format!("`{name}` is no longer accepted")).with_help(*doc),
            ),
            Some(key) if key.required || !is_absent(&entry.value) => {
                key.form.check(&entry.value, reader);
            }
            Some(_) => {}
            None if entry.value.holds_only_anchors() => {}
            None => reader.report(
                UNKNOWN_KEY.at(place, format!("unknown key `{name}` in {what}")).with_help(
                    rocsmith_base::suggest::did_you_mean(name, live().map(|key| key.name)),
                ),
            ),
        }
    }
    for key in keys.iter().filter(|key| key.required && node.get(key.name).is_none()) {
        let message = format!("{what} needs the key `{}`", key.name);
        let missing = rocsmith_base::yaml::MISSING_KEY.at(reader.place(node), message);
        reader.report(missing.with_help(format!("add `{}`. {}", key.name, key.doc)));
    }
}
