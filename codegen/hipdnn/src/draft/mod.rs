//! Derives a whole op config from a schema's table.

mod cudnn;
mod enums;
mod extend;
mod json;
mod known;
mod namer;
mod outline;
mod request;
pub(crate) mod spellings;
mod tensor_marks;

pub use self::request::Request;
use std::path::Path;

use askama::Template;

pub use self::cudnn::Cudnn;
use self::enums::DraftEnum;
pub use self::extend::extend;
use self::json::DraftJson;
pub use self::known::Known;
pub use self::namer::Decision;
use self::namer::Namer;
pub use self::outline::Outline;
pub use self::tensor_marks::check_tensor_marks;
use rocsmith_base::diagnostic::{Diagnostic, Diagnostics, Severity};
use rocsmith_base::files::Files;
use rocsmith_base::source::Source;
use rocsmith_fbs::{Definition, Field, Schemas};

use self::request::Constant;
use crate::attribute::{AttributeKind, FieldType, direction, is_sentinel, tensor_name};
use crate::config::Strategy;
use crate::model::Op;
use crate::names::{SDK, camel, in_comment, is_base_member, is_keyword, shout, snake};
use crate::rules::CANNOT_DERIVE;
use crate::samples::{Sample, row_major};

/// A drafted config, and what was decided in drafting it.
pub struct Draft {
    pub text: String,
    pub decisions: Vec<Decision>,
    /// What was found to exist already.
    pub reused: Vec<String>,
    pub warnings: Diagnostics,
}

#[derive(Template)]
#[template(path = "hipdnn/config.yaml", escape = "none")]
struct View<'a> {
    request: &'a Request<'a>,
    name: String,
    schema_stem: String,
    descriptor_type: String,
    operation_type: String,
    prefix: String,
    compute: Constant,
    tensors: Vec<DraftTensor<'a>>,
    arrays: Vec<DraftTensor<'a>>,
    fields: Vec<DraftField<'a>>,
    data_types: Vec<DraftField<'a>>,
    json: Option<DraftJson>,
    /// Outputs, each with the input that it follows.
    follows: Vec<(String, String)>,
}

struct DraftTensor<'a> {
    name: String,
    field: &'a Field,
    constant: Constant,
    is_output: bool,
    is_data_dependent: bool,
    uid: i64,
    /// Empty until the shape rule has been asked.
    dims: Vec<i64>,
}

struct DraftField<'a> {
    name: String,
    field: &'a Field,
    constant: Constant,
    ty: FieldType,
    value: Option<String>,
    enumeration: Option<DraftEnum>,
}

/// Each tensor of a table that `existing` lacks, and whether the op writes it, if the schema says.
pub fn tensors<'a>(
    schemas: &Schemas,
    table: &'a Definition,
    existing: Option<&Op>,
) -> Vec<(&'a str, Option<bool>)> {
    let is_tensor = |field: &&Field| {
        matches!(
            AttributeKind::of(schemas, table, field),
            Some(AttributeKind::Tensor | AttributeKind::TensorArray)
        )
    };
    let new = table.live_fields().filter(|field| !is_covered(existing, field));
    new.filter(is_tensor).map(|field| (tensor_name(field), direction(table, field))).collect()
}

fn is_covered(existing: Option<&Op>, field: &Field) -> bool {
    existing.is_some_and(|op| op.fbs_fields().any(|name| *name == field.name))
}

/// The usual name of a table's config.
pub fn file_name(table: &Definition) -> String {
    format!("{}.yaml", snake(&op_name(table)))
}

/// The name of the op that a table describes.
pub fn op_name(table: &Definition) -> String {
    Some(table.name.replacen("Attributes", "", 1))
        .filter(|stem| !stem.is_empty())
        .unwrap_or("Op".into())
}

/// `files` and `folder` hold the schemas, against which the draft is tried.
pub fn draft(request: &Request<'_>, files: &Files, folder: &Path) -> Result<Draft, Diagnostics> {
    let name = request.existing.map_or_else(|| op_name(request.table), |op| op.name.to_string());
    let mut namer = Namer::new(request, &name);
    let mut view = View {
        request,
        schema_stem: crate::config::stem_of(request.table),
        descriptor_type: namer.descriptor_type(),
        operation_type: namer.operation_type(),
        prefix: namer.prefix.clone(),
        compute: namer.compute(),
        tensors: Vec::new(),
        arrays: Vec::new(),
        fields: Vec::new(),
        data_types: Vec::new(),
        json: None,
        follows: Vec::new(),
        name,
    };
    let warnings = view.add_fields(&mut namer).into_result()?;
    view.has_both_sides()?;
    let enums = view.fields.iter().filter_map(|field| Some(&*field.enumeration.as_ref()?.sdk));
    view.json = DraftJson::of(request.known, request.table, &enums.collect::<Vec<_>>());
    view.follows = view.followers();
    let mut unknown = view
        .tensors
        .iter()
        .filter(|tensor| !tensor.constant.name.starts_with(&format!("{}_", view.prefix)));
    if let Some(DraftTensor { field, constant, .. }) = unknown.next() {
        let message = format!("`{}` does not start as the op's other tensors do", constant.name);
        let finding = CANNOT_DERIVE.at(field.name.at(), message);
        return Err(finding.with_help("give cuDNN's name for the op with `--cudnn-op`").into());
    }
    match request.existing {
        Some(op) => view.follow_dims(op),
        None => {
            view.choose_dims();
            view.infer_dims(files, folder);
        }
    }
    let text = format!("{}\n", view.to_string().trim_end());
    Ok(Draft { text, decisions: namer.decisions, reused: namer.reused, warnings })
}

impl<'a> View<'a> {
    fn add_fields(&mut self, namer: &mut Namer<'_>) -> Diagnostics {
        let Request { schemas, table, existing, known, .. } = *self.request;
        let last_uid = existing.and_then(|op| op.test_uids().map(|uid| uid.value).max());
        let mut uid = last_uid.map_or_else(|| known.free_uids(), |last| last.saturating_add(1));
        let (mut found, tensor_names) = (Diagnostics::default(), tensors(schemas, table, None));
        for (field, number) in table.live_fields().zip(1..) {
            if is_covered(existing, field) {
                continue;
            }
            let is_skipped = self.request.skip.contains(&field.name.text);
            let kind = AttributeKind::of(schemas, table, field);
            let kind = kind.filter(|kind| !is_skipped || kind.is_upstreams(field));
            let (ty, enumeration) = match kind {
                None => {
                    found.push(self.uncarried(field));
                    continue;
                }
                Some(kind @ (AttributeKind::Tensor | AttributeKind::TensorArray)) => {
                    let (name, is_array) = (tensor_name(field), kind == AttributeKind::TensorArray);
                    let is_named = self
                        .request
                        .outputs
                        .iter()
                        .any(|output| output == name || *output == field.name.text);
                    let list = if is_array { &mut self.arrays } else { &mut self.tensors };
                    list.push(DraftTensor {
                        constant: namer.tensor(name),
                        name: usable(name, "tensor"),
                        is_output: direction(table, field).unwrap_or(is_named),
                        is_data_dependent: field.attributes.has("work_data_dependent"),
                        dims: Vec::new(),
                        field,
                        uid,
                    });
                    uid = uid.saturating_add(1 + i64::from(is_array));
                    continue;
                }
                Some(AttributeKind::Data(ty)) => (ty, None),
                Some(AttributeKind::DataType) => (FieldType::Enum, None),
                Some(AttributeKind::Enum(definition)) => {
                    found.keep(self.is_no_second_enum(definition, field));
                    let earlier = self.fields.iter().filter_map(|field| field.enumeration.as_ref());
                    (
                        FieldType::Mode,
                        Some(DraftEnum::new(definition, field, known, earlier, namer)),
                    )
                }
            };
            let mut name = usable(tensor_name(field), "value");
            if tensor_names.iter().any(|(tensor, _)| *tensor == name) {
                name += "_value";
            }
            let value = match (ty, &*name) {
                (FieldType::VectorInt64 | FieldType::VectorInt32, "axes") => {
                    Some("[1, 3]".to_owned())
                }
                (FieldType::VectorInt64 | FieldType::VectorInt32, _) => {
                    Some(format!("[{}, {}]", 1 + number % 7, 2 + number % 7 + number / 7))
                }
                (FieldType::ScalarFloat, _) => Some(format!("{number}.5")),
                (FieldType::ScalarDouble, _) => Some(format!("{number}.1")),
                (FieldType::ScalarInt32 | FieldType::ScalarInt64, "axis") => Some("1".to_owned()),
                (FieldType::ScalarInt32 | FieldType::ScalarInt64, _) => {
                    Some((number + 1).to_string())
                }
                _ => None,
            };
            let drafted = DraftField {
                constant: namer.data(tensor_name(field)),
                name,
                field,
                ty,
                value,
                enumeration,
            };
            if kind == Some(AttributeKind::DataType) {
                self.data_types.push(drafted);
            } else {
                self.fields.push(drafted);
            }
        }
        found
    }

    /// The config's own check would point into a file that is never written.
    fn has_both_sides(&self) -> Result<(), Diagnostic> {
        let Request { table, existing, .. } = *self.request;
        for (is_output, side) in [(false, "input"), (true, "output")] {
            let mut tensors = self.tensors.iter().chain(&self.arrays);
            if existing.is_none() && tensors.all(|tensor| tensor.is_output != is_output) {
                let message = format!("none of the tensors of `{}` is an {side}", table.name);
                let help = "an op needs an input and an output; add one as in `x_tensor_uid: long \
                            (cache_uid);`, or correct `--outputs` or the schema's annotations";
                return Err(CANNOT_DERIVE.at(table.name.at(), message).with_help(help));
            }
        }
        Ok(())
    }

    fn uncarried(&self, field: &Field) -> Diagnostic {
        let (name, ty) = (&field.name, field.type_text());
        if self.request.skip.contains(&name.text) {
            let finding =
                CANNOT_DERIVE.at(name.at(), format!("the config leaves out `{name}: {ty}`"));
            return finding.with_severity(Severity::Warning);
        }
        let message = format!("hipDNN's descriptors cannot carry `{name}: {ty}`");
        CANNOT_DERIVE.at(field.element.at(), message).with_help(format!(
            "change its type, write the op by hand, or leave it out with `--skip {name}`"
        ))
    }

    /// A schema must not declare again, under the frontend's name, an enum that a schema has.
    fn is_no_second_enum(&self, definition: &Definition, field: &Field) -> Result<(), Diagnostic> {
        let known = self.request.known;
        if known.enumeration(definition).is_some() {
            return Ok(());
        }
        let schemas = known.tree_schemas();
        let members: Vec<_> =
            definition.members.iter().map(|member| member.name.to_string()).collect();
        let Some(theirs) = known.known_as(&definition.name, &members, schemas.enums()) else {
            return Ok(());
        };
        let (name, file) = (&theirs.name, crate::config::stem_of(theirs));
        let message =
            format!("the tree has `{}` already, which its schemas call `{name}`", definition.name);
        let help =
            format!("include {file}.fbs and use `{name}`, or give the new enum another name");
        Err(CANNOT_DERIVE.at(field.element.at(), message).with_help(help))
    }

    /// What was asked for, and under `match_input` each gradient such as `dk` with its input `k`.
    fn followers(&self) -> Vec<(String, String)> {
        let mut follows = self.request.follows.clone();
        if self.request.strategy != Strategy::MatchInput {
            return follows;
        }
        let inputs = self.required_inputs();
        for output in self.side(true) {
            let of = output.name.strip_prefix('d').map(|rest| rest.trim_start_matches('_'));
            let input = inputs.iter().find(|input| Some(&*input.name) == of);
            if let Some(input) =
                input.filter(|_| follows.iter().all(|(named, _)| *named != output.name))
            {
                follows.push((output.name.clone(), input.name.clone()));
            }
        }
        follows
    }

    /// A list must hold a tensor if the op has no other on that side.
    fn is_required(&self, list: &DraftTensor<'_>) -> bool {
        let others = self.tensors.iter().filter(|tensor| tensor.is_output == list.is_output);
        let first = self.arrays.iter().find(|array| array.is_output == list.is_output);
        let is_new_op = self.request.existing.is_none();
        is_new_op && others.count() == 0 && first.is_some_and(|first| first.name == list.name)
    }

    /// Whether the window's extents come from a tensor of weights.
    fn takes_filter(&self) -> bool {
        let inputs = self.required_inputs().len();
        self.request.strategy == Strategy::Window && !self.has_field("window") && inputs > 1
    }

    fn takes_axes(&self) -> bool {
        self.request.strategy == Strategy::Reduction
    }

    /// Dims that suit the strategy, and otherwise differ from tensor to tensor.
    fn choose_dims(&mut self) {
        let (has_window, has_axes) = (self.has_field("window"), self.axes().is_some());
        let mut order: Vec<_> = self.tensors.iter_mut().collect();
        order.sort_by_key(|tensor| (tensor.is_output, tensor.field.is_optional()));
        for (tensor, at) in order.into_iter().zip(0..) {
            tensor.dims = match (self.request.strategy, tensor.is_output, at) {
                (_, true, _) if self.follows.iter().any(|(output, _)| *output == tensor.name) => {
                    Vec::new()
                }
                (Strategy::Stub | Strategy::Custom, ..) => vec![2, 3, 4, 5 + at],
                (Strategy::Reduction, true, _) if !has_axes => vec![2, 3, 1, 1],
                (_, true, _) => Vec::new(),
                (Strategy::Broadcast, _, 1..) => {
                    (0..4).map(|axis| if at >> axis & 1 == 1 { 1 } else { axis + 2 }).collect()
                }
                (Strategy::Matmul, _, 1) => vec![2, 3, 5, 6],
                (Strategy::Window, _, 0) => vec![2, 4, 64, 48],
                (Strategy::Window, _, 1) if !has_window => vec![8, 4, 3, 3],
                _ => vec![2, 3, 4, 5 + at],
            };
        }
    }

    /// The outputs' test dims are whatever the shape rule makes of the inputs'.
    fn infer_dims(&mut self, files: &Files, folder: &Path) {
        let trial = Source::new("draft.yaml", self.to_string());
        let op = crate::load(files, &trial, folder, &[], &mut Diagnostics::default());
        let inferred = op.and_then(|op| {
            let sample = Sample { tensors: vec![true; op.tensors.len()], ..Sample::for_graph(&op) };
            sample.validate(&op).ok()
        });
        for (index, tensor) in
            self.tensors.iter_mut().enumerate().filter(|(_, tensor)| tensor.dims.is_empty())
        {
            tensor.dims = inferred.as_ref().map_or(vec![2, 3, 4, 5], |dims| dims[index].clone());
        }
    }

    /// A new tensor is shaped like the op's reference input, unless a rule gives its dims.
    fn follow_dims(&mut self, op: &Op) {
        let is_inferred = op.shapes.outputs.iter().any(|rule| rule.dims.is_some());
        for tensor in self.tensors.iter_mut().filter(|tensor| !(tensor.is_output && is_inferred)) {
            tensor.dims = op.test_dims(op.shapes.reference).to_vec();
        }
    }

    fn has_field(&self, name: &str) -> bool {
        self.fields.iter().any(|field| field.name == name)
    }

    fn has_values(&self) -> bool {
        self.fields.iter().any(|field| field.value.is_some())
    }

    fn suffix<'t>(&self, tensor: &'t DraftTensor<'_>) -> &'t str {
        tensor.constant.name.get(self.prefix.len() + 1..).unwrap_or_default()
    }

    fn axes(&self) -> Option<&str> {
        [("axes", "axes"), ("axis", "[axis]")]
            .into_iter()
            .find(|candidate| self.has_field(candidate.0))
            .map(|candidate| candidate.1)
    }

    fn side(&self, outputs: bool) -> Vec<&DraftTensor<'a>> {
        self.tensors.iter().filter(|tensor| tensor.is_output == outputs).collect()
    }

    fn required_inputs(&self) -> Vec<&DraftTensor<'a>> {
        self.side(false).into_iter().filter(|tensor| !tensor.field.is_optional()).collect()
    }

    fn method(&self) -> String {
        usable(&snake(&self.name), "op")
    }

    fn quoted(&self, text: &str) -> String {
        serde_json::Value::from(text).to_string()
    }
}

impl DraftTensor<'_> {
    fn parameter(&self) -> String {
        let is_taken = matches!(&*self.name, "attributes" | "result" | "tensor" | "suffix");
        camel(&self.name) + if is_taken { "Tensor" } else { "" }
    }

    fn strides(&self) -> Vec<i64> {
        row_major(&self.dims)
    }
}

impl DraftField<'_> {
    /// Text and bytes may be empty unless the schema demands them.
    fn is_required(&self) -> bool {
        match self.ty {
            FieldType::String | FieldType::Bytes => self.field.attributes.has("required"),
            _ => !self.field.is_optional(),
        }
    }
}

/// The name, with `tail` added if C++ or the attributes class has a use for it.
fn usable(name: &str, tail: &str) -> String {
    let is_taken = is_keyword(name) || is_keyword(&name.to_uppercase()) || is_base_member(name);
    if is_taken { format!("{name}_{tail}") } else { name.to_owned() }
}

/// A schema's comment, as the end of a YAML line.
fn remark(field: &Field) -> String {
    let text = in_comment(&field.doc);
    if text.is_empty() { text } else { format!("  # {text}") }
}

fn starts_unset(field: &Field) -> bool {
    field.is_optional() || field.default.as_deref().is_none_or(is_sentinel)
}
