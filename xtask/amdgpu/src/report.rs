//! The JSON that `inspect object` writes, which `inspect diff` can read in place of a build.

use std::path::Path;

use anyhow::{Context as _, Result, ensure};
use rocsmith_base::files::read_bytes;
use serde::Deserialize;

use crate::facts::ObjectFacts;
use crate::occupancy::Launch;

pub const VERSION: u32 = 1;

/// A saved report. The first release wrote only `objects` and `errors`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    #[serde(default)]
    pub launch: Launch,
    pub objects: Vec<ObjectFacts>,
    pub errors: Vec<String>,
    /// The files whose device code could not be read.
    #[serde(default)]
    pub unread: Vec<String>,
}

impl Report {
    pub fn is_named(path: &Path) -> bool {
        path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"))
            && !path.is_dir()
    }

    pub fn read(path: &Path, max_bytes: u64) -> Result<Self> {
        #[derive(Deserialize)]
        struct Versioned {
            version: Option<u32>,
        }
        let (bytes, path) = (read_bytes(path, max_bytes)?, path.display());
        // PowerShell saves what it redirects as UTF-16.
        let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
        let not_a_report =
            || format!("{path} is not a report; save one with `inspect object --format json`");
        let Versioned { version } = serde_json::from_str(&text).with_context(not_a_report)?;
        ensure!(
            version.is_none_or(|version| version <= VERSION),
            "{path} was written by a newer rocsmith; update this one, or save the report again"
        );
        serde_json::from_str(&text).with_context(not_a_report)
    }
}
