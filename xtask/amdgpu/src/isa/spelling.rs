//! A number for each way that an opcode is written, found without decoding the operands.

use rocsmith_base::gpu::Family;

use super::opcode::{Encoding, OPCODES, is_scale_prefix, row_of};
use crate::decode::encoding::{DPP, SDWA, bit, bits};

/// Plain or `_e32`; `_e64` or scaled; `_sdwa`; `_dpp`.
const PER_ROW: usize = 4;

/// Every spelling is below this.
pub fn spellings() -> usize {
    OPCODES.len() * PER_ROW
}

/// Two instructions with the same number begin their text with the same word.
pub fn spelling(family: Family, instruction: &[u8]) -> Option<usize> {
    let words = instruction.as_chunks::<4>().0;
    let word = u32::from_le_bytes(*words.first()?);
    if is_scale_prefix(family, word) {
        return Some(row_of(family, u32::from_le_bytes(*words.get(2)?))? * PER_ROW + 1);
    }
    let row = row_of(family, word)?;
    let form = match (OPCODES[row].encoding, bit(word, 31), bits(word, 8, 0)) {
        (Encoding::Vop1 | Encoding::Vop2 | Encoding::Vopc, true, _) => 1,
        (_, false, SDWA) => 2,
        (_, false, DPP) => 3,
        _ => 0,
    };
    Some(row * PER_ROW + form)
}
