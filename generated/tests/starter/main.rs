//! The starter project as Rust. One program, so that its two slow tests run side by side.

mod hipdnn;
mod metrics;
