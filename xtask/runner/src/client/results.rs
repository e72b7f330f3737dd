//! The results of a step, with all that the CSV cannot say. They are stored as JSON beside it.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use rocsmith_base::diagnostic::Diagnostic;
use rocsmith_base::json;
use rocsmith_reference::gemm::Variant;
use rocsmith_tuning::config::sizes::Size;
use rocsmith_tuning::problem::ProblemType;
use serde::{Deserialize, Serialize};

use super::Origin;
use super::ini::Trial;
use crate::disk;
use crate::fastest::fastest;
use crate::library::{Dropped, Resources, Solution};

pub const FORMAT: u32 = 1;

/// Every solution's result on every problem.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Results {
    pub version: u32,
    pub client: Origin,
    pub device: String,
    pub compute_units: u32,
    pub target: String,
    /// In the order of the CSV's rows.
    pub rows: Vec<Row>,
    /// In the order of its columns.
    pub solutions: Vec<Measured>,
    pub dropped: Vec<Dropped>,
    pub rejected: BTreeMap<String, u64>,
    /// For each row, if the run had a baseline: the fastest of its solutions, if one has a time.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub baseline: Vec<Option<Rival>>,
}

/// The solution that an installed library has for a problem.
#[derive(Clone, Serialize, Deserialize)]
pub struct Rival {
    pub name: String,
    pub gflops: f64,
}

/// How a problem's winner compares with the baseline.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Gain {
    /// M, N, the batch count and K.
    pub size: [u32; 4],
    #[serde(flatten)]
    pub variant: Variant,
    pub gflops: f64,
    pub baseline: Rival,
    /// Negative if the baseline is faster.
    pub percent: f64,
}

/// One problem that the solutions are run on.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Row {
    /// Rows that repeat a problem under NumBenchmarks share this.
    pub problem: usize,
    /// One, or all of a grouped GEMM's.
    pub sizes: Vec<Size>,
    #[serde(flatten)]
    pub variant: Variant,
}

/// One solution's results.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Measured {
    pub name: String,
    pub verdict: Verdict,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    pub resources: Resources,
    /// One for each row.
    pub cells: Vec<Cell>,
}

/// One solution's result on one problem.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Cell {
    pub verdict: Verdict,
    /// Absent where the CSV has -1, and then `reason` says why.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub gflops: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub microseconds: Option<f64>,
    pub spread: Option<f64>,
    /// `[M, N, batch, K]` of what the host ran in place of a size too large for it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub scaled_to: Option<Vec<[u32; 4]>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// Whether the time includes a helper kernel of rocsmith's, in place of Tensile's.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub own_helper: bool,
}

/// A solution's verdict is the first in this order that any of its cells has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Verdict {
    /// It gave a wrong result, faulted or hung.
    Failed,
    Passed,
    NoCheck,
    NotRun,
    DidNotSatisfyAsserts,
}

/// How many solutions came to what.
#[derive(Clone, Copy, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Verdicts {
    pub passed: usize,
    pub failed: usize,
    /// They have times, but no result of theirs was checked.
    pub unchecked: usize,
    pub not_run: usize,
}

impl Row {
    /// Sizes vary fastest, then activations, bias types, gate types, factor dimensions, flushes.
    pub fn all(problem: &ProblemType, trial: &Trial) -> Vec<Self> {
        fn each<T: Copy>(
            variants: Vec<Variant>,
            values: &[T],
            set: fn(Variant, T) -> Variant,
        ) -> Vec<Variant> {
            let with = |&value| variants.iter().map(move |&variant| set(variant, value));
            if values.is_empty() { variants } else { values.iter().flat_map(with).collect() }
        }
        let of = &trial.variants;
        let all = each(vec![Variant::default()], &of.activations, |base, value| Variant {
            activation: Some(value),
            ..base
        });
        let all =
            each(all, &of.bias_types, |base, value| Variant { bias_type: Some(value), ..base });
        let all =
            each(all, &of.gate_types, |base, value| Variant { gate_type: Some(value), ..base });
        let all =
            each(all, &of.factor_dims, |base, value| Variant { factor_dim: Some(value), ..base });
        let all = each(all, &of.cache_flushes, |base, cache_flush| Variant { cache_flush, ..base });
        let launches = trial.sizes.chunks(if problem.grouped { trial.sizes.len() } else { 1 });
        let problems =
            all.into_iter().flat_map(|variant| launches.clone().map(move |sizes| (sizes, variant)));
        let rows = problems.enumerate().map(|(problem, (sizes, variant))| Self {
            problem,
            sizes: sizes.to_vec(),
            variant,
        });
        std::iter::repeat_n(rows, trial.repeats).flatten().collect()
    }

    pub fn flops(&self) -> f64 {
        self.sizes.iter().map(Size::flops).sum()
    }
}

impl Measured {
    pub(super) fn of(solution: &Solution, verdict: Verdict, cells: Vec<Cell>) -> Self {
        let cell = cells.iter().find(|cell| cell.verdict == verdict && !verdict.has_run());
        Self {
            name: solution.name.clone(),
            verdict,
            reason: cell.and_then(|cell| cell.reason.clone()),
            resources: solution.resources.clone(),
            cells,
        }
    }
}

impl Verdict {
    /// Whether it ran, and was not found wrong.
    pub fn has_run(self) -> bool {
        matches!(self, Self::Passed | Self::NoCheck)
    }
}

impl Cell {
    pub(crate) fn without_time(verdict: Verdict, reason: impl Into<String>) -> Self {
        Self {
            verdict,
            gflops: None,
            microseconds: None,
            spread: None,
            scaled_to: None,
            reason: Some(reason.into()),
            own_helper: false,
        }
    }

    /// A right result, with no time.
    pub(super) fn passed() -> Self {
        Self { reason: None, ..Self::without_time(Verdict::Passed, "") }
    }
}

impl Results {
    pub fn read(path: &Path) -> Result<Self, Diagnostic> {
        json::parse_versioned(&disk::read_text(path)?, FORMAT)
    }

    pub fn verdicts(&self) -> Verdicts {
        let count = |wanted: &[Verdict]| {
            self.solutions.iter().filter(|solution| wanted.contains(&solution.verdict)).count()
        };
        Verdicts {
            passed: count(&[Verdict::Passed]),
            failed: count(&[Verdict::Failed]),
            unchecked: count(&[Verdict::NoCheck]),
            not_run: count(&[Verdict::NotRun, Verdict::DidNotSatisfyAsserts]),
        }
    }

    pub(super) fn set_baseline(&mut self, solutions: &[Measured]) {
        let rival = |row: usize| {
            let (best, gflops) =
                fastest(solutions.iter().map(|solution| solution.cells[row].gflops))?;
            Some(Rival { name: solutions[best].name.clone(), gflops })
        };
        if !solutions.is_empty() {
            self.baseline = (0..self.rows.len()).map(rival).collect();
        }
    }

    /// `None` unless both a solution and the baseline have a time for the row.
    pub fn gain(&self, row: usize) -> Option<Gain> {
        let baseline = self.baseline.get(row)?.clone()?;
        let (_, gflops) =
            fastest(self.solutions.iter().map(|solution| solution.cells.get(row)?.gflops))?;
        let Row { sizes, variant, .. } = self.rows.get(row)?;
        let percent = 100.0 * (gflops / baseline.gflops - 1.0);
        Some(Gain {
            size: sizes.first()?.dimensions(),
            variant: *variant,
            gflops,
            baseline,
            percent,
        })
    }

    pub fn gains(&self) -> Vec<Gain> {
        (0..self.baseline.len()).filter_map(|row| self.gain(row)).collect()
    }

    /// Keeps each problem's first row, with the best of its repeats.
    pub(crate) fn merge_repeats(&mut self) {
        let problems = self.rows.last().map_or(0, |row| row.problem + 1);
        self.rows.truncate(problems);
        for solution in &mut self.solutions {
            for (index, repeat) in solution.cells.split_off(problems).into_iter().enumerate() {
                if repeat.gflops > solution.cells[index % problems].gflops {
                    solution.cells[index % problems] = repeat;
                }
            }
        }
    }
}

impl Verdicts {
    /// The solutions that were launched, whatever came of it.
    pub fn ran(&self) -> usize {
        self.passed + self.failed + self.unchecked
    }

    /// The number that failed, or 1 if none ran.
    pub fn exit_status(self) -> u8 {
        if self.ran() == 0 { 1 } else { self.failed.try_into().unwrap_or(u8::MAX) }
    }

    /// As Tensile prints it.
    pub fn exit_line(self) -> String {
        let status = self.exit_status();
        format!("clientExit={status} ({})", if status == 0 { "PASS" } else { "ERROR" })
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(serde_json::json!(self).as_str().unwrap_or_default())
    }
}
