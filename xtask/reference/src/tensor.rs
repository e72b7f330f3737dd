//! A kernel's inputs and outputs in the client's memory, and the patterns that fill them.

use std::fmt;
use std::ops::Range;

use anyhow::{Context as _, Result};
use fastrand::Rng;
use rocsmith_tuning::types::DataType;

use crate::numbers;

/// What a tensor is to its GEMM.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Role {
    D,
    C,
    A,
    B,
    E,
    Bias,
    Gate,
    ScaleAlpha,
    ScaleA,
    ScaleB,
    ScaleC,
    ScaleD,
    Amax,
    Alpha,
    Beta,
    /// Which two of each four elements a sparse operand holds.
    Metadata,
}

impl Role {
    /// Whether it is one of the four matrices that every GEMM has.
    pub fn is_matrix(self) -> bool {
        matches!(self, Self::A | Self::B | Self::C | Self::D)
    }

    /// Whether a kernel gets its value, and not its address.
    pub fn is_passed_by_value(self) -> bool {
        matches!(self, Self::Alpha | Self::Beta)
    }

    /// Whether it scales the result, so that a zero in it would hide a mistake.
    pub fn is_factor(self) -> bool {
        use Role::*;
        matches!(self, ScaleAlpha | ScaleA | ScaleB | ScaleC | ScaleD | Alpha | Beta)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::D => "D",
            Self::C => "C",
            Self::A => "A",
            Self::B => "B",
            Self::E => "E",
            Self::Bias => "Bias",
            Self::Gate => "Gate",
            Self::ScaleAlpha => "ScaleAlpha",
            Self::ScaleA => "ScaleA",
            Self::ScaleB => "ScaleB",
            Self::ScaleC => "ScaleC",
            Self::ScaleD => "ScaleD",
            Self::Amax => "Amax",
            Self::Alpha => "Alpha",
            Self::Beta => "Beta",
            Self::Metadata => "Metadata",
        }
    }
}

/// Declares Tensile's patterns in the order of their codes.
macro_rules! patterns {
    ($($name:ident)+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Init {
            $($name,)+
            /// Powers of two from 1/4 to 2, of either sign: a factor that hides nothing.
            Factor,
            /// From 1/16 to 1, of either sign: sums of them round, and no format holds one as a denormal.
            Fraction,
            /// For metadata: each half of a byte names two of four places, the lower one first.
            Places,
            /// All bits set, for an output. That is NaN in most formats.
            Unwritten,
        }
        const PATTERNS: &[Init] = &[$(Init::$name),+];
    };
}

patterns! {
    Zero One Two Random NaN Inf BadInput BadOutput SerialIdx SerialDim0 SerialDim1 Identity
    TrigSin TrigCos TrigAbsSin TrigAbsCos RandomNarrow NegOne Max DenormMin DenormMax
    RandomNegPosLimited Free TrigIndSin TrigIndCos TrigIndAbsSin TrigIndAbsCos
}

impl Init {
    pub fn of_code(code: u64) -> Self {
        PATTERNS.get(code as usize).copied().unwrap_or(Self::Random)
    }

    /// The pattern for a factor that must be 0, 1 or -1.
    pub fn constant(value: f64) -> Self {
        match value {
            0.0 => Self::Zero,
            ..0.0 => Self::NegOne,
            _ => Self::One,
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        PATTERNS.iter().copied().find(|pattern| pattern.to_string().eq_ignore_ascii_case(name))
    }

    /// `serial` counts the elements in memory order.
    fn value(
        self,
        data_type: DataType,
        [row, column, serial]: [usize; 3],
        random: &mut Rng,
    ) -> f64 {
        // A fraction would round to nothing in an integer.
        let spread =
            |fraction: f64| if data_type.is_integer() { fraction * 127.0 } else { fraction };
        let angle = serial as f64;
        match self {
            Self::Zero | Self::Free | Self::Unwritten => 0.0,
            Self::One => 1.0,
            Self::Two => 2.0,
            Self::NegOne => -1.0,
            // Small whole numbers, whose sums are exact in any order.
            Self::Random => random.i8(-3..4).into(),
            Self::RandomNarrow => spread(random.f64() * 0.2 - 0.1),
            Self::RandomNegPosLimited => spread(random.f64() * 2.0 - 1.0),
            Self::Factor if data_type.is_integer() => [-2.0, -1.0, 2.0, 3.0][random.usize(..4)],
            Self::Factor => [-2.0, -0.5, -0.25, 0.25, 0.5, 2.0][random.usize(..6)],
            Self::Fraction => {
                let value = random.f64() * 1.875 - 0.9375;
                spread(value + 0.0625_f64.copysign(value))
            }
            Self::Places => {
                let mut pair = || [0x4_u8, 0x8, 0xc, 0x9, 0xd, 0xe][random.usize(..6)];
                ((pair() | pair() << 4) as i8).into()
            }
            Self::NaN | Self::BadInput => f64::NAN,
            Self::Inf | Self::BadOutput => f64::INFINITY,
            Self::SerialIdx => angle,
            Self::SerialDim0 => row as f64,
            Self::SerialDim1 => column as f64,
            Self::Identity => (row == column).into(),
            Self::TrigSin | Self::TrigIndSin => spread(angle.sin()),
            Self::TrigCos | Self::TrigIndCos => spread(angle.cos()),
            Self::TrigAbsSin | Self::TrigIndAbsSin => spread(angle.sin().abs()),
            Self::TrigAbsCos | Self::TrigIndAbsCos => spread(angle.cos().abs()),
            Self::Max => numbers::largest(data_type),
            Self::DenormMin => numbers::subnormals(data_type)[0],
            Self::DenormMax => numbers::subnormals(data_type)[1],
        }
    }
}

impl fmt::Display for Init {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

/// Everything that decides a tensor's bytes. It is column-major.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Spec {
    pub role: Role,
    /// Which GEMM of a group it belongs to.
    pub member: usize,
    pub data_type: DataType,
    pub init: Init,
    pub seed: u64,
    pub rows: usize,
    pub columns: usize,
    pub batches: usize,
    pub ld: usize,
    pub batch_stride: usize,
    /// Elements after the last one, which a kernel may read and must not use.
    pub overhang: usize,
}

impl Spec {
    /// Its size, up to its last element, so that a guard page can catch a read past that.
    pub fn bytes(&self) -> usize {
        if self.rows == 0 || self.columns == 0 {
            return 0;
        }
        let elements = (self.batches - 1).saturating_mul(self.batch_stride);
        let elements =
            elements.saturating_add((self.columns - 1) * self.ld + self.rows + self.overhang);
        elements.saturating_mul(self.data_type.bytes() as usize)
    }

    /// The bytes of each column of each batch.
    fn spans(self) -> impl Iterator<Item = (usize, Range<usize>)> {
        let width = self.data_type.bytes() as usize;
        let columns = if self.rows == 0 { 0 } else { self.columns };
        (0..self.batches * columns).map(move |line| {
            let start = line / columns * self.batch_stride + line % columns * self.ld;
            (line % columns, start * width..(start + self.rows) * width)
        })
    }
}

/// A tensor's bytes, and how they are laid out.
#[derive(Clone)]
pub struct Tensor {
    pub spec: Spec,
    pub bytes: Vec<u8>,
    width: usize,
}

impl Tensor {
    /// The gaps between columns and batches are [`Init::Unwritten`].
    pub fn new(spec: Spec) -> Result<Self> {
        let mut bytes = Vec::new();
        bytes
            .try_reserve_exact(spec.bytes())
            .with_context(|| format!("no memory for {:?}", spec.role))?;
        bytes.resize(spec.bytes(), 0xff);
        let width = spec.data_type.bytes() as usize;
        let mut random =
            Rng::with_seed(spec.seed ^ (spec.role as u64) << 56 ^ (spec.member as u64) << 32)
                .fork();
        for (line, (column, span)) in
            spec.spans().enumerate().filter(|_| spec.init != Init::Unwritten)
        {
            for row in 0..spec.rows {
                let value = spec.init.value(
                    spec.data_type,
                    [row, column, line * spec.rows + row],
                    &mut random,
                );
                let bits = numbers::encode(spec.data_type, value).to_le_bytes();
                bytes[span.start + row * width..][..width].copy_from_slice(&bits[..width]);
            }
        }
        Ok(Self { spec, bytes, width })
    }

    pub fn get(&self, row: usize, column: usize, batch: usize) -> f64 {
        let start = (batch * self.spec.batch_stride + column * self.spec.ld + row) * self.width;
        let bytes = &self.bytes[start..][..self.width];
        let bits = match *bytes {
            [low, high] => u16::from_le_bytes([low, high]).into(),
            _ => bytes.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte)),
        };
        numbers::decode(self.spec.data_type, bits)
    }

    pub fn has_clean_gaps(&self) -> bool {
        let mut end = 0;
        self.spec.spans().all(|(_, span)| {
            let gap = end.min(span.start)..span.start;
            end = span.end;
            self.bytes[gap].iter().all(|&byte| byte == 0xff)
        })
    }
}
