//! What the groups of one run share, and what each of them came to.

use std::path::PathBuf;
use std::sync::OnceLock;

use anyhow::{Result, ensure};
use serde::Serialize;

use crate::baseline::Baseline;
use crate::client::{self, Client, Devices, Gain, Origin};
use crate::compiler::Compiler;
use crate::input::{Input, Writer};
use crate::shard::Shard;
use crate::writer::{Builtin, KernelWriter, TensileWriter};
use crate::{idle, logic};

/// The choices that are not in the config.
pub struct Options {
    pub out_dir: PathBuf,
    /// Where compiled kernels are kept from run to run.
    pub kernel_cache: PathBuf,
    pub client: client::Options,
    pub last_stage: Stage,
    pub shard: Option<Shard>,
    /// The size of a sample of each group's kernels, which `seed` chooses.
    pub max_solutions: Option<u32>,
    pub seed: u64,
    /// Whether to reuse a step that was built from the same parameters.
    pub use_cache: bool,
    /// Whether to drop the kernels that spill registers to memory.
    pub prune_spills: bool,
    /// With none, the writer's own default.
    pub code_object_version: Option<u8>,
    /// The words of the command that runs Tensile, in place of the preset for its version.
    pub tensile_command: Option<Vec<String>>,
    /// The folder of an installed library, whose solutions are timed too.
    pub baseline: Option<PathBuf>,
    /// The values of K that TileAwareSelection runs.
    pub granularity_k: Vec<u32>,
    /// Which results LibraryLogic takes.
    pub logic: logic::Admission,
}

/// How far a run goes.
#[derive(Clone, Copy)]
pub enum Stage {
    Build,
    /// Build, and write Tensile's synthetic results.
    MakeUpResults,
    Measure,
}

/// What the groups of one run share.
pub struct Run {
    pub options: Options,
    pub input: Input,
    /// `None` when nothing is to be launched.
    pub client: Option<Client>,
    pub(crate) writer: Box<dyn KernelWriter>,
    pub(crate) baseline: Option<Baseline>,
    compiler: OnceLock<Compiler>,
}

impl Run {
    /// Chooses the client, if the run needs one.
    pub fn new(input: Input, options: Options) -> Result<Self> {
        let (globals, target) = (&input.config.globals, input.targets[0].processor);
        let client = match options.last_stage {
            _ if globals.generate_sources_and_exit => None,
            Stage::Build => None,
            Stage::MakeUpResults => Some(Client::synthetic()),
            Stage::Measure => Some(Client::choose(&client::Wish {
                origin: options.client.origin,
                devices: Devices::of(&options.client.devices, globals),
                target: target.name,
                has_source: matches!(input.writer, Writer::Builtin),
            })?),
        };
        let is_untimed = client.as_ref().is_some_and(|client| client.origin == Origin::Emulator);
        ensure!(
            !(is_untimed && input.config.search.is_some()),
            "a search is led by times, and the emulator gives none; use another `--client`, or remove `Backend`"
        );
        let origin = client.as_ref().map(|client| client.origin);
        ensure!(
            options.baseline.is_none() || origin.is_none_or(Origin::runs_code_objects),
            "`--baseline` runs a library's machine code, so it needs a GPU or `--client emulator`"
        );
        idle::report(&input, origin);
        if !options.client.devices.is_empty() && origin != Some(Origin::Hip) {
            log::warn!("`--devices` is ignored, as this run uses no GPU");
        }
        let baseline = options.baseline.as_ref().map(|folder| Baseline::read(folder, target.name));
        let mut run = Self {
            writer: Box::new(Builtin),
            baseline: baseline.transpose()?,
            compiler: OnceLock::new(),
            options,
            input,
            client,
        };
        if let Writer::Tensile(Some(installation)) = &run.input.writer {
            run.writer =
                Box::new(TensileWriter::new(installation, run.compiler()?.clone(), &run.options)?);
        }
        Ok(run)
    }

    /// The compiler, which is found on first use, since some runs need none.
    pub fn compiler(&self) -> Result<&Compiler> {
        if let Some(compiler) = self.compiler.get() {
            return Ok(compiler);
        }
        let target = Some(self.input.targets[0].processor);
        let found = Compiler::find(
            self.options.client.compiler.as_deref(),
            target,
            &self.options.kernel_cache,
        )?;
        Ok(self.compiler.get_or_init(|| found))
    }
}

/// What became of one group.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Summary {
    pub problem: usize,
    pub group: usize,
    /// The name of its folder and its results.
    pub name: String,
    pub solutions: usize,
    /// The kernels that the compiler ran for; `cached` are the others that compile.
    pub compiled: usize,
    pub cached: usize,
    pub dropped: usize,
    /// The permutations that were looked at and gave no solution, or one that was there already.
    pub rejected: u64,
    pub duplicates: u64,
    #[serde(flatten)]
    pub verdicts: client::Verdicts,
    /// Where its results are from, which for those of an earlier run need not be this run's client.
    pub client: Option<Origin>,
    /// Whether its results are those of an earlier run.
    pub reused: bool,
    /// For each problem that the baseline has a time for.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub gains: Vec<Gain>,
    /// Set once the group's CSV is written.
    pub results: Option<PathBuf>,
    /// Why the group could not be run.
    pub error: Option<String>,
}
