//! One AMDGPU ELF file as kernels: what each claims, what it is allocated, and its code.

use std::cell::LazyCell;
use std::collections::{BTreeSet, HashMap, HashSet};

use anyhow::{Context as _, Result, bail, ensure};
use object::read::elf::FileHeader as _;
use object::{LittleEndian as LE, elf};
use rocsmith_base::gpu::{Processor, machine_name};

use crate::decode::FILLERS;
use crate::image::{Header, Image};
pub use crate::image::{Relocation, Segment, Symbol, segments};
pub use crate::metadata::Argument;
use crate::metadata::{self, Claims};
use crate::occupancy::{Demand, Launch, Occupancy, SizeFrom, occupancy};

pub const MAX_BYTES: usize = 256 << 20;
const OS_ABI_HSA: u8 = 64;

/// A parsed code object.
#[derive(Debug)]
pub struct CodeObject<'a> {
    /// The target id, such as `gfx90a:xnack-`.
    pub target: String,
    /// `None` for a processor newer than our table.
    pub processor: Option<&'static Processor>,
    pub version: u8,
    pub is_relocatable: bool,
    pub kernels: Vec<Kernel<'a>>,
    /// The device functions, which are all functions but the kernels.
    pub functions: Vec<Function<'a>>,
    /// What no symbol of a linked object covers. Stripping leaves its device functions here.
    pub unnamed_code: Vec<Code<'a>>,
    pub symbols: Vec<Symbol<'a>>,
    pub relocations: Vec<Relocation<'a>>,
}

/// One kernel of a code object.
#[derive(Debug)]
pub struct Kernel<'a> {
    /// Only the name is known of a kernel that no note lists.
    pub claims: Claims,
    pub allocated: Option<Allocation>,
    pub occupancy: Option<Occupancy>,
    pub code: Option<Code<'a>>,
}

/// A device function that was not inlined.
#[derive(Debug)]
pub struct Function<'a> {
    pub name: &'a str,
    pub code: Code<'a>,
}

/// The kernel descriptor, which is what the hardware obeys.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Allocation {
    /// AGPRs included. Unknown on an unknown processor, since the unit is.
    pub vgprs: Option<u32>,
    /// Where the register file is unified: the index in it of AGPR 0.
    pub first_agpr: Option<u32>,
    pub lds_bytes: u32,
    /// Per work-item.
    pub scratch_bytes: u32,
    pub has_dynamic_stack: bool,
    /// Whether it starts with the buffer descriptor of its scratch memory in `s[0:3]`.
    pub has_scratch_descriptor: bool,
    pub wave_size: u32,
    pub wgp_mode: bool,
    /// If so, the first 256 bytes of code are a prologue for firmware that cannot preload.
    pub preloads_arguments: bool,
}

/// The machine code of a kernel or a function.
#[derive(Clone, Copy, Debug)]
pub struct Code<'a> {
    /// The index of its section.
    pub section: usize,
    /// In a relocatable, the offset within the kernel's section.
    pub address: u64,
    /// Without a symbol size, these run to the next function and may end in padding.
    pub bytes: &'a [u8],
    pub is_sized: bool,
}

impl<'a> CodeObject<'a> {
    pub fn parse(file: &'a [u8]) -> Result<Self> {
        ensure!(file.starts_with(&elf::ELFMAG), "it is not an ELF file");
        ensure!(file.len() <= MAX_BYTES, "a code object may have {} MiB at most", MAX_BYTES >> 20);
        let header = Header::parse(file).context("it is not a whole 64-bit ELF file")?;
        ensure!(header.e_machine(LE) == elf::EM_AMDGPU, "it is not built for an AMD GPU");
        let ident = header.e_ident();
        ensure!(ident.os_abi.0 == OS_ABI_HSA, "it is built for PAL or Mesa rather than for ROCm");
        let version = match ident.abi_version {
            known @ 2..=4 => known + 2,
            other => bail!(
                "it is a code object of version {}, and rocsmith reads 4 to 6",
                u32::from(other) + 2
            ),
        };
        let flags = header.e_flags(LE).0;
        let processor = Processor::from_machine(flags as u8);
        let image = Image::read(header, file).context("it is truncated or damaged")?;
        let functions = image.symbols.iter().filter(|symbol| symbol.is_function);
        let starts = functions.map(|symbol| (symbol.section, symbol.address)).collect();
        let kernels = kernels(&image, processor, &starts)?;
        let functions = device_functions(&image, &kernels, &starts);
        let is_relocatable = header.e_type(LE) == elf::ET_REL;
        let unnamed_code =
            if is_relocatable { Vec::new() } else { unnamed_code(&image, &kernels, &functions) };
        Ok(Self {
            target: target_id(flags),
            processor,
            version,
            is_relocatable,
            functions,
            unnamed_code,
            kernels,
            symbols: image.symbols,
            relocations: image.relocations,
        })
    }
}

impl Kernel<'_> {
    pub fn name(&self) -> &str {
        &self.claims.name
    }

    pub fn lds_bytes(&self) -> Option<u32> {
        self.allocated.map(|allocated| allocated.lds_bytes).or(self.claims.lds_bytes)
    }

    pub fn scratch_bytes(&self) -> Option<u32> {
        self.allocated.map(|allocated| allocated.scratch_bytes).or(self.claims.scratch_bytes)
    }

    /// If so, [`Self::scratch_bytes`] is only the least that it needs.
    pub fn has_dynamic_stack(&self) -> bool {
        self.claims.has_dynamic_stack
            || self.allocated.is_some_and(|allocated| allocated.has_dynamic_stack)
    }

    pub fn uses_scratch(&self) -> bool {
        self.has_dynamic_stack() || self.scratch_bytes().is_some_and(|bytes| bytes > 0)
    }

    /// Its occupancy when it is launched in this way.
    pub fn occupancy_at(&self, processor: &Processor, launch: Launch) -> Option<Occupancy> {
        let allocated = self.allocated?;
        let (work_group_size, size_from) = launch.work_group_size(&self.claims)?;
        let demand = Demand {
            vgprs: allocated.vgprs?,
            sgprs: self.claims.sgprs?,
            lds_bytes: allocated.lds_bytes.saturating_add(launch.dynamic_lds),
            wave_size: allocated.wave_size,
            work_group_size,
            is_size_open: size_from == SizeFrom::Assumed,
            wgp_mode: allocated.wgp_mode,
        };
        Some(occupancy(processor, demand))
    }
}

/// The target id that an ELF header's `e_flags` stand for.
pub(crate) fn target_id(flags: u32) -> String {
    let name = machine_name(flags as u8);
    let mut id = name.map_or_else(|| format!("unknown-{:#04x}", flags as u8), str::to_owned);
    for (feature, shift) in [("sramecc", 10), ("xnack", 8)] {
        match flags >> shift & 3 {
            2 => id += &format!(":{feature}-"),
            3 => id += &format!(":{feature}+"),
            _ => {}
        }
    }
    id
}

/// The section and the address of each function.
type Starts = BTreeSet<(usize, u64)>;

fn kernels<'a>(
    image: &Image<'a>,
    processor: Option<&Processor>,
    starts: &Starts,
) -> Result<Vec<Kernel<'a>>> {
    let mut all = Vec::new();
    for note in &image.notes {
        all.extend(metadata::parse(note)?);
    }
    let descriptor_of =
        |claims: &Claims| claims.symbol.clone().unwrap_or_else(|| format!("{}.kd", claims.name));
    let listed: BTreeSet<String> = all.iter().map(descriptor_of).collect();
    let descriptors = image.symbols.iter().filter(|symbol| symbol.name.ends_with(".kd"));
    let unlisted = descriptors.filter(|symbol| !listed.contains(symbol.name));
    let unlisted = unlisted.filter_map(|symbol| symbol.name.strip_suffix(".kd"));
    all.extend(unlisted.map(|name| Claims { name: name.to_owned(), ..Claims::default() }));

    // Assembled kernels have thousands of labels each, which are seldom worth indexing.
    let index = |labels: bool| -> HashMap<_, _> {
        let symbols = image.symbols.iter().filter(|symbol| symbol.is_label() == labels);
        symbols.map(|symbol| (symbol.name, symbol)).collect()
    };
    let (others, labels) = (index(false), LazyCell::new(|| index(true)));
    let named = |name: &str| others.get(name).or_else(|| labels.get(name)).copied();
    let kernel = |claims: Claims| {
        let descriptor = descriptor_of(&claims);
        let entry = descriptor.strip_suffix(".kd").unwrap_or(&claims.name);
        let code = named(entry).map(|symbol| code(symbol, starts));
        let allocated = named(&descriptor)
            .and_then(|symbol| Some(Allocation::parse(symbol.bytes.first_chunk()?, processor)));
        let kernel = Kernel { claims, allocated, occupancy: None, code };
        let occupancy =
            processor.and_then(|processor| kernel.occupancy_at(processor, Launch::default()));
        Kernel { occupancy, ..kernel }
    };
    Ok(all.into_iter().map(kernel).collect())
}

fn device_functions<'a>(
    image: &Image<'a>,
    kernels: &[Kernel],
    starts: &Starts,
) -> Vec<Function<'a>> {
    let entries = kernels.iter().filter_map(|kernel| kernel.code);
    let entries: HashSet<_> = entries.map(|code| (code.section, code.address)).collect();
    let symbols = image.symbols.iter();
    symbols
        .filter(|symbol| symbol.is_function && !entries.contains(&(symbol.section, symbol.address)))
        .map(|symbol| Function { name: symbol.name, code: code(symbol, starts) })
        .collect()
}

fn unnamed_code<'a>(
    image: &Image<'a>,
    kernels: &[Kernel],
    functions: &[Function],
) -> Vec<Code<'a>> {
    let named = kernels
        .iter()
        .filter_map(|kernel| kernel.code)
        .chain(functions.iter().map(|function| function.code));
    let named: BTreeSet<(u64, usize)> =
        named.map(|code| (code.address, code.bytes.len())).collect();
    let mut gaps = Vec::new();
    for &(base, bytes) in &image.code {
        let inside = named.range((base, 0)..(base.saturating_add(bytes.len() as u64), 0));
        let inside = inside.map(|&(address, length)| ((address - base) as usize, length));
        let mut at = 0;
        for (start, length) in inside.chain([(bytes.len(), 0)]) {
            let gap = bytes.get(at..start).unwrap_or_default();
            if gap.as_chunks().0.iter().any(|&word| !FILLERS.contains(&u32::from_le_bytes(word))) {
                gaps.push(Code {
                    section: 0,
                    address: base.wrapping_add(at as u64),
                    bytes: gap,
                    is_sized: false,
                });
            }
            at = at.max(start + length);
        }
    }
    gaps
}

/// Labels inside hand-written kernels are not functions, so they do not end one.
fn code<'a>(entry: &Symbol<'a>, starts: &Starts) -> Code<'a> {
    let Symbol { section, address, bytes, .. } = *entry;
    let mut later = starts.range((section, address)..=(section, u64::MAX));
    let size = match entry.size {
        0 => later.find(|start| start.1 > address).map_or(u64::MAX, |start| start.1 - address),
        size => size,
    };
    Code {
        section,
        address,
        is_sized: entry.size > 0,
        bytes: &bytes[..size.min(bytes.len() as u64) as usize],
    }
}

impl Allocation {
    fn parse(descriptor: &[u8; 64], processor: Option<&Processor>) -> Self {
        let word = |offset: usize| u32::from_le_bytes(descriptor.as_chunks().0[offset / 4]);
        let (rsrc3, rsrc1, properties) = (word(44), word(48), word(56));
        let family = processor.map(|processor| processor.family);
        let wave_size = match processor.map(Processor::wave_sizes) {
            Some(&[only]) => only,
            _ if properties >> 10 & 1 == 1 => 32,
            _ => 64,
        };
        let granule = processor.map(|processor| processor.vgpr_file(wave_size).descriptor_granule);
        Self {
            vgprs: granule.map(|granule| ((rsrc1 & 0x3f) + 1) * granule),
            first_agpr: family
                .is_some_and(|family| family.has_unified_registers())
                .then_some(((rsrc3 & 0x3f) + 1) * 4),
            lds_bytes: word(0),
            scratch_bytes: word(4),
            has_dynamic_stack: properties >> 11 & 1 == 1,
            has_scratch_descriptor: properties & 1 == 1,
            wave_size,
            wgp_mode: family.is_some_and(|family| family.has_wgp_mode()) && rsrc1 >> 29 & 1 == 1,
            preloads_arguments: properties >> 16 & 0x7f != 0,
        }
    }
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::path::Path;

    use rocsmith_base::gpu::PROCESSORS;
    use xshell::{Shell, cmd};

    use super::*;
    use rocsmith_system::llvm::{self, Tool};

    /// Compiles kernels that cross each resource's thresholds, and gives clang's occupancies.
    fn compile(output: &Path, processor: &Processor, mode: &[&str]) -> Vec<u32> {
        // clang 22 does not round LDS up, so these sizes are whole units on every processor.
        let cases = [(1, 1, 1, 64), (139, 1, 1, 64), (60, 87, 1, 256), (9, 1, 7680, 128)];
        let cases = cases.into_iter().chain([(30, 1, 1, 768), (9, 1, 2560, 64), (99, 1, 1, 96)]);
        let kernels = cases.enumerate().map(|(index, (vgpr, sgpr, words, size))| {
            format!(
                r#"extern "C" __attribute__((global, amdgpu_flat_work_group_size({size}, {size})))
                void k{index}(int *p) {{
                    __attribute__((shared)) int x[{words}];
                    x[*p] = 1; asm volatile("" ::: "v{vgpr}", "s{sgpr}", "memory"); *p = x[p[1]];
                }}"#
            )
        });
        let clang =
            llvm::find(Tool::Clang, Some((processor.name, processor.first_llvm()))).unwrap().path;
        let (shell, name) = (Shell::new().unwrap(), processor.name);
        let remarks = cmd!(
            shell,
            "{clang} -x hip -nogpulib -nogpuinc -O1 --offload-device-only --no-gpu-bundle-output
            -Rpass-analysis=kernel-resource-usage --offload-arch={name} {mode...} - -o {output}"
        );
        let remarks = remarks.stdin(kernels.collect::<String>()).read_stderr().unwrap();
        let waves = remarks.split("[waves/SIMD]: ").skip(1);
        waves.map(|rest| rest.split(' ').next().unwrap().parse().unwrap()).collect()
    }

    #[test]
    #[ignore = "needs clang"]
    fn targets_and_occupancy_agree_with_clang() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("k.co");
        let current = PROCESSORS.iter().filter(|known| !["gfx940", "gfx941"].contains(&known.name));
        let current = current.filter(|known| known.first_llvm() <= 22);
        let mut builds: Vec<(_, &[&str])> = current.map(|known| (known, &[][..])).collect();
        let navi = Processor::named("gfx1100").unwrap();
        builds.extend([(navi, &["-mcumode"][..]), (navi, &["-mwavefrontsize64"])]);
        for (processor, mode) in builds {
            let expected = compile(&path, processor, mode);
            let file = fs::read(&path).unwrap();
            let object = CodeObject::parse(&file).unwrap();
            assert_eq!(object.processor, Some(processor));
            let found = object.kernels.iter().map(|kernel| kernel.occupancy.unwrap().waves);
            assert_eq!(found.collect::<Vec<_>>(), expected, "{processor} {mode:?}");
            assert_eq!(expected.len(), 7);
        }
    }

    #[test]
    #[ignore = "needs LLVM 22"]
    fn stripping_changes_nothing_and_damage_never_panics() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("k.co");
        compile(&path, Processor::named("gfx942").unwrap(), &[]);
        let facts = |file: &[u8]| {
            let kernels = CodeObject::parse(file).unwrap().kernels.into_iter();
            let facts = |kernel: Kernel<'_>| {
                (kernel.allocated.unwrap(), kernel.code.unwrap().bytes.to_vec(), kernel.claims.name)
            };
            kernels.map(facts).collect::<Vec<_>>()
        };
        let whole = fs::read(&path).unwrap();
        let shell = Shell::new().unwrap();
        cmd!(shell, "llvm-objcopy-22 --strip-sections {path}").run().unwrap();
        let stripped = fs::read(&path).unwrap();
        assert_eq!(facts(&stripped), facts(&whole));

        for mut file in [whole, stripped] {
            assert!(CodeObject::parse(&file[..file.len() / 2]).is_err());
            let mut refused = 0;
            for at in (0..file.len()).step_by(7) {
                file[at] ^= 0xff;
                refused += usize::from(CodeObject::parse(&file).is_err());
                file[at] ^= 0xff;
            }
            assert!(refused > 0);
        }
    }
}
