//! The settings that a config gives and that a run does nothing with.

use std::collections::BTreeSet;

use rocsmith_base::text::listed;
use rocsmith_tuning::config::globals::GLOBALS;
use rocsmith_tuning::kernel::Generator;
use rocsmith_tuning::setting::Effect;

use crate::client::Origin;
use crate::input::{Input, Writer};
use crate::writer::FORWARDED_GLOBALS;

/// The settings that only the hip client acts on, beyond those for timing.
const FOR_GPUS: [&str; 3] =
    ["NumElementsToValidateWinner", "ParallelGpuExecution", "SkipSlowSolutionRatio"];

/// Warns of them all, once.
pub fn report(input: &Input, client: Option<Origin>) {
    let config = &input.config;
    let mut parameters = BTreeSet::new();
    for group in &config.groups {
        let generator = Generator::new(config, group, input.targets[0].processor);
        parameters.extend(input.idle_parameters(group, &generator));
    }
    // The only language that a config can name, so every config names it.
    parameters.remove("KernelLanguage");
    if !parameters.is_empty() {
        log::warn!(
            "these parameters have no effect on the built-in kernels, and are ignored: {}; \
             `--generator tensile` honours them",
            listed(parameters)
        );
    }

    let is_set = |name: &str| config.changed_globals.contains_key(name);
    let is_idle = |name: &str, effect| match name {
        _ if FORWARDED_GLOBALS.contains(&name) && matches!(input.writer, Writer::Tensile(_)) => {
            false
        }
        _ if FOR_GPUS.contains(&name) && client.is_some_and(|client| client != Origin::Hip) => true,
        // A solution is skipped for the time of its warm-up.
        "SkipSlowSolutionRatio" => !is_set("NumWarmups"),
        // Launches are always timed by the GPU's events, which is what this asks for.
        "KernelTime" => config.changed_globals[name] == false,
        _ => effect == Effect::None,
    };
    let idle = GLOBALS
        .iter()
        .filter(|setting| is_set(setting.name) && is_idle(setting.name, setting.effect));
    let names = listed(idle.map(|setting| setting.name));
    if !names.is_empty() {
        log::warn!("these GlobalParameters have no effect on this run, and are ignored: {names}");
    }
    if is_set("SkipSlowSolutionRatio") && !is_set("NumWarmups") {
        log::info!("SkipSlowSolutionRatio goes by the warm-up, so it needs NumWarmups");
    }
}
