//! What `inspect object` reports, as owned data. An unknown value is `None`, never zero.

use std::path::{Path, PathBuf};

use anyhow::Result;
use rayon::prelude::*;
use rocsmith_system::{Progress, walk};
use serde::Serialize;

use crate::code_object::Kernel;
use crate::container::{self, Found, MAX_CONTAINER_BYTES, Scan, Selection};
use crate::deadline::Deadline;
use crate::decode::Counts;
use crate::kernel::demangle;
use crate::machine::{Body, Machine};
use crate::metadata::Argument;
use crate::occupancy::Limiter;

/// The facts of one code object.
#[derive(Clone, Debug, Serialize)]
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
    pub symbols: Vec<SymbolFacts>,
    pub relocations: Vec<RelocationFacts>,
}

/// The facts of one kernel.
#[derive(Clone, Debug, Serialize)]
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
    pub wave_size: Option<u32>,
    pub work_group_size: Option<u32>,
    pub kernarg_bytes: Option<u32>,
    pub preloads_arguments: Option<bool>,
    pub occupancy: Option<u32>,
    pub occupancy_limiter: Option<Limiter>,
    pub instructions: Option<Counts>,
    pub arguments: Vec<Argument>,
}

/// The facts of one symbol.
#[derive(Clone, Debug, Serialize)]
pub struct SymbolFacts {
    pub name: String,
    pub kind: &'static str,
    pub section: usize,
    pub address: u64,
    pub size: u64,
}

/// The facts of one relocation.
#[derive(Clone, Debug, Serialize)]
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
    /// Without a working LLVM, a processor that needs one has all its facts but the counts.
    pub fn of(found: &Found, deadline: &Deadline) -> Self {
        let object = &found.object;
        let bodies: Vec<Body> = object.kernels.iter().filter_map(Body::of).collect();
        let decoded = Machine::of(found).instructions(&bodies, deadline);
        let warning =
            decoded.as_ref().err().map(|error| format!("instructions were not counted: {error:#}"));
        let mut counts = decoded.into_iter().flatten().map(Counts::of);
        let symbols =
            object.symbols.iter().filter(|symbol| !symbol.name.is_empty()).map(|symbol| {
                let kind = if symbol.is_function {
                    "function"
                } else if symbol.size > 0 {
                    "data"
                } else {
                    "label"
                };
                SymbolFacts {
                    name: symbol.name.to_owned(),
                    kind,
                    section: symbol.section,
                    address: symbol.address,
                    size: symbol.size,
                }
            });
        let relocations = object.relocations.iter().map(|relocation| {
            let kind = RELOCATION_KINDS
                .get(relocation.kind as usize)
                .map_or(relocation.kind.to_string(), |&name| name.to_owned());
            RelocationFacts {
                offset: relocation.offset,
                kind: format!("R_AMDGPU_{kind}"),
                symbol: relocation.symbol.to_string(),
                addend: relocation.addend,
            }
        });
        Self {
            path: found.path.to_string_lossy().into_owned(),
            member: found.member.map(str::to_owned),
            target: object.target.clone(),
            code_object_version: object.version,
            relocatable: object.is_relocatable,
            bytes: found.bytes.len(),
            warning,
            kernels: object
                .kernels
                .iter()
                .map(|kernel| KernelFacts::of(kernel, kernel.code.and_then(|_| counts.next())))
                .collect(),
            symbols: symbols.collect(),
            relocations: relocations.collect(),
        }
    }

    /// The file, and the part of it if it has several.
    pub fn place(&self) -> String {
        self.member.as_ref().map_or(self.path.clone(), |member| format!("{}({member})", self.path))
    }
}

impl KernelFacts {
    fn of(kernel: &Kernel, instructions: Option<Counts>) -> Self {
        let Kernel { claims, allocated, occupancy, code } = kernel;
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
            wave_size: allocated.map(|allocated| allocated.wave_size).or(claims.wave_size),
            work_group_size: claims.work_group_size(),
            kernarg_bytes: claims.kernarg_bytes,
            preloads_arguments: allocated.map(|allocated| allocated.preloads_arguments),
            occupancy: occupancy.map(|occupancy| occupancy.waves),
            occupancy_limiter: occupancy.map(|occupancy| occupancy.limiter),
            instructions,
            arguments: claims.arguments.clone(),
        }
    }

    /// The spills of both kinds of register.
    pub fn spills(&self) -> Option<u32> {
        [self.vgpr_spills, self.sgpr_spills].into_iter().flatten().reduce(u32::saturating_add)
    }
}

/// What `visit` gives for each code object in a file or a folder, and the files that failed.
///
/// In a folder, a damaged file does not stop the rest and other kinds of file are passed over.
pub fn survey<T: Send>(
    path: &Path,
    selection: &Selection,
    progress: Progress,
    visit: &(impl Fn(Found) -> Result<T> + Sync),
) -> (Vec<T>, Vec<anyhow::Error>) {
    let scan = |file: &Path| container::scan(file, MAX_CONTAINER_BYTES, selection, visit);
    let scans: Vec<Result<Scan<T>>> = match path.is_dir().then(|| walk::files_under(path)) {
        None => vec![scan(path)],
        Some(Err(error)) => vec![Err(error)],
        Some(Ok(files)) => {
            let tick = progress("Reading", files.len());
            files.par_iter().map(PathBuf::as_path).map(scan).inspect(|_| tick()).collect()
        }
    };
    let (mut all, mut failures) = (Scan::default(), Vec::new());
    for scan in scans {
        match scan {
            Ok(scan) => all.absorb(scan),
            Err(error) => failures.push(error),
        }
    }
    match all.require_some(path) {
        Ok(results) => (results, failures),
        Err(nothing) if failures.is_empty() => (Vec::new(), vec![nothing]),
        Err(_) => (Vec::new(), failures),
    }
}
