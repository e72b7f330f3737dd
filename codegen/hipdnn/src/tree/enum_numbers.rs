//! The enumerators of a generated enum that even `--force` leaves alone: a person's, and those
//! that another op depends on.

use std::ops::Range;
use std::path::Path;

use rocsmith_base::diagnostic::{Diagnostic, Diagnostics};
use rocsmith_base::files::Files;
use rocsmith_base::lex::Name;
use rocsmith_base::source::Place;
use rocsmith_fbs::Schemas;

use super::abi::{c_layout, frontend_layout, frontend_name, numbered};
use super::enums::enumerators;
use super::scan::Code;
use super::sites::{FRONTEND_ENUMS, GRAPH_SCHEMA, SCHEMAS, TYPES};
use super::splice::entry_name;
use crate::manifest::Manifest;
use crate::model::{Enum, Op};
use crate::rules::DIFFERING_ENTRY;

const ADOPT_OR_SHARE: &str = "`--force` does not apply; give the schema and `enum_def` this member \
    with this number, take it out of the tree, or leave the enum to the tree with \
    `enum_def.shared: true`";

/// The tables of the tree's graph, other than one op's own.
pub(super) struct EnumUsers<'a> {
    schemas: Schemas,
    own_table: &'a Name,
}

impl<'a> EnumUsers<'a> {
    pub(super) fn besides(files: &Files, op: &'a Op) -> Self {
        // What is wrong with the schemas is for `check` to say.
        let (roots, mut ignored) = ([GRAPH_SCHEMA.into()], Diagnostics::default());
        let schemas = Schemas::load(files, Path::new(SCHEMAS), &roots, &mut ignored);
        Self { schemas, own_table: &op.table.name }
    }

    /// Refuses a change, if another table has a field of the schema's enum `sdk`.
    pub(super) fn allow(&self, sdk: &str, place: Place, change: &str) -> Result<(), Diagnostic> {
        for table in self.schemas.definitions().filter(|table| table.name != *self.own_table) {
            let mut fields = table.live_fields();
            if let Some(field) = fields.find(|field| field.element.rsplit('.').next() == Some(sdk))
            {
                let message = format!("{change}, but `{}` uses the enum too", table.name);
                let help = "`--force` does not apply; keep the members' names and numbers, and \
                            only add new ones";
                let finding = DIFFERING_ENTRY.at(place, message).with_help(help);
                return Err(finding.with_related(field.element.at(), "used here"));
            }
        }
        Ok(())
    }
}

/// Refuses to write an enum of the op over one whose enumerators it may not drop or renumber.
pub(super) fn are_kept(
    files: &Files,
    op: &Op,
    trees_headers: &[String],
    users: &EnumUsers<'_>,
    manifest: &Manifest,
) -> Result<(), Diagnostic> {
    for (_, enumeration) in op.owned_enums() {
        if let Some(path) = enumeration.header_path() {
            if trees_headers.contains(&path) {
                continue;
            }
            in_header(files, enumeration, &path, users, manifest)?;
        }
        in_frontend(files, enumeration, users, manifest)?;
    }
    Ok(())
}

/// As [`are_kept`] for `generate`, which writes only the C headers, into the tree at `root`.
pub(crate) fn are_kept_in_headers(
    root: &Path,
    op: &Op,
    manifest: &Manifest,
) -> Result<(), Diagnostic> {
    let files = Files::new(root);
    let users = EnumUsers::besides(&files, op);
    for (_, enumeration) in op.owned_enums() {
        if let Some(path) = enumeration.header_path() {
            in_header(&files, enumeration, &path, &users, manifest)?;
        }
    }
    Ok(())
}

/// The whole header is replaced, so every enum in it counts, whatever its name.
fn in_header(
    files: &Files,
    enumeration: &Enum,
    path: &str,
    users: &EnumUsers<'_>,
    manifest: &Manifest,
) -> Result<(), Diagnostic> {
    let Some((c, source)) = enumeration.c.as_ref().zip(files.read_optional(path)?) else {
        return Ok(());
    };
    let code = Code::new(&source);
    let rewrite = Rewrite {
        sdk: &enumeration.sdk,
        wanted: c_layout(enumeration),
        recorded: manifest.layout(&c.name),
        is_unedited: manifest.is_file_unedited(path, source.body()),
    };
    for keyword in code.find(code.all(), "enum") {
        let opening =
            (keyword.end..code.tokens.len()).find(|&at| matches!(code.text(at), "{" | ";"));
        if let Some(body) = opening.and_then(|opening| code.inside(opening)) {
            rewrite.keeps_enumerators(&code, body, users)?;
        }
    }
    Ok(())
}

fn in_frontend(
    files: &Files,
    enumeration: &Enum,
    users: &EnumUsers<'_>,
    manifest: &Manifest,
) -> Result<(), Diagnostic> {
    let entry = entry_name(TYPES, &FRONTEND_ENUMS, &enumeration.frontend_key());
    // An enum that rocsmith did not add is never replaced.
    let Some(source) = files.read_optional(TYPES)?.filter(|_| manifest.added(&entry)) else {
        return Ok(());
    };
    let code = Code::new(&source);
    let Some(body) = code.body("enum", &enumeration.frontend) else { return Ok(()) };
    let declaration =
        code.items(code.all()).into_iter().find(|item| item.range.contains(&body.end));
    let rewrite = Rewrite {
        sdk: &enumeration.sdk,
        wanted: frontend_layout(enumeration),
        recorded: manifest.layout(&frontend_name(enumeration)),
        is_unedited: declaration
            .is_some_and(|item| manifest.is_unedited(&entry, &code.squeezed(item.range))),
    };
    rewrite.keeps_enumerators(&code, body, users)
}

/// One spelling of an enum that is about to be written again.
struct Rewrite<'a> {
    sdk: &'a str,
    wanted: Vec<String>,
    /// What rocsmith wrote last time. An older manifest may not say.
    recorded: &'a [String],
    is_unedited: bool,
}

impl Rewrite<'_> {
    fn keeps_enumerators(
        &self,
        code: &Code<'_>,
        body: Range<usize>,
        users: &EnumUsers<'_>,
    ) -> Result<(), Diagnostic> {
        let in_tree = enumerators(code, body).map_err(|place| {
            let finding = DIFFERING_ENTRY.at(place, "cannot tell this enumerator's number");
            finding.with_help("write it as a number")
        })?;
        for enumerator in in_tree {
            let fact = numbered(enumerator.name, enumerator.value);
            if self.wanted.contains(&fact) {
                continue;
            }
            let place = code.source.at(code.span(enumerator.range));
            if !self.is_unedited && !self.recorded.contains(&fact) {
                let message = format!("{fact} was written by hand, and the config lacks it");
                return Err(DIFFERING_ENTRY.at(place, message).with_help(ADOPT_OR_SHARE));
            }
            users.allow(self.sdk, place, &format!("the config no longer has {fact}"))?;
        }
        Ok(())
    }
}
