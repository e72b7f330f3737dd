//! `inspect`: the facts of AMDGPU binaries. It never runs or loads their code.

mod calls;
pub mod code_object;
pub mod compare;
pub mod container;
pub mod deadline;
pub mod decode;
mod disassembly;
pub mod facts;
pub mod graph;
mod image;
pub mod isa;
pub mod kernel;
pub mod listing;
pub mod liveness;
mod machine;
mod metadata;
pub mod name;
mod objdump;
pub mod occupancy;
pub mod opcodes;
pub mod order;
pub mod report;
mod routine;
pub mod search;
pub mod source;
pub mod spills;
pub mod survey;
