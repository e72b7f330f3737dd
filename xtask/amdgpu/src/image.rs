//! An ELF file's notes, symbols and bytes, whether or not it still has section headers.

use std::borrow::Cow;

use anyhow::{Context as _, Result};
use object::LittleEndian as LE;
use object::elf::{self, FileHeader64, ProgramHeader64, Rela64, Sym64};
use object::read::elf::{
    Dyn as _, FileHeader as _, GnuHashTable, HashTable, NoteIterator, ProgramHeader as _,
    Rela as _, SectionHeader as _, SectionTable, Sym as _,
};
use object::read::{ReadRef as _, StringTable, SymbolIndex};

/// The header of a 64-bit little-endian ELF file.
pub type Header = FileHeader64<LE>;

const METADATA_NOTE: elf::NoteType = elf::NoteType(32);

/// An ELF symbol with its bytes.
#[derive(Clone, Debug)]
pub struct Symbol<'a> {
    pub name: &'a str,
    /// In a relocatable, the offset within its section.
    pub address: u64,
    pub size: u64,
    pub is_function: bool,
    /// The index of its section.
    pub section: usize,
    /// From the symbol to the end of its section or segment.
    pub bytes: &'a [u8],
}

impl Symbol<'_> {
    /// Whether it only marks a place, as the targets of an assembled kernel's branches do.
    pub fn is_label(&self) -> bool {
        !self.is_function && self.size == 0
    }
}

/// An ELF relocation.
#[derive(Clone, Debug)]
pub struct Relocation<'a> {
    /// In a relocatable, the index of the section that it changes.
    pub section: usize,
    pub offset: u64,
    pub kind: u32,
    /// Empty if it has none. For a section's symbol, the section's name.
    pub symbol: Cow<'a, str>,
    /// The section and the address of its symbol, if that is defined.
    pub target: Option<(usize, u64)>,
    pub addend: i64,
}

/// A part of a file that a loader maps.
#[derive(Clone, Copy, Debug)]
pub struct Segment<'a> {
    pub address: u64,
    /// Its size in memory. What follows `bytes` is zero.
    pub size: u64,
    pub bytes: &'a [u8],
}

/// The segments of a linked ELF file.
pub fn segments(file: &[u8]) -> Result<Vec<Segment<'_>>> {
    let mut segments = Vec::new();
    for header in Header::parse(file)?.program_headers(LE, file)? {
        if header.p_type(LE) == elf::PT_LOAD {
            let bytes = header.data(LE, file).ok().context("a segment lies outside the file")?;
            segments.push(Segment { address: header.p_vaddr(LE), size: header.p_memsz(LE), bytes });
        }
    }
    Ok(segments)
}

/// What is read from an ELF file.
#[derive(Default)]
pub struct Image<'a> {
    /// The contents of each AMDGPU metadata note.
    pub notes: Vec<&'a [u8]>,
    /// The defined symbols.
    pub symbols: Vec<Symbol<'a>>,
    pub relocations: Vec<Relocation<'a>>,
    /// The address and the bytes of each part that can be executed.
    pub code: Vec<(u64, &'a [u8])>,
}

impl<'a> Image<'a> {
    pub fn read(header: &Header, file: &'a [u8]) -> Result<Self> {
        let mut image = Self::default();
        let sections = header.sections(LE, file)?;
        if sections.is_empty() {
            image.read_segments(header.program_headers(LE, file)?, file)?;
        } else {
            image.read_sections(&sections, file)?;
        }
        Ok(image)
    }

    fn read_sections(&mut self, sections: &SectionTable<'a, Header>, file: &'a [u8]) -> Result<()> {
        for section in sections.iter() {
            self.add_notes(section.notes(LE, file)?)?;
            if section.sh_flags(LE) & elf::SHF_EXECINSTR == elf::SHF_EXECINSTR {
                self.code.push((section.sh_addr(LE), section.data(LE, file)?));
            }
            let Some((entries, link)) = section.rela(LE, file)? else { continue };
            let table = sections.symbol_table_by_index(LE, file, link).unwrap_or_default();
            self.add_relocations(entries, section.sh_info(LE) as usize, |index| {
                let symbol = table.symbol(SymbolIndex(index)).ok()?;
                let home = table.symbol_section(LE, symbol, SymbolIndex(index)).ok()?;
                let name = match symbol.st_type() {
                    elf::STT_SECTION => sections.section_name(LE, sections.section(home?).ok()?),
                    _ => table.symbol_name(LE, symbol),
                };
                Some((name.ok()?, home.map(|home| (home.0, symbol.st_value(LE)))))
            });
        }
        let mut table = sections.symbols(LE, file, elf::SHT_SYMTAB)?;
        if table.is_empty() {
            table = sections.symbols(LE, file, elf::SHT_DYNSYM)?;
        }
        for (index, symbol) in table.enumerate() {
            let Some(home) = table.symbol_section(LE, symbol, index)? else { continue };
            let section = sections.section(home)?;
            let bytes = from(section.data(LE, file)?, section.sh_addr(LE), symbol.st_value(LE));
            self.add_symbol(symbol, table.strings(), home.0, bytes)?;
        }
        Ok(())
    }

    fn read_segments(&mut self, segments: &[ProgramHeader64<LE>], file: &'a [u8]) -> Result<()> {
        let mut dynamic = &[][..];
        for segment in segments {
            self.add_notes(segment.notes(LE, file)?)?;
            if segment.p_type(LE) == elf::PT_LOAD && segment.p_flags(LE) & elf::PF_X == elf::PF_X {
                self.code.push((segment.p_vaddr(LE), segment.data(LE, file).unwrap_or_default()));
            }
            dynamic = segment.dynamic(LE, file)?.unwrap_or(dynamic);
        }
        let at = |address| {
            let mut loaded = segments.iter().filter(|segment| segment.p_type(LE) == elf::PT_LOAD);
            loaded.find_map(|segment| {
                let bytes = from(segment.data(LE, file).ok()?, segment.p_vaddr(LE), address);
                bytes.filter(|bytes| !bytes.is_empty())
            })
        };
        let table = |tag| at(dynamic.iter().find(|entry| entry.d_tag(LE) == tag)?.d_val(LE));
        // Only the hash tables tell how many symbols there are.
        let count = match (table(elf::DT_HASH), table(elf::DT_GNU_HASH)) {
            (Some(hash), _) => Some(HashTable::<Header>::parse(LE, hash)?.symbol_table_length()),
            (_, Some(hash)) => GnuHashTable::<Header>::parse(LE, hash)?.symbol_table_length(LE),
            _ => None,
        };
        let symbols: &[Sym64<LE>] = table(elf::DT_SYMTAB)
            .and_then(|bytes| bytes.read_slice_at(0, count? as usize).ok())
            .context("it has neither section headers nor a dynamic symbol table")?;
        let names = table(elf::DT_STRTAB).unwrap_or_default();
        let names = StringTable::new(names);
        let size = dynamic
            .iter()
            .find(|entry| entry.d_tag(LE) == elf::DT_RELASZ)
            .map_or(0, |entry| entry.d_val(LE));
        let entries = table(elf::DT_RELA)
            .and_then(|bytes| bytes.read_slice_at(0, size as usize / size_of::<Rela64<LE>>()).ok());
        self.add_relocations(entries.unwrap_or_default(), 0, |index| {
            let symbol = symbols.get(index)?;
            let place = (symbol.st_shndx(LE).0.into(), symbol.st_value(LE));
            Some((symbol.name(LE, names).ok()?, (!symbol.is_undefined(LE)).then_some(place)))
        });
        for symbol in symbols.iter().filter(|symbol| !symbol.is_undefined(LE)) {
            self.add_symbol(symbol, names, symbol.st_shndx(LE).0.into(), at(symbol.st_value(LE)))?;
        }
        Ok(())
    }

    fn add_notes(&mut self, notes: Option<NoteIterator<'a, Header>>) -> Result<()> {
        for note in notes.into_iter().flatten() {
            let note = note?;
            if note.name() == b"AMDGPU" && note.n_type(LE) == METADATA_NOTE {
                self.notes.push(note.desc());
            }
        }
        Ok(())
    }

    /// `symbol` gives the name and the place of the symbol with an index.
    fn add_relocations(
        &mut self,
        entries: &[Rela64<LE>],
        section: usize,
        symbol: impl Fn(usize) -> Option<(&'a [u8], Option<(usize, u64)>)>,
    ) {
        for entry in entries {
            let (name, target) = symbol(entry.r_sym(LE, false) as usize).unwrap_or_default();
            self.relocations.push(Relocation {
                section,
                offset: entry.r_offset(LE),
                kind: entry.r_type(LE, false).0,
                symbol: String::from_utf8_lossy(name),
                target,
                addend: entry.r_addend(LE),
            });
        }
    }

    fn add_symbol(
        &mut self,
        symbol: &Sym64<LE>,
        names: StringTable<'a>,
        section: usize,
        bytes: Option<&'a [u8]>,
    ) -> Result<()> {
        self.symbols.push(Symbol {
            name: str::from_utf8(symbol.name(LE, names)?).context("a symbol's name is not text")?,
            address: symbol.st_value(LE),
            size: symbol.st_size(LE),
            is_function: symbol.st_type() == elf::STT_FUNC,
            section,
            bytes: bytes.unwrap_or_default(),
        });
        Ok(())
    }
}

/// The part from `address` on of `bytes`, which are loaded at `base`.
fn from(bytes: &[u8], base: u64, address: u64) -> Option<&[u8]> {
    bytes.get(usize::try_from(address.checked_sub(base)?).ok()?..)
}
