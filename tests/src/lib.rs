//! What the end-to-end tests share: the program, run as a user runs it, and folders to run it in.
//!
//! A test that needs more than Rust says so with `#[ignore = "needs …"]`, which is how
//! `cargo xtask test` chooses those that it can run.

pub mod cases;
pub mod stand_in;

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use rocsmith_system::walk;

/// Cargo's folder for this profile, such as target/debug.
fn profile_folder() -> PathBuf {
    std::env::current_exe().unwrap().ancestors().nth(2).unwrap().to_owned()
}

/// The path of the program under test, by the name that users call it.
pub fn program() -> &'static str {
    static PROGRAM: LazyLock<String> = LazyLock::new(|| {
        let link = profile_folder().join("tested/rocsmith");
        fs::create_dir_all(link.parent().unwrap()).unwrap();
        if let Err(error) = std::os::unix::fs::symlink("../rocsmith-tested", &link) {
            assert_eq!(error.kind(), std::io::ErrorKind::AlreadyExists);
        }
        link.display().to_string()
    });
    &PROGRAM
}

pub fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

pub fn corpus(path: &str) -> PathBuf {
    Path::new(
        &std::env::var_os("ROCSMITH_CORPUS")
            .expect("declare `needs the corpus`, and set ROCSMITH_CORPUS"),
    )
    .join(path)
}

/// The folder of hipBLASLt's kernel library.
pub fn hipblaslt() -> PathBuf {
    let folder = std::env::var_os("ROCSMITH_HIPBLASLT");
    folder.expect("declare `needs hipBLASLt`, and set ROCSMITH_HIPBLASLT").into()
}

/// A real tensilelite folder.
pub fn tensile() -> PathBuf {
    let folder = std::env::var_os("ROCSMITH_TENSILE");
    folder.expect("declare `needs TensileLite`, and set ROCSMITH_TENSILE").into()
}

/// A finished process.
#[derive(Debug)]
pub struct Run {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command
            .stdin(Stdio::null())
            .output()
            .unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self {
            code: output.status.code(),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "\n{}\n{}", self.stdout, self.stderr);
        self
    }

    /// Asserts that `text` is on stdout or stderr.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(
            self.stdout.contains(text) || self.stderr.contains(text),
            "no `{text}` in:\n{}\n{}",
            self.stdout,
            self.stderr
        );
        self
    }

    #[track_caller]
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout)
            .unwrap_or_else(|error| panic!("{error} in:\n{}\n{}", self.stdout, self.stderr))
    }
}

/// A temporary folder in which commands run.
pub struct Sandbox(tempfile::TempDir);

impl Sandbox {
    pub fn empty() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// A copy of the starter project.
    pub fn starter() -> Self {
        let sandbox = Self::empty();
        for folder in ["configs", "schemas"] {
            sandbox.copy_in(&checkout().join(folder), folder);
        }
        sandbox
    }

    /// Copies a file or a folder. The copies are writable even if the originals are not.
    pub fn copy_in(&self, from: &Path, to: impl AsRef<Path>) {
        walk::copy(from, &self.path(to)).unwrap();
    }

    pub fn root(&self) -> &Path {
        self.0.path()
    }

    pub fn path(&self, path: impl AsRef<Path>) -> PathBuf {
        self.root().join(path)
    }

    #[track_caller]
    pub fn read(&self, path: impl AsRef<Path>) -> String {
        let path = self.path(path);
        fs::read_to_string(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
    }

    /// A file that need not be text.
    pub fn read_lossy(&self, path: impl AsRef<Path>) -> String {
        String::from_utf8_lossy(&fs::read(self.path(path)).unwrap()).into_owned()
    }

    pub fn write(&self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    /// Replaces the first `old` in a file, which must have one.
    #[track_caller]
    pub fn replace(&self, path: impl AsRef<Path>, old: &str, new: &str) {
        let text = self.read(&path);
        assert!(text.contains(old), "no `{old}` in {}", path.as_ref().display());
        self.write(path, text.replacen(old, new, 1));
    }

    /// Every file's bytes, to show what a command changed.
    pub fn snapshot(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        let read = |file: PathBuf| {
            (file.strip_prefix(self.root()).unwrap().to_owned(), fs::read(file).unwrap())
        };
        files_under(self.root()).into_iter().map(read).collect()
    }

    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.root());
        command
    }

    /// The real `cargo build` on this project. The builds share their output, so they take turns.
    pub fn cargo_build(&self) -> (Command, File) {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.current_dir(checkout()).env("ROCSMITH_ROOT", self.root());
        // Naming this test selects the features that are already built.
        cargo.args(["build", "--offline", "--workspace", "--lib", "--test", "project"]);
        // A profile of its own keeps this from replacing the `generated` that other tests link.
        cargo.args(["--config", "profile.dev.package.rocsmith-generated.debug=1"]);
        (cargo, take_turn("cargo-build"))
    }

    /// Runs `rocsmith` with arguments split at spaces.
    pub fn run(&self, arguments: &str) -> Run {
        self.run_with(arguments.split_whitespace())
    }

    pub fn run_with(&self, arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Run {
        Run::of(self.command(program()).args(arguments))
    }
}

/// Waits until no other test has a turn at `what`. The turn ends when the file is dropped.
pub fn take_turn(what: &str) -> File {
    let file = File::create(profile_folder().join(format!("{what}.lock"))).unwrap();
    file.lock().unwrap();
    file
}

/// The files at or below `path`, in name order.
pub fn files_under(path: &Path) -> Vec<PathBuf> {
    walk::all_files(path).unwrap()
}

/// The Python whose modules `cargo xtask test` looks for and installs.
pub fn python() -> Command {
    Command::new(which::which("/usr/bin/python3").unwrap_or_else(|_| "python3".into()))
}

/// Whether this is `cargo xtask test --full`.
pub fn is_full() -> bool {
    std::env::var_os("ROCSMITH_FULL").is_some()
}

/// Runs a shell line with the `rocsmith` in `folder` first on PATH.
pub fn with_program_in(folder: &Path, project: &Sandbox, line: &str) -> Run {
    let path = format!("{}:{}", folder.display(), std::env::var("PATH").unwrap());
    Run::of(project.command("sh").args(["-ec", line]).env("PATH", path))
}

/// Runs a shell line in which `rocsmith` is the program under test.
pub fn shell(project: &Sandbox, line: &str) -> Run {
    with_program_in(Path::new(program()).parent().unwrap(), project, line)
}

pub fn yaml(text: &str) -> serde_json::Value {
    let source = rocsmith_base::source::Source::new("test.yaml", text);
    rocsmith_base::yaml::deserialize(&source).unwrap()
}
