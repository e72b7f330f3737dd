//! Changes from a file in either of upstream's dialects, or in ours.

use rocsmith_base::diagnostic::Diagnostics;
use rocsmith_base::source::{Place, Source};
use rocsmith_base::version::require_version;
use rocsmith_base::yaml::{Node, Part, Reader, Shape, WRONG_TYPE};

use super::change::{Action, Change, VERSION, at_version_mark, keyed};
use super::keys::{Delta, PanelEntry, PathEntry, TableEntry, WholePanel, WrappedTable};
use crate::read::{DESCRIPTIONS, METRIC_TABLE, PANEL, TABLES};
use crate::rules::BAD_DELTA;

#[derive(Clone, Copy, PartialEq)]
enum Section {
    Addition,
    Deletion,
    Modification,
}

/// The changes that a delta file makes, in its order.
pub fn read(source: &Source) -> Result<Vec<Change>, Diagnostics> {
    let version =
        at_version_mark(source).and_then(|(_, rest)| rest.split_once('.')?.0.parse().ok());
    require_version(source.path(), version.unwrap_or(VERSION), VERSION)?;
    let mut found = Diagnostics::default();
    let mut changes = Vec::new();
    let reader = &mut Reader::new(source, &mut found);
    if let Some(root) = reader.document()
        && let Some(delta) = reader.read::<Delta>(&root, Delta::SHAPE)
    {
        for (section, entries) in [
            (Section::Addition, delta.addition),
            (Section::Deletion, delta.deletion),
            (Section::Modification, delta.modification),
        ] {
            for entry in &entries {
                SectionReader { reader, section, changes: &mut changes }.panel(entry);
            }
        }
    }
    found.into_result().map(|_| changes)
}

/// Turns the entries of one section into changes.
struct SectionReader<'a, 'r> {
    reader: &'a mut Reader<'r>,
    section: Section,
    changes: &'a mut Vec<Change>,
}

impl SectionReader<'_, '_> {
    fn panel(&mut self, part: &Part) -> Option<()> {
        let entry: PanelEntry = self.reader.part(part)?;
        let id = entry.panel.id.to_string();
        if part.node.entries().len() == 1 {
            self.idle(part.site.at(), "name tables or descriptions below it, or use `whole_panel`");
        }
        for item in &entry.metric_tables {
            if item.node.get(METRIC_TABLE).is_none() || item.node.get("id").is_some() {
                self.table(&id, item);
            } else if let Some(WrappedTable { metric_table }) = self.reader.part(item) {
                self.table(&id, &metric_table);
            }
        }
        if let Some(table) = &entry.metric_table {
            self.table(&id, table);
        }
        for (metric, text) in entry.metric_descriptions.iter() {
            self.push(&[&id, PANEL, DESCRIPTIONS, metric], metric.at(), self.action(&text.node));
        }
        for path in entry.paths.iter().filter_map(|path| path.0.as_ref()) {
            self.path(&id, path);
        }
        let action = self.whole_panel(entry.whole_panel.as_ref()?)?;
        self.push(&[&id], entry.panel.id.at(), action);
        Some(())
    }

    fn table(&mut self, panel: &str, part: &Part) -> Option<()> {
        let table: TableEntry = self.reader.part(part)?;
        let id = table.id.to_string();
        let whole = [panel, PANEL, TABLES, &id];
        let body = [&whole[..], &[METRIC_TABLE]].concat();
        let rows = [&body[..], &["metric"]].concat();
        let settable =
            [&table.header, &table.cli_style, &table.tui_style, &table.style, &table.comparable];
        let settings: Vec<_> = settable.into_iter().filter(|part| part.site.is_written).collect();

        let (lists_metrics, has_rows) =
            (table.metrics.site.is_written, table.metric.site.is_written);
        match self.section {
            Section::Deletion if !lists_metrics => self.push(&whole, table.id.at(), Action::Delete),
            Section::Addition if !lists_metrics && has_rows && table.header.site.is_written => {
                let new = Node::map([(METRIC_TABLE, part.node.clone())]);
                self.push(&whole, table.id.at(), Action::Add(new));
                return Some(());
            }
            _ if has_rows => {
                let help = "list metrics under `metrics:`; only a whole new table has `header` and `metric`";
                self.idle(table.metric.site.at(), help);
            }
            _ if !lists_metrics && settings.is_empty() && table.metric_order.is_none() => {
                let help = "list metrics under `metrics:`; a title is changed through `paths`";
                self.idle(part.site.at(), help);
            }
            _ => {}
        }
        for item in table.metrics.iter() {
            self.metrics(&rows, item);
        }
        if let Some(order) = &table.metric_order {
            self.push(&rows, order.at(), Action::Order(order.value.clone()));
        }
        for Part { node, site, .. } in settings {
            match self.section {
                Section::Modification => {
                    let path = [&body[..], &[site.key()]].concat();
                    self.push(&path, site.at_key(), self.action(node));
                }
                Section::Addition => {
                    let help =
                        "change it under `Modification`, or give a whole new table with `metric`";
                    self.idle(site.at_key(), help);
                }
                Section::Deletion => {}
            }
        }
        Some(())
    }

    fn metrics(&mut self, rows: &[&str], item: &Part) {
        if let Some(name) = item.node.text().filter(|_| !item.node.is_null()) {
            match self.section {
                Section::Deletion => {
                    self.push(&[rows, &[name]].concat(), item.site.at(), Action::Delete)
                }
                _ => self.lacks_cells(item.site.at(), &item.node),
            }
        }
        for metric in item.node.entries() {
            let (path, place) = ([rows, &[metric.name()]].concat(), self.reader.place(&metric.key));
            if self.section != Section::Modification {
                self.push(&path, place, self.action(&metric.value));
                continue;
            }
            let Some(cells) = metric.value.as_map() else {
                self.lacks_cells(place, &metric.value);
                continue;
            };
            for cell in cells {
                self.push(
                    &[&path[..], &[cell.name()]].concat(),
                    place.clone(),
                    self.action(&cell.value),
                );
            }
        }
    }

    fn whole_panel(&mut self, part: &Part) -> Option<Action> {
        let Part { node, site, .. } = part;
        // A part that has neither shape is reported already.
        self.reader.part::<serde_json::Value>(part)?;
        if self.section == Section::Deletion {
            let deletes: bool = self.reader.read_at(node, Shape::Bool, &site.path)?;
            return deletes.then_some(Action::Delete);
        }
        let panel: WholePanel = self.reader.read_at(node, WholePanel::SHAPE, &site.path)?;
        Some(Action::Add(keyed(&panel.file, &panel.content.node)))
    }

    fn path(&mut self, panel: &str, entry: &PathEntry) {
        let action = match (self.section, &entry.order) {
            (Section::Deletion, _) => Action::Delete,
            (_, Some(order)) => Action::Order(order.clone()),
            (_, None) if entry.value.site.is_written => self.action(&entry.value.node),
            (_, None) => {
                let place = entry.value.site.at();
                return self.reader.missing(
                    place,
                    "an item of `paths`",
                    "value",
                    "add `value` or `order`",
                );
            }
        };
        self.push(&[&[panel], &super::parts(&entry.path)[..]].concat(), entry.path.at(), action);
    }

    fn action(&self, value: &Node) -> Action {
        match self.section {
            Section::Addition => Action::Add(value.clone()),
            Section::Deletion => Action::Delete,
            Section::Modification => Action::Modify(value.clone()),
        }
    }

    fn push(&mut self, path: &[&str], place: Place, action: Action) {
        let path = path.iter().map(|&key| key.to_owned()).collect();
        self.changes.push(Change { path, action, place: Some(place) });
    }

    fn lacks_cells(&mut self, place: Place, found: &Node) {
        let message = format!("expected a metric's cells, found {}", found.describe());
        self.reader.report(
            WRONG_TYPE.at(place, message).with_help("indent the cells below the metric's name"),
        );
    }

    /// Upstream passes over such entries, and the edit that someone meant is never made.
    fn idle(&mut self, place: Place, help: &str) {
        self.reader.report(
            BAD_DELTA.at(place, "this part of the delta would have no effect").with_help(help),
        );
    }
}
