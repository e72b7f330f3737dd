//! A quick reader for everyday YAML: what PyYAML writes, and what people type beside it.
//!
//! It builds the tree that libyaml's events would give, several times as fast. It reports nothing:
//! at a mistake, or at an anchor, tag, tab or other rarity, it gives `None` and libyaml reads the file.

mod scalars;
#[cfg(test)]
mod tests;

use super::parse::{MAX_DEPTH, Prune};
use super::{Entry, Map, Node, Style, Value};
use crate::source::{Source, Span};

/// libyaml looks no further than 1024 characters for a key's colon.
const MAX_KEY_BYTES: usize = 1000;
/// Stands for the byte past the end. The text has been checked for control characters.
const END: u8 = 0;

/// The tree of a file that holds one list or mapping.
pub(super) fn scan(source: &Source, prune: Prune) -> Option<Node> {
    if has_rare_spacing(source.body()) {
        return None;
    }
    let text = match source.text().trim_end_matches(['\r', '\n']).strip_suffix("...") {
        Some(document) if document.ends_with('\n') => document,
        _ => source.text(),
    };
    let start = source.body_start();
    let mut scanner = Scanner { text, at: start, line: start, entries: Vec::new(), prune };
    scanner.skip_blanks();
    if scanner.at_marker() && scanner.peek() == b'-' {
        scanner.at += "---".len();
        scanner.end_line()?;
    }
    let is_collection = scanner.at_dash() || scanner.at_key() || scanner.at_bracket();
    let root = if is_collection { scanner.block(0, 0)? } else { return None };
    (scanner.peek() == END).then_some(root)
}

/// Without these, a carriage return can be treated as a space at the end of its line.
fn has_rare_spacing(text: &str) -> bool {
    const BREAKS_AND_MARKS: [char; 4] = ['\u{85}', '\u{2028}', '\u{2029}', '\u{feff}'];
    text.contains('\t')
        || text.match_indices('\r').any(|(at, _)| !text[at + 1..].starts_with('\n'))
        || !text.is_ascii() && BREAKS_AND_MARKS.iter().any(|&rare| text.contains(rare))
}

fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\r' | b'\n' | END)
}

fn node(value: Value, span: Span, style: Style) -> Node {
    Node { value, span, style, is_anchored: false }
}

fn nothing_at(offset: usize) -> Node {
    node(Value::Scalar(String::new()), Span::new(offset, offset), Style::Plain)
}

/// After each block value, it stands at the first token of a later line.
struct Scanner<'a> {
    text: &'a str,
    at: usize,
    /// Where the line that holds `at` begins.
    line: usize,
    /// The entries of the mappings that are still open, so that each is allocated once.
    entries: Vec<Entry>,
    prune: Prune,
}

impl Scanner<'_> {
    fn byte(&self, offset: usize) -> u8 {
        self.text.as_bytes().get(offset).copied().unwrap_or(END)
    }

    fn peek(&self) -> u8 {
        self.byte(self.at)
    }

    fn column(&self) -> usize {
        self.at - self.line
    }

    fn at_column(&self, column: usize) -> bool {
        self.column() == column && self.peek() != END
    }

    fn at_dash(&self) -> bool {
        self.peek() == b'-' && is_blank(self.byte(self.at + 1))
    }

    fn at_bracket(&self) -> bool {
        matches!(self.peek(), b'[' | b'{')
    }

    /// Whether a document starts or ends here.
    fn at_marker(&self) -> bool {
        let starts_with = |marker| self.text[self.at..].starts_with(marker);
        self.column() == 0 && (starts_with("---") || starts_with("..."))
    }

    fn at_key(&mut self) -> bool {
        let place = (self.at, self.line);
        let is_key = self.key(false).is_some();
        (self.at, self.line) = place;
        is_key
    }

    /// Skips spaces and line breaks, and gives the number of those breaks.
    fn skip_spaces(&mut self) -> usize {
        let mut breaks = 0;
        loop {
            match self.peek() {
                b' ' | b'\r' => {}
                b'\n' => {
                    breaks += 1;
                    self.line = self.at + 1;
                }
                _ => return breaks,
            }
            self.at += 1;
        }
    }

    /// Skips comments too.
    fn skip_blanks(&mut self) {
        self.skip_spaces();
        while self.peek() == b'#' && (self.column() == 0 || self.byte(self.at - 1) == b' ') {
            self.at = self.line_end();
            self.skip_spaces();
        }
    }

    fn line_end(&self) -> usize {
        self.text[self.at..].find('\n').map_or(self.text.len(), |length| self.at + length)
    }

    /// Moves to the next token, which must not be on this line.
    fn end_line(&mut self) -> Option<()> {
        let line = self.line;
        self.skip_blanks();
        (self.line != line || self.peek() == END).then_some(())
    }

    /// Any value. The further lines of a scalar start at the column `indent` or beyond.
    fn block(&mut self, indent: usize, depth: usize) -> Option<Node> {
        if depth >= MAX_DEPTH {
            None
        } else if self.at_dash() {
            self.list(depth)
        } else if self.at_key() {
            self.mapping(depth)
        } else {
            self.leaf(indent, depth)
        }
    }

    /// A value that may share the line of its key.
    fn leaf(&mut self, indent: usize, depth: usize) -> Option<Node> {
        let value = match self.peek() {
            b'|' | b'>' => return self.block_scalar(indent),
            b'[' | b'{' => self.flow(depth)?,
            b'\'' | b'"' => self.quoted()?,
            _ => return self.plain_in_block(indent),
        };
        self.end_line()?;
        Some(value)
    }

    fn list(&mut self, depth: usize) -> Option<Node> {
        let (start, column) = (self.at, self.column());
        let mut items = Vec::new();
        while self.at_column(column) && self.at_dash() {
            self.at += 1;
            let after_dash = self.at;
            self.skip_blanks();
            items.push(if self.column() > column && self.peek() != END {
                self.block(column + 1, depth + 1)?
            } else {
                nothing_at(after_dash)
            });
        }
        let span = Span::new(start, items.last()?.span.end);
        items.shrink_to_fit();
        Some(node(Value::List(items), span, Style::Block))
    }

    fn mapping(&mut self, depth: usize) -> Option<Node> {
        let (start, column, first) = (self.at, self.column(), self.entries.len());
        while self.at_column(column) {
            let key = self.key(false)?;
            let (after_colon, line) = (self.at, self.line);
            self.skip_blanks();
            let value = if self.peek() == END {
                nothing_at(after_colon)
            } else if self.line == line {
                self.leaf(column + 1, depth + 1)?
            } else if self.column() > column || self.column() == column && self.at_dash() {
                self.block(column + 1, depth + 1)?
            } else {
                nothing_at(after_colon)
            };
            self.entries.push(Entry { key, value });
        }
        let span = Span::new(start, self.entries.last()?.value.span.end);
        Some(node(self.close_mapping(first)?, span, Style::Block))
    }

    fn close_mapping(&mut self, first: usize) -> Option<Value> {
        let mut entries = Map::from(self.entries.drain(first..).collect::<Vec<_>>());
        if entries.has_repeats() {
            return None;
        }
        (self.prune)(entries.entries_mut());
        Some(Value::Map(entries))
    }

    /// A key and its colon.
    fn key(&mut self, in_brackets: bool) -> Option<Node> {
        let (start, line) = (self.at, self.line);
        let key = match self.peek() {
            b'\'' | b'"' => self.quoted()?,
            _ => self.plain_line(in_brackets).filter(|key| key.text() != Some("<<"))?,
        };
        let has_colon = self.peek() == b':' && is_blank(self.byte(self.at + 1));
        self.at += 1;
        (has_colon && self.line == line && self.at - start < MAX_KEY_BYTES).then_some(key)
    }

    /// A list or a mapping in brackets.
    fn flow(&mut self, depth: usize) -> Option<Node> {
        let (start, first, is_list) = (self.at, self.entries.len(), self.peek() == b'[');
        let closing = if is_list { b']' } else { b'}' };
        let mut items = Vec::new();
        self.at += 1;
        self.skip_blanks();
        while self.peek() != closing {
            if is_list {
                items.push(self.flow_value(depth + 1)?);
            } else {
                let key = self.key(true)?;
                self.skip_blanks();
                let value = self.flow_value(depth + 1)?;
                self.entries.push(Entry { key, value });
            }
            self.skip_blanks();
            if self.peek() == b',' {
                self.at += 1;
                self.skip_blanks();
            } else if self.peek() != closing {
                return None;
            }
        }
        self.at += 1;
        let value = if is_list { Value::List(items) } else { self.close_mapping(first)? };
        Some(node(value, Span::new(start, self.at), Style::Flow))
    }

    fn flow_value(&mut self, depth: usize) -> Option<Node> {
        match self.peek() {
            _ if depth >= MAX_DEPTH => None,
            b'[' | b'{' => self.flow(depth),
            b'\'' | b'"' => self.quoted(),
            _ => self.plain(0, true),
        }
    }
}
