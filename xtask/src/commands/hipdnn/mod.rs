//! `hipdnn`: from a schema to an operation in a hipDNN tree.

mod generate;
mod input;
mod integrate;
mod new;
mod verify;

use std::process::ExitCode;

use anyhow::Result;
use clap::Subcommand;
use rocsmith_hipdnn::emit::CMAKE_MODULE;

use crate::context::{Context, Format};
use crate::output;

/// Draft, generate and integrate hipDNN operations
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  rocsmith hipdnn new schemas/softmax_attributes.fbs --outputs s"
)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    New(Box<new::Args>),
    Generate(generate::Args),
    Integrate(integrate::Args),
    Verify(verify::Args),
    /// Print the CMake module that generates ops as part of a C++ build
    #[command(after_help = "Example:\n  rocsmith hipdnn cmake > cmake/RocsmithHipdnn.cmake")]
    Cmake,
}

pub fn run(context: &Context, args: &Args) -> Result<ExitCode> {
    let format = context.format(&[])?;
    match &args.command {
        Command::New(args) => new::run(context, args)?,
        Command::Generate(args) => generate::run(context, args)?,
        Command::Integrate(args) => integrate::run(context, args)?,
        Command::Verify(args) => return verify::run(context, args),
        Command::Cmake if format == Format::Json => {
            output::json(&serde_json::json!({ "module": CMAKE_MODULE }))?
        }
        Command::Cmake => output::print(CMAKE_MODULE.trim_end())?,
    }
    Ok(ExitCode::SUCCESS)
}
