//! The description files, which are both derived from the panels and written by hand.
//!
//! A per-architecture entry records the panel's `plain` and `panel_unit`. An `rst` or `unit` that
//! equals what those give is a default and follows the panel; any other is someone's work and stays.
//! A file that upstream's scripts wrote keeps their fields and their choice of entries.

mod plain;
mod read;
mod sections;
mod stored;
mod targets;

pub use self::plain::keep_panels_plain;
pub(crate) use self::plain::note_mappings;
pub use self::read::DescriptionFiles;
use std::path::PathBuf;

use rocsmith_base::diagnostic::{Diagnostic, Diagnostics};
use rocsmith_base::files::Files;
use rocsmith_base::yaml::Node;

use self::sections::Sections;
use self::stored::{Form, Key, Stored, same_words};
use self::targets::{Field, RST, Targets};
use crate::model::{Architecture, Description, Row};
use crate::rules::RST_KEPT;
use crate::tree::Metrics;
use crate::{rst, unit};

/// The files that must change, as their new trees, and notes on what was left alone.
pub struct Update {
    trees: Vec<(PathBuf, Node)>,
    notes: Diagnostics,
}

impl Update {
    pub fn write(self, files: &mut Files) -> Result<Diagnostics, Diagnostic> {
        for (path, tree) in self.trees.iter() {
            files.write_yaml(path, tree)?;
        }
        Ok(self.notes)
    }
}

/// A file, and its new tree once something in it changes.
struct Draft<'a> {
    stored: &'a Stored,
    tree: Option<Node>,
}

impl Draft<'_> {
    fn tree(&mut self) -> &mut Node {
        self.tree.get_or_insert_with(|| self.stored.tree())
    }

    /// Leaves the stored text alone where only its spacing differs.
    fn set(&mut self, key @ (section, name): Key, field: &str, text: Option<&str>) {
        match (text, self.stored.field(key, field)) {
            (Some(new), Some(old)) if same_words(new, old) => {}
            (Some(new), _) => {
                *self.tree().slot(section).slot(name).slot(field) = Node::string(new.trim())
            }
            (None, Some(_)) => _ = self.tree().slot(section).slot(name).remove(field),
            (None, None) => {}
        }
    }

    /// A section goes with its last entry.
    fn remove(&mut self, (section, name): Key) {
        let tree = self.tree();
        tree.slot(section).remove(name);
        if tree.slot(section).entries().is_empty() {
            tree.remove(section);
        }
    }
}

/// The changes to an architecture's description file, and to the manual's if that is built from it.
pub fn update(metrics: &Metrics, architecture: &Architecture) -> Update {
    let targets = Targets::of(metrics, &architecture.name);
    let sections = Sections::of(metrics, architecture, targets.own());
    let mut drafts: Vec<_> =
        targets.files.iter().map(|stored| Draft { stored, tree: None }).collect();
    let mut notes = Diagnostics::default();

    let mut live = foldhash::HashSet::default();
    for row in architecture.rows() {
        let Some(description) = row.description() else { continue };
        let key = (sections.name(row), &*row.metric.name);
        if sections.lists(row, description) && live.insert(key) {
            follow_panel(row, description, key, &targets, &mut drafts, &mut notes);
        }
    }
    let mut trees = Vec::new();
    for mut draft in drafts {
        let stored = draft.stored;
        for key in stored.keys().filter(|key| !live.contains(key)) {
            if targets.is_disposable(stored, key) {
                draft.remove(key);
            }
        }
        let tree = draft.tree.or_else(|| (!stored.exists).then(Node::empty_map));
        trees.extend(tree.map(|tree| (stored.path.clone(), stored.as_written(tree))));
    }
    Update { trees, notes }
}

/// Brings one metric's entry in line with its panel, in each file.
fn follow_panel<'a>(
    row: Row,
    description: &Description,
    key: Key,
    targets: &Targets<'a>,
    drafts: &mut [Draft<'a>],
    notes: &mut Diagnostics,
) {
    let form = targets.own().form;
    let documented =
        if form == Form::Rocsmith { unit::documented } else { unit::documented_upstream };
    let panel_unit = row.metric.unit.as_deref().map(documented);
    if targets.is_settled(key, description, panel_unit.as_deref()) {
        return;
    }
    if form != Form::WithoutPlain {
        drafts[0].set(key, "plain", Some(&description.plain));
    }
    for (name, explicit, default) in [
        (RST, description.rst.as_deref(), Some(rst::from_plain(&description.plain))),
        ("unit", description.unit.as_deref(), panel_unit.clone()),
    ] {
        let field = Field { key, name, default };
        for draft in drafts.iter_mut() {
            let text = explicit
                .or_else(|| targets.kept(draft.stored, &field))
                .or(field.default.as_deref());
            // Upstream's files do not say whether a unit was ever the panel's.
            if text.is_some() || form == Form::Rocsmith {
                draft.set(key, name, text);
            }
        }
        if explicit.is_none()
            && let Some(message) = targets.remark(&field, &description.plain)
        {
            let help = "edit it there; `rocsmith metrics set --rst` replaces RST in every file";
            notes.push(RST_KEPT.at(row.panel.source.at(description.span), message).with_help(help));
        }
    }
    if form == Form::Rocsmith {
        drafts[0].set(key, "panel_unit", panel_unit.as_deref());
    }
}

/// Carries a renamed metric's entries, and so what was written by hand in them, to its new name.
pub(super) fn rename(
    files: &mut Files,
    metrics: &Metrics,
    architecture: &Architecture,
    row: Row,
    new_name: &str,
) -> Result<(), Diagnostic> {
    let targets = Targets::of(metrics, &architecture.name);
    let sections = Sections::of(metrics, architecture, targets.own());
    for stored in &targets.files {
        let mut tree = stored.tree();
        if tree.get_mut(sections.name(row)).is_some_and(|entries| {
            entries.get(new_name).is_none() && entries.rename(&row.metric.name, new_name)
        }) {
            files.write_yaml(&stored.path, &stored.as_written(tree))?;
        }
    }
    Ok(())
}
