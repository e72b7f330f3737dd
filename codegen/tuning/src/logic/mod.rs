//! The files that hold solutions: library logic, in both forms, and a step's solutions.
//!
//! [`LogicFile`] is the one reader of library logic. [`check`], [`merge`] and [`diff`] work on it
//! as it is written, and [`read_pool`] and [`read_records`] turn it into values.

pub mod check;
mod data;
pub mod diff;
mod file;
pub mod merge;
mod names;
mod origin;
mod problem;
mod solution;
mod stored;

use std::path::Path;

pub use self::file::{LogicFile, POSITIONS};
pub(crate) use self::names::schedule_name;
pub use self::origin::{BANNER, FORMAT, Kernels, MARK, Origin, Times, require_known_format};
pub(crate) use self::stored::overrides;
pub use self::stored::{Logic, Solutions, Winner, read_pool, read_records, read_solutions};

pub const MAX_BYTES: u64 = 512 << 20;

/// Whether a file in a folder of logic is one, going by its ending as Tensile does.
pub fn is_logic_file(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("yaml"))
}
