//! Writes the file for one built step.

use std::fmt::Display;

use rocsmith_base::text::listed;
use rocsmith_tuning::config::globals::Globals;
use rocsmith_tuning::config::group::Variants;
use rocsmith_tuning::config::sizes::Size;

use super::{COMMENT, FORMAT, INITS, Paths, RECORDED, TENSORS, problem_lines, text};
use crate::client::tensor::Init;
use crate::library::Library;

/// The keys that are a global parameter as it stands.
const COPIED: &[(&str, &str)] = &[
    ("init-seed", "DataInitSeed"),
    ("performance-metric", "PerformanceMetric"),
    ("num-benchmarks", "NumBenchmarks"),
    ("num-elements-to-validate", "NumElementsToValidate"),
    ("num-enqueues-per-sync", "EnqueuesPerSync"),
    ("max-enqueues-per-sync", "MaxEnqueuesPerSync"),
    ("num-syncs-per-benchmark", "SyncsPerBenchmark"),
    ("num-warmups", "NumWarmups"),
    ("min-flops-per-sync", "MinFlopsPerSync"),
    ("sleep-percent", "SleepPercent"),
    ("csv-merge-same-problems", "CSVMergeSameProblemID"),
    ("max-workspace-size", "MaxWorkspaceSize"),
    ("rotating-buffer-size", "RotatingBufferSize"),
];

pub fn render(
    library: &Library,
    sizes: &[Size],
    variants: &Variants,
    globals: &Globals,
    paths: &Paths,
) -> String {
    let (problem, global) = (&library.problem_type, |name: &str| &globals.client[name]);
    let mut file = String::new();
    let mut put = |key: &str, value: &dyn Display| {
        let quote = if value.to_string().contains(COMMENT) { "\"" } else { "" };
        file += &format!("{key}={quote}{value}{quote}\n");
    };
    put("library-file", &paths.library.display());
    library
        .code_objects()
        .for_each(|it| put("code-object", &paths.library.with_file_name(&it.file).display()));
    put("results-file", &paths.results.display());
    problem_lines(problem).iter().for_each(|(key, value)| put(key, &text(value)));
    variants.bias_types.iter().for_each(|it| put("bias-type-args", &it.name()));
    variants.factor_dims.iter().for_each(|it| put("factor-dim-args", it));
    variants.gate_types.iter().for_each(|it| put("gate-type-args", &it.name()));
    variants.cache_flushes.iter().for_each(|&it| put("icache-flush-args", &text(&it.into())));
    for size in sizes {
        put("problem-size", &listed(size.extents(problem)).replace(' ', ""));
        for tensor in [2, 3, 1, 0] {
            let batch =
                size.batch_strides[tensor].map_or(",-1".to_owned(), |stride| format!(",{stride}"));
            let strides =
                format!("-1,{}{}", size.leading[tensor], if problem.batched { &batch } else { "" });
            put(&format!("{}-strides", TENSORS[tensor]), &strides);
        }
    }
    variants.activations.iter().for_each(|it| put("activation-enum-args", it));
    let arguments = global("DataInitValueActivationArgs").as_array().into_iter().flatten();
    put("activation-additional-args", &listed(arguments).replace(' ', ""));
    put("device-idx", &globals.device);
    for (_, key, name) in INITS {
        let code =
            global(&format!("DataInitType{name}")).as_u64().or(global("DataInitTypeAB").as_u64());
        put(&format!("init-{key}"), &Init::of_code(code.unwrap_or_default()));
    }
    put("c-equal-d", &text(&globals.c_equal_d.into()));
    put("exit-on-error", &text(&(globals.exit_on_fails == 2).into()));
    put("csv-export-extra-cols", &text(&globals.csv_export_winner.into()));
    COPIED.iter().chain(RECORDED).for_each(|(key, name)| put(key, &text(global(name))));
    paths.results_copy.iter().for_each(|path| put("results-copy", &path.display()));
    put("kernel-cache", &paths.kernel_cache.display());
    put("progress-folder", &paths.progress.display());
    // Last, so that a file that is cut short lacks it.
    put("rocsmith-format", &FORMAT);
    file
}
