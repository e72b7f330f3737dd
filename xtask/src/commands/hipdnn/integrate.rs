//! `hipdnn integrate`: an op's files and every edit that registers it, as one transaction.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use rocsmith_hipdnn::{rules, tree};
use rocsmith_project::project::Project;
use serde_json::json;

use super::input::{Input, Mode, overwrite, require_tree, with_diffs};
use crate::context::{Context, Format};
use crate::output;
use crate::transaction::{Consent, Lock, commit};

/// Add an op to a hipDNN tree: its files, enum numbers, factories, build lists and tests
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  rocsmith hipdnn integrate --config softmax.yaml --tree projects/hipdnn --dry-run"
)]
pub struct Args {
    #[command(flatten)]
    input: Input,
    /// The hipDNN tree [default: the one around the current folder]
    #[arg(long, value_name = "DIR")]
    tree: Option<PathBuf>,
    /// Which half of the op to add
    #[arg(long, default_value = "full")]
    mode: Mode,
    /// Replace files and entries that were edited by hand, or that rocsmith did not write
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    consent: Consent,
}

pub fn run(context: &Context, args: &Args) -> Result<()> {
    let root = require_tree(context, args.tree.as_deref())?;
    let (mut op, warnings) = args.input.load(context)?;
    ensure!(
        warnings.iter().all(|warning| warning.rule != &rules::NO_CPP_DEFAULT),
        "nothing was changed, as flatc would refuse the tree's schemas; remove that default"
    );
    let lock = Lock::exclusive(&root)?;
    let mut project = Project::open(&root)?;
    op.banner = op.banner.or(project.hipdnn_layout().banner);
    let remaining =
        tree::integrate(&mut project.files, &op, args.mode.into(), overwrite(args.force))
            .map_err(|found| with_diffs(&project.files, found))?;
    let outcome = commit(&project, &lock, args.consent, context.format)?;
    if context.format == Format::Json {
        let mut report = json!(outcome);
        (report["remaining"], report["diagnostics"]) = (json!(remaining), json!(warnings));
        return Ok(output::json(&report)?);
    }
    outcome.report(context.format)?;
    if outcome.applied {
        output::print("\nWhat remains for you:")?;
        for step in remaining.iter() {
            output::print(format_args!("  - {step}"))?;
        }
    }
    Ok(())
}
