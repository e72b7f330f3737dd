//! The encodings of gfx10, gfx11 and gfx12: RDNA.

use rocsmith_base::gpu::Family::{self, Gfx10_1, Gfx10_3, Gfx11, Gfx12};

use super::Category::{Branch, Lds, Matrix, Other, Salu, Scratch, Smem, Valu, Vmem, Wait};
use super::Kind::{self, Plain};
use super::encoding::{LITERAL, Scalar, bits, classic_control, flat, scalar};

/// First sources that stand for a further word: DPP8 in its two forms, SDWA and DPP16.
const MODIFIERS: [u32; 4] = [233, 234, 249, 250];

/// The length in words, and the kind, of the instruction that begins with `word` and `next`.
pub fn step(family: Family, word: u32, next: u32) -> (u8, Kind) {
    let is_extended = |source: u32| source == LITERAL || MODIFIERS.contains(&source);
    let vop3 = |category| {
        let is_long = is_extended(bits(next, 8, 0))
            || bits(next, 17, 9) == LITERAL
            || bits(next, 26, 18) == LITERAL;
        (2 + u8::from(is_long), Plain(category))
    };
    match (bits(word, 31, 26), family) {
        (0x00..=0x1f, _) => {
            let opcode = bits(word, 30, 25);
            let has_constant =
                matches!((opcode, family), (0x2c | 0x2d | 0x37 | 0x38, _) | (0x20 | 0x21, Gfx10_1));
            (1 + u8::from(has_constant || is_extended(bits(word, 8, 0))), Plain(Valu))
        }
        (0x20..=0x2f, _) => scalar_step(family, word),
        (0x35, _) | (0x33, Gfx10_1 | Gfx10_3) => vop3(Valu),
        (0x36, _) => (2, Plain(Lds)),
        (0x3d, _) => (2, Plain(Smem)),
        // Exports.
        (0x3e, _) => (2, Plain(Other)),
        // Interpolation on gfx10, and two operations in one instruction after it.
        (0x32, Gfx10_1 | Gfx10_3) => (1, Plain(Valu)),
        (0x32, _) => {
            let has_constant = [bits(word, 25, 22), bits(word, 21, 17)]
                .iter()
                .any(|opcode| matches!(opcode, 1 | 2));
            (
                2 + u8::from(
                    has_constant || bits(word, 8, 0) == LITERAL || bits(next, 8, 0) == LITERAL,
                ),
                Plain(Valu),
            )
        }
        (0x33, _) => match bits(word, 25, 24) {
            0 => vop3(if bits(word, 22, 16) >= 0x40 { Matrix } else { Valu }),
            1 => (2, Plain(Valu)),
            // Parameter loads, whose names begin with `ds_` only from gfx12 on.
            2 => (1, Plain(if family == Gfx12 { Lds } else { Other })),
            _ => (1, Kind::Undecodable),
        },
        (encoding, Gfx12) => match (encoding, bits(word, 25, 24)) {
            (0x31, _) => {
                (3, Plain(if matches!(bits(word, 21, 14), 0x80..=0x8f) { Other } else { Vmem }))
            }
            (0x3b, 0 | 2) => (3, Plain(Vmem)),
            (0x3b, 1) => (3, Plain(Scratch)),
            // Images and samples.
            (0x34 | 0x39, _) => (3, Plain(Other)),
            _ => (1, Kind::Undecodable),
        },
        (0x37, Gfx11) => (2, flat(bits(word, 17, 16))),
        (0x37, _) => (2, flat(bits(word, 15, 14))),
        (0x38, _) => (2, Plain(Vmem)),
        // Typed buffers, and images with further words of addresses.
        (0x3a, _) => (2, Plain(Other)),
        (0x3c, Gfx11) => (2 + bits(word, 0, 0) as u8, Plain(Other)),
        (0x3c, _) => (2 + bits(word, 2, 1) as u8, Plain(Other)),
        _ => (1, Kind::Undecodable),
    }
}

fn scalar_step(family: Family, word: u32) -> (u8, Kind) {
    let (encoding, opcode, has_literal) = scalar(word);
    let is_gfx10 = family < Gfx11;
    let kind = match (encoding, opcode, is_gfx10) {
        (Scalar::Sopp, _, true) => classic_control(opcode),
        (Scalar::Sopp, 32, _) => Kind::Jump,
        (Scalar::Sopp, 33..=42, _) => Kind::Branch,
        (Scalar::Sopp, 48..=50, _) => Kind::End,
        (Scalar::Sopp, 8..=11 | 20 | 21 | 61 | 64..=73, _) => Plain(Wait),
        (Scalar::Sopp, ..) => Plain(Other),
        // s_setreg_imm32_b32, s_fmaak_f32 and s_fmamk_f32
        (Scalar::Sopk, 21, true)
        | (Scalar::Sopk, 19, false)
        | (Scalar::Sop2, 0x45 | 0x46, false) => return (2, Plain(Salu)),
        (Scalar::Sopk, 23..=26, true)
        | (Scalar::Sopk, 24..=27, false)
        | (Scalar::Sop1, 78 | 79 | 81 | 82, false) => Plain(Wait),
        (Scalar::Sop1, 32, true) | (Scalar::Sop1, 72, false) => Kind::Indirect,
        // s_getpc_b64 and s_sendmsg_rtn have no source.
        (Scalar::Sop1, 31, true) | (Scalar::Sop1, 71 | 76 | 77, false) => return (1, Plain(Salu)),
        // Calls.
        (Scalar::Sopk, 22, true)
        | (Scalar::Sopk, 20, false)
        | (Scalar::Sop1, 33, true)
        | (Scalar::Sop1, 73, false) => Plain(Branch),
        _ => Plain(Salu),
    };
    (1 + u8::from(has_literal), kind)
}
