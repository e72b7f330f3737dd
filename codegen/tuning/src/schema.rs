//! A JSON Schema for tuning configs, made from the tables that the reader uses.

use serde_json::{Map, Value, json};

use crate::config::backend::{BACKENDS, DUCTILE};
use crate::config::globals::GLOBALS;
use crate::config::group::{FINAL_PARAMETERS, RETIRED_KEYS, SUPPORT};
use crate::config::problem_type::PROBLEM_TYPE;
use crate::config::sizes::EXACT_KEYS;
use crate::config::{EXTENTS, LIBRARY_LOGIC};
use crate::parameters::PARAMETERS;
use crate::setting::{Domain, Effect, Setting};
use crate::types::{ActivationSet, DataType};

/// It holds each value to its key. What spans several keys is left to `rocsmith check`.
pub fn json_schema() -> Value {
    let mut problem_type = table(PROBLEM_TYPE, true);
    problem_type["required"] = json!(["DataType"]);
    let problem = json!({
        "type": "array",
        "minItems": 2,
        "items": [problem_type],
        "additionalItems": size_group(),
    });
    let mut backend =
        closed([("Name", domain(Domain::Word(BACKENDS))), ("Config", table(DUCTILE, true))]);
    backend["required"] = json!(["Name"]);
    let mut schema = closed([
        ("GlobalParameters", table(GLOBALS, true)),
        ("BenchmarkProblems", list(problem)),
        ("LibraryLogic", table(LIBRARY_LOGIC, false)),
        ("LibraryClient", json!({})),
        ("Backend", backend),
        ("TestParameters", json!({})),
    ]);
    schema["$schema"] = json!("http://json-schema.org/draft-07/schema#");
    schema["title"] = json!("rocsmith tuning config");
    schema["type"] = json!("object");
    schema["required"] = json!(["GlobalParameters"]);
    schema["definitions"] = json!({ "parameters": parameters() });
    schema
}

fn size_group() -> Value {
    let activations = ActivationSet::All.members().iter().map(|it| it.to_string().to_lowercase());
    let strides = EXACT_KEYS.iter().map(|&key| (key, json!({})));
    let sizes = closed([
        ("Exact", json!({ "anyOf": [domain(EXTENTS), closed(strides)] })),
        ("Range", list(json!({ "anyOf": [domain(EXTENTS), { "type": "integer" }] }))),
    ]);
    let finals = FINAL_PARAMETERS.iter().map(|&(key, of)| match key {
        "ProblemSizes" => (key, list(sizes.clone())),
        "ActivationArgs" => (key, list(list(closed([("Enum", words(activations.clone()))])))),
        _ => (key, nullable(domain(of))),
    });
    let parameters = json!({ "$ref": "#/definitions/parameters" });
    let keys = [
        ("BenchmarkCommonParameters", parameters.clone()),
        ("ForkParameters", parameters),
        ("BenchmarkFinalParameters", list(closed(finals))),
        ("CustomKernels", list(domain(Domain::Text))),
        ("InternalSupportParams", table(SUPPORT, false)),
    ];
    let retired = RETIRED_KEYS.iter().map(|&key| (key, json!({ "type": "null" })));
    let mut group = closed(keys.into_iter().chain(retired));
    group["required"] = json!(["BenchmarkFinalParameters"]);
    group
}

fn parameters() -> Value {
    let grouped = PARAMETERS
        .iter()
        .map(|it| (it.name, json!({ "anyOf": [domain(it.domain), list(domain(it.domain))] })));
    let forked = PARAMETERS.iter().map(|it| (it.name, described(it, list(domain(it.domain)))));
    list(closed(forked.chain([("Groups", list(list(closed(grouped))))])))
}

fn table(settings: &[Setting], allows_others: bool) -> Value {
    let keys = settings.iter().map(|it| (it.name, described(it, nullable(domain(it.domain)))));
    let mut table = closed(keys);
    table["additionalProperties"] = allows_others.into();
    table
}

fn described(setting: &Setting, mut schema: Value) -> Value {
    let effect = match setting.effect {
        Effect::Honoured => "",
        Effect::None => " It has no effect in rocsmith.",
        Effect::Refused => " rocsmith builds only the default.",
    };
    let (values, default) = (setting.domain.describe(), setting.default);
    schema["description"] = format!("Takes {values}; the default is {default}.{effect}").into();
    schema
}

fn closed<'a>(keys: impl IntoIterator<Item = (&'a str, Value)>) -> Value {
    let keys: Map<_, _> = keys.into_iter().map(|(key, value)| (key.to_owned(), value)).collect();
    json!({ "type": ["object", "null"], "properties": keys, "additionalProperties": false })
}

fn list(items: Value) -> Value {
    json!({ "type": ["array", "null"], "items": items })
}

fn nullable(schema: Value) -> Value {
    json!({ "anyOf": [schema, { "type": "null" }] })
}

/// The plain spellings are there for completion, and the pattern allows any case.
fn words(words: impl Iterator<Item = String>) -> Value {
    let words: Vec<_> = words.collect();
    let any_case = |letter: char| format!("[{}{}]", letter.to_uppercase(), letter.to_lowercase());
    let patterns: Vec<String> = words.iter().map(|it| it.chars().map(any_case).collect()).collect();
    let pattern = format!("^({})$", patterns.join("|"));
    json!({ "anyOf": [{ "enum": words }, { "type": "string", "pattern": pattern }] })
}

fn domain(of: Domain) -> Value {
    // A boolean counts as 0 or 1.
    let or_booleans = |schema: Value, holds: &dyn Fn(i64) -> bool| {
        let booleans: Vec<_> = [false, true].into_iter().filter(|&it| holds(it.into())).collect();
        if booleans.is_empty() {
            schema
        } else {
            json!({ "anyOf": [schema, { "enum": booleans }] })
        }
    };
    match of {
        Domain::Bool => json!({ "enum": [true, false, 0, 1] }),
        Domain::OneOf(choices) => {
            or_booleans(json!({ "enum": choices }), &|it| choices.contains(&it))
        }
        Domain::Range(low, high) => {
            or_booleans(json!({ "type": "integer", "minimum": low, "maximum": high }), &|it| {
                (low..=high).contains(&it)
            })
        }
        Domain::Number(low, high) => json!({ "type": "number", "minimum": low, "maximum": high }),
        Domain::Word(known) => or_booleans(words(known.iter().map(|&it| it.to_owned())), &|it| {
            it == 0 && known.contains(&"")
        }),
        Domain::Text => json!({ "type": ["string", "number", "boolean"] }),
        Domain::Type => {
            let codes = json!({ "type": "integer", "minimum": 0, "exclusiveMaximum": DataType::all().count() });
            json!({ "anyOf": [words(DataType::spellings().map(|(name, _)| name.to_owned())), codes] })
        }
        Domain::List(item, []) => json!({ "type": "array", "items": domain(*item) }),
        Domain::List(item, lengths) => {
            let lengths: Vec<_> =
                lengths.iter().map(|it| json!({ "minItems": it, "maxItems": it })).collect();
            json!({ "type": "array", "items": domain(*item), "anyOf": lengths })
        }
        Domain::Any => json!({}),
    }
}
