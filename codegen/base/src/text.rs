//! Small pieces of wording that messages and generated files share.

use std::borrow::Cow;
use std::fmt::Display;

/// `` `a`, `b`, `c` ``
pub fn quoted(items: impl IntoIterator<Item = impl Display>) -> String {
    listed(items.into_iter().map(|item| format!("`{item}`")))
}

/// `a, b, c`
pub fn listed(items: impl IntoIterator<Item = impl Display>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

/// `1 file`, `2 files`
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Each run of white space, controls and marks that reverse the text becomes one space.
pub fn one_line(text: &str) -> String {
    let is_gap = |c: char| c.is_whitespace() || c.is_control() || is_bidi_control(c);
    let mut line: Vec<char> = text.chars().map(|c| if is_gap(c) { ' ' } else { c }).collect();
    line.dedup_by(|a, b| *a == ' ' && *b == ' ');
    line.into_iter().collect()
}

/// The text with each character that a terminal would obey written as `\u001b` is in JSON.
/// Tabs and line endings stay.
pub fn inert(text: &str) -> Cow<'_, str> {
    let is_obeyed = |c: char| (c.is_control() || is_bidi_control(c)) && !matches!(c, '\t' | '\n');
    if !text.contains(is_obeyed) {
        return text.into();
    }
    let mut shown = String::new();
    for (at, character) in text.char_indices() {
        if is_obeyed(character) && !text[at..].starts_with("\r\n") {
            shown += &format!("\\u{:04x}", u32::from(character));
        } else {
            shown.push(character);
        }
    }
    shown.into()
}

/// Whether it is a mark that changes the direction of the text after it.
fn is_bidi_control(character: char) -> bool {
    matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}
