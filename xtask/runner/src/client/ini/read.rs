//! Reads the file, and names the line of anything that the client would not act on.

use std::cell::Cell;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use rocsmith_base::diagnostic::Diagnostic;
use rocsmith_base::source::{Place, Source};
use rocsmith_base::version::require_version;
use rocsmith_reference::tensor::{Init, Role};
use rocsmith_tuning::config::Variants;
use rocsmith_tuning::config::sizes::{MAX_EXTENT, Size};
use rocsmith_tuning::matrices::Matrix;
use rocsmith_tuning::problem::ProblemType;
use rocsmith_tuning::rules::DAMAGED;
use rocsmith_tuning::types::{Activation, DataType, Dialect};
use serde_json::Value;

use super::{
    COMMENT, Data, FORMAT, INITS, PASSED_OVER, Parameters, Paths, STRIDE_KEYS, Trial,
    problem_lines, text,
};
use crate::client::schedule::Timing;

/// The lines of a parameter file.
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

fn ratio(text: &str) -> Option<f64> {
    plain(text).filter(|ratio| (0.0..=1.0).contains(ratio))
}

fn boolean(text: &str) -> Option<bool> {
    text.to_lowercase()
        .parse()
        .ok()
        .or(["0", "1"].iter().position(|digit| *digit == text).map(|bit| bit == 1))
}

/// A value without its quotes, or a comment after it.
fn bare(value: &str) -> &str {
    let quoted = ['"', '\'']
        .into_iter()
        .find_map(|quote| value.trim().strip_prefix(quote)?.split_once(quote));
    let is_comment = |&(at, _): &(usize, &str)| value[..at].ends_with([' ', '\t']);
    let end =
        value.match_indices(COMMENT).find(is_comment).map_or(value.len(), |comment| comment.0);
    quoted.map_or(value[..end].trim(), |parts| parts.0)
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
            ["DeviceEfficiency", "CUEfficiency"]
                .iter()
                .position(|metric| metric.eq_ignore_ascii_case(text))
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
            skip_ratio: self.all("skip-slow-solution-ratio", ratio)?.pop().unwrap_or(0.0),
            elements_of_winners: self
                .all("num-elements-to-validate-winner", plain)?
                .pop()
                .unwrap_or(0),
            trial: Trial {
                sizes: self.sizes(problem)?,
                variants: self.variants(problem)?,
                repeats: self.one("num-benchmarks", |text| {
                    plain(text).filter(|count| (1..=1000).contains(count))
                })?,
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
        match self
            .lines
            .iter()
            .find(|line| !line.is_read.get() && !PASSED_OVER.contains(&&*line.key))
        {
            Some(line) => Err(line.wrong("rocsmith's client has no such key")),
            None => Ok(parameters),
        }
    }

    /// A size's strides are the lines between it and the next.
    fn sizes(&self, problem: &ProblemType) -> Result<Vec<Size>, Diagnostic> {
        let mut sizes: Vec<Size> = Vec::new();
        for line in &self.lines {
            let matrix = Matrix::ALL.into_iter().find(|&matrix| line.key == STRIDE_KEYS[matrix]);
            match (matrix, sizes.last_mut()) {
                (Some(matrix), Some(size)) => {
                    let limits = [1, MAX_EXTENT.into(), 1 << 40];
                    let fits = |list: &Vec<i64>| {
                        list.len() >= 2
                            && list.iter().zip(limits).all(|(value, most)| *value <= most)
                    };
                    let strides = line.read(|text| numbers(text).filter(fits))?;
                    size.leading[matrix] =
                        size.leading[matrix].max(strides[1].try_into().unwrap_or(0));
                    size.batch_strides[matrix] =
                        strides.get(2).and_then(|&stride| stride.try_into().ok());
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
            let types = self.all(key, |text| {
                DataType::parse(text, Dialect::V5).filter(|data_type| accepted.contains(data_type))
            })?;
            if types.is_empty() && !accepted.is_empty() { Err(self.lacks(key)) } else { Ok(types) }
        };
        let activation = |text: &str| {
            Activation::parse(text)
                .filter(|activation| problem.activations.members().contains(activation))
        };
        Ok(Variants {
            activations: self.all("activation-enum-args", activation)?,
            bias_types: types("bias-type-args", &problem.bias_types)?,
            gate_types: types("gate-type-args", &problem.gate_types)?,
            factor_dims: self
                .all("factor-dim-args", |text| plain(text).filter(|&axis: &u8| axis <= 1))?,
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
            activation_arguments: [0, 1].map(|index| arguments.get(index).copied().unwrap_or(0.0)),
            c_equals_d: self.one("c-equal-d", boolean)?,
        })
    }
}
