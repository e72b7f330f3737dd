//! How many waves of a kernel fit on a SIMD at once: the compiler's model, with LDS rounded up to
//! the unit in which the hardware gives it out.

use std::fmt;

use rocsmith_base::gpu::{Family, Processor};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::metadata::Claims;

/// The bound that a compiler records for a kernel that states none.
const LARGEST_GROUP: u32 = 1024;
/// Each compute unit has this many barriers, and a work-group of several waves needs one.
const GROUPS_PER_COMPUTE_UNIT: u32 = 16;

/// The waves per SIMD, and the resource that limits them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Occupancy {
    /// Waves per SIMD.
    pub waves: u32,
    pub limiter: Limiter,
}

/// The resource that runs out first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Limiter {
    /// The SIMD holds all the waves that it can.
    WaveSlots,
    WorkGroupSize,
    Lds,
    Vgprs,
    Sgprs,
}

impl fmt::Display for Limiter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::WaveSlots => "wave slots",
            Self::WorkGroupSize => "work-group size",
            Self::Lds => "LDS",
            Self::Vgprs => "VGPRs",
            Self::Sgprs => "SGPRs",
        })
    }
}

/// What only the caller of a kernel knows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Launch {
    pub work_group_size: Option<u32>,
    /// In bytes per work-group, on top of the kernel's own.
    pub dynamic_lds: u32,
}

/// Where the work-group size behind an occupancy came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum SizeFrom {
    /// The kernel accepts no other size.
    Required,
    /// The caller gave it.
    Given,
    /// It is the kernel's launch bound.
    Bound,
    /// The kernel has no bound, so the largest size stands in.
    Assumed,
}

impl Launch {
    /// The given size counts only for a kernel that can be launched with it.
    pub fn work_group_size(self, claims: &Claims) -> Option<(u32, SizeFrom)> {
        if let Some(required) = claims.required_size() {
            return Some((required, SizeFrom::Required));
        }
        let bound = claims.max_work_group_size;
        match self.work_group_size {
            Some(given) if given <= bound.unwrap_or(LARGEST_GROUP) => {
                Some((given, SizeFrom::Given))
            }
            _ if bound == Some(LARGEST_GROUP) => Some((LARGEST_GROUP, SizeFrom::Assumed)),
            _ => Some((bound?, SizeFrom::Bound)),
        }
    }
}

/// What a kernel asks of the hardware.
#[derive(Clone, Copy, Debug)]
pub struct Demand {
    /// As allocated, AGPRs included.
    pub vgprs: u32,
    pub sgprs: u32,
    pub lds_bytes: u32,
    pub wave_size: u32,
    pub work_group_size: u32,
    /// Whether the kernel may be launched with any smaller work-group, which would pack better.
    pub is_size_open: bool,
    pub wgp_mode: bool,
}

/// Of equal limits, VGPRs are named after LDS and the work-group size, since clang pads a
/// kernel's VGPRs up to whatever those allow.
pub fn occupancy(processor: &Processor, demand: Demand) -> Occupancy {
    let slots = processor.max_waves_per_simd();
    let units = if demand.wgp_mode { 2 } else { 1 };
    let simds = processor.simds_per_compute_unit() * units;
    let group_waves = demand.work_group_size.div_ceil(demand.wave_size).clamp(1, simds * slots);
    let waves_of = |groups: u32| groups.saturating_mul(group_waves).div_ceil(simds);

    let barriers = if group_waves == 1 { u32::MAX } else { GROUPS_PER_COMPUTE_UNIT * units };
    let groups_by_size = (simds * slots / group_waves).min(barriers);
    let groups_by_lds = if demand.lds_bytes > processor.lds_bytes() {
        Some(0)
    } else {
        let allocated = demand.lds_bytes.next_multiple_of(processor.lds_granule());
        (processor.lds_bytes() * units).checked_div(allocated)
    };
    let file = processor.vgpr_file(demand.wave_size);
    let limits = [
        (slots, Limiter::WaveSlots),
        (
            if demand.is_size_open { slots } else { waves_of(groups_by_size) },
            Limiter::WorkGroupSize,
        ),
        (groups_by_lds.map_or(slots, waves_of), Limiter::Lds),
        (waves_by_sgprs(processor, demand.sgprs), Limiter::Sgprs),
        (file.size / demand.vgprs.max(1).next_multiple_of(file.granule), Limiter::Vgprs),
    ];
    let (waves, limiter) = limits.into_iter().min_by_key(|&(waves, _)| waves).unwrap_or(limits[0]);
    Occupancy { waves, limiter }
}

fn waves_by_sgprs(processor: &Processor, sgprs: u32) -> u32 {
    match sgprs {
        // From gfx10 on, every wave has a full set.
        _ if processor.family >= Family::Gfx10_1 => u32::MAX,
        ..=80 => 10,
        81..=88 => 9,
        89..=100 => 8,
        _ => 7,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_scarcest_resource_is_named() {
        let light = Demand {
            vgprs: 32,
            sgprs: 20,
            lds_bytes: 0,
            wave_size: 64,
            work_group_size: 256,
            is_size_open: false,
            wgp_mode: false,
        };
        for (demand, waves, limiter) in [
            (light, 8, Limiter::WaveSlots),
            (Demand { vgprs: 136, ..light }, 3, Limiter::Vgprs),
            (Demand { sgprs: 102, ..light }, 7, Limiter::Sgprs),
            (Demand { work_group_size: 768, ..light }, 6, Limiter::WorkGroupSize),
            (Demand { lds_bytes: 21_800, ..light }, 2, Limiter::Lds),
            (Demand { lds_bytes: u32::MAX, ..light }, 0, Limiter::Lds),
            (Demand { lds_bytes: 36 << 10, vgprs: 264, ..light }, 1, Limiter::Lds),
        ] {
            let found = occupancy(Processor::named("gfx942").unwrap(), demand);
            assert_eq!(found, Occupancy { waves, limiter });
        }
    }
}
