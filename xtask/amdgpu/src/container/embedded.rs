//! Code objects that a program keeps as plain data and loads itself, as the HSA runtime does.

use object::read::elf::{FileHeader as _, ProgramHeader as _, SectionHeader as _};
use object::{LittleEndian as LE, elf};

use super::compressed;
use super::piece::Content;
use crate::image::Header;

/// 64 bits, little-endian, for the HSA runtime.
const IDENT: &[u8] = b"\x7fELF\x02\x01\x01\x40";

/// Each code object and each compressed bundle that lies in some data.
pub fn contents(data: &[u8]) -> Vec<Content<'_>> {
    let magics = [IDENT, compressed::MAGIC];
    let mut starts: Vec<usize> =
        magics.iter().flat_map(|magic| memchr::memmem::find_iter(data, magic)).collect();
    starts.sort_unstable();
    let (mut contents, mut free_from) = (Vec::new(), 0);
    for start in starts {
        if start < free_from {
            continue;
        }
        let rest = &data[start..];
        if rest.starts_with(IDENT) {
            let Some(object) = leading_object(rest) else { continue };
            contents.push(Content::Embedded(object));
            free_from = start + object.len();
        } else if let Some((bundle, length)) = compressed::Bundle::parse_in_data(rest) {
            // The first version does not state its length, and may be followed by anything.
            free_from = start + if bundle.states_length { length } else { 0 };
            contents.push(Content::Compressed(bundle));
        }
    }
    contents
}

/// An ELF file does not state its length, so it ends with the last thing that its header reaches.
fn leading_object(bytes: &[u8]) -> Option<&[u8]> {
    let header =
        Header::parse(bytes).ok().filter(|header| header.e_machine(LE) == elf::EM_AMDGPU)?;
    let sections = header.section_headers(LE, bytes).ok()?;
    let segments = header.program_headers(LE, bytes).ok()?;
    let tables = [
        (header.e_shoff(LE), size_of_val(sections) as u64),
        (header.e_phoff(LE), size_of_val(segments) as u64),
    ];
    let contents = sections.iter().filter_map(|section| section.file_range(LE));
    let loaded = segments.iter().map(|segment| segment.file_range(LE));
    let ranges = tables.into_iter().chain(contents).chain(loaded);
    let end = ranges.map(|(offset, size)| offset.saturating_add(size)).max()?;
    bytes.get(..usize::try_from(end).ok()?).filter(|object| !object.is_empty())
}
