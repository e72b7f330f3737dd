//! `inspect object`: every kernel's resources and instruction mix.

mod human;
mod json;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser as _};
use rocsmith_amdgpu::container::Found;
use rocsmith_amdgpu::facts::{KernelFacts, ObjectFacts, Options};
use rocsmith_amdgpu::order::Order;
use rocsmith_amdgpu::survey::{Omissions, Survey};

use super::shared::{LaunchArgs, SelectionArgs, Timeout, conclude, suggest_kernels};
use crate::context::{Context, Format};
use crate::output;

/// List kernels with their registers, spills, LDS, occupancy and instruction counts
#[derive(clap::Args)]
#[command(
    after_help = "`--verbose` adds whole names, arguments and every category, which JSON always has.\n\nExample:\n  rocsmith inspect object build/ --target gfx942 --spills --sort vgprs"
)]
pub struct Args {
    /// Code objects, bundles, libraries, archives, or folders of them
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    selection: SelectionArgs,
    /// Only kernels with this mangled, demangled or bare name, or that match this glob
    #[arg(long, short)]
    kernel: Option<String>,
    /// Only kernels that spill, themselves or in a function, with the lines and loops that do
    #[arg(long)]
    spills: bool,
    /// Order the kernels of all objects, the worst first [default: as in the files]
    #[arg(long, value_name = "BY")]
    #[arg(value_parser = PossibleValuesParser::new(Order::NAMES).try_map(Order::named))]
    sort: Option<Order>,
    /// Also count each opcode
    #[arg(long)]
    histogram: bool,
    /// Also show symbols and relocations (JSON always has them)
    #[arg(long)]
    symbols: bool,
    #[command(flatten)]
    launch: LaunchArgs,
    #[command(flatten)]
    timeout: Timeout,
}

pub fn run(context: &Context, args: &Args) -> Result<ExitCode> {
    let format = context.format(&[])?;
    let survey = args.selection.survey(args.kernel.as_deref(), args.timeout.deadline());
    let options = Options {
        launch: args.launch.get(),
        symbols: args.symbols || format == Format::Json,
        histogram: args.histogram,
        spill_sites: args.spills,
    };
    let objects = Objects { args, survey, options };
    let omissions =
        if format == Format::Json { json::print(&objects)? } else { human::print(&objects)? };
    Ok(conclude(&omissions))
}

/// The objects that the flags select, which are read as they are printed.
struct Objects<'a> {
    args: &'a Args,
    survey: Survey,
    options: Options,
}

impl Objects<'_> {
    /// Hands over each object in turn. Sorted ones come in the order of their worst kernels.
    fn each(&self, take: &mut dyn FnMut(ObjectFacts)) -> Omissions {
        let Some(order) = self.args.sort else { return self.each_as_read(take) };
        let mut objects = Vec::new();
        let omissions = self.each_as_read(&mut |object| objects.push(object));
        for object in &mut objects {
            object.kernels.sort_by(|a, b| order.key(a).cmp(&order.key(b)));
        }
        objects.sort_by(|a, b| {
            let [a, b] = [a, b].map(|object| {
                (object.kernels.is_empty(), object.kernels.first().map(|one| order.key(one)))
            });
            a.cmp(&b)
        });
        for object in objects {
            take(object);
        }
        omissions
    }

    fn each_as_read(&self, take: &mut dyn FnMut(ObjectFacts)) -> Omissions {
        let (mut omissions, mut warnings, mut has_any) =
            (Omissions::default(), BTreeSet::new(), false);
        let facts = |found: Found| Ok(ObjectFacts::of(&found, &self.survey, self.options));
        for path in &self.args.paths {
            omissions.absorb(self.survey.stream(path, &facts, &mut |mut object| {
                has_any = true;
                warnings.extend(object.warning.clone());
                if self.args.spills {
                    object.kernels.retain(KernelFacts::may_spill);
                }
                if !self.args.spills || !object.kernels.is_empty() {
                    take(object);
                }
            }));
        }
        for warning in warnings {
            output::warning(warning);
        }
        if !has_any {
            suggest_kernels(&self.survey, &omissions);
        }
        omissions
    }
}
