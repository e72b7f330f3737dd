//! `inspect find`: the kernels that use an opcode.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use rocsmith_amdgpu::facts::place;
use rocsmith_amdgpu::opcodes::Opcodes;
use rocsmith_amdgpu::search::{Hit, find};
use rocsmith_base::text::counted;
use serde::Serialize;

use super::shared::{SelectionArgs, Timeout, conclude, printable, shown, suggest_kernels};
use super::table::{Fit, Table};
use crate::context::{Context, Format};
use crate::output;

/// List the kernels of a library or a folder that use an opcode
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rocsmith inspect find build/ --opcode 'v_mfma_*bf16*'")]
pub struct Args {
    /// Code objects, bundles, libraries, archives, or folders of them
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    /// An opcode, with or without a suffix such as _e32, or a glob; may be repeated
    #[arg(long, required = true, value_name = "GLOB")]
    opcode: Vec<String>,
    /// Only kernels with this name, or that match this glob
    #[arg(long, short)]
    kernel: Option<String>,
    #[command(flatten)]
    selection: SelectionArgs,
    #[command(flatten)]
    timeout: Timeout,
}

#[derive(Serialize)]
struct Report<'a> {
    kernels: &'a [Hit],
    searched: usize,
    errors: Vec<String>,
}

pub fn run(context: &Context, args: &Args) -> Result<ExitCode> {
    let format = context.format(&[])?;
    let opcodes = Opcodes::new(&args.opcode)?;
    let survey = args.selection.survey(args.kernel.as_deref(), args.timeout.deadline());
    let (hits, omissions) = find(&survey, &args.paths, &opcodes);
    if format == Format::Json {
        output::json(&Report {
            kernels: &hits.kernels,
            searched: hits.searched,
            errors: omissions.errors(),
        })?;
    } else if !hits.kernels.is_empty() {
        table(&hits.kernels).print()?;
    }
    if hits.searched == 0 {
        suggest_kernels(&survey, &omissions);
    } else {
        output::status(format_args!(
            "{} of {} matched",
            hits.kernels.len(),
            counted(hits.searched, "kernel")
        ));
        for note in hits.notes(&opcodes) {
            output::status(note);
        }
    }
    Ok(conclude(&omissions))
}

fn table(hits: &[Hit]) -> Table {
    let mut table = Table::new([
        ("Count", Fit::Keep),
        ("Target", Fit::Keep),
        ("File", Fit::Paths),
        ("Kernel", Fit::Names),
    ]);
    for hit in hits {
        let count = match hit.callee_count {
            0 => hit.count.to_string(),
            in_callees => format!("{} + {in_callees} in callees", hit.count),
        };
        let file = printable(&place(&hit.path, hit.member.as_deref()));
        table.row([count, hit.target.clone(), file, shown(&hit.demangled_name)]);
    }
    table
}
