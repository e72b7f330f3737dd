//! What a session and its worker process say to each other.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::results::Cell;

/// Starts each line of an answer, which sets it apart from what a kernel or a runtime prints.
pub const MARK: &str = "rocsmith-worker ";

/// A solution for a worker to run.
#[derive(Serialize, Deserialize)]
pub struct Request {
    pub solution: usize,
    /// The code object, or its build for the host.
    pub module: PathBuf,
}

/// A line of a worker's reply.
#[derive(Serialize, Deserialize)]
pub enum Answer {
    /// What is about to run, to name if the process then dies. It also shows that it is alive.
    Starting(String),
    Done(Vec<Cell>),
    Failed(String),
}
