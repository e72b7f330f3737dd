//! `inspect object`: every kernel's resources and instruction mix.

use std::cmp::Reverse;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use rocsmith_amdgpu::container::Found;
use rocsmith_amdgpu::decode::Category;
use rocsmith_amdgpu::facts::{KernelFacts, ObjectFacts, survey};
use rocsmith_amdgpu::kernel::is_named;
use rocsmith_base::text::counted;
use serde::Serialize;

use super::shared::{SelectionArgs, Timeout, conclude, known, printable};
use crate::context::{Context, Format};
use crate::output;

const NAME_WIDTH: usize = 90;

/// List kernels with their registers, spills, LDS, occupancy and instruction counts
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  rocsmith inspect object build/ --target gfx942 --spills --sort vgprs"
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
    /// Only kernels that spill or, where that is not recorded, use scratch memory
    #[arg(long)]
    spills: bool,
    /// Order each object's kernels, the worst first [default: as in the file]
    #[arg(long, value_name = "BY")]
    sort: Option<Order>,
    /// Also show whole names, arguments and every category (JSON always has them)
    #[arg(long, short)]
    verbose: bool,
    /// Also show symbols and relocations (JSON always has them)
    #[arg(long)]
    symbols: bool,
    #[command(flatten)]
    timeout: Timeout,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Order {
    Name,
    Vgprs,
    Agprs,
    Sgprs,
    Spills,
    Lds,
    Scratch,
    Occupancy,
    Instructions,
}

pub fn run(context: &Context, args: &Args) -> Result<ExitCode> {
    #[derive(Serialize)]
    struct Report {
        objects: Vec<ObjectFacts>,
        errors: Vec<String>,
    }
    let format = context.format(&[])?;
    let (mut objects, mut failures) = (Vec::new(), Vec::new());
    for path in &args.paths {
        let (found, failed) =
            survey(path, &args.selection.get(), output::progress, &|found: Found| {
                Ok(narrowed(ObjectFacts::of(&found, &args.timeout.deadline()), args))
            });
        objects.extend(found);
        failures.extend(failed);
    }
    let (is_filtered, any) = (args.spills || args.kernel.is_some(), !objects.is_empty());
    objects.retain(|object| !is_filtered || !object.kernels.is_empty());
    let warnings: std::collections::BTreeSet<_> =
        objects.iter().filter_map(|object| object.warning.as_ref()).collect();
    for warning in warnings {
        output::warning(warning);
    }
    match format {
        Format::Json => output::json(&Report {
            objects,
            errors: failures.iter().map(|error| format!("{error:#}")).collect(),
        })?,
        _ if objects.is_empty() && any => output::print("No kernel matches.")?,
        _ => objects.iter().try_for_each(|object| output::print(human(object, args)))?,
    }
    Ok(conclude(&failures))
}

fn narrowed(mut object: ObjectFacts, args: &Args) -> ObjectFacts {
    object.kernels.retain(|kernel| {
        args.kernel
            .as_ref()
            .is_none_or(|wanted| is_named(wanted, &kernel.name, &kernel.demangled_name))
            && (!args.spills
                || kernel.spills().or(kernel.scratch_bytes).is_some_and(|amount| amount > 0))
    });
    let Some(order) = args.sort else { return object };
    object.kernels.sort_by(|a, b| a.demangled_name.cmp(&b.demangled_name));
    object.kernels.sort_by_key(|kernel| {
        Reverse(match order {
            Order::Name => None,
            Order::Vgprs => kernel.vgprs,
            Order::Agprs => kernel.agprs,
            Order::Sgprs => kernel.sgprs,
            Order::Spills => kernel.spills(),
            Order::Lds => kernel.lds_bytes,
            Order::Scratch => kernel.scratch_bytes,
            Order::Occupancy => kernel.occupancy.map(|waves| u32::MAX - waves),
            Order::Instructions => kernel.instructions.map(|counts| counts.total),
        })
    });
    object
}

fn human(object: &ObjectFacts, args: &Args) -> String {
    let ObjectFacts { target, code_object_version: version, kernels, .. } = object;
    let mut parts = vec![format!(
        "{}: {target}, code object v{version}, {}",
        printable(&object.place()),
        counted(kernels.len(), "kernel")
    )];
    let heading = [
        "VGPR",
        "AGPR",
        "Alloc",
        "SGPR",
        "Spills",
        "LDS",
        "Scratch",
        "Wave",
        "Occupancy",
        "Instr",
        "Matrix",
        "Kernel",
    ];
    if !kernels.is_empty() {
        parts.push(output::table(heading, kernels.iter().map(row)));
    }
    if kernels.iter().any(|kernel| kernel.instructions.is_some_and(|counts| !counts.exact)) {
        parts.push("A count with ~ is not exact: some words could not be decoded.".to_owned());
    }
    parts.extend(kernels.iter().filter(|_| args.verbose).map(details));
    if args.symbols {
        let symbols = object.symbols.iter().map(|symbol| {
            vec![
                format!("{:#x}", symbol.address),
                symbol.size.to_string(),
                symbol.kind.to_owned(),
                printable(&symbol.name),
            ]
        });
        parts.push(format!("\n{}", output::table(["Address", "Size", "Kind", "Symbol"], symbols)));
        let relocations = object.relocations.iter().map(|entry| {
            vec![
                format!("{:#x}", entry.offset),
                entry.kind.clone(),
                format!("{}{:+}", printable(&entry.symbol), entry.addend),
            ]
        });
        if !object.relocations.is_empty() {
            parts.push(format!("\n{}", output::table(["Offset", "Relocation", "To"], relocations)));
        }
    }
    parts.join("\n") + "\n"
}

fn row(kernel: &KernelFacts) -> Vec<String> {
    let numbers = [
        kernel.vgprs,
        kernel.agprs,
        kernel.allocated_vgprs,
        kernel.sgprs,
        kernel.spills(),
        kernel.lds_bytes,
        kernel.scratch_bytes,
        kernel.wave_size,
    ];
    let occupancy = kernel
        .occupancy
        .zip(kernel.occupancy_limiter)
        .map(|(waves, limiter)| format!("{waves} ({limiter})"));
    let total = kernel
        .instructions
        .map(|counts| format!("{}{}", if counts.exact { "" } else { "~" }, counts.total));
    let matrix = kernel.instructions.map(|counts| counts.get(Category::Matrix));
    let name = kernel.demangled_name.trim_start_matches("void ");
    let cut = name.floor_char_boundary(NAME_WIDTH);
    let name = printable(&name[..cut]) + if cut < name.len() { "..." } else { "" };
    numbers
        .into_iter()
        .map(known)
        .chain([known(occupancy), known(total), known(matrix), name])
        .collect()
}

fn details(kernel: &KernelFacts) -> String {
    let mut lines = vec![
        format!("\n{}", printable(&kernel.demangled_name)),
        format!("symbol: {}", printable(&kernel.name)),
        format!("spills: {} VGPR, {} SGPR", known(kernel.vgpr_spills), known(kernel.sgpr_spills)),
        format!("instructions: {}", known(kernel.instructions)),
        format!("arguments: {} bytes", known(kernel.kernarg_bytes)),
    ];
    lines.extend(kernel.arguments.iter().map(|argument| {
        let traits = [Some(&argument.kind), argument.value_type.as_ref(), argument.name.as_ref()]
            .into_iter()
            .flatten();
        printable(&format!(
            "{:>6} +{:<3} {}",
            argument.offset,
            argument.size,
            rocsmith_base::text::listed(traits)
        ))
    }));
    lines.join("\n  ")
}
