//! `doctor`: which outside programs are here, and what the missing ones are for.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use rocsmith_system::programs::{FOR_FULL_TESTS, FOR_JOBS, FOR_TESTS, packages_for};
use rocsmith_system::tensile::Installation;
use serde_json::json;

use crate::context::{Context, Format};
use crate::output;

const TENSILE_USE: &str = "`bench run --generator tensile`";

/// Show which optional programs are installed, and what needs each missing one
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rocsmith doctor")]
pub struct Args {
    /// Also show what rocsmith's own tests and `perf` need
    #[arg(long)]
    all: bool,
    /// hipBLASLt's tensilelite folder [default: ROCSMITH_TENSILE]
    #[arg(long, value_name = "DIR")]
    tensile: Option<PathBuf>,
}

pub fn run(context: &Context, args: &Args) -> Result<ExitCode> {
    let format = context.format(&[])?;
    let programs =
        FOR_JOBS.iter().chain(FOR_TESTS.iter().chain(FOR_FULL_TESTS).filter(|_| args.all));
    let found: Vec<_> = programs.map(|program| (program, program.find())).collect();
    let tensile = Installation::find(args.tensile.as_deref())
        .and_then(|found| found.try_out().map(|()| found));
    let lack = tensile.as_ref().err().map(|why| format!("{why:#}"));
    let tensile = tensile.ok();
    if format == Format::Json {
        let records = found.iter().map(|(program, path)| {
            json!({ "name": program.name, "path": path, "neededFor": program.needed_for, "debianPackage": program.debian_package })
        });
        let (path, version) = tensile.map(|found| (found.folder, found.version)).unzip();
        let tensile =
            json!({ "path": path, "version": version, "neededFor": TENSILE_USE, "missing": lack });
        output::json(&json!({ "programs": records.collect::<Vec<_>>(), "tensile": tensile }))?;
        return Ok(ExitCode::SUCCESS);
    }
    let rows = found.iter().map(|(program, path)| {
        let place = path.as_ref().map_or("missing".to_owned(), |path| path.display().to_string());
        vec![program.name.to_owned(), place, program.needed_for.to_owned()]
    });
    let place = tensile.map(|found| format!("{} ({})", found.folder.display(), found.version));
    let place = place.unwrap_or("missing".to_owned());
    let rows = rows.chain([vec!["TensileLite".to_owned(), place, TENSILE_USE.to_owned()]]);
    output::print(output::table(["Program", "Found", "Needed for"], rows))?;
    if let Some(lack) = lack {
        output::print(format_args!("\nFor TensileLite: {lack}"))?;
    }
    let missing =
        packages_for(found.iter().filter(|(_, path)| path.is_none()).map(|program| program.0));
    if !missing.is_empty() {
        output::print(format_args!(
            "\nAll else works without them. On Debian: apt-get install {}",
            missing.join(" ")
        ))?;
    }
    Ok(ExitCode::SUCCESS)
}
