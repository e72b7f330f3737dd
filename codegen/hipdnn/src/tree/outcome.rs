//! An edit of one file of a tree, or why there is none.

use std::ops::Range;

use rocsmith_base::diagnostic::Diagnostic;
use rocsmith_base::source::Span;

/// New text for a span, which is empty for an addition.
pub type Splice = (Span, String);

/// What an insertion comes to in a file as it is.
pub enum Outcome {
    /// With no splices, the entry is there already.
    Add(Vec<Splice>),
    /// The entry is there as these tokens, which must be the same as the wanted ones.
    Compare(Range<usize>),
    Refuse(Diagnostic),
}

/// A splice that adds text at an offset.
pub fn at(offset: usize, text: impl Into<String>) -> Splice {
    (Span::new(offset, offset), text.into())
}
