//! ClientParameters.ini, in Tensile's format: `key=value` lines, with a key repeated for a list.

mod read;
mod write;

use std::path::PathBuf;

use rocsmith_tuning::config::Variants;
use rocsmith_tuning::config::sizes::Size;
use rocsmith_tuning::matrices::PerMatrix;
use rocsmith_tuning::problem::ProblemType;
use rocsmith_tuning::types::DataType;
use serde_json::{Value, json};

pub use self::read::Ini;
pub use self::write::render;
use rocsmith_reference::tensor::{Init, Role};

use super::schedule::Timing;

pub const FILE: &str = "ClientParameters.ini";
/// Beside the file: the solutions that the results' columns stand for.
pub(crate) const SOLUTIONS: &str = "Solutions.yaml";
const FORMAT: u32 = 1;
const COMMENT: [char; 2] = ['#', ';'];
const STRIDE_KEYS: PerMatrix<&str> =
    PerMatrix { a: "a-strides", b: "b-strides", c: "c-strides", d: "d-strides" };

/// Keys that a file may have, and that the client does not act on.
const PASSED_OVER: &[&str] =
    &["code-object", "use-gpu-timer", "use-user-args", "rotating-buffer-mode"];

/// Each input's key after `init-`, and its global parameter after `DataInitType`.
const INITS: &[(Role, &str, &str)] = &[
    (Role::A, "a", "A"),
    (Role::B, "b", "B"),
    (Role::C, "c", "C"),
    (Role::E, "e", "E"),
    (Role::Alpha, "alpha", "Alpha"),
    (Role::Beta, "beta", "Beta"),
    (Role::Bias, "bias", "Bias"),
    (Role::Gate, "gate", "Gate"),
    (Role::ScaleA, "scaleA", "ScaleA"),
    (Role::ScaleB, "scaleB", "ScaleB"),
    (Role::ScaleC, "scaleC", "ScaleC"),
    (Role::ScaleD, "scaleD", "ScaleD"),
    (Role::ScaleAlpha, "scaleAlphaVec", "ScaleAlphaVec"),
];

/// In the file, these start at its own folder, so the whole output folder can move.
pub struct Paths {
    pub library: PathBuf,
    pub results: PathBuf,
    /// In 2_BenchmarkData.
    pub results_copy: Option<PathBuf>,
    pub kernel_cache: PathBuf,
    pub progress: PathBuf,
}

/// What a parameter file asks of the client.
pub struct Parameters {
    pub paths: Paths,
    pub device: u32,
    pub stops_at_failure: bool,
    pub winner_columns: bool,
    pub merges_repeats: bool,
    pub per_compute_unit: bool,
    /// A solution is not timed if its warm-up, times this, is still slower than the best one.
    pub skip_ratio: f64,
    /// NumElementsToValidateWinner.
    elements_of_winners: i64,
    pub trial: Trial,
}

impl Parameters {
    /// How many elements of each winner to validate, if that is more than of every solution.
    pub fn winner_elements(&self) -> Option<i64> {
        // As an unsigned number, the -1 that means every element is the largest.
        let is_more = self.elements_of_winners as u64 > self.trial.elements_to_validate as u64;
        is_more.then_some(self.elements_of_winners)
    }
}

/// All that decides a solution's results, beyond its kernel and the device.
#[derive(Debug)]
pub struct Trial {
    pub sizes: Vec<Size>,
    pub variants: Variants,
    pub repeats: usize,
    /// Negative for all.
    pub elements_to_validate: i64,
    pub max_workspace: u64,
    pub data: Data,
    pub timing: Timing,
}

/// How the tensors are filled.
#[derive(Clone, Debug)]
pub struct Data {
    pub inits: Vec<(Role, Init)>,
    pub seed: u64,
    pub activation_arguments: [f32; 2],
    pub c_equals_d: bool,
}

/// As Python prints it.
fn text(value: &Value) -> String {
    match value {
        Value::Bool(on) => if *on { "True" } else { "False" }.to_owned(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

fn problem_lines(problem: &ProblemType) -> Vec<(&'static str, Value)> {
    let [c, a, b] = problem.indices();
    let summed = if problem.batched { 'l' } else { 'k' };
    let name = |data_type: DataType| json!(data_type.name());
    let mut lines = vec![
        ("problem-identifier", json!(format!("Contraction_{summed}_A{a}_B{b}_C{c}_D{c}"))),
        ("compute-input-type-A", name(problem.multiplied[0])),
        ("compute-input-type-B", name(problem.multiplied[1])),
        ("a-type", name(problem.stored[0])),
        ("b-type", name(problem.stored[1])),
        ("c-type", name(problem.dest)),
        ("d-type", name(problem.dest)),
    ];
    lines.extend(problem.e.map(|data_type| ("e-type", name(data_type))));
    if problem.amax {
        lines.push(("amaxD-type", name(DataType::S)));
    }
    lines.extend([
        ("alpha-type", name(problem.compute)),
        ("beta-type", name(problem.compute)),
        ("f32-xdl-math-op", name(if problem.xf32 { DataType::X } else { DataType::S })),
        ("activation-compute-type", name(problem.activation_compute)),
        ("use-gradient", json!(problem.gradient)),
        ("use-bias", json!(problem.bias)),
        ("bias-source", json!(problem.bias_source)),
        ("use-e", json!(problem.e.is_some())),
        ("use-gate-residual", json!(!problem.gate_types.is_empty())),
        ("output-amaxD", json!(problem.amax)),
        ("use-scaleAB", json!(problem.scale_ab)),
        ("use-scaleCD", json!(problem.scale_cd)),
        ("use-scaleAlphaVec", json!(problem.scale_alpha)),
        ("sparse", json!(problem.sparse_side().map_or(0, |side| side + 1))),
        ("high-precision-accumulate", json!(problem.high_precision)),
        ("strided-batched", json!(problem.strided)),
        ("grouped-gemm", json!(problem.grouped)),
        ("activation-type", json!(problem.activations)),
    ]);
    lines
}

#[cfg(test)]
mod tests;
