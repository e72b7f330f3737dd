//! `bench plan`: what a run would build and why it would reject the rest, with no compiler.

use std::collections::{BTreeMap, BTreeSet};
use std::process::ExitCode;

use anyhow::Result;
use rocsmith_base::diagnostic::Diagnostics;
use rocsmith_base::text::{counted, listed};
use rocsmith_runner::input::{Input, Writer};
use rocsmith_runner::permutation::Permutation;
use rocsmith_system::Usage;
use rocsmith_tuning::config::Group;
use rocsmith_tuning::geometry::Geometry;
use rocsmith_tuning::kernel::Generator;
use rocsmith_tuning::rules::NO_KERNEL;
use rocsmith_tuning::space::Space;
use rocsmith_tuning::survey::{self, Survey};
use serde::Serialize;

use super::input::InputArgs;
use crate::context::{Context, Format};
use crate::output;

const SIZES_SHOWN: usize = 4;

/// Count each group's sizes, permutations and kernels, and say why the others are rejected
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  rocsmith bench plan configs/tuning/hgemm.yaml --gpu-targets gfx942"
)]
pub struct Args {
    #[command(flatten)]
    input: InputArgs,
    /// Show what becomes of permutation N of each group, counting from 0
    #[arg(long, value_name = "N")]
    explain: Option<u128>,
    /// Only this entry of BenchmarkProblems, counting from 0
    #[arg(long, value_name = "N")]
    problem: Option<usize>,
    /// Only this size group of an entry, counting from 0
    #[arg(long, value_name = "N")]
    group: Option<usize>,
}

#[derive(Serialize)]
struct Plan {
    dialect: u8,
    groups: Vec<GroupPlan>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct GroupPlan {
    problem: usize,
    group: usize,
    target: &'static str,
    problem_type: String,
    size_count: usize,
    first_sizes: Vec<Vec<u32>>,
    /// Whether a solution pool stands in for the forks.
    pooled: bool,
    permutations: u128,
    /// Whether `valid` and `rejected` are scaled up from a sample. If so, `kernels` is null. It is
    /// null for Tensile too, and `valid` is then the most that there can be.
    estimated: bool,
    valid: u128,
    kernels: Option<usize>,
    rejected: BTreeMap<String, u128>,
    examples: BTreeMap<String, Permutation>,
    /// The parameters that the config sets and that change nothing.
    no_effect: BTreeSet<&'static str>,
    custom_kernels: Vec<String>,
    notes: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    explained: Option<Permutation>,
}

pub fn run(context: &Context, args: &Args) -> Result<ExitCode> {
    let format = context.format(&[])?;
    let input = args.input.load(args.input.writer_to_plan_for()?)?;
    let is_chosen = |group: &&Group| {
        args.problem.is_none_or(|problem| problem == group.problem)
            && args.group.is_none_or(|wanted| wanted == group.index)
    };
    let mut groups = Vec::new();
    let mut faults = Diagnostics::default();
    for target in &input.targets {
        for group in input.config.groups.iter().filter(is_chosen) {
            let generator = Generator::new(&input.config, group, target.processor);
            groups.push(plan(&input, group, &generator, args.explain, &mut faults)?);
        }
    }
    if groups.is_empty() && (args.problem.is_some() || args.group.is_some()) {
        return Err(
            Usage("the config has no such group; leave out the flag to list them".into()).into()
        );
    }
    if let Some(index) =
        args.explain.filter(|_| groups.iter().all(|group| group.explained.is_none()))
    {
        let most = groups.iter().map(|group| group.permutations).max().unwrap_or(0);
        return Err(Usage(format!(
            "there is no permutation {index}: the largest group has {most}"
        ))
        .into());
    }
    output::diagnostics(&faults);
    if format == Format::Json {
        output::json(&Plan { dialect: input.config.dialect.number(), groups })?;
    } else {
        output::print(
            groups.iter().map(GroupPlan::describe).collect::<Vec<_>>().join("\n").trim_end(),
        )?;
    }
    Ok(output::exit_code(faults.is_empty()))
}

fn plan(
    input: &Input,
    group: &Group,
    generator: &Generator,
    explain: Option<u128>,
    faults: &mut Diagnostics,
) -> Result<GroupPlan> {
    let forks = input.forks(group, generator);
    let space = Space::new(&forks, generator.dialect);
    let is_for_tensile = matches!(input.writer, Writer::Tensile(_));
    let survey = if is_for_tensile {
        Survey { valid: space.count(), ..Survey::default() }
    } else if input.config.search.is_some() || explain.is_some() {
        Survey::take_quickly(&space, generator)
    } else {
        survey::require_listable(group, &space)?;
        Survey::take(&space, generator)
    };
    let (mut custom_kernels, mut absent) = (Vec::new(), 0);
    for kernel in input.custom_kernels(group, generator) {
        match kernel {
            Ok((kernel, _)) => custom_kernels.push(kernel.launch.entry),
            // A plan is often made away from the kernels, so only those at hand can be at fault.
            Err(found) if found.iter().all(|finding| finding.rule == &NO_KERNEL) => absent += 1,
            Err(found) => faults.extend(found),
        }
    }
    let absent = (absent > 0).then(|| {
        format!(
            "{} not found; `bench run` needs `--custom-kernels DIR`",
            counted(absent, "custom kernel")
        )
    });
    let rejected = survey.rejected.values();
    let example = |index| {
        let of = if is_for_tensile { Permutation::unjudged } else { Permutation::of };
        of(&space, generator, index)
    };
    Ok(GroupPlan {
        problem: group.problem,
        group: group.index,
        target: generator.processor.name,
        problem_type: generator.problem.name(input.dialect()),
        size_count: group.sizes.count(),
        first_sizes: group
            .all_sizes()
            .take(SIZES_SHOWN)
            .map(|size| size.to_list(&generator.problem))
            .collect(),
        pooled: input.is_pooled(generator),
        permutations: space.count(),
        estimated: survey.kernels.is_none() && !is_for_tensile,
        valid: survey.valid,
        kernels: survey.kernels,
        rejected: rejected
            .clone()
            .map(|rejection| (rejection.example.key(), rejection.count))
            .collect(),
        examples: rejected
            .map(|rejection| (rejection.example.key(), example(rejection.example_index)))
            .collect(),
        no_effect: input.idle_parameters(group, generator),
        custom_kernels,
        notes: generator.dialect_advice().into_iter().chain(absent).collect(),
        explained: explain.filter(|&index| index < space.count()).map(example),
    })
}

impl GroupPlan {
    fn describe(&self) -> String {
        let Self { problem, group, problem_type, target, permutations, valid, .. } = self;
        let mut text = format!("Problem {problem}, group {group}: {problem_type} on {target}\n");
        let mut line = |line: std::fmt::Arguments<'_>| text += &format!("  {line}\n");
        let sizes =
            listed(self.first_sizes.iter().map(|size| format!("{:?}", &size[..size.len() - 4])));
        let more = if self.size_count > SIZES_SHOWN { ", …" } else { "" };
        line(format_args!("{}: {sizes}{more}", counted(self.size_count, "size")));
        let what = match (self.pooled, permutations) {
            (true, 1) => "solution of the pool",
            (true, _) => "solutions of the pool",
            (false, 1) => "permutation",
            (false, _) => "permutations",
        };
        match self.kernels {
            Some(kernels) => line(format_args!(
                "{permutations} {what}, {valid} valid, {}",
                counted(kernels, "distinct kernel")
            )),
            None if !self.estimated => {
                line(format_args!("{permutations} {what}, which Tensile judges in `bench run`"))
            }
            None => line(format_args!(
                "{permutations} {what}, about {valid} valid (estimated from a sample)"
            )),
        }
        for (reason, count) in &self.rejected {
            line(format_args!("{count} rejected as {reason}"));
            line(format_args!("    such as {}", self.examples[reason].summary()));
        }
        if !self.custom_kernels.is_empty() {
            line(format_args!("custom kernels: {}", listed(&self.custom_kernels)));
        }
        if !self.no_effect.is_empty() {
            line(format_args!("no effect: {}", listed(&self.no_effect)));
        }
        for note in &self.notes {
            line(format_args!("note: {note}"));
        }
        if let Some(explained) = &self.explained {
            let Geometry { macro_tile: [m, n], wave_tile, waves, work_group, threads, .. } =
                explained.geometry;
            line(format_args!("{}", explained.summary()));
            line(format_args!(
                "    tile {m}x{n}, wave tile {wave_tile:?}, waves {waves:?}, work-group {work_group:?} of {threads} threads"
            ));
            if let Some(name) = &explained.name {
                line(format_args!("    {name}"));
            }
            for (name, value) in explained.resolved.iter().flatten() {
                line(format_args!("    {name}: {value}"));
            }
        }
        text
    }
}
