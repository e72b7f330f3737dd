//! One group's way from its forks to its results, and the folders that it passes through.

mod files;
mod select;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use rocsmith_base::diagnostic::Diagnostics;
use rocsmith_base::gpu::Target;
use rocsmith_base::text::counted;
use rocsmith_system::lock::Lock;
use rocsmith_tuning::config::Group;
use rocsmith_tuning::kernel::Generator;
use rocsmith_tuning::search::SearchConfig;

use crate::build::{Builder, Built};
use crate::candidate::Candidate;
use crate::client::{Results, Session};
use crate::key::Key as _;
use crate::ledger::Ledger;
use crate::library::Library;
use crate::run::{Run, Summary};
use crate::shard::Shard;
use crate::step_cache::StepCache;
use crate::writer::{Selection, Task};
use crate::{disk, out_dir};

/// That of the built-in kernels, unless a flag says otherwise.
const CODE_OBJECT_VERSION: u8 = 5;

/// What a search came to.
pub(crate) struct Winners {
    pub selection: Selection,
    /// How many of the kernels that it tried were wrong.
    pub failed: usize,
}

/// The benchmark step of one group.
pub struct Step<'a> {
    pub run: &'a Run,
    pub group: &'a Group,
    /// Among all of the config's groups.
    pub position: usize,
    pub generator: Generator,
    name: String,
    /// 1_BenchmarkProblems/<name>
    folder: PathBuf,
}

impl<'a> Step<'a> {
    /// `numbers` counts the groups of each name so far, so that none overwrites another.
    pub fn new(
        run: &'a Run,
        group: &'a Group,
        position: usize,
        numbers: &mut HashMap<String, usize>,
    ) -> Self {
        let generator = Generator::new(&run.input.config, group, run.input.targets[0].processor);
        let problem_type = generator.problem.name(run.input.dialect());
        let number =
            numbers.entry(problem_type.clone()).and_modify(|count| *count += 1).or_default();
        let name = format!("{problem_type}_{number:02}");
        let folder = run.options.out_dir.join(out_dir::PROBLEMS).join(&name);
        Self { run, group, position, generator, name, folder }
    }

    pub(crate) fn task<'t>(&'t self, generator: &'t Generator) -> Task<'t> {
        let input = &self.run.input;
        Task {
            config: &input.config,
            group: self.group,
            generator,
            is_pooled: input.is_pooled(generator),
        }
    }

    pub fn summary(&self) -> Summary {
        Summary {
            problem: self.group.problem,
            group: self.group.index,
            name: self.name.clone(),
            ..Summary::default()
        }
    }

    /// Holds each solution's results until the run ends.
    pub fn progress(&self) -> PathBuf {
        self.folder.join("Data/progress")
    }

    pub(crate) fn final_folder(&self) -> PathBuf {
        self.folder.join("00_Final")
    }

    /// `search` chooses the solutions if the config asks for a search and there is a client.
    pub(crate) fn run(
        &self,
        summary: &mut Summary,
        search: impl FnOnce(&SearchConfig) -> Result<Winners>,
    ) -> Result<()> {
        let config = &self.run.input.config;
        if !config.globals.force_redo_benchmark_problems && self.results().is_file() {
            log::info!("{}: has results, and ForceRedoBenchmarkProblems is off", self.name);
            if let Ok(results) = Results::read(&self.results().with_extension("json")) {
                (summary.solutions, summary.verdicts) =
                    (results.solutions.len(), results.verdicts());
                (summary.client, summary.gains) = (Some(results.client), results.gains());
            }
            summary.reused = true;
            summary.results = Some(self.results_copy());
            return Ok(());
        }
        match self.run.options.shard {
            // Each generation depends on the last, so searches are dealt out whole.
            Some(shard) if config.search.is_some() && !shard.takes(self.position) => Ok(()),
            Some(shard) if config.search.is_none() && !config.globals.generate_sources_and_exit => {
                self.run_share(shard, summary)
            }
            _ => {
                let _lock = Lock::across_machines(&self.folder)?;
                let search_config = config.search.as_ref().filter(|_| self.run.client.is_some());
                self.run_whole(summary, search_config.map(search).transpose()?)
            }
        }
    }

    /// A shard leaves its kernels in the cache and its results in the progress folder. Merging is
    /// then a whole run that finds everything done, so it gives what an unsharded run would.
    fn run_share(&self, shard: Shard, summary: &mut Summary) -> Result<()> {
        let selection = self.select(&self.generator, Some(shard))?;
        (summary.rejected, summary.duplicates) = (selection.rejections(), selection.duplicates);
        let share = selection.candidates;
        log::info!("{}: shard {}, {}", self.name, shard.label(), counted(share.len(), "solution"));
        let results = self.try_out(&share, &format!("shard-{}", shard.label()), summary)?;
        summary.verdicts = results.map(|results| results.verdicts()).unwrap_or_default();

        let _lock = Lock::across_machines(&self.folder)?;
        let client = self.run.client.as_ref().map(|client| client.origin);
        let job = format!("{}-{}", self.cache(&self.generator)?.key(), client.spell());
        let mark = |shard: Shard| self.progress().join(format!("{job}-{}.done", shard.label()));
        disk::write(&mark(shard), "")?;
        if shard.all().all(|shard| mark(shard).exists()) {
            log::info!("{}: merging {} shards", self.name, shard.count);
            let mut merged = self.summary();
            self.run_whole(&mut merged, None)?;
            (summary.results, summary.client, summary.gains) =
                (merged.results, merged.client, merged.gains);
            for shard in shard.all() {
                disk::remove(&mark(shard))?;
            }
        }
        Ok(())
    }

    /// Builds and measures some solutions in a folder of their own, which is then removed.
    pub(crate) fn try_out(
        &self,
        candidates: &[Candidate],
        label: &str,
        summary: &mut Summary,
    ) -> Result<Option<Results>> {
        let source = self.final_folder().join(label);
        let built = self.build(&self.generator, &self.run.input.targets[0], candidates, &source)?;
        summary.count(candidates.len(), &built);
        disk::write_yaml(&source.join(Library::path_for(&built.library.target)), &built.library)?;
        let ini = self.write_trial_files(&source, &built.library)?;
        let results = self.measure(&ini)?.map(|(_, results)| results);
        disk::remove(&source)?;
        Ok(results)
    }

    fn run_whole(&self, summary: &mut Summary, winners: Option<Winners>) -> Result<()> {
        let (input, step) = (&self.run.input, self.final_folder());
        let failed_in_search = winners.as_ref().map_or(0, |winners| winners.failed);
        let winners = winners.map(|winners| winners.selection);
        let cache = self.cache(&self.generator)?;
        let (ledger, replaced) = (Ledger::of(&step), [cache.folder(&step), step.join("build")]);
        ledger.keep_others(&replaced, &self.run.options.out_dir)?;
        let may_reuse = self.run.options.use_cache
            && input.config.search.is_none()
            && !input.config.globals.generate_sources_and_exit
            && !input.is_pooled(&self.generator)
            && self.run.baseline.is_none();
        let (source, library) = match may_reuse.then(|| cache.find(&step)).flatten() {
            Some((source, library)) => {
                log::info!("{}: using the cache in {}", self.name, source.display());
                (summary.cached, summary.dropped) =
                    (library.solutions.len(), library.dropped.len());
                summary.solutions = summary.cached + summary.dropped;
                (source, library)
            }
            None => match self.rebuild(&cache, winners, summary)? {
                Some(built) => built,
                None => return ledger.record(&replaced),
            },
        };
        let inis = self.write_final_files(&source, &library)?;
        ledger.record(&replaced)?;
        for ini in inis {
            let Some((session, results)) = self.measure(&ini)? else { continue };
            session.write(&results)?;
            let verdicts = results.verdicts();
            log::info!("{}: {}", self.name, verdicts.exit_line());
            // The granularity run comes second, and can only add failures.
            if summary.results.is_none() || verdicts.failed > summary.verdicts.failed {
                summary.verdicts = verdicts;
            }
            if summary.results.is_none() {
                (summary.client, summary.gains) = (Some(results.client), results.gains());
            }
            summary.results = Some(self.results_copy());
        }
        summary.verdicts.failed += failed_in_search;
        Ok(())
    }

    /// The source folder and its library, or `None` under GenerateSourcesAndExit.
    fn rebuild(
        &self,
        cache: &StepCache,
        chosen: Option<Selection>,
        summary: &mut Summary,
    ) -> Result<Option<(PathBuf, Library)>> {
        let (config, targets) = (&self.run.input.config, &self.run.input.targets);
        let selection = chosen.map_or_else(|| self.select(&self.generator, None), Ok)?;
        let candidates = &selection.candidates;
        log::info!("{}: {}", self.name, counted(candidates.len(), "solution"));
        (summary.rejected, summary.duplicates) = (selection.rejections(), selection.duplicates);
        let folder = cache.folder(&self.final_folder());
        disk::remove(&folder)?;
        let source = folder.join("source");
        if config.globals.generate_sources_and_exit {
            let home = source.join("library").join(self.generator.processor.name);
            for candidate in candidates {
                candidate.write_source(&candidate.text(&self.generator)?, &home)?;
            }
            log::info!("{}: the sources are in {}", self.name, home.display());
            summary.solutions = candidates.len();
            return Ok(None);
        }
        let built = self.build_library(&self.generator, &targets[0], &selection, &source)?;
        summary.count(candidates.len(), &built);
        ensure!(
            !built.library.solutions.is_empty(),
            "{}: every kernel was dropped, for the reasons above",
            self.name
        );
        for target in &targets[1..] {
            let generator = Generator::new(config, self.group, target.processor);
            match self.select(&generator, None) {
                Ok(selection) => drop(self.build_library(&generator, target, &selection, &source)?),
                Err(error) if error.is::<Diagnostics>() => {
                    log::warn!("{}: no solution for {}; see `bench plan`", self.name, target.id)
                }
                Err(error) => return Err(error),
            }
        }
        cache.write(&self.final_folder(), &built.library)?;
        Ok(Some((source, built.library)))
    }

    fn build_library(
        &self,
        generator: &Generator,
        target: &Target,
        selection: &Selection,
        source: &Path,
    ) -> Result<Built> {
        let mut built = self.build(generator, target, &selection.candidates, source)?;
        let counts =
            selection.rejected.iter().map(|rejected| (rejected.key.clone(), rejected.count));
        built.library.rejected = counts.collect();
        if let Some(baseline) =
            self.run.baseline.as_ref().filter(|_| generator.processor == self.generator.processor)
        {
            built.library.baseline = baseline.solutions(generator)?;
        }
        disk::write_yaml(&source.join(Library::path_for(target.processor.name)), &built.library)?;
        Ok(built)
    }

    fn build(
        &self,
        generator: &Generator,
        target: &Target,
        candidates: &[Candidate],
        source: &Path,
    ) -> Result<Built> {
        let keeps = self.run.input.config.globals.keep_build_tmp;
        let builder = Builder {
            generator,
            compiler: self.run.compiler()?,
            dialect: self.run.input.dialect(),
            target_id: &target.id,
            code_object_version: self.code_object_version(),
            prunes_spills: self.prunes_spills(),
            needs_flush: self.needs_flush(),
            progress: self.run.options.client.progress,
            build_tmp: keeps.then(|| source.join("build_tmp").join(target.processor.name)),
        };
        let built =
            builder.build(candidates, &source.join("library").join(target.processor.name))?;
        for dropped in &built.library.dropped {
            log::warn!("dropped {}: {}", dropped.name, dropped.reason);
        }
        for solution in &built.library.solutions {
            if let Some(why) = &solution.not_launchable {
                log::warn!("{} is not launchable: {why}", solution.name);
            }
        }
        Ok(built)
    }

    fn code_object_version(&self) -> u8 {
        self.run.options.code_object_version.unwrap_or(CODE_OBJECT_VERSION)
    }

    fn prunes_spills(&self) -> bool {
        self.run.options.prune_spills || self.run.input.config.search.is_some()
    }

    fn needs_flush(&self) -> bool {
        self.group.variants.cache_flushes.contains(&true)
    }

    /// `None` when nothing is to be launched.
    fn measure(&self, ini: &Path) -> Result<Option<(Session, Results)>> {
        let Some(client) = &self.run.client else { return Ok(None) };
        let session = Session::open(ini)?;
        let results = session.measure(client, &self.run.options.client)?;
        Ok(Some((session, results)))
    }
}

impl Summary {
    fn count(&mut self, solutions: usize, built: &Built) {
        self.solutions += solutions;
        self.compiled += built.compiled;
        self.cached += built.cached;
        self.dropped += built.library.dropped.len();
    }
}
