//! Categories of instructions, and counts of them.

use std::fmt;

use serde::{Deserialize, Serialize, Serializer};

use super::{Instruction, Kind};

/// The unit of the GPU that an instruction keeps busy.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Category {
    Matrix,
    Valu,
    Salu,
    Smem,
    Vmem,
    Lds,
    Scratch,
    Branch,
    Wait,
    Other,
}

impl Category {
    pub const ALL: [Self; 10] = [
        Self::Matrix,
        Self::Valu,
        Self::Salu,
        Self::Smem,
        Self::Vmem,
        Self::Lds,
        Self::Scratch,
        Self::Branch,
        Self::Wait,
        Self::Other,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Matrix => "matrix",
            Self::Valu => "valu",
            Self::Salu => "salu",
            Self::Smem => "smem",
            Self::Vmem => "vmem",
            Self::Lds => "lds",
            Self::Scratch => "scratch",
            Self::Branch => "branch",
            Self::Wait => "wait",
            Self::Other => "other",
        }
    }

    pub fn named(name: String) -> Result<Self, String> {
        Self::ALL.into_iter().find(|category| category.name() == name).ok_or(name)
    }
}

impl fmt::Display for Category {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// The first row with a prefix of the mnemonic decides.
#[rustfmt::skip]
const PREFIXES: [(Kind, &[&str]); 17] = [
    (Kind::Undecodable, &[".", "<"]),
    (Kind::Plain(Category::Matrix), &["v_mfma", "v_smfmac", "v_wmma", "v_swmmac"]),
    (Kind::Plain(Category::Valu), &["v_"]),
    (Kind::Plain(Category::Lds), &["ds_"]),
    (Kind::Plain(Category::Vmem), &["buffer_", "global_", "flat_"]),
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
    pub fn of_mnemonic(mnemonic: &str) -> Self {
        let row = PREFIXES
            .iter()
            .find(|(_, prefixes)| prefixes.iter().any(|prefix| mnemonic.starts_with(prefix)));
        row.map_or(Self::Undecodable, |(kind, _)| *kind)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Counts {
    pub total: u32,
    /// False if some words could not be decoded, which can also misalign those after them.
    pub exact: bool,
    #[serde(serialize_with = "by_name")]
    categories: [u32; 10],
}

fn by_name<S: Serializer>(counts: &[u32; 10], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(Category::ALL.iter().zip(counts))
}

impl Counts {
    pub fn of(instructions: impl IntoIterator<Item = Instruction>) -> Self {
        let mut counts = Self { total: 0, exact: true, categories: [0; 10] };
        for Instruction { kind, .. } in instructions {
            counts.total += 1;
            counts.exact &= kind != Kind::Undecodable;
            counts.categories[kind.category() as usize] += 1;
        }
        counts
    }

    pub fn get(&self, category: Category) -> u32 {
        self.categories[category as usize]
    }
}

/// Such as `12 matrix, 40 valu`.
impl fmt::Display for Counts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let present = Category::ALL.iter().filter(|&&category| self.get(category) > 0);
        f.write_str(&rocsmith_base::text::listed(
            present.map(|&category| format!("{} {category}", self.get(category))),
        ))
    }
}
