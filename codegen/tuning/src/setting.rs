//! Tables of Tensile's settings: what each accepts, its default, and what rocsmith does with it.
//!
//! The reader, the JSON Schema and the manual's table all come from these rows.

use rocsmith_base::suggest::did_you_mean;
use rocsmith_base::yaml::{Conventions, Custom, Key, Shape, words_schema};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::rules::{BAD_VALUE, MISSING, UNKNOWN_NAME};
use crate::types::{DataType, Dialect};

/// Tensile is Python, in which booleans are numbers.
pub const CONVENTIONS: Conventions = Conventions {
    wrong_type: &BAD_VALUE,
    missing_key: &MISSING,
    unknown_key: &UNKNOWN_NAME,
    is_loose: true,
    null_is_missing: true,
    ..Conventions::PLAIN
};

/// One of Tensile's settings.
#[derive(Clone, Copy, Debug)]
pub struct Setting {
    pub name: &'static str,
    pub shape: Shape,
    /// As YAML.
    default: &'static str,
    pub effect: Effect,
    /// Whether Tensile 4 lacks it.
    pub is_newer: bool,
}

/// What the built-in generator and client do with a setting.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    Honoured,
    /// It is checked, and then changes nothing.
    None,
    /// Any value but the default asks for something that cannot be built.
    Refused,
}

/// A setting that rocsmith acts on.
pub const fn honoured(name: &'static str, shape: Shape, default: &'static str) -> Setting {
    Setting { name, shape, default, effect: Effect::Honoured, is_newer: false }
}

/// A setting that is checked, and has no effect.
pub const fn inert(name: &'static str, shape: Shape, default: &'static str) -> Setting {
    Setting { effect: Effect::None, ..honoured(name, shape, default) }
}

/// A setting of which only the default can be built.
pub const fn refused(name: &'static str, shape: Shape, default: &'static str) -> Setting {
    Setting { effect: Effect::Refused, ..honoured(name, shape, default) }
}

impl Setting {
    pub const fn newer(self) -> Self {
        Self { is_newer: true, ..self }
    }

    /// The setting as a key of a mapping.
    pub const fn key(&self) -> Key {
        let doc = match self.effect {
            Effect::Honoured => "rocsmith honours it.",
            Effect::None => "It has no effect in rocsmith.",
            Effect::Refused => "rocsmith builds only the default.",
        };
        Key::new(self.name, self.shape, doc).default(self.default)
    }

    pub fn default_value(&self) -> Value {
        self.key().default_value(&CONVENTIONS)
    }
}

/// The keys of a table of `N` settings.
pub const fn keys<const N: usize>(settings: &[Setting]) -> [Key; N] {
    let mut keys = [Key::new("", Shape::Any, ""); N];
    let mut index = 0;
    while index < N {
        keys[index] = settings[index].key();
        index += 1;
    }
    keys
}

/// Declares a table of settings, and a struct with a field for each row that names one after `=>`.
/// The values of the other rows are in the field that is named last.
macro_rules! settings {
    (
        $(#[$table_doc:meta])* pub const $table:ident;
        $(#[$struct_doc:meta])* $visibility:vis struct $name:ident { ..$rest:ident }
        $($effect:ident($key:literal, $shape:expr, $default:literal) $(.$newer:ident())? $(=> $field:ident: $type:ty)?;)+
    ) => {
        $(#[$table_doc])*
        pub const $table: &[$crate::setting::Setting] = &[$($crate::setting::$effect($key, $shape, $default)$(.$newer())?),+];

        $(#[$struct_doc])*
        #[derive(Clone, Debug, serde::Deserialize)]
        $visibility struct $name {
            $($(#[serde(rename = $key)] pub $field: $type,)?)+
            #[serde(flatten)]
            pub $rest: serde_json::Map<String, serde_json::Value>,
        }

        impl $name {
            pub const KEYS: &[rocsmith_base::yaml::Key] = &$crate::setting::keys::<{ $table.len() }>($table);
        }
    };
}
pub(crate) use settings;

/// A data type by its name or its code.
pub const TYPE: Shape = Shape::Custom(&Custom {
    what: "a data type",
    cure: |node| {
        let text = node.text().unwrap_or_default();
        let is_type = match node.as_int() {
            Some(code) => u8::try_from(code).is_ok_and(|code| DataType::try_from(code).is_ok()),
            None => DataType::parse(text, Dialect::default()).is_some(),
        };
        (!is_type).then(|| did_you_mean(text, DataType::spellings().map(|(name, _)| name)))
    },
    rule: None,
    schema: || {
        let names: Vec<_> = DataType::spellings().map(|(name, _)| name).collect();
        let codes =
            json!({ "type": "integer", "minimum": 0, "exclusiveMaximum": DataType::all().count() });
        json!({ "anyOf": [words_schema(&names), codes] })
    },
});

/// A value of the shape [`TYPE`]. What a name means depends on the dialect.
#[derive(Clone, Debug, Deserialize)]
#[serde(untagged)]
pub enum WrittenType {
    Code(DataType),
    Name(String),
}

impl WrittenType {
    pub fn resolve(&self, dialect: Dialect) -> DataType {
        match self {
            Self::Code(found) => *found,
            Self::Name(name) => {
                DataType::parse(name, dialect).expect("its shape admits only names of types")
            }
        }
    }
}
