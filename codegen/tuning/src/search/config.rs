//! The search's settings.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::choices::{Crossover, Pairing, Selection};

/// The position of each gene's value.
pub type Genome = Vec<usize>;

/// The backend's Config. A nested key is joined to its section's name.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SearchConfig {
    pub pop_size: usize,
    pub n_gen: usize,
    pub seed: u64,
    /// One kernel for all sizes, rather than one for each.
    pub soo: bool,
    pub n_elements_to_validate: i64,
    pub period: usize,
    pub tol: f64,
    pub div_thr: f64,
    pub max_iters: usize,
    pub weights: BTreeMap<String, Vec<f64>>,
    pub weight_beta: f64,
    pub selection_name: Selection,
    pub selection_k: usize,
    pub selection_a: f64,
    pub selection_b: f64,
    pub selection_ratio: f64,
    pub selection_elitism: f64,
    pub selection_replacement: bool,
    pub crossover_name: Crossover,
    pub crossover_prob: f64,
    pub crossover_mode: Pairing,
    pub mutation_prob: Option<f64>,
    pub mutation_weights: BTreeMap<String, f64>,
    pub survival_name: Survival,
}

/// Who makes up the next generation.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Survival {
    /// The best of the old and the new together.
    Fitness,
    Current,
}
