//! What `cargo xtask` runs. It has no dependencies, and builds only what the command needs.

use std::ffi::OsString;
use std::os::unix::process::CommandExt as _;
use std::process::{Command, ExitCode};

/// The commands that need neither the decoder nor the emulator.
const ON_CONFIGS: [&str; 7] =
    ["workflow", "check", "metrics", "hipdnn", "explain", "init", "schema"];

/// Without it, cargo would look only in the package of the current folder.
const WORKSPACE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../Cargo.toml");

fn main() -> ExitCode {
    let arguments: Vec<OsString> = std::env::args_os().skip(1).collect();
    let has = |words: &[&str]| arguments.iter().any(|one| words.iter().any(|word| one == word));
    let selection: &[&str] = match arguments.first().and_then(|first| first.to_str()) {
        // With no package named, the features are the workspace's, as in the tests' own build.
        Some("test" | "perf") => &["--bin", "rocsmith-dev"],
        _ if has(&["mcp"]) => &["--package", "rocsmith"],
        _ if has(&ON_CONFIGS) && !has(&["bench", "inspect"]) => {
            &["--package", "rocsmith", "--no-default-features"]
        }
        _ => &["--package", "rocsmith", "--no-default-features", "--features", "kernels"],
    };
    let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.args(["run", "--quiet", "--manifest-path", WORKSPACE]);
    let error = cargo.args(selection).arg("--").args(arguments).exec();
    eprintln!("error: cannot run cargo: {error}");
    ExitCode::FAILURE
}
