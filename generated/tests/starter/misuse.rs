//! What the typed models rule out. To accept new messages, run with `TRYBUILD=overwrite`.

use std::env;
use std::process::Command;

use rocsmith_tests::{Run, checkout};

#[test]
fn does_not_compile() {
    if env::var_os("STARTER_RUST").is_some() {
        return trybuild::TestCases::new().compile_fail("cases/*.rs");
    }
    // trybuild finds its crate through the environment, which only a new process can be given.
    let host = checkout().join("tests/compile_fail");
    let mut again = Command::new(env::current_exe().unwrap());
    again.args(["--exact", "misuse::does_not_compile"]).current_dir(&host);
    again.env("CARGO_MANIFEST_DIR", &host);
    again.env("STARTER_RUST", concat!(env!("OUT_DIR"), "/project.rs"));
    Run::of(&mut again).exits(0).says("1 passed").says("cases/op_without_a_config.rs");
}
