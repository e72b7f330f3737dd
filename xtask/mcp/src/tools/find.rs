//! `amdgpu_opcode_search`: the kernels that use an opcode.

use std::cmp::Reverse;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use rocsmith_amdgpu::opcodes::Opcodes;
use rocsmith_amdgpu::search::{Hit, find};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Entry, notes, parsed, tool};
use crate::paging::Paging;
use crate::session::Call;

pub fn entry() -> Entry {
    let description =
        "List the kernels of a file or folder that use an opcode, those with the most uses first.";
    Entry {
        tool: tool::<Arguments, Reply>("amdgpu_opcode_search", description),
        run: |call, arguments| run(call, &parsed(arguments)?),
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Arguments {
    /// The file or folder to search.
    path: PathBuf,
    /// Opcodes or globs such as `v_mfma_*`; an instruction must match one.
    opcodes: Vec<String>,
    /// Only code that runs on this processor or target, such as gfx942.
    target: Option<String>,
    /// Only kernels with this name, or that match this glob.
    kernel: Option<String>,
    cursor: Option<usize>,
    /// The most kernels to return, up to 200. The default is what fits in about 4,000 tokens.
    limit: Option<usize>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Reply<'a> {
    kernels: &'a [Hit],
    /// The matches on all pages.
    total: usize,
    /// How many kernels were looked at.
    searched: usize,
    notes: &'a [String],
    next_cursor: Option<usize>,
}

fn run(call: &Call, arguments: &Arguments) -> Result<Value> {
    ensure!(!arguments.opcodes.is_empty(), "`opcodes` is empty; name one, such as `v_exp_f32`");
    let (path, opcodes) = (call.resolve(&arguments.path)?, Opcodes::new(&arguments.opcodes)?);
    let survey = call.survey(&arguments.target, &None, &arguments.kernel);
    let (hits, notes) = &*call.remember(&survey, &[&path], &arguments.opcodes, || {
        let (mut hits, omissions) = find(&survey, std::slice::from_ref(&path), &opcodes);
        hits.kernels.sort_by_key(|hit| Reverse(hit.count.saturating_add(hit.callee_count)));
        let notes =
            [notes(omissions, survey.kernel.as_ref(), hits.searched > 0)?, hits.notes(&opcodes)]
                .concat();
        Ok((hits, notes))
    })?;
    let (total, searched) = (hits.kernels.len(), hits.searched);
    let paging = Paging { cursor: arguments.cursor, limit: arguments.limit };
    paging.of(&hits.kernels, |kernels, next_cursor| Reply {
        kernels,
        total,
        searched,
        notes,
        next_cursor,
    })
}
