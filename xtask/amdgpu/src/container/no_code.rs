//! Why a file that has to do with GPUs gives no machine code.

use std::fmt;
use std::path::Path;

use object::read::elf::{FileHeader as _, SectionHeader as _};
use object::{LittleEndian as LE, elf};
use rocsmith_base::files::file_name;

use crate::image::Header;

const BITCODE_MAGICS: [&[u8]; 2] = [b"BC\xc0\xde", b"\xde\xc0\x17\x0b"];
const SPIRV_MAGIC: &[u8] = b"\x03\x02\x23\x07";
const DEVICE_EXTENSIONS: [&str; 4] = ["co", "hsaco", "hipfb", "kpack"];
const HOST_EXTENSIONS: [&str; 3] = ["o", "a", "so"];
const PACKED_EXTENSIONS: [&str; 5] = ["gz", "zst", "xz", "bz2", "zlib"];

/// What a file holds in place of machine code. It completes a sentence that begins with the file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum NoCode {
    /// A part that was found by its looks, and why it cannot be read.
    Unreadable {
        member: String,
        why: String,
    },
    /// The file is named as device code, and is something else.
    Unrecognised,
    /// The file is named as device code that a program such as gzip has packed.
    Packed,
    /// The file is named as a build's output and has no bytes, as after a killed compiler.
    Empty,
    Spirv,
    /// The device code was moved to a kpack archive.
    Split,
    Bitcode,
    DebugOnly,
}

impl NoCode {
    /// For the bytes in a place where a code object could be.
    pub(super) fn of_image(bytes: &[u8]) -> Option<Self> {
        match bytes {
            _ if is_bitcode(bytes) => Some(Self::Bitcode),
            _ if bytes.starts_with(SPIRV_MAGIC) => Some(Self::Spirv),
            _ => is_debug_file(bytes).then_some(Self::DebugOnly),
        }
    }

    /// For a file in which nothing was found.
    pub(super) fn of_name(path: &Path, bytes: &[u8]) -> Option<Self> {
        let has = |path: &Path, extensions: &[&str]| {
            extensions.iter().any(|extension| path.extension() == Some(extension.as_ref()))
        };
        if has(path, &PACKED_EXTENSIONS) && has(&path.with_extension(""), &DEVICE_EXTENSIONS) {
            return Some(Self::Packed);
        }
        let is_versioned_library = file_name(path).contains(".so.");
        if bytes.is_empty() && (is_versioned_library || has(path, &HOST_EXTENSIONS)) {
            return Some(Self::Empty);
        }
        has(path, &DEVICE_EXTENSIONS).then_some(Self::Unrecognised)
    }
}

impl fmt::Display for NoCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Unreadable { member, why } => {
                return write!(f, "is not read whole: {member} is passed over, since {why}");
            }
            Self::Unrecognised => "holds no AMDGPU code, though it is named as if it did; check that it was built or downloaded whole",
            Self::Packed => "is compressed as a whole; unpack it first",
            Self::Empty => "is empty; build it again",
            Self::Spirv => "holds only SPIR-V, which is compiled when a program loads it; build with --offload-arch=gfx942, say, to get machine code",
            Self::Split => "had its device code split out of it; inspect the .kpack archive that came with it",
            Self::Bitcode => "holds only LLVM bitcode, which has no machine code yet; inspect the linked program, or build without -fgpu-rdc",
            Self::DebugOnly => "holds only debug information; inspect the file that it describes",
        })
    }
}

pub(super) fn is_bitcode(bytes: &[u8]) -> bool {
    BITCODE_MAGICS.iter().any(|magic| bytes.starts_with(magic))
}

/// `objcopy --only-keep-debug` keeps the headers of the code sections, and drops their bytes.
pub(super) fn is_debug_file(file: &[u8]) -> bool {
    let sections = Header::parse(file).and_then(|header| header.section_headers(LE, file));
    sections.unwrap_or_default().iter().any(|section| {
        section.sh_type(LE) == elf::SHT_NOBITS
            && section.sh_flags(LE) & elf::SHF_EXECINSTR == elf::SHF_EXECINSTR
    })
}
