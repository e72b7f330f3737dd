//! A size group: which solutions to try, on which problems.

use rocsmith_base::source::Place;
use rocsmith_base::suggest::did_you_mean;
use rocsmith_base::text::listed;
use serde_json::{Map, Value};

use super::cursor::{At, Cursor, Unknown};
use super::forks::{self, Forks};
use super::globals::Globals;
use super::sizes::{self, Sizes};
use crate::problem::{Along, ProblemType};
use crate::setting::Domain::{self, *};
use crate::setting::{Setting, inert};
use crate::types::{Activation, ActivationSet, DataType};
use crate::{BAD_VALUE, CONFLICT, IGNORED, MISSING};

pub const KEYS: &[&str] = &[
    "BenchmarkCommonParameters",
    "ForkParameters",
    "BenchmarkFinalParameters",
    "CustomKernels",
    "InternalSupportParams",
];

/// Steps that Tensile no longer has. Configs still list them, empty.
pub const RETIRED_KEYS: &[&str] = &[
    "InitialSolutionParameters",
    "BenchmarkForkParameters",
    "JoinParameters",
    "BenchmarkJoinParameters",
];

pub const FINAL_PARAMETERS: &[(&str, Domain)] = &[
    ("ProblemSizes", Any),
    ("BiasTypeArgs", List(&Type, &[])),
    ("GateTypeArgs", List(&Type, &[])),
    ("FactorDimArgs", List(&Range(0, 1), &[])),
    ("ActivationArgs", Any),
    ("ICacheFlush", List(&Bool, &[])),
];

/// What a hand-written kernel tells Tensile's launcher. They are recorded with its solution.
pub const SUPPORT: &[Setting] = &[
    inert("KernArgsVersion", Range(0, 255), "2"),
    inert("SupportUserGSU", Bool, "true"),
    inert("SupportCustomWGM", Bool, "true"),
    inert("SupportCustomStaggerU", Bool, "true"),
    inert("UseUniversalArgs", Bool, "true"),
    inert("UseSFC", Bool, "false"),
];

#[derive(Clone, Debug)]
pub struct Group {
    /// The position in BenchmarkProblems.
    pub problem: usize,
    /// The position among that entry's size groups.
    pub index: usize,
    pub place: Place,
    /// As written. [`crate::kernel::Generator`] has it as the target reads it.
    pub problem_type: ProblemType,
    pub forks: Forks,
    /// Names, or `*`.
    pub custom_kernels: Vec<(String, Place)>,
    pub support: Map<String, Value>,
    pub sizes: Sizes,
    pub variants: Variants,
}

/// What each size is run with, in every combination. A feature that is off has an empty list.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Variants {
    pub activations: Vec<Activation>,
    pub bias_types: Vec<DataType>,
    pub gate_types: Vec<DataType>,
    /// 0 is M and 1 is N.
    pub factor_dims: Vec<u8>,
    pub cache_flushes: Vec<bool>,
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

/// Without a problem type, only the mistakes that do not depend on it are found.
pub fn read(
    cursor: &mut Cursor<'_>,
    at: &At<'_>,
    [problem, index]: [usize; 2],
    problem_type: Option<&ProblemType>,
    globals: &Globals,
) -> Option<Group> {
    cursor.keys(at, &[KEYS, RETIRED_KEYS].concat())?;
    for retired in RETIRED_KEYS.iter().filter_map(|key| at.get(key)) {
        cursor.expected(&retired, "nothing", "move these parameters to ForkParameters");
    }
    let forks = forks::read(cursor, at);
    let mut custom_kernels = Vec::new();
    for name in at.get("CustomKernels").map(|at| cursor.list(&at)).unwrap_or_default() {
        custom_kernels.extend(cursor.read(&name, Text).map(|text| (text, cursor.place(&name))));
    }
    let mut support = super::cursor::defaults(SUPPORT);
    if let Some(at) = at.get("InternalSupportParams") {
        cursor.overlay(&at, SUPPORT, Unknown::Error, &mut support);
        if custom_kernels.is_empty() && !at.node.entries().is_empty() {
            cursor.report(&CONFLICT, &at, "this goes only with CustomKernels", "remove it");
        }
    }

    let finals = cursor.required(at, "BenchmarkFinalParameters")?;
    let finals = Finals::read(cursor, finals);
    let problem_type = problem_type?.clone();
    let given = finals.get("ProblemSizes").filter(|at| at.node.as_list() != Some(&[]));
    let Some(given) = given else {
        let help = "add `- ProblemSizes:` with a size such as `- Exact: [512, 512, 1, 512]`";
        cursor.report(&MISSING, &finals.at, "there are no ProblemSizes", help);
        return None;
    };
    let sizes = sizes::read(cursor, given, &problem_type);
    if globals.c_equal_d
        && let Some(size) = sizes.with_c_unlike_d(&problem_type)
    {
        let message = format!("under CEqualD, C and D need the same strides, and {size} differs");
        cursor.report(&CONFLICT, given, message, "make ldc equal to ldd");
    }
    let variants = finals.variants(cursor, &problem_type)?;
    let place = cursor.place(at);
    Some(Group {
        problem,
        index,
        place,
        problem_type,
        forks,
        custom_kernels,
        support,
        sizes,
        variants,
    })
}

/// The items of BenchmarkFinalParameters.
struct Finals<'n> {
    at: At<'n>,
    items: Vec<(&'static str, Domain, At<'n>)>,
}

impl<'n> Finals<'n> {
    fn read(cursor: &mut Cursor<'_>, at: At<'n>) -> Self {
        let mut finals = Self { at: at.clone(), items: Vec::new() };
        for entry in cursor.listed_entries(&at) {
            match FINAL_PARAMETERS.iter().find(|(name, _)| *name == entry.name()) {
                None => cursor.unknown(&at, entry, FINAL_PARAMETERS.iter().map(|(name, _)| *name)),
                Some((name, _)) if finals.get(name).is_some() => {
                    cursor.report(&CONFLICT, &at.key(entry), "is given twice", "merge the two");
                }
                Some(_) if entry.value.is_null() => {}
                Some(&(name, domain)) => finals.items.push((name, domain, at.value(entry))),
            }
        }
        finals
    }

    fn get(&self, key: &str) -> Option<&At<'n>> {
        self.items.iter().find(|item| item.0 == key).map(|item| &item.2)
    }

    fn list<T: serde::de::DeserializeOwned>(
        &self,
        cursor: &mut Cursor<'_>,
        key: &str,
    ) -> Option<Vec<T>> {
        let item = self.items.iter().find(|item| item.0 == key);
        item.map_or(Some(Vec::new()), |(_, domain, at)| cursor.read(at, *domain))
    }

    fn variants(&self, cursor: &mut Cursor<'_>, problem: &ProblemType) -> Option<Variants> {
        let mut factor_dims = self.list(cursor, "FactorDimArgs")?;
        match problem.bias.max(problem.scale_alpha) {
            Along::Off => factor_dims.clear(),
            Along::Either if !factor_dims.is_empty() => {}
            along => factor_dims = vec![u8::from(along == Along::N)],
        }
        let gate_types = match self.get("GateTypeArgs") {
            Some(_) => self.types(cursor, "GateTypeArgs", &problem.gate_types)?,
            None => problem.gate_types.iter().copied().take(1).collect(),
        };
        Some(Variants {
            activations: self.activations(cursor, problem.activations),
            bias_types: self.types(cursor, "BiasTypeArgs", &problem.bias_types)?,
            gate_types,
            factor_dims,
            cache_flushes: self.list(cursor, "ICacheFlush")?,
        })
    }

    /// The listed types that the kernel accepts.
    fn types(
        &self,
        cursor: &mut Cursor<'_>,
        key: &str,
        accepted: &[DataType],
    ) -> Option<Vec<DataType>> {
        let listed_types: Vec<DataType> = self.list(cursor, key)?;
        let (kept, lost): (Vec<_>, Vec<_>) =
            listed_types.into_iter().partition(|it| accepted.contains(it));
        if accepted.is_empty() {
            return Some(kept);
        }
        let names = listed(accepted.iter().map(|it| it.letter(cursor.dialect)));
        let help = format!("list some of the problem type's own: `- {key}: [{names}]`");
        let at = self.get(key).unwrap_or(&self.at);
        if kept.is_empty() {
            cursor.report(&MISSING, at, format!("{key} needs a type that the kernels take"), help);
        } else if !lost.is_empty() {
            let message = format!("the kernels do not take {}, so it is not run", listed(lost));
            cursor.report(&IGNORED, at, message, help);
        }
        Some(kept)
    }

    fn activations(&self, cursor: &mut Cursor<'_>, set: ActivationSet) -> Vec<Activation> {
        let items = self.get("ActivationArgs").map(|at| cursor.list(at)).unwrap_or_default();
        if items.is_empty() && set == ActivationSet::All {
            let help = "add `- ActivationArgs: [[Enum: none], [Enum: relu]]`";
            cursor.report(&MISSING, &self.at, "`ActivationType: all` needs ActivationArgs", help);
        }
        let mut activations = Vec::new();
        for item in &items {
            for entry in cursor.listed_entries(item) {
                if entry.name() == "Enum" {
                    activations.extend(activation(cursor, &item.value(entry), set));
                } else {
                    cursor.unknown(item, entry, ["Enum"]);
                }
            }
        }
        if set == ActivationSet::None {
            let wanted = activations.drain(..).any(|it| it != Activation::None);
            if let Some(at) = self.get("ActivationArgs").filter(|_| wanted) {
                let help = "add `Activation: true` and `ActivationType: all` to the problem type";
                cursor.report(&IGNORED, at, "these are not run, as no activation is on", help);
            }
        }
        activations
    }
}

fn activation(cursor: &mut Cursor<'_>, at: &At<'_>, set: ActivationSet) -> Option<Activation> {
    let text: String = cursor.read(at, Text)?;
    match Activation::parse(&text) {
        Some(found) if set == ActivationSet::None || set.members().contains(&found) => {
            return Some(found);
        }
        Some(_) => {
            let message = format!("`{text}` is not among the activations of hipblaslt_all");
            cursor.report(&CONFLICT, at, message, "set `ActivationType: all`");
        }
        None => {
            let all = ActivationSet::All.members();
            let names: Vec<_> = all.iter().map(|it| it.to_string().to_lowercase()).collect();
            let help = did_you_mean(&text, names.iter().map(String::as_str));
            cursor.report(&BAD_VALUE, at, format!("unknown activation `{text}`"), help);
        }
    }
    None
}
