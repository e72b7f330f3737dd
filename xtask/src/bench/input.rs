//! What `plan` and `run` both start from: a config, its targets, pools and custom kernels.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};
use rayon::prelude::*;
use rocsmith_codegen::diagnostic::Diagnostics;
use rocsmith_codegen::files::{Files, MAX_FILE_BYTES, read_source};
use rocsmith_codegen::gpu::Processor;
use rocsmith_codegen::source::Source;
use rocsmith_codegen::tuning::config::forks::{Forks, Overrides};
use rocsmith_codegen::tuning::config::{self, Config, Group, Options};
use rocsmith_codegen::tuning::kernel::Generator;
use rocsmith_codegen::tuning::types::Dialect;
use rocsmith_codegen::tuning::{custom, logic};

use super::build::Candidate;
use super::client::hip::Hip;
use super::disk;
use crate::output::{self, Usage};

#[derive(clap::Args)]
pub struct InputArgs {
    /// A TensileLite config
    pub config: PathBuf,
    /// Such as gfx942, or "gfx942;gfx950" [default: the config's ISA, or else the GPU's]
    #[arg(long, value_name = "GFX", value_parser = parse_targets)]
    pub gpu_targets: Option<Targets>,
    /// The version of Tensile that the config is written for [default: as it says, or else 5]
    #[arg(long, value_parser = ["4", "5"])]
    dialect: Option<String>,
    /// Values that replace the config's GlobalParameters
    #[arg(long, num_args = 1.., value_name = "KEY=VALUE")]
    global_parameters: Vec<String>,
    /// The GPU to use [default: the config's Device]
    #[arg(short, long, value_name = "N")]
    device: Option<u32>,
    /// Library-logic files whose solutions replace the forks: a folder or a glob
    #[arg(long, value_name = "FILES")]
    solution_pool: Option<String>,
    /// Where the kernels of CustomKernels are [default: CustomKernels, beside the config]
    #[arg(long, value_name = "DIR")]
    custom_kernels: Option<PathBuf>,
}

#[derive(Clone)]
pub struct Targets(Vec<Target>);

#[derive(Clone)]
pub struct Target {
    /// With its features, such as `gfx90a:xnack-`.
    pub id: String,
    pub processor: &'static Processor,
}

fn parse_targets(text: &str) -> Result<Targets, String> {
    let target = |id: &str| {
        let id = id.trim().to_owned();
        let is_feature = |it| matches!(it, "xnack+" | "xnack-" | "sramecc+" | "sramecc-");
        match id.split(':').skip(1).find(|&feature| !is_feature(feature)) {
            Some(feature) => Err(format!("unknown feature `{feature}`; write `xnack+`, say")),
            None => Ok(Target { processor: Processor::named(&id)?, id }),
        }
    };
    text.trim_end_matches([';', ','])
        .split([';', ','])
        .map(target)
        .collect::<Result<_, _>>()
        .map(Targets)
}

pub struct Input {
    pub config: Config,
    /// At least one. Only the first is benchmarked.
    pub targets: Vec<Target>,
    /// For each logic file that some group matches: its problem type's name, and its solutions.
    pools: Vec<(String, Vec<Overrides>)>,
    custom_folder: PathBuf,
}

impl Input {
    /// Prints the config's warnings.
    pub fn load(args: &InputArgs) -> Result<Self> {
        let dialect =
            args.dialect.as_ref().map(|it| if it == "4" { Dialect::V4 } else { Dialect::V5 });
        let options = Options { dialect, globals: Some(overrides(args)?) };
        let mut found = Diagnostics::default();
        let Some(config) =
            config::load(&read_source(&args.config, MAX_FILE_BYTES)?, &options, &mut found)
        else {
            return Err(found.into());
        };
        output::diagnostics(&found);
        if let Ok(threads) = usize::try_from(config.globals.cpu_threads) {
            rayon::ThreadPoolBuilder::new().num_threads(threads.max(1)).build_global()?;
        }
        let custom_folder = args.custom_kernels.clone();
        if let Some(folder) = &custom_folder {
            ensure!(folder.is_dir(), "--custom-kernels: {} is not a folder", folder.display());
        }
        let beside = || disk::folder_of(&args.config).join(custom::FOLDER);
        let mut input = Self {
            targets: targets(args, &config)?,
            config,
            pools: Vec::new(),
            custom_folder: custom_folder.unwrap_or_else(beside),
        };
        match &args.solution_pool {
            Some(_) if input.config.search.is_some() => {
                output::warning(
                    "the ductile backend has no solution pools, so the forks are searched",
                );
            }
            Some(pattern) => input.pools = input.load_pools(pattern)?,
            None => {}
        }
        Ok(input)
    }

    fn load_pools(&self, pattern: &str) -> Result<Vec<(String, Vec<Overrides>)>> {
        let paths = match Path::new(pattern) {
            folder if folder.is_dir() => disk::list_deep(folder, &["yaml", "yml"])?,
            file if file.is_file() => vec![file.to_owned()],
            _ => {
                glob::glob(pattern).context("--solution-pool is no valid glob")?.flatten().collect()
            }
        };
        ensure!(!paths.is_empty(), "--solution-pool: no logic file matches {pattern}");
        let wanted = self.config.groups.iter().flat_map(|group| {
            let on = |it: &Target| {
                Generator::on_target(&group.problem_type, self.config.dialect, it.processor)
            };
            self.targets.iter().map(move |target| on(target).name(self.config.dialect))
        });
        let wanted: Vec<_> = wanted.collect();
        let load = |path: &PathBuf| -> Result<_, Diagnostics> {
            let logic = logic::read_pool(&disk::read_text(path)?)?;
            let name = logic.problem_type.name(self.config.dialect);
            Ok(wanted.contains(&name).then_some((name, logic.solutions)))
        };
        let pools: Vec<_> = paths.par_iter().filter_map(|path| load(path).transpose()).collect();
        let pools = pools.into_iter().collect::<Result<Vec<_>, _>>()?;
        if pools.is_empty() {
            output::warning("no file of the solution pool has a problem type of this config");
        }
        Ok(pools)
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
    ) -> Vec<Result<Candidate, Diagnostics>> {
        if self.is_pooled(generator) {
            return Vec::new();
        }
        let kernels = custom::of_group(&Files::new(""), &self.custom_folder, group, generator);
        let candidate = |(kernel, source)| Candidate::custom(kernel, source);
        kernels.into_iter().map(|kernel| kernel.map(candidate)).collect()
    }
}

/// The flags that replace GlobalParameters, as a YAML mapping.
fn overrides(args: &InputArgs) -> Result<Source, Usage> {
    let mut text = String::new();
    for pair in &args.global_parameters {
        let wrong = || Usage(format!("--global-parameters takes KEY=VALUE, not `{pair}`"));
        let (key, value) = pair.split_once('=').ok_or_else(wrong)?;
        text += &format!("{}: {}\n", key.trim(), if value == "None" { "" } else { value });
    }
    text.extend(args.device.map(|device| format!("Device: {device}\n")));
    Ok(Source::new("--global-parameters", text))
}

fn targets(args: &InputArgs, config: &Config) -> Result<Vec<Target>, Usage> {
    let plain = |processor: &'static Processor| Target { id: processor.name.to_owned(), processor };
    if let Some(Targets(given)) = &args.gpu_targets {
        return Ok(given.clone());
    }
    if !config.targets.is_empty() {
        return Ok(config.targets.iter().copied().map(plain).collect());
    }
    let detected = Hip::open(config.globals.device).map_err(|error| format!("{error:#}"));
    let processor = detected.and_then(|gpu| Processor::named(&gpu.identity.target));
    processor.map(|processor| vec![plain(processor)]).map_err(|why| {
        Usage(format!("name the target with `--gpu-targets gfx942`, say, since {why}"))
    })
}
