//! rocprofiler-compute's analysis configs: read, check, and derive what follows from them.

pub mod catalogue;
pub mod compare;
pub mod delta;
pub mod descriptions;
pub mod docs;
pub mod edit;
pub mod eval;
pub mod formula;
pub mod hashes;
pub mod json_schema;
mod layout;
mod lint;
pub mod model;
pub mod read;
mod rst;
pub mod rules;
pub mod runtime;
mod sets;
pub mod template;
pub mod unit;
pub mod workflow;
pub mod workload;

use rayon::prelude::*;

use self::catalogue::Catalogue;
use self::descriptions::DescriptionFiles;
pub use self::layout::{ANALYSIS_CONFIGS, Layout, Settings};
use rocsmith_base::baseline::Baseline;
use rocsmith_base::diagnostic::{Diagnostic, Diagnostics, Severity};
use rocsmith_base::files::{Files, UNREADABLE, file_name};
use rocsmith_base::suggest::did_you_mean;
use rocsmith_base::text::listed;

use self::model::{Arch, Architecture};
use self::rules::{BAD_TREE, UNCHECKED};
use self::template::Template;

/// Everything that people write about metrics in one project.
#[derive(Debug)]
pub struct Metrics {
    pub layout: Layout,
    /// Oldest first.
    pub architectures: Vec<Architecture>,
    /// Folders with no panels yet, which a delta may be about to fill.
    pub unfilled: Vec<Arch>,
    pub catalogue: Option<Catalogue>,
    pub templates: Vec<Template>,
    pub descriptions: DescriptionFiles,
}

/// Reads the analysis configs, and reports all that is wrong with them.
pub fn check(files: &Files, layout: Layout, all: &mut Diagnostics) -> Metrics {
    let found = &mut Diagnostics::default();
    let metrics = Metrics::read(files, layout, found);
    let Metrics { layout, architectures, catalogue, .. } = &metrics;

    let all_archs: Vec<&Arch> =
        architectures.iter().map(|architecture| &architecture.name).collect();
    let panels: Vec<_> = architectures
        .iter()
        .flat_map(|owner| owner.panels.iter().map(|panel| (&owner.name, panel)))
        .collect();
    let lint = |&(arch, panel)| {
        lint::panel(
            panel,
            &lint::Setting {
                arch,
                all_archs: &all_archs,
                catalogue: catalogue.as_ref(),
                variables: &layout.variables,
            },
        )
    };
    let across = |found: &mut Diagnostics| {
        lint::drift(architectures, catalogue.as_ref(), found);
        delta::check_files(files, &metrics, found);
    };
    let (((), across), within) = rayon::join(
        || with_findings(across),
        || panels.par_iter().flat_map_iter(lint).collect::<Vec<_>>(),
    );
    found.extend(within.into_iter().chain(across));

    metrics.check_named_paths(files, found);
    metrics.check_templates(found);
    metrics.note_unchecked_counters(found);
    for architecture in architectures {
        sets::check(files, layout, architecture, found);
    }

    let escalate = |finding: Diagnostic| match layout.strict_mode && finding.fails_when_strict() {
        true => finding
            .with_severity(Severity::Error)
            .with_note("`strict_mode` makes this warning an error"),
        false => finding,
    };
    all.extend(std::mem::take(found).into_iter().map(escalate));
    metrics
}

impl Metrics {
    /// Reads the configs for a command that needs them readable, but not flawless.
    pub fn load(files: &Files, layout: &Layout) -> Result<Self, Diagnostics> {
        let mut found = Diagnostics::default();
        let metrics = Self::read(files, layout.clone(), &mut found);
        let baseline = Baseline::read(files, &layout.baseline)?;
        found.retain(|finding| finding.is_error() && !baseline.waives(finding));
        found.into_result().map(|_| metrics)
    }

    fn read(files: &Files, layout: Layout, found: &mut Diagnostics) -> Self {
        let archs = found.keep(folders(files, &layout)).unwrap_or_default();
        let read_one = |arch: &Arch| {
            with_findings(|found| read::architecture(files, &layout.folder(arch), found))
        };
        let read_catalogue = |found: &mut Diagnostics| {
            Catalogue::read(&found.keep(files.read(layout.counters.as_ref()?))?, found)
        };
        let (catalogue, (descriptions, read)) = rayon::join(
            || with_findings(read_catalogue),
            || {
                (
                    with_findings(|found| DescriptionFiles::read(files, &layout, &archs, found)),
                    archs.par_iter().map(read_one).collect::<Vec<_>>(),
                )
            },
        );
        let (read, problems): (Vec<_>, Vec<_>) = read.into_iter().unzip();
        found.extend(problems.into_iter().chain([catalogue.1, descriptions.1]).flatten());
        let (unfilled, architectures): (Vec<_>, Vec<_>) =
            read.into_iter().partition(|read| read.panels.is_empty() && read.is_complete);
        Self {
            templates: Template::read_all(files, &layout, found),
            architectures,
            unfilled: unfilled.into_iter().map(|architecture| architecture.name).collect(),
            catalogue: catalogue.0,
            descriptions: descriptions.0,
            layout,
        }
    }

    pub fn architecture(&self, name: &str) -> Result<&Architecture, Diagnostic> {
        self.architectures.iter().find(|architecture| architecture.name.0 == name).ok_or_else(
            || {
                let names = self.architectures.iter().map(|architecture| &*architecture.name.0);
                BAD_TREE
                    .in_file(&self.layout.configs, format!("there is no architecture `{name}`"))
                    .with_help(did_you_mean(name, names))
            },
        )
    }

    /// The named architectures, or all of them if none is named.
    pub fn select(&self, names: &[String]) -> Result<Vec<&Architecture>, Diagnostic> {
        match names {
            [] => Ok(self.architectures.iter().collect()),
            _ => names.iter().map(|name| self.architecture(name)).collect(),
        }
    }

    /// The latest architecture of `arch`'s family, in trees that have deltas.
    pub fn latest_for(&self, arch: &Arch) -> Option<&Architecture> {
        self.architecture(&Template::governing(&self.templates, arch)?.latest_arch.as_ref()?.0).ok()
    }

    /// Those that share a template with `arch`, or else a family; `arch` is among them.
    pub fn relatives(&self, arch: &Arch) -> impl Iterator<Item = &Architecture> {
        let group = |arch: &Arch| {
            Template::governing(&self.templates, arch)
                .map(|template| &template.path)
                .ok_or(arch.family().to_owned())
        };
        let ours = group(arch);
        self.architectures.iter().filter(move |other| group(&other.name) == ours)
    }

    /// The template that `architecture` belongs to. One that is named after no family would take in
    /// any, but a newcomer of another family with other panels needs its own.
    pub fn template_of(&self, architecture: &Architecture) -> Option<&Template> {
        let is_same_family = self
            .relatives(&architecture.name)
            .next()
            .is_none_or(|oldest| oldest.name.family() == architecture.name.family());
        Template::governing(&self.templates, &architecture.name)
            .filter(|template| is_same_family || template.resembles(architecture))
    }

    /// The latest architecture of the first family, which the manual documents.
    pub fn leader(&self) -> Option<&Architecture> {
        let oldest = &self.architectures.first()?.name;
        self.latest_for(oldest).or_else(|| {
            self.architectures.iter().rfind(|other| other.name.family() == oldest.family())
        })
    }

    pub fn check_templates(&self, found: &mut Diagnostics) {
        let mut ungoverned = Vec::new();
        for architecture in &self.architectures {
            match Template::governing(&self.templates, &architecture.name) {
                Some(template) => found.extend(template.mismatches(architecture)),
                None => ungoverned.push(&architecture.name),
            }
        }
        for template in &self.templates {
            if let Some(latest) =
                template.latest_arch.as_ref().filter(|latest| self.architecture(&latest.0).is_err())
            {
                let finding = BAD_TREE.in_file(
                    &template.path,
                    format!("`latest_arch` is {latest}, which has no panels"),
                );
                found.push(
                    finding
                        .with_help("restore its folder, or run `rocsmith workflow --latest ARCH`"),
                );
            }
        }
        if !ungoverned.is_empty() {
            let help = if self.templates.is_empty() {
                "`rocsmith workflow` creates one"
            } else {
                "`rocsmith metrics template --arch ARCH` creates one"
            };
            let message = format!(
                "no template covers {}, so their panels were not compared",
                listed(ungoverned)
            );
            found.push(UNCHECKED.in_file(&self.layout.configs, message).with_help(help));
        }
    }

    /// A slip in these settings would otherwise switch a check off.
    fn check_named_paths(&self, files: &Files, found: &mut Diagnostics) {
        let Settings { sets, template, .. } = &self.layout.settings;
        let sets = sets.iter().filter(|folder| !files.is_folder(folder));
        // With no template at all, the first run is yet to write it.
        let template =
            template.iter().filter(|it| !files.is_file(it) && !self.templates.is_empty());
        for path in sets.chain(template) {
            let finding = UNREADABLE.in_file(path, format!("{} does not exist", path.display()));
            found.push(finding.with_help("correct `[metrics]` in rocsmith.toml"));
        }
    }

    fn note_unchecked_counters(&self, found: &mut Diagnostics) {
        let archs = self.architectures.iter().map(|architecture| &architecture.name);
        let uncovered: Vec<_> = archs
            .filter(|arch| self.catalogue.as_ref().is_some_and(|catalogue| !catalogue.covers(arch)))
            .collect();
        match &self.layout.counters {
            None => found.push(
                UNCHECKED
                    .in_file(
                        &self.layout.configs,
                        "there is no counter catalogue, so counters were not checked",
                    )
                    .with_help("name one with `counters` under `[metrics]` in rocsmith.toml"),
            ),
            Some(path) if !uncovered.is_empty() => {
                found.push(UNCHECKED.in_file(
                    path,
                    format!(
                        "the catalogue has no entries for {}, so counters there were not checked",
                        listed(uncovered)
                    ),
                ));
            }
            Some(_) => {}
        }
    }
}

/// The architectures' folders, oldest first.
fn folders(files: &Files, layout: &Layout) -> Result<Vec<Arch>, Diagnostic> {
    let paths = files
        .list(&layout.configs)?
        .into_iter()
        .filter(|path| file_name(path).starts_with("gfx") && files.is_folder(path));
    let mut archs: Vec<Arch> = paths.map(|path| Arch(file_name(&path).to_owned())).collect();
    archs.sort();
    if archs.is_empty() {
        let finding = BAD_TREE.in_file(
            &layout.configs,
            format!("{} holds no architecture", layout.configs.display()),
        );
        return Err(
            finding.with_help("it should hold a folder of panels for each, such as gfx942/")
        );
    }
    Ok(archs)
}

fn with_findings<T>(work: impl FnOnce(&mut Diagnostics) -> T) -> (T, Diagnostics) {
    let mut found = Diagnostics::default();
    (work(&mut found), found)
}

/// The text of [`runtime`], which generated Rust embeds so that both evaluate alike.
pub const RUNTIME_SOURCE: &str = include_str!("runtime.rs");
