//! The rules that hold for every YAML file.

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
