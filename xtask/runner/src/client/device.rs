//! What a worker needs of the thing that runs kernels.

use std::path::Path;

use anyhow::Result;

use crate::library::Solution;

/// Something that runs kernels.
pub trait Device {
    /// `copy` tells apart allocations that hold the same tensor.
    fn allocate(&self, bytes: usize, copy: usize) -> Result<Box<dyn Memory>>;

    /// Makes a solution's kernels the ones to launch, in place of the last one's.
    fn load(&mut self, solution: &Solution, module: &Path) -> Result<()>;

    /// Starts a kernel, and may return before it has run.
    fn launch(&self, entry: &str, work_groups: u32, threads: u32, arguments: &[u8]) -> Result<()>;

    fn flush_instruction_cache(&self) -> Result<()>;

    /// The microseconds that the launches of `work` take, once they have all run.
    fn time(&self, work: &mut dyn FnMut() -> Result<()>) -> Result<f64>;
}

/// A buffer on a device, freed when dropped.
pub trait Memory {
    fn address(&self) -> u64;
    fn write(&self, bytes: &[u8]) -> Result<()>;
    fn read(&self, bytes: &mut [u8]) -> Result<()>;
    fn zero(&self) -> Result<()>;
}
