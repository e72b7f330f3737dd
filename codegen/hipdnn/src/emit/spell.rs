//! How the model is spelt in C++. Templates lay these out, and decide nothing themselves.

use std::collections::BTreeSet;

use rocsmith_base::text::listed;
use rocsmith_fbs::{Count, Scalar};

use crate::expr::Formula;
use crate::model::*;
use crate::names::{self, in_comment};

const TENSOR: &str = "std::shared_ptr<TensorAttributes>";

/// The ways in which a data field crosses the C API.
pub enum Carrier<'a> {
    Vector,
    Scalar,
    Nullable,
    DataType,
    Mode(&'a Enum, &'a CEnum),
    Legacy(&'a Enum),
}

/// A field as an op's JSON has it.
pub struct JsonField<'a> {
    pub group: &'static str,
    pub key: &'a str,
    pub member: String,
    pub kind: JsonKind<'a>,
}

/// How a field is read from JSON.
pub enum JsonKind<'a> {
    /// A tensor that the JSON must name.
    Required,
    Defaulted,
    Nullable,
    Enum(&'a str),
}

/// A condition on which `finalize()` fails.
pub struct Refusal {
    pub condition: String,
    pub message: String,
}

/// An integer as a C++ literal.
pub fn int(value: i64) -> String {
    if value == i64::MIN { "INT64_MIN".to_owned() } else { value.to_string() }
}

pub(crate) fn braced(values: &[i64]) -> String {
    format!("{{{}}}", listed(values.iter().map(|value| int(*value))))
}

impl Access {
    pub fn read(&self, owner: &str) -> String {
        match &self.methods {
            Some((getter, _)) => format!("{owner}.{getter}()"),
            None => format!("{owner}.{}", self.member),
        }
    }

    pub(crate) fn assign(&self, value: impl std::fmt::Display) -> String {
        match &self.methods {
            Some((_, setter)) => format!("attributes.{setter}({value});"),
            None => format!("attributes.{} = {value};", self.member),
        }
    }
}

impl Field {
    pub(crate) fn carrier(&self) -> Carrier<'_> {
        match &self.ty {
            Type::Vector => Carrier::Vector,
            Type::DataType => Carrier::DataType,
            Type::Enum(it) => it.c.as_ref().map_or(Carrier::Legacy(it), |c| Carrier::Mode(it, c)),
            _ if self.optional => Carrier::Nullable,
            _ => Carrier::Scalar,
        }
    }

    /// A local variable for its value.
    pub(crate) fn local(&self) -> String {
        format!("{}Value", names::camel(&self.name))
    }

    pub fn tag(&self) -> &str {
        match &self.ty {
            Type::Float => "HIPDNN_TYPE_FLOAT",
            Type::Int32 => "HIPDNN_TYPE_INT32",
            Type::Bool => "HIPDNN_TYPE_BOOLEAN",
            Type::DataType => "HIPDNN_TYPE_DATA_TYPE",
            Type::Enum(it) if let Some(c) = &it.c => &c.tag,
            Type::Vector | Type::Int64 | Type::Enum(_) => "HIPDNN_TYPE_INT64",
        }
    }

    pub fn cpp_type(&self) -> &str {
        match &self.ty {
            Type::Vector => "std::vector<int64_t>",
            Type::Float => "float",
            Type::Int32 => "int32_t",
            Type::Int64 => "int64_t",
            Type::Bool => "bool",
            Type::DataType => "DataType",
            Type::Enum(enumeration) => &enumeration.frontend,
        }
    }

    pub(crate) fn is_wrapped(&self) -> bool {
        self.is_nullable() || self.enumeration().is_some_and(|it| it.is_wrapped)
    }

    pub(crate) fn member_type(&self) -> String {
        let ty = self.cpp_type();
        if self.is_wrapped() { format!("std::optional<{ty}>") } else { ty.to_owned() }
    }

    /// The frontend's value, out of its optional.
    pub(crate) fn unwrapped(&self) -> String {
        format!("{}{}", if self.is_wrapped() { "*" } else { "" }, self.access.read("attributes"))
    }

    /// What the frontend's member starts as, unless that is empty.
    pub(crate) fn initial(&self) -> Option<String> {
        Some(match (&self.default, &self.ty) {
            (Some(value), _) => self.frontend_literal(value),
            (None, Type::DataType) => "DataType::NOT_SET".to_owned(),
            (None, Type::Enum(it)) if let Some(written) = &it.written_default => {
                written.to_string()
            }
            (None, Type::Enum(it)) if it.has_sentinel => format!("{}::NOT_SET", it.frontend),
            _ if self.is_wrapped() || matches!(self.ty, Type::Vector) => return None,
            _ => format!("{}{{}}", self.cpp_type()),
        })
    }

    /// Without the name of an enum.
    pub(crate) fn plain_literal(&self, value: &Value) -> String {
        match value {
            Value::Int(value) => int(*value),
            Value::Float(value) if value.is_finite() => format!("{:?}F", *value as f32),
            Value::Float(value) => {
                format!(
                    "{}std::numeric_limits<float>::infinity()",
                    if *value < 0.0 { "-" } else { "" }
                )
            }
            Value::Bool(value) => value.to_string(),
            Value::List(values) => braced(values),
            Value::Member(index) => {
                listed(self.enumeration().map(|it| &it.members[*index].frontend))
            }
            Value::DataType(name) => name.clone(),
        }
    }

    pub(crate) fn frontend_literal(&self, value: &Value) -> String {
        let (ty, plain) = (self.cpp_type(), self.plain_literal(value));
        match value {
            Value::Member(_) | Value::DataType(_) => format!("{ty}::{plain}"),
            Value::List(_) => format!("{ty}{plain}"),
            _ => plain,
        }
    }

    pub(crate) fn member_literal(&self, rule: &ModeRule) -> String {
        self.stored_literal(Some(&Value::Member(rule.member)))
    }

    /// For flatc's native struct, with its namespace aliased as `sdk`.
    pub(crate) fn stored_literal(&self, value: Option<&Value>) -> String {
        match (value, &self.ty) {
            (Some(Value::Member(index)), Type::Enum(it)) => it.stored(&it.members[*index].sdk),
            (Some(Value::DataType(name)), _) => format!("sdk::DataType::{name}"),
            (Some(value), _) => self.plain_literal(value),
            (None, Type::DataType) => "sdk::DataType::UNSET".to_owned(),
            (None, _) => "{}".to_owned(),
        }
    }
}

impl Enum {
    pub fn stored(&self, member: &str) -> String {
        format!("sdk::{}::{}", self.sdk, names::native(member))
    }

    /// What a failed conversion to the frontend returns beside its error.
    pub fn fallback(&self) -> &str {
        self.members.first().filter(|_| !self.has_sentinel).map_or("NOT_SET", |it| &it.frontend)
    }

    /// A number that no member has. It is a high one, since hipDNN's own enums accept numbers that
    /// a config does not list, such as `HIPDNN_PADDING_NOT_SET`.
    pub(crate) fn unknown_value(&self) -> i64 {
        (9999..).find(|number| self.members.iter().all(|it| it.c_value != *number)).unwrap_or(-1)
    }
}

impl Tensor {
    /// A data type that `finalize()` refuses for it, if it demands one.
    pub(crate) fn unexpected_type(&self) -> Option<&'static str> {
        Some(if self.expected_type.as_ref()?.text == "FLOAT" { "HALF" } else { "FLOAT" })
    }

    pub fn read(&self) -> String {
        format!("attributes.{}()", self.port.getter)
    }

    /// The map of the attributes class that holds it.
    pub fn map(&self) -> &'static str {
        if self.port.is_output { "outputs" } else { "inputs" }
    }

    pub fn side(&self) -> &'static str {
        if self.port.is_output { "Output" } else { "Input" }
    }
}

impl Op {
    pub fn summary(&self) -> String {
        let paragraph = self.table.doc.split("\n\n").next().unwrap_or_default();
        in_comment(paragraph.split_inclusive(". ").next().unwrap_or_default())
    }

    pub(crate) fn constants_header(&self) -> String {
        self.shared_constants
            .as_ref()
            .map_or(format!("{}Constants", self.name), |it| it.to_string())
    }

    pub(crate) fn test_constant(&self, tensor: &Tensor, what: &str) -> String {
        format!("{}TENSOR_{}_{what}", self.constant_prefix, tensor.name.to_uppercase())
    }

    /// Each enum of the op's fields, once.
    pub(crate) fn used_enums(&self) -> Vec<&Enum> {
        let mut seen = BTreeSet::new();
        let enums = self.fields.iter().filter_map(Field::enumeration);
        enums.filter(|it| seen.insert(&it.sdk.text)).collect()
    }

    pub(crate) fn c_headers(&self) -> BTreeSet<&str> {
        self.used_enums().into_iter().filter_map(|it| it.c.as_ref()?.header.as_deref()).collect()
    }

    /// The fields that the packer and unpacker handle themselves.
    pub(crate) fn unhelped_fields(&self) -> Vec<&Field> {
        let is_ours = |field: &&Field| self.helper.is_none() || matches!(field.ty, Type::DataType);
        self.fields.iter().filter(is_ours).collect()
    }

    /// Those of them that are packed whatever the mode.
    pub(crate) fn unruled_fields(&self) -> Vec<&Field> {
        let mut fields = self.unhelped_fields();
        fields.retain(|field| self.field(&field.name).is_none_or(|index| !self.is_ruled(index)));
        fields
    }

    pub(crate) fn ruling_field(&self) -> Option<&Field> {
        self.mode().filter(|_| !self.rules.is_empty()).map(|(index, _)| &self.fields[index])
    }

    pub(crate) fn rule_member(&self, rule: &ModeRule) -> &Member {
        &self.mode().expect("only an op with one mode has rules").1.members[rule.member]
    }

    /// What `finalize()` checks before any mode rule, in upstream's order.
    pub fn refusals(&self) -> Vec<Refusal> {
        let mut all = Vec::new();
        let mut refuse = |condition, message| all.push(Refusal { condition, message });
        for it in self.tensors.iter().filter(|it| it.required) {
            refuse(
                format!("_{}Desc == nullptr", it.camel()),
                format!("{} tensor is not set", it.name),
            );
        }
        for it in self.fields.iter().filter(|it| !it.optional && matches!(it.ty, Type::Vector)) {
            refuse(format!("_data.{}.empty()", it.native()), format!("{} is not set", it.name));
        }
        for it in self.arrays.iter().filter(|it| it.required) {
            refuse(
                format!("_{}Descs.empty()", it.camel()),
                format!("{} tensors are not set", it.name),
            );
        }
        if self.compute.is_some() {
            let condition = "_computeDataType == sdk::DataType::UNSET".to_owned();
            refuse(condition, "compute data type is not set".to_owned());
        }
        for it in &self.fields {
            let unset = match &it.ty {
                Type::Enum(it) if let Some(member) = &it.refused => it.stored(member),
                Type::DataType if !it.optional => "sdk::DataType::UNSET".to_owned(),
                _ => continue,
            };
            refuse(format!("_data.{} == {unset}", it.native()), format!("{} is not set", it.name));
        }
        let mut typed: Vec<_> =
            self.tensors.iter().filter_map(|it| Some((it, it.expected_type.as_ref()?))).collect();
        typed.sort_by_key(|(tensor, _)| !tensor.required);
        for (tensor, ty) in typed {
            let desc = format!("_{}Desc", tensor.camel());
            let guard =
                if tensor.required { String::new() } else { format!("{desc} != nullptr && ") };
            let condition = format!("{guard}{desc}->getData().data_type != sdk::DataType::{ty}");
            refuse(condition, format!("{} tensor must be {ty}", tensor.name));
        }
        all
    }

    pub(crate) fn rule_refusals(&self, rule: &ModeRule) -> Vec<Refusal> {
        let (mode, mut all) = (&self.rule_member(rule).frontend, Vec::new());
        let mut refuse = |condition, what: String| {
            all.push(Refusal { condition, message: format!("{mode} {what}") })
        };
        for (wanted, comparison, verb) in [(true, "==", "requires"), (false, "!=", "forbids")] {
            let optional = self.tensors.iter().enumerate().filter(|(_, it)| !it.required);
            for (_, it) in optional.filter(|(index, _)| rule.tensors.contains(index) == wanted) {
                refuse(
                    format!("_{}Desc {comparison} nullptr", it.camel()),
                    format!("{verb} {}", it.name),
                );
            }
        }
        for constraint in &rule.constraints {
            let field = &self.fields[constraint.field];
            let (name, value) = (&field.name, format!("_data.{}", field.native()));
            for (limit, broken, holds) in
                [(&constraint.equals, "!=", "=="), (&constraint.minimum, "<", ">=")]
            {
                if let Some(limit) = limit.as_ref().map(|limit| field.plain_literal(limit)) {
                    refuse(
                        format!("{value} {broken} {limit}"),
                        format!("requires {name} {holds} {limit}"),
                    );
                }
            }
            if let Some((tensor, dimension)) = constraint.maximum {
                let tensor = &self.tensors[tensor];
                let dims = format!("_{}Desc->getData().dims", tensor.camel());
                let extent = match field.ty {
                    Type::Float => format!("static_cast<float>({dims}[{dimension}])"),
                    _ => format!("{dims}[{dimension}]"),
                };
                let bound = format!("{}.dims[{dimension}]", tensor.name);
                let is_short = match dimension {
                    0 => format!("{dims}.empty()"),
                    _ => format!("{dims}.size() <= {dimension}"),
                };
                refuse(is_short, format!("requires {bound} to exist"));
                refuse(format!("{value} > {extent}"), format!("requires {name} <= {bound}"));
            }
        }
        all
    }

    /// The body of an equality hook of the attributes class.
    pub fn comparison(&self, is_strict: bool) -> String {
        let fields = self.fields.iter().map(|it| format!("{0} == other.{0}", it.access.member));
        let first = if is_strict {
            vec!["logicallyEqualsImpl(other)".to_owned()]
        } else {
            fields.collect()
        };
        let arrays = self
            .arrays
            .iter()
            .map(|it| format!("sameTensors({0}, other.{0}, {is_strict})", it.access.member));
        let terms: Vec<String> = first.into_iter().chain(arrays).collect();
        if terms.is_empty() { "true".to_owned() } else { terms.join(" && ") }
    }

    pub(crate) fn checks(&self, on_outputs: bool) -> Vec<&Formula> {
        self.shapes.checks.iter().filter(|check| check.reads_output(self) == on_outputs).collect()
    }

    /// The tensors whose dims must be set before inference.
    pub(crate) fn sized_inputs(&self) -> Vec<&Tensor> {
        let tensors = self.shapes.needs_dims.iter().map(|&index| &self.tensors[index]);
        tensors.filter(|tensor| !tensor.port.is_output).collect()
    }

    pub(crate) fn has_optional_output(&self) -> bool {
        self.ports(true).iter().any(|tensor| !tensor.port.required)
    }

    pub(crate) fn returned(&self) -> Vec<&Tensor> {
        self.frontend.returned.iter().map(|&index| &self.tensors[index]).collect()
    }

    pub(crate) fn return_type(&self) -> String {
        let count = self.frontend.returned.len();
        match self.frontend.returns {
            Returns::Single => TENSOR.to_owned(),
            Returns::Array => format!("std::array<{TENSOR}, {count}>"),
            Returns::Tuple => format!("std::tuple<{}>", listed(vec![TENSOR; count])),
        }
    }

    /// Every field of the table that JSON can hold, whether or not descriptors carry it.
    pub(crate) fn json_fields(&self) -> Vec<JsonField<'_>> {
        let mut fields = Vec::new();
        for field in self.table.live_fields() {
            let tensor = self.tensors.iter().find(|it| it.fbs_field == field.name);
            let array = self.arrays.iter().find(|it| it.fbs_field == field.name);
            let element = field.element.rsplit('.').next().unwrap_or_default();
            let is_plain =
                Scalar::named(element).is_some() || matches!(element, "string" | "DataType");
            let is_enum = self.enums.iter().any(|it| it.name.text == element);
            let kind = match (field.is_optional(), is_plain) {
                (true, true) => JsonKind::Nullable,
                (false, true) if tensor.is_some() => JsonKind::Required,
                (false, true) => JsonKind::Defaulted,
                (false, false) if is_enum && field.count == Count::One => JsonKind::Enum(element),
                _ => continue,
            };
            let group = match tensor.map(|it| it.port.is_output).or(array.map(|it| it.is_output)) {
                Some(false) => "inputs",
                Some(true) => "outputs",
                None => "parameters",
            };
            fields.push(JsonField {
                group,
                key: &field.name,
                member: names::native(&field.name),
                kind,
            });
        }
        fields
    }
}
