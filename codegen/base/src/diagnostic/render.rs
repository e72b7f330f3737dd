//! Diagnostics as text in the manner of rustc, and as JSON.

use std::fmt;
use std::path::Path;

use annotate_snippets::{AnnotationKind, Element, Group, Level, Origin, Renderer, Snippet};
use serde::{Serialize, Serializer};

use super::{Diagnostic, Diagnostics, Severity};
use crate::source::Place;
use crate::text::inert;

/// How much of a long line is quoted on each side of a finding.
const CONTEXT_BYTES: usize = 1000;

impl Diagnostic {
    /// The same text as `Display` gives, with terminal colours.
    pub fn styled(&self) -> String {
        self.render(&Renderer::styled())
    }

    /// The message and the place on one line, with terminal colours.
    pub fn styled_line(&self) -> String {
        let title = Renderer::styled().render(&[self.title()]);
        let file = shown(&self.file);
        match self.place {
            Some(_) => format!("{title} ({file}:{})", self.line_column().0),
            None => format!("{title} ({file})"),
        }
    }

    fn title(&self) -> Group<'_> {
        let level = match self.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
            Severity::Note => Level::NOTE,
        };
        Group::with_title(level.primary_title(inert(&self.message)).id(self.rule.code))
    }

    fn render(&self, renderer: &Renderer) -> String {
        let mut group = self.title();
        group = match &self.place {
            Some(place) => group.elements(snippet(place, AnnotationKind::Primary, None)),
            None => group.element(Origin::path(shown(&self.file))),
        };
        let related = self.related.iter();
        let group =
            group
                .elements(related.flat_map(|(place, label)| {
                    snippet(place, AnnotationKind::Context, Some(label))
                }))
                .elements(self.notes.iter().map(|note| Level::NOTE.message(inert(note))))
                .elements(self.help.iter().map(|help| Level::HELP.message(inert(help))));
        renderer.render(&[group])
    }
}

fn shown(path: &Path) -> String {
    inert(&path.to_string_lossy()).into_owned()
}

/// Only the lines that the span touches go to the renderer, which would scan the whole file.
fn snippet<'a>(place: &'a Place, kind: AnnotationKind, label: Option<&'a str>) -> Vec<Element<'a>> {
    let Place { source, span } = place;
    let text = source.text();
    let start = text.floor_char_boundary(span.start).max(source.body_start());
    let end = text.floor_char_boundary(span.end).max(start);
    let end = start + text[start..end].trim_end().len();
    let line_start = source.line_start(start);
    let first = line_start.max(text.floor_char_boundary(start.saturating_sub(CONTEXT_BYTES)));
    let last = source.line_end(end).min(text.floor_char_boundary(end + CONTEXT_BYTES));
    // The renderer knows only ASCII's controls. The stand-in is as long as the others in UTF-8.
    let lines = text[first..last]
        .trim_end_matches(['\r', '\n'])
        .replace(|c| ('\u{80}'..'\u{a0}').contains(&c), "¿");
    let [start_within, end_within] = [start, end].map(|offset| (offset - first).min(lines.len()));
    let (line, column) = source.line_column(start);
    let quoted = Snippet::source(lines)
        .line_start(line)
        .annotation(kind.span(start_within..end_within).label(label.map(inert)));
    if first == line_start {
        return vec![quoted.path(shown(source.path())).into()];
    }
    vec![Origin::path(shown(source.path())).line(line).char_column(column).into(), quoted.into()]
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(&Renderer::plain()))
    }
}

impl fmt::Display for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rendered: Vec<String> = self.iter().map(Diagnostic::to_string).collect();
        f.write_str(&rendered.join("\n\n"))
    }
}

impl Serialize for Diagnostic {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Record<'a> {
            severity: Severity,
            code: &'a str,
            file: &'a str,
            line: usize,
            column: usize,
            message: &'a str,
            notes: &'a [String],
            help: Option<&'a str>,
            fix: Option<&'a str>,
        }
        let (line, column) = self.line_column();
        Record {
            severity: self.severity,
            code: self.rule.code,
            file: &self.file.to_string_lossy(),
            line,
            column,
            message: &self.message,
            notes: &self.notes,
            help: self.help.as_deref(),
            fix: self.fix.as_deref(),
        }
        .serialize(serializer)
    }
}

impl Serialize for Diagnostics {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}
