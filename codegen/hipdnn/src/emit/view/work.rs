//! The view of an op's FLOP formula, for hipDNN's work model and its test.

use super::field::FieldView;
use super::tensor::TensorView;
use super::test_data::Assignment;
use crate::expr::{Formula, flops};
use crate::model::Op;
use crate::samples::Sample;
use crate::spell::{braced, int};

/// A FLOP formula, what it reads, and a graph to try it on.
pub struct WorkView<'a> {
    pub formula: String,
    pub cpp: String,
    /// Each tensor that it reads, and the least rank that this needs.
    pub ranks: Vec<(TensorView<'a>, u64)>,
    /// The vectors whose product it reads.
    pub products: Vec<FieldView<'a>>,
    /// The UID and dims of each tensor of the test's graph.
    pub test_tensors: Vec<(i64, String)>,
    pub test_values: Vec<Assignment>,
    pub test_result: String,
}

impl<'a> WorkView<'a> {
    pub fn new(op: &'a Op, formula: &Formula) -> Self {
        let flops = flops(op, formula).expect("the formula was checked");
        let mut test_tensors = Vec::new();
        let mut test_values = Vec::new();
        for tensor in op.tensors.iter().filter(|tensor| tensor.required) {
            test_tensors.push((tensor.test.uid.value, braced(&tensor.test.dims)));
            test_values.push((tensor.native(), int(tensor.test.uid.value)));
        }
        for (field, value) in op.fields.iter().zip(&Sample::for_graph(op).values) {
            if value.is_some() {
                // The work model's test is inside the SDK's namespace.
                let literal = field.stored_literal(value.as_ref()).replace("sdk::", "");
                test_values.push((field.native(), literal));
            }
        }
        let ranks = flops.ranks.iter();
        Self {
            formula: formula.quoted(),
            ranks: ranks.map(|(&at, &rank)| (TensorView::new(op, &op.tensors[at]), rank)).collect(),
            products: flops.products.iter().map(|&at| FieldView::new(&op.fields[at])).collect(),
            test_tensors,
            test_values,
            test_result: format!("{:?}", flops.value),
            cpp: flops.cpp,
        }
    }
}
