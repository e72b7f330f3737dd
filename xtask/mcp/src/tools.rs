//! The MCP tools: which files they may open, what they remember, and how replies are bounded.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;

use anyhow::{Context as _, Result, ensure};
use rocsmith_amdgpu::compare::compare;
use rocsmith_amdgpu::container::{self, Found, Selection};
use rocsmith_amdgpu::deadline::Deadline;
use rocsmith_amdgpu::decode::Category;
use rocsmith_amdgpu::facts::ObjectFacts;
use rocsmith_amdgpu::kernel::{choose, is_named};
use rocsmith_amdgpu::listing::{Listing, MAX_PAGE, Query};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

const DEFAULT_PAGE: usize = 50;
/// A page ends early once it has this much.
const PAGE_BYTES: usize = 64 << 10;
const MAX_TEXT_BYTES: usize = 4096;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ObjectCall {
    /// The file to inspect.
    path: PathBuf,
    /// Only this processor or target, such as gfx942.
    target: Option<String>,
    /// Only kernels with this mangled, demangled or bare name, or that match this glob.
    kernel: Option<String>,
    /// What to list. The default is kernels, without their arguments.
    #[serde(default)]
    list: List,
    cursor: Option<usize>,
    /// The most records to return, up to 200.
    limit: Option<usize>,
}

#[derive(Clone, Copy, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(inline)]
enum List {
    #[default]
    Kernels,
    Arguments,
    Symbols,
    Relocations,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct IsaCall {
    /// The file that holds the kernel.
    path: PathBuf,
    /// The kernel's mangled, demangled or bare name, or a glob. Needed if there are several.
    kernel: Option<String>,
    /// The processor or target, such as gfx942. Needed if there are several.
    target: Option<String>,
    /// The member of an archive or library, if the kernel is in several.
    member: Option<String>,
    /// Globs such as `scratch_*`; an instruction must match one.
    #[serde(default)]
    opcodes: Vec<String>,
    #[serde(default)]
    #[schemars(schema_with = "categories")]
    categories: Vec<Category>,
    cursor: Option<usize>,
    /// The most instructions to return, up to 200.
    limit: Option<usize>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DiffCall {
    /// The file of the earlier build.
    before: PathBuf,
    /// The file of the later build.
    after: PathBuf,
    /// Only this processor or target, such as gfx942.
    target: Option<String>,
    cursor: Option<usize>,
    /// The most kernels to return, up to 200.
    limit: Option<usize>,
}

/// A file as it was at one time, and the part of it that was asked for.
#[derive(PartialEq)]
struct Key {
    path: PathBuf,
    size: u64,
    modified: SystemTime,
    selection: Selection,
    kernel: Option<String>,
}

/// The last result, kept for the pages that follow it.
struct Last<T>(Mutex<Option<(Key, Arc<T>)>>);

impl<T> Last<T> {
    fn get(&self, key: Key, compute: impl FnOnce(&Key) -> Result<T>) -> Result<Arc<T>> {
        let slot = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, value)) = slot().as_ref().filter(|(known, _)| *known == key) {
            return Ok(Arc::clone(value));
        }
        let value = Arc::new(compute(&key)?);
        *slot() = Some((key, Arc::clone(&value)));
        Ok(value)
    }
}

/// The state that a server's tools share.
pub struct Tools {
    allowed: Vec<PathBuf>,
    max_bytes: u64,
    facts: Last<Vec<ObjectFacts>>,
    listing: Last<Listing>,
}

impl Tools {
    pub fn new(allowed: Vec<PathBuf>, max_bytes: u64) -> Self {
        Self { allowed, max_bytes, facts: Last(Mutex::default()), listing: Last(Mutex::default()) }
    }

    pub fn object(&self, call: &ObjectCall, deadline: &Deadline) -> Result<Value> {
        let objects = self.facts(&call.path, call.target.as_ref(), deadline)?;
        let mut records = Vec::new();
        for (index, object) in objects.iter().enumerate() {
            let kernels = object.kernels.iter().filter(|kernel| {
                call.kernel
                    .as_ref()
                    .is_none_or(|wanted| is_named(wanted, &kernel.name, &kernel.demangled_name))
            });
            let with = |mut record: Value, key: &str, value: Value| {
                record[key] = value;
                record
            };
            let items: Vec<Value> = match call.list {
                List::Kernels => kernels
                    .map(|kernel| with(json!(kernel), "arguments", json!(kernel.arguments.len())))
                    .collect(),
                List::Arguments => kernels
                    .flat_map(|kernel| {
                        kernel
                            .arguments
                            .iter()
                            .map(|argument| with(json!(argument), "kernel", json!(kernel.name)))
                    })
                    .collect(),
                List::Symbols => object.symbols.iter().map(|symbol| json!(symbol)).collect(),
                List::Relocations => {
                    object.relocations.iter().map(|relocation| json!(relocation)).collect()
                }
            };
            // An object with nothing to list still takes a place, so that it is seen.
            if items.is_empty() {
                records.push((index, Value::Null));
            }
            records.extend(items.into_iter().map(|item| (index, item)));
        }
        let total = records.iter().filter(|(_, record)| !record.is_null()).count();
        let (records, next_cursor) = page(records, call.cursor, call.limit)?;
        let field = ["kernels", "arguments", "symbols", "relocations"][call.list as usize];
        let grouped = records.chunk_by(|a, b| a.0 == b.0).map(|group| {
            let ObjectFacts { path, member, target, code_object_version, warning, kernels, .. } = &objects[group[0].0];
            let items: Vec<_> = group.iter().map(|(_, record)| record).filter(|record| !record.is_null()).collect();
            json!({ "path": path, "member": member, "target": target, "codeObjectVersion": code_object_version, "warning": warning, "kernelCount": kernels.len(), field: items })
        });
        Ok(bounded(
            json!({ "objects": grouped.collect::<Vec<_>>(), "total": total, "nextCursor": next_cursor }),
        ))
    }

    pub fn isa(&self, call: &IsaCall, deadline: &Deadline) -> Result<Value> {
        let selection = Selection {
            target: call.target.iter().cloned().collect(),
            member: call.member.clone(),
        };
        let list = |key: &Key| {
            Listing::of(
                choose(&key.path, self.max_bytes, &key.selection, key.kernel.as_deref())?,
                deadline,
            )
        };
        let listing =
            self.listing.get(self.key(&call.path, selection, call.kernel.clone())?, list)?;
        let limit = call.limit.unwrap_or(MAX_PAGE).min(MAX_PAGE);
        Ok(bounded(json!(listing.page(&Query {
            opcodes: &call.opcodes,
            categories: &call.categories,
            cursor: call.cursor.unwrap_or(0),
            limit
        })?)))
    }

    pub fn diff(&self, call: &DiffCall, deadline: &Deadline) -> Result<Value> {
        let (before, after) = (
            self.facts(&call.before, call.target.as_ref(), deadline)?,
            self.facts(&call.after, call.target.as_ref(), deadline)?,
        );
        let comparison = compare(
            [&before, &after].map(|objects| (Path::new(&objects[0].path), &objects[..])),
            &[],
        );
        let (records, next_cursor) = page(
            comparison.kernels.iter().map(|entry| ((), json!(entry))).collect(),
            call.cursor,
            call.limit,
        )?;
        let kernels: Vec<Value> = records.into_iter().map(|((), record)| record).collect();
        Ok(
            json!({ "kernels": kernels, "total": comparison.kernels.len(), "unchanged": comparison.unchanged, "nextCursor": next_cursor }),
        )
    }

    /// Never empty.
    fn facts(
        &self,
        path: &Path,
        target: Option<&String>,
        deadline: &Deadline,
    ) -> Result<Arc<Vec<ObjectFacts>>> {
        let selection = Selection { target: target.into_iter().cloned().collect(), member: None };
        self.facts.get(self.key(path, selection, None)?, |key| {
            let objects =
                container::scan(&key.path, self.max_bytes, &key.selection, &|found: Found| {
                    Ok(ObjectFacts::of(&found, deadline))
                })?;
            // Counts that a cancellation cut short must not be remembered.
            ensure!(
                !deadline.cancelled.load(std::sync::atomic::Ordering::Relaxed),
                "the call was cancelled"
            );
            objects.require_some(path)
        })
    }

    /// Links are resolved first, so none leads out of an allowed folder.
    fn key(&self, path: &Path, selection: Selection, kernel: Option<String>) -> Result<Key> {
        let real = path.canonicalize();
        let is_allowed = real
            .as_ref()
            .is_ok_and(|real| self.allowed.iter().any(|folder| real.starts_with(folder)));
        // One message for both, so that a reply does not tell what exists elsewhere.
        ensure!(
            self.allowed.is_empty() || is_allowed,
            "{} does not exist, or is outside the folders that `--allow` names",
            path.display()
        );
        let real = real.with_context(|| format!("cannot read {}", path.display()))?;
        let metadata = real.metadata()?;
        Ok(Key {
            path: real,
            size: metadata.len(),
            modified: metadata.modified()?,
            selection,
            kernel,
        })
    }
}

type Records<T> = Vec<(T, Value)>;

/// The records of one page, and the cursor of the next.
fn page<T>(
    records: Records<T>,
    cursor: Option<usize>,
    limit: Option<usize>,
) -> Result<(Records<T>, Option<usize>)> {
    let (cursor, total) = (cursor.unwrap_or(0), records.len());
    ensure!(
        cursor <= total,
        "the cursor {cursor} is past the end; use a `nextCursor` that the same call gave"
    );
    let mut bytes = 0;
    let has_room = |(_, record): &(T, Value)| {
        let before = bytes;
        bytes += record.to_string().len();
        before < PAGE_BYTES
    };
    let wanted =
        records.into_iter().skip(cursor).take(limit.unwrap_or(DEFAULT_PAGE).clamp(1, MAX_PAGE));
    let page: Records<T> =
        wanted.map(|(tag, record)| (tag, bounded(record))).take_while(has_room).collect();
    let end = cursor + page.len();
    Ok((page, (end < total).then_some(end)))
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
pub(crate) fn clipped(text: &str) -> String {
    if text.len() <= MAX_TEXT_BYTES + 1 {
        text.to_owned()
    } else {
        format!("{}*", &text[..text.floor_char_boundary(MAX_TEXT_BYTES)])
    }
}

fn categories(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
    let names = Category::ALL.map(Category::name);
    schemars::json_schema!({ "type": "array", "items": { "type": "string", "enum": names } })
}
