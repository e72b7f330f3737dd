//! The types of expressions, and the things that they read.

use rocsmith_base::diagnostic::Diagnostic;
use rocsmith_base::lex::Name;

use super::syntax::Mistake;
use crate::rules::BAD_EXPRESSION;

/// The type of an expression.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ty {
    Int,
    Float,
    Bool,
    List,
}

impl Ty {
    pub(super) fn noun(self) -> &'static str {
        match self {
            Self::Int => "an integer",
            Self::Float => "a number",
            Self::Bool => "a condition",
            Self::List => "a list",
        }
    }
}

/// Something that a formula reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    Tensor(usize),
    Field(usize),
    Array(usize),
}

/// Points into the expression where the file holds it verbatim, and else shows it in a note.
pub(super) fn located(written: &Name, (span, message, help): Mistake) -> Diagnostic {
    let place = &written.place;
    let finding = match place.source.text()[place.span.range()].find(&written.text) {
        Some(at) => {
            let base = place.span.start + at;
            BAD_EXPRESSION.at(place.source.at(base + span.start..base + span.end), message)
        }
        None => BAD_EXPRESSION.at(written.at(), message).with_note(format!("in `{written}`")),
    };
    finding.with_help(help)
}
