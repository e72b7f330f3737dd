//! Deals a session's solutions to workers, round by round, and keeps each result as it comes.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;

use anyhow::{Result, anyhow};
use rayon::prelude::*;
use rocsmith_base::gpu::Processor;
use rocsmith_base::json;
use rocsmith_base::text::counted;
use serde::{Deserialize, Serialize};

use super::host::host_compiler::HostCompiler;
use super::process::Worker;
use super::protocol::{Job, Request};
use super::results::{self, Cell, Measured, Verdict};
use super::{Client, Options, Origin, Session, emulator, rounds};
use crate::attempt::Attempt;
use crate::compiler::Compiler;
use crate::disk;
use crate::fastest::fastest;
use crate::library::Solution;

/// One solution's results, in the progress folder.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Kept {
    version: u32,
    solution: Measured,
    #[serde(default)]
    rounds_left: usize,
}

/// A solution on its way through the rounds.
struct Entrant<'a> {
    position: usize,
    solution: &'a Solution,
    /// What a worker loads: the code object, or its build for the host.
    module: PathBuf,
    kept: Kept,
}

/// A place for one worker process, which is started again after a kernel has ended it.
struct Seat {
    gpu: Option<u32>,
    worker: Option<Worker>,
}

/// One session's run on one client.
pub struct Dealer<'a> {
    session: &'a Session,
    client: &'a Client,
    options: &'a Options,
    rounds: Vec<Vec<usize>>,
}

impl<'a> Dealer<'a> {
    pub fn new(session: &'a Session, client: &'a Client, options: &'a Options) -> Self {
        // The CPU scales large sizes down, so they all fit.
        let rounds = if client.origin.is_on_cpu() {
            vec![(0..session.rows.len()).collect()]
        } else {
            let rotating_bytes = session.parameters.trial.timing.rotating_bytes;
            rounds::split(&session.library.problem_type, &session.rows, rotating_bytes)
        };
        Self { session, client, options, rounds }
    }

    /// The results of the library's solutions, and then of its baseline.
    pub fn run(&self) -> Result<Vec<Measured>> {
        let mut entrants = self.entrants()?;
        let mut seats: Vec<_> = if self.client.origin.is_on_cpu() {
            (0..rayon::current_num_threads()).map(|_| Seat { gpu: None, worker: None }).collect()
        } else {
            self.client.gpus.iter().map(|&gpu| Seat { gpu: Some(gpu), worker: None }).collect()
        };
        let turns = entrants.iter().map(|entrant| entrant.kept.rounds_left).sum();
        let tick = (self.options.progress)("Running", turns);
        let (stop, mut confirmed) = (AtomicBool::new(false), HashSet::new());
        let own = self.session.library.solutions.len();
        for round in 0..self.rounds.len() {
            self.deal(round, &mut entrants, &mut seats, &stop, &*tick)?;
            self.confirm(round, &mut entrants[..own], &mut seats[0], &mut confirmed)?;
        }
        // A solution that failed late leaves the sizes of earlier rounds to other winners.
        let mut checked = 0;
        while checked < confirmed.len() {
            checked = confirmed.len();
            for round in 0..self.rounds.len() {
                self.confirm(round, &mut entrants[..own], &mut seats[0], &mut confirmed)?;
            }
        }
        Ok(entrants.into_iter().map(|entrant| entrant.kept.solution).collect())
    }

    /// Each with the results that an earlier run left, and with a module if it has rounds to run.
    fn entrants(&self) -> Result<Vec<Entrant<'a>>> {
        let (session, mut entrants, mut resumed) = (self.session, Vec::new(), 0);
        for (position, solution) in session.library.entrants().enumerate() {
            let kept = self.recall(solution).inspect(|_| resumed += 1).unwrap_or_else(|| Kept {
                version: results::FORMAT,
                solution: self.unmeasured(solution, Verdict::NotRun, "ExitOnFails stopped the run"),
                rounds_left: self.rounds.len(),
            });
            let module = session.home().join(&solution.code_object.file);
            entrants.push(Entrant { position, solution, module, kept });
        }
        if resumed > 0 {
            log::info!("Resuming with the results of {}", counted(resumed, "solution"));
        }
        let mut pending: Vec<_> =
            entrants.iter_mut().filter(|entrant| entrant.kept.rounds_left > 0).collect();
        if self.client.origin.runs_code_objects() {
            self.check_code_objects(&mut pending)?;
        } else if !pending.is_empty() {
            self.compile_for_host(&mut pending)?;
        }
        Ok(entrants)
    }

    fn recall(&self, solution: &Solution) -> Option<Kept> {
        let path = Some(self.session.kept(self.client, solution)).filter(|path| path.exists())?;
        let kept = disk::read_text(&path)
            .and_then(|source| json::parse_versioned::<Kept>(&source, results::FORMAT));
        let kept = kept.ok().filter(|kept| {
            kept.solution.cells.len() == self.session.rows.len()
                && kept.rounds_left <= self.rounds.len()
        });
        if kept.is_none() {
            log::warn!(
                "{} is damaged or from a newer rocsmith, so its solution is run again",
                path.display()
            );
        }
        kept
    }

    fn check_code_objects(&self, pending: &mut [&mut Entrant]) -> Result<()> {
        let is_emulated = self.client.origin == Origin::Emulator;
        let obstacle = emulator::obstacle(&self.session.library.target).filter(|_| is_emulated);
        let mut checked = HashSet::new();
        for entrant in pending {
            let solution = entrant.solution;
            if let Some(why) = not_launchable(solution).or(obstacle.clone()) {
                self.retire(entrant, Verdict::NotRun, &why)?;
            } else if checked.insert(&solution.code_object.file) {
                solution.code_object.read(self.session.home())?;
            }
        }
        Ok(())
    }

    fn compile_for_host(&self, pending: &mut [&mut Entrant]) -> Result<()> {
        let Session { library, parameters, .. } = self.session;
        let compiler =
            Compiler::find(self.options.compiler.as_deref(), None, &parameters.paths.kernel_cache)?;
        let family = Processor::named(&library.target).map_err(|unknown| anyhow!(unknown))?.family;
        let host = HostCompiler::new(&compiler, family)?;
        let tick = (self.options.progress)("Preparing", pending.len());
        let prepare = |entrant: &mut &mut Entrant| -> Result<()> {
            let solution = entrant.solution;
            if let Some(why) = not_launchable(solution) {
                return self.retire(entrant, Verdict::NotRun, &why);
            }
            let Some(file) = &solution.source else {
                return self.retire(
                    entrant,
                    Verdict::NotRun,
                    "assembly runs only on a GPU, or with `--client emulator`",
                );
            };
            match host.compile(disk::read_text(&self.session.home().join(file))?.body())? {
                Ok(module) => entrant.module = module,
                Err(why) => {
                    // A hand-written kernel may use builtins that the host lacks.
                    let is_custom = solution.parameters.contains_key("CustomKernelName");
                    let verdict = if is_custom { Verdict::NotRun } else { Verdict::Failed };
                    self.retire(
                        entrant,
                        verdict,
                        &format!("it does not compile for the host: {why}"),
                    )?;
                }
            }
            Ok(())
        };
        pending.par_iter_mut().with_max_len(1).map(prepare).inspect(|_| tick()).collect()
    }

    /// Each seat takes the next solution that has this round to run, until there is none.
    fn deal(
        &self,
        round: usize,
        entrants: &mut [Entrant],
        seats: &mut [Seat],
        stop: &AtomicBool,
        tick: &(dyn Fn() + Sync),
    ) -> Result<()> {
        let rounds_left = self.rounds.len() - round;
        let queue = Mutex::new(
            entrants.iter_mut().filter(|entrant| entrant.kept.rounds_left == rounds_left),
        );
        let next = || queue.lock().ok().filter(|_| !stop.load(Relaxed))?.next();
        let serve = |seat: &mut Seat| -> Result<()> {
            while let Some(entrant) = next() {
                self.measure(round, entrant, seat).inspect_err(|_| stop.store(true, Relaxed))?;
                let is_own = entrant.position < self.session.library.solutions.len();
                let has_failed = is_own && entrant.kept.solution.verdict == Verdict::Failed;
                if has_failed && self.session.parameters.stops_at_failure {
                    stop.store(true, Relaxed);
                }
                tick();
            }
            Ok(())
        };
        thread::scope(|scope| {
            let threads: Vec<_> =
                seats.iter_mut().map(|seat| scope.spawn(|| serve(seat))).collect();
            threads
                .into_iter()
                .try_for_each(|thread| thread.join().expect("serving does not panic"))
        })
    }

    fn measure(&self, round: usize, entrant: &mut Entrant, seat: &mut Seat) -> Result<()> {
        let rows = &self.rounds[round];
        let found = match self.ask(seat, entrant, round, rows, Job::Measure)? {
            Ok(cells) => cells,
            // It is wrong somewhere, so it wins nowhere.
            Err(reason) => return self.retire(entrant, Verdict::Failed, &reason),
        };
        // On the CPU it has passed the probe, even if no size applies to it.
        let has_passed_probe = self.client.origin.is_on_cpu()
            && found.iter().all(|cell| cell.verdict != Verdict::NotRun);
        let floor = if has_passed_probe { Verdict::Passed } else { Verdict::DidNotSatisfyAsserts };
        let mut cells = std::mem::take(&mut entrant.kept.solution.cells);
        for (&row, cell) in rows.iter().zip(found) {
            cells[row] = cell;
        }
        let verdict = cells.iter().map(|cell| cell.verdict).fold(floor, Verdict::min);
        entrant.kept.solution = Measured::of(entrant.solution, verdict, cells);
        entrant.kept.rounds_left -= 1;
        self.keep(entrant)
    }

    /// Validates the winner of each row as NumElementsToValidateWinner asks, until one is right.
    fn confirm(
        &self,
        round: usize,
        entrants: &mut [Entrant],
        seat: &mut Seat,
        confirmed: &mut HashSet<(usize, usize)>,
    ) -> Result<()> {
        let count = self.session.parameters.winner_elements();
        let Some(count) = count.filter(|_| self.client.origin == Origin::Hip) else {
            return Ok(());
        };
        for &row in &self.rounds[round] {
            while let Some((winner, _)) =
                fastest(entrants.iter().map(|entrant| entrant.kept.solution.cells[row].gflops))
                && confirmed.insert((winner, row))
            {
                let entrant = &mut entrants[winner];
                match self.ask(seat, entrant, round, &[row], Job::Confirm(count))?.as_deref() {
                    Ok([Cell { verdict: Verdict::Passed, .. }]) => {
                        entrant.kept.solution.cells[row].verdict = Verdict::Passed;
                        entrant.kept.solution.verdict = Verdict::Passed;
                    }
                    // What cannot be validated must not win.
                    Ok(cells) => entrant.kept.solution.cells[row] = cells[0].clone(),
                    Err(reason) => self.retire(entrant, Verdict::Failed, reason)?,
                }
            }
        }
        Ok(())
    }

    fn ask(
        &self,
        seat: &mut Seat,
        entrant: &Entrant,
        round: usize,
        rows: &[usize],
        job: Job,
    ) -> Result<Attempt<Vec<Cell>>> {
        let start = || {
            Worker::start(
                self.session.file(),
                self.client.origin,
                seat.gpu,
                self.options.compiler.as_deref(),
            )
        };
        let mut worker = seat.worker.take().map_or_else(start, Ok)?;
        let (solution, module, rows) = (entrant.position, entrant.module.clone(), rows.to_vec());
        let answer =
            worker.ask(&Request { solution, module, round, rows, job }, self.options.timeout)?;
        // What a wrong kernel left in memory goes with its worker.
        seat.worker = answer.is_ok().then_some(worker);
        Ok(answer)
    }

    /// Gives a solution one verdict for every row, and runs it no further.
    fn retire(&self, entrant: &mut Entrant, verdict: Verdict, reason: &str) -> Result<()> {
        entrant.kept.solution = self.unmeasured(entrant.solution, verdict, reason);
        entrant.kept.rounds_left = 0;
        self.keep(entrant)
    }

    fn keep(&self, entrant: &Entrant) -> Result<()> {
        disk::write(
            &self.session.kept(self.client, entrant.solution),
            serde_json::to_string(&entrant.kept)?,
        )
    }

    fn unmeasured(&self, solution: &Solution, verdict: Verdict, reason: &str) -> Measured {
        Measured::of(
            solution,
            verdict,
            vec![Cell::without_time(verdict, reason); self.session.rows.len()],
        )
    }
}

fn not_launchable(solution: &Solution) -> Option<String> {
    solution.not_launchable.as_ref().map(|why| format!("it is not launchable: {why}"))
}
