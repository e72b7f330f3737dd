//! Instruction boundaries, categories and control flow, from the encodings alone.

mod category;
mod gcn;
mod rdna;

use std::ops::Range;

pub use category::{Category, Counts};
use rocsmith_base::gpu::{Family, Processor};

/// A source operand with this number is followed by a 32-bit constant.
const LITERAL: u32 = 255;
/// `s_nop 0`, `s_code_end` and zero, which fill the space between functions.
const FILLERS: [u32; 3] = [0xbf80_0000, 0xbf9f_0000, 0];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Instruction {
    /// In bytes from the start of the kernel.
    pub offset: u32,
    pub words: u8,
    pub kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Plain(Category),
    /// To the target in its low 16 bits, always.
    Jump,
    /// To the target in its low 16 bits, or on to the next instruction.
    Branch,
    /// To an address in a register, never to come back.
    Indirect,
    End,
    Undecodable,
}

impl Kind {
    pub fn category(self) -> Category {
        match self {
            Self::Plain(category) => category,
            Self::Jump | Self::Branch | Self::Indirect => Category::Branch,
            Self::End | Self::Undecodable => Category::Other,
        }
    }
}

impl Instruction {
    pub fn bytes(self) -> Range<usize> {
        self.offset as usize..self.offset as usize + 4 * usize::from(self.words)
    }

    /// The offset that a jump or a branch leads to, which may lie outside the kernel.
    pub fn target(self, code: &[u8]) -> Option<i64> {
        let distance = i16::from_le_bytes(*code.get(self.bytes())?.first_chunk()?);
        matches!(self.kind, Kind::Jump | Kind::Branch)
            .then(|| i64::from(self.offset) + 4 + 4 * i64::from(distance))
    }

    pub fn is_filler(self, code: &[u8]) -> bool {
        FILLERS.iter().any(|filler| code.get(self.bytes()) == Some(&filler.to_le_bytes()))
    }
}

/// `None` for a processor whose encodings only LLVM knows.
pub fn decode(processor: Option<&Processor>, code: &[u8]) -> Option<Vec<Instruction>> {
    let family = processor?.family;
    let step = match family {
        Family::Gfx8 | Family::Gfx1250 => return None,
        Family::Gfx9 | Family::Gfx90a | Family::Gfx942 | Family::Gfx950 => gcn::step,
        Family::Gfx10_1 | Family::Gfx10_3 | Family::Gfx11 | Family::Gfx12 => rdna::step,
    };
    let words = code.as_chunks::<4>().0;
    let word = |index: usize| words.get(index).map_or(0, |&bytes| u32::from_le_bytes(bytes));
    let (mut instructions, mut at) = (Vec::with_capacity(words.len() * 2 / 3), 0);
    while at * 4 < code.len() {
        let (length, kind) = step(family, word(at), word(at + 1));
        let (length, kind) = if at + usize::from(length) <= words.len() {
            (length, kind)
        } else {
            (1, Kind::Undecodable)
        };
        instructions.push(Instruction { offset: at as u32 * 4, words: length, kind });
        at += usize::from(length);
    }
    Some(instructions)
}

/// Bits `high` down to `low`, as the ISA manuals number them.
fn bits(word: u32, high: u32, low: u32) -> u32 {
    word >> low & ((2 << (high - low)) - 1)
}

/// The five scalar encodings, which every generation lays out alike.
enum Scalar {
    Sopp,
    Sopc,
    Sop1,
    Sopk,
    Sop2,
}

/// The encoding, its opcode, and whether one of its sources is a literal.
fn scalar(word: u32) -> (Scalar, u32, bool) {
    let (first, second) = (bits(word, 7, 0) == LITERAL, bits(word, 15, 8) == LITERAL);
    match bits(word, 29, 23) {
        0x7f => (Scalar::Sopp, bits(word, 22, 16), false),
        0x7e => (Scalar::Sopc, bits(word, 22, 16), first || second),
        0x7d => (Scalar::Sop1, bits(word, 15, 8), first),
        0x60.. => (Scalar::Sopk, bits(word, 27, 23), false),
        opcode => (Scalar::Sop2, opcode, first || second),
    }
}

/// The program-control opcodes of gfx9 and gfx10.
fn classic_control(opcode: u32) -> Kind {
    match opcode {
        1 | 27 | 30 => Kind::End,
        2 => Kind::Jump,
        4..=9 | 23..=26 => Kind::Branch,
        10 | 12 | 34 | 35 => Kind::Plain(Category::Wait),
        _ => Kind::Plain(Category::Other),
    }
}

/// The FLAT encoding serves three address spaces, by a two-bit field.
fn flat(segment: u32) -> Kind {
    match segment {
        1 => Kind::Plain(Category::Scratch),
        3 => Kind::Undecodable,
        _ => Kind::Plain(Category::Vmem),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use rocsmith_base::gpu::PROCESSORS;

    use super::*;

    proptest! {
        #![proptest_config(proptest::test_runner::Config::with_cases(500))]

        #[test]
        fn instructions_tile_any_bytes(code in proptest::collection::vec(any::<u8>(), 0..64), processor in 0..PROCESSORS.len()) {
            let mut end = 0;
            for instruction in decode(Some(&PROCESSORS[processor]), &code).into_iter().flatten() {
                prop_assert_eq!(instruction.bytes().start, end);
                end = instruction.bytes().end;
                prop_assert!(end <= code.len() || instruction.kind == Kind::Undecodable);
            }
            prop_assert!(end == 0 || end == code.len().next_multiple_of(4));
        }
    }
}
