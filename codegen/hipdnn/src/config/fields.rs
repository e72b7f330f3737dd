//! Data fields: their types, whether they may be absent, and their values.

use rocsmith_base::lex::{Name, integer};
use rocsmith_base::yaml::Style;
use rocsmith_fbs as schema;

use super::{At, Binder};
use crate::carried::{Carried, is_sentinel};
use crate::model::*;
use crate::names::in_string;
use crate::rules::*;

impl Binder<'_> {
    pub(super) fn fields(&mut self) -> Vec<Field> {
        let at = self.at;
        let mut fields: Vec<Field> =
            at.items("data_fields").map(|it| self.data_field(it)).collect();
        fields.extend(at.items("extra_data_type_fields").map(|it| self.data_type_field(it)));
        for (name, value) in at.key("test_data").entries("field_values") {
            let names = fields.iter().map(|field| &*field.name).enumerate();
            if let Some(index) = self.pick(&name, "a data field", names) {
                fields[index].graph_value = self.value(&fields[index], value);
            }
        }
        fields
    }

    fn data_field(&mut self, entry: At<'_>) -> Field {
        let mut field = blank(entry);
        let stored = self.schema_field(&field.fbs_field);
        let written = entry.key("type").name();
        let required = entry.flag("required").unwrap_or(true);
        let carried = stored.and_then(|it| Carried::data(self.schemas, self.table, it));
        (field.ty, field.optional) = match &*written {
            "vector_int64" => (Type::Vector, !required),
            "scalar_float" => (Type::Float, !required),
            "scalar_int32" => (Type::Int32, !required),
            "scalar_int64" => (Type::Int64, !required),
            "bool" => (Type::Bool, entry.is("fbs_optional")),
            _ => {
                match (stored, carried) {
                    (Some(stored), Some(Carried::Enum(it))) => {
                        self.enum_field(&mut field, entry, stored, it)
                    }
                    (Some(stored), _) => self.wrong_type(&written, stored, carried),
                    (None, _) => {}
                }
                return field;
            }
        };
        if let Some(stored) = stored {
            if !matches!(carried, Some(Carried::Data(name)) if name == written.text) {
                self.wrong_type(&written, stored, carried);
            } else if stored.attributes.has("cache_uid") {
                let message = format!("the schema marks `{}` as a tensor", stored.name);
                let help = "move the entry to `tensor_fields` or `tensor_array_fields`";
                self.disagree(&TYPE_MISMATCH, written.at(), &stored.name, message, help);
            } else if field.is_scalar() {
                self.nullability(entry, stored, field.optional);
                let default = stored.default.as_deref().unwrap_or("0").trim_matches('"');
                field.stored_default = literal(&field.ty, default);
            }
        }
        if entry.is("fbs_optional") && !field.is_nullable() {
            let message = "`fbs_optional` does not make this type optional";
            self.report(
                &LOOSE,
                entry.key("fbs_optional").place(),
                message,
                "use `required: false`",
            );
        }
        field.default = self.default(&field, entry);
        field.test_value = entry.get("test_value").and_then(|value| self.value(&field, value));
        field
    }

    fn default(&mut self, field: &Field, entry: At<'_>) -> Option<Value> {
        let Some(written) = entry.text("default_value") else {
            return field.stored_default.clone();
        };
        if field.is_nullable() || !field.is_scalar() {
            if !matches!(&*written, "std::nullopt" | "{}") {
                let message =
                    format!("`{}` starts unset, so its default has no effect", field.name);
                self.report(&LOOSE, written.at(), message, "remove `default_value`");
            }
            return None;
        }
        let default = literal(&field.ty, &written);
        if default.is_none() {
            let message =
                format!("`{}` is not a literal of the field's type", written.escape_debug());
            self.report(&BAD_VALUE, written.at(), message, "write a number, `true` or `false`");
        } else if field.stored_default.is_some() && default != field.stored_default {
            let message = format!("the schema gives `{}` another default", field.fbs_field);
            self.report(&SCHEMA_DRIFT, written.at(), message, "give both the same default");
        }
        default
    }

    fn data_type_field(&mut self, entry: At<'_>) -> Field {
        let field =
            Field { ty: Type::DataType, optional: entry.get("sentinel").is_some(), ..blank(entry) };
        if let Some(stored) = self.schema_field(&field.fbs_field) {
            let carried = Carried::data(self.schemas, self.table, stored);
            if carried != Some(Carried::DataType) {
                self.wrong_type(&field.name.derive("DataType"), stored, carried);
            } else if let Some(default) = &stored.default
                && field.optional
                && !is_sentinel(default)
            {
                let message = format!("`{}` is never unset, as it has a default", stored.name);
                self.disagree(&OPTIONALITY, field.name.at(), default, message, "remove `sentinel`");
            }
        }
        field
    }

    fn wrong_type(&mut self, written: &Name, stored: &schema::Field, carried: Option<Carried>) {
        let nullable = if stored.is_optional() { " = null" } else { "" };
        let ty = stored.type_text();
        let message =
            format!("`{}` is `{ty}{nullable}` in the schema, not `{written}`", stored.name);
        let help = match carried {
            Some(Carried::Data(name)) => format!("write `type: {name}`"),
            Some(Carried::Enum(_)) => "write `type: mode`".to_owned(),
            Some(_) => "move the entry to `extra_data_type_fields`".to_owned(),
            None => "hipDNN's descriptors cannot carry that type".to_owned(),
        };
        self.disagree(&TYPE_MISMATCH, written.at(), &stored.element, message, &help);
    }

    pub(super) fn nullability(&mut self, entry: At<'_>, stored: &schema::Field, optional: bool) {
        if stored.is_optional() == optional {
            return;
        }
        let is_bool = entry.text("type").as_deref() == Some("bool");
        let (key, cure) =
            if is_bool { ("fbs_optional", !optional) } else { ("required", optional) };
        let message = if optional {
            format!("`{}` is optional here, but not `= null` in the schema", stored.name)
        } else {
            format!("`{}` is `= null` in the schema, but not optional here", stored.name)
        };
        let help = format!("write `{key}: {cure}`, or change the schema");
        self.disagree(&OPTIONALITY, entry.key(key).place(), &stored.name, message, &help);
    }

    /// A YAML value as one of the field's type.
    pub(super) fn value(&mut self, field: &Field, at: At<'_>) -> Option<Value> {
        // Upstream's manual writes a scalar as a list of one.
        let node = match at.node.items() {
            [only] if field.is_scalar() => only,
            _ => at.node,
        };
        // Upstream pastes a value into C++, so its configs also hold literals such as "0.5F".
        let quoted = node.text().filter(|_| node.style == Style::Quoted && field.is_scalar());
        if let Some(value) = quoted.and_then(|text| literal(&field.ty, text)) {
            return Some(value);
        }
        let (expected, value) = match &field.ty {
            Type::Vector => {
                let items: Option<Vec<i64>> = node.items().iter().map(|it| it.as_int()).collect();
                ("a list of integers", items.filter(|items| !items.is_empty()).map(Value::List))
            }
            Type::Float => ("a finite `float`", node.as_float().and_then(float)),
            Type::Int32 | Type::Int64 => {
                ("an integer of its size", node.as_int().and_then(|it| whole(&field.ty, it.into())))
            }
            Type::Bool => ("`true` or `false`", node.as_bool().map(Value::Bool)),
            Type::DataType => {
                let name = node.text().filter(|name| rocsmith_base::lex::is_identifier(name));
                name.inspect(|_| self.data_type(&at.name()));
                ("a `DataType` member", name.map(|name| Value::DataType(name.to_owned())))
            }
            Type::Enum(enumeration) => {
                return self.member(enumeration, &at.name()).map(Value::Member);
            }
        };
        if value.is_none() {
            let message = format!("`{}` needs {expected}, not {}", field.name, at.node.describe());
            self.report(&BAD_VALUE, at.place(), message, "correct the value");
        }
        value
    }
}

fn blank(entry: At<'_>) -> Field {
    let name = entry.key("name").name();
    Field {
        fbs_field: entry.text("fbs_field").unwrap_or_else(|| name.clone()),
        constant: Constant { name: entry.key("attr_name").name(), shared: entry.is("shared") },
        access: access(entry, &name),
        label: in_string(entry.text("error_label").as_deref().unwrap_or(&name)),
        ty: Type::Int64,
        optional: false,
        default: None,
        stored_default: None,
        graph_value: None,
        test_value: None,
        test_constant: entry.text("test_constant_name"),
        name,
    }
}

pub(super) fn access(entry: At<'_>, name: &Name) -> Access {
    let written =
        entry.text("frontend_getter").unwrap_or_else(|| name.derive(format!("get_{name}()")));
    let Some(getter) = written.strip_suffix("()") else {
        return Access { member: written, methods: None };
    };
    let setter = format!("set_{}", getter.strip_prefix("get_").unwrap_or(name));
    Access { member: name.clone(), methods: Some((written.derive(getter), written.derive(setter))) }
}

/// A literal as C++ or a schema writes it.
fn literal(ty: &Type, text: &str) -> Option<Value> {
    match (ty, &*text.to_lowercase()) {
        (Type::Bool, "true" | "1") => Some(Value::Bool(true)),
        (Type::Bool, "false" | "0") => Some(Value::Bool(false)),
        (Type::Float, text) => {
            let number = text.parse().or_else(|_| text.trim_end_matches('f').parse()).ok()?;
            float(number).or(f64::is_infinite(number).then_some(Value::Float(number)))
        }
        (Type::Int32 | Type::Int64, text) => whole(ty, integer(text.trim_end_matches('l'))?),
        _ => None,
    }
}

fn float(value: f64) -> Option<Value> {
    let stored = value as f32;
    stored.is_finite().then_some(Value::Float(stored.into()))
}

fn whole(ty: &Type, value: i128) -> Option<Value> {
    let value = match ty {
        Type::Int32 => i32::try_from(value).map(i64::from),
        _ => i64::try_from(value),
    };
    value.ok().map(Value::Int)
}
