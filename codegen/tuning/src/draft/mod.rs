//! `bench draft`: from a hipBLASLt log to a tuning config.
//!
//! [`log`] finds the calls, [`gemm`] puts each in Tensile's terms, [`forks`] chooses what to try
//! for each problem type, and [`view`] lays the config out.

mod forks;
mod gemm;
mod log;
mod view;

use std::cmp::Reverse;
use std::collections::HashMap;

use rocsmith_base::diagnostic::Diagnostics;
use rocsmith_base::gpu::Processor;
use rocsmith_base::source::Source;
use rocsmith_base::text::counted;

use self::forks::Forks;
use self::gemm::{Gemm, Kind, Size};
use self::log::Call;
use crate::config::{self, Options};
use crate::instruction::is_generated_for;
use crate::kernel::Generator;
use crate::logic::check::more_at;
use crate::rules::{LEFT_OUT, MISSING};
use crate::types::{Activation, DataType, Dialect};

/// A config, and what went into it.
pub struct Draft {
    pub text: String,
    pub problems: usize,
    pub sizes: usize,
    /// The log's calls that the config covers.
    pub calls: u64,
    pub calls_left_out: u64,
    /// A warning for each reason why calls are left out.
    pub warnings: Diagnostics,
}

/// What the config is for.
#[derive(Clone, Copy)]
pub struct Setup {
    pub target: &'static Processor,
    pub dialect: Dialect,
}

/// The calls of one problem type.
struct Problem<'a> {
    kind: Kind,
    calls: Vec<&'a Call>,
    /// In order of their work.
    sizes: Vec<Work>,
    activations: Vec<Activation>,
    bias_types: Vec<DataType>,
}

/// The calls of one size.
struct Work {
    size: Size,
    calls: u64,
}

impl Work {
    fn flops(&self) -> f64 {
        2.0 * self.calls as f64
            * self.size.extents.iter().map(|&extent| extent as f64).product::<f64>()
    }
}

impl Problem<'_> {
    fn flops(&self) -> f64 {
        self.sizes.iter().map(Work::flops).sum()
    }
}

/// Whether configs can be drafted for a target.
pub fn is_drafted_for(target: &Processor) -> bool {
    is_generated_for(target.family) && target.isa().is_some()
}

/// Drafts a config, unless the log is damaged or has no call that a config can hold.
pub fn draft(log: &Source, setup: Setup) -> Result<Draft, Diagnostics> {
    let calls = log::calls(log)?;
    let mut left_out: Vec<(&Call, String)> = Vec::new();
    let mut gemms = Vec::new();
    for call in &calls {
        match Gemm::of(call, setup.target) {
            Ok(gemm) => gemms.push((call, gemm)),
            Err(reason) => left_out.push((call, reason)),
        }
    }
    let mut drafted = Vec::new();
    for problem in problems(gemms) {
        match forks_for(&problem, setup) {
            Ok(forks) => drafted.push((problem, forks)),
            Err(reason) => {
                left_out.extend(problem.calls.iter().map(|&call| (call, reason.clone())))
            }
        }
    }

    let mut warnings = warnings(log, &mut left_out);
    if drafted.is_empty() {
        let help =
            "run the application with HIPBLASLT_LOG_MASK=32 or 64, and save its log as UTF-8";
        let what = if calls.is_empty() { "hipBLASLt call" } else { "call that a config can hold" };
        warnings
            .push(MISSING.in_file(log.path(), format!("the log has no {what}")).with_help(help));
        return Err(warnings);
    }
    let calls_left_out = total(left_out.iter().map(|(call, _)| call.count));
    let sizes = || drafted.iter().flat_map(|(problem, _)| &problem.sizes);
    Ok(Draft {
        text: view::config(log.path(), &drafted, &warnings, setup),
        problems: drafted.len(),
        sizes: sizes().count(),
        calls: total(sizes().map(|work| work.calls)),
        calls_left_out,
        warnings,
    })
}

fn total(counts: impl Iterator<Item = u64>) -> u64 {
    counts.fold(0, u64::saturating_add)
}

/// The problem types, in order of their work.
fn problems(mut gemms: Vec<(&Call, Gemm)>) -> Vec<Problem<'_>> {
    // A size then has the leading dimensions of its most frequent call.
    gemms.sort_by_key(|(call, _)| Reverse(call.count));
    let mut problems: Vec<Problem<'_>> = Vec::new();
    let mut positions = HashMap::new();
    for (call, Gemm { kind, size, activation, bias_type }) in gemms {
        let index = problems.iter().position(|problem| problem.kind == kind).unwrap_or_else(|| {
            let (calls, sizes, activations, bias_types) = Default::default();
            problems.push(Problem { kind, calls, sizes, activations, bias_types });
            problems.len() - 1
        });
        let problem = &mut problems[index];
        problem.calls.push(call);
        let position = *positions.entry((index, size.extents)).or_insert_with(|| {
            problem.sizes.push(Work { size, calls: 0 });
            problem.sizes.len() - 1
        });
        problem.sizes[position].calls = problem.sizes[position].calls.saturating_add(call.count);
        add_once(&mut problem.activations, activation);
        add_once(&mut problem.bias_types, bias_type);
    }
    for problem in &mut problems {
        problem.sizes.sort_by(|a, b| b.flops().total_cmp(&a.flops()));
    }
    problems.sort_by(|a, b| b.flops().total_cmp(&a.flops()));
    problems
}

fn add_once<T: PartialEq>(list: &mut Vec<T>, item: Option<T>) {
    if let Some(item) = item.filter(|item| !list.contains(item)) {
        list.push(item);
    }
}

/// The config reader and the generator judge the problem type, so a draft passes where they do.
fn forks_for(problem: &Problem<'_>, setup: Setup) -> Result<Forks, String> {
    let mut found = Diagnostics::default();
    let trial = Source::new("draft", view::trial(problem, setup));
    let config = config::load(&trial, &Options::default(), &mut found).filter(|_| found.is_empty());
    let Some(config) = config else {
        let message = found.first().map_or("", |finding| &finding.message);
        return Err(message.split_once(": ").map_or(message, |(_path, reason)| reason).to_owned());
    };
    forks::choose(&Generator::new(&config, &config.groups[0], setup.target), &problem.sizes)
}

/// One for each reason, at the first call that has it.
fn warnings(log: &Source, left_out: &mut [(&Call, String)]) -> Diagnostics {
    left_out.sort_by(|a, b| (&a.1, a.0.span).cmp(&(&b.1, b.0.span)));
    let mut warnings = Diagnostics::default();
    for alike in left_out.chunk_by(|a, b| a.1 == b.1) {
        let (first, reason) = &alike[0];
        let calls = counted(total(alike.iter().map(|(call, _)| call.count)) as usize, "call");
        let mut warning =
            LEFT_OUT.at(log.first_line_of(first.span), format!("{calls} left out: {reason}"));
        if alike.len() > 1 {
            let lines = alike[1..].iter().map(|(call, _)| log.line_column(call.span.start).0);
            warning = warning.with_note(more_at(lines));
        }
        warnings.push(warning.with_excerpts());
    }
    warnings.sort();
    warnings
}
