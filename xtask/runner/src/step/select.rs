//! Which solutions a step builds.

use std::cmp::Reverse;

use anyhow::{Result, bail};
use rocsmith_base::diagnostic::Diagnostics;
use rocsmith_base::source::Source;
use rocsmith_base::text::counted;
use rocsmith_tuning::custom::CustomKernel;
use rocsmith_tuning::kernel::Generator;
use rocsmith_tuning::rules::NO_SOLUTION;
use rocsmith_tuning::space::Space;

use super::Step;
use crate::input::Writer;
use crate::run::Run;
use crate::shard::Shard;
use crate::writer::{Rejected, Scope, Selection};

const REASONS_SHOWN: usize = 8;

impl Step<'_> {
    /// The group's solutions, or a shard's part of them, and then its custom kernels.
    pub(super) fn select(&self, generator: &Generator, shard: Option<Shard>) -> Result<Selection> {
        let Run { options, input, writer, .. } = self.run;
        let custom = self.custom_kernels(generator)?;
        let forks = input.forks(self.group, generator);
        let space = Space::new(&forks, generator.dialect);
        // With nothing to time, a search gets no further than a first generation.
        let generation = input.config.search.as_ref().map(|search_config| search_config.pop_size);
        let count = options.max_solutions.map(|count| count as usize).or(generation);
        let scope = Scope { sample: count.map(|count| (count, options.seed)), shard };

        let task = self.task(generator);
        let mut selection = writer.select(task, &space, scope)?;
        selection.candidates.extend(writer.adopt(task, scope.share(custom))?);
        if selection.candidates.is_empty() && shard.is_none() {
            bail!(self.no_solution(generator, &selection));
        }
        // `plan` gives the built-in generator's reasons, and cannot give Tensile's.
        if let Writer::Tensile(_) = input.writer {
            for reason in reasons(&selection) {
                log::info!("{}: {reason}", self.name);
            }
        }
        Ok(selection)
    }

    pub(crate) fn custom_kernels(
        &self,
        generator: &Generator,
    ) -> Result<Vec<(CustomKernel, Source)>, Diagnostics> {
        let (mut kernels, mut faults) = (Vec::new(), Diagnostics::default());
        for kernel in self.run.input.custom_kernels(self.group, generator) {
            match kernel {
                Ok(kernel) => kernels.push(kernel),
                Err(found) => faults.extend(found),
            }
        }
        if faults.is_empty() { Ok(kernels) } else { Err(faults) }
    }

    pub(crate) fn no_solution(&self, generator: &Generator, selection: &Selection) -> Diagnostics {
        let whose = if self.run.input.is_pooled(generator) { " of `--solution-pool`" } else { "" };
        let (group, target) = (self.group.path(), generator.processor);
        let message = format!("{group}: no solution{whose} is valid on {target}");
        let mut finding = NO_SOLUTION.at(self.group.place.clone(), message);
        for reason in reasons(selection) {
            finding = finding.with_note(reason);
        }
        let more = match self.run.input.writer {
            Writer::Builtin => "`rocsmith bench plan` shows more",
            Writer::Tensile(_) => {
                "`PrintSolutionRejectionReason: true` gives each permutation's reason"
            }
        };
        finding.with_help(generator.dialect_advice().unwrap_or(more.to_owned())).into()
    }
}

/// The commonest first.
fn reasons(selection: &Selection) -> Vec<String> {
    let mut all: Vec<&Rejected> = selection.rejected.iter().collect();
    all.sort_by_key(|rejected| Reverse(rejected.count));
    let others = all.split_off(all.len().min(REASONS_SHOWN));
    let mut lines: Vec<_> = all
        .iter()
        .map(|rejected| format!("{} rejected: {}", rejected.count, rejected.example))
        .collect();
    if !others.is_empty() {
        let count: u64 = others.iter().map(|rejected| rejected.count).fold(0, u64::saturating_add);
        lines.push(format!("{count} rejected for {}", counted(others.len(), "other reason")));
    }
    lines
}
