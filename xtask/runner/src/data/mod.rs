//! Reading results back: a 2_BenchmarkData folder, whether rocsmith or Tensile wrote it.

mod damage;
mod table;

use std::collections::{HashMap, VecDeque};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use rayon::prelude::*;
use rocsmith_base::diagnostic::Diagnostic;
use rocsmith_base::files::read_bytes;
use rocsmith_base::gpu::Processor;
use rocsmith_base::source::Source;
use rocsmith_tuning::logic::{self, MARK, Solutions};

use self::damage::{RUN_AGAIN, damaged};
use self::table::Table;
use crate::client::{Origin, Results};
use crate::disk;
use crate::out_dir::DATA;

/// One group's CSV, with the files beside it.
pub struct Data {
    pub path: PathBuf,
    pub solutions: Solutions,
    pub table: Table,
    /// Only rocsmith writes these.
    pub details: Option<Results>,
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
    pub(crate) fn is_gpu(self) -> bool {
        matches!(self, Self::Rocsmith(Origin::Hip) | Self::Tensile)
    }

    pub fn word(self) -> &'static str {
        match self {
            Self::Rocsmith(Origin::Hip) | Self::Tensile => "gpu",
            Self::Rocsmith(Origin::Host) => "host",
            Self::Rocsmith(Origin::Emulator) => "emulator",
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

impl Data {
    /// `path` is the folder, or the output folder that holds it.
    pub fn read_all(path: &Path) -> Result<Vec<Self>> {
        ensure!(!path.is_file(), "{} is a file; name the folder that holds it", path.display());
        let folder = Some(path.join(DATA))
            .filter(|folder| folder.is_dir())
            .unwrap_or_else(|| path.to_owned());
        let files = disk::list(&folder, &["csv"])?;
        ensure!(
            !files.is_empty(),
            "{} has no results; name the OUT_DIR of a run whose shards have all ended, or its {DATA}",
            path.display()
        );
        files.par_iter().map(|file| Self::read(file)).collect::<Vec<_>>().into_iter().collect()
    }

    pub fn read(path: &Path) -> Result<Self> {
        let (source, yaml) = (read_table(path)?, path.with_extension("yaml"));
        if !yaml.exists() {
            let message = format!("there is no {} to name its solutions", yaml.display());
            return Err(damaged(&source, 0, message).into());
        }
        let solutions = logic::read_solutions(&disk::read_text(&yaml)?)?;
        let names = solutions.records.iter().map(|record| record.get("SolutionNameMin")?.as_str());
        let table =
            Table::parse(&source, &names.map(Option::unwrap_or_default).collect::<Vec<_>>())?;
        let json = Some(path.with_extension("json")).filter(|json| json.exists());
        let details = json.map(|json| Results::read(&json)).transpose()?;
        let mut data = Self { path: path.to_owned(), solutions, table, details };
        if data.is_ours() && !data.table.is_synthetic && !data.table.is_named {
            let message = "the heading names other solutions than its YAML file does";
            return Err(damaged(&source, 0, message.to_owned()).into());
        }
        let end = source.text().trim_end().len();
        data.follow_details().map_err(|why| damaged(&source, end, why))?;
        data.check_ending(&source)?;
        Ok(data)
    }

    /// Puts the rows in the order of the JSON file, since a spreadsheet may have sorted them.
    fn follow_details(&mut self) -> Result<(), String> {
        let Some(details) = &self.details else { return Ok(()) };
        let found = (self.table.rows.len(), self.solutions.records.len());
        let expected = (details.rows.len(), details.solutions.len());
        if found != expected {
            return Err(format!(
                "the file has {} rows of {} solutions, and its JSON file is for {} rows of {}",
                found.0, found.1, expected.0, expected.1
            ));
        }
        if self.table.is_synthetic {
            return Ok(());
        }
        let mut rows: HashMap<_, VecDeque<_>> = HashMap::new();
        for row in self.table.rows.drain(..) {
            rows.entry(row.problem).or_default().push_back(row);
        }
        for wanted in &details.rows {
            let row = rows.get_mut(&Some(wanted.problem)).and_then(VecDeque::pop_front);
            let lacks =
                || format!("the file lacks row {}, which its JSON file has", wanted.problem);
            let row = row.ok_or_else(lacks)?;
            let extents =
                wanted.sizes.first().map(|size| size.extents(&self.solutions.problem_type));
            if extents.is_some_and(|extents| !row.size.starts_with(&extents)) {
                let problem = wanted.problem;
                return Err(format!("row {problem} has another size than its JSON file gives"));
            }
            self.table.rows.push(row);
        }
        Ok(())
    }

    /// A file that is cut inside its last number still parses, and only lacks its line ending.
    fn check_ending(&self, source: &Source) -> Result<(), Diagnostic> {
        if source.text().ends_with(['\n', '\r']) || self.table.is_synthetic {
            return Ok(());
        }
        let end = source.text().len();
        let Some(details) = &self.details else {
            let (line, path) = (source.line_column(end).0, self.path.display());
            log::warn!(
                "{path}:{line}: the line has no ending, so its last number may be cut short"
            );
            return Ok(());
        };
        let is_per_unit = self.table.unit == "GFlopsPerCU";
        let units = if is_per_unit { details.compute_units.into() } else { 1.0 };
        let is_whole = details.solutions.iter().enumerate().all(|(column, solution)| {
            solution.cells.iter().zip(&self.table.rows).all(|(cell, row)| {
                match (cell.gflops, row.speeds[column]) {
                    // The CSV has a float's digits.
                    (Some(exact), Some(read)) => (exact / units - read).abs() <= read * 1e-6,
                    (exact, read) => exact == read,
                }
            })
        });
        let message = "the file stops inside a line, and its speeds are not those of its JSON file";
        if is_whole { Ok(()) } else { Err(damaged(source, end, message.to_owned())) }
    }

    pub fn is_ours(&self) -> bool {
        self.solutions.records.iter().any(|record| record.contains_key(MARK))
    }

    pub(crate) fn provenance(&self) -> Provenance {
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
        Some(Processor::name_of_isa(isa))
    }
}

/// A spreadsheet may save the file as UTF-16, which its byte-order mark then says.
fn read_table(path: &Path) -> Result<Source> {
    let bytes = read_bytes(path, disk::MAX_BYTES)?;
    Ok(Source::new(path, encoding_rs::UTF_8.decode(&bytes).0))
}
