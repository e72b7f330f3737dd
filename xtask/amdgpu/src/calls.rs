//! A code object's kernels, each with the device functions that it can call.
//!
//! A function counts as called if its address is computed, since the call itself may come much later.
//! A call through a pointer makes a kernel's stack dynamic, and could lead to any function.

use std::collections::{BTreeMap, HashSet};

use anyhow::Result;

use crate::code_object::{CodeObject, Kernel};
use crate::container::Found;
use crate::deadline::Deadline;
use crate::functions;
use crate::machine::{Body, Machine};
use crate::routine::{Detail, Routine, decode_all};

/// The relocation for the high half of a distance, which names nothing that the low half does not.
const REL32_HI: u32 = 11;

/// A section and an address in it. A linked object has one space of addresses, counted as section 0.
type Place = (usize, u64);

/// Gives `visit` the index of each kernel that has code, that code, and the functions that it reaches,
/// the nearest first.
pub fn visit_kernels(
    found: &Found,
    kernels: &[&Kernel],
    detail: Detail,
    deadline: &Deadline,
    mut visit: impl FnMut(usize, &Routine, &[&Routine]) -> Result<()>,
) -> Result<()> {
    if kernels.is_empty() {
        return Ok(());
    }
    let (object, machine) = (&found.object, Machine::of(found));
    let mut bodies = functions::bodies(found, deadline)?;
    let function_count = bodies.len();
    bodies.extend(kernels.iter().filter_map(|kernel| Body::of_kernel(kernel)));
    let mut routines = decode_all(&machine, bodies, detail, deadline)?;
    let functions: Vec<Routine> = routines.by_ref().take(function_count).collect();
    let calls = Calls::new(object, &functions);
    let with_code = (0..kernels.len()).filter(|&index| kernels[index].code.is_some());
    for (index, routine) in with_code.zip(routines) {
        let has_calls = !functions.is_empty() && routine.has_calls();
        let callees = match (has_calls, kernels[index].has_dynamic_stack()) {
            (false, _) => Vec::new(),
            (true, false) => calls.reached_from(&routine),
            (true, true) => functions.iter().collect(),
        };
        visit(index, &routine, &callees)?;
    }
    Ok(())
}

struct Calls<'a> {
    is_relocatable: bool,
    functions: BTreeMap<Place, &'a Routine<'a>>,
    /// What each relocated place comes to point to.
    relocations: BTreeMap<Place, Place>,
}

impl<'a> Calls<'a> {
    fn new(object: &CodeObject, functions: &'a [Routine<'a>]) -> Self {
        let is_relocatable = object.is_relocatable;
        let mut calls =
            Self { is_relocatable, functions: BTreeMap::new(), relocations: BTreeMap::new() };
        for function in functions {
            calls
                .functions
                .insert(calls.place(function.body.section, function.body.address), function);
        }
        for relocation in &object.relocations {
            let (section, address) = relocation.target.unwrap_or_default();
            let mut to = calls.place(section, address);
            // A section's symbol, or none, stands for a local function. The addend leads to within a
            // few bytes after its start.
            if relocation.symbol.is_empty() || relocation.symbol.starts_with('.') {
                to.1 = address.wrapping_add_signed(relocation.addend);
            }
            if relocation.kind == REL32_HI {
                continue;
            }
            calls.relocations.insert(calls.place(relocation.section, relocation.offset), to);
        }
        calls
    }

    fn place(&self, section: usize, address: u64) -> Place {
        (if self.is_relocatable { section } else { 0 }, address)
    }

    /// In a stripped object, one function can hold several, and be entered at any of them.
    fn function_at(&self, (section, address): Place) -> Option<&'a Routine<'a>> {
        let (_, &function) = self.functions.range((section, 0)..=(section, address)).next_back()?;
        (address - function.body.address < function.body.code.len() as u64).then_some(function)
    }

    fn reached_from(&self, kernel: &Routine) -> Vec<&'a Routine<'a>> {
        let (mut reached, mut seen) = (Vec::new(), HashSet::new());
        let mut places = self.named_by(kernel);
        let mut next = 0;
        while let Some(&place) = places.get(next) {
            next += 1;
            if let Some(function) =
                self.function_at(place).filter(|one| seen.insert(std::ptr::from_ref(*one)))
            {
                reached.push(function);
                places.extend(self.named_by(function));
            }
        }
        reached
    }

    fn named_by(&self, routine: &Routine) -> Vec<Place> {
        let body = &routine.body;
        let mut places = Vec::new();
        for address in &routine.references.addresses {
            let place = self.place(body.section, body.address_of(address.target));
            // A function that another object may replace is reached through a table of addresses.
            let through_table = self.relocations.get(&place).filter(|_| !self.is_relocatable);
            places.push(through_table.copied().unwrap_or(place));
        }
        if self.is_relocatable {
            let end = body.address.saturating_add(body.code.len() as u64);
            let own = self.relocations.range((body.section, body.address)..(body.section, end));
            places.extend(own.map(|(_, &to)| to));
        }
        places
    }
}
