//! The project's configs and schemas as typed Rust. It builds only if they pass `rocsmith check`.

include!(concat!(env!("OUT_DIR"), "/project.rs"));
