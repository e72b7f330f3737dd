//! The manual's tables of rules and keys are what the program says of itself. To write them again,
//! run with `SNAPSHOTS=overwrite`.

use std::fmt::Write;

use rocsmith_tests::{Sandbox, checkout};
use serde_json::Value;
use snapbox::{Data, assert_data_eq};

const GENERATED: &str =
    "<!-- Written by tests/project/reference.rs. Run it with SNAPSHOTS=overwrite to update. -->";

const RULES: &str = "# Rules

Each finding has a code. `rocsmith explain CODE` prints the summary below, and any more that there is to say.
The severity is the rule's usual one, and a few rules report some of their cases with another.
";

/// The first letter of a code, and the job that it belongs to.
const JOBS: [(char, &str); 5] = [
    ('R', "Files and projects"),
    ('M', "Metrics"),
    ('S', "FlatBuffers schemas"),
    ('H', "hipDNN ops"),
    ('T', "Tuning"),
];

const KEYS: &str = "# Config keys

This page lists the keys of [rocsmith.toml](#rocsmithtoml), [panels](#panels), [deltas](#deltas),
[hipDNN ops](#hipdnn-ops) and [tuning configs](#tuning-configs). Each mapping has a table, in which a **bold** key
is required. The type `name → T` is a mapping whose keys you choose, and whose values have the type T.
`rocsmith schema KIND` prints the same facts as a JSON Schema, with which an editor can complete and check a file.
";

/// The argument of `rocsmith schema`, and the heading of that format.
const FORMATS: [(&str, &str); 5] = [
    ("project", "rocsmith.toml"),
    ("panel", "Panels"),
    ("delta", "Deltas"),
    ("op", "hipDNN ops"),
    ("tuning", "Tuning configs"),
];

/// A key of each of Tensile's long tables of parameters, which another page has.
const TENSILE_PARAMETERS: [&str; 3] = ["OperationType", "DepthU", "NumWarmups"];

#[test]
fn the_manual_lists_every_rule() {
    let listed = Sandbox::empty().run("explain --format json").exits(0).json();
    let mut rules: Vec<&Value> = list(&listed["rules"]).iter().collect();
    let mut page = format!("{RULES}\n{GENERATED}\n");
    for (letter, job) in JOBS {
        writeln!(page, "\n## {job}\n\n| Code | Severity | Summary |\n|---|---|---|").unwrap();
        for rule in rules.extract_if(.., |rule| text(&rule["code"]).starts_with(letter)) {
            let summary = cell(text(&rule["explanation"]).split("\n\n").next().unwrap());
            let (code, severity) = (text(&rule["code"]), text(&rule["severity"]));
            writeln!(page, "| {code} | {severity} | {summary} |").unwrap();
        }
    }
    assert!(rules.is_empty(), "JOBS has no letter for {rules:?}");
    assert_data_eq!(page, Data::read_from(&checkout().join("docs/rules.md"), None).raw());
}

#[test]
fn the_manual_lists_every_key() {
    let mut page = format!("{KEYS}\n{GENERATED}\n");
    for (kind, heading) in FORMATS {
        let schema = Sandbox::empty().run(&format!("schema {kind}")).exits(0).json();
        let mut format = Format { root: &schema, mappings: Vec::new() };
        write!(page, "\n## {heading}\n\n{}", format.table("", &schema)).unwrap();
        // Writing a table finds the mappings inside it.
        let mut sections = Vec::new();
        while let Some((path, mapping)) = format.mappings.get(sections.len()).cloned() {
            sections.push(format!("\n### `{path}`\n\n{}", format.table(&path, mapping)));
        }
        sections.sort_by_key(|section| section.replace('`', " "));
        page += &sections.concat();
    }
    assert_data_eq!(page, Data::read_from(&checkout().join("docs/keys.md"), None).raw());
}

/// A JSON Schema, and each distinct mapping that has been found in it, by its first path.
struct Format<'a> {
    root: &'a Value,
    mappings: Vec<(String, &'a Value)>,
}

impl<'a> Format<'a> {
    fn table(&mut self, parent: &str, mapping: &'a Value) -> String {
        let mut table = "| Key | Type | Meaning |\n|---|---|---|\n".to_owned();
        let mut keys: Vec<_> = mapping["properties"].as_object().unwrap().iter().collect();
        keys.sort_by_key(|(key, _)| key.to_lowercase());
        for (key, schema) in keys {
            let path = if parent.is_empty() { key.clone() } else { format!("{parent}.{key}") };
            let is_required = list(&mapping["required"]).iter().any(|required| required == key);
            let bold = if is_required { "**" } else { "" };
            let kind = self.type_of(&path, schema);
            let meaning = cell(text(&self.resolve(schema)["description"]));
            writeln!(table, "| {bold}`{key}`{bold} | {kind} | {meaning} |").unwrap();
        }
        table
    }

    fn resolve(&self, schema: &'a Value) -> &'a Value {
        match text(&schema["$ref"]).strip_prefix('#') {
            Some(pointer) => self.root.pointer(pointer).unwrap(),
            None => schema,
        }
    }

    fn type_of(&mut self, path: &str, schema: &'a Value) -> String {
        let mut forms = self.forms(path, schema);
        // Text beside a list of words stands for those words in another case.
        if forms.iter().any(|form| form.starts_with('`')) {
            forms.retain(|form| form != "text");
        }
        // Tensile's Python takes true and false for 1 and 0, which nobody means to write.
        if forms.iter().any(|form| form == "integer") {
            forms.retain(|form| form != "boolean");
        }
        forms.dedup();
        match forms.split_last() {
            Some((last, [])) => last.clone(),
            Some((last, others)) => format!("{} or {last}", others.join(", ")),
            None => "removed".to_owned(),
        }
    }

    /// The forms that a value may take, other than being empty.
    fn forms(&mut self, path: &str, schema: &'a Value) -> Vec<String> {
        let schema = self.resolve(schema);
        if let Some(choices) = schema.get("anyOf").or(schema.get("oneOf")) {
            return list(choices).iter().flat_map(|choice| self.forms(path, choice)).collect();
        }
        if let Some(values) = schema.get("enum").or(schema.get("const")) {
            if list(values).contains(&Value::Bool(false)) {
                return vec!["boolean".to_owned()];
            }
            let words = list(values).iter().filter_map(|value| match value {
                Value::String(word) if !word.is_empty() => Some(format!("`{word}`")),
                Value::Number(number) => Some(format!("`{number}`")),
                _ => None,
            });
            return words.collect();
        }
        let form = match list(&schema["type"]).first().map(text) {
            Some("null") => return Vec::new(),
            Some("string") => "text".to_owned(),
            Some("array") => self.list_type(path, schema),
            Some("object") => self.mapping_type(path, schema),
            Some(other) => other.to_owned(),
            None if schema.get("not").is_some() => return Vec::new(),
            None => "any".to_owned(),
        };
        vec![form]
    }

    fn list_type(&mut self, path: &str, schema: &'a Value) -> String {
        let items = list(&schema["items"]).iter().chain(list(&schema["additionalItems"]));
        let types: Vec<_> = items.map(|item| self.type_of(path, item)).collect();
        format!("list of {}", grouped(types.join(", then ")))
    }

    fn mapping_type(&mut self, path: &str, schema: &'a Value) -> String {
        let keys = &schema["properties"];
        if TENSILE_PARAMETERS.iter().any(|key| keys.get(key).is_some()) {
            return "[parameters](bench-config.md#features-and-parameters)".to_owned();
        }
        if keys.as_object().is_none_or(|keys| keys.is_empty()) {
            let values = &schema["additionalProperties"];
            if !values.is_object() {
                return "empty mapping".to_owned();
            }
            let value_type = self.type_of(&format!("{path}.NAME"), values);
            return format!("name → {}", grouped(value_type));
        }
        let known = self.mappings.iter().find(|(_, known)| known["properties"] == *keys);
        let first_path = match known {
            Some((first_path, _)) => first_path.clone(),
            None => {
                self.mappings.push((path.to_owned(), schema));
                path.to_owned()
            }
        };
        let anchor = first_path.to_lowercase().replace(' ', "-").replace('.', "");
        format!("[mapping](#{anchor})")
    }
}

fn grouped(kind: String) -> String {
    if kind.contains(" or ") || kind.contains(", ") { format!("({kind})") } else { kind }
}

/// JSON Schema writes a list of one as the value alone.
fn list(value: &Value) -> &[Value] {
    match value {
        Value::Array(values) => values,
        Value::Null => &[],
        one => std::slice::from_ref(one),
    }
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn cell(text: &str) -> String {
    text.replace('\n', " ").replace('|', "\\|")
}
