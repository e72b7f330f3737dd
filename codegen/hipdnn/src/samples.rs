//! The combinations of tensors and values that the generated tests run.
//!
//! Each optional is tried alone and each field gets its own value, so that two fields cannot be
//! confused without a test noticing.

use crate::expr::Formula;
use crate::expr::eval::Scope;
use crate::model::{Constraint, Element, Field, ModeRule, Op, Scenario, Type, Value};

/// Which tensors are present, and each field's value, in one test.
/// The lists run parallel to the op's.
#[derive(Clone, Debug, PartialEq)]
pub struct Sample {
    pub tensors: Vec<bool>,
    pub arrays: Vec<bool>,
    pub values: Vec<Option<Value>>,
}

/// Why a sample does not make a valid graph.
pub struct Refusal<'a> {
    pub formula: &'a Formula,
    /// `None` for a check that is simply false.
    pub reason: Option<String>,
}

impl Sample {
    /// Only what the descriptor requires, with a distinct value in every field.
    pub(crate) fn for_descriptor(op: &Op) -> Self {
        let value =
            |(index, field): (usize, &Field)| (!field.optional).then(|| distinct(index, field));
        Self {
            tensors: op.tensors.iter().map(|tensor| tensor.required).collect(),
            arrays: op.arrays.iter().map(|array| array.required).collect(),
            values: op.fields.iter().enumerate().map(value).collect(),
        }
        .obeying(op)
    }

    /// Only what the node requires, with the values that the config gives for a valid graph.
    pub(crate) fn for_graph(op: &Op) -> Self {
        let mut sample = Self::for_descriptor(op);
        for (index, field) in op.fields.iter().enumerate().filter(|(_, field)| !field.optional) {
            sample.values[index] = Some(for_graph(index, field));
        }
        sample.obeying(op).demanded(op)
    }

    pub(crate) fn of_scenario(op: &Op, scenario: &Scenario) -> Self {
        let mut sample = Self::for_graph(op);
        if let Some((field, _)) = op.mode() {
            sample.values[field] = Some(Value::Member(scenario.member));
        }
        sample = sample.obeying(op);
        for (index, present) in sample.tensors.iter_mut().enumerate() {
            *present |= scenario.provided.contains(&index);
        }
        for (field, value) in &scenario.scalars {
            sample.values[*field] = Some(value.clone());
        }
        sample.demanded(op)
    }

    fn demanded(mut self, op: &Op) -> Self {
        for (present, tensor) in self.tensors.iter_mut().zip(&op.tensors) {
            *present |= tensor.port.required;
        }
        self
    }

    pub fn rule<'a>(&self, op: &'a Op) -> Option<&'a ModeRule> {
        let mode = &self.values[op.mode()?.0];
        op.rules.iter().find(|rule| *mode == Some(Value::Member(rule.member)))
    }

    /// With the tensors and scalars that its mode's rule asks for.
    fn obeying(mut self, op: &Op) -> Self {
        let Some(rule) = self.rule(op) else { return self };
        for &tensor in rule.tensors.iter() {
            self.tensors[tensor] = true;
        }
        for &index in rule.scalars.iter().filter(|&&index| !op.fields[index].optional) {
            let field = &op.fields[index];
            let wished = [Some(for_graph(index, field)), self.values[index].clone()];
            let limits = rule.constraints.iter().find(|constraint| constraint.field == index);
            let stated =
                limits.into_iter().flat_map(|limit| [limit.equals.clone(), limit.minimum.clone()]);
            let mut candidates =
                wished.into_iter().chain(stated).chain([field.stored_default.clone()]);
            let allowed = candidates.find(|candidate| {
                limits.is_none_or(|limits| allows(op, limits, candidate.as_ref()))
            });
            self.values[index] = allowed.flatten().or(self.values[index].take());
        }
        self.lowered(op)
    }

    /// What is left once the packer has dropped all that the mode does not use.
    pub(crate) fn lowered(&self, op: &Op) -> Self {
        let mut kept = self.clone();
        let Some(rule) = self.rule(op) else { return kept };
        for (index, tensor) in op.tensors.iter().enumerate() {
            kept.tensors[index] &= tensor.required || rule.tensors.contains(&index);
        }
        for (index, field) in op.fields.iter().enumerate() {
            if op.is_ruled(index) && !rule.scalars.contains(&index) {
                kept.values[index] = field.stored_default.clone();
            }
        }
        kept
    }

    /// Named variations on this sample: itself, each single change, and everything at once.
    fn varied(&self, op: &Op, value_of: fn(usize, &Field) -> Value) -> Vec<(String, Self)> {
        let mut all = vec![("required only".to_owned(), self.clone())];
        let mut vary = |name: String, change: &dyn Fn(&mut Self)| {
            let mut sample = self.clone();
            change(&mut sample);
            all.push((name, sample.obeying(op)));
        };
        for (index, tensor) in op.tensors.iter().enumerate() {
            vary(format!("with {}", tensor.name), &|sample| sample.tensors[index] = true);
        }
        for (index, array) in op.arrays.iter().enumerate() {
            vary(format!("with {}", array.name), &|sample| sample.arrays[index] = true);
        }
        for (index, field) in op.fields.iter().enumerate() {
            let values = match &field.ty {
                Type::Bool => vec![Value::Bool(false), Value::Bool(true)],
                Type::Enum(enumeration) => {
                    (0..enumeration.members.len()).map(Value::Member).collect()
                }
                _ => vec![value_of(index, field), distinct(index, field)],
            };
            for value in values {
                let name = match value {
                    Value::Text(_) => format!("with {}", field.name),
                    _ => format!("{} = {}", field.name, field.plain_literal(&value)),
                };
                vary(name, &|sample| sample.values[index] = Some(value.clone()));
            }
        }
        vary("everything".to_owned(), &|sample| {
            sample.tensors.fill(true);
            sample.arrays.fill(true);
            for (index, field) in op.fields.iter().enumerate() {
                let flag = matches!(field.ty, Type::Bool).then_some(Value::Bool(true));
                sample.values[index] = flag.or_else(|| Some(value_of(index, field)));
            }
        });
        let mut unique: Vec<(String, Self)> = Vec::new();
        for (name, sample) in all {
            if unique.iter().all(|(_, seen)| *seen != sample) {
                unique.push((name, sample));
            }
        }
        unique
    }

    /// Every tensor's dims once the node has validated this sample and inferred its outputs.
    pub fn validate<'a>(&self, op: &'a Op) -> Result<Vec<Vec<i64>>, Refusal<'a>> {
        let mut dims: Vec<_> = op.tensors.iter().map(|tensor| tensor.test.dims.clone()).collect();
        let check = |dims: &[Vec<i64>], late: bool| {
            let mut checks = op.shapes.checks.iter().filter(|check| check.reads_output(op) == late);
            checks.try_for_each(|formula| match (Scope { op, sample: self, dims }).holds(formula) {
                Ok(true) => Ok(()),
                result => Err(Refusal { formula, reason: result.err() }),
            })
        };
        check(&dims, false)?;
        for rule in op.shapes.outputs.iter().filter(|rule| self.tensors[rule.tensor]) {
            let Some(formula) = &rule.dims else { continue };
            let inferred =
                Scope { op, sample: self, dims: &dims }.dims_of(formula).and_then(|extents| {
                    let is_shape = extents.iter().min().is_some_and(|&least| least > 0);
                    if is_shape {
                        Ok(extents)
                    } else {
                        Err(format!("{extents:?} are not positive dims"))
                    }
                });
            dims[rule.tensor] = inferred.map_err(|why| Refusal { formula, reason: Some(why) })?;
        }
        check(&dims, true).and(Ok(dims))
    }
}

/// What the descriptor must accept.
pub(crate) fn descriptor_samples(op: &Op) -> Vec<(String, Sample)> {
    Sample::for_descriptor(op).varied(op, distinct)
}

/// What a caller might give the node, valid or not.
pub(crate) fn graph_samples(op: &Op) -> Vec<(String, Sample)> {
    let varied = Sample::for_graph(op).varied(op, for_graph);
    let scenarios = op
        .scenarios
        .iter()
        .map(|scenario| (scenario.name.to_string(), Sample::of_scenario(op, scenario)));
    varied.into_iter().map(|(name, sample)| (name, sample.demanded(op))).chain(scenarios).collect()
}

/// The valid sample with the most tensors, and the dims of each.
pub(crate) fn fullest_graph(op: &Op) -> (Vec<Vec<i64>>, Sample) {
    let samples = graph_samples(op).into_iter();
    let valid = samples.filter_map(|(_, sample)| Some((sample.validate(op).ok()?, sample)));
    let fullness = |sample: &Sample| {
        sample.tensors.iter().chain(&sample.arrays).filter(|is_present| **is_present).count()
    };
    valid.max_by_key(|(_, sample)| fullness(sample)).expect("a checked op has a valid sample")
}

/// The strides of a packed row-major tensor.
pub(crate) fn row_major(dims: &[i64]) -> Vec<i64> {
    let product =
        |inner: &[i64]| inner.iter().fold(1_i64, |all, extent| all.saturating_mul(*extent));
    (1..=dims.len()).map(|from| product(&dims[from..])).collect()
}

/// Whether a value is within a constraint.
pub fn allows(op: &Op, limits: &Constraint, value: Option<&Value>) -> bool {
    let Some(value) = value.and_then(Value::as_number) else { return false };
    let bound = |limit: &Option<Value>| limit.as_ref().and_then(Value::as_number);
    let extent = |(tensor, dimension): (usize, usize)| op.tensors[tensor].test.dims.get(dimension);
    bound(&limits.equals).is_none_or(|only| value == only)
        && bound(&limits.minimum).is_none_or(|least| value >= least)
        && limits.maximum.is_none_or(|at| extent(at).is_some_and(|&most| value <= most as f64))
}

fn for_graph(index: usize, field: &Field) -> Value {
    field.graph_value.clone().unwrap_or_else(|| distinct(index, field))
}

/// The config's test value, or else one that no other field has.
pub fn distinct(index: usize, field: &Field) -> Value {
    let number = 2 * index as i64 + 2;
    field.test_value.clone().unwrap_or_else(|| match field.ty {
        // A zero would end a string, and 255 does not fit in a signed byte.
        Type::Vector(Element::Byte) => Value::List(vec![number % 255, 0, 255]),
        Type::Vector(Element::Int32 | Element::Int64) => Value::List(vec![number, number + 1]),
        Type::Vector(Element::Float) => Value::Floats(vec![number as f64 + 0.5, 0.25]),
        Type::Vector(Element::Double) => Value::Floats(vec![number as f64 + 0.1, 0.25]),
        Type::Text => Value::Text(format!("text {number}")),
        Type::Float => Value::Float(number as f64 + 0.5),
        // No `float` holds a tenth exactly.
        Type::Double => Value::Float(number as f64 + 0.1),
        Type::Int32 | Type::Int64 => Value::Int(number),
        Type::Bool => field.default.clone().unwrap_or(Value::Bool(true)),
        Type::DataType => Value::DataType(["BFLOAT16", "DOUBLE", "INT32"][index % 3].to_owned()),
        Type::Enum(_) => Value::Member(0),
    })
}

/// Values of the field's type, of which at least two differ unless it has only one.
pub(crate) fn candidates(index: usize, field: &Field) -> Vec<Value> {
    let mut values = vec![distinct(index, field)];
    values.extend(match &field.ty {
        Type::Bool => vec![Value::Bool(true), Value::Bool(false)],
        Type::Float | Type::Double => vec![Value::Float(0.25), Value::Float(0.75)],
        Type::Int32 | Type::Int64 => vec![Value::Int(1), Value::Int(2)],
        Type::Vector(Element::Float | Element::Double) => {
            vec![Value::Floats(vec![0.25]), Value::Floats(vec![0.75])]
        }
        Type::Vector(_) => vec![Value::List(vec![1]), Value::List(vec![2])],
        Type::Text => ["one", "other"].map(|text| Value::Text(text.to_owned())).into(),
        Type::DataType => ["FLOAT", "HALF"].map(|name| Value::DataType(name.to_owned())).into(),
        Type::Enum(enumeration) => (0..enumeration.members.len()).map(Value::Member).collect(),
    });
    values
}
