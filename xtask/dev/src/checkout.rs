//! Where rocsmith's own source and upstream's real files are.

use std::path::PathBuf;

use anyhow::{Context as _, Result, ensure};

/// The variable that names the corpus.
pub const CORPUS: &str = "ROCSMITH_CORPUS";

/// The variable that names a tensilelite folder.
pub const TENSILE: &str = "ROCSMITH_TENSILE";

/// The rocsmith workspace around the current folder.
pub fn checkout() -> Result<cargo_metadata::Metadata> {
    let metadata = cargo_metadata::MetadataCommand::new().no_deps().exec().ok();
    metadata
        .filter(|metadata| {
            metadata.packages.iter().any(|package| package.name == "rocsmith-generated")
        })
        .context("this command is for rocsmith's own checkout; run it there as `cargo xtask`")
}

/// The folder of upstream's real files that `ROCSMITH_CORPUS` names.
pub fn corpus() -> Result<Option<PathBuf>> {
    folder_in(CORPUS)
}

/// The tensilelite folder that `ROCSMITH_TENSILE` names.
pub fn tensile() -> Result<Option<PathBuf>> {
    folder_in(TENSILE)
}

/// The folder that an environment variable names, if it is set.
pub fn folder_in(variable: &str) -> Result<Option<PathBuf>> {
    let Some(path) = std::env::var_os(variable).filter(|path| !path.is_empty()) else {
        return Ok(None);
    };
    let path = std::path::absolute(path)?;
    ensure!(path.is_dir(), "{variable} names {}, which is not a folder", path.display());
    Ok(Some(path))
}
