//! A kernel as HIP C++. The choices are made here, and `templates/kernels` lays them out.

use std::ops::Deref;

use askama::Template;

use crate::arguments::{ARGUMENTS, Launch};
use crate::instruction::{Instruction, Results};
use crate::kernel::{Generator, Kernel, Operand};
use crate::problem::{Along, BiasSource, ProblemType, Scaling};
use crate::space::gcd;
use crate::types::{Activation, ActivationSet, DataType};

/// How many matrix instructions or multiply-adds the unrolled loop over one DepthU aims for. More
/// buys little, and costs compile time.
const UNROLLED_INSTRUCTIONS: u32 = 32;

/// The work-group size of the kernels of [`helpers`], and of Tensile's own.
pub const HELPER_THREADS: u32 = 256;
pub const FLUSH_ENTRY: &str = "flush_instruction_cache";
pub const FLUSH_SOURCE: &str = include_str!("../templates/kernels/flush.hip");

#[derive(Template)]
#[template(path = "kernels/gemm.hip", escape = "none")]
struct Gemm<'a> {
    epilogue: Epilogue<'a>,
    target: &'a str,
    kernel: &'a Kernel,
    launch: &'a Launch,
    tile_m: u32,
    tile_n: u32,
    sides: [Side; 2],
    matrix: Option<Matrix>,
    results: Results,
    unroll: u32,
    schedule: &'static [&'static str],
    stagger_by: &'static str,
}

#[derive(Template)]
#[template(path = "kernels/helpers.hip", escape = "none")]
struct Helpers<'a> {
    epilogue: Epilogue<'a>,
}

/// What the headers that both templates include are filled from.
struct Epilogue<'a> {
    problem: &'a ProblemType,
    formats: Formats,
    has_float8: bool,
    activates: bool,
    activations: Vec<Case>,
    type_choices: Vec<TypeChoice>,
    /// C++ conditions, where there is such a vector.
    scale_along_n: Option<&'static str>,
    bias_along_n: Option<&'static str>,
    sums_rows: bool,
    /// The size that the bias gradient of A or B runs along.
    gradient_length: Option<&'static str>,
}

// Those headers name its fields directly.
impl<'a> Deref for Gemm<'a> {
    type Target = Epilogue<'a>;

    fn deref(&self) -> &Epilogue<'a> {
        &self.epilogue
    }
}

impl<'a> Deref for Helpers<'a> {
    type Target = Epilogue<'a>;

    fn deref(&self) -> &Epilogue<'a> {
        &self.epilogue
    }
}

struct Formats {
    sum: &'static str,
    compute: &'static str,
    dest: &'static str,
    e: Option<&'static str>,
}

struct Side {
    name: char,
    dimension: char,
    memory: &'static str,
    lds: &'static str,
    input: &'static str,
    operand: Operand,
    k_contiguous: bool,
    tile: u32,
    waves: u32,
    wave_tile: u32,
    blocks: u32,
    multiple: u32,
    line: u32,
    /// In elements.
    write_align: u32,
    read_align: u32,
}

struct Matrix {
    of: &'static Instruction,
    /// The type that the builtin takes its operands as.
    packed: String,
    call: String,
    splits_floats: bool,
}

struct Case {
    code: u8,
    name: Activation,
    formula: &'static str,
}

/// A tensor whose type a launch chooses.
struct TypeChoice {
    tensor: &'static str,
    first: &'static str,
    others: Vec<(u8, &'static str)>,
}

/// The source of one kernel.
pub fn render(generator: &Generator, kernel: &Kernel, launch: &Launch) -> String {
    let problem = &generator.problem;
    let [tile_m, tile_n] = kernel.geometry.macro_tile;
    let view = Gemm {
        target: generator.processor.name,
        epilogue: epilogue(problem),
        kernel,
        launch,
        tile_m,
        tile_n,
        sides: [0, 1].map(|index| side(problem, kernel, index)),
        matrix: kernel
            .instruction
            .map(|instruction| matrix(problem, instruction, kernel.source_swap)),
        results: kernel.instruction.map_or(Results::Interleaved, Instruction::results),
        unroll: unroll(kernel),
        schedule: schedule(kernel),
        stagger_by: match kernel.stagger.mapping {
            0 => "place.m / A::TILE",
            1 => "place.n / B::TILE",
            2 => "place.batch",
            _ => "place.tile",
        },
    };
    view.render().expect("the view holds only text and numbers")
}

/// The source of the kernels that stand in for Tensile's helpers.
pub fn helpers(problem: &ProblemType) -> String {
    Helpers { epilogue: epilogue(problem) }.render().expect("the view holds only text and numbers")
}

fn epilogue(problem: &ProblemType) -> Epilogue<'_> {
    let along_n = |along| match along {
        Along::Off => None,
        Along::M => Some("false"),
        Along::N => Some("true"),
        Along::Either => Some("p.factor_dim == 1"),
    };
    let others = [problem.dest, problem.input].into_iter().chain(problem.e).chain(problem.stored);
    let mut types = others.chain([&problem.bias_types[..], &problem.gate_types].concat());
    let choices = [("bias", &problem.bias_types), ("gate", &problem.gate_types)];
    Epilogue {
        problem,
        formats: Formats {
            sum: format(problem.accumulator()),
            compute: format(problem.arithmetic()),
            dest: format(problem.dest),
            e: problem.e.map(format),
        },
        has_float8: types.any(DataType::is_float8),
        activates: problem.activations != ActivationSet::None,
        activations: problem
            .activations
            .members()
            .iter()
            .filter_map(|&member| case(member))
            .collect(),
        type_choices: choices.iter().filter_map(|(name, types)| type_choice(name, types)).collect(),
        scale_along_n: along_n(problem.scale_alpha),
        bias_along_n: along_n(problem.bias).filter(|_| problem.adds_bias()),
        sums_rows: problem.bias_gradient() == Some(BiasSource::D),
        gradient_length: match problem.bias_gradient() {
            Some(BiasSource::A) => Some("m"),
            Some(BiasSource::B) => Some("n"),
            Some(BiasSource::D) | None => None,
        },
    }
}

/// The struct in numbers.h. Types that have none are refused before a kernel is made.
fn format(data_type: DataType) -> &'static str {
    match data_type.operands()[0] {
        DataType::D => "F64",
        DataType::H => "F16",
        DataType::B => "BF16",
        DataType::I8 => "I8",
        DataType::I => "I32",
        DataType::F8 => "E4M3",
        DataType::B8 => "E5M2",
        DataType::F8N => "E4M3FNUZ",
        DataType::B8N => "E5M2FNUZ",
        _ => "F32",
    }
}

fn side(problem: &ProblemType, kernel: &Kernel, index: usize) -> Side {
    let (operand, geometry) = (kernel.operands[index], kernel.geometry);
    let [line, _] = kernel.lds_shape(index);
    let aligned = [line, operand.pad].into_iter().fold(16 / operand.lds_type.bytes(), gcd);
    let read = if operand.lds_k_contiguous { kernel.read_width } else { operand.vector_width };
    Side {
        name: ['A', 'B'][index],
        dimension: ['M', 'N'][index],
        memory: format(problem.stored[index]),
        lds: format(operand.lds_type),
        input: format(problem.multiplied[index]),
        operand,
        k_contiguous: problem.k_contiguous()[index],
        tile: geometry.macro_tile[index],
        waves: geometry.waves[index],
        wave_tile: geometry.wave_tile[index],
        blocks: geometry.blocks[index],
        multiple: kernel.multiples[index],
        line,
        write_align: gcd(aligned, operand.load_width),
        read_align: gcd(aligned, read),
    }
}

fn matrix(problem: &ProblemType, of: &'static Instruction, swapped: bool) -> Matrix {
    let count = of.lane_inputs();
    let packed = match of.input {
        DataType::S => "float".to_owned(),
        DataType::D => "double".to_owned(),
        DataType::X => format!("Vec<float, {count}>"),
        DataType::H => format!("Vec<_Float16, {count}>"),
        DataType::B if count == 8 && !of.is_wmma() => "Vec<__bf16, 8>".to_owned(),
        DataType::B => format!("Vec<short, {count}>"),
        _ if count == 4 => "int".to_owned(),
        _ if count == 8 && !of.is_wmma() => "long".to_owned(),
        _ => format!("Vec<int, {}>", count / 4),
    };
    let [a, b] = problem.multiplied;
    let operands = if swapped { [b, a] } else { [a, b] };
    let [first, second] = operands.map(|operand| u8::from(operand == DataType::B8));
    let arguments = match (of.is_wmma(), of.input) {
        (true, DataType::I8) => "true, x, true, y, sums, false".to_owned(),
        (true, _) => "x, y, sums".to_owned(),
        // With scales of 0, clang picks the form that has none.
        _ if of.is_scaled() => format!("x, y, sums, {first}, {second}, 0, 0, 0, 0"),
        _ => "x, y, sums, 0, 0, 0".to_owned(),
    };
    let call = format!("{}({arguments})", of.builtin_for(operands));
    Matrix { of, packed, call, splits_floats: problem.xf32 && of.input == DataType::B }
}

/// A divisor of the number of LDS reads in a step, so that no remainder loop is needed.
fn unroll(kernel: &Kernel) -> u32 {
    let (inputs, k) = kernel
        .instruction
        .map_or((1, 1), |instruction| (instruction.lane_inputs(), instruction.shape.k));
    let per_read = kernel.read_width / inputs;
    let reads = kernel.depth / kernel.geometry.slices() / (k * per_read);
    let [m, n] = kernel.geometry.wave_tile;
    let most = (UNROLLED_INSTRUCTIONS / (m * n * per_read)).clamp(1, 4);
    (1..=most).rfind(|&count| reads.is_multiple_of(count)).unwrap_or(1)
}

/// The body of the main loop. Loads are issued as long before their use as registers allow.
fn schedule(kernel: &Kernel) -> &'static [&'static str] {
    const MULTIPLY: &str = "multiply(step)";
    const BARRIER: &str = "barrier()";
    const COMMIT_NEXT: &str = "commit(step + 1)";
    match (kernel.prefetch, kernel.lds_buffers) {
        (0, _) => &["fetch(step)", "commit(step)", BARRIER, MULTIPLY, BARRIER],
        (1, 1) => &["fetch(step + 1)", MULTIPLY, BARRIER, COMMIT_NEXT, BARRIER],
        (1, _) => &["fetch(step + 1)", MULTIPLY, COMMIT_NEXT, BARRIER],
        (_, 1) => &[MULTIPLY, BARRIER, COMMIT_NEXT, "fetch(step + 2)", BARRIER],
        _ => &[COMMIT_NEXT, "fetch(step + 2)", MULTIPLY, BARRIER],
    }
}

fn case(activation: Activation) -> Option<Case> {
    let formula = match activation {
        Activation::None => return None,
        Activation::Abs => "x < zero ? -x : x",
        Activation::Clippedrelu => "least(x > a ? x : zero, b)",
        Activation::Gelu => "float(x) * gelu_gate(x)",
        Activation::Leakyrelu => "x > zero ? x : a * x",
        Activation::Relu => "most(x, zero)",
        Activation::Sigmoid => "sigmoid(x)",
        Activation::Tanh => "float(b) * (2 * sigmoid(2 * float(a) * x) - 1)",
        Activation::Dgelu => "gelu_slope(x)",
        Activation::Geluscaling => "float(x) * gelu_gate(x) * float(a)",
        Activation::Silu => "float(x) * sigmoid(x)",
        Activation::Swish => "float(x) * sigmoid(float(a) * x)",
        Activation::Clamp => "most(a, least(x, b))",
        Activation::Drelu => "Number(x > zero)",
    };
    Some(Case { code: activation as u8, name: activation, formula })
}

fn type_choice(tensor: &'static str, types: &[DataType]) -> Option<TypeChoice> {
    let (first, others) = types.split_first()?;
    let others = others.iter().map(|&other| (other.into(), format(other))).collect();
    Some(TypeChoice { tensor, first: format(*first), others })
}

/// Changes with the generator: with its release, and with its templates.
pub fn fingerprint() -> String {
    macro_rules! templates {
        ($($name:literal)+) => { concat!($(include_str!(concat!("../templates/kernels/", $name))),+) };
    }
    let text = templates!(
        "gemm.hip" "prelude.h" "numbers.h" "arguments.h" "shape.h" "instruction.h" "placement.h"
        "loader.h" "wave_tile.h" "main_loop.h" "exchange.h" "activation.h" "epilogue.h"
        "reductions.h" "finish.h" "split.h"
    );
    format!("{} {}", env!("CARGO_PKG_VERSION"), &rocsmith_base::digest::sha256(text)[..12])
}
