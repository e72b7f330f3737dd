//! One item of a panel's `data source`.

use rocsmith_base::suggest::{did_you_mean, nearest};
use rocsmith_base::yaml::{Entry, MISSING_KEY, Node, Reader};

use super::{METRIC_TABLE, cells};
use crate::model::{Channels, Column, Description, MAX_CHANNELS, MetricId, Table};
use crate::rules::{PLACEHOLDER, UNEVALUATED_LABEL, UNKNOWN_TABLE_KIND, WRONG_ID};

pub const KINDS: [&str; 4] = [METRIC_TABLE, "raw_csv_table", "pc_sampling_table", "None"];
pub const KEYS: [&str; 10] = [
    "id",
    "title",
    "header",
    "metric",
    "source",
    "columnwise",
    "comparable",
    "cli_style",
    "tui_style",
    "style",
];
const PLACEHOLDER_RANGE: &str = "placeholder_range";

/// Keys whose cells are formulas by convention.
const FORMULA_KEYS: [&str; 11] = [
    "value",
    "avg",
    "min",
    "max",
    "std dev",
    "peak",
    "pop",
    "expr",
    "read req",
    "write req",
    "atomic req",
];

/// The labels under which the profiler evaluates a cell, in any era.
#[rustfmt::skip]
const EVALUATED_LABELS: &[&str] = &[
    "Value", "Minimum", "Maximum", "Average", "Median", "Min", "Max", "Avg", "Mean", "Count", "Pct",
    "Percent", "Peak", "Peak (Empirical)", "Pct of Peak", "Percent of Peak", "Std Dev", "Q1", "Q3",
    "Expression", "Channel", "Requests", "L2 Cache Hit Rate", "L2 Read", "L2 Write", "L2 Atomic",
    "L2-Fabric Read", "L2-Fabric Write and Atomic", "L2-Fabric Atomic", "L2-Fabric Requests",
    "L2-Fabric Read Latency", "L2-Fabric Write Latency", "L2-Fabric Atomic Latency",
    "L2-Fabric Read Stall (PCIe)", "L2-Fabric Read Stall (Infinity Fabric™)", "L2-Fabric Read Stall (HBM)",
    "L2-Fabric Write Stall (PCIe)", "L2-Fabric Write Stall (Infinity Fabric™)",
    "L2-Fabric Write Stall (HBM)", "L2-Fabric Write Starve",
];

/// Panels of the first era describe a metric in a `tips` cell, which goes to `descriptions`.
pub fn read(
    reader: &mut Reader,
    item: &Node,
    descriptions: &mut Vec<Description>,
) -> Option<Table> {
    let only = item.as_map().and_then(|entries| entries.first().filter(|_| entries.len() == 1));
    let entry = reader.expect(item, "a table's kind, with its keys indented below", only)?;
    let kind = entry.name();
    if !KINDS.contains(&kind) {
        let found =
            UNKNOWN_TABLE_KIND.at(reader.place(&entry.key), format!("unknown table kind `{kind}`"));
        reader.report(found.with_help(did_you_mean(kind, KINDS)).with_subject(kind));
    }
    let fields = reader.fields(&entry.value, "a table", &KEYS)?;
    let id_node = fields.required(reader, "id")?;
    let mut table = Table {
        kind: kind.to_owned(),
        id: reader.integer(id_node)?,
        id_span: id_node.span,
        title: fields.optional("title").and_then(|node| reader.text(node)).map(str::to_owned),
        columns: Vec::new(),
        metrics: Vec::new(),
        positions: Default::default(),
        channels: None,
    };
    if kind != METRIC_TABLE {
        return Some(table);
    }
    let [header, rows] = ["header", "metric"].map(|key| fields.required(reader, key));
    table.columns = columns(reader, header?, table.id)?;
    let (ranges, rows): (Vec<_>, Vec<_>) =
        reader.map(rows?)?.iter().partition(|row| row.name() == PLACEHOLDER_RANGE);
    if let Some(range) = ranges.first() {
        table.channels = Some(channels(reader, range, &rows)?);
    }
    let is_chart = fields.optional("cli_style").and_then(Node::text) == Some("mem_chart");
    for (position, row) in rows.into_iter().enumerate() {
        let metric =
            cells::metric(reader, &table, MetricId { table: table.id, position }, row, is_chart);
        if let Some(metric) = metric {
            table.positions.insert(metric.name.clone(), table.metrics.len());
            table.metrics.push(metric);
        }
        let tip = row
            .value
            .get("tips")
            .filter(|tip| !tip.is_null())
            .and_then(Node::text)
            .filter(|tip| !tip.is_empty());
        descriptions.extend(tip.map(|tip| Description {
            metric: row.name().to_owned(),
            span: row.key.span,
            plain: tip.to_owned(),
            rst: None,
            unit: None,
        }));
    }
    Some(table)
}

pub fn check_ids<'a>(
    reader: &mut Reader,
    panel: Option<u32>,
    tables: impl Iterator<Item = &'a Table>,
) {
    let mut seen = std::collections::HashMap::new();
    for table in tables {
        let place = reader.source.at(table.id_span);
        if let Some(first) = seen.insert(table.id, table.id_span) {
            let found = WRONG_ID.at(place, format!("two tables have the id {}", table.id));
            reader.report(
                found
                    .with_related(reader.source.at(first), "the other one")
                    .with_help("give this one the next free id"),
            );
        } else if let Some(panel) =
            panel.filter(|panel| !(panel + 1..panel + 100).contains(&table.id))
        {
            let found =
                WRONG_ID.at(place, format!("table id {} is outside panel {panel}", table.id));
            reader.report(found.with_help(format!(
                "use an id from {} to {}",
                panel + 1,
                panel + 99
            )));
        }
    }
}

fn columns(reader: &mut Reader, header: &Node, table: u32) -> Option<Vec<Column>> {
    let entries = reader.map(header)?;
    if header.get("metric").is_none() {
        let found = MISSING_KEY.at(reader.place(header), "a header needs the key `metric`");
        reader.report(found.with_help("begin it with `metric: Metric`, the column of names"));
    }
    let column = |entry: &Entry| {
        let (key, label) = (entry.name(), reader.text(&entry.value)?);
        let is_evaluated = EVALUATED_LABELS.contains(&label.strip_suffix(" Req").unwrap_or(label));
        let is_meant_to_be = FORMULA_KEYS.contains(&key) || key.starts_with("ea ");
        if is_meant_to_be && !is_evaluated {
            let help = nearest(label, EVALUATED_LABELS.iter().copied())
                .map_or("use a label such as `Avg`, `Min`, `Max` or `Value`".to_owned(), |near| {
                    format!("did you mean `{near}`?")
                });
            let found = UNEVALUATED_LABEL.at(
                reader.place(&entry.value),
                format!("formulas under the label `{label}` are shown as text"),
            );
            reader.report(found.with_help(help).with_subject(format!("{table} {key}")));
        }
        Some(Column {
            key: key.to_owned(),
            label: label.to_owned(),
            holds_formulas: is_evaluated || is_meant_to_be,
        })
    };
    entries.iter().filter(|entry| entry.name() != "metric").map(column).collect()
}

fn channels(reader: &mut Reader, range: &Entry, rows: &[&Entry]) -> Option<Channels> {
    let (node, message) = match (range.value.entries(), rows) {
        (_, [_, second, ..]) => {
            (&second.key, "a table with a `placeholder_range` keeps only one row".to_owned())
        }
        ([entry], _) if !entry.name().is_empty() => {
            let count =
                entry.value.as_int().filter(|count| (1..=MAX_CHANNELS.into()).contains(count));
            if count.is_some()
                || matches!(entry.value.text(), Some("$total_l2_chan" | "$totalL2Banks"))
            {
                return Some(Channels {
                    token: entry.name().to_owned(),
                    count: count.map(|count| count as u32),
                });
            }
            (
                &entry.value,
                format!("the count must be `$total_l2_chan` or a number from 1 to {MAX_CHANNELS}"),
            )
        }
        _ => (&range.key, "`placeholder_range` must map one token to a count".to_owned()),
    };
    reader.report(
        PLACEHOLDER
            .at(reader.place(node), message)
            .with_help("write one row `::_1`, and `placeholder_range: {\"::_1\": $total_l2_chan}`"),
    );
    None
}
