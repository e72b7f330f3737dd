//! Keeps an integrated op's wire format and enum numbers from changing.
//!
//! A schema that is edited inside the tree has no older copy to compare with, so the manifest
//! remembers the layouts.

use std::fmt::Display;

use rocsmith_base::diagnostic::{Diagnostic, Diagnostics};
use rocsmith_base::files::Files;
use rocsmith_base::lex::Name;
use rocsmith_fbs::{Definition, Kind, Scalar};

use super::enum_numbers::EnumUsers;
use crate::manifest::Manifest;
use crate::model::{Enum, Op};
use crate::rules::DIFFERING_ENTRY;

/// `in_tree` is the op with the tree's own versions of the schemas that it shares.
pub(super) fn only_grows(
    op: &Op,
    in_tree: &Op,
    users: &EnumUsers<'_>,
    manifest: &mut Manifest,
    found: &mut Diagnostics,
) {
    // A manifest may hold the layout of the project's copy of a shared schema, and that is no loss.
    let in_project = layouts(op);
    for (name, facts) in layouts(in_tree) {
        let (name, copy) = match in_project.iter().find(|(own, _)| *own == name) {
            Some((own, facts)) => (own, &facts[..]),
            None => (&name, &[][..]),
        };
        let Some(lost) = manifest.lost_from_layout(name, facts, copy) else { continue };
        let message = format!("`{name}` was integrated with {lost}, and that has changed");
        if is_generated_enum(op, name, manifest)
            && let Err(finding) = users.allow(name, name.at(), &message)
        {
            found.push(finding);
        } else if !manifest.is_forced() {
            let help = "positions and numbers are ABI, so only add at the end; if the op is not \
                        released yet, use `--force`";
            found.push(DIFFERING_ENTRY.at(name.at(), message).with_help(help));
        }
    }
}

/// The C API's names for each enum of the op's own, which other ops' code has in it too.
pub(super) fn c_names_stay(
    files: &Files,
    op: &Op,
    users: &EnumUsers<'_>,
    manifest: &mut Manifest,
) -> Result<(), Diagnostic> {
    for (_, enumeration) in op.owned_enums() {
        let (Some(c), sdk) = (&enumeration.c, &enumeration.sdk) else { continue };
        let header = Vec::from_iter(enumeration.header_path());
        if let Some(old) = manifest.lost_from_layout(&format!("{sdk}'s header"), header, &[])
            && manifest.wrote(&old)
            && files.is_file(&old)
        {
            let message = format!("`{sdk}` was integrated in {old}, which would declare it too");
            let help = "`--force` does not apply; keep `backend_header`, or first delete the old \
                        header and its includes";
            return Err(DIFFERING_ENTRY.at(sdk.at(), message).with_help(help));
        }
        let names = [&c.name, &c.tag, &c.setter, &c.getter, &c.to_backend, &c.from_backend];
        let names = names.map(|name| format!("`{name}`")).to_vec();
        if let Some(old) = manifest.lost_from_layout(&format!("{sdk}'s C names"), names, &[]) {
            let message = format!("`{sdk}` was integrated with {old}, and that name has changed");
            users.allow(sdk, sdk.at(), &message)?;
            if !manifest.is_forced() {
                let help = "the name is part of hipDNN's API; if the op is not released yet, use \
                            `--force`";
                return Err(DIFFERING_ENTRY.at(sdk.at(), message).with_help(help));
            }
        }
    }
    Ok(())
}

/// The tree's own enums, such as `DataType`, change when its maintainers say so.
fn is_generated_enum(op: &Op, sdk: &Name, manifest: &Manifest) -> bool {
    let mut named = op.used_enums().into_iter().filter(|enumeration| enumeration.sdk == *sdk);
    named.any(|enumeration| {
        enumeration.header_path().map_or(enumeration.is_owned, |path| manifest.wrote(&path))
    })
}

fn layouts(op: &Op) -> Vec<(Name, Vec<String>)> {
    let mut layouts: Vec<(Name, Vec<String>)> = [&op.table]
        .into_iter()
        .chain(&op.enums)
        .map(|definition| (definition.name.clone(), stored(definition)))
        .collect();
    for (_, enumeration) in op.owned_enums() {
        if let Some(c) = &enumeration.c {
            layouts.push((c.name.clone(), c_layout(enumeration)));
        }
        layouts.push((frontend_name(enumeration), frontend_layout(enumeration)));
    }
    layouts
}

/// A member as a layout records it.
pub(super) fn numbered(name: &str, value: impl Display) -> String {
    format!("`{name} = {value}`")
}

pub(super) fn c_layout(enumeration: &Enum) -> Vec<String> {
    enumeration.members.iter().map(|member| numbered(&member.c, member.c_value)).collect()
}

/// With its namespace, since the schema's enum often has the same name.
pub(super) fn frontend_name(enumeration: &Enum) -> Name {
    enumeration.frontend.derive(format!("hipdnn_frontend::{}", enumeration.frontend))
}

pub(super) fn frontend_layout(enumeration: &Enum) -> Vec<String> {
    let sentinel = enumeration.has_sentinel.then(|| numbered("NOT_SET", 0));
    let members = enumeration.members.iter();
    let members = members.map(|member| numbered(&member.frontend, member.frontend_value));
    sentinel.into_iter().chain(members).collect()
}

/// What a stored graph depends on. That includes defaults, which FlatBuffers does not store.
fn stored(definition: &Definition) -> Vec<String> {
    let fields = definition.fields.iter().enumerate().map(|(position, field)| {
        let id = field.attributes.0.iter().find(|(name, _)| name.text == "id");
        let id =
            id.and_then(|(_, id)| id.as_ref()).map_or(position.to_string(), |id| id.to_string());
        let default =
            field.default.as_ref().map(|default| format!(" = {default}")).unwrap_or_default();
        format!("`{}: {}{default}` as field {id}", field.name, field.type_text())
    });
    let members = definition.members.iter().map(|member| numbered(&member.name, member.value));
    let width = width(definition).map(|bits| format!("{bits} bits"));
    fields.chain(members).chain(width).collect()
}

/// The bits in which an enum is stored.
pub(super) fn width(definition: &Definition) -> Option<u32> {
    let Kind::Enum(base) = &definition.kind else { return None };
    let Scalar::Integer { bits, .. } = Scalar::named(base)? else { return None };
    Some(bits)
}
