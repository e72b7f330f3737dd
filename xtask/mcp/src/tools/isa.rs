//! `amdgpu_isa_query`: the instructions of one kernel or device function.

use std::path::PathBuf;

use anyhow::Result;
use rocsmith_amdgpu::decode::Category;
use rocsmith_amdgpu::kernel::{SourceLines, choose};
use rocsmith_amdgpu::listing::{Listing, Page, Query};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::{Entry, parsed, tool};
use crate::paging::Paging;
use crate::session::Call;

pub fn entry() -> Entry {
    let description = "List the instructions of one kernel or device function, filtered by opcode, category, loop, block or address, with source lines and live registers on request.";
    Entry {
        tool: tool::<Arguments, Page>("amdgpu_isa_query", description),
        run: |call, arguments| run(call, &parsed(arguments)?),
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct Arguments {
    /// The file or folder that holds the kernel.
    path: PathBuf,
    /// The mangled, demangled or bare name of a kernel or device function, or a glob. Needed if there are several.
    kernel: Option<String>,
    /// The processor or target, such as gfx942. Needed if there are several.
    target: Option<String>,
    /// The member of an archive or library, if the kernel is in several.
    member: Option<String>,
    /// Opcodes or globs such as `v_mfma_*`; an instruction must match one.
    #[serde(default)]
    opcodes: Vec<String>,
    /// `scratch` finds spills on every processor.
    #[serde(default)]
    #[schemars(schema_with = "categories")]
    categories: Vec<Category>,
    /// Only the loop with this header, as amdgpu_flow_graph gives it.
    #[serde(rename = "loop")]
    in_loop: Option<usize>,
    /// Only the block with this id.
    block: Option<usize>,
    /// Only instructions from this address on.
    start_address: Option<u64>,
    /// Only instructions before this address.
    end_address: Option<u64>,
    /// Give each instruction its source line, from debug information.
    #[serde(default)]
    source: bool,
    /// Give the live vector registers at each instruction, and their peak.
    #[serde(default)]
    live: bool,
    cursor: Option<usize>,
    /// The most instructions to return, up to 200. The default is what fits in about 4,000 tokens.
    limit: Option<usize>,
}

fn categories(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
    let names = Category::ALL.map(Category::name);
    schemars::json_schema!({ "type": "array", "items": { "type": "string", "enum": names } })
}

fn run(call: &Call, arguments: &Arguments) -> Result<Value> {
    let path = call.resolve(&arguments.path)?;
    let survey = call.survey(&arguments.target, &arguments.member, &arguments.kernel);
    let lines = if arguments.source { SourceLines::Wanted } else { SourceLines::Unwanted };
    let list = || Listing::of(choose(&survey, &path, lines)?, &call.deadline);
    let listing = call.remember(&survey, &[&path], arguments.source, list)?;
    let paging = Paging { cursor: arguments.cursor, limit: arguments.limit };
    let page = listing.page(&Query {
        opcodes: &arguments.opcodes,
        categories: &arguments.categories,
        in_loop: arguments.in_loop,
        block: arguments.block,
        addresses: Some(
            arguments.start_address.unwrap_or(0)..arguments.end_address.unwrap_or(u64::MAX),
        )
        .filter(|_| arguments.start_address.or(arguments.end_address).is_some()),
        source: arguments.source,
        live: arguments.live,
        cursor: paging.start(),
        limit: Some(paging.most_records()),
    })?;
    paging.fit(page.total, |count, next_cursor| Page {
        instructions: page.instructions[..count].to_vec(),
        notes: page.notes.clone(),
        next_cursor,
        ..page
    })
}
