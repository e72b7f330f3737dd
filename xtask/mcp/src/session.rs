//! What the tools share: which files they may open, and the results that they remember.

use std::any::Any;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;

use anyhow::{Context as _, Result, ensure};
use rocsmith_amdgpu::container::Selection;
use rocsmith_amdgpu::deadline::Deadline;
use rocsmith_amdgpu::name::Name;
use rocsmith_amdgpu::survey::Survey;
use rocsmith_system::walk;

/// An agent goes back and forth between a few questions.
const RESULTS_KEPT: usize = 4;

/// A question, and the size and the time of each file that its answer came from.
type Key = (String, Vec<(PathBuf, u64, SystemTime)>);
type Answer = Arc<dyn Any + Send + Sync>;

pub struct Session {
    allowed: Vec<PathBuf>,
    max_bytes: u64,
    /// The newest first.
    results: Mutex<Vec<(Key, Answer)>>,
}

/// One call of a tool.
pub struct Call<'a> {
    pub session: &'a Session,
    pub deadline: Deadline,
}

impl Session {
    pub fn new(allowed: Vec<PathBuf>, max_bytes: u64) -> Self {
        Self { allowed, max_bytes, results: Mutex::default() }
    }
}

impl Call<'_> {
    pub fn survey(
        &self,
        target: &Option<String>,
        member: &Option<String>,
        kernel: &Option<String>,
    ) -> Survey {
        Survey {
            selection: Selection {
                target: target.iter().cloned().collect(),
                member: member.clone(),
            },
            kernel: kernel.as_deref().map(Name::new),
            max_bytes: self.session.max_bytes,
            within: self.session.allowed.clone(),
            ..Survey::new(self.deadline.clone())
        }
    }

    /// Links are resolved first, so none leads out of an allowed folder.
    pub fn resolve(&self, path: &Path) -> Result<PathBuf> {
        let (real, allowed) = (path.canonicalize(), &self.session.allowed);
        let is_allowed =
            real.as_ref().is_ok_and(|real| allowed.iter().any(|folder| real.starts_with(folder)));
        // One message for both, so that a reply does not tell what exists elsewhere.
        ensure!(
            allowed.is_empty() || is_allowed,
            "{} does not exist, or is outside the folders that `--allow` names",
            path.display()
        );
        real.with_context(|| format!("cannot read {}", path.display()))
    }

    /// What `compute` gives, which is kept for the pages that follow while the files stay as they are.
    /// `details` stands for whatever else than the survey and the paths it depends on.
    pub fn remember<T: Any + Send + Sync>(
        &self,
        survey: &Survey,
        paths: &[&Path],
        details: impl std::fmt::Debug,
        compute: impl FnOnce() -> Result<T>,
    ) -> Result<Arc<T>> {
        let question =
            (std::any::type_name::<T>(), paths, &survey.selection, &survey.kernel, details);
        let key = (format!("{question:?}"), stamps(paths)?);
        let results = || self.session.results.lock().unwrap_or_else(PoisonError::into_inner);
        let known =
            results().iter().find(|(known, _)| *known == key).map(|(_, result)| Arc::clone(result));
        if let Some(result) = known.and_then(|result| result.downcast().ok()) {
            return Ok(result);
        }
        let result = Arc::new(compute()?);
        // What a cancellation cut short must not be remembered.
        ensure!(!self.deadline.is_cancelled(), "the call was cancelled");
        let mut results = results();
        results.insert(0, (key, result.clone()));
        results.truncate(RESULTS_KEPT);
        Ok(result)
    }
}

fn stamps(paths: &[&Path]) -> Result<Vec<(PathBuf, u64, SystemTime)>> {
    let mut stamps = Vec::new();
    for &path in paths {
        for file in if path.is_dir() { walk::files_under(path)? } else { vec![path.to_owned()] } {
            let metadata = file.metadata()?;
            stamps.push((file, metadata.len(), metadata.modified()?));
        }
    }
    Ok(stamps)
}
