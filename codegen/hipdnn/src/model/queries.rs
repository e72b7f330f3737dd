//! What the checks and the views ask of an op.

use std::collections::BTreeSet;

use rocsmith_base::lex::Name;
use rocsmith_base::source::Source;

use super::{
    ELEMENT_DIMS, Enum, EnumSpelling, Field, Op, Part, Reference, Tensor, Type, Uid, Value,
};
use crate::names::{self, camel};

impl Op {
    pub fn source(&self) -> &Source {
        &self.name.place.source
    }

    /// A tensor by its backend name, or else its frontend one.
    pub fn tensor(&self, name: &str) -> Option<usize> {
        let named =
            |pick: fn(&Tensor) -> &str| self.tensors.iter().position(|tensor| pick(tensor) == name);
        named(|tensor| &tensor.name).or_else(|| named(|tensor| &tensor.port.name))
    }

    pub fn field(&self, name: &str) -> Option<usize> {
        self.fields.iter().position(|field| field.name.text == name)
    }

    pub(crate) fn is_hand_written(&self, part: Part) -> bool {
        self.hand_written.contains(&part)
    }

    pub(crate) fn name_of(&self, reference: Reference) -> &Name {
        match reference {
            Reference::Tensor(index) => &self.tensors[index].name,
            Reference::List(index) => &self.arrays[index].name,
        }
    }

    /// The tensor that the elements of lists are like in tests, unless the op has no such input.
    pub(crate) fn model_of_elements(&self) -> Option<&Tensor> {
        match self.shapes.reference {
            Reference::Tensor(index) => self.tensors.get(index),
            Reference::List(_) => None,
        }
    }

    pub(crate) fn test_dims(&self, reference: Reference) -> &[i64] {
        let tensor = match reference {
            Reference::Tensor(index) => self.tensors.get(index),
            Reference::List(_) => self.model_of_elements(),
        };
        tensor.map_or(&ELEMENT_DIMS, |tensor| &tensor.test.dims)
    }

    /// The frontend's inputs, in the order of their numbers.
    pub(crate) fn inputs(&self) -> Vec<&Tensor> {
        by_port(self.tensors.iter().filter(|tensor| !tensor.port.is_output))
    }

    /// The frontend's outputs, in the order of their numbers.
    pub(crate) fn outputs(&self) -> Vec<&Tensor> {
        by_port(self.tensors.iter().filter(|tensor| tensor.port.is_output))
    }

    /// Each enum of the op's fields, once.
    pub(crate) fn used_enums(&self) -> Vec<&Enum> {
        let mut seen = BTreeSet::new();
        let enums = self.fields.iter().filter_map(Field::enumeration);
        enums.filter(|enumeration| seen.insert(&enumeration.sdk.text)).collect()
    }

    /// The C API's headers for those enums.
    pub(crate) fn c_headers(&self) -> BTreeSet<&str> {
        let c_enums = self.used_enums().into_iter().filter_map(|each| each.c.as_ref());
        c_enums.filter_map(|c| c.header.as_deref()).collect()
    }

    /// The header that holds the constants of the op's tests, without its extension.
    pub(crate) fn constants_header(&self) -> String {
        match &self.shared_constants {
            Some(shared) => shared.to_string(),
            None => format!("{}Constants", self.name),
        }
    }

    /// The name of the constant that holds a test tensor's `UID`, `DIMS` or `STRIDES`.
    pub(crate) fn test_constant(&self, tensor: &Tensor, what: &str) -> String {
        format!("{}TENSOR_{}_{what}", self.constant_prefix, tensor.name.to_uppercase())
    }

    /// The field that mode rules and scenarios speak of.
    pub fn mode(&self) -> Option<(usize, &Enum)> {
        let mut modes = self.fields.iter().enumerate().filter_map(|(index, field)| {
            let enumeration = field.enumeration().filter(|_| !field.optional)?;
            enumeration.c.is_some().then_some((index, enumeration))
        });
        modes.next().filter(|_| modes.next().is_none())
    }

    /// Whether mode rules decide if the packer sends this scalar.
    pub(crate) fn is_ruled(&self, field: usize) -> bool {
        self.rules.iter().any(|rule| {
            rule.scalars.contains(&field)
                || rule.constraints.iter().any(|constraint| constraint.field == field)
        })
    }

    /// Each enum that this op declares, with the first field of that type.
    pub(crate) fn owned_enums(&self) -> Vec<(&Field, &Enum)> {
        let mut owned: Vec<(&Field, &Enum)> = Vec::new();
        for field in &self.fields {
            let is_new = |enumeration: &&Enum| {
                enumeration.is_owned && owned.iter().all(|(_, seen)| seen.sdk != enumeration.sdk)
            };
            owned
                .extend(field.enumeration().filter(is_new).map(|enumeration| (field, enumeration)));
        }
        owned
    }

    /// The attribute constants that this op declares, in upstream's order, each with its subject.
    pub(crate) fn own_constants(&self) -> Vec<(&Name, String)> {
        let tensors =
            self.tensors.iter().map(|tensor| (&tensor.constant, format!("{} tensor", tensor.name)));
        let fields =
            self.fields.iter().map(|field| (&field.constant, format!("{} value", field.name)));
        let compute =
            self.compute.iter().map(|constant| (constant, "compute data type".to_owned()));
        let arrays =
            self.arrays.iter().map(|array| (&array.constant, format!("{} tensors", array.name)));
        let others = fields.chain(compute).chain(arrays).filter(|(constant, _)| !constant.shared);
        tensors.chain(others.map(|(constant, subject)| (&constant.name, subject))).collect()
    }

    /// The schema fields that the config accounts for.
    pub(crate) fn fbs_fields(&self) -> impl Iterator<Item = &Name> {
        let tensors = self.tensors.iter().map(|tensor| &tensor.fbs_field);
        let fields = self.fields.iter().map(|field| &field.fbs_field);
        tensors.chain(fields).chain(self.arrays.iter().map(|array| &array.fbs_field))
    }

    pub fn test_uids(&self) -> impl Iterator<Item = &Uid> {
        let arrays = self.arrays.iter().flat_map(|array| &array.test_uids);
        self.tensors.iter().map(|tensor| &tensor.test.uid).chain(arrays)
    }
}

fn by_port<'a>(tensors: impl Iterator<Item = &'a Tensor>) -> Vec<&'a Tensor> {
    let mut tensors: Vec<_> = tensors.collect();
    tensors.sort_by_key(|tensor| tensor.port.number);
    tensors
}

impl Tensor {
    pub(crate) fn camel(&self) -> String {
        camel(&self.name)
    }

    /// The member of flatc's native struct.
    pub fn native(&self) -> String {
        names::native(&self.fbs_field)
    }
}

impl Field {
    pub fn native(&self) -> String {
        names::native(&self.fbs_field)
    }

    pub fn enumeration(&self) -> Option<&Enum> {
        match &self.ty {
            Type::Enum(enumeration) => Some(enumeration),
            _ => None,
        }
    }

    pub fn is_scalar(&self) -> bool {
        matches!(self.ty, Type::Float | Type::Double | Type::Int32 | Type::Int64 | Type::Bool)
    }

    /// Whether it is a vector or a string, which is absent when it is empty.
    pub(crate) fn is_sequence(&self) -> bool {
        matches!(self.ty, Type::Vector(_) | Type::Text)
    }

    pub(crate) fn is_nullable(&self) -> bool {
        self.optional && self.is_scalar()
    }
}

impl Enum {
    /// The code by which a tree's frontend enum is recognised.
    pub(crate) fn frontend_key(&self) -> String {
        format!("enum class {}", self.frontend)
    }

    /// Where a tree has its C enum.
    pub(crate) fn header_path(&self) -> Option<String> {
        Some(format!("backend/include/{}", self.c.as_ref()?.header.as_ref()?))
    }
}

impl Value {
    pub fn as_number(&self) -> Option<f64> {
        match *self {
            Self::Int(value) => Some(value as f64),
            Self::Float(value) => Some(value),
            Self::Bool(value) => Some(value.into()),
            _ => None,
        }
    }
}

impl EnumSpelling {
    pub(crate) fn of(self, member: &str) -> String {
        match self {
            Self::Schema => member.to_owned(),
            Self::Lower => names::without_flatc_suffix(member).to_lowercase(),
        }
    }
}
