//! Finds the code objects in a file, whatever they are packed in.

mod bundle;
mod compressed;
mod embedded;
mod front;
mod host;
mod kpack;
mod no_code;
mod offload;
mod piece;
mod table;
mod unpack;

use std::collections::BTreeSet;
use std::fs::File;
use std::path::Path;

use anyhow::{Context as _, Result, bail, ensure};
use rayon::prelude::*;
use rocsmith_base::gpu::is_selected_by;
use rocsmith_base::text::listed;

pub use self::no_code::NoCode;
use self::piece::{Content, Piece, Reader};
pub use self::table::MAX_CONTAINER_BYTES;
use self::unpack::pieces;
use crate::code_object::CodeObject;
use crate::name::Name;

/// Smaller files are read faster than they are mapped.
const MAP_FROM_BYTES: u64 = 256 << 10;

/// Which code objects are wanted.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Selection {
    /// Processors or target ids. With none, every target is wanted.
    pub target: Vec<String>,
    /// One member of an archive or a library.
    pub member: Option<String>,
}

impl Selection {
    pub(crate) fn accepts_target(&self, target: &str) -> bool {
        self.target.is_empty() || self.target.iter().any(|wanted| is_selected_by(target, wanted))
    }

    pub(crate) fn accepts_member(&self, member: Option<&str>) -> bool {
        self.member.is_none() || self.member.as_deref() == member
    }
}

/// A code object and where it was found.
pub struct Found<'a> {
    pub path: &'a Path,
    /// Which part of the file, if it has several: an archive's member, or a bundle's number.
    pub member: Option<&'a str>,
    pub bytes: &'a [u8],
    pub object: CodeObject<'a>,
}

/// The results for one file, and what was passed over.
pub struct Scan<T> {
    pub results: Vec<T>,
    /// The targets and the members that were not selected.
    pub other_targets: BTreeSet<String>,
    /// The kernels of the objects that have none of the wanted name.
    pub other_kernels: Vec<String>,
    pub no_code: BTreeSet<NoCode>,
}

impl<T> Default for Scan<T> {
    fn default() -> Self {
        Self {
            results: Vec::new(),
            other_targets: BTreeSet::new(),
            other_kernels: Vec::new(),
            no_code: BTreeSet::new(),
        }
    }
}

impl<T> Scan<T> {
    fn absorb(&mut self, other: Self) {
        self.results.extend(other.results);
        self.other_targets.extend(other.other_targets);
        self.other_kernels.extend(other.other_kernels);
        self.no_code.extend(other.no_code);
    }

    /// Whether there was machine code, wanted or not.
    pub(crate) fn has_code(&self) -> bool {
        !(self.results.is_empty() && self.other_targets.is_empty() && self.other_kernels.is_empty())
    }

    /// The results, or why `path` gave none.
    pub fn require_some(self, path: &Path) -> Result<Vec<T>> {
        let path = path.display();
        match self.no_code.first() {
            _ if !self.results.is_empty() => Ok(self.results),
            _ if !self.other_targets.is_empty() => bail!(
                "{path} has no code object of that target or member; it has {}",
                listed(&self.other_targets)
            ),
            Some(reason) => bail!("{path} {reason}"),
            None => bail!(
                "{path} holds no AMDGPU code; name a code object, an offload bundle, a kpack archive, or a library, object or archive built with HIP, and assemble any source first"
            ),
        }
    }
}

/// Applies `visit` to each selected code object of a file, in parallel.
pub fn scan<T: Send>(
    path: &Path,
    max_bytes: u64,
    selection: &Selection,
    visit: &(impl Fn(Found) -> Result<T> + Sync),
) -> Result<Scan<T>> {
    scan_for(path, max_bytes, selection, None, visit)
}

/// As [`scan`], but an object is left packed if it is known to have no kernel of this name.
pub(crate) fn scan_for<T: Send>(
    path: &Path,
    max_bytes: u64,
    selection: &Selection,
    kernel: Option<&Name>,
    visit: &(dyn Fn(Found) -> Result<T> + Sync),
) -> Result<Scan<T>> {
    let whole = || {
        let contents = open(path, max_bytes)?;
        let bytes = (*contents).as_ref();
        let pieces = pieces(bytes, true)?;
        let unpack = |piece: &Piece| {
            let member = piece.member.as_deref();
            let mut visitor =
                Visitor { path, member, selection, kernel, visit, scan: Scan::default() };
            let outcome = visitor.unpack(&piece.content);
            outcome.with_context(|| member.unwrap_or("the code object").to_owned())?;
            Ok(visitor.scan)
        };
        // Starting threads takes longer than reading a small object.
        let scans: Result<Vec<_>> = if pieces.len() > 1 {
            pieces.par_iter().map(unpack).collect()
        } else {
            pieces.iter().map(unpack).collect()
        };
        let mut all = Scan::default();
        for scan in scans? {
            all.absorb(scan);
        }
        if pieces.is_empty() {
            all.no_code.extend(NoCode::of_name(path, bytes));
        }
        anyhow::Ok(all)
    };
    whole().with_context(|| format!("cannot read {}", path.display()))
}

/// Visits the wanted code objects of one piece.
struct Visitor<'a, T> {
    path: &'a Path,
    member: Option<&'a str>,
    selection: &'a Selection,
    kernel: Option<&'a Name>,
    visit: &'a (dyn Fn(Found) -> Result<T> + Sync),
    scan: Scan<T>,
}

impl<T> Visitor<'_, T> {
    fn unpack(&mut self, content: &Content) -> Result<()> {
        if !self.selection.accepts_member(self.member) {
            self.scan.other_targets.insert(self.member.unwrap_or("no members").to_owned());
            return Ok(());
        }
        match *content {
            Content::Object(bytes) | Content::Embedded(bytes) if !self.wants_object(bytes) => {}
            Content::Object(bytes) => self.read(bytes)?,
            Content::Embedded(bytes) => match CodeObject::parse(bytes) {
                Ok(_) => self.read(bytes)?,
                Err(why) => self.no_code(NoCode::Unreadable {
                    member: self.member.unwrap_or_default().to_owned(),
                    why: format!("{why:#}"),
                }),
            },
            Content::Compressed(ref bundle) => bundle.unpack(self)?,
            Content::Frame { frame, unpacked_bytes } => {
                compressed::unpack_object(
                    &mut compressed::zstd_frame(frame)?,
                    unpacked_bytes,
                    &mut Vec::new(),
                    self,
                )?;
            }
            Content::NoCode(ref reason) => self.no_code(reason.clone()),
        }
        Ok(())
    }
}

impl<T> Reader for Visitor<'_, T> {
    fn wants_target(&mut self, target: String) -> bool {
        let is_wanted = self.selection.accepts_target(&target);
        if !is_wanted {
            self.scan.other_targets.insert(target);
        }
        is_wanted
    }

    fn wants_object(&mut self, front: &[u8]) -> bool {
        if front::target(front).is_some_and(|target| !self.wants_target(target)) {
            return false;
        }
        let Some(wanted) = self.kernel else { return true };
        let Some(mut names) = front::kernel_names(front) else { return true };
        names.sort_unstable();
        names.dedup();
        let is_wanted = names.iter().any(|name| wanted.matches(name));
        if !is_wanted {
            self.scan.other_kernels.extend(names.into_iter().map(str::to_owned));
        }
        is_wanted
    }

    fn read(&mut self, bytes: &[u8]) -> Result<()> {
        if let Some(reason) = NoCode::of_image(bytes) {
            self.no_code(reason);
            return Ok(());
        }
        let object = CodeObject::parse(bytes)?;
        let found = Found { path: self.path, member: self.member, bytes, object };
        self.scan.results.push((self.visit)(found)?);
        Ok(())
    }

    fn no_code(&mut self, reason: NoCode) {
        self.scan.no_code.insert(reason);
    }
}

fn open(path: &Path, max_bytes: u64) -> Result<Box<dyn AsRef<[u8]>>> {
    // Opening a FIFO would block, so the kind of file is checked first.
    let metadata = path.metadata()?;
    ensure!(!metadata.is_dir(), "it is a folder; name one file");
    ensure!(metadata.is_file(), "it is not a regular file; save the data to one first");
    ensure!(
        metadata.len() <= max_bytes,
        "it has {} MiB, and the limit is {} MiB",
        metadata.len().div_ceil(1 << 20),
        max_bytes >> 20
    );
    if metadata.len() < MAP_FROM_BYTES {
        let mut bytes = Vec::with_capacity(metadata.len() as usize + 1);
        std::io::Read::read_to_end(
            &mut std::io::Read::take(File::open(path)?, MAP_FROM_BYTES),
            &mut bytes,
        )?;
        return Ok(Box::new(bytes));
    }
    #[allow(unsafe_code)]
    // SAFETY: the map is only read. A library can have gigabytes, so it is not copied; as with any
    // linker or debugger, it must not be rewritten in place while it is being read.
    let map = unsafe { memmap2::Mmap::map(&File::open(path)?) }?;
    Ok(Box::new(map))
}
