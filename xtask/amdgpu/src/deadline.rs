//! When to give up on an outside program.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// When a run of llvm-objdump is given up.
#[derive(Clone, Debug)]
pub struct Deadline {
    /// In seconds.
    pub timeout: u64,
    /// Set from another thread to end the run at once.
    pub cancelled: Arc<AtomicBool>,
}

impl Deadline {
    pub fn after(seconds: u64) -> Self {
        Self { timeout: seconds, cancelled: Arc::default() }
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
    }
}
