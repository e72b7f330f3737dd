//! `hipdnn generate`: an op's files and fragments, in a folder of their own.

use std::path::{Path, PathBuf};

use anyhow::Result;
use rocsmith_hipdnn::model::Op;
use rocsmith_hipdnn::{self as hipdnn, emit};
use serde_json::json;

use super::input::{Input, Mode, overwrite, with_diffs};
use crate::context::{Context, Format};
use crate::output;
use crate::transaction::{Consent, Destination};

/// Check an op's config against its schema, and write its C++ and tests
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  rocsmith hipdnn generate --config configs/hipdnn/pool.yaml --output-dir out/pool --mode full"
)]
pub struct Args {
    #[command(flatten)]
    input: Input,
    /// Where the files go, at their paths in a hipDNN tree
    #[arg(long, short, value_name = "DIR")]
    output_dir: PathBuf,
    /// Which half of the op to write
    #[arg(long, default_value = "backend")]
    mode: Mode,
    /// Overwrite files that were edited by hand, or that rocsmith did not write
    #[arg(long)]
    force: bool,
    /// Print the paths of the C++ files, and write nothing
    #[arg(long)]
    list: bool,
    /// Write a Make rule that names the config and its schemas
    #[arg(long, value_name = "FILE")]
    depfile: Option<PathBuf>,
    /// The target of that rule [default: the C++ files]
    #[arg(long, value_name = "FILE", requires = "depfile")]
    depfile_target: Option<PathBuf>,
    #[command(flatten)]
    consent: Consent,
}

pub fn run(context: &Context, args: &Args) -> Result<()> {
    let (op, warnings) = args.input.load(context)?;
    let folder = std::path::absolute(&args.output_dir)?;
    let paths: Vec<_> =
        emit::paths(&op, args.mode.into()).iter().map(|path| folder.join(path)).collect();
    if args.list {
        return Ok(match context.format {
            Format::Json => output::json(&json!({ "files": paths })),
            _ => paths.iter().try_for_each(|path| output::print(path.display())),
        }?);
    }

    let mut destination = Destination::open(&folder, args.consent)?;
    let files = &mut destination.files;
    let written =
        hipdnn::generate(files, Path::new(""), &op, args.mode.into(), overwrite(args.force))
            .map_err(|found| with_diffs(files, found))?;
    if let Some(depfile) = &args.depfile {
        let targets = args.depfile_target.clone().map_or(paths, |target| vec![target]);
        files.write(std::path::absolute(depfile)?, make_rule(&targets, &op)?);
    }
    let outcome = destination.commit(context.format)?;
    if context.format != Format::Json {
        return outcome.under(&args.output_dir).report(context.format);
    }
    let mut report = json!(outcome);
    (report["files"], report["diagnostics"]) = (json!(written), json!(warnings));
    Ok(output::json(&report)?)
}

fn make_rule(targets: &[PathBuf], op: &Op) -> Result<String> {
    let escaped = |path: &Path| -> Result<String> {
        let path = std::path::absolute(path)?.display().to_string();
        Ok(path.replace('$', "$$").replace(' ', "\\ ").replace('#', "\\#"))
    };
    let inputs = op.schema_files.iter().chain([op.source()]).map(|source| escaped(source.path()));
    let targets = targets.iter().map(|target| escaped(target)).collect::<Result<Vec<_>>>()?;
    Ok(format!("{}: {}\n", targets.join(" "), inputs.collect::<Result<Vec<_>>>()?.join(" ")))
}
