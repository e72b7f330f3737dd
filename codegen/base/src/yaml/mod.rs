//! All YAML goes through here: [`parse`] to a tree with positions, [`Reader`] to walk one while
//! collecting every mistake, [`splice`] to edit a file in place, and serde for small files that mirror a struct.

mod build;
mod de;
mod emit;
mod map;
mod node;
mod parse;
mod reader;
mod scalar;
mod splice;

use serde::Serialize;
use serde::de::DeserializeOwned;

pub use de::from_node;
pub use emit::emit;
use map::Map;
pub use node::{Entry, Node, Style, Value};
pub use parse::{Document, Prune, parse, parse_pruned};
pub use reader::{Fields, Reader};
pub use scalar::Scalar;
pub use splice::splice;

use crate::diagnostic::Diagnostic;
use crate::source::Source;

crate::rules! {
    /// The file is not valid YAML.
    ///
    /// Common causes are a tab in the indentation, a key indented differently from its
    /// neighbours, an unclosed bracket or quote, and `: ` inside unquoted text.
    SYNTAX = Error "R010";
    /// A mapping has the same key twice.
    ///
    /// PyYAML keeps the last value without a word and ruamel.yaml refuses the file, so one of the
    /// two entries is lost either way. Remove or rename one.
    DUPLICATE_KEY = Error "R011";
    /// A value has the wrong type, or is not one of the accepted values.
    WRONG_TYPE = Error "R012";
    /// A required key is missing.
    MISSING_KEY = Error "R013";
    /// A key means nothing in this position.
    ///
    /// Upstream's tools ignore such a key, so a misspelt one silently has no effect.
    UNKNOWN_KEY = Error "R014";
    /// A file cannot be edited in place.
    ///
    /// rocsmith changes only the bytes that an edit is about, then reads the result back. With
    /// anchors and aliases, those bytes can stand for other values too.
    CANNOT_EDIT = Error "R015";
}

/// Reads a file into a struct. It stops at the first mistake, so it suits small files.
pub fn deserialize<T: DeserializeOwned>(source: &Source) -> Result<T, Diagnostic> {
    let Document { mut root, duplicates } = parse(source)?;
    if let Some(duplicate) = duplicates.into_iter().next() {
        return Err(duplicate);
    }
    // An unknown key that only holds anchors would be refused, and a known one is needed.
    from_node(source, &root).or_else(|error| {
        if !root.entries().iter().any(|entry| entry.value.holds_only_anchors()) {
            return Err(error);
        }
        root.entries_mut().retain(|entry| !entry.value.holds_only_anchors());
        from_node(source, &root)
    })
}

/// Writes a struct in block style, so that PyYAML reads the same data.
pub fn serialize(value: &impl Serialize) -> Result<String, serde_yaml::Error> {
    Ok(emit(&Node::of_data(serde_yaml::to_value(value)?)))
}
