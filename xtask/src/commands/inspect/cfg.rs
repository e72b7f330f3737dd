//! `inspect cfg`: one kernel's basic blocks and loops.

use std::process::ExitCode;

use anyhow::Result;
use rocsmith_amdgpu::graph::{Block, Graph, Loop};
use rocsmith_base::text::{counted, listed};
use serde_json::json;

use super::shared::{OneKernel, printable};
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
}

pub fn run(context: &Context, args: &Args) -> Result<ExitCode> {
    let format = context.format(&[Format::Dot])?;
    let kernel = args.kernel.choose()?;
    let instructions = kernel
        .machine
        .instructions(std::slice::from_ref(&kernel.body), &args.kernel.timeout.deadline())?
        .concat();
    let graph = Graph::of(&kernel.body, &instructions);
    if graph.blocks.iter().any(|block| !block.instructions.exact) {
        output::warning("some words could not be decoded, so the graph is not exact");
    }
    match format {
        Format::Json => output::json(
            &json!({ "kernel": kernel.name, "target": kernel.machine.target, "blocks": graph.blocks, "loops": graph.loops }),
        )?,
        Format::Dot => output::print(dot(&graph))?,
        _ => output::print(format_args!(
            "{} on {}: {}",
            printable(&kernel.name),
            kernel.machine.target,
            human(&graph)
        ))?,
    }
    Ok(ExitCode::SUCCESS)
}

fn human(Graph { blocks, loops }: &Graph) -> String {
    let block = |block: &Block| {
        let next = block
            .successors
            .iter()
            .map(|id| format!("B{id}"))
            .chain(block.has_unknown_successor.then(|| "?".to_owned()));
        vec![
            format!("B{}", block.id),
            format!("{:#x}", block.address),
            listed(next),
            block.instructions.total.to_string(),
            block.instructions.to_string(),
        ]
    };
    let one_loop = |Loop { header, blocks, depth, instructions }: &Loop| {
        vec![
            format!("B{header}"),
            depth.to_string(),
            blocks.len().to_string(),
            instructions.total.to_string(),
            instructions.to_string(),
        ]
    };
    let mut parts =
        vec![format!("{}, {}", counted(blocks.len(), "block"), counted(loops.len(), "loop"))];
    parts.push(output::table(
        ["Block", "Address", "Next", "Instr", "Mix"],
        blocks.iter().map(block),
    ));
    if !loops.is_empty() {
        parts.push(output::table(
            ["Loop at", "Depth", "Blocks", "Instr", "Mix"],
            loops.iter().map(one_loop),
        ));
    }
    parts.join("\n\n")
}

/// Blocks in loops are shaded, and back edges are dashed.
fn dot(Graph { blocks, loops }: &Graph) -> String {
    let mut lines =
        vec!["digraph kernel {".to_owned(), "node [shape=box, fontname=monospace];".to_owned()];
    for Block { id, address, successors, instructions, .. } in blocks {
        let around = || loops.iter().filter(|one| one.blocks.contains(id));
        let shade =
            if around().next().is_some() { ", style=filled, fillcolor=lightyellow" } else { "" };
        lines.push(format!("B{id} [label=\"B{id} at {address:#x}\\n{instructions}\"{shade}];"));
        lines.extend(successors.iter().map(|next| {
            format!(
                "B{id} -> B{next}{};",
                if around().any(|one| one.header == *next) { " [style=dashed]" } else { "" }
            )
        }));
    }
    lines.join("\n  ") + "\n}"
}
