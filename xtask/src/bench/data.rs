//! Reading results back: a 2_BenchmarkData folder, whether rocsmith or Tensile wrote it.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use rayon::prelude::*;
use rocsmith_codegen::diagnostic::Diagnostic;
use rocsmith_codegen::source::Source;
use rocsmith_codegen::tuning::DAMAGED;
use rocsmith_codegen::tuning::logic::{self, MARK, Solutions};

use super::client::{Origin, Results};
use super::disk;

pub const FOLDER: &str = "2_BenchmarkData";

/// One group's CSV, with the files beside it.
pub struct Data {
    pub path: PathBuf,
    pub solutions: Solutions,
    pub table: Table,
    /// Only rocsmith writes these.
    pub details: Option<Results>,
}

#[derive(Debug, PartialEq)]
pub struct Table {
    /// GFlops, or GFlopsPerCU.
    pub unit: String,
    is_synthetic: bool,
    pub rows: Vec<Row>,
}

#[derive(Debug, PartialEq)]
pub struct Row {
    /// The extents, and then the leading dimensions.
    pub size: Vec<u32>,
    /// For each solution. `None` is a cell of -1.
    pub speeds: Vec<Option<f64>>,
}

/// Where times came from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Provenance {
    Rocsmith(Origin),
    Tensile,
    /// rocsmith's results, without the file that says.
    Unknown,
}

impl Provenance {
    pub fn is_gpu(self) -> bool {
        matches!(self, Self::Rocsmith(Origin::Hip) | Self::Tensile)
    }

    pub fn word(self) -> &'static str {
        match self {
            Self::Rocsmith(Origin::Hip) | Self::Tensile => "gpu",
            Self::Rocsmith(Origin::Host) => "host",
            Self::Rocsmith(Origin::Synthetic) => "synthetic",
            Self::Unknown => "unknown",
        }
    }

    pub fn caption(self) -> &'static str {
        match self {
            Self::Rocsmith(origin) => origin.caption(),
            Self::Tensile => "The times were measured on a GPU by Tensile, for its own kernels.",
            Self::Unknown => "The origin of these times is unknown, as their JSON file is missing.",
        }
    }
}

impl Row {
    /// The first of the fastest.
    pub fn winner(&self) -> Option<(usize, f64)> {
        let timed =
            self.speeds.iter().enumerate().filter_map(|(column, speed)| Some((column, (*speed)?)));
        timed.rev().max_by(|a, b| a.1.total_cmp(&b.1))
    }
}

impl Data {
    /// `path` is the folder, or the output folder that holds it.
    pub fn read_all(path: &Path) -> Result<Vec<Self>> {
        let folder =
            Some(path.join(FOLDER)).filter(|it| it.is_dir()).unwrap_or_else(|| path.to_owned());
        let files = disk::list(&folder, &["csv"])?;
        ensure!(
            !files.is_empty(),
            "{} has no results; name the OUT_DIR of a run, or its {FOLDER}",
            path.display()
        );
        files.par_iter().map(|file| Self::read(file)).collect::<Vec<_>>().into_iter().collect()
    }

    pub fn read(path: &Path) -> Result<Self> {
        let solutions = logic::read_solutions(&disk::read_text(&path.with_extension("yaml"))?)?;
        let source = disk::read_text(path)?;
        let table = Table::parse(&source, solutions.records.len())?;
        let json = Some(path.with_extension("json")).filter(|it| it.exists());
        let details = json.map(|it| Results::read(&it)).transpose()?;
        if let Some(details) = &details {
            let (rows, end) = (details.rows.len(), source.text().trim_end().len());
            if rows != table.rows.len() || details.solutions.len() != solutions.records.len() {
                let message = format!(
                    "the file has {} rows, and its JSON file is for {rows}",
                    table.rows.len()
                );
                return Err(damaged(&source, end, message).into());
            }
        }
        Ok(Self { path: path.to_owned(), solutions, table, details })
    }

    pub fn is_ours(&self) -> bool {
        self.solutions.records.iter().any(|record| record.contains_key(MARK))
    }

    pub fn provenance(&self) -> Provenance {
        match &self.details {
            _ if self.table.is_synthetic => Provenance::Rocsmith(Origin::Synthetic),
            Some(details) => Provenance::Rocsmith(details.client),
            None if self.is_ours() => Provenance::Unknown,
            None => Provenance::Tensile,
        }
    }

    /// Such as `gfx942`.
    pub fn target(&self) -> Option<String> {
        let isa: [u8; 3] =
            serde_json::from_value(self.solutions.records[0].get("ISA")?.clone()).ok()?;
        Some(format!("gfx{}{:x}{:x}", isa[0], isa[1], isa[2]))
    }
}

fn damaged(source: &Source, offset: usize, message: String) -> Diagnostic {
    DAMAGED
        .at(source.at(offset..offset), message)
        .with_help("run this group again, or move its files out of the folder")
}

impl Table {
    fn parse(source: &Source, solutions: usize) -> Result<Self, Diagnostic> {
        let mut reader = csv::ReaderBuilder::new();
        let reader = reader.has_headers(false).flexible(true).trim(csv::Trim::All);
        let mut reader = reader.from_reader(source.body().as_bytes());
        let mut lines = Vec::new();
        for record in reader.records() {
            let record = record.map_err(|error| damaged(source, 0, error.to_string()))?;
            let before = source.body_start() + record.position().map_or(0, |it| it.byte() as usize);
            // A record's position is ahead of the line endings that the reader skipped.
            let start = source.text().len() - source.text()[before..].trim_start().len();
            lines.extend(record.iter().any(|cell| !cell.is_empty()).then_some((start, record)));
        }
        let Some(((start, heading), rows)) =
            lines.split_first().filter(|(_, rows)| !rows.is_empty())
        else {
            return Err(damaged(
                source,
                source.text().trim_end().len(),
                "the file has no rows".to_owned(),
            ));
        };
        let is_size =
            |name: &str| name.starts_with("Size") || ["LDD", "LDC", "LDA", "LDB"].contains(&name);
        let sizes = heading.iter().skip(1).take_while(|name| is_size(name)).count();
        if sizes < 3 || !heading[0].starts_with("GFlops") {
            let message =
                "expected a heading that starts `GFlops, SizeI, SizeJ`, with commas".to_owned();
            return Err(damaged(source, *start, message));
        }
        let is_own = |name: &str| {
            name.starts_with("Winner")
                || ["TotalFlops", "TilesPerCu", "TotalGranularity"].contains(&name)
        };
        let first =
            1 + sizes + heading.iter().skip(1 + sizes).take_while(|name| is_own(name)).count();
        // A comma at the end of each line makes one more column, with no name.
        let named = heading.iter().skip(first).filter(|name| !name.is_empty()).count();
        if named != solutions {
            let message =
                format!("the file has {named} solutions, and its YAML file has {solutions}");
            return Err(damaged(source, *start, message));
        }
        let row = |(start, record): &(usize, csv::StringRecord)| {
            if record.len() != heading.len() {
                let message = format!(
                    "this row has {} cells, and the heading has {}",
                    record.len(),
                    heading.len()
                );
                return Err(damaged(source, *start, message));
            }
            let wrong = |column: usize| {
                damaged(
                    source,
                    *start,
                    format!("`{}` in column {} is not a number", &record[column], column + 1),
                )
            };
            let extent = |column: usize| record[column].parse().map_err(|_| wrong(column));
            let speed = |column: usize| record[column].parse::<f64>().map_err(|_| wrong(column));
            let speeds = (first..first + solutions)
                .map(|column| Ok(Some(speed(column)?).filter(|it| it.is_finite() && *it >= 0.0)));
            Ok(Row {
                size: (1..=sizes).map(extent).collect::<Result<_, _>>()?,
                speeds: speeds.collect::<Result<_, _>>()?,
            })
        };
        let rows = rows.iter().map(row).collect::<Result<_, _>>()?;
        Ok(Self { unit: heading[0].to_owned(), is_synthetic: &heading[1] == "Size0", rows })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const CSV: &str = "\
GFlops, SizeI, SizeJ, SizeK, LDD, LDC, LDA, LDB, TotalFlops, WinnerIdx, WinnerName, One, Two
0, 8, 9, 4, 8, 8, 8, 4, 576, 0, One, 2.5e+02, 250
1, 8, 9, 5, 8, 8, 8, 5, 720, -1, , -1, -nan
";

    fn parse(text: &str) -> Result<Table, String> {
        Table::parse(&Source::new("r.csv", text), 2).map_err(|error| error.to_string())
    }

    #[test]
    fn the_first_of_the_fastest_wins_and_a_cut_row_is_named() {
        let table = parse(CSV).unwrap();
        assert_eq!(
            table.rows.iter().map(Row::winner).collect::<Vec<_>>(),
            [Some((0, 250.0)), None]
        );
        assert_eq!(table.rows[1].size, [8, 9, 5, 8, 8, 8, 5]);
        let windows = format!("\u{feff}{}", CSV.replace('\n', "\r\n"));
        assert_eq!(parse(&windows), Ok(table));
        assert!(parse(&windows[..windows.len() - 12]).unwrap_err().contains("r.csv:3"));
    }

    proptest::proptest! {
        #![proptest_config(crate::bench::seeded())]
        #[test]
        fn a_damaged_table_is_read_or_named(at in 0..CSV.len(), patch in "[-0-9,\"é\r\n]{0,6}", cut: bool) {
            let text = format!("{}{patch}{}", &CSV[..at], if cut { "" } else { &CSV[at..] });
            proptest::prop_assert!(parse(&text).err().is_none_or(|message| message.contains("r.csv")));
        }
    }
}
