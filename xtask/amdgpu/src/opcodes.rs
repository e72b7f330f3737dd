//! Counting opcodes, and choosing them by glob.

use std::collections::BTreeMap;

use anyhow::{Context as _, Result};
use glob::Pattern;
use rocsmith_base::gpu::Family;
use rocsmith_base::suggest::nearest;
use rocsmith_base::text::quoted;

use crate::deadline::Deadline;
use crate::decode::Instruction;
use crate::disassembly::{self, Line};
use crate::isa;
use crate::machine::Machine;
use crate::routine::Routine;

/// The suffixes that tell a vector instruction's encoding.
const SUFFIXES: [&str; 4] = ["_dpp", "_sdwa", "_e32", "_e64"];
const NEAR_SHOWN: usize = 6;

/// How often each opcode occurs. A dual instruction counts for both of its opcodes.
pub type Histogram = BTreeMap<String, u32>;

/// Globs, of which an opcode must match one, with or without the suffix of its encoding.
#[derive(Clone, Debug)]
pub struct Opcodes(Vec<Pattern>);

impl Opcodes {
    pub fn new(globs: &[String]) -> Result<Self> {
        let pattern = |glob: &String| {
            Pattern::new(&glob.to_lowercase())
                .with_context(|| format!("`{glob}` is not a glob such as `scratch_*`"))
        };
        globs.iter().map(pattern).collect::<Result<_>>().map(Self)
    }

    /// With no globs, every opcode matches.
    pub fn matches(&self, opcode: &str) -> bool {
        let bare = without_suffix(opcode);
        self.0.is_empty()
            || self.0.iter().any(|pattern| pattern.matches(opcode) || pattern.matches(bare))
    }

    /// For each glob that matches none of the opcodes, a sentence on those that come closest.
    pub fn near_misses<'a>(&self, present: impl Iterator<Item = &'a str>) -> Option<String> {
        let present: Vec<&str> = present.collect();
        let mut bare: Vec<&str> = present.iter().map(|opcode| without_suffix(opcode)).collect();
        bare.sort_unstable();
        bare.dedup();
        let mut sentences = Vec::new();
        for pattern in &self.0 {
            if !present.iter().chain(&bare).any(|opcode| pattern.matches(opcode)) {
                sentences.push(format!(
                    "no opcode matches `{pattern}`{}",
                    near(pattern.as_str(), &bare)
                ));
            }
        }
        (!sentences.is_empty()).then(|| sentences.join("; "))
    }
}

fn near(glob: &str, opcodes: &[&str]) -> String {
    let text = glob.trim_matches('*');
    let shared =
        |opcode: &&str| opcode.bytes().zip(text.bytes()).take_while(|(a, b)| a == b).count();
    let longest = opcodes.iter().map(shared).max().unwrap_or(0);
    let mut near: Vec<&str> =
        opcodes.iter().copied().filter(|opcode| opcode.contains(text)).collect();
    if near.is_empty() {
        near.extend(nearest(text, opcodes.iter().copied()));
    }
    // Every vector instruction shares `v_`.
    if near.is_empty() && longest > 2 {
        near.extend(opcodes.iter().copied().filter(|opcode| shared(opcode) == longest));
    }
    near.truncate(NEAR_SHOWN);
    if near.is_empty() {
        String::new()
    } else {
        format!(", and the nearest here: {}", quoted(near))
    }
}

fn without_suffix(opcode: &str) -> &str {
    SUFFIXES.iter().fold(opcode, |opcode, suffix| opcode.strip_suffix(suffix).unwrap_or(opcode))
}

/// Counts the opcodes of one code object's routines.
pub(crate) struct Counter<'a> {
    machine: Machine,
    deadline: &'a Deadline,
    /// By `isa::spelling`: the opcode once it has been seen, and its count in the current routine.
    spellings: Vec<(Option<String>, u32)>,
}

impl<'a> Counter<'a> {
    pub fn new(machine: Machine, deadline: &'a Deadline) -> Self {
        Self { machine, deadline, spellings: Vec::new() }
    }

    /// The routine must have been decoded to `Detail::Opcodes`.
    pub fn histogram(&mut self, routine: &Routine) -> Histogram {
        match self.machine.family().filter(|_| routine.lines.is_empty()) {
            None => of_lines(&routine.lines),
            Some(family) => self.by_table(family, routine).unwrap_or_else(|| {
                of_lines(&disassembly::from_tables(&self.machine, routine, self.deadline))
            }),
        }
    }

    /// Writing text is slow, so it is done for only the first instruction of each spelling.
    /// `None` if the table lacks an instruction.
    fn by_table(&mut self, family: Family, routine: &Routine) -> Option<Histogram> {
        self.spellings.resize(isa::spellings(), (None, 0));
        let mut seen = Vec::new();
        let mut count = |instruction: Instruction| {
            let index = isa::spelling(family, routine.body.code.get(instruction.bytes())?)?;
            let (opcode, count) = &mut self.spellings[index];
            if opcode.is_none() {
                let decoded = isa::decode(family, &routine.body.code[instruction.bytes()])?;
                *opcode = decoded.to_string().split(' ').next().map(str::to_owned);
            }
            if *count == 0 {
                seen.push(index);
            }
            *count += 1;
            Some(())
        };
        let is_whole = routine.instructions.iter().all(|&instruction| count(instruction).is_some());
        let mut histogram = Histogram::new();
        for index in seen {
            let (opcode, count) = &mut self.spellings[index];
            *histogram.entry(opcode.clone().unwrap_or_default()).or_default() +=
                std::mem::take(count);
        }
        is_whole.then_some(histogram)
    }
}

fn of_lines(lines: &[Line]) -> Histogram {
    let mut counts = BTreeMap::<&str, u32>::new();
    for (opcode, _) in lines.iter().flat_map(Line::operations) {
        *counts.entry(opcode).or_default() += 1;
    }
    counts.into_iter().map(|(opcode, count)| (opcode.to_owned(), count)).collect()
}
