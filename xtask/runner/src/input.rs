//! What `plan` and `run` both start from: a config, its targets, pools and custom kernels.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};
use rayon::prelude::*;
use rocsmith_base::diagnostic::Diagnostics;
use rocsmith_base::files::{Files, read_source};
use rocsmith_base::gpu::{Processor, Target};
use rocsmith_base::limits::MAX_FILE_BYTES;
use rocsmith_base::source::Source;
use rocsmith_system::tensile::Installation;
use rocsmith_system::{Usage, walk};
use rocsmith_tuning::config::forks::{Forks, Overrides};
use rocsmith_tuning::config::{self, Config, Group, Options};
use rocsmith_tuning::custom::{self, CustomKernel};
use rocsmith_tuning::kernel::Generator;
use rocsmith_tuning::setting::Effect;
use rocsmith_tuning::types::Dialect;
use rocsmith_tuning::{logic, record};

use crate::client::hip::Hip;
use crate::disk;

/// What to tune, and what to lay over its config.
pub struct Request<'a> {
    pub config: &'a Path,
    pub options: Options,
    /// With none, the config's `ISA` decides, or else the GPU that is here.
    pub targets: &'a [Target],
    /// Logic files whose solutions replace the forks: a folder, a file or a glob.
    pub solution_pool: Option<&'a str>,
    pub custom_kernels: Option<&'a Path>,
    pub writer: Writer,
}

/// Who writes the kernels.
#[derive(Clone)]
pub enum Writer {
    Builtin,
    /// A plan can be made without the installation.
    Tensile(Option<Installation>),
}

impl Writer {
    /// The dialect of Tensile's own files, if Tensile writes the kernels.
    pub fn tensile_dialect(&self) -> Option<Dialect> {
        match self {
            Self::Builtin => None,
            Self::Tensile(installation) => {
                Some(installation.as_ref().map(dialect_of).unwrap_or_default())
            }
        }
    }
}

pub(crate) fn dialect_of(installation: &Installation) -> Dialect {
    if installation.is_version_4() { Dialect::V4 } else { Dialect::V5 }
}

/// A config with all that it refers to.
pub struct Input {
    pub config: Config,
    pub writer: Writer,
    /// At least one. Only the first is benchmarked.
    pub targets: Vec<Target>,
    /// For each logic file that some group matches: its problem type's name, and its solutions.
    pools: Vec<(String, Vec<Overrides>)>,
    custom_folder: PathBuf,
}

impl Input {
    /// Reads all that a request names. The config's warnings are shown before anything else can fail.
    pub fn load(request: &Request, show: impl FnOnce(&Diagnostics)) -> Result<Self> {
        let mut found = Diagnostics::default();
        let Some(config) = config::load(
            &read_source(request.config, MAX_FILE_BYTES)?,
            &request.options,
            &mut found,
        ) else {
            return Err(found.into());
        };
        show(&found);
        if let Ok(threads) = usize::try_from(config.globals.cpu_threads) {
            rayon::ThreadPoolBuilder::new().num_threads(threads.max(1)).build_global()?;
        }
        let custom_folder = request.custom_kernels.map(Path::to_owned);
        if let Some(folder) = &custom_folder {
            ensure!(folder.is_dir(), "--custom-kernels: {} is not a folder", folder.display());
        }
        let beside = disk::folder_of(request.config).join(custom::FOLDER);
        let usual_folder = match &request.writer {
            Writer::Tensile(Some(tensile)) => tensile.package.join(custom::FOLDER),
            _ => beside,
        };
        let mut input = Self {
            targets: targets(request, &config)?,
            config,
            pools: Vec::new(),
            custom_folder: custom_folder.unwrap_or(usual_folder),
            writer: request.writer.clone(),
        };
        match request.solution_pool {
            Some(_) if input.config.search.is_some() => {
                log::warn!("the ductile backend has no solution pools, so the forks are searched");
            }
            Some(pattern) => input.pools = input.load_pools(pattern)?,
            None => {}
        }
        Ok(input)
    }

    fn load_pools(&self, pattern: &str) -> Result<Vec<(String, Vec<Overrides>)>> {
        let paths = match Path::new(pattern) {
            folder if folder.is_dir() => walk::files_with(folder, &["yaml", "yml"])?,
            file if file.is_file() => vec![file.to_owned()],
            _ => {
                glob::glob(pattern).context("--solution-pool is no valid glob")?.flatten().collect()
            }
        };
        ensure!(!paths.is_empty(), "--solution-pool: no logic file matches {pattern}");
        let wanted = self.config.groups.iter().flat_map(|group| {
            let on = |target: &Target| {
                Generator::on_target(&group.problem_type, self.config.dialect, target.processor)
            };
            self.targets.iter().map(move |target| on(target).name(self.config.dialect))
        });
        let wanted: Vec<_> = wanted.collect();
        let load = |path: &PathBuf| -> Result<_, Diagnostics> {
            let source = disk::read_text(path)?;
            let logic = logic::read_pool(&source)?;
            let name = logic.problem_type.name(self.config.dialect);
            if !wanted.contains(&name) {
                return Ok(None);
            }
            let solutions = match self.writer {
                Writer::Builtin => logic.solutions,
                Writer::Tensile(_) => logic::read_records(&source)?
                    .solutions
                    .iter()
                    .map(record::parameters_of)
                    .collect(),
            };
            Ok(Some((name, solutions)))
        };
        let pools: Vec<_> = paths.par_iter().filter_map(|path| load(path).transpose()).collect();
        let pools = pools.into_iter().collect::<Result<Vec<_>, _>>()?;
        if pools.is_empty() {
            log::warn!("no file of the solution pool has a problem type of this config");
        }
        Ok(pools)
    }

    /// The dialect of the files that a run writes.
    pub fn dialect(&self) -> Dialect {
        match &self.writer {
            Writer::Tensile(Some(installation)) => dialect_of(installation),
            _ => self.config.dialect,
        }
    }

    /// The parameters that a group sets, and that change nothing in this writer's kernels.
    pub fn idle_parameters(&self, group: &Group, generator: &Generator) -> BTreeSet<&'static str> {
        if let Writer::Tensile(_) = self.writer {
            return BTreeSet::new();
        }
        let forks = self.forks(group, generator);
        let settings = forks.given().map(|(parameter, _)| parameter.setting());
        settings
            .filter(|setting| setting.effect == Effect::None)
            .map(|setting| setting.name)
            .collect()
    }

    pub fn is_pooled(&self, generator: &Generator) -> bool {
        let name = generator.problem.name(generator.dialect);
        self.pools.iter().any(|pool| pool.0 == name)
    }

    /// The group's own forks, or the pool's solutions in their place.
    pub fn forks<'a>(&self, group: &'a Group, generator: &Generator) -> Cow<'a, Forks> {
        if !self.is_pooled(generator) {
            return Cow::Borrowed(&group.forks);
        }
        let name = generator.problem.name(generator.dialect);
        let matching = self.pools.iter().filter(|pool| pool.0 == name);
        Cow::Owned(Forks::listing(matching.flat_map(|pool| pool.1.clone()).collect()))
    }

    /// Each custom kernel of a group, or why it cannot be used.
    pub fn custom_kernels(
        &self,
        group: &Group,
        generator: &Generator,
    ) -> Vec<Result<(CustomKernel, Source), Diagnostics>> {
        if self.is_pooled(generator) {
            return Vec::new();
        }
        custom::of_group(&Files::new(""), &self.custom_folder, group, generator)
    }
}

fn targets(request: &Request, config: &Config) -> Result<Vec<Target>, Usage> {
    if !request.targets.is_empty() {
        return Ok(request.targets.to_vec());
    }
    if !config.targets.is_empty() {
        return Ok(config.targets.iter().copied().map(Target::from).collect());
    }
    let detected = Hip::open(config.globals.device).map_err(|error| format!("{error:#}"));
    let processor = detected.and_then(|gpu| Processor::named(&gpu.identity.target));
    processor.map(|processor| vec![processor.into()]).map_err(|why| {
        Usage(format!("name the target with `--gpu-targets gfx942`, say, since {why}"))
    })
}
