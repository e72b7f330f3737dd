//! One solution to ask Tensile for, and how many of them are dealt into batches.

use std::collections::BTreeMap;

use rocsmith_base::digest::sha256;
use rocsmith_tuning::record::Record;
use rocsmith_tuning::space::Choice;
use rocsmith_tuning::types::Dialect;
use serde::Serialize;
use serde_json::{Value, json};

use crate::tensile::record::LAUNCH_PARAMETERS;
use crate::writer::Task;

/// A batch's requests are told apart by a parameter that has this many values.
const MAX_REQUESTS: usize = 1024;
/// About a minute's work, which is what a killed run loses.
const MAX_KERNELS: usize = 64;

/// A solution to ask Tensile for.
#[derive(Serialize)]
pub enum Request {
    /// The parameters that the config gives. The others are left to Tensile's own defaults.
    Forked(Record),
    /// The parameters of a solution in a pool, some of which Tensile has derived.
    Stored(Record),
    /// A hand-written kernel in Tensile's folder: its name, and the parameters that a pool has for it.
    Custom(String, Record),
}

impl Request {
    /// `asked_in` is Tensile's dialect.
    pub fn of(task: Task, choice: &Choice<'_>, asked_in: Dialect) -> Self {
        let (written_in, mut parameters) = (task.config.dialect, Record::new());
        for (parameter, value) in choice.written(written_in) {
            // What only spells out the default of a later version asks for nothing.
            let is_unknown = asked_in == Dialect::V4 && parameter.setting().is_newer;
            if !(is_unknown && value == *parameter.default(written_in)) {
                parameters.insert(parameter.name().to_owned(), value);
            }
        }
        let custom = parameters.remove("CustomKernelName");
        match custom.as_ref().and_then(Value::as_str).filter(|name| !name.is_empty()) {
            Some(name) if task.is_pooled => Self::Custom(name.to_owned(), parameters),
            Some(name) => Self::Custom(name.to_owned(), Record::new()),
            None if task.is_pooled => Self::Stored(parameters),
            None => Self::Forked(parameters),
        }
    }

    /// Its name in the cache.
    pub fn key(&self, fingerprint: &str) -> String {
        sha256(format!("{fingerprint} {}", json!(self)))
    }

    /// A text that the requests for one kernel share.
    pub fn kernel(&self) -> String {
        match self {
            Self::Custom(name, _) => name.clone(),
            Self::Forked(parameters) | Self::Stored(parameters) => {
                let shapes_code =
                    |(name, _): &(&String, _)| !LAUNCH_PARAMETERS.contains(&name.as_str());
                json!(Vec::from_iter(parameters.iter().filter(shapes_code))).to_string()
            }
        }
    }

    pub fn get(&self, parameter: &str) -> Option<&Value> {
        match self {
            Self::Forked(parameters) | Self::Stored(parameters) => parameters.get(parameter),
            Self::Custom(..) => None,
        }
    }

    /// The parameters that a pool has for it, and that Tensile's record has with another value.
    pub fn lost_in<'a>(&'a self, record: &Record) -> Vec<&'a str> {
        let Self::Stored(parameters) = self else { return Vec::new() };
        let is_lost = |(name, value): &(&String, &Value)| {
            // A request has all nine items of the instruction, and a record has four.
            *name != "MatrixInstruction"
                && record.get(*name).is_some_and(|own| !is_same(own, value))
        };
        parameters.iter().filter(is_lost).map(|(name, _)| name.as_str()).collect()
    }
}

/// Python takes a boolean for a number.
fn is_same(a: &Value, b: &Value) -> bool {
    let number = |value: &Value| value.as_f64().or(value.as_bool().map(f64::from));
    a == b || number(a).is_some() && number(a) == number(b)
}

/// Keeps the requests for one kernel together, and makes at least a batch for each thread.
/// A custom kernel has a batch to itself.
pub fn in_batches(requests: Vec<&Request>, threads: usize) -> Vec<Vec<&Request>> {
    let (custom, forked): (Vec<_>, Vec<_>) =
        requests.into_iter().partition(|request| matches!(request, Request::Custom(..)));
    let mut by_kernel = BTreeMap::<_, Vec<_>>::new();
    for request in forked {
        by_kernel.entry(request.kernel()).or_default().push(request);
    }
    let count = by_kernel.len().div_ceil(MAX_KERNELS).next_multiple_of(threads);
    let mut dealt = vec![Vec::new(); count];
    for (turn, mut sharing) in by_kernel.into_values().enumerate() {
        // Tensile writes the kernel for the first. If that one is split, 4.33 leaves out the address
        // of E, which an unsplit one needs.
        sharing.sort_by_key(|request| request.get("GlobalSplitU").and_then(Value::as_i64));
        dealt[turn % count].extend(sharing);
    }
    let forked = dealt.iter().flat_map(|batch| batch.chunks(MAX_REQUESTS));
    forked.chain(custom.chunks(1)).map(<[_]>::to_vec).collect()
}
