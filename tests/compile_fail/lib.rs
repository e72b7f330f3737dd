//! The starter project as Rust, for the cases that must not compile.
//!
//! trybuild builds every dependency afresh, which for `generated` would be all of codegen. So this
//! crate has the source that `generated` already holds, and none of its build script.

#[cfg(trybuild)]
include!(env!("STARTER_RUST"));
