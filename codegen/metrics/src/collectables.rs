//! Collectables: an architecture's named formulas, which its metrics use as `$name`.

use std::collections::HashMap;
use std::path::Path;

use rocsmith_base::diagnostic::Diagnostics;
use rocsmith_base::files::Files;
use rocsmith_base::yaml::Reader;
use rocsmith_base::yaml::Shape::{Named, Text};

use crate::ByName;
use crate::formula::{Expr, Kind, Vocabulary};
use crate::model::{Panel, Row};
use crate::read::listing;
use crate::rules::BAD_COLLECTABLE;

/// The most parts of a collectable once those that it uses are written out. This bounds the
/// recursion of everything that follows a `$name`.
const MAX_PARTS: usize = 1024;

/// Reads an architecture's file, if it has one, and adds what it defines to `vocabulary`.
pub fn read(
    files: &Files,
    path: &Path,
    vocabulary: &mut Vocabulary,
    found: &mut Diagnostics,
) -> Option<Panel> {
    let source = found.keep(files.read_optional(path))??;
    let root = files.parse_yaml(&source, found)?;
    let reader = &mut Reader::new(&source, found);
    reader.check(&root, Named(&Text));
    let rows = root.entries().iter().map(|entry| (entry, [Some(&entry.value), None, None, None]));
    let panel = listing::panel(reader, &root, rows);

    let usable = usable(&panel, found);
    for row in panel.rows().filter(|row| !usable.contains_key(&row.metric.name)) {
        // It has been reported, and the metrics that use it need not be.
        vocabulary.declare(&row.metric.name);
    }
    vocabulary.define(usable);
    Some(panel)
}

/// The formulas that come to an end when they are written out. The others are reported.
fn usable(panel: &Panel, found: &mut Diagnostics) -> ByName<Expr> {
    let mut waiting: Vec<(Row, &Expr)> =
        panel.rows().filter_map(|row| Some((row, row.formula("value")?.1))).collect();
    let mut sizes: HashMap<&str, Option<usize>> =
        waiting.iter().map(|(row, _)| (&*row.metric.name, None)).collect();
    let mut usable = ByName::default();
    loop {
        let before = waiting.len();
        waiting.retain(|&(row, formula)| {
            let Some(size) = size(formula, &sizes).filter(|&size| size <= MAX_PARTS) else {
                return true;
            };
            sizes.insert(&row.metric.name, Some(size));
            usable.insert(row.metric.name.clone(), formula.clone());
            false
        });
        if waiting.len() == before {
            break;
        }
    }
    for (row, formula) in waiting {
        let name = &row.metric.name;
        let (message, help) = match size(formula, &sizes) {
            Some(_) => (format!("`${name}` has more than {MAX_PARTS} parts"), "simplify it"),
            None => (
                format!("`${name}` uses itself, or a collectable that cannot be computed"),
                "break the circle, or correct that collectable",
            ),
        };
        found.push(BAD_COLLECTABLE.at(row.place(), message).with_help(help));
    }
    usable
}

/// `None` while a collectable that the formula uses has no size.
fn size(formula: &Expr, sizes: &HashMap<&str, Option<usize>>) -> Option<usize> {
    let mut total = Some(0);
    formula.walk(&mut |node| {
        let inside = match &node.kind {
            Kind::Variable(name) => sizes.get(&**name).copied().unwrap_or(Some(0)),
            _ => Some(0),
        };
        total = total.zip(inside).map(|(total, inside)| total + inside + 1);
    });
    total
}
