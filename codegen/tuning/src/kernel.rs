//! From a permutation to the kernel that it stands for, with every automatic value resolved.

use rocsmith_base::gpu::{Family, Processor};

use crate::config::{Config, Group};
use crate::geometry::Geometry;
use crate::instruction::{self, Instruction, Shape};
use crate::parameters::{Parameter, SPLIT_ALGORITHMS, parameter};
use crate::problem::{BiasSource, ProblemType};
use crate::rejection::Rejection;
use crate::setting::Effect;
use crate::space::{Choice, gcd};
use crate::types::{DataType, Dialect};

/// The widest load or store that one instruction makes.
const VECTOR_BYTES: u32 = 16;

/// Everything that shapes a kernel's code. Permutations with equal values are one kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Kernel {
    /// `None` for scalar multiply-adds.
    pub instruction: Option<&'static Instruction>,
    pub geometry: Geometry,
    pub depth: u32,
    pub operands: [Operand; 2],
    pub prefetch: u32,
    pub lds_buffers: u32,
    pub lds_bytes: u32,
    /// Consecutive elements along K that a lane reads from LDS at once.
    pub read_width: u32,
    pub store_width: u32,
    pub source_swap: bool,
    pub mapping: i32,
    pub chiplets: u32,
    pub split: Split,
    pub stagger: Stagger,
    /// What M, N and K are promised to be multiples of.
    pub multiples: [u32; 3],
}

/// How A or B travels from memory through LDS to registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Operand {
    /// Whether lanes read it from memory themselves. The `lds_` fields then describe memory.
    pub is_direct: bool,
    pub load_width: u32,
    /// Adjacent rows of the tile that belong to one lane.
    pub vector_width: u32,
    pub lds_type: DataType,
    pub lds_k_contiguous: bool,
    pub pad: u32,
    /// Elements between pads. 0 pads each line.
    pub pad_every: u32,
    /// The elements of one LDS buffer, padding included.
    pub lds_elements: u32,
}

/// How K is split among work-groups, as GlobalSplitU asks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Split {
    pub count: u32,
    pub algorithm: SplitAlgorithm,
    pub contiguous: bool,
    pub round_robin: bool,
}

/// In the order of [`SPLIT_ALGORITHMS`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SplitAlgorithm {
    Atomic,
    SecondKernel,
    LastArrival,
}

/// How work-groups start at different points of K, as StaggerU asks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Stagger {
    pub starts: u32,
    /// Main-loop steps from one start to the next.
    pub steps: u32,
    pub mapping: u32,
}

/// Makes kernels for one problem type on one processor.
pub struct Generator {
    pub problem: ProblemType,
    pub processor: &'static Processor,
    pub dialect: Dialect,
    refusal: Option<&'static str>,
    refused_parameters: Vec<Parameter>,
    instructions: Vec<&'static Instruction>,
    lds_limit: u32,
}

impl Generator {
    pub fn new(config: &Config, group: &Group, processor: &'static Processor) -> Self {
        let family = processor.family;
        let problem = Self::on_target(&group.problem_type, config.dialect, processor);
        let own_format = if instruction::has_ocp(family) { DataType::ocp } else { DataType::fnuz };
        let input = match problem.input {
            // gfx950 has no xf32, and makes one product out of three in bf16.
            DataType::S if problem.xf32 && family == Family::Gfx950 => Some(DataType::B),
            DataType::S if problem.xf32 => Some(DataType::X),
            input if !input.is_float8() => Some(input),
            _ => (problem.multiplied.map(own_format) == problem.multiplied).then_some(DataType::F8),
        };
        let instructions = instruction::instructions_of(family);
        let unknown = (!instruction::is_generated_for(family))
            .then_some("a target other than gfx90a, gfx942, gfx950, gfx11 or gfx12");
        let refused =
            Parameter::all().filter(|parameter| parameter.setting().effect == Effect::Refused);
        Self {
            refusal: problem.refusal().or(unknown),
            refused_parameters: refused.collect(),
            instructions: instructions
                .filter(|instruction| Some(instruction.input) == input)
                .collect(),
            lds_limit: processor.lds_bytes().min(config.globals.max_lds.unwrap_or(u32::MAX)),
            problem,
            processor,
            dialect: config.dialect,
        }
    }

    /// In dialect 4, F8 and B8 are whichever kind the processor has.
    pub fn on_target(problem: &ProblemType, dialect: Dialect, target: &Processor) -> ProblemType {
        let converts = dialect == Dialect::V4 && instruction::has_ocp(target.family);
        if converts { problem.with_ocp() } else { problem.clone() }
    }

    /// Advice for when the config would mean something else in the other dialect.
    pub fn dialect_advice(&self) -> Option<String> {
        let (input, processor) = (self.problem.input, self.processor);
        let foreign =
            input.is_float8() && input == input.ocp() && processor.family == Family::Gfx942;
        foreign.then(|| {
            format!(
                "in dialect 5, {input} is the OCP format, which {processor} cannot multiply; \
                 write {}, or pass `--dialect 4`",
                input.fnuz()
            )
        })
    }

    pub fn kernel(&self, choice: &Choice<'_>) -> Result<Kernel, Rejection> {
        let asked =
            |parameter: &&Parameter| choice.get(**parameter) != parameter.default(self.dialect);
        let refused = self.refused_parameters.iter().find(asked).map(|parameter| parameter.name());
        if let Some(feature) = self.refusal.or(refused) {
            return Err(Rejection::Unsupported(feature));
        }
        let geometry = Geometry::of(choice, self.processor);
        let instruction = self.instruction(choice, &geometry)?;
        self.check_geometry(choice, &geometry, instruction)?;

        let unit = instruction.map_or(1, |instruction| instruction.shape.k) * geometry.slices();
        let usual_depth = (64 / self.problem.input.bytes()).next_multiple_of(unit);
        let depth = choice.positive(parameter!("DepthU")).unwrap_or(usual_depth);
        require(depth.is_multiple_of(unit), Rejection::DepthU { depth, unit })?;
        let prefetch = choice.given(parameter!("PrefetchGlobalRead")).unwrap_or(1);
        require(prefetch <= 2, Rejection::Unsupported("PrefetchGlobalRead above 2"))?;

        let source_swap = instruction.is_some() && choice.is_on(parameter!("SourceSwap"));
        let operand = |side| self.operand(choice, side, &geometry, depth, instruction.is_some());
        let operands = [operand(0)?, operand(1)?];
        let run = instruction.filter(|_| !source_swap).map_or(1, Instruction::result_run);
        let widest = (VECTOR_BYTES / self.problem.dest.bytes()).min(8);
        let store_width = choice.positive(parameter!("StoreVectorWidth")).unwrap_or(widest);
        let mut kernel = Kernel {
            instruction,
            geometry,
            depth,
            operands,
            prefetch,
            lds_buffers: 1,
            lds_bytes: 0,
            read_width: read_width(choice, instruction, &operands, depth / geometry.slices())?,
            store_width: gcd(store_width, run * operands[0].vector_width),
            source_swap,
            mapping: Some(choice.int(parameter!("WorkGroupMapping")))
                .filter(|&mapping| mapping != 0)
                .unwrap_or(1),
            chiplets: choice.positive(parameter!("WorkGroupMappingXCC")).unwrap_or(1),
            split: split(choice),
            stagger: self.stagger(choice, depth)?,
            multiples: choice.multiples(),
        };
        self.fit_lds(choice, &mut kernel)?;
        Ok(kernel)
    }

    fn instruction(
        &self,
        choice: &Choice<'_>,
        geometry: &Geometry,
    ) -> Result<Option<&'static Instruction>, Rejection> {
        let wave_size = geometry.wave_size;
        require(self.processor.wave_sizes().contains(&wave_size), Rejection::WaveSize(wave_size))?;
        let Some([m, n, k, blocks, ..]) = choice.list::<9>(parameter!("MatrixInstruction")) else {
            return Ok(None);
        };
        let shape = Shape { size: m, k, blocks };
        let input = if self.problem.xf32 { DataType::X } else { self.problem.input };
        match self.instructions.iter().find(|instruction| instruction.shape == shape && m == n) {
            Some(found) if found.lanes() == wave_size => Ok(Some(found)),
            Some(_) => Err(Rejection::Unsupported("WMMA at WavefrontSize 64, dialect 4's default")),
            None if input == DataType::D && [m, n, k, blocks] == [4; 4] => {
                Err(Rejection::Unsupported("the 4x4x4 instruction for D"))
            }
            None => Err(Rejection::NoInstruction { shape: [m, n, k, blocks], input }),
        }
    }

    fn check_geometry(
        &self,
        choice: &Choice<'_>,
        geometry: &Geometry,
        instruction: Option<&Instruction>,
    ) -> Result<(), Rejection> {
        let Geometry { threads, wave_tile, waves, blocks, macro_tile: derived, .. } = *geometry;
        require(threads <= 1024, Rejection::Threads(threads))?;
        if let Some(instruction) = instruction {
            let covered = waves[0] * waves[1] * instruction.lanes() * geometry.slices();
            let whole = blocks[0] * blocks[1] == instruction.shape.blocks && covered == threads;
            require(whole, Rejection::UnevenBlocks)?;
        }
        let asserted = choice.list(parameter!("MacroTile")).unwrap_or(derived);
        require(asserted == derived, Rejection::MacroTile { asserted, derived })?;
        let sums = wave_tile[0] * wave_tile[1] * instruction.map_or(1, Instruction::lane_results);
        let needed = sums * self.problem.accumulator().bytes() / 4;
        let limit = if self.processor.family.has_unified_registers() { 512 } else { 256 };
        // A kernel somewhat over the limit still works, by spilling, and Tensile counts it as valid.
        require(needed <= 4 * limit, Rejection::Registers { needed, limit })
    }

    /// All but its place in LDS, which [`Self::fit_lds`] settles.
    fn operand(
        &self,
        choice: &Choice<'_>,
        side: usize,
        geometry: &Geometry,
        depth: u32,
        has_instruction: bool,
    ) -> Result<Operand, Rejection> {
        let load =
            [parameter!("GlobalReadVectorWidthA"), parameter!("GlobalReadVectorWidthB")][side];
        let vector = [parameter!("VectorWidthA"), parameter!("VectorWidthB")][side];
        let is_direct =
            choice.is_on([parameter!("DirectToVgprA"), parameter!("DirectToVgprB")][side]);
        let operand = ['A', 'B'][side];
        let (stored, multiplied) = (self.problem.stored[side], self.problem.multiplied[side]);
        let k_contiguous = self.problem.k_contiguous();
        let lds_k_contiguous = match choice.given(parameter!("TransposeLDS")) {
            Some(1) if k_contiguous == [false; 2] => return Err(Rejection::TransposeOnNt),
            _ if is_direct => k_contiguous[side],
            None => has_instruction && k_contiguous[side],
            Some(0) => false,
            Some(1) => k_contiguous[side],
            Some(_) => true,
        };

        // Lanes need adjacent rows to read them from LDS as a vector, or to store them as one.
        let tile = geometry.wave_tile[side];
        let stores_across = side == 0 && choice.is_on(parameter!("SourceSwap"));
        let usual = if !lds_k_contiguous || stores_across { gcd(tile, 4) } else { 1 };
        let width = choice.positive(vector).unwrap_or(usual);
        require(tile.is_multiple_of(width), Rejection::VectorWidth { operand, width, tile })?;

        let side_length = geometry.macro_tile[side];
        let extent = if k_contiguous[side] { depth } else { side_length };
        let share = (side_length * depth / geometry.threads).max(1);
        let usual = gcd(extent, (VECTOR_BYTES / stored.bytes()).min(1 << share.ilog2()));
        let load_width = choice.positive(load).unwrap_or(usual);
        let bytes = load_width * stored.bytes();
        require(bytes <= VECTOR_BYTES, Rejection::WideLoad { operand, bytes })?;
        let uneven = Rejection::UnevenLoad { operand, width: load_width, extent };
        require(extent.is_multiple_of(load_width), uneven)?;
        let keeps_type = is_direct || choice.is_on(parameter!("ConvertAfterDS"));
        Ok(Operand {
            is_direct,
            load_width: if is_direct { width } else { load_width },
            vector_width: width,
            lds_type: if keeps_type { stored } else { multiplied },
            lds_k_contiguous,
            pad: 0,
            pad_every: 0,
            lds_elements: 0,
        })
    }

    fn stagger(&self, choice: &Choice<'_>, depth: u32) -> Result<Stagger, Rejection> {
        let starts = choice.given(parameter!("StaggerU")).unwrap_or(0);
        let mapping = choice.given(parameter!("StaggerUMapping")).unwrap_or(0);
        // Mapping 4 gives every work-group the same start.
        if starts == 0 || mapping == 4 {
            return Ok(Stagger::default());
        }
        let step_bytes = depth * self.problem.input.bytes();
        let stride = choice.positive(parameter!("StaggerUStride")).unwrap_or(step_bytes);
        let sound = self.dialect == Dialect::V5 || 2 * stride > step_bytes;
        require(sound, Rejection::StaggerStride { stride, step_bytes })?;
        Ok(Stagger { starts, steps: stride.div_ceil(step_bytes), mapping })
    }

    /// Of what is left to the generator, it gives up the second buffer first, then the padding.
    fn fit_lds(&self, choice: &Choice<'_>, kernel: &mut Kernel) -> Result<(), Rejection> {
        let buffers: &[u32] = match (kernel.prefetch, choice.given(parameter!("1LDSBuffer"))) {
            (0, Some(1)) => return Err(Rejection::OneBufferWithoutPrefetch),
            (0, _) | (_, Some(1)) => &[1],
            (_, Some(_)) => &[2],
            (_, None) => &[2, 1],
        };
        let limit = self.lds_limit.min(choice.positive(parameter!("MaxLDS")).unwrap_or(u32::MAX));
        let is_direct = kernel.operands.map(|operand| operand.is_direct);
        for pads_itself in [true, false] {
            let mut tile_bytes = 0u32;
            for side in (0..2).filter(|&side| !is_direct[side]) {
                kernel.pad(choice, side, pads_itself)?;
                let operand = kernel.operands[side];
                let bytes = operand.lds_elements.saturating_mul(operand.lds_type.bytes());
                tile_bytes = tile_bytes.saturating_add(bytes);
            }
            for &count in buffers {
                kernel.lds_buffers = count;
                kernel.lds_bytes =
                    tile_bytes.saturating_mul(count).max(self.exchange_bytes(kernel));
                if kernel.lds_bytes <= limit {
                    return Ok(());
                }
            }
        }
        Err(Rejection::Lds { needed: kernel.lds_bytes, limit })
    }

    /// The LDS that the threads trade results through once the tiles are done with.
    fn exchange_bytes(&self, kernel: &Kernel) -> u32 {
        let Geometry { threads, macro_tile, .. } = kernel.geometry;
        let others = threads - threads / kernel.geometry.slices();
        let rows =
            if self.problem.bias_gradient() == Some(BiasSource::D) { macro_tile[0] } else { 0 };
        let sums = others * kernel.sums_per_pass() + rows + 2;
        (sums * self.problem.accumulator().bytes()).next_multiple_of(VECTOR_BYTES)
    }
}

impl Kernel {
    /// The elements of D that each thread sums.
    pub fn sums(&self) -> u32 {
        let [m, n] = self.geometry.wave_tile;
        m * n * self.instruction.map_or(1, Instruction::lane_results)
    }

    /// How many of them one pass of the epilogue's loop takes: whole stores, of four if it can.
    pub(crate) fn sums_per_pass(&self) -> u32 {
        self.store_width * gcd(self.sums() / self.store_width, 4u32.div_ceil(self.store_width))
    }

    /// The elements of a line of an operand's tile in LDS, and the number of lines.
    pub(crate) fn lds_shape(&self, side: usize) -> [u32; 2] {
        let tile = self.geometry.macro_tile[side];
        if self.operands[side].lds_k_contiguous { [self.depth, tile] } else { [tile, self.depth] }
    }

    fn pad(
        &mut self,
        choice: &Choice<'_>,
        side: usize,
        pads_itself: bool,
    ) -> Result<(), Rejection> {
        let [pad, block] = [
            [parameter!("LdsPadA"), parameter!("LdsBlockSizePerPadA")],
            [parameter!("LdsPadB"), parameter!("LdsBlockSizePerPadB")],
        ][side];
        let [line, lines] = self.lds_shape(side);
        let operand = &mut self.operands[side];
        let per_vector = VECTOR_BYTES / operand.lds_type.bytes();
        operand.pad = choice.given(pad).unwrap_or(if pads_itself { per_vector } else { 0 });
        let every = choice.given(block).unwrap_or(0) / operand.lds_type.bytes();
        operand.pad_every = if operand.pad == 0 || every == line { 0 } else { every };
        let read = if operand.lds_k_contiguous { self.read_width } else { operand.vector_width };
        let whole =
            [read, operand.load_width].iter().all(|&width| operand.pad_every.is_multiple_of(width));
        require(whole, Rejection::PadInsideVector { operand: ['A', 'B'][side] })?;
        let pads = (line * lines).checked_div(operand.pad_every).unwrap_or(lines);
        let padded = pads.saturating_mul(operand.pad).saturating_add(line * lines);
        operand.lds_elements = padded.checked_next_multiple_of(per_vector).unwrap_or(u32::MAX);
        Ok(())
    }
}

/// LocalReadVectorWidth is an upper bound, which a shallow DepthU lowers.
fn read_width(
    choice: &Choice<'_>,
    instruction: Option<&Instruction>,
    operands: &[Operand; 2],
    slice_depth: u32,
) -> Result<u32, Rejection> {
    let (needed, k) =
        instruction.map_or((1, 1), |instruction| (instruction.lane_inputs(), instruction.shape.k));
    let bytes = operands[0].lds_type.bytes().max(operands[1].lds_type.bytes());
    let usual = (VECTOR_BYTES / bytes).max(needed);
    let width = choice.positive(parameter!("LocalReadVectorWidth")).unwrap_or(usual);
    // gfx950's widest instructions take more than one read can bring, and so take several.
    let least = needed.min(VECTOR_BYTES / bytes);
    require(width >= least, Rejection::NarrowRead { width, needed: least })?;
    let gains = operands.iter().any(|operand| operand.lds_k_contiguous);
    Ok(needed * if gains { gcd(width.max(needed) / needed, slice_depth / k) } else { 1 })
}

fn split(choice: &Choice<'_>) -> Split {
    use SplitAlgorithm::*;
    let count = choice.positive(parameter!("GlobalSplitU")).unwrap_or(1);
    let name = choice.get(parameter!("GlobalSplitUAlgorithm"));
    let named = SPLIT_ALGORITHMS.iter().position(|known| name == known).filter(|_| count > 1);
    Split {
        count,
        algorithm: named.map_or(SecondKernel, |index| [Atomic, SecondKernel, LastArrival][index]),
        contiguous: count > 1 && choice.is_on(parameter!("GlobalSplitUCoalesced")),
        round_robin: count > 1
            && choice.is_on(parameter!("GlobalSplitUWorkGroupMappingRoundRobin")),
    }
}

fn require(holds: bool, otherwise: Rejection) -> Result<(), Rejection> {
    if holds { Ok(()) } else { Err(otherwise) }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use serde_json::{Value, json};

    use super::*;
    use crate::config::tests::{SGEMM, loaded};
    use rocsmith_base::yaml::Shape;

    /// Mostly small values, so that some kernels are valid, and now and then the largest.
    fn draw(shape: Shape, random: &mut fastrand::Rng) -> Value {
        match shape {
            Shape::OneOf(choices) => json!(random.choice(choices)),
            Shape::Range(low, high) => json!([low, 1, 2, 4, 8, high][random.usize(..6)].min(high)),
            Shape::Word(words) => json!(random.choice(words)),
            Shape::Array(item, lengths) => {
                (0..lengths[lengths.len() - 1]).map(|_| draw(*item, random)).collect()
            }
            _ => random.bool().into(),
        }
    }

    #[test]
    fn any_values_make_a_rejection_or_a_kernel_with_a_name_of_its_own() {
        let config = loaded(&SGEMM.replace("DataType: s", "DataType: d")).unwrap();
        let generator =
            Generator::new(&config, &config.groups[0], Processor::named("gfx942").unwrap());
        let (mut random, mut named) = (fastrand::Rng::with_seed(1), HashMap::new());
        for _ in 0..20_000 {
            let mut overrides = Vec::new();
            for parameter in
                Parameter::all().filter(|parameter| parameter.setting().effect == Effect::Honoured)
            {
                if random.u8(..6) == 0 {
                    overrides.push((parameter, draw(parameter.setting().shape, &mut random)));
                }
            }
            if let Ok(kernel) = generator.kernel(&Choice::new(&overrides, Dialect::V5)) {
                assert_eq!(*named.entry(kernel.name(&generator)).or_insert(kernel), kernel);
            }
        }
        assert!(named.len() > 1000, "{}", named.len());
    }
}
