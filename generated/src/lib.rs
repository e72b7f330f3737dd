//! The project's configs and schemas as typed Rust. It builds only if they have no errors.

include!(concat!(env!("OUT_DIR"), "/project.rs"));
