//! ClientParameters.ini, in Tensile's format: `key=value` lines, with a key repeated for a list.

use std::cell::Cell;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use rocsmith_codegen::diagnostic::Diagnostic;
use rocsmith_codegen::digest::sha256;
use rocsmith_codegen::project::require_version;
use rocsmith_codegen::source::{Place, Source};
use rocsmith_codegen::suggest::listed;
use rocsmith_codegen::tuning::DAMAGED;
use rocsmith_codegen::tuning::config::globals::Globals;
use rocsmith_codegen::tuning::config::group::Variants;
use rocsmith_codegen::tuning::config::sizes::{MAX_EXTENT, Size};
use rocsmith_codegen::tuning::problem::ProblemType;
use rocsmith_codegen::tuning::types::{Activation, DataType, Dialect};
use serde_json::{Value, json};

use super::tensor::{Init, Role};
use super::timing::Timing;
use crate::bench::library::Library;

pub const FILE: &str = "ClientParameters.ini";
/// Beside the file: the solutions that the results' columns stand for.
pub const SOLUTIONS: &str = "Solutions.yaml";
const FORMAT: u32 = 1;
const COMMENT: [char; 2] = ['#', ';'];
const TENSORS: [char; 4] = ['d', 'c', 'a', 'b'];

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

/// Written as Tensile does, and not acted on.
const RECORDED: &[(&str, &str)] = &[
    ("use-gpu-timer", "KernelTime"),
    ("skip-slow-solution-ratio", "SkipSlowSolutionRatio"),
    ("use-user-args", "UseUserArgs"),
    ("rotating-buffer-mode", "RotatingMode"),
];

/// Each input's key after `init-`, and its global parameter after `DataInitType`.
const INITS: &[(Role, &str, &str)] = &[
    (Role::A, "a", "A"),
    (Role::B, "b", "B"),
    (Role::C, "c", "C"),
    (Role::E, "e", "E"),
    (Role::Alpha, "alpha", "Alpha"),
    (Role::Beta, "beta", "Beta"),
    (Role::Bias, "bias", "Bias"),
    (Role::Gate, "gate", "Gate"),
    (Role::ScaleA, "scaleA", "ScaleA"),
    (Role::ScaleB, "scaleB", "ScaleB"),
    (Role::ScaleC, "scaleC", "ScaleC"),
    (Role::ScaleD, "scaleD", "ScaleD"),
    (Role::ScaleAlpha, "scaleAlphaVec", "ScaleAlphaVec"),
];

/// In the file, these start at its own folder, so the whole output folder can move.
pub struct Paths {
    pub library: PathBuf,
    pub results: PathBuf,
    /// In 2_BenchmarkData.
    pub results_copy: Option<PathBuf>,
    pub kernel_cache: PathBuf,
    pub progress: PathBuf,
}

pub struct Parameters {
    pub paths: Paths,
    pub device: u32,
    pub stops_at_failure: bool,
    pub winner_columns: bool,
    pub merges_repeats: bool,
    pub per_compute_unit: bool,
    pub trial: Trial,
}

/// All that decides a solution's results, beyond its kernel and the device.
#[derive(Debug)]
pub struct Trial {
    pub sizes: Vec<Size>,
    pub variants: Variants,
    pub repeats: usize,
    /// Negative for all.
    pub elements_to_validate: i64,
    pub max_workspace: u64,
    pub data: Data,
    pub timing: Timing,
}

#[derive(Clone, Debug)]
pub struct Data {
    pub inits: Vec<(Role, Init)>,
    pub seed: u64,
    pub activation_arguments: [f32; 2],
    pub c_equals_d: bool,
}

impl Trial {
    pub fn fingerprint(&self) -> String {
        sha256(format!("{self:?}"))
    }
}

/// As Python prints it.
fn text(value: &Value) -> String {
    match value {
        Value::Bool(on) => if *on { "True" } else { "False" }.to_owned(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

fn problem_lines(problem: &ProblemType) -> Vec<(&'static str, Value)> {
    let [c, a, b] = problem.indices();
    let summed = if problem.batched { 'l' } else { 'k' };
    let name = |data_type: DataType| json!(data_type.name());
    let mut lines = vec![
        ("problem-identifier", json!(format!("Contraction_{summed}_A{a}_B{b}_C{c}_D{c}"))),
        ("compute-input-type-A", name(problem.multiplied[0])),
        ("compute-input-type-B", name(problem.multiplied[1])),
        ("a-type", name(problem.stored[0])),
        ("b-type", name(problem.stored[1])),
        ("c-type", name(problem.dest)),
        ("d-type", name(problem.dest)),
    ];
    lines.extend(problem.e.map(|it| ("e-type", name(it))));
    lines.extend(problem.amax.then(|| ("amaxD-type", name(DataType::S))));
    lines.extend([
        ("alpha-type", name(problem.compute)),
        ("beta-type", name(problem.compute)),
        ("f32-xdl-math-op", name(if problem.xf32 { DataType::X } else { DataType::S })),
        ("activation-compute-type", name(problem.activation_compute)),
        ("use-gradient", json!(problem.gradient)),
        ("use-bias", json!(problem.bias)),
        ("bias-source", json!(problem.bias_source)),
        ("use-e", json!(problem.e.is_some())),
        ("use-gate-residual", json!(!problem.gate_types.is_empty())),
        ("output-amaxD", json!(problem.amax)),
        ("use-scaleAB", json!(problem.scale_ab)),
        ("use-scaleCD", json!(problem.scale_cd)),
        ("use-scaleAlphaVec", json!(problem.scale_alpha)),
        ("sparse", json!(0)),
        ("high-precision-accumulate", json!(problem.high_precision)),
        ("strided-batched", json!(problem.strided)),
        ("grouped-gemm", json!(problem.grouped)),
        ("activation-type", json!(problem.activations)),
    ]);
    lines
}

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

pub struct Ini<'a> {
    source: &'a Source,
    lines: Vec<Line<'a>>,
}

struct Line<'a> {
    /// In lower case.
    key: String,
    value: &'a str,
    place: Place,
    is_read: Cell<bool>,
}

impl Line<'_> {
    fn wrong(&self, why: impl Display) -> Diagnostic {
        DAMAGED
            .at(self.place.clone(), format!("{}: {why}", self.key))
            .with_help("correct the line, or build again")
    }

    fn read<T>(&self, parse: impl Fn(&str) -> Option<T>) -> Result<T, Diagnostic> {
        parse(self.value).ok_or_else(|| {
            self.wrong(format_args!("`{}` is not a value that it takes", self.value))
        })
    }
}

fn plain<T: FromStr>(text: &str) -> Option<T> {
    text.parse().ok()
}

fn boolean(text: &str) -> Option<bool> {
    text.to_lowercase()
        .parse()
        .ok()
        .or(["0", "1"].iter().position(|it| *it == text).map(|it| it == 1))
}

/// A value without its quotes, or a comment after it.
fn bare(value: &str) -> &str {
    let quoted =
        ['"', '\''].into_iter().find_map(|it| value.trim().strip_prefix(it)?.split_once(it));
    let is_comment = |&(at, _): &(usize, &str)| value[..at].ends_with([' ', '\t']);
    let end = value.match_indices(COMMENT).find(is_comment).map_or(value.len(), |it| it.0);
    quoted.map_or(value[..end].trim(), |it| it.0)
}

fn agrees(given: &str, value: &Value) -> bool {
    value
        .as_bool()
        .map_or(given.eq_ignore_ascii_case(&text(value)), |on| boolean(given) == Some(on))
}

fn numbers<T: FromStr>(text: &str) -> Option<Vec<T>> {
    text.split(',').map(|number| plain(number.trim())).collect()
}

impl<'a> Ini<'a> {
    pub fn parse(source: &'a Source) -> Result<Self, Diagnostic> {
        let (mut lines, mut start) = (Vec::new(), source.body_start());
        for line in source.body().split_inclusive(['\n', '\r']) {
            let place = source.at(start..start + line.trim_end().len());
            start += line.len();
            match line.trim().split_once('=') {
                _ if line.trim().is_empty() || line.trim().starts_with(COMMENT) => {}
                Some((key, value)) => lines.push(Line {
                    key: key.trim().to_lowercase(),
                    value: bare(value),
                    place,
                    is_read: false.into(),
                }),
                None => {
                    return Err(DAMAGED
                        .at(place, "expected `key=value`")
                        .with_help("correct the line"));
                }
            }
        }
        let ini = Self { source, lines };
        require_version(source.path(), ini.one("rocsmith-format", plain)?, FORMAT)?;
        Ok(ini)
    }

    fn lines(&self, key: &str) -> Vec<&Line<'a>> {
        self.lines
            .iter()
            .filter(|line| line.key.eq_ignore_ascii_case(key))
            .inspect(|line| line.is_read.set(true))
            .collect()
    }

    fn all<T>(&self, key: &str, parse: impl Fn(&str) -> Option<T>) -> Result<Vec<T>, Diagnostic> {
        self.lines(key).iter().map(|line| line.read(&parse)).collect()
    }

    fn one<T>(&self, key: &str, parse: impl Fn(&str) -> Option<T>) -> Result<T, Diagnostic> {
        self.all(key, parse)?.pop().ok_or_else(|| self.lacks(key))
    }

    fn lacks(&self, key: &str) -> Diagnostic {
        let end = self.source.text().trim_end().len();
        DAMAGED
            .at(self.source.at(end..end), format!("the file has no `{key}`"))
            .with_help("it was cut short, or is Tensile's own; `bench run --build-only` writes one")
    }

    fn path(&self, text: &str) -> Option<PathBuf> {
        Some(self.source.path().parent().unwrap_or(Path::new("")).join(text))
    }

    pub fn library(&self) -> Result<PathBuf, Diagnostic> {
        self.one("library-file", |text| self.path(text))
    }

    pub fn parameters(&self, problem: &ProblemType) -> Result<Parameters, Diagnostic> {
        for (key, value) in problem_lines(problem) {
            if let Some(line) = self.lines(key).iter().find(|line| !agrees(line.value, &value)) {
                return Err(
                    line.wrong(format_args!("the kernels were built for `{}`", text(&value)))
                );
            }
        }
        let path = |text: &str| self.path(text);
        let metrics = |text: &str| {
            ["DeviceEfficiency", "CUEfficiency"].iter().position(|it| it.eq_ignore_ascii_case(text))
        };
        let parameters = Parameters {
            paths: Paths {
                library: self.library()?,
                results: self.one("results-file", path)?,
                results_copy: self.all("results-copy", path)?.pop(),
                kernel_cache: self.one("kernel-cache", path)?,
                progress: self.one("progress-folder", path)?,
            },
            device: self.one("device-idx", plain)?,
            stops_at_failure: self.one("exit-on-error", boolean)?,
            winner_columns: self.one("csv-export-extra-cols", boolean)?,
            merges_repeats: self.one("csv-merge-same-problems", boolean)?,
            per_compute_unit: self.one("performance-metric", metrics)? == 1,
            trial: Trial {
                sizes: self.sizes(problem)?,
                variants: self.variants(problem)?,
                repeats: self
                    .one("num-benchmarks", |it| plain(it).filter(|it| (1..=1000).contains(it)))?,
                elements_to_validate: self.one("num-elements-to-validate", plain)?,
                max_workspace: self.one("max-workspace-size", plain)?,
                data: self.data()?,
                timing: Timing {
                    warmups: self.one("num-warmups", plain)?,
                    syncs: self.one("num-syncs-per-benchmark", plain)?,
                    enqueues: self.one("num-enqueues-per-sync", plain)?,
                    max_enqueues: self.one("max-enqueues-per-sync", plain::<i64>)?.try_into().ok(),
                    min_flops: self.one("min-flops-per-sync", plain)?,
                    sleep_percent: self.one("sleep-percent", plain)?,
                    rotating_bytes: u64::from(self.one("rotating-buffer-size", plain::<u32>)?)
                        << 20,
                },
            },
        };
        let is_recorded = |key: &str| key == "code-object" || RECORDED.iter().any(|it| it.0 == key);
        match self.lines.iter().find(|line| !line.is_read.get() && !is_recorded(&line.key)) {
            Some(line) => Err(line.wrong("rocsmith's client has no such key")),
            None => Ok(parameters),
        }
    }

    /// A size's strides are the lines between it and the next.
    fn sizes(&self, problem: &ProblemType) -> Result<Vec<Size>, Diagnostic> {
        let mut sizes: Vec<Size> = Vec::new();
        for line in &self.lines {
            let tensor =
                TENSORS.iter().position(|&it| line.key.strip_prefix(it) == Some("-strides"));
            match (tensor, sizes.last_mut()) {
                (Some(tensor), Some(size)) => {
                    let limits = [1, MAX_EXTENT.into(), 1 << 40];
                    let fits = |it: &Vec<i64>| {
                        it.len() >= 2 && it.iter().zip(limits).all(|(it, most)| *it <= most)
                    };
                    let strides = line.read(|text| numbers(text).filter(fits))?;
                    size.leading[tensor] =
                        size.leading[tensor].max(strides[1].try_into().unwrap_or(0));
                    size.batch_strides[tensor] = strides.get(2).and_then(|&it| it.try_into().ok());
                }
                _ if line.key == "problem-size" => {
                    sizes.push(
                        Size::from_list(problem, &line.read(numbers)?)
                            .map_err(|why| line.wrong(why))?,
                    );
                }
                _ => continue,
            }
            line.is_read.set(true);
        }
        if sizes.is_empty() { Err(self.lacks("problem-size")) } else { Ok(sizes) }
    }

    fn variants(&self, problem: &ProblemType) -> Result<Variants, Diagnostic> {
        let types = |key, accepted: &[DataType]| {
            let types = self.all(key, |it| {
                DataType::parse(it, Dialect::V5).filter(|it| accepted.contains(it))
            })?;
            if types.is_empty() && !accepted.is_empty() { Err(self.lacks(key)) } else { Ok(types) }
        };
        let activation = |text: &str| {
            Activation::parse(text).filter(|it| problem.activations.members().contains(it))
        };
        Ok(Variants {
            activations: self.all("activation-enum-args", activation)?,
            bias_types: types("bias-type-args", &problem.bias_types)?,
            gate_types: types("gate-type-args", &problem.gate_types)?,
            factor_dims: self.all("factor-dim-args", |it| plain(it).filter(|&it: &u8| it <= 1))?,
            cache_flushes: self.all("icache-flush-args", boolean)?,
        })
    }

    fn data(&self) -> Result<Data, Diagnostic> {
        let init = |&(role, key, _): &(Role, &str, &str)| {
            Ok((role, self.one(&format!("init-{key}"), Init::named)?))
        };
        let arguments = self.one("activation-additional-args", numbers::<f32>)?;
        Ok(Data {
            inits: INITS.iter().map(init).collect::<Result<_, Diagnostic>>()?,
            seed: self.one("init-seed", plain)?,
            activation_arguments: [0, 1].map(|it| arguments.get(it).copied().unwrap_or(0.0)),
            c_equals_d: self.one("c-equal-d", boolean)?,
        })
    }
}

#[cfg(test)]
mod tests;
