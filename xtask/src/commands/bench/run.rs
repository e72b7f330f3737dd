//! `bench run`: its flags.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, anyhow, ensure};
use rocsmith_runner::input::Writer;
use rocsmith_runner::out_dir;
use rocsmith_runner::run::{Options, Run, Stage};
use rocsmith_runner::shard::Shard;
use rocsmith_runner::tune::tune;
use rocsmith_system::Usage;

use super::client::ClientArgs;
use super::input::InputArgs;
use super::logic::AdmissionArgs;
use super::summary::{describe, failure};
use crate::context::{Context, Format};
use crate::output;

/// Generate, compile, validate and time a config's kernels
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  rocsmith bench run configs/tuning/hgemm.yaml out --max-solutions 8"
)]
pub struct Args {
    #[command(flatten)]
    input: InputArgs,
    /// Where the kernels and results go
    out_dir: PathBuf,
    #[command(flatten)]
    client: ClientArgs,
    /// Try only a sample of each group's kernels
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    max_solutions: Option<u32>,
    /// Which sample that is
    #[arg(long, value_name = "N", default_value = "0")]
    seed: u64,
    /// Reuse a step that was built from the same parameters, without going through its forks
    #[arg(long)]
    use_cache: bool,
    /// Compile, write the client's files, and stop
    #[arg(long)]
    build_only: bool,
    /// Compile, and write Tensile's synthetic results instead of running anything
    #[arg(long, conflicts_with = "client")]
    cpu_only: bool,
    /// Drop the kernels that spill registers to memory
    #[arg(long)]
    prune_spills: bool,
    /// Build and run share I of N; the last to finish merges [default: from a Slurm job array]
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Where compiled kernels are kept from run to run [default: OUT_DIR/0_KernelCache]
    #[arg(long, value_name = "DIR")]
    kernel_cache: Option<PathBuf>,
    /// The code object version of the kernels: 4, 5 or 6 [default: 5, or Tensile's own]
    #[arg(long, value_name = "N", value_parser = code_object_version)]
    code_object_version: Option<u8>,
    /// The command that runs Tensile, with {config} and {out} in it [default: by Tensile's version]
    #[arg(long, value_name = "COMMAND", value_parser = command_words)]
    tensile_command: Option<Words>,
    /// An installed hipBLASLt library, whose solutions for each problem are timed too
    #[arg(long, value_name = "LIBRARY_DIR")]
    baseline: Option<PathBuf>,
    /// The values of K that TileAwareSelection runs
    #[arg(
        long,
        value_name = "K,…",
        value_delimiter = ',',
        default_value = "32,64,96,128,256,512,1024,2048,4096,8192,16192",
        value_parser = clap::value_parser!(u32).range(1..=1 << 30)
    )]
    granularity_k: Vec<u32>,
    #[command(flatten)]
    admission: AdmissionArgs,
    #[arg(long, hide = true, value_name = "FILE")]
    restore_from_log: Option<PathBuf>,
}

#[derive(Clone)]
struct Words(Vec<String>);

fn command_words(text: &str) -> Result<Words, &'static str> {
    if !text.contains("{config}") || !text.contains("{out}") {
        return Err("put {config} and {out} where the config and the output folder go");
    }
    shlex::split(text).map(Words).ok_or("a quote is not closed")
}

/// Tensile's scripts write `V5` as well as `5`.
fn code_object_version(text: &str) -> Result<u8, &'static str> {
    let number = text.strip_prefix(['V', 'v']).unwrap_or(text).parse().ok();
    number.filter(|version| (4..=6).contains(version)).ok_or("write 4, 5 or 6")
}

pub fn run(context: &Context, args: &Args) -> Result<ExitCode> {
    let format = context.format(&[])?;
    if args.restore_from_log.is_some() {
        let advice = "--restore-from-log is not needed: give the same command again, and it resumes \
                      with the kernels and results that the killed run left in OUT_DIR";
        return Err(Usage(advice.to_owned()).into());
    }
    let writer = args.input.writer()?;
    if args.tensile_command.is_some() && matches!(writer, Writer::Builtin) {
        return Err(Usage("`--tensile-command` goes with `--generator tensile`".to_owned()).into());
    }
    if args.admission.admission().min_gain.is_some() && args.baseline.is_none() {
        return Err(Usage("`--min-gain` goes with `--baseline LIBRARY_DIR`".to_owned()).into());
    }
    if args.input.device.is_some() && !args.client.options().devices.is_empty() {
        return Err(Usage("give `--device` or `--devices`, not both".to_owned()).into());
    }
    let input = args.input.load(writer)?;
    ensure!(
        !input.config.groups.is_empty(),
        "{} has no BenchmarkProblems",
        args.input.config.display()
    );
    let run = Run::new(input, args.options()?)?;
    let outcome = tune(&run, output::error)?;
    if format == Format::Json {
        output::json(&outcome)?;
    } else {
        output::print(describe(&outcome))?;
        if !outcome.is_success {
            output::error(&anyhow!("{}; the causes are above", failure(&outcome)));
        } else if args.build_only {
            let folder = args.out_dir.join(out_dir::PROBLEMS);
            output::print(format_args!("\nThe kernels are in {}.", folder.display()))?;
        }
    }
    Ok(output::exit_code(outcome.is_success))
}

impl Args {
    fn options(&self) -> Result<Options, Usage> {
        let shard = if self.shard.is_some() { self.shard } else { Shard::from_slurm()? };
        Ok(Options {
            out_dir: self.out_dir.clone(),
            kernel_cache: self
                .kernel_cache
                .clone()
                .unwrap_or_else(|| self.out_dir.join("0_KernelCache")),
            client: self.client.options(),
            last_stage: match (self.build_only, self.cpu_only) {
                (true, _) => Stage::Build,
                (_, true) => Stage::MakeUpResults,
                _ => Stage::Measure,
            },
            shard: shard.filter(|shard| shard.count > 1),
            max_solutions: self.max_solutions,
            seed: self.seed,
            use_cache: self.use_cache,
            prune_spills: self.prune_spills,
            code_object_version: self.code_object_version,
            granularity_k: self.granularity_k.clone(),
            tensile_command: self.tensile_command.clone().map(|words| words.0),
            baseline: self.baseline.clone(),
            logic: self.admission.admission(),
        })
    }
}
