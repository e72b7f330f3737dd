//! The types that compiled metrics are made of. This file is embedded in the generated source.

use std::collections::HashMap;
use std::marker::PhantomData;

use super::{Normalisation, Value};

/// The counters of one architecture.
pub trait CounterSet: Copy + 'static {
    /// The column's name in the profiler's output.
    fn name(self) -> &'static str;
}

/// Counter readings, which only the metrics of architecture `C` accept.
#[derive(Clone, Debug)]
pub struct Workload<C> {
    readings: Readings,
    architecture: PhantomData<C>,
}

#[derive(Clone, Debug, Default)]
struct Readings {
    /// By level, which is empty for the main file, and then by column.
    columns: HashMap<String, HashMap<String, Vec<f64>>>,
    variables: HashMap<String, f64>,
    normalisation: Normalisation,
}

impl<C: CounterSet> Workload<C> {
    pub fn new(normalisation: Normalisation) -> Self {
        Self { readings: Readings { normalisation, ..Readings::default() }, architecture: PhantomData }
    }

    /// Sets a counter's value for each dispatch. Give all counters the same dispatches.
    pub fn set(&mut self, counter: C, values: impl Into<Vec<f64>>) -> &mut Self {
        self.set_column(None, counter.name(), values)
    }

    /// Sets a column by name, as in `TCC_HIT[3]`, of pmc_perf.csv or of a `level`'s file.
    pub fn set_column(&mut self, level: Option<&str>, name: &str, values: impl Into<Vec<f64>>) -> &mut Self {
        let file = self.readings.columns.entry(level.unwrap_or_default().to_owned()).or_default();
        file.insert(name.to_owned(), values.into());
        self
    }

    /// Sets a `$variable`, such as `cu_per_gpu`.
    pub fn set_variable(&mut self, name: &str, value: f64) -> &mut Self {
        self.readings.variables.insert(name.to_owned(), value);
        self
    }
}

/// A metric of architecture `C`.
#[derive(Debug)]
#[non_exhaustive]
pub struct Metric<C: 'static> {
    /// The id that users type, such as `17.2.4`.
    pub id: &'static str,
    pub table: u32,
    pub name: &'static str,
    pub unit: Option<&'static str>,
    pub description: Option<&'static str>,
    /// The value of `coll_level`.
    pub level: Option<&'static str>,
    pub is_per_channel: bool,
    /// The cells that hold a formula.
    pub cells: &'static [Cell<C>],
}

/// One formula of a metric.
#[derive(Debug)]
pub struct Cell<C> {
    pub key: &'static str,
    pub label: &'static str,
    formula: fn(Scope<'_>) -> Value,
    architecture: PhantomData<C>,
}

impl<C> Cell<C> {
    pub(super) const fn new(key: &'static str, label: &'static str, formula: fn(Scope<'_>) -> Value) -> Self {
        Self { key, label, formula, architecture: PhantomData }
    }

    /// `channel` matters only to a per-channel metric.
    pub fn evaluate(&self, metric: &Metric<C>, workload: &Workload<C>, channel: u32) -> Value {
        (self.formula)(Scope { readings: &workload.readings, level: metric.level, channel })
    }
}

#[derive(Clone, Copy)]
pub(super) struct Scope<'a> {
    readings: &'a Readings,
    level: Option<&'a str>,
    channel: u32,
}

impl Scope<'_> {
    pub fn normalisation(self) -> Normalisation {
        self.readings.normalisation
    }

    pub fn without_level(self) -> Self {
        Self { level: None, ..self }
    }

    pub fn counter(self, name: &str) -> Value {
        let values = self.readings.columns.get(self.level.unwrap_or_default()).and_then(|file| file.get(name));
        values.map_or_else(|| Value::Missing(name.to_owned()), |values| Value::Vector(values.clone()))
    }

    pub fn ones(self) -> Value {
        let columns = self.readings.columns.values().flat_map(HashMap::values);
        Value::Vector(vec![1.0; columns.map(Vec::len).max().unwrap_or_default()])
    }

    pub fn this_channel(self, name: &str) -> Value {
        self.counter(&format!("{name}[{}]", self.channel))
    }

    pub fn variable(self, name: &str) -> Value {
        self.readings.variables.get(name).map_or_else(|| Value::Missing(format!("${name}")), |value| Value::Scalar(*value))
    }
}
