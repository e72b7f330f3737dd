//! The JSON files that rocsmith stores.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::damage::cause_of;
use crate::diagnostic::Diagnostic;
use crate::source::Source;
use crate::version::{Versioned, require_version};

crate::rules! {
    /// A stored JSON file is damaged.
    ///
    /// An unresolved merge conflict is the usual cause. Restore the file from version control.
    DAMAGED = Error "R030";
}

/// Reads a JSON file into a struct.
pub fn parse<T: DeserializeOwned>(source: &Source) -> Result<T, Diagnostic> {
    serde_json::from_str(source.body()).map_err(|error| {
        let lines_above = source.body().split_inclusive('\n').take(error.line().saturating_sub(1));
        let at = source.body_start()
            + lines_above.map(str::len).sum::<usize>()
            + error.column().saturating_sub(1);
        let message = error.to_string();
        let message = message.rsplit_once(" at line ").map_or(&*message, |(before, _)| before);
        let finding = DAMAGED.at(source.at(at..at), format!("invalid JSON: {message}"));
        cause_of(finding.with_help("restore the file from version control or a backup"))
    })
}

/// Reads a file with a top-level `version`, refusing one newer than `known`.
pub fn parse_versioned<T: DeserializeOwned>(source: &Source, known: u32) -> Result<T, Diagnostic> {
    require_version(source.path(), parse::<Versioned>(source)?.version, known)?;
    parse(source)
}

/// Indented by two spaces, with a final newline.
pub fn pretty(value: &impl Serialize) -> String {
    serde_json::to_string_pretty(value).expect("stored types have only text as keys") + "\n"
}

/// JSON text with all that is not ASCII escaped, as Python's `json` writes it.
pub fn ascii(json: &str) -> String {
    let escaped = |unit: u16| match u8::try_from(unit) {
        Ok(ascii @ ..0x80) => char::from(ascii).to_string(),
        _ => format!("\\u{unit:04x}"),
    };
    json.encode_utf16().map(escaped).collect()
}
