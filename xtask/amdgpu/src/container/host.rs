//! The device code inside host objects, libraries, programs and archives.

use anyhow::{Context as _, Result, ensure};
use object::LittleEndian as LE;
use object::elf::{SHF_ALLOC, SHF_EXECINSTR};
use object::read::archive::ArchiveFile;
use object::read::elf::{FileHeader as _, SectionHeader as _};

use super::piece::{Content, Piece};
use super::{bundle, embedded, pieces};
use crate::image::Header;

pub(crate) fn elf(file: &[u8]) -> Result<Vec<Piece<'_>>> {
    let damaged = "the ELF file is truncated or damaged";
    let sections =
        Header::parse(file).and_then(|header| header.sections(LE, file)).context(damaged)?;
    let (mut found, mut in_data) = (Vec::new(), Vec::new());
    for section in sections.iter() {
        let name = sections.section_name(LE, section).context(damaged)?;
        if name == b".hip_fatbin" {
            let bundles = section.data(LE, file).context(damaged)?;
            ensure!(
                !bundles.is_empty() || section.sh_size(LE) == 0,
                "its device code was split out of it; inspect the file that holds that"
            );
            found.extend(bundle::sequence(bundles)?);
        } else if name == b".llvm.offloading" || name.starts_with(bundle::MAGIC) {
            found.push(Piece { member: None, content: Content::Bitcode });
        } else if section.sh_flags(LE) & (SHF_ALLOC | SHF_EXECINSTR) == SHF_ALLOC {
            in_data.extend(embedded::objects(section.data(LE, file).context(damaged)?));
        }
    }
    found.extend(in_data.into_iter().enumerate().map(|(index, bytes)| Piece {
        member: Some(format!("embedded{index}")),
        content: Content::Embedded(bytes),
    }));
    Ok(found)
}

/// The pieces of device code in an archive's members.
pub fn archive(file: &[u8]) -> Result<Vec<Piece<'_>>> {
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
