//! rocprofiler-compute's analysis configs: read, check, and derive what follows from them.

pub mod bounds;
mod catalogue;
mod collectables;
pub mod compare;
mod dating;
pub mod delta;
pub mod descriptions;
pub mod docs;
pub mod edit;
pub mod era;
pub mod eval;
mod facts;
pub mod formula;
pub mod hashes;
mod house_style;
pub mod id;
mod layout;
mod library;
mod lint;
mod lookups;
pub mod model;
pub mod read;
mod rst;
pub mod rules;
pub mod runtime;
mod sets;
pub mod template;
mod tree;
pub mod unit;
pub mod workflow;
pub mod workload;

pub use self::tree::Metrics;
use rayon::prelude::*;
use rocsmith_base::yaml::Conventions;

use self::catalogue::Catalogue;
use self::descriptions::DescriptionFiles;
pub use self::layout::{ANALYSIS_CONFIGS, Layout, Settings};
use rocsmith_base::diagnostic::{Diagnostic, Diagnostics, Severity};
use rocsmith_base::files::Files;

use self::facts::Facts;
use self::formula::Vocabulary;
use self::lint::Setting;
use self::model::{Arch, Architecture};
use self::template::Template;
use self::tree::{folders, with_findings};

/// Values by name, in their order. Most of `check` is looking names up, so the hash is a quick one.
type ByName<T> = indexmap::IndexMap<String, T, foldhash::fast::RandomState>;

/// Reads the analysis configs, and reports all that is wrong with them.
pub fn check(files: &Files, layout: Layout, all: &mut Diagnostics) -> Metrics {
    let found = &mut Diagnostics::default();
    let metrics = Metrics::read(files, layout, found);
    let Metrics { layout, architectures, catalogue, .. } = &metrics;

    let panels: Vec<_> = architectures
        .iter()
        .flat_map(|owner| owner.panels.iter().map(|panel| (&owner.name, panel)))
        .collect();
    let lint = |&(arch, panel)| lint::panel(panel, &Setting::of(&metrics, arch));
    let across = |found: &mut Diagnostics| {
        for architecture in architectures {
            let setting = &Setting::of(&metrics, &architecture.name);
            lint::across_tables(architecture, setting, found);
            if let Some(collectables) = &architecture.collectables {
                lint::collectables(collectables, setting, found);
            }
        }
        lint::drift(architectures, catalogue.as_ref(), found);
        lookups::check(files, &metrics, found);
        library::check(files, &metrics, found);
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
    descriptions::note_mappings(&metrics, found);
    for architecture in architectures {
        sets::check(files, &metrics, architecture, found);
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
        let (unfilled, mut architectures): (Vec<_>, Vec<Architecture>) =
            read.into_iter().partition(|read| read.panels.is_empty() && read.is_complete);
        let era = dating::era_of(files, &layout, &architectures);
        for architecture in &mut architectures {
            let mut vocabulary = Vocabulary::new(era, &architecture.name.0, &layout.variables);
            let path = layout.collectables_of(&architecture.name);
            architecture.collectables = collectables::read(files, &path, &mut vocabulary, found);
            architecture.link(vocabulary);
        }
        Self {
            era,
            facts: Facts::read(files, layout.settings.facts.as_deref(), found),
            templates: Template::read_all(files, &layout, found),
            architectures,
            unfilled: unfilled.into_iter().map(|architecture| architecture.name).collect(),
            catalogue: catalogue.0,
            descriptions: descriptions.0,
            layout,
        }
    }
}

/// The text of [`runtime`], which generated Rust embeds so that both evaluate alike.
pub const RUNTIME_SOURCE: &str = include_str!("runtime.rs");

/// The JSON Schema of panel files.
pub fn panel_schema() -> serde_json::Value {
    read::keys::PanelFile::SHAPE.json_schema("rocprofiler-compute panel", &Conventions::PLAIN)
}

/// The JSON Schema of deltas.
pub fn delta_schema() -> serde_json::Value {
    delta::keys::Delta::SHAPE.json_schema("rocprofiler-compute delta", &Conventions::PLAIN)
}
