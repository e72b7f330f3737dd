//! LLVM's offload binaries, in which OpenMP and clang's new driver wrap device images.

use anyhow::{Context as _, Result, bail, ensure};

use super::bundle;
use super::front::is_code_object;
use super::no_code::NoCode;
use super::piece::{Content, Piece};

pub const MAGIC: &[u8; 4] = b"\x10\xff\x10\xad";
const DAMAGED: &str = "the offload binary is truncated or damaged";
const HEADER_BYTES: usize = 32;
const ENTRY_BYTES: usize = 40;

/// Binaries one after another, with zeros between them. Images for other makers' GPUs are left out.
pub fn sequence(mut bytes: &[u8]) -> Result<Vec<Piece<'_>>> {
    let mut contents = Vec::new();
    while let Some(start) = bytes.iter().position(|&byte| byte != 0) {
        ensure!(bytes[start..].starts_with(MAGIC), DAMAGED);
        let length = number(&bytes[start..], 8)?.max(HEADER_BYTES);
        let (binary, rest) = bytes[start..].split_at_checked(length).context(DAMAGED)?;
        for image in images(binary)? {
            if bundle::starts(image) {
                contents.extend(bundle::sequence(image)?.into_iter().map(|piece| piece.content));
            } else if is_code_object(image) || NoCode::of_image(image).is_some() {
                contents.push(Content::Object(image));
            }
        }
        bytes = rest;
    }
    let several = contents.len() > 1;
    let piece =
        |(index, content)| Piece { member: several.then(|| format!("image{index}")), content };
    Ok(contents.into_iter().enumerate().map(piece).collect())
}

fn images(binary: &[u8]) -> Result<Vec<&[u8]>> {
    let count = match number(binary, 0)? >> 32 {
        1 => 1,
        2 => number(binary, 24)?,
        other => bail!("it is an offload binary of version {other}, and rocsmith reads 1 and 2"),
    };
    let entries = binary.get(number(binary, 16)?..).context(DAMAGED)?.as_chunks::<ENTRY_BYTES>().0;
    let image = |entry: &[u8; ENTRY_BYTES]| {
        let rest = binary.get(number(entry, 24)?..).context(DAMAGED)?;
        rest.get(..number(entry, 32)?).context(DAMAGED)
    };
    entries.get(..count).context(DAMAGED)?.iter().map(image).collect()
}

fn number(bytes: &[u8], at: usize) -> Result<usize> {
    let field = bytes.get(at..).and_then(<[u8]>::first_chunk).context(DAMAGED)?;
    Ok(u64::from_le_bytes(*field) as usize)
}
