//! What the argument of `hipdnn new` stands for: a schema, a config, or an op that has neither.

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};
use rocsmith_base::diagnostic::Diagnostics;
use rocsmith_base::files::file_name;
use rocsmith_base::suggest::{did_you_mean, nearest};
use rocsmith_base::text::listed;
use rocsmith_fbs::{Definition, Kind, Schemas};
use rocsmith_hipdnn::draft::{self, Cudnn, Outline, op_name};
use rocsmith_hipdnn::model::Op;
use rocsmith_hipdnn::{self as hipdnn, rules};
use rocsmith_system::Usage;

use super::args::{Args, SchemaFlags};
use super::outline::outlined;
use crate::commands::hipdnn::input::Surroundings;
use crate::output;

impl SchemaFlags {
    fn first_given(&self) -> Option<&'static str> {
        let flags = [
            ("--inputs", &self.inputs),
            ("--attributes", &self.attributes),
            ("--enum", &self.enums),
            ("--optional", &self.optional),
        ];
        flags.into_iter().find(|(_, values)| !values.is_empty()).map(|(flag, _)| flag)
    }
}

pub struct Subject {
    /// The op's schema comes first.
    pub schemas: Schemas,
    pub config: Option<Op>,
    /// Set if the schema is a draft, which is not on disk yet.
    pub outline: Option<Outline>,
}

impl Subject {
    pub fn resolve(
        path: &Path,
        args: &Args,
        around: &mut Surroundings,
        tree: Option<&Path>,
        cudnn: Option<&Cudnn>,
    ) -> Result<Self> {
        let (mut config, mut outline) = (None, None);
        let is_file = path.extension().is_some() || path.components().count() > 1;
        let found =
            if is_file { Some(path.to_owned()) } else { by_name(file_name(path), args, around)? };
        if let Some((path, flag)) = found.as_ref().zip(args.schema.first_given()) {
            let (path, cure) = (path.display(), "edit the schema, or give the new op another name");
            let message = format!("`{flag}` drafts a schema, but the name means {path}; {cure}");
            return Err(Usage(message).into());
        }
        let schema = match found {
            Some(path) if path.extension().is_some_and(|extension| extension == "fbs") => {
                around.schemas = path.parent().map(Path::to_owned).unwrap_or_default();
                path
            }
            Some(path) => {
                let op = config.insert(incomplete_op(&path, around)?);
                op.schema_files[0].path().to_owned()
            }
            None => {
                let drafted = outline.insert(outlined(file_name(path), args, around, tree, cudnn)?);
                let schema = around.schemas.join(drafted.file_name());
                around.files.write(&schema, drafted.text());
                schema
            }
        };
        let mut found = Diagnostics::default();
        let schemas = Schemas::load(&around.files, &around.schemas, &[schema], &mut found);
        found.into_result()?;
        Ok(Self { schemas, config, outline })
    }

    pub fn table(&self, named: Option<&str>) -> Result<&Definition, Usage> {
        let all = self.schemas.files.first().into_iter().flat_map(|file| &file.definitions);
        let tables: Vec<&Definition> =
            all.filter(|definition| definition.kind == Kind::Table).collect();
        let names = || tables.iter().map(|table| &*table.name);
        match (self.config.as_ref().map(|op| &*op.table.name).or(named), &tables[..]) {
            (_, []) => Err(Usage("the schema has no table, so it describes no op".to_owned())),
            (None, [only]) => Ok(only),
            (None, _) => Err(Usage(format!(
                "the schema has the tables {}; pick one with `--table`",
                listed(names())
            ))),
            (Some(name), _) => {
                tables.iter().copied().find(|table| table.name.text == name).ok_or_else(|| {
                    Usage(format!(
                        "the schema has no table `{name}`; {}",
                        did_you_mean(name, names())
                    ))
                })
            }
        }
    }

    pub fn show_outline(&self) {
        let Some(outline) = &self.outline else { return };
        output::status(format_args!(
            "This is the draft of {}:\n\n{}",
            outline.file_name(),
            outline.text()
        ));
        for (what, names) in outline.summary().iter().filter(|(_, names)| !names.is_empty()) {
            output::status(format_args!("  {what}: {names}"));
        }
        output::status("");
    }
}

/// A config that is sound, except that it may lack some of the schema's fields.
fn incomplete_op(path: &Path, around: &Surroundings) -> Result<Op> {
    let mut found = Diagnostics::default();
    let op =
        hipdnn::load(&around.files, &around.files.read(path)?, &around.schemas, &[], &mut found);
    found.retain(|finding| finding.is_error() && finding.rule != &rules::NOT_IN_CONFIG);
    found.into_result()?;
    op.context("the config's schema cannot be read")
}

/// The schema or config that a name means: the one that it spells, or the only one that it starts.
fn by_name(name: &str, args: &Args, around: &Surroundings) -> Result<Option<PathBuf>> {
    let bare = |text: &str| text.to_lowercase().replace("attributes", "").replace(['_', '-'], "");
    let stem = |path: &Path| path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let catalog = around.catalog();
    let mut ops = Vec::new();
    for file in &catalog.schemas.files {
        let path = file.source.path();
        for table in file.definitions.iter().filter(|definition| definition.kind == Kind::Table) {
            // An op that has a config is that config, so that its names are kept.
            let op =
                catalog.ops.iter().find(|op| op.table.name == table.name && args.output.is_none());
            let names =
                [stem(path), op_name(table)].into_iter().chain(op.map(|op| op.name.to_string()));
            // A config with an error is not in the catalog, and must not be drafted afresh.
            let usual =
                around.configs.as_ref().map(|configs| configs.join(draft::file_name(table)));
            let broken = usual.filter(|path| args.output.is_none() && around.files.is_file(path));
            ops.push((
                op.map(|op| op.source().path().to_owned()).or(broken).unwrap_or(path.to_owned()),
                names.map(|name| bare(&name)).collect::<Vec<_>>(),
            ));
        }
    }
    let matching = |test: &dyn Fn(&String) -> bool| {
        let mut paths: Vec<&Path> =
            ops.iter().filter(|(_, names)| names.iter().any(test)).map(|class| &*class.0).collect();
        paths.dedup();
        paths
    };
    let (wanted, is_described) = (bare(name), !args.schema.inputs.is_empty());
    let mut paths = matching(&|name| *name == wanted);
    if paths.is_empty() && !is_described {
        paths = matching(&|name| name.starts_with(&wanted));
    }
    match paths[..] {
        [] if !is_described && args.cudnn.is_none() => {
            let near = nearest(&wanted, ops.iter().map(|(_, names)| &*names[0]));
            let hint = near.map(|near| format!("did you mean `{near}`? ")).unwrap_or_default();
            let cure = "To draft a schema, give `--inputs` and `--outputs`, or `--cudnn` with a cudnn-frontend checkout";
            Err(Usage(format!("there is no schema for `{name}`. {hint}{cure}")).into())
        }
        [] => Ok(None),
        [only] => Ok(Some(only.to_owned())),
        _ => {
            let candidates: String =
                paths.iter().map(|path| format!("\n  {}", path.display())).collect();
            Err(Usage(format!("`{name}` is ambiguous; name one of these:{candidates}")).into())
        }
    }
}
