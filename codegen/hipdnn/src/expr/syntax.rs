//! The tree of an expression.

use rocsmith_base::lex::Name;
use rocsmith_base::source::Span;

/// Equal when the trees are, wherever they were written.
#[derive(Clone, Debug)]
pub struct Expr {
    pub(super) kind: Kind,
    pub(super) span: Span,
}

impl PartialEq for Expr {
    fn eq(&self, other: &Self) -> bool {
        self.kind == other.kind
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Kind {
    Int(i64),
    Float(f64),
    Name(String),
    /// `x.dims`
    Property(String, String),
    List(Vec<Expr>),
    Index(Box<Expr>, i64),
    Slice(Box<Expr>, Option<i64>, Option<i64>),
    Call(String, Vec<Expr>),
    Unary(Operator, Box<Expr>),
    Binary(Operator, Box<[Expr; 2]>),
    Choice(Box<[Expr; 3]>),
}

/// An expression whose names and types are right.
#[derive(Clone, Debug)]
pub struct Formula {
    pub written: Name,
    pub(super) expr: Expr,
}

/// A span of the expression, a message and the cure.
pub(super) type Mistake = (Span, String, String);

impl Expr {
    pub(super) fn mistake<T>(
        &self,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Result<T, Mistake> {
        Err((self.span, message.into(), help.into()))
    }
}

rocsmith_base::words! {
    /// An operator, as C writes it.
    pub(super) enum Operator {
        Or = "||",
        And = "&&",
        Equal = "==",
        NotEqual = "!=",
        Less = "<",
        LessOrEqual = "<=",
        Greater = ">",
        GreaterOrEqual = ">=",
        Plus = "+",
        Minus = "-",
        Times = "*",
        Divide = "/",
        Remainder = "%",
        Not = "!",
    }
}
