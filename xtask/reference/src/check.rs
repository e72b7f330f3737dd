//! The right answer, in double precision, and how far a sound kernel's may lie from it.
//!
//! Each value is carried as bounds that allow for the rounding of sums in any order. An output
//! passes if it is what some value within them rounds to.

use std::collections::BTreeMap;

use rocsmith_tuning::problem::{BiasSource, ProblemType};
use rocsmith_tuning::space::gcd;
use rocsmith_tuning::types::{Activation, DataType};

use crate::gemm::Gemm;
use crate::numbers::{self, epsilon, neighbours, round};
use crate::tensor::{Role, Tensor};

/// The error allowed to an activation made from a float's exponential, relative to its values.
const SMOOTH_ERROR: f64 = 1e-5;
/// xf32 keeps ten bits of each factor's mantissa.
const XF32_ERROR: f64 = 1.0 / 512.0;

/// One element of A times B.
pub struct Product {
    at: [usize; 3],
    sum: f64,
    slack: f64,
}

/// A row of A or a column of B, in the type that it is multiplied in.
struct Line {
    values: Vec<f64>,
    norm: f64,
    /// How far stochastic rounding may move each value. Empty if it moves none.
    play: Vec<f64>,
    /// Whether xf32 loses none of its bits.
    is_short: bool,
}

impl Line {
    fn new(problem: &ProblemType, side: usize, mut values: Vec<f64>) -> Self {
        let (multiplied, mut play) = (problem.multiplied[side], Vec::new());
        if multiplied != problem.stored[side] {
            for value in &mut values {
                if problem.rounds_stochastically() && multiplied.is_float8() {
                    let [low, high] = neighbours(multiplied, *value);
                    *value = low.midpoint(high);
                    play.push(high - *value);
                } else {
                    *value = round(multiplied, *value);
                }
            }
        }
        let is_short =
            !problem.xf32 || values.iter().all(|&value| round(DataType::B, value) == value);
        let norm = values.iter().map(|value| value * value).sum::<f64>().sqrt();
        Self { values, norm, play, is_short }
    }

    /// The most that this line's play changes its product with another.
    fn play_against(&self, other: &Self) -> f64 {
        let largest = |k: usize| other.values[k].abs() + other.play.get(k).unwrap_or(&0.0);
        self.play.iter().enumerate().map(|(k, play)| play * largest(k)).sum()
    }
}

#[derive(Clone, Copy, Default)]
struct Bounds {
    low: f64,
    high: f64,
}

impl Bounds {
    fn around(value: f64, slack: f64) -> Self {
        Self { low: value - slack, high: value + slack }
    }

    fn size(self) -> f64 {
        self.low.abs().max(self.high.abs())
    }

    fn widened(self, slack: f64) -> Self {
        Self { low: self.low - slack, high: self.high + slack }
    }

    /// The bounds are narrow, so their ends show a function's range over them.
    fn map(self, function: impl Fn(f64) -> f64) -> Self {
        let (a, b) = (function(self.low), function(self.high));
        if a < b { Self { low: a, high: b } } else { Self { low: b, high: a } }
    }

    fn times(self, other: Self) -> Self {
        let [a, b] = [other.low, other.high].map(|factor| self.map(|value| value * factor));
        Self { low: a.low.min(b.low), high: a.high.max(b.high) }
    }

    fn check(
        self,
        tensor: &Tensor,
        name: Role,
        [row, column, batch]: [usize; 3],
    ) -> Result<(), String> {
        let (found, format) = (tensor.get(row, column, batch), tensor.spec.data_type);
        let within = |bounds: Self| bounds.low <= found && found <= bounds.high;
        // Tensile's kernels cut a float down to an int32, where rocsmith's round it.
        if within(self)
            || within(self.map(|bound| round(format, bound)))
            || format == DataType::I && within(self.map(f64::trunc))
        {
            return Ok(());
        }
        let expected = round(format, self.low / 2.0 + self.high / 2.0);
        Err(format!(
            "{name:?}[{row}, {column}] of batch {batch} is {found}, and should be {expected}"
        ))
    }
}

/// `count` elements spread over D, or all if it is negative.
pub fn products(problem: &ProblemType, gemm: &Gemm, count: i64) -> Vec<Product> {
    let [m, n, batches, k] = gemm.size.dimensions().map(|extent| extent as usize);
    let total = m * n * batches;
    // A sum over D needs all of it.
    let needs_all = problem.amax || problem.bias_gradient() == Some(BiasSource::D);
    let count =
        usize::try_from(count).ok().filter(|_| !needs_all).map_or(total, |count| count.min(total));
    // A step that shares no factor with the total moves through rows, columns and batches alike.
    let step = (total / count.max(1)..).find(|&step| gcd(step, total) == 1).unwrap_or(1);
    let line = |side: usize, index: usize, batch: usize| {
        Line::new(problem, side, depth_of(problem, gemm, side, [index, batch]).collect())
    };
    let rounding = epsilon(problem.accumulator()) * (8.0 + 2.0 * (k as f64).sqrt());
    let (mut rows, mut columns) = (Vec::new(), Vec::new());
    rows.resize_with(m * batches, || None);
    columns.resize_with(n * batches, || None);
    // From the last element back, since the far corner is where edges go wrong.
    let product = |sample: usize| {
        let index = total - 1 - sample * step % total;
        let [i, j, batch] = [index % m, index / m % n, index / m / n];
        let a: &Line = rows[batch * m + i].get_or_insert_with(|| line(0, i, batch));
        let b: &Line = columns[batch * n + j].get_or_insert_with(|| line(1, j, batch));
        let error = if a.is_short && b.is_short { rounding } else { rounding + XF32_ERROR };
        Product {
            at: [i, j, batch],
            sum: dot(&a.values, &b.values),
            slack: error * a.norm * b.norm + a.play_against(b) + b.play_against(a),
        }
    };
    (0..count).map(product).collect()
}

/// A row of A or a column of B, in the type that it is stored in.
fn depth_of(
    problem: &ProblemType,
    gemm: &Gemm,
    side: usize,
    [index, batch]: [usize; 2],
) -> impl Iterator<Item = f64> + Clone {
    let tensor = &*gemm.tensors[&[Role::A, Role::B][side]];
    let is_contiguous = problem.k_contiguous()[side];
    let stored = move |k: usize| match is_contiguous {
        true => tensor.get(k, index, batch),
        false => tensor.get(index, k, batch),
    };
    let metadata =
        gemm.tensors.get(&Role::Metadata).filter(|_| problem.sparse_side() == Some(side));
    (0..gemm.size.k as usize).map(move |k| {
        let Some(metadata) = metadata else { return stored(k) };
        let places = metadata.get(k / 8, index, batch) as i8 as usize >> (k / 4 % 2 * 4);
        let held = [places & 3, places >> 2 & 3].iter().position(|&place| place == k % 4);
        held.map_or(0.0, |which| stored(k / 4 * 2 + which))
    })
}

/// In eight running sums, which the compiler can keep in vector registers.
fn dot(a: &[f64], b: &[f64]) -> f64 {
    let mut sums = [0.0; 8];
    for (a, b) in a.as_chunks::<8>().0.iter().zip(b.as_chunks::<8>().0) {
        for lane in 0..8 {
            sums[lane] += a[lane] * b[lane];
        }
    }
    let rest = a.iter().zip(b).skip(a.len() / 8 * 8).map(|(a, b)| a * b);
    sums.into_iter().chain(rest).sum()
}

fn activate(activation: Activation, x: f64, [a, b]: [f64; 2]) -> f64 {
    let root = (2.0 / std::f64::consts::PI).sqrt();
    let gelu_tanh = || (root * (x + 0.044715 * x * x * x)).tanh();
    let sigmoid = |x: f64| 1.0 / (1.0 + (-x).exp());
    match activation {
        Activation::None => x,
        Activation::Abs => x.abs(),
        Activation::Clippedrelu => b.min(if x > a { x } else { 0.0 }),
        Activation::Gelu => 0.5 * x * (1.0 + gelu_tanh()),
        Activation::Leakyrelu => x * if x > 0.0 { 1.0 } else { a },
        Activation::Relu => x.max(0.0),
        Activation::Sigmoid => sigmoid(x),
        Activation::Tanh => b * (a * x).tanh(),
        Activation::Dgelu => {
            let tanh = gelu_tanh();
            0.5 * (1.0 + tanh)
                + 0.5 * x * (1.0 - tanh * tanh) * root * (1.0 + 3.0 * 0.044715 * x * x)
        }
        Activation::Geluscaling => a * 0.5 * x * (1.0 + gelu_tanh()),
        Activation::Silu => x * sigmoid(x),
        Activation::Swish => x * sigmoid(a * x),
        Activation::Clamp => x.min(b).max(a),
        Activation::Drelu => (x > 0.0).into(),
    }
}

/// The steps from a product to an element of D.
struct Epilogue<'a> {
    problem: &'a ProblemType,
    /// By [`Role`].
    tensors: Vec<Option<&'a Tensor>>,
    alpha: f64,
    beta: f64,
    /// Whether the bias, and the scale of alpha, run along N.
    along_n: [bool; 2],
    activation: Activation,
    arguments: [f64; 2],
    epsilon: f64,
}

impl Epilogue<'_> {
    /// An element of a tensor that the problem may lack. A vector of one is a scalar.
    fn of(&self, role: Role, [row, column, batch]: [usize; 3], otherwise: f64) -> f64 {
        match self.tensors[role as usize] {
            Some(tensor) => tensor.get(if tensor.spec.rows == 1 { 0 } else { row }, column, batch),
            None => otherwise,
        }
    }

    /// The value ahead of the activation.
    fn linear(&self, product: &Product) -> Bounds {
        let [i, j, batch] = product.at;
        let vector = |role, along_n, otherwise| {
            self.of(role, [if along_n { j } else { i }, 0, batch], otherwise)
        };
        let scale = vector(Role::ScaleA, false, 1.0) * vector(Role::ScaleB, true, 1.0);
        let factor = self.alpha * scale * vector(Role::ScaleAlpha, self.along_n[1], 1.0);
        let (ab, slack) = if self.alpha == 0.0 {
            (0.0, 0.0)
        } else {
            (factor * product.sum, factor.abs() * product.slack)
        };
        let c = if self.beta == 0.0 { 0.0 } else { self.beta * self.of(Role::C, product.at, 0.0) };
        let bias =
            if self.problem.gradient { 0.0 } else { vector(Role::Bias, self.along_n[0], 0.0) };
        Bounds::around(
            ab + c + bias,
            slack + 4.0 * self.epsilon * (ab.abs() + c.abs() + bias.abs()),
        )
    }

    fn activated(&self, x: Bounds) -> Bounds {
        let mut y = x.map(|x| activate(self.activation, x, self.arguments));
        // Under a negative cap, what is clipped becomes the cap in Tensile 5, and 0 in Tensile 4.
        if self.activation == Activation::Clippedrelu && x.low <= self.arguments[0] {
            y.high = y.high.max(0.0);
        }
        if !self.activation.is_smooth() {
            // A kink between the ends takes the function no farther than they are apart.
            return y.widened(x.high - x.low + self.epsilon * y.size());
        }
        let y = y.widened(SMOOTH_ERROR * (1.0 + y.size()) + x.high - x.low);
        if self.epsilon == 0.0 { y.map(f64::round_ties_even) } else { y }
    }

    /// The value of D ahead of its scale.
    fn finished(&self, mut value: Bounds, at: [usize; 3]) -> Bounds {
        match self.activation {
            Activation::None => {}
            _ if self.problem.gradient => {
                value = value.times(self.activated(Bounds::around(self.of(Role::E, at, 0.0), 0.0)));
            }
            _ => value = self.activated(value),
        }
        if self.tensors[Role::Gate as usize].is_some() {
            let gate = self.of(Role::Gate, at, 0.0);
            value = value
                .map(|unscaled| gate * unscaled + gate)
                .widened(2.0 * self.epsilon * gate.abs() * (value.size() + 1.0));
        }
        value
    }
}

/// The first output that is wrong, if any is.
pub fn check(
    problem: &ProblemType,
    gemm: &Gemm,
    products: &[Product],
    outputs: &BTreeMap<Role, Tensor>,
) -> Result<(), String> {
    if let Some((role, _)) = outputs.iter().find(|(_, tensor)| !tensor.has_clean_gaps()) {
        return Err(format!("the kernel wrote between the columns of {role:?}"));
    }
    let compute = problem.arithmetic();
    let mut tensors = vec![None; Role::Metadata as usize + 1];
    for (&role, tensor) in gemm.tensors.iter() {
        tensors[role as usize] = Some(&**tensor);
    }
    let epilogue = Epilogue {
        problem,
        tensors,
        alpha: gemm.scalar(Role::Alpha).unwrap_or(1.0),
        beta: gemm.scalar(Role::Beta).unwrap_or(0.0) * gemm.scalar(Role::ScaleC).unwrap_or(1.0),
        along_n: [gemm.is_along_n(problem.bias), gemm.is_along_n(problem.scale_alpha)],
        activation: gemm.variant.activation.unwrap_or_default(),
        arguments: gemm.activation_arguments.map(|argument| round(compute, argument.into())),
        epsilon: epsilon(compute),
    };
    let (d, e) = (&outputs[&Role::D], outputs.get(&Role::E));
    let (scale_d, largest) = (gemm.scalar(Role::ScaleD), numbers::largest(compute));
    let sums_rows = problem.bias_gradient() == Some(BiasSource::D);
    let mut row_sums =
        vec![Bounds::default(); if sums_rows { d.spec.rows * d.spec.batches } else { 0 }];
    let (mut amax, mut is_comparable) = (Bounds::default(), true);
    for product in products {
        let [row, column, batch] = product.at;
        let linear = epilogue.linear(product);
        let value = epilogue.finished(linear, product.at);
        // Past the type's range the result depends on the order of the sum. NaN must still spread.
        if !(-largest < linear.low && linear.high < largest && value.low.is_finite()) {
            let spreads = product.sum.is_nan()
                && epilogue.alpha != 0.0
                && epilogue.activation == Activation::None;
            if spreads && !problem.dest.is_integer() && !d.get(row, column, batch).is_nan() {
                return Err(format!("D[{row}, {column}] of batch {batch} should be NaN"));
            }
            is_comparable = false;
            continue;
        }
        if let Some(e) = e {
            linear.check(e, Role::E, product.at)?;
        }
        if problem.amax {
            amax = Bounds {
                low: amax.low.max(value.low).max(-value.high),
                high: amax.high.max(value.size()),
            };
        }
        if sums_rows {
            let (sum, slack) = (
                &mut row_sums[batch * d.spec.rows + row],
                summing(problem, gemm.size.n) * value.size(),
            );
            *sum = Bounds { low: sum.low + value.low, high: sum.high + value.high }.widened(slack);
        }
        let mut scaled = scale_d.map_or(value, |scale| value.map(|unscaled| unscaled * scale));
        if problem.rounds_stochastically() && problem.dest.is_float8() {
            let [low, high] = [scaled.low, scaled.high].map(|end| neighbours(problem.dest, end));
            scaled = Bounds { low: low[0], high: high[1] };
        }
        scaled.check(d, Role::D, product.at)?;
    }
    match (outputs.get(&Role::Amax), outputs.get(&Role::Bias)) {
        _ if !is_comparable => Ok(()),
        (found, bias) => {
            found.map_or(Ok(()), |found| amax.check(found, Role::Amax, [0; 3]))?;
            bias.map_or(Ok(()), |bias| check_bias(problem, gemm, bias, &row_sums))
        }
    }
}

/// The error of a sum of `count` terms, relative to the sum of their sizes.
fn summing(problem: &ProblemType, count: u32) -> f64 {
    epsilon(problem.accumulator()) * (2.0 + f64::from(count).sqrt())
}

fn check_bias(
    problem: &ProblemType,
    gemm: &Gemm,
    bias: &Tensor,
    row_sums: &[Bounds],
) -> Result<(), String> {
    for index in 0..bias.spec.rows * bias.spec.batches {
        let (row, batch) = (index % bias.spec.rows, index / bias.spec.rows);
        let expected = row_sums.get(index).copied().unwrap_or_else(|| {
            let side = usize::from(problem.bias_source == BiasSource::B);
            let terms = depth_of(problem, gemm, side, [row, batch]);
            Bounds::around(
                terms.clone().sum(),
                summing(problem, gemm.size.k) * terms.map(f64::abs).sum::<f64>(),
            )
        });
        expected.check(bias, Role::Bias, [row, 0, batch])?;
    }
    Ok(())
}
