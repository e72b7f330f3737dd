//! The tools, a file each.

mod cfg;
mod diff;
mod find;
mod isa;
mod object;

use anyhow::{Context as _, Result};
use rmcp::model::{Tool, ToolAnnotations};
use rocsmith_amdgpu::name::Name;
use rocsmith_amdgpu::survey::Omissions;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::paging::few;
use crate::session::Call;

/// A tool as clients see it, and what answers it.
pub struct Entry {
    pub tool: Tool,
    pub run: fn(&Call, Value) -> Result<Value>,
}

pub fn all() -> Vec<Entry> {
    vec![object::entry(), isa::entry(), diff::entry(), cfg::entry(), find::entry()]
}

fn tool<Arguments: JsonSchema + 'static, Reply: JsonSchema + 'static>(
    name: &'static str,
    description: &'static str,
) -> Tool {
    Tool::new(name, description, serde_json::Map::new())
        .with_annotations(ToolAnnotations::new().read_only(true).open_world(false))
        .with_input_schema::<Arguments>()
        .with_output_schema::<Reply>()
}

fn parsed<T: DeserializeOwned>(arguments: Value) -> Result<T> {
    serde_path_to_error::deserialize(arguments).context("wrong arguments")
}

/// Sentences on what a survey left out. It fails if it read nothing at all, and says what is near a name
/// that no kernel has.
fn notes(
    mut omissions: Omissions,
    kernel: Option<&Name>,
    has_results: bool,
) -> Result<Vec<String>> {
    if !has_results && omissions.other_kernels.is_empty() && !omissions.failures.is_empty() {
        return Err(omissions.failures.swap_remove(0));
    }
    let mut notes =
        few([omissions.errors(), omissions.unread(), Vec::from_iter(omissions.bitcode())].concat());
    if let Some(name) = kernel.filter(|_| !has_results) {
        let help = name.help(omissions.other_kernels.iter().map(String::as_str));
        notes.push(format!("there is no kernel `{name}`; {help}"));
    }
    Ok(notes)
}
