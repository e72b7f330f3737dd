//! The fields that the encodings of every generation share.

use super::category::Category;
use super::instruction::Kind;

/// A source operand with this number is followed by a 32-bit constant.
pub(crate) const LITERAL: u32 = 255;
/// With one of these as its first source, a vector instruction of gfx9 has a second word.
pub(crate) const SDWA: u32 = 249;
pub(crate) const DPP: u32 = 250;

/// Bits `high` down to `low`, as the ISA manuals number them.
pub(crate) fn bits(word: u32, high: u32, low: u32) -> u32 {
    word >> low & ((2 << (high - low)) - 1)
}

/// As [`bits`], of a field in two's complement.
pub(crate) fn signed_bits(word: u32, high: u32, low: u32) -> i32 {
    ((word << (31 - high)) as i32) >> (31 - high + low)
}

pub(crate) fn bit(word: u32, index: u32) -> bool {
    word >> index & 1 == 1
}

/// The five scalar encodings, which every generation lays out alike.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Scalar {
    Sopp,
    Sopc,
    Sop1,
    Sopk,
    Sop2,
}

/// The encoding, its opcode, and whether one of its sources is a literal.
pub(crate) fn scalar(word: u32) -> (Scalar, u32, bool) {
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
pub(super) fn classic_control(opcode: u32) -> Kind {
    match opcode {
        1 | 27 | 30 => Kind::End,
        2 => Kind::Jump,
        4..=9 | 23..=26 => Kind::Branch,
        10 | 12 | 34 | 35 => Kind::Plain(Category::Wait),
        _ => Kind::Plain(Category::Other),
    }
}

/// The FLAT encoding serves three address spaces, by a two-bit field.
pub(super) fn flat(segment: u32) -> Kind {
    match segment {
        1 => Kind::Plain(Category::Scratch),
        3 => Kind::Undecodable,
        _ => Kind::Plain(Category::Vmem),
    }
}
