//! Compiles the project that `ROCSMITH_ROOT` names, or else `[workspace.metadata.rocsmith]`, or else
//! the starter project.

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    let workspace = cargo_metadata::MetadataCommand::new().no_deps().exec()?;
    let named = workspace.workspace_metadata["rocsmith"]["project"].as_str();
    let project = env::var_os("ROCSMITH_ROOT").or(named.map(Into::into)).unwrap_or_default();
    let root = workspace.workspace_root.as_std_path().join(project);
    let out_dir = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));

    let compiled = rocsmith_codegen::compile(&root, &out_dir);
    println!("cargo::rerun-if-env-changed=ROCSMITH_ROOT");
    println!("cargo::rerun-if-changed={}", workspace.workspace_root.join("Cargo.toml"));
    print!("{}", compiled.cargo_directives());
    Ok(fs::write(out_dir.join("project.rs"), compiled.rust())?)
}
