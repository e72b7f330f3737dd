//! What a schema field means to hipDNN: the kind of descriptor attribute that can carry it.

use rocsmith_fbs::{Count, Definition, Field, Kind, Scalar, Schemas};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Carried<'a> {
    Tensor,
    TensorArray,
    /// With its `type` in a config.
    Data(&'static str),
    DataType,
    Enum(&'a Definition),
}

impl<'a> Carried<'a> {
    pub fn of(schemas: &'a Schemas, table: &Definition, field: &Field) -> Option<Self> {
        // The suffix is no proof where the table says: `axis_tensor_uid` is an axis.
        let is_annotated = table.fields.iter().any(|field| field.attributes.has("cache_uid"));
        let is_tensor = field.attributes.has("cache_uid")
            || writes(field).is_some()
            || !is_annotated && tensor_name(field) != field.name.text;
        match Self::data(schemas, table, field)? {
            Self::Data("scalar_int64") if is_tensor => Some(Self::Tensor),
            Self::Data("vector_int64") if is_tensor => Some(Self::TensorArray),
            other => Some(other),
        }
    }

    /// By its type alone, which cannot tell a UID from a number.
    pub fn data(schemas: &'a Schemas, table: &Definition, field: &Field) -> Option<Self> {
        let name = match (Scalar::named(&field.element), field.count) {
            (Some(Scalar::Integer { signed: true, bits: 64 }), Count::Vector) => "vector_int64",
            (Some(Scalar::Integer { signed: true, bits: 64 }), Count::One) => "scalar_int64",
            (Some(Scalar::Integer { signed: true, bits: 32 }), Count::One) => "scalar_int32",
            (Some(Scalar::Float { bits: 32 }), Count::One) => "scalar_float",
            (Some(Scalar::Bool), Count::One) => "bool",
            (None, Count::One) if !field.is_optional() => {
                let target = schemas.resolve(&table.namespace, &field.element)?;
                return match target.kind {
                    Kind::Enum(_) if target.name.text == "DataType" => Some(Self::DataType),
                    Kind::Enum(_) if !target.attributes.has("bit_flags") => {
                        Some(Self::Enum(target))
                    }
                    _ => None,
                };
            }
            _ => return None,
        };
        Some(Self::Data(name))
    }
}

/// Whether the op writes this tensor, if an annotation says. Their prefix varies by revision.
pub fn writes(field: &Field) -> Option<bool> {
    let marked = |tail| field.attributes.0.iter().any(|(name, _)| name.ends_with(tail));
    if marked("output_tensor") { Some(true) } else { marked("input_tensor").then_some(false) }
}

/// As [`writes`], but in a table that marks its outputs, the unmarked tensors are inputs.
pub fn direction(table: &Definition, field: &Field) -> Option<bool> {
    writes(field).or(table.fields.iter().any(|it| writes(it) == Some(true)).then_some(false))
}

pub fn tensor_name(field: &Field) -> &str {
    let tails = ["_tensor_uid", "_tensor_uids"];
    tails.iter().find_map(|tail| field.name.strip_suffix(tail)).unwrap_or(&field.name)
}

pub fn is_sentinel(member: &str) -> bool {
    ["UNSET", "NOT_SET"].iter().any(|it| member == *it || member.ends_with(&format!("_{it}")))
}
