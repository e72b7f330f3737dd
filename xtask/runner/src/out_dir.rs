//! The folders of a run's OUT_DIR, under Tensile's names.

use std::path::Path;

/// Each group's kernels and working files.
pub const PROBLEMS: &str = "1_BenchmarkProblems";
/// Each finished group's times.
pub const DATA: &str = "2_BenchmarkData";
/// The winners.
pub const LOGIC: &str = "3_LibraryLogic";

/// Whether a run has written here, finished or not.
pub fn is_of_run(folder: &Path) -> bool {
    [PROBLEMS, DATA].iter().any(|inside| folder.join(inside).is_dir())
}
