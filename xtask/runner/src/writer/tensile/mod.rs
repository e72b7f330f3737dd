//! A user's TensileLite as the kernel writer, through its command line alone.
//!
//! Each [`Request`] is looked up in the [`cache`]. The others go to Tensile in [`batch`]es, as a
//! [`config`] that its [`command`] runs, and its [`transcript`] and files tell what became of each.

mod batch;
mod cache;
mod command;
mod config;
mod request;
mod transcript;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::hash::{BuildHasher as _, BuildHasherDefault, DefaultHasher};
use std::path::Path;

use anyhow::{Result, bail, ensure};
use rayon::prelude::*;
use rocsmith_base::digest::sha256;
use rocsmith_base::source::Source;
use rocsmith_base::text::{counted, listed};
use rocsmith_system::Progress;
use rocsmith_system::tensile::Installation;
use rocsmith_tuning::custom::{self, CustomKernel};
use rocsmith_tuning::space::{Choice, Space};

use self::batch::Batch;
use self::cache::{Cache, Generated};
use self::command::Command;
pub use self::config::FORWARDED_GLOBALS;
use self::config::Template;
use self::request::Request;
use super::{KernelWriter, Rejected, Scope, Selection, Task};
use crate::attempt::Attempt;
use crate::candidate::Candidate;
use crate::compiler::Compiler;
use crate::disk;
use crate::run::Options;

/// The most permutations of one group that Tensile is asked about. Each takes it milliseconds to
/// judge, and a second to write.
const MAX_REQUESTS: u128 = 1_000_000;
/// How many are tried for a sample before the group counts as having no more.
const MAX_TRIES: usize = 20_000;

/// Has Tensile write assembly.
pub struct TensileWriter {
    command: Command,
    cache: Cache,
    code_object_version: Option<u8>,
    progress: Progress,
}

impl TensileWriter {
    pub fn new(installation: &Installation, compiler: Compiler, options: &Options) -> Result<Self> {
        let folder = std::path::absolute(options.kernel_cache.join("tensile"))?;
        let words = options.tensile_command.clone();
        Ok(Self {
            command: Command::new(installation.clone(), words, compiler, &folder)?,
            cache: Cache::new(folder),
            code_object_version: options.code_object_version,
            progress: options.client.progress,
        })
    }

    fn template(&self, task: Task) -> Result<Template> {
        Template::new(task, self.command.dialect(), self.code_object_version)
    }

    fn request(&self, task: Task, choice: &Choice<'_>) -> Request {
        Request::of(task, choice, self.command.dialect())
    }

    /// What becomes of each request. Only those that the cache lacks reach Tensile.
    fn answer(&self, task: Task, requests: &[Request]) -> Result<Vec<Attempt<Generated>>> {
        let (template, fingerprint) = (self.template(task)?, self.fingerprint(task)?);
        let keys: Vec<_> = requests.iter().map(|request| request.key(&fingerprint)).collect();
        let mut answers = self.cache.recall(&keys);
        let mut unknown: Vec<_> = keys.iter().zip(requests).collect();
        unknown.retain(|(key, _)| !answers.contains_key(*key));
        unknown.sort_by_key(|(key, _)| *key);
        unknown.dedup_by_key(|(key, _)| *key);
        if !unknown.is_empty() {
            log::info!("Asking Tensile for {}", counted(unknown.len(), "solution"));
            self.command.prepare(task.generator.processor)?;
        }

        let unknown = unknown.into_iter().map(|(_, request)| request).collect();
        let batches = request::in_batches(unknown, rayon::current_num_threads());
        let tick = (self.progress)("Generating", batches.len());
        let generate = |requests: &Vec<&Request>| -> Result<Vec<_>> {
            let mut found = Vec::new();
            let mut batch =
                Batch { command: &self.command, template: &template, derived: Vec::new() };
            batch.settle(requests, &mut |request, outcome| {
                let key = request.key(&fingerprint);
                found.push((key.clone(), self.cache.keep(&key, outcome)?));
                Ok(())
            })?;
            tick();
            Ok(found)
        };
        for found in batches.par_iter().with_max_len(1).map(generate).collect::<Vec<_>>() {
            answers.extend(found?);
        }
        Ok(keys.iter().map(|key| answers[key].clone()).collect())
    }

    /// Asks about some permutations, and adds what comes of them to a tally.
    fn tally(
        &self,
        task: Task,
        space: &Space<'_>,
        indices: &[u128],
        tally: &mut Tally,
    ) -> Result<()> {
        let requests: Vec<_> =
            indices.iter().map(|&index| self.request(task, &space.choice(index))).collect();
        let explains = task.config.globals.print_solution_rejection_reason;
        let answers = self.answer(task, &requests)?;
        for ((&index, request), answer) in indices.iter().zip(&requests).zip(answers) {
            if let Ok(generated) = &answer {
                tally
                    .lost
                    .extend(request.lost_in(&generated.record).into_iter().map(str::to_owned));
            }
            let remark = match answer {
                Err(reason) => {
                    *tally.rejected.entry(reason.clone()).or_default() += 1;
                    format!("rejected permutation {index}: {reason}")
                }
                Ok(generated) if let Some(first) = tally.firsts.get(generated.name()) => {
                    tally.duplicates += 1;
                    format!("permutation {index} is a duplicate of permutation {first}")
                }
                Ok(generated) => {
                    tally.firsts.insert(generated.name().to_owned(), index);
                    tally.accepted.push((index, generated));
                    continue;
                }
            };
            if explains {
                log::info!("{remark}");
            }
        }
        Ok(())
    }

    /// Each valid permutation costs a kernel, and each round a start of Python. So a round asks
    /// about as many as would fill the sample, at the rate of valid ones so far.
    fn sample(&self, task: Task, space: &Space<'_>, (count, seed): (usize, u64)) -> Result<Tally> {
        let mut indices = space.shuffled(seed).take(MAX_TRIES.max(count));
        let (mut tally, mut asked) = (Tally::default(), 0_usize);
        while tally.accepted.len() < count {
            let found = tally.accepted.len();
            // With none found yet, the rate is taken as if a third of one had been.
            let tries_for_one =
                if found == 0 { (3 * asked).max(1) } else { asked.div_ceil(found) + 1 };
            let round: Vec<_> =
                indices.by_ref().take((count - found).saturating_mul(tries_for_one)).collect();
            if round.is_empty() {
                break;
            }
            self.tally(task, space, &round, &mut tally)?;
            asked += round.len();
        }
        tally.accepted.truncate(count);
        Ok(tally)
    }

    fn candidate(&self, generated: Generated) -> Result<Candidate> {
        let assembly = self.cache.assembly(&generated);
        Candidate::of_tensile(generated.record, generated.launch, assembly)
    }

    /// Tensile reads hand-written kernels only from its own folder, and so does TensileCreateLibrary.
    fn require_installed(&self, name: &str, source: &Source) -> Result<()> {
        let own = self.command.installation.package.join(custom::FOLDER).join(format!("{name}.s"));
        let is_same =
            |path: &Path| disk::read_text(path).is_ok_and(|own| own.body() == source.body());
        ensure!(
            source.path().extension() == Some("s".as_ref()),
            "{} is HIP C++, and Tensile's kernels are assembly; use `--generator builtin`",
            source.path().display()
        );
        ensure!(
            is_same(&own),
            "Tensile reads custom kernels only from its own folder; copy {} to {}",
            source.path().display(),
            own.display()
        );
        Ok(())
    }
}

/// The answers about a group so far.
#[derive(Default)]
struct Tally {
    accepted: Vec<(u128, Generated)>,
    /// The first permutation of each solution, by its name.
    firsts: HashMap<String, u128>,
    rejected: BTreeMap<String, u64>,
    duplicates: u64,
    /// The parameters for which a solution of a pool came back with another value.
    lost: BTreeSet<String>,
}

impl KernelWriter for TensileWriter {
    fn fingerprint(&self, task: Task) -> Result<String> {
        Ok(sha256(format!("{} {}", self.command.identity, self.template(task)?.identity())))
    }

    fn select(&self, task: Task, space: &Space<'_>, scope: Scope) -> Result<Selection> {
        let mut tally = Tally::default();
        if let Some(sample) = scope.sample {
            tally = self.sample(task, space, sample)?;
            tally.accepted = scope.share(tally.accepted);
        } else {
            ensure!(
                space.count() <= MAX_REQUESTS,
                "{}: the group has {} permutations, and Tensile is asked about at most {MAX_REQUESTS}; \
                 fork fewer values, search with `Backend: {{Name: ductile}}`, or pass `--max-solutions N`",
                task.group.path(),
                space.count()
            );
            // Solutions that share a kernel go to one shard, which writes it once.
            let mut by_kernel = BTreeMap::<_, Vec<u128>>::new();
            for index in 0..space.count() {
                let kernel = sha256(self.request(task, &space.choice(index)).kernel());
                by_kernel.entry(kernel).or_default().push(index);
            }
            let mut indices = scope.share(by_kernel.into_values()).concat();
            indices.sort_unstable();
            self.tally(task, space, &indices, &mut tally)?;
        }
        if !tally.lost.is_empty() {
            let lost = listed(&tally.lost);
            log::warn!(
                "Tensile derives other values than the pool has, for some solutions' {lost}"
            );
        }
        tally.accepted.sort_by_key(|(index, _)| *index);
        let candidates = tally.accepted.into_iter().map(|(_, generated)| self.candidate(generated));
        let rejected = |(reason, count): (String, u64)| Rejected {
            key: reason.clone(),
            example: reason,
            count,
        };
        Ok(Selection {
            candidates: candidates.collect::<Result<_>>()?,
            rejected: tally.rejected.into_iter().map(rejected).collect(),
            duplicates: tally.duplicates,
        })
    }

    fn screen(&self, task: Task, choice: &Choice<'_>) -> Option<u64> {
        let key = self.request(task, choice).key("");
        Some(BuildHasherDefault::<DefaultHasher>::default().hash_one(key))
    }

    fn write(&self, task: Task, choices: &[Choice<'_>]) -> Result<Vec<Option<Candidate>>> {
        let requests: Vec<_> = choices.iter().map(|choice| self.request(task, choice)).collect();
        let answers = self.answer(task, &requests)?.into_iter();
        answers
            .map(|answer| answer.ok().map(|generated| self.candidate(generated)).transpose())
            .collect()
    }

    fn adopt(&self, task: Task, kernels: Vec<(CustomKernel, Source)>) -> Result<Vec<Candidate>> {
        let mut requests = Vec::new();
        for (kernel, source) in &kernels {
            self.require_installed(&kernel.launch.entry, source)?;
            requests.push(Request::Custom(kernel.launch.entry.clone(), Default::default()));
        }
        let mut candidates = Vec::new();
        for ((kernel, _), answer) in kernels.iter().zip(self.answer(task, &requests)?) {
            let name = &kernel.launch.entry;
            let is_named = task.group.custom_kernels.iter().any(|(listed, _)| listed == name);
            match answer {
                Ok(generated) => candidates.push(self.candidate(generated)?),
                Err(reason) if is_named => {
                    bail!("Tensile rejects the custom kernel {name}: {reason}")
                }
                Err(reason) => log::warn!("Tensile rejects the custom kernel {name}: {reason}"),
            }
        }
        Ok(candidates)
    }
}
