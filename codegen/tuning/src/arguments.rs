//! What every kernel takes and how it is launched: the contract between kernels and clients.

use serde::{Deserialize, Serialize};

use crate::config::sizes::Size;
use crate::kernel::{Kernel, SplitAlgorithm};
use crate::problem::{BiasSource, ProblemType};

/// How an argument is passed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Pointer,
    Bytes8,
    Bytes4,
}

impl Kind {
    pub fn bytes(self) -> u32 {
        if self == Self::Bytes4 { 4 } else { 8 }
    }
}

/// One argument of the kernels.
pub struct Argument {
    pub name: &'static str,
    pub c_type: &'static str,
    pub kind: Kind,
}

/// Declares the table, and a struct that packs itself by it, from one list.
macro_rules! arguments {
    ($($($name:ident),+: $rust:ty = $kind:ident $c_type:literal;)+) => {
        /// In order, with the widest first so that there is no padding.
        pub const ARGUMENTS: &[Argument] =
            &[$($(Argument { name: stringify!($name), c_type: $c_type, kind: Kind::$kind },)+)+];

        #[derive(Clone, Copy, Debug, Default)]
        pub struct Arguments {
            $($(pub $name: $rust,)+)+
        }

        impl Arguments {
            pub fn to_bytes(&self) -> Vec<u8> {
                [$($(&self.$name.to_le_bytes()[..],)+)+].concat()
            }
        }
    };
}

arguments! {
    d: u64 = Pointer "void *";
    c, a, b: u64 = Pointer "const void *";
    e, bias: u64 = Pointer "void *";
    gate, scale_alpha, scale_a, scale_b, scale_c, scale_d: u64 = Pointer "const void *";
    amax, workspace, counters: u64 = Pointer "void *";
    group: u64 = Pointer "const void *";
    stride_d, stride_c, stride_a, stride_b, stride_bias: u64 = Bytes8 "unsigned long ";
    alpha, beta: f64 = Bytes8 "double ";
    m, n, batch, k, ldd, ldc, lda, ldb: u32 = Bytes4 "unsigned ";
    activation_a, activation_b: f32 = Bytes4 "float ";
    activation, bias_type, gate_type, factor_dim, group_count, reserved: u32 = Bytes4 "unsigned ";
}

/// What a client must know to launch a kernel.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct Launch {
    pub entry: String,
    /// A kernel to launch after it, with one work-group for each tile.
    pub reduce_entry: Option<String>,
    pub threads: u32,
    pub macro_tile: [u32; 2],
    pub depth: u32,
    /// Work-groups for each tile.
    pub splits: u32,
    /// Tiles of partial sums that the workspace holds for each tile of D.
    pub partials: u32,
    /// What M, N and K must be multiples of.
    pub multiples: [u32; 3],
}

impl Launch {
    pub fn of(kernel: &Kernel, name: &str) -> Self {
        let splits = kernel.split.count;
        let algorithm = (splits > 1).then_some(kernel.split.algorithm);
        Self {
            entry: name.to_owned(),
            reduce_entry: (algorithm == Some(SplitAlgorithm::SecondKernel))
                .then(|| format!("{name}_Reduce")),
            threads: kernel.geometry.threads,
            macro_tile: kernel.geometry.macro_tile,
            depth: kernel.depth,
            splits,
            partials: algorithm.map_or(0, |algorithm| {
                if algorithm == SplitAlgorithm::Atomic { 1 } else { splits }
            }),
            multiples: kernel.multiples,
        }
    }

    /// The number of macro tiles, over all batches.
    pub fn tiles(&self, size: &Size) -> u64 {
        let across = [size.m.div_ceil(self.macro_tile[0]), size.n.div_ceil(self.macro_tile[1])];
        (u64::from(across[0]) * u64::from(across[1])).saturating_mul(size.batch.into())
    }

    /// Partial tiles, and then each tile's row sums for a bias gradient.
    pub fn workspace_bytes(&self, problem: &ProblemType, size: &Size) -> u64 {
        let [rows, columns] = self.macro_tile.map(u64::from);
        let row_sums = if problem.bias_gradient() == Some(BiasSource::D) { rows } else { 0 };
        let per_tile = u64::from(self.partials) * rows * columns + row_sums;
        self.tiles(size).saturating_mul(per_tile * u64::from(problem.accumulator().bytes()))
    }

    /// One for each tile, and then at most as many for the rows of tiles.
    pub fn counter_bytes(&self, size: &Size) -> u64 {
        self.tiles(size).saturating_mul(8)
    }

    /// Why the kernel does not apply to these sizes, which one launch covers.
    pub fn misfit(&self, problem: &ProblemType, sizes: &[Size]) -> Option<String> {
        let total =
            |part: &dyn Fn(&Size) -> u64| sizes.iter().map(part).fold(0, u64::saturating_add);
        for size in sizes {
            let extents = [("M", size.m), ("N", size.n), ("K", size.k)];
            for ((name, extent), multiple) in extents.into_iter().zip(self.multiples) {
                if !extent.is_multiple_of(multiple) {
                    return Some(format!("{name} is no multiple of {multiple}"));
                }
            }
            for (side, leading) in [size.leading.a, size.leading.b].into_iter().enumerate() {
                let lines =
                    if problem.k_contiguous()[side] { self.macro_tile[side] } else { self.depth };
                let line = u64::from(leading) * u64::from(problem.stored[side].bytes());
                if line * u64::from(lines) > u32::MAX.into() {
                    return Some("a tile spans more than 4 GiB of memory".to_owned());
                }
            }
        }
        let per_tile = u64::from(self.splits) * u64::from(self.threads);
        let threads = total(&|size| self.tiles(size).saturating_mul(per_tile));
        (threads > u32::MAX.into()).then(|| "the launch has 2^32 threads or more".to_owned())
    }
}
