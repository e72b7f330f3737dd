//! Compiles the project that `ROCSMITH_ROOT` names, or else the starter project.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let workspace = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let root = workspace.join(env::var_os("ROCSMITH_ROOT").unwrap_or_default());
    let out_dir = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));

    let compiled = rocsmith_codegen::compile(&root, &out_dir);
    println!("cargo::rerun-if-env-changed=ROCSMITH_ROOT");
    print!("{}", compiled.cargo_directives());
    fs::write(out_dir.join("project.rs"), compiled.rust())
}
