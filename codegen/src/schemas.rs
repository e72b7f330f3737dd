//! Schemas to Rust types, through planus.
//!
//! planus knows no user attributes, fixed arrays or numbered unions, so it is given a copy of the
//! checked model that has the same wire format and uses only what it knows.

use std::collections::BTreeMap;
use std::fmt::Write as _;
use std::path::Path;

use proc_macro2::TokenStream;
use rocsmith_base::diagnostic::Diagnostic;
use rocsmith_fbs::{Count, Definition, Field, Kind, Member, NO_RUST, Schemas};

const KNOWN_TO_PLANUS: [&str; 4] = ["id", "required", "deprecated", "force_align"];

pub fn rust_module(schemas: &Schemas, scratch: &Path) -> Result<TokenStream, Diagnostic> {
    let Some(first) = schemas.files.first() else { return Ok(TokenStream::new()) };
    let failed = |why: String| NO_RUST.in_file(first.source.path(), why);

    // planus takes one namespace to a file.
    let mut namespaces = BTreeMap::<&str, String>::new();
    for definition in schemas.definitions() {
        let text = namespaces.entry(&definition.namespace).or_default();
        for part in simplified(schemas, definition) {
            text.push_str(&part.to_string());
        }
    }
    let name = |index: usize| format!("namespace{index}.fbs");
    let mut paths = Vec::new();
    for (index, (namespace, definitions)) in namespaces.iter().enumerate() {
        let mut text = String::new();
        for other in (0..namespaces.len()).filter(|&other| other != index) {
            let _ = writeln!(text, "include \"{}\";", name(other));
        }
        if !namespace.is_empty() {
            let _ = writeln!(text, "namespace {namespace};");
        }
        let path = scratch.join(name(index));
        std::fs::write(&path, text + definitions)
            .map_err(|error| failed(format!("cannot write {}: {error}", path.display())))?;
        paths.push(path);
    }
    let declarations = planus_translation::translate_files(&paths)
        .ok_or_else(|| failed("planus refused the schemas; its messages are above".to_owned()))?;
    let rust = planus_codegen::generate_rust(&declarations, false)
        .map_err(|error| failed(format!("planus failed: {error}")))?;
    let types: TokenStream =
        rust.parse().map_err(|error| failed(format!("planus wrote invalid Rust: {error}")))?;
    Ok(quote::quote! {
        /// The FlatBuffers schemas, as planus types.
        #[allow(unsafe_code, reason = "planus writes into uninitialised buffers")]
        #[allow(clippy::all, clippy::undocumented_unsafe_blocks, unused, rustdoc::all)]
        pub mod schemas { #types }
    })
}

/// The definition, after the types that stand in for its fixed arrays and its gaps.
fn simplified(schemas: &Schemas, original: &Definition) -> Vec<Definition> {
    let mut definition = original.clone();
    let mut all = Vec::new();
    // Comments become Rust docs, in which an indented line would be run as a test.
    let flatten = |doc: &mut String| *doc = doc.replace('\n', " ").replace("```", "");
    flatten(&mut definition.doc);
    definition.attributes.0.retain(|(name, _)| KNOWN_TO_PLANUS.contains(&&**name));
    for member in &mut definition.members {
        flatten(&mut member.doc);
    }
    for field in &mut definition.fields {
        flatten(&mut field.doc);
        field.attributes.0.retain(|(name, _)| KNOWN_TO_PLANUS.contains(&&**name));
        let target = schemas.resolve(&original.namespace, &field.element);
        if let Some(target @ Definition { kind: Kind::Enum(base), .. }) = target {
            if target.attributes.has("bit_flags") {
                (field.element, field.default) = (base.clone(), None);
            } else if field.count == Count::One && original.kind == Kind::Table {
                let member = target.default_member(field).map(|member| member.name.clone());
                field.default = member.or(field.default.take());
            }
        }
        if let Count::Array(length) = field.count {
            let element = |index| Field {
                name: field.name.derive(format!("e{index}")),
                count: Count::One,
                ..field.clone()
            };
            let name = field.name.derive(format!("{}_{}", original.name, field.name));
            let fields = (0..length).map(element).collect();
            let (doc, attributes) = Default::default();
            all.push(Definition {
                name: name.clone(),
                fields,
                doc,
                attributes,
                ..original.clone()
            });
            (field.element, field.count) = (name, Count::One);
        }
    }
    if definition.kind == Kind::Union {
        all.extend(fill_gaps(&mut definition));
    }
    all.push(definition);
    all
}

/// Gives each number that a union skips a member, and returns the empty tables that they hold.
fn fill_gaps(union: &mut Definition) -> Vec<Definition> {
    let highest = union.members.iter().map(|member| member.value).max().unwrap_or(0);
    let mut tables = Vec::new();
    for value in 1..highest.min(u8::MAX.into()) {
        if union.members.iter().all(|member| member.value != value) {
            let name = union.name.derive(format!("{}Unused{value}", union.name));
            let (doc, attributes, members) = Default::default();
            let (table, kind) = (name.clone(), Kind::Table);
            tables.push(Definition {
                name: table,
                kind,
                doc,
                attributes,
                members,
                ..union.clone()
            });
            union.members.push(Member { name, value, target: None, doc: String::new() });
        }
    }
    union.members.sort_by_key(|member| member.value);
    tables
}
