//! The `$variables` and columns that the profiler provides. No data file declares them.

use std::sync::LazyLock;

use super::parse;
use super::syntax::Expr;
use crate::runtime::Normalisation;

/// Present for every dispatch, and in no counter catalogue.
pub const DISPATCH_COLUMNS: [&str; 9] = [
    "Start_Timestamp",
    "End_Timestamp",
    "Grid_Size",
    "Workgroup_Size",
    "LDS_Per_Workgroup",
    "Scratch_Per_Workitem",
    "Arch_VGPR",
    "Accum_VGPR",
    "SGPR",
];

/// 1 for each dispatch, so that `SUM($denom)` counts them. No file holds it.
pub const UNIT_COLUMN: &str = "Dispatch_Unit";

/// Variables and columns of early 2024, accepted only in panels of that time's layout.
pub const LEGACY_NAMES: [&str; 24] = [
    "sclk",
    "mclk",
    "freq",
    "hbmBW",
    "numSE",
    "numCU",
    "numSIMD",
    "numSQC",
    "numPipes",
    "maxWavesPerCU",
    "numWavesPerCU",
    "L2Banks",
    "LDSBanks",
    "totalL2Banks",
    "BeginNs",
    "EndNs",
    "grd",
    "wgr",
    "lds",
    "scr",
    "vgpr",
    "arch_vgpr",
    "accum_vgpr",
    "sgpr",
];

const SYSTEM: [&str; 18] = [
    "se_per_gpu",
    "pipes_per_gpu",
    "cu_per_gpu",
    "simd_per_cu",
    "sqc_per_gpu",
    "lds_banks_per_cu",
    "cur_sclk",
    "cur_mclk",
    "max_sclk",
    "max_mclk",
    "max_waves_per_cu",
    "num_hbm_channels",
    "num_memory_channels",
    "num_gl1c",
    "total_l2_chan",
    "num_xcd",
    "wave_size",
    "hbm_bw",
];

/// Written in the formula language, so that checking, evaluating and compiling share them.
static DERIVED: LazyLock<[(&str, Expr); 6]> = LazyLock::new(|| {
    let waves = "ROUND(AVG(4 * SQ_BUSY_CU_CYCLES / $GRBM_GUI_ACTIVE_PER_XCD), 0)";
    let active = format!(
        "TO_INT(MIN({waves} / $max_waves_per_cu * 8 + MIN(MOD({waves}, $max_waves_per_cu), 8), $cu_per_gpu))"
    );
    [
        ("GRBM_GUI_ACTIVE_PER_XCD", "GRBM_GUI_ACTIVE / $num_xcd"),
        ("GRBM_COUNT_PER_XCD", "GRBM_COUNT / $num_xcd"),
        ("GRBM_SPI_BUSY_PER_XCD", "GRBM_SPI_BUSY / $num_xcd"),
        ("numActiveCUs", &active),
        ("kernelBusyCycles", "ROUND(AVG((End_Timestamp - Start_Timestamp) / 1000 * $max_sclk), 0)"),
        ("hbmBandwidth", "$max_mclk / 1000 * 32 * $num_hbm_channels"),
    ]
    .map(|(name, text)| (name, built_in(text)))
});

/// Where a `$variable` gets its value.
#[derive(Clone, Copy)]
pub enum Variable {
    /// One number, from sysinfo.csv or the roofline benchmark.
    System,
    Derived(&'static Expr),
    /// `$denom`, which depends on the chosen normalisation.
    Denominator,
}

impl Variable {
    pub fn named(name: &str) -> Option<Self> {
        if name == "denom" {
            return Some(Self::Denominator);
        }
        if SYSTEM.contains(&name)
            || name.strip_suffix("_empirical_peak").is_some_and(|column| !column.is_empty())
        {
            return Some(Self::System);
        }
        DERIVED
            .iter()
            .find(|(known, _)| *known == name)
            .map(|(_, definition)| Self::Derived(definition))
    }
}

/// The name of every variable that the profiler provides.
pub fn variable_names() -> impl Iterator<Item = &'static str> {
    SYSTEM.into_iter().chain(["denom"]).chain(DERIVED.iter().map(|(name, _)| *name))
}

/// What `$denom` stands for.
pub fn denominator(normalisation: Normalisation) -> Expr {
    built_in(match normalisation {
        Normalisation::PerWave => "SQ_WAVES",
        Normalisation::PerCycle => "$GRBM_GUI_ACTIVE_PER_XCD",
        Normalisation::PerSecond => "(End_Timestamp - Start_Timestamp) / 1e9",
        Normalisation::PerKernel => UNIT_COLUMN,
    })
}

fn built_in(text: &str) -> Expr {
    parse(text, None).expect("built-in formulas parse")
}
