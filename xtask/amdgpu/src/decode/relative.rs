//! The addresses that code computes from the program counter: long jumps, calls and globals.
//!
//! The scalar instructions after each `s_getpc_b64` are followed for as long as their values are
//! known. Only the low half of an address is kept, since a code object is far smaller than 4 GiB.

use std::collections::BTreeMap;

use rocsmith_base::gpu::Family;

use super::encoding::{LITERAL, Scalar, bits, scalar};
use super::{Category, Instruction, Kind};

/// Compilers and Tensile need fewer than ten, and waits come between them.
const MAX_STEPS: usize = 24;
/// On gfx1250, a source with this number is followed by a 64-bit constant.
const LONG_LITERAL: u32 = 254;

/// What some code refers to. Offsets count from its start, and may lie outside it.
#[derive(Clone, Debug, Default)]
pub struct References {
    /// Where a jump through a register leads, by the offset of the jump.
    pub jumps: BTreeMap<u32, i64>,
    pub addresses: Vec<Address>,
}

/// An address that is computed, or that a direct call names.
#[derive(Clone, Debug)]
pub struct Address {
    pub target: i64,
    /// The instructions whose constants give the distance to it.
    pub made_by: Vec<Instruction>,
}

#[derive(Clone, Copy, PartialEq)]
enum Operation {
    GetPc,
    AddPc,
    Call,
    Move,
    Abs,
    Add,
    Subtract,
    /// Of the high halves, with the carry.
    Carry,
    IsAtLeast,
    IsLess,
    BranchIf(bool),
    Other,
}

fn operation(family: Family, word: u32) -> Operation {
    use Operation::*;
    if bits(word, 31, 30) != 2 {
        return Other;
    }
    let (get_pc, mov, abs, call, branch_if_clear) = match family {
        _ if family < Family::Gfx10_1 => (28, 0, 48, 21, 4),
        _ if family < Family::Gfx11 => (31, 3, 52, 22, 4),
        _ => (71, 0, 21, 20, 33),
    };
    let (encoding, opcode, _) = scalar(word);
    match (encoding, opcode) {
        (Scalar::Sop1, _) if opcode == get_pc => GetPc,
        (Scalar::Sop1, _) if opcode == mov => Move,
        (Scalar::Sop1, _) if opcode == abs => Abs,
        (Scalar::Sop1, 75) if family == Family::Gfx1250 => AddPc,
        (Scalar::Sopk, _) if opcode == call => Call,
        (Scalar::Sop2, 0 | 2) => Add,
        (Scalar::Sop2, 0x53) if family >= Family::Gfx12 => Add,
        (Scalar::Sop2, 1 | 3) => Subtract,
        (Scalar::Sop2, 4 | 5) => Carry,
        (Scalar::Sopc, 3) => IsAtLeast,
        (Scalar::Sopc, 4) => IsLess,
        (Scalar::Sopp, _) if opcode == branch_if_clear => BranchIf(false),
        (Scalar::Sopp, _) if opcode == branch_if_clear + 1 => BranchIf(true),
        _ => Other,
    }
}

#[derive(Clone, Copy)]
enum Value {
    Constant(i32),
    Offset(i32),
}

/// The known scalar registers, from one `s_getpc_b64` on.
struct Registers<'a> {
    code: &'a [u8],
    values: BTreeMap<u32, Value>,
    scc: Option<bool>,
}

impl Registers<'_> {
    /// The first or the second source.
    fn source(&self, instruction: Instruction, index: u32) -> Option<Value> {
        match bits(instruction.word(self.code, 0), 8 * index + 7, 8 * index) {
            code @ 128..=192 => Some(Value::Constant(code as i32 - 128)),
            code @ 193..=208 => Some(Value::Constant(192 - code as i32)),
            LITERAL | LONG_LITERAL => Some(Value::Constant(instruction.word(self.code, 1) as i32)),
            register => self.values.get(&register).copied(),
        }
    }

    /// Runs a scalar ALU instruction, and gives its result if that is known.
    fn execute(&mut self, operation: Operation, instruction: Instruction) -> Option<Value> {
        use Value::{Constant, Offset};
        let word = instruction.word(self.code, 0);
        let (a, b) = (self.source(instruction, 0), self.source(instruction, 1));
        self.scc = match (operation, a, b) {
            (Operation::IsAtLeast, Some(Constant(a)), Some(Constant(b))) => Some(a >= b),
            (Operation::IsLess, Some(Constant(a)), Some(Constant(b))) => Some(a < b),
            _ => None,
        };
        if scalar(word).0 == Scalar::Sopc {
            return None;
        }
        let result = match (operation, a, b) {
            (Operation::GetPc, ..) => Some(Offset(instruction.bytes().end as i32)),
            (Operation::Move, ..) => a,
            (Operation::Abs, Some(Constant(a)), _) => Some(Constant(a.wrapping_abs())),
            (Operation::Add, Some(Constant(a)), Some(Constant(b))) => {
                Some(Constant(a.wrapping_add(b)))
            }
            (Operation::Add, Some(Offset(a)), Some(Constant(b)))
            | (Operation::Add, Some(Constant(b)), Some(Offset(a))) => {
                Some(Offset(a.wrapping_add(b)))
            }
            (Operation::Subtract, Some(Offset(a)), Some(Constant(b))) => {
                Some(Offset(a.wrapping_sub(b)))
            }
            _ => None,
        };
        let register = bits(word, 22, 16);
        if operation == Operation::Other {
            // It may write a pair.
            self.values.remove(&(register | 1));
        }
        match result {
            Some(value) => self.values.insert(register, value),
            None => self.values.remove(&register),
        };
        result
    }
}

impl References {
    pub fn of(family: Family, code: &[u8], instructions: &[Instruction]) -> Self {
        let mut references = Self::default();
        for (index, &instruction) in instructions.iter().enumerate() {
            if !matches!(instruction.kind.category(), Category::Salu | Category::Branch) {
                continue;
            }
            let word = instruction.word(code, 0);
            let next = instruction.bytes().end as i64;
            let registers = || Registers { code, values: BTreeMap::new(), scc: None };
            match operation(family, word) {
                Operation::GetPc => references.follow(family, registers(), instructions, index),
                Operation::AddPc => {
                    if let Some(Value::Constant(distance)) = registers().source(instruction, 0) {
                        let target = next + i64::from(distance);
                        references.jumps.insert(instruction.offset, target);
                        references.addresses.push(Address { target, made_by: vec![instruction] });
                    }
                }
                Operation::Call => {
                    let target = next + 4 * i64::from(word as i16);
                    references.addresses.push(Address { target, made_by: vec![instruction] });
                }
                _ => {}
            }
        }
        references
    }

    fn follow(
        &mut self,
        family: Family,
        mut registers: Registers,
        instructions: &[Instruction],
        start: usize,
    ) {
        let (code, mut index) = (registers.code, start);
        let (mut made_by, mut address) = (Vec::new(), None);
        for _ in 0..MAX_STEPS {
            let Some(&instruction) = instructions.get(index) else { break };
            let operation = operation(family, instruction.word(code, 0));
            match (instruction.kind, operation) {
                (_, Operation::GetPc) if index != start => break,
                (Kind::Plain(Category::Salu), _) => {
                    let result = registers.execute(operation, instruction);
                    // What follows a whole address only uses it.
                    let is_part = address.is_none()
                        || operation == Operation::Carry
                            && made_by.last().is_some_and(|last| !is_carry(family, code, last));
                    if is_part && operation != Operation::Other {
                        made_by.push(instruction);
                    }
                    if let Some(Value::Offset(offset)) = result.filter(|_| index != start) {
                        address.get_or_insert(offset);
                    }
                }
                (Kind::Plain(Category::Wait | Category::Other), _) => {}
                (Kind::Branch, Operation::BranchIf(value)) if registers.scc == Some(value) => {
                    let target = instruction.target(code).unwrap_or(-1);
                    let found =
                        instructions.binary_search_by_key(&target, |other| other.offset.into());
                    let Ok(taken) = found else { break };
                    index = taken;
                    continue;
                }
                (Kind::Branch, _) => {}
                (Kind::Indirect, Operation::Other) => {
                    if let Some(Value::Offset(target)) = registers.source(instruction, 0) {
                        self.jumps.insert(instruction.offset, target.into());
                    }
                    break;
                }
                _ => break,
            }
            index += 1;
        }
        if let Some(target) = address {
            self.addresses.push(Address { target: target.into(), made_by });
        }
    }
}

fn is_carry(family: Family, code: &[u8], instruction: &Instruction) -> bool {
    operation(family, instruction.word(code, 0)) == Operation::Carry
}
