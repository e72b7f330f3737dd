//! The metadata note: what a code object claims about its kernels.
//!
//! Hand-written assembly leaves most keys out, and a missing key is unknown rather than zero.

use anyhow::{Context as _, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Real notes nest five deep.
const MAX_DEPTH: usize = 32;

/// What the note says of one kernel.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct Claims {
    #[serde(rename = ".name")]
    pub name: String,
    /// The descriptor's symbol.
    #[serde(rename = ".symbol")]
    pub symbol: Option<String>,
    #[serde(rename = ".args", default)]
    pub arguments: Vec<Argument>,
    #[serde(rename = ".kernarg_segment_size")]
    pub kernarg_bytes: Option<u32>,
    #[serde(rename = ".group_segment_fixed_size")]
    pub lds_bytes: Option<u32>,
    /// Per work-item.
    #[serde(rename = ".private_segment_fixed_size")]
    pub scratch_bytes: Option<u32>,
    /// Whether it needs more scratch than that: it recurses, calls through a pointer or uses `alloca`.
    #[serde(rename = ".uses_dynamic_stack", default)]
    pub has_dynamic_stack: bool,
    /// Where the register file is unified, clang counts the AGPRs in too.
    #[serde(rename = ".vgpr_count")]
    pub vgprs: Option<u32>,
    #[serde(rename = ".agpr_count")]
    pub agprs: Option<u32>,
    #[serde(rename = ".sgpr_count")]
    pub sgprs: Option<u32>,
    #[serde(rename = ".vgpr_spill_count")]
    pub vgpr_spills: Option<u32>,
    #[serde(rename = ".sgpr_spill_count")]
    pub sgpr_spills: Option<u32>,
    #[serde(rename = ".wavefront_size")]
    pub wave_size: Option<u32>,
    #[serde(rename = ".max_flat_workgroup_size")]
    pub max_work_group_size: Option<u32>,
    #[serde(rename = ".reqd_workgroup_size")]
    pub required_work_group_size: Option<[u32; 3]>,
}

/// What the note says of one argument.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Argument {
    #[serde(alias = ".name")]
    pub name: Option<String>,
    #[serde(alias = ".offset")]
    pub offset: u32,
    #[serde(alias = ".size")]
    pub size: u32,
    /// Such as `by_value`, `global_buffer` or `hidden_block_count_x`.
    #[serde(alias = ".value_kind")]
    pub kind: String,
    #[serde(alias = ".value_type")]
    pub value_type: Option<String>,
    #[serde(alias = ".address_space")]
    pub address_space: Option<String>,
}

impl Argument {
    /// Whether the runtime supplies it, rather than the caller.
    pub fn is_hidden(&self) -> bool {
        self.kind.starts_with("hidden_")
    }
}

impl Claims {
    /// The work-items that each work-group must have.
    pub fn required_size(&self) -> Option<u32> {
        let [x, y, z] = self.required_work_group_size?;
        x.checked_mul(y)?.checked_mul(z).filter(|&size| size > 0)
    }

    /// The work-items of a work-group: as required, or else the most that are allowed.
    pub fn work_group_size(&self) -> Option<u32> {
        self.required_size().or(self.max_work_group_size)
    }
}

/// The kernels of one note, which is a MessagePack map.
pub fn parse(note: &[u8]) -> Result<Vec<Claims>> {
    #[derive(Deserialize)]
    struct Note {
        #[serde(rename = "amdhsa.kernels", default)]
        kernels: Vec<Claims>,
    }
    let mut reader = rmp_serde::Deserializer::from_read_ref(note);
    reader.set_max_depth(MAX_DEPTH);
    Ok(Note::deserialize(&mut reader).context("its metadata note is damaged")?.kernels)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_missing_key_is_unknown_and_an_unknown_key_is_passed_over() {
        let kernel = json!({ ".name": "k", ".vgpr_count": 12, ".cluster_dims": [1, 2, 1] });
        let note = rmp_serde::to_vec(&json!({ "amdhsa.kernels": [kernel] })).unwrap();
        let claims = parse(&note).unwrap().remove(0);
        assert_eq!((claims.vgprs, claims.agprs, claims.vgpr_spills), (Some(12), None, None));
        assert!(parse(&note[..note.len() - 1]).is_err());
    }

    #[test]
    fn deep_nesting_and_false_lengths_are_errors() {
        assert!(parse(&[&[0x81, 0xa1, b'x'][..], &[0x91; 100_000]].concat()).is_err());
        assert!(parse(b"\x81\xaeamdhsa.kernels\xdd\xff\xff\xff\xff").is_err());
    }
}
