//! The four matrices of `D = alpha A B + beta C`, and a value for each.

use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};

/// One of a GEMM's matrices.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Matrix {
    A,
    B,
    C,
    D,
}

impl Matrix {
    pub const ALL: [Self; 4] = [Self::A, Self::B, Self::C, Self::D];
}

/// A value for each matrix. Files list them in Tensile's order: D, C, A, B.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "[T; 4]", into = "[T; 4]")]
pub struct PerMatrix<T: Clone> {
    pub a: T,
    pub b: T,
    pub c: T,
    pub d: T,
}

impl<T: Clone> PerMatrix<T> {
    /// The value of a function for each matrix.
    pub fn of(value: impl Fn(Matrix) -> T) -> Self {
        Self { a: value(Matrix::A), b: value(Matrix::B), c: value(Matrix::C), d: value(Matrix::D) }
    }

    /// The values in Tensile's order.
    pub fn listed(self) -> [T; 4] {
        [self.d, self.c, self.a, self.b]
    }
}

impl<T: Clone> From<[T; 4]> for PerMatrix<T> {
    fn from([d, c, a, b]: [T; 4]) -> Self {
        Self { a, b, c, d }
    }
}

impl<T: Clone> From<PerMatrix<T>> for [T; 4] {
    fn from(values: PerMatrix<T>) -> Self {
        values.listed()
    }
}

impl<T: Clone> Index<Matrix> for PerMatrix<T> {
    type Output = T;

    fn index(&self, matrix: Matrix) -> &T {
        match matrix {
            Matrix::A => &self.a,
            Matrix::B => &self.b,
            Matrix::C => &self.c,
            Matrix::D => &self.d,
        }
    }
}

impl<T: Clone> IndexMut<Matrix> for PerMatrix<T> {
    fn index_mut(&mut self, matrix: Matrix) -> &mut T {
        match matrix {
            Matrix::A => &mut self.a,
            Matrix::B => &mut self.b,
            Matrix::C => &mut self.c,
            Matrix::D => &mut self.d,
        }
    }
}
