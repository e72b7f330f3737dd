//! A FLOP formula as C++ for hipDNN's work model, which counts in `double` on serialised graphs.

use std::collections::{BTreeMap, BTreeSet};

use rocsmith_base::diagnostic::Diagnostic;

use super::eval::{arithmetic, position};
use super::syntax::{Expr, Formula, Kind, Mistake, Operator};
use super::types::{Operand, located};
use crate::model::{Op, Type, Value};
use crate::names::camel;
use crate::samples::Sample;

/// A FLOP formula in C++, with its value on the test data.
#[derive(Debug, Default)]
pub struct Flops {
    pub cpp: String,
    /// The result on the op's test data.
    pub value: f64,
    /// Each tensor that it reads, and the least rank that this needs.
    pub ranks: BTreeMap<usize, u64>,
    /// The vector fields whose product it reads.
    pub products: BTreeSet<usize>,
}

/// Translates a FLOP formula, or says why hipDNN cannot count it.
pub fn flops(op: &Op, formula: &Formula) -> Result<Flops, Diagnostic> {
    let mut flops = Flops::default();
    let term = flops.term(op, &Sample::for_graph(op), &formula.expr).and_then(|(cpp, value)| {
        if value > 0.0 && value.is_finite() {
            return Ok((cpp, value));
        }
        formula.expr.mistake(format!("the test data gives {value} FLOPs"), "work must be positive")
    });
    (flops.cpp, flops.value) = term.map_err(|mistake| located(&formula.written, mistake))?;
    Ok(flops)
}

impl Flops {
    fn term(&mut self, op: &Op, sample: &Sample, expr: &Expr) -> Result<(String, f64), Mistake> {
        if let Kind::Binary(
            operator @ (Operator::Plus | Operator::Minus | Operator::Times | Operator::Divide),
            sides,
        ) = &expr.kind
        {
            let (left, a) = self.term(op, sample, &sides[0])?;
            let (right, b) = self.term(op, sample, &sides[1])?;
            let (left, right) = (
                sides[0].enclosed(expr.binding(), left),
                sides[1].enclosed(expr.binding() + 1, right),
            );
            return Ok((format!("{left} {operator} {right}"), arithmetic(*operator, a, b)));
        }
        let help = "use + - * / on numbers, `x.numel`, `x.dims[i]`, scalars and `product(vector)`; \
                    each must be required, and in the test data";
        let leaf = self.leaf(op, sample, expr);
        leaf.map_or_else(|| expr.mistake(format!("`{expr}` cannot be counted"), help), Ok)
    }

    fn leaf(&mut self, op: &Op, sample: &Sample, expr: &Expr) -> Option<(String, f64)> {
        let mut tensor = |expr: &Expr, rank: u64| {
            let Operand::Tensor(index) = expr.operand(op)? else { return None };
            self.ranks.entry(index).and_modify(|least| *least = rank.max(*least)).or_insert(rank);
            let tensor = &op.tensors[index];
            tensor.required.then(|| (format!("{}Tensor", tensor.camel()), &tensor.test.dims))
        };
        match &expr.kind {
            Kind::Int(value) => Some((format!("{value}.0"), *value as f64)),
            Kind::Float(value) => Some((format!("{value:?}"), *value)),
            Kind::Property(_, property) if property == "numel" => {
                let (name, dims) = tensor(expr, 1)?;
                Some((format!("elements(*{name})"), dims.iter().map(|&dim| dim as f64).product()))
            }
            Kind::Index(list, index) => {
                let (name, dims) = tensor(list, index.unsigned_abs() + u64::from(*index >= 0))?;
                let at = match index {
                    0.. => index.to_string(),
                    _ => format!("{name}->dims()->size() - {}", -index),
                };
                let extent = dims[position(*index, dims.len())?];
                Some((format!("static_cast<double>({name}->dims()->Get({at}))"), extent as f64))
            }
            Kind::Name(name) => {
                let index = op.field(name)?;
                let value = sample.values[index].as_ref()?.as_number()?;
                let field = Some(&op.fields[index]).filter(|field| !field.optional)?;
                let read = format!("op.{}()", field.native());
                let is_double = matches!(field.ty, Type::Double);
                Some((if is_double { read } else { format!("static_cast<double>({read})") }, value))
            }
            Kind::Call(name, items) if name == "product" => {
                let Operand::Field(index) = items[0].operand(op)? else { return None };
                let (field, Some(Value::List(values))) = (&op.fields[index], &sample.values[index])
                else {
                    return None;
                };
                self.products.insert(index);
                let value = values.iter().map(|&value| value as f64).product();
                matches!(field.ty, Type::Vector(_))
                    .then(|| (format!("{}Product", camel(&field.name)), value))
            }
            _ => None,
        }
    }
}
