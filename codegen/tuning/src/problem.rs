//! A problem type: the operation that a group's kernels perform, and its name.

use std::fmt::Write as _;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::types::{ActivationSet, DataType, Dialect};

/// The dimension of D that a vector runs along. Stored as 0 to 3.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "u8", from = "u8")]
pub enum Along {
    Off,
    M,
    N,
    /// The launch's factor dimension decides.
    Either,
}

impl From<Along> for u8 {
    fn from(along: Along) -> u8 {
        along as u8
    }
}

impl From<u8> for Along {
    fn from(code: u8) -> Self {
        [Self::Off, Self::M, Self::N].get(usize::from(code)).copied().unwrap_or(Self::Either)
    }
}

/// The tensor whose sums are the bias gradient.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum BiasSource {
    A,
    B,
    D,
}

/// How A and B are scaled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Scaling {
    #[serde(rename = "")]
    Off,
    Scalar,
    Vector,
}

/// Pairs are for A and B.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct ProblemType {
    pub input: DataType,
    /// The types in memory.
    pub stored: [DataType; 2],
    /// The types that the stored values are converted to and multiplied in.
    pub multiplied: [DataType; 2],
    pub dest: DataType,
    pub compute: DataType,
    pub high_precision: bool,
    pub xf32: bool,
    pub transposed: [bool; 2],
    pub batched: bool,
    /// If not, A to D are arrays with a pointer per batch.
    pub strided: bool,
    pub grouped: bool,
    pub beta: bool,
    pub bias: Along,
    pub bias_types: Vec<DataType>,
    pub bias_source: BiasSource,
    pub scale_alpha: Along,
    pub activations: ActivationSet,
    pub activation_compute: DataType,
    /// The values ahead of the activation: written going forward, and read for a gradient.
    pub e: Option<DataType>,
    pub gradient: bool,
    pub scale_ab: Scaling,
    pub scale_cd: bool,
    pub amax: bool,
    /// Empty without a gate residual.
    pub gate_types: Vec<DataType>,
    /// `None` is packed.
    pub batch_strides: [Option<u64>; 2],
    pub bias_batch_stride: Option<u64>,
    pub user_args: bool,
    pub tile_aware: bool,
    pub metadata_layout: bool,
    /// The keys that ask for what the built-in generator cannot build, with their values.
    pub refused: Map<String, Value>,
}

impl ProblemType {
    pub(crate) fn usual_bias_types(mut types: [DataType; 3], dialect: Dialect) -> Vec<DataType> {
        types.sort();
        let mut types = types.to_vec();
        types.dedup();
        types.retain(|&data_type| {
            if dialect == Dialect::V4 { data_type != DataType::I8 } else { data_type.bytes() > 1 }
        });
        types
    }

    /// The type of the running sums of products.
    pub fn accumulator(&self) -> DataType {
        match self.input {
            DataType::D => DataType::D,
            DataType::I8 => DataType::I,
            _ => DataType::S,
        }
    }

    /// The type of the epilogue's arithmetic. No matrix instruction sums in half precision.
    pub fn arithmetic(&self) -> DataType {
        if self.compute == DataType::H { DataType::S } else { self.compute }
    }

    /// Whether K is the contiguous dimension in memory.
    pub fn k_contiguous(&self) -> [bool; 2] {
        [self.transposed[0], !self.transposed[1]]
    }

    pub(crate) fn adds_bias(&self) -> bool {
        self.bias != Along::Off && !self.gradient
    }

    pub fn bias_gradient(&self) -> Option<BiasSource> {
        (self.bias != Along::Off && self.gradient).then_some(self.bias_source)
    }

    /// Which operand holds two of each four elements along K: 0 for A, and 1 for B.
    pub fn sparse_side(&self) -> Option<usize> {
        self.refused.get("Sparse").map(|sparse| usize::from(sparse == 2))
    }

    /// Whether conversions to 8-bit floats go up or down by chance.
    pub fn rounds_stochastically(&self) -> bool {
        self.refused.contains_key("StochasticRounding")
    }

    /// The same problem with OCP 8-bit floats for fnuz ones.
    pub(crate) fn with_ocp(&self) -> Self {
        let all = |types: &[DataType]| types.iter().map(|data_type| data_type.ocp()).collect();
        Self {
            input: self.input.ocp(),
            stored: self.stored.map(DataType::ocp),
            multiplied: self.multiplied.map(DataType::ocp),
            dest: self.dest.ocp(),
            e: self.e.map(DataType::ocp),
            bias_types: all(&self.bias_types),
            gate_types: all(&self.gate_types),
            ..self.clone()
        }
    }

    /// The indices of C, A and B, such as `ijk`, `ilk` and `ljk`.
    pub fn indices(&self) -> [String; 3] {
        let (batch, sum) = if self.batched { ("k", 'l') } else { ("", 'k') };
        let operand = |free: char, k_first: bool| {
            if k_first { format!("{sum}{free}{batch}") } else { format!("{free}{sum}{batch}") }
        };
        let [a, b] = self.k_contiguous();
        [format!("ij{batch}"), operand('i', a), operand('j', b)]
    }

    /// Tensile's name for it, such as `Cijk_Ailk_Bljk_HHS_BH_Bias_AS_UserArgs`.
    pub fn name(&self, dialect: Dialect) -> String {
        let letters = |types: &[DataType]| -> String {
            types.iter().map(|data_type| data_type.letter(dialect)).collect()
        };
        // Dialect 5 sets apart what dialect 4 runs together.
        let gap = if dialect == Dialect::V4 { "" } else { "_" };
        let [c, a, b] = self.indices();
        let mut name = format!("C{c}_A{a}_B{b}");
        let mut add = |wanted: bool, part: &str| {
            if wanted {
                let _ = write!(name, "_{part}");
            }
        };
        add(self.stored != self.multiplied, &letters(&self.stored));
        add(true, &self.precision(dialect));
        if self.bias != Along::Off {
            let usual = Self::usual_bias_types([self.input, self.dest, self.compute], dialect);
            let types = format!("{gap}{}", letters(&self.bias_types));
            add(true, &format!("Bias{}", if self.bias_types == usual { "" } else { &types }));
            let source = if dialect == Dialect::V4 { "BiasSrc" } else { "" };
            add(self.gradient, &format!("{source}{:?}", self.bias_source));
        }
        add(self.bias.max(self.scale_alpha) == Along::N, "FDN");
        add(self.bias.max(self.scale_alpha) == Along::Either, "FDMN");
        let role = if self.gradient { "Grad" } else { "Aux" };
        add(self.e.is_some(), &format!("{role}{}", letters(self.e.as_slice())));
        add(self.amax, "AmaxD");
        if let Some(sparse) = self.refused.get("Sparse") {
            let layout = format!("ML{}", u8::from(self.metadata_layout));
            let layout = if dialect == Dialect::V4 { "" } else { &layout };
            add(true, &format!("SP{}{layout}", if sparse == 1 { 'A' } else { 'B' }));
        }
        add(self.grouped, "GG");
        add(!self.grouped && !self.strided, "GB");
        let set = if self.activations == ActivationSet::All { "A" } else { "HA" };
        let activation = format!("{set}{gap}{}", self.activation_compute.letter(dialect));
        add(self.activations != ActivationSet::None, &activation);
        add(self.scale_ab == Scaling::Scalar, "SAB");
        add(self.scale_ab == Scaling::Vector, "SABV");
        add(self.scale_cd, "SCD");
        add(self.scale_alpha != Along::Off, "SAV");
        add(!self.gate_types.is_empty(), "GateRes");
        add(self.user_args, "UserArgs");
        name
    }

    /// The part of the name for the types and how they are summed, such as `HHS_BH` or `SB`.
    fn precision(&self, dialect: Dialect) -> String {
        use DataType::*;
        let types = [self.input, self.dest, self.compute];
        let is_plain = types == [self.input; 3]
            || matches!(types.map(DataType::ocp), [I8, I8, I] | [B8 | B8F8, B, S]);
        let shown = &types[..if is_plain { 1 } else { 3 }];
        let mut parts =
            vec![shown.iter().map(|data_type| data_type.letter(dialect)).collect::<String>()];
        if self.xf32 {
            parts.push("MX".to_owned());
        }
        for side in ['A', 'B'] {
            let block = self.refused.get(&format!("MXBlock{side}"));
            parts.extend(block.map(|size| format!("MX{side}E8B{size}")));
        }
        for side in ['A', 'B'] {
            let swizzled = self.refused.get(&format!("SwizzleTensor{side}"));
            parts.extend(swizzled.map(|_| format!("ST{side}")));
        }
        let flags = [(self.beta, 'B'), (self.high_precision, 'H')];
        let flags: String = flags.iter().filter(|(on, _)| *on).map(|(_, flag)| flag).collect();
        let apart = if dialect == Dialect::V4 { !is_plain || self.xf32 } else { !flags.is_empty() };
        format!("{}{}{flags}", parts.join("_"), if apart { "_" } else { "" })
    }
}
