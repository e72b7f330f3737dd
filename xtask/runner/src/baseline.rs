//! The solutions of an installed library that a group's winners have to beat.

use std::path::Path;

use anyhow::{Context as _, Result, bail};
use rocsmith_base::digest::sha256;
use rocsmith_base::text::counted;
use rocsmith_tuning::kernel::Generator;
use rocsmith_tuning::problem::{Along, ProblemType, Scaling};
use rocsmith_tuning::record::Record;
use rocsmith_tuning::types::ActivationSet;

use crate::disk;
use crate::library::{Artifact, Resources, Solution};
use crate::verify::library::{self, Library};

/// An installed library's solutions for one processor.
pub struct Baseline(Vec<Library>);

impl Baseline {
    pub fn read(folder: &Path, processor: &str) -> Result<Self> {
        let (libraries, damaged) = library::find(&[std::path::absolute(folder)?], Some(processor))
            .context("--baseline")?;
        if let Some(first) = damaged.first() {
            bail!("--baseline: {first}");
        }
        Ok(Self(libraries))
    }

    /// Those that the library could run for the generator's problem type.
    pub fn solutions(&self, generator: &Generator) -> Result<Vec<Solution>> {
        let mut solutions = Vec::new();
        for library in &self.0 {
            let mut matching: Vec<_> = library.solutions.iter().collect();
            matching.retain(|solution| {
                solution
                    .record
                    .as_ref()
                    .is_ok_and(|record| serves(&record.problem, &generator.problem))
            });
            if matching.is_empty() {
                continue;
            }
            let file = library.code_path()?;
            let code_object = Artifact { sha256: sha256(disk::read(&file)?), file };
            // The entries are read again, as few libraries match and all of them would fill the memory.
            let entries = library.entries()?;
            for solution in matching {
                let entry = &entries[solution.position];
                solutions.push(Solution {
                    name: format!("{} of {}", solution.index, disk::stem(&library.path)),
                    code_object: code_object.clone(),
                    source: None,
                    launch: entry.launch()?,
                    wave_size: generator.processor.wave_sizes()[0],
                    not_launchable: None,
                    takes_tensile_arguments: true,
                    launch_record: Some(entry.clone()),
                    helpers: library.helpers_path()?,
                    resources: Resources::default(),
                    parameters: Record::new(),
                });
            }
        }
        let name = generator.problem.name(generator.dialect);
        if solutions.is_empty() {
            log::warn!("the baseline has no solution for {name}, so there is no gain to measure");
        } else {
            log::info!("The baseline has {} for {name}", counted(solutions.len(), "solution"));
        }
        Ok(solutions)
    }
}

/// Whether a solution for `own` computes `wanted`. Tensile's kernels pass over a bias or a scale
/// whose address is null, which is how hipBLASLt serves a plain GEMM with them.
fn serves(own: &ProblemType, wanted: &ProblemType) -> bool {
    let along = |own, wanted| wanted == Along::Off || own == wanted || own == Along::Either;
    let core = |problem: &ProblemType| {
        let ProblemType { stored, multiplied, dest, compute, xf32, transposed, .. } = *problem;
        let ProblemType { strided, grouped, e, gradient, amax, .. } = *problem;
        let special = (problem.sparse_side(), problem.bias_gradient());
        (
            (stored, multiplied, dest, compute, xf32, transposed),
            (strided, grouped, e, gradient, amax),
            special,
        )
    };
    core(own) == core(wanted)
        && along(own.bias, wanted.bias)
        && along(own.scale_alpha, wanted.scale_alpha)
        && (own.beta || !wanted.beta)
        && (own.activations != ActivationSet::None || wanted.activations == ActivationSet::None)
        && (own.scale_ab == wanted.scale_ab || wanted.scale_ab == Scaling::Off)
        && (own.scale_cd || !wanted.scale_cd)
}
