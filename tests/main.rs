//! End-to-end tests: the `rocsmith` program, run as a user runs it.
//!
//! A test that needs more than Rust is `#[ignore = "needs …"]`, and one that needs the corpus has
//! `corpus` in its path, which is how `cargo xtask test` leaves it out.

mod adoption;
mod bench;
mod cli;
mod hipdnn;
mod inspect;
mod manual;
mod metrics;
mod stored;
mod support;
