//! `amdgpu_object_inspect`: kernels, or their arguments, spills, opcodes, symbols or relocations.

use std::cmp::Reverse;
use std::path::PathBuf;

use anyhow::Result;
use rocsmith_amdgpu::code_object::Argument;
use rocsmith_amdgpu::facts::{KernelFacts, ObjectFacts, Options, RelocationFacts, SymbolFacts};
use rocsmith_amdgpu::occupancy::Launch;
use rocsmith_amdgpu::order::Order;
use rocsmith_amdgpu::spills::SpillSite;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Entry, notes, parsed, tool};
use crate::paging::Paging;
use crate::session::Call;

pub fn entry() -> Entry {
    let description = "List the kernels of an AMDGPU code object, offload bundle, library, archive or folder, with registers, spills, LDS, occupancy and instruction counts.";
    Entry {
        tool: tool::<Arguments, Reply>("amdgpu_object_inspect", description),
        run: |call, arguments| run(call, &parsed(arguments)?),
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct Arguments {
    /// The file or folder to inspect.
    path: PathBuf,
    /// Only code that runs on this processor or target, such as gfx942.
    target: Option<String>,
    /// Only this member of an archive or library.
    member: Option<String>,
    /// Only kernels with this mangled, demangled or bare name, or that match this glob.
    kernel: Option<String>,
    /// Only kernels that spill, themselves or in a function that they call.
    #[serde(default)]
    spills: bool,
    /// Order the kernels of all objects, the worst first.
    sort: Option<Order>,
    /// What to list. The default is kernels, without their arguments.
    #[serde(default)]
    list: List,
    /// The work-items that kernels are launched with, for occupancy.
    work_group_size: Option<std::num::NonZero<u32>>,
    /// The bytes of dynamic LDS that kernels are launched with, for occupancy.
    #[serde(default)]
    dynamic_lds: u32,
    cursor: Option<usize>,
    /// The most records to return, up to 200. The default is what fits in about 4,000 tokens.
    limit: Option<usize>,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(inline)]
enum List {
    #[default]
    Kernels,
    Arguments,
    SpillSites,
    Opcodes,
    Symbols,
    Relocations,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Reply<'a> {
    /// In a sorted list, an object appears once for each run of its kernels.
    objects: Vec<Group<'a>>,
    /// The records on all pages.
    total: usize,
    notes: &'a [String],
    next_cursor: Option<usize>,
}

/// An object, with those of its records that are on this page.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Group<'a> {
    path: &'a str,
    member: Option<&'a str>,
    target: &'a str,
    code_object_version: u8,
    warning: Option<&'a str>,
    /// Its kernels that pass the filters.
    kernel_count: usize,
    #[serde(flatten)]
    records: Records<'a>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
enum Records<'a> {
    Kernels(Vec<Summary<'a>>),
    Arguments(Vec<OfKernel<'a, &'a Argument>>),
    SpillSites(Vec<OfKernel<'a, &'a SpillSite>>),
    Opcodes(Vec<OfKernel<'a, OpcodeCount<'a>>>),
    Symbols(Vec<&'a SymbolFacts>),
    Relocations(Vec<&'a RelocationFacts>),
}

#[derive(Clone, Copy, Serialize, JsonSchema)]
struct OfKernel<'a, T> {
    kernel: &'a str,
    #[serde(flatten)]
    record: T,
}

#[derive(Clone, Copy, Serialize, JsonSchema)]
struct OpcodeCount<'a> {
    opcode: &'a str,
    count: u32,
}

/// A kernel's facts, with the number of its arguments in place of their list.
#[derive(Clone, Copy)]
struct Summary<'a>(&'a KernelFacts);

impl Serialize for Summary<'_> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut facts = json!(self.0);
        facts["arguments"] = json!(self.0.arguments.len());
        facts.serialize(serializer)
    }
}

impl JsonSchema for Summary<'_> {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Kernel".into()
    }

    fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        let mut schema = KernelFacts::json_schema(generator);
        if let Some(arguments) = schema.pointer_mut("/properties/arguments") {
            *arguments = json!({ "type": "integer", "description": "How many it has." });
        }
        schema
    }
}

struct Inspected {
    objects: Vec<ObjectFacts>,
    notes: Vec<String>,
}

fn run(call: &Call, arguments: &Arguments) -> Result<Value> {
    let (path, list) = (call.resolve(&arguments.path)?, arguments.list);
    let survey = call.survey(&arguments.target, &arguments.member, &arguments.kernel);
    let options = Options {
        launch: Launch {
            work_group_size: arguments.work_group_size.map(u32::from),
            dynamic_lds: arguments.dynamic_lds,
        },
        symbols: matches!(list, List::Symbols | List::Relocations),
        histogram: list == List::Opcodes,
        spill_sites: list == List::SpillSites,
    };
    let inspected = call.remember(&survey, &[&path], (options, arguments.spills), || {
        let (mut objects, omissions) =
            survey.collect(&path, &|found| Ok(ObjectFacts::of(&found, &survey, options)));
        let notes = notes(omissions, survey.kernel.as_ref(), !objects.is_empty())?;
        for object in objects.iter_mut().filter(|_| arguments.spills) {
            object.kernels.retain(KernelFacts::may_spill);
        }
        Ok(Inspected { objects, notes })
    })?;

    let mut kernels = Vec::new();
    for object in &inspected.objects {
        kernels.extend(object.kernels.iter().map(|kernel| (object, kernel)));
    }
    if let Some(order) = arguments.sort {
        kernels.sort_by_key(|&(_, kernel)| order.key(kernel));
    }
    let page = Page {
        paging: Paging { cursor: arguments.cursor, limit: arguments.limit },
        notes: &inspected.notes,
    };
    let objects = &inspected.objects;
    match list {
        List::Kernels => page.of(
            kernels.iter().map(|&(object, kernel)| (object, Summary(kernel))),
            Records::Kernels,
        ),
        List::Arguments => page.of(
            of_kernels(&kernels, |kernel| kernel.arguments.iter().collect()),
            Records::Arguments,
        ),
        List::SpillSites => page.of(
            of_kernels(&kernels, |kernel| kernel.spill_sites.iter().flatten().collect()),
            Records::SpillSites,
        ),
        List::Opcodes => page.of(of_kernels(&kernels, commonest_opcodes), Records::Opcodes),
        List::Symbols => page.of(of_objects(objects, |object| &object.symbols), Records::Symbols),
        List::Relocations => {
            page.of(of_objects(objects, |object| &object.relocations), Records::Relocations)
        }
    }
}

fn commonest_opcodes(kernel: &KernelFacts) -> Vec<OpcodeCount<'_>> {
    let mut counts: Vec<_> = kernel
        .opcodes
        .iter()
        .flatten()
        .map(|(opcode, &count)| OpcodeCount { opcode, count })
        .collect();
    counts.sort_by_key(|one| Reverse(one.count));
    counts
}

fn of_kernels<'a, T>(
    kernels: &[(&'a ObjectFacts, &'a KernelFacts)],
    records: fn(&'a KernelFacts) -> Vec<T>,
) -> impl Iterator<Item = (&'a ObjectFacts, OfKernel<'a, T>)> {
    kernels.iter().flat_map(move |&(object, kernel)| {
        records(kernel)
            .into_iter()
            .map(move |record| (object, OfKernel { kernel: &kernel.name, record }))
    })
}

fn of_objects<T: 'static>(
    objects: &[ObjectFacts],
    records: fn(&ObjectFacts) -> &Vec<T>,
) -> impl Iterator<Item = (&ObjectFacts, &T)> {
    objects
        .iter()
        .flat_map(move |object| records(object).iter().map(move |record| (object, record)))
}

struct Page<'a> {
    paging: Paging,
    notes: &'a [String],
}

impl<'a> Page<'a> {
    fn of<T: Copy>(
        &self,
        records: impl Iterator<Item = (&'a ObjectFacts, T)>,
        list: fn(Vec<T>) -> Records<'a>,
    ) -> Result<Value> {
        let records: Vec<_> = records.collect();
        let group = |run: &[(&'a ObjectFacts, T)]| {
            let object = run[0].0;
            Group {
                path: &object.path,
                member: object.member.as_deref(),
                target: &object.target,
                code_object_version: object.code_object_version,
                warning: object.warning.as_deref(),
                kernel_count: object.kernels.len(),
                records: list(run.iter().map(|&(_, record)| record).collect()),
            }
        };
        self.paging.of(&records, |page, next_cursor| Reply {
            objects: page.chunk_by(|a, b| std::ptr::eq(a.0, b.0)).map(group).collect(),
            total: records.len(),
            notes: self.notes,
            next_cursor,
        })
    }
}
