//! The built-in generator as a kernel writer.

use anyhow::Result;
use rocsmith_base::source::Source;
use rocsmith_tuning::custom::CustomKernel;
use rocsmith_tuning::source;
use rocsmith_tuning::space::{Choice, Space};
use rocsmith_tuning::survey::{self, Survey};

use super::{KernelWriter, Rejected, Scope, Selection, Task};
use crate::candidate::Candidate;
use crate::permutation::Permutation;

/// PrintSolutionRejectionReason prints the rejections among this many permutations.
const REJECTIONS_SHOWN: u128 = 10_000;

/// Writes HIP C++, and needs no other program.
pub struct Builtin;

impl KernelWriter for Builtin {
    fn fingerprint(&self, _: Task) -> Result<String> {
        Ok(source::fingerprint())
    }

    fn select(&self, task: Task, space: &Space<'_>, scope: Scope) -> Result<Selection> {
        let Task { config, group, generator, .. } = task;
        if scope.sample.is_none() {
            survey::require_listable(group, space)?;
        }
        if config.globals.print_solution_rejection_reason {
            let shown = 0..space.count().min(REJECTIONS_SHOWN);
            for index in shown.filter(|&index| generator.kernel(&space.choice(index)).is_err()) {
                log::info!("rejected {}", Permutation::of(space, generator, index).summary());
            }
        }
        let mut selection = Selection::default();
        for (index, kernel) in scope.share(survey::select(space, generator, scope.sample)) {
            selection.candidates.push(Candidate::generated(
                generator,
                &space.choice(index),
                kernel,
            ));
        }
        let survey = Survey::take_quickly(space, generator);
        let narrow = |count: u128| count.try_into().unwrap_or(u64::MAX);
        selection.duplicates =
            survey.kernels.map_or(0, |kernels| narrow(survey.valid - kernels as u128));
        for rejected in survey.rejected.values() {
            selection.rejected.push(Rejected {
                key: rejected.example.key(),
                example: rejected.example.to_string(),
                count: narrow(rejected.count),
            });
        }
        Ok(selection)
    }

    fn screen(&self, task: Task, choice: &Choice<'_>) -> Option<u64> {
        task.generator.kernel(choice).ok().map(|kernel| survey::identity(&kernel))
    }

    fn write(&self, task: Task, choices: &[Choice<'_>]) -> Result<Vec<Option<Candidate>>> {
        let generator = task.generator;
        let write =
            |choice| Some(Candidate::generated(generator, choice, generator.kernel(choice).ok()?));
        Ok(choices.iter().map(write).collect())
    }

    fn adopt(&self, _: Task, kernels: Vec<(CustomKernel, Source)>) -> Result<Vec<Candidate>> {
        Ok(kernels.into_iter().map(|(kernel, source)| Candidate::custom(kernel, source)).collect())
    }
}
