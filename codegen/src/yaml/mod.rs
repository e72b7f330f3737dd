//! All YAML goes through here: [`parse`] to a tree with positions, [`Reader`] to walk one while
//! collecting every mistake, [`splice`] to edit a file in place, and serde for small files that mirror a struct.

mod build;
mod emit;
mod node;
mod parse;
mod reader;
mod splice;

use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;

pub use emit::emit;
pub use node::{Entry, Node, Scalar, Style, Value};
pub use parse::{Document, Prune, parse, parse_all, parse_pruned};
pub use reader::{Fields, Reader};
pub use splice::splice;

use crate::diagnostic::Diagnostic;
use crate::files::Files;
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
    // serde_yaml applies none of our limits, and words syntax errors less well.
    if let Some(duplicate) = parse(source)?.duplicates.into_iter().next() {
        return Err(duplicate);
    }
    serde_yaml::from_str(source.body()).map_err(|error| {
        let at = source.body_start() + error.location().map_or(0, |location| location.index());
        let message = error.to_string();
        let message = message.rsplit_once(" at line ").map_or(&*message, |(before, _)| before);
        WRONG_TYPE.at(source.at(at..source.line_end(at)), message)
    })
}

/// Writes a struct in block style.
pub fn serialize(value: &impl Serialize) -> Result<String, serde_yaml::Error> {
    serde_yaml::to_string(value)
}

/// Makes the file at `path` hold `tree`: in place if it exists, and afresh if not.
pub fn store(files: &mut Files, path: &Path, tree: &Node) -> Result<(), Diagnostic> {
    let text = match files.read_optional(path)? {
        Some(source) => splice(&source, &parse(&source)?.root, tree)?,
        None => emit(tree),
    };
    files.write(path, text);
    Ok(())
}
