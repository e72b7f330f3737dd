//! `inspect`: the facts of AMDGPU binaries. It never runs or loads their code.

pub mod code_object;
pub mod compare;
pub mod container;
pub mod decode;
pub mod facts;
pub mod graph;
pub mod image;
pub mod kernel;
pub mod listing;
pub mod metadata;
pub mod objdump;
pub mod occupancy;
