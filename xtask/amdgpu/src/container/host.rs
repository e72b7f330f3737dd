//! The device code inside host objects, libraries and programs, for Linux and for Windows.

use anyhow::{Context as _, Result};
use object::{Object as _, ObjectSection as _, SectionKind};

use super::no_code::{NoCode, is_debug_file};
use super::piece::{Content, Piece};
use super::{bundle, embedded, offload, table};

const DAMAGED: &str = "the host file is truncated or damaged";

pub(crate) fn elf(bytes: &[u8]) -> Result<Vec<Piece<'_>>> {
    if is_debug_file(bytes) {
        return Ok(vec![Content::NoCode(NoCode::DebugOnly).into()]);
    }
    pieces(&object::File::parse(bytes).context(DAMAGED)?)
}

/// COFF has next to no magic number, so what does not parse is taken for another kind of file,
/// unless it has the section of a HIP program.
pub(crate) fn coff(bytes: &[u8]) -> Result<Vec<Piece<'_>>> {
    use object::FileKind::{Coff, CoffBig, Pe64};
    if !matches!(object::FileKind::parse(bytes), Ok(Coff | CoffBig | Pe64)) {
        return Ok(Vec::new());
    }
    let found = object::File::parse(bytes).context(DAMAGED).and_then(|file| pieces(&file));
    let is_hip = || {
        [&b".hip_fat"[..], b".hipFatB", table::MAGIC]
            .iter()
            .any(|mark| memchr::memmem::find(bytes, mark).is_some())
    };
    if found.is_err() && !is_hip() { Ok(Vec::new()) } else { found }
}

/// A linked Windows file has section names of eight characters at most.
fn pieces<'a>(file: &object::File<'a>) -> Result<Vec<Piece<'a>>> {
    if [".rocm_kpack_ref", ".kpackrf"].iter().any(|name| file.section_by_name(name).is_some()) {
        return Ok(vec![Content::NoCode(NoCode::Split).into()]);
    }
    let (mut found, mut in_data) = (Vec::new(), Vec::new());
    for section in file.sections() {
        let data = || section.data().context(DAMAGED);
        match (section.name_bytes().context(DAMAGED)?, section.kind()) {
            (b".hip_fatbin", SectionKind::UninitializedData) => {
                found.push(Content::NoCode(NoCode::Split).into());
            }
            (b".hip_fatbin" | b".hip_fat", _) => found.extend(bundle::sequence(data()?)?),
            (b".llvm.offloading" | b".llvm.of", _) => found.extend(offload::sequence(data()?)?),
            (name, _) if name.starts_with(table::MAGIC) => {
                found.push(Content::NoCode(NoCode::Bitcode).into());
            }
            (_, SectionKind::Data | SectionKind::ReadOnlyData | SectionKind::ReadOnlyString) => {
                in_data.extend(embedded::contents(data()?));
            }
            _ => {}
        }
    }
    for (index, content) in in_data.into_iter().enumerate() {
        found.push(Piece { member: Some(format!("embedded{index}")), content });
    }
    Ok(found)
}
