//! The source lines of instructions, from a code object's DWARF.

use std::collections::HashMap;
use std::io::Read as _;
use std::sync::Arc;

use addr2line::Context;
use addr2line::gimli::{Dwarf, EndianSlice, LittleEndian};
use anyhow::{Context as _, Result, bail};
use object::{CompressionFormat, Object as _, ObjectSection as _};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::code_object::{MAX_BYTES, Relocation};
use crate::container::Found;
use crate::machine::Body;
use crate::name::demangle;

const DAMAGED: &str = "its debug information is damaged";
const ABS64: u32 = 3;
const ABS32: u32 = 6;

/// Where an instruction came from.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Source {
    #[serde(flatten)]
    pub frame: Frame,
    /// The calls that were inlined to put it here, the innermost first.
    pub inlined_at: Vec<Frame>,
}

/// A line of a function.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub struct Frame {
    pub file: String,
    /// 0 for code that the compiler gives to no line.
    pub line: u32,
    pub function: Option<String>,
}

/// A code object's DWARF sections, unpacked and relocated.
#[derive(Clone, Debug)]
pub(crate) struct DebugInfo {
    sections: Arc<HashMap<String, Vec<u8>>>,
    is_relocatable: bool,
}

/// Looks addresses up in a [`DebugInfo`].
pub(crate) struct Lines<'a> {
    context: Context<EndianSlice<'a, LittleEndian>>,
    is_relocatable: bool,
}

impl DebugInfo {
    /// `None` for an object that was compiled without `-g`.
    pub fn of(found: &Found) -> Result<Option<Self>> {
        let is_relocatable = found.object.is_relocatable;
        let mut sections = HashMap::new();
        for section in object::File::parse(found.bytes).context(DAMAGED)?.sections() {
            let Some(name) = section.name().ok().filter(|name| name.starts_with(".debug_")) else {
                continue;
            };
            let mut data =
                unpacked(section.compressed_data().context(DAMAGED)?).context(DAMAGED)?;
            for relocation in found.object.relocations.iter().filter(|_| is_relocatable) {
                if relocation.section == section.index().0 {
                    relocate(&mut data, relocation);
                }
            }
            sections.insert(name.to_owned(), data);
        }
        let has_lines = sections.contains_key(".debug_line");
        Ok(has_lines.then(|| Self { sections: sections.into(), is_relocatable }))
    }

    pub fn lines(&self) -> Result<Lines<'_>> {
        let dwarf = Dwarf::load(|id| {
            let data = self.sections.get(id.name()).map_or(&[][..], Vec::as_slice);
            anyhow::Ok(EndianSlice::new(data, LittleEndian))
        })?;
        let context = Context::from_dwarf(dwarf).context(DAMAGED)?;
        Ok(Lines { context, is_relocatable: self.is_relocatable })
    }
}

impl Lines<'_> {
    pub fn source(&self, body: &Body, offset: u32) -> Result<Option<Source>> {
        let base = if self.is_relocatable { section_base(body.section) } else { 0 };
        let address = base.wrapping_add(body.address_of(offset));
        let mut found = self.context.find_frames(address).skip_all_loads().context(DAMAGED)?;
        let mut frames = Vec::new();
        while let Some(frame) = found.next().context(DAMAGED)? {
            let Some(location) = frame.location else { continue };
            let name = frame.function.as_ref().and_then(|function| function.raw_name().ok());
            frames.push(Frame {
                file: location.file.unwrap_or_default().to_owned(),
                line: location.line.unwrap_or(0),
                function: name.map(|name| demangle(&name)),
            });
        }
        let mut frames = frames.into_iter();
        Ok(frames.next().map(|frame| Source { frame, inlined_at: frames.collect() }))
    }
}

fn unpacked(section: object::CompressedData) -> Result<Vec<u8>> {
    let reader: Box<dyn std::io::Read> = match section.format {
        CompressionFormat::None => Box::new(section.data),
        CompressionFormat::Zlib => Box::new(flate2::read::ZlibDecoder::new(section.data)),
        CompressionFormat::Zstandard => Box::new(zstd::Decoder::with_buffer(section.data)?),
        _ => bail!("a section is compressed in an unknown way"),
    };
    let mut data = Vec::new();
    reader.take(MAX_BYTES as u64).read_to_end(&mut data)?;
    Ok(data)
}

/// Every section of a relocatable starts at 0, so each is given addresses of its own.
fn section_base(section: usize) -> u64 {
    (section as u64) << 32
}

/// An offset into another debug section has 32 bits, which leave out the section's base.
fn relocate(data: &mut [u8], relocation: &Relocation) {
    let Some((section, address)) = relocation.target else { return };
    let value = section_base(section).wrapping_add(address).wrapping_add_signed(relocation.addend);
    let width = match relocation.kind {
        ABS64 => 8,
        ABS32 => 4,
        _ => return,
    };
    if let Some(field) =
        data.get_mut(relocation.offset as usize..).and_then(|rest| rest.get_mut(..width))
    {
        field.copy_from_slice(&value.to_le_bytes()[..width]);
    }
}
