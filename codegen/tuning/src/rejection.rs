//! Why a permutation makes no kernel.

use std::fmt;

use crate::types::DataType;

/// The first rule that a permutation breaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rejection {
    /// A feature that the generator cannot build.
    Unsupported(&'static str),
    NoInstruction {
        shape: [u32; 4],
        input: DataType,
    },
    WaveSize(u32),
    Threads(u32),
    Registers {
        needed: u32,
        limit: u32,
    },
    Lds {
        needed: u32,
        limit: u32,
    },
    DepthU {
        depth: u32,
        unit: u32,
    },
    WideLoad {
        operand: char,
        bytes: u32,
    },
    UnevenLoad {
        operand: char,
        width: u32,
        extent: u32,
    },
    UnevenBlocks,
    VectorWidth {
        operand: char,
        width: u32,
        tile: u32,
    },
    NarrowRead {
        width: u32,
        needed: u32,
    },
    PadInsideVector {
        operand: char,
    },
    MacroTile {
        asserted: [u32; 2],
        derived: [u32; 2],
    },
    StaggerStride {
        stride: u32,
        step_bytes: u32,
    },
    TransposeOnNt,
    OneBufferWithoutPrefetch,
}

impl Rejection {
    /// `hardware` is what the processor cannot do, `contradiction` what no kernel could, and
    /// `unsupported` what ours cannot. The second part names the rule or the feature.
    pub fn reason(self) -> (&'static str, &'static str) {
        match self {
            Self::Unsupported(feature) => ("unsupported", feature),
            Self::NoInstruction { .. } => ("hardware", "instruction_not_for_type"),
            Self::WaveSize(_) => ("hardware", "wavefront_size"),
            Self::Threads(_) => ("hardware", "work_group_size"),
            Self::Registers { .. } => ("hardware", "accumulator_registers"),
            Self::Lds { .. } => ("hardware", "lds_capacity"),
            Self::DepthU { .. } => ("hardware", "depthu_below_instruction_k"),
            Self::WideLoad { .. } => ("hardware", "load_over_16_bytes"),
            Self::UnevenLoad { .. } => ("contradiction", "tile_vs_load_width"),
            Self::UnevenBlocks => ("contradiction", "blocks_vs_waves"),
            Self::VectorWidth { .. } => ("contradiction", "wave_tile_vs_vector_width"),
            Self::NarrowRead { .. } => ("contradiction", "local_read_below_instruction"),
            Self::PadInsideVector { .. } => ("contradiction", "pad_inside_vector"),
            Self::MacroTile { .. } => ("contradiction", "macro_tile"),
            Self::StaggerStride { .. } => ("contradiction", "stagger_stride_below_depthu"),
            Self::TransposeOnNt => ("contradiction", "transpose_lds_on_nt"),
            Self::OneBufferWithoutPrefetch => ("contradiction", "one_buffer_without_prefetch"),
        }
    }

    /// Such as `hardware.lds_capacity`.
    pub fn key(self) -> String {
        let (kind, rule) = self.reason();
        format!("{kind}.{rule}")
    }
}

impl fmt::Display for Rejection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Unsupported(feature) => {
                write!(f, "rocsmith cannot build kernels with {feature}; try `--generator tensile`")
            }
            Self::NoInstruction { shape: [m, n, k, blocks], input } => {
                write!(f, "the target has no {m}x{n}x{k} instruction")?;
                if blocks > 1 {
                    write!(f, " of {blocks} blocks")?;
                }
                write!(f, " for {input}")
            }
            Self::WaveSize(size) => write!(f, "the target has no waves of {size}"),
            Self::Threads(threads) => write!(f, "{threads} threads exceed a work-group's 1024"),
            Self::Registers { needed, limit } => {
                write!(
                    f,
                    "the sums alone take {needed} registers, over four times a thread's {limit}"
                )
            }
            Self::Lds { needed, limit } => write!(f, "it takes {needed} bytes of LDS, of {limit}"),
            Self::DepthU { depth, unit } => write!(
                f,
                "DepthU {depth} is no multiple of {unit}, the instruction's K times LocalSplitU"
            ),
            Self::WideLoad { operand, bytes } => {
                write!(
                    f,
                    "GlobalReadVectorWidth{operand} makes loads of {bytes} bytes; 16 is the most"
                )
            }
            Self::UnevenLoad { operand, width, extent } => write!(
                f,
                "GlobalReadVectorWidth{operand} {width} does not divide the tile's side of {extent}"
            ),
            Self::UnevenBlocks => f.write_str("the blocks and waves do not form a rectangle"),
            Self::VectorWidth { operand, width, tile } => {
                write!(f, "VectorWidth{operand} {width} does not divide the wave tile's {tile}")
            }
            Self::NarrowRead { width, needed } => write!(
                f,
                "LocalReadVectorWidth {width} is below the {needed} that the instruction takes"
            ),
            Self::PadInsideVector { operand } => {
                write!(f, "LdsBlockSizePerPad{operand} would put padding inside a vector")
            }
            Self::MacroTile { asserted, derived } => {
                write!(f, "MacroTile is {asserted:?}, but the other parameters make {derived:?}")
            }
            Self::StaggerStride { stride, step_bytes } => write!(
                f,
                "StaggerUStride {stride} is below the {step_bytes} bytes of one DepthU \
                 (dialect 5 raises it instead)"
            ),
            Self::TransposeOnNt => {
                f.write_str("TransposeLDS 1 needs an operand that is contiguous along K")
            }
            Self::OneBufferWithoutPrefetch => f.write_str(
                "1LDSBuffer drops the prefetch buffer, and PrefetchGlobalRead 0 has none",
            ),
        }
    }
}
