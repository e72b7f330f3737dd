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
        let mut text = String::new();
        self.write_value(&mut text, root, 0);
        text
    }

    /// A list item from its dash, which is at `column`.
    pub fn item(self, node: &Node, column: usize) -> String {
        let mut text = String::from("- ");
        self.write_value(&mut text, node, column + 2);
        text
    }

    /// The colon and value of an entry whose key is at `column`.
    pub(crate) fn after_key(self, value: &Node, column: usize) -> String {
        let mut text = String::new();
        self.write_after_key(&mut text, value, column);
        text
    }

    /// Whether it is a collection that gets a line for each child.
    fn is_block(self, node: &Node) -> bool {
        let has_children = !node.items().is_empty() || !node.entries().is_empty();
        has_children && !(self.brackets && node.style == Style::Flow)
    }

    /// A value whose first character lands at `column`.
    fn write_value(self, text: &mut String, node: &Node, column: usize) {
        if !self.is_block(node) {
            return text.push_str(&inline(node, false));
        }
        for (position, item) in node.items().iter().enumerate() {
            if position > 0 {
                self.write_break(text, column);
            }
            text.push_str("- ");
            self.write_value(text, item, column + 2);
        }
        for (position, entry) in node.entries().iter().enumerate() {
            if position > 0 {
                self.write_break(text, column);
            }
            text.push_str(&inline(&entry.key, false));
            self.write_after_key(text, &entry.value, column);
        }
    }

    fn write_after_key(self, text: &mut String, value: &Node, column: usize) {
        let inner = if value.as_list().is_some() { column } else { column + self.step };
        if self.is_block(value) {
            text.push(':');
            self.write_break(text, inner);
            self.write_value(text, value, inner);
        } else {
            text.push_str(": ");
            text.push_str(&self.literal(value, inner).unwrap_or_else(|| inline(value, false)));
        }
    }

    fn write_break(self, text: &mut String, column: usize) {
        text.push_str(self.newline);
        text.extend(std::iter::repeat_n(' ', column));
    }

    fn literal(self, node: &Node, column: usize) -> Option<String> {
        let text = node.text().filter(|text| self.literals && text.contains('\n'))?;
        let (body, header) = text.strip_suffix('\n').map_or((text, "|-"), |body| (body, "|"));
        let fits = body.trim() == body
            && !body.is_empty()
            && !body.chars().any(|c| c != '\n' && needs_escape(c));
        if !fits {
            return None;
        }
        let mut literal = header.to_owned();
        for line in body.split('\n') {
            self.write_break(&mut literal, if line.is_empty() { 0 } else { column });
            literal.push_str(line);
        }
        Some(literal)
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
        && !(is_typed || is_structure || has_escapes(text))
}

fn has_escapes(text: &str) -> bool {
    !is_printable_ascii(text) && text.chars().any(needs_escape)
}

/// A loop with no early exit is far faster on text that passes, as nearly all does.
fn is_printable_ascii(text: &str) -> bool {
    text.bytes().fold(true, |so_far, byte| so_far & matches!(byte, b' '..=b'~'))
}

fn needs_escape(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

fn quoted(text: &str) -> String {
    if !has_escapes(text) {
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
