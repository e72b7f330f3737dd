//! Tells what kind of container some bytes are, and takes it apart.

use anyhow::{Context as _, Result, bail};
use object::read::archive::ArchiveFile;

use super::front::is_code_object;
use super::no_code::is_bitcode;
use super::piece::{Content, Piece};
use super::{bundle, host, kpack, offload};

/// A file of any other kind has no pieces.
pub fn pieces(bytes: &[u8], may_be_archive: bool) -> Result<Vec<Piece<'_>>> {
    match bytes {
        _ if is_code_object(bytes) || is_bitcode(bytes) => Ok(vec![Content::Object(bytes).into()]),
        [0x7f, b'E', b'L', b'F', 2, 1, ..] => host::elf(bytes),
        _ if bundle::starts(bytes) => bundle::sequence(bytes),
        _ if bytes.starts_with(offload::MAGIC) => offload::sequence(bytes),
        _ if bytes.starts_with(kpack::MAGIC) => kpack::pieces(bytes),
        _ if bytes.starts_with(b"!<thin>\n") => {
            bail!("it is a thin archive, which holds only names; inspect the files that it lists")
        }
        _ if bytes.starts_with(b"!<arch>\n") && may_be_archive => archive(bytes),
        _ => host::coff(bytes),
    }
}

/// The pieces of device code in an archive's members.
fn archive(file: &[u8]) -> Result<Vec<Piece<'_>>> {
    let damaged = "the archive is truncated or damaged";
    let mut found = Vec::new();
    for member in ArchiveFile::parse(file).context(damaged)?.members() {
        let member = member.context(damaged)?;
        let name = String::from_utf8_lossy(member.name());
        for Piece { member, content } in
            pieces(member.data(file).context(damaged)?, false).with_context(|| name.to_string())?
        {
            found.push(Piece {
                member: Some(member.map_or(name.to_string(), |inner| format!("{name}/{inner}"))),
                content,
            });
        }
    }
    Ok(found)
}
