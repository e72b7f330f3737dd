//! A tree as YAML text that PyYAML reads back as the same data.

use std::fmt::Write as _;

use super::{Node, Scalar, Style, Value};

/// A whole file, in block style.
pub fn emit(root: &Node) -> String {
    Layout { step: 2, newline: "\n", literals: true, brackets: false }.document(root) + "\n"
}

/// Like [`emit`], for copies of parsed nodes: a collection that had brackets keeps them.
pub fn emit_copies(root: &Node, newline: &'static str) -> String {
    Layout { step: 2, newline, literals: true, brackets: true }.document(root) + newline
}

#[derive(Clone, Copy)]
pub(super) struct Layout {
    /// Spaces per level of indentation.
    pub step: usize,
    pub newline: &'static str,
    /// Whether text of several lines may be a `|` block, which nothing can follow on its line.
    pub literals: bool,
    /// Whether a collection that was read in brackets is written in them.
    pub brackets: bool,
}

impl Layout {
    pub fn document(self, root: &Node) -> String {
        self.block(root, 0).unwrap_or_else(|| inline(root, false))
    }

    /// A non-empty collection whose first character lands at `column`.
    fn block(self, node: &Node, column: usize) -> Option<String> {
        let lines: Vec<String> = match &node.value {
            Value::Scalar(_) => return None,
            _ if self.brackets && node.style == Style::Flow => return None,
            Value::List(items) => items.iter().map(|item| self.item(item, column)).collect(),
            Value::Map(entries) => entries
                .iter()
                .map(|entry| inline(&entry.key, false) + &self.after_key(&entry.value, column))
                .collect(),
        };
        (!lines.is_empty()).then(|| lines.join(&self.line_break(column)))
    }

    /// A list item from its dash, which is at `column`.
    pub fn item(self, node: &Node, column: usize) -> String {
        format!("- {}", self.block(node, column + 2).unwrap_or_else(|| inline(node, false)))
    }

    /// The colon and value of an entry whose key is at `column`.
    pub(crate) fn after_key(self, value: &Node, column: usize) -> String {
        let inner = if value.as_list().is_some() { column } else { column + self.step };
        match self.block(value, inner) {
            Some(block) => format!(":{}{block}", self.line_break(inner)),
            None => {
                format!(": {}", self.literal(value, inner).unwrap_or_else(|| inline(value, false)))
            }
        }
    }

    fn literal(self, node: &Node, column: usize) -> Option<String> {
        let text = node.text().filter(|text| self.literals && text.contains('\n'))?;
        let (body, header) = text.strip_suffix('\n').map_or((text, "|-"), |body| (body, "|"));
        let fits = body.trim() == body
            && !body.is_empty()
            && !body.chars().any(|c| c != '\n' && needs_escape(c));
        let line = |line: &str| self.line_break(if line.is_empty() { 0 } else { column }) + line;
        fits.then(|| header.to_owned() + &body.split('\n').map(line).collect::<String>())
    }

    fn line_break(self, column: usize) -> String {
        format!("{}{:column$}", self.newline, "")
    }
}

/// Any node on one line. `in_brackets` says that it lands within `[]` or `{}`.
pub(super) fn inline(node: &Node, in_brackets: bool) -> String {
    let joined = |parts: Vec<String>| parts.join(", ");
    match (&node.value, node.scalar()) {
        (Value::List(items), _) => {
            format!("[{}]", joined(items.iter().map(|item| inline(item, true)).collect()))
        }
        (Value::Map(entries), _) => {
            let pairs = entries.iter().map(|entry| {
                format!("{}: {}", inline(&entry.key, true), inline(&entry.value, true))
            });
            format!("{{{}}}", joined(pairs.collect()))
        }
        (_, Some(Scalar::Null)) => "null".to_owned(),
        (_, Some(Scalar::Text(text))) if !can_be_plain(text, in_brackets) => quoted(text),
        (Value::Scalar(text), _) => text.clone(),
    }
}

fn can_be_plain(text: &str, in_brackets: bool) -> bool {
    // PyYAML also reads `2025-01-31` as a date, and a run of digits as a number however long it is.
    let is_typed = text.starts_with(|first: char| first.is_ascii_digit() || first == '+')
        && (text.get(4..5) == Some("-")
            || text.chars().all(|c| c.is_ascii_hexdigit() || "+x:_".contains(c)));
    let is_structure = text.starts_with(|first| "-?:,[]{}#&*!|>'\"%@`=<.".contains(first))
        || text.ends_with(':')
        || text.contains(": ")
        || text.contains(" #")
        || in_brackets && text.contains(|c| ",[]{}:?".contains(c));
    matches!(Scalar::of_plain(text), Scalar::Text(_))
        && text.trim() == text
        && !(is_typed || is_structure || text.chars().any(needs_escape))
}

fn needs_escape(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

fn quoted(text: &str) -> String {
    if !text.chars().any(needs_escape) {
        return format!("'{}'", text.replace('\'', "''"));
    }
    let mut quoted = String::from('"');
    for character in text.chars() {
        match character {
            '"' | '\\' => quoted.extend(['\\', character]),
            '\n' => quoted.push_str("\\n"),
            _ if needs_escape(character) => _ = write!(quoted, "\\u{:04X}", character as u32),
            _ => quoted.push(character),
        }
    }
    quoted + "\""
}

/// Writes a struct in block style, so that PyYAML reads the same data.
pub fn serialize(value: &impl serde::Serialize) -> Result<String, serde_yaml::Error> {
    Ok(emit(&Node::of_data(serde_yaml::to_value(value)?)))
}
