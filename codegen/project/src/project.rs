//! Finding a project, and its rocsmith.toml.

use std::path::{Path, PathBuf};

use rocsmith_base::baseline::Baseline;
use rocsmith_base::damage::cause_of;
use rocsmith_base::diagnostic::{Diagnostic, Diagnostics};
use rocsmith_base::files::Files;
use rocsmith_base::version::{Versioned, require_version};
use rocsmith_hipdnn as hipdnn;
use rocsmith_metrics::{self as metrics, ANALYSIS_CONFIGS, Metrics};
use serde::Deserialize;

rocsmith_base::rules! {
/// The folder is not a project.
///
/// A project is a folder with a rocsmith.toml (there or in configs/), a rocprofiler-compute
/// tree, a hipDNN tree, or a folder holding hipDNN's configs/ and schemas/.
NO_PROJECT = Error "R020";
/// rocsmith.toml has a mistake.
BAD_SETTINGS = Error "R021";
}

pub const SETTINGS_FILES: [&str; 2] = ["rocsmith.toml", "configs/rocsmith.toml"];
pub const SETTINGS_VERSION: u32 = 1;
/// Exists in a folder only while a write to it is unfinished.
pub const JOURNAL: &str = ".rocsmith-journal.json";

/// The content of rocsmith.toml. Paths are relative to the project's root.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[derive(schemars::JsonSchema)]
#[schemars(rename = "Project")]
pub struct Settings {
    /// The version of this file's format.
    pub version: Option<u32>,
    /// Where known findings are recorded. The default is `rocsmith-baseline.json`.
    pub baseline: Option<PathBuf>,
    /// Where copies of changed files are kept. The default is `.backups`.
    pub backups: Option<PathBuf>,
    pub hipdnn: hipdnn::Settings,
    pub metrics: metrics::Settings,
    pub tuning: rocsmith_tuning::Settings,
}

/// A project's settings and files.
#[derive(Clone, Debug)]
pub struct Project {
    pub settings: Settings,
    pub files: Files,
}

impl Project {
    /// The nearest project root at or above `start`.
    pub fn find(start: &Path) -> Result<PathBuf, Diagnostic> {
        // configs/ holds its parent's rocsmith.toml, and is not a project itself.
        let is_own_root = |folder: &&Path| {
            !folder.ends_with("configs") || folder.join(SETTINGS_FILES[1]).is_file()
        };
        let found = start.ancestors().filter(is_own_root).find(|folder| is_root(folder));
        found
            .map(Path::to_owned)
            .ok_or_else(|| no_project(start, "no project in this folder or above it"))
    }

    pub fn open(root: &Path) -> Result<Self, Diagnostic> {
        if !is_root(root) {
            let problem = if root.is_dir() { "is not a project" } else { "is not a folder" };
            return Err(no_project(root, &format!("{} {problem}", root.display())));
        }
        let files = Files::new(std::path::absolute(root).unwrap_or_else(|_| root.to_owned()));
        Ok(Self { settings: read_settings(&files)?, files })
    }

    pub fn root(&self) -> &Path {
        self.files.root()
    }

    pub fn baseline(&self) -> &Path {
        self.settings.baseline.as_deref().unwrap_or(Path::new("rocsmith-baseline.json"))
    }

    /// The findings that the project knows of.
    pub fn read_baseline(&self) -> Result<Baseline, Diagnostic> {
        Baseline::read(&self.files, self.baseline())
    }

    /// Drops the findings that the baseline records. `files` is what they were read through.
    pub fn waive(&self, files: &Files, found: &mut Diagnostics) {
        let baseline = found.keep(self.read_baseline()).unwrap_or_default();
        found.retain(|finding| {
            let Some(subject) = finding.subject() else { return true };
            let path = files.root().join(&finding.file);
            let in_project = path.strip_prefix(self.root()).unwrap_or(&path);
            !baseline.waives(&finding.rule.in_file(in_project, "").with_subject(subject))
        });
    }

    /// Where the hipDNN ops are.
    pub fn hipdnn_layout(&self) -> hipdnn::Layout {
        hipdnn::Layout::of(&self.files, &self.settings.hipdnn)
    }

    /// Where the analysis configs are, if there are any.
    pub fn metrics_layout(&self) -> Result<Option<metrics::Layout>, Diagnostic> {
        metrics::Layout::of(&self.files, &self.settings.metrics, self.baseline())
    }

    /// Where the analysis configs are, for a command that needs some.
    pub fn require_metrics_layout(&self) -> Result<metrics::Layout, Diagnostic> {
        self.metrics_layout()?.ok_or_else(|| {
            metrics::rules::BAD_TREE
                .in_file(self.root(), "this project has no analysis configs")
                .with_help("set `configs` under `[metrics]` in rocsmith.toml")
        })
    }

    /// Reads the analysis configs, for a command that needs them readable but not flawless.
    pub fn metrics(&self) -> Result<Metrics, Diagnostics> {
        Metrics::load(&self.files, &self.require_metrics_layout()?)
    }
}

fn is_root(folder: &Path) -> bool {
    let has = |paths: &[&str]| paths.iter().all(|path| folder.join(path).exists());
    SETTINGS_FILES.iter().any(|file| has(&[file]))
        || has(&[ANALYSIS_CONFIGS])
        || has(&["configs", "schemas"])
        || hipdnn::tree::is_tree(folder)
}

fn no_project(folder: &Path, message: &str) -> Diagnostic {
    NO_PROJECT
        .in_file(folder, message)
        .with_help("name a project with `--root DIR`, or start one with `rocsmith init DIR`")
}

fn read_settings(files: &Files) -> Result<Settings, Diagnostic> {
    let Some(path) = SETTINGS_FILES.into_iter().find(|path| files.is_file(path)) else {
        return Ok(Settings::default());
    };
    let source = files.read(path)?;
    if let Ok(Versioned { version }) = toml::from_str(source.body()) {
        require_version(source.path(), version, SETTINGS_VERSION)?;
    }
    toml::from_str(source.body()).map_err(|error| {
        let (span, base) = (error.span().unwrap_or_default(), source.body_start());
        let finding =
            BAD_SETTINGS.at(source.at(base + span.start..base + span.end), error.message());
        cause_of(finding.with_help("`rocsmith schema project` describes every setting"))
    })
}
