//! Clang's offload bundles: a table of entries, one per target, and their bytes.

use std::io::Read;
use std::ops::Range;

use anyhow::{Context as _, Result, ensure};

use super::compressed;
use super::piece::{Content, Piece};

pub(crate) const MAGIC: &[u8; 24] = b"__CLANG_OFFLOAD_BUNDLE__";
const MAX_ENTRIES: u64 = 1024;
const MAX_ID_BYTES: u64 = 1024;
const DAMAGED: &str = "the offload bundle is truncated or damaged";

/// Whether the bytes start with a bundle.
pub fn starts(bytes: &[u8]) -> bool {
    bytes.starts_with(MAGIC) || bytes.starts_with(compressed::MAGIC)
}

/// Bundles one after another, with zeros between them, as a linker joins them.
pub(crate) fn sequence(mut bytes: &[u8]) -> Result<Vec<Piece<'_>>> {
    let mut bundles = Vec::new();
    while let Some(start) = bytes.iter().position(|&byte| byte != 0) {
        let (contents, length) =
            first(&bytes[start..]).with_context(|| format!("bundle {}", bundles.len()))?;
        bundles.push(contents);
        bytes = &bytes[start + length..];
    }
    let several = bundles.len() > 1;
    let pieces = bundles.into_iter().enumerate().flat_map(|(index, contents)| {
        contents.into_iter().map(move |content| Piece {
            member: several.then(|| format!("bundle{index}")),
            content,
        })
    });
    Ok(pieces.collect())
}

/// The contents of the bundle that `bytes` begin with, and its length.
fn first(bytes: &[u8]) -> Result<(Vec<Content<'_>>, usize)> {
    if bytes.starts_with(compressed::MAGIC) {
        let (bundle, length) = compressed::Bundle::parse(bytes)?;
        return Ok((vec![Content::Compressed(bundle)], length));
    }
    let table = Table::read(&mut &*bytes)?;
    let slice = |range: &Range<u64>| {
        bytes.get(range.start as usize..range.end as usize).map(Content::Object).context(DAMAGED)
    };
    ensure!(table.end <= bytes.len() as u64, DAMAGED);
    Ok((table.devices.iter().map(slice).collect::<Result<_>>()?, table.end as usize))
}

/// A bundle's table of entries.
pub struct Table {
    /// The AMDGPU entries, in the order of their bytes.
    pub devices: Vec<Range<u64>>,
    /// The length of the table itself.
    pub length: u64,
    /// Where the last entry ends.
    pub end: u64,
}

impl Table {
    pub fn read(input: &mut impl Read) -> Result<Self> {
        let mut magic = [0; MAGIC.len()];
        ensure!(input.read_exact(&mut magic).is_ok() && magic == *MAGIC, DAMAGED);
        let count = number(input)?;
        ensure!(count <= MAX_ENTRIES, "{DAMAGED}: it claims {count} entries");
        let mut table = Self { devices: Vec::new(), length: 32, end: 0 };
        for _ in 0..count {
            let (offset, size, id_length) = (number(input)?, number(input)?, number(input)?);
            ensure!(id_length <= MAX_ID_BYTES, DAMAGED);
            let mut id = vec![0; id_length as usize];
            input.read_exact(&mut id).context(DAMAGED)?;
            table.length += 24 + id_length;
            if size > 0 {
                let end = offset.checked_add(size).context(DAMAGED)?;
                table.end = table.end.max(end);
                // SPIR-V entries (`amdgcnspirv`) are compiled only when the program loads them.
                let id = String::from_utf8_lossy(&id);
                if id.contains("-amdgcn-") && !id.contains("spirv") {
                    table.devices.push(offset..end);
                }
            }
        }
        table.end = table.end.max(table.length);
        table.devices.sort_by_key(|range| range.start);
        table.devices.dedup();
        ensure!(
            table.devices.is_sorted_by(|a, b| a.end <= b.start)
                && table.devices.iter().all(|range| range.start >= table.length),
            "{DAMAGED}: its entries overlap"
        );
        Ok(table)
    }
}

fn number(input: &mut impl Read) -> Result<u64> {
    let mut bytes = [0; 8];
    input.read_exact(&mut bytes).context(DAMAGED)?;
    Ok(u64::from_le_bytes(bytes))
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;

    fn bundle(entries: &[Vec<u8>]) -> Vec<u8> {
        let id = b"hipv4-amdgcn-amd-amdhsa--gfx942";
        let mut bytes = [&MAGIC[..], &entries.len().to_le_bytes()].concat();
        let mut offset = 32 + entries.len() * (24 + id.len());
        for entry in entries {
            bytes.extend(
                [offset, entry.len(), id.len()]
                    .map(usize::to_le_bytes)
                    .as_flattened()
                    .iter()
                    .chain(id),
            );
            offset += entry.len();
        }
        [bytes, entries.concat()].concat()
    }

    proptest! {
        #![proptest_config(proptest::test_runner::Config::with_cases(500))]

        #[test]
        fn written_bundles_read_back_and_damage_never_panics(bundles in vec(vec(vec(any::<u8>(), 1..9), 0..3), 1..3), at: prop::sample::Index, byte: u8) {
            let mut bytes = bundles.iter().map(|entries| bundle(entries)).collect::<Vec<_>>().join(&[0; 7][..]);
            let object = |piece: Piece| if let Content::Object(bytes) = piece.content { bytes.to_vec() } else { Vec::new() };
            prop_assert_eq!(sequence(&bytes).unwrap().into_iter().map(object).collect::<Vec<_>>(), bundles.concat());
            *at.get_mut(&mut bytes) = byte;
            prop_assert!(sequence(&bytes).map_or(0, |pieces| pieces.len()) <= 4);
        }
    }
}
