//! What all of an op's generated tests share: its tensors, and variations on its values.

use std::collections::BTreeMap;

use super::node::MethodView;
use crate::model::{ELEMENT_DIMS, Element, Field, Op, Tensor, Type, Value};
use crate::names::{c_data_type, native};
use crate::samples::{Sample, descriptor_samples, distinct, graph_samples, row_major};
use crate::spell::{braced, int};

/// The tensors and names that every test of an op uses.
pub struct TestData<'a> {
    pub constants_header: String,
    /// The op's tensors, and then the elements of its arrays.
    pub fixtures: Vec<Fixture<'a>>,
    /// The members of the native struct that the config accounts for.
    pub native_members: Vec<String>,
    /// The data types that the samples hold, each with its constant in the C API.
    pub data_types: BTreeMap<String, String>,
    pub method: MethodView<'a>,
}

/// A tensor of the tests, as C++ expressions.
pub struct Fixture<'a> {
    pub uid: String,
    pub dims: String,
    pub strides: String,
    pub data_type: &'a str,
    pub c_data_type: String,
    /// Whether the node works out its dims.
    pub is_inferred: bool,
}

impl<'a> TestData<'a> {
    pub fn new(op: &'a Op) -> Self {
        let mut fixtures: Vec<_> = op.tensors.iter().map(|each| Fixture::new(op, each)).collect();
        for uid in op.arrays.iter().flat_map(|array| &array.test_uids) {
            fixtures.push(Fixture::of_element(op, uid.value));
        }
        let mut data_types = BTreeMap::new();
        for (position, field) in op.fields.iter().enumerate() {
            for value in [Some(distinct(position, field)), field.graph_value.clone()] {
                if let Some(Value::DataType(name)) = value {
                    data_types.insert(name.clone(), c_data_type(&name));
                }
            }
        }
        Self {
            constants_header: op.constants_header(),
            fixtures,
            native_members: op.fbs_fields().map(|name| native(name)).collect(),
            data_types,
            method: MethodView::new(op),
        }
    }
}

impl<'a> Fixture<'a> {
    /// A tensor of a list.
    fn of_element(op: &'a Op, uid: i64) -> Self {
        match op.model_of_elements() {
            Some(model) => Self { uid: int(uid), ..Self::new(op, model) },
            None => Self {
                uid: int(uid),
                dims: braced(&ELEMENT_DIMS),
                strides: braced(&row_major(&ELEMENT_DIMS)),
                data_type: "FLOAT",
                c_data_type: c_data_type("FLOAT"),
                is_inferred: false,
            },
        }
    }

    pub(super) fn new(op: &Op, tensor: &'a Tensor) -> Self {
        let list = |what, values: &[i64]| {
            if tensor.test.is_configured {
                format!("hipdnn_tests::toVec({})", op.test_constant(tensor, what))
            } else {
                braced(values)
            }
        };
        let mut inferred = op.shapes.outputs.iter().filter(|rule| rule.dims.is_some());
        Self {
            uid: op.test_constant(tensor, "UID"),
            dims: list("DIMS", &tensor.test.dims),
            strides: list("STRIDES", &tensor.test.strides),
            data_type: &tensor.test.data_type,
            c_data_type: c_data_type(&tensor.test.data_type),
            is_inferred: op.frontend.generate_node
                && inferred.any(|rule| op.tensors[rule.tensor].name == tensor.name),
        }
    }
}

/// The header of an op's test constants.
pub struct ConstantsView {
    pub tensors: Vec<TensorConstants>,
    pub vectors: Vec<ArrayConstant>,
}

/// The constants of one tensor.
pub struct TensorConstants {
    pub uid_name: String,
    pub uid: i64,
    /// Its dims and strides, if the config gives them.
    pub shape: Vec<ArrayConstant>,
}

/// A named `std::array`.
pub struct ArrayConstant {
    pub name: String,
    pub length: usize,
    pub values: String,
}

impl ConstantsView {
    pub fn new(op: &Op) -> Self {
        let array = |name: String, values: &[i64]| ArrayConstant {
            name,
            length: values.len(),
            values: braced(values),
        };
        let mut tensors = Vec::new();
        for tensor in &op.tensors {
            let mut shape = Vec::new();
            if tensor.test.is_configured {
                shape.push(array(op.test_constant(tensor, "DIMS"), &tensor.test.dims));
                shape.push(array(op.test_constant(tensor, "STRIDES"), &tensor.test.strides));
            }
            let uid_name = op.test_constant(tensor, "UID");
            tensors.push(TensorConstants { uid_name, uid: tensor.test.uid.value, shape });
        }
        let mut vectors: Vec<ArrayConstant> = Vec::new();
        for field in op.fields.iter().filter(|field| has_constant(field)) {
            let Some(Value::List(values)) = &field.graph_value else { continue };
            let name = vector_constant(op, field);
            if vectors.iter().all(|known| known.name != name) {
                vectors.push(array(name, values));
            }
        }
        Self { tensors, vectors }
    }
}

/// The constants header holds arrays of `int64_t` alone.
fn has_constant(field: &Field) -> bool {
    matches!(field.ty, Type::Vector(Element::Int64))
}

fn vector_constant(op: &Op, field: &Field) -> String {
    match &field.test_constant {
        Some(name) => name.to_string(),
        None => format!("{}{}", op.constant_prefix, field.name.to_uppercase()),
    }
}

/// A member of the native struct, and its value.
pub type Assignment = (String, String);

/// The value of a member that is not set.
const ABSENT: &str = "{}";

/// Samples, each written as its differences from a first one.
pub struct Variants {
    pub base: Vec<Assignment>,
    pub all: Vec<Variant>,
}

/// One variation on an op's test graph.
pub struct Variant {
    pub name: String,
    pub changes: Vec<Assignment>,
    /// What the packer changes on the way down.
    pub dropped: Vec<Assignment>,
    /// The UID and dims of each output that the node infers.
    pub inferred: Vec<(String, String)>,
}

impl Variants {
    /// The samples that `finalize()` accepts.
    pub fn of_descriptor(op: &Op) -> Self {
        Self::new(op, &Sample::for_descriptor(op), descriptor_samples(op))
    }

    /// The samples that make a valid graph.
    pub fn of_graph(op: &Op) -> Self {
        let mut samples = graph_samples(op);
        samples.retain(|(_, sample)| sample.validate(op).is_ok());
        Self::new(op, &Sample::for_graph(op), samples)
    }

    pub(super) fn new(op: &Op, base: &Sample, samples: Vec<(String, Sample)>) -> Self {
        let mut base = assignments(op, base);
        let mut all = Vec::new();
        for (name, sample) in samples {
            let given = assignments(op, &sample);
            let dropped = match sample.rule(op) {
                Some(_) => changes(&given, &assignments(op, &sample.lowered(op))),
                None => Vec::new(),
            };
            let inferred = inferred_dims(op, &sample);
            all.push(Variant { name, changes: changes(&base, &given), dropped, inferred });
        }
        base.retain(|(_, value)| value != ABSENT);
        Self { base, all }
    }
}

fn inferred_dims(op: &Op, sample: &Sample) -> Vec<(String, String)> {
    let mut inferred = Vec::new();
    for (position, dims) in sample.validate(op).unwrap_or_default().iter().enumerate() {
        let fixture = Fixture::new(op, &op.tensors[position]);
        if sample.tensors[position] && fixture.is_inferred {
            inferred.push((fixture.uid, braced(dims)));
        }
    }
    inferred
}

fn assignments(op: &Op, sample: &Sample) -> Vec<Assignment> {
    let mut all = Vec::new();
    for (tensor, &is_present) in op.tensors.iter().zip(&sample.tensors) {
        let uid = if is_present { op.test_constant(tensor, "UID") } else { ABSENT.to_owned() };
        all.push((tensor.native(), uid));
    }
    for (array, &is_present) in op.arrays.iter().zip(&sample.arrays) {
        let uids: Vec<_> = array.test_uids.iter().map(|uid| uid.value).collect();
        let uids = if is_present { braced(&uids) } else { ABSENT.to_owned() };
        all.push((native(&array.fbs_field), uids));
    }
    for (field, value) in op.fields.iter().zip(&sample.values) {
        let is_named = has_constant(field) && value.is_some() && *value == field.graph_value;
        let value = if is_named && op.shared_constants.is_none() {
            format!("hipdnn_tests::toVec({})", vector_constant(op, field))
        } else {
            field.stored_literal(value.as_ref())
        };
        all.push((field.native(), value));
    }
    all
}

fn changes(from: &[Assignment], to: &[Assignment]) -> Vec<Assignment> {
    from.iter().zip(to).filter(|(old, new)| old != new).map(|(_, new)| new.clone()).collect()
}
