//! `bench draft`: a tuning config for the GEMMs in an application's log.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use rocsmith_base::files::read_bytes;
use rocsmith_base::gpu::Processor;
use rocsmith_base::source::Source;
use rocsmith_base::text::counted;
use rocsmith_system::Usage;
use rocsmith_tuning::draft::{Setup, draft, is_drafted_for};
use rocsmith_tuning::types::Dialect;
use serde_json::json;

use crate::context::{Context, Format};
use crate::output;
use crate::transaction::{Consent, deliver_file};

const MAX_LOG_BYTES: u64 = 4 << 30;

/// Draft a tuning config from a hipBLASLt log
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  rocsmith bench draft app.log --gpu-targets gfx942 --output configs/tuning/app.yaml"
)]
pub struct Args {
    /// What an application printed under HIPBLASLT_LOG_MASK=32 or 64
    log: PathBuf,
    /// The one target to tune for, such as gfx942
    #[arg(long, value_name = "GFX", value_parser = parse_target)]
    gpu_targets: &'static Processor,
    /// The config to write
    #[arg(short, long, value_name = "CONFIG")]
    output: PathBuf,
    /// The version of Tensile to write the config for
    #[arg(long, value_parser = ["4", "5"], default_value = "5")]
    dialect: String,
    #[command(flatten)]
    consent: Consent,
}

fn parse_target(text: &str) -> Result<&'static Processor, String> {
    let text = text.trim_end_matches([';', ',']);
    if text.contains([';', ',']) {
        return Err("the search space depends on the target, so draft a config for each".to_owned());
    }
    let target = Processor::named(text)?;
    if !is_drafted_for(target) {
        return Err("name a GPU of gfx90a, gfx942, gfx950, gfx11 or gfx12".to_owned());
    }
    Ok(target)
}

pub fn run(context: &Context, args: &Args) -> Result<ExitCode> {
    let format = context.format(&[])?;
    if args
        .output
        .canonicalize()
        .is_ok_and(|output| args.log.canonicalize().is_ok_and(|log| log == output))
    {
        return Err(Usage("`--output` names the log; name another file".to_owned()).into());
    }
    // An application's other output, such as a progress bar, need not be UTF-8.
    let log =
        Source::new(&args.log, String::from_utf8_lossy(&read_bytes(&args.log, MAX_LOG_BYTES)?));
    let dialect = if args.dialect == "4" { Dialect::V4 } else { Dialect::V5 };
    let draft = draft(&log, Setup { target: args.gpu_targets, dialect })?;
    let outcome = deliver_file(&args.output, draft.text, args.consent, format)?;
    if format == Format::Json {
        let mut report = json!(outcome);
        report["problems"] = draft.problems.into();
        report["sizes"] = draft.sizes.into();
        report["calls"] = draft.calls.into();
        report["callsLeftOut"] = draft.calls_left_out.into();
        report["diagnostics"] = json!(draft.warnings);
        output::json(&report)?;
        return Ok(ExitCode::SUCCESS);
    }
    output::diagnostics(&draft.warnings);
    output::print(format_args!(
        "Drafted {} with {}, from {} of the log's {}.",
        counted(draft.problems, "problem type"),
        counted(draft.sizes, "size"),
        draft.calls,
        counted(draft.calls.saturating_add(draft.calls_left_out) as usize, "call")
    ))?;
    outcome.report(format)?;
    Ok(ExitCode::SUCCESS)
}
