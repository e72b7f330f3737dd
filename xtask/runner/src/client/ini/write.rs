//! Writes the file for one built step.

use std::fmt::Display;

use rocsmith_base::text::listed;
use rocsmith_reference::tensor::Init;
use rocsmith_tuning::config::Variants;
use rocsmith_tuning::config::globals::Globals;
use rocsmith_tuning::config::sizes::Size;
use rocsmith_tuning::matrices::Matrix;

use super::{COMMENT, FORMAT, INITS, Paths, STRIDE_KEYS, problem_lines, text};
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
    ("skip-slow-solution-ratio", "SkipSlowSolutionRatio"),
];

/// The text of a parameter file.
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
    for object in library.code_objects() {
        put("code-object", &paths.library.with_file_name(&object.file).display());
    }
    put("results-file", &paths.results.display());
    for (key, value) in problem_lines(problem).iter() {
        put(key, &text(value));
    }
    for ty in &variants.bias_types {
        put("bias-type-args", &ty.name());
    }
    for dimension in &variants.factor_dims {
        put("factor-dim-args", dimension);
    }
    for ty in &variants.gate_types {
        put("gate-type-args", &ty.name());
    }
    for &flushes in &variants.cache_flushes {
        put("icache-flush-args", &text(&flushes.into()));
    }
    for size in sizes {
        put("problem-size", &listed(size.extents(problem)).replace(' ', ""));
        for matrix in Matrix::ALL {
            let batch =
                size.batch_strides[matrix].map_or(",-1".to_owned(), |stride| format!(",{stride}"));
            let strides =
                format!("-1,{}{}", size.leading[matrix], if problem.batched { &batch } else { "" });
            put(STRIDE_KEYS[matrix], &strides);
        }
    }
    for activation in &variants.activations {
        put("activation-enum-args", activation);
    }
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
    for (key, name) in COPIED {
        put(key, &text(global(name)));
    }
    if let Some(count) = global("NumElementsToValidateWinner").as_i64() {
        put("num-elements-to-validate-winner", &count);
    }
    if let Some(path) = &paths.results_copy {
        put("results-copy", &path.display());
    }
    put("kernel-cache", &paths.kernel_cache.display());
    put("progress-folder", &paths.progress.display());
    // Last, so that a file that is cut short lacks it.
    put("rocsmith-format", &FORMAT);
    file
}
