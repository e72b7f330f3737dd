//! One edit to a metric, made on many architectures.

use rocsmith_base::baseline::Baseline;
use rocsmith_base::diagnostic::Diagnostic;
use rocsmith_base::files::Files;
use rocsmith_base::source::Source;
use rocsmith_base::suggest::{did_you_mean, nearest};
use rocsmith_base::text::{listed, quoted};
use rocsmith_base::yaml::{self, Node};

use crate::id::TableId;
use crate::model::{Architecture, Panel, Row, Table, TableKind, subject};
use crate::read::{DESCRIPTIONS, METRIC_TABLE, PANEL, TABLES};
use crate::rules::BAD_EDIT;
use crate::tree::Metrics;
use crate::{descriptions, formula, house_style, sets};

/// The edit that a user asks for.
#[derive(Debug, Default)]
pub struct Request {
    pub metric: String,
    /// Needed to add a metric, and where two tables have the name.
    pub table: Option<TableId>,
    pub cells: Vec<(String, String)>,
    /// A value per dispatch, which fills each statistic's column under its own aggregate.
    pub formula: Option<String>,
    pub plain: Option<String>,
    pub rst: Option<String>,
    pub remove_description: bool,
    pub rename: Option<String>,
    pub remove: bool,
    /// The metric to follow. Otherwise a new one goes last, and an existing one stays.
    pub after: Option<String>,
}

/// What came of an edit on one architecture.
pub enum Outcome {
    Added,
    Edited,
    Skipped(String),
}

/// Makes the edit on one architecture, in memory.
pub fn apply(
    files: &mut Files,
    metrics: &Metrics,
    architecture: &Architecture,
    request: &Request,
) -> Result<Outcome, Diagnostic> {
    let name = &request.metric;
    let (panel, table) = match locate(architecture, request)? {
        Ok(found) => found,
        Err(reason) => return Ok(Outcome::Skipped(reason)),
    };
    let existing = architecture.row(table.id, name);
    let refuse = |message: String, help: String| {
        BAD_EDIT.at(panel.source.at(table.id_span), message).with_help(help)
    };
    let cells = cells(request, panel, table).map_err(|(message, help)| refuse(message, help))?;
    if existing.is_none() && (cells.is_empty() || request.remove) {
        return Ok(Outcome::Skipped(format!("table {} has no metric `{name}`", table.id)));
    }
    if let Some(counter) = lacking_counter(metrics, architecture, table, &cells)? {
        return Ok(Outcome::Skipped(format!("it has no counter `{counter}`")));
    }

    let mut root = Node::clone(&panel.root);
    let rows = rows_of(&mut root, panel, table);
    if let Some(row) = existing.filter(|_| request.remove) {
        rows.remove(name);
        sets::update(files, &metrics.layout, &architecture.name, row, None)?;
    } else {
        fill(rows.slot(name), table, &cells, existing.is_none()).map_err(|missing| {
            refuse(format!("{} has no `{name}` yet, and a new metric needs every cell", architecture.name), format!("give {missing} with `--cell KEY=TEXT` (`None` for no value), or narrow `--arch`"))
        })?;
    }
    if let Some(after) = &request.after {
        let entries = rows.entries_mut();
        let moved = entries
            .iter()
            .position(|entry| entry.name() == name)
            .map(|index| entries.remove(index));
        let Some(index) = entries.iter().position(|entry| entry.name() == after) else {
            return Err(refuse(
                format!(
                    "table {} of {} has no metric `{after}` to follow",
                    table.id, architecture.name
                ),
                did_you_mean(after, entries.iter().map(|entry| entry.name())),
            ));
        };
        entries.splice(index + 1..=index, moved);
    }
    let is_name_shared =
        panel.rows().any(|row| row.metric.name == *name && row.table.id != table.id);
    describe(root.slot(PANEL), request, is_name_shared);
    let mut source =
        Source::new(panel.source.path(), yaml::splice(&panel.source, &panel.root, &root)?);

    // A rename is a splice of its own: an entry is known to be the same only by its unchanged value.
    if let (Some(new_name), Some(row)) = (&request.rename, existing) {
        if architecture.row(table.id, new_name).is_some() {
            return Err(refuse(
                format!("table {} of {} already has `{new_name}`", table.id, architecture.name),
                "choose another name".to_owned(),
            ));
        }
        rows_of(&mut root, panel, table).rename(name, new_name);
        rename_description(root.slot(PANEL), name, new_name, is_name_shared);
        source =
            Source::new(source.path(), yaml::splice(&source, &yaml::parse(&source)?.root, &root)?);
        rename_elsewhere(files, metrics, architecture, row, new_name)?;
    }
    files.write(source.path(), source.text());
    Ok(if existing.is_some() { Outcome::Edited } else { Outcome::Added })
}

/// The metric's table, or the reason why this architecture has none.
fn locate<'a>(
    architecture: &'a Architecture,
    request: &Request,
) -> Result<Result<(&'a Panel, &'a Table), String>, Diagnostic> {
    let name = &request.metric;
    if let Some(id) = request.table {
        return Ok(architecture
            .table(id)
            .filter(|(_, table)| table.kind == TableKind::Metrics)
            .ok_or(format!("it has no metric table {id}")));
    }
    match architecture.rows().filter(|row| row.metric.name == *name).collect::<Vec<_>>()[..] {
        [] => Ok(Err(match nearest(name, architecture.rows().map(|row| &*row.metric.name)) {
            Some(near) => {
                format!("it has no metric `{name}` (did you mean `{near}`? `--table` adds one)")
            }
            None => format!("it has no metric `{name}` (`--table` adds one)"),
        })),
        [row] => Ok(Ok((row.panel, row.table))),
        ref rows => Err(BAD_EDIT
            .at(
                rows[0].place(),
                format!("`{name}` is in tables {}", listed(rows.iter().map(|row| row.table.id))),
            )
            .with_help("choose one with `--table`")),
    }
}

/// The cells to write, or a message and its help.
fn cells(
    request: &Request,
    panel: &Panel,
    table: &Table,
) -> Result<Vec<(String, String)>, (String, String)> {
    let keys = || table.columns.iter().map(|column| &*column.key).chain(["coll_level"]);
    let mut cells = Vec::new();
    if let Some(formula) = &request.formula {
        cells = house_style::statistics(formula, panel, table);
        if cells.is_empty() {
            return Err((
                format!("table {} has no column for `--formula` to fill", table.id),
                format!("set {} with `--cell`", quoted(keys())),
            ));
        }
    }
    for (key, text) in &request.cells {
        let known = keys().find(|known| known == key || key == "unit" && *known == "units");
        cells.push((
            known
                .ok_or_else(|| {
                    (format!("table {} has no column `{key}`", table.id), did_you_mean(key, keys()))
                })?
                .to_owned(),
            text.clone(),
        ));
    }
    Ok(cells)
}

/// A counter that exists, but not here. One that exists nowhere is left for the checker to refuse.
fn lacking_counter(
    metrics: &Metrics,
    architecture: &Architecture,
    table: &Table,
    cells: &[(String, String)],
) -> Result<Option<String>, Diagnostic> {
    let mut counters = Vec::new();
    for (key, text) in cells.iter().filter(|(_, text)| !text.is_empty()) {
        if key == "coll_level" {
            counters.push(text.clone());
        } else if table.columns.iter().any(|column| column.key == *key && column.holds_formulas)
            && key != "pct_of_peak"
        {
            let parsed =
                formula::parse(text, table.channels.as_ref().map(|channels| &*channels.token));
            let parsed = parsed.map_err(|error| {
                error
                    .rule
                    .at(Source::new(format!("<{key}>"), text).at(error.span), error.message)
                    .with_help(error.help)
            })?;
            architecture
                .vocabulary
                .counters(&parsed, &mut |name, _| counters.push(name.to_owned()));
        }
    }
    let is_lacking = |name: &String| {
        metrics.catalogue.as_ref().is_some_and(|all| {
            all.lacks(&architecture.name, name) && all.chips_with(name).next().is_some()
        })
    };
    Ok(counters.into_iter().find(is_lacking))
}

fn rows_of<'a>(root: &'a mut Node, panel: &Panel, table: &Table) -> &'a mut Node {
    let index = panel.tables.iter().take_while(|other| other.id != table.id).count();
    root.slot(PANEL).slot(TABLES).items_mut()[index].slot(METRIC_TABLE).slot("metric")
}

/// An empty `coll_level` removes it. The error lists the cells that a new metric lacks.
fn fill(
    row: &mut Node,
    table: &Table,
    cells: &[(String, String)],
    is_new: bool,
) -> Result<(), String> {
    for (key, text) in cells {
        let is_typed =
            matches!(yaml::Scalar::of_plain(text), yaml::Scalar::Int(_) | yaml::Scalar::Float(_))
                || key == "pct_of_peak";
        let key = if key == "unit" && row.get("units").is_some() { "units" } else { key };
        match (key, text.is_empty()) {
            ("coll_level", true) => _ = row.remove(key),
            _ => *row.slot(key) = if is_typed { Node::plain(text) } else { Node::string(text) },
        }
    }
    if !is_new {
        return Ok(());
    }
    table.order(row);
    let missing: Vec<_> = table
        .columns
        .iter()
        .map(|column| &column.key)
        .filter(|key| row.get(key).is_none())
        .collect();
    if missing.is_empty() { Ok(()) } else { Err(quoted(missing)) }
}

/// A description serves every table of its panel, so it outlives one of two namesakes.
fn describe(config: &mut Node, request: &Request, is_name_shared: bool) {
    let name = &request.metric;
    if request.remove_description || request.remove && !is_name_shared {
        config.get_mut(DESCRIPTIONS).and_then(|all| all.remove(name));
    }
    if request.plain.is_none() && request.rst.is_none() {
        return;
    }
    let description = config.slot(DESCRIPTIONS).slot(name);
    if request.rst.is_some() && description.as_map().is_none() {
        *description = Node::map([("plain", description.clone())]);
    }
    if let Some(plain) = &request.plain {
        *(if description.as_map().is_some() {
            description.slot("plain")
        } else {
            &mut *description
        }) = Node::string(plain);
    }
    if let Some(rst) = &request.rst {
        *description.slot("rst") = Node::string(rst);
    }
}

fn rename_description(config: &mut Node, name: &str, new_name: &str, is_name_shared: bool) {
    let Some(all) = config.get_mut(DESCRIPTIONS).filter(|all| all.get(new_name).is_none()) else {
        return;
    };
    match all.get(name).cloned() {
        Some(text) if is_name_shared => *all.slot(new_name) = text,
        _ => _ = all.rename(name, new_name),
    }
}

/// The name is also in the sets, the description files and the baseline.
fn rename_elsewhere(
    files: &mut Files,
    metrics: &Metrics,
    architecture: &Architecture,
    row: Row,
    new_name: &str,
) -> Result<(), Diagnostic> {
    sets::update(files, &metrics.layout, &architecture.name, row, Some(new_name))?;
    descriptions::rename(files, metrics, architecture, row, new_name)?;
    let (old, new) = (row.subject(""), subject(row.table.id, new_name, ""));
    Baseline::extend(files, &metrics.layout.baseline, |file, subject| {
        let detail =
            subject.strip_prefix(&old).filter(|rest| rest.is_empty() || rest.starts_with(": "))?;
        (row.panel.source.path() == file).then(|| (file.to_owned(), format!("{new}{detail}")))
    })
}
