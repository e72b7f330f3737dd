//! Counter readings by dispatch, from either layout of the profiler's CSV files.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::column::Column;
use super::filter::Sieve;
use super::sheet::Sheet;

/// In the long layout, rows that agree in these columns belong to one dispatch.
const IDENTITY: [&str; 5] =
    ["Dispatch_ID", "Kernel_Name", "Grid_Size", "Workgroup_Size", "LDS_Per_Workgroup"];
const NAME: &str = "Counter_Name";
const VALUE: &str = "Counter_Value";

/// The names that formulas read. `TCC_HIT` stands for each of its channels.
pub struct Wanted(pub HashSet<String>);

impl Wanted {
    fn has(&self, name: &str) -> bool {
        self.0.contains(name.split('[').next().unwrap_or(name))
    }

    fn columns_of(&self, sheet: &Sheet) -> Vec<(usize, String)> {
        sheet.header().iter().cloned().enumerate().filter(|(_, name)| self.has(name)).collect()
    }
}

#[derive(Default)]
pub struct Table {
    columns: HashMap<String, Column>,
    pub dispatches: usize,
}

impl Table {
    pub fn values(&self, name: &str) -> Option<Vec<f64>> {
        self.columns.get(name).map(|column| column.values(self.dispatches))
    }

    /// Whether the file has a row per counter, as rocpd writes it, and not one per dispatch.
    pub fn is_long(sheet: &Sheet) -> bool {
        sheet.index_of(NAME).is_ok()
    }

    pub fn read_wide(
        mut sheet: Sheet,
        wanted: &Wanted,
        mut admits: impl FnMut(&Sheet) -> Result<bool>,
    ) -> Result<Self> {
        let named = wanted.columns_of(&sheet);
        ensure!(
            !named.is_empty(),
            "{}:1: the first row names no counter or timestamp; it must be the profiler's header",
            sheet.path().display()
        );
        let mut columns: Vec<_> = named.iter().map(|_| Column::default()).collect();
        let mut dispatches = 0;
        while sheet.advance()? {
            if admits(&sheet)? {
                dispatches += 1;
                for ((index, _), column) in named.iter().zip(&mut columns) {
                    column.push(sheet.number(*index)?);
                }
            }
        }
        // Of two columns with one name, the first counts, as it does for the profiler.
        let columns = named.into_iter().map(|(_, name)| name).zip(columns).rev().collect();
        Ok(Self { columns, dispatches })
    }

    /// Each file is a pass. A dispatch's times come from its first, and a counter from its last.
    pub fn read_long(paths: &[PathBuf], wanted: &Wanted, sieve: &mut Sieve) -> Result<Self> {
        let mut pivot = Pivot::default();
        for path in paths {
            let mut sheet = Sheet::open(path)?;
            ensure!(
                Self::is_long(&sheet),
                "{} has no column `{NAME}`; if it is an older profile, `rocprof-compute analyze` joins its files into pmc_perf.csv",
                path.display()
            );
            pivot.add(&mut sheet, wanted, sieve)?;
        }
        Ok(pivot.into_table())
    }
}

#[derive(Default)]
struct Pivot {
    /// Each dispatch's position in the columns, unless it was filtered out.
    positions: HashMap<String, Option<usize>>,
    dispatches: usize,
    readings: HashMap<String, Vec<(usize, f64)>>,
}

impl Pivot {
    fn add(&mut self, sheet: &mut Sheet, wanted: &Wanted, sieve: &mut Sieve) -> Result<()> {
        let (name, value) = (sheet.index_of(NAME)?, sheet.index_of(VALUE)?);
        sheet.index_of(IDENTITY[0])?;
        let identifying: Vec<_> =
            IDENTITY.iter().filter_map(|name| sheet.index_of(name).ok()).collect();
        let own_columns = wanted.columns_of(sheet);
        let mut identity = String::new();
        while sheet.advance()? {
            identity.clear();
            identifying.iter().for_each(|&index| identity.extend([&*sheet.text(index), "\0"]));
            let position = match self.positions.get(&identity) {
                Some(&known) => known,
                None => {
                    let position = sieve.admits(sheet)?.then_some(self.dispatches);
                    self.positions.insert(identity.clone(), position);
                    if let Some(position) = position {
                        self.dispatches += 1;
                        for (index, name) in &own_columns {
                            self.record(name, position, sheet.number(*index)?);
                        }
                    }
                    position
                }
            };
            let counter = sheet.text(name);
            if let Some(position) = position.filter(|_| wanted.has(&counter)) {
                self.record(&counter, position, sheet.number(value)?);
            }
        }
        Ok(())
    }

    /// Runs for every row, so the name is copied only when it is new.
    fn record(&mut self, name: &str, position: usize, value: f64) {
        if let Some(readings) = self.readings.get_mut(name) {
            readings.push((position, value));
        } else {
            self.readings.insert(name.to_owned(), vec![(position, value)]);
        }
    }

    fn into_table(self) -> Table {
        let Self { dispatches, readings, .. } = self;
        let mut has_gaps = false;
        let column = |(name, readings): (String, Vec<(usize, f64)>)| {
            let mut values = vec![None; dispatches];
            readings.into_iter().for_each(|(position, value)| values[position] = Some(value));
            has_gaps |= values.contains(&None);
            let mut column = Column::default();
            values.into_iter().for_each(|value| column.push(value.unwrap_or(f64::NAN)));
            (name, column)
        };
        let columns = readings.into_iter().map(column).collect();
        if has_gaps {
            crate::output::warning(
                "some dispatches lack some counters, as with iteration multiplexing; aggregates skip those gaps, which the profiler fills in",
            );
        }
        Table { columns, dispatches }
    }
}
