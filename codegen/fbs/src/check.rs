//! What flatc would refuse, found without it.

use std::cell::Cell;
use std::collections::HashMap;

use fixedbitset::FixedBitSet;
use rocsmith_base::diagnostic::{Diagnostic, Diagnostics};
use rocsmith_base::lex::{Name, integer};
use rocsmith_base::suggest::{SUGGESTIONS, did_you_mean, nearest};

use crate::includes::visible_from_each;
use crate::model::{Attributes, Count, Definition, Field, File, Kind, Scalar, Schemas};
use crate::rules::{BAD_VALUE, NOT_ALLOWED, REPEATED, UNDECLARED};

const BUILT_IN_ATTRIBUTES: &str = "bit_flags cpp_ptr_type cpp_ptr_type_get cpp_str_flex_ctor \
    cpp_str_type cpp_type csharp_partial deprecated flexbuffer force_align hash id idempotent key \
    native_custom_alloc native_default native_inline native_type native_type_pack_name \
    nested_flatbuffer offset64 original_order private required shared streaming vector64";
const BUILT_IN_TYPES: &str = "bool byte ubyte short ushort int uint long ulong float double string";

/// Reports each mistake in a set of schemas.
pub fn check(schemas: &Schemas, found: &mut Diagnostics) {
    repeats(schemas.definitions().map(|item| (item.full_name(), &item.name)), "type", found);
    let mut declarers: HashMap<&str, Vec<usize>> = HashMap::new();
    for (position, file) in schemas.files.iter().enumerate() {
        for attribute in &file.attributes {
            declarers.entry(attribute).or_default().push(position);
        }
    }
    let suggestions = Cell::new(0);
    for (file, visible) in schemas.files.iter().zip(visible_from_each(&schemas.included)) {
        // With an include unread, every name from it would be reported as well.
        let Some(visible) = visible else { continue };
        let scope = Scope { schemas, visible, declarers: &declarers, suggestions: &suggestions };
        for definition in &file.definitions {
            scope.definition(definition, found);
        }
        if let Some((root, namespace)) = &file.root
            && found
                .keep(scope.lookup(namespace, root))
                .is_some_and(|root| root.kind != Kind::Table)
        {
            found.push(NOT_ALLOWED.at(root.at(), "the root type must be a table"));
        }
    }
}

fn repeats<'a>(
    names: impl Iterator<Item = (String, &'a Name)>,
    what: &str,
    found: &mut Diagnostics,
) {
    let mut seen = HashMap::new();
    for (key, name) in names {
        if let Some(first) = seen.insert(key.clone(), name) {
            let repeated = REPEATED.at(name.at(), format!("the {what} `{key}` is declared twice"));
            found.push(repeated.with_related(first.at(), "first here").with_help("change one"));
        }
    }
}

struct Scope<'a> {
    schemas: &'a Schemas,
    /// The positions of the files that this one can see.
    visible: FixedBitSet,
    /// The files that declare each attribute.
    declarers: &'a HashMap<&'a str, Vec<usize>>,
    /// How many have been made, in all files.
    suggestions: &'a Cell<usize>,
}

impl Scope<'_> {
    fn definition(&self, definition: &Definition, found: &mut Diagnostics) {
        let Definition { name, fields, members, .. } = definition;
        self.attributes(&definition.attributes, found);
        repeats(fields.iter().map(|field| (field.name.to_string(), &field.name)), "field", found);
        repeats(
            members.iter().map(|member| (member.name.to_string(), &member.name)),
            "member",
            found,
        );
        repeats(
            members.iter().map(|member| (member.value.to_string(), &member.name)),
            "number",
            found,
        );
        for field in fields {
            self.attributes(&field.attributes, found);
            found.keep(self.field(definition, field));
        }
        match &definition.kind {
            Kind::Enum(base) => enumeration(definition, base, found),
            Kind::Union => {
                for member in members.iter().filter(|member| !(1..=255).contains(&member.value)) {
                    let message = format!("a union's member cannot be number {}", member.value);
                    let help = "use 1 to 255; 0 stands for no member";
                    found.push(BAD_VALUE.at(member.name.at(), message).with_help(help));
                }
                let targets =
                    members.iter().map(|member| member.target.as_ref().unwrap_or(&member.name));
                for target in targets.filter(|target| target.text != "string") {
                    let member = found.keep(self.lookup(&definition.namespace, target));
                    if member
                        .is_some_and(|member| !matches!(member.kind, Kind::Table | Kind::Struct))
                    {
                        found.push(NOT_ALLOWED.at(target.at(), "a union holds tables and structs"));
                    }
                }
            }
            Kind::Struct if fields.is_empty() => {
                found.push(NOT_ALLOWED.at(name.at(), "a struct needs at least one field"));
            }
            Kind::Struct | Kind::Table => {}
        }
    }

    fn field(&self, owner: &Definition, field: &Field) -> Result<(), Diagnostic> {
        let scalar = Scalar::named(&field.element);
        let is_built_in = scalar.is_some() || field.element.text == "string";
        let target =
            (!is_built_in).then(|| self.lookup(&owner.namespace, &field.element)).transpose()?;
        let enumeration = target.filter(|target| matches!(target.kind, Kind::Enum(_)));
        let is_inline = scalar.is_some()
            || enumeration.is_some()
            || target
                .is_some_and(|target| target.kind == Kind::Struct && target.name != owner.name);
        let misplaced = match (&owner.kind, field.count) {
            (Kind::Struct, Count::Vector) => Some("a struct cannot hold a vector"),
            (Kind::Struct, Count::Array(0)) => Some("an array needs at least one element"),
            (Kind::Struct, _) if !is_inline => Some("a struct holds scalars, enums and structs"),
            (Kind::Table, Count::Array(_)) => Some("a fixed array belongs in a struct"),
            _ => None,
        };
        if let Some(message) = misplaced {
            return Err(NOT_ALLOWED.at(field.element.at(), message));
        }

        let is_scalar = field.count == Count::One && (scalar.is_some() || enumeration.is_some());
        if field.attributes.has("required") && (is_scalar || owner.kind == Kind::Struct) {
            let message = "a scalar, an enum or a field of a struct cannot be `required`";
            return Err(NOT_ALLOWED.at(field.name.at(), message).with_help("remove `required`"));
        }
        let default = field.default.as_ref();
        let written = default.map_or("0", |text| text.trim_matches('"'));
        if let Some(default) = default
            && owner.kind == Kind::Struct
            && (!is_scalar || is_other_than_zero(written))
        {
            let message = "a field of a struct cannot have a default";
            return Err(BAD_VALUE.at(default.at(), message).with_help("remove the default"));
        }
        let suits = match (field.count, scalar, enumeration) {
            (Count::One, Some(scalar), _) => field.is_optional() || suits(scalar, written),
            (Count::One, _, Some(definition)) => {
                field.is_optional()
                    || definition.default_member(field).is_some()
                    || definition.attributes.has("bit_flags")
            }
            (Count::Vector, ..) => default.is_none_or(|text| text.text == "[]"),
            _ => default.is_none_or(|text| is_built_in && text.starts_with('"')),
        };
        if suits {
            return Ok(());
        }
        let message = format!("`{written}` is not a value of `{}`", field.type_text());
        let help = match enumeration {
            Some(definition) if default.is_some() => {
                did_you_mean(written, definition.members.iter().map(|member| &*member.name))
            }
            Some(_) => "give the field a default, or the enum a member numbered 0".to_owned(),
            None => "correct the default, or remove it".to_owned(),
        };
        Err(BAD_VALUE.at(default.unwrap_or(&field.name).at(), message).with_help(help))
    }

    fn files(&self) -> impl Iterator<Item = &File> {
        self.visible.ones().map(|position| &self.schemas.files[position])
    }

    fn may_suggest(&self) -> bool {
        self.suggestions.replace(self.suggestions.get() + 1) < SUGGESTIONS
    }

    fn lookup(&self, namespace: &str, name: &Name) -> Result<&Definition, Diagnostic> {
        self.schemas.resolve_among(|file| self.visible.contains(file), namespace, name).ok_or_else(
            || {
                let declared = self.files().flat_map(|file| &file.definitions);
                let known =
                    declared.map(|definition| &*definition.name).chain(BUILT_IN_TYPES.split(' '));
                let help = match self.schemas.resolve(namespace, name) {
                    Some(elsewhere) => {
                        let file =
                            rocsmith_base::files::file_name(elsewhere.name.place.source.path());
                        format!("add `include \"{file}\";`")
                    }
                    None if self.may_suggest() => did_you_mean(name, known),
                    None => "declare it, or correct the name".to_owned(),
                };
                UNDECLARED.at(name.at(), format!("unknown type `{name}`")).with_help(help)
            },
        )
    }

    fn attributes(&self, attributes: &Attributes, found: &mut Diagnostics) {
        let built_in = || BUILT_IN_ATTRIBUTES.split(' ');
        for (name, _) in &attributes.0 {
            let mut declarers = self.declarers.get(&**name).into_iter().flatten();
            if !declarers.any(|&file| self.visible.contains(file))
                && built_in().all(|built_in_name| built_in_name != name.text)
            {
                let declared = self.files().flat_map(|file| &file.attributes).map(|name| &**name);
                let help = match self
                    .may_suggest()
                    .then(|| nearest(name, declared.chain(built_in())))
                    .flatten()
                {
                    Some(near) => format!("did you mean `{near}`?"),
                    None => format!("declare it with `attribute \"{name}\";`"),
                };
                let message = format!("the attribute `{name}` is not declared");
                found.push(UNDECLARED.at(name.at(), message).with_help(help));
            }
        }
    }
}

/// A member's name may stand for zero, so it passes.
fn is_other_than_zero(written: &str) -> bool {
    matches!(written, "null" | "true") || written.parse::<f64>().is_ok_and(|value| value != 0.0)
}

fn enumeration(definition: &Definition, base: &Name, found: &mut Diagnostics) {
    let Some(scalar @ Scalar::Integer { .. }) = Scalar::named(base) else {
        return found.push(NOT_ALLOWED.at(base.at(), "an enum's type must be an integer type"));
    };
    for crate::Member { name, value, .. } in &definition.members {
        if !scalar.holds(*value) {
            let message = format!("{value} does not fit in `{base}`");
            found.push(BAD_VALUE.at(name.at(), message).with_help("use a wider type"));
        }
        if matches!(&**name, "MIN" | "MAX") {
            let message = format!("flatc adds its own `{name}` to the C++ enum");
            found.push(NOT_ALLOWED.at(name.at(), message).with_help(format!("use `{name}_OP`")));
        }
    }
}

fn suits(scalar: Scalar, text: &str) -> bool {
    match scalar {
        Scalar::Bool if matches!(text, "true" | "false") => true,
        Scalar::Float { .. } if text.parse::<f64>().is_ok() => true,
        _ => integer(text).is_some_and(|value| scalar.holds(value)),
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;
    use rocsmith_base::files::Files;

    #[test]
    fn each_mistake_is_found_at_its_place() {
        for (text, code, column) in [
            ("table T { x: long }", "S001", 14),
            ("include \"b.fbs\";", "S002", 9),
            ("table T { x: lng; }", "S003", 14),
            ("table T { x: long (uid); }", "S003", 20),
            ("table T { x: long; x: int; }", "S004", 20),
            ("table T { x: byte = 200; }", "S005", 21),
            ("enum E : byte { A = 1 } table T { e: E; }", "S005", 35),
            ("table T {} union U { T = 256 }", "S005", 22),
            ("struct S { x: int = 1; }", "S005", 21),
            ("table T { x: int (required); }", "S006", 11),
            ("enum E : byte { MAX }", "S006", 17),
            ("struct S { x: string; }", "S006", 15),
        ] {
            let (mut files, mut found) = (Files::new("/nowhere"), Diagnostics::default());
            files.write("a.fbs", text);
            Schemas::load(&files, Path::new(""), &["a.fbs".into()], &mut found);
            let found: Vec<_> =
                found.iter().map(|finding| (finding.rule.code, finding.line_column().1)).collect();
            assert_eq!(found, [(code, column)], "{text}");
        }
    }
}
