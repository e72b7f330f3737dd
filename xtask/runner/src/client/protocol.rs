//! What a session and its worker process say to each other.

use std::io::{self, Write as _};
use std::path::PathBuf;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::results::Cell;

/// Starts each line of an answer, which sets it apart from what a kernel or a runtime prints.
pub const MARK: &str = "rocsmith-worker ";

/// A solution for a worker to run.
#[derive(Serialize, Deserialize)]
pub struct Request {
    /// A position among the library's solutions, which its baseline follows.
    pub solution: usize,
    /// The code object, or its build for the host.
    pub module: PathBuf,
    /// A worker keeps a round's tensors until it is asked for another round.
    pub round: usize,
    pub rows: Vec<usize>,
    pub job: Job,
}

/// What to do on each row.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Job {
    /// Validate and time, as the config asks.
    Measure,
    /// Validate so many elements of a winner.
    Confirm(i64),
}

/// A line of a worker's reply.
#[derive(Serialize, Deserialize)]
pub enum Answer {
    /// What is about to run, to name if the process then dies. It also shows that it is alive.
    Starting(String),
    Done(Vec<Cell>),
    Failed(String),
}

impl Answer {
    pub fn send(&self) -> Result<()> {
        // The session may be gone, and this worker then ends with its input.
        let _ = writeln!(io::stdout(), "\n{MARK}{}", serde_json::to_string(self)?);
        Ok(())
    }
}
