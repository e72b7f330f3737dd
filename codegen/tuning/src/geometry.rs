//! How a work-group's threads cover its tile of D.

use rocsmith_base::gpu::Processor;
use serde::Serialize;

use crate::parameters::parameter;
use crate::space::Choice;

/// Pairs are for M and N. A scalar kernel is the case in which each "wave" is one thread and each
/// "instruction" one multiply-add.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Geometry {
    pub macro_tile: [u32; 2],
    /// Instructions per wave.
    pub wave_tile: [u32; 2],
    pub waves: [u32; 2],
    /// How an instruction's blocks are arranged.
    pub blocks: [u32; 2],
    /// The third item is LocalSplitU: how many sets of waves share the K range.
    pub work_group: [u32; 3],
    pub threads: u32,
    pub wave_size: u32,
}

impl Geometry {
    pub fn of(choice: &Choice<'_>, processor: &Processor) -> Self {
        let wave_size = choice.positive(parameter!("WavefrontSize"));
        let wave_size = wave_size.unwrap_or(processor.wave_sizes()[0]);
        let work_group = choice.list(parameter!("WorkGroup")).unwrap_or([1; 3]);
        let [x, y, slices] = work_group;
        let Some([m, n, _, all_blocks, bm, t0, t1, w0, w1]) =
            choice.list(parameter!("MatrixInstruction"))
        else {
            let [t0, t1] = choice.list(parameter!("ThreadTile")).unwrap_or([1; 2]);
            return Self {
                macro_tile: [x * t0, y * t1],
                wave_tile: [t0, t1],
                waves: [x, y],
                blocks: [1, 1],
                work_group,
                threads: x * y * slices,
                wave_size,
            };
        };
        let count = w0 * w1;
        let blocks_m = (bm * w0).min(all_blocks);
        let blocks = [blocks_m, all_blocks / blocks_m];
        let waves_m = (bm * w0 / blocks_m).min(count);
        let waves = [waves_m, count / waves_m];
        Self {
            macro_tile: [
                (m * blocks[0] * t0).saturating_mul(waves[0]),
                (n * blocks[1] * t1).saturating_mul(waves[1]),
            ],
            wave_tile: [t0, t1],
            waves,
            blocks,
            work_group: [bm * m * w0, count * wave_size / (bm * m * w0), slices],
            threads: (count * wave_size).saturating_mul(slices),
            wave_size,
        }
    }

    pub(crate) fn slices(&self) -> u32 {
        self.work_group[2]
    }
}
