//! Validates and times one solution on some of a session's problems, within a worker.

use std::collections::HashMap;

use anyhow::{Context as _, Result};
use rocsmith_base::text::listed;
use rocsmith_reference::gemm::Variant;
use rocsmith_reference::tensor::Init;
use rocsmith_tuning::arguments::Launch;
use rocsmith_tuning::config::sizes::Size;

use super::Origin;
use super::host::sizes;
use super::ini::{Data, Trial};
use super::protocol::{Answer, Job, Request};
use super::results::{Cell, Row, Verdict};
use super::session::Session;
use super::timing::Time;
use super::workload::{Prepared, Store, Subject};
use crate::tensile::predicates::Demands;

/// What the CPU keeps of earlier problems, in bytes.
const CPU_STORE: u64 = 256 << 20;

/// What a worker keeps from one solution to the next.
#[derive(Default)]
pub struct Memory {
    round: usize,
    store: Store,
    /// The microseconds of the fastest warm-up so far, by row. The baseline's are kept apart.
    warmups: HashMap<(usize, bool), f64>,
}

impl Memory {
    pub fn begin(&mut self, round: usize) {
        if round != self.round {
            *self = Self { round, ..Self::default() };
        }
    }
}

/// One solution, ready to be launched.
pub struct Runner<'a> {
    pub on: Subject<'a>,
    pub launch: &'a Launch,
    /// Those of Tensile's launch record.
    pub demands: Option<&'a Demands>,
    pub session: &'a Session,
    pub memory: &'a mut Memory,
}

/// Runs `work`, with its subject named in an error and ahead of a fault.
pub fn attempt<T>(
    subject: &str,
    sizes: &[Size],
    variant: Variant,
    work: impl FnOnce() -> Result<T>,
) -> Result<T> {
    let subject = format!("at {subject} {}{}", listed(sizes), variant.in_brackets());
    Answer::Starting(subject.clone()).send()?;
    work().context(subject)
}

impl Runner<'_> {
    /// A cell for each row of the request.
    pub fn run(&mut self, origin: Origin, request: &Request) -> Result<Vec<Cell>> {
        let (mut cells, mut known) = (Vec::new(), HashMap::new());
        for &position in &request.rows {
            let row = self.session.rows.get(position).context("the parameter file has changed")?;
            cells.push(match self.misfit(row) {
                Some(misfit) => Cell::without_time(Verdict::DidNotSatisfyAsserts, misfit),
                None if origin.is_on_cpu() => self.on_cpu(row, &mut known)?,
                None => {
                    attempt("size", &row.sizes, row.variant, || self.on_gpu(position, request))?
                }
            });
        }
        Ok(cells)
    }

    fn on_gpu(&mut self, position: usize, request: &Request) -> Result<Cell> {
        let Session { rows, parameters, library, .. } = self.session;
        let (row, Trial { timing, elements_to_validate: count, .. }) =
            (&rows[position], &parameters.trial);
        let prepared = match self.prepare(row) {
            Ok(prepared) => prepared,
            Err(error) => return Ok(Cell::without_time(Verdict::NotRun, format!("{error:#}"))),
        };
        if let Job::Confirm(count) = request.job {
            self.memory.store.validate(self.on, &prepared, count)?;
            return Ok(Cell::passed());
        }
        let is_repeat = position != row.problem;
        if *count != 0 && !is_repeat {
            self.memory.store.validate(self.on, &prepared, *count)?;
        }
        let is_baseline = request.solution >= library.solutions.len();
        let best = self.memory.warmups.entry((position, is_baseline)).or_insert(f64::INFINITY);
        let is_worth_timing = |warmup: f64| {
            *best = best.min(warmup);
            warmup * parameters.skip_ratio <= *best
        };
        let verdict = if *count == 0 { Verdict::NoCheck } else { Verdict::Passed };
        Ok(match timing.measure(self.on.device, &prepared.bindings, row, is_worth_timing)? {
            Some(time) => timed(verdict, row.flops(), &time),
            None => Cell::without_time(
                verdict,
                "SkipSlowSolutionRatio skipped it, for its slow warm-up",
            ),
        })
    }

    fn prepare(&mut self, row: &Row) -> Result<Prepared> {
        let Trial { data, timing, .. } = &self.session.parameters.trial;
        let copies = |bytes| 0..timing.copies(bytes, row.flops());
        let store = &mut self.memory.store;
        store.prepare(self.on, data, &row.sizes, row.variant, copies).or_else(|_| {
            // What is kept of other problems may be what fills the memory.
            store.trim(0);
            store.prepare(self.on, data, &row.sizes, row.variant, copies)
        })
    }

    /// Every element is checked, whatever the config asks, since checking is what the CPU is for.
    /// `known` has the times of earlier rows, as many are scaled down to the same size.
    fn on_cpu(
        &mut self,
        row: &Row,
        known: &mut HashMap<(Vec<Size>, Variant), Option<f64>>,
    ) -> Result<Cell> {
        let (store, data) = (&mut self.memory.store, &self.session.parameters.trial.data);
        store.trim(CPU_STORE);
        let least =
            self.demands.map_or([0; 4], |demands| demands.extents.map(|extent| extent.least));
        let scaled = |&size| sizes::scaled(self.on.problem, self.launch, size, least);
        let run: Vec<_> = row.sizes.iter().map(scaled).collect();
        let key = (run.clone(), Variant { cache_flush: false, ..row.variant });
        let microseconds = match known.get(&key) {
            Some(&known) => known,
            None => attempt("size", &run, row.variant, || {
                let prepared = store.prepare(self.on, data, &run, row.variant, |_| 0..1)?;
                store.validate(self.on, &prepared, -1)
            })?,
        };
        known.insert(key, microseconds);
        let flops = run.iter().map(Size::flops).sum();
        let cell = match microseconds {
            Some(microseconds) => {
                timed(Verdict::Passed, flops, &Time { microseconds, spread: None })
            }
            None => Cell::passed(),
        };
        let scaled_to = (run != row.sizes).then(|| run.iter().map(Size::dimensions).collect());
        Ok(Cell { scaled_to, ..cell })
    }

    /// Runs the probe with data of its own, as a config's may be all ones or have an alpha of 0.
    pub fn probe(&mut self) -> Result<()> {
        let (rows, trial) = (&self.session.rows, &self.session.parameters.trial);
        let size = sizes::probe(self.on.problem, self.launch);
        let sizes = &[size; 2][..if self.on.problem.grouped { 2 } else { 1 }];
        let inits =
            trial.data.inits.iter().map(|&(role, _)| {
                (role, if role.is_factor() { Init::Factor } else { Init::Random })
            });
        let data = Data { inits: inits.collect(), c_equals_d: false, ..trial.data.clone() };
        // Copy 0 has a guard page behind it, and copy 1 ahead of it.
        for (copy, row) in [rows.first(), rows.last()].into_iter().flatten().enumerate() {
            attempt("the probe size", sizes, row.variant, || {
                let prepared =
                    self.memory
                        .store
                        .prepare(self.on, &data, sizes, row.variant, |_| copy..copy + 1)?;
                let reuses_scratch = copy == 0 && self.on.launcher.scratch(&size).workspace > 0;
                // A launch before the checked one shows whether it leaves its scratch fit for use.
                if reuses_scratch {
                    prepared.bindings[0].launch()?;
                }
                self.memory.store.validate(self.on, &prepared, -1)
            })?;
        }
        Ok(())
    }

    /// Why the solution does not apply to a row.
    fn misfit(&self, row: &Row) -> Option<String> {
        let (Subject { problem, launcher, .. }, trial) = (self.on, &self.session.parameters.trial);
        let demanded = self.demands.and_then(|demands| {
            let mut sizes = row.sizes.iter();
            sizes
                .find_map(|size| demands.misfit(problem, size))
                .or_else(|| demands.unmet_by(&trial.data, row.variant))
        });
        if let Some(misfit) = demanded.or_else(|| self.launch.misfit(problem, &row.sizes)) {
            return Some(misfit);
        }
        let workspace = row
            .sizes
            .iter()
            .map(|size| launcher.scratch(size).workspace)
            .fold(0, u64::saturating_add);
        (workspace > trial.max_workspace)
            .then(|| format!("it needs {workspace} bytes of workspace, over MaxWorkspaceSize"))
    }
}

fn timed(verdict: Verdict, flops: f64, time: &Time) -> Cell {
    // No timer resolves less than a nanosecond, and a time of 0 would be an infinite speed.
    let microseconds = time.microseconds.max(0.001);
    let gflops = Some(flops / microseconds / 1000.0);
    Cell {
        verdict,
        gflops,
        microseconds: Some(microseconds),
        spread: time.spread,
        scaled_to: None,
        reason: None,
        own_helper: false,
    }
}
