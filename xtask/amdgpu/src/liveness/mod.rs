//! How many vector registers hold a value that is still needed, at each instruction.
//!
//! A register is live where some path has written it and some path goes on to read it. A write counts
//! as replacing every lane, whatever the execution mask.

mod access;

use std::ops::Range;

use fixedbitset::FixedBitSet;
use schemars::JsonSchema;
use serde::Serialize;

use self::access::{Access, FIRST_AGPR, REGISTERS};
use crate::decode::{Category, Kind};
use crate::graph::Graph;
use crate::machine::Role;
use crate::routine::Routine;

/// A kernel starts with the ids of its work-item.
const KERNEL_INPUTS: Range<usize> = 0..3;
/// A call passes its arguments and its results in these.
const ARGUMENTS: Range<usize> = 0..32;

/// The registers that are live before an instruction, with those that it writes.
#[derive(Clone, Copy, Default)]
pub struct Live {
    pub vgprs: usize,
    pub agprs: usize,
}

/// The first instruction at which the most registers of one kind are live.
#[derive(Clone, Copy, Serialize, JsonSchema)]
pub struct Peak {
    pub count: usize,
    pub address: u64,
    pub block: Option<usize>,
}

/// The live registers at each of the routine's lines.
pub(crate) fn of(routine: &Routine, graph: &Graph) -> Vec<Live> {
    let accesses = accesses(routine);
    let line_at = |address: u64| {
        routine
            .lines
            .partition_point(|line| routine.body.address_of(line.instruction.offset) < address)
    };
    let spans: Vec<Range<usize>> = graph
        .blocks
        .iter()
        .map(|block| line_at(block.address)..line_at(block.end_address).max(line_at(block.address)))
        .collect();
    let inputs = if routine.body.role == Role::Function { ARGUMENTS } else { KERNEL_INPUTS };
    let written = written_before(graph, &spans, &accesses, inputs);
    let needed = needed_after(graph, &spans, &accesses);

    let mut live = vec![Live::default(); accesses.len()];
    for ((span, mut written), mut needed) in spans.into_iter().zip(written).zip(needed) {
        let mut in_use = Vec::new();
        for access in accesses[span.clone()].iter().rev() {
            step_back(&mut needed, access);
            in_use.push(needed.clone());
        }
        for (index, mut registers) in span.zip(in_use.into_iter().rev()) {
            for range in &accesses[index].writes {
                written.insert_range(range.clone());
                registers.insert_range(range.clone());
            }
            registers.intersect_with(&written);
            let (vgprs, agprs) =
                (registers.count_ones(..FIRST_AGPR), registers.count_ones(FIRST_AGPR..));
            live[index] = Live { vgprs, agprs };
        }
    }
    live
}

/// A call is taken to read and to write each argument register that the caller names anywhere.
fn accesses(routine: &Routine) -> Vec<Access> {
    let mut accesses: Vec<Access> = routine.lines.iter().map(Access::of).collect();
    let mut named = FixedBitSet::with_capacity(REGISTERS);
    for range in accesses.iter().flat_map(|access| access.reads.iter().chain(&access.writes)) {
        named.insert_range(range.clone());
    }
    let arguments: Vec<_> = ARGUMENTS
        .filter(|&register| named[register])
        .map(|register| register..register + 1)
        .collect();
    for (access, line) in accesses.iter_mut().zip(&routine.lines) {
        if line.instruction.kind == Kind::Plain(Category::Branch) {
            *access = Access { reads: arguments.clone(), writes: arguments.clone() };
        }
    }
    accesses
}

fn step_back(needed: &mut FixedBitSet, access: &Access) {
    for range in &access.writes {
        needed.remove_range(range.clone());
    }
    for range in &access.reads {
        needed.insert_range(range.clone());
    }
}

/// For each block, the registers that some path to it has written.
fn written_before(
    graph: &Graph,
    spans: &[Range<usize>],
    accesses: &[Access],
    inputs: Range<usize>,
) -> Vec<FixedBitSet> {
    let mut before = vec![FixedBitSet::with_capacity(REGISTERS); spans.len()];
    if let Some(entry) = before.first_mut() {
        entry.insert_range(inputs);
    }
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for block in &graph.blocks {
            let mut after = before[block.id].clone();
            for range in accesses[spans[block.id].clone()].iter().flat_map(|access| &access.writes)
            {
                after.insert_range(range.clone());
            }
            for &next in &block.successors {
                has_changed |= !after.is_subset(&before[next]);
                before[next].union_with(&after);
            }
        }
    }
    before
}

/// For each block, the registers that some path from it reads before writing them.
fn needed_after(graph: &Graph, spans: &[Range<usize>], accesses: &[Access]) -> Vec<FixedBitSet> {
    let mut before = vec![FixedBitSet::with_capacity(REGISTERS); spans.len()];
    let mut after = before.clone();
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for block in graph.blocks.iter().rev() {
            for &next in &block.successors {
                after[block.id].union_with(&before[next]);
            }
            let mut needed = after[block.id].clone();
            for access in accesses[spans[block.id].clone()].iter().rev() {
                step_back(&mut needed, access);
            }
            has_changed |= needed != before[block.id];
            before[block.id] = needed;
        }
    }
    after
}
