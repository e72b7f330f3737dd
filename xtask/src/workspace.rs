//! The project that a cargo workspace names in `[workspace.metadata.rocsmith]`.

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Table {
    /// From the workspace's root.
    project: PathBuf,
}

/// The project of the workspace around `folder`, if that names one. A workspace above `limit`
/// does not count.
pub fn named_project(folder: &Path, limit: Option<&Path>) -> Result<Option<PathBuf>> {
    // Starting cargo takes longer than most commands, and few manifests name a project.
    let mentions_us = |manifest: &PathBuf| {
        let text = std::fs::read_to_string(manifest).unwrap_or_default();
        let has =
            |word| text.split(|c: char| !c.is_alphanumeric() && c != '_').any(|own| own == word);
        has("workspace") && has("metadata") && has("rocsmith")
    };
    let within =
        folder.ancestors().take_while(|above| limit.is_none_or(|limit| above.starts_with(limit)));
    let Some(manifest) = within.map(|above| above.join("Cargo.toml")).find(mentions_us) else {
        return Ok(None);
    };
    let workspace = cargo_metadata::MetadataCommand::new()
        .manifest_path(&manifest)
        .no_deps()
        .exec()
        .with_context(|| {
            format!("cargo cannot read {}; correct it, or use `--root DIR`", manifest.display())
        })?;
    let Some(table) = workspace.workspace_metadata.get("rocsmith") else { return Ok(None) };
    let table = Table::deserialize(table).with_context(|| {
        format!(
            "in {}, `[workspace.metadata.rocsmith]` needs `project = \"DIR\"`",
            manifest.display()
        )
    })?;
    let project = workspace.workspace_root.as_std_path().join(table.project);
    ensure!(
        project.is_dir(),
        "{} names the project {}, which is not a folder; correct `project` there",
        manifest.display(),
        project.display()
    );
    Ok(Some(project))
}
