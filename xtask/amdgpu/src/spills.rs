//! Where a kernel touches scratch memory: in which function, loop and source line.

use std::cmp::Reverse;
use std::collections::HashMap;

use anyhow::Result;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::decode::Category;
use crate::graph::Graph;
use crate::machine::Role;
use crate::name::demangle;
use crate::routine::Routine;
use crate::source::{Lines, Source};

/// The scratch instructions that one source line has in one loop.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct SpillSite {
    /// The called function, or null for the kernel's own code.
    pub function: Option<String>,
    /// The header of the innermost loop, in the flow graph of that function or kernel.
    #[serde(rename = "loop")]
    pub innermost_loop: Option<usize>,
    /// 0 outside any loop.
    pub depth: usize,
    pub source: Option<Source>,
    /// Of the first of them.
    pub address: u64,
    pub instructions: u32,
}

/// The sites of a kernel and its functions, those in the deepest loops first.
pub(crate) fn sites(
    kernel: &Routine,
    callees: &[&Routine],
    lines: Option<&Lines>,
) -> Result<Vec<SpillSite>> {
    let mut sites = sites_in(kernel, lines)?;
    for callee in callees {
        sites.extend(sites_in(callee, lines)?);
    }
    sites.sort_by_key(|site| (Reverse(site.depth), Reverse(site.instructions), site.address));
    Ok(sites)
}

fn sites_in(routine: &Routine, lines: Option<&Lines>) -> Result<Vec<SpillSite>> {
    let (body, graph) = (&routine.body, Graph::of(routine));
    let mut sites = HashMap::new();
    for block in graph.blocks.iter().filter(|block| block.instructions.get(Category::Scratch) > 0) {
        let instructions = &routine.instructions[block.span.clone()];
        let mut sources = Vec::new();
        for instruction in instructions {
            let source = lines.map(|lines| lines.source(body, instruction.offset)).transpose()?;
            sources.push(source.flatten().filter(|source| source.frame.line > 0));
        }
        // The compiler often gives a spill no line, so it takes the one before it or else the first.
        let mut source = sources.iter().flatten().next();
        for (instruction, own) in instructions.iter().zip(&sources) {
            source = own.as_ref().or(source);
            if instruction.kind.category() != Category::Scratch {
                continue;
            }
            let around = block.innermost_loop.and_then(|header| graph.loop_at(header));
            let site =
                sites.entry((block.innermost_loop, source.cloned())).or_insert_with(|| SpillSite {
                    function: (body.role == Role::Function).then(|| demangle(&body.name)),
                    innermost_loop: block.innermost_loop,
                    depth: around.map_or(0, |around| around.depth),
                    source: source.cloned(),
                    address: body.address_of(instruction.offset),
                    instructions: 0,
                });
            site.instructions += 1;
        }
    }
    Ok(sites.into_values().collect())
}
