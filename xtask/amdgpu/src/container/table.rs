//! An offload bundle's table of entries.

use std::io::Read;
use std::ops::Range;

use anyhow::{Context as _, Result, ensure};
use rocsmith_base::gpu::{PROCESSORS, processor_name};

pub(crate) const MAGIC: &[u8; 24] = b"__CLANG_OFFLOAD_BUNDLE__";

/// The most that a container may hold, packed or unpacked.
pub const MAX_CONTAINER_BYTES: u64 = 4 << 30;
const MAX_ENTRIES: u64 = 1024;

const MAX_ID_BYTES: u64 = 1024;

pub(super) const DAMAGED: &str = "the offload bundle is truncated or damaged";

/// A bundle's table of entries.
pub struct Table {
    /// The AMDGPU entries, in the order of their bytes.
    pub devices: Vec<Entry>,
    /// SPIR-V is compiled only when the program loads it.
    pub has_spirv: bool,
    /// The length of the table itself.
    pub length: u64,
    /// Where the last entry ends.
    pub end: u64,
}

/// The part of a bundle that is for one target.
pub struct Entry {
    pub range: Range<u64>,
    pub target: Option<String>,
}

/// The target id at the end of a name such as `hipv4-amdgcn-amd-amdhsa--gfx90a:xnack+`.
pub fn target_in(id: &str) -> Option<String> {
    let target = &id[id.find("gfx")?..];
    let is_known = PROCESSORS.iter().any(|processor| processor.name == processor_name(target));
    is_known.then(|| target.to_owned())
}

impl Table {
    pub fn read(input: &mut impl Read) -> Result<Self> {
        let mut magic = [0; MAGIC.len()];
        ensure!(input.read_exact(&mut magic).is_ok() && magic == *MAGIC, DAMAGED);
        let count = number(input)?;
        ensure!(count <= MAX_ENTRIES, "{DAMAGED}: it claims {count} entries");
        let mut table = Self { devices: Vec::new(), has_spirv: false, length: 32, end: 0 };
        for _ in 0..count {
            let (offset, size, id_length) = (number(input)?, number(input)?, number(input)?);
            ensure!(id_length <= MAX_ID_BYTES, DAMAGED);
            let mut id = vec![0; id_length as usize];
            input.read_exact(&mut id).context(DAMAGED)?;
            table.length += 24 + id_length;
            if size > 0 {
                let end = offset.checked_add(size).context(DAMAGED)?;
                table.end = table.end.max(end);
                let id = String::from_utf8_lossy(&id);
                if id.contains("spirv") {
                    table.has_spirv = true;
                } else if id.contains("-amdgcn-") {
                    table.devices.push(Entry { range: offset..end, target: target_in(&id) });
                }
            }
        }
        table.end = table.end.max(table.length);
        table.devices.sort_by_key(|entry| entry.range.start);
        table.devices.dedup_by(|a, b| {
            // Code that serves two ids has its target read from its own header.
            let is_shared = a.range == b.range;
            if is_shared {
                b.target = None;
            }
            is_shared
        });
        ensure!(
            table.devices.is_sorted_by(|a, b| a.range.end <= b.range.start)
                && table.devices.iter().all(|entry| entry.range.start >= table.length),
            "{DAMAGED}: its entries overlap"
        );
        Ok(table)
    }
}

fn number(input: &mut impl Read) -> Result<u64> {
    let mut bytes = [0; 8];
    input.read_exact(&mut bytes).context(DAMAGED)?;
    Ok(u64::from_le_bytes(bytes))
}
