//! `inspect`: the facts of AMDGPU binaries.

pub mod code_object;
mod image;
pub mod metadata;
pub mod occupancy;
