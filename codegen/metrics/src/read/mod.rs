//! From an architecture's folder to its panels.

mod cells;
mod table;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;
use rayon::prelude::*;

pub(super) use self::cells::WEIGHTS;
pub(super) use self::table::{KEYS as TABLE_KEYS, KINDS as TABLE_KINDS};
use rocsmith_base::diagnostic::{Diagnostics, Severity};
use rocsmith_base::files::{Files, file_name};
use rocsmith_base::source::Source;
use rocsmith_base::yaml::{Entry, Node, Reader};

use crate::model::{Arch, Architecture, Description, Panel};
use crate::rst;
use crate::rules::{NO_PLAIN_TEXT, UNCHECKED, WRONG_ID};

pub const PANEL: &str = "Panel Config";
pub const TABLES: &str = "data source";
pub const DESCRIPTIONS: &str = "metrics_description";
pub const METRIC_TABLE: &str = "metric_table";

pub(super) const FILE_KEYS: [&str; 2] = [PANEL, "Metric Description"];
/// The first three are required.
pub(super) const PANEL_KEYS: [&str; 7] =
    ["id", "title", TABLES, DESCRIPTIONS, "alias", "experimental", "description"];
pub(super) const DESCRIPTION_KEYS: [&str; 3] = ["plain", "rst", "unit"];

/// The panel that holds what has no place in the template.
const UNLISTED_PANEL: u32 = 3000;

pub fn architecture(files: &Files, folder: &Path, found: &mut Diagnostics) -> Architecture {
    let read = |path: &PathBuf| {
        let mut found = Diagnostics::default();
        let panel = found
            .keep(files.read(path))
            .and_then(|source| panel(&source, files.parse_yaml(&source, &mut found)?, &mut found));
        (panel, found)
    };
    let paths = found.keep(files.list_with(folder, &["yaml"])).unwrap_or_default();
    for stray in files.list_with(folder, &["yml"]).unwrap_or_default() {
        let finding = UNCHECKED.in_file(
            &stray,
            format!("the profiler reads only `.yaml` files, and ignores {}", file_name(&stray)),
        );
        found
            .push(finding.with_help("rename it if it is a panel").with_severity(Severity::Warning));
    }
    let name = Arch(file_name(folder).to_owned());
    let mut architecture =
        Architecture { name, folder: folder.to_owned(), panels: Vec::new(), is_complete: true };
    for (panel, problems) in paths.par_iter().map(read).collect::<Vec<_>>() {
        architecture.is_complete &= panel.is_some() || !problems.has_errors();
        found.extend(problems);
        let Some(panel) = panel else { continue };
        match architecture.panels.iter().find(|other| other.id == panel.id) {
            Some(other) => found.push(
                WRONG_ID
                    .at(
                        panel.source.at(panel.id_span),
                        format!("two panels have the id {}", panel.id),
                    )
                    .with_related(other.source.at(other.id_span), "the other one")
                    .with_help("remove one file, or give it an id of its own"),
            ),
            None => architecture.panels.push(panel),
        }
    }
    architecture
}

fn panel(source: &Source, root: Arc<Node>, found: &mut Diagnostics) -> Option<Panel> {
    let reader = &mut Reader::new(source, found);

    let name = file_name(source.path());
    if root.get(PANEL).is_none() && !name.starts_with(|first: char| first.is_ascii_digit()) {
        reader.report(
            UNCHECKED
                .in_file(source.path(), format!("{name} is not a panel, so it is not checked")),
        );
        return None;
    }
    let node = reader.fields(&root, "a panel file", &FILE_KEYS)?.required(reader, PANEL)?;
    let fields = reader.fields(node, "a panel", &PANEL_KEYS)?;
    let [id_node, title_node, tables] =
        ["id", "title", TABLES].map(|key| fields.required(reader, key));
    let id = id_node.and_then(|node| panel_id(reader, node));
    let title = title_node.and_then(|node| reader.text(node));

    let entries =
        fields.optional(DESCRIPTIONS).and_then(|node| reader.map(node)).unwrap_or_default();
    let mut descriptions: Vec<_> =
        entries.iter().filter_map(|entry| description(reader, entry)).collect();
    let items = tables.and_then(|node| reader.list(node));
    let tables: Vec<_> = items
        .unwrap_or_default()
        .iter()
        .map(|item| table::read(reader, item, &mut descriptions))
        .collect();
    let is_experimental = fields.optional("experimental").and_then(|node| reader.boolean(node));
    let alias = fields.optional("alias").and_then(|node| reader.text(node)).map(str::to_owned);
    table::check_ids(reader, id, tables.iter().flatten());
    items?;
    Some(Panel {
        source: source.clone(),
        id: id?,
        id_span: id_node?.span,
        title: title?.to_owned(),
        title_span: title_node?.span,
        alias,
        is_experimental: is_experimental == Some(true) || id == Some(UNLISTED_PANEL),
        is_legacy: node.get(DESCRIPTIONS).is_none(),
        descriptions: by_metric(descriptions),
        tables: tables.into_iter().collect::<Option<_>>()?,
        root,
    })
}

/// Of two descriptions of one metric, the first counts.
fn by_metric(descriptions: Vec<Description>) -> IndexMap<String, Description> {
    let mut by_metric = IndexMap::new();
    for description in descriptions {
        by_metric.entry(description.metric.clone()).or_insert(description);
    }
    by_metric
}

fn panel_id(reader: &mut Reader, node: &Node) -> Option<u32> {
    let id: u32 = reader.integer(node)?;
    let name = file_name(reader.source.path());
    let (message, help) = if !id.is_multiple_of(100) || id > 9900 {
        (
            format!("panel id {id} is not a multiple of 100 up to 9900"),
            "the last two digits are for its tables".to_owned(),
        )
    } else if !name.starts_with(&format!("{id:04}")) {
        (
            format!("panel id {id} does not match the file name {name}"),
            format!("correct the id, or begin the file name with `{id:04}_`"),
        )
    } else {
        return Some(id);
    };
    reader.report(WRONG_ID.at(reader.place(node), message).with_help(help));
    None
}

fn description(reader: &mut Reader, entry: &Entry) -> Option<Description> {
    let metric = entry.name();
    let [plain, rst, unit] = match entry.value.as_map() {
        Some(_) => {
            let fields = reader.fields(&entry.value, "a description", &DESCRIPTION_KEYS)?;
            DESCRIPTION_KEYS.map(|key| fields.optional(key))
        }
        None => [Some(&entry.value).filter(|value| !value.is_null()), None, None],
    };
    let mut text = |node: Option<&Node>| {
        Some(reader.text(node?)?.to_owned()).filter(|text| !text.trim().is_empty())
    };
    let description = Description {
        metric: metric.to_owned(),
        span: entry.key.span,
        plain: text(plain).unwrap_or_default(),
        rst: text(rst),
        unit: text(unit),
    };
    if description.plain.is_empty() {
        let found = NO_PLAIN_TEXT.at(
            reader.place(&entry.key),
            format!("the description of `{metric}` has no plain text"),
        );
        reader.report(
            found.with_help("give it text, or a `plain:` key beside `rst:`").with_subject(metric),
        );
    }
    match (rst, plain) {
        (Some(node), _) => rst::check(reader, metric, node, rst::Strictness::AllMarkup),
        (None, Some(node)) => rst::check(reader, metric, node, rst::Strictness::Backticks),
        (None, None) => {}
    }
    Some(description)
}
