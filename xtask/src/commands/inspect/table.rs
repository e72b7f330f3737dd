//! Tables that fit the terminal.

use std::io;

use super::shorten::shorten;
use crate::output;

const PADDING: usize = 2;
/// Columns are dropped until names and text have this much room each.
const LEAST_ROOM: usize = 24;
/// For kernels' names in a pipe or a file, where there is no width to fit.
const NAME_WIDTH: usize = 90;

/// How a column gives way in a narrow terminal.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fit {
    Keep,
    /// It is left out. The last such column goes first.
    Drop,
    /// Its names are shortened, in a pipe too.
    Names,
    /// Its paths are shortened.
    Paths,
    /// Its text goes on in the next line. It must be the last column.
    Wrap,
}

enum Row {
    Cells(Vec<String>),
    /// A line of its own, such as a label.
    Line(String),
}

/// Aligned columns under a heading.
pub struct Table {
    columns: Vec<(&'static str, Fit)>,
    rows: Vec<Row>,
}

impl Table {
    pub fn new(columns: impl IntoIterator<Item = (&'static str, Fit)>) -> Self {
        Self { columns: columns.into_iter().collect(), rows: Vec::new() }
    }

    pub fn row(&mut self, cells: impl IntoIterator<Item = String>) {
        self.rows.push(Row::Cells(cells.into_iter().collect()));
    }

    pub fn line(&mut self, text: String) {
        self.rows.push(Row::Line(text));
    }

    pub fn print(&self) -> io::Result<()> {
        output::print(self.render(terminal_width()))
    }

    fn cells(&self, column: usize) -> impl Iterator<Item = &str> {
        self.rows.iter().filter_map(move |row| match row {
            Row::Cells(cells) => Some(&*cells[column]),
            Row::Line(_) => None,
        })
    }

    /// Each column's width, or `None` for one that is left out.
    fn widths(&self, terminal: Option<usize>) -> Vec<Option<usize>> {
        let natural = |(index, &(title, fit)): (usize, &(&str, Fit))| {
            let widest = self.cells(index).chain([title]).map(|cell| cell.chars().count()).max();
            widest.map(|widest| {
                if fit == Fit::Names && terminal.is_none() {
                    widest.min(NAME_WIDTH)
                } else {
                    widest
                }
            })
        };
        let mut widths: Vec<Option<usize>> = self.columns.iter().enumerate().map(natural).collect();
        let Some(terminal) = terminal else { return widths };
        let is_elastic = |index: usize| !matches!(self.columns[index].1, Fit::Keep | Fit::Drop);
        let total = |widths: &[Option<usize>], elastic_limit: usize| {
            let shown = widths.iter().enumerate().filter_map(|(index, width)| {
                Some(
                    if is_elastic(index) { elastic_limit.min((*width)?) } else { (*width)? }
                        + PADDING,
                )
            });
            shown.sum::<usize>() - PADDING
        };
        for index in (0..widths.len()).rev() {
            if self.columns[index].1 == Fit::Drop && total(&widths, LEAST_ROOM) > terminal {
                widths[index] = None;
            }
        }
        let limit = (LEAST_ROOM / 2..=terminal).rfind(|&limit| total(&widths, limit) <= terminal);
        for index in (0..widths.len()).filter(|&index| is_elastic(index)) {
            widths[index] = widths[index].min(limit.or(Some(LEAST_ROOM / 2)));
        }
        widths
    }

    fn render(&self, terminal: Option<usize>) -> String {
        let widths = self.widths(terminal);
        let shown: Vec<(usize, usize)> = widths
            .iter()
            .enumerate()
            .filter_map(|(index, width)| Some((index, (*width)?)))
            .collect();
        let short_forms = |&(index, width): &(usize, usize)| {
            matches!(self.columns[index].1, Fit::Names | Fit::Paths)
                .then(|| shorten(self.cells(index), width))
        };
        let short_forms: Vec<_> = shown.iter().map(short_forms).collect();
        let heading = Row::Cells(self.columns.iter().map(|column| column.0.to_owned()).collect());
        let mut lines = Vec::new();
        for row in std::iter::once(&heading).chain(&self.rows) {
            let cells = match row {
                Row::Cells(cells) => cells,
                Row::Line(text) => {
                    lines.push(wrapped(text, terminal.unwrap_or(usize::MAX), 0));
                    continue;
                }
            };
            let mut line = String::new();
            for (&(index, width), forms) in shown.iter().zip(&short_forms) {
                let cell = forms
                    .as_ref()
                    .and_then(|forms| forms.get(&*cells[index]))
                    .unwrap_or(&cells[index]);
                line += &match self.columns[index].1 {
                    Fit::Wrap => wrapped(cell, width, line.chars().count()),
                    _ => format!("{cell:0$}", width + PADDING),
                };
            }
            lines.push(line.trim_end().to_owned());
        }
        let dropped = self.columns.iter().zip(&widths).filter(|(_, width)| width.is_none());
        let dropped = rocsmith_base::text::listed(dropped.map(|(column, _)| column.0));
        if !dropped.is_empty() {
            lines.push(wrapped(
                &format!("A wider terminal also shows {dropped}."),
                terminal.unwrap_or(usize::MAX),
                0,
            ));
        }
        lines.join("\n")
    }
}

/// Breaks text at spaces into lines of `width`, and indents all but the first.
fn wrapped(text: &str, width: usize, indent: usize) -> String {
    let (mut lines, mut rest) = (Vec::new(), text);
    while let Some((limit, _)) = rest.char_indices().nth(width.max(1)) {
        let end = rest[..limit].rfind(' ').map_or(limit, |space| space + 1);
        lines.push(rest[..end].trim_end());
        rest = &rest[end..];
    }
    lines.push(rest);
    lines.join(&format!("\n{:indent$}", ""))
}

/// `COLUMNS`, or else the width of the terminal that stdout is.
fn terminal_width() -> Option<usize> {
    let named = std::env::var("COLUMNS").ok().and_then(|columns| columns.parse::<u16>().ok());
    let columns =
        named.or_else(|| console::Term::stdout().size_checked().map(|(_, columns)| columns));
    columns.filter(|&columns| columns > 0).map(usize::from)
}
