//! BenchmarkFinalParameters: the sizes, and what each of them is run with.

use std::collections::BTreeSet;

use rocsmith_base::record;
use rocsmith_base::suggest::did_you_mean;
use rocsmith_base::text::listed;
use rocsmith_base::yaml::Shape::{self, Array, Bool, List, Listed, Range};
use rocsmith_base::yaml::{
    Custom, Entries, Key, Located, Others, Part, Record, Unused, words_schema,
};

use super::reading::Reading;
use super::sizes::SizeEntry;
use crate::problem::{Along, ProblemType};
use crate::rules::{CONFLICT, IGNORED, MISSING};
use crate::setting::{TYPE, WrittenType};
use crate::types::{Activation, ActivationSet, DataType};

const ACTIVATION: Shape = Shape::Custom(&Custom {
    what: "an activation",
    cure: |node| {
        let text = node.text().unwrap_or_default();
        let is_unknown = Activation::parse(text).is_none();
        is_unknown.then(|| did_you_mean(text, activation_names().iter().map(String::as_str)))
    },
    rule: None,
    schema: || words_schema(&activation_names()),
});

const ACTIVATION_ARGUMENTS: Record = Record {
    what: "an item of ActivationArgs",
    keys: &[Key::new("Enum", ACTIVATION, "The activation.").required()],
    others: Others::Refused,
};

record! {
    pub(super) struct Finals as "BenchmarkFinalParameters" => {
        /// The sizes.
        "ProblemSizes" => sizes: Located<Vec<Located<SizeEntry>>> = List(&SizeEntry::SHAPE);
        /// The types of the bias to run with.
        "BiasTypeArgs" => bias_types: Located<Vec<WrittenType>> = Array(&TYPE, &[]);
        /// The types of the gate to run with.
        "GateTypeArgs" => gate_types: Located<Vec<WrittenType>> = Array(&TYPE, &[]);
        /// The dimensions along which the bias and alpha's vector lie: 0 is M and 1 is N.
        "FactorDimArgs" => factor_dims: Vec<u8> = Array(&Range(0, 1), &[]);
        /// The activations to run with, as `[[Enum: none], [Enum: relu]]`.
        "ActivationArgs" => activations: Located<Vec<Entries<Located<String>>>> = List(&Listed(&ACTIVATION_ARGUMENTS));
        /// Whether to run with the instruction cache flushed, without, or both.
        "ICacheFlush" => cache_flushes: Vec<bool> = Array(&Bool, &[]);
    }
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

impl Finals {
    pub fn read(reading: &mut Reading<'_>, section: &Part) -> Option<Self> {
        let written: Entries<Located<Unused>> = reading.reader.part(section)?;
        let mut seen = BTreeSet::new();
        let repeats: Vec<_> = written.iter().filter(|(name, _)| !seen.insert(&name.text)).collect();
        for (_, value) in &repeats {
            reading.report_key(&CONFLICT, &value.site, "is given twice", "merge the two");
        }
        if repeats.is_empty() { reading.reader.part(section) } else { None }
    }

    pub fn variants(&self, reading: &mut Reading<'_>, problem: &ProblemType) -> Variants {
        let factor_dims = match problem.bias.max(problem.scale_alpha) {
            Along::Off => Vec::new(),
            Along::Either if !self.factor_dims.is_empty() => self.factor_dims.clone(),
            along => vec![u8::from(along == Along::N)],
        };
        let gate_types = if self.gate_types.site.is_empty {
            problem.gate_types.iter().copied().take(1).collect()
        } else {
            accepted_types(reading, &self.gate_types, &problem.gate_types)
        };
        Variants {
            activations: self.activations(reading, problem.activations),
            bias_types: accepted_types(reading, &self.bias_types, &problem.bias_types),
            gate_types,
            factor_dims,
            cache_flushes: self.cache_flushes.clone(),
        }
    }

    fn activations(&self, reading: &mut Reading<'_>, set: ActivationSet) -> Vec<Activation> {
        let site = &self.activations.site;
        if self.activations.is_empty() && set == ActivationSet::All {
            let help = "add `- ActivationArgs: [[Enum: none], [Enum: relu]]`";
            reading.report(&MISSING, site, "`ActivationType: all` needs ActivationArgs", help);
        }
        let mut activations = Vec::new();
        for (_, name) in self.activations.iter().flat_map(|item| item.iter()) {
            let Some(activation) = Activation::parse(name) else { continue };
            if set != ActivationSet::None && !set.members().contains(&activation) {
                let message =
                    format!("`{}` is not among the activations of hipblaslt_all", name.value);
                reading.report(&CONFLICT, &name.site, message, "set `ActivationType: all`");
            }
            activations.push(activation);
        }
        if set != ActivationSet::None {
            return activations;
        }
        if activations.iter().any(|&activation| activation != Activation::None) {
            let help = "add `Activation: true` and `ActivationType: all` to the problem type";
            reading.report(&IGNORED, site, "these are not run, as no activation is on", help);
        }
        Vec::new()
    }
}

/// Those of the given types that the kernels take.
fn accepted_types(
    reading: &mut Reading<'_>,
    given: &Located<Vec<WrittenType>>,
    accepted: &[DataType],
) -> Vec<DataType> {
    if accepted.is_empty() {
        return Vec::new();
    }
    let (key, dialect) = (given.site.key(), reading.dialect);
    let (kept, lost): (Vec<_>, Vec<_>) =
        given.iter().map(|ty| ty.resolve(dialect)).partition(|ty| accepted.contains(ty));
    let names = listed(accepted.iter().map(|ty| ty.letter(dialect)));
    let help = format!("list some of the problem type's own: `- {key}: [{names}]`");
    if kept.is_empty() {
        reading.report(
            &MISSING,
            &given.site,
            format!("{key} needs a type that the kernels take"),
            help,
        );
    } else if !lost.is_empty() {
        let message = format!("the kernels do not take {}, so it is not run", listed(lost));
        reading.report(&IGNORED, &given.site, message, help);
    }
    kept
}

fn activation_names() -> Vec<String> {
    ActivationSet::All
        .members()
        .iter()
        .map(|activation| activation.to_string().to_lowercase())
        .collect()
}
