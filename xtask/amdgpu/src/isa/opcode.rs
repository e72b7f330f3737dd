//! The opcode table, which build.rs compiles from opcodes.txt, and finding a word's row in it.

use std::sync::LazyLock;

use rocsmith_base::gpu::Family;

use self::Atomic::*;
use self::Half::*;
use crate::decode::encoding::bits;
use crate::decode::{Category, Kind};

include!(concat!(env!("OUT_DIR"), "/opcodes.rs"));

/// One row of the table.
#[derive(Debug)]
pub struct Opcode {
    pub op: Op,
    pub mnemonic: &'static str,
    pub encoding: Encoding,
    pub code: u16,
    pub families: &'static [Family],
    pub kind: Kind,
    pub form: Form,
    pub result: Type,
    pub sources: [Type; 3],
}

/// The ISA manual's encodings. FLAT counts as three, one for each address space.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Sop1,
    Sop2,
    Sopc,
    Sopk,
    Sopp,
    Smem,
    Vop1,
    Vop2,
    Vopc,
    Vop3,
    Vop3p,
    Ds,
    Flat,
    Global,
    Scratch,
    Mubuf,
    Mtbuf,
}

/// What sets an instruction apart from a plain one of its encoding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Plain,
    /// Its 16 bits are a value.
    Immediate,
    /// Its 16 bits are a count of cycles, a priority or the like.
    Count,
    /// Its 16 bits are a distance to jump, in words.
    Offset,
    /// Its 16 bits are the values that the wait counters must fall to.
    Counters,
    Message,
    IndexMode,
    HardwareRegister,
    /// It also writes a mask of lanes.
    Carry,
    /// Its result is also its last source.
    Tied,
    /// `a * constant + b`
    TimesConstant,
    /// `a * b + constant`
    PlusConstant,
    /// A vector instruction whose result is a scalar register.
    ToScalar,
    /// It also writes its source.
    Exchange,
    /// Each source is a float or either half of its register.
    Mix,
    AccRead,
    AccWrite,
    AccMove,
    /// An MFMA, with the rows and columns of its result and the depth of its sum.
    Dense(u8, u8),
    /// An SMFMAC, of whose first matrix two elements in four are stored.
    Sparse(u8, u8),
    /// An MFMA whose fields choose among floats of 8, 6 and 4 bits.
    Mixed(u8, u8),
    Load(Half),
    Store(Half),
    LoadToLds,
    Atomic(Atomic),
    /// An LDS access at two offsets, which count this many elements each.
    Pair(u8),
    Swizzle,
}

/// The part of a register that a load or a store uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Half {
    Whole,
    Low,
    High,
}

/// How an atomic combines memory with its data.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Atomic {
    Swap,
    CompareSwap,
    Add,
    Sub,
    SubReversed,
    Min,
    Max,
    And,
    Or,
    Xor,
    MaskOr,
    Increment,
    Decrement,
}

/// What an operand holds in each lane. An operand that an instruction lacks has no elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Type {
    pub count: u8,
    pub element: Element,
}

/// A number format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Element {
    U4,
    I4,
    U8,
    I8,
    Fp8,
    Bf8,
    U16,
    I16,
    F16,
    Bf16,
    U32,
    I32,
    F32,
    /// A float of which only ten bits of mantissa count.
    Xf32,
    U64,
    I64,
    F64,
    /// A bit for each lane, in two scalar registers.
    Mask,
}

impl Element {
    #[inline]
    pub fn bits(self) -> u32 {
        match self {
            Self::U4 | Self::I4 => 4,
            Self::U8 | Self::I8 | Self::Fp8 | Self::Bf8 => 8,
            Self::U16 | Self::I16 | Self::F16 | Self::Bf16 => 16,
            Self::U32 | Self::I32 | Self::F32 | Self::Xf32 => 32,
            Self::U64 | Self::I64 | Self::F64 | Self::Mask => 64,
        }
    }

    pub fn is_signed_integer(self) -> bool {
        matches!(self, Self::I4 | Self::I8 | Self::I16 | Self::I32 | Self::I64)
    }

    #[inline]
    pub fn is_float(self) -> bool {
        use Element::*;
        matches!(self, Fp8 | Bf8 | F16 | Bf16 | F32 | Xf32 | F64)
    }
}

impl Type {
    #[inline]
    pub fn exists(self) -> bool {
        self.count > 0
    }

    #[inline]
    pub fn bytes(self) -> u32 {
        u32::from(self.count) * self.element.bits() / 8
    }

    #[inline]
    pub fn registers(self) -> u8 {
        self.bytes().div_ceil(4) as u8
    }
}

const FAMILIES: [Family; 3] = [Family::Gfx90a, Family::Gfx942, Family::Gfx950];
/// VOP3's opcodes have ten bits, and the others fewer.
const CODES: usize = 1 << 10;
const ENCODINGS: usize = Encoding::Mtbuf as usize + 1;

/// Whether the table has this family's instructions.
pub fn has_table(family: Family) -> bool {
    FAMILIES.contains(&family)
}

/// The row of the instruction that begins with `word`.
pub fn identify(family: Family, word: u32) -> Option<&'static Opcode> {
    row_of(family, word).map(|row| &OPCODES[row])
}

/// The index in the table of that row.
pub(super) fn row_of(family: Family, word: u32) -> Option<usize> {
    fn slot(family: Family, encoding: Encoding, code: usize) -> Option<usize> {
        let family = FAMILIES.iter().position(|known| *known == family)?;
        Some((family * ENCODINGS + encoding as usize) * CODES + code)
    }
    static ROWS: LazyLock<Vec<u16>> = LazyLock::new(|| {
        let mut rows = vec![u16::MAX; FAMILIES.len() * ENCODINGS * CODES];
        for (opcode, row) in OPCODES.iter().zip(0..) {
            for &family in opcode.families {
                let slot = slot(family, opcode.encoding, opcode.code.into());
                rows[slot.expect("the table names only these families")] = row;
            }
        }
        rows
    });
    let (encoding, code) = encoding_of(word)?;
    let row = ROWS[slot(family, encoding, code as usize)?];
    (row != u16::MAX).then_some(row.into())
}

/// Whether the word starts the 64 bits that give a following MFMA its scales.
pub(super) fn is_scale_prefix(family: Family, word: u32) -> bool {
    family == Family::Gfx950 && encoding_of(word) == Some((Encoding::Vop3p, 0x2c))
}

fn encoding_of(word: u32) -> Option<(Encoding, u32)> {
    Some(match bits(word, 31, 23) {
        0x000..=0x0f7 => (Encoding::Vop2, bits(word, 30, 25)),
        0x0f8..=0x0fb => (Encoding::Vopc, bits(word, 24, 17)),
        0x0fc..=0x0ff => (Encoding::Vop1, bits(word, 16, 9)),
        0x100..=0x15f => (Encoding::Sop2, bits(word, 29, 23)),
        0x160..=0x17c => (Encoding::Sopk, bits(word, 27, 23)),
        0x17d => (Encoding::Sop1, bits(word, 15, 8)),
        0x17e => (Encoding::Sopc, bits(word, 22, 16)),
        0x17f => (Encoding::Sopp, bits(word, 22, 16)),
        0x180..=0x187 => (Encoding::Smem, bits(word, 25, 18)),
        0x1a0..=0x1a6 => match bits(word, 25, 16) {
            code @ ..0x100 => (Encoding::Vopc, code),
            code @ 0x100..0x140 => (Encoding::Vop2, code - 0x100),
            code @ 0x140..0x1c0 => (Encoding::Vop1, code - 0x140),
            code => (Encoding::Vop3, code),
        },
        0x1a7 => (Encoding::Vop3p, bits(word, 22, 16)),
        0x1b0..=0x1b7 => (Encoding::Ds, bits(word, 24, 17)),
        0x1b8..=0x1bf => {
            let segments = [Encoding::Flat, Encoding::Scratch, Encoding::Global];
            (*segments.get(bits(word, 15, 14) as usize)?, bits(word, 24, 18))
        }
        0x1c0..=0x1c7 => (Encoding::Mubuf, bits(word, 24, 18)),
        0x1d0..=0x1d7 => (Encoding::Mtbuf, bits(word, 18, 15)),
        _ => return None,
    })
}
