//! The job's part of rocsmith.toml.

use std::path::PathBuf;

use serde::Deserialize;

/// The `[tuning]` table of rocsmith.toml.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[derive(schemars::JsonSchema)]
#[schemars(rename = "Tuning")]
pub struct Settings {
    /// A folder of configs, whose subfolders are not read. The default is `configs/tuning`.
    pub configs: Option<PathBuf>,
    /// The folder of hand-written kernels. The default is `CustomKernels`, beside the configs.
    pub custom_kernels: Option<PathBuf>,
    /// A folder of library-logic files, which are checked with those of its subfolders.
    pub logic: Option<PathBuf>,
}
