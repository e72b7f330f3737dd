//! `inspect isa`: one kernel's instructions.

use std::process::ExitCode;

use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser as _};
use rocsmith_amdgpu::decode::Category;
use rocsmith_amdgpu::listing::{Listing, MAX_PAGE, Query};

use super::shared::OneKernel;
use crate::context::{Context, Format};
use crate::output;

/// List one kernel's instructions, by opcode or category (needs llvm-objdump)
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  rocsmith inspect isa kernels.co --kernel gemm --opcode 'scratch_*'"
)]
pub struct Args {
    #[command(flatten)]
    kernel: OneKernel,
    /// Only opcodes that match this; may be repeated
    #[arg(long, value_name = "GLOB")]
    opcode: Vec<String>,
    /// Only instructions of these categories
    #[arg(long, value_delimiter = ',')]
    #[arg(value_parser = PossibleValuesParser::new(Category::ALL.map(Category::name)).try_map(Category::named))]
    category: Vec<Category>,
    /// Start at this match, as `nextCursor` gives it
    #[arg(long, default_value = "0", value_name = "N")]
    cursor: usize,
    /// The most to show [default: all; in JSON, never more than 200]
    #[arg(long, value_name = "N")]
    limit: Option<std::num::NonZero<usize>>,
}

pub fn run(context: &Context, args: &Args) -> Result<ExitCode> {
    let format = context.format(&[])?;
    let listing = Listing::of(args.kernel.choose()?, &args.kernel.timeout.deadline())?;
    let limit = args.limit.map_or(usize::MAX, usize::from).min(if format == Format::Json {
        MAX_PAGE
    } else {
        usize::MAX
    });
    let page = listing.page(&Query {
        opcodes: &args.opcode,
        categories: &args.category,
        cursor: args.cursor,
        limit,
    })?;
    if format == Format::Json {
        output::json(&page)?;
        return Ok(ExitCode::SUCCESS);
    }
    let rows = page.instructions.iter().map(|record| {
        let target =
            record.branch_target.map(|address| format!(" (to {address:#x})")).unwrap_or_default();
        vec![
            format!("{:#x}", record.address),
            record.encoding.clone(),
            record.category.to_string(),
            format!("{} {}{target}", record.opcode, record.operands),
        ]
    });
    output::print(output::table(["Address", "Encoding", "Category", "Instruction"], rows))?;
    let more =
        page.next_cursor.map(|cursor| format!("; `--cursor {cursor}` goes on")).unwrap_or_default();
    output::status(format_args!(
        "{} of {} matching instructions{more}",
        page.instructions.len(),
        page.total
    ));
    if !page.exact {
        output::warning(
            "LLVM could not decode some words, and the instructions just after each may be false",
        );
    }
    Ok(ExitCode::SUCCESS)
}
