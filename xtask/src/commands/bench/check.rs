//! `bench check`: what is wrong in library-logic files.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, ensure};
use rocsmith_base::diagnostic::{Diagnostic, Diagnostics};
use rocsmith_base::files::Files;
use rocsmith_base::text::counted;
use rocsmith_runner::out_dir;
use rocsmith_tuning::logic::check::check;

use super::logic_files;
use crate::context::{Context, Format};
use crate::findings::{self, Scope, Waived};
use crate::output;

/// Check library-logic files
#[derive(clap::Args)]
#[command(
    after_help = "Formats: human, json, github, sarif\n\nExample:\n  rocsmith bench check out/3_LibraryLogic"
)]
pub struct Args {
    /// Logic files, folders that are searched for them, or a run's OUT_DIR
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Where the kernels that solutions name are [default: Tensile's folder, if one is above the files]
    #[arg(long, value_name = "DIR")]
    custom_kernels: Option<PathBuf>,
    /// Fail on warnings too
    #[arg(long)]
    deny_warnings: bool,
}

pub fn run(context: &Context, args: &Args) -> Result<ExitCode> {
    let format = context.format(&[Format::Github, Format::Sarif])?;
    if let Some(folder) = &args.custom_kernels {
        ensure!(folder.is_dir(), "--custom-kernels: {} is not a folder", folder.display());
    }
    let mut paths = Vec::new();
    for path in &args.paths {
        if !path.is_dir() {
            paths.push(path.clone());
            continue;
        }
        let winners = path.join(out_dir::LOGIC);
        let folder = if out_dir::is_of_run(path) && winners.is_dir() { &winners } else { path };
        let inside = logic_files::below(folder)?;
        ensure!(!inside.is_empty(), "{} has no .yaml files; check the path", folder.display());
        paths.extend(inside.iter().map(|file| folder.join(file)));
    }
    paths.sort();
    paths.dedup();

    let (here, mut found) = (Path::new("."), Diagnostics::default());
    check(&Files::new(here), &paths, args.custom_kernels.as_deref(), &mut found);
    let scope = Scope { checked: Some(counted(paths.len(), "logic file")), era: None };
    findings::report_on(&scope, &found, Waived::Counted(0), here, format)?;
    let fails =
        found.has_errors() || args.deny_warnings && found.iter().any(Diagnostic::fails_when_strict);
    Ok(output::exit_code(!fails))
}
