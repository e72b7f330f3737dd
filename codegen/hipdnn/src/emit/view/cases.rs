//! The cases of the generated tests of a descriptor, an attributes class and a node.

use super::field::FieldView;
use super::node::NodeView;
use super::tensor::{ArrayView, TensorView};
use super::test_data::{Fixture, Variant, Variants};
use crate::model::{Constraint, Element, Field, Op, Reference, Type, Value};
use crate::samples::{Sample, candidates, descriptor_samples, fullest_graph};
use crate::spell::braced;

/// The ways of making `finalize()` fail.
pub struct DescriptorCases<'a> {
    /// The attributes that it cannot do without.
    pub essential_constants: Vec<&'a str>,
    /// An attribute that takes a tensor.
    pub tensor_constant: Option<&'a str>,
    pub wrong_types: Vec<WrongType<'a>>,
    /// Each way of breaking each mode rule.
    pub broken: Vec<Variant>,
}

/// A tensor with a data type that the op refuses for it.
pub struct WrongType<'a> {
    pub tensor: TensorView<'a>,
    pub fixture: Fixture<'a>,
    pub data_type: &'static str,
}

impl<'a> DescriptorCases<'a> {
    pub fn new(op: &'a Op) -> Self {
        let mut wrong_types = Vec::new();
        for tensor in &op.tensors {
            let Some(expected) = tensor.expected_type.as_deref() else { continue };
            wrong_types.push(WrongType {
                tensor: TensorView::new(op, tensor),
                fixture: Fixture::new(op, tensor),
                data_type: if expected == "FLOAT" { "HALF" } else { "FLOAT" },
            });
        }
        let plain = op.tensors.iter().map(|tensor| &*tensor.constant);
        Self {
            tensor_constant: plain
                .chain(op.arrays.iter().map(|array| &*array.constant.name))
                .next(),
            essential_constants: essential_constants(op),
            wrong_types,
            broken: Variants::new(op, &Sample::for_descriptor(op), broken_samples(op)).all,
        }
    }
}

fn essential_constants(op: &Op) -> Vec<&str> {
    let is_essential = |field: &&Field| match &field.ty {
        _ if field.optional => false,
        Type::Vector(_) | Type::Text => true,
        Type::Enum(enumeration) => {
            enumeration.refused.is_some()
                && enumeration.is_complete
                && field.stored_default.is_none()
        }
        _ => false,
    };
    let tensors = op.tensors.iter().filter(|tensor| tensor.required);
    let fields = op.fields.iter().filter(is_essential).map(|field| &field.constant);
    let arrays = op.arrays.iter().filter(|array| array.required).map(|array| &array.constant);
    let others = fields.chain(arrays).chain(&op.compute).map(|constant| &*constant.name);
    tensors.map(|tensor| &*tensor.constant).chain(others).collect()
}

fn broken_samples(op: &Op) -> Vec<(String, Sample)> {
    let Some((_, modes)) = op.mode() else { return Vec::new() };
    let valid = descriptor_samples(op);
    let mut broken = Vec::new();
    for rule in &op.rules {
        let follows =
            |sample: &&Sample| sample.rule(op).is_some_and(|own| own.member == rule.member);
        let Some(sample) = valid.iter().map(|(_, sample)| sample).find(follows) else { continue };
        let mode = &modes.members[rule.member].frontend;
        for (position, tensor) in op.tensors.iter().enumerate() {
            if tensor.required {
                continue;
            }
            let mut sample = sample.clone();
            sample.tensors[position] = !sample.tensors[position];
            let word = if sample.tensors[position] { "with" } else { "without" };
            broken.push((format!("{mode} {word} {}", tensor.name), sample));
        }
        for constraint in &rule.constraints {
            let field = &op.fields[constraint.field];
            for number in numbers_beyond(op, constraint) {
                let mut sample = sample.clone();
                sample.values[constraint.field] = Some(match field.ty {
                    Type::Float | Type::Double => Value::Float(number),
                    _ => Value::Int(number as i64),
                });
                broken.push((format!("{mode} with {} = {number}", field.name), sample));
            }
        }
    }
    broken
}

/// A number just outside each limit.
fn numbers_beyond(op: &Op, constraint: &Constraint) -> impl Iterator<Item = f64> {
    let number = |limit: &Option<Value>| limit.as_ref().and_then(Value::as_number);
    let most = constraint.maximum.and_then(|(tensor, axis)| op.tensors[tensor].test.dims.get(axis));
    let beyond = [
        number(&constraint.equals).map(|only| only + 1.0),
        number(&constraint.minimum).map(|least| least - 1.0),
        most.map(|&most| most as f64 + 1.0),
    ];
    beyond.into_iter().flatten()
}

/// A field, and a value for it in the frontend.
pub struct Setting<'a> {
    pub field: FieldView<'a>,
    pub value: String,
}

impl<'a> Setting<'a> {
    fn new(field: &'a Field, value: &Value) -> Self {
        Self { field: FieldView::new(field), value: field.frontend_literal(value) }
    }
}

/// Each field, with a value that it does not start with.
pub fn changed_values(op: &Op) -> Vec<Setting<'_>> {
    let mut changed = Vec::new();
    for (position, field) in op.fields.iter().enumerate() {
        let is_new = |value: &&Value| Some(field.frontend_literal(value)) != field.initial();
        if let Some(value) = candidates(position, field).iter().find(is_new) {
            changed.push(Setting::new(field, value));
        }
    }
    changed
}

/// The fullest sample that makes a valid graph.
pub struct Example<'a> {
    pub tensors: Vec<TensorView<'a>>,
    pub arrays: Vec<ArrayView<'a>>,
    pub settings: Vec<Setting<'a>>,
    pub input_count: usize,
    pub output_count: usize,
    pub sized_inputs: Vec<TensorView<'a>>,
    pub outputs: Vec<ExampleOutput<'a>>,
    /// Settings, each of which makes the node refuse the example.
    pub invalid_settings: Vec<Setting<'a>>,
}

/// An output of the example.
pub struct ExampleOutput<'a> {
    pub tensor: TensorView<'a>,
    pub dims: String,
    pub is_inferred: bool,
    pub is_binding: bool,
    /// The input of the example whose layout it takes, if their dims are the same.
    pub twin: Option<TensorView<'a>>,
}

impl<'a> Example<'a> {
    pub fn new(op: &'a Op) -> Self {
        let (dims, sample) = fullest_graph(op);
        let tensors = TensorView::all(op, present(&op.tensors, &sample.tensors));
        let arrays = ArrayView::all(present(&op.arrays, &sample.arrays));
        let count = |is_output: bool| {
            let lists = arrays.iter().filter(|array| array.is_output == is_output);
            tensors.iter().filter(|tensor| tensor.port.is_output == is_output).count()
                + lists.map(|array| array.test_uids.len()).sum::<usize>()
        };
        let values = op.fields.iter().zip(&sample.values);
        let settings =
            values.filter_map(|(field, value)| Some(Setting::new(field, value.as_ref()?)));
        let rules = op.shapes.outputs.iter().filter(|rule| sample.tensors[rule.tensor]);
        let outputs = rules.map(|rule| ExampleOutput {
            tensor: TensorView::new(op, &op.tensors[rule.tensor]),
            dims: braced(&dims[rule.tensor]),
            is_inferred: rule.dims.is_some(),
            is_binding: rule.is_binding,
            twin: match rule.layout {
                Reference::Tensor(input)
                    if rule.dims.is_some()
                        && sample.tensors[input]
                        && dims[input] == dims[rule.tensor] =>
                {
                    Some(TensorView::new(op, &op.tensors[input]))
                }
                _ => None,
            },
        });
        Self {
            input_count: count(false),
            output_count: count(true),
            settings: settings.collect(),
            sized_inputs: NodeView::new(op).sized_inputs,
            outputs: outputs.collect(),
            invalid_settings: invalid_settings(op, &sample),
            tensors,
            arrays,
        }
    }
}

fn invalid_settings<'a>(op: &'a Op, sample: &Sample) -> Vec<Setting<'a>> {
    let mut invalid = Vec::new();
    for (position, field) in op.fields.iter().enumerate() {
        let extremes = match &field.ty {
            Type::Int32 | Type::Int64 => vec![Value::Int(-1), Value::Int(1009)],
            Type::Float | Type::Double => vec![Value::Float(-1.0)],
            Type::Vector(Element::Int32 | Element::Int64) => {
                vec![Value::List(vec![0, 0]), Value::List(vec![1009; 7])]
            }
            Type::Bool => vec![Value::Bool(false), Value::Bool(true)],
            Type::Vector(_) | Type::Text | Type::DataType | Type::Enum(_) => Vec::new(),
        };
        for value in extremes {
            let mut changed = sample.clone();
            changed.values[position] = Some(value.clone());
            if changed.validate(op).is_err() {
                invalid.push(Setting::new(field, &value));
            }
        }
    }
    invalid
}

fn present<'a, T>(items: &'a [T], flags: &[bool]) -> Vec<&'a T> {
    items.iter().zip(flags).filter_map(|(item, is_present)| is_present.then_some(item)).collect()
}
