//! Which tensors a problem has, and the type and shape of each.

use rocsmith_reference::gemm::{Variant, is_along_n};
use rocsmith_reference::tensor::{Init, Role, Spec};
use rocsmith_tuning::config::sizes::Size;
use rocsmith_tuning::matrices::Matrix;
use rocsmith_tuning::problem::{Along, BiasSource, ProblemType, Scaling};
use rocsmith_tuning::types::DataType;

use super::ini::Data;

/// One GEMM of a problem, whose tensors are wanted.
pub(super) struct Specs<'a> {
    pub problem: &'a ProblemType,
    pub data: &'a Data,
    pub size: Size,
    /// Its position in a grouped GEMM.
    pub member: usize,
    pub variant: Variant,
}

impl Specs<'_> {
    /// The tensors that the problem type has.
    pub fn all(&self) -> Vec<(Role, Spec)> {
        let problem = self.problem;
        let mut specs = vec![
            self.matrix(Role::A, problem.stored[0], Matrix::A),
            self.matrix(Role::B, problem.stored[1], Matrix::B),
            self.factors(Role::Alpha, 1),
        ];
        if let Some(side) = problem.sparse_side() {
            specs[side] = self.compressed(specs[side], side);
            specs.push(self.metadata(specs[side], side));
        }
        if problem.beta {
            specs.push(self.matrix(Role::C, problem.dest, Matrix::C));
            specs.push(self.factors(Role::Beta, 1));
        }
        if let Some(data_type) = problem.e {
            let e = self.matrix(Role::E, data_type, Matrix::D);
            specs.push(if problem.gradient { e } else { Spec { init: Init::Unwritten, ..e } });
        }
        if let Some(data_type) = self.variant.bias_type {
            specs.push(self.bias(data_type));
        }
        if let Some(data_type) = self.variant.gate_type {
            specs.push(self.matrix(Role::Gate, data_type, Matrix::D));
        }
        specs.extend(self.scales());
        if problem.amax {
            specs.push(Spec { init: Init::Zero, ..self.vector(Role::Amax, DataType::S, 1) });
        }
        // With the same spec, C and D are the same memory.
        let shared =
            specs.iter().find(|spec| spec.role == Role::C && self.data.c_equals_d).copied();
        let d = shared.unwrap_or_else(|| self.matrix(Role::D, problem.dest, Matrix::D));
        specs.into_iter().map(|spec| (spec.role, spec)).chain([(Role::D, d)]).collect()
    }

    /// Half of an operand's depth, laid out as Tensile's client does it.
    fn compressed(&self, dense: Spec, side: usize) -> Spec {
        let mut spec = dense;
        if self.problem.k_contiguous()[side] {
            spec.rows /= 2;
            spec.ld = spec.rows;
        } else {
            spec.columns /= 2;
        }
        if dense.batch_stride > 0 {
            spec.batch_stride = spec.ld * spec.columns;
        }
        spec
    }

    /// A byte for each eight elements of the depth, which is always its contiguous dimension.
    fn metadata(&self, operand: Spec, side: usize) -> Spec {
        let (rows, columns) = (self.size.k / 8, self.length(side == 1) as usize);
        Spec {
            init: Init::Places,
            columns,
            batches: operand.batches,
            batch_stride: if operand.batch_stride > 0 { rows as usize * columns } else { 0 },
            // Tensile's kernels bound their reads of the last column by K, and not by an eighth of it.
            overhang: (self.size.k - rows) as usize,
            ..self.vector(Role::Metadata, DataType::I8, rows)
        }
    }

    fn bias(&self, data_type: DataType) -> Spec {
        let problem = self.problem;
        let along_n = match problem.bias_gradient() {
            Some(source) => source == BiasSource::B,
            None => is_along_n(problem.bias, &self.variant),
        };
        let mut bias = self.vector(Role::Bias, data_type, self.length(along_n));
        bias.batches = self.size.batch as usize;
        bias.batch_stride = bias.rows;
        if problem.gradient {
            bias.init = Init::Unwritten;
        } else if let Some(stride) = problem.bias_batch_stride {
            bias.batch_stride = stride as usize;
        }
        bias
    }

    fn scales(&self) -> Vec<Spec> {
        let (problem, mut scales) = (self.problem, Vec::new());
        if problem.scale_alpha != Along::Off {
            let length = self.length(is_along_n(problem.scale_alpha, &self.variant));
            scales.push(self.factors(Role::ScaleAlpha, length));
        }
        if problem.scale_ab != Scaling::Off {
            let is_vector = problem.scale_ab == Scaling::Vector;
            scales.push(self.factors(Role::ScaleA, if is_vector { self.size.m } else { 1 }));
            scales.push(self.factors(Role::ScaleB, if is_vector { self.size.n } else { 1 }));
        }
        if problem.scale_cd {
            scales.push(self.factors(Role::ScaleC, 1));
            scales.push(self.factors(Role::ScaleD, 1));
        }
        scales
    }

    fn length(&self, along_n: bool) -> u32 {
        if along_n { self.size.n } else { self.size.m }
    }

    /// A vector of the type that the epilogue computes in.
    fn factors(&self, role: Role, count: u32) -> Spec {
        self.vector(role, self.problem.arithmetic(), count)
    }

    fn vector(&self, role: Role, data_type: DataType, rows: u32) -> Spec {
        let init = self.data.inits.iter().find(|(own, _)| *own == role);
        Spec {
            role,
            member: self.member,
            data_type,
            init: init.map_or(Init::Unwritten, |(_, init)| *init),
            seed: self.data.seed,
            rows: rows as usize,
            columns: 1,
            batches: 1,
            ld: rows as usize,
            batch_stride: 0,
            overhang: 0,
        }
    }

    fn matrix(&self, role: Role, data_type: DataType, like: Matrix) -> Spec {
        let [rows, columns] = self.size.shapes(self.problem)[like];
        let ld = self.size.leading[like] as usize;
        Spec {
            columns: columns as usize,
            batches: self.size.batch as usize,
            ld,
            batch_stride: match self.size.batch_strides[like] {
                Some(stride) => stride as usize,
                None => ld * columns as usize,
            },
            ..self.vector(role, data_type, rows)
        }
    }
}
