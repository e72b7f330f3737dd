//! A position in a list of tokens, for the recursive-descent parsers.

use crate::lex::{Kind, Token};
use crate::source::Span;

/// The tokens of one text, and how many of them have been read.
pub struct Cursor<'a> {
    tokens: Vec<Token<'a>>,
    next: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(tokens: Vec<Token<'a>>) -> Self {
        Self { tokens, next: 0 }
    }

    /// The number of tokens read, which [`Self::since`] takes.
    pub fn position(&self) -> usize {
        self.next
    }

    /// The tokens that are yet to be read.
    pub fn rest(&self) -> &[Token<'a>] {
        &self.tokens[self.next..]
    }

    /// The tokens read since `position`.
    pub fn since(&self, position: usize) -> &[Token<'a>] {
        &self.tokens[position..self.next]
    }

    /// The span of the tokens read since `position`, of which there must be some.
    pub fn span_since(&self, position: usize) -> Span {
        self.tokens[position].span.to(self.tokens[self.next - 1].span)
    }

    /// Whether the next token is `text`.
    pub fn sees(&self, text: &str) -> bool {
        self.rest().first().is_some_and(|token| token.text == text)
    }

    /// Reads the next token if it is `text`.
    pub fn eat(&mut self, text: &str) -> bool {
        self.take_if(|token| token.text == text).is_some()
    }

    /// Reads the next token if it is of this kind.
    pub fn take(&mut self, kind: Kind) -> Option<Token<'a>> {
        self.take_if(|token| token.kind == kind)
    }

    /// Reads the next token if it is wanted.
    pub fn take_if(&mut self, is_wanted: impl FnOnce(&Token<'a>) -> bool) -> Option<Token<'a>> {
        let token = self.rest().first().copied().filter(is_wanted)?;
        self.next += 1;
        Some(token)
    }

    /// The place and the message for a next token that is not `what`. `end` names the text's end.
    pub fn expected(&self, what: &str, end: &str) -> (Span, String) {
        let token = self.rest().first();
        let found = match token {
            None => end.to_owned(),
            Some(token) if token.kind == Kind::Unclosed => {
                "an unclosed quote or comment".to_owned()
            }
            Some(token) => format!("`{}`", &token.text[..token.text.floor_char_boundary(40)]),
        };
        let span = token.or(self.tokens.last()).map(|token| token.span).unwrap_or_default();
        (span, format!("expected {what}, found {found}"))
    }
}
