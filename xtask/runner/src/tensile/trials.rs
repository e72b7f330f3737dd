//! The problems that one solution is tried on: small, and made to expose mistakes.

use anyhow::{Result, ensure};
use fastrand::Rng;
use rocsmith_reference::gemm::Variant;
use rocsmith_reference::tensor::{Init, Role};
use rocsmith_tuning::config::sizes::Size;
use rocsmith_tuning::matrices::PerMatrix;
use rocsmith_tuning::problem::{Along, ProblemType};
use rocsmith_tuning::types::{Activation, ActivationSet};

use super::predicates::Demands;
use super::record::{Accumulation, Record};
use super::{GroupSource, Tensile};
use crate::client::device::Device;
use crate::client::ini::Data;
use crate::client::launcher::CannotRun;
use crate::client::workload::{Store, Subject};

/// The most elements of a tensor that a trial may have.
const MAX_ELEMENTS: u64 = 1 << 28;
/// Few, and no divisor of the usual tile counts, so that work-groups share tiles and wait.
pub const STREAM_K_GROUPS: u32 = 7;

/// One launch of a solution.
pub struct Trial {
    /// One, or all of a grouped GEMM's.
    pub sizes: Vec<Size>,
    pub variant: Variant,
    pub data: Data,
    pub group_source: GroupSource,
}

impl Trial {
    /// Makes A and B exact in every type.
    pub fn use_whole_numbers(&mut self) {
        for (role, init) in &mut self.data.inits {
            if matches!(role, Role::A | Role::B) {
                *init = Init::Random;
            }
        }
    }

    /// Launches it, and checks every element.
    pub fn run(
        &self,
        device: &dyn Device,
        problem: &ProblemType,
        launcher: &mut Tensile,
    ) -> Result<()> {
        launcher.group_source = self.group_source;
        let (on, mut store) = (Subject { device, problem, launcher }, Store::default());
        let prepared = store.prepare(on, &self.data, &self.sizes, self.variant, |_| 0..1);
        let prepared = prepared.map_err(|error| CannotRun(format!("{error:#}")))?;
        store.validate(on, &prepared, -1).map(drop)
    }
}

/// A solution's trials, and why each size that was asked for and has none does not apply.
#[derive(Default)]
pub struct Plan {
    pub trials: Vec<Trial>,
    pub misfits: Vec<String>,
}

/// Tensile's kernels have separate code for each of these.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Scalars {
    Any,
    /// C may then hold anything.
    BetaZero,
    /// Alpha is 1 and beta is 0.
    Plain,
}

/// Trials of the solution's own, or some for each of the `given` sizes that it allows.
pub fn plan(
    record: &Record,
    demands: &Demands,
    given: &[[u32; 4]],
    random: &mut Rng,
) -> Result<Plan> {
    let problem = &record.problem;
    let activations = activations(problem, demands, random);
    let cases: Vec<_> = if given.is_empty() {
        let own = own_cases(record, activations.len(), random).into_iter();
        let most_batches = if problem.batched { u32::MAX } else { 1 };
        own.map(|([m, n, batch, k], scalars)| {
            (demands.fit([m, n, batch.min(most_batches), k]), scalars)
        })
        .collect()
    } else {
        let all = [Scalars::Any, Scalars::BetaZero, Scalars::Plain];
        given.iter().flat_map(|&extents| all.map(|scalars| (extents, scalars))).collect()
    };

    let mut plan = Plan::default();
    for (position, (extents, scalars)) in cases.into_iter().enumerate() {
        let mut sizes = vec![padded(problem, demands, extents, random)];
        if let Some(reason) = demands.misfit(problem, &sizes[0]).or_else(|| too_large(extents)) {
            plan.misfits.push(format!("it does not apply to {}: {reason}", sizes[0]));
            continue;
        }
        if problem.grouped {
            let [m, n] = [0, 1].map(|axis| part_of(record.mapping.macro_tile[axis], random));
            sizes.push(padded(problem, demands, demands.fit([m, n, 1, extents[3]]), random));
        }
        let takes_structs = position % 2 == 1 && problem.user_args && record.mapping.splits() == 1;
        let activation = activations.iter().cycle().nth(position).copied();
        plan.trials.push(Trial {
            sizes,
            variant: variant(problem, activation, position),
            data: data(problem, demands, scalars, random),
            group_source: if takes_structs {
                GroupSource::UserArguments
            } else {
                GroupSource::Table
            },
        });
    }
    plan.misfits.dedup();
    ensure!(!plan.trials.is_empty(), CannotRun(plan.misfits.join("; ")));
    Ok(plan)
}

fn too_large(extents: [u32; 4]) -> Option<String> {
    let [m, n, batch, k] = extents.map(u64::from);
    let largest = (m * n).max(m * k).max(n * k).saturating_mul(batch);
    (largest > MAX_ELEMENTS).then(|| format!("a tensor would have over {MAX_ELEMENTS} elements"))
}

fn part_of(whole: u32, random: &mut Rng) -> u32 {
    random.u32(1..whole.max(2))
}

/// Sizes and scalars that between them reach each way in which a kernel stores a tile.
fn own_cases(record: &Record, activations: usize, random: &mut Rng) -> Vec<([u32; 4], Scalars)> {
    let mapping = &record.mapping;
    let [rows, columns, _] = mapping.macro_tile;
    let (depth, splits) = (mapping.depth_u, mapping.splits());
    let mut part = |whole: u32| part_of(whole, random);
    // Enough to reuse each LDS buffer, and for a second work-group to start at another step.
    let staggered = 2 << mapping.stagger_stride_shift.min(3);
    let steps =
        if splits == 1 && mapping.stagger_u > 0 { staggered.max(4) } else { 2 * splits + 2 };
    let ragged = [rows + part(rows.min(32)), columns + part(columns.min(32))];
    let mut cases = vec![
        ([ragged[0], ragged[1], 1, steps * depth + part(depth)], Scalars::Any),
        ([part(rows), part(columns), 2, part(depth)], Scalars::BetaZero),
        ([rows, columns, 1, splits.max(2) * depth], Scalars::Plain),
    ];
    // Otherwise the epilogue is a helper kernel's, which many solutions share.
    if splits == 1 || mapping.global_accumulation == Accumulation::SingleKernel {
        cases.push(([rows, columns, 1, part(depth)], Scalars::BetaZero));
        while cases.len() < activations {
            cases.push(([part(rows.min(32)), part(columns.min(32)), 1, depth], Scalars::Any));
        }
    }
    cases
}

fn padded(problem: &ProblemType, demands: &Demands, extents: [u32; 4], random: &mut Rng) -> Size {
    let packed = Size::new(problem, extents, PerMatrix::default());
    let mut size = packed;
    for matrix in rocsmith_tuning::matrices::Matrix::ALL {
        size.leading[matrix] = packed.leading[matrix].saturating_add(random.u32(1..8));
    }
    if demands.c_like_d {
        size.leading.c = size.leading.d;
    }
    size
}

/// Those that the solution has, in a random order.
fn activations(problem: &ProblemType, demands: &Demands, random: &mut Rng) -> Vec<Activation> {
    let usual: &[Activation] = match problem.gradient {
        _ if problem.activations == ActivationSet::None => return Vec::new(),
        true => &[Activation::Dgelu],
        false => &[Activation::None, Activation::Relu, Activation::Gelu],
    };
    let mut activations = demands.activations.clone().unwrap_or_else(|| usual.to_vec());
    // A record may list more than its kernel has for its direction and its type.
    activations.retain(|&activation| {
        let is_derivative = matches!(activation, Activation::Dgelu | Activation::Drelu);
        is_derivative == problem.gradient
            && !(problem.activation_compute.is_integer() && activation.is_smooth())
    });
    random.shuffle(&mut activations);
    activations
}

/// The trials take the bias types and the sides in turn.
fn variant(problem: &ProblemType, activation: Option<Activation>, position: usize) -> Variant {
    let chooses_side = problem.bias == Along::Either || problem.scale_alpha == Along::Either;
    let bias_type = problem.bias_types.iter().cycle().nth(position).unwrap_or(&problem.compute);
    Variant {
        activation,
        bias_type: (problem.bias != Along::Off).then_some(*bias_type),
        factor_dim: chooses_side.then_some(u8::from(matches!(position % 4, 1 | 2))),
        ..Variant::default()
    }
}

fn data(problem: &ProblemType, demands: &Demands, scalars: Scalars, random: &mut Rng) -> Data {
    let beta = demands.beta.or((scalars != Scalars::Any).then_some(0.0));
    let init = |role: Role| {
        let fixed = match role {
            Role::Alpha => demands.alpha.or((scalars == Scalars::Plain).then_some(1.0)),
            Role::Beta => beta,
            Role::C if beta == Some(0.0) => return Init::NaN,
            // A negative one would make beta -0, which Tensile's kernels do not take for 0.
            Role::ScaleC if beta == Some(0.0) => return Init::Two,
            _ => None,
        };
        match fixed {
            Some(value) => Init::constant(value),
            None if role.is_factor() => Init::Factor,
            // Larger whole numbers would saturate every element of a D of bytes.
            None if problem.input.is_integer() => Init::Random,
            // Chance would widen the bounds of every product until they hid a mistake.
            None if problem.rounds_stochastically() && scalars != Scalars::BetaZero => Init::Random,
            None => Init::Fraction,
        }
    };
    use Role::*;
    let inputs = [A, B, C, E, Bias, ScaleAlpha, ScaleA, ScaleB, ScaleC, ScaleD, Alpha, Beta];
    Data {
        inits: inputs.map(|role| (role, init(role))).to_vec(),
        seed: random.u64(..),
        activation_arguments: if problem.input.is_integer() { [-20.0, 50.0] } else { [-0.75, 1.5] },
        c_equals_d: demands.c_is_d,
    }
}
