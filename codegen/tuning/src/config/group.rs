//! A size group: which solutions to try, on which problems.

use rocsmith_base::lex::Name;
use rocsmith_base::record;
use rocsmith_base::source::Place;
use rocsmith_base::yaml::Shape::{self, Bool, List, Listed, Null, Range, Text};
use rocsmith_base::yaml::{Lenient, Others, Part, Record, Unused};
use serde_json::{Map, Value};

use super::finals::{Finals, Variants};
use super::forks::{self, Forks};
use super::globals::Globals;
use super::reading::Reading;
use super::sizes::{self, Sizes};
use crate::problem::ProblemType;
use crate::rules::{CONFLICT, MISSING};
use crate::setting::{Setting, inert, keys};

/// What a hand-written kernel tells Tensile's launcher. They are recorded with its solution.
const SUPPORT_SETTINGS: &[Setting] = &[
    inert("KernArgsVersion", Range(0, 255), "2"),
    inert("SupportUserGSU", Bool, "true"),
    inert("SupportCustomWGM", Bool, "true"),
    inert("SupportCustomStaggerU", Bool, "true"),
    inert("UseUniversalArgs", Bool, "true"),
    inert("UseSFC", Bool, "false"),
];

pub(crate) const SUPPORT: Shape = Shape::Record(&Record {
    what: "InternalSupportParams",
    keys: &keys::<{ SUPPORT_SETTINGS.len() }>(SUPPORT_SETTINGS),
    others: Others::Refused,
});

record! {
    pub(super) struct GroupEntry as "a size group" => {
        /// Parameters that ForkParameters may override.
        "BenchmarkCommonParameters" => common: forks::Section = forks::COMMON;
        /// Each parameter's values, of which every permutation is tried. `Groups` sets several together.
        "ForkParameters" => forked: forks::Section = forks::FORKED;
        /// The problems on which the kernels are run.
        "BenchmarkFinalParameters" => finals: Lenient<Part> = Listed(&Finals::RECORD), required;
        /// Hand-written kernels to try as well, by name or as `*`.
        "CustomKernels" => custom_kernels: Lenient<Vec<Name>> = List(&Text);
        /// What the hand-written kernels tell Tensile's launcher.
        "InternalSupportParams" => support: Part = SUPPORT;
        /// Tensile no longer has this step; move its parameters to ForkParameters.
        "InitialSolutionParameters" => initial_solution: Unused = Null;
        /// Tensile no longer has this step; move its parameters to ForkParameters.
        "BenchmarkForkParameters" => benchmark_fork: Unused = Null;
        /// Tensile no longer has this step; move its parameters to ForkParameters.
        "JoinParameters" => join: Unused = Null;
        /// Tensile no longer has this step; move its parameters to ForkParameters.
        "BenchmarkJoinParameters" => benchmark_join: Unused = Null;
    }
}

/// Where a group stands in its config.
pub(super) struct Position {
    pub problem: usize,
    pub index: usize,
    pub place: Place,
}

/// The solutions to try for one problem type, and the problems to time them on.
#[derive(Clone, Debug)]
pub struct Group {
    /// The position in BenchmarkProblems.
    pub problem: usize,
    /// The position among that entry's size groups.
    pub index: usize,
    pub place: Place,
    /// As written. [`crate::kernel::Generator`] has it as the target reads it.
    pub problem_type: ProblemType,
    /// The config's own mapping, with the keys that only Tensile knows.
    pub written_type: Value,
    pub forks: Forks,
    /// Names, or `*`.
    pub custom_kernels: Vec<(String, Place)>,
    pub support: Map<String, Value>,
    pub sizes: Sizes,
    pub variants: Variants,
}

impl Group {
    /// Every size, those of the ranges first.
    pub fn all_sizes(&self) -> impl Iterator<Item = sizes::Size> {
        self.sizes.iter(&self.problem_type)
    }

    pub fn path(&self) -> String {
        format!("BenchmarkProblems[{}][{}]", self.problem, self.index + 1)
    }
}

impl GroupEntry {
    /// Without a problem type, only the mistakes that do not depend on it are found.
    pub fn read(
        self,
        reading: &mut Reading<'_>,
        position: Position,
        problem_type: Option<(ProblemType, Value)>,
        globals: &Globals,
    ) -> Option<Group> {
        let forks = forks::read(reading, &self.common, &self.forked);
        let names = self.custom_kernels.0?;
        if names.is_empty() && !self.support.node.entries().is_empty() {
            reading.report(
                &CONFLICT,
                &self.support.site,
                "this goes only with CustomKernels",
                "remove it",
            );
        }
        let support = reading.reader.part(&self.support)?;
        let section = self.finals.0?;
        let finals = Finals::read(reading, &section)?;
        let (problem_type, written_type) = problem_type?;
        if finals.sizes.is_empty() {
            let help = "add `- ProblemSizes:` with a size such as `- Exact: [512, 512, 1, 512]`";
            reading.report(&MISSING, &section.site, "there are no ProblemSizes", help);
            return None;
        }
        let sizes = sizes::read(reading, &finals.sizes, &problem_type);
        if globals.c_equal_d
            && let Some(size) = sizes.with_c_unlike_d(&problem_type)
        {
            let message =
                format!("under CEqualD, C and D need the same strides, and {size} differs");
            reading.report(&CONFLICT, &finals.sizes.site, message, "make ldc equal to ldd");
        }
        Some(Group {
            problem: position.problem,
            index: position.index,
            place: position.place,
            forks,
            custom_kernels: names.into_iter().map(|name| (name.text, name.place)).collect(),
            support,
            sizes,
            variants: finals.variants(reading, &problem_type),
            problem_type,
            written_type,
        })
    }
}
