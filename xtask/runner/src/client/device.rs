//! What a worker needs of the thing that runs kernels.

use std::path::Path;

use anyhow::Result;

use crate::library::Solution;

pub trait Device {
    /// `copy` tells apart allocations that hold the same tensor.
    fn allocate(&self, bytes: usize, copy: usize) -> Result<Box<dyn Memory>>;

    /// Makes a solution's kernels the ones to launch, in place of the last one's.
    fn load(&mut self, solution: &Solution, module: &Path) -> Result<()>;

    /// It may return before the kernel has run.
    fn launch(&self, entry: &str, work_groups: u32, threads: u32, arguments: &[u8]) -> Result<()>;

    fn flush_instruction_cache(&self) -> Result<()>;

    /// The microseconds that the launches of `work` take, once they have all run.
    fn time(&self, work: &mut dyn FnMut() -> Result<()>) -> Result<f64>;
}

/// It is freed when dropped.
pub trait Memory {
    fn address(&self) -> u64;
    fn write(&self, bytes: &[u8]) -> Result<()>;
    fn read(&self, bytes: &mut [u8]) -> Result<()>;
    fn zero(&self) -> Result<()>;
}
