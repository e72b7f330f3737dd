//! `bench verify`: runs the solutions of a built Tensile library against the reference GEMM.

pub(crate) mod library;
mod report;
mod solution;

use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use anyhow::{Result, ensure};
use rayon::prelude::*;
use rocsmith_base::gpu::processor_name;
use rocsmith_system::Progress;

use self::library::Library;
pub use self::report::{Outcome, Report};
use self::solution::Bench;
use crate::client::device::Device;
use crate::client::emulator::{self, Emulator};
use crate::client::hip::Hip;
use crate::client::{Origin, Verdict};
use crate::shard::Shard;

/// What to verify, and on what.
pub struct Options {
    /// Library folders, and files of launch records.
    pub paths: Vec<PathBuf>,
    pub target: Option<String>,
    /// The emulator, or a GPU.
    pub origin: Origin,
    pub device: u32,
    /// If there are any, only the solutions with these indices.
    pub solutions: Vec<u64>,
    /// The size of a random sample.
    pub max_solutions: Option<usize>,
    /// It chooses the sample, the sizes and the data.
    pub seed: u64,
    /// `[M, N, batch, K]`, in place of those that are made up for each solution.
    pub sizes: Vec<[u32; 4]>,
    pub shard: Option<Shard>,
    pub step_limit: u64,
    /// The clang for rocsmith's helper kernels.
    pub compiler: Option<PathBuf>,
    pub progress: Progress,
}

/// A solution, by its library and its position there.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Job {
    library: usize,
    position: usize,
}

/// Runs the solutions. A file that cannot be read is listed in the report, and the others still run.
pub fn verify(options: &Options) -> Result<Report> {
    let gpu = match options.origin {
        Origin::Hip => Some(Hip::open(options.device)?.identity.clone()),
        _ => None,
    };
    let obstacle = |processor: &str| match &gpu {
        Some(gpu) if processor_name(&gpu.target) == processor => None,
        Some(gpu) => Some(format!("it is for {processor}, and the GPU is a {}", gpu.target)),
        None => emulator::obstacle(processor),
    };
    let (libraries, mut damaged) = library::find(&options.paths, options.target.as_deref())?;
    let jobs = choose(&libraries, options, |library| obstacle(&library.processor).is_none())?;

    let cache = tempfile::tempdir()?;
    let next = AtomicUsize::new(0);
    let tick = (options.progress)("Verifying", jobs.len());
    let work = |_| -> Result<Vec<(Job, Outcome)>> {
        let device: Box<dyn Device> = match gpu {
            Some(_) => Box::new(Hip::open(options.device)?),
            None => Box::new(Emulator::new(options.step_limit)),
        };
        let compute_units = gpu.as_ref().map(|gpu| gpu.compute_units);
        let mut bench = Bench::new(&*device, options, cache.path(), compute_units);
        let mut outcomes = Vec::new();
        while let Some(&job) = jobs.get(next.fetch_add(1, Relaxed)) {
            let library = &libraries[job.library];
            outcomes.push((
                job,
                match obstacle(&library.processor) {
                    Some(reason) => {
                        Outcome::new(library, job.position, Verdict::NotRun, Some(reason))
                    }
                    None => bench.run(library, job.position),
                },
            ));
            tick();
        }
        Ok(outcomes)
    };
    // One process drives a GPU best from one thread.
    let threads = if gpu.is_some() { 1 } else { rayon::current_num_threads() };
    let shares: Result<Vec<_>> = (0..threads).into_par_iter().with_max_len(1).map(work).collect();
    let mut outcomes: Vec<_> = shares?.into_iter().flatten().collect();
    outcomes.sort_by_key(|(job, _)| *job);
    let solutions: Vec<_> = outcomes.into_iter().map(|(_, outcome)| outcome).collect();

    damaged.extend(
        solutions
            .iter()
            .filter(|outcome| outcome.is_damaged)
            .filter_map(|outcome| outcome.reason.clone()),
    );
    damaged.dedup();
    Ok(Report::new(options.origin, solutions, damaged))
}

/// The solutions to run, library by library, so that each code object is loaded once.
fn choose(
    libraries: &[Library],
    options: &Options,
    can_run: impl Fn(&Library) -> bool,
) -> Result<Vec<Job>> {
    let mut jobs = Vec::new();
    for (index, library) in libraries.iter().enumerate() {
        jobs.extend((0..library.solutions.len()).map(|position| Job { library: index, position }));
    }
    if !options.solutions.is_empty() {
        let index = |job: &Job| libraries[job.library].solutions[job.position].index;
        jobs.retain(|job| options.solutions.contains(&index(job)));
        for wanted in &options.solutions {
            ensure!(
                jobs.iter().any(|job| index(job) == *wanted),
                "there is no solution {wanted}; `--format json` gives each solution's index"
            );
        }
    }
    if let Some(count) = options.max_solutions {
        // A folder holds every GPU's libraries, and a sample of those that cannot run says nothing.
        if libraries.iter().any(&can_run) {
            jobs.retain(|job| can_run(&libraries[job.library]));
        }
        fastrand::Rng::with_seed(options.seed).shuffle(&mut jobs);
        jobs.truncate(count);
        jobs.sort();
    }
    let is_ours = |position: usize| options.shard.is_none_or(|shard| shard.takes(position));
    let ours = jobs.into_iter().enumerate().filter(|(position, _)| is_ours(*position));
    Ok(ours.map(|(_, job)| job).collect())
}
