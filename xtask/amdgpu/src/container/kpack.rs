//! ROCm's kpack archives, which hold the device code that was split out of libraries.
//!
//! A header points to a table of contents in MessagePack, which numbers the code objects.

use std::collections::BTreeMap;

use anyhow::{Context as _, Result, bail, ensure};
use serde::Deserialize;

use super::piece::{Content, Piece};

pub const MAGIC: &[u8; 4] = b"KPAK";
const DAMAGED: &str = "the kpack archive is truncated or damaged";
const MAX_DEPTH: usize = 32;

#[derive(Deserialize)]
struct Contents {
    compression_scheme: Option<String>,
    /// By library, and then by target.
    toc: BTreeMap<String, BTreeMap<String, Entry>>,
    #[serde(default)]
    blobs: Vec<Blob>,
    zstd_offset: Option<usize>,
}

#[derive(Deserialize)]
struct Entry {
    ordinal: usize,
    original_size: Option<u64>,
}

#[derive(Deserialize)]
struct Blob {
    offset: usize,
    size: usize,
}

/// Each code object is a member under the name of its library.
pub fn pieces(file: &[u8]) -> Result<Vec<Piece<'_>>> {
    let mut header = &file[MAGIC.len()..];
    let version = u32::from_le_bytes(take(&mut header)?);
    ensure!(version == 1, "it is a kpack archive of version {version}, and rocsmith reads 1");
    let table = file.get(u64::from_le_bytes(take(&mut header)?) as usize..).context(DAMAGED)?;
    let mut reader = rmp_serde::Deserializer::from_read_ref(table);
    reader.set_max_depth(MAX_DEPTH);
    let contents = Contents::deserialize(&mut reader).context(DAMAGED)?;

    let (stored, is_compressed) = match contents.compression_scheme.as_deref() {
        None | Some("none") => (blobs(file, &contents.blobs), false),
        Some("zstd-per-kernel") => (frames(file, contents.zstd_offset), true),
        Some(other) => {
            bail!(
                "its compression scheme is `{other}`, and rocsmith reads `none` and `zstd-per-kernel`"
            )
        }
    };
    let stored = stored.context(DAMAGED)?;
    let mut pieces = Vec::new();
    for (library, targets) in contents.toc {
        for entry in targets.into_values() {
            let bytes = *stored.get(entry.ordinal).context(DAMAGED)?;
            let content = if is_compressed {
                let in_frame = zstd::zstd_safe::get_frame_content_size(bytes).ok().flatten();
                let unpacked_bytes = in_frame.or(entry.original_size).context(DAMAGED)?;
                Content::Frame { frame: bytes, unpacked_bytes }
            } else {
                Content::Object(bytes)
            };
            pieces.push(Piece { member: Some(library.clone()), content });
        }
    }
    Ok(pieces)
}

fn blobs<'a>(file: &'a [u8], blobs: &[Blob]) -> Option<Vec<&'a [u8]>> {
    blobs.iter().map(|blob| file.get(blob.offset..)?.get(..blob.size)).collect()
}

/// A count, and then each frame after its length.
fn frames(file: &[u8], offset: Option<usize>) -> Option<Vec<&[u8]>> {
    let mut rest = file.get(offset?..)?;
    let count = u32::from_le_bytes(take(&mut rest).ok()?);
    let mut frames = Vec::new();
    for _ in 0..count {
        let length = u32::from_le_bytes(take(&mut rest).ok()?);
        frames.push(rest.split_off(..length as usize)?);
    }
    Some(frames)
}

fn take<const N: usize>(bytes: &mut &[u8]) -> Result<[u8; N]> {
    let (field, rest) = bytes.split_first_chunk().context(DAMAGED)?;
    *bytes = rest;
    Ok(*field)
}
