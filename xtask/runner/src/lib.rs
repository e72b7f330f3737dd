//! Builds, validates and times GEMM kernels, and picks their winners.
//!
//! It knows nothing of flags or terminals. Remarks go to `log`, and progress to a callback.

mod build;
pub mod client;
mod compiler;
pub mod data;
mod disk;
pub mod input;
mod key;
mod library;
pub mod logic;
pub mod permutation;
pub mod report;
pub mod run;
mod search;
pub mod shard;
mod step;
mod step_cache;
pub mod tune;
