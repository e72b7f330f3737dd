//! Two builds kernel by kernel, and the gates that a change must pass.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::Path;
use std::str::FromStr;

use serde::Serialize;

use crate::decode::Category;
use crate::facts::{KernelFacts, ObjectFacts};

/// A condition on the new build that fails the comparison.
#[derive(Clone, Copy, Debug)]
pub enum Gate {
    NewSpills,
    LowerOccupancy,
    /// No kernel of the new build may have more of a field.
    Budget(Resource, u32),
}

/// A fact of a kernel that a budget can bound.
#[derive(Clone, Copy, Debug)]
pub struct Resource {
    field: &'static str,
    of: fn(&KernelFacts) -> Option<u32>,
}

/// Each budget's name, and what it bounds.
const BUDGETS: [(&str, Resource); 6] = [
    ("vgprs", Resource { field: "vgprs", of: |kernel| kernel.vgprs }),
    ("agprs", Resource { field: "agprs", of: |kernel| kernel.agprs }),
    ("sgprs", Resource { field: "sgprs", of: |kernel| kernel.sgprs }),
    ("allocated-vgprs", Resource { field: "allocatedVgprs", of: |kernel| kernel.allocated_vgprs }),
    ("lds", Resource { field: "ldsBytes", of: |kernel| kernel.lds_bytes }),
    ("scratch", Resource { field: "scratchBytes", of: |kernel| kernel.scratch_bytes }),
];

impl FromStr for Gate {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let budget = text.split_once(['=', '>']).and_then(|(name, limit)| {
            Some(Self::Budget(
                BUDGETS.iter().find(|budget| budget.0 == name)?.1,
                limit.parse().ok()?,
            ))
        });
        match text {
            "spills" | "new-spills" => Ok(Self::NewSpills),
            "occupancy" | "lower-occupancy" => Ok(Self::LowerOccupancy),
            _ => budget.ok_or_else(|| {
                format!(
                    "use `spills`, `occupancy`, or NAME=LIMIT with one of {}",
                    rocsmith_base::text::quoted(BUDGETS.map(|budget| budget.0))
                )
            }),
        }
    }
}

/// The differences between two builds.
#[derive(Default, Serialize)]
pub struct Comparison {
    /// Those that differ, or that fail a gate.
    pub kernels: Vec<Entry>,
    pub unchanged: usize,
}

/// One kernel that differs, or fails a gate.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Entry {
    pub name: String,
    pub demangled_name: String,
    pub target: String,
    /// The file, where folders are compared.
    pub file: String,
    pub status: Status,
    pub changes: Vec<Change>,
    pub violations: Vec<String>,
}

/// What became of a kernel between two builds.
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Added,
    Removed,
    Changed,
    Unchanged,
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// One field of a kernel that differs.
#[derive(Serialize)]
pub struct Change {
    pub field: String,
    pub before: Option<u32>,
    pub after: Option<u32>,
}

/// A build: the path that was named, and what it holds.
pub type Build<'a> = (&'a Path, &'a [ObjectFacts]);

/// Compares an old build with a new one.
pub fn compare(builds: [Build; 2], gates: &[Gate]) -> Comparison {
    // With one target on each side, the two are compared even if they differ.
    let by_target = builds.iter().any(|(_, objects)| {
        objects.iter().map(|object| &object.target).collect::<BTreeSet<_>>().len() > 1
    });
    let mut pairs: BTreeMap<_, [Vec<(&str, &KernelFacts)>; 2]> = BTreeMap::new();
    for (side, (root, objects)) in builds.into_iter().enumerate() {
        for object in objects {
            let file = Path::new(&object.path).strip_prefix(root).unwrap_or(Path::new(""));
            for kernel in &object.kernels {
                pairs.entry((file, by_target.then_some(&object.target), &kernel.name)).or_default()
                    [side]
                    .push((&object.target, kernel));
            }
        }
    }
    let mut comparison = Comparison::default();
    for ((file, ..), [old, new]) in pairs {
        for index in 0..old.len().max(new.len()) {
            let Some(&(target, kernel)) = new.get(index).or(old.get(index)) else { continue };
            let [before, after] =
                [&old, &new].map(|side| side.get(index).map(|&(_, kernel)| kernel));
            let changes =
                before.zip(after).map(|(before, after)| changes(before, after)).unwrap_or_default();
            let violations: Vec<String> = after
                .iter()
                .flat_map(|after| gates.iter().filter_map(|gate| gate.violation(before, after)))
                .collect();
            let status = match (before, after) {
                (None, _) => Status::Added,
                (_, None) => Status::Removed,
                _ if changes.is_empty() => Status::Unchanged,
                _ => Status::Changed,
            };
            comparison.unchanged += usize::from(status == Status::Unchanged);
            if status != Status::Unchanged || !violations.is_empty() {
                let (name, demangled_name) = (kernel.name.clone(), kernel.demangled_name.clone());
                comparison.kernels.push(Entry {
                    name,
                    demangled_name,
                    target: target.to_owned(),
                    file: file.to_string_lossy().into_owned(),
                    status,
                    changes,
                    violations,
                });
            }
        }
    }
    comparison
}

fn fields(kernel: &KernelFacts) -> impl Iterator<Item = (String, Option<u32>)> {
    let resources = [
        ("vgprs", kernel.vgprs),
        ("agprs", kernel.agprs),
        ("sgprs", kernel.sgprs),
        ("allocatedVgprs", kernel.allocated_vgprs),
        ("vgprSpills", kernel.vgpr_spills),
        ("sgprSpills", kernel.sgpr_spills),
        ("ldsBytes", kernel.lds_bytes),
        ("scratchBytes", kernel.scratch_bytes),
        ("waveSize", kernel.wave_size),
        ("occupancy", kernel.occupancy),
        ("instructions", kernel.instructions.map(|counts| counts.total)),
    ];
    let categories = Category::ALL.iter().map(|&category| {
        (category.to_string(), kernel.instructions.map(|counts| counts.get(category)))
    });
    resources.into_iter().map(|(name, value)| (name.to_owned(), value)).chain(categories)
}

fn changes(before: &KernelFacts, after: &KernelFacts) -> Vec<Change> {
    let pairs = fields(before).zip(fields(after)).map(|((field, before), (_, after))| Change {
        field,
        before,
        after,
    });
    pairs.filter(|change| change.before != change.after).collect()
}

impl Gate {
    /// A value that is unknown fails its gate, since nothing shows that it passes.
    fn violation(self, before: Option<&KernelFacts>, after: &KernelFacts) -> Option<String> {
        let rise = |what: &str, of: &dyn Fn(&KernelFacts) -> Option<u32>| {
            let (old, new) = (before.and_then(of).unwrap_or(0), of(after)?);
            (new > old).then(|| format!("{what} rose from {old} to {new}"))
        };
        match self {
            // Hand-written kernels do not count their spills, but these need scratch memory.
            Self::NewSpills if after.spills().is_none() => {
                rise("spills are not recorded, and scratch bytes", &|kernel| kernel.scratch_bytes)
            }
            Self::NewSpills => rise("VGPR spills", &|kernel| kernel.vgpr_spills)
                .or_else(|| rise("SGPR spills", &|kernel| kernel.sgpr_spills)),
            Self::LowerOccupancy => match (before?.occupancy, after.occupancy) {
                (Some(old), Some(new)) => {
                    (new < old).then(|| format!("occupancy fell from {old} to {new}"))
                }
                _ => Some("occupancy is unknown".to_owned()),
            },
            Self::Budget(Resource { field, of }, limit) => match of(after) {
                Some(value) => (value > limit)
                    .then(|| format!("{field} is {value}, over the budget of {limit}")),
                None => Some(format!("{field} is unknown, so it cannot be held to {limit}")),
            },
        }
    }
}
