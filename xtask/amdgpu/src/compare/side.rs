//! One side of a comparison: a file, a folder or a saved report.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use crate::facts::{ObjectFacts, Options};
use crate::occupancy::Launch;
use crate::report::Report;
use crate::survey::Survey;

/// The kernels of one build.
pub struct Build {
    /// The paths of its objects are taken relative to this.
    pub root: PathBuf,
    pub objects: Vec<ObjectFacts>,
    /// A sentence for each file whose device code is missing from `objects`.
    pub unread: Vec<String>,
    pub warnings: Vec<String>,
    /// The kernels that do not have the wanted name.
    pub other_kernels: Vec<String>,
    /// A report has no instructions to show.
    pub is_report: bool,
}

impl Build {
    /// Fails with every file that is damaged.
    pub fn read(survey: &Survey, path: &Path, launch: Launch) -> Result<Self> {
        let mut build = if Report::is_named(path) {
            Self::of_report(survey, path, launch)?
        } else {
            Self::of_binaries(survey, path, launch)?
        };
        build.warnings.extend(build.objects.iter().filter_map(|object| object.warning.clone()));
        Ok(build)
    }

    fn of_binaries(survey: &Survey, path: &Path, launch: Launch) -> Result<Self> {
        let options = Options { launch, ..Options::default() };
        let (objects, omissions) =
            survey.collect(path, &|found| Ok(ObjectFacts::of(&found, survey, options)));
        ensure!(omissions.failures.is_empty(), "{}", omissions.errors().join("\n"));
        Ok(Self {
            root: path.to_owned(),
            objects,
            unread: omissions.unread(),
            warnings: Vec::from_iter(omissions.bitcode()),
            other_kernels: omissions.other_kernels.into_iter().collect(),
            is_report: false,
        })
    }

    fn of_report(survey: &Survey, path: &Path, launch: Launch) -> Result<Self> {
        let Report { launch: saved, mut objects, errors, unread } =
            Report::read(path, survey.max_bytes)?;
        let shown = path.display();
        if let Some(error) = errors.first() {
            bail!("{shown} is the report of a run that failed, so save it again: {error}");
        }
        ensure!(
            saved == launch,
            "{shown} was saved with other values of `--work-group-size` and `--dynamic-lds`; give both commands the same"
        );
        let root = common_root(&objects);
        let selection = &survey.selection;
        objects.retain(|object| {
            selection.accepts_target(&object.target)
                && selection.accepts_member(object.member.as_deref())
        });
        let mut other_kernels = Vec::new();
        if let Some(wanted) = &survey.kernel {
            for object in &mut objects {
                let others = object.kernels.extract_if(.., |kernel| !wanted.matches(&kernel.name));
                other_kernels.extend(others.map(|kernel| kernel.name));
            }
        }
        Ok(Self { root, objects, unread, warnings: Vec::new(), other_kernels, is_report: true })
    }
}

/// The deepest folder that holds every object, or their file if they share one.
fn common_root(objects: &[ObjectFacts]) -> PathBuf {
    let mut root = objects.first().map(|object| PathBuf::from(&object.path)).unwrap_or_default();
    for object in objects {
        while !Path::new(&object.path).starts_with(&root) && root.pop() {}
    }
    root
}
