//! The emulator as a device: a kernel's machine code, run on the CPU.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use anyhow::{Context as _, Result, anyhow};
use rocsmith_amdgpu::code_object::CodeObject;
use rocsmith_base::gpu::{Family, Processor};
use rocsmith_emulator::{self as emulator, Counts, Launch, Program};

use super::device::{Code, Device, Memory, Module};

/// Far more instructions than a wave of any GEMM that is worth emulating runs.
pub const STEP_LIMIT: u64 = 5_000_000;

/// The emulator as a device.
pub struct Emulator(Rc<State>);

struct State {
    memory: RefCell<emulator::Memory>,
    counts: Cell<Counts>,
    step_limit: u64,
}

struct Loaded {
    state: Rc<State>,
    program: Arc<Program>,
}

struct Buffer {
    state: Rc<State>,
    address: u64,
    bytes: usize,
}

impl Emulator {
    pub fn new(step_limit: u64) -> Self {
        Self(Rc::new(State { memory: RefCell::default(), counts: Cell::default(), step_limit }))
    }
}

impl Device for Emulator {
    fn allocate(&self, bytes: usize, _copy: usize) -> Result<Box<dyn Memory>> {
        let address = self.0.memory.borrow_mut().allocate(bytes)?;
        Ok(Box::new(Buffer { state: self.0.clone(), address, bytes }))
    }

    fn load(&self, code: &Code) -> Result<Rc<dyn Module>> {
        let load = || Program::load(&code.bytes, &CodeObject::parse(&code.bytes)?);
        let program =
            code.program.get_or_init(|| load().map(Arc::new).map_err(|why| format!("{why:#}")));
        let program =
            program.clone().map_err(|why| anyhow!("cannot load {}: {why}", code.path.display()))?;
        Ok(Rc::new(Loaded { state: self.0.clone(), program }))
    }

    /// The emulator has no instruction cache.
    fn flush_instruction_cache(&self) -> Result<()> {
        Ok(())
    }

    fn time(&self, work: &mut dyn FnMut() -> Result<()>) -> Result<Option<f64>> {
        work().map(|()| None)
    }

    fn take_counts(&self) -> Option<Counts> {
        Some(self.0.counts.take())
    }
}

impl Module for Loaded {
    fn launch(&self, entry: &str, grid: [u32; 3], threads: u32, arguments: &[u8]) -> Result<()> {
        let State { memory, counts, step_limit } = &*self.state;
        let launch = Launch {
            kernel: entry,
            grid,
            threads: [threads, 1, 1],
            arguments,
            step_limit: *step_limit,
        };
        let mut total = counts.get();
        total += emulator::run(&self.program, &mut memory.borrow_mut(), launch)?;
        counts.set(total);
        Ok(())
    }
}

impl Buffer {
    fn with<T>(&self, length: usize, work: impl FnOnce(&mut [u8]) -> T) -> Result<T> {
        let mut memory = self.state.memory.borrow_mut();
        Ok(work(memory.bytes_mut(self.address, length).context("a copy overruns its buffer")?))
    }
}

impl Memory for Buffer {
    fn address(&self) -> u64 {
        self.address
    }

    fn write(&self, bytes: &[u8]) -> Result<()> {
        self.with(bytes.len(), |contents| contents.copy_from_slice(bytes))
    }

    fn read(&self, bytes: &mut [u8]) -> Result<()> {
        self.with(bytes.len(), |contents| bytes.copy_from_slice(contents))
    }

    fn zero(&self) -> Result<()> {
        self.with(self.bytes, |contents| contents.fill(0))
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        self.state.memory.borrow_mut().free(self.address);
    }
}

/// Why the emulator cannot run a processor's code.
pub fn obstacle(processor: &str) -> Option<String> {
    let is_emulated =
        Processor::named(processor).is_ok_and(|known| Program::supports(known.family));
    (!is_emulated)
        .then(|| format!("the emulator runs gfx90a, gfx942 and gfx950, and not {processor}"))
}

/// The compute units of the usual GPU with this processor, which some kernels take as an argument.
pub fn compute_units_of(processor: &str) -> u32 {
    match Processor::named(processor).map(|processor| processor.family) {
        Ok(Family::Gfx942) => 304,
        Ok(Family::Gfx950) => 256,
        _ => 104,
    }
}
