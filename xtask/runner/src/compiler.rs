//! clang, behind a cache whose key is the source, the flags and the compiler's version.

use std::fs;
use std::os::unix::fs::MetadataExt as _;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};
use rocsmith_base::digest::sha256;
use rocsmith_base::gpu::Processor;
use rocsmith_base::json;
use rocsmith_system::atomic::Staged;
use rocsmith_system::llvm::{self, Tool};
use serde::{Deserialize, Serialize};
use xshell::{Shell, cmd};

use crate::attempt::Attempt;
use crate::disk;
use crate::key::Key as _;

const FORMAT: u32 = 1;

/// What clang or Tensile says when the machine is at fault rather than the source.
const TRANSIENT_ERRORS: &[&str] = &[
    "unable to execute",
    "No space left",
    "invalid linker name",
    "Permission denied",
    "Killed",
    "MemoryError",
];

/// A compiler with its cache.
#[derive(Clone)]
pub struct Compiler {
    pub program: PathBuf,
    pub version: String,
    cache: PathBuf,
}

/// One thing to compile.
pub struct Job<'a> {
    pub source: &'a str,
    pub flags: &'a [String],
    /// An earlier output, to link in.
    pub linked: Option<&'a Product>,
}

/// What came of a job.
pub struct Outcome {
    /// The error is the compiler's complaint.
    pub result: Result<Product, String>,
    pub was_cached: bool,
}

/// A compiled file in the cache.
pub struct Product {
    pub path: PathBuf,
    pub bytes: Vec<u8>,
}

/// Written after the output, so that it vouches for it.
#[derive(Serialize, Deserialize)]
struct Receipt {
    version: u32,
    sha256: Result<String, String>,
}

impl Compiler {
    pub fn find(named: Option<&Path>, target: Option<&Processor>, cache: &Path) -> Result<Self> {
        let program = match named {
            Some(named) => which::which(named)
                .with_context(|| format!("--cxx-compiler: cannot run {}", named.display()))?,
            None => {
                llvm::find(
                    Tool::Clang,
                    target.map(|processor| (processor.name, processor.first_llvm())),
                )?
                .path
            }
        };
        // The version is remembered, so that a run with nothing to compile starts no compiler.
        let file = fs::metadata(&program)?;
        let identity = format!(
            "{} {} {}.{}",
            program.canonicalize()?.display(),
            file.len(),
            file.mtime(),
            file.mtime_nsec()
        );
        let memo = cache.join(format!("{}.version", &sha256(identity)[..32]));
        let version = match fs::read_to_string(&memo) {
            Ok(version) => version,
            Err(_) => {
                let shell = Shell::new()?;
                let text = cmd!(shell, "{program} --version").read()?;
                let version = text.lines().next().unwrap_or_default().to_owned();
                disk::write(&memo, &version)?;
                version
            }
        };
        Ok(Self { program, version, cache: cache.to_owned() })
    }

    pub fn compile(&self, job: &Job<'_>) -> Result<Outcome> {
        let linked = job.linked.map(|product| sha256(&product.bytes));
        let key = sha256(format!("{}\n{}", (&self.version, job.flags, linked).spell(), job.source));
        let path = self.cache.join(&key[..2]).join(&key[2..40]);
        let receipt = path.with_extension("json");
        if receipt.exists() {
            match recall(&receipt, &path) {
                Ok(result) => return Ok(Outcome { result, was_cached: true }),
                Err(_) => log::warn!(
                    "the cached kernel {} is damaged or from a newer rocsmith, so it is compiled again",
                    path.display()
                ),
            }
        }
        let result = self.run(job, &path)?;
        let sha256 = result.as_ref().map(|product| sha256(&product.bytes)).map_err(String::clone);
        disk::write(&receipt, json::pretty(&Receipt { version: FORMAT, sha256 }))?;
        Ok(Outcome { result, was_cached: false })
    }

    fn run(&self, job: &Job<'_>, path: &Path) -> Result<Attempt<Product>> {
        let staged = Staged::new(disk::folder_of(path), b"", None)
            .with_context(|| format!("cannot write {}", path.display()))?;
        let (shell, program, flags, output) =
            (Shell::new()?, &self.program, job.flags, staged.path());
        let linked =
            job.linked.iter().flat_map(|library| ["-x".as_ref(), "none".as_ref(), &*library.path]);
        let command = cmd!(shell, "{program} {flags...} - {linked...} -o {output}");
        let ended = command.stdin(job.source).ignore_status().output()?;
        if ended.status.success() {
            let bytes = disk::read(staged.path())?;
            staged.put(path)?;
            return Ok(Ok(Product { path: path.to_owned(), bytes }));
        }
        let complaint = String::from_utf8_lossy(&ended.stderr);
        ensure!(
            ended.status.code().is_some() && !is_transient(&complaint),
            "{} cannot work here ({}); check that lld is installed and the disk has room:\n{complaint}",
            program.display(),
            ended.status
        );
        let first =
            complaint.lines().find(|line| line.contains("error")).or(complaint.lines().next());
        Ok(Err(first.unwrap_or("the compiler failed").replace("<stdin>:", "line ")))
    }
}

/// Whether a complaint is about the machine, and so must not be kept as a kernel's outcome.
pub fn is_transient(complaint: &str) -> bool {
    TRANSIENT_ERRORS.iter().any(|trouble| complaint.contains(trouble))
}

fn recall(receipt: &Path, path: &Path) -> Result<Attempt<Product>> {
    let receipt: Receipt = json::parse_versioned(&disk::read_text(receipt)?, FORMAT)?;
    let digest = match receipt.sha256 {
        Ok(digest) => digest,
        Err(complaint) => return Ok(Err(complaint)),
    };
    let bytes = disk::read(path)?;
    ensure!(sha256(&bytes) == digest, "its content has changed");
    Ok(Ok(Product { path: path.to_owned(), bytes }))
}

/// Splits at white space.
pub fn flags(text: &str) -> Vec<String> {
    text.split_whitespace().map(str::to_owned).collect()
}

/// What compiles HIP C++ that has no headers to a code object.
pub fn hip_flags(target_id: &str) -> String {
    // Without a CUID, the bytes do not depend on where the source is.
    format!(
        "-x hip -std=c++17 -O3 -nogpuinc --offload-device-only --no-gpu-bundle-output \
                 -fuse-cuid=none --offload-arch={target_id} -D__global__=__attribute__((global)) \
                 -D__device__=__attribute__((device)) -D__shared__=__attribute__((shared))"
    )
}
