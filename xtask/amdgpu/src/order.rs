//! The orders in which kernels can be listed, the worst first.

use std::cmp::Reverse;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::facts::KernelFacts;

/// What kernels are sorted by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(inline)]
pub enum Order {
    Name,
    Vgprs,
    Agprs,
    Sgprs,
    Spills,
    Lds,
    Scratch,
    Occupancy,
    Instructions,
}

impl Order {
    pub const NAMES: [&str; 9] = [
        "name",
        "vgprs",
        "agprs",
        "sgprs",
        "spills",
        "lds",
        "scratch",
        "occupancy",
        "instructions",
    ];

    pub fn named(name: String) -> Result<Self, serde_json::Error> {
        serde_json::from_value(name.into())
    }

    /// A kernel whose value is unknown comes last, and equals are in order of name.
    pub fn key(self, kernel: &KernelFacts) -> impl Ord {
        let badness = match self {
            Self::Name => None,
            Self::Vgprs => kernel.vgprs,
            Self::Agprs => kernel.agprs,
            Self::Sgprs => kernel.sgprs,
            Self::Spills => kernel
                .spills()
                .map(|own| own.saturating_add(kernel.callee_scratch_instructions.unwrap_or(0))),
            Self::Lds => kernel.lds_bytes,
            Self::Scratch if kernel.dynamic_stack => Some(u32::MAX),
            Self::Scratch => kernel.scratch_bytes,
            Self::Occupancy => kernel.occupancy.map(|waves| u32::MAX - waves),
            Self::Instructions => kernel.instructions.map(|counts| counts.total),
        };
        (Reverse(badness), &kernel.demangled_name)
    }
}
