//! A logged call in Tensile's terms: a problem type and a size.

use rocsmith_base::gpu::Processor;

use super::log::Call;
use crate::instruction::has_ocp;
use crate::problem::Scaling;
use crate::types::{Activation, DataType};

const MAX_EXTENT: u64 = 1 << 30;

/// hipBLASLt's names for the types that kernels are generated for.
const TYPES: [(&str, DataType); 10] = [
    ("f16_r", DataType::H),
    ("bf16_r", DataType::B),
    ("f32_r", DataType::S),
    ("f64_r", DataType::D),
    ("i8_r", DataType::I8),
    ("i32_r", DataType::I),
    ("f8_r", DataType::F8),
    ("bf8_r", DataType::B8),
    ("f8_fnuz_r", DataType::F8N),
    ("bf8_fnuz_r", DataType::B8N),
];

/// Arguments that ask for what a draft cannot hold.
const REFUSED: [(&str, &str); 5] = [
    ("grouped_gemm", "grouped GEMMs are not drafted"),
    ("gemm_count", "grouped GEMMs are not drafted"),
    ("swizzleA", "no kernel is generated for a swizzled A"),
    ("swizzleB", "no kernel is generated for a swizzled B"),
    ("int4_encoding", "no kernel is generated for 4-bit integers"),
];

pub(super) struct Gemm {
    pub kind: Kind,
    pub size: Size,
    pub activation: Option<Activation>,
    pub bias_type: Option<DataType>,
}

/// What decides a call's ProblemType. Pairs are for A and B.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Kind {
    pub transposed: [bool; 2],
    pub stored: [DataType; 2],
    pub input: DataType,
    pub dest: DataType,
    pub compute: DataType,
    pub xf32: bool,
    pub is_strided: bool,
    /// `A`, `B` or `D`, if there is a bias.
    pub bias_source: Option<char>,
    pub activates: bool,
    pub gradient: bool,
    pub e: Option<DataType>,
    pub scale_ab: Scaling,
    pub scale_cd: bool,
    pub scale_alpha: bool,
    pub amax: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Size {
    /// M, N, the batch and K.
    pub extents: [u64; 4],
    /// Those of D, C, A and B, unless all four are packed.
    pub leading: Option<[u64; 4]>,
}

impl Gemm {
    /// The error says why a config cannot hold the call.
    pub fn of(call: &Call, target: &Processor) -> Result<Self, String> {
        if let Some((_, reason)) = REFUSED.iter().find(|(name, _)| call.is_on(name)) {
            return Err((*reason).to_owned());
        }
        // hipblaslt-bench gives a type that is not named that of `--precision`.
        let usual = call.get("precision").unwrap_or("f16_r");
        let type_of = |name, usual| data_type(call.get(name).unwrap_or(usual), target);
        let stored = [type_of("a_type", usual)?, type_of("b_type", usual)?];
        let dest = type_of("d_type", usual)?;
        if call.get("c_type").is_some() && type_of("c_type", usual)? != dest {
            return Err("C and D have different types".to_owned());
        }
        let (input, compute, xf32) = arithmetic(call.get("compute_type"), stored)?;
        let (gradient, activation) = (call.is_on("gradient"), activation(call)?);
        let optional_type = |name| match call.get(name) {
            None | Some("default" | "non-supported") => Ok(dest),
            Some(name) => data_type(name, target),
        };
        let has_bias = call.is_on("bias_vector");
        let has_e = call.is_on("use_e") || gradient && activation.is_some();
        let kind = Kind {
            transposed: [is_transposed(call, "transA")?, is_transposed(call, "transB")?],
            stored,
            input,
            dest,
            compute,
            xf32,
            is_strided: !call.is_on("batch_mode"),
            bias_source: has_bias.then(|| bias_source(call)).transpose()?,
            activates: activation.is_some() || has_e,
            gradient: gradient && (has_bias || has_e),
            e: has_e.then(|| optional_type("aux_type")).transpose()?,
            scale_ab: scaling(call)?,
            scale_cd: call.is_on("scaleC") || call.is_on("scaleD"),
            scale_alpha: call.is_on("scaleAlpha_vector"),
            amax: call.is_on("amaxD"),
        };
        Ok(Self {
            kind,
            size: size(call, kind.transposed)?,
            activation: kind.activates.then(|| activation.unwrap_or_default()),
            bias_type: has_bias.then(|| optional_type("bias_type")).transpose()?,
        })
    }
}

fn data_type(name: &str, target: &Processor) -> Result<DataType, String> {
    let known = TYPES.iter().find(|(known, _)| *known == name);
    let &(_, data_type) =
        known.ok_or_else(|| format!("no kernel is generated for the type {name}"))?;
    if !has_ocp(target.family) {
        // Before OCP's formats came, the plain names stood for the fnuz ones.
        Ok(data_type.fnuz())
    } else if data_type == data_type.ocp() {
        Ok(data_type)
    } else {
        Err(format!("{target} has no instruction for {name}"))
    }
}

/// The type that is multiplied, the compute type, and whether the multiplies are xf32.
fn arithmetic(
    name: Option<&str>,
    [a, b]: [DataType; 2],
) -> Result<(DataType, DataType, bool), String> {
    use DataType::*;
    let narrower = if a.bytes() <= b.bytes() { a } else { b };
    let input = DataType::all().find(|mix| mix.operands() == [a, b]).unwrap_or(narrower);
    let usual = match input {
        D => "f64_r",
        I8 => "i32_r",
        _ => "f32_r",
    };
    let name = name.unwrap_or(usual);
    match name.strip_prefix("c_").unwrap_or(name) {
        // hipBLASLt computes in f32 when f16 is asked for.
        "f32_r" | "f16_r" => Ok((input, S, false)),
        "xf32_r" => Ok((input, S, input == S)),
        "f32_f16_r" | "f32_fast_f16_r" => Ok((H, S, false)),
        "f32_bf16_r" | "f32_fast_bf16_r" => Ok((B, S, false)),
        "f64_r" => Ok((input, D, false)),
        "i32_r" => Ok((input, I, false)),
        _ => Err(format!("the compute type {name} is unknown")),
    }
}

fn is_transposed(call: &Call, name: &str) -> Result<bool, String> {
    match call.get(name).unwrap_or("N") {
        "N" | "n" => Ok(false),
        // The conjugate of a real matrix is itself.
        "T" | "t" | "C" | "c" => Ok(true),
        other => Err(format!("{name} is `{other}`, and not N or T")),
    }
}

fn bias_source(call: &Call) -> Result<char, String> {
    match call.get("bias_source").filter(|_| call.is_on("gradient")).unwrap_or("d") {
        "a" | "A" => Ok('A'),
        "b" | "B" => Ok('B'),
        "d" | "D" => Ok('D'),
        other => Err(format!("the bias source `{other}` is unknown")),
    }
}

/// The log names a gradient by the activation that it is the slope of.
fn activation(call: &Call) -> Result<Option<Activation>, String> {
    let name = call.get("activation_type").unwrap_or("none");
    Ok(Some(match (name, call.is_on("gradient")) {
        ("none", _) => return Ok(None),
        ("gelu", true) => Activation::Dgelu,
        ("relu", true) => Activation::Drelu,
        ("swish", false) => Activation::Silu,
        _ => Activation::parse(name).ok_or_else(|| format!("the activation {name} is unknown"))?,
    }))
}

fn scaling(call: &Call) -> Result<Scaling, String> {
    let mut scaling = Scaling::Off;
    for name in ["scaleA", "scaleB"].into_iter().filter(|name| call.is_on(name)) {
        match call.get(name).unwrap_or_default() {
            "1" | "s" | "true" if scaling == Scaling::Vector => {}
            "1" | "s" | "true" => scaling = Scaling::Scalar,
            "2" | "v" => scaling = Scaling::Vector,
            mode => return Err(format!("no kernel is generated for block scales ({name} {mode})")),
        }
    }
    Ok(scaling)
}

fn size(call: &Call, transposed: [bool; 2]) -> Result<Size, String> {
    let number = |name| call.get(name).and_then(|value| value.parse::<u64>().ok());
    let [m, n, k] = call.extents;
    let extents = [m, n, number("batch_count").unwrap_or(1), k];
    let packed = [m, m, if transposed[0] { k } else { m }, if transposed[1] { n } else { k }];
    let mut leading = packed;
    for (dimension, name) in leading.iter_mut().zip(["ldd", "ldc", "lda", "ldb"]) {
        *dimension = number(name).unwrap_or(0).max(*dimension);
    }
    if extents.contains(&0) {
        Err("a size with a 0 in it has no work to tune".to_owned())
    } else if extents.iter().chain(&leading).any(|&extent| extent > MAX_EXTENT) {
        Err("a dimension is over 2^30".to_owned())
    } else {
        Ok(Size { extents, leading: (leading != packed).then_some(leading) })
    }
}
