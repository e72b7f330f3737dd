//! Telling a kernel's failure from the run's.

/// What a step gives for one kernel, or why that kernel cannot have it. The run goes on either way,
/// unlike after an `anyhow::Error`.
pub type Attempt<T> = Result<T, String>;
