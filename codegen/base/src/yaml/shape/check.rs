//! Holding a tree to its shape. Every job's type and key mistakes are worded here.

use super::model::{Conventions, Key, Others, Record, Shape};
use crate::diagnostic::{Diagnostic, Diagnostics, Rule};
use crate::limits::TOO_LARGE;
use crate::source::Source;
use crate::suggest::{did_you_mean, nearest};
use crate::yaml::node::{Entry, Node};
use crate::yaml::path::KeyPath;

/// Walks a tree beside its shape, and reports each difference.
pub struct Checker<'a> {
    pub source: &'a Source,
    pub conventions: &'a Conventions,
    pub found: &'a mut Diagnostics,
}

impl Checker<'_> {
    pub fn check(&mut self, node: &Node, shape: Shape, path: &KeyPath<'_>) {
        let shape = shape.chosen_for(node);
        if !shape.admits(node, self.conventions) {
            return self.wrong_type(node, shape, path, cure(node, shape));
        }
        match shape {
            Shape::List(_) if node.items().len() > self.conventions.max_items => {
                let message =
                    format!("the list has more than {} items", self.conventions.max_items);
                let finding = self.finding(&TOO_LARGE, node, path, message);
                self.found.push(finding.with_help("check that this is the right file"));
            }
            Shape::List(_) | Shape::Array(..) | Shape::Headed(..) => {
                for (index, item) in node.items().iter().enumerate() {
                    self.check(item, shape.item(index), &KeyPath::Item(path, index));
                }
            }
            Shape::Listed(record) => {
                for item in node.items() {
                    self.check(item, Shape::Record(record), path);
                }
            }
            Shape::Named(value) => {
                for entry in node.entries() {
                    self.check(&entry.value, *value, &KeyPath::Key(path, entry.name()));
                }
            }
            Shape::Record(record) => self.record(node, record, path),
            Shape::Shorthand(record) => self.value(node, &record.keys[0], path),
            _ => {}
        }
    }

    fn record(&mut self, node: &Node, record: &Record, path: &KeyPath<'_>) {
        for entry in node.entries() {
            let below = KeyPath::Key(path, entry.name());
            match (record.key(entry.name()), record.others) {
                (Some(Key { shape: Shape::Removed(rule), name, doc, .. }), _) => {
                    let message = format!("`{name}` is no longer accepted");
                    let finding = self.finding(rule, &entry.key, &below, message);
                    self.found.push(finding.with_help(doc.trim()));
                }
                (Some(key), _) if self.lacks(node, key) => {}
                (Some(key), _) => self.value(&entry.value, key, &below),
                (None, Others::Each(shape)) if !entry.value.is_null() => {
                    self.check(&entry.value, *shape, &below)
                }
                (None, Others::Each(_) | Others::Ignored) => {}
                (None, Others::Refused | Others::Warned(_)) => {
                    self.unknown_key(entry, record, path)
                }
            }
        }
        for key in record.keys {
            if !self.lacks(node, key) {
                continue;
            }
            let message = format!("{} needs the key `{}`", record.what, key.name);
            let finding = self.finding(self.conventions.missing_key, node, path, message);
            self.found.push(finding.with_help(format!("add `{}`. {}", key.name, key.doc.trim())));
        }
    }

    /// Whether a mapping lacks a key that it needs.
    fn lacks(&self, node: &Node, key: &Key) -> bool {
        let conventions = self.conventions;
        let is_missing = |value: &Node| {
            conventions.null_is_missing && value.is_null() && !key.shape.admits(value, conventions)
        };
        key.is_required && node.get(key.name).is_none_or(is_missing)
    }

    fn value(&mut self, node: &Node, key: &Key, path: &KeyPath<'_>) {
        match key.shape {
            _ if !key.is_required && self.conventions.is_absent(node) => {}
            Shape::Null => self.wrong_type(node, key.shape, path, key.doc.trim().to_owned()),
            shape => self.check(node, shape, path),
        }
    }

    fn unknown_key(&mut self, entry: &Entry, record: &Record, path: &KeyPath<'_>) {
        let name = entry.name();
        let live = record.keys.iter().filter(|key| !matches!(key.shape, Shape::Removed(_)));
        let known = live.map(|key| key.name);
        let is_anchor_store = path.is_root() && entry.value.holds_only_anchors();
        if is_anchor_store && nearest(name, known.clone()).is_none() {
            return;
        }
        let message = format!("unknown key `{name}` in {}", record.what);
        let finding = match record.others {
            Others::Warned(rule) => {
                // Baselines know such a warning by this text.
                let subject =
                    format!("{}: unknown key, which is ignored", KeyPath::Key(path, name));
                self.finding(rule, &entry.key, path, message).with_subject(subject)
            }
            _ => self.finding(self.conventions.unknown_key, &entry.key, path, message),
        };
        self.found.push(finding.with_help(did_you_mean(name, known)));
    }

    fn wrong_type(&mut self, node: &Node, shape: Shape, path: &KeyPath<'_>, cure: String) {
        let rule = match shape {
            Shape::Custom(custom) if node.text().is_some() && !node.is_null() => custom.rule,
            _ => None,
        };
        let message = format!("expected {}, found {}", shape.describe(), node.describe());
        let finding =
            self.finding(rule.unwrap_or(self.conventions.wrong_type), node, path, message);
        self.found.push(finding.with_help(cure));
    }

    fn finding(
        &self,
        rule: &'static Rule,
        node: &Node,
        path: &KeyPath<'_>,
        message: String,
    ) -> Diagnostic {
        let finding = rule.at(self.source.first_line_of(node.span), message);
        if path.is_root() { finding } else { finding.with_note(format!("at {path}")) }
    }
}

/// How to correct a value that `shape` does not admit.
fn cure(node: &Node, shape: Shape) -> String {
    let text = node.text().filter(|_| !node.is_null());
    let number = node.as_float().or_else(|| text?.parse().ok()).map(|number| number as i64);
    let meant = |number: i64| format!("did you mean `{number}`?");
    let particular = match (shape, text) {
        (Shape::OneOf(choices), _) => number
            .and_then(|number| choices.iter().copied().min_by_key(|choice| choice.abs_diff(number)))
            .map(meant),
        (Shape::Range(low, high), _) => number.map(|number| meant(number.clamp(low, high))),
        (Shape::Word(words), Some(text)) => Some(did_you_mean(text, words.iter().copied())),
        (Shape::Custom(custom), Some(_)) => (custom.cure)(node),
        (Shape::List(_) | Shape::Array(_, []), Some(text)) => Some(format!("write `[{text}]`")),
        (Shape::List(_) | Shape::Listed(_) | Shape::Headed(..), _) => {
            Some("start each item with `- `".to_owned())
        }
        (Shape::Named(_) | Shape::Record(_), _) => Some("write lines of `key: value`".to_owned()),
        _ => None,
    };
    particular.unwrap_or_else(|| format!("write {}", shape.describe()))
}
