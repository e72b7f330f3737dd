//! Walking a YAML tree while keeping the key path, such as `BenchmarkProblems[0][1].ForkParameters`.

use std::fmt::Display;

use rocsmith_base::diagnostic::{Diagnostics, Rule};
use rocsmith_base::source::{Place, Source};
use rocsmith_base::suggest::{did_you_mean, nearest};
use rocsmith_base::yaml::{Entry, Node, Reader};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::setting::{Domain, Setting};
use crate::types::Dialect;
use crate::{BAD_VALUE, MISSING, NEWER_NAME, STRAY_KEY, UNKNOWN_NAME};

/// A node and the way to it.
#[derive(Clone)]
pub struct At<'n> {
    pub node: &'n Node,
    path: String,
}

impl<'n> At<'n> {
    pub fn root(node: &'n Node) -> Self {
        Self { node, path: String::new() }
    }

    /// A null value counts as absent.
    pub fn get(&self, key: &str) -> Option<Self> {
        self.node.entry(key).filter(|entry| !entry.value.is_null()).map(|entry| self.value(entry))
    }

    pub fn key_or_self(&self, key: &str) -> Self {
        self.get(key).unwrap_or_else(|| self.clone())
    }

    pub fn value(&self, entry: &'n Entry) -> Self {
        let dot = if self.path.is_empty() { "" } else { "." };
        Self { node: &entry.value, path: format!("{}{dot}{}", self.path, entry.name()) }
    }

    pub fn key(&self, entry: &'n Entry) -> Self {
        Self { node: &entry.key, ..self.value(entry) }
    }

    /// A node below this one that needs no path of its own.
    pub fn within(&self, node: &'n Node) -> Self {
        Self { node, path: self.path.clone() }
    }
}

/// What to do about a key that a table lacks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unknown {
    Error,
    Warn,
    /// For files that Tensile wrote, which hold many derived values.
    Skip,
}

/// Each method gives its result, or nothing once it has reported why.
pub struct Cursor<'a> {
    reader: Reader<'a>,
    pub dialect: Dialect,
}

impl<'a> Cursor<'a> {
    pub fn new(source: &'a Source, found: &'a mut Diagnostics, dialect: Dialect) -> Self {
        Self { reader: Reader::new(source, found), dialect }
    }

    pub fn place(&self, at: &At<'_>) -> Place {
        self.reader.place(at.node)
    }

    pub fn report(
        &mut self,
        rule: &'static Rule,
        at: &At<'_>,
        message: impl Display,
        help: impl Into<String>,
    ) {
        let colon = if at.path.is_empty() { "" } else { ": " };
        let finding = rule.at(self.place(at), format!("{}{colon}{message}", at.path));
        self.reader.report(finding.with_help(help));
    }

    pub fn expected(&mut self, at: &At<'_>, what: &str, help: impl Into<String>) {
        let message = format!("expected {what}, found {}", at.node.describe());
        self.report(&BAD_VALUE, at, message, help);
    }

    /// Null counts as empty.
    pub fn list<'n>(&mut self, at: &At<'n>) -> Vec<At<'n>> {
        if at.node.as_list().is_none() && !at.node.is_null() {
            let help = match at.node.text() {
                Some(text) => format!("write `[{text}]`"),
                None => "start each item with `- `".to_owned(),
            };
            self.expected(at, "a list", help);
        }
        let item = |(index, node)| At { node, path: format!("{}[{index}]", at.path) };
        at.node.items().iter().enumerate().map(item).collect()
    }

    /// Null counts as empty.
    pub fn entries<'n>(&mut self, at: &At<'n>) -> Option<&'n [Entry]> {
        let entries = at.node.as_map().or(at.node.is_null().then_some(&[]));
        if entries.is_none() {
            self.expected(at, "a mapping", "write lines of `Key: value`");
        }
        entries
    }

    /// The entries of a list of `- Key: value` items.
    pub fn listed_entries<'n>(&mut self, at: &At<'n>) -> Vec<&'n Entry> {
        let items = self.list(at);
        items.iter().filter_map(|item| self.entries(item)).flatten().collect()
    }

    /// Checks that a mapping has no keys but these.
    pub fn keys(&mut self, at: &At<'_>, known: &[&str]) -> Option<()> {
        let is_unknown = |entry: &&Entry| {
            !known.contains(&entry.name())
                && !(at.path.is_empty() && entry.value.holds_only_anchors())
        };
        for entry in self.entries(at)?.iter().filter(is_unknown) {
            self.unknown(at, entry, known.iter().copied());
        }
        Some(())
    }

    pub fn unknown<'n, 'k>(
        &mut self,
        at: &At<'n>,
        entry: &'n Entry,
        known: impl IntoIterator<Item = &'k str>,
    ) {
        let message = format!("unknown name `{}`", entry.name());
        self.report(&UNKNOWN_NAME, &at.key(entry), message, did_you_mean(entry.name(), known));
    }

    pub fn required<'n>(&mut self, at: &At<'n>, key: &str) -> Option<At<'n>> {
        let value = at.get(key);
        if value.is_none() {
            self.report(&MISSING, at, format!("`{key}` is missing"), format!("add `{key}:` here"));
        }
        value
    }

    pub fn value(&mut self, at: &At<'_>, domain: Domain) -> Option<Value> {
        let misfit = match domain.read(at.node, self.dialect) {
            Ok(value) => return Some(value),
            Err(misfit) => misfit,
        };
        self.expected(&at.within(misfit.node), &misfit.domain.describe(), misfit.help());
        None
    }

    /// A value of `domain`, as the Rust type that mirrors it.
    pub fn read<T: DeserializeOwned>(&mut self, at: &At<'_>, domain: Domain) -> Option<T> {
        let value = self.value(at, domain)?;
        self.typed(at, &value)
    }

    pub fn typed<T: DeserializeOwned>(&mut self, at: &At<'_>, value: &Value) -> Option<T> {
        let result = T::deserialize(value);
        result.map_err(|error| self.report(&BAD_VALUE, at, error, "correct this value")).ok()
    }

    /// A mapping's values for every key of `settings`, with defaults for those it leaves out.
    pub fn table(
        &mut self,
        at: &At<'_>,
        settings: &[Setting],
        unknown: Unknown,
    ) -> Option<Map<String, Value>> {
        let mut values = defaults(settings);
        self.overlay(at, settings, unknown, &mut values).then_some(values)
    }

    /// Lays a mapping's values over `values`, and tells whether all were sound.
    pub fn overlay(
        &mut self,
        at: &At<'_>,
        settings: &[Setting],
        unknown: Unknown,
        values: &mut Map<String, Value>,
    ) -> bool {
        let Some(entries) = self.entries(at) else { return false };
        let names = || settings.iter().map(|setting| setting.name);
        let mut sound = true;
        for entry in entries {
            match (settings.iter().find(|setting| setting.name == entry.name()), unknown) {
                (Some(_), _) if entry.value.is_null() => {}
                (Some(setting), _) => match self.value(&at.value(entry), setting.domain) {
                    Some(value) => values[setting.name] = value,
                    None => sound = false,
                },
                (None, Unknown::Error) => self.unknown(at, entry, names()),
                (None, Unknown::Warn) => {
                    let help = nearest(entry.name(), names())
                        .map_or("remove it".to_owned(), |near| format!("did you mean `{near}`?"));
                    self.report(&STRAY_KEY, &at.key(entry), "unknown key, which is ignored", help);
                }
                (None, Unknown::Skip) => {}
            }
        }
        sound
    }

    /// Says so when a config of dialect 4 uses what only Tensile 5 has.
    pub fn newer(&mut self, at: &At<'_>, what: &str) {
        if self.dialect == Dialect::V4 {
            let message = format!("{what} came with Tensile 5, and this config is of dialect 4");
            let help = "remove it, or set `MinimumRequiredVersion: 5.0.0`";
            self.report(&NEWER_NAME, at, message, help);
        }
    }
}

pub fn defaults(settings: &[Setting]) -> Map<String, Value> {
    settings.iter().map(|setting| (setting.name.to_owned(), setting.default_value())).collect()
}
