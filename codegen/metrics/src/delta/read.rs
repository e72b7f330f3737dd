//! Changes from a file in either of upstream's dialects, or in ours.

use rocsmith_base::diagnostic::Diagnostics;
use rocsmith_base::source::Source;
use rocsmith_base::version::require_version;
use rocsmith_base::yaml::{Entry, Node, Reader};

use super::{Action, Change, FILE, SECTIONS, VERSION, at_version_mark, keyed};
use crate::read::{DESCRIPTIONS, METRIC_TABLE, PANEL, TABLES};
use crate::rules::BAD_DELTA;

pub const ENTRY_KEYS: [&str; 6] =
    [PANEL, "metric_tables", METRIC_TABLE, "metric_descriptions", "whole_panel", "paths"];
pub const PATH_KEYS: [&str; 3] = ["path", "value", "order"];
pub const TABLE_KEYS: [&str; 10] = [
    "id",
    "title",
    "metrics",
    "metric",
    "metric_order",
    "header",
    "cli_style",
    "tui_style",
    "style",
    "comparable",
];
/// The keys that a `Modification` may set. `id` and `title` only say which table is meant.
const SETTABLE: &[&str] = TABLE_KEYS.split_at(5).1;

#[derive(Clone, Copy, PartialEq)]
enum Section {
    Addition,
    Deletion,
    Modification,
}

pub fn read(source: &Source) -> Result<Vec<Change>, Diagnostics> {
    let version =
        at_version_mark(source).and_then(|(_, rest)| rest.split_once('.')?.0.parse().ok());
    require_version(source.path(), version.unwrap_or(VERSION), VERSION)?;
    let mut found = Diagnostics::default();
    let mut changes = Vec::new();
    let reader = &mut Reader::new(source, &mut found);
    if let Some(root) = reader.document()
        && let Some(sections) = reader.fields(&root, "a delta", &SECTIONS)
    {
        for (name, section) in
            SECTIONS.into_iter().zip([Section::Addition, Section::Deletion, Section::Modification])
        {
            for entry in
                sections.optional(name).and_then(|list| reader.list(list)).unwrap_or_default()
            {
                Entries { reader, section, changes: &mut changes }.panel(entry);
            }
        }
    }
    found.into_result().map(|_| changes)
}

/// Reads the entries of one section.
struct Entries<'a, 'r> {
    reader: &'a mut Reader<'r>,
    section: Section,
    changes: &'a mut Vec<Change>,
}

impl Entries<'_, '_> {
    fn panel(&mut self, entry: &Node) -> Option<()> {
        let fields = self.reader.fields(entry, "a delta's entry", &ENTRY_KEYS)?;
        let config = fields.required(self.reader, PANEL)?;
        let id_node = self
            .reader
            .fields(config, "an entry's `Panel Config`", &["id", "title"])?
            .required(self.reader, "id")?;
        let id = self.reader.integer::<u32>(id_node)?.to_string();
        if entry.entries().len() == 1 {
            self.idle(entry, "name tables or descriptions below it, or use `whole_panel`");
        }
        for item in self.list(fields.optional("metric_tables")) {
            // People who write a delta by hand often leave out the `metric_table` level.
            self.table(&id, item.get(METRIC_TABLE).unwrap_or(item));
        }
        if let Some(flat) = fields.optional(METRIC_TABLE) {
            self.table(&id, flat);
        }
        for Entry { key, value } in fields
            .optional("metric_descriptions")
            .and_then(|node| self.reader.map(node))
            .unwrap_or_default()
        {
            self.push(&[&id, PANEL, DESCRIPTIONS, key.text()?], key, self.action(value));
        }
        for item in self.list(fields.optional("paths")) {
            self.path(&id, item);
        }
        self.whole_panel(&id, id_node, fields.optional("whole_panel")?)
    }

    fn table(&mut self, panel: &str, node: &Node) -> Option<()> {
        let fields = self.reader.fields(node, "a delta's table", &TABLE_KEYS)?;
        let id_node = fields.required(self.reader, "id")?;
        let id = self.reader.integer::<u32>(id_node)?.to_string();
        let whole = [panel, PANEL, TABLES, &id];
        let body = [&whole[..], &[METRIC_TABLE]].concat();
        let rows = [&body[..], &["metric"]].concat();

        match (self.section, node.get("metrics"), node.get("metric")) {
            (Section::Deletion, None, _) => self.push(&whole, id_node, Action::Delete),
            (Section::Addition, None, Some(_)) if node.get("header").is_some() => {
                self.push(&whole, id_node, Action::Add(Node::map([(METRIC_TABLE, node.clone())])));
                return Some(());
            }
            (.., Some(misnamed)) => self.idle(
                misnamed,
                "list metrics under `metrics:`; only a whole new table has `header` and `metric`",
            ),
            _ if node.entries().iter().all(|entry| matches!(entry.name(), "id" | "title")) => {
                self.idle(
                    node,
                    "list metrics under `metrics:`; a title is changed through `paths`",
                );
            }
            _ => {}
        }
        for item in self.list(fields.optional("metrics")) {
            self.metrics(&rows, item);
        }
        if let Some(order) = fields.optional("metric_order") {
            let keys = self.names(order)?;
            self.push(&rows, order, Action::Order(keys));
        }
        for entry in SETTABLE.iter().filter_map(|key| node.entry(key)) {
            match self.section {
                Section::Modification => self.push(
                    &[&body[..], &[entry.name()]].concat(),
                    &entry.key,
                    self.action(&entry.value),
                ),
                Section::Addition => self.idle(
                    &entry.key,
                    "change it under `Modification`, or give a whole new table with `metric`",
                ),
                Section::Deletion => {}
            }
        }
        Some(())
    }

    fn metrics(&mut self, rows: &[&str], item: &Node) -> Option<()> {
        if let (Section::Deletion, Some(name)) = (self.section, item.text()) {
            self.push(&[rows, &[name]].concat(), item, Action::Delete);
            return Some(());
        }
        for metric in self.reader.map(item)? {
            let path = [rows, &[metric.name()]].concat();
            if self.section != Section::Modification {
                self.push(&path, &metric.key, self.action(&metric.value));
                continue;
            }
            for cell in self.reader.expect(
                &metric.value,
                "the cells to change, indented below the name",
                metric.value.as_map(),
            )? {
                self.push(
                    &[&path[..], &[cell.name()]].concat(),
                    &metric.key,
                    self.action(&cell.value),
                );
            }
        }
        Some(())
    }

    fn whole_panel(&mut self, id: &str, at: &Node, node: &Node) -> Option<()> {
        let action = if self.section == Section::Deletion {
            self.reader.boolean(node)?.then_some(Action::Delete)?
        } else {
            let fields = self.reader.fields(node, "`whole_panel`", &[FILE, "content"])?;
            let (file, content) =
                (fields.required(self.reader, FILE)?, fields.required(self.reader, "content")?);
            Action::Add(keyed(self.reader.text(file)?, content))
        };
        self.push(&[id], at, action);
        Some(())
    }

    fn path(&mut self, panel: &str, item: &Node) -> Option<()> {
        let fields = self.reader.fields(item, "an item of `paths`", &PATH_KEYS)?;
        let path_node = fields.required(self.reader, "path")?;
        let path = self.names(path_node)?;
        let action = match (self.section, fields.optional("order")) {
            (Section::Deletion, _) => Action::Delete,
            (_, Some(order)) => Action::Order(self.names(order)?),
            (_, None) => fields.required(self.reader, "value").map(|value| self.action(value))?,
        };
        self.push(&[&[panel], &super::parts(&path)[..]].concat(), path_node, action);
        Some(())
    }

    fn action(&self, value: &Node) -> Action {
        match self.section {
            Section::Addition => Action::Add(value.clone()),
            Section::Deletion => Action::Delete,
            Section::Modification => Action::Modify(value.clone()),
        }
    }

    fn push(&mut self, path: &[&str], at: &Node, action: Action) {
        let path = path.iter().map(|&key| key.to_owned()).collect();
        self.changes.push(Change { path, action, place: Some(self.reader.place(at)) });
    }

    fn list<'n>(&mut self, node: Option<&'n Node>) -> &'n [Node] {
        node.and_then(|node| self.reader.list(node)).unwrap_or_default()
    }

    fn names(&mut self, list: &Node) -> Option<Vec<String>> {
        self.reader
            .list(list)?
            .iter()
            .map(|name| self.reader.text(name).map(str::to_owned))
            .collect()
    }

    /// Upstream passes over such entries, and the edit that someone meant is never made.
    fn idle(&mut self, node: &Node, help: &str) {
        self.reader.report(
            BAD_DELTA
                .at(self.reader.place(node), "this part of the delta would have no effect")
                .with_help(help),
        );
    }
}
