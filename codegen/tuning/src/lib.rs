//! GEMM tuning configs in TensileLite's format, from text to kernel source.
//!
//! [`config`] reads a file, [`space`] numbers each group's permutations, [`kernel`] turns one into
//! a kernel or a [`rejection`], and [`source`] prints that as HIP C++.

pub mod arguments;
mod check;
pub mod config;
pub mod custom;
pub mod draft;
mod feasibility;
pub mod geometry;
pub mod instruction;
pub mod kernel;
pub mod logic;
pub mod matrices;
pub mod parameters;
pub mod problem;
pub mod record;
mod rejection;
pub mod rules;
pub mod search;
pub mod setting;
mod settings;
pub mod source;
pub mod space;
pub mod survey;
pub mod types;

pub use self::settings::Settings;

pub use self::check::check;
pub use self::config::json_schema;

/// `text` with one word or number replaced by something else, or cut short there.
#[cfg(test)]
fn damaged(text: &'static str) -> impl proptest::strategy::Strategy<Value = String> {
    use proptest::prelude::*;
    let words =
        text.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty());
    let spans = words.map(|word| (word.as_ptr().addr() - text.as_ptr().addr(), word.len()));
    let others = ["0", "-1", "3", "256", "99999999999", "1.5", "x", "~", "[]", "{}", "[1]", "true"];
    let picks = (prop::sample::select(spans.collect::<Vec<_>>()), 0..=others.len());
    picks.prop_map(move |((start, length), other)| match others.get(other) {
        Some(other) => format!("{}{other}{}", &text[..start], &text[start + length..]),
        None => text[..start].to_owned(),
    })
}
