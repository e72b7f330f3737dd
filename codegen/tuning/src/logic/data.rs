//! YAML values as Python compares them: `1`, `1.0` and `true` are one value, and keys have no order.

use std::fmt;
use std::hash::{DefaultHasher, Hash as _, Hasher as _};

use rocsmith_base::yaml::{Entry, Node, Scalar, Value};

fn number(scalar: Scalar<'_>) -> Option<f64> {
    match scalar {
        Scalar::Bool(value) => Some(value.into()),
        Scalar::Int(value) => Some(value as f64),
        Scalar::Float(value) => Some(value),
        Scalar::Null | Scalar::Text(_) => None,
    }
}

pub(super) fn is_same(a: &Node, b: &Node) -> bool {
    match (&a.value, &b.value) {
        (Value::List(ours), Value::List(theirs)) => {
            ours.len() == theirs.len() && ours.iter().zip(theirs).all(|(a, b)| is_same(a, b))
        }
        (Value::Map(ours), Value::Map(theirs)) => {
            let is_in_other = |entry: &Entry| {
                b.get(entry.name()).is_some_and(|other| is_same(&entry.value, other))
            };
            ours.len() == theirs.len() && (ours == theirs || ours.iter().all(is_in_other))
        }
        _ => {
            let as_number = |node: &Node| number(node.scalar()?);
            a == b || as_number(a).is_some_and(|value| Some(value) == as_number(b))
        }
    }
}

/// A hash on which mappings with the same entries agree.
pub(super) fn fingerprint<'a>(entries: impl Iterator<Item = &'a Entry>) -> u64 {
    let mut sum = 0u64;
    for entry in entries {
        let mut hasher = DefaultHasher::new();
        hasher.write(entry.name().as_bytes());
        add_to(&mut hasher, &entry.value);
        sum = sum.wrapping_add(hasher.finish());
    }
    sum
}

fn add_to(hasher: &mut DefaultHasher, node: &Node) {
    match node.scalar() {
        Some(Scalar::Text(text)) => text.hash(hasher),
        // Adding zero makes one value of 0.0 and -0.0.
        Some(scalar) => hasher.write_u64((number(scalar).unwrap_or_default() + 0.0).to_bits()),
        None => {
            for item in node.items() {
                add_to(hasher, item);
            }
        }
    }
}

/// A key whose value differs between two mappings. `None` is a mapping that lacks it.
pub(super) struct Difference<'a> {
    pub key: &'a str,
    pub values: [Option<&'a Node>; 2],
}

/// As in `TransposeA is true, and not false`, which is said of the second mapping.
impl fmt::Display for Difference<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shown = |node: Option<&Node>| {
            node.map_or("absent".to_owned(), |node| node.to_json().to_string())
        };
        write!(f, "{} is {}, and not {}", self.key, shown(self.values[1]), shown(self.values[0]))
    }
}
