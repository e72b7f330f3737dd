//! Small pieces of wording that messages and generated files share.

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
    let is_gap = |c: char| {
        c.is_whitespace()
            || c.is_control()
            || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    let mut line: Vec<char> = text.chars().map(|c| if is_gap(c) { ' ' } else { c }).collect();
    line.dedup_by(|a, b| *a == ' ' && *b == ' ');
    line.into_iter().collect()
}
