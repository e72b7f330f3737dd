//! A code object with its decoder, and each kernel's code.

use std::borrow::Cow;

use rocsmith_base::gpu::Processor;

use crate::code_object::Kernel;
use crate::container::Found;
use crate::decode::Instruction;

/// What a code object runs on.
#[derive(Clone, Debug)]
pub struct Machine {
    pub target: String,
    pub processor: Option<&'static Processor>,
    /// The ELF header, which is how LLVM is told the same.
    pub header: [u8; 64],
}

/// One kernel's code, ready to decode.
#[derive(Clone, Debug)]
pub struct Body<'a> {
    pub address: u64,
    pub code: Cow<'a, [u8]>,
    pub wave_size: Option<u32>,
    pub(super) is_sized: bool,
}

impl Machine {
    pub fn of(found: &Found) -> Self {
        let header = found.bytes.first_chunk().copied().unwrap_or([0; 64]);
        Self { target: found.object.target.clone(), processor: found.object.processor, header }
    }
}

impl<'a> Body<'a> {
    pub fn of(kernel: &Kernel<'a>) -> Option<Self> {
        let code = kernel.code?;
        Some(Self {
            address: code.address,
            code: code.bytes.into(),
            wave_size: kernel.allocated.map(|allocated| allocated.wave_size),
            is_sized: code.is_sized,
        })
    }

    /// How many of the instructions are the kernel's own, and not filler after it.
    pub(crate) fn unpadded(
        &self,
        instructions: impl DoubleEndedIterator<Item = Instruction> + ExactSizeIterator,
    ) -> usize {
        instructions.len()
            - instructions
                .rev()
                .take_while(|last| !self.is_sized && last.is_filler(&self.code))
                .count()
    }
}
