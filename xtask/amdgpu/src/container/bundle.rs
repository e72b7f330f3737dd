//! Clang's offload bundles: a table of entries, one per target, and their bytes.

use anyhow::{Context as _, Result, ensure};

use super::compressed;
use super::no_code::NoCode;
use super::piece::{Content, Piece};
use super::table::{DAMAGED, Entry, MAGIC, Table};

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
    ensure!(table.end <= bytes.len() as u64, DAMAGED);
    let mut contents = Vec::new();
    for Entry { range, .. } in table.devices {
        contents.push(Content::Object(&bytes[range.start as usize..range.end as usize]));
    }
    if table.has_spirv {
        contents.push(Content::NoCode(NoCode::Spirv));
    }
    Ok((contents, table.end as usize))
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
