//! JSON Schemas of panels and deltas, built on the lists of keys that the readers accept.

use serde_json::{Value, json};

use crate::delta::{self, SECTIONS};
use crate::read::{self, DESCRIPTIONS, METRIC_TABLE, PANEL, TABLES};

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

fn meaning(key: &str) -> &'static str {
    match key {
        PANEL => "The panel",
        TABLES => "The panel's tables, in order",
        DESCRIPTIONS | "metric_descriptions" => "Each metric's description, by its name",
        METRIC_TABLE => "A table of metrics that formulas compute",
        "Metric Description" => "In old panels: texts that the `tips` cells refer to",
        "raw_csv_table" => "A table that shows one of the workload's CSV files",
        "pc_sampling_table" => "A table of program-counter samples",
        "None" => "A placeholder that shows nothing",
        "id" => "A panel's is a multiple of 100, and its tables count up from there",
        "title" => "The heading that users see",
        "alias" => "A short name for the panel",
        "description" => "What the panel is about",
        "experimental" => "Whether the panel is left out of the template",
        "header" => "Each column's key and heading",
        "metric" => "Each metric's cells, by its name. Its position is the last part of its id",
        "source" => "The file that the table shows",
        "columnwise" => "Whether rows and columns are swapped",
        "comparable" => "Whether several workloads can stand side by side",
        "cli_style" | "tui_style" | "style" => "The chart that is drawn in place of the table",
        "plain" => "The description as plain text",
        "rst" => "The description as reStructuredText; the plain text by default",
        "unit" => "The unit that the manual gives",
        "Addition" => "What the delta adds",
        "Deletion" => "What the delta removes",
        "Modification" => "What the delta changes",
        "metric_tables" => "The tables that the entry is about",
        "metrics" => "The metrics that the entry is about",
        "metric_order" => "The names of the table's metrics, in their new order",
        "whole_panel" => "`{file, content}` to add a panel, or `true` to delete it",
        "paths" => "Changes that no other key can say",
        "path" => "The panel's keys down to the target, with a table's id for its position",
        "value" => "The target's new value",
        "order" => "The target's keys, in their new order",
        _ => "",
    }
}

fn document(title: &str, mut schema: Value) -> Value {
    schema["$schema"] = "http://json-schema.org/draft-07/schema#".into();
    schema["title"] = title.into();
    schema
}

fn object(keys: &[&str], required: &[&str], value: impl Fn(&str) -> Value) -> Value {
    let property = |&key: &&str| {
        let mut schema = value(key);
        schema["description"] = meaning(key).into();
        (key.to_owned(), schema)
    };
    let properties: serde_json::Map<_, _> = keys.iter().map(property).collect();
    json!({ "type": "object", "properties": properties, "required": required, "additionalProperties": false })
}

/// The readers take null for an empty collection.
fn list(items: Value) -> Value {
    json!({ "type": ["array", "null"], "items": items })
}

fn map(values: Value) -> Value {
    json!({ "type": ["object", "null"], "additionalProperties": values })
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_key_is_described() {
        for schema in [super::panel(), super::delta()] {
            assert!(!schema.to_string().contains(r#""description":"""#));
        }
    }
}
