//! A kernel or a device function, decoded: here where we know the encodings, and by LLVM if not.

use std::borrow::Cow;
use std::sync::OnceLock;

use anyhow::Result;
use twox_hash::XxHash64;

use crate::deadline::Deadline;
use crate::decode::relative::References;
use crate::decode::{self, Category, Counts, Instruction, Kind, scratch};
use crate::disassembly::{self, Line};
use crate::machine::{Body, Machine};
use crate::{isa, objdump};

/// How much is needed of each instruction. Each level asks LLVM on more processors, or costs more.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    Kinds,
    Opcodes,
    Text,
}

/// Decoded code.
pub struct Routine<'a> {
    pub body: Body<'a>,
    pub instructions: Vec<Instruction>,
    /// Empty unless text was asked for, or LLVM had to run anyway.
    pub lines: Vec<Line>,
    pub references: References,
    hash: OnceLock<u64>,
}

/// Decodes each body as it is asked for. If LLVM is needed, it is run once for all of them.
pub fn decode_all<'a>(
    machine: &Machine,
    bodies: Vec<Body<'a>>,
    detail: Detail,
    deadline: &Deadline,
) -> Result<impl Iterator<Item = Routine<'a>>> {
    let with_table = machine.family().filter(|&family| isa::has_table(family));
    let is_native =
        with_table.is_some() || detail == Detail::Kinds && decode::is_native(machine.processor);
    let mut listings = if is_native || bodies.is_empty() {
        Vec::new().into_iter()
    } else {
        objdump::disassemble(machine, &bodies, deadline)?.into_iter()
    };
    Ok(bodies.into_iter().map(move |body| {
        let mut routine = Routine::new(machine, body, listings.next().unwrap_or_default());
        if detail == Detail::Text && with_table.is_some() {
            routine.lines = disassembly::from_tables(machine, &routine, deadline);
        }
        routine.mark_scratch(machine);
        routine
    }))
}

impl<'a> Routine<'a> {
    fn new(machine: &Machine, body: Body<'a>, lines: Vec<Line>) -> Self {
        let mut instructions = decode::decode(machine.processor, &body.code)
            .unwrap_or_else(|| lines.iter().map(|line| line.instruction).collect());
        instructions.truncate(body.unpadded(instructions.iter().copied()));
        let references =
            machine.family().map(|family| References::of(family, &body.code, &instructions));
        Self {
            body,
            instructions,
            lines,
            references: references.unwrap_or_default(),
            hash: OnceLock::new(),
        }
    }

    fn mark_scratch(&mut self, machine: &Machine) {
        let find = |family| scratch::Descriptor::of(family, &self.body, &self.instructions);
        let Some(descriptor) = machine.family().and_then(find) else { return };
        let in_lines = self.lines.iter_mut().map(|line| &mut line.instruction);
        for instruction in self.instructions.iter_mut().chain(in_lines) {
            descriptor.mark(&self.body.code, instruction);
        }
    }

    pub fn counts(&self) -> Counts {
        Counts::of(self.instructions.iter().copied())
    }

    /// Whether it has a call, or a jump through a register that may be one.
    pub fn has_calls(&self) -> bool {
        let mut kinds = self.instructions.iter().map(|instruction| instruction.kind);
        kinds.any(|kind| matches!(kind, Kind::Plain(Category::Branch) | Kind::Indirect))
    }

    /// The offset that a branch or a constant long jump leads to, which may lie outside the code.
    pub fn target(&self, instruction: Instruction) -> Option<i64> {
        let long = || self.references.jumps.get(&instruction.offset).copied();
        instruction.target(&self.body.code).or_else(long)
    }

    /// A hash of the code that leaves out the distances to other functions and to data, since those
    /// change with the order of linking.
    pub fn hash(&self) -> u64 {
        *self.hash.get_or_init(|| {
            let end = self.instructions.last().map_or(0, |last| last.bytes().end);
            let code = &self.body.code[..end.min(self.body.code.len())];
            let mut code = Cow::from(code);
            for instruction in self.outward_instructions() {
                // A call has its distance in its low half, and the others in the words that follow.
                let bytes = instruction.bytes();
                let constant = match instruction.kind {
                    Kind::Plain(Category::Branch) => bytes.start..bytes.start + 2,
                    _ => bytes.start + 4..bytes.end,
                };
                code.to_mut().get_mut(constant).unwrap_or_default().fill(0);
            }
            XxHash64::oneshot(0, &code)
        })
    }

    /// The instructions that hold the distance to something outside this code.
    pub fn outward_instructions(&self) -> impl Iterator<Item = Instruction> {
        let inside = 0..self.body.code.len() as i64;
        let outward = self
            .references
            .addresses
            .iter()
            .filter(move |address| !inside.contains(&address.target));
        outward.flat_map(|address| address.made_by.iter().copied())
    }
}
