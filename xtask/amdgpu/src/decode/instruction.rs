//! A decoded instruction.

use std::ops::Range;

use super::category::Category;

/// `s_nop 0`, `s_code_end` and zero, which fill the space between functions.
pub(crate) const FILLERS: [u32; 3] = [0xbf80_0000, 0xbf9f_0000, 0];

/// One instruction's place, length and kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Instruction {
    /// In bytes from the start of the kernel.
    pub offset: u32,
    pub words: u8,
    pub kind: Kind,
}

/// What an instruction does to the flow of control.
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
    #[inline]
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

    /// One of its words, or 0 past the end of the code.
    pub(crate) fn word(self, code: &[u8], index: usize) -> u32 {
        let bytes = code.get(self.offset as usize + 4 * index..).and_then(<[u8]>::first_chunk);
        bytes.map_or(0, |&bytes| u32::from_le_bytes(bytes))
    }

    pub(crate) fn is_filler(self, code: &[u8]) -> bool {
        FILLERS.iter().any(|filler| code.get(self.bytes()) == Some(&filler.to_le_bytes()))
    }
}

/// The first row with a prefix of the mnemonic decides.
#[rustfmt::skip]
const PREFIXES: [(Kind, &[&str]); 17] = [
    (Kind::Undecodable, &[".", "<"]),
    (Kind::Plain(Category::Matrix), &["v_mfma", "v_smfmac", "v_wmma", "v_swmmac"]),
    (Kind::Plain(Category::Valu), &["v_"]),
    (Kind::Plain(Category::Lds), &["ds_"]),
    (Kind::Plain(Category::Vmem), &["buffer_", "global_", "flat_", "tensor_", "cluster_"]),
    (Kind::Plain(Category::Scratch), &["scratch_"]),
    (Kind::End, &["s_endpgm"]),
    (Kind::Jump, &["s_branch"]),
    (Kind::Indirect, &["s_setpc", "s_set_pc", "s_add_pc"]),
    (Kind::Plain(Category::Branch), &["s_swappc", "s_swap_pc", "s_call", "s_cbranch_join", "s_cbranch_i_fork", "s_cbranch_g_fork"]),
    (Kind::Branch, &["s_cbranch"]),
    (Kind::Plain(Category::Wait), &["s_wait", "s_barrier"]),
    (Kind::Plain(Category::Smem), &[
        "s_load", "s_store", "s_buffer", "s_scratch", "s_dcache", "s_atomic", "s_mem", "s_atc", "s_prefetch", "s_gl1",
        "s_get_waveid",
    ]),
    (Kind::Plain(Category::Salu), &["s_sendmsg_rtn", "s_sleep_var", "s_wakeup_barrier"]),
    (Kind::Plain(Category::Other), &[
        "s_nop", "s_code_end", "s_delay_alu", "s_clause", "s_sleep", "s_monitor", "s_wakeup", "s_trap", "s_setprio",
        "s_sethalt", "s_setkill", "s_sendmsg", "s_icache", "s_ttrace", "s_incperf", "s_decperf", "s_inst_prefetch",
        "s_set_inst_prefetch", "s_round_mode", "s_denorm_mode", "s_set_gpr_idx_off", "s_set_gpr_idx_mode",
        "s_set_vgpr_msb", "s_singleuse",
    ]),
    (Kind::Plain(Category::Salu), &["s_"]),
    (Kind::Plain(Category::Other), &[""]),
];

impl Kind {
    pub(crate) fn of_mnemonic(mnemonic: &str) -> Self {
        let row = PREFIXES
            .iter()
            .find(|(_, prefixes)| prefixes.iter().any(|prefix| mnemonic.starts_with(prefix)));
        row.map_or(Self::Undecodable, |(kind, _)| *kind)
    }
}
