//! Nests the cycles of a flow graph.
//!
//! A loop is a strongly connected component, and its inner loops are those that remain without its
//! header. So every cycle lies in a loop, and a loop with one entry is the textbook's natural loop.

use std::collections::{BTreeSet, VecDeque};

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

use super::Block;

/// The blocks of one loop.
pub struct Cycle {
    /// In order, and never empty.
    pub entries: Vec<usize>,
    pub members: BTreeSet<usize>,
    pub depth: usize,
}

/// Every loop, each before the loops inside it.
pub fn nest(blocks: &[Block]) -> Vec<Cycle> {
    let origins = origins(blocks);
    let mut predecessors = vec![Vec::new(); blocks.len()];
    for block in blocks {
        for &next in &block.successors {
            // Dead code is no second way into a loop.
            if origins[next] == origins[block.id] {
                predecessors[next].push(block.id);
            }
        }
    }
    let mut cycles = Vec::new();
    let mut regions = VecDeque::from([(Vec::from_iter(0..blocks.len()), 1)]);
    while let Some((region, depth)) = regions.pop_front() {
        for members in components(blocks, &region) {
            let is_entry = |&id: &usize| {
                origins[id] == id || predecessors[id].iter().any(|before| !members.contains(before))
            };
            let entries: Vec<usize> = members.iter().copied().filter(is_entry).collect();
            let inner = members.iter().copied().filter(|&id| id != entries[0]);
            regions.push_back((inner.collect(), depth + 1));
            cycles.push(Cycle { entries, members, depth });
        }
    }
    cycles
}

/// For each block, the first block that leads to it. That is block 0 but for dead code, and for code
/// that is reached through a register.
fn origins(blocks: &[Block]) -> Vec<usize> {
    let mut origins = vec![usize::MAX; blocks.len()];
    for origin in 0..blocks.len() {
        let mut pending = vec![origin];
        while let Some(id) = pending.pop() {
            if origins[id] == usize::MAX {
                origins[id] = origin;
                pending.extend(&blocks[id].successors);
            }
        }
    }
    origins
}

/// The strongly connected components that have a cycle, among blocks that are given in order.
fn components(blocks: &[Block], region: &[usize]) -> Vec<BTreeSet<usize>> {
    let mut graph = DiGraph::<usize, ()>::new();
    for &id in region {
        graph.add_node(id);
    }
    for (from, &id) in region.iter().enumerate() {
        for to in blocks[id].successors.iter().filter_map(|next| region.binary_search(next).ok()) {
            graph.add_edge(NodeIndex::new(from), NodeIndex::new(to), ());
        }
    }
    let mut components = kosaraju_scc(&graph);
    components.retain(|nodes| nodes.len() > 1 || graph.contains_edge(nodes[0], nodes[0]));
    components.iter().map(|nodes| nodes.iter().map(|&node| graph[node]).collect()).collect()
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;
    use crate::decode::Counts;

    proptest! {
        #[test]
        fn no_cycle_is_left_without_the_edges_back_to_headers(edges in vec(vec(0..9usize, 0..3), 9)) {
            let block = |(id, successors): (usize, &Vec<usize>)| Block {
                id, successors: successors.clone(), address: 0, end_address: 0, has_unknown_successor: false,
                innermost_loop: None, instructions: Counts::of([]), span: 0..0,
            };
            let cycles = nest(&edges.iter().enumerate().map(block).collect::<Vec<_>>());
            let mut forward = DiGraph::<(), ()>::new();
            for (from, successors) in edges.iter().enumerate() {
                let is_back = |to: usize| cycles.iter().any(|cycle| cycle.entries[0] == to && cycle.members.contains(&from));
                forward.extend_with_edges(successors.iter().filter(|&&to| !is_back(to)).map(|&to| (from as u32, to as u32)));
            }
            prop_assert!(!petgraph::algo::is_cyclic_directed(&forward));
        }
    }
}
