//! `inspect isa`: the instructions of one kernel or device function.

use std::ops::Range;
use std::process::ExitCode;

use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser as _};
use rocsmith_amdgpu::decode::Category;
use rocsmith_amdgpu::kernel::SourceLines;
use rocsmith_amdgpu::listing::{Listing, MAX_PAGE, Page, Query, Record};
use rocsmith_amdgpu::source::Source;

use super::shared::{OneKernel, printable, source_line};
use super::table::{Fit, Table};
use crate::context::{Context, Format};
use crate::output;

/// List the instructions of one kernel or device function, with source lines and live registers
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  rocsmith inspect isa kernels.co --kernel gemm --category scratch --source"
)]
pub struct Args {
    #[command(flatten)]
    kernel: OneKernel,
    /// Only opcodes that match this, with or without a suffix such as _e32; may be repeated
    #[arg(long, value_name = "GLOB")]
    opcode: Vec<String>,
    /// Only instructions of these categories
    #[arg(long, value_delimiter = ',')]
    #[arg(value_parser = PossibleValuesParser::new(Category::ALL.map(Category::name)).try_map(Category::named))]
    category: Vec<Category>,
    /// Only the loop that starts at this block, as `cfg` names it
    #[arg(long = "loop", value_name = "BLOCK", value_parser = block)]
    in_loop: Option<usize>,
    /// Only this block, as `cfg` names it
    #[arg(long, value_parser = block)]
    block: Option<usize>,
    /// Only these addresses, up to but not including END
    #[arg(long, value_name = "START..END", value_parser = addresses)]
    range: Option<Range<u64>>,
    /// Show source lines, from debug information
    #[arg(long)]
    source: bool,
    /// Show how many vector registers are live, and where the most are
    #[arg(long)]
    live: bool,
    /// Start at this match, as `nextCursor` gives it
    #[arg(long, default_value = "0", value_name = "N")]
    cursor: usize,
    /// The most to show [default: all; in JSON, never more than 200]
    #[arg(long, value_name = "N")]
    limit: Option<std::num::NonZero<usize>>,
}

fn block(text: &str) -> Result<usize, &'static str> {
    text.trim_start_matches(['B', 'b'])
        .parse()
        .map_err(|_| "write a block as `cfg` does, such as B3")
}

fn addresses(text: &str) -> Result<Range<u64>, &'static str> {
    let address = |text: &str, open: u64| match text.strip_prefix("0x") {
        _ if text.is_empty() => Some(open),
        Some(digits) => u64::from_str_radix(digits, 16).ok(),
        None => text.parse().ok(),
    };
    let range = text
        .split_once("..")
        .and_then(|(start, end)| Some(address(start, 0)?..address(end, u64::MAX)?));
    range
        .filter(|range| !range.is_empty())
        .ok_or("write two rising addresses, such as 0x1900..0x1a40")
}

pub fn run(context: &Context, args: &Args) -> Result<ExitCode> {
    let format = context.format(&[])?;
    let lines = if args.source { SourceLines::Wanted } else { SourceLines::Unwanted };
    let listing = Listing::of(args.kernel.choose(lines)?, &args.kernel.timeout.deadline())?;
    let most = if format == Format::Json { MAX_PAGE } else { usize::MAX };
    let page = listing.page(&Query {
        opcodes: &args.opcode,
        categories: &args.category,
        in_loop: args.in_loop,
        block: args.block,
        addresses: args.range.clone(),
        source: args.source,
        live: args.live,
        cursor: args.cursor,
        limit: Some(args.limit.map_or(most, usize::from).min(most)),
    })?;
    if format == Format::Json {
        output::json(&page)?;
    } else {
        table(&listing, &page, args.live).print()?;
        summarise(&page)?;
    }
    for note in &page.notes {
        output::warning(note);
    }
    Ok(ExitCode::SUCCESS)
}

fn table(listing: &Listing, page: &Page, is_live: bool) -> Table {
    let mut columns =
        vec![("Address", Fit::Keep), ("Encoding", Fit::Drop), ("Category", Fit::Drop)];
    if is_live {
        columns.push(("Live", Fit::Keep));
    }
    columns.push(("Instruction", Fit::Wrap));
    let mut table = Table::new(columns);
    let (mut block, mut source): (_, Option<&Source>) = (None, None);
    for record in &page.instructions {
        if let Some(id) = record.block.filter(|_| record.block != block) {
            let around = listing.graph.blocks[id].innermost_loop;
            table.line(
                around.map_or(format!("B{id}:"), |header| format!("B{id}:  ; in loop B{header}")),
            );
        }
        block = record.block;
        for label in &record.labels {
            table.line(format!("{}:", printable(label)));
        }
        if let Some(Some(own)) = &record.source
            && source.replace(own) != Some(own)
        {
            table.line(format!("; {}", source_line(own)));
        }
        let mut cells = vec![
            format!("{:#x}", record.address),
            record.encoding.clone(),
            record.category.to_string(),
        ];
        match (record.live_vgprs, record.live_agprs.filter(|_| page.peak_agprs.is_some())) {
            (Some(vgprs), Some(agprs)) => cells.push(format!("{vgprs}+{agprs}a")),
            (Some(vgprs), None) => cells.push(vgprs.to_string()),
            (None, _) => {}
        }
        cells.push(text(listing, record));
        table.row(cells);
    }
    table
}

fn text(listing: &Listing, record: &Record) -> String {
    let text = format!("{} {}", record.opcode, record.operands);
    let Some(address) = record.branch_target else { return text };
    let block = listing.graph.block_at(address).filter(|block| block.address == address);
    let mut names = Vec::from_iter(block.map(|block| format!("B{}", block.id)));
    names.extend(listing.labels_at(address).next().map(printable));
    names.push(format!("{address:#x}"));
    format!("{text} (to {})", names.join(", "))
}

fn summarise(page: &Page) -> std::io::Result<()> {
    for (peak, kind) in [(page.peak_vgprs, "VGPRs"), (page.peak_agprs, "AGPRs")] {
        let Some(peak) = peak else { continue };
        let block = peak.block.map(|id| format!(" in B{id}")).unwrap_or_default();
        output::print(format_args!(
            "Live {kind} peak at {}, at {:#x}{block}.",
            peak.count, peak.address
        ))?;
    }
    let more =
        page.next_cursor.map(|cursor| format!("; `--cursor {cursor}` goes on")).unwrap_or_default();
    output::status(format_args!(
        "{} of {} matching instructions{more}",
        page.instructions.len(),
        page.total
    ));
    if !page.exact {
        output::warning(
            "rocsmith could not decode some words, and the instructions just after each may be false",
        );
    }
    Ok(())
}
