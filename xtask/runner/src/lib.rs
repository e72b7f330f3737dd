//! Builds, validates and times GEMM kernels, and picks their winners.
//!
//! It parses no flags and prints nothing. Remarks go to `log`, and progress to a callback.

mod attempt;
mod baseline;
mod build;
mod candidate;
pub mod client;
mod compiler;
mod data;
mod disk;
mod fastest;
mod idle;
pub mod input;
mod key;
mod ledger;
mod library;
pub mod logic;
pub mod out_dir;
mod own_helpers;
pub mod permutation;
pub mod report;
pub mod run;
mod search;
pub mod shard;
mod step;
mod step_cache;
mod tensile;
pub mod tune;
pub mod verify;
mod writer;
