//! Visits the code objects of a file or of a whole folder, in order, holding few results at a time.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::mpsc;

use anyhow::{Error, Result, ensure};
use rayon::prelude::*;
use rocsmith_base::text::counted;
use rocsmith_system::{Progress, walk};

use crate::code_object::Kernel;
use crate::container::{self, Found, MAX_CONTAINER_BYTES, NoCode, Scan, Selection};
use crate::deadline::Deadline;
use crate::name::Name;

/// What to look at, and within which limits.
#[derive(Clone)]
pub struct Survey {
    pub selection: Selection,
    /// With none, every kernel is wanted.
    pub kernel: Option<Name>,
    pub deadline: Deadline,
    pub max_bytes: u64,
    /// Unless this is empty, a link that leads out of these folders is refused. They are canonical.
    pub within: Vec<PathBuf>,
    pub progress: Progress,
}

/// What a survey could not look at, or did not.
#[derive(Default)]
pub struct Omissions {
    /// A damaged file in a folder does not stop the rest.
    pub failures: Vec<Error>,
    /// The files that should have machine code, or more of it, and why they do not.
    pub passed_over: Vec<(PathBuf, NoCode)>,
    /// The kernels that do not have the wanted name.
    pub other_kernels: BTreeSet<String>,
}

impl Omissions {
    pub fn absorb(&mut self, other: Self) {
        self.failures.extend(other.failures);
        self.passed_over.extend(other.passed_over);
        self.other_kernels.extend(other.other_kernels);
    }

    /// The message of each failure.
    pub fn errors(&self) -> Vec<String> {
        self.failures.iter().map(|error| format!("{error:#}")).collect()
    }

    /// A sentence for each file with device code that was not read.
    pub fn unread(&self) -> Vec<String> {
        let unread = self.passed_over.iter().filter(|(_, reason)| *reason != NoCode::Bitcode);
        unread.map(|(path, reason)| format!("{} {reason}", path.display())).collect()
    }

    /// One sentence for all the bitcode. A build with `-fgpu-rdc` leaves it beside the linked program.
    pub fn bitcode(&self) -> Option<String> {
        let mut files = self.passed_over.iter().filter(|(_, reason)| *reason == NoCode::Bitcode);
        let first = files.next()?.0.display();
        let all = counted(files.count() + 1, "file");
        Some(format!("{all} with only LLVM bitcode, such as {first}, could not be looked into"))
    }
}

impl Survey {
    /// Of every kernel of every target.
    pub fn new(deadline: Deadline) -> Self {
        Self {
            selection: Selection::default(),
            kernel: None,
            deadline,
            max_bytes: MAX_CONTAINER_BYTES,
            within: Vec::new(),
            progress: |_, _| Box::new(|| ()),
        }
    }

    /// The wanted kernels of an object.
    pub fn kernels<'f, 'a>(&self, found: &'f Found<'a>) -> Vec<&'f Kernel<'a>> {
        let is_wanted =
            |kernel: &&Kernel| self.kernel.as_ref().is_none_or(|name| name.matches(kernel.name()));
        found.object.kernels.iter().filter(is_wanted).collect()
    }

    /// What `visit` gives for each code object.
    pub fn collect<T: Send>(
        &self,
        path: &Path,
        visit: &(dyn Fn(Found) -> Result<T> + Sync),
    ) -> (Vec<T>, Omissions) {
        let mut results = Vec::new();
        let omissions = self.stream(path, visit, &mut |result| results.push(result));
        (results, omissions)
    }

    /// Hands `take` what `visit` gives for each code object that has a wanted kernel, as soon as the
    /// files before it are done.
    pub fn stream<T: Send>(
        &self,
        path: &Path,
        visit: &(dyn Fn(Found) -> Result<T> + Sync),
        take: &mut dyn FnMut(T),
    ) -> Omissions {
        let mut omissions = Omissions::default();
        let files = match path.is_dir().then(|| walk::files_under(path)) {
            None => vec![path.to_owned()],
            Some(Ok(files)) => files,
            Some(Err(error)) => return Omissions { failures: vec![error], ..omissions },
        };
        let (mut unselected, mut has_selected) = (Scan::<()>::default(), false);
        self.scan_in_order(&files, visit, &mut |file, scan| match scan {
            Err(error) => omissions.failures.push(error),
            Ok(scan) => {
                has_selected |= !scan.results.is_empty() || !scan.other_kernels.is_empty();
                omissions
                    .passed_over
                    .extend(reasons(&scan).map(|reason| (file.to_owned(), reason)));
                omissions.other_kernels.extend(scan.other_kernels);
                unselected.other_targets.extend(scan.other_targets);
                unselected.no_code.extend(scan.no_code);
                for result in scan.results {
                    match result {
                        Visited::Wanted(result) => take(result),
                        Visited::OtherKernels(other_kernels) => {
                            omissions.other_kernels.extend(other_kernels)
                        }
                    }
                }
            }
        });
        if !has_selected && omissions.failures.is_empty() {
            omissions.passed_over.clear();
            omissions.failures.extend(unselected.require_some(path).err());
        }
        // The code that was split out of a library is read from its archive.
        if files.iter().any(|file| file.extension() == Some("kpack".as_ref())) {
            omissions.passed_over.retain(|(_, reason)| *reason != NoCode::Split);
        }
        omissions
    }

    fn scan_in_order<T: Send>(
        &self,
        files: &[PathBuf],
        visit: &(dyn Fn(Found) -> Result<T> + Sync),
        take: &mut dyn FnMut(&Path, Outcome<T>),
    ) {
        // Starting threads takes longer than reading a small file.
        if let [file] = files {
            return take(file, self.scan(file, visit));
        }
        let tick = (self.progress)("Reading", files.len());
        let (sender, receiver) = mpsc::sync_channel(0);
        std::thread::scope(|scope| {
            scope.spawn(|| {
                files.iter().enumerate().par_bridge().try_for_each_with(
                    sender,
                    |sender, (index, file)| {
                        sender.send((index, self.scan(file, visit))).ok().inspect(|()| tick())
                    },
                )
            });
            let (mut early, mut next) = (BTreeMap::new(), 0);
            for (index, scan) in receiver {
                early.insert(index, scan);
                while let Some(scan) = early.remove(&next) {
                    take(&files[next], scan);
                    next += 1;
                }
            }
        });
    }

    fn scan<T: Send>(
        &self,
        file: &Path,
        visit: &(dyn Fn(Found) -> Result<T> + Sync),
    ) -> Outcome<T> {
        ensure!(!self.deadline.is_cancelled(), "the call was cancelled");
        let is_inside = |real: PathBuf| self.within.iter().any(|folder| real.starts_with(folder));
        ensure!(
            self.within.is_empty() || file.canonicalize().is_ok_and(is_inside),
            "{} leads outside the folders that `--allow` names",
            file.display()
        );
        container::scan_for(file, self.max_bytes, &self.selection, self.kernel.as_ref(), &|found| {
            let names = found.object.kernels.iter().map(Kernel::name);
            if self
                .kernel
                .as_ref()
                .is_some_and(|wanted| !names.clone().any(|name| wanted.matches(name)))
            {
                return Ok(Visited::OtherKernels(names.map(str::to_owned).collect()));
            }
            visit(found).map(Visited::Wanted)
        })
    }
}

/// What came of one file.
type Outcome<T> = Result<Scan<Visited<T>>>;

enum Visited<T> {
    Wanted(T),
    OtherKernels(Vec<String>),
}

/// SPIR-V or bitcode beside machine code is no loss, and neither is a debug file.
fn reasons<T>(scan: &Scan<T>) -> impl Iterator<Item = NoCode> {
    let is_loss = |reason: &&NoCode| match reason {
        NoCode::Unreadable { .. } => true,
        NoCode::DebugOnly => false,
        _ => !scan.has_code(),
    };
    scan.no_code.iter().filter(is_loss).cloned()
}
