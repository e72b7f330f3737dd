//! Finding the libraries among some paths, and the code objects that go with each.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError, Weak};

use anyhow::{Context as _, Result, anyhow, ensure};
use rayon::prelude::*;
use rocsmith_base::files::file_name;
use rocsmith_base::gpu::processor_name;
use rocsmith_system::atomic::folder_of;
use rocsmith_system::walk;

use crate::disk;
use crate::tensile::kernels::Kernels;
use crate::tensile::record::{self, Entry, Record};

const RECORD_EXTENSIONS: [&str; 2] = ["dat", "yaml"];
const CODE_EXTENSIONS: [&str; 2] = ["co", "hsaco"];

/// One file's solutions for one processor.
pub struct Library {
    pub path: PathBuf,
    pub processor: String,
    pub solutions: Vec<Solution>,
    code: SharedKernels,
    /// The same for all libraries of a folder.
    helpers: Arc<SharedKernels>,
}

/// A solution of a library.
pub struct Solution {
    pub index: u64,
    /// Among the records of its file.
    pub position: usize,
    pub kernel: String,
    pub record: Result<Record>,
}

/// A code object that is read once for all threads, and dropped when the last is done with it.
#[derive(Default)]
struct SharedKernels(Mutex<Weak<Kernels>>);

impl SharedKernels {
    fn get(&self, path: &Path, processor: &str) -> Result<Arc<Kernels>> {
        let mut shared = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let kernels = match shared.upgrade() {
            Some(kernels) => kernels,
            None => Arc::new(Kernels::read(path, processor)?),
        };
        *shared = Arc::downgrade(&kernels);
        Ok(kernels)
    }
}

impl Library {
    pub fn kernels(&self) -> Result<Arc<Kernels>> {
        self.code.get(&self.code_path()?, &self.processor)
    }

    /// The code object of the same stem, which Tensile's benchmark step follows with the processor.
    pub fn code_path(&self) -> Result<PathBuf> {
        let stem = disk::stem(&self.path);
        let stems = [stem.clone(), format!("{stem}_{}", self.processor)];
        self.code_object(&stems)?.ok_or_else(|| {
            anyhow!("{} has no code object beside it; expected {stem}.co", self.path.display())
        })
    }

    pub fn helpers(&self) -> Result<Option<Arc<Kernels>>> {
        self.helpers_path()?.map(|path| self.helpers.get(&path, &self.processor)).transpose()
    }

    /// The folder's helper kernels for this processor, if it has any.
    pub fn helpers_path(&self) -> Result<Option<PathBuf>> {
        self.code_object(&[format!("Kernels.so-000-{}", self.processor)])
    }

    /// The file's records as it has them.
    pub fn entries(&self) -> Result<Vec<Entry>> {
        Ok(record::read(&self.path)?.unwrap_or_default())
    }

    /// A build for one setting of XNACK has that after its stem.
    fn code_object(&self, stems: &[String]) -> Result<Option<PathBuf>> {
        let folder = folder_of(&self.path);
        let mut names = stems
            .iter()
            .flat_map(|stem| ["", "-xnack-", "-xnack+"].map(|setting| format!("{stem}{setting}")));
        Ok(names.find_map(|name| {
            CODE_EXTENSIONS
                .into_iter()
                .map(|extension| folder.join(format!("{name}.{extension}")))
                .find(|path| path.is_file())
        }))
    }
}

/// The libraries, and a message for each file that cannot be read.
pub fn find(paths: &[PathBuf], target: Option<&str>) -> Result<(Vec<Library>, Vec<String>)> {
    let wanted = target.map(processor_name);
    let mut files = Vec::new();
    for path in paths {
        ensure!(path.exists(), "{} does not exist", path.display());
        if path.is_dir() {
            let found = walk::files_with(path, &RECORD_EXTENSIONS)?;
            files.extend(found.into_iter().filter(|file| may_hold(file, wanted)));
        } else {
            let is_records = RECORD_EXTENSIONS
                .iter()
                .any(|extension| path.extension() == Some(extension.as_ref()));
            ensure!(
                is_records,
                "{} is no .dat or .yaml file; name the library's launch records, or its folder",
                path.display()
            );
            files.push(path.clone());
        }
    }

    let (mut libraries, mut damaged) = (Vec::new(), Vec::new());
    let mut helpers = BTreeMap::<(PathBuf, String), Arc<SharedKernels>>::new();
    let contents: Vec<_> =
        files.par_iter().map(|file| solutions_by_processor(file, wanted)).collect();
    for (path, content) in files.iter().zip(contents) {
        match content {
            Err(error) => damaged.push((path, format!("{error:#}"))),
            Ok(by_processor) => {
                for (processor, solutions) in by_processor {
                    let helpers = helpers
                        .entry((folder_of(path).to_owned(), processor.clone()))
                        .or_default()
                        .clone();
                    libraries.push(Library {
                        path: path.clone(),
                        processor,
                        solutions,
                        code: SharedKernels::default(),
                        helpers,
                    });
                }
            }
        }
    }
    for path in paths {
        let is_damaged = damaged.iter().any(|(file, _)| file.starts_with(path));
        let has_some = libraries.iter().any(|library| library.path.starts_with(path));
        ensure!(has_some || is_damaged, "{}", nothing_in(path, wanted));
    }
    Ok((libraries, damaged.into_iter().map(|(_, message)| message).collect()))
}

fn nothing_in(path: &Path, wanted: Option<&str>) -> String {
    let path = path.display();
    match wanted {
        Some(target) => format!(
            "found no Tensile solutions for {target} in {path}; name the folder of a library \
             that was built for that processor"
        ),
        None => format!(
            "found no Tensile solutions in {path}; name a library's folder, or one of its \
             TensileLibrary*.dat files that has a code object beside it"
        ),
    }
}

/// Whether a file of a folder is worth reading. hipBLASLt's names end in the processor.
fn may_hold(file: &Path, wanted: Option<&str>) -> bool {
    let stem = disk::stem(file);
    let named = stem.rsplit('_').next().filter(|last| last.starts_with("gfx"));
    let is_other_data = stem.ends_with("_Mapping") || stem.contains("ExtOp");
    let is_library =
        file.extension() == Some("dat".as_ref()) || file_name(file).starts_with("TensileLibrary");
    is_library
        && !is_other_data
        && wanted.zip(named).is_none_or(|(wanted, named)| named.starts_with(wanted))
}

fn solutions_by_processor(
    path: &Path,
    wanted: Option<&str>,
) -> Result<BTreeMap<String, Vec<Solution>>> {
    let entries = record::read(path)?.with_context(|| {
        format!("{} has no `solutions`, so it is no library of Tensile's; for one that `bench run` built, use `bench client`", path.display())
    })?;
    // A record whose hardware predicate is damaged is taken to be for the file's processor.
    let usual =
        entries.iter().find_map(Entry::processor).or(wanted).unwrap_or("an unknown processor");
    let mut by_processor = BTreeMap::<String, Vec<Solution>>::new();
    for (position, entry) in entries.iter().enumerate() {
        let processor = entry.processor().unwrap_or(usual);
        if wanted.is_none_or(|wanted| wanted == processor) {
            let index = entry.index().unwrap_or(position as u64);
            let solution = Solution {
                index,
                position,
                kernel: entry.kernel().to_owned(),
                record: entry.record(),
            };
            by_processor.entry(processor.to_owned()).or_default().push(solution);
        }
    }
    Ok(by_processor)
}
