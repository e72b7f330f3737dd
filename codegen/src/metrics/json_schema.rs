//! JSON Schemas of panels and deltas, built on the lists of keys that the readers accept.

use serde_json::{Value, json};

use super::delta::{self, SECTIONS};
use super::read::{self, DESCRIPTIONS, METRIC_TABLE, PANEL, TABLES};

pub fn panel() -> Value {
    document(
        "rocprofiler-compute panel",
        object(&read::FILE_KEYS, &[PANEL], |key| match key {
            PANEL => object(&read::PANEL_KEYS, &read::PANEL_KEYS[..3], value),
            _ => json!({}),
        }),
    )
}

pub fn delta() -> Value {
    let table = || object(&delta::TABLE_KEYS, &["id"], value);
    let entry = object(&delta::ENTRY_KEYS, &[PANEL], |key| match key {
        PANEL => object(&["id", "title"], &["id"], value),
        METRIC_TABLE => table(),
        "metric_tables" => {
            list(json!({ "anyOf": [object(&[METRIC_TABLE], &[], |_| table()), table()] }))
        }
        "metric_descriptions" => map(json!({})),
        "paths" => list(object(&delta::PATH_KEYS, &["path"], value)),
        _ => json!({}),
    });
    document("rocprofiler-compute delta", object(&SECTIONS, &[], |_| list(entry.clone())))
}

/// A key means the same wherever it appears.
fn value(key: &str) -> Value {
    let text = json!({ "type": ["string", "number", "boolean", "null"] });
    match key {
        "id" => json!({ "type": "integer", "minimum": 0 }),
        "experimental" => json!({ "type": ["boolean", "null"] }),
        "title" | "alias" | "plain" | "rst" | "unit" => text,
        "header" => map(text),
        "metric" => {
            let mut cells = map(text);
            cells["properties"] = json!({ read::WEIGHTS: map(json!({})) });
            map(cells)
        }
        "metrics" | "metric_order" | "path" | "order" => list(json!({})),
        DESCRIPTIONS => {
            map(json!({ "anyOf": [text, object(&read::DESCRIPTION_KEYS, &["plain"], value)] }))
        }
        TABLES => list(object(&read::TABLE_KINDS, &[], |kind| {
            object(
                &read::TABLE_KEYS,
                if kind == METRIC_TABLE { &["id", "header", "metric"] } else { &["id"] },
                value,
            )
        })),
        _ => json!({}),
    }
}

fn document(title: &str, mut schema: Value) -> Value {
    schema["$schema"] = "http://json-schema.org/draft-07/schema#".into();
    schema["title"] = title.into();
    schema
}

fn object(keys: &[&str], required: &[&str], value: impl Fn(&str) -> Value) -> Value {
    let properties: serde_json::Map<_, _> =
        keys.iter().map(|&key| (key.to_owned(), value(key))).collect();
    json!({ "type": "object", "properties": properties, "required": required, "additionalProperties": false })
}

/// The readers take null for an empty collection.
fn list(items: Value) -> Value {
    json!({ "type": ["array", "null"], "items": items })
}

fn map(values: Value) -> Value {
    json!({ "type": ["object", "null"], "additionalProperties": values })
}
