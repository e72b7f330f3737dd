//! How replies are bounded.

use anyhow::{Result, ensure};
use rocsmith_amdgpu::listing::MAX_PAGE;
use serde::Serialize;
use serde_json::Value;

/// A reply of this size is about 4,000 tokens at worst, since mangled names and hex split finely.
const DEFAULT_BYTES: usize = 9000;
/// For a call that names its own `limit`.
const MOST_BYTES: usize = 64 << 10;
const MAX_TEXT_BYTES: usize = 4096;

/// Which page is wanted.
#[derive(Clone, Copy)]
pub struct Paging {
    pub cursor: Option<usize>,
    pub limit: Option<usize>,
}

impl Paging {
    pub fn start(self) -> usize {
        self.cursor.unwrap_or(0)
    }

    pub fn most_records(self) -> usize {
        self.limit.unwrap_or(MAX_PAGE).clamp(1, MAX_PAGE)
    }

    /// The fullest reply that is within the budget, which always has a record if any is left.
    /// `reply` is given how many of `total` records to hold from the cursor on, and the next cursor.
    pub fn fit<T: Serialize>(
        self,
        total: usize,
        reply: impl Fn(usize, Option<usize>) -> T,
    ) -> Result<Value> {
        let start = self.start();
        ensure!(
            start <= total,
            "the cursor {start} is past the end; use a `nextCursor` that the same call gave"
        );
        let with = |count: usize| {
            let next_cursor = Some(start + count).filter(|&end| end < total);
            serde_json::to_value(reply(count, next_cursor)).map(bounded)
        };
        let budget = if self.limit.is_some() { MOST_BYTES } else { DEFAULT_BYTES };
        let counts = Vec::from_iter(1..=self.most_records().min(total - start));
        let fitting = counts.partition_point(|&count| {
            with(count).is_ok_and(|value| value.to_string().len() <= budget)
        });
        Ok(with(fitting.max(1).min(counts.len()))?)
    }

    /// As [`Self::fit`], for a reply that is made from a slice of records.
    pub fn of<'a, R, T: Serialize>(
        self,
        records: &'a [R],
        reply: impl Fn(&'a [R], Option<usize>) -> T,
    ) -> Result<Value> {
        self.fit(records.len(), |count, next_cursor| {
            reply(&records[self.start()..][..count], next_cursor)
        })
    }
}

/// With every text in it clipped. A binary can hold names of any length.
fn bounded(value: Value) -> Value {
    match value {
        Value::String(text) => clipped(&text).into(),
        Value::Array(items) => items.into_iter().map(bounded).collect(),
        Value::Object(fields) => {
            Value::Object(fields.into_iter().map(|(key, value)| (key, bounded(value))).collect())
        }
        other => other,
    }
}

/// The `*` that ends a clipped name makes it a glob, which still finds its kernel.
pub fn clipped(text: &str) -> String {
    if text.len() <= MAX_TEXT_BYTES + 1 {
        text.to_owned()
    } else {
        format!("{}*", &text[..text.floor_char_boundary(MAX_TEXT_BYTES)])
    }
}

/// The first few remarks, so that a folder of damaged files cannot fill a reply.
pub fn few(mut remarks: Vec<String>) -> Vec<String> {
    const SHOWN: usize = 5;
    if remarks.len() > SHOWN {
        let more = format!("and {} more", remarks.len() - SHOWN);
        remarks.splice(SHOWN.., [more]);
    }
    remarks
}
