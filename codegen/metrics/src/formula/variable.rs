//! The `$variables` and columns that the profiler provides. No data file declares them.

use super::parse;
use super::syntax::Expr;
use crate::ByName;
use crate::era::Era;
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

/// The dispatch columns' names in early 2024.
#[rustfmt::skip]
pub(super) const LEGACY_COLUMNS: [&str; 10] = [
    "BeginNs", "EndNs", "grd", "wgr", "lds", "scr", "vgpr", "arch_vgpr", "accum_vgpr", "sgpr",
];

/// Variables that count parts of the GPU, with the first and last era that has each.
const COUNTS: [(&str, Era, Era); 23] = [
    ("se_per_gpu", Era::Of2024, Era::Late2026),
    ("pipes_per_gpu", Era::Of2024, Era::Late2026),
    ("cu_per_gpu", Era::Of2024, Era::Late2026),
    ("simd_per_cu", Era::Of2024, Era::Late2026),
    ("sqc_per_gpu", Era::Of2024, Era::Late2026),
    ("lds_banks_per_cu", Era::Of2024, Era::Late2026),
    ("max_waves_per_cu", Era::Of2024, Era::Late2026),
    ("total_l2_chan", Era::Of2024, Era::Late2026),
    ("num_xcd", Era::Of2024, Era::Late2026),
    ("wave_size", Era::Of2024, Era::Late2026),
    ("num_hbm_channels", Era::Of2024, Era::Mid2026),
    ("num_memory_channels", Era::Mid2026, Era::Late2026),
    ("num_gl1c", Era::Early2026, Era::Late2026),
    ("numSE", Era::Of2024, Era::Of2024),
    ("numCU", Era::Of2024, Era::Of2024),
    ("numSIMD", Era::Of2024, Era::Of2024),
    ("numSQC", Era::Of2024, Era::Of2024),
    ("numPipes", Era::Of2024, Era::Of2024),
    ("maxWavesPerCU", Era::Of2024, Era::Of2024),
    ("numWavesPerCU", Era::Of2024, Era::Of2024),
    ("L2Banks", Era::Of2024, Era::Of2024),
    ("LDSBanks", Era::Of2024, Era::Of2024),
    ("totalL2Banks", Era::Of2024, Era::Of2024),
];

const CLOCKS: [&str; 4] = ["cur_sclk", "cur_mclk", "max_sclk", "max_mclk"];
const LEGACY_RATES: [&str; 5] = ["sclk", "mclk", "freq", "hbmBW", "hbm_bw"];

/// The roofline benchmark's columns, each of which is a `$<column>_empirical_peak`.
#[rustfmt::skip]
const CEILINGS: [&str; 13] = [
    "HBMBw", "MALLBw", "L2Bw", "L1Bw", "L0Bw", "LDSBw", "FP16Flops", "BF16Flops", "FP32Flops",
    "FP64Flops", "I8Ops", "I32Ops", "I64Ops",
];

/// More columns, each after `MFMA` or `WMMA`.
#[rustfmt::skip]
const MATRIX_CEILINGS: [&str; 10] = [
    "F4Flops", "F6Flops", "F6F4Flops", "MXF8Flops", "F8Flops", "F16Flops", "BF16Flops", "F32Flops",
    "F64Flops", "I8Ops",
];

/// The variables that the profiler computes. RDNA has only the first three.
pub(super) const DERIVED_NAMES: [&str; 6] = [
    "GRBM_GUI_ACTIVE_PER_XCD",
    "GRBM_COUNT_PER_XCD",
    "GRBM_SPI_BUSY_PER_XCD",
    "numActiveCUs",
    "kernelBusyCycles",
    "hbmBandwidth",
];

/// The variables that are one number, from sysinfo.csv or the roofline benchmark.
pub(super) fn system(era: Era, arch: &str) -> Vec<String> {
    let is_gfx9 = rocsmith_base::gpu::family_name(arch) == "gfx9";
    let counts = COUNTS.into_iter().filter(|&(name, first, last)| {
        (first..=last).contains(&era) && !(is_gfx9 && name == "num_gl1c")
    });
    let mut names: Vec<String> = counts.map(|row| row.0).chain(CLOCKS).map(str::to_owned).collect();
    if era == Era::Of2024 {
        names.extend(LEGACY_RATES.map(str::to_owned));
    }
    if era >= Era::Autumn2025 {
        names.extend(CEILINGS.map(|column| format!("{column}_empirical_peak")));
        for unit in if is_gfx9 { &["MFMA"][..] } else { &["MFMA", "WMMA"] } {
            names.extend(MATRIX_CEILINGS.map(|column| format!("{unit}{column}_empirical_peak")));
        }
    }
    names
}

/// Written in the formula language, so that checking, evaluating and compiling share them.
pub(super) fn derived(era: Era, arch: &str) -> ByName<Expr> {
    let (waves, channels) = if era >= Era::Mid2026 {
        ("SUM(4 * SQ_BUSY_CU_CYCLES) / SUM($GRBM_GUI_ACTIVE_PER_XCD)", "$num_memory_channels")
    } else {
        ("AVG(4 * SQ_BUSY_CU_CYCLES / $GRBM_GUI_ACTIVE_PER_XCD)", "$num_hbm_channels")
    };
    let waves = format!("ROUND({waves}, 0)");
    let formulas = [
        "GRBM_GUI_ACTIVE / $num_xcd",
        "GRBM_COUNT / $num_xcd",
        "GRBM_SPI_BUSY / $num_xcd",
        &format!(
            "TO_INT(MIN({waves} / $max_waves_per_cu * 8 + MIN(MOD({waves}, $max_waves_per_cu), 8), $cu_per_gpu))"
        ),
        "ROUND(AVG((End_Timestamp - Start_Timestamp) / 1000 * $max_sclk), 0)",
        &format!("$max_mclk / 1000 * 32 * {channels}"),
    ];
    let is_rdna = arch.starts_with("gfx11") || arch.starts_with("gfx120");
    let count = if is_rdna && era >= Era::Late2026 { 3 } else { formulas.len() };
    let all = DERIVED_NAMES.into_iter().zip(formulas).take(count);
    all.map(|(name, text)| (name.to_owned(), built_in(text))).collect()
}

/// The name of every variable of sysinfo.csv, in any era.
pub fn variable_names() -> impl Iterator<Item = &'static str> {
    COUNTS.into_iter().map(|row| row.0).chain(CLOCKS).chain(LEGACY_RATES)
}

/// Whether a variable is the number of some part of the GPU.
pub fn is_hardware_count(variable: &str) -> bool {
    COUNTS.iter().any(|row| row.0 == variable)
}

/// Whether a column holds a point in time, in nanoseconds.
pub fn is_timestamp(column: &str) -> bool {
    matches!(column, "Start_Timestamp" | "End_Timestamp" | "BeginNs" | "EndNs")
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
