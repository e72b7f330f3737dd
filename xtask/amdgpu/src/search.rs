//! The kernels that use an opcode.

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;

use anyhow::Result;
use schemars::JsonSchema;
use serde::Serialize;

use crate::calls::visit_kernels;
use crate::container::Found;
use crate::machine::Machine;
use crate::name::demangle;
use crate::opcodes::{Counter, Opcodes};
use crate::routine::{Detail, Routine};
use crate::survey::{Omissions, Survey};

/// A kernel that uses a wanted opcode.
#[derive(Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Hit {
    pub path: String,
    pub member: Option<String>,
    pub target: String,
    pub name: String,
    pub demangled_name: String,
    /// In its own code.
    pub count: u32,
    /// In the functions that it calls.
    pub callee_count: u32,
}

/// The outcome of a search.
#[derive(Default)]
pub struct Hits {
    pub kernels: Vec<Hit>,
    /// How many kernels were looked at.
    pub searched: usize,
    /// Every opcode that was seen, wanted or not.
    pub opcodes: BTreeSet<String>,
}

impl Hits {
    /// What is near each glob that matched nothing, and whether some words had no opcode.
    pub fn notes(&self, wanted: &Opcodes) -> Vec<String> {
        let mut notes = Vec::from_iter(wanted.near_misses(self.opcodes.iter().map(String::as_str)));
        if self.opcodes.contains(".long") {
            notes.push(
                "some words could not be decoded; the opcode `.long` finds their kernels"
                    .to_owned(),
            );
        }
        notes
    }
}

pub fn find(survey: &Survey, paths: &[PathBuf], wanted: &Opcodes) -> (Hits, Omissions) {
    let (mut all, mut omissions) = (Hits::default(), Omissions::default());
    for path in paths {
        let visit = |found: Found| in_object(&found, survey, wanted);
        omissions.absorb(survey.stream(path, &visit, &mut |hits| {
            all.kernels.extend(hits.kernels);
            all.searched += hits.searched;
            all.opcodes.extend(hits.opcodes);
        }));
    }
    (all, omissions)
}

fn in_object(found: &Found, survey: &Survey, wanted: &Opcodes) -> Result<Hits> {
    let mut counter = Counter::new(Machine::of(found), &survey.deadline);
    let mut is_wanted = HashMap::new();
    let mut count_in = |routine: &Routine| {
        let mut total = 0;
        for (opcode, count) in counter.histogram(routine) {
            if *is_wanted.entry(opcode).or_insert_with_key(|opcode| wanted.matches(opcode)) {
                total += count;
            }
        }
        total
    };
    let (kernels, mut hits) = (survey.kernels(found), Vec::new());
    visit_kernels(found, &kernels, Detail::Opcodes, &survey.deadline, |index, own, callees| {
        let kernel = kernels[index];
        let count = count_in(own);
        let callee_count = callees.iter().map(|callee| count_in(callee)).sum();
        if count > 0 || callee_count > 0 {
            hits.push(Hit {
                path: found.path.to_string_lossy().into_owned(),
                member: found.member.map(str::to_owned),
                target: found.object.target.clone(),
                name: kernel.name().to_owned(),
                demangled_name: demangle(kernel.name()),
                count,
                callee_count,
            });
        }
        Ok(())
    })?;
    Ok(Hits { kernels: hits, searched: kernels.len(), opcodes: is_wanted.into_keys().collect() })
}
