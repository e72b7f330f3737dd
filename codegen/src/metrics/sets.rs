//! Metric sets, which name metrics by id and so go stale when a table's order changes.

use super::layout::Layout;
use super::model::{Architecture, Row};
use super::rules::STALE_SET;
use crate::diagnostic::Diagnostics;
use crate::files::Files;
use crate::suggest::listed;
use crate::yaml::{Entry, Node, Reader};

/// A stale id carries its correction as a fix, where the name leaves no doubt.
pub fn check(files: &Files, layout: &Layout, architecture: &Architecture, found: &mut Diagnostics) {
    let Some(Some(source)) = found.keep(files.read_optional(layout.sets_of(&architecture.name)))
    else {
        return;
    };
    let reader = &mut Reader::new(&source, found);
    let Some(root) = reader.document() else { return };
    let sets = reader
        .expect(&root, "a list under `sets`", root.get("sets"))
        .and_then(|sets| reader.list(sets));
    for members in sets.unwrap_or_default().iter().filter_map(|set| set.get("metric")) {
        for member in reader.list(members).unwrap_or_default() {
            for entry in reader.map(member).unwrap_or_default() {
                check_member(reader, architecture, entry);
            }
        }
    }
}

/// Gives a renamed metric its new name in the tree of a sets file.
pub fn rename(root: &mut Node, id: &str, name: &str) {
    let sets = root.get_mut("sets").map(Node::items_mut).into_iter().flatten();
    let members = sets.filter_map(|set| set.get_mut("metric")).flat_map(Node::items_mut);
    members.filter_map(|member| member.get_mut(id)).for_each(|old| *old = Node::string(name));
}

fn check_member(reader: &mut Reader, architecture: &Architecture, entry: &Entry) {
    let (id, Some(name)) = (entry.name(), reader.text(&entry.value)) else { return };
    let mut named: Vec<Row> = architecture.rows().filter(|row| row.metric.name == name).collect();
    if named.iter().any(|row| row.metric.id.is_in(id) && id.matches('.').count() == 2)
        || !architecture.is_complete
    {
        return;
    }
    let table = id.rsplit_once('.').map_or(id, |(table, _)| table);
    let in_same_table = named.iter().any(|row| row.metric.id.is_in(table));
    named.retain(|row| !in_same_table || row.metric.id.is_in(table));
    let message = match architecture.rows().find(|row| row.metric.id.to_string() == id) {
        Some(row) => {
            format!("{id} is `{}` on {}, not `{name}`", row.metric.name, architecture.name)
        }
        None => format!("{} has no metric {id}", architecture.name),
    };
    let finding =
        STALE_SET.at(reader.place(&entry.key), message).with_subject(format!("{id} {name}"));
    let help = format!("`{name}` is {}", listed(named.iter().map(|row| row.metric.id)));
    reader.report(match named[..] {
        [] => finding.with_help(format!(
            "no metric is called `{name}`; correct the name or remove the entry"
        )),
        [row] if in_same_table => finding.with_help(help).with_fix(row.metric.id.to_string()),
        _ => finding.with_help(help),
    });
}
