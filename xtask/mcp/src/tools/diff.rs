//! `amdgpu_object_diff`: two builds kernel by kernel.

use std::path::PathBuf;

use anyhow::{Error, Result};
use rocsmith_amdgpu::compare::{self, Build, Gate, Options, compare};
use rocsmith_amdgpu::occupancy::Launch;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Entry, parsed, tool};
use crate::paging::{Paging, few};
use crate::session::Call;

pub fn entry() -> Entry {
    let description = "Compare two builds kernel by kernel: registers, spills, LDS, occupancy, instruction counts, code and arguments.";
    Entry {
        tool: tool::<Arguments, Reply>("amdgpu_object_diff", description),
        run: |call, arguments| run(call, &parsed(arguments)?),
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct Arguments {
    /// The earlier build: a file, a folder, or a .json report of `rocsmith inspect object`.
    before: PathBuf,
    /// The later build.
    after: PathBuf,
    /// Only code that runs on this processor or target, such as gfx942.
    target: Option<String>,
    /// Only kernels with this name, or that match this glob.
    kernel: Option<String>,
    /// Gates such as `spills`, `scratch`, `occupancy`, `removed` or `vgprs=128`. Failures come first.
    #[serde(default)]
    fail_on: Vec<String>,
    /// Give each changed kernel a unified diff of its instructions, cut at 4,096 bytes.
    #[serde(default)]
    instructions: bool,
    cursor: Option<usize>,
    /// The most kernels to return, up to 200. The default is what fits in about 4,000 tokens.
    limit: Option<usize>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Reply<'a> {
    kernels: &'a [compare::Entry],
    /// The kernels on all pages.
    total: usize,
    unchanged: usize,
    /// Whether every gate passed.
    passed: bool,
    notes: &'a [String],
    next_cursor: Option<usize>,
}

fn run(call: &Call, arguments: &Arguments) -> Result<Value> {
    let (before, after) = (call.resolve(&arguments.before)?, call.resolve(&arguments.after)?);
    let survey = call.survey(&arguments.target, &None, &arguments.kernel);
    let gates = arguments.fail_on.iter().map(|gate| gate.parse().map_err(Error::msg));
    let gates: Vec<Gate> = gates.collect::<Result<_>>()?;
    let comparison =
        call.remember(&survey, &[&before, &after], (&gates, arguments.instructions), || {
            let read = |path| Build::read(&survey, path, Launch::default());
            let options = Options {
                gates: &gates,
                only_failures: false,
                instructions: arguments.instructions,
            };
            compare(&survey, [&read(&before)?, &read(&after)?], &options)
        })?;
    let notes = few(comparison.obstacles.iter().chain(&comparison.warnings).cloned().collect());
    let paging = Paging { cursor: arguments.cursor, limit: arguments.limit };
    paging.of(&comparison.kernels, |kernels, next_cursor| Reply {
        kernels,
        total: comparison.kernels.len(),
        unchanged: comparison.unchanged,
        passed: comparison.passed,
        notes: &notes,
        next_cursor,
    })
}
