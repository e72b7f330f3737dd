//! The drafted config's text.

use std::path::Path;

use askama::Template;
use rocsmith_base::diagnostic::Diagnostics;
use rocsmith_base::files::file_name;
use rocsmith_base::text::{counted, listed, one_line};

use super::forks::Forks;
use super::gemm::Kind;
use super::{Problem, Setup, Work};
use crate::problem::Scaling;
use crate::types::{DataType, Dialect};

#[derive(Template)]
#[template(path = "configs/draft.yaml", escape = "none")]
struct ConfigView {
    log: String,
    target: &'static str,
    version: &'static str,
    isa: Option<String>,
    schedule: &'static str,
    left_out: Vec<String>,
    problems: Vec<ProblemView>,
}

struct ProblemView {
    share: String,
    settings: Vec<(&'static str, String)>,
    forks: Option<ForksView>,
    sizes: Vec<Remarked>,
    bias_types: Option<String>,
    activations: Vec<String>,
}

struct ForksView {
    permutations: usize,
    tile_key: &'static str,
    tile_legend: &'static str,
    tiles: Vec<Remarked>,
    depths: String,
    splits: String,
    is_split: bool,
    constants: Vec<(&'static str, String)>,
}

/// A list of numbers, with a comment.
struct Remarked {
    numbers: String,
    remark: String,
}

/// The whole config.
pub(super) fn config(
    log: &Path,
    problems: &[(Problem<'_>, Forks)],
    left_out: &Diagnostics,
    setup: Setup,
) -> String {
    let flops = problems.iter().map(|(problem, _)| problem.flops()).sum();
    let view = |(problem, forks): &(Problem<'_>, Forks)| ProblemView {
        forks: Some(ForksView::of(forks)),
        ..ProblemView::of(problem, flops, setup.dialect)
    };
    let left_out = left_out.iter().map(|warning| {
        one_line(&format!("Line {} of the log: {}.", warning.line_column().0, warning.message))
    });
    render(log, problems.iter().map(view).collect(), left_out.collect(), setup)
}

/// A config of one problem type with no forks, for the reader to judge.
pub(super) fn trial(problem: &Problem<'_>, setup: Setup) -> String {
    let view = ProblemView::of(problem, problem.flops(), setup.dialect);
    render(Path::new("trial"), vec![view], Vec::new(), setup)
}

fn render(log: &Path, problems: Vec<ProblemView>, left_out: Vec<String>, setup: Setup) -> String {
    let Setup { target, dialect } = setup;
    let view = ConfigView {
        log: one_line(file_name(log)),
        target: target.name,
        version: dialect.release(),
        isa: target.isa().map(listed),
        schedule: crate::logic::schedule_name(target),
        left_out,
        problems,
    };
    view.render().expect("the view holds only text and numbers")
}

fn share(part: f64, whole: f64) -> String {
    match 100.0 * part / whole {
        ..0.05 => "under 0.1%".to_owned(),
        percent => format!("{percent:.1}%"),
    }
}

impl ProblemView {
    fn of(problem: &Problem<'_>, flops: f64, dialect: Dialect) -> Self {
        let size = |work: &Work| Remarked {
            numbers: listed(work.size.extents.iter().chain(work.size.leading.iter().flatten())),
            remark: format!(
                "{}, {}",
                share(work.flops(), flops),
                counted(work.calls as usize, "call")
            ),
        };
        let bias_types =
            listed(problem.bias_types.iter().map(|data_type| data_type.letter(dialect)));
        let mut settings = settings(&problem.kind, dialect);
        if !bias_types.is_empty() {
            settings.push(("BiasDataTypeList", format!("[{bias_types}]")));
        }
        Self {
            share: share(problem.flops(), flops),
            settings,
            forks: None,
            sizes: problem.sizes.iter().map(size).collect(),
            bias_types: Some(bias_types).filter(|types| !types.is_empty()),
            activations: problem
                .activations
                .iter()
                .map(|name| name.to_string().to_lowercase())
                .collect(),
        }
    }
}

/// The keys of the ProblemType after OperationType.
fn settings(kind: &Kind, dialect: Dialect) -> Vec<(&'static str, String)> {
    let letter = |data_type: DataType| data_type.letter(dialect).to_owned();
    let is_converted = kind.stored != kind.input.operands();
    let on = || "true".to_owned();
    let all = [
        ("DataType", true, letter(kind.input)),
        ("DataTypeA", is_converted, letter(kind.stored[0])),
        ("DataTypeB", is_converted, letter(kind.stored[1])),
        ("DestDataType", true, letter(kind.dest)),
        ("ComputeDataType", true, letter(kind.compute)),
        ("HighPrecisionAccumulate", kind.compute.bytes() > kind.input.bytes(), on()),
        ("F32XdlMathOp", kind.xf32, letter(DataType::X)),
        ("TransposeA", true, kind.transposed[0].to_string()),
        ("TransposeB", true, kind.transposed[1].to_string()),
        ("Batched", true, on()),
        ("StridedBatched", !kind.is_strided, "false".to_owned()),
        ("Activation", kind.activates, on()),
        ("ActivationType", kind.activates, "hipblaslt_all".to_owned()),
        ("Gradient", kind.gradient, on()),
        ("UseE", kind.e.is_some(), on()),
        ("DataTypeE", kind.e.is_some(), letter(kind.e.unwrap_or(kind.dest))),
        ("UseScaleAB", kind.scale_ab != Scaling::Off, format!("{:?}", kind.scale_ab)),
        ("UseScaleCD", kind.scale_cd, on()),
        ("UseScaleAlphaVec", kind.scale_alpha, "1".to_owned()),
        ("OutputAmaxD", kind.amax, on()),
        ("UseBias", kind.bias_source.is_some(), "1".to_owned()),
        (
            "BiasSrc",
            kind.gradient && kind.bias_source.is_some(),
            kind.bias_source.into_iter().collect(),
        ),
    ];
    all.into_iter()
        .filter(|(_, is_written, _)| *is_written)
        .map(|(key, _, value)| (key, value))
        .collect()
}

impl ForksView {
    fn of(forks: &Forks) -> Self {
        let tiles = forks.tiles.iter().map(|tile| Remarked {
            numbers: listed(&tile.value),
            remark: format!("{} x {}", tile.sides[0], tile.sides[1]),
        });
        let is_scalar = forks.tiles[0].value.len() == 2;
        Self {
            permutations: forks.tiles.len() * forks.depths.len() * forks.splits.len(),
            tile_key: forks.tiles[0].parameter.name(),
            tile_legend: if is_scalar {
                "Each thread's part of the tile, as the target has no instruction for this type"
            } else {
                "M, N, K, blocks, blocks along M, wave tile, waves"
            },
            tiles: tiles.collect(),
            depths: listed(&forks.depths),
            splits: listed(&forks.splits),
            is_split: forks.splits.len() > 1,
            constants: forks
                .constants
                .iter()
                .map(|(key, value)| (key.name(), value.to_string()))
                .collect(),
        }
    }
}
