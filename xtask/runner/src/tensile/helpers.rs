//! The kernels that run before and after Tensile's: the library's if it has them, and else ours.

use std::cell::OnceCell;
use std::fmt::Write as _;
use std::rc::Rc;

use anyhow::{Context as _, Result};
use rocsmith_reference::numbers;
use rocsmith_reference::tensor::Role;
use rocsmith_tuning::arguments::Arguments;
use rocsmith_tuning::problem::{Along, BiasSource, ProblemType, Scaling};
use rocsmith_tuning::source::HELPER_THREADS;
use rocsmith_tuning::types::{ActivationSet, DataType, Dialect};

use super::arguments::{Packed, Values};
use super::kernels::Kernels;
use super::record::Accumulation;
use crate::client::builtin;
use crate::client::device::{Call, Code, Device, Module};
use crate::client::launcher::CannotRun;

/// Where one solution's helper kernels come from.
pub struct Helpers<'a> {
    device: &'a dyn Device,
    library: Option<(&'a Kernels, Rc<dyn Module>)>,
    /// Builds rocsmith's helpers for a problem type.
    build: &'a dyn Fn(&ProblemType) -> Result<Code>,
    own: OnceCell<Rc<dyn Module>>,
}

impl<'a> Helpers<'a> {
    pub fn new(
        device: &'a dyn Device,
        library: Option<(&'a Kernels, Rc<dyn Module>)>,
        build: &'a dyn Fn(&ProblemType) -> Result<Code>,
    ) -> Self {
        Self { device, library, build, own: OnceCell::new() }
    }

    /// Whether one of rocsmith's helpers has stood in.
    pub fn has_used_own(&self) -> bool {
        self.own.get().is_some()
    }

    /// Puts beta times C where atomics will add the partial sums.
    pub(super) fn start(&self, values: &Values) -> Result<Call> {
        let Values { record, member, .. } = values;
        let size = member.gemm.size;
        let elements = size.m * size.n * size.batch;
        if record.mapping.global_accumulation != Accumulation::SingleBuffer {
            // With no partial sums and no activation, the epilogue leaves beta C and the bias.
            let arguments = Arguments { activation: 0, ..builtin::arguments(member) };
            return self.own(values, "rocsmith_finish", elements, arguments);
        }
        let name =
            format!("Cijk_{}{}_GA", letter(record.problem.dest), batch_part(&record.problem));
        let mut packed = Packed::default();
        packed
            .pointers([member.workspace, member.address(Role::C)])
            .words([size.m, size.m * size.n])
            .words(member.strides(Role::C))
            .words([size.m, size.n, size.batch])
            .add(scalar_bytes(&record.problem), [values.scalar(Role::Beta)]);
        match self.library(name, elements.div_ceil(HELPER_THREADS), packed) {
            Some(call) => Ok(call),
            None => self.own(values, "rocsmith_start", elements, builtin::arguments(member)),
        }
    }

    /// Adds the partial sums and applies the epilogue. Tensile calls this kernel PostGSU.
    pub(super) fn finish(&self, values: &Values) -> Result<Call> {
        let Values { record, member, .. } = values;
        let (problem, size) = (&record.problem, member.gemm.size);
        let elements = size.m * size.n * size.batch;
        let mut own =
            Arguments { group_count: record.mapping.splits(), ..builtin::arguments(member) };
        if record.mapping.global_accumulation == Accumulation::SingleBuffer {
            // The one sum has alpha and beta in it already.
            own = Arguments { group_count: 1, alpha: 1.0, beta: 0.0, ..own };
        }
        // As Tensile chooses.
        let width = match size.m {
            _ if elements <= 2048 => 1,
            m if m % 4 == 0 && problem.input != DataType::D => 4,
            m => 2 - m % 2,
        };
        let unrolled = own.group_count.next_power_of_two().min(record.mapping.most_unrolled);
        let name = format!("{}_PostGSU{unrolled}_VW{width}", finisher_stem(values));
        let groups = elements.div_ceil(HELPER_THREADS * width);
        match self.library(name, groups, finisher_arguments(values, &own)?) {
            Some(call) => Ok(call),
            None => self.own(values, "rocsmith_finish", elements, own),
        }
    }

    /// Sums the rows of the copy of D in the workspace, which gives the bias gradient.
    pub(super) fn sum_rows(&self, values: &Values) -> Result<Vec<Call>> {
        const ROWS: u32 = 8;
        let Values { record, member, .. } = values;
        let size = member.gemm.size;
        let (sum, bias) =
            (record.problem.compute, member.gemm.variant.bias_type.unwrap_or(DataType::S));
        let name = format!(
            "Dijk_{}{}_MT{ROWS}x{}_VW1_Reduction",
            letter(bias),
            letter(sum),
            HELPER_THREADS / ROWS
        );
        // The library's kernel knows nothing of batches.
        let batch = |batch: u64| {
            let sums = member.workspace + batch * u64::from(size.m * size.n * sum.bytes());
            let gradient = member.address(Role::Bias)
                + batch * member.strides(Role::Bias)[1] * u64::from(bias.bytes());
            let mut packed = Packed::default();
            packed.pointers([sums, gradient]).words([size.m, size.n, size.m]);
            self.library(name.clone(), size.m.div_ceil(ROWS), packed)
        };
        match (0..size.batch.into()).map(batch).collect() {
            Some(calls) => Ok(calls),
            None => Ok(vec![self.own(
                values,
                "rocsmith_sum_rows",
                size.m * size.batch,
                builtin::arguments(member),
            )?]),
        }
    }

    fn library(&self, entry: String, groups: u32, mut packed: Packed) -> Option<Call> {
        let (kernels, module) = self.library.as_ref()?;
        let declared = kernels.arguments.get(&entry)?.last()?;
        let size = (declared.offset + declared.size) as usize;
        // A helper of another release may have other arguments, and its struct has no names.
        if !(packed.0.len()..=packed.0.len().next_multiple_of(8)).contains(&size) {
            return None;
        }
        packed.0.resize(size, 0);
        Some(Call {
            module: module.clone(),
            entry,
            grid: [groups, 1, 1],
            threads: HELPER_THREADS,
            arguments: packed.0,
        })
    }

    fn own(
        &self,
        values: &Values,
        entry: &str,
        elements: u32,
        arguments: Arguments,
    ) -> Result<Call> {
        let module = match self.own.get() {
            Some(module) => module,
            None => {
                let code = (self.build)(&values.record.problem).with_context(|| {
                    CannotRun(
                        "the library lacks a helper kernel, and rocsmith cannot build its own"
                            .to_owned(),
                    )
                })?;
                let module = self.device.load(&code)?;
                self.own.get_or_init(|| module)
            }
        };
        Ok(Call {
            module: module.clone(),
            entry: entry.to_owned(),
            grid: [elements.div_ceil(HELPER_THREADS), 1, 1],
            threads: HELPER_THREADS,
            arguments: arguments.to_bytes(),
        })
    }
}

fn letter(data_type: DataType) -> &'static str {
    data_type.letter(Dialect::V5)
}

fn batch_part(problem: &ProblemType) -> &'static str {
    if problem.strided { "" } else { "_GB" }
}

fn scalar_bytes(problem: &ProblemType) -> usize {
    problem.compute.bytes() as usize
}

/// Such as `Cijk_SH_BiasS_HAS_ScaleAlphaVec`.
fn finisher_stem(values: &Values) -> String {
    let problem = &values.record.problem;
    let mut name = format!(
        "Cijk_{}{}{}",
        letter(problem.accumulator()),
        letter(problem.dest),
        batch_part(problem)
    );
    let mut add = |wanted: bool, part: std::fmt::Arguments| {
        if wanted {
            let _ = name.write_fmt(part);
        }
    };
    let bias_type = values.member.gemm.variant.bias_type.or(problem.bias_types.first().copied());
    let bias = bias_type.map_or("", letter);
    let has_bias = problem.bias != Along::Off;
    add(has_bias && !problem.gradient, format_args!("_Bias{bias}"));
    add(
        has_bias && problem.gradient,
        format_args!("_DBias{bias}_BiasSrc{:?}", problem.bias_source),
    );
    let along =
        if problem.gradient { problem.scale_alpha } else { problem.scale_alpha.max(problem.bias) };
    add(along == Along::N, format_args!("_FDN"));
    add(along == Along::Either, format_args!("_FDMN"));
    let e = if problem.gradient { "Grad" } else { "Aux" };
    add(problem.e.is_some(), format_args!("_{e}{}", problem.e.map_or("", letter)));
    let set = if problem.activations == ActivationSet::All { "A" } else { "HA" };
    add(
        problem.activations != ActivationSet::None,
        format_args!("_{set}{}", letter(problem.activation_compute)),
    );
    add(problem.scale_ab == Scaling::Scalar, format_args!("_ScaleAB"));
    add(problem.scale_ab == Scaling::Vector, format_args!("_ScaleABVec"));
    add(problem.scale_cd, format_args!("_ScaleCD"));
    add(problem.scale_alpha != Along::Off, format_args!("_ScaleAlphaVec"));
    name
}

/// PostGSU's one struct. `own` has the scalars and the number of partial sums.
fn finisher_arguments(values: &Values, own: &Arguments) -> Result<Packed> {
    use Role::*;
    let Values { record, member, .. } = values;
    let (problem, size) = (&record.problem, member.gemm.size);
    // The struct has each feature of the solution, even one that this GEMM leaves out.
    let has = |role: &Role| match role {
        E => problem.e.is_some(),
        Bias => problem.bias != Along::Off,
        ScaleA | ScaleB => problem.scale_ab != Scaling::Off,
        ScaleC | ScaleD => problem.scale_cd,
        _ => problem.scale_alpha != Along::Off,
    };
    let has_bias = has(&Bias) && problem.bias_gradient() != Some(BiasSource::D);
    let address = |role| member.address(role);

    let mut packed = Packed::default();
    packed
        .pointers([E].into_iter().filter(has).map(address))
        .pointers([address(D), member.workspace, address(C)])
        .pointers(has_bias.then(|| address(Bias)))
        .pointers([ScaleA, ScaleB, ScaleC, ScaleD, ScaleAlpha].into_iter().filter(has).map(address))
        .add(
            scalar_bytes(problem),
            [own.alpha, own.beta].map(|value| numbers::encode(problem.compute, value)),
        );
    if problem.activations != ActivationSet::None {
        let is_bf16 = problem.activation_compute == DataType::B;
        values.add_activation(
            &mut packed,
            if is_bf16 { 4 } else { problem.activation_compute.bytes() as usize },
        )?;
    }
    if has(&E) {
        packed.words(member.strides(E));
    }
    packed
        .words(member.strides(D))
        .words([size.m, size.m * size.n])
        .words(member.strides(C))
        .words(has_bias.then(|| member.strides(Bias)[1]))
        .words([size.m, size.n, size.batch, own.group_count]);
    if problem.bias == Along::Either || problem.scale_alpha == Along::Either {
        packed.words([own.factor_dim]);
    }
    Ok(packed)
}
