//! A modest search space for a problem type's sizes, every permutation of which is valid.

use rocsmith_base::gpu::Family;
use serde_json::json;

use super::Work;
use crate::config::forks::Overrides;
use crate::instruction::{Instruction, instructions_of};
use crate::kernel::Generator;
use crate::parameters::{Parameter, parameter};
use crate::rejection::Rejection;
use crate::space::Choice;
use crate::types::DataType;

const MAX_TILES: usize = 8;
/// How many of its best tiles each size votes for.
const VOTES: usize = 3;
const SIDES: [u32; 5] = [16, 32, 64, 128, 256];
/// The bytes of each row that one pass of the main loop takes.
const DEPTH_BYTES: [u32; 2] = [64, 128];
/// With less of K than this for each work-group, a split costs more than it gains.
const MIN_SPLIT_DEPTH: u64 = 512;
const MAX_SPLIT: u64 = 16;

pub(super) struct Forks {
    pub tiles: Vec<Tile>,
    pub depths: Vec<u32>,
    pub splits: Vec<u32>,
    pub constants: Overrides,
}

#[derive(Clone)]
pub(super) struct Tile {
    /// The work-group's part of D, along M and N.
    pub sides: [u32; 2],
    /// MatrixInstruction, or ThreadTile for scalar multiply-adds.
    pub parameter: Parameter,
    pub value: Vec<u32>,
}

/// The error says why no kernel can be generated.
pub(super) fn choose(generator: &Generator, sizes: &[Work]) -> Result<Forks, String> {
    let (problem, target) = (&generator.problem, generator.processor);
    if let Some(feature) = problem.refusal() {
        return Err(Rejection::Unsupported(feature).to_string());
    }
    let instruction = instruction(generator);
    if instruction.is_none()
        && (problem.xf32 || !matches!(problem.input, DataType::S | DataType::D))
    {
        let input = if problem.xf32 { DataType::X } else { problem.input };
        return Err(format!("{target} has no instruction for {}", input.name()));
    }
    let unit = instruction.map_or(1, |instruction| instruction.shape.k);
    let mut depths =
        DEPTH_BYTES.map(|bytes| (bytes / problem.input.bytes()).next_multiple_of(unit)).to_vec();
    depths.dedup();
    let longest = sizes.iter().map(|work| work.size.extents[3]).max().unwrap_or(1);
    if u64::from(depths[0]) >= longest {
        depths.truncate(1);
    }
    let constants = constants(generator, instruction);

    let mut candidates = Vec::new();
    let mut rejection = None;
    for tile in SIDES.into_iter().flat_map(|m| SIDES.map(|n| Tile::of([m, n], instruction))) {
        match depths.iter().find_map(|&depth| tile.rejection(generator, depth, &constants)) {
            None => candidates.push(tile),
            Some(reason) => rejection = rejection.or(Some(reason)),
        }
    }
    if let (Some(reason), true) = (rejection, candidates.is_empty()) {
        return Err(reason.to_string());
    }
    let units = compute_units(target.family);
    let tiles = elect(&candidates, sizes, units);
    // To keep the space small, kernels that write more than D are not split.
    let can_split = !problem.gradient && problem.e.is_none() && !problem.amax;
    let splits = if can_split { splits(&tiles, sizes, units) } else { vec![1] };
    Ok(Forks { tiles, depths, splits, constants })
}

/// The parameters that are not forked, and whose defaults would not do.
fn constants(generator: &Generator, instruction: Option<&Instruction>) -> Overrides {
    let wave_size = instruction.map_or(generator.processor.wave_sizes()[0], Instruction::lanes);
    let mut constants = vec![
        (parameter!("WavefrontSize"), json!(wave_size)),
        (parameter!("PrefetchGlobalRead"), json!(2)),
        (parameter!("1LDSBuffer"), json!(-1)),
    ];
    // Tensile rejects these kernels at its own defaults.
    match instruction {
        None => constants.push((parameter!("ScheduleIterAlg"), json!(1))),
        Some(wmma) if generator.processor.family == Family::Gfx11 => {
            constants.push((parameter!("LocalReadVectorWidth"), json!(wmma.lane_inputs())));
        }
        Some(_) => {}
    }
    constants
}

/// The deepest 16 x 16 instruction for the input type that needs no scales.
fn instruction(generator: &Generator) -> Option<&'static Instruction> {
    let works = |instruction: &&Instruction| {
        let tile = Tile::of([16, 16], Some(instruction));
        let rejection = tile.rejection(
            generator,
            instruction.shape.k,
            &constants(generator, Some(instruction)),
        );
        !matches!(rejection, Some(Rejection::NoInstruction { .. }))
    };
    let square = instructions_of(generator.processor.family)
        .filter(|instruction| instruction.shape.size == 16 && instruction.shape.blocks == 1);
    square
        .filter(|instruction| !instruction.is_scaled())
        .filter(works)
        .max_by_key(|found| found.shape.k)
}

/// Those of the family's largest GPU. They need only be about right.
fn compute_units(family: Family) -> u64 {
    match family {
        Family::Gfx90a => 110,
        Family::Gfx942 => 304,
        Family::Gfx950 => 256,
        Family::Gfx11 => 96,
        _ => 64,
    }
}

impl Tile {
    /// With up to four waves, laid out as squarely as the sides allow.
    fn of(sides: [u32; 2], instruction: Option<&Instruction>) -> Self {
        let [m, n] = sides.map(|side| side / 16);
        let Some(instruction) = instruction else {
            return Self { sides, parameter: parameter!("ThreadTile"), value: vec![m, n] };
        };
        let waves = match (m, n) {
            (1, _) => [1, n.min(4)],
            (_, 1) => [m.min(4), 1],
            _ => [2, 2],
        };
        let value =
            vec![16, 16, instruction.shape.k, 1, 1, m / waves[0], n / waves[1], waves[0], waves[1]];
        Self { sides, parameter: parameter!("MatrixInstruction"), value }
    }

    fn rejection(
        &self,
        generator: &Generator,
        depth: u32,
        constants: &Overrides,
    ) -> Option<Rejection> {
        let mut overrides = constants.clone();
        overrides
            .extend([(self.parameter, json!(self.value)), (parameter!("DepthU"), json!(depth))]);
        match generator.kernel(&Choice::new(&overrides, generator.dialect)) {
            Err(rejection) => Some(rejection),
            Ok(kernel) => {
                // The generator lets a kernel spill, which no winner does.
                let needed = kernel.sums() * generator.problem.accumulator().bytes() / 4;
                let limit =
                    if generator.processor.family.has_unified_registers() { 256 } else { 128 };
                (needed > limit).then_some(Rejection::Registers { needed, limit })
            }
        }
    }

    fn work_groups(&self, work: &Work) -> u64 {
        let [m, n, batch, _] = work.size.extents;
        (m.div_ceil(self.sides[0].into()) * n.div_ceil(self.sides[1].into())).saturating_mul(batch)
    }

    /// A rough time: the rounds of work-groups, each of which multiplies its tile and loads its sides.
    fn cost(&self, work: &Work, units: u64) -> u64 {
        const LOAD_COST: u64 = 32;
        let [m, n] = self.sides.map(u64::from);
        self.work_groups(work).div_ceil(units).saturating_mul(m * n + LOAD_COST * (m + n))
    }
}

/// Each size's best tile comes before any size's second, and sizes with more work come first.
fn elect(candidates: &[Tile], sizes: &[Work], units: u64) -> Vec<Tile> {
    let ranking = |work: &Work| {
        let mut ranked: Vec<&Tile> = candidates.iter().collect();
        ranked.sort_by_key(|tile| tile.cost(work, units));
        ranked.truncate(VOTES);
        ranked
    };
    let rankings: Vec<_> = sizes.iter().map(ranking).collect();
    let mut tiles: Vec<Tile> = Vec::new();
    for rank in 0..VOTES {
        for &tile in rankings.iter().filter_map(|ranked| ranked.get(rank)) {
            if tiles.len() < MAX_TILES && tiles.iter().all(|known| known.sides != tile.sides) {
                tiles.push(tile.clone());
            }
        }
    }
    tiles.sort_by_key(|tile| tile.sides);
    tiles
}

/// 1, and the smallest and largest split that fills the GPU for a size whose best tile does not.
fn splits(tiles: &[Tile], sizes: &[Work], units: u64) -> Vec<u32> {
    let wanted = |work: &Work| {
        let best = tiles.iter().min_by_key(|tile| tile.cost(work, units))?;
        let most = (units / best.work_groups(work)).min(work.size.extents[3] / MIN_SPLIT_DEPTH);
        (most > 1).then(|| 1 << most.min(MAX_SPLIT).ilog2())
    };
    let wanted: Vec<u32> = sizes.iter().filter_map(wanted).collect();
    let mut splits = vec![1];
    splits.extend(wanted.iter().min().into_iter().chain(wanted.iter().max()));
    splits.dedup();
    splits
}
