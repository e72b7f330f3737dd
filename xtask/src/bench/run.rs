//! `bench run`: its flags, the loop over groups, and the summary.

use std::collections::HashMap;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::OnceLock;

use anyhow::{Result, ensure};
use serde::Serialize;

use super::client::{self, Client, ClientArgs, Origin};
use super::compiler::Compiler;
use super::input::{Input, InputArgs};
use super::shard::Shard;
use super::step::Step;
use super::{disk, logic};
use crate::context::{Context, Format};
use crate::output::{self, Usage};

/// Generate, compile, validate and time a config's kernels
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  rocsmith bench run configs/tuning/hgemm.yaml out --max-solutions 8"
)]
pub struct Args {
    #[command(flatten)]
    input: InputArgs,
    /// Where the kernels and results go
    pub out_dir: PathBuf,
    #[command(flatten)]
    pub client: ClientArgs,
    /// Try only a sample of each group's kernels
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub max_solutions: Option<u32>,
    /// Which sample that is
    #[arg(long, value_name = "N", default_value = "0")]
    pub seed: u64,
    /// Reuse a step that was built from the same parameters, without going through its forks
    #[arg(long)]
    pub use_cache: bool,
    /// Compile, write the client's files, and stop
    #[arg(long)]
    pub build_only: bool,
    /// Compile, and write Tensile's synthetic results instead of running anything
    #[arg(long, conflicts_with = "client")]
    pub cpu_only: bool,
    /// Drop the kernels that spill registers to memory
    #[arg(long)]
    pub prune_spills: bool,
    /// Build and run share I of N; the last to finish merges [default: from a Slurm job array]
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Where compiled kernels are kept from run to run [default: OUT_DIR/0_KernelCache]
    #[arg(long, value_name = "DIR")]
    kernel_cache: Option<PathBuf>,
    /// Of the kernels: 4, 5 or 6
    #[arg(long, value_name = "N", default_value = "5", value_parser = code_object_version)]
    pub code_object_version: u8,
    /// The values of K that TileAwareSelection runs
    #[arg(
        long,
        value_name = "K,…",
        value_delimiter = ',',
        default_value = "32,64,96,128,256,512,1024,2048,4096,8192,16192",
        value_parser = clap::value_parser!(u32).range(1..=1 << 30)
    )]
    pub granularity_k: Vec<u32>,
    /// Write LibraryLogic even from host or synthetic times
    #[arg(long)]
    allow_host_times: bool,
    #[arg(long, hide = true, value_name = "FILE")]
    restore_from_log: Option<PathBuf>,
}

/// Tensile's scripts write `V5` as well as `5`.
fn code_object_version(text: &str) -> Result<u8, &'static str> {
    let number = text.strip_prefix(['V', 'v']).unwrap_or(text).parse().ok();
    number.filter(|it| (4..=6).contains(it)).ok_or("write 4, 5 or 6")
}

/// What the groups of one run share.
pub struct Run<'a> {
    pub args: &'a Args,
    pub input: Input,
    pub shard: Option<Shard>,
    /// `None` when nothing is to be launched.
    pub client: Option<Client>,
    pub kernel_cache: PathBuf,
    compiler: OnceLock<Compiler>,
}

impl Run<'_> {
    /// Found on first use, since some runs need none.
    pub fn compiler(&self) -> Result<&Compiler> {
        if let Some(compiler) = self.compiler.get() {
            return Ok(compiler);
        }
        let target = Some(self.input.targets[0].processor);
        let found = Compiler::find(&self.args.client.compiler, target, &self.kernel_cache)?;
        Ok(self.compiler.get_or_init(|| found))
    }
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Summary {
    pub problem: usize,
    pub group: usize,
    /// Of its folder and its results.
    pub name: String,
    pub solutions: usize,
    /// The kernels that the compiler ran for; `cached` are the others that compile.
    pub compiled: usize,
    pub cached: usize,
    pub dropped: usize,
    #[serde(flatten)]
    pub verdicts: client::Verdicts,
    /// Set once the group's CSV is written.
    pub results: Option<PathBuf>,
    /// Why the group could not be run.
    pub error: Option<String>,
}

#[derive(Serialize)]
struct Outcome {
    client: Option<Origin>,
    groups: Vec<Summary>,
    logic: Vec<PathBuf>,
}

pub fn run(context: &Context, args: &Args) -> Result<ExitCode> {
    let format = context.format(&[])?;
    let run = prepare(args)?;
    let exit_on_fails = run.input.config.globals.exit_on_fails;
    let (mut groups, mut finished, mut numbers) = (Vec::new(), Vec::new(), HashMap::new());
    let mut awaited = Vec::new();
    for (position, group) in run.input.config.groups.iter().enumerate() {
        let step = Step::new(&run, group, position, &mut numbers);
        let mut summary = step.summary();
        if let Err(error) = step.run(&mut summary) {
            summary.error = Some(format!("{error:#}"));
            output::error(&error);
        }
        finished.extend(summary.results.is_some().then(|| step.progress()));
        let is_elsewhere =
            run.shard.is_some() && summary.results.is_none() && summary.error.is_none();
        awaited.extend(is_elsewhere.then(|| step.results_copy()));
        let stops = exit_on_fails == 2 && summary.verdicts.failed > 0;
        groups.push(summary);
        if stops {
            break;
        }
    }
    // Until here, a run that is killed resumes even the groups that it finished.
    finished.iter().try_for_each(|progress| disk::remove(progress))?;

    // Other shards finish groups too, and the last of them finds every group's results.
    let is_complete = !finished.is_empty() && awaited.iter().all(|results| results.exists());
    let logic = match &run.input.config.logic {
        Some(settings) if is_complete => {
            let _lock = disk::lock(&args.out_dir.join("1_BenchmarkProblems"))?;
            let redo = run.input.config.globals.force_redo_library_logic;
            logic::after_run(&args.out_dir, settings, redo, args.allow_host_times)?
        }
        _ => Vec::new(),
    };
    let is_sound =
        |it: &Summary| it.error.is_none() && (exit_on_fails == 0 || it.verdicts.failed == 0);
    let success = groups.iter().all(is_sound);
    let outcome = Outcome { client: run.client.as_ref().map(|it| it.origin), groups, logic };
    if format == Format::Json {
        output::json(&outcome)?;
    } else {
        output::print(outcome.describe())?;
    }
    Ok(output::exit_code(success))
}

fn prepare(args: &Args) -> Result<Run<'_>> {
    if args.restore_from_log.is_some() {
        let advice = "--restore-from-log is not needed: give the same command again, and it resumes \
                      with the kernels and results that the killed run left in OUT_DIR";
        return Err(Usage(advice.to_owned()).into());
    }
    let input = Input::load(&args.input)?;
    let (globals, target) = (&input.config.globals, input.targets[0].processor);
    ensure!(
        !input.config.groups.is_empty(),
        "{} has no BenchmarkProblems",
        args.input.config.display()
    );

    let client = if args.build_only || globals.generate_sources_and_exit {
        None
    } else if args.cpu_only {
        Some(Client::synthetic())
    } else {
        Some(Client::choose(&args.client, globals.device, target.name)?)
    };
    let shard = args.shard.map_or_else(Shard::from_slurm, |shard| Ok(Some(shard)))?;
    let kernel_cache =
        args.kernel_cache.clone().unwrap_or_else(|| args.out_dir.join("0_KernelCache"));
    let shard = shard.filter(|shard| shard.count > 1);
    Ok(Run { args, input, shard, client, kernel_cache, compiler: OnceLock::new() })
}

impl Outcome {
    fn describe(&self) -> String {
        let heading =
            ["Group", "Solutions", "Compiled", "Cached", "Dropped", "Passed", "Failed", "Not run"];
        let row = |it: &Summary| {
            let client::Verdicts { passed, failed, not_run, .. } = it.verdicts;
            let counts =
                [it.solutions, it.compiled, it.cached, it.dropped, passed, failed, not_run];
            let name = format!("{}{}", it.name, if it.error.is_some() { " (error)" } else { "" });
            [name].into_iter().chain(counts.map(|count| count.to_string())).collect()
        };
        let mut lines = vec![output::table(heading, self.groups.iter().map(row))];
        if let Some(results) = self.groups.iter().find_map(|it| it.results.as_deref()) {
            lines.push(format!("\nResults are in {}.", disk::folder_of(results).display()));
            lines.extend(self.client.map(|origin| origin.caption().to_owned()));
        }
        lines.extend(self.logic.iter().map(|path| format!("Wrote {}", path.display())));
        lines.join("\n")
    }
}
