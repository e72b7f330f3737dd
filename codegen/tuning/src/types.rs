//! The small vocabularies of a config: dialects, data types and activations.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The major version of Tensile whose spellings and defaults a config follows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Dialect {
    V4,
    #[default]
    V5,
}

impl Dialect {
    pub fn number(self) -> u8 {
        if self == Self::V4 { 4 } else { 5 }
    }

    /// The release whose formats we follow.
    pub fn release(self) -> &'static str {
        if self == Self::V4 { "4.33.0" } else { "5.0.0" }
    }
}

/// In the order of Tensile's codes. `N` marks the fnuz 8-bit floats, and the others are OCP's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "u8", try_from = "u8")]
pub enum DataType {
    S,
    D,
    C,
    Z,
    H,
    I8x4,
    I,
    B,
    I8,
    I64,
    X,
    F8N,
    B8N,
    F8B8N,
    B8F8N,
    F8,
    B8,
    F8B8,
    B8F8,
    F6,
    B6,
    F4,
    E8,
}

/// Each type's letter in dialect 5, its name, and its size in bytes.
const TYPES: [(DataType, &str, &str, u32); 23] = {
    use DataType::*;
    [
        (S, "S", "Float", 4),
        (D, "D", "Double", 8),
        (C, "C", "ComplexFloat", 8),
        (Z, "Z", "ComplexDouble", 16),
        (H, "H", "Half", 2),
        (I8x4, "4xi8", "Int8x4", 4),
        (I, "I", "Int32", 4),
        (B, "B", "BFloat16", 2),
        (I8, "I8", "Int8", 1),
        (I64, "I64", "Int64", 8),
        (X, "X", "XFloat32", 4),
        (F8N, "F8N", "Float8_fnuz", 1),
        (B8N, "B8N", "BFloat8_fnuz", 1),
        (F8B8N, "F8B8N", "Float8BFloat8_fnuz", 1),
        (B8F8N, "B8F8N", "BFloat8Float8_fnuz", 1),
        (F8, "F8", "Float8", 1),
        (B8, "B8", "BFloat8", 1),
        (F8B8, "F8B8", "Float8BFloat8", 1),
        (B8F8, "B8F8", "BFloat8Float8", 1),
        (F6, "F6", "Float6", 1),
        (B6, "B6", "BFloat6", 1),
        (F4, "F4", "Float4", 1),
        (E8, "E8", "E8", 1),
    ]
};

impl DataType {
    pub fn all() -> impl Iterator<Item = Self> {
        TYPES.iter().map(|row| row.0)
    }

    /// Every letter and name. Case does not count.
    pub fn spellings() -> impl Iterator<Item = (&'static str, Self)> {
        let letters = TYPES.iter().map(|row| (row.1, row.0));
        letters.chain(TYPES.iter().map(|row| (row.2, row.0))).chain([("Single", Self::S)])
    }

    /// Dialect 4 has one spelling for both kinds of 8-bit float. It is read as fnuz until the
    /// target is known.
    pub fn parse(text: &str, dialect: Dialect) -> Option<Self> {
        let (_, found) = Self::spellings().find(|(name, _)| name.eq_ignore_ascii_case(text))?;
        Some(if dialect == Dialect::V4 { found.fnuz() } else { found })
    }

    pub fn letter(self, dialect: Dialect) -> &'static str {
        TYPES[if dialect == Dialect::V4 { self.ocp() } else { self } as usize].1
    }

    pub fn name(self) -> &'static str {
        TYPES[self as usize].2
    }

    pub fn bytes(self) -> u32 {
        TYPES[self as usize].3
    }

    pub fn is_float8(self) -> bool {
        (Self::F8N..=Self::B8F8).contains(&self)
    }

    pub fn is_integer(self) -> bool {
        matches!(self, Self::I8 | Self::I | Self::I64 | Self::I8x4)
    }

    pub fn ocp(self) -> Self {
        if (Self::F8N..Self::F8).contains(&self) { TYPES[self as usize + 4].0 } else { self }
    }

    pub fn fnuz(self) -> Self {
        if (Self::F8..Self::F6).contains(&self) { TYPES[self as usize - 4].0 } else { self }
    }

    /// The types of A and of B, which differ for a mix such as F8B8.
    pub fn operands(self) -> [Self; 2] {
        match self {
            Self::F8B8N => [Self::F8N, Self::B8N],
            Self::B8F8N => [Self::B8N, Self::F8N],
            Self::F8B8 => [Self::F8, Self::B8],
            Self::B8F8 => [Self::B8, Self::F8],
            plain => [plain; 2],
        }
    }
}

impl From<DataType> for u8 {
    fn from(data_type: DataType) -> u8 {
        data_type as u8
    }
}

impl TryFrom<u8> for DataType {
    type Error = String;

    fn try_from(code: u8) -> Result<Self, String> {
        Self::all().nth(code.into()).ok_or_else(|| format!("no data type has the code {code}"))
    }
}

impl fmt::Display for DataType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.letter(Dialect::V5))
    }
}

/// A kernel's `activation` argument is the position in this list.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Activation {
    #[default]
    None,
    Abs,
    Clippedrelu,
    Gelu,
    Leakyrelu,
    Relu,
    Sigmoid,
    Tanh,
    Dgelu,
    Geluscaling,
    Silu,
    Swish,
    Clamp,
    Drelu,
}

impl Activation {
    pub fn parse(text: &str) -> Option<Self> {
        let mut all = ActivationSet::All.members().iter().copied();
        all.find(|activation| activation.to_string().eq_ignore_ascii_case(text))
    }

    /// Whether it is worked out from an exponential, and so only to a float's precision.
    pub fn is_smooth(self) -> bool {
        use Activation::*;
        matches!(self, Gelu | Sigmoid | Tanh | Dgelu | Geluscaling | Silu | Swish)
    }
}

impl fmt::Display for Activation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

/// The activations that one kernel chooses among at launch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ActivationSet {
    None,
    HipblasltAll,
    All,
}

impl ActivationSet {
    pub fn members(self) -> &'static [Activation] {
        use Activation::*;
        match self {
            Self::None => &[None],
            Self::HipblasltAll => &[None, Gelu, Relu, Sigmoid, Dgelu, Silu, Swish, Clamp, Drelu],
            Self::All => &[
                None,
                Abs,
                Clippedrelu,
                Gelu,
                Leakyrelu,
                Relu,
                Sigmoid,
                Tanh,
                Dgelu,
                Geluscaling,
                Silu,
                Swish,
                Clamp,
                Drelu,
            ],
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn codes_and_spellings_follow_the_dialect() {
        assert!(DataType::all().enumerate().all(|(code, data_type)| data_type as usize == code));
        assert_eq!(DataType::parse("f8b8", Dialect::V4).map(u8::from), Some(13));
        assert_eq!(DataType::parse("f8b8", Dialect::V5).map(u8::from), Some(17));
        assert_eq!(DataType::B8N.letter(Dialect::V4), "B8");
        assert_eq!(DataType::parse("bfloat16", Dialect::V5), Some(DataType::B));
    }
}
