//! A shape as a JSON Schema, with which an editor completes and checks a file.

use serde_json::{Map, Value, json};

use super::model::{Conventions, Key, Others, Record, Shape};

impl Shape {
    /// The schema of a whole file. What spans several keys is left to `rocsmith check`.
    pub fn json_schema(self, title: &str, conventions: &Conventions) -> Value {
        let mut schema = schema(self, conventions);
        schema["$schema"] = "http://json-schema.org/draft-07/schema#".into();
        schema["title"] = title.into();
        schema["type"] = "object".into();
        schema
    }
}

fn schema(shape: Shape, conventions: &Conventions) -> Value {
    let of = |shape: &Shape| schema(*shape, conventions);
    let or_booleans = |schema: Value, stands_for: &dyn Fn(i64) -> bool| {
        let booleans: Vec<_> =
            [false, true].into_iter().filter(|&bit| stands_for(bit.into())).collect();
        if booleans.is_empty() || !conventions.is_loose {
            schema
        } else {
            json!({ "anyOf": [schema, { "enum": booleans }] })
        }
    };
    match shape {
        Shape::Any => json!({}),
        Shape::Null => json!({ "type": "null" }),
        Shape::Removed(_) => json!({ "not": {} }),
        Shape::Text => json!({ "type": ["string", "number", "boolean"] }),
        Shape::Bool if conventions.is_loose => json!({ "enum": [true, false, 0, 1] }),
        Shape::Bool => json!({ "type": "boolean" }),
        Shape::Range(i64::MIN, i64::MAX) => json!({ "type": "integer" }),
        Shape::Range(low, high) => {
            let integer = json!({ "type": "integer", "minimum": low, "maximum": high });
            or_booleans(integer, &|bit| (low..=high).contains(&bit))
        }
        Shape::OneOf(choices) => {
            or_booleans(json!({ "enum": choices }), &|bit| choices.contains(&bit))
        }
        Shape::Number(f64::MIN, f64::MAX) => json!({ "type": "number" }),
        Shape::Number(low, high) => json!({ "type": "number", "minimum": low, "maximum": high }),
        Shape::Word(words) if conventions.is_loose => {
            or_booleans(words_schema(words), &|bit| bit == 0 && words.contains(&""))
        }
        Shape::Word(words) => json!({ "enum": words }),
        Shape::Custom(custom) => (custom.schema)(),
        Shape::List(item) => json!({ "type": ["array", "null"], "items": of(item) }),
        Shape::Array(item, []) => json!({ "type": "array", "items": of(item) }),
        Shape::Array(item, lengths) => {
            let exactly = |length| json!({ "minItems": length, "maxItems": length });
            json!({ "type": "array", "items": of(item), "anyOf": lengths.iter().map(exactly).collect::<Value>() })
        }
        Shape::Headed(head, rest) => {
            json!({ "type": "array", "minItems": 2, "items": [of(head)], "additionalItems": of(rest) })
        }
        Shape::Named(value) => {
            json!({ "type": ["object", "null"], "additionalProperties": of(value) })
        }
        Shape::Record(record) => record_schema(record, conventions),
        Shape::Listed(record) => {
            json!({ "type": ["array", "null"], "items": record_schema(record, conventions) })
        }
        Shape::Shorthand(record) => {
            json!({ "anyOf": [key_schema(&record.keys[0], conventions), record_schema(record, conventions)] })
        }
        Shape::Either(first, second) => json!({ "anyOf": [of(first), of(second)] }),
        Shape::Deferred(shape) => of(shape),
    }
}

fn record_schema(record: &Record, conventions: &Conventions) -> Value {
    let property = |key: &Key| (key.name.to_owned(), key_schema(key, conventions));
    let required: Vec<_> =
        record.keys.iter().filter(|key| key.is_required).map(|key| key.name).collect();
    json!({
        "type": if required.is_empty() { json!(["object", "null"]) } else { json!("object") },
        "properties": record.keys.iter().map(property).collect::<Map<_, _>>(),
        "required": required,
        "additionalProperties": match record.others {
            Others::Refused => json!(false),
            Others::Warned(_) | Others::Ignored => json!(true),
            Others::Each(shape) => or_absent(schema(*shape, conventions), conventions),
        },
    })
}

fn key_schema(key: &Key, conventions: &Conventions) -> Value {
    let mut schema = schema(key.shape, conventions);
    let takes_null = schema["type"].as_array().is_some_and(|types| types.contains(&json!("null")));
    if !key.is_required && !takes_null && !matches!(key.shape, Shape::Removed(_) | Shape::Any) {
        schema = or_absent(schema, conventions);
    }
    let default = match key.default {
        "null" => String::new(),
        default => format!(" The default is {default}."),
    };
    schema["description"] = format!("{}{default}", key.doc.trim()).into();
    schema
}

fn or_absent(mut schema: Value, conventions: &Conventions) -> Value {
    if let Some("boolean" | "integer" | "number") = schema["type"].as_str() {
        schema["type"] = json!([schema["type"], "null"]);
        return schema;
    }
    let absent = if conventions.empty_is_absent { json!([null, ""]) } else { json!([null]) };
    json!({ "anyOf": [schema, { "enum": absent }] })
}

/// Words in any case. The plain spellings are there for completion.
pub fn words_schema(words: &[impl AsRef<str>]) -> Value {
    let words: Vec<&str> = words.iter().map(AsRef::as_ref).collect();
    let any_case = |letter: char| format!("[{}{}]", letter.to_uppercase(), letter.to_lowercase());
    let patterns: Vec<String> =
        words.iter().map(|word| word.chars().map(any_case).collect()).collect();
    let pattern = format!("^({})$", patterns.join("|"));
    json!({ "anyOf": [{ "enum": words }, { "type": "string", "pattern": pattern }] })
}
