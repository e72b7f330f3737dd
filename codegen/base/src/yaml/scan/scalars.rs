//! The four ways to write a scalar: plain, in either kind of quotes, and as a `|` or `>` block.

use super::{END, Scanner, is_blank, node};
use crate::source::Span;
use crate::yaml::{Node, Style, Value};

/// For each byte, whether a plain scalar may end at it, in a block and in brackets.
static MAY_END: [[bool; 256]; 2] = [table_of(b"\n:#"), table_of(b"\n:#,[]{}?")];
static IS_INDICATOR: [bool; 256] = table_of(b"?,[]{}#&*!|>'\"%@`\0");

const fn table_of(mut bytes: &[u8]) -> [bool; 256] {
    let mut table = [false; 256];
    while let [byte, rest @ ..] = bytes {
        table[*byte as usize] = true;
        bytes = rest;
    }
    table
}

/// Within a scalar, one line break is a space, and each further one stays.
fn fold(value: &mut String, breaks: usize) {
    if breaks == 1 {
        value.push(' ');
    }
    value.extend(std::iter::repeat_n('\n', breaks - 1));
}

impl<'a> Scanner<'a> {
    /// The part of a plain scalar that is on this line.
    fn words(&mut self, in_brackets: bool) -> &'a str {
        let (start, bytes) = (self.at, self.text.as_bytes());
        let may_end = &MAY_END[usize::from(in_brackets)];
        let mut end = start;
        loop {
            let rest = &bytes[end..];
            end += rest.iter().position(|&byte| may_end[usize::from(byte)]).unwrap_or(rest.len());
            match self.byte(end) {
                b':' if !in_brackets && !is_blank(self.byte(end + 1)) => end += 1,
                b'#' if end > start && bytes[end - 1] != b' ' => end += 1,
                _ => break,
            }
        }
        let words = self.text[start..end].trim_ascii_end();
        self.at += words.len();
        words
    }

    /// A plain scalar, as far as its first line goes.
    pub(super) fn plain_line(&mut self, in_brackets: bool) -> Option<Node> {
        let is_syntax = match self.peek() {
            // As in the profiler's `::_1`.
            b':' => in_brackets || is_blank(self.byte(self.at + 1)),
            byte => IS_INDICATOR[usize::from(byte)],
        };
        if is_syntax || self.at_dash() || self.at_marker() {
            return None;
        }
        let start = self.at;
        let text = self.words(in_brackets).to_owned();
        Some(node(Value::Scalar(text), Span::new(start, self.at), Style::Plain))
    }

    /// A plain scalar, and the spaces after it.
    pub(super) fn plain(&mut self, indent: usize, in_brackets: bool) -> Option<Node> {
        let mut scalar = self.plain_line(in_brackets)?;
        loop {
            let breaks = self.skip_spaces();
            if breaks == 0 || self.column() < indent {
                return Some(scalar);
            }
            if self.at_marker() {
                return None;
            }
            let words = self.words(in_brackets);
            let Value::Scalar(text) = &mut scalar.value else { return None };
            if words.is_empty() {
                return Some(scalar);
            }
            fold(text, breaks);
            text.push_str(words);
            scalar.span.end = self.at;
        }
    }

    pub(super) fn plain_in_block(&mut self, indent: usize) -> Option<Node> {
        let scalar = self.plain(indent, false)?;
        self.skip_blanks();
        (self.line > scalar.span.end || self.peek() == END).then_some(scalar)
    }

    pub(super) fn quoted(&mut self) -> Option<Node> {
        let (start, quote) = (self.at, self.peek());
        let mut value = String::new();
        self.at += 1;
        loop {
            let rest = &self.text[self.at..];
            let is_special =
                |byte| byte == quote || byte == b'\n' || byte == b'\\' && quote == b'"';
            let run = &rest[..rest.bytes().position(is_special)?];
            self.at += run.len();
            if self.peek() == b'\n' {
                value.push_str(run.trim_ascii_end());
                fold(&mut value, self.next_quoted_line()?);
                continue;
            }
            value.push_str(run);
            self.at += 1;
            if self.byte(self.at - 1) == b'\\' {
                self.escape(&mut value)?;
            } else if quote == b'\'' && self.peek() == quote {
                value.push('\'');
                self.at += 1;
            } else {
                return Some(node(Value::Scalar(value), Span::new(start, self.at), Style::Quoted));
            }
        }
    }

    fn next_quoted_line(&mut self) -> Option<usize> {
        let breaks = self.skip_spaces();
        (!self.at_marker()).then_some(breaks)
    }

    /// What follows a backslash.
    fn escape(&mut self, value: &mut String) -> Option<()> {
        let (character, length) = match self.peek() {
            b'\r' | b'\n' => return (self.next_quoted_line()? == 1).then_some(()),
            b'n' => ('\n', 1),
            b'x' => (self.code_point(2)?, 3),
            b'u' => (self.code_point(4)?, 5),
            same @ (b' ' | b'"' | b'\\') => (char::from(same), 1),
            _ => return None,
        };
        value.push(character);
        self.at += length;
        Some(())
    }

    fn code_point(&self, digits: usize) -> Option<char> {
        let digits = self.text.get(self.at + 1..self.at + 1 + digits)?;
        let add = |code: u32, digit: char| Some(code * 16 + digit.to_digit(16)?);
        char::from_u32(digits.chars().try_fold(0, add)?)
    }

    pub(super) fn block_scalar(&mut self, least_indent: usize) -> Option<Node> {
        let (start, is_folded) = (self.at, self.peek() == b'>');
        let keeps_break = self.byte(start + 1) != b'-';
        self.at += if keeps_break { 1 } else { 2 };
        if self.skip_spaces() != 1 || self.column() < least_indent.max(1) {
            return None;
        }
        let indent = self.column();
        let (mut value, mut end, mut was_indented) = (String::new(), start, false);
        let mut breaks = 0;
        while self.column() >= indent && self.peek() != END {
            let is_indented = self.column() > indent;
            if is_folded && breaks > 0 && !is_indented && !was_indented {
                fold(&mut value, breaks);
            } else {
                value.extend(std::iter::repeat_n('\n', breaks));
            }
            self.at = self.line_end();
            let line = self.text[self.line + indent..self.at].trim_end_matches('\r');
            value.push_str(line);
            (end, was_indented) = (self.line + indent + line.trim_end().len(), is_indented);
            let line_end = self.at;
            breaks = self.skip_spaces();
            // Spaces past the indentation count even on an otherwise empty line.
            let blank = &self.text[line_end..if self.peek() == END { self.at } else { self.line }];
            if breaks == 0 || blank.contains(' ') || line.trim_end().is_empty() {
                return None;
            }
        }
        if keeps_break {
            value.push('\n');
        }
        self.skip_blanks();
        (end > start).then(|| node(Value::Scalar(value), Span::new(start, end), Style::Block))
    }
}
