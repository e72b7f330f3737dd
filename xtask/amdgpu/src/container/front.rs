//! The target and the kernels of a code object, from the few bytes that come before its code.

use memchr::memmem;
use object::read::elf::{FileHeader as _, ProgramHeader as _};
use object::{LittleEndian as LE, elf};

use crate::code_object::target_id;
use crate::image::Header;

/// Enough for the ELF header and the program headers after it.
pub const HEADER_BYTES: u64 = 4096;

/// An ELF file too short to name its machine counts, so that it is reported as truncated.
pub fn is_code_object(bytes: &[u8]) -> bool {
    bytes.starts_with(&elf::ELFMAG) && bytes.get(18..20).is_none_or(|machine| machine == [224, 0])
}

pub fn target(front: &[u8]) -> Option<String> {
    let header = Header::parse(front).ok().filter(|_| is_code_object(front))?;
    Some(target_id(header.e_flags(LE).0))
}

/// Where the code begins, if the notes come before it as they do in a linked object.
pub fn length(headers: &[u8]) -> Option<u64> {
    let segments = Header::parse(headers).ok()?.program_headers(LE, headers).ok()?;
    let code = segments.iter().find(|segment| segment.p_flags(LE) & elf::PF_X == elf::PF_X)?;
    let mut notes = segments.iter().filter(|segment| segment.p_type(LE) == elf::PT_NOTE);
    notes.all(|note| note.p_offset(LE) < code.p_offset(LE)).then(|| code.p_offset(LE))
}

/// The kernels that the notes and the dynamic symbols name, some twice. Searching for the names takes
/// a fraction of the time of parsing a note, which is mostly arguments. `None` if they may lie later.
pub fn kernel_names(front: &[u8]) -> Option<Vec<&str>> {
    const KEY: &[u8] = b"\xa7.symbol";
    let front = front.get(..usize::try_from(length(front)?).ok()?)?;
    let in_notes = memmem::find_iter(front, KEY).filter_map(|at| {
        rmp_serde::from_slice::<&str>(&front[at + KEY.len()..]).ok()?.strip_suffix(".kd")
    });
    let in_symbols = memmem::find_iter(front, b".kd\0")
        .filter_map(|end| str::from_utf8(&front[memchr::memrchr(0, &front[..end])? + 1..end]).ok());
    Some(in_notes.chain(in_symbols).collect()).filter(|names: &Vec<_>| !names.is_empty())
}
