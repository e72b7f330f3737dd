//! What becomes of one permutation, for a person to read.

use rocsmith_base::text::listed;
use rocsmith_tuning::geometry::Geometry;
use rocsmith_tuning::kernel::Generator;
use rocsmith_tuning::parameters::Parameter;
use rocsmith_tuning::record::Record;
use rocsmith_tuning::setting::Effect;
use rocsmith_tuning::space::Space;
use serde::Serialize;

/// One permutation, with its kernel or its rejection.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Permutation {
    index: u128,
    /// The parameters that vary within the group.
    fork: Record,
    #[serde(flatten)]
    pub geometry: Geometry,
    rejection: Option<String>,
    pub name: Option<String>,
    /// The parameters of a valid one, with the automatic values filled in.
    pub resolved: Option<Record>,
}

impl Permutation {
    pub fn of(space: &Space<'_>, generator: &Generator, index: u128) -> Self {
        let choice = space.choice(index);
        let kernel = generator.kernel(&choice);
        Self {
            rejection: kernel.err().map(|rejection| rejection.to_string()),
            name: kernel.ok().map(|kernel| kernel.name(generator)),
            resolved: kernel.ok().map(|kernel| kernel.record(&generator.problem)),
            ..Self::unjudged(space, generator, index)
        }
    }

    /// One that is left to Tensile.
    pub fn unjudged(space: &Space<'_>, generator: &Generator, index: u128) -> Self {
        let choice = space.choice(index);
        let fork = space
            .varying()
            .iter()
            .map(|&parameter| (parameter.name().to_owned(), choice.get(parameter).clone()));
        let geometry = Geometry::of(&choice, generator.processor);
        Self { index, fork: fork.collect(), geometry, rejection: None, name: None, resolved: None }
    }

    /// Such as `permutation 3 (DepthU 32, SourceSwap true): valid`.
    pub fn summary(&self) -> String {
        let verdict = self.rejection.as_deref().or(self.name.as_ref().map(|_| "valid"));
        let is_idle = |parameter: Parameter| parameter.setting().effect == Effect::None;
        let has_effect =
            |name: &str| verdict.is_none() || !Parameter::named(name).is_some_and(is_idle);
        let fork = self.fork.iter().filter(|(name, _)| has_effect(name));
        let fork = listed(fork.map(|(name, value)| format!("{name} {value}")));
        let fork = if fork.is_empty() { fork } else { format!(" ({fork})") };
        format!("permutation {}{fork}: {}", self.index, verdict.unwrap_or("left to Tensile"))
    }
}
