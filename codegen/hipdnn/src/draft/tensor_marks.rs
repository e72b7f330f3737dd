//! Whether a table says clearly which of its fields are tensors.

use rocsmith_base::diagnostic::{Diagnostic, Diagnostics};
use rocsmith_fbs::{Count, Definition, Field, Schemas};

use super::{is_covered, tensors};
use crate::attribute::{AttributeKind, tensor_name, writes};
use crate::model::Op;
use crate::rules::{CANNOT_DERIVE, NO_CACHE_UID};

/// Reports each field that is a tensor by only some of name, type and annotations, and a table
/// that has no tensor. Fields that `existing` covers or `skip` names are settled.
pub fn check_tensor_marks(
    schemas: &Schemas,
    table: &Definition,
    existing: Option<&Op>,
    skip: &[String],
) -> Diagnostics {
    let mut found = Diagnostics::default();
    for field in table.live_fields() {
        let kind = AttributeKind::of(schemas, table, field);
        let is_tensor = matches!(kind, Some(AttributeKind::Tensor | AttributeKind::TensorArray));
        if is_tensor || is_covered(existing, field) || skip.contains(&field.name.text) {
            continue;
        }
        if field.attributes.has("cache_uid") || writes(field).is_some() {
            found.push(cannot_hold_a_uid(field));
        } else if kind.is_some() && tensor_name(field) != field.name.text {
            found.push(only_named_as_a_tensor(field));
        }
    }
    if !found.has_errors() && tensors(schemas, table, None).is_empty() {
        let message = format!("`{}` has no tensors, so it describes no op", table.name);
        let help = "an op needs an input and an output; declare each as in \
                    `x_tensor_uid: long (cache_uid);`";
        found.push(CANNOT_DERIVE.at(table.name.at(), message).with_help(help));
    }
    found
}

fn uid_type(field: &Field) -> &'static str {
    if field.count == Count::One { "long" } else { "[long]" }
}

fn cannot_hold_a_uid(field: &Field) -> Diagnostic {
    let mark = if field.attributes.has("cache_uid") { "`cache_uid`" } else { "its direction" };
    let (name, ty) = (&field.name, field.type_text());
    let message = format!("{mark} marks `{name}` as a tensor, but `{ty}` cannot hold a UID");
    let help =
        format!("make it `{}` if it is a tensor, or else remove the annotation", uid_type(field));
    CANNOT_DERIVE.at(field.element.at(), message).with_help(help)
}

/// Only a warning, as the `axis_tensor_uid` of hipDNN's pointwise op really is a number.
fn only_named_as_a_tensor(field: &Field) -> Diagnostic {
    let (name, ty) = (&field.name, field.type_text());
    let message = format!("`{name}` is named like a tensor, but is drafted as a plain `{ty}`");
    let help = format!("if it is a tensor, declare it as `{}` with `(cache_uid)`", uid_type(field));
    NO_CACHE_UID.at(name.at(), message).with_help(help)
}
