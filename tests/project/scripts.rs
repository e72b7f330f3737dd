//! The checkout's scripts pass the usual linter of their language, and its type checker.

use std::path::PathBuf;
use std::process::Command;

use rocsmith_tests::{Run, checkout, files_under};

fn scripts(extension: &str) -> Vec<PathBuf> {
    let folders = ["codegen", "templates", "tests", "xtask"].map(|folder| checkout().join(folder));
    let mut files: Vec<_> = folders.iter().flat_map(|folder| files_under(folder)).collect();
    files.retain(|file| file.extension() == Some(extension.as_ref()));
    assert!(!files.is_empty());
    files
}

#[test]
#[ignore = "needs the linters"]
fn shell_scripts_pass_shellcheck() {
    Run::of(Command::new("shellcheck").arg(checkout().join(".ci/run")).args(scripts("sh")))
        .exits(0);
}

#[test]
#[ignore = "needs the linters"]
fn python_scripts_pass_flake8_and_mypy() {
    Run::of(Command::new("flake8").args(["--max-line-length", "100"]).args(scripts("py"))).exits(0);
    Run::of(
        Command::new("mypy").args(["--strict", "--cache-dir", "/dev/null"]).args(scripts("py")),
    )
    .exits(0);
}
