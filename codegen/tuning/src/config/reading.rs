//! A reader that also knows the config's dialect, and starts its findings with their key path.

use std::fmt::Display;

use rocsmith_base::diagnostic::{Diagnostic, Diagnostics, Rule};
use rocsmith_base::source::{Place, Source};
use rocsmith_base::yaml::{self, Node, Reader, Site};

use crate::rules::{NEWER_NAME, REPEATED_KEY};
use crate::setting::CONVENTIONS;
use crate::types::Dialect;

/// The reading of one tuning file.
pub struct Reading<'a> {
    pub reader: Reader<'a>,
    pub dialect: Dialect,
    /// Whether Tensile writes the kernels, which takes forms that the built-in generator does not.
    pub is_for_tensile: bool,
}

impl<'a> Reading<'a> {
    pub fn new(source: &'a Source, found: &'a mut Diagnostics, dialect: Dialect) -> Self {
        Self { reader: Reader::with(&CONVENTIONS, source, found), dialect, is_for_tensile: false }
    }

    /// Parses a file in which, as for Tensile, the last of a repeated key wins.
    pub fn document(&mut self) -> Option<Node> {
        let document =
            yaml::parse(self.reader.source).map_err(|error| self.reader.report(error)).ok()?;
        for finding in document.duplicates.iter().filter_map(repeated_key) {
            self.reader.report(finding);
        }
        Some(document.root)
    }

    /// Reports a value. An absent one is reported at the mapping that lacks it.
    pub fn report(
        &mut self,
        rule: &'static Rule,
        site: &Site,
        message: impl Display,
        help: impl Into<String>,
    ) {
        self.report_at(rule, site.at(), &site.path, message, help);
    }

    /// Reports a value's key.
    pub(crate) fn report_key(
        &mut self,
        rule: &'static Rule,
        site: &Site,
        message: impl Display,
        help: impl Into<String>,
    ) {
        self.report_at(rule, site.at_key(), &site.path, message, help);
    }

    pub(crate) fn report_at(
        &mut self,
        rule: &'static Rule,
        place: Place,
        path: &str,
        message: impl Display,
        help: impl Into<String>,
    ) {
        let colon = if path.is_empty() { "" } else { ": " };
        self.reader.report(rule.at(place, format!("{path}{colon}{message}")).with_help(help));
    }

    /// Says so when a config of dialect 4 uses what only Tensile 5 has.
    pub fn newer(&mut self, place: Place, path: &str, what: &str) {
        if self.dialect == Dialect::V4 {
            let message = format!("{what} came with Tensile 5, and this config is of dialect 4");
            let help = "remove it, or set `MinimumRequiredVersion: 5.0.0`";
            self.report_at(&NEWER_NAME, place, path, message, help);
        }
    }
}

/// The parser's error for a repeated key, as the warning that it is in a tuning file.
pub(crate) fn repeated_key(duplicate: &Diagnostic) -> Option<Diagnostic> {
    let message = format!("{}; the last value wins", duplicate.message);
    let mut finding = REPEATED_KEY.at(duplicate.place.clone()?, message);
    for (place, label) in &duplicate.related {
        finding = finding.with_related(place.clone(), label);
    }
    Some(finding.with_help("remove one of them"))
}
