//! The process that runs kernels: it reads a request a line, and answers each.

use std::collections::HashMap;
use std::io::{self, BufRead as _};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context as _, Result};
use fastrand::Rng;
use rocsmith_tuning::problem::ProblemType;

use super::builtin::Builtin;
use super::device::{Code, Device, Module};
use super::emulator::{Emulator, STEP_LIMIT, compute_units_of};
use super::hip::Hip;
use super::host::Host;
use super::ini::Trial;
use super::launcher::CannotRun;
use super::measure::{Memory, Runner, attempt};
use super::protocol::{Answer, Request};
use super::results::{Cell, Verdict};
use super::session::Session;
use super::workload::Subject;
use super::{Options, Origin};
use crate::library::Solution;
use crate::own_helpers;
use crate::tensile::kernels::Kernels;
use crate::tensile::predicates::Demands;
use crate::tensile::record::Record;
use crate::tensile::trials::{self, STREAM_K_GROUPS};
use crate::tensile::{Helpers, Tensile, record_of_custom};

/// Answers requests until its input ends.
pub fn serve(session: &Session, options: &Options) -> Result<()> {
    let origin = options.origin.unwrap_or(Origin::Host);
    let mut compute_units = compute_units_of(&session.library.target);
    let device: Box<dyn Device> = match origin {
        Origin::Hip => {
            let mut gpu =
                Hip::open(options.devices.first().copied().unwrap_or(session.parameters.device))?;
            if let Some(flush) = &session.library.flush {
                gpu.load_flush(&session.home().join(&flush.file))?;
            }
            compute_units = gpu.identity.compute_units;
            Box::new(gpu)
        }
        Origin::Emulator => Box::new(Emulator::new(STEP_LIMIT)),
        Origin::Host | Origin::Synthetic => Box::new(Host),
    };
    let clang = options.compiler.as_deref();
    let mut server =
        Server { session, origin, device: &*device, compute_units, clang, shipped: HashMap::new() };
    let mut memory = Memory::default();
    for line in io::stdin().lock().lines() {
        let request: Request = serde_json::from_str(&line?)?;
        memory.begin(request.round);
        match server.run(&request, &mut memory) {
            Ok(cells) => Answer::Done(cells),
            Err(error) if CannotRun::explains(&error) => {
                let cell = Cell::without_time(Verdict::NotRun, CannotRun::reason(&error));
                Answer::Done(vec![cell; request.rows.len()])
            }
            Err(error) => Answer::Failed(format!("{error:#}")),
        }
        .send()?;
    }
    Ok(())
}

/// A code object of Tensile's on the device.
type Loaded = (Rc<Kernels>, Rc<dyn Module>);

/// What a worker process has for all of its solutions.
struct Server<'a> {
    session: &'a Session,
    origin: Origin,
    device: &'a dyn Device,
    compute_units: u32,
    clang: Option<&'a Path>,
    /// The baseline's code objects, each of which holds hundreds of kernels.
    shipped: HashMap<PathBuf, Loaded>,
}

impl Server<'_> {
    fn run(&mut self, request: &Request, memory: &mut Memory) -> Result<Vec<Cell>> {
        let Self { session, device, origin, .. } = *self;
        let library = &session.library;
        let solution =
            library.entrants().nth(request.solution).context("the library has changed")?;
        if solution.takes_tensile_arguments {
            return self.run_tensiles(solution, request, memory);
        }
        let (problem, launch) = (&library.problem_type, &solution.launch);
        let module = device.load(&Code::read(&request.module, solution.wave_size)?)?;
        let on = Subject { device, problem, launcher: &Builtin { problem, launch, module } };
        let mut runner = Runner { on, launch, demands: None, session, memory };
        if origin.is_on_cpu() {
            runner.probe()?;
        }
        runner.run(origin, request)
    }

    fn run_tensiles(
        &mut self,
        solution: &Solution,
        request: &Request,
        memory: &mut Memory,
    ) -> Result<Vec<Cell>> {
        let Self { session, device, origin, .. } = *self;
        let library = &session.library;
        let is_baseline = request.solution >= library.solutions.len();
        let (kernels, module) = self.load(&request.module, is_baseline)?;
        let shipped_helpers =
            solution.helpers.as_ref().map(|path| self.load(path, true)).transpose()?;
        let record = self.record(solution)?;
        let arguments = kernels.arguments.get(&record.kernel).context("the library has changed")?;

        let cache = &session.parameters.paths.kernel_cache;
        let build =
            |problem: &ProblemType| own_helpers::build(problem, &library.target, self.clang, cache);
        let shipped_helpers =
            shipped_helpers.as_ref().map(|(kernels, module)| (&**kernels, module.clone()));
        let helpers = Helpers::new(device, shipped_helpers, &build);
        let mut launcher = Tensile::new(&record, arguments, module, helpers, self.compute_units)?;
        let demands = Demands::of(&record.predicates)?;
        if origin.is_on_cpu() {
            launcher.stream_k_groups = STREAM_K_GROUPS;
        }
        if origin.is_on_cpu() && !is_baseline {
            self.try_out(&record, &mut launcher)?;
        }

        let config = &library.problem_type;
        let own =
            ProblemType { bias_batch_stride: config.bias_batch_stride, ..record.problem.clone() };
        let on = Subject {
            device,
            problem: if is_baseline { config } else { &own },
            launcher: &launcher,
        };
        let (launch, demands) = (&solution.launch, Some(&demands));
        let mut cells = Runner { on, launch, demands, session, memory }.run(origin, request)?;
        for cell in cells.iter_mut().filter(|cell| cell.gflops.is_some()) {
            cell.own_helper = launcher.helpers.has_used_own();
        }
        Ok(cells)
    }

    fn load(&mut self, path: &Path, keeps: bool) -> Result<Loaded> {
        if let Some(loaded) = self.shipped.get(path) {
            return Ok(loaded.clone());
        }
        let kernels = Kernels::read(path, &self.session.library.target)?;
        let module = self.device.load(&kernels.code)?;
        let loaded = (Rc::new(kernels), module);
        if keeps {
            self.shipped.insert(path.to_owned(), loaded.clone());
        }
        Ok(loaded)
    }

    fn record(&self, solution: &Solution) -> Result<Record> {
        let library = &self.session.library;
        let Some(entry) = &solution.launch_record else {
            return Ok(record_of_custom(solution, &library.problem_type, library.dialect));
        };
        let mut record = entry.record()?;
        // Tensile 4's launch records leave out stochastic rounding.
        record.problem.refused.extend(library.problem_type.refused.clone());
        Ok(record)
    }

    /// The trials of `bench verify`, as a config's own sizes and data may hide a mistake. Some of
    /// Tensile's kernels are wrong with batches, with a C unlike D, with a newer activation, or with
    /// inputs that round when they are converted. Whether that matters is left to the config.
    fn try_out(&self, record: &Record, launcher: &mut Tensile) -> Result<()> {
        let Trial { sizes, variants, .. } = &self.session.parameters.trial;
        let mut demands = Demands::of(&record.predicates)?;
        demands.keep_activations(&variants.activations);
        demands.c_like_d |= sizes.iter().all(|size| size.leading.c == size.leading.d);
        if sizes.iter().all(|size| size.batch == 1) {
            demands.forbid_batches();
        }
        for mut trial in trials::plan(record, &demands, &[], &mut Rng::with_seed(0))?.trials {
            if record.problem.stored != record.problem.multiplied {
                trial.use_whole_numbers();
            }
            attempt("the probe size", &trial.sizes, trial.variant, || {
                trial.run(self.device, &record.problem, launcher)
            })?;
        }
        launcher.group_source = Default::default();
        Ok(())
    }
}
