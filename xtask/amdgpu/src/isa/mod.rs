//! The instructions of gfx90a, gfx942 and gfx950, with their operands and modifiers.
//!
//! [`decode`] turns bytes into a [`Decoded`], whose `Display` is llvm-objdump's text.

mod counters;
mod decoded;
mod memory;
mod opcode;
mod operand;
mod scalar;
mod spelling;
mod text;
mod vector;

use rocsmith_base::gpu::Family;
use rocsmith_base::text::listed;

pub use self::counters::Counters;
pub use self::decoded::{
    Buffer, Cache, Decoded, Dpp, Fields, Flat, Matrix, Modifiers, Sdwa, Select, Shape,
};
pub use self::opcode::{
    Atomic, Element, Encoding, Form, Half, OPCODES, Op, Opcode, Type, has_table, identify,
};
pub use self::operand::{Operand, Registers, register};
pub(crate) use self::spelling::{spelling, spellings};

/// The text of words that are no known instruction.
pub fn as_data(words: impl IntoIterator<Item = u32>) -> String {
    format!(".long {}", listed(words.into_iter().map(|word| format!("{word:#010x}"))))
}

/// The instruction that `code` begins with, or `None` if it is cut short or the table lacks it.
pub fn decode(family: Family, code: &[u8]) -> Option<Decoded> {
    let word = |index: usize| {
        code.get(4 * index..).and_then(<[u8]>::first_chunk).map_or(0, |&b| u32::from_le_bytes(b))
    };
    let words = [word(0), word(1)];
    let decoded = if opcode::is_scale_prefix(family, words[0]) {
        vector::scaled_matrix(family, words, [word(2), word(3)])?
    } else {
        let opcode = identify(family, words[0])?;
        match opcode.encoding {
            Encoding::Sop1 | Encoding::Sop2 | Encoding::Sopc | Encoding::Sopk | Encoding::Sopp => {
                scalar::decode(opcode, words)
            }
            Encoding::Vop1 | Encoding::Vop2 | Encoding::Vopc | Encoding::Vop3 | Encoding::Vop3p => {
                vector::decode(family, opcode, words)?
            }
            _ => memory::decode(family, opcode, words),
        }
    };
    let is_whole = 4 * usize::from(decoded.words) <= code.len();
    (is_whole && decoded.operands().all(Operand::is_valid)).then_some(decoded)
}
