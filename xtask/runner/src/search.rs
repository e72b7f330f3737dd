//! The `ductile` backend: builds and times each generation that the search proposes.

use std::collections::HashSet;
use std::fmt::Write as _;
use std::path::Path;

use anyhow::{Result, bail, ensure};
use rocsmith_base::json;
use rocsmith_tuning::rules::DAMAGED;
use rocsmith_tuning::search::{Genome, Search, SearchConfig, State, Trial};
use rocsmith_tuning::space::Space;
use serde::{Deserialize, Serialize};

use crate::client::Results;
use crate::ledger::Ledger;
use crate::step::{Step, Winners};
use crate::writer::{Scope, Selection};
use crate::{disk, key};

const FORMAT: u32 = 1;
const RESTART: &str = "remove the file to start the search again; compiled kernels are kept";

#[derive(Serialize, Deserialize)]
struct Checkpoint {
    version: u32,
    /// A hash of the space, the problems, the client and the search's settings.
    fingerprint: String,
    state: State,
}

/// The winners, and then the group's custom kernels.
pub(crate) fn run(step: &Step<'_>, search_config: &SearchConfig) -> Result<Winners> {
    let (generator, options) = (&step.generator, &step.run.options);
    let space = Space::new(&step.group.forks, generator.dialect);
    let (writer, task) = (&step.run.writer, step.task(generator));
    let custom = writer.adopt(task, step.custom_kernels(generator)?)?;
    if space.count() == 0 && !custom.is_empty() {
        return Ok(Winners {
            selection: Selection { candidates: custom, ..Selection::default() },
            failed: 0,
        });
    }
    let identify = |genome: &[usize]| writer.screen(task, &space.express(genome));
    // The name of each genome's solution, and the distinct solutions.
    let write = |genomes: &[&Genome]| -> Result<_> {
        let choices: Vec<_> = genomes.iter().map(|genome| space.express(genome)).collect();
        let written = writer.write(task, &choices)?;
        let names: Vec<_> =
            written.iter().map(|solution| Some(solution.as_ref()?.name().to_owned())).collect();
        let mut seen = HashSet::new();
        let distinct = written
            .into_iter()
            .flatten()
            .filter(|solution| seen.insert(solution.name().to_owned()));
        Ok((names, distinct.collect::<Vec<_>>()))
    };
    let path = options.out_dir.join(format!("step-{:02}__ductile.checkpoint", step.position));
    let fingerprint = fingerprint(step, search_config)?;
    let Some(mut search) =
        Search::resume(search_config, space.genes(), &identify, resume(&path, &fingerprint)?)
    else {
        bail!(
            DAMAGED.in_file(path, "the checkpoint does not fit its own search").with_help(RESTART)
        );
    };

    let budget = options.max_solutions.map_or(usize::MAX, |count| count as usize);
    let mut failed = 0;
    while space.count() > 0 {
        let genomes = search.propose(budget.saturating_sub(search.state.trials.len()));
        if genomes.is_empty() {
            break;
        }
        let (names, candidates) = write(&Vec::from_iter(&genomes))?;
        let results = step.try_out(&candidates, "generation", &mut step.summary())?;
        failed += results.as_ref().map_or(0, |results| results.verdicts().failed);
        let speeds = names
            .iter()
            .map(|name| results.as_ref().map_or(Vec::new(), |all| speeds(all, name.as_deref())));
        search.record(
            genomes
                .into_iter()
                .zip(speeds)
                .map(|(genome, speeds)| Trial { genome, speeds })
                .collect(),
        );
        let checkpoint = Checkpoint {
            version: FORMAT,
            fingerprint: fingerprint.clone(),
            state: search.state.clone(),
        };
        disk::write(&path, json::pretty(&checkpoint))?;
        log(step, &search.state)?;
    }
    // A sample of none has no solutions, and all that the writer knows of the rejections.
    let mut selection = writer.select(task, &space, Scope { sample: Some((0, 0)), shard: None })?;
    if search.state.trials.is_empty() && custom.is_empty() {
        bail!(step.no_solution(generator, &selection));
    }
    // The winners are run afresh.
    disk::remove(&step.progress())?;
    (_, selection.candidates) = write(&search.winners())?;
    selection.candidates.extend(custom);
    ensure!(
        !selection.candidates.is_empty(),
        "{}: no kernel of the search gave a result; remove {} to search again",
        step.group.path(),
        path.display()
    );
    Ok(Winners { selection, failed })
}

/// `n_gen` and `--max-solutions` are left out, so that raising them carries a search on.
fn fingerprint(step: &Step<'_>, search_config: &SearchConfig) -> Result<String> {
    let mut search_config = search_config.clone();
    search_config.n_gen = 0;
    let mut cache = step.cache(&step.generator)?;
    if let Some(ours) = cache.0.get_mut(rocsmith_tuning::logic::MARK) {
        ours["Sample"].take();
    }
    let client = step.run.client.as_ref().map(|client| (client.origin, &client.device));
    let globals = &step.run.input.config.globals.client;
    let problems = (Vec::from_iter(step.group.all_sizes()), &step.group.variants);
    Ok(key::digest(&[&cache.key(), &search_config, &client, globals, &problems]))
}

fn resume(path: &Path, fingerprint: &str) -> Result<State> {
    if !path.exists() {
        return Ok(State::default());
    }
    let checkpoint: Checkpoint =
        json::parse_versioned(&disk::read_text(path)?, FORMAT).map_err(|error| {
            if error.rule == &json::DAMAGED { error.with_help(RESTART) } else { error }
        })?;
    if checkpoint.fingerprint != fingerprint {
        let kept = path.with_extension("checkpoint.old");
        std::fs::rename(path, &kept)?;
        log::warn!("{} is of another search, and is kept as {}", path.display(), kept.display());
        return Ok(State::default());
    }
    log::info!(
        "Resuming from {} after generation {}",
        path.display(),
        checkpoint.state.history.len()
    );
    Ok(checkpoint.state)
}

/// A solution that was rejected or dropped, was wrong or does not apply scores 0.
fn speeds(results: &Results, name: Option<&str>) -> Vec<f64> {
    let solution = results.solutions.iter().find(|solution| Some(&*solution.name) == name);
    let speed =
        |row: usize| solution.and_then(|solution| solution.cells[row].gflops).unwrap_or(0.0);
    (0..results.rows.len()).map(speed).collect()
}

/// Prints the last generation, and writes them all to the log.
fn log(step: &Step<'_>, state: &State) -> Result<()> {
    let mut text = String::new();
    for (generation, [mean, best]) in state.history.iter().enumerate() {
        writeln!(text, "generation {generation}: mean {mean:.4} GFlops, best {best:.4} GFlops")?;
    }
    log::info!("{}: {}", step.group.path(), text.lines().last().unwrap_or_default());
    text.extend(step.run.client.as_ref().map(|client| format!("{}\n", client.origin.caption())));
    let group = if step.position == 0 { String::new() } else { format!("-{:02}", step.position) };
    let name = format!("{}{group}-optimization.log", disk::stem(step.group.place.source.path()));
    let out_dir = &step.run.options.out_dir;
    let (ledger, log) = (Ledger::of(out_dir), [out_dir.join(name)]);
    ledger.keep_others(&log, out_dir)?;
    disk::write(&log[0], text)?;
    ledger.record(&log)
}
