//! Compiles ROCm library configs and schemas to typed Rust, from a build script.
//!
//! [`compile`] checks a project as `rocsmith check` does, so a wrong config fails `cargo build`.

mod build;
mod hipdnn;
mod metrics;
#[cfg(feature = "planus")]
mod schemas;

pub use build::{Compiled, compile};
