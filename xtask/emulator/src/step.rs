//! Instructions made ready to run: decoded once, with their registers and constants resolved.

use std::collections::HashMap;
use std::ops::Range;

use rocsmith_amdgpu::isa::{
    self, Decoded, Element, Encoding, Fields, Form, Modifiers, Operand, Shape,
};
use rocsmith_base::gpu::Family;

use crate::descriptor::Descriptor;
use crate::fault::{Cause, Checked};
use crate::waits::{FIRST_SCALAR, RegisterSet};

/// Where an operand is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    None,
    Scalar(u8),
    /// In the one file that holds VGPRs and then AGPRs.
    Vector(u16),
    Constant(u64),
    Special(u8),
}

/// One instruction.
pub struct Step {
    /// From the start of the image.
    pub address: u64,
    pub decoded: Decoded,
    pub result: Place,
    pub carry: Place,
    pub sources: [Place; 4],
    /// The scales of an MFMA that has them.
    pub scales: [Place; 2],
    /// Whether it is a vector instruction on whole words, with no modifiers.
    pub is_plain: bool,
    /// The registers that no load may be outstanding for.
    pub uses: RegisterSet,
    /// The registers of the result, as a [`RegisterSet`] numbers them.
    pub written: Range<usize>,
    /// The position of the step that follows in memory, once that is known.
    next: Option<u32>,
}

impl Step {
    /// The address of the instruction that follows in memory.
    pub fn end(&self) -> u64 {
        self.address + 4 * u64::from(self.decoded.words)
    }
}

/// The steps that a launch has reached so far.
pub struct Steps<'a> {
    family: Family,
    image: &'a [u8],
    descriptor: Descriptor,
    steps: Vec<Step>,
    positions: HashMap<u64, u32>,
}

impl<'a> Steps<'a> {
    pub fn new(family: Family, image: &'a [u8], descriptor: Descriptor) -> Self {
        Self { family, image, descriptor, steps: Vec::new(), positions: HashMap::new() }
    }

    pub fn get(&self, position: u32) -> &Step {
        &self.steps[position as usize]
    }

    /// The position of the step at an address.
    pub fn at(&mut self, address: u64) -> Checked<u32> {
        if let Some(&position) = self.positions.get(&address) {
            return Ok(position);
        }
        let code =
            self.code(address).ok_or_else(|| Cause::StrayAccess("the next instruction".into()))?;
        let decoded = isa::decode(self.family, code).ok_or_else(|| undecodable(code))?;
        let position = self.steps.len() as u32;
        self.steps.push(self.prepare(address, decoded)?);
        self.positions.insert(address, position);
        Ok(position)
    }

    /// The position of the step that follows in memory.
    #[inline]
    pub fn after(&mut self, position: u32) -> Checked<u32> {
        if let Some(next) = self.get(position).next {
            return Ok(next);
        }
        let next = self.at(self.get(position).end())?;
        self.steps[position as usize].next = Some(next);
        Ok(next)
    }

    fn code(&self, address: u64) -> Option<&'a [u8]> {
        self.image
            .get(address as usize..)
            .filter(|code| code.len() >= 4 && address.is_multiple_of(4))
    }

    /// The instruction at an address, for a message.
    pub fn text(&self, address: u64) -> String {
        let Some(code) = self.code(address) else { return "no code".to_owned() };
        match isa::decode(self.family, code) {
            Some(decoded) => decoded.to_string(),
            None => isa::as_data([u32::from_le_bytes(code.as_chunks().0[0])]),
        }
    }

    /// The name of a register that a [`RegisterSet`] numbers.
    pub fn register_name(&self, register: usize) -> String {
        let first_agpr = self.descriptor.first_agpr();
        match register {
            FIRST_SCALAR.. => format!("s{}", register - FIRST_SCALAR),
            _ if register >= first_agpr => format!("a{}", register - first_agpr),
            _ => format!("v{register}"),
        }
    }

    fn prepare(&self, address: u64, decoded: Decoded) -> Checked<Step> {
        let opcode = decoded.opcode;
        let is_access = matches!(opcode.form, Form::Load(_) | Form::Atomic(_) | Form::Pair(_))
            || opcode.encoding == Encoding::Ds;
        let mut uses = RegisterSet::default();
        // A load may follow another into the same register, which `Waits::start` judges.
        for operand in decoded.operands().skip(usize::from(is_access)) {
            uses.insert(self.registers(operand)?);
        }
        let element =
            |index: usize| opcode.sources.get(index).map_or(Element::U32, |ty| ty.element);
        let scales = match decoded.fields {
            Fields::Matrix(isa::Matrix { scales: Some(scales), .. }) => {
                scales.map(|(scale, _)| self.place(scale, Element::U32))
            }
            _ => [Place::None; 2],
        };
        Ok(Step {
            address,
            result: self.place(decoded.result, opcode.result.element),
            carry: self.place(decoded.carry, Element::Mask),
            sources: std::array::from_fn(|index| {
                self.place(decoded.sources[index], element(index))
            }),
            scales,
            is_plain: is_plain(&decoded),
            uses,
            written: self.registers(decoded.result)?,
            decoded,
            next: None,
        })
    }

    fn registers(&self, operand: Operand) -> Checked<Range<usize>> {
        let (file, first, registers) = match operand {
            Operand::Scalar(registers) => ('s', FIRST_SCALAR, registers.range()),
            Operand::Vector(registers) => ('v', 0, registers.range()),
            Operand::Acc(registers) => ('a', self.descriptor.first_agpr(), registers.range()),
            _ => return Ok(0..0),
        };
        if file != 's' && first + registers.end > self.descriptor.vgprs() {
            return Err(Cause::NotAllocated(format!("{file}{}", registers.end - 1)).into());
        }
        Ok(first + registers.start..first + registers.end)
    }

    fn place(&self, operand: Operand, element: Element) -> Place {
        match operand {
            Operand::Scalar(registers) => Place::Scalar(registers.first),
            Operand::Vector(registers) => Place::Vector(registers.first.into()),
            Operand::Acc(registers) => {
                Place::Vector(self.descriptor.first_agpr() as u16 + u16::from(registers.first))
            }
            Operand::Special(code) => Place::Special(code),
            _ => operand.constant(element).map_or(Place::None, Place::Constant),
        }
    }
}

fn is_plain(decoded: &Decoded) -> bool {
    let Fields::Vector(Shape::Short | Shape::Long, modifiers) = decoded.fields else {
        return false;
    };
    let mut types = decoded.opcode.sources.into_iter().chain([decoded.opcode.result]);
    modifiers == Modifiers::default() && types.all(|ty| !ty.exists() || ty.bytes() >= 4)
}

/// The decoder's tables leave out three encodings, which a word's top six bits give.
fn undecodable(code: &[u8]) -> Cause {
    match code[3] >> 2 {
        0x31 => Cause::Unsupported("exports"),
        0x3a => Cause::Unsupported("typed buffers"),
        0x3c => Cause::Unsupported("images"),
        _ => Cause::Illegal,
    }
}
