//! Architectures, panels, tables and metrics.

use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use rocsmith_base::source::{Place, Source, Span};
use rocsmith_base::yaml::{Node, Style};
use serde::{Deserialize, Serialize};

use crate::ByName;
use crate::formula::{Expr, Vocabulary};
use crate::id::{MetricId, PanelId, TableId};

/// The most channels of a table with a row per channel.
pub(crate) const MAX_CHANNELS: u32 = 4096;

/// An architecture folder's name. Later generations sort later: gfx90a, gfx950, gfx115x.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Arch(pub String);

impl Arch {
    /// `gfx9` for gfx942, and `gfx11` for gfx115x.
    pub fn family(&self) -> &str {
        rocsmith_base::gpu::family_name(&self.0)
    }

    /// Whether the folder serves `chip`; an `x` in its name stands for any character.
    pub fn serves(&self, chip: &str) -> bool {
        // Chips differ at the end.
        let mut pairs = self.0.bytes().zip(chip.bytes()).rev();
        self.0.len() == chip.len() && pairs.all(|(ours, theirs)| ours == theirs || ours == b'x')
    }
}

impl Ord for Arch {
    fn cmp(&self, other: &Self) -> Ordering {
        (self.family().len(), &self.0).cmp(&(other.family().len(), &other.0))
    }
}

impl PartialOrd for Arch {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Arch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// The panels in one architecture's folder.
#[derive(Debug)]
pub struct Architecture {
    pub name: Arch,
    pub folder: PathBuf,
    /// In file-name order.
    pub panels: Vec<Panel>,
    /// False if a file could not be read as a panel, so that nothing follows from its absence.
    pub is_complete: bool,
    pub vocabulary: Arc<Vocabulary>,
    /// Its file of named formulas, with a row for each.
    pub collectables: Option<Panel>,
}

impl Architecture {
    /// Gives the names in every formula their meaning.
    pub(crate) fn link(&mut self, vocabulary: Vocabulary) {
        self.vocabulary = Arc::new(vocabulary);
        for panel in self.panels.iter_mut().chain(&mut self.collectables) {
            panel.link(&self.vocabulary);
        }
    }

    pub fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        self.panels.iter().flat_map(Panel::rows)
    }

    pub fn row(&self, table: TableId, name: &str) -> Option<Row<'_>> {
        let (panel, table) = self.table(table)?;
        Some(Row { panel, table, metric: table.metric(name)? })
    }

    /// The metric with an id such as `17.2.4`.
    pub(crate) fn row_with_id(&self, id: &str) -> Option<Row<'_>> {
        let parts: Vec<u16> = id.split('.').map(|part| part.parse().ok()).collect::<Option<_>>()?;
        let [panel, table, position] = parts[..] else { return None };
        let (panel, table) = self.table(PanelId::numbered(panel.into()).table(table.into()))?;
        let metric = table.metrics.get(usize::from(position))?;
        Some(Row { panel, table, metric }).filter(|_| metric.id.to_string() == id)
    }

    pub fn table(&self, id: TableId) -> Option<(&Panel, &Table)> {
        let panel = self.panels.iter().find(|panel| panel.id == id.panel())?;
        Some((panel, panel.tables.iter().find(|table| table.id == id)?))
    }
}

/// One analysis config.
#[derive(Debug)]
pub struct Panel {
    pub source: Source,
    /// The whole file, for edits and deltas.
    pub root: Arc<Node>,
    pub id: PanelId,
    pub id_span: Span,
    pub title: String,
    pub title_span: Span,
    pub alias: Option<String>,
    /// Experimental panels need not match the template.
    pub is_experimental: bool,
    /// By their metrics' names.
    pub descriptions: ByName<Description>,
    pub tables: Vec<Table>,
    /// That of its architecture.
    pub vocabulary: Arc<Vocabulary>,
}

impl Panel {
    pub(crate) fn link(&mut self, vocabulary: &Arc<Vocabulary>) {
        self.vocabulary = Arc::clone(vocabulary);
        let metrics = self.tables.iter_mut().flat_map(|table| &mut table.metrics);
        for cell in metrics.flat_map(|metric| &mut metric.cells) {
            if let Content::Formula(formula) = &cell.content {
                cell.expanded = vocabulary.expand(formula).map(Box::new);
            }
        }
    }

    pub fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        self.tables.iter().flat_map(move |table| {
            table.metrics.iter().map(move |metric| Row { panel: self, table, metric })
        })
    }

    pub fn description(&self, metric: &str) -> Option<&Description> {
        self.descriptions.get(metric)
    }
}

/// What a metric means.
#[derive(Debug)]
pub struct Description {
    pub metric: String,
    pub span: Span,
    pub plain: String,
    pub rst: Option<String>,
    pub unit: Option<String>,
}

/// The key that introduces a table in `data source`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub enum TableKind {
    /// `metric_table`, whose cells are formulas.
    Metrics,
    /// A table that the profiler fills by itself, such as `raw_csv_table`. Each era has its own.
    Other(String),
}

impl TableKind {
    pub(crate) const METRICS: &str = "metric_table";

    pub fn key(&self) -> &str {
        match self {
            Self::Metrics => Self::METRICS,
            Self::Other(key) => key,
        }
    }
}

impl From<String> for TableKind {
    fn from(key: String) -> Self {
        if key == Self::METRICS { Self::Metrics } else { Self::Other(key) }
    }
}

impl From<TableKind> for String {
    fn from(kind: TableKind) -> Self {
        kind.key().to_owned()
    }
}

/// One data source of a panel.
#[derive(Debug)]
pub struct Table {
    pub kind: TableKind,
    pub id: TableId,
    pub id_span: Span,
    pub title: Option<String>,
    /// The header, without the column of metric names.
    pub columns: Vec<Column>,
    pub metrics: Vec<Metric>,
    /// Each metric's position, by its name.
    pub(super) positions: foldhash::HashMap<String, usize>,
    pub channels: Option<Channels>,
}

impl Table {
    /// Its title, or else its kind.
    pub fn heading(&self) -> &str {
        self.title.as_deref().unwrap_or(self.kind.key())
    }

    pub fn metric(&self, name: &str) -> Option<&Metric> {
        Some(&self.metrics[*self.positions.get(name)?])
    }

    /// Puts a metric's cells in the header's order, and other keys after them.
    pub fn order(&self, cells: &mut Node) {
        cells.entries_mut().sort_by_key(|cell| {
            self.columns.iter().position(|column| column.key == cell.name()).unwrap_or(usize::MAX)
        });
    }
}

/// An entry of a table's header.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Column {
    pub key: String,
    pub label: String,
    pub holds_formulas: bool,
}

impl Column {
    pub(crate) fn is_unit(&self) -> bool {
        matches!(&*self.key, "unit" | "units")
    }

    /// Such a cell has a value per dispatch, and is shown as quartiles.
    pub(crate) fn is_distribution(&self) -> bool {
        self.key == "expr"
    }
}

/// A table whose row is repeated for each channel.
#[derive(Debug)]
pub struct Channels {
    pub token: String,
    /// `None` is `$total_l2_chan`.
    pub count: Option<u32>,
}

/// One row of a table.
#[derive(Debug)]
pub struct Metric {
    pub id: MetricId,
    pub name: String,
    pub span: Span,
    pub cells: Vec<Cell>,
    pub unit: Option<String>,
    /// The value of `coll_level`.
    pub level: Option<(String, Span)>,
}

/// A metric's entry in one column.
#[derive(Debug)]
pub struct Cell {
    /// An index into the table's columns.
    pub column: usize,
    pub node: Node,
    pub content: Content,
    /// The formula with its collectables written out, if it uses any.
    pub(crate) expanded: Option<Box<Expr>>,
}

/// What a cell holds.
#[derive(Debug, PartialEq)]
pub enum Content {
    Blank,
    Text(String),
    /// `pct_of_peak`: whether the profiler derives a percentage from the value and the peak.
    Flag(bool),
    Formula(Expr),
    /// A formula that does not parse, and has been reported.
    Invalid,
}

impl Cell {
    /// Where a part of the cell's text is in the file. `None` if escapes hide it.
    ///
    /// Folding changes only white space, so the other characters correspond one to one.
    pub fn locate(&self, source: &Source, part: Span) -> Option<Span> {
        let (text, span) = (self.node.text()?, self.node.span);
        let start = match self.node.style {
            Style::Quoted => span.start + 1,
            Style::Block => source.line_end(span.start),
            _ => span.start,
        };
        let visible = |text| {
            str::char_indices(text)
                .filter(|(_, character): &(usize, char)| !character.is_whitespace())
        };
        let mut found: Option<Span> = None;
        for ((at, ours), (offset, theirs)) in
            visible(text.get(..part.end)?).zip(visible(source.text().get(start..span.end)?))
        {
            if ours != theirs {
                return None;
            }
            if at >= part.start {
                let here = Span::new(start + offset, start + offset + ours.len_utf8());
                found = Some(found.unwrap_or(here).to(here));
            }
        }
        found
    }
}

/// A metric with its surroundings.
#[derive(Clone, Copy, Debug)]
pub struct Row<'a> {
    pub panel: &'a Panel,
    pub table: &'a Table,
    pub metric: &'a Metric,
}

impl<'a> Row<'a> {
    pub fn cells(self) -> impl Iterator<Item = (&'a Column, &'a Cell)> {
        self.metric.cells.iter().map(move |cell| (&self.table.columns[cell.column], cell))
    }

    pub fn formulas(self) -> impl Iterator<Item = (&'a Column, &'a Cell, &'a Expr)> {
        self.cells().filter_map(|(column, cell)| match &cell.content {
            Content::Formula(formula) => Some((column, cell, formula)),
            _ => None,
        })
    }

    pub fn formula(self, key: &str) -> Option<(&'a Cell, &'a Expr)> {
        self.formulas()
            .find(|(column, ..)| column.key == key)
            .map(|(_, cell, formula)| (cell, formula))
    }

    /// The formulas by what they compute, with their collectables written out.
    pub(crate) fn expanded_formulas(
        self,
    ) -> impl Iterator<Item = (&'a Column, &'a Cell, &'a Expr)> {
        self.formulas().map(|(column, cell, formula)| {
            (column, cell, cell.expanded.as_deref().unwrap_or(formula))
        })
    }

    pub(crate) fn expanded(self, key: &str) -> Option<(&'a Cell, &'a Expr)> {
        self.formula(key).map(|(cell, formula)| (cell, cell.expanded.as_deref().unwrap_or(formula)))
    }

    /// The cell that the unit and the peak are about, expanded.
    pub(crate) fn value(self) -> Option<(&'a Cell, &'a Expr)> {
        ["value", "avg", "expr"].into_iter().find_map(|key| self.expanded(key))
    }

    /// Every variable that the metric uses, directly or through another, in name order.
    pub fn variables(self) -> Vec<&'a str> {
        let mut names = BTreeSet::new();
        for (.., formula) in self.formulas() {
            self.panel.vocabulary.variables(formula, &mut |name| _ = names.insert(name));
        }
        names.into_iter().collect()
    }

    /// The collectables among its variables, with their formulas.
    pub fn collectables(self) -> impl Iterator<Item = (&'a str, &'a Expr)> {
        let defined = move |name| Some((name, self.panel.vocabulary.collectable(name)?));
        self.variables().into_iter().filter_map(defined)
    }

    /// Every counter that the metric needs, in name order.
    pub fn counters(self) -> Vec<&'a str> {
        let mut names: Vec<&str> = self.metric.level.iter().map(|(level, _)| &**level).collect();
        for (.., formula) in self.formulas() {
            self.panel.vocabulary.counters(formula, &mut |name, _| names.push(name));
        }
        names.sort_unstable();
        names.dedup();
        names
    }

    pub fn description(self) -> Option<&'a Description> {
        self.panel.description(&self.metric.name)
    }

    pub fn place(self) -> Place {
        self.panel.source.at(self.metric.span)
    }

    /// The place of part of a cell, or of the whole cell where that cannot be told.
    pub(crate) fn place_in(self, cell: &Cell, part: Span) -> Place {
        self.panel.source.at(cell.locate(&self.panel.source, part).unwrap_or(cell.node.span))
    }

    /// The identity of a finding about this metric, for the baseline.
    pub fn subject(self, detail: &str) -> String {
        subject(self.table.id, &self.metric.name, detail)
    }
}

pub(super) fn subject(table: TableId, metric: &str, detail: &str) -> String {
    format!("{table} {metric}{}{detail}", if detail.is_empty() { "" } else { ": " })
}

impl fmt::Display for Content {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Blank => f.write_str("None"),
            Self::Text(text) => f.write_str(text),
            Self::Flag(flag) => flag.fmt(f),
            Self::Formula(formula) => formula.fmt(f),
            Self::Invalid => f.write_str("(invalid)"),
        }
    }
}
