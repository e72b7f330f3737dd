//! The basic blocks and the loops of a kernel or a function.

mod loops;

use std::collections::BTreeSet;
use std::ops::Range;

use schemars::JsonSchema;
use serde::Serialize;

use crate::decode::{Counts, Instruction, Kind};
use crate::machine::Role;
use crate::routine::Routine;

/// The register pair through which a function returns, as a source operand.
const RETURN_ADDRESS: u8 = 30;

/// A flow graph.
#[derive(Serialize)]
pub struct Graph {
    pub blocks: Vec<Block>,
    pub loops: Vec<Loop>,
}

/// A basic block.
#[derive(Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Block {
    pub id: usize,
    pub address: u64,
    /// The address after its last instruction.
    pub end_address: u64,
    pub successors: Vec<usize>,
    /// It jumps through a register that is no constant, or to outside the kernel.
    pub has_unknown_successor: bool,
    /// The header of the innermost loop that it is in.
    #[serde(rename = "loop")]
    pub innermost_loop: Option<usize>,
    pub instructions: Counts,
    #[serde(skip)]
    pub(crate) span: Range<usize>,
}

/// Blocks that can each be reached from all the others.
#[derive(Clone, Serialize, JsonSchema)]
pub struct Loop {
    /// The first of its entries, which names the loop.
    pub header: usize,
    /// The blocks through which it is entered. A compiler's loops have one.
    pub entries: Vec<usize>,
    /// Those of inner loops too.
    pub blocks: BTreeSet<usize>,
    /// 1 for an outermost loop.
    pub depth: usize,
    pub instructions: Counts,
}

impl Graph {
    pub(crate) fn of(routine: &Routine) -> Self {
        let mut blocks = blocks(routine);
        let mut found = Vec::new();
        // Outer loops come first, so each block is left with its innermost.
        for loops::Cycle { entries, members, depth } in loops::nest(&blocks) {
            for &id in &members {
                blocks[id].innermost_loop = Some(entries[0]);
            }
            let inside =
                members.iter().flat_map(|&id| &routine.instructions[blocks[id].span.clone()]);
            let instructions = Counts::of(inside.copied());
            found.push(Loop { header: entries[0], entries, blocks: members, depth, instructions });
        }
        found.sort_by_key(|one| one.header);
        Self { blocks, loops: found }
    }

    pub fn loop_at(&self, header: usize) -> Option<&Loop> {
        let index = self.loops.binary_search_by_key(&header, |one| one.header).ok()?;
        Some(&self.loops[index])
    }

    pub fn block_at(&self, address: u64) -> Option<&Block> {
        let index = self.blocks.partition_point(|block| block.end_address <= address);
        self.blocks.get(index).filter(|block| block.address <= address)
    }

    /// Whether every word could be decoded.
    pub fn is_exact(&self) -> bool {
        self.blocks.iter().all(|block| block.instructions.exact)
    }
}

fn blocks(routine: &Routine) -> Vec<Block> {
    let Routine { body, instructions, .. } = routine;
    let index_at =
        |offset: i64| instructions.binary_search_by_key(&offset, |other| other.offset.into()).ok();
    let target = |instruction: Instruction| index_at(routine.target(instruction)?);
    let mut leaders = BTreeSet::from([0, instructions.len()]);
    for (index, &instruction) in instructions.iter().enumerate() {
        if !matches!(instruction.kind, Kind::Plain(_) | Kind::Undecodable) {
            leaders.extend(target(instruction));
            leaders.insert(index + 1);
        }
    }
    let leaders = Vec::from_iter(leaders);
    let block = |(id, &[start, end]): (usize, &[usize; 2])| {
        let last = instructions[end - 1];
        let falls_through = !matches!(last.kind, Kind::Jump | Kind::Indirect | Kind::End)
            && end < instructions.len();
        let taken = target(last).and_then(|index| leaders.binary_search(&index).ok());
        let successors: BTreeSet<usize> =
            falls_through.then_some(id + 1).into_iter().chain(taken).collect();
        let returns = body.role == Role::Function
            && last.kind == Kind::Indirect
            && last.word(&body.code, 0) as u8 == RETURN_ADDRESS;
        let jumps = matches!(last.kind, Kind::Jump | Kind::Branch | Kind::Indirect);
        Block {
            id,
            address: body.address_of(instructions[start].offset),
            end_address: body.address_of(last.bytes().end as i64),
            successors: successors.into_iter().collect(),
            has_unknown_successor: jumps && taken.is_none() && !returns,
            innermost_loop: None,
            instructions: Counts::of(instructions[start..end].iter().copied()),
            span: start..end,
        }
    };
    leaders.array_windows().enumerate().map(block).collect()
}
