//! Running the program, and folders to run it in.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use walkdir::WalkDir;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_rocsmith");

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
        for file in files_under(from) {
            let inside: PathBuf =
                to.as_ref().iter().chain(file.strip_prefix(from).unwrap()).collect();
            self.write(inside, fs::read(file).unwrap());
        }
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
        cargo.args(["build", "--offline", "--workspace", "--lib", "--test", "end_to_end"]);
        // A profile of its own keeps this from replacing the `generated` that other tests link.
        cargo.args(["--config", "profile.dev.package.rocsmith-generated.debug=1"]);
        (cargo, take_turn("cargo-build"))
    }

    /// Runs `rocsmith` with arguments split at spaces.
    pub fn run(&self, arguments: &str) -> Run {
        self.run_with(arguments.split_whitespace())
    }

    pub fn run_with(&self, arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Run {
        Run::of(self.command(PROGRAM).args(arguments))
    }
}

/// Waits until no other test has a turn at `what`. The turn ends when the file is dropped.
pub fn take_turn(what: &str) -> File {
    let file =
        File::create(Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{what}.lock"))).unwrap();
    file.lock().unwrap();
    file
}

/// In name order.
pub fn files_under(path: &Path) -> Vec<PathBuf> {
    let entries = WalkDir::new(path).sort_by_file_name().into_iter().map(Result::unwrap);
    entries.filter(|entry| !entry.file_type().is_dir()).map(walkdir::DirEntry::into_path).collect()
}

/// The Python whose modules `cargo xtask test` looks for and installs.
pub fn python() -> Command {
    Command::new(which::which("/usr/bin/python3").unwrap_or_else(|_| "python3".into()))
}

/// Whether this is `cargo xtask test --full`.
pub fn is_full() -> bool {
    std::env::var_os("ROCSMITH_FULL").is_some()
}
