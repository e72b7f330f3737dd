//! What turns solution parameters into kernels: rocsmith's own generator, or a user's Tensile.

mod builtin;
mod tensile;

use anyhow::Result;
use rocsmith_base::source::Source;
use rocsmith_tuning::config::{Config, Group};
use rocsmith_tuning::custom::CustomKernel;
use rocsmith_tuning::kernel::Generator;
use rocsmith_tuning::space::{Choice, Space};
use rocsmith_tuning::types::DataType;

pub(crate) use self::builtin::Builtin;
pub(crate) use self::tensile::{FORWARDED_GLOBALS, TensileWriter};
use crate::candidate::Candidate;
use crate::shard::Shard;

/// A source of kernels.
pub(crate) trait KernelWriter: Sync {
    /// All that shapes a task's kernels, besides their parameters and the compiler.
    fn fingerprint(&self, task: Task) -> Result<String>;

    /// The distinct solutions of some permutations, and what became of the others.
    fn select(&self, task: Task, space: &Space<'_>, scope: Scope) -> Result<Selection>;

    /// For a search, without building anything: a number that equal solutions share, or `None`
    /// for one that is sure to be rejected.
    fn screen(&self, task: Task, choice: &Choice<'_>) -> Option<u64>;

    /// Each choice's solution, unless it is rejected.
    fn write(&self, task: Task, choices: &[Choice<'_>]) -> Result<Vec<Option<Candidate>>>;

    /// The solutions of hand-written kernels.
    fn adopt(&self, task: Task, kernels: Vec<(CustomKernel, Source)>) -> Result<Vec<Candidate>>;
}

/// One group on one target.
#[derive(Clone, Copy)]
pub(crate) struct Task<'a> {
    pub config: &'a Config,
    pub group: &'a Group,
    /// Has the problem type as the target reads it.
    pub generator: &'a Generator,
    /// Whether its solutions come from logic files, in place of the group's forks.
    pub is_pooled: bool,
}

/// Which of a group's solutions are wanted.
#[derive(Clone, Copy)]
pub(crate) struct Scope {
    /// How many, and the seed that chooses them. With none, all.
    pub sample: Option<(usize, u64)>,
    pub shard: Option<Shard>,
}

/// What came of some permutations.
#[derive(Default)]
pub(crate) struct Selection {
    pub candidates: Vec<Candidate>,
    pub rejected: Vec<Rejected>,
    /// Permutations that came to the same solution as an earlier one.
    pub duplicates: u64,
}

/// The permutations that were rejected for one reason.
pub(crate) struct Rejected {
    /// What the results file lists them under.
    pub key: String,
    pub example: String,
    pub count: u64,
}

impl Selection {
    pub fn rejections(&self) -> u64 {
        self.rejected.iter().map(|rejected| rejected.count).fold(0, u64::saturating_add)
    }
}

impl Task<'_> {
    /// Dialect 4 leaves the kind of an 8-bit float to the target, in any list as in the problem type.
    pub fn on_target(self, written: DataType) -> DataType {
        if self.generator.problem == self.group.problem_type { written } else { written.ocp() }
    }
}

impl Scope {
    /// The shard's part of a list.
    pub fn share<T>(self, items: impl IntoIterator<Item = T>) -> Vec<T> {
        let is_ours = |position: usize| self.shard.is_none_or(|shard| shard.takes(position));
        let numbered = items.into_iter().enumerate();
        numbered.filter(|(position, _)| is_ours(*position)).map(|(_, item)| item).collect()
    }
}
