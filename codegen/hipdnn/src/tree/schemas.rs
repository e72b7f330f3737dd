//! Brings an op's schemas into the tree, without changing what stored graphs mean.

use std::path::Path;

use rocsmith_base::diagnostic::Diagnostics;
use rocsmith_base::files::{Files, file_name};
use rocsmith_fbs::{self as schema, Definition};

use super::abi::width;
use super::sites::SCHEMAS;
use crate::emit::Output;
use crate::manifest::Manifest;
use crate::model::Op;
use crate::rules::DIFFERING_ENTRY;

/// Writes into the tree the schemas that an op needs, and gives the op as read against those.
pub fn place(
    files: &mut Files,
    op: &Op,
    manifest: &mut Manifest,
    found: &mut Diagnostics,
) -> Option<Op> {
    for (index, source) in op.schema_files.iter().enumerate() {
        let path = format!("{SCHEMAS}/{}", file_name(source.path()));
        let old = found.keep(files.read_optional(&path)).flatten();
        let (old, new) =
            (old.and_then(|old| found.keep(schema::parse(&old))), schema::parse(source));
        let ours = new.map(|file| file.definitions).unwrap_or_default();
        if let Some(old) = old {
            // A schema that other ops share is the tree's own, unless rocsmith brought it.
            if old.definitions == ours || index > 0 && !manifest.wrote(&path) {
                continue;
            }
            for theirs in &old.definitions {
                if !ours.iter().any(|ours| extends(ours, theirs)) {
                    let message =
                        format!("the new `{}` does more than append to the tree's", theirs.name);
                    let help = "positions and numbers are the wire format; only add at the end";
                    found.push(DIFFERING_ENTRY.at(theirs.name.at(), message).with_help(help));
                }
            }
        }
        let text = source.body().replace("\r\n", "\n");
        manifest.place(files, op, &Output { path, text, part: None }, "");
    }
    if found.has_errors() {
        return None;
    }
    // The tree's versions of the shared schemas must suit the config too.
    let mut findings = Diagnostics::default();
    let in_tree = crate::load(files, op.source(), Path::new(SCHEMAS), &[], &mut findings);
    findings.retain(|finding| finding.is_error() && finding.subject().is_none());
    found.extend(findings);
    in_tree.filter(|_| !found.has_errors())
}

fn extends(new: &Definition, old: &Definition) -> bool {
    let field =
        |field: &schema::Field| (field.name.clone(), field.type_text(), field.default.clone());
    let has_member = |old: &schema::Member| {
        new.members.iter().any(|member| member.name == old.name && member.value == old.value)
    };
    new.name == old.name
        && width(new) == width(old)
        && new.fields.iter().take(old.fields.len()).map(field).eq(old.fields.iter().map(field))
        && old.members.iter().all(has_member)
}
