//! The view of an op's table as JSON holds it.

use rocsmith_fbs::{Count, Definition, Field, Scalar};

use crate::config::DEFAULT_GROUP;
use crate::model::{EnumSpelling, Op};
use crate::names::{in_string, native};

/// An op's JSON.
pub struct JsonView<'a> {
    /// Every field of the table that JSON can hold, whether or not descriptors carry it.
    pub fields: Vec<JsonField<'a>>,
    /// The keys that a reader does not take for a slip, which include those of retired fields.
    pub keys: Vec<&'a str>,
    pub enums: Vec<JsonEnum<'a>>,
    /// The names that stand for a group even where a field has them too.
    pub groups: Vec<&'a str>,
}

/// A field as an op's JSON has it.
pub struct JsonField<'a> {
    pub group: Option<&'a str>,
    pub key: &'a str,
    pub member: String,
    pub enumeration: Option<&'a str>,
    /// Whether the tree's own table spells it, as it does for `DataType`.
    pub is_spelt_by_tree: bool,
    pub is_nullable: bool,
}

/// How JSON spells an enum.
pub struct JsonEnum<'a> {
    pub name: &'a str,
    /// The members that are not spelt as in the schema, each with its text.
    pub respelt: Vec<(&'a str, String)>,
}

impl<'a> JsonView<'a> {
    pub fn new(op: &'a Op) -> Self {
        let fields: Vec<_> =
            op.table.live_fields().filter_map(|field| json_field(op, field)).collect();
        let mut enums: Vec<JsonEnum> = Vec::new();
        for definition in &op.enums {
            let name = &*definition.name;
            let is_used = fields.iter().any(|field| field.enumeration == Some(name));
            if is_used && enums.iter().all(|known| known.name != name) {
                enums.push(json_enum(op, definition));
            }
        }
        let mut groups = vec!["inputs", "outputs", "attributes", DEFAULT_GROUP];
        groups.extend(op.json.group.as_deref().filter(|own| !groups.contains(own)));
        let keys = op.table.fields.iter().map(|field| &*field.name).collect();
        Self { fields, keys, enums, groups }
    }
}

fn json_enum<'a>(op: &Op, definition: &'a Definition) -> JsonEnum<'a> {
    let name = &*definition.name;
    let spelling = if name == "DataType" { EnumSpelling::Schema } else { op.json.spelling };
    let mut respelt = Vec::new();
    for member in definition.members.iter().map(|member| &*member.name) {
        let named = op.json.names.get(&(name.to_owned(), member.to_owned()));
        let text = named.cloned().unwrap_or_else(|| spelling.of(member));
        if text != member {
            respelt.push((member, in_string(&text)));
        }
    }
    JsonEnum { name, respelt }
}

fn json_field<'a>(op: &'a Op, field: &'a Field) -> Option<JsonField<'a>> {
    let element = field.element.rsplit('.').next().unwrap_or_default();
    let is_plain = Scalar::named(element).is_some() || matches!(element, "string" | "DataType");
    let is_enum = field.count == Count::One
        && op.enums.iter().any(|definition| definition.name.text == element);
    if !is_plain && !is_enum {
        return None;
    }
    let tensor = op.tensors.iter().find(|tensor| tensor.fbs_field == field.name);
    let array = op.arrays.iter().find(|array| array.fbs_field == field.name);
    let is_output = tensor.map(|tensor| tensor.port.is_output).or(array.map(|list| list.is_output));
    Some(JsonField {
        group: match is_output {
            Some(_) if !op.json.groups_tensors => None,
            Some(false) => Some("inputs"),
            Some(true) => Some("outputs"),
            None => op.json.group.as_deref(),
        },
        key: &field.name,
        member: native(&field.name),
        enumeration: is_enum.then_some(element),
        is_spelt_by_tree: element == "DataType",
        is_nullable: field.is_optional(),
    })
}
