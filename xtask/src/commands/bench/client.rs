//! `bench client`: validates and times a built step, on a GPU or on the CPU.

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::Result;
use rocsmith_runner::client::{self, Client, Devices, Measured, Origin, Session, Wish};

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
    /// What runs the kernels [default: hip with a GPU; else host, or emulator for Tensile's kernels]
    #[arg(long, value_name = "CLIENT")]
    client: Option<Device>,
    /// The GPUs to spread the solutions over [default: the config's Device, or ParallelGpuExecution]
    #[arg(long, value_name = "N,…", value_delimiter = ',')]
    devices: Vec<u32>,
    /// How long one launch of a kernel, or the timing of one size, may take
    #[arg(long, value_name = "SECONDS", default_value = "600", value_parser = clap::value_parser!(u64).range(1..))]
    timeout: u64,
    /// The clang to use [default: from ROCSMITH_LLVM, then ROCm's, then the newest on PATH]
    #[arg(long, value_name = "PROGRAM")]
    cxx_compiler: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Device {
    /// An AMD GPU, through the HIP runtime
    Hip,
    /// The kernels' source, on the CPU
    Host,
    /// The kernels' machine code, on the CPU; it checks them and gives no times
    Emulator,
}

impl ClientArgs {
    pub fn options(&self) -> client::Options {
        client::Options {
            origin: self.client.map(|device| match device {
                Device::Hip => Origin::Hip,
                Device::Host => Origin::Host,
                Device::Emulator => Origin::Emulator,
            }),
            devices: self.devices.clone(),
            timeout: Duration::from_secs(self.timeout),
            compiler: self.cxx_compiler.clone(),
            progress: output::progress,
        }
    }
}

pub fn run(context: &Context, args: &Args) -> Result<ExitCode> {
    let format = context.format(&[])?;
    let session = Session::open(&args.config_file)?;
    let options = args.client.options();
    if args.worker {
        client::serve(&session, &options)?;
        return Ok(ExitCode::SUCCESS);
    }
    let in_file = vec![session.parameters.device];
    let client = Client::choose(&Wish {
        origin: options.origin,
        devices: Devices::Listed(if options.devices.is_empty() {
            in_file
        } else {
            options.devices.clone()
        }),
        target: &session.library.target,
        has_source: !session.library.is_tensiles(),
    })?;
    let results = session.measure(&client, &options)?;
    session.write(&results)?;
    session.forget(&client)?;
    let verdicts = results.verdicts();
    if format == Format::Json {
        output::json(&results)?;
    } else {
        let row = |solution: &Measured| vec![solution.verdict.to_string(), solution.name.clone()];
        output::print(output::table(["Verdict", "Solution"], results.solutions.iter().map(row)))?;
        output::print(format_args!("{}\n{}", client.origin.caption(), verdicts.exit_line()))?;
    }
    Ok(ExitCode::from(verdicts.exit_status()))
}
