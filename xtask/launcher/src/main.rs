//! What `cargo xtask` runs. It has no dependencies, and builds only what the command needs.

use std::ffi::OsString;
use std::os::unix::process::CommandExt as _;
use std::process::{Command, ExitCode};

fn main() -> ExitCode {
    let arguments: Vec<OsString> = std::env::args_os().skip(1).collect();
    let selection: &[&str] = match arguments.first().and_then(|first| first.to_str()) {
        // With no package named, the features are the workspace's, as in the tests' own build.
        Some("test" | "perf") => &["--bin", "rocsmith-dev"],
        _ if arguments.iter().any(|argument| argument == "mcp") => &["--package", "rocsmith"],
        _ => &["--package", "rocsmith", "--no-default-features"],
    };
    let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
    let error = cargo.args(["run", "--quiet"]).args(selection).arg("--").args(arguments).exec();
    eprintln!("error: cannot run cargo: {error}");
    ExitCode::FAILURE
}
