//! A rocprof-compute workload folder, of which only the columns that formulas read are kept.

mod column;
mod sheet;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use rocsmith_codegen::metrics::eval::Readings;
use rocsmith_codegen::metrics::formula::DISPATCH_COLUMNS;
use rocsmith_codegen::metrics::model::Row;
use rocsmith_codegen::suggest::quoted;

use self::column::Column;
use self::sheet::Sheet;

const MAIN: &str = "pmc_perf.csv";
/// What `$denom` can read, whichever normalisation is chosen.
const NORMALISERS: [&str; 2] = ["SQ_WAVES", "GRBM_GUI_ACTIVE"];

#[derive(clap::Args)]
pub struct Filter {
    /// Only dispatches whose kernel's name contains this; may be repeated
    #[arg(long, short, value_name = "TEXT")]
    kernel: Vec<String>,
    /// Only the dispatches with these ids
    #[arg(long, short, value_name = "ID", value_delimiter = ',', num_args = 1..)]
    dispatch: Vec<u64>,
}

pub struct Workload {
    folder: PathBuf,
    system: HashMap<String, String>,
    variables: HashMap<String, f64>,
    main: Table,
    levels: HashMap<String, Table>,
}

#[derive(Default)]
struct Table {
    columns: HashMap<String, Column>,
    rows: usize,
}

impl Workload {
    /// Reads the description of the machine; [`Self::load`] reads the counters.
    pub fn open(folder: &Path) -> Result<Self> {
        ensure!(
            folder.join(MAIN).is_file(),
            "{} has no {MAIN}; name the folder that `rocprof-compute profile` wrote",
            folder.display()
        );
        let mut workload = Self {
            folder: folder.to_owned(),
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
                let is_variable = rocsmith_codegen::metrics::formula::Variable::named(&name)
                    .is_some()
                    && suffix.is_empty();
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
        self.main.rows
    }

    pub fn load(&mut self, rows: &[Row], filter: &Filter) -> Result<()> {
        let mut wanted: HashSet<String> = DISPATCH_COLUMNS
            .into_iter()
            .chain(NORMALISERS)
            .chain(["Dispatch_ID"])
            .map(str::to_owned)
            .collect();
        let mut levels = BTreeMap::new();
        for row in rows {
            wanted.extend(row.counters().into_iter().map(str::to_owned));
            if let Some((level, _)) = &row.metric.level {
                wanted.insert(format!("{level}_ACCUM"));
                levels.insert(level, self.folder.join(format!("{level}.csv")));
            }
        }
        let mut chosen = Vec::new();
        let mut kernels = std::collections::BTreeSet::new();
        self.main = read(&self.folder.join(MAIN), &wanted, |sheet| {
            chosen.push(filter.accepts(sheet, &mut kernels)?);
            Ok(chosen[chosen.len() - 1])
        })?;
        match (chosen.len(), self.main.rows) {
            (0, _) => bail!(
                "{} has a header and no dispatches; profile the workload again",
                self.folder.join(MAIN).display()
            ),
            (all, 0) => bail!(
                "none of the {all} dispatches passes the filters{}",
                if kernels.is_empty() {
                    String::new()
                } else {
                    format!("; the kernels include {}", quoted(kernels))
                }
            ),
            _ => {}
        }
        let ids = self.counter(None, "Dispatch_ID").unwrap_or_default();
        if let Some(absent) = filter.dispatch.iter().find(|&&id| !ids.contains(&(id as f64))) {
            bail!(
                "no dispatch that passes the filters has the id {absent}; see `Dispatch_ID` in {MAIN}"
            );
        }
        let start = self.counter(None, "Start_Timestamp");
        if start.is_some() && start == self.counter(None, "End_Timestamp") {
            crate::output::warning(
                "every dispatch ends when it starts, so rates are infinite; a spreadsheet may have rounded the timestamps",
            );
        }
        // The profiler joins the files by position.
        for (level, path) in levels.into_iter().filter(|(_, path)| path.exists()) {
            let mut seen = 0;
            let table = read(&path, &wanted, |_| {
                seen += 1;
                Ok(chosen.get(seen - 1) == Some(&true))
            })?;
            ensure!(
                seen == chosen.len(),
                "{} has {seen} dispatches and {MAIN} has {}; both must come from one profile",
                path.display(),
                chosen.len()
            );
            self.levels.insert(level.clone(), table);
        }
        Ok(())
    }
}

impl Filter {
    /// A few of the kernels that it turns away go to `others`, to suggest.
    fn accepts(
        &self,
        sheet: &Sheet,
        others: &mut std::collections::BTreeSet<String>,
    ) -> Result<bool> {
        if !self.kernel.is_empty() {
            let name = sheet.text(sheet.index_of("Kernel_Name")?);
            if !self.kernel.iter().any(|part| name.contains(part)) {
                others.extend((others.len() < 5).then(|| name.into_owned()));
                return Ok(false);
            }
        }
        Ok(self.dispatch.is_empty() || {
            let id = sheet.number(sheet.index_of("Dispatch_ID")?)?;
            self.dispatch.iter().any(|&wanted| wanted as f64 == id)
        })
    }
}

fn read(
    path: &Path,
    wanted: &HashSet<String>,
    mut keep: impl FnMut(&Sheet) -> Result<bool>,
) -> Result<Table> {
    let mut sheet = Sheet::open(path)?;
    let is_wanted = |name: &str| wanted.contains(name.split('[').next().unwrap_or(name));
    let mut columns: Vec<_> = (0..sheet.header().len())
        .filter(|&index| is_wanted(&sheet.header()[index]))
        .map(|index| (index, Column::default()))
        .collect();
    ensure!(
        !columns.is_empty(),
        "{}:1: the first row names no counter or timestamp; it must be the profiler's header",
        path.display()
    );
    let mut rows = 0;
    while sheet.advance()? {
        sheet.refuse_totals()?;
        if keep(&sheet)? {
            rows += 1;
            columns.iter_mut().try_for_each(|(index, column)| {
                sheet.number(*index).map(|number| column.push(number))
            })?;
        }
    }
    // Of two columns with one name, the first counts, as it does for the profiler.
    Ok(Table {
        columns: columns
            .into_iter()
            .rev()
            .map(|(index, column)| (sheet.header()[index].clone(), column))
            .collect(),
        rows,
    })
}

impl Readings for Workload {
    fn counter(&self, level: Option<&str>, name: &str) -> Option<Vec<f64>> {
        let (table, name) = match level.map(|level| (level, self.levels.get(level))) {
            None => (&self.main, name.to_owned()),
            Some((_, Some(table))) => (table, name.to_owned()),
            // Later profilers put each accumulation in the main file, under a name of its own.
            Some((level, None)) if name == "SQ_ACCUM_PREV_HIRES" => {
                (&self.main, format!("{level}_ACCUM"))
            }
            Some((_, None)) => (&self.main, name.to_owned()),
        };
        table.columns.get(&name).map(|column| column.values(table.rows))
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
