//! Starting Tensile, by the preset for its version or by a user's own command.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{self, ExitStatus, Stdio};
use std::sync::OnceLock;

use anyhow::{Context as _, Result, anyhow};
use rayon::prelude::*;
use rocsmith_base::digest::sha256;
use rocsmith_base::gpu::Processor;
use rocsmith_system::tensile::{self, Installation, RocmStandIn};
use rocsmith_system::walk;
use rocsmith_tuning::types::Dialect;
use serde_json::Value;

use crate::compiler::{Compiler, Job, flags};
use crate::disk;
use crate::input::dialect_of;

/// The files of a tensilelite folder that can change a kernel: its code, and hand-written kernels.
const CODE: [&str; 3] = ["py", "so", "s"];

/// How Tensile is run.
pub struct Command {
    pub installation: Installation,
    /// A hash of Tensile's code, of this command and of the assembler.
    pub identity: String,
    /// With `{config}`, `{out}` and `{client}` in them. A preset's are found when first needed,
    /// since that starts Python.
    words: OnceLock<Vec<String>>,
    compiler: Compiler,
    /// Where the assembler's answers to Tensile's probes are kept.
    answers: PathBuf,
}

/// A finished run of Tensile.
pub struct Finished {
    pub status: ExitStatus,
    pub transcript: String,
    pub output: PathBuf,
}

impl Command {
    pub fn new(
        installation: Installation,
        words: Option<Vec<String>>,
        compiler: Compiler,
        cache: &Path,
    ) -> Result<Self> {
        let code = hash_code(&installation.folder)?;
        Ok(Self {
            identity: sha256(format!(
                "{code} {words:?} {} {}",
                compiler.version,
                RocmStandIn::SCRIPT
            )),
            words: words.map(OnceLock::from).unwrap_or_default(),
            answers: cache.join("probes").join(&sha256(&compiler.version)[..16]),
            installation,
            compiler,
        })
    }

    pub fn dialect(&self) -> Dialect {
        dialect_of(&self.installation)
    }

    /// Finds Python, and makes sure of the assembler, as its answers to the probes are kept.
    pub fn prepare(&self, processor: &Processor) -> Result<()> {
        if self.words.get().is_none() {
            let mut words = [tensile::python()?, self.installation.program()]
                .map(|path| path.display().to_string())
                .to_vec();
            let is_old = self.installation.is_version_4();
            let last: &[&str] =
                if is_old { &["--prebuilt-client", "{client}"] } else { &["--build-only"] };
            words.extend(["{config}", "{out}"].iter().chain(last).map(ToString::to_string));
            self.words.get_or_init(|| words);
        }
        let flags = flags(&format!("-x assembler --target=amdgcn-amd-amdhsa -mcpu={processor}"));
        let outcome = self.compiler.compile(&Job { source: "", flags: &flags, linked: None })?;
        outcome.result.map_err(|why| anyhow!("clang cannot assemble for {processor}: {why}"))?;
        fs::create_dir_all(&self.answers)
            .with_context(|| format!("cannot create {}", self.answers.display()))
    }

    /// Runs a config in an empty folder.
    pub fn run(&self, config: &Value, processor: &Processor, folder: &Path) -> Result<Finished> {
        let [config_file, output, rocm, log] =
            ["config.yaml", "out", "rocm", "log"].map(|name| folder.join(name));
        disk::write_yaml(&config_file, config)?;
        let places = [
            ("{config}", &config_file),
            ("{out}", &output),
            ("{client}", &rocm.join(RocmStandIn::CLIENT)),
        ];
        let fill = |word: &String| {
            places.iter().fold(word.clone(), |word, (name, path)| {
                word.replace(name, &path.to_string_lossy())
            })
        };
        let words: Vec<_> = self.words.get().into_iter().flatten().map(fill).collect();
        let (program, arguments) = words.split_first().context("Tensile's command is empty")?;

        let mut command = process::Command::new(program);
        let transcript = File::create(&log)?;
        command.args(arguments).env("PYTHONUNBUFFERED", "1").stdin(Stdio::null());
        command.stdout(transcript.try_clone()?).stderr(transcript);
        if self.installation.is_version_4() {
            let (clang, answers) = (&self.compiler.program, &self.answers);
            RocmStandIn { target: processor.name, clang, answers }.serve(&mut command, &rocm)?;
        }
        let status = command.status().with_context(|| format!("cannot run {program}"))?;
        let transcript = String::from_utf8_lossy(&disk::read(&log)?).into_owned();
        Ok(Finished { status, transcript, output })
    }
}

/// By content, so that another checkout of the same code finds the same kernels.
fn hash_code(folder: &Path) -> Result<String> {
    let mut files = walk::files_with(folder, &CODE)?;
    // A virtual environment or a test is no part of the generator.
    let is_beside = |name: &OsStr| {
        name == "Tests" || name == "site-packages" || name.as_encoded_bytes().starts_with(b".")
    };
    files.retain(|file| !file.iter().skip(folder.iter().count()).any(is_beside));
    let line = |file: &PathBuf| -> Result<String> {
        Ok(format!("{} {}\n", file.strip_prefix(folder)?.display(), sha256(disk::read(file)?)))
    };
    Ok(sha256(files.par_iter().map(line).collect::<Result<String>>()?))
}
