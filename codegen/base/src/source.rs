//! A file's text, and positions in it.

use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

/// A range of bytes in a [`Source`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub fn new(start: usize, end: usize) -> Self {
        Self { start, end }
    }

    /// From the start of this span to the end of `last`.
    pub fn to(self, last: Span) -> Self {
        Self::new(self.start, last.end)
    }

    pub fn range(self) -> Range<usize> {
        self.start..self.end
    }
}

impl From<Range<usize>> for Span {
    fn from(range: Range<usize>) -> Self {
        Self::new(range.start, range.end)
    }
}

/// A file exactly as stored, byte-order mark and line endings included. Cheap to clone.
#[derive(Clone)]
pub struct Source(Arc<File>);

struct File {
    path: PathBuf,
    text: String,
    newline: &'static str,
    /// The lines of the file above `text`, if that is an excerpt.
    lines_above: usize,
    /// The offset of each line break, found when a line is first looked up.
    breaks: OnceLock<Vec<usize>>,
    md5: OnceLock<String>,
}

impl PartialEq for Source {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.path() == other.path() && self.text() == other.text()
    }
}

impl Eq for Source {}

impl Source {
    /// `path` is what messages show, so it is relative to the project where possible.
    pub fn new(path: impl Into<PathBuf>, text: impl Into<String>) -> Self {
        Self::below(0, path.into(), text.into())
    }

    fn below(lines_above: usize, path: PathBuf, text: String) -> Self {
        let newline = match text.split_once('\n') {
            Some((first, _)) if first.ends_with('\r') => "\r\n",
            None if text.contains('\r') => "\r",
            _ => "\n",
        };
        Self(Arc::new(File {
            path,
            text,
            newline,
            lines_above,
            breaks: OnceLock::new(),
            md5: OnceLock::new(),
        }))
    }

    pub fn path(&self) -> &Path {
        &self.0.path
    }

    pub fn text(&self) -> &str {
        &self.0.text
    }

    /// The text's MD5 in hex, which is worked out once.
    pub fn md5(&self) -> &str {
        self.0.md5.get_or_init(|| crate::digest::md5(self.text()))
    }

    /// Where the content begins: after the byte-order mark, if there is one.
    pub fn body_start(&self) -> usize {
        self.text().len() - self.body().len()
    }

    pub fn body(&self) -> &str {
        self.text().strip_prefix('\u{feff}').unwrap_or(self.text())
    }

    /// The line ending that text added to this file should use.
    pub fn newline(&self) -> &'static str {
        self.0.newline
    }

    /// The line breaks before `offset`, and the others.
    fn breaks_around(&self, offset: usize) -> (&[usize], &[usize]) {
        let line_break = if self.newline() == "\r" { '\r' } else { '\n' };
        let find = || self.text().match_indices(line_break).map(|(at, _)| at).collect();
        let breaks = self.0.breaks.get_or_init(find);
        breaks.split_at(breaks.partition_point(|&at| at < offset))
    }

    /// The offset at which the line holding `offset` begins.
    pub fn line_start(&self, offset: usize) -> usize {
        let first = self.body_start().min(self.text().floor_char_boundary(offset));
        self.breaks_around(offset).0.last().map_or(first, |at| at + 1)
    }

    /// The offset just past the line ending of the line holding `offset`.
    pub fn line_end(&self, offset: usize) -> usize {
        self.breaks_around(offset).1.first().map_or(self.text().len(), |at| at + 1)
    }

    /// Line and column, both from 1. Columns count characters.
    pub fn line_column(&self, offset: usize) -> (usize, usize) {
        let offset = self.text().floor_char_boundary(offset);
        let column = self.text()[self.line_start(offset)..offset].chars().count();
        (self.0.lines_above + self.breaks_around(offset).0.len() + 1, column + 1)
    }

    /// The first line of a span: enough to find it, without underlining a whole block.
    pub fn first_line_of(&self, span: Span) -> Place {
        self.at(span.start..span.end.min(self.line_end(span.start)))
    }

    pub fn at(&self, span: impl Into<Span>) -> Place {
        Place { source: self.clone(), span: span.into() }
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Source({})", self.path().display())
    }
}

/// A span together with its file. Displays as `file:line:column`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    pub source: Source,
    pub span: Span,
}

impl Place {
    /// The same place with only its own lines, so that it does not keep a large file in memory.
    pub(crate) fn excerpt(&self) -> Self {
        let Self { source, span } = self;
        let start = source.line_start(span.start);
        let end = source.line_end(span.end.saturating_sub(1).max(span.start));
        let (line, _) = source.line_column(start);
        let lines = source.text()[start..end].to_owned();
        Source::below(line - 1, source.path().to_owned(), lines)
            .at(span.start - start..span.end - start)
    }

    /// Orders the places of one file.
    pub(crate) fn order(&self) -> (usize, usize) {
        (self.source.0.lines_above, self.span.start)
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (line, column) = self.source.line_column(self.span.start);
        write!(f, "{}:{line}:{column}", self.source.path().display())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_count_characters_and_skip_the_byte_order_mark() {
        let source = Source::new("a.yaml", "\u{feff}a: 1\r\n→: 2\r\n");
        let offset = |needle| source.text().find(needle).unwrap();
        assert_eq!(source.line_column(offset('1')), (1, 4));
        assert_eq!(source.line_column(offset('2')), (2, 4));
        assert_eq!(source.line_column(0), (1, 1));
        assert_eq!(source.newline(), "\r\n");
        assert_eq!(Source::new("a.yaml", "a: 1\rb: 2\r").line_column(8), (2, 4));
    }
}
