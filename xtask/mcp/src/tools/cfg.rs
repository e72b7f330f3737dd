//! `amdgpu_flow_graph`: the loops or the basic blocks of one kernel or device function.

use std::path::PathBuf;

use anyhow::Result;
use rocsmith_amdgpu::decode::Counts;
use rocsmith_amdgpu::graph::{Block, Graph, Loop};
use rocsmith_amdgpu::kernel::{SourceLines, choose};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Entry, parsed, tool};
use crate::paging::Paging;
use crate::session::Call;

pub fn entry() -> Entry {
    let description = "List the loops or the basic blocks of one kernel or device function, each with its instruction mix. amdgpu_isa_query takes a loop's header or a block's id.";
    Entry {
        tool: tool::<Arguments, Reply>("amdgpu_flow_graph", description),
        run: |call, arguments| run(call, &parsed(arguments)?),
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Arguments {
    /// The file or folder that holds the kernel.
    path: PathBuf,
    /// The name of a kernel or device function, or a glob. Needed if there are several.
    kernel: Option<String>,
    /// The processor or target, such as gfx942. Needed if there are several.
    target: Option<String>,
    /// The member of an archive or library, if the kernel is in several.
    member: Option<String>,
    /// What to list. The default is loops.
    #[serde(default)]
    list: List,
    cursor: Option<usize>,
    /// The most records to return, up to 200. The default is what fits in about 4,000 tokens.
    limit: Option<usize>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(inline)]
enum List {
    #[default]
    Loops,
    Blocks,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Reply<'a> {
    kernel: &'a str,
    target: &'a str,
    block_count: usize,
    loop_count: usize,
    #[serde(flatten)]
    records: Records<'a>,
    next_cursor: Option<usize>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Records<'a> {
    Loops(Vec<LoopSummary<'a>>),
    Blocks(&'a [Block]),
}

/// A loop without the list of its blocks, of which it can have thousands.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct LoopSummary<'a> {
    header: usize,
    address: u64,
    entries: &'a [usize],
    depth: usize,
    block_count: usize,
    instructions: Counts,
}

fn summary<'a>(graph: &Graph, one: &'a Loop) -> LoopSummary<'a> {
    let &Loop { header, depth, instructions, .. } = one;
    let address = graph.blocks[header].address;
    LoopSummary {
        header,
        address,
        entries: &one.entries,
        depth,
        block_count: one.blocks.len(),
        instructions,
    }
}

fn run(call: &Call, arguments: &Arguments) -> Result<Value> {
    let path = call.resolve(&arguments.path)?;
    let survey = call.survey(&arguments.target, &arguments.member, &arguments.kernel);
    let (graph, kernel) = &*call.remember(&survey, &[&path], (), || {
        let kernel = choose(&survey, &path, SourceLines::Unwanted)?;
        Ok((kernel.graph(&call.deadline)?, kernel))
    })?;
    let reply = |records, next_cursor| Reply {
        kernel: kernel.name(),
        target: kernel.target(),
        block_count: graph.blocks.len(),
        loop_count: graph.loops.len(),
        records,
        next_cursor,
    };
    let paging = Paging { cursor: arguments.cursor, limit: arguments.limit };
    match arguments.list {
        List::Blocks => {
            paging.of(&graph.blocks, |blocks, next| reply(Records::Blocks(blocks), next))
        }
        List::Loops => paging.of(&graph.loops, |loops, next| {
            reply(Records::Loops(loops.iter().map(|one| summary(graph, one)).collect()), next)
        }),
    }
}
