//! Deltas: the changes that turn one architecture into another.
//!
//! An architecture is taken as one tree of mappings, with panels and tables keyed by id. Any
//! difference between two such trees is a list of [`Change`]s, which makes deltas exact; the file
//! dialects are only spellings of that list.

mod apply;
mod generate;
mod read;
mod write;

use std::path::PathBuf;

pub use apply::apply;
pub use generate::generate;
pub use read::read;
pub(super) use read::{ENTRY_KEYS, PATH_KEYS, TABLE_KEYS};
pub use write::write;

use rocsmith_base::diagnostic::{Diagnostic, Diagnostics};
use rocsmith_base::files::{Files, file_name};
use rocsmith_base::source::{Place, Source};
use rocsmith_base::yaml::Node;

use crate::model::{Arch, Architecture};
use crate::read::{PANEL, TABLES};
use crate::rules::BAD_TREE;
use crate::{Layout, Metrics};

const VERSION: u32 = 1;
const VERSION_MARK: &str = "# rocsmith delta, format ";
pub(super) const SECTIONS: [&str; 3] = ["Addition", "Deletion", "Modification"];
/// The key of a panel's file name in the tree.
const FILE: &str = "file";

#[derive(Clone, Debug)]
pub struct Change {
    /// From the panel's id down to the key that changes.
    pub path: Vec<String>,
    pub action: Action,
    /// Where a delta file asks for it.
    pub place: Option<Place>,
}

/// Declared in the order in which they apply.
#[derive(Clone, Debug)]
pub enum Action {
    Delete,
    Modify(Node),
    Add(Node),
    /// Puts a mapping's keys in this order.
    Order(Vec<String>),
}

impl Change {
    /// Puts an added metric's cells in its header's order, which the delta's author cannot see.
    pub fn order_cells(&mut self, base: &Architecture) {
        if let ([_, PANEL, TABLES, table, _, "metric", _], Action::Add(cells)) =
            (&parts(&self.path)[..], &mut self.action)
            && let Some((_, table)) = table.parse().ok().and_then(|id| base.table(id))
            && cells.as_map().is_some()
        {
            table.order(cells);
        }
    }

    /// True also after a YAML tool has sorted keys or refolded lines.
    pub fn resembles(&self, other: &Self) -> bool {
        self.path == other.path
            && match (&self.action, &other.action) {
                (Action::Delete, Action::Delete) => true,
                (Action::Modify(ours), Action::Modify(theirs))
                | (Action::Add(ours), Action::Add(theirs)) => ours.resembles(theirs),
                (Action::Order(ours), Action::Order(theirs)) => ours == theirs,
                _ => false,
            }
    }
}

pub fn files_of(files: &Files, layout: &Layout, arch: &Arch) -> Result<Vec<PathBuf>, Diagnostic> {
    files.list_with(layout.delta_folder(arch), &["yaml", "yml"])
}

/// Every delta must be well formed, and a folder without panels must have one.
pub(super) fn check_files(files: &Files, metrics: &Metrics, found: &mut Diagnostics) {
    for arch in
        metrics.architectures.iter().map(|architecture| &architecture.name).chain(&metrics.unfilled)
    {
        let paths = found.keep(files_of(files, &metrics.layout, arch)).unwrap_or_default();
        if paths.is_empty() && metrics.unfilled.contains(arch) {
            let finding =
                BAD_TREE.in_file(metrics.layout.folder(arch), format!("{arch} has no panels"));
            found.push(finding.with_help("add its panels, or a delta from the latest architecture in its config_delta/, or remove the folder"));
        }
        for path in paths {
            found.extend(
                files
                    .read(path)
                    .map_err(Diagnostics::from)
                    .and_then(|source| read(&source))
                    .err()
                    .unwrap_or_default(),
            );
        }
    }
}

fn tree(architecture: &Architecture) -> Node {
    Node::map(
        architecture.panels.iter().map(|panel| {
            (panel.id.to_string(), keyed(file_name(panel.source.path()), &panel.root))
        }),
    )
}

/// A panel file as part of the tree: with its name, and its tables keyed by id.
fn keyed(file: &str, root: &Node) -> Node {
    let entries = root.entries().iter().map(|entry| (entry.name(), entry.value.clone()));
    let mut panel = Node::map([(FILE, Node::string(file))].into_iter().chain(entries));
    if let Some(tables) = tables_of(&mut panel).filter(|tables| tables.as_list().is_some()) {
        let id = |item: &Node| {
            item.entries()
                .first()
                .and_then(|entry| entry.value.get("id")?.as_int())
                .unwrap_or_default()
                .to_string()
        };
        *tables =
            Node::map(std::mem::take(tables.items_mut()).into_iter().map(|item| (id(&item), item)));
    }
    panel
}

/// The inverse of [`keyed`].
fn unkeyed(mut panel: Node) -> (String, Node) {
    let file =
        panel.remove(FILE).and_then(|file| file.text().map(str::to_owned)).unwrap_or_default();
    if let Some(tables) = tables_of(&mut panel).filter(|tables| tables.as_map().is_some()) {
        *tables =
            Node::list(std::mem::take(tables.entries_mut()).into_iter().map(|entry| entry.value));
    }
    (file, panel)
}

fn tables_of(panel: &mut Node) -> Option<&mut Node> {
    panel.get_mut(PANEL)?.get_mut(TABLES)
}

fn parts(path: &[String]) -> Vec<&str> {
    path.iter().map(String::as_str).collect()
}

/// What stands before the version mark, and what follows it.
fn at_version_mark(source: &Source) -> Option<(&str, &str)> {
    let is_comment = |line: &str| line.trim().is_empty() || line.starts_with('#');
    source.body().split_once(VERSION_MARK).filter(|(above, _)| above.lines().all(is_comment))
}

/// The comments that someone has put above a generated delta, such as a licence or a schema's name.
pub fn preamble(source: &Source) -> &str {
    at_version_mark(source).map_or("", |(above, _)| above)
}

#[cfg(test)]
mod tests;
