//! From an architecture's folder to its panels.

mod cells;
pub(crate) mod keys;
pub(crate) mod listing;
mod pyyaml;
mod table;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use rocsmith_base::lex::Name;

pub use self::keys::{DESCRIPTIONS, METRIC_TABLE, PANEL, TABLES, WEIGHTS};
use rocsmith_base::diagnostic::{Diagnostics, Severity};
use rocsmith_base::files::{Files, file_name};
use rocsmith_base::source::Source;
use rocsmith_base::yaml::{Lenient, Located, Node, Part, Reader};

use self::keys::{DescriptionEntry, PanelFile};
use crate::ByName;
use crate::id::PanelId;
use crate::model::{Arch, Architecture, Description, Panel};
use crate::rst;
use crate::rules::{NO_PLAIN_TEXT, UNCHECKED, WRONG_ID};

/// The panel that holds what has no place in the template.
const UNLISTED_PANEL: PanelId = PanelId(3000);

/// Reads every panel in a folder.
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
    let mut architecture = Architecture {
        name,
        folder: folder.to_owned(),
        panels: Vec::new(),
        is_complete: true,
        vocabulary: Arc::default(),
        collectables: None,
    };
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
    pyyaml::check(reader, &root);
    let PanelFile { panel, .. } = reader.read(&root, PanelFile::SHAPE)?;
    let id = panel.id.0.as_ref().and_then(|id| panel_id(reader, id));

    let mut descriptions = Vec::new();
    for (metric, Lenient(entry)) in
        panel.metrics_description.0.iter().flat_map(|entries| entries.iter())
    {
        if let Some(entry) = entry {
            descriptions.push(description(reader, metric, entry));
        }
    }
    let tables: Vec<_> = panel
        .tables
        .0?
        .iter()
        .map(|item| table::read(reader, item.0.as_ref()?, &mut descriptions))
        .collect();
    table::check_ids(reader, id, tables.iter().flatten());
    let title = panel.title.0?;
    Some(Panel {
        source: source.clone(),
        id: id?,
        id_span: panel.id.0?.at().span,
        title_span: title.place.span,
        title: title.text,
        alias: panel.alias.0.flatten(),
        is_experimental: panel.experimental.0 == Some(true) || id == Some(UNLISTED_PANEL),
        vocabulary: Arc::default(),
        descriptions: by_metric(descriptions),
        tables: tables.into_iter().collect::<Option<_>>()?,
        root,
    })
}

/// Of two descriptions of one metric, the first counts.
fn by_metric(descriptions: Vec<Description>) -> ByName<Description> {
    let mut by_metric = ByName::default();
    for description in descriptions {
        by_metric.entry(description.metric.clone()).or_insert(description);
    }
    by_metric
}

fn panel_id(reader: &mut Reader, given: &Located<PanelId>) -> Option<PanelId> {
    let id = given.value;
    let name = file_name(reader.source.path());
    let (message, help) = if id != PanelId::numbered(id.number()) || id.number() > 99 {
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
    reader.report(WRONG_ID.at(given.at(), message).with_help(help));
    None
}

fn description(reader: &mut Reader, metric: &Name, entry: &DescriptionEntry) -> Description {
    let is_said = |text: &&str| !text.trim().is_empty();
    let text = |part: &Option<Part>| part.as_ref()?.node.text().filter(is_said).map(str::to_owned);
    let description = Description {
        metric: metric.text.clone(),
        span: metric.place.span,
        plain: text(&entry.plain).unwrap_or_default(),
        rst: text(&entry.rst),
        unit: entry.unit.as_deref().filter(is_said).map(str::to_owned),
    };
    if description.plain.is_empty() {
        let found = NO_PLAIN_TEXT
            .at(metric.at(), format!("the description of `{metric}` has no plain text"));
        reader.report(
            found
                .with_help("give it text, or a `plain:` key beside `rst:`")
                .with_subject(&metric.text),
        );
    }
    match (&entry.rst, &entry.plain) {
        (Some(rst), _) => rst::check(reader, metric, &rst.node, rst::Strictness::AllMarkup),
        (None, Some(plain)) => rst::check(reader, metric, &plain.node, rst::Strictness::Backticks),
        (None, None) => {}
    }
    description
}
