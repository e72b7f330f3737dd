//! Reading a library-logic file, in its list form or its dict form.

use rocsmith_base::diagnostic::{Diagnostic, Diagnostics};
use rocsmith_base::source::{Place, Source};
use rocsmith_base::text::counted;
use rocsmith_base::yaml::{self, Node, Prune};

use super::origin::{Origin, require_known_format};
use super::solution::Solution;
use crate::config::LibraryType;
use crate::config::problem_type::{self, Given};
use crate::config::reading::Reading;
use crate::problem::ProblemType;
use crate::rules::{BAD_VALUE, MISSING, NO_SUCH_SOLUTION};
use crate::types::Dialect;

/// The keys of the dict form, at their positions in the list form.
pub const POSITIONS: [&str; 12] = [
    "MinimumRequiredVersion",
    "ScheduleName",
    "ArchitectureName",
    "DeviceNames",
    "ProblemType",
    "Solutions",
    "IndexOrder",
    "ExactLogic",
    "RangeLogic",
    "TileSelectionIndices",
    "PerfMetric",
    "LibraryType",
];
/// A size may end in ldd, ldc, lda and ldb, which Tensile does not match on.
const LEADING_DIMENSIONS: usize = 4;

/// A library-logic file that is whole, though its sizes may point past its solutions.
pub struct LogicFile {
    pub(super) source: Source,
    pub(super) root: Node,
    pub(super) problem_type: ProblemType,
    /// One for each item of ExactLogic.
    pub(super) rows: Vec<Row>,
    /// One error for each repeated key.
    pub(super) repeated_keys: Vec<Diagnostic>,
}

/// An item of ExactLogic.
#[derive(Clone, Debug)]
pub(super) struct Row {
    pub size: Vec<i64>,
    /// A position among the solutions. Tensile goes by that, and not by SolutionIndex.
    pub solution: i64,
    pub speed: f64,
}

impl LogicFile {
    /// Reads a file in which each size must have its solution.
    pub fn read(source: &Source) -> Result<Self, Diagnostics> {
        Self::read_pruned(source, |_| {})
    }

    pub(super) fn read_pruned(source: &Source, prune: Prune) -> Result<Self, Diagnostics> {
        let file = Self::parse(source, prune)?;
        file.sizes_without_solution().collect::<Diagnostics>().into_result()?;
        Ok(file)
    }

    pub(super) fn parse(source: &Source, prune: Prune) -> Result<Self, Diagnostics> {
        let yaml::Document { root, duplicates } = yaml::parse_pruned(source, prune)?;
        require_known_format(source, &root)?;
        let problem_type = require_whole(source, &root)?;
        let problem_type = read_problem_type(source, problem_type)?;
        for solution in list(source, &root, "Solutions")? {
            if solution.as_map().is_none() {
                return Err(wrong(source, solution, "Solutions", "a mapping").into());
            }
        }
        let rows = list(source, &root, "ExactLogic")?.iter().map(|item| {
            let expected = "`[size, [solution index, speed]]`";
            read_row(item).ok_or_else(|| wrong(source, item, "ExactLogic", expected))
        });
        let rows = rows.collect::<Result<_, _>>()?;
        Ok(Self { source: source.clone(), root, problem_type, rows, repeated_keys: duplicates })
    }

    pub(super) fn sizes_without_solution(&self) -> impl Iterator<Item = Diagnostic> {
        let rows = self.rows.iter().enumerate();
        rows.filter(|(_, row)| self.position(row).is_none()).map(|(at, row)| {
            let message = format!(
                "the size {:?} points at solution {}, and the file has {}",
                row.size,
                row.solution,
                counted(self.items("Solutions").len(), "solution")
            );
            let index = &self.items("ExactLogic")[at].items()[1].items()[0];
            let help = "give its solution's position in the list, from 0, or remove the size";
            let finding = NO_SUCH_SOLUTION.at(self.place(index), message);
            finding.with_help(help).with_subject(format!("{:?}", row.size))
        })
    }

    pub fn source(&self) -> &Source {
        &self.source
    }

    pub fn origin(&self) -> Origin {
        Origin::of(&self.source, &self.root)
    }

    /// One of the [`POSITIONS`] or another key of the dict form, unless it is null.
    pub(super) fn part(&self, key: &str) -> Option<&Node> {
        part(&self.root, key)
    }

    pub(super) fn items(&self, key: &str) -> &[Node] {
        self.part(key).map_or(&[], Node::items)
    }

    pub(super) fn text(&self, key: &str) -> &str {
        self.part(key).and_then(Node::text).unwrap_or_default()
    }

    pub(super) fn solutions(&self) -> Vec<Solution<'_>> {
        let defaults = self.part("DefaultSolution");
        self.items("Solutions").iter().map(|own| Solution { own, defaults }).collect()
    }

    /// Where a row's solution is, if there is such a one.
    pub(super) fn position(&self, row: &Row) -> Option<usize> {
        usize::try_from(row.solution).ok().filter(|&at| at < self.items("Solutions").len())
    }

    pub(super) fn architecture(&self) -> Option<&Node> {
        self.part("ArchitectureName").map(|name| name.get("Architecture").unwrap_or(name))
    }

    pub(super) fn compute_units(&self) -> Option<i64> {
        self.part("CUCount").or_else(|| self.part("ArchitectureName")?.get("CUCount"))?.as_int()
    }

    /// Such as `gfx942`, or `gfx942 with 80 CUs`.
    pub(super) fn target(&self) -> String {
        let name = self.architecture().and_then(Node::text).unwrap_or("no target");
        self.compute_units().map_or(name.to_owned(), |count| format!("{name} with {count} CUs"))
    }

    /// Whether ExactLogic holds the bounds of ranges in place of sizes.
    pub(super) fn has_ranges(&self) -> bool {
        self.text("LibraryType") == LibraryType::Range.word()
    }

    /// Whether the library can use only those solutions that a size points at.
    pub(super) fn selects_by_size(&self) -> bool {
        use LibraryType::*;
        let library = self.text("LibraryType").parse();
        !matches!(library, Ok(FreeSize | Prediction | MlpClassification | DecisionTree))
    }

    /// What Tensile matches of a size: M, N, the batch if there is one, and K.
    pub(super) fn extents<'r>(&self, row: &'r Row) -> &'r [i64] {
        let count = if self.problem_type.batched { 4 } else { 3 };
        let has_leading = row.size.len() == count + LEADING_DIMENSIONS && !self.has_ranges();
        if has_leading { &row.size[..count] } else { &row.size }
    }

    pub(super) fn place(&self, node: &Node) -> Place {
        self.source.first_line_of(node.span)
    }

    /// Where the size of the row at `position` is.
    pub(super) fn place_of_size(&self, position: usize) -> Place {
        self.place(&self.items("ExactLogic")[position].items()[0])
    }
}

fn part<'n>(root: &'n Node, key: &str) -> Option<&'n Node> {
    let by_position = || root.items().get(POSITIONS.iter().position(|known| *known == key)?);
    let value = root.get(key).or_else(by_position)?;
    // The list form has the version in a mapping of its own.
    Some(value.get(key).unwrap_or(value)).filter(|value| !value.is_null())
}

/// The same as [`LogicFile::part`], for a part that is there.
pub(super) fn part_mut<'n>(root: &'n mut Node, key: &str) -> &'n mut Node {
    let position = POSITIONS.iter().position(|known| *known == key);
    match position.filter(|&position| position < root.items().len()) {
        Some(position) => &mut root.items_mut()[position],
        None => root.slot(key),
    }
}

/// Gives the ProblemType. LibraryType comes last in both forms, so it shows a file to be whole.
fn require_whole<'n>(source: &Source, root: &'n Node) -> Result<&'n Node, Diagnostic> {
    let lacks = |what: &str| {
        let end = source.text().trim_end().len().max(source.body_start());
        let message = format!("this is no whole library-logic file: it has no {what}");
        let help = "check that it is the right file, and that it was not cut short after this";
        MISSING.at(source.at(source.line_start(end)..end), message).with_help(help)
    };
    let required = |key| part(root, key).ok_or_else(|| lacks(key));
    let problem_type = required("ProblemType")?;
    required("Solutions")?;
    let library = required("LibraryType")?;
    let word = library.text().ok_or_else(|| wrong(source, library, "LibraryType", "a name"))?;
    if LibraryType::WORDS.iter().any(|known| known.starts_with(word) && *known != word) {
        return Err(lacks("whole LibraryType"));
    }
    Ok(problem_type)
}

fn list<'n>(source: &Source, root: &'n Node, key: &str) -> Result<&'n [Node], Diagnostic> {
    let Some(node) = part(root, key) else { return Ok(&[]) };
    node.as_list().ok_or_else(|| wrong(source, node, key, "a list"))
}

fn wrong(source: &Source, node: &Node, key: &str, expected: &str) -> Diagnostic {
    BAD_VALUE
        .at(source.first_line_of(node.span), format!("{key}: expected {expected}"))
        .with_help("correct this entry, or restore the file from version control")
}

fn read_row(item: &Node) -> Option<Row> {
    let [size, result] = item.items() else { return None };
    let [solution, speed] = result.items() else { return None };
    let size: Vec<i64> = size.items().iter().map(Node::as_int).collect::<Option<_>>()?;
    let row = Row { size, solution: solution.as_int()?, speed: speed.as_float()? };
    (row.size.len() >= 3).then_some(row)
}

pub(super) fn read_problem_type(source: &Source, node: &Node) -> Result<ProblemType, Diagnostics> {
    read_stored(source, |reading| {
        let given: Given = reading.reader.read_at(node, problem_type::STORED, "ProblemType")?;
        given.stored(reading, None)
    })
}

/// Reads part of a file that a program wrote, in which only errors matter.
pub(super) fn read_stored<T>(
    source: &Source,
    read: impl FnOnce(&mut Reading<'_>) -> Option<T>,
) -> Result<T, Diagnostics> {
    let mut found = Diagnostics::default();
    // These files give types as codes, which mean the same in both dialects.
    let result = read(&mut Reading::new(source, &mut found, Dialect::V5));
    found.retain(|finding| finding.is_error());
    result.filter(|_| found.is_empty()).ok_or(found)
}
