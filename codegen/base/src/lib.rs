//! What every job stands on: sources, diagnostics, a project's files, YAML and the GPU table.
//!
//! It knows no job's format. It writes no file, starts no process and prints nothing.

pub mod baseline;
pub mod cursor;
pub mod damage;
pub mod diagnostic;
pub mod digest;
pub mod files;
pub mod fix;
pub mod gpu;
pub mod json;
pub mod lex;
pub mod limits;
pub mod sheet;
pub mod source;
pub mod suggest;
pub mod text;
pub mod version;
pub mod yaml;
