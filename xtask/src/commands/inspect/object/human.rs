//! The report as tables.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io;

use rocsmith_amdgpu::decode::Category;
use rocsmith_amdgpu::facts::{KernelFacts, ObjectFacts};
use rocsmith_amdgpu::name::demangle;
use rocsmith_amdgpu::occupancy::SizeFrom;
use rocsmith_amdgpu::order::Order;
use rocsmith_amdgpu::spills::SpillSite;
use rocsmith_amdgpu::survey::Omissions;
use rocsmith_base::text::{counted, listed};

use super::super::shared::{known, printable, shown, source_line};
use super::super::table::{Fit, Table};
use super::{Args, Objects};
use crate::output;

const SITES_SHOWN: usize = 10;
const COLUMNS: [(&str, Fit); 11] = [
    ("VGPR", Fit::Keep),
    ("AGPR", Fit::Drop),
    ("Alloc", Fit::Drop),
    ("SGPR", Fit::Drop),
    ("Spills", Fit::Keep),
    ("LDS", Fit::Keep),
    ("Scratch", Fit::Keep),
    ("Wave", Fit::Drop),
    ("Occupancy", Fit::Keep),
    ("Instr", Fit::Drop),
    ("Matrix", Fit::Drop),
];

/// What a mark in a row means, and whether a kernel has it.
type Footnote = (&'static str, fn(&KernelFacts) -> bool);

const FOOTNOTES: [Footnote; 3] = [
    ("~ is not exact: some words could not be decoded.", is_inexact),
    ("+ is followed by the scratch instructions of called functions.", |kernel| {
        kernel.callee_scratch_instructions != Some(0)
    }),
    (
        "* assumes work-groups of 1024, since the kernel has no launch bound.\n  `--work-group-size` and `--dynamic-lds` give the real launch.",
        is_assumed,
    ),
];

/// What is told once, after all objects.
#[derive(Default)]
struct Totals {
    objects: usize,
    kernels: usize,
    has_sgpr_spills: bool,
    /// The instructions of each opcode, and the kernels that have it.
    opcodes: BTreeMap<String, (u64, usize)>,
    footnotes: [bool; FOOTNOTES.len()],
}

pub fn print(objects: &Objects) -> io::Result<Omissions> {
    let args = objects.args;
    let (mut totals, mut sorted, mut printed) = (Totals::default(), Vec::new(), Ok(()));
    let omissions = objects.each(&mut |object| {
        totals.add(&object);
        if args.sort.is_some() {
            sorted.push(object);
        } else if printed.is_ok() {
            printed = print_object(&object, args);
        }
    });
    printed?;
    match (&sorted[..], args.sort) {
        ([object], _) => print_object(object, args)?,
        ([_, _, ..], Some(order)) => print_together(&sorted, order, args)?,
        _ => {}
    }
    if totals.objects == 0 && omissions.failures.is_empty() {
        output::print("No kernel matches.")?;
    }
    if args.spills && totals.has_sgpr_spills {
        output::print(
            "Spills include SGPRs, which go to lanes of a VGPR and take no scratch instruction.",
        )?;
    }
    let (kernels, in_objects) = (totals.kernels, counted(totals.objects, "code object"));
    totals.print()?;
    if kernels > output::SCREEN_LINES && args.sort.is_none() && !args.histogram {
        output::status(format_args!(
            "{kernels} kernels in {in_objects}. `--target`, `--kernel` and `--spills` choose some, and `--sort` puts the worst first."
        ));
    }
    Ok(omissions)
}

impl Totals {
    fn add(&mut self, object: &ObjectFacts) {
        self.objects += 1;
        self.kernels += object.kernels.len();
        for kernel in &object.kernels {
            self.has_sgpr_spills |= kernel.sgpr_spills.is_some_and(|spills| spills > 0);
            for (is_needed, (_, has_mark)) in self.footnotes.iter_mut().zip(FOOTNOTES) {
                *is_needed |= has_mark(kernel);
            }
            for (opcode, &count) in kernel.opcodes.iter().flatten() {
                let (instructions, kernels) = self.opcodes.entry(opcode.clone()).or_default();
                *instructions += u64::from(count);
                *kernels += 1;
            }
        }
    }

    fn print(self) -> io::Result<()> {
        for (is_needed, (text, _)) in self.footnotes.into_iter().zip(FOOTNOTES) {
            if is_needed {
                output::print(text)?;
            }
        }
        if self.opcodes.is_empty() {
            return Ok(());
        }
        let mut opcodes = Vec::from_iter(self.opcodes);
        opcodes.sort_by_key(|&(_, counts)| Reverse(counts));
        let mut table =
            Table::new([("Count", Fit::Keep), ("Kernels", Fit::Keep), ("Opcode", Fit::Wrap)]);
        for (opcode, (instructions, kernels)) in opcodes {
            table.row([instructions.to_string(), kernels.to_string(), opcode]);
        }
        table.print()
    }
}

fn print_object(object: &ObjectFacts, args: &Args) -> io::Result<()> {
    let ObjectFacts { target, code_object_version: version, kernels, .. } = object;
    let (place, count) = (printable(&object.place()), counted(kernels.len(), "kernel"));
    output::print(format_args!("{place}: {target}, code object v{version}, {count}"))?;
    if !kernels.is_empty() {
        let mut table = Table::new(COLUMNS.into_iter().chain([("Kernel", Fit::Names)]));
        for kernel in kernels {
            table.row(cells(kernel).chain([shown(&kernel.demangled_name)]));
        }
        table.print()?;
    }
    for kernel in kernels {
        print_extras(kernel)?;
    }
    if args.symbols {
        print_symbols(object)?;
    }
    output::print("")
}

/// One table for the kernels of several objects.
fn print_together(objects: &[ObjectFacts], order: Order, args: &Args) -> io::Result<()> {
    let mut kernels = Vec::new();
    for object in objects {
        kernels.extend(object.kernels.iter().map(|kernel| (object, kernel)));
    }
    kernels.sort_by_key(|&(_, kernel)| order.key(kernel));
    output::print(format_args!(
        "{} in {}",
        counted(kernels.len(), "kernel"),
        counted(objects.len(), "code object")
    ))?;
    let has_targets = objects.iter().any(|object| object.target != objects[0].target);
    let has_files = objects.iter().any(|object| object.place() != objects[0].place());
    let mut columns = COLUMNS.to_vec();
    if has_targets {
        columns.push(("Target", Fit::Paths));
    }
    if has_files {
        columns.push(("File", Fit::Paths));
    }
    columns.push(("Kernel", Fit::Names));
    let mut table = Table::new(columns);
    for &(object, kernel) in &kernels {
        let mut row: Vec<String> = cells(kernel).collect();
        if has_targets {
            row.push(object.target.clone());
        }
        if has_files {
            row.push(printable(&object.place()));
        }
        row.push(shown(&kernel.demangled_name));
        table.row(row);
    }
    table.print()?;
    for (_, kernel) in kernels {
        print_extras(kernel)?;
    }
    for object in objects.iter().filter(|_| args.symbols) {
        output::print(format_args!("\n{}: {}", printable(&object.place()), object.target))?;
        print_symbols(object)?;
    }
    output::print("")
}

fn is_inexact(kernel: &KernelFacts) -> bool {
    kernel.instructions.is_some_and(|counts| !counts.exact)
}

fn is_assumed(kernel: &KernelFacts) -> bool {
    kernel.occupancy.is_some() && kernel.work_group_size_from == Some(SizeFrom::Assumed)
}

/// One for each of [`COLUMNS`].
fn cells(kernel: &KernelFacts) -> impl Iterator<Item = String> {
    let mut spills = known(kernel.spills());
    if kernel.callee_scratch_instructions != Some(0) {
        spills += &format!("+{}", known(kernel.callee_scratch_instructions));
    }
    let assumed = if is_assumed(kernel) { "*" } else { "" };
    let occupancy = kernel.occupancy.zip(kernel.occupancy_limiter);
    let inexact = if is_inexact(kernel) { "~" } else { "" };
    [
        known(kernel.vgprs),
        known(kernel.agprs),
        known(kernel.allocated_vgprs),
        known(kernel.sgprs),
        spills,
        known(kernel.lds_bytes),
        if kernel.dynamic_stack { "unbounded".to_owned() } else { known(kernel.scratch_bytes) },
        known(kernel.wave_size),
        known(occupancy.map(|(waves, limiter)| format!("{waves}{assumed} ({limiter})"))),
        known(kernel.instructions.map(|counts| format!("{inexact}{}", counts.total))),
        known(kernel.instructions.map(|counts| counts.get(Category::Matrix))),
    ]
    .into_iter()
}

fn print_extras(kernel: &KernelFacts) -> io::Result<()> {
    if output::is_verbose() {
        output::print(details(kernel))?;
    }
    let Some(sites) = kernel.spill_sites.as_ref().filter(|sites| !sites.is_empty()) else {
        return Ok(());
    };
    output::print(format_args!("\nScratch instructions of {}:", shown(&kernel.demangled_name)))?;
    let most = if output::is_verbose() { sites.len() } else { SITES_SHOWN };
    site_table(&sites[..most.min(sites.len())]).print()?;
    if sites.len() > most {
        output::print(format_args!("`--verbose` shows {} more.", sites.len() - most))?;
    }
    if sites.iter().all(|site| site.source.is_none()) {
        output::print("Compile with -g or -gline-tables-only to get source lines.")?;
    }
    Ok(())
}

fn site_table(sites: &[SpillSite]) -> Table {
    let columns = [
        ("Count", Fit::Keep),
        ("Loop", Fit::Keep),
        ("Address", Fit::Keep),
        ("In", Fit::Names),
        ("Source", Fit::Wrap),
    ];
    let mut table = Table::new(columns);
    for site in sites {
        table.row([
            site.instructions.to_string(),
            site.innermost_loop
                .map_or("none".to_owned(), |header| format!("B{header}, depth {}", site.depth)),
            format!("{:#x}", site.address),
            site.function.as_deref().map_or("the kernel".to_owned(), shown),
            known(site.source.as_ref().map(source_line)),
        ]);
    }
    table
}

fn details(kernel: &KernelFacts) -> String {
    let mut lines = vec![
        format!("\n{}", printable(&kernel.demangled_name)),
        format!("symbol: {}", printable(&kernel.name)),
        format!("spills: {} VGPR, {} SGPR", known(kernel.vgpr_spills), known(kernel.sgpr_spills)),
        format!("work-group size: {}", known(kernel.work_group_size)),
        format!("instructions: {}", known(kernel.instructions)),
    ];
    lines.extend(
        kernel.calls.iter().map(|function| format!("calls: {}", printable(&demangle(function)))),
    );
    lines.push(format!("arguments: {} bytes", known(kernel.kernarg_bytes)));
    for argument in &kernel.arguments {
        let traits = [Some(&argument.kind), argument.value_type.as_ref(), argument.name.as_ref()];
        let traits = listed(traits.into_iter().flatten());
        lines.push(printable(&format!("{:>6} +{:<3} {traits}", argument.offset, argument.size)));
    }
    lines.join("\n  ")
}

fn print_symbols(object: &ObjectFacts) -> io::Result<()> {
    let mut symbols = Table::new([
        ("Address", Fit::Keep),
        ("Size", Fit::Keep),
        ("Kind", Fit::Keep),
        ("Symbol", Fit::Wrap),
    ]);
    for symbol in &object.symbols {
        let address = format!("{:#x}", symbol.address);
        symbols.row([
            address,
            symbol.size.to_string(),
            symbol.kind.to_owned(),
            printable(&symbol.name),
        ]);
    }
    output::print("")?;
    symbols.print()?;
    if object.relocations.is_empty() {
        return Ok(());
    }
    let mut relocations =
        Table::new([("Offset", Fit::Keep), ("Relocation", Fit::Keep), ("To", Fit::Wrap)]);
    for entry in &object.relocations {
        let to = format!("{}{:+}", printable(&entry.symbol), entry.addend);
        relocations.row([format!("{:#x}", entry.offset), entry.kind.clone(), to]);
    }
    output::print("")?;
    relocations.print()
}
