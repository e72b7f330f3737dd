//! `bench client`: validates and times a built step, on a GPU or on the CPU.
//!
//! A [`Session`] deals the solutions to worker processes, so a kernel that faults or hangs costs
//! one solution. Each worker drives a [`device::Device`].

mod device;
pub mod hip;
mod host;
pub mod ini;
mod numbers;
mod process;
mod reference;
mod results;
mod session;
mod table;
pub mod tensor;
pub mod timing;
mod worker;
mod workload;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context as _, Result, ensure};
use serde::{Deserialize, Serialize};

use self::hip::Hip;
pub use self::results::{Results, Verdicts};
pub use self::session::Session;
use super::compiler::CompilerArgs;
use crate::context::{Context, Format};
use crate::output;

/// Validate and time a step that `bench run` built. The exit status is the number that fail
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rocsmith bench client --config-file ClientParameters.ini")]
pub struct Args {
    /// The step's ClientParameters.ini
    #[arg(long, value_name = "FILE")]
    config_file: PathBuf,
    #[command(flatten)]
    client: ClientArgs,
    /// Serve a session over standard input and output
    #[arg(long, hide = true)]
    worker: bool,
}

#[derive(clap::Args)]
pub struct ClientArgs {
    /// What runs the kernels [default: hip where there is a GPU, and host elsewhere]
    #[arg(long, value_name = "CLIENT")]
    client: Option<Origin>,
    /// How long one launch of a kernel, or the timing of one size, may take
    #[arg(long, value_name = "SECONDS", default_value = "600", value_parser = clap::value_parser!(u64).range(1..))]
    timeout: u64,
    #[command(flatten)]
    pub compiler: CompilerArgs,
}

/// Where times come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Origin {
    /// An AMD GPU, through the HIP runtime
    Hip,
    /// The CPU, emulating a GPU
    Host,
    #[value(skip)]
    Synthetic,
}

impl Origin {
    pub fn caption(self) -> &'static str {
        match self {
            Self::Hip => "The times were measured on a GPU.",
            Self::Host => {
                "These are host times, from emulating the kernels on the CPU. They say nothing of speed on a GPU."
            }
            Self::Synthetic => {
                "These times are synthetic. Nothing was run, and every cell is 1000."
            }
        }
    }
}

pub struct Client {
    pub origin: Origin,
    /// Such as `AMD Instinct MI300X, gfx942, 304 CUs`.
    pub device: String,
    compute_units: u32,
}

impl Client {
    pub fn synthetic() -> Self {
        output::status("--cpu-only: the kernels are compiled, and the results are synthetic");
        Self { origin: Origin::Synthetic, device: "none".to_owned(), compute_units: 1 }
    }

    pub fn choose(args: &ClientArgs, device: u32, target: &str) -> Result<Self> {
        let host = Self { origin: Origin::Host, device: "the CPU".to_owned(), compute_units: 1 };
        let gpu =
            match (args.client, (args.client != Some(Origin::Host)).then(|| Hip::open(device))) {
                (_, None) => return Ok(host),
                (None, Some(Err(error))) if error.is::<hip::Absent>() => {
                    output::status(format_args!(
                        "Using the host client, which runs kernels on the CPU, since {error}"
                    ));
                    return Ok(host);
                }
                (_, Some(gpu)) => {
                    gpu.context("the hip client cannot start; `--client host` needs no GPU")?
                }
            };
        let hip::Identity { name, target: found, compute_units } = &gpu.identity;
        let processor = found.split(':').next().unwrap_or_default();
        ensure!(
            processor == target || target.ends_with("generic"),
            "the kernels are for {target}, and GPU {device} is a {processor}; \
             use `--gpu-targets {processor}`, another `--device`, or `--client host`"
        );
        let device = format!("{name}, {found}, {compute_units} CUs");
        Ok(Self { origin: Origin::Hip, device, compute_units: *compute_units })
    }
}

pub fn run(context: &Context, args: &Args) -> Result<ExitCode> {
    let format = context.format(&[])?;
    let session = Session::open(&args.config_file)?;
    if args.worker {
        worker::serve(&session, args.client.client == Some(Origin::Hip))?;
        return Ok(ExitCode::SUCCESS);
    }
    let client = Client::choose(&args.client, session.parameters.device, &session.library.target)?;
    let results = session.measure(&client, &args.client)?;
    session.write(&results)?;
    session.forget(&client)?;
    let verdicts = results.verdicts();
    if format == Format::Json {
        output::json(&results)?;
    } else {
        let row = |it: &results::Measured| vec![it.verdict.to_string(), it.name.clone()];
        output::print(output::table(["Verdict", "Solution"], results.solutions.iter().map(row)))?;
        output::print(format_args!("{}\n{}", client.origin.caption(), verdicts.exit_line()))?;
    }
    Ok(ExitCode::from(verdicts.exit_status()))
}
