//! One GEMM's tensors.

use std::collections::BTreeMap;
use std::rc::Rc;

use rocsmith_tuning::config::sizes::Size;
use rocsmith_tuning::problem::Along;

use super::results::Variant;
use super::tensor::{Role, Tensor};

/// One GEMM's tensors as they are before a launch.
pub struct Gemm {
    pub size: Size,
    pub variant: Variant,
    pub activation_arguments: [f32; 2],
    pub tensors: BTreeMap<Role, Rc<Tensor>>,
    pub outputs: Vec<Role>,
}

impl Gemm {
    pub fn scalar(&self, role: Role) -> Option<f64> {
        self.tensors.get(&role).map(|tensor| tensor.get(0, 0, 0))
    }

    pub(crate) fn is_along_n(&self, along: Along) -> bool {
        is_along_n(along, &self.variant)
    }
}

pub(super) fn is_along_n(along: Along, variant: &Variant) -> bool {
    along == Along::N || along == Along::Either && variant.factor_dim == Some(1)
}
