//! Instructions as text: from our own tables where we have them, and else from llvm-objdump.

use crate::deadline::Deadline;
use crate::decode::{Instruction, Kind};
use crate::machine::Machine;
use crate::routine::Routine;
use crate::{isa, objdump};

/// An instruction with its text.
#[derive(Clone, Debug)]
pub struct Line {
    pub instruction: Instruction,
    pub opcode: String,
    pub operands: String,
}

impl Line {
    pub fn new(offset: u32, words: u8, text: &str) -> Self {
        let (opcode, operands) = text.trim().split_once(' ').unwrap_or((text.trim(), ""));
        Self {
            instruction: Instruction { offset, words, kind: Kind::of_mnemonic(opcode) },
            opcode: opcode.to_owned(),
            operands: operands.trim().to_owned(),
        }
    }

    /// The opcode and the operands of each operation. A dual instruction has two, around `::`.
    pub fn operations(&self) -> impl Iterator<Item = (&str, &str)> {
        let (first, second) = self.operands.split_once(" :: ").unwrap_or((&self.operands, ""));
        std::iter::once((&*self.opcode, first)).chain(second.split_once(' '))
    }
}

/// The lines of code for a processor that has a table.
pub fn from_tables(machine: &Machine, routine: &Routine, deadline: &Deadline) -> Vec<Line> {
    let line = |&instruction: &Instruction| {
        Line::new(instruction.offset, instruction.words, &text(machine, routine, instruction))
    };
    let lines: Vec<Line> = routine.instructions.iter().map(line).collect();
    if lines.iter().all(|line| line.instruction.kind != Kind::Undecodable) {
        return lines;
    }
    // The tables have no image instructions, which LLVM can name. If it is missing, or crashes as it
    // does on some invalid words, those stay `.long`, and the listing says that it is not exact.
    let by_llvm = objdump::disassemble(machine, std::slice::from_ref(&routine.body), deadline);
    by_llvm.map_or(lines, |listings| listings.concat())
}

/// One instruction by the tables, or its words if they lack it.
fn text(machine: &Machine, routine: &Routine, instruction: Instruction) -> String {
    let code = &routine.body.code;
    let decode = |family| isa::decode(family, code.get(instruction.bytes())?);
    machine.family().and_then(decode).map_or_else(
        || isa::as_data((0..instruction.words.into()).map(|index| instruction.word(code, index))),
        |decoded| decoded.to_string(),
    )
}
