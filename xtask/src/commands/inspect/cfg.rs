//! `inspect cfg`: the basic blocks and loops of one kernel or device function.

use std::process::ExitCode;

use anyhow::{Result, ensure};
use rocsmith_amdgpu::graph::{Block, Graph, Loop};
use rocsmith_amdgpu::kernel::SourceLines;
use rocsmith_amdgpu::listing::{Listing, Query, Record};
use rocsmith_base::text::{counted, listed};
use rocsmith_system::Usage;
use serde_json::json;

use super::shared::{OneKernel, printable};
use super::table::{Fit, Table};
use crate::context::{Context, Format};
use crate::output;

/// Show one kernel's basic blocks and loops, with the instruction mix of each
#[derive(clap::Args)]
#[command(
    after_help = "Formats: human, json, dot\n\nExample:\n  rocsmith inspect cfg kernels.co --kernel gemm --format dot"
)]
pub struct Args {
    #[command(flatten)]
    kernel: OneKernel,
    /// With --format dot, put each block's instructions in its node
    #[arg(long)]
    instructions: bool,
}

pub fn run(context: &Context, args: &Args) -> Result<ExitCode> {
    let format = context.format(&[Format::Dot])?;
    ensure!(
        !args.instructions || format == Format::Dot,
        Usage(
            "`--instructions` goes with `--format dot`; `inspect isa` lists a block's instructions"
                .to_owned()
        )
    );
    let (kernel, deadline) =
        (args.kernel.choose(SourceLines::Unwanted)?, args.kernel.timeout.deadline());
    if args.instructions {
        let listing = Listing::of(kernel, &deadline)?;
        warn_if_inexact(&listing.graph);
        output::print(dot(&listing.graph, &listing.page(&Query::default())?.instructions))?;
        return Ok(ExitCode::SUCCESS);
    }
    let graph = kernel.graph(&deadline)?;
    warn_if_inexact(&graph);
    let (name, target) = (kernel.name(), kernel.target());
    match format {
        Format::Json => output::json(
            &json!({ "kernel": name, "target": target, "blocks": graph.blocks, "loops": graph.loops }),
        )?,
        Format::Dot => output::print(dot(&graph, &[]))?,
        _ => {
            let (blocks, loops) =
                (counted(graph.blocks.len(), "block"), counted(graph.loops.len(), "loop"));
            output::print(format_args!("{} on {target}: {blocks}, {loops}\n", printable(name)))?;
            block_table(&graph.blocks).print()?;
            if !graph.loops.is_empty() {
                output::print("")?;
                loop_table(&graph.loops).print()?;
            }
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn warn_if_inexact(graph: &Graph) {
    if !graph.is_exact() {
        output::warning("some words could not be decoded, so the graph is not exact");
    }
}

fn names(ids: &[usize]) -> Vec<String> {
    ids.iter().map(|id| format!("B{id}")).collect()
}

fn block_table(blocks: &[Block]) -> Table {
    let titles = ["Block", "Address", "Next", "Instr"];
    let mut table =
        Table::new(titles.map(|title| (title, Fit::Keep)).into_iter().chain([("Mix", Fit::Wrap)]));
    for block in blocks {
        let mut next = names(&block.successors);
        if block.has_unknown_successor {
            next.push("?".to_owned());
        }
        table.row([
            format!("B{}", block.id),
            format!("{:#x}", block.address),
            listed(next),
            block.instructions.total.to_string(),
            block.instructions.to_string(),
        ]);
    }
    table
}

fn loop_table(loops: &[Loop]) -> Table {
    let titles = ["Loop at", "Depth", "Blocks", "Instr"];
    let mut table =
        Table::new(titles.map(|title| (title, Fit::Keep)).into_iter().chain([("Mix", Fit::Wrap)]));
    for Loop { header, entries, blocks, depth, instructions } in loops {
        let others = match &entries[1..] {
            [] => String::new(),
            others => format!("; also entered at {}", listed(names(others))),
        };
        table.row([
            format!("B{header}"),
            depth.to_string(),
            blocks.len().to_string(),
            instructions.total.to_string(),
            format!("{instructions}{others}"),
        ]);
    }
    table
}

/// Blocks in loops are shaded, and back edges are dashed.
fn dot(graph: &Graph, records: &[Record]) -> String {
    let mut lines =
        vec!["digraph kernel {".to_owned(), "node [shape=box, fontname=monospace];".to_owned()];
    for Block { id, address, successors, instructions, innermost_loop, .. } in &graph.blocks {
        let mut label = format!("B{id} at {address:#x}\\n{instructions}");
        let from = &records[records.partition_point(|record| record.address < *address)..];
        for (index, record) in
            from.iter().take_while(|record| record.block == Some(*id)).enumerate()
        {
            let text = format!("{} {}", record.opcode, record.operands).replace('"', "\\\"");
            // `\l` ends a line that is set to the left.
            label += &format!("{}{}\\l", if index == 0 { "\\n" } else { "" }, text.trim_end());
        }
        let shade =
            if innermost_loop.is_some() { ", style=filled, fillcolor=lightyellow" } else { "" };
        lines.push(format!("B{id} [label=\"{label}\"{shade}];"));
        for &next in successors {
            let is_back = graph.loop_at(next).is_some_and(|one| one.blocks.contains(id));
            lines
                .push(format!("B{id} -> B{next}{};", if is_back { " [style=dashed]" } else { "" }));
        }
    }
    lines.join("\n  ") + "\n}"
}
