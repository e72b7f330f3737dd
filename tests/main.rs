//! End-to-end tests: the `rocsmith` program, run as a user runs it.
//!
//! A test that needs more than Rust says so with `#[ignore = "needs …"]`, which is how
//! `cargo xtask test` chooses those that it can run.

mod adoption;
mod bench;
mod cli;
mod hipdnn;
mod inspect;
mod manual;
mod metrics;
mod released;
mod stored;
mod support;
mod writes;
mod yaml;
