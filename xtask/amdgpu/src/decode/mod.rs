//! Instruction boundaries, categories and control flow, from the encodings alone.

mod category;
pub(crate) mod counts;
pub(crate) mod encoding;
mod gcn;
mod instruction;
mod rdna;
pub(crate) mod relative;
pub(crate) mod scratch;

pub(crate) use self::instruction::FILLERS;
pub use self::instruction::{Instruction, Kind};

pub use self::category::Category;
pub use self::counts::Counts;
use rocsmith_base::gpu::{Family, Processor};

/// Whether [`decode`] knows the processor's encodings.
pub fn is_native(processor: Option<&Processor>) -> bool {
    processor.is_some_and(|processor| !matches!(processor.family, Family::Gfx8 | Family::Gfx1250))
}

/// `None` for a processor whose encodings only LLVM knows.
pub fn decode(processor: Option<&Processor>, code: &[u8]) -> Option<Vec<Instruction>> {
    let family = processor.filter(|_| is_native(processor))?.family;
    let step = if family < Family::Gfx10_1 { gcn::step } else { rdna::step };
    let words = code.as_chunks::<4>().0;
    let word = |index: usize| words.get(index).map_or(0, |&bytes| u32::from_le_bytes(bytes));
    let (mut instructions, mut at) = (Vec::with_capacity(words.len() * 2 / 3), 0);
    while at * 4 < code.len() {
        let (length, kind) = step(family, word(at), word(at + 1));
        let (length, kind) = if at + usize::from(length) <= words.len() {
            (length, kind)
        } else {
            (1, Kind::Undecodable)
        };
        instructions.push(Instruction { offset: at as u32 * 4, words: length, kind });
        at += usize::from(length);
    }
    Some(instructions)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use rocsmith_base::gpu::PROCESSORS;

    use super::*;

    proptest! {
        #![proptest_config(proptest::test_runner::Config::with_cases(500))]

        #[test]
        fn instructions_tile_any_bytes(code in proptest::collection::vec(any::<u8>(), 0..64), processor in 0..PROCESSORS.len()) {
            let mut end = 0;
            for instruction in decode(Some(&PROCESSORS[processor]), &code).into_iter().flatten() {
                prop_assert_eq!(instruction.bytes().start, end);
                end = instruction.bytes().end;
                prop_assert!(end <= code.len() || instruction.kind == Kind::Undecodable);
            }
            prop_assert!(end == 0 || end == code.len().next_multiple_of(4));
        }
    }
}
