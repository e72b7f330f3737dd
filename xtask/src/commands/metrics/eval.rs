//! `metrics eval`: an architecture's metrics, computed from a recorded workload.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context as _, Result, bail};
use rayon::prelude::*;
use rocsmith_base::text::{counted, listed};
use rocsmith_metrics::eval::{Line, evaluate};
use rocsmith_metrics::model::Row;
use rocsmith_metrics::runtime::{Normalisation, Value};
use rocsmith_metrics::workload::{Filter, Workload};
use rocsmith_metrics::{Metrics, bounds, unit};
use serde_json::json;

use crate::context::{Context, Format};
use crate::output;

/// Compute metrics from a rocprof-compute workload folder, with no GPU
#[derive(clap::Args)]
#[command(
    after_help = "Formats: human, json, csv\n\nExample:\n  rocsmith metrics eval --workload configs/workloads/synthetic --block 17 --normal-unit per_wave"
)]
pub struct Args {
    /// The architecture whose formulas to use [default: the workload's]
    #[arg(long)]
    arch: Option<String>,
    /// The folder with sysinfo.csv, and pmc_perf.csv or the file of each pass
    #[arg(long, value_name = "DIR")]
    workload: PathBuf,
    /// Only these panels, tables or metrics, as 17, 17.2 or 17.2.4
    #[arg(long, short, visible_alias = "metric", value_name = "ID", value_delimiter = ',', num_args = 1..)]
    block: Vec<String>,
    #[command(flatten)]
    selection: Selection,
}

/// Which dispatches count, and what they are divided by.
#[derive(clap::Args)]
pub struct Selection {
    /// What `$denom` divides by
    #[arg(
        long,
        short,
        visible_alias = "normalization",
        value_name = "UNIT",
        default_value = "per_kernel"
    )]
    pub normal_unit: Per,
    /// Only dispatches whose kernel's name contains this; may be repeated
    #[arg(long, short, value_name = "TEXT")]
    kernel: Vec<String>,
    /// Only the kernels of these ranks in total time, as in Top Kernels; the longest is 0
    #[arg(long, value_name = "RANK", value_delimiter = ',', num_args = 1..)]
    kernel_rank: Vec<usize>,
    /// Replace numbers of sysinfo.csv, as in num_xcd:4,cu_per_gpu:152
    #[arg(long, value_name = "NAME:NUMBER", value_delimiter = ',', value_parser = correction)]
    specs_correction: Vec<(String, f64)>,
    /// Only the dispatches with these ids
    #[arg(long, short, value_name = "ID", value_delimiter = ',', num_args = 1..)]
    dispatch: Vec<u64>,
}

impl Selection {
    /// Reads what `rows` need of a workload.
    pub fn load(&self, workload: &mut Workload, rows: &[Row]) -> Result<()> {
        let is_number = |text: &&String| text.bytes().all(|byte| byte.is_ascii_digit());
        for digits in self.kernel.iter().filter(|text| !text.is_empty()).filter(is_number) {
            output::warning(format_args!(
                "`--kernel {digits}` looks for that text in kernel names; the profiler's \
                 `-k {digits}` is `--kernel-rank {digits}` here"
            ));
        }
        for (name, number) in &self.specs_correction {
            workload.correct(name, *number)?;
        }
        let filter = Filter {
            kernel: self.kernel.clone(),
            kernel_rank: self.kernel_rank.clone(),
            dispatch: self.dispatch.clone(),
        };
        workload.load(rows, &filter)
    }
}

fn correction(text: &str) -> Result<(String, f64), &'static str> {
    let pair = text.split_once(':').and_then(|(name, number)| {
        let number = number.trim().parse().ok().filter(|number: &f64| number.is_finite())?;
        Some((name.trim().to_owned(), number))
    });
    pair.ok_or("write it as NAME:NUMBER, such as num_xcd:4")
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Per {
    #[value(name = "per_wave", alias = "per-wave")]
    Wave,
    #[value(name = "per_cycle", alias = "per-cycle")]
    Cycle,
    #[value(name = "per_second", alias = "per-second")]
    Second,
    #[value(name = "per_kernel", alias = "per-kernel")]
    Kernel,
}

impl Per {
    pub fn normalisation(self) -> Normalisation {
        match self {
            Self::Wave => Normalisation::PerWave,
            Self::Cycle => Normalisation::PerCycle,
            Self::Second => Normalisation::PerSecond,
            Self::Kernel => Normalisation::PerKernel,
        }
    }

    fn word(self) -> &'static str {
        ["wave", "cycle", "second", "kernel"][self as usize]
    }
}

type Evaluated<'a> = (Row<'a>, Line<'a>);

pub fn run(context: &Context, args: &Args) -> Result<ExitCode> {
    let format = context.format(&[Format::Csv])?;
    let (project, _lock) = context.read_project()?;
    let metrics = project.metrics()?;
    let mut workload = Workload::open(&args.workload, super::sqlite::query)?;
    let recorded = workload.arch().map(str::to_owned);
    let serving = recorded.as_ref().and_then(|chip| {
        metrics.architectures.iter().find(|architecture| architecture.name.serves(chip))
    });
    let name = args
        .arch
        .as_ref()
        .or(serving.map(|architecture| &architecture.name.0))
        .or(recorded.as_ref());
    let architecture = metrics.architecture(
        name.context("sysinfo.csv has no `gpu_arch`; name the architecture with `--arch`")?,
    )?;
    if let Some(recorded) = recorded.filter(|chip| !architecture.name.serves(chip)) {
        output::warning(format_args!(
            "the workload was recorded on {recorded}, and these are the formulas of {}",
            architecture.name
        ));
    }

    if let Some(block) =
        args.block.iter().find(|block| !architecture.rows().any(|row| row.metric.id.is_in(block)))
    {
        bail!(
            "{} has no metrics in `{block}`; give an id such as 17, 17.2 or 17.2.4",
            architecture.name
        );
    }
    let rows: Vec<Row> = architecture
        .rows()
        .filter(|row| {
            args.block.is_empty() || args.block.iter().any(|block| row.metric.id.is_in(block))
        })
        .collect();
    args.selection.load(&mut workload, &rows)?;
    let per = args.selection.normal_unit;
    let lines = |&row| {
        evaluate(row, &workload, per.normalisation()).into_iter().map(move |line| (row, line))
    };
    let results: Vec<Evaluated> = rows.par_iter().flat_map_iter(lines).collect();

    match format {
        Format::Csv => output::print(csv(&results)?.trim_end_matches('\n'))?,
        Format::Json => {
            let records: Vec<_> =
                results.iter().map(|result| record(&metrics, result, per)).collect();
            output::json(&json!({
                "arch": architecture.name,
                "era": metrics.era.word(),
                "normalUnit": format!("per_{}", per.word()),
                "dispatches": workload.dispatches(),
                "metrics": records,
            }))?;
        }
        _ => {
            output::print(format_args!(
                "{} of era {}, from the counters recorded in {} ({})",
                architecture.name,
                metrics.era,
                args.workload.display(),
                counted(workload.dispatches(), "row")
            ))?;
            results
                .chunk_by(|a, b| a.0.table.id == b.0.table.id)
                .try_for_each(|table| output::print(human(table, per)))?;
            if args.block.is_empty() && rows.len() > output::SCREEN_LINES {
                let all = counted(rows.len(), "metric");
                output::status(format_args!(
                    "\nThese are all {all}; `--block` takes a panel's or a table's id."
                ));
            }
        }
    }
    // These come last, as the tables would push them off the screen.
    for warning in &workload.warnings {
        output::warning(warning);
    }
    for (row, line) in &results {
        if let Some(doubt) = bounds::doubt(&metrics, *row, line) {
            output::warning(format_args!("{} `{}`: {doubt}", row.metric.id, line.name));
        }
    }
    Ok(ExitCode::SUCCESS)
}

/// With at most `decimals` places; empty when blank.
pub fn shown(value: &Value, decimals: usize) -> String {
    match (value, value.number()) {
        (Value::Text(text), _) => text.clone(),
        (_, Some(number)) => {
            format!("{number:.decimals$}").trim_end_matches('0').trim_end_matches('.').to_owned()
        }
        (_, None) => String::new(),
    }
}

/// JSON has no infinity, so that is text.
pub fn as_json(value: &Value) -> serde_json::Value {
    match (value, value.number()) {
        (_, Some(number)) if number.is_finite() => json!(number),
        (Value::Text(_), _) | (_, Some(_)) => json!(shown(value, 1)),
        _ => json!(null),
    }
}

pub fn missing(value: &Value) -> Option<&str> {
    match value {
        Value::Missing(name) => Some(name),
        _ => None,
    }
}

fn record(metrics: &Metrics, (row, line): &Evaluated, per: Per) -> serde_json::Value {
    let cells = line.cells.iter().map(|(label, value)| json!({ "label": label, "value": as_json(value), "missing": missing(value) }));
    let unit = row.metric.unit.as_ref().map(|text| unit::shown(text, per.word()));
    json!({
        "id": row.metric.id,
        "table": row.table.id,
        "metric": line.name,
        "unit": unit,
        "doubt": bounds::doubt(metrics, *row, line),
        "cells": cells.collect::<Vec<_>>(),
    })
}

/// The four columns have no room for the cause of a blank, so the causes go to stderr.
fn csv(results: &[Evaluated]) -> Result<String> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(["table", "metric", "label", "value"])?;
    let mut absent = std::collections::BTreeSet::new();
    for (row, line) in results {
        for (label, value) in &line.cells {
            let text = value
                .number()
                .map_or_else(|| as_text(&shown(value, 1)), |number| number.to_string());
            writer.write_record([
                &row.table.id.to_string(),
                &as_text(&line.name),
                &as_text(label),
                &text,
            ])?;
            absent.extend(missing(value).and_then(|name| name.split('[').next()));
        }
    }
    if !absent.is_empty() {
        output::warning(format_args!(
            "some cells are blank because the workload lacks {}",
            listed(absent)
        ));
    }
    Ok(String::from_utf8(writer.into_inner()?)?)
}

/// A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first.
fn as_text(cell: &str) -> String {
    let is_formula = cell.trim_start().starts_with(['=', '+', '-', '@']);
    if is_formula { format!("'{cell}") } else { cell.to_owned() }
}

fn human(results: &[Evaluated], per: Per) -> String {
    let table = results[0].0.table;
    let mut labels: Vec<&str> = Vec::new();
    for (label, _) in results.iter().flat_map(|(_, line)| &line.cells) {
        if !labels.contains(label) {
            labels.push(label);
        }
    }
    let cells = |(row, line): &Evaluated| {
        let value = |label: &&str| {
            line.cells
                .iter()
                .find(|(own, _)| own == label)
                .map(|(_, value)| shown(value, 2))
                .unwrap_or_default()
        };
        let unit =
            row.metric.unit.as_ref().map(|text| unit::shown(text, per.word())).unwrap_or_default();
        let cause = line
            .cells
            .iter()
            .find_map(|(_, value)| missing(value))
            .map(|name| format!("missing {name}"))
            .unwrap_or_default();
        [row.metric.id.to_string(), line.name.clone()]
            .into_iter()
            .chain(labels.iter().map(value))
            .chain([unit, cause])
            .collect()
    };
    let has_units = results.iter().any(|(row, _)| row.metric.unit.is_some());
    let heading = ["Id", if table.channels.is_some() { "Channel" } else { "Metric" }]
        .into_iter()
        .chain(labels.iter().copied())
        .chain([if has_units { "Unit" } else { "" }, ""]);
    format!(
        "\n{}.{} {}\n{}",
        table.id.panel().number(),
        table.id.number(),
        table.title.as_deref().unwrap_or_default(),
        output::table(heading, results.iter().map(cells))
    )
}
