//! Categories of instructions, and counts of them.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The unit of the GPU that an instruction keeps busy.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum Category {
    Matrix,
    Valu,
    Salu,
    Smem,
    Vmem,
    Lds,
    Scratch,
    Branch,
    Wait,
    Other,
}

impl Category {
    pub const ALL: [Self; 10] = [
        Self::Matrix,
        Self::Valu,
        Self::Salu,
        Self::Smem,
        Self::Vmem,
        Self::Lds,
        Self::Scratch,
        Self::Branch,
        Self::Wait,
        Self::Other,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Matrix => "matrix",
            Self::Valu => "valu",
            Self::Salu => "salu",
            Self::Smem => "smem",
            Self::Vmem => "vmem",
            Self::Lds => "lds",
            Self::Scratch => "scratch",
            Self::Branch => "branch",
            Self::Wait => "wait",
            Self::Other => "other",
        }
    }

    pub fn named(name: String) -> Result<Self, String> {
        Self::ALL.into_iter().find(|category| category.name() == name).ok_or(name)
    }
}

impl fmt::Display for Category {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
