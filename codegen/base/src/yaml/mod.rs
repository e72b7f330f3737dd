//! All YAML goes through here: [`parse`] to a tree with positions, a [`Shape`] to describe a format,
//! a [`Reader`] to get its structs with every mistake, and [`splice`] to edit a file in place.

mod build;
mod de;
mod emit;
mod located;
mod map;
mod node;
mod parse;
mod path;
mod reader;
mod rules;
mod scalar;
mod scan;
mod shape;
mod splice;

pub use emit::{emit, emit_copies, serialize};
pub use located::{Entries, Lenient, Located, Part, Site, Unused};
pub use node::{Entry, Map, Node, Style, Value};
pub use parse::{Document, Prune, parse, parse_pruned};
pub use reader::{Reader, deserialize, deserialize_as};
pub use rules::*;
pub use scalar::Scalar;
pub use shape::{Conventions, Custom, Key, Others, Record, Shape, words_schema};
pub use splice::{splice, splice_copies};
