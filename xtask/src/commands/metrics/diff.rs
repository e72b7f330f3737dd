//! `metrics diff`: two architectures, or the working tree and a git revision, by meaning.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use rocsmith_base::text::listed;
use rocsmith_metrics::compare::{Difference, Field, compare, compare_tables};
use rocsmith_metrics::docs::escape::MARKDOWN;
use rocsmith_metrics::eval::evaluate;
use rocsmith_metrics::id::MetricId;
use rocsmith_metrics::model::{Architecture, Row};
use rocsmith_metrics::runtime::{Normalisation, Value};
use rocsmith_metrics::workload::Workload;
use serde::Serialize;

use super::eval::{Selection, as_json, missing, shown};
use super::{salvage, terms};
use crate::context::{Context, Format};
use crate::output;

/// Compare two architectures, or the working tree with a git revision
#[derive(clap::Args)]
#[command(
    after_help = "Formats: human, json, markdown\n\nExample:\n  rocsmith metrics diff gfx942 gfx950 --format markdown"
)]
pub struct Args {
    /// The architecture to compare from
    #[arg(requires = "to", conflicts_with_all = ["rev", "arch"])]
    from: Option<String>,
    /// The architecture to compare to
    to: Option<String>,
    /// The revision to compare the working tree with [default: HEAD]
    #[arg(long)]
    rev: Option<String>,
    /// With a revision, the architectures to compare [default: all]
    #[arg(long, value_delimiter = ',')]
    arch: Vec<String>,
    /// Also show each changed metric's value before and after, on this workload
    #[arg(long, value_name = "DIR")]
    workload: Option<PathBuf>,
    #[command(flatten)]
    selection: Selection,
}

#[derive(Default, Serialize)]
struct Comparison {
    from: String,
    to: String,
    tables: Vec<Change>,
    added: Vec<Entry>,
    removed: Vec<Entry>,
    renamed: Vec<Entry>,
    changed: Vec<Entry>,
    renumbered: Vec<Entry>,
}

#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
struct Entry {
    id: MetricId,
    name: String,
    old_id: Option<MetricId>,
    old_name: Option<String>,
    fields: Vec<Change>,
    values: Vec<Reading>,
}

#[derive(Clone, Serialize)]
struct Change {
    #[serde(flatten)]
    field: Field,
    /// In a long text, the terms that changed.
    terms: Option<String>,
}

fn changes(fields: &[Field]) -> Vec<Change> {
    let change = |field: &Field| {
        let sides = field.before.as_ref().zip(field.after.as_ref());
        Change { field: field.clone(), terms: sides.and_then(|(old, new)| terms::marked(old, new)) }
    };
    fields.iter().map(change).collect()
}

#[derive(Clone, Serialize)]
struct Reading {
    label: String,
    #[serde(serialize_with = "serialize_value")]
    before: Option<Value>,
    #[serde(serialize_with = "serialize_value")]
    after: Option<Value>,
}

fn serialize_value<S: serde::Serializer>(
    value: &Option<Value>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    value.as_ref().map(as_json).serialize(serializer)
}

pub fn run(context: &Context, args: &Args) -> Result<ExitCode> {
    let format = context.format(&[Format::Markdown])?;
    let (project, _lock) = context.read_project()?;
    let mut now = salvage::working_tree(&project)?;
    let mut comparisons = Vec::new();
    if let (Some(from), Some(to)) = (&args.from, &args.to) {
        let mut unreadable = now.unreadable.clone();
        unreadable.retain(|path| path.starts_with(from) || path.starts_with(to));
        now.leave_out(|path| unreadable.iter().any(|other| other.file_name() == path.file_name()));
        let metrics = &now.metrics;
        comparisons.push(comparison(
            [from.clone(), to.clone()],
            Some(metrics.architecture(from)?),
            Some(metrics.architecture(to)?),
            args,
        )?);
    } else {
        let revision = args.rev.as_deref().unwrap_or("HEAD");
        let mut then = salvage::revision(project.root(), &now.metrics, revision)?;
        let unreadable = [&now.unreadable[..], &then.unreadable].concat();
        for side in [&mut now, &mut then] {
            side.leave_out(|path| unreadable.iter().any(|other| other == path));
        }
        let (metrics, old) = (&now.metrics, &then.metrics.architectures);
        let removed = old
            .iter()
            .filter(|old| args.arch.is_empty() && metrics.architecture(&old.name.0).is_err());
        for name in metrics
            .select(&args.arch)?
            .into_iter()
            .chain(removed)
            .map(|architecture| &architecture.name)
        {
            let before = old.iter().find(|old| old.name == *name);
            comparisons.push(comparison(
                [format!("{name} at {revision}"), format!("{name} now")],
                before,
                metrics.architecture(&name.0).ok(),
                args,
            )?);
        }
    }
    match format {
        Format::Json => output::json(&serde_json::json!({ "comparisons": comparisons }))?,
        _ => output::print(
            comparisons
                .iter()
                .map(|comparison| text(comparison, format == Format::Markdown))
                .collect::<String>()
                .trim_end(),
        )?,
    }
    Ok(ExitCode::SUCCESS)
}

fn comparison(
    [from, to]: [String; 2],
    old: Option<&Architecture>,
    new: Option<&Architecture>,
    args: &Args,
) -> Result<Comparison> {
    let differences = compare(old, new);
    let mut workload = args
        .workload
        .as_deref()
        .filter(|_| !differences.is_empty())
        .map(|folder| Workload::open(folder, super::sqlite::query))
        .transpose()?;
    if let Some(workload) = &mut workload {
        let rows: Vec<Row> = differences
            .iter()
            .flat_map(|difference| [difference.old, difference.new])
            .flatten()
            .collect();
        args.selection.load(workload, &rows)?;
        for warning in &workload.warnings {
            output::warning(warning);
        }
    }
    let tables = old.zip(new).map(|(old, new)| compare_tables(old, new)).unwrap_or_default();
    let mut result = Comparison { from, to, tables: changes(&tables), ..Comparison::default() };
    for difference in &differences {
        let Some(row) = difference.new.or(difference.old) else { continue };
        let previous = difference.new.and(difference.old).map(|old| old.metric);
        let bare = Entry {
            id: row.metric.id,
            name: row.metric.name.clone(),
            old_id: previous.map(|old| old.id),
            old_name: previous.map(|old| old.name.clone()),
            fields: Vec::new(),
            values: Vec::new(),
        };
        if difference.is_renamed() {
            result.renamed.push(bare.clone());
        }
        if difference.is_renumbered() {
            result.renumbered.push(bare.clone());
        }
        let list = match (difference.old, difference.new) {
            (None, _) => &mut result.added,
            (_, None) => &mut result.removed,
            _ if difference.fields.is_empty() => continue,
            _ => &mut result.changed,
        };
        let values = workload.as_ref().map(|workload| {
            readings(difference, workload, args.selection.normal_unit.normalisation())
        });
        list.push(Entry {
            fields: changes(&difference.fields),
            values: values.unwrap_or_default(),
            ..bare
        });
    }
    Ok(result)
}

/// Of a per-channel metric, only the first channel, which shows the change as well as any.
fn readings(
    difference: &Difference,
    workload: &Workload,
    normalisation: Normalisation,
) -> Vec<Reading> {
    let [before, after] = [difference.old, difference.new].map(|row| {
        row.and_then(|row| evaluate(row, workload, normalisation).into_iter().next())
            .map(|line| line.cells)
            .unwrap_or_default()
    });
    let find = |cells: &[(&str, Value)], label: &str| {
        cells.iter().find(|(own, _)| *own == label).map(|(_, value)| value.clone())
    };
    let labels =
        after.iter().chain(before.iter().filter(|(label, _)| find(&after, label).is_none()));
    labels
        .map(|(label, _)| Reading {
            label: (*label).to_owned(),
            before: find(&before, label),
            after: find(&after, label),
        })
        .collect()
}

/// How a comparison is written out.
struct Markup {
    words: fn(&str) -> String,
    code: fn(&str) -> String,
    title: &'static str,
    heading: &'static str,
    item: &'static str,
    detail: &'static str,
}

/// The lists of a comparison, whose names are their headings.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Section {
    Added,
    Removed,
    Renamed,
    Changed,
    Renumbered,
}

fn text(comparison: &Comparison, is_markdown: bool) -> String {
    let markup = if is_markdown {
        Markup {
            words: MARKDOWN.text,
            code: MARKDOWN.code,
            title: "## ",
            heading: "\n### ",
            item: "- ",
            detail: "  - ",
        }
    } else {
        Markup {
            words: str::to_owned,
            code: str::to_owned,
            title: "",
            heading: "",
            item: "  ",
            detail: "      ",
        }
    };
    let Markup { words, title, heading, item, .. } = markup;
    let (mut lines, mut totals) = (Vec::new(), Vec::new());
    if !comparison.tables.is_empty() {
        lines.push(format!("{heading}Panels and tables"));
    }
    for change in &comparison.tables {
        lines.extend(markup.change(item, change, Section::Changed));
    }
    for (section, entries) in [
        (Section::Added, &comparison.added),
        (Section::Removed, &comparison.removed),
        (Section::Renamed, &comparison.renamed),
        (Section::Changed, &comparison.changed),
        (Section::Renumbered, &comparison.renumbered),
    ] {
        if !entries.is_empty() {
            lines.push(format!("{heading}{section:?} ({})", entries.len()));
            totals.push(format!("{} {section:?}", entries.len()).to_lowercase());
        }
        for entry in entries {
            lines.extend(markup.entry(entry, section));
        }
    }
    if lines.is_empty() {
        lines.push(format!("{item}No differences."));
    } else if !is_markdown && lines.len() > output::SCREEN_LINES && !totals.is_empty() {
        lines.push(format!("Metrics: {}.", listed(totals)));
    }
    format!(
        "{title}From {} to {}\n{}\n\n",
        words(&comparison.from),
        words(&comparison.to),
        lines.join("\n")
    )
}

impl Markup {
    fn entry(&self, entry: &Entry, section: Section) -> Vec<String> {
        let Self { words, item, detail, .. } = self;
        let old_id = entry.old_id.filter(|_| section == Section::Renumbered);
        let old_name = entry.old_name.as_deref().filter(|_| section == Section::Renamed);
        let id = arrow(old_id.map(|id| id.to_string()), Some(entry.id.to_string()));
        let name = arrow(old_name.map(words), Some(words(&entry.name)));
        let mut lines = vec![format!("{item}{id} {name}")];
        if section != Section::Removed {
            for change in &entry.fields {
                lines.extend(self.change(detail, change, section));
            }
        }
        if !entry.values.is_empty() {
            let values: Vec<_> = entry.values.iter().map(|reading| self.reading(reading)).collect();
            lines.push(format!("{detail}on the workload: {}", values.join("; ")));
        }
        lines
    }

    fn change(&self, indent: &str, change: &Change, section: Section) -> Vec<String> {
        let terms =
            change.terms.iter().map(|terms| format!("  {indent}changed: {}", (self.code)(terms)));
        [format!("{indent}{}", self.field(&change.field, section))]
            .into_iter()
            .chain(terms)
            .collect()
    }

    fn field(&self, Field { key, before, after }: &Field, section: Section) -> String {
        let side = |text: &Option<String>| match text {
            Some(text) => Some((self.code)(text)),
            None => (section == Section::Changed).then(|| "nothing".to_owned()),
        };
        format!("{}: {}", (self.words)(key), arrow(side(before), side(after)))
    }

    fn reading(&self, Reading { label, before, after }: &Reading) -> String {
        let side = |value: &Value| match (missing(value), shown(value, 4)) {
            (Some(name), _) => format!("missing {}", (self.code)(name)),
            (None, text) if text.is_empty() => "blank".to_owned(),
            (None, text) => text,
        };
        format!(
            "{} {}",
            (self.words)(label),
            arrow(before.as_ref().map(side), after.as_ref().map(side))
        )
    }
}

fn arrow(before: Option<String>, after: Option<String>) -> String {
    [before, after].into_iter().flatten().collect::<Vec<_>>().join(" → ")
}
