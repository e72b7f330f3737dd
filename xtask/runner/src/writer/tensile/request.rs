//! One solution to ask Tensile for, and how many of them are dealt into batches.

use std::collections::BTreeMap;

use rocsmith_base::digest::sha256;
use rocsmith_tuning::record::Record;
use rocsmith_tuning::space::Choice;
use rocsmith_tuning::types::Dialect;
use serde::Serialize;
use serde_json::{Value, json};

/// The parameters that a kernel takes as arguments. Solutions that differ only in these share it.
const LAUNCH_PARAMETERS: [&str; 9] = [
    "GlobalSplitU",
    "GlobalSplitUCoalesced",
    "GlobalSplitUWorkGroupMappingRoundRobin",
    "StaggerU",
    "StaggerUMapping",
    "StaggerUStride",
    "WorkGroupMapping",
    "WorkGroupMappingXCC",
    "WorkGroupMappingXCCGroup",
];
/// A batch's requests are told apart by a parameter that has this many values.
const MAX_REQUESTS: usize = 1024;
/// About a minute's work, which is what a killed run loses.
const MAX_KERNELS: usize = 64;

/// A solution to ask Tensile for.
#[derive(Serialize)]
pub enum Request {
    /// The parameters that the config gives. The others are left to Tensile's own defaults.
    Forked(Record),
    /// A hand-written kernel in Tensile's folder, by its name.
    Custom(String),
}

impl Request {
    /// `written_in` is the config's dialect, and `asked_in` is Tensile's.
    pub fn of(choice: &Choice<'_>, written_in: Dialect, asked_in: Dialect) -> Self {
        let mut parameters = Record::new();
        for (parameter, value) in choice.written(written_in) {
            // What only spells out the default of a later version asks for nothing.
            let is_unknown = asked_in == Dialect::V4 && parameter.setting().is_newer;
            if !(is_unknown && value == *parameter.default(written_in)) {
                parameters.insert(parameter.name().to_owned(), value);
            }
        }
        match parameters.remove("CustomKernelName") {
            Some(Value::String(name)) if !name.is_empty() => Self::Custom(name),
            _ => Self::Forked(parameters),
        }
    }

    /// Its name in the cache.
    pub fn key(&self, fingerprint: &str) -> String {
        sha256(format!("{fingerprint} {}", json!(self)))
    }

    /// A text that the requests for one kernel share.
    pub fn kernel(&self) -> String {
        match self {
            Self::Custom(name) => name.clone(),
            Self::Forked(parameters) => {
                let shapes_code =
                    |(name, _): &(&String, _)| !LAUNCH_PARAMETERS.contains(&name.as_str());
                json!(Vec::from_iter(parameters.iter().filter(shapes_code))).to_string()
            }
        }
    }

    pub fn get(&self, parameter: &str) -> Option<&Value> {
        match self {
            Self::Forked(parameters) => parameters.get(parameter),
            Self::Custom(_) => None,
        }
    }
}

/// Keeps the requests for one kernel together, and makes at least a batch for each thread.
/// A custom kernel has a batch to itself.
pub fn in_batches(requests: Vec<&Request>, threads: usize) -> Vec<Vec<&Request>> {
    let (custom, forked): (Vec<_>, Vec<_>) =
        requests.into_iter().partition(|request| matches!(request, Request::Custom(_)));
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
