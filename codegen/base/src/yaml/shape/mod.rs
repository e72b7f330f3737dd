//! The one description of a YAML format.
//!
//! A [`Shape`] checks a file with all its findings in one run, gives the JSON Schema with its
//! documentation, and guides serde into structs. [`record!`](crate::record) declares a struct and
//! its shape together, so that a key is written once.

mod check;
mod macros;
mod model;
mod schema;

pub(super) use self::check::Checker;
pub use self::model::{Conventions, Custom, Key, Others, Record, Shape};
pub use self::schema::words_schema;
