//! A solution's launch record, as a TensileLibrary file holds it.

use std::path::Path;

use anyhow::{Context as _, Result, anyhow, ensure};
use rocsmith_base::diagnostic::Diagnostic;
use rocsmith_base::yaml;
use rocsmith_tuning::arguments::Launch;
use rocsmith_tuning::problem::ProblemType;
use rocsmith_tuning::record::Record as Parameters;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::predicates::{self, Demands, Predicate};
use super::problem_type;
use crate::disk;

/// MessagePack nests no deeper in real libraries.
const MAX_DEPTH: usize = 128;

/// All that a launcher must know of one solution.
pub struct Record {
    pub kernel: String,
    pub problem: ProblemType,
    pub mapping: SizeMapping,
    pub support: Support,
    pub predicates: Vec<Predicate>,
}

/// The parameters that a kernel takes as arguments. Solutions that differ only in these share it.
pub const LAUNCH_PARAMETERS: [&str; 9] = [
    "GlobalSplitU",
    "GlobalSplitUCoalesced",
    "GlobalSplitUWorkGroupMappingRoundRobin",
    "StaggerU",
    "StaggerUMapping",
    "StaggerUStride",
    "WorkGroupMapping",
    "WorkGroupMappingXCC",
    "WorkGroupMappingXCCGroup",
];

/// How a problem is dealt out to work-groups.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a mapping")]
pub struct SizeMapping {
    pub work_group: [u32; 3],
    pub macro_tile: [u32; 3],
    pub depth_u: u32,
    pub global_split_u: i32,
    pub global_accumulation: Accumulation,
    /// The most partial sums that a helper kernel is unrolled for.
    #[serde(rename = "globalSplitUPGR", default = "sixteen")]
    pub most_unrolled: u32,
    #[serde(default)]
    pub global_split_u_coalesced: bool,
    #[serde(default, rename = "globalSplitUWorkGroupMappingRoundRobin")]
    pub round_robin: bool,
    pub work_group_mapping: i32,
    #[serde(rename = "workGroupMappingXCC", default = "one")]
    pub xcc: i32,
    #[serde(rename = "workGroupMappingXCCGroup", default)]
    pub xcc_group: i32,
    #[serde(default)]
    pub stagger_u: u32,
    #[serde(default)]
    pub stagger_u_mapping: u32,
    #[serde(default)]
    pub stagger_stride_shift: u32,
    #[serde(default)]
    pub stream_k: u32,
}

fn one() -> i32 {
    1
}

fn sixteen() -> u32 {
    16
}

/// Where the partial sums of GlobalSplitU or StreamK go.
#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(try_from = "u8")]
pub enum Accumulation {
    /// Atomics add them to D.
    InPlace,
    /// Atomics add them to the workspace.
    SingleBuffer,
    /// Each has its own part of the workspace, and a second kernel adds them.
    MultipleBuffer,
    /// The same, but the last work-group to finish adds them.
    SingleKernel,
    /// StreamK's partial tiles.
    Partials,
}

impl TryFrom<u8> for Accumulation {
    type Error = String;

    fn try_from(code: u8) -> Result<Self, String> {
        let all = [
            Self::InPlace,
            Self::SingleBuffer,
            Self::MultipleBuffer,
            Self::SingleKernel,
            Self::Partials,
        ];
        all.get(usize::from(code)).copied().ok_or(format!("globalAccumulation {code} is unknown"))
    }
}

/// Which settings the kernel takes as arguments, and in which layout.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a mapping")]
pub struct Support {
    pub version: u32,
    pub wgm: bool,
    pub stagger_u: bool,
    pub use_universal_args: bool,
}

impl SizeMapping {
    pub fn threads(&self) -> u32 {
        self.work_group.iter().product()
    }

    /// The work-groups that share each tile's depth.
    pub fn splits(&self) -> u32 {
        if self.stream_k > 0 { 1 } else { self.global_split_u.max(1) as u32 }
    }
}

/// A record as the file has it. Its parts are typed one solution at a time, so that one damaged
/// record leaves the others readable.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Entry {
    index: Value,
    name: Value,
    kernel_name: Value,
    problem_type: Value,
    size_mapping: Value,
    internal_args_support: Value,
    problem_predicate: Value,
    task_predicate: Value,
    hardware_predicate: Value,
}

/// The solutions of a `.dat` or `.yaml` library, or `None` for a file that has none of Tensile's.
pub fn read(path: &Path) -> Result<Option<Vec<Entry>>> {
    #[derive(Deserialize)]
    struct File {
        solutions: Option<Vec<Entry>>,
    }
    let file: File = if path.extension() == Some("dat".as_ref()) {
        let bytes = disk::read(path)?;
        let mut reader = rmp_serde::Deserializer::from_read_ref(&bytes);
        reader.set_max_depth(MAX_DEPTH);
        File::deserialize(&mut reader).map_err(|why| {
            let path = path.display();
            anyhow!("{path} is damaged, or holds no solutions ({why}); install or build it again")
        })?
    } else {
        let located = |finding: Diagnostic| {
            let (line, _) = finding.line_column();
            anyhow!("{}, line {line}: {}", path.display(), finding.message)
        };
        yaml::deserialize(&disk::read_text(path)?).map_err(located)?
    };
    Ok(file.solutions)
}

impl Entry {
    pub fn index(&self) -> Option<u64> {
        self.index.as_u64()
    }

    /// Older records name only the solution, after which the kernel is then named.
    pub fn kernel(&self) -> &str {
        self.kernel_name.as_str().or(self.name.as_str()).unwrap_or_default()
    }

    pub fn name(&self) -> &str {
        self.name.as_str().unwrap_or_default()
    }

    /// The same solution under names that do not depend on the batch that it was generated in.
    pub fn renamed(self, name: &str, kernel: &str) -> Self {
        Self { index: Value::Null, name: name.into(), kernel_name: kernel.into(), ..self }
    }

    /// Takes over those of `parameters` that are arguments of a launch. `old` has the present ones.
    pub fn set_launch_parameters(&mut self, parameters: &Parameters, old: &Parameters) {
        let Some(mapping) = self.size_mapping.as_object_mut() else { return };
        for name in LAUNCH_PARAMETERS {
            let key = name[..1].to_lowercase() + &name[1..];
            match (parameters.get(name), mapping.get(&key)) {
                (Some(value), Some(Value::Bool(_))) => {
                    mapping.insert(key, (*value == true || *value == 1).into());
                }
                (Some(value), _) if name != "StaggerUStride" => {
                    _ = mapping.insert(key, value.clone())
                }
                _ => {}
            }
        }
        // The stride is stored as a power of two times one step along K.
        let power = |of: &Parameters| of.get("StaggerUStride")?.as_u64()?.checked_ilog2();
        if let (Some(new), Some(old)) = (power(parameters), power(old))
            && let Some(shift) = mapping.get_mut("staggerStrideShift")
        {
            *shift =
                (shift.as_u64().unwrap_or(0) + u64::from(new)).saturating_sub(old.into()).into();
        }
    }

    /// Its tiles, which every record has, even one of a problem that cannot be run.
    pub fn launch(&self) -> Result<Launch> {
        let mapping = self.mapping()?;
        let demands = self.predicates().and_then(|predicates| Demands::of(&predicates));
        let multiple =
            |axis: usize| demands.as_ref().map_or(1, |known| known.extents[axis].multiple);
        Ok(Launch {
            entry: self.kernel().to_owned(),
            reduce_entry: None,
            threads: mapping.threads(),
            macro_tile: [mapping.macro_tile[0], mapping.macro_tile[1]],
            depth: mapping.depth_u,
            splits: mapping.splits(),
            partials: 0,
            multiples: [0, 1, 3].map(multiple),
        })
    }

    /// The processor that its hardware predicate names.
    pub fn processor(&self) -> Option<&str> {
        predicates::processor(&self.hardware_predicate)
    }

    pub fn record(&self) -> Result<Record> {
        Ok(Record {
            kernel: self.kernel().to_owned(),
            predicates: self.predicates()?,
            problem: self.problem()?,
            mapping: self.mapping()?,
            support: Support::deserialize(&self.internal_args_support)
                .context("internalArgsSupport")?,
        })
    }

    pub fn problem(&self) -> Result<ProblemType> {
        problem_type::read(&self.problem_type, self.processor().unwrap_or_default())
            .context("problemType")
    }

    fn predicates(&self) -> Result<Vec<Predicate>> {
        let mut predicates =
            predicates::flatten(&self.problem_predicate).context("problemPredicate")?;
        if !self.task_predicate.is_null() {
            predicates.extend(predicates::flatten(&self.task_predicate).context("taskPredicate")?);
        }
        Ok(predicates)
    }

    fn mapping(&self) -> Result<SizeMapping> {
        let mapping = SizeMapping::deserialize(&self.size_mapping).context("sizeMapping")?;
        let SizeMapping { work_group, macro_tile: [m, n, _], depth_u, global_split_u, .. } =
            mapping;
        let is_sane = |count: u32| (1..=4096).contains(&count);
        ensure!(
            work_group.into_iter().all(|count| (1..=1024).contains(&count))
                && [mapping.threads(), m, n, depth_u].into_iter().all(is_sane)
                && global_split_u <= 4096,
            "sizeMapping has a size that is 0 or too large"
        );
        Ok(mapping)
    }
}
