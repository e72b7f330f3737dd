//! hipDNN operations: configs are read against their schemas, checked, and emitted as C++.

mod attribute;
pub mod banner;
mod catalog;
mod check;
mod config;
pub mod draft;
pub mod emit;
mod expr;
mod manifest;
pub mod model;
pub mod names;
pub mod rules;
mod samples;
mod spell;
pub mod tree;

pub use self::catalog::{Catalog, load};
use std::path::{Path, PathBuf};

use serde::Deserialize;

use self::catalog::config_paths;
pub use self::config::{Strategy, json_schema};
use self::emit::Mode;
pub use self::manifest::Overwrite;
use rocsmith_base::diagnostic::{Diagnostics, Severity};
use rocsmith_base::files::{Files, UNREADABLE, file_name};
use rocsmith_base::suggest::did_you_mean;

use self::manifest::{MANIFEST, Manifest};
use self::model::Op;

/// The `[hipdnn]` table of rocsmith.toml.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[derive(schemars::JsonSchema)]
#[schemars(rename = "Hipdnn")]
pub struct Settings {
    /// The folder of op configs. The default depends on the kind of project.
    pub configs: Option<PathBuf>,
    /// The folder of FlatBuffers schemas. The default depends on the kind of project.
    pub schemas: Option<PathBuf>,
    /// Where `workflow` puts a folder for each op. The default is `out/hipdnn`.
    pub output: Option<PathBuf>,
    /// Whether `check` demands that the output is fresh. By default it does, except under `out/`.
    pub keep_output: Option<bool>,
    /// The file names of configs that `check` and `workflow` pass over, with a note.
    pub exclude: Vec<String>,
    /// The comment that opens each generated file. The default is AMD's copyright in a hipDNN
    /// tree, and elsewhere none.
    pub banner: Option<String>,
}

/// Where a project keeps its ops.
#[derive(Clone, Debug)]
pub struct Layout {
    pub configs: PathBuf,
    pub schemas: PathBuf,
    pub output: PathBuf,
    pub keeps_output: bool,
    /// `None` leaves the banner to the place that the files go to.
    pub banner: Option<String>,
    /// What rocsmith.toml says, before any default.
    settings: Settings,
}

impl Layout {
    pub fn of(files: &Files, settings: &Settings) -> Self {
        let is_tree = tree::is_tree(files.root());
        let banner = settings.banner.as_deref().map(banner::commented);
        let (configs, schemas) = if is_tree {
            ("tools/DescriptorGenerator/configs", tree::SCHEMAS)
        } else if files.is_folder("configs/hipdnn") || !files.is_folder("schemas") {
            ("configs/hipdnn", "schemas")
        } else {
            ("configs", "schemas")
        };
        let chosen = |path: &Option<PathBuf>, usual: &str| path.clone().unwrap_or(usual.into());
        let output = chosen(&settings.output, "out/hipdnn");
        Self {
            configs: chosen(&settings.configs, configs),
            schemas: chosen(&settings.schemas, schemas),
            keeps_output: settings.keep_output.unwrap_or(!output.starts_with("out")),
            output,
            banner: banner.or_else(|| is_tree.then(|| banner::AMD.to_owned())),
            settings: settings.clone(),
        }
    }
}

/// Reads a project's schemas and ops, and reports all that is wrong with them.
pub fn check(files: &Files, layout: &Layout, found: &mut Diagnostics) -> Catalog {
    let settings = &layout.settings;
    for folder in
        settings.configs.iter().chain(&settings.schemas).filter(|folder| !files.is_folder(folder))
    {
        let message = format!("{} is not a folder", folder.display());
        let finding = UNREADABLE.in_file(folder, message);
        found.push(finding.with_help("correct `[hipdnn]` in rocsmith.toml"));
    }
    let mut paths = config_paths(files, &layout.configs, found);
    for name in &settings.exclude {
        let path = layout.configs.join(name);
        found.push(match paths.iter().position(|path| file_name(path) == name) {
            Some(index) => rules::EXCLUDED.in_file(paths.remove(index), "this config is excluded"),
            None => UNREADABLE
                .in_file(path, format!("`exclude` names `{name}`, which is no config"))
                .with_help(did_you_mean(name, paths.iter().map(|path| file_name(path)))),
        });
    }
    let mut catalog = Catalog::of(files, &paths, &layout.schemas, found);
    for op in &mut catalog.ops {
        op.banner.clone_from(&layout.banner);
    }
    check::collisions(&catalog.ops.iter().collect::<Vec<_>>(), found);
    catalog
}

/// Writes an op's files and fragments under `folder`, and removes those that it no longer has.
pub fn generate(
    files: &mut Files,
    folder: &Path,
    op: &Op,
    mode: Mode,
    overwrite: Overwrite,
) -> Result<Vec<PathBuf>, Diagnostics> {
    let outputs = emit::everything(op, mode);
    let mut manifest = Manifest::read(files, folder, overwrite)?;
    let root = files.root().join(folder);
    let is_tree = tree::is_tree(&root);
    if is_tree && mode.includes(Mode::Backend) {
        tree::enum_numbers::are_kept_in_headers(&root, op, &manifest)?;
    }
    let all = if mode == Mode::Full { Vec::new() } else { emit::everything(op, Mode::Full) };
    for (_, path) in emit::hand_written_paths(op, Mode::Full) {
        manifest.forget(&path);
    }
    manifest.prune(files, |path, owner| {
        let is_shared = owner != op.name.text || emit::SHARED.contains(&path);
        is_shared || outputs.iter().chain(&all).any(|output| output.path == path)
    });
    let usual = if is_tree { banner::AMD } else { "" };
    for output in outputs.iter() {
        manifest.place(files, op, output, op.banner.as_deref().unwrap_or(usual));
    }
    manifest.write(files)?;
    Ok(outputs.iter().map(|output| folder.join(&output.path)).collect())
}

/// In a hipDNN tree, integrates again each op that rocsmith has integrated before.
pub fn reintegrate(files: &mut Files, catalog: &Catalog, found: &mut Diagnostics) {
    let manifest = found.keep(Manifest::read(files, Path::new(""), Overwrite::OnlyOurs));
    let Some(manifest) = manifest.filter(|_| tree::is_tree(files.root())) else { return };
    let has_half = |op: &Op, half| {
        let mut own =
            emit::paths(op, half).into_iter().filter(|path| !emit::SHARED.contains(&&**path));
        own.any(|path| manifest.wrote_for(op, &path))
    };
    for op in catalog.ops.iter().filter(|op| has_half(op, Mode::Backend)) {
        let has_frontend = has_half(op, Mode::Frontend);
        let mode = if has_frontend { Mode::Full } else { Mode::Backend };
        let mut attempt = files.clone();
        match tree::integrate(&mut attempt, op, mode, Overwrite::OnlyOurs) {
            Ok(_) => *files = attempt,
            // Someone has taken the op over by hand, which must not stop all other work.
            Err(obstacles) => found.extend(obstacles.into_iter().map(|obstacle| {
                obstacle
                    .with_severity(Severity::Warning)
                    .with_note(format!("{} is left as it is", op.name))
            })),
        }
    }
}

/// Generates every op of the project, each in a folder named after its config.
pub fn derive(
    files: &mut Files,
    output: &Path,
    catalog: &Catalog,
    found: &mut Diagnostics,
) -> Option<String> {
    let folder_of = |op: &Op| output.join(op.source().path().file_stem().unwrap_or_default());
    for op in &catalog.ops {
        found.extend(
            generate(files, &folder_of(op), op, Mode::Full, Overwrite::OnlyOurs)
                .err()
                .into_iter()
                .flatten(),
        );
    }
    for folder in files.list(output).unwrap_or_default() {
        if files.is_file(folder.join(MANIFEST))
            && catalog.ops.iter().all(|op| folder_of(op) != folder)
            && let Ok(mut manifest) = Manifest::read(files, &folder, Overwrite::OnlyOurs)
        {
            manifest.prune(files, |_, _| false);
            files.mark_generated(folder.join(MANIFEST));
            files.remove(folder.join(MANIFEST));
        }
    }
    let ops = rocsmith_base::text::counted(catalog.ops.len(), "hipDNN op");
    (!catalog.ops.is_empty()).then(|| format!("C++ for {ops} is in {}", output.display()))
}
