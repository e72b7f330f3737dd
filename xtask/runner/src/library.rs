//! TensileLibrary.yaml: a step's kernels, as our client needs them.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use rocsmith_amdgpu::code_object::Kernel;
use rocsmith_amdgpu::occupancy::Occupancy;
use rocsmith_base::diagnostic::Diagnostic;
use rocsmith_base::digest::sha256;
use rocsmith_tuning::arguments::Launch;
use rocsmith_tuning::problem::ProblemType;
use rocsmith_tuning::record::Record;
use rocsmith_tuning::types::Dialect;
use serde::{Deserialize, Serialize};

use crate::disk;
use crate::tensile::record::Entry;

pub const FORMAT: u32 = 1;

/// Its paths start at the folder that holds it.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct Library {
    pub rocsmith_format: u32,
    pub target: String,
    pub dialect: Dialect,
    pub problem_type: ProblemType,
    /// The kernel that empties the instruction caches, if a problem asks for that.
    pub flush: Option<Artifact>,
    /// How many permutations were rejected, by reason.
    pub rejected: BTreeMap<String, u64>,
    pub dropped: Vec<Dropped>,
    pub solutions: Vec<Solution>,
    /// An installed library's solutions, which are timed for comparison and cannot win.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub baseline: Vec<Solution>,
}

/// A compiled kernel, and how to launch it.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct Solution {
    pub name: String,
    pub code_object: Artifact,
    /// HIP C++. A kernel in assembly has none.
    pub source: Option<PathBuf>,
    pub launch: Launch,
    pub wave_size: u32,
    /// Why it is never launched.
    pub not_launchable: Option<String>,
    /// Whether it is hand-written for Tensile's launcher, and not for rocsmith's.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub takes_tensile_arguments: bool,
    /// What Tensile gives its own launcher, for a kernel that it wrote.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub launch_record: Option<Entry>,
    /// The code object with Tensile's own helper kernels, which an installed library has.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub helpers: Option<PathBuf>,
    pub resources: Resources,
    /// Tensile's whole record, or else those that are not at their defaults and the derived ones.
    pub parameters: Record,
}

/// A file of a library, with its hash.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct Artifact {
    pub file: PathBuf,
    pub sha256: String,
}

/// A valid solution that did not become a kernel.
#[derive(Clone, Serialize, Deserialize)]
pub struct Dropped {
    pub name: String,
    pub reason: String,
}

/// An unknown value is `None`.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Resources {
    pub vgprs: Option<u32>,
    pub agprs: Option<u32>,
    pub sgprs: Option<u32>,
    pub vgpr_spills: Option<u32>,
    pub sgpr_spills: Option<u32>,
    pub lds_bytes: Option<u32>,
    pub scratch_bytes: Option<u32>,
    pub occupancy: Option<Occupancy>,
}

impl Resources {
    pub fn of(kernel: &Kernel<'_>) -> Self {
        Self {
            vgprs: kernel.claims.vgprs,
            agprs: kernel.claims.agprs,
            sgprs: kernel.claims.sgprs,
            vgpr_spills: kernel.claims.vgpr_spills,
            sgpr_spills: kernel.claims.sgpr_spills,
            lds_bytes: kernel.lds_bytes(),
            scratch_bytes: kernel.scratch_bytes(),
            occupancy: kernel.occupancy,
        }
    }

    /// Spills to memory. SGPRs spill into lanes of a VGPR, and VGPRs into spare AGPRs, cheaply.
    pub fn spills(&self) -> bool {
        self.scratch_bytes.is_some_and(|bytes| bytes > 0)
    }
}

impl Artifact {
    pub fn write(folder: &Path, file: impl Into<PathBuf>, bytes: &[u8]) -> Result<Self> {
        let file = file.into();
        disk::write(&folder.join(&file), bytes)?;
        Ok(Self { file, sha256: sha256(bytes) })
    }

    pub fn read(&self, folder: &Path) -> Result<Vec<u8>> {
        let path = folder.join(&self.file);
        let bytes = disk::read(&path)?;
        ensure!(sha256(&bytes) == self.sha256, "{} has changed since it was built", path.display());
        Ok(bytes)
    }
}

impl Library {
    /// From a step's source folder.
    pub fn path_for(target: &str) -> PathBuf {
        ["library", target, "TensileLibrary.yaml"].iter().collect()
    }

    pub fn read(path: &Path) -> Result<Self, Diagnostic> {
        let library: Self = disk::read_yaml(path, FORMAT)?;
        let is_sound = |Solution { launch, wave_size, .. }: &Solution| {
            let counts = [launch.threads, launch.depth, launch.splits, *wave_size];
            let mut counts = counts.iter().chain(&launch.macro_tile).chain(&launch.multiples);
            counts.all(|count| (1..=1 << 18).contains(count)) && launch.partials <= launch.splits
        };
        let unsound = library.entrants().find(|solution| !is_sound(solution));
        match unsound {
            Some(Solution { name, .. }) => Err(rocsmith_tuning::rules::DAMAGED
                .in_file(path, format!("the launch of {name} has a size that is 0 or too large"))
                .with_help("build again")),
            None => Ok(library),
        }
    }

    /// All that is run: the solutions, and then the baseline.
    pub(crate) fn entrants(&self) -> impl Iterator<Item = &Solution> {
        self.solutions.iter().chain(&self.baseline)
    }

    pub fn is_tensiles(&self) -> bool {
        self.solutions.iter().any(|solution| solution.launch_record.is_some())
    }

    /// Each once, though several solutions may share one.
    pub(crate) fn code_objects(&self) -> impl Iterator<Item = &Artifact> {
        let mut seen = HashSet::new();
        let all = self.solutions.iter().map(|solution| &solution.code_object).chain(&self.flush);
        all.filter(move |artifact| seen.insert(&artifact.file))
    }
}
