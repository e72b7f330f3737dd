//! What `cargo xtask` runs. It has no dependencies, and builds only what the command needs.

use std::ffi::OsString;
use std::io;
use std::os::unix::process::CommandExt as _;
use std::process::{Command, ExitCode};
use std::time::Duration;

/// The commands that need neither the decoder nor the emulator.
const ON_CONFIGS: [&str; 7] =
    ["workflow", "check", "metrics", "hipdnn", "explain", "init", "schema"];

/// Without it, cargo would look only in the package of the current folder.
const WORKSPACE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../Cargo.toml");

/// cargo finds a program fresh in much less than this.
const SILENCE: Duration = Duration::from_secs(3);

fn main() -> ExitCode {
    launch().unwrap_or_else(|error| {
        eprintln!("error: cannot build and run rocsmith: {error}");
        ExitCode::FAILURE
    })
}

/// Returns only if the program does not start.
fn launch() -> io::Result<ExitCode> {
    let arguments: Vec<OsString> = std::env::args_os().skip(1).collect();
    let (program, selection) = needed_for(&arguments);
    // Becoming the program ends this thread.
    std::thread::spawn(|| {
        std::thread::sleep(SILENCE);
        eprintln!("Building rocsmith, which takes a few minutes the first time.");
    });
    let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.args(["build", "--quiet", "--manifest-path", WORKSPACE, "--bin", program]);
    if !cargo.args(selection).status()?.success() {
        return Ok(ExitCode::FAILURE);
    }
    Err(Command::new(std::env::current_exe()?.with_file_name(program)).args(arguments).exec())
}

/// The program, and cargo's flags for the least build of it that has the command.
fn needed_for(arguments: &[OsString]) -> (&'static str, &'static [&'static str]) {
    let has = |words: &[&str]| arguments.iter().any(|one| words.iter().any(|word| one == word));
    match arguments.first().and_then(|first| first.to_str()) {
        // With no package named, the features are the workspace's, as in the tests' own build.
        Some("test" | "perf") => ("rocsmith-dev", &[]),
        _ if has(&["mcp"]) => ("rocsmith", &["--package", "rocsmith"]),
        _ if has(&ON_CONFIGS) && !has(&["bench", "inspect"]) => {
            ("rocsmith", &["--package", "rocsmith", "--no-default-features"])
        }
        _ => (
            "rocsmith",
            &["--package", "rocsmith", "--no-default-features", "--features", "kernels"],
        ),
    }
}
