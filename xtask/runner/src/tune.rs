//! A whole run: each group in turn, and then the logic.

use std::collections::HashMap;
use std::path::PathBuf;

use anyhow::{Result, anyhow};
use rocsmith_system::lock::Lock;
use serde::Serialize;

use crate::client::{Origin, Verdicts};
use crate::run::{Run, Summary};
use crate::step::Step;
use crate::{disk, logic, out_dir, search};

/// Under this value of ExitOnFails, a wrong result ends the run.
const STOP_AT_FAILURE: u8 = 2;
/// Under this one, a wrong result is no failure.
const IGNORE_FAILURES: u8 = 0;

/// What a run came to.
#[derive(Serialize)]
pub struct Outcome {
    /// Where the results are from, if that is one place.
    pub client: Option<Origin>,
    pub groups: Vec<Summary>,
    /// The logic files that were written.
    pub logic: Vec<PathBuf>,
    #[serde(skip)]
    pub is_success: bool,
}

/// Runs every group. One that cannot be run is passed to `report`, and the others go on.
pub fn tune(run: &Run, report: impl Fn(&anyhow::Error)) -> Result<Outcome> {
    let (config, options) = (&run.input.config, &run.options);
    let exit_on_fails = config.globals.exit_on_fails;
    let mut groups = Vec::new();
    let mut numbers = HashMap::new();
    let mut finished = Vec::new();
    let mut left_to_other_shards = Vec::new();
    for (position, group) in config.groups.iter().enumerate() {
        let step = Step::new(run, group, position, &mut numbers);
        let mut summary = step.summary();
        if let Err(error) = step.run(&mut summary, |config| search::run(&step, config)) {
            summary.error = Some(format!("{error:#}"));
            report(&error);
        }
        if summary.results.is_some() {
            finished.push(step.progress());
        } else if options.shard.is_some() && summary.error.is_none() {
            left_to_other_shards.push(step.results_copy());
        }
        let stops = exit_on_fails == STOP_AT_FAILURE && summary.verdicts.failed > 0;
        groups.push(summary);
        if stops {
            break;
        }
    }
    // Until here, a run that is killed resumes even the groups that it finished.
    for progress in &finished {
        disk::remove(progress)?;
    }

    // The last shard to end finds every group's results.
    let is_complete =
        !finished.is_empty() && left_to_other_shards.iter().all(|shard| shard.exists());
    let logic = match &config.logic {
        Some(settings) if is_complete => {
            let _lock = Lock::across_machines(&options.out_dir.join(out_dir::PROBLEMS))?;
            let redo = config.globals.force_redo_library_logic;
            logic::after_run(&options.out_dir, settings, redo, options.logic)?
        }
        _ => Vec::new(),
    };
    let is_sound = |group: &Summary| {
        group.error.is_none() && (exit_on_fails == IGNORE_FAILURES || group.verdicts.failed == 0)
    };
    let mut is_success = groups.iter().all(is_sound);
    let total = |count: fn(&Verdicts) -> usize| {
        groups.iter().map(|group| count(&group.verdicts)).sum::<usize>()
    };
    if total(|verdicts| verdicts.not_run) > 0 && total(Verdicts::ran) == 0 {
        report(&anyhow!(
            "no solution ran, for the reasons above; `--build-only` builds kernels and runs none"
        ));
        is_success = false;
    }
    // Results that an earlier run left may be from another client than this run's.
    let origins: Vec<_> =
        groups.iter().filter(|group| group.results.is_some()).map(|group| group.client).collect();
    let client = match origins[..] {
        [] => run.client.as_ref().map(|client| client.origin),
        [first, ..] => first.filter(|_| origins.iter().all(|origin| *origin == first)),
    };
    Ok(Outcome { client, groups, logic, is_success })
}
