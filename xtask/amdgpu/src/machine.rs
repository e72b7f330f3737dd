//! What a code object runs on, and the bytes of each of its kernels and functions.

use std::borrow::Cow;

use rocsmith_base::gpu::{Family, Processor};

use crate::code_object::{Code, Kernel};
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

/// The code of one kernel or device function, ready to decode.
#[derive(Clone, Debug)]
pub struct Body<'a> {
    pub name: String,
    pub role: Role,
    pub section: usize,
    pub address: u64,
    pub code: Cow<'a, [u8]>,
    pub wave_size: Option<u32>,
    is_sized: bool,
}

/// How some code is entered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Kernel { has_buffer_scratch: bool },
    Function,
}

impl Machine {
    pub fn of(found: &Found) -> Self {
        let header = found.bytes.first_chunk().copied().unwrap_or([0; 64]);
        Self { target: found.object.target.clone(), processor: found.object.processor, header }
    }

    pub fn family(&self) -> Option<Family> {
        self.processor.map(|processor| processor.family)
    }
}

impl<'a> Body<'a> {
    pub fn of_kernel(kernel: &Kernel<'a>) -> Option<Self> {
        let has_descriptor =
            kernel.allocated.is_some_and(|allocated| allocated.has_scratch_descriptor);
        let role = Role::Kernel { has_buffer_scratch: has_descriptor && kernel.uses_scratch() };
        let wave_size = kernel.allocated.map(|allocated| allocated.wave_size);
        Some(Self::new(kernel.name(), role, kernel.code?, wave_size))
    }

    /// A function has no descriptor, and runs with the wave size of the object's kernels.
    pub fn of_function(name: &str, code: Code<'a>, kernels: &[Kernel]) -> Self {
        let wave_size = kernels.iter().find_map(|kernel| Some(kernel.allocated?.wave_size));
        Self::new(name, Role::Function, code, wave_size)
    }

    fn new(name: &str, role: Role, code: Code<'a>, wave_size: Option<u32>) -> Self {
        let Code { section, address, bytes, is_sized } = code;
        Self {
            name: name.to_owned(),
            role,
            section,
            address,
            code: bytes.into(),
            wave_size,
            is_sized,
        }
    }

    pub fn into_owned(self) -> Body<'static> {
        Body { code: self.code.into_owned().into(), ..self }
    }

    /// The address of an offset from its start.
    pub fn address_of(&self, offset: impl Into<i64>) -> u64 {
        self.address.wrapping_add_signed(offset.into())
    }

    /// How many of the instructions are its own, and not filler after it.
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
