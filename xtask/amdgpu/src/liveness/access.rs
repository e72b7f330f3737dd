//! The vector registers that an instruction reads and writes.
//!
//! They are taken from its text, which is the one form that every processor's instructions have.

use std::ops::Range;

use crate::disassembly::Line;

/// gfx1250 has 1,024 VGPRs. The AGPRs are numbered after them.
pub const FIRST_AGPR: usize = 1024;
pub const REGISTERS: usize = FIRST_AGPR + 256;

/// Parts of the mnemonics that add to their result, or keep some of it.
const KEEPS_RESULT: [&str; 20] = [
    "mac_",
    "dot2c",
    "dot4c",
    "dot8c",
    "dot2acc",
    "writelane",
    "swap_b",
    "permlane",
    "_d16",
    "mixlo",
    "mixhi",
    "pkaccum",
    "movreld",
    "cvt_pk_fp8",
    "cvt_pk_bf8",
    "cvt_sr_",
    "scalef32_pk_fp",
    "scalef32_pk_bf8",
    "scalef32_sr_",
    "interp_p2_f32_e",
];
/// Parts of the mnemonics of the memory instructions whose first operand is a result.
const HAS_RESULT: [&str; 12] = [
    "load",
    "read",
    "_rtn",
    "swizzle",
    "permute",
    "append",
    "consume",
    "ordered_count",
    "sample",
    "gather",
    "image_get",
    "bvh",
];

#[derive(Default)]
pub struct Access {
    pub reads: Vec<Range<usize>>,
    pub writes: Vec<Range<usize>>,
}

impl Access {
    pub fn of(line: &Line) -> Self {
        let mut access = Self::default();
        for (opcode, operands) in line.operations() {
            let (first, rest) = operands.split_once(", ").unwrap_or((operands, ""));
            let writes_first = writes_first(opcode, operands);
            if writes_first {
                access.writes.extend(registers(first));
            }
            if !writes_first || reads_result(opcode, first, rest) {
                access.reads.extend(registers(first));
            }
            access.reads.extend(registers(rest));
        }
        access
    }
}

fn writes_first(opcode: &str, operands: &str) -> bool {
    let has_flag = |wanted: &str| operands.split(' ').any(|flag| flag == wanted);
    if opcode.starts_with("v_") {
        // From gfx10 on, `v_cmpx` has only sources.
        !opcode.starts_with("v_cmp")
    } else if opcode.contains("_lds") || has_flag("lds") {
        false
    } else if opcode.contains("_atomic") && !opcode.starts_with("ds_") {
        has_flag("glc") || has_flag("sc0") || operands.contains("_RETURN")
    } else {
        HAS_RESULT.iter().any(|part| opcode.contains(part))
    }
}

fn reads_result(opcode: &str, result: &str, rest: &str) -> bool {
    // An atomic on a buffer or an image returns the old value in the registers of its data.
    let returns_in_place =
        ["buffer_atomic", "image_atomic"].iter().any(|start| opcode.starts_with(start));
    let writes_every_lane =
        rest.contains("row_mask:0xf bank_mask:0xf bound_ctrl") || rest.contains("dpp8:");
    KEEPS_RESULT.iter().any(|part| opcode.contains(part))
        || returns_in_place
        || result.contains('.')
        || rest.contains("UNUSED_PRESERVE")
        || opcode.ends_with("_dpp") && !writes_every_lane
}

/// Each of `v3`, `v3.h`, `a[0:15]` and the like in some operands.
fn registers(text: &str) -> Vec<Range<usize>> {
    let mut found: Vec<Range<usize>> = Vec::new();
    for (at, file) in text.match_indices(['v', 'a']) {
        let before = &text[..at];
        if before.ends_with(|c: char| c.is_ascii_alphanumeric() || c == '_') {
            continue;
        }
        let Some(range) = numbers(&text[at + 1..]) else { continue };
        // On gfx1250, a comment gives the register that is really meant: `v72 /*v328*/`.
        if before.ends_with("/*") {
            found.pop();
        }
        let (base, end) = if file == "a" { (FIRST_AGPR, REGISTERS) } else { (0, FIRST_AGPR) };
        found.push((base + range.start).min(end)..(base + range.end).min(end));
    }
    found
}

/// The `3` or the `[0:15]` that some text begins with.
fn numbers(text: &str) -> Option<Range<usize>> {
    let (first, last) = match text.strip_prefix('[') {
        Some(range) => range.split_once(']')?.0.split_once(':')?,
        None => {
            let digits = text.split(|c: char| !c.is_ascii_digit()).next()?;
            (digits, digits)
        }
    };
    let [first, last] = [first, last].map(|number| number.parse::<u16>().ok().map(usize::from));
    Some(first?..last?.max(first?) + 1)
}

#[cfg(test)]
mod tests {
    use rocsmith_base::gpu::Family;

    use super::*;
    use crate::isa::{self, Operand};

    fn numbered(ranges: impl IntoIterator<Item = Range<usize>>) -> Vec<usize> {
        let mut numbers: Vec<usize> = ranges.into_iter().flatten().collect();
        numbers.sort_unstable();
        numbers.dedup();
        numbers
    }

    #[test]
    fn the_text_gives_the_operands_that_the_opcode_table_does() {
        let ranges = |operands: &[Operand]| {
            numbered(operands.iter().filter_map(|operand| match operand {
                Operand::Vector(registers) => Some(registers.range()),
                Operand::Acc(registers) => {
                    Some(FIRST_AGPR + registers.range().start..FIRST_AGPR + registers.range().end)
                }
                _ => None,
            }))
        };
        let mut seen = std::collections::BTreeSet::new();
        for family in [Family::Gfx90a, Family::Gfx950] {
            // Every opcode of every encoding, with and without the bit that makes an atomic return.
            for high_bits in 0..1 << 18 {
                let word: u32 =
                    high_bits << 14 | if high_bits >> 17 == 0 { 0x0110 } else { 0x0040 };
                let bytes = [word, 0x0486_2510].map(u32::to_le_bytes);
                let Some(decoded) = isa::decode(family, bytes.as_flattened()) else { continue };
                let key = (decoded.opcode.mnemonic, decoded.words, decoded.result == Operand::None);
                if !seen.insert(key) {
                    continue;
                }
                let text = decoded.to_string();
                let access = Access::of(&Line::new(0, decoded.words, &text));
                // One operand holds both the data of a compare-and-swap and its narrower result.
                let is_swap =
                    text.starts_with("buffer_atomic_cmpswap") && decoded.result != Operand::None;
                let written = if is_swap { decoded.sources[1] } else { decoded.result };
                assert_eq!(numbered(access.writes), ranges(&[written]), "{text}");
                let reads = numbered(access.reads);
                assert!(
                    ranges(&decoded.sources).iter().all(|source| reads.contains(source)),
                    "{text}"
                );
            }
        }
        assert!(seen.len() > 1200, "{}", seen.len());
    }

    #[test]
    fn the_forms_of_rdna_and_gfx1250_are_understood() {
        for (text, reads, writes) in [
            ("v_dual_mov_b32 v25, 0 :: v_dual_fmac_f32 v2, v1, v0", &[0, 1, 2][..], &[2, 25][..]),
            ("v_cmpx_eq_u32_e32 v0, v1", &[0, 1], &[]),
            ("v_mul_f16_e32 v2.h, v1.l, v1.h", &[1, 2], &[2]),
            ("v_add_f32_e32 v72 /*v328*/, -|v1|, v[2:3] /*v[258:259]*/", &[1, 258, 259], &[328]),
            ("global_atomic_add_u32 v1, v[2:3], v4, off th:TH_ATOMIC_RETURN", &[2, 3, 4], &[1]),
            ("global_load_async_to_lds_b32 v1, v[2:3], off", &[1, 2, 3], &[]),
            ("s_wait_alu depctr_va_vdst(0)", &[], &[]),
        ] {
            let access = Access::of(&Line::new(0, 1, text));
            assert_eq!(
                (&numbered(access.reads)[..], &numbered(access.writes)[..]),
                (reads, writes),
                "{text}"
            );
        }
    }
}
