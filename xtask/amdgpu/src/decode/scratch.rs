//! Scratch accesses on the processors that make them with `buffer_*`, through a descriptor in SGPRs.

use rocsmith_base::gpu::Family;

use super::encoding::{Scalar, bits, scalar};
use super::{Category, Instruction, Kind};
use crate::machine::{Body, Role};

const MUBUF: u32 = 0x38;

/// The first of the four SGPRs that describe scratch memory.
#[derive(Clone, Copy)]
pub struct Descriptor(u32);

impl Descriptor {
    /// A function is always given it in `s[0:3]`. A kernel starts with it there, and either adds its
    /// wave's offset in place or first moves it away.
    pub fn of(family: Family, body: &Body, instructions: &[Instruction]) -> Option<Self> {
        let move_pair = match family {
            Family::Gfx8 | Family::Gfx9 | Family::Gfx90a => 1,
            Family::Gfx10_1 | Family::Gfx10_3 => 4,
            _ => return None,
        };
        match body.role {
            Role::Function => return Some(Self(0)),
            Role::Kernel { has_buffer_scratch: false } => return None,
            Role::Kernel { has_buffer_scratch: true } => {}
        }
        let scalars = instructions.iter().filter(|one| one.kind == Kind::Plain(Category::Salu));
        for word in scalars.map(|instruction| instruction.word(&body.code, 0)) {
            let (encoding, opcode, _) = scalar(word);
            match (encoding, bits(word, 22, 16), bits(word, 7, 0)) {
                (Scalar::Sop1, moved_to, 0) if opcode == move_pair => return Some(Self(moved_to)),
                (Scalar::Sop2, 0, 0) if opcode == 0 => break,
                _ => {}
            }
        }
        Some(Self(0))
    }

    /// Gives the instruction the category `scratch` if it goes through this descriptor.
    pub fn mark(self, code: &[u8], instruction: &mut Instruction) {
        let (low, high) = (instruction.word(code, 0), instruction.word(code, 1));
        // Cache control has no descriptor, and would seem to name `s[0:3]`.
        let is_load_or_store = matches!(bits(low, 24, 18), 0x08..=0x27);
        if instruction.kind == Kind::Plain(Category::Vmem)
            && bits(low, 31, 26) == MUBUF
            && is_load_or_store
            && 4 * bits(high, 20, 16) == self.0
        {
            instruction.kind = Kind::Plain(Category::Scratch);
        }
    }
}
