//! What hipDNN's own scripts and tests demand of an op's schema.

use rocsmith_fbs::{Count, Field, Scalar};

use super::Binder;
use crate::attribute::tensor_name;
use crate::model::Op;
use crate::rules::{NO_CACHE_UID, NO_CPP_DEFAULT, REFUSED_SCHEMA};

fn is_marked(field: &Field) -> bool {
    field.attributes.has("cache_uid")
}

/// The name under which hipDNN's heuristics see a field. They skip text and bytes.
fn published_name(field: &Field) -> Option<&str> {
    let is_bytes = field.count == Count::Vector
        && matches!(Scalar::named(&field.element), Some(Scalar::Integer { bits: 8, .. }));
    if is_marked(field) {
        Some(tensor_name(field))
    } else if is_bytes || field.element.text == "string" {
        None
    } else {
        Some(&field.name)
    }
}

impl Binder<'_> {
    pub(super) fn annotations(&mut self, op: &Op) {
        self.tensors_are_marked(op);
        self.published_names_differ();
        self.only_tensors_decide_work();
        self.only_scalars_have_defaults();
    }

    /// Where only some are marked, each of the others has a finding of its own.
    fn tensors_are_marked(&mut self, op: &Op) {
        let table = self.table;
        let plain = op.tensors.iter().map(|tensor| &tensor.fbs_field);
        let mut tensors = plain.chain(op.arrays.iter().map(|array| &array.fbs_field));
        let Some(first) = tensors.next().filter(|_| !table.fields.iter().any(is_marked)) else {
            return;
        };
        let message = format!("`{}` marks none of its tensors with `cache_uid`", table.name);
        let help = format!(
            "declare `attribute \"cache_uid\";`, and add `(cache_uid)` to `{first}` and the others"
        );
        let finding = NO_CACHE_UID.at(table.name.at(), message).with_subject(&*table.name);
        self.found.push(finding.with_help(help));
    }

    fn published_names_differ(&mut self) {
        let fields: Vec<&Field> = self.table.live_fields().collect();
        for (position, field) in fields.iter().enumerate() {
            let Some(name) = published_name(field) else { continue };
            let mut earlier = fields[..position].iter();
            let Some(first) = earlier.find(|other| published_name(other) == Some(name)) else {
                continue;
            };
            let message =
                format!("hipDNN publishes both `{}` and `{}` as `{name}`", first.name, field.name);
            let finding = REFUSED_SCHEMA.at(field.name.at(), message).with_subject(&*field.name);
            let help = format!("rename one, such as the attribute to `{name}_value`");
            self.found.push(finding.with_related(first.name.at(), "first here").with_help(help));
        }
    }

    fn only_scalars_have_defaults(&mut self) {
        for field in self.table.live_fields() {
            let is_scalar = field.count == Count::One && field.element.text != "string";
            if let Some(default) = field.default.as_ref().filter(|_| !is_scalar) {
                let ty = field.type_text();
                let message = format!("in flatc's C++, a `{ty}` cannot have a default");
                let finding = NO_CPP_DEFAULT.at(default.at(), message).with_subject(&*field.name);
                self.found.push(finding.with_help("remove the default"));
            }
        }
    }

    fn only_tensors_decide_work(&mut self) {
        for field in self.table.live_fields() {
            if field.attributes.has("work_data_dependent") && !is_marked(field) {
                let message =
                    format!("`{}` is `work_data_dependent` without `cache_uid`", field.name);
                let finding =
                    REFUSED_SCHEMA.at(field.name.at(), message).with_subject(&*field.name);
                self.found.push(
                    finding.with_help(
                        "add `cache_uid` if it is a tensor, or else remove the annotation",
                    ),
                );
            }
        }
    }
}
