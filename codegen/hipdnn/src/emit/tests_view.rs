//! The data of the generated tests, as C++.

use rocsmith_base::text::listed;

use super::spell::{braced, int};
use crate::model::*;
use crate::samples::{Sample, descriptor_samples, distinct, graph_samples};

/// A member of the native struct, and its value.
pub type Assignment = (String, String);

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
    /// A map from UID to dims, for the outputs that the node infers.
    pub inferred: String,
}

/// A tensor of the tests, as C++ expressions.
pub struct Fixture<'a> {
    pub uid: String,
    pub dims: String,
    pub strides: String,
    pub data_type: &'a str,
    /// Whether the node works out its dims.
    pub is_inferred: bool,
}

/// The fullest sample that makes a valid graph.
pub struct Example<'a> {
    pub tensors: Vec<&'a Tensor>,
    pub arrays: Vec<&'a TensorArray>,
    pub settings: Vec<String>,
    /// The outputs, each with its rule and its dims.
    pub outputs: Vec<(&'a Tensor, &'a OutputRule, String)>,
    /// Statements, each of which makes the node refuse the example.
    pub invalid_settings: Vec<String>,
}

impl Op {
    pub fn fixture<'a>(&self, tensor: &'a Tensor) -> Fixture<'a> {
        let list = |what, values: &[i64]| match tensor.test.is_configured {
            true => format!("toVec({})", self.test_constant(tensor, what)),
            false => braced(values),
        };
        let mut rules = self.shapes.outputs.iter().filter(|_| self.frontend.generate_node);
        Fixture {
            uid: self.test_constant(tensor, "UID"),
            dims: list("DIMS", &tensor.test.dims),
            strides: list("STRIDES", &tensor.test.strides),
            data_type: &tensor.test.data_type,
            is_inferred: rules
                .any(|rule| rule.dims.is_some() && self.tensors[rule.tensor].name == tensor.name),
        }
    }

    /// The elements of arrays take the shape of the reference input.
    pub(crate) fn fixtures(&self) -> Vec<Fixture<'_>> {
        let like = &self.tensors[self.shapes.reference];
        let elements = self.arrays.iter().flat_map(|array| &array.test_uids);
        let elements = elements.map(|uid| Fixture { uid: int(uid.value), ..self.fixture(like) });
        self.tensors.iter().map(|tensor| self.fixture(tensor)).chain(elements).collect()
    }

    /// Each constant of the op's own header that is not about a tensor.
    pub(crate) fn vector_constants(&self) -> Vec<(String, &[i64])> {
        let mut constants: Vec<(String, &[i64])> = Vec::new();
        for field in &self.fields {
            let Some(Value::List(values)) = &field.graph_value else { continue };
            let name = self.vector_constant(field);
            if constants.iter().all(|(known, _)| *known != name) {
                constants.push((name, values));
            }
        }
        constants
    }

    fn vector_constant(&self, field: &Field) -> String {
        let usual = || format!("{}{}", self.constant_prefix, field.name.to_uppercase());
        field.test_constant.as_ref().map_or_else(usual, |name| name.to_string())
    }

    pub(crate) fn native_members(&self) -> Vec<String> {
        self.fbs_fields().map(|name| crate::names::native(name)).collect()
    }

    pub(crate) fn braced(&self, values: &[i64]) -> String {
        braced(values)
    }

    /// The data types that the samples hold.
    pub(crate) fn sample_data_types(&self) -> std::collections::BTreeSet<String> {
        let values = self
            .fields
            .iter()
            .enumerate()
            .flat_map(|(index, it)| [Some(distinct(index, it)), it.graph_value.clone()]);
        let name = |value| if let Value::DataType(name) = value { Some(name) } else { None };
        values.flatten().filter_map(name).collect()
    }

    /// For the attributes test: each field, and a value that it does not start with.
    pub(crate) fn changed_values(&self) -> Vec<(&Field, String)> {
        let changed = |(index, field): (usize, &Field)| {
            let mut candidates = vec![distinct(index, field)];
            candidates.extend(match &field.ty {
                Type::Bool => vec![Value::Bool(true), Value::Bool(false)],
                Type::Float => vec![Value::Float(0.25)],
                Type::Enum(it) => (0..it.members.len()).map(Value::Member).collect(),
                _ => vec![Value::Int(1), Value::Int(2)],
            });
            let mut literals = candidates.iter().map(|value| field.frontend_literal(value));
            literals.find(|literal| Some(literal) != field.initial().as_ref())
        };
        self.fields.iter().enumerate().filter_map(|it| Some((it.1, changed(it)?))).collect()
    }

    /// The attributes without which `finalize()` fails.
    pub(crate) fn essential_constants(&self) -> Vec<&str> {
        let is_essential = |field: &&Field| match &field.ty {
            Type::Vector => !field.optional,
            Type::Enum(it) => {
                it.refused.is_some() && it.is_complete && field.stored_default.is_none()
            }
            _ => false,
        };
        let fields = self.fields.iter().filter(is_essential).map(|field| &field.constant);
        let arrays = self.arrays.iter().filter(|array| array.required).map(|array| &array.constant);
        let tensors = self.tensors.iter().filter(|tensor| tensor.required).map(|it| &*it.constant);
        tensors.chain(fields.chain(arrays).chain(&self.compute).map(|it| &*it.name)).collect()
    }

    fn assignments(&self, sample: &Sample) -> Vec<Assignment> {
        let absent = || "{}".to_owned();
        let tensors = self.tensors.iter().zip(&sample.tensors).map(|(it, present)| {
            (it.native(), if *present { self.test_constant(it, "UID") } else { absent() })
        });
        let arrays = self.arrays.iter().zip(&sample.arrays).map(|(it, present)| {
            (it.native(), if *present { it.test_uid_list() } else { absent() })
        });
        let fields = self.fields.iter().zip(&sample.values).map(|(it, value)| {
            let is_named = matches!(value, Some(Value::List(_))) && *value == it.graph_value;
            match is_named && self.shared_constants.is_none() {
                true => (it.native(), format!("toVec({})", self.vector_constant(it))),
                false => (it.native(), it.stored_literal(value.as_ref())),
            }
        });
        tensors.chain(arrays).chain(fields).collect()
    }

    fn variants(&self, base: &Sample, samples: Vec<(String, Sample)>) -> Variants {
        let mut assigned = self.assignments(base);
        let variant = |(name, sample): (String, Sample)| {
            let given = self.assignments(&sample);
            let dims = sample.validate(self).unwrap_or_default();
            let tensors = self.tensors.iter().zip(&sample.tensors).zip(&dims);
            let inferred =
                tensors.filter(|((it, present), _)| **present && self.fixture(it).is_inferred);
            let inferred = inferred
                .map(|((it, _), dims)| format!("{{{}, {}}}", self.fixture(it).uid, braced(dims)));
            Variant {
                name,
                changes: changes(&assigned, &given),
                dropped: match sample.rule(self) {
                    Some(_) => changes(&given, &self.assignments(&sample.lowered(self))),
                    None => Vec::new(),
                },
                inferred: format!("{{{}}}", listed(inferred)),
            }
        };
        let all = samples.into_iter().map(variant).collect();
        assigned.retain(|(_, value)| value != "{}");
        Variants { base: assigned, all }
    }

    pub(crate) fn descriptor_variants(&self) -> Variants {
        self.variants(&Sample::for_descriptor(self), descriptor_samples(self))
    }

    pub(crate) fn graph_variants(&self) -> Variants {
        let mut samples = graph_samples(self);
        samples.retain(|(_, sample)| sample.validate(self).is_ok());
        self.variants(&Sample::for_graph(self), samples)
    }

    /// Each way of breaking each mode rule.
    pub(crate) fn broken_variants(&self) -> Vec<Variant> {
        let (valid, mut broken) = (descriptor_samples(self), Vec::new());
        for rule in &self.rules {
            let follows =
                |it: &&(String, Sample)| it.1.rule(self).is_some_and(|it| it.member == rule.member);
            let Some((_, sample)) = valid.iter().find(follows) else { continue };
            let mut spoil = |what: String, change: &dyn Fn(&mut Sample)| {
                let mut sample = sample.clone();
                change(&mut sample);
                broken.push((format!("{} {what}", self.rule_member(rule).frontend), sample));
            };
            for (index, tensor) in self.tensors.iter().enumerate().filter(|(_, it)| !it.required) {
                let word = if sample.tensors[index] { "without" } else { "with" };
                spoil(format!("{word} {}", tensor.name), &|it| it.tensors[index] ^= true);
            }
            for limits in &rule.constraints {
                let field = &self.fields[limits.field];
                let number = |limit: &Option<Value>| limit.as_ref().and_then(Value::as_number);
                let most =
                    limits.maximum.and_then(|(at, axis)| self.tensors[at].test.dims.get(axis));
                let beyond = [
                    number(&limits.equals).map(|only| only + 1.0),
                    number(&limits.minimum).map(|least| least - 1.0),
                    most.map(|&most| most as f64 + 1.0),
                ];
                for number in beyond.into_iter().flatten() {
                    let is_float = matches!(field.ty, Type::Float);
                    let value =
                        if is_float { Value::Float(number) } else { Value::Int(number as i64) };
                    spoil(format!("with {} = {number}", field.name), &|it| {
                        it.values[limits.field] = Some(value.clone())
                    });
                }
            }
        }
        self.variants(&Sample::for_descriptor(self), broken).all
    }

    pub fn example(&self) -> Example<'_> {
        let valid = graph_samples(self)
            .into_iter()
            .filter_map(|(_, it)| Some((it.validate(self).ok()?, it)));
        let fullness =
            |it: &Sample| it.tensors.iter().chain(&it.arrays).filter(|present| **present).count();
        let (dims, sample) =
            valid.max_by_key(|(_, it)| fullness(it)).expect("a checked op has a valid sample");

        let set = |field: &Field, value: &Value| field.access.assign(field.frontend_literal(value));
        let mut invalid_settings = Vec::new();
        for (index, field) in self.fields.iter().enumerate() {
            let wild = match &field.ty {
                Type::Int32 | Type::Int64 => vec![Value::Int(-1), Value::Int(1009)],
                Type::Float => vec![Value::Float(-1.0)],
                Type::Vector => vec![Value::List(vec![0, 0]), Value::List(vec![1009; 7])],
                Type::Bool => vec![Value::Bool(false), Value::Bool(true)],
                Type::DataType | Type::Enum(_) => Vec::new(),
            };
            for value in wild {
                let mut spoilt = sample.clone();
                spoilt.values[index] = Some(value.clone());
                if spoilt.validate(self).is_err() {
                    invalid_settings.push(set(field, &value));
                }
            }
        }
        let rules = self.shapes.outputs.iter().filter(|rule| sample.tensors[rule.tensor]);
        Example {
            tensors: present(&self.tensors, &sample.tensors),
            arrays: present(&self.arrays, &sample.arrays),
            settings: self
                .fields
                .iter()
                .zip(&sample.values)
                .filter_map(|(it, value)| Some(set(it, value.as_ref()?)))
                .collect(),
            outputs: rules
                .map(|it| (&self.tensors[it.tensor], it, braced(&dims[it.tensor])))
                .collect(),
            invalid_settings,
        }
    }

    /// For the work model's test: the example graph's struct, and its tensors with their dims.
    pub(crate) fn work_case(&self) -> (Vec<Assignment>, Vec<(i64, String)>) {
        let sample = Sample::for_graph(self);
        let tensors: Vec<&Tensor> = self.tensors.iter().filter(|tensor| tensor.required).collect();
        let uids = tensors.iter().map(|it| (it.native(), int(it.test.uid.value)));
        let values = self.fields.iter().zip(&sample.values).filter_map(|(it, value)| {
            Some((it.native(), it.stored_literal(Some(value.as_ref()?)).replace("sdk::", "")))
        });
        let dims = tensors.iter().map(|it| (it.test.uid.value, braced(&it.test.dims)));
        (uids.chain(values).collect(), dims.collect())
    }
}

impl Example<'_> {
    pub(crate) fn tensor_count(&self, outputs: bool) -> usize {
        let lists = self.arrays.iter().filter(|array| array.is_output == outputs);
        self.tensors.iter().filter(|tensor| tensor.port.is_output == outputs).count()
            + lists.map(|array| array.test_uids.len()).sum::<usize>()
    }
}

impl TensorArray {
    pub(crate) fn test_tensors(&self) -> String {
        format!(
            "{{{}}}",
            listed(self.test_uids.iter().map(|uid| format!("makeTensor({})", uid.value)))
        )
    }

    fn test_uid_list(&self) -> String {
        braced(&self.test_uids.iter().map(|uid| uid.value).collect::<Vec<_>>())
    }
}

fn changes(from: &[Assignment], to: &[Assignment]) -> Vec<Assignment> {
    from.iter().zip(to).filter(|(old, new)| old != new).map(|(_, new)| new.clone()).collect()
}

fn present<'a, T>(items: &'a [T], flags: &[bool]) -> Vec<&'a T> {
    items.iter().zip(flags).filter_map(|(item, present)| present.then_some(item)).collect()
}
