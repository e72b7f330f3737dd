//! `inspect`: the facts of AMDGPU binaries. It never runs or loads their code.

pub mod code_object;
mod commands;
mod compare;
mod container;
mod decode;
mod facts;
mod graph;
mod image;
mod kernel;
mod listing;
mod mcp;
pub mod metadata;
mod objdump;
pub mod occupancy;

pub use commands::{Command, run};
