//! An op config, read against its schema into an [`Op`].

mod cursor;
mod enums;
mod fields;
mod form;
mod keys;
mod modes;
mod shapes;
mod tensors;

use std::path::Path;

use self::cursor::At;
pub use self::keys::STRATEGIES;
use rocsmith_base::diagnostic::{Diagnostics, Rule, Severity};
use rocsmith_base::files::file_name;
use rocsmith_base::lex::Name;
use rocsmith_base::source::{Place, Source};
use rocsmith_base::suggest::did_you_mean;
use rocsmith_base::yaml::{Node, Reader, UNKNOWN_KEY};
use rocsmith_fbs::{self as schema, Definition, Kind, Schemas};

use crate::carried::Carried;
use crate::model::*;
use crate::names::{self, SDK, in_comment, in_string};
use crate::rules::*;

const VERSION: u32 = 1;

/// A JSON Schema for op configs, from the same key tables that the reader uses.
pub fn json_schema() -> serde_json::Value {
    let mut schema = keys::CONFIG.json_schema();
    schema["$schema"] = "http://json-schema.org/draft-07/schema#".into();
    schema["title"] = "hipDNN operation config".into();
    schema
}

/// A config whose keys and types are right.
pub struct Config {
    source: Source,
    root: Node,
}

impl Config {
    pub fn parse(source: &Source, found: &mut Diagnostics) -> Option<Self> {
        let mut mistakes = Diagnostics::default();
        let root = Reader::new(source, found).document()?;
        let version = root.get("version").and_then(Node::as_int).unwrap_or_default();
        let version = u32::try_from(version.max(0)).unwrap_or(u32::MAX);
        found.keep(rocsmith_base::version::require_version(source.path(), version, VERSION))?;
        keys::CONFIG.check(&root, &mut Reader::new(source, &mut mistakes));
        let is_readable = mistakes.iter().all(|it| [&UNKNOWN_KEY, &REMOVED_KEY].contains(&it.rule));
        found.extend(mistakes);
        is_readable.then(|| Self { source: source.clone(), root })
    }

    fn operation(&self) -> At<'_> {
        At { source: &self.source, node: &self.root }.key("operation")
    }

    pub fn table(&self) -> Name {
        self.operation().key("fbs_table").name()
    }

    /// The name of the schema file that the config is written for.
    pub fn schema_file(&self) -> Name {
        let header = self.operation().key("fbs_generated_header").name();
        let stem = header.strip_suffix("_generated.h").unwrap_or(&header);
        header.derive(format!("{stem}.fbs"))
    }

    /// The model, unless a mistake leaves it incomplete.
    pub fn bind(&self, schemas: &Schemas, schema: &Path, found: &mut Diagnostics) -> Option<Op> {
        let files = schemas.closure(schemas.position(schema)?)?;
        let name = self.table();
        let tables = || files[0].definitions.iter().filter(|it| it.kind == Kind::Table);
        let Some(table) = tables().find(|table| table.name == name) else {
            let message = format!("{} has no table `{name}`", file_name(schema));
            let help = match tables().next() {
                Some(_) => did_you_mean(&name, tables().map(|table| &*table.name)),
                None => "declare it there, or correct `fbs_generated_header`".to_owned(),
            };
            found.push(NOT_IN_SCHEMA.at(name.at(), message).with_help(help));
            return None;
        };
        let mut binder = Binder { at: self.operation(), schemas, table, found: Default::default() };
        let op = binder.op(files.iter().map(|file| file.source.clone()).collect());
        crate::check::names(&op, &mut binder.found);
        let is_whole = binder.found.iter().all(|it| !it.is_error() || it.subject().is_some());
        if is_whole {
            crate::check::test_data(&op, &mut binder.found);
        }
        found.extend(binder.found);
        is_whole.then_some(op)
    }
}

/// Reports each mistake and carries on with a stand-in value, so that one run finds them all.
struct Binder<'a> {
    at: At<'a>,
    schemas: &'a Schemas,
    table: &'a Definition,
    found: Diagnostics,
}

impl<'a> Binder<'a> {
    fn report(&mut self, rule: &'static Rule, at: Place, message: impl Into<String>, help: &str) {
        self.found.push(rule.at(at, message).with_help(help));
    }

    /// A finding that shows the schema's side too.
    fn disagree(
        &mut self,
        rule: &'static Rule,
        at: Place,
        theirs: &Name,
        message: String,
        help: &str,
    ) {
        let finding = rule.at(at, message).with_related(theirs.at(), "in the schema");
        self.found.push(finding.with_help(help));
    }

    fn needed(&mut self, entry: At<'_>, key: &str, by: &str, usual: String) -> Name {
        entry.text(key).unwrap_or_else(|| {
            let message = format!("{by} needs the key `{key}`");
            self.report(&NEEDED_KEY, entry.place(), message, &format!("add `{key}: {usual}`"));
            Name { text: usual, place: entry.place() }
        })
    }

    /// For a key whose usual value is as good as any, since this op declares what it names.
    fn assumed(&mut self, entry: At<'_>, key: &str, usual: String) -> Name {
        let message = format!("there is no `{key}`, so it is taken to be `{usual}`");
        self.report(&LOOSE, entry.place(), message, &format!("add `{key}: {usual}`"));
        Name { text: usual, place: entry.place() }
    }

    /// The position of `name` among `known`.
    fn pick<'k>(
        &mut self,
        name: &Name,
        what: &str,
        known: impl IntoIterator<Item = (usize, &'k str)>,
    ) -> Option<usize> {
        let known: Vec<_> = known.into_iter().collect();
        let picked = known.iter().find(|(_, other)| *other == name.text).map(|(index, _)| *index);
        if picked.is_none() {
            let help = did_you_mean(name, known.iter().map(|(_, other)| *other));
            self.report(&UNKNOWN_NAME, name.at(), format!("`{name}` is not {what}"), &help);
        }
        picked
    }

    fn schema_field(&mut self, name: &Name) -> Option<&'a schema::Field> {
        let table = self.table;
        let field = table.live_fields().find(|field| field.name == *name);
        if field.is_none() {
            let help = did_you_mean(name, table.live_fields().map(|field| &*field.name));
            let message = format!("`{}` has no field `{name}`", table.name);
            self.report(&NOT_IN_SCHEMA, name.at(), message, &help);
        }
        field
    }

    fn op(&mut self, schema_files: Vec<Source>) -> Op {
        let (at, test_data) = (self.at, self.at.key("test_data"));
        let name = at.key("name").name();
        let label = |key| in_string(at.text(key).as_deref().unwrap_or(&name.to_lowercase()));
        let shared_constants = test_data.text("constants_include");
        let constant_prefix = test_data.text("tensor_const_prefix").unwrap_or_else(|| {
            let own = format!("K_{}_", name.to_uppercase());
            name.derive(if shared_constants.is_some() { "K_".to_owned() } else { own })
        });
        let tensors = self.tensors();
        let typed = self.table.live_fields();
        let enums = typed.filter_map(|it| self.schemas.resolve(&self.table.namespace, &it.element));
        let mut op = Op {
            class: at.key("class_name").name(),
            table: self.table.clone(),
            schema_stem: stem_of(self.table),
            schema_files,
            enums: enums.filter(|it| matches!(it.kind, Kind::Enum(_))).cloned().collect(),
            descriptor_type: at.key("descriptor_type").key("enum_name").name(),
            attribute_prefix: at.key("operation_attr_prefix").name(),
            operation_type: at.text("operation_type_enum"),
            compute: self.compute(&name),
            labels: Labels {
                error: label("error_label"),
                create: label("packer_operation_label"),
                finalize: label("packer_finalize_label"),
            },
            frontend: self.frontend(&name, &tensors),
            arrays: self.arrays(&tensors),
            tensors,
            fields: self.fields(),
            helper: at.get("data_fields_helper").map(|helper| Helper {
                pack: helper.key("pack_function").name(),
                unpack: helper.key("unpack_function").name(),
                header: helper.key("include").name(),
                label: in_comment(helper.text("label").as_deref().unwrap_or(&name)),
            }),
            shared_constants,
            constant_prefix,
            rules: Vec::new(),
            scenarios: Vec::new(),
            shapes: Shapes::default(),
            work: None,
            name,
        };
        if op.operation_type.is_none() {
            let message =
                "without `operation_type_enum`, a graph that holds this op cannot be lifted";
            let shout = names::shout(&op.name);
            let help = format!("add `operation_type_enum: HIPDNN_OPERATION_TYPE_{shout}_EXT`");
            self.report(&LOOSE, op.name.at(), message, &help);
        }
        self.table_coverage(&op);
        op.rules = self.mode_rules(&op);
        op.scenarios = self.scenarios(&op);
        if !op.ports(false).is_empty() {
            op.shapes = self.shapes(&op);
        }
        op.work = self.work(&op);
        op
    }

    fn compute(&mut self, name: &str) -> Option<Constant> {
        self.at.flag("has_compute_data_type").unwrap_or(true).then(|| {
            let usual = format!("HIPDNN_ATTR_{}_COMP_TYPE_EXT", names::shout(name));
            let name = self.needed(self.at, "compute_data_type_attr", "a compute type", usual);
            Constant { name, shared: self.at.is("compute_data_type_shared") }
        })
    }

    fn frontend(&mut self, name: &Name, tensors: &[Tensor]) -> Frontend {
        let at = self.at.key("frontend");
        let without = |name: &Name, tail| name.derive(name.strip_suffix(tail).unwrap_or(name));
        let (node_class, attributes_class) =
            (at.key("node_class").name(), at.key("attributes_class").name());
        let file_stem = at.text("attributes_filename");
        let file_stem = file_stem.unwrap_or_else(|| without(&attributes_class, "Attributes"));
        let written = at.text("node_type_enum").unwrap_or_else(|| {
            let usual = format!("NodeType::{}", names::shout(&without(&node_class, "Node")));
            self.assumed(at, "node_type_enum", usual)
        });
        let node_type = written.derive(written.strip_prefix("NodeType::").unwrap_or(&written));
        if node_type.contains(':') || node_type == written {
            let help = format!("write `NodeType::{}`", written.rsplit(':').next().unwrap_or(""));
            self.report(&BAD_VALUE, written.at(), "expected a member of `NodeType`", &help);
        }
        let key = "node_attributes_union_type";
        let member =
            at.text(key).unwrap_or_else(|| self.assumed(at, key, self.table.name.to_string()));
        if member.trim_start_matches("NodeAttributes_") != self.table.name.text {
            let message = format!("the union member is the table, `{}`", self.table.name);
            self.report(&LOOSE, member.at(), message, "correct the key");
        }
        let (returns, returned) = self.returned(tensors);
        Frontend {
            packer: at.key("packer_function").name(),
            unpacker: at.key("unpacker_function").name(),
            node_stem: without(&node_class, "Node"),
            // One name is both written and included, so the two cannot disagree.
            attributes_header: (at.text("attributes_include"))
                .unwrap_or_else(|| file_stem.derive(format!("{file_stem}Attributes"))),
            file_stem,
            node_class,
            attributes_class,
            method: at.text("graph_method_name").unwrap_or_else(|| name.derive(names::snake(name))),
            parameters: self.parameters(tensors),
            returns,
            returned,
            node_type,
            alias: at.text("compatibility_typedef"),
            generate_node: at.flag("generate_node").unwrap_or(true),
        }
    }

    fn table_coverage(&mut self, op: &Op) {
        let (table, named) = (self.table, self.at.key("fbs_table").place());
        if table.namespace.replace('.', "::") != SDK {
            let message = format!("`{}` is in the namespace `{}`", table.name, table.namespace);
            let help = format!("hipDNN's tables are in `{}`", SDK.replace("::", "."));
            self.disagree(&NOT_IN_SCHEMA, named.clone(), &table.name, message, &help);
        }
        for field in table.live_fields() {
            if op.fbs_fields().any(|covered| *covered == field.name) {
                continue;
            }
            let message = format!("the config lacks `{}.{}`", table.name, field.name);
            let finding = NOT_IN_CONFIG.at(named.clone(), message);
            let finding = finding.with_related(field.name.at(), "in the schema");
            self.found.push(match Carried::of(self.schemas, table, field) {
                Some(_) => finding.with_subject(&*field.name).with_help(format!(
                    "add an entry for it, or run `rocsmith hipdnn new {}`",
                    op.source().path().display()
                )),
                None => finding.with_severity(Severity::Warning).with_note(format!(
                    "hipDNN's descriptors cannot carry a `{}`, so it stays unset",
                    field.type_text()
                )),
            });
        }
    }
}

pub fn stem_of(definition: &Definition) -> String {
    file_name(definition.name.place.source.path()).trim_end_matches(".fbs").to_owned()
}
