//! What `inspect object` reports, as owned data. An unknown value is `None`, never zero.

use std::hash::Hasher as _;

use anyhow::Result;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use twox_hash::XxHash64;

use crate::calls::visit_kernels;
use crate::code_object::Kernel;
use crate::container::Found;
use crate::decode::{Category, Counts};
use crate::image::{Relocation, Symbol};
use crate::machine::Machine;
use crate::metadata::Argument;
use crate::name::demangle;
use crate::occupancy::{Launch, Limiter, SizeFrom};
use crate::opcodes::{Counter, Histogram};
use crate::routine::{Detail, Routine};
use crate::source::DebugInfo;
use crate::spills::{self, SpillSite};
use crate::survey::Survey;

/// The facts that cost extra, and what the occupancy is worked out for.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Options {
    pub launch: Launch,
    pub symbols: bool,
    pub histogram: bool,
    pub spill_sites: bool,
}

/// The facts of one code object.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ObjectFacts {
    pub path: String,
    pub member: Option<String>,
    pub target: String,
    pub code_object_version: u8,
    pub relocatable: bool,
    pub bytes: usize,
    /// Why there are no instruction counts, if there are none.
    pub warning: Option<String>,
    pub kernels: Vec<KernelFacts>,
    #[serde(skip_deserializing)]
    pub symbols: Vec<SymbolFacts>,
    #[serde(skip_deserializing)]
    pub relocations: Vec<RelocationFacts>,
}

/// The facts of one kernel.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct KernelFacts {
    pub name: String,
    pub demangled_name: String,
    pub address: Option<u64>,
    pub vgprs: Option<u32>,
    pub agprs: Option<u32>,
    pub sgprs: Option<u32>,
    pub allocated_vgprs: Option<u32>,
    pub first_agpr: Option<u32>,
    pub vgpr_spills: Option<u32>,
    pub sgpr_spills: Option<u32>,
    pub lds_bytes: Option<u32>,
    pub scratch_bytes: Option<u32>,
    /// If so, `scratchBytes` is only the least that it needs.
    #[serde(default)]
    pub dynamic_stack: bool,
    /// In the functions that it calls, whose spills no metadata counts.
    pub callee_scratch_instructions: Option<u32>,
    pub wave_size: Option<u32>,
    /// The size that the occupancy is for.
    pub work_group_size: Option<u32>,
    pub work_group_size_from: Option<SizeFrom>,
    pub kernarg_bytes: Option<u32>,
    pub preloads_arguments: Option<bool>,
    pub occupancy: Option<u32>,
    pub occupancy_limiter: Option<Limiter>,
    pub instructions: Option<Counts>,
    /// Of its code and that of its callees, whatever their place in the file.
    pub code_hash: Option<String>,
    /// The device functions that it can call, directly or not.
    #[serde(default)]
    pub calls: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub opcodes: Option<Histogram>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub spill_sites: Option<Vec<SpillSite>>,
    pub arguments: Vec<Argument>,
}

/// The facts of one symbol.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct SymbolFacts {
    pub name: String,
    pub kind: &'static str,
    pub section: usize,
    pub address: u64,
    pub size: u64,
}

/// The facts of one relocation.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct RelocationFacts {
    pub offset: u64,
    pub kind: String,
    pub symbol: String,
    pub addend: i64,
}

/// By number. 12 is not assigned.
const RELOCATION_KINDS: [&str; 15] = [
    "NONE",
    "ABS32_LO",
    "ABS32_HI",
    "ABS64",
    "REL32",
    "REL64",
    "ABS32",
    "GOTPCREL",
    "GOTPCREL32_LO",
    "GOTPCREL32_HI",
    "REL32_LO",
    "REL32_HI",
    "12",
    "RELATIVE64",
    "REL16",
];

impl ObjectFacts {
    /// Without a working LLVM, a processor that needs one has only the facts that need no decoding.
    pub fn of(found: &Found, survey: &Survey, options: Options) -> Self {
        let (object, wanted) = (&found.object, survey.kernels(found));
        let mut kernels: Vec<KernelFacts> =
            wanted.iter().map(|kernel| KernelFacts::of(found, kernel, options.launch)).collect();
        let outcome = add_code_facts(&mut kernels, found, &wanted, survey, options);
        let (symbols, relocations) = match options.symbols {
            true => (&object.symbols[..], &object.relocations[..]),
            false => Default::default(),
        };
        Self {
            path: found.path.to_string_lossy().into_owned(),
            member: found.member.map(str::to_owned),
            target: object.target.clone(),
            code_object_version: object.version,
            relocatable: object.is_relocatable,
            bytes: found.bytes.len(),
            warning: outcome.err().map(|error| format!("instructions were not counted: {error:#}")),
            kernels,
            symbols: symbols
                .iter()
                .filter(|symbol| !symbol.name.is_empty())
                .map(SymbolFacts::of)
                .collect(),
            relocations: relocations.iter().map(RelocationFacts::of).collect(),
        }
    }

    /// The file, and the part of it if it has several.
    pub fn place(&self) -> String {
        place(&self.path, self.member.as_deref())
    }
}

/// `libfoo.a(bar.o)`
pub fn place(path: &str, member: Option<&str>) -> String {
    member.map_or(path.to_owned(), |member| format!("{path}({member})"))
}

/// Fills in what only the instructions tell. `facts` has an entry for each of `kernels`.
fn add_code_facts(
    facts: &mut [KernelFacts],
    found: &Found,
    kernels: &[&Kernel],
    survey: &Survey,
    options: Options,
) -> Result<()> {
    let has_sites = options.spill_sites && kernels.iter().any(|kernel| kernel.uses_scratch());
    let debug_info = if has_sites { DebugInfo::of(found)? } else { None };
    let lines = debug_info.as_ref().map(DebugInfo::lines).transpose()?;
    let mut counter = Counter::new(Machine::of(found), &survey.deadline);
    let detail = if options.histogram { Detail::Opcodes } else { Detail::Kinds };
    visit_kernels(found, kernels, detail, &survey.deadline, |index, own, callees| {
        let facts = &mut facts[index];
        facts.add_code(own, callees);
        facts.opcodes = options.histogram.then(|| counter.histogram(own));
        if options.spill_sites && facts.uses_scratch() {
            facts.spill_sites = Some(spills::sites(own, callees, lines.as_ref())?);
        }
        Ok(())
    })
}

impl KernelFacts {
    fn of(found: &Found, kernel: &Kernel, launch: Launch) -> Self {
        let Kernel { claims, allocated, code, .. } = kernel;
        let processor = found.object.processor;
        let occupancy = processor.and_then(|processor| kernel.occupancy_at(processor, launch));
        let (work_group_size, work_group_size_from) = launch.work_group_size(claims).unzip();
        let has_nothing_to_call =
            found.object.functions.is_empty() && found.object.unnamed_code.is_empty();
        Self {
            name: kernel.name().to_owned(),
            demangled_name: demangle(kernel.name()),
            address: code.map(|code| code.address),
            vgprs: claims.vgprs,
            agprs: claims.agprs,
            sgprs: claims.sgprs,
            allocated_vgprs: allocated.and_then(|allocated| allocated.vgprs),
            first_agpr: allocated.and_then(|allocated| allocated.first_agpr),
            vgpr_spills: claims.vgpr_spills,
            sgpr_spills: claims.sgpr_spills,
            lds_bytes: kernel.lds_bytes(),
            scratch_bytes: kernel.scratch_bytes(),
            dynamic_stack: kernel.has_dynamic_stack(),
            callee_scratch_instructions: (has_nothing_to_call || !kernel.uses_scratch())
                .then_some(0),
            wave_size: allocated.map(|allocated| allocated.wave_size).or(claims.wave_size),
            work_group_size,
            work_group_size_from,
            kernarg_bytes: claims.kernarg_bytes,
            preloads_arguments: allocated.map(|allocated| allocated.preloads_arguments),
            occupancy: occupancy.map(|occupancy| occupancy.waves),
            occupancy_limiter: occupancy.map(|occupancy| occupancy.limiter),
            instructions: None,
            code_hash: None,
            calls: Vec::new(),
            opcodes: None,
            spill_sites: None,
            arguments: claims.arguments.clone(),
        }
    }

    fn add_code(&mut self, own: &Routine, callees: &[&Routine]) {
        let mut hash = XxHash64::with_seed(own.hash());
        let mut scratch = 0;
        for callee in callees {
            hash.write(&callee.hash().to_le_bytes());
            scratch += callee.counts().get(Category::Scratch);
            self.calls.push(callee.body.name.clone());
        }
        self.instructions = Some(own.counts());
        self.code_hash = Some(format!("{:016x}", hash.finish()));
        self.callee_scratch_instructions = Some(scratch);
    }

    /// The spills of both kinds of register, in its own code.
    pub fn spills(&self) -> Option<u32> {
        [self.vgpr_spills, self.sgpr_spills].into_iter().flatten().reduce(u32::saturating_add)
    }

    pub fn uses_scratch(&self) -> bool {
        self.dynamic_stack || self.scratch_bytes.is_some_and(|bytes| bytes > 0)
    }

    /// Scratch memory stands in for the spills that nothing counts: those of assembled kernels, of
    /// called functions, and of functions that are called through a pointer.
    pub fn may_spill(&self) -> bool {
        self.spills().map_or(self.uses_scratch(), |spills| spills > 0)
            || self.callee_scratch_instructions != Some(0)
            || self.dynamic_stack
    }
}

impl SymbolFacts {
    fn of(symbol: &Symbol) -> Self {
        let kind = match symbol {
            _ if symbol.is_function => "function",
            _ if symbol.is_label() => "label",
            _ => "data",
        };
        let &Symbol { name, section, address, size, .. } = symbol;
        Self { name: name.to_owned(), kind, section, address, size }
    }
}

impl RelocationFacts {
    fn of(relocation: &Relocation) -> Self {
        let kind = RELOCATION_KINDS
            .get(relocation.kind as usize)
            .map_or(relocation.kind.to_string(), |&name| name.to_owned());
        Self {
            offset: relocation.offset,
            kind: format!("R_AMDGPU_{kind}"),
            symbol: relocation.symbol.to_string(),
            addend: relocation.addend,
        }
    }
}
