//! The files that a step writes for its client, and the fields of its cache key.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt as _;
use std::path::{Path, PathBuf};

use anyhow::Result;
use rocsmith_base::digest::sha256;
use rocsmith_tuning::config::Variants;
use rocsmith_tuning::config::forks::Overrides;
use rocsmith_tuning::config::sizes::Size;
use rocsmith_tuning::kernel::Generator;
use rocsmith_tuning::logic;
use rocsmith_tuning::record::{self, Record};
use serde_json::{Value, json};

use super::Step;
use crate::client::ini::{self, Paths};
use crate::library::Library;
use crate::step_cache::StepCache;
use crate::{disk, out_dir};

/// TileAwareSelection runs this many of the largest tile along each side.
const GRANULARITY_TILES: u32 = 36;

impl Step<'_> {
    pub(super) fn results(&self) -> PathBuf {
        self.folder.join("Data/00_Final.csv")
    }

    pub(crate) fn results_copy(&self) -> PathBuf {
        let suffix =
            if self.run.input.config.globals.csv_export_winner { "_CSVWinner" } else { "" };
        self.run.options.out_dir.join(out_dir::DATA).join(format!("{}{suffix}.csv", self.name))
    }

    pub fn cache(&self, generator: &Generator) -> Result<StepCache> {
        let (run, group) = (self.run, self.group);
        let named = |values: &Overrides| -> Record {
            values
                .iter()
                .map(|(parameter, value)| (parameter.name().to_owned(), value.clone()))
                .collect()
        };
        let forks = run.input.forks(group, generator);
        let axes: Record = forks
            .axes
            .iter()
            .map(|(parameter, values)| (parameter.name().to_owned(), json!(values)))
            .collect();
        let mut constants = record::defaults(generator.dialect);
        constants.extend(named(&forks.constants));
        constants.retain(|name, _| !axes.contains_key(name));
        let groups: Vec<Vec<_>> =
            forks.groups.iter().map(|group| group.iter().map(named).collect()).collect();
        let custom = self.custom_kernels(generator)?;
        let compiles = !run.input.config.globals.generate_sources_and_exit;
        let ours = json!({
            "Generator": run.writer.fingerprint(self.task(generator))?,
            "Compiler": if compiles { &run.compiler()?.version } else { "" },
            "Targets": run.input.targets.iter().map(|target| &target.id).collect::<Vec<_>>(),
            "CodeObjectVersion": self.code_object_version(),
            "Dialect": generator.dialect.number(),
            "ProblemType": generator.problem.record(),
            "MaxLDS": run.input.config.globals.max_lds,
            "CustomKernelText": sha256(custom.iter().map(|(_, source)| source.body()).collect::<String>()),
            "Sample": run.options.max_solutions.map(|count| json!([count, run.options.seed])),
            "Search": run.input.config.search.is_some(),
            "PruneSpills": self.prunes_spills(),
            "ICacheFlush": self.needs_flush(),
        });
        let fields = [
            ("ConstantParams", json!(constants)),
            ("ForkParams", json!(axes)),
            ("ParamGroups", json!(groups)),
            ("CustomKernels", custom.iter().map(|(kernel, _)| &*kernel.launch.entry).collect()),
            (
                "CustomKernelWildcard",
                json!(group.custom_kernels.iter().any(|kernel| kernel.0 == "*")),
            ),
            ("InternalSupportParams", json!(group.support)),
            (logic::MARK, ours),
        ];
        Ok(StepCache(fields.into_iter().map(|(name, value)| (name.to_owned(), value)).collect()))
    }

    /// For results that are only wanted back, such as a shard's.
    pub(super) fn write_trial_files(&self, source: &Path, library: &Library) -> Result<PathBuf> {
        let paths = self.paths(source, &source.join("results.csv"), None);
        self.write_ini(
            &source.join(ini::FILE),
            library,
            &Vec::from_iter(self.group.all_sizes()),
            &paths,
            None,
        )
    }

    /// Gives the client's parameter files, in the order to run them.
    pub(super) fn write_final_files(
        &self,
        source: &Path,
        library: &Library,
    ) -> Result<Vec<PathBuf>> {
        let solutions = self.solutions(library);
        disk::write_yaml(&source.join(ini::SOLUTIONS), &solutions)?;
        // Beside earlier results, the file names their columns until new results replace both.
        if !self.results().exists() {
            disk::write_yaml(&self.results().with_extension("yaml"), &solutions)?;
        }
        // A search's winners get a check of their own, unless the config's is as thorough.
        let validates =
            self.run.input.config.search.as_ref().map(|search| search.n_elements_to_validate);
        let paths = self.paths(source, &self.results(), Some(&self.results_copy()));
        let mut files = vec![self.write_ini(
            &source.join(ini::FILE),
            library,
            &Vec::from_iter(self.group.all_sizes()),
            &paths,
            validates,
        )?];

        if library.problem_type.tile_aware {
            let side = |of: usize| {
                let largest =
                    library.solutions.iter().map(|solution| solution.launch.macro_tile[of]).max();
                GRANULARITY_TILES * largest.unwrap_or(1)
            };
            let size = |&k: &u32| {
                Size::new(&library.problem_type, [side(0), side(1), 1, k], Default::default())
            };
            let sizes: Vec<_> = self.run.options.granularity_k.iter().map(size).collect();
            let results = self.results().with_file_name("00_Final_Granularity.csv");
            let paths =
                self.paths(source, &results, Some(&self.results_copy().with_extension("gsp")));
            files.push(self.write_ini(
                &source.join("ClientParameters_Granularity.ini"),
                library,
                &sizes,
                &paths,
                None,
            )?);
        }
        self.write_script(&files)?;
        Ok(files)
    }

    fn paths(&self, source: &Path, results: &Path, copy: Option<&Path>) -> Paths {
        let relative = |path: &Path| disk::relative(&self.run.options.out_dir, source, path);
        Paths {
            library: Library::path_for(self.generator.processor.name),
            results: relative(results),
            results_copy: copy.map(relative),
            kernel_cache: relative(&self.run.options.kernel_cache),
            progress: relative(&self.progress()),
        }
    }

    fn write_ini(
        &self,
        path: &Path,
        library: &Library,
        sizes: &[Size],
        paths: &Paths,
        validates: Option<i64>,
    ) -> Result<PathBuf> {
        let mut globals = self.run.input.config.globals.clone();
        // As an unsigned number, the -1 that means every element is the largest.
        let thoroughness = |count: Option<i64>| count.map(|count| count as u64);
        let own = &mut globals.client["NumElementsToValidate"];
        if thoroughness(validates) > thoroughness(own.as_i64()) {
            *own = json!(validates);
        }
        disk::write(path, ini::render(library, sizes, &self.variants(), &globals, paths))?;
        Ok(path.to_owned())
    }

    fn variants(&self) -> Variants {
        let mut variants = self.group.variants.clone();
        for data_type in variants.bias_types.iter_mut().chain(&mut variants.gate_types) {
            *data_type = self.task(&self.generator).on_target(*data_type);
        }
        variants
    }

    fn write_script(&self, files: &[PathBuf]) -> Result<()> {
        let folder = self.final_folder().join("build");
        let mut text = "#!/bin/sh\n# Runs this step's client. Its arguments are passed on.\n\
                        set -e\ncd \"$(dirname \"$0\")\"\n"
            .to_owned();
        for file in files {
            let file = disk::relative(&self.run.options.out_dir, &folder, file);
            text += &format!(
                "\"${{ROCSMITH:-rocsmith}}\" bench client --config-file {} \"$@\"\n",
                file.display()
            );
        }
        disk::write(&folder.join("run.sh"), text)?;
        Ok(fs::set_permissions(folder.join("run.sh"), Permissions::from_mode(0o755))?)
    }

    /// Tensile's solutions file: what was run, and then a mapping for each column of the CSV.
    fn solutions(&self, library: &Library) -> Vec<Value> {
        let variants = self.variants();
        let activations: Vec<_> = variants
            .activations
            .iter()
            .map(|activation| json!([{ "Enum": activation.to_string().to_lowercase() }]))
            .collect();
        let mut items = vec![
            json!({ "MinimumRequiredVersion": library.dialect.release() }),
            json!({ "ProblemSizes": self.group.sizes.written(&self.group.problem_type) }),
            json!({ "BiasTypeArgs": [variants.bias_types] }),
            json!({ "ActivationArgs": activations }),
        ];
        if !variants.gate_types.is_empty() {
            items.push(json!({ "GateTypeArgs": [variants.gate_types] }));
        }
        let mut shared = record::defaults(library.dialect);
        // Tensile takes any MacroTile as an assertion, even an empty one.
        shared.remove("MacroTile");
        shared.insert("ProblemType".to_owned(), json!(library.problem_type.record()));
        shared.insert("ISA".to_owned(), json!(self.generator.processor.isa()));
        for (index, solution) in library.solutions.iter().enumerate() {
            // A record of Tensile's is whole, and is passed on as it is.
            let mut values = Record::new();
            if solution.launch_record.is_none() {
                values.extend(shared.clone());
                values.insert(logic::MARK.to_owned(), json!(solution.resources));
            }
            values.extend(solution.parameters.clone());
            let own = [
                ("SolutionIndex", json!(index)),
                ("SolutionNameMin", json!(solution.name)),
                ("KernelNameMin", json!(solution.launch.entry)),
            ];
            values.extend(own.map(|(key, value)| (key.to_owned(), value)));
            items.push(json!(values));
        }
        items
    }
}
