//! A rocprof-compute workload folder, of which only the columns that formulas read are kept.

mod column;
mod filter;
mod sheet;
mod table;

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};
use rocsmith_codegen::metrics::eval::Readings;
use rocsmith_codegen::metrics::formula::{DISPATCH_COLUMNS, UNIT_COLUMN, Variable};
use rocsmith_codegen::metrics::model::Row;

pub use self::filter::Filter;
use self::filter::Sieve;
use self::sheet::Sheet;
use self::table::{Table, Wanted};

/// What `$denom` can read, whichever normalisation is chosen.
const NORMALISERS: [&str; 2] = ["SQ_WAVES", "GRBM_GUI_ACTIVE"];

pub struct Workload {
    folder: PathBuf,
    /// Never empty.
    counter_files: Vec<PathBuf>,
    system: HashMap<String, String>,
    variables: HashMap<String, f64>,
    main: Table,
    levels: HashMap<String, Table>,
}

impl Workload {
    /// Reads the description of the machine; [`Self::load`] reads the counters.
    pub fn open(folder: &Path) -> Result<Self> {
        let mut workload = Self {
            folder: folder.to_owned(),
            counter_files: counter_files(folder)?,
            system: HashMap::new(),
            variables: HashMap::new(),
            main: Table::default(),
            levels: HashMap::new(),
        };
        for (file, suffix) in [("sysinfo.csv", ""), ("roofline.csv", "_empirical_peak")] {
            if !suffix.is_empty() && !folder.join(file).exists() {
                continue;
            }
            let mut sheet = Sheet::open(&folder.join(file))?;
            ensure!(
                sheet.advance()?,
                "{} has a header and no values; profile the workload again",
                folder.join(file).display()
            );
            for (index, name) in sheet.header().iter().enumerate() {
                let name = format!("{name}{suffix}");
                let is_variable = Variable::named(&name).is_some() && suffix.is_empty();
                let number =
                    if is_variable { Some(sheet.number(index)?) } else { sheet.number(index).ok() };
                workload.variables.extend(
                    number.filter(|number| !number.is_nan()).map(|number| (name.clone(), number)),
                );
                workload.system.insert(name, sheet.text(index).into_owned());
            }
        }
        Ok(workload)
    }

    pub fn arch(&self) -> Option<&str> {
        self.system.get("gpu_arch").map(String::as_str).filter(|arch| !arch.is_empty())
    }

    pub fn dispatches(&self) -> usize {
        self.main.dispatches
    }

    pub fn load(&mut self, rows: &[Row], filter: &Filter) -> Result<()> {
        let levels: BTreeSet<&String> = rows
            .iter()
            .filter_map(|row| row.metric.level.as_ref())
            .map(|(level, _)| level)
            .collect();
        let counters = rows.iter().flat_map(|row| row.counters());
        let names = counters.chain(DISPATCH_COLUMNS).chain(NORMALISERS).map(str::to_owned);
        let wanted = Wanted(names.chain(levels.iter().map(|level| accumulation(level))).collect());

        let first = &self.counter_files[0];
        let (sheet, mut sieve) = (Sheet::open(first)?, Sieve::new(filter));
        self.main = if self.counter_files.len() > 1 || Table::is_long(&sheet) {
            Table::read_long(&self.counter_files, &wanted, &mut sieve)?
        } else {
            Table::read_wide(sheet, &wanted, |sheet| sieve.admits(sheet))?
        };
        sieve.ensure_satisfied(first)?;
        let start = self.main.values("Start_Timestamp");
        if start.is_some() && start == self.main.values("End_Timestamp") {
            crate::output::warning(
                "every dispatch ends when it starts, so rates are infinite; a spreadsheet may have rounded the timestamps",
            );
        }
        for level in levels {
            let path = self.folder.join(format!("{level}.csv"));
            if path.exists() {
                self.levels.insert(level.clone(), level_table(&path, &wanted, &sieve.verdicts)?);
            }
        }
        Ok(())
    }
}

/// The joined file, or else the file of each pass. Later profilers compress them.
fn counter_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let cure = "name the folder that `rocprof-compute profile` wrote";
    let entries = std::fs::read_dir(folder)
        .with_context(|| format!("cannot read {}; {cure}", folder.display()))?;
    let names: BTreeSet<String> =
        entries.flatten().filter_map(|entry| entry.file_name().into_string().ok()).collect();
    let starting = |start: &str| -> Vec<PathBuf> {
        let is_csv = |name: &str| name.ends_with(".csv") || name.ends_with(".csv.gz");
        let matches = names.iter().filter(|name| name.starts_with(start) && is_csv(name));
        matches.map(|name| folder.join(name)).collect()
    };
    let joined = starting("pmc_perf.csv").into_iter().next();
    let files = joined.map_or_else(|| starting("results_"), |path| vec![path]);
    ensure!(!files.is_empty(), "{} has no pmc_perf.csv or results_*.csv; {cure}", folder.display());
    Ok(files)
}

/// The profiler joins a level's file to the main one by position.
fn level_table(path: &Path, wanted: &Wanted, verdicts: &[bool]) -> Result<Table> {
    let mut seen = 0;
    let table = Table::read_wide(Sheet::open(path)?, wanted, |sheet| {
        sheet.refuse_totals()?;
        seen += 1;
        Ok(verdicts.get(seen - 1) == Some(&true))
    })?;
    ensure!(
        seen == verdicts.len(),
        "{} has {seen} dispatches and the workload has {}; both must come from one profile",
        path.display(),
        verdicts.len()
    );
    Ok(table)
}

/// Later profilers have no file per level, and give each accumulation a name of its own.
fn accumulation(level: &str) -> String {
    format!("{level}_ACCUM")
}

impl Readings for Workload {
    fn counter(&self, level: Option<&str>, name: &str) -> Option<Vec<f64>> {
        match (level, level.and_then(|level| self.levels.get(level))) {
            _ if name == UNIT_COLUMN => Some(vec![1.0; self.main.dispatches]),
            (_, Some(table)) => table.values(name),
            (Some(level), None) if name == "SQ_ACCUM_PREV_HIRES" => {
                self.main.values(&accumulation(level))
            }
            (_, None) => self.main.values(name),
        }
    }

    fn variable(&self, name: &str) -> Option<f64> {
        let renamed = match name {
            "num_hbm_channels" => "num_memory_channels",
            "num_memory_channels" => "num_hbm_channels",
            other => other,
        };
        self.variables.get(name).or(self.variables.get(renamed)).copied()
    }
}
