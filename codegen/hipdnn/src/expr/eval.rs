//! Evaluates a formula on test data, as the generated node will.
//!
//! The generated tests compare the C++ with these results, so each implementation checks the other.

use super::syntax::{Expr, Formula, Kind, Operator};
use super::types::{Operand, Ty};
use crate::model::{Op, Reference, Value};
use crate::samples::Sample;

/// The values that a formula's names have in one sample.
pub struct Scope<'a> {
    pub op: &'a Op,
    pub sample: &'a Sample,
    /// One entry per tensor.
    pub dims: &'a [Vec<i64>],
}

/// The error says why there is no value.
type Evaluated<T> = Result<T, String>;

impl Scope<'_> {
    /// A check holds too where an optional that it assumes is absent.
    pub fn holds(&self, check: &Formula) -> Evaluated<bool> {
        let applies = check.assumed(self.op).into_iter().all(|operand| self.has(operand));
        Ok(!applies || self.is_true(&check.expr)?)
    }

    pub(crate) fn dims_of(&self, formula: &Formula) -> Evaluated<Vec<i64>> {
        self.list(&formula.expr)
    }

    fn has(&self, operand: Operand) -> bool {
        match operand {
            Operand::Tensor(index) => self.sample.tensors[index],
            Operand::Field(index) => self.sample.values[index].is_some(),
            Operand::Array(index) => self.sample.arrays[index],
        }
    }

    fn is_true(&self, expr: &Expr) -> Evaluated<bool> {
        Ok(self.value(expr)? == Value::Bool(true))
    }

    fn list(&self, expr: &Expr) -> Evaluated<Vec<i64>> {
        Ok(match self.value(expr)? {
            Value::List(items) => items,
            Value::Int(only) => vec![only],
            _ => Vec::new(),
        })
    }

    fn value(&self, expr: &Expr) -> Evaluated<Value> {
        let failed = || format!("`{expr}` has no value");
        Ok(match &expr.kind {
            Kind::Int(value) => Value::Int(*value),
            Kind::Float(value) => Value::Float((*value as f32).into()),
            Kind::Name(name) if expr.operand(self.op).is_none() => Value::Bool(name == "true"),
            Kind::Name(_) => self.operand(expr, "").ok_or_else(failed)?,
            Kind::Property(_, property) => self.operand(expr, property).ok_or_else(failed)?,
            Kind::List(items) => Value::List(self.lists(items)?.concat()),
            Kind::Index(list, index) => {
                let list = self.list(list)?;
                Value::Int(list[position(*index, list.len()).ok_or_else(failed)?])
            }
            Kind::Slice(list, from, to) => {
                let list = self.list(list)?;
                let size = list.len() as i64;
                let clamp = |at: i64| (if at < 0 { at + size } else { at }).clamp(0, size) as usize;
                let range = clamp(from.unwrap_or(0))..clamp(to.unwrap_or(size));
                Value::List(list.get(range).unwrap_or_default().to_vec())
            }
            Kind::Call(name, items) if name == "has" => {
                Value::Bool(items[0].operand(self.op).is_some_and(|operand| self.has(operand)))
            }
            Kind::Call(name, items) => call(name, &self.lists(items)?).ok_or_else(failed)?,
            Kind::Unary(Operator::Not, operand) => Value::Bool(!self.is_true(operand)?),
            Kind::Unary(_, operand) => {
                binary(Operator::Minus, Value::Int(0), self.value(operand)?).ok_or_else(failed)?
            }
            Kind::Binary(Operator::And, sides) => {
                Value::Bool(self.is_true(&sides[0])? && self.is_true(&sides[1])?)
            }
            Kind::Binary(Operator::Or, sides) => {
                Value::Bool(self.is_true(&sides[0])? || self.is_true(&sides[1])?)
            }
            Kind::Binary(operator, sides) => match Expr::enum_test(self.op, sides) {
                Some((field, member)) => Value::Bool(
                    (self.sample.values[field] == member.map(Value::Member))
                        == (*operator == Operator::Equal),
                ),
                None => binary(*operator, self.value(&sides[0])?, self.value(&sides[1])?)
                    .ok_or_else(failed)?,
            },
            Kind::Choice(parts) => {
                match self.value(&parts[if self.is_true(&parts[0])? { 1 } else { 2 }])? {
                    Value::Int(value) if expr.ty(self.op) == Ok(Ty::Float) => {
                        Value::Float(value as f64)
                    }
                    value => value,
                }
            }
        })
    }

    fn lists(&self, items: &[Expr]) -> Evaluated<Vec<Vec<i64>>> {
        items.iter().map(|item| self.list(item)).collect()
    }

    fn operand(&self, expr: &Expr, property: &str) -> Option<Value> {
        let operand = expr.operand(self.op)?;
        let list = match operand {
            Operand::Tensor(index) => self.has(operand).then(|| self.dims[index].clone())?,
            Operand::Array(index) if property != "size" => {
                self.has(operand).then(|| self.op.test_dims(Reference::List(index)).to_vec())?
            }
            Operand::Array(index) => {
                vec![0; self.op.arrays[index].test_uids.len() * usize::from(self.has(operand))]
            }
            Operand::Field(index) => match &self.sample.values[index] {
                Some(Value::List(items)) => items.clone(),
                Some(Value::Floats(items)) => vec![0; items.len()],
                Some(Value::Text(text)) => vec![0; text.len()],
                None if !self.op.fields[index].is_scalar() => Vec::new(),
                other => return other.clone(),
            },
        };
        match property {
            "rank" | "size" => Some(Value::Int(list.len() as i64)),
            "numel" => call("product", &[list]),
            _ => Some(Value::List(list)),
        }
    }
}

/// A negative index counts from the end.
pub(super) fn position(index: i64, size: usize) -> Option<usize> {
    let index = if index < 0 { index.checked_add(size as i64)? } else { index };
    usize::try_from(index).ok().filter(|&index| index < size)
}

fn binary(operator: Operator, left: Value, right: Value) -> Option<Value> {
    let order = match (&left, &right) {
        (Value::List(a), Value::List(b)) if operator == Operator::Plus => {
            return Some(Value::List([&a[..], b].concat()));
        }
        (Value::List(a), Value::List(b)) => a.cmp(b),
        (Value::Int(a), Value::Int(b)) => a.cmp(b),
        _ => (left.as_number()? as f32).partial_cmp(&(right.as_number()? as f32))?,
    };
    Some(match (operator, &left, &right) {
        (Operator::Equal, ..) => Value::Bool(order.is_eq()),
        (Operator::NotEqual, ..) => Value::Bool(order.is_ne()),
        (Operator::Less, ..) => Value::Bool(order.is_lt()),
        (Operator::LessOrEqual, ..) => Value::Bool(order.is_le()),
        (Operator::Greater, ..) => Value::Bool(order.is_gt()),
        (Operator::GreaterOrEqual, ..) => Value::Bool(order.is_ge()),
        (_, &Value::Int(a), &Value::Int(b)) => Value::Int(match operator {
            Operator::Plus => a.checked_add(b),
            Operator::Minus => a.checked_sub(b),
            Operator::Times => a.checked_mul(b),
            Operator::Divide => a.checked_div(b).filter(|_| b > 0),
            _ => a.checked_rem(b).filter(|_| b > 0),
        }?),
        _ => {
            let (a, b) = (left.as_number()? as f32, right.as_number()? as f32);
            Value::Float(arithmetic(operator, a.into(), b.into()) as f32 as f64)
        }
    })
}

pub(super) fn arithmetic(operator: Operator, a: f64, b: f64) -> f64 {
    match operator {
        Operator::Plus => a + b,
        Operator::Minus => a - b,
        Operator::Times => a * b,
        _ => a / b,
    }
}

fn call(name: &str, arguments: &[Vec<i64>]) -> Option<Value> {
    Some(match (name, arguments) {
        ("min", [list]) => Value::Int(*list.iter().min()?),
        ("max", [list]) => Value::Int(*list.iter().max()?),
        ("product", [list]) => {
            Value::Int(list.iter().try_fold(1_i64, |all, factor| all.checked_mul(*factor))?)
        }
        ("ceil_div", [a, b]) if b[0] > 0 => Value::Int(a[0] / b[0] + i64::from(a[0] % b[0] > 0)),
        ("broadcast", [a, b]) => Value::List(broadcast(a, b)?),
        ("matmul", [a, b]) => {
            let ((a, [rows, inner]), (b, [depth, columns])) =
                (a.split_last_chunk()?, b.split_last_chunk()?);
            let batch = broadcast(a, b).filter(|_| inner == depth)?;
            Value::List([batch, vec![*rows, *columns]].concat())
        }
        ("reduce", [dims, axes]) => {
            let mut reduced = dims.clone();
            for axis in axes {
                reduced[position(*axis, dims.len())?] = 1;
            }
            Value::List(reduced)
        }
        ("window", [input, extents, steps @ ..]) => Value::List(window(input, extents, steps)?),
        _ => return None,
    })
}

fn broadcast(a: &[i64], b: &[i64]) -> Option<Vec<i64>> {
    let extent = |dims: &[i64], back: usize| dims.len().checked_sub(back).map_or(1, |at| dims[at]);
    let merged = |back| match (extent(a, back), extent(b, back)) {
        (1, extent) | (extent, 1) => Some(extent),
        (a, b) => (a == b).then_some(a),
    };
    (1..=a.len().max(b.len())).rev().map(merged).collect()
}

/// `steps` are the two paddings, the strides and the dilations. An empty one is neutral.
fn window(input: &[i64], extents: &[i64], steps: &[Vec<i64>]) -> Option<Vec<i64>> {
    let fits = |list: &Vec<i64>| list.is_empty() || list.len() == input.len();
    let positions = |axis: usize| {
        let [before, after, stride, dilation] = [(0, 0), (1, 0), (2, 1), (3, 1)]
            .map(|(list, neutral)| i128::from(steps[list].get(axis).copied().unwrap_or(neutral)));
        let extent = i128::from(extents[axis]);
        let room = i128::from(input[axis]) + before + after - (dilation * (extent - 1) + 1);
        let is_valid = before.min(after).min(room) >= 0 && stride.min(dilation).min(extent) >= 1;
        is_valid.then(|| i64::try_from(room / stride + 1).ok())?
    };
    (extents.len() == input.len() && steps.iter().all(fits))
        .then(|| (0..input.len()).map(positions).collect())?
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shapes_match_their_textbook_values() {
        let dims = |name, arguments: &[&[i64]]| {
            call(name, &arguments.iter().map(|list| list.to_vec()).collect::<Vec<_>>())
        };
        let list = |dims: &[i64]| Some(Value::List(dims.to_vec()));
        // ResNet's first convolution.
        assert_eq!(dims("window", &[&[224], &[7], &[3], &[3], &[2], &[]]), list(&[112]));
        assert_eq!(dims("window", &[&[10], &[3], &[], &[], &[], &[2]]), list(&[6]));
        assert_eq!(dims("window", &[&[2], &[3], &[], &[], &[], &[]]), None);
        assert_eq!(dims("broadcast", &[&[8, 1, 6, 1], &[7, 1, 5]]), list(&[8, 7, 6, 5]));
        assert_eq!(dims("broadcast", &[&[3], &[4]]), None);
        assert_eq!(dims("matmul", &[&[5, 1, 2, 3], &[4, 3, 7]]), list(&[5, 4, 2, 7]));
        assert_eq!(dims("matmul", &[&[2, 3], &[2, 3]]), None);
        assert_eq!(dims("reduce", &[&[2, 3, 4], &[0, -1]]), list(&[1, 3, 1]));
    }
}
