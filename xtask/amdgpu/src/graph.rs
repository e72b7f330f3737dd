//! A kernel's basic blocks and natural loops.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use petgraph::Direction::Incoming;
use petgraph::algo::dominators::simple_fast;
use petgraph::graph::{DiGraph, NodeIndex};
use serde::Serialize;

use crate::decode::{Counts, Instruction, Kind};
use crate::machine::Body;

/// A kernel's flow graph.
#[derive(Serialize)]
pub struct Graph {
    pub blocks: Vec<Block>,
    pub loops: Vec<Loop>,
}

/// A basic block.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Block {
    pub id: usize,
    pub address: u64,
    pub successors: Vec<usize>,
    /// It jumps through a register, or to outside the kernel.
    pub has_unknown_successor: bool,
    pub instructions: Counts,
    #[serde(skip)]
    span: Range<usize>,
}

/// A natural loop.
#[derive(Serialize)]
pub struct Loop {
    /// The block through which it is entered.
    pub header: usize,
    /// Those of inner loops too.
    pub blocks: BTreeSet<usize>,
    /// 1 for an outermost loop.
    pub depth: usize,
    pub instructions: Counts,
}

impl Graph {
    pub fn of(body: &Body, instructions: &[Instruction]) -> Self {
        let blocks = blocks(body, instructions);
        let bodies = natural_loops(&blocks);
        let loops = bodies.iter().map(|(&header, members)| Loop {
            header,
            blocks: members.clone(),
            depth: bodies.values().filter(|outer| outer.contains(&header)).count(),
            instructions: Counts::of(
                members.iter().flat_map(|&id| &instructions[blocks[id].span.clone()]).copied(),
            ),
        });
        Self { loops: loops.collect(), blocks }
    }
}

fn blocks(body: &Body, instructions: &[Instruction]) -> Vec<Block> {
    let target = |instruction: &Instruction| {
        let offset = instruction.target(&body.code)?;
        instructions.binary_search_by_key(&offset, |other| other.offset.into()).ok()
    };
    let mut leaders = BTreeSet::from([0, instructions.len()]);
    for (index, instruction) in instructions.iter().enumerate() {
        leaders.extend(target(instruction));
        if !matches!(instruction.kind, Kind::Plain(_) | Kind::Undecodable) {
            leaders.insert(index + 1);
        }
    }
    let leaders = Vec::from_iter(leaders);
    let block = |(id, &[start, end]): (usize, &[usize; 2])| {
        let last = &instructions[end - 1];
        let falls_through = !matches!(last.kind, Kind::Jump | Kind::Indirect | Kind::End)
            && end < instructions.len();
        let taken = target(last).and_then(|index| leaders.binary_search(&index).ok());
        let successors: BTreeSet<usize> =
            falls_through.then_some(id + 1).into_iter().chain(taken).collect();
        Block {
            id,
            address: body.address.wrapping_add(instructions[start].offset.into()),
            successors: successors.into_iter().collect(),
            has_unknown_successor: matches!(last.kind, Kind::Jump | Kind::Branch | Kind::Indirect)
                && taken.is_none(),
            instructions: Counts::of(instructions[start..end].iter().copied()),
            span: start..end,
        }
    };
    leaders.array_windows().enumerate().map(block).collect()
}

/// Each loop's blocks, by its header: all that reach a back edge without passing the header.
fn natural_loops(blocks: &[Block]) -> BTreeMap<usize, BTreeSet<usize>> {
    let node = |id: usize| NodeIndex::new(id);
    let mut graph = DiGraph::<(), ()>::new();
    for _ in blocks {
        graph.add_node(());
    }

    // Code that the entry does not lead to, such as a long jump's target, is entered at its top.
    // Its edges into code found earlier are left out: dead code is no second way into a loop.
    let root = graph.add_node(());
    let mut entries = vec![None; blocks.len()];
    for entry in 0..blocks.len() {
        let mut pending = if entries[entry].is_some() { continue } else { vec![(root, entry)] };
        while let Some((from, id)) = pending.pop() {
            if entries[id].is_none() {
                entries[id] = Some(entry);
                pending.extend(blocks[id].successors.iter().map(|&next| (node(id), next)));
            }
            if entries[id] == Some(entry) {
                graph.add_edge(from, node(id), ());
            }
        }
    }

    let dominators = simple_fast(&graph, root);
    let mut loops: BTreeMap<usize, BTreeSet<usize>> = BTreeMap::new();
    for block in blocks {
        let is_back_edge = |&&header: &&usize| {
            dominators
                .dominators(node(block.id))
                .is_some_and(|mut above| above.any(|other| other == node(header)))
        };
        for &header in block.successors.iter().filter(is_back_edge) {
            let members = loops.entry(header).or_insert_with(|| BTreeSet::from([header]));
            let mut pending = vec![block.id];
            while let Some(id) = pending.pop() {
                if members.insert(id) {
                    pending.extend(
                        graph
                            .neighbors_directed(node(id), Incoming)
                            .filter(|&before| before != root)
                            .map(NodeIndex::index),
                    );
                }
            }
        }
    }
    loops
}
