//! The starter project as Rust.

mod hipdnn;
mod metrics;
mod misuse;
