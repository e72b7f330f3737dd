//! How a library lets its caller show progress.

/// Begins a task of so many steps. The result is called after each step, and dropped at the end.
pub type Progress = fn(task: &'static str, steps: usize) -> Box<dyn Fn() + Sync>;
