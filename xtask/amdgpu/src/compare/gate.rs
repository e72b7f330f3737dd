//! The conditions on a new build that fail a comparison.

use std::str::FromStr;

use rocsmith_base::gpu::Processor;
use rocsmith_base::text::quoted;

use super::pairing::{Pair, Placed};
use crate::facts::KernelFacts;

/// One condition.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gate {
    NewSpills,
    MoreScratch,
    LowerOccupancy,
    Removed,
    /// Every kernel of the new build must have this occupancy.
    LeastOccupancy(u32),
    /// No kernel of the new build may have more.
    Budget(Resource, u32),
}

/// A fact of a kernel that a budget can bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Resource {
    Vgprs,
    Agprs,
    Sgprs,
    AllocatedVgprs,
    Lds,
    Scratch,
}

/// Each resource, with its name in a gate and in JSON.
const BUDGETS: [(Resource, &str, &str); 6] = [
    (Resource::Vgprs, "vgprs", "vgprs"),
    (Resource::Agprs, "agprs", "agprs"),
    (Resource::Sgprs, "sgprs", "sgprs"),
    (Resource::AllocatedVgprs, "allocated-vgprs", "allocatedVgprs"),
    (Resource::Lds, "lds", "ldsBytes"),
    (Resource::Scratch, "scratch", "scratchBytes"),
];

impl FromStr for Gate {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let with_limit = || {
            let (name, limit) = text.split_once(['=', '>'])?;
            let limit = limit.parse().ok()?;
            if matches!(name, "min-occupancy" | "occupancy") && !text.contains('>') {
                return Some(Self::LeastOccupancy(limit));
            }
            Some(Self::Budget(BUDGETS.iter().find(|budget| budget.1 == name)?.0, limit))
        };
        match text {
            "spills" | "new-spills" => Ok(Self::NewSpills),
            "scratch" => Ok(Self::MoreScratch),
            "occupancy" | "lower-occupancy" => Ok(Self::LowerOccupancy),
            "removed" => Ok(Self::Removed),
            _ => with_limit().ok_or_else(|| {
                format!(
                    "use `spills`, `scratch`, `occupancy`, `removed`, or NAME=LIMIT with one of `min-occupancy`, {}",
                    quoted(BUDGETS.map(|budget| budget.1))
                )
            }),
        }
    }
}

impl Gate {
    /// A value that is unknown fails its gate, since nothing shows that it passes.
    pub(super) fn violation(self, [before, after]: Pair) -> Option<String> {
        let Some(after) = after else {
            return (self == Self::Removed).then(|| "it was removed".to_owned());
        };
        let (old, new) = (before.map(|before| before.kernel), after.kernel);
        match self {
            Self::Removed => before
                .filter(|before| !before.is_function_of(&after))
                .map(|before| format!("{} was removed", before.kernel.demangled_name)),
            Self::NewSpills => new_spills(old, new),
            Self::MoreScratch => more_scratch(old, new),
            Self::LowerOccupancy => match (old?.occupancy, new.occupancy) {
                (Some(old), Some(new)) => {
                    (new < old).then(|| format!("occupancy fell from {old} to {new}"))
                }
                _ => Some("occupancy is unknown".to_owned()),
            },
            Self::LeastOccupancy(least) => match new.occupancy {
                Some(waves) => (waves < least)
                    .then(|| format!("occupancy is {waves}, under the least of {least}")),
                None => Some(format!("occupancy is unknown, so it cannot be held to {least}")),
            },
            Self::Budget(resource, limit) => over_budget(resource, limit, after),
        }
    }
}

fn new_spills(old: Option<&KernelFacts>, new: &KernelFacts) -> Option<String> {
    let own = match new.spills() {
        // Hand-written kernels do not count their spills, but these need scratch memory.
        None => more_scratch(old, new).map(|rise| format!("spills are not recorded, and {rise}")),
        Some(_) => rise("VGPR spills", old.and_then(|old| old.vgpr_spills), new.vgpr_spills)
            .or_else(|| rise("SGPR spills", old.and_then(|old| old.sgpr_spills), new.sgpr_spills)),
    };
    let in_callees = || match (
        old.map(|old| old.callee_scratch_instructions),
        new.callee_scratch_instructions,
    ) {
        (Some(None), Some(0)) => None,
        (Some(None), _) | (_, None) => more_scratch(old, new)
            .map(|rise| format!("called functions were not decoded, and {rise}")),
        (old, new) => rise("scratch instructions in called functions", old.flatten(), new),
    };
    own.or_else(in_callees).or_else(|| unbounded_stack(old, new))
}

fn more_scratch(old: Option<&KernelFacts>, new: &KernelFacts) -> Option<String> {
    if new.scratch_bytes.is_none() {
        return Some("scratch bytes are unknown".to_owned());
    }
    unbounded_stack(old, new)
        .or_else(|| rise("scratch bytes", old.and_then(|old| old.scratch_bytes), new.scratch_bytes))
}

fn unbounded_stack(old: Option<&KernelFacts>, new: &KernelFacts) -> Option<String> {
    let is_new = new.dynamic_stack && !old.is_some_and(|old| old.dynamic_stack);
    is_new.then(|| "its stack became dynamic, so its scratch has no bound".to_owned())
}

/// A new kernel had none of anything.
fn rise(what: &str, old: Option<u32>, new: Option<u32>) -> Option<String> {
    let (old, new) = (old.unwrap_or(0), new?);
    (new > old).then(|| format!("{what} rose from {old} to {new}"))
}

fn over_budget(
    resource: Resource,
    limit: u32,
    Placed { object, kernel, .. }: Placed,
) -> Option<String> {
    let field = BUDGETS.iter().find(|budget| budget.0 == resource)?.2;
    let value = match resource {
        Resource::Vgprs => kernel.vgprs,
        Resource::Agprs if Processor::named(&object.target).is_ok_and(|one| !one.has_agprs()) => {
            Some(0)
        }
        // What the descriptor sets aside for them bounds those of an assembled kernel.
        Resource::Agprs => kernel
            .agprs
            .or_else(|| Some(kernel.allocated_vgprs?.saturating_sub(kernel.first_agpr?))),
        Resource::Sgprs => kernel.sgprs,
        Resource::AllocatedVgprs => kernel.allocated_vgprs,
        Resource::Lds => kernel.lds_bytes,
        Resource::Scratch if kernel.dynamic_stack => {
            return Some(format!(
                "{field} is unknown, since its stack is dynamic, so it cannot be held to {limit}"
            ));
        }
        Resource::Scratch => kernel.scratch_bytes,
    };
    match value {
        Some(value) => {
            (value > limit).then(|| format!("{field} is {value}, over the budget of {limit}"))
        }
        None => Some(format!("{field} is unknown, so it cannot be held to {limit}")),
    }
}
