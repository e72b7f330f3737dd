//! What a report shows of one group of results or one logic file, in a form common to both.

use std::path::Path;

use anyhow::Result;
use rocsmith_base::text::counted;
use rocsmith_tuning::logic::{self, MARK};
use rocsmith_tuning::problem::ProblemType;
use rocsmith_tuning::record::Record;
use serde::Deserialize as _;

use crate::client::{Origin, Results};
use crate::data::{Data, Provenance};
use crate::disk;
use crate::library::Resources;

/// The solutions and problems of one section of a report.
pub struct Analysis {
    pub title: String,
    pub target: String,
    pub origin: String,
    pub is_gpu: bool,
    pub unit: String,
    /// A logic file has only each size's winner.
    pub has_losers: bool,
    pub solutions: Vec<Record>,
    pub problems: Vec<Problem>,
    /// A stage, a reason and a count.
    pub rejections: Vec<(&'static str, String, u64)>,
}

/// One problem, with its solutions ranked.
pub struct Problem {
    pub extents: Vec<u32>,
    pub flops: f64,
    pub remark: String,
    /// The winner's percentage over the baseline.
    pub gain: Option<f64>,
    /// Solutions and their speeds, the fastest first.
    pub ranking: Vec<(usize, f64)>,
}

impl Problem {
    fn new(problem: &ProblemType, size: &[u32], mut ranking: Vec<(usize, f64)>) -> Self {
        let extents: Vec<_> =
            size.iter().copied().take(if problem.batched { 4 } else { 3 }).collect();
        ranking.sort_by(|a, b| b.1.total_cmp(&a.1));
        let flops = extents.iter().fold(2.0, |flops, &extent| flops * f64::from(extent));
        Self { extents, flops, remark: String::new(), gain: None, ranking }
    }
}

impl Analysis {
    pub(crate) fn of_results(data: Data) -> Self {
        let provenance = data.provenance();
        let mut problems = Vec::new();
        for (index, row) in data.table.rows.iter().enumerate() {
            let timed = row
                .speeds
                .iter()
                .enumerate()
                .filter_map(|(column, speed)| Some((column, (*speed)?)));
            let mut problem =
                Problem::new(&data.solutions.problem_type, &row.size, timed.collect());
            if let Some(details) = &data.details {
                problem.flops = details.rows[index].flops();
                problem.remark = remark(details, index);
                problem.gain = details.gain(index).map(|gain| gain.percent);
            }
            problems.push(problem);
        }
        let on_gpu = data.details.as_ref().filter(|details| details.client == Origin::Hip);
        let device = on_gpu.map(|details| format!(" Device: {}.", details.device));
        Self {
            title: disk::stem(&data.path),
            target: data.target().unwrap_or_default(),
            origin: format!("{}{}", provenance.caption(), device.unwrap_or_default()),
            is_gpu: provenance.is_gpu(),
            has_losers: true,
            problems,
            rejections: data.details.as_ref().map(rejections).unwrap_or_default(),
            unit: data.table.unit,
            solutions: data.solutions.records,
        }
    }

    pub(crate) fn of_logic(path: &Path) -> Result<Self> {
        let logic = logic::read_records(&disk::read_text(path)?)?;
        let known = [Origin::Hip, Origin::Host, Origin::Synthetic].map(Provenance::Rocsmith);
        let named = |mark: &serde_json::Value| {
            known.into_iter().find(|provenance| mark["Times"] == provenance.word())
        };
        let provenance = logic.mark.as_ref().map(|mark| named(mark).unwrap_or(Provenance::Unknown));
        let stored =
            "The speeds are as a logic file of Tensile's stores them: GFlops, or GFlops per MHz.";
        let problem = |winner: &logic::Winner| {
            Problem::new(&logic.problem_type, &winner.size, vec![(winner.solution, winner.speed)])
        };
        Ok(Self {
            title: disk::stem(path),
            origin: provenance.map_or(stored, Provenance::caption).to_owned(),
            is_gpu: provenance.is_none_or(Provenance::is_gpu),
            unit: "Stored speed".to_owned(),
            has_losers: false,
            problems: logic.winners.iter().map(problem).collect(),
            rejections: Vec::new(),
            target: logic.architecture,
            solutions: logic.solutions,
        })
    }

    /// A solution's resources. Of Tensile's kernels, only the LDS is on record.
    pub fn resources(&self, solution: usize) -> Resources {
        let record = &self.solutions[solution];
        record
            .get(MARK)
            .and_then(|resources| Resources::deserialize(resources).ok())
            .unwrap_or_else(|| {
                let lds_bytes =
                    record.get("LdsNumBytes").and_then(|bytes| u32::deserialize(bytes).ok());
                Resources { lds_bytes, ..Resources::default() }
            })
    }
}

fn remark(details: &Results, index: usize) -> String {
    let row = &details.rows[index];
    let mut cells = details.solutions.iter().filter_map(|solution| solution.cells.get(index));
    let parts = [
        Some(row.variant.to_string()).filter(|text| !text.is_empty()),
        (row.sizes.len() > 1).then(|| format!("a group of {}", counted(row.sizes.len(), "GEMM"))),
        cells.any(|cell| cell.scaled_to.is_some()).then(|| "scaled down".to_owned()),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

fn rejections(details: &Results) -> Vec<(&'static str, String, u64)> {
    let mut all: Vec<_> = details
        .rejected
        .iter()
        .map(|(reason, &count)| ("Rejected", reason.clone(), count))
        .collect();
    let dropped = details.dropped.iter().map(|dropped| ("Dropped", &dropped.reason));
    let timeless = details
        .solutions
        .iter()
        .filter(|solution| solution.cells.iter().all(|cell| cell.gflops.is_none()));
    let timeless = timeless
        .filter_map(|solution| Some(("No result", solution.cells.first()?.reason.as_ref()?)));
    for (stage, reason) in dropped.chain(timeless) {
        match all.iter_mut().find(|known| (known.0, &known.1) == (stage, reason)) {
            Some(known) => known.2 += 1,
            None => all.push((stage, reason.clone(), 1)),
        }
    }
    all
}
