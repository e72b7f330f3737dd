//! Runs one solution's trials on a device.

use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use anyhow::{Context as _, Result};
use fastrand::Rng;
use rocsmith_base::text::listed;
use rocsmith_emulator::{Cause, Fault};
use rocsmith_tuning::config::sizes::Size;
use rocsmith_tuning::problem::ProblemType;

use super::Options;
use super::library::{Library, Solution};
use super::report::Outcome;
use crate::client::Verdict;
use crate::client::device::{Device, Module};
use crate::client::emulator::compute_units_of;
use crate::client::launcher::CannotRun;
use crate::own_helpers;
use crate::tensile::kernels::Kernels;
use crate::tensile::predicates::Demands;
use crate::tensile::record::Record;
use crate::tensile::trials::{self, Plan, STREAM_K_GROUPS, Trial};
use crate::tensile::{Helpers, Tensile};

/// One thread's device, with the library that it loaded last.
pub struct Bench<'a> {
    device: &'a dyn Device,
    options: &'a Options,
    cache: &'a Path,
    /// A GPU's.
    compute_units: Option<u32>,
    loaded: Option<(&'a Library, Result<Loaded, String>)>,
}

struct Loaded {
    kernels: Arc<Kernels>,
    module: Rc<dyn Module>,
    helpers: Option<(Arc<Kernels>, Rc<dyn Module>)>,
}

impl<'a> Bench<'a> {
    pub fn new(
        device: &'a dyn Device,
        options: &'a Options,
        cache: &'a Path,
        compute_units: Option<u32>,
    ) -> Self {
        Self { device, options, cache, compute_units, loaded: None }
    }

    pub fn run(&mut self, library: &'a Library, position: usize) -> Outcome {
        if !self.loaded.as_ref().is_some_and(|(loaded, _)| std::ptr::eq(*loaded, library)) {
            let loaded = self.load(library).map_err(|why| format!("{why:#}"));
            self.loaded = Some((library, loaded));
        }
        let not_run =
            |reason: String| Outcome::new(library, position, Verdict::NotRun, Some(reason));
        let damaged = |reason: String| Outcome { is_damaged: true, ..not_run(reason) };
        let Solution { index, record, .. } = &library.solutions[position];
        let path = library.path.display();
        let record = match record {
            Ok(record) => record,
            Err(error) if CannotRun::explains(error) => {
                return not_run(error.root_cause().to_string());
            }
            Err(error) => {
                return damaged(format!("{path}: solution {index} is damaged: {error:#}"));
            }
        };
        let loaded = match self.loaded.as_ref().map(|(_, loaded)| loaded) {
            Some(Ok(loaded)) => loaded,
            Some(Err(why)) => return damaged(why.clone()),
            None => unreachable!("it was loaded above"),
        };
        if !loaded.kernels.arguments.contains_key(&record.kernel) {
            let code = loaded.kernels.code.path.display();
            return damaged(format!("{code} lacks the kernel of solution {index} of {path}"));
        }

        let mut outcome = Outcome::new(library, position, Verdict::Passed, None);
        if let Err(error) = self.try_out(library, loaded, record, &mut outcome) {
            outcome.verdict =
                if CannotRun::explains(&error) { Verdict::NotRun } else { Verdict::Failed };
            let cause = error.downcast_ref::<Fault>().map(|fault| &fault.cause);
            let cure = match cause {
                Some(Cause::StepLimit(_)) => "; `--max-steps` allows more",
                _ => "",
            };
            outcome.reason = Some(format!("{error:#}{cure}"));
        }
        outcome.counts = self.device.take_counts();
        outcome
    }

    fn load(&self, library: &Library) -> Result<Loaded> {
        let load =
            |kernels: Arc<Kernels>| self.device.load(&kernels.code).map(|module| (kernels, module));
        let (kernels, module) = load(library.kernels()?)?;
        Ok(Loaded { kernels, module, helpers: library.helpers()?.map(load).transpose()? })
    }

    fn try_out(
        &self,
        library: &Library,
        loaded: &Loaded,
        record: &Record,
        outcome: &mut Outcome,
    ) -> Result<()> {
        let Options { seed, sizes, compiler, .. } = self.options;
        // A solution gets the same trials in any sample and any shard.
        let random = &mut Rng::with_seed(seed ^ outcome.index.rotate_left(32)).fork();
        let demands = Demands::of(&record.predicates)?;
        let Plan { trials, misfits } = trials::plan(record, &demands, sizes, random)?;
        outcome.skipped = misfits;

        let build = |problem: &ProblemType| {
            own_helpers::build(problem, &library.processor, compiler.as_deref(), self.cache)
        };
        let in_library =
            loaded.helpers.as_ref().map(|(kernels, module)| (&**kernels, module.clone()));
        let mut launcher = Tensile::new(
            record,
            &loaded.kernels.arguments[&record.kernel],
            loaded.module.clone(),
            Helpers::new(self.device, in_library, &build),
            self.compute_units.unwrap_or_else(|| compute_units_of(&library.processor)),
        )?;
        launcher.stream_k_groups = STREAM_K_GROUPS;
        for trial in &trials {
            let result = trial.run(self.device, &record.problem, &mut launcher);
            outcome.own_helper = launcher.helpers.has_used_own();
            let Trial { sizes, variant, .. } = trial;
            result
                .with_context(|| format!("at size {}{}", listed(sizes), variant.in_brackets()))?;
            outcome.sizes.extend(sizes.iter().map(Size::dimensions));
        }
        Ok(())
    }
}
