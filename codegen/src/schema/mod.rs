//! FlatBuffers schemas: one model with includes, attributes, defaults, comments and positions.

mod check;
mod parse;
mod print;
#[cfg(feature = "planus")]
mod rust;

use std::path::{Path, PathBuf};

pub use self::parse::parse;
#[cfg(feature = "planus")]
pub use self::rust::rust_module;
use crate::diagnostic::Diagnostics;
use crate::files::Files;
use crate::lex::Name;
use crate::source::Source;

crate::rules! {
    /// A schema is not valid FlatBuffers syntax.
    SYNTAX = Error "S001";
    /// An included schema does not exist.
    ///
    /// An include is looked for beside the file that names it, and then in the schema folder.
    MISSING_INCLUDE = Error "S002";
    /// A schema uses a type or attribute that neither it nor its includes declare.
    UNDECLARED = Error "S003";
    /// A schema declares a name or an enum number twice.
    REPEATED = Error "S004";
    /// A default value or enum number does not suit its type.
    ///
    /// An enum field with no default takes the member numbered 0, so there must be one.
    BAD_VALUE = Error "S005";
    /// FlatBuffers does not allow this type or name here.
    ///
    /// A struct holds only scalars, enums, structs and fixed arrays; a table holds no fixed array;
    /// and flatc adds `MIN` and `MAX` to every C++ enum, so no member may have those names.
    NOT_ALLOWED = Error "S006";
    /// The schemas are valid, but planus cannot turn them into Rust.
    NO_RUST = Error "S007";
}

/// Without the feature `planus`, schemas are checked but get no Rust types.
#[cfg(not(feature = "planus"))]
pub fn rust_module(
    _: &Schemas,
    _: &Path,
) -> Result<proc_macro2::TokenStream, crate::diagnostic::Diagnostic> {
    Ok(proc_macro2::TokenStream::new())
}

#[derive(Clone, Debug)]
pub struct File {
    pub source: Source,
    pub includes: Vec<Name>,
    /// The user attributes that it declares.
    pub attributes: Vec<Name>,
    pub definitions: Vec<Definition>,
    /// The root type, and the namespace in which it is named.
    pub root: Option<(Name, String)>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Definition {
    pub name: Name,
    /// Dotted, and empty for the global namespace.
    pub namespace: String,
    pub doc: String,
    pub attributes: Attributes,
    pub kind: Kind,
    pub fields: Vec<Field>,
    pub members: Vec<Member>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    Table,
    Struct,
    /// With its underlying type.
    Enum(Name),
    Union,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    pub name: Name,
    pub element: Name,
    pub count: Count,
    /// As written; `null` makes a scalar optional.
    pub default: Option<Name>,
    pub attributes: Attributes,
    pub doc: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Count {
    One,
    Vector,
    Array(u16),
}

/// A member of an enum or a union.
#[derive(Clone, Debug, PartialEq)]
pub struct Member {
    pub name: Name,
    pub value: i128,
    /// A union member's type, where it differs from the name.
    pub target: Option<Name>,
    pub doc: String,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Attributes(pub Vec<(Name, Option<String>)>);

impl Attributes {
    pub fn has(&self, name: &str) -> bool {
        self.0.iter().any(|(key, _)| key.text == name)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scalar {
    Bool,
    Integer { signed: bool, bits: u32 },
    Float { bits: u32 },
}

impl Scalar {
    pub fn named(name: &str) -> Option<Self> {
        let bits = match name.strip_prefix('u').unwrap_or(name) {
            "byte" | "int8" => 8,
            "short" | "int16" => 16,
            "int" | "int32" => 32,
            "long" | "int64" => 64,
            _ => {
                return match name {
                    "bool" => Some(Self::Bool),
                    "float" | "float32" => Some(Self::Float { bits: 32 }),
                    "double" | "float64" => Some(Self::Float { bits: 64 }),
                    _ => None,
                };
            }
        };
        Some(Self::Integer { signed: !name.starts_with('u'), bits })
    }

    fn holds(self, value: i128) -> bool {
        match self {
            Self::Bool => (0..=1).contains(&value),
            Self::Integer { signed: true, bits } => {
                (-(1 << (bits - 1))..1 << (bits - 1)).contains(&value)
            }
            Self::Integer { signed: false, bits } => (0..1 << bits).contains(&value),
            Self::Float { .. } => true,
        }
    }
}

impl Field {
    pub fn is_optional(&self) -> bool {
        self.default.as_deref() == Some("null")
    }

    pub fn type_text(&self) -> String {
        match self.count {
            Count::One => self.element.text.clone(),
            Count::Vector => format!("[{}]", self.element),
            Count::Array(length) => format!("[{}:{length}]", self.element),
        }
    }
}

impl Definition {
    pub fn full_name(&self) -> String {
        qualified(&self.namespace, &self.name)
    }

    /// The fields that generated code has: all but the deprecated.
    pub fn live_fields(&self) -> impl Iterator<Item = &Field> {
        self.fields.iter().filter(|field| !field.attributes.has("deprecated"))
    }

    /// The member that a field of this enum holds until it is set.
    pub fn default_member(&self, field: &Field) -> Option<&Member> {
        let written = field.default.as_deref().map_or("0", |text| text.trim_matches('"'));
        let name = written.rsplit('.').next().unwrap_or(written);
        let number = crate::lex::integer(written);
        self.members.iter().find(|member| member.name.text == name || Some(member.value) == number)
    }
}

fn qualified(namespace: &str, name: &str) -> String {
    if namespace.is_empty() { name.to_owned() } else { format!("{namespace}.{name}") }
}

/// A set of schema files that is closed under `include`.
#[derive(Clone, Debug, Default)]
pub struct Schemas {
    pub files: Vec<File>,
    /// For each file, the positions of those it includes; `None` for one that could not be read.
    included: Vec<Vec<Option<usize>>>,
}

impl Schemas {
    /// Reads and checks `roots` and all that they include.
    pub fn load(files: &Files, folder: &Path, roots: &[PathBuf], found: &mut Diagnostics) -> Self {
        let mut queue: Vec<Source> =
            roots.iter().filter_map(|root| found.keep(files.read(root))).collect();
        let (mut schemas, mut wanted, mut next) = (Self::default(), Vec::new(), 0);
        while let Some(source) = queue.get(next).cloned() {
            next += 1;
            let Some(file) = found.keep(parse(&source)) else { continue };
            let beside = source.path().parent().unwrap_or(folder);
            let mut paths = Vec::new();
            for include in &file.includes {
                let places = [beside, folder].map(|base| base.join(&include.text));
                let path = places.iter().find(|path| files.is_file(path));
                if path.is_none() {
                    let known = files.list_with(beside, &["fbs"]).unwrap_or_default();
                    let names = known.iter().map(|path| crate::files::file_name(path));
                    found.push(
                        MISSING_INCLUDE
                            .at(include.at(), format!("there is no schema `{include}`"))
                            .with_help(crate::suggest::did_you_mean(include, names)),
                    );
                }
                let other = path.and_then(|path| found.keep(files.read(path)));
                paths.push(other.as_ref().map(|other| other.path().to_owned()));
                let is_new = |other: &Source| queue.iter().all(|seen| seen.path() != other.path());
                queue.extend(other.filter(is_new));
            }
            wanted.push(paths);
            schemas.files.push(file);
        }
        let position = |path: &Option<PathBuf>| schemas.position(path.as_ref()?);
        schemas.included =
            wanted.iter().map(|paths| paths.iter().map(position).collect()).collect();
        check::check(&schemas, found);
        schemas
    }

    pub fn position(&self, path: &Path) -> Option<usize> {
        self.files.iter().position(|file| file.source.path() == path)
    }

    /// A file and all that it includes, or `None` if one of them could not be read.
    pub fn closure(&self, file: usize) -> Option<Vec<&File>> {
        let (mut reached, mut next) = (vec![file], 0);
        while let Some(&current) = reached.get(next) {
            next += 1;
            for other in &self.included[current] {
                let other = (*other)?;
                if !reached.contains(&other) {
                    reached.push(other);
                }
            }
        }
        Some(reached.into_iter().map(|index| &self.files[index]).collect())
    }

    pub fn definitions(&self) -> impl Iterator<Item = &Definition> {
        self.files.iter().flat_map(|file| &file.definitions)
    }

    /// The definition that `name` means inside `namespace`.
    pub fn resolve(&self, namespace: &str, name: &str) -> Option<&Definition> {
        resolve(&self.files, namespace, name)
    }
}

fn resolve<'a>(
    files: impl IntoIterator<Item = &'a File>,
    namespace: &str,
    name: &str,
) -> Option<&'a Definition> {
    let outer = |scope: &&'_ str| scope.rfind('.').or((!scope.is_empty()).then_some(0));
    let scopes = std::iter::successors(Some(namespace), |scope| Some(&scope[..outer(scope)?]));
    let definitions = files.into_iter().flat_map(|file| &file.definitions);
    let namesakes: Vec<_> = definitions.filter(|found| name.ends_with(&*found.name)).collect();
    scopes.map(|scope| qualified(scope, name)).find_map(|wanted| {
        namesakes.iter().copied().find(|definition| definition.full_name() == wanted)
    })
}
