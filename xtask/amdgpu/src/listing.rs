//! The instructions of a kernel or a function as records, filtered and in pages.

use std::ops::Range;

use anyhow::{Context as _, Result, bail, ensure};
use rocsmith_base::text::listed;
use schemars::JsonSchema;
use serde::Serialize;

use crate::deadline::Deadline;
use crate::decode::{Category, Kind};
use crate::disassembly::Line;
use crate::graph::Graph;
use crate::kernel::Chosen;
use crate::liveness::{self, Live, Peak};
use crate::opcodes::Opcodes;
use crate::routine::{Detail, Routine};
use crate::source::{DebugInfo, Lines, Source};

pub const MAX_PAGE: usize = 200;

/// A disassembly, with its flow graph.
pub struct Listing {
    kernel: Chosen,
    routine: Routine<'static>,
    pub graph: Graph,
}

/// The instructions that are asked for, and what is to be told of each. Every filter must hold.
#[derive(Default)]
pub struct Query<'a> {
    /// Globs, of which an opcode must match one.
    pub opcodes: &'a [String],
    pub categories: &'a [Category],
    /// The header of a loop.
    pub in_loop: Option<usize>,
    pub block: Option<usize>,
    pub addresses: Option<Range<u64>>,
    pub source: bool,
    pub live: bool,
    /// An index among the matches.
    pub cursor: usize,
    /// With none, all.
    pub limit: Option<usize>,
}

/// The answer to a query.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Page<'a> {
    pub kernel: &'a str,
    pub target: &'a str,
    /// The matches on all pages.
    pub total: usize,
    pub exact: bool,
    /// What is near an opcode that matches nothing, or why there are no source lines.
    #[serde(skip_serializing_if = "Vec::is_empty", default)]
    pub notes: Vec<String>,
    /// Over the whole kernel, whatever the filters.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub peak_vgprs: Option<Peak>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub peak_agprs: Option<Peak>,
    pub instructions: Vec<Record<'a>>,
    pub next_cursor: Option<usize>,
}

/// One instruction of a page.
#[derive(Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Record<'a> {
    pub address: u64,
    pub opcode: &'a str,
    pub operands: &'a str,
    pub category: Category,
    pub encoding: String,
    pub branch_target: Option<u64>,
    pub block: Option<usize>,
    /// The symbols at its address.
    #[serde(skip_serializing_if = "Vec::is_empty", default)]
    pub labels: Vec<&'a str>,
    /// Absent unless it was asked for, and null where the debug information has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<Option<Source>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub live_vgprs: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub live_agprs: Option<usize>,
}

impl Listing {
    pub fn of(kernel: Chosen, deadline: &Deadline) -> Result<Self> {
        let routine = kernel.decode(Detail::Text, deadline)?;
        ensure!(!deadline.is_cancelled(), "the call was cancelled");
        Ok(Self { graph: Graph::of(&routine), kernel, routine })
    }

    /// The symbols at an address.
    pub fn labels_at(&self, address: u64) -> impl Iterator<Item = &str> {
        let labels = &self.kernel.labels;
        let from = &labels[labels.partition_point(|label| label.0 < address)..];
        from.iter().take_while(move |label| label.0 == address).map(|label| &*label.1)
    }

    pub fn page(&self, query: &Query) -> Result<Page<'_>> {
        let lines = &self.routine.lines;
        let opcodes = Opcodes::new(query.opcodes)?;
        let found = self.matches(query, &opcodes)?;
        let (cursor, total) = (query.cursor, found.len());
        ensure!(
            cursor <= total,
            "the cursor {cursor} is past the {total} matches; use a `nextCursor` that the same query gave"
        );
        let end = query.limit.map_or(total, |limit| cursor.saturating_add(limit.max(1)).min(total));

        let present = lines.iter().flat_map(Line::operations).map(|(opcode, _)| opcode);
        let mut notes = Vec::from_iter(opcodes.near_misses(present));
        let has_scratch =
            self.graph.blocks.iter().any(|block| block.instructions.get(Category::Scratch) > 0);
        if total == 0 && has_scratch && query.opcodes.iter().any(|glob| glob.starts_with("scratch"))
        {
            notes.push(
                "the category `scratch` also finds the spills made with `buffer_*`".to_owned(),
            );
        }
        let debug_info = self.kernel.debug_info.as_ref().filter(|_| query.source);
        if query.source && debug_info.is_none() {
            notes.push("there are no source lines; compile with -g or -gline-tables-only, and do not strip".to_owned());
        }
        let sources = debug_info.map(DebugInfo::lines).transpose()?;
        let live = if query.live { liveness::of(&self.routine, &self.graph) } else { Vec::new() };
        let has_agprs =
            self.kernel.machine.processor.is_some_and(|processor| processor.has_agprs());

        let mut instructions = Vec::new();
        for &index in &found[cursor..end] {
            let live = live.get(index);
            instructions.push(Record {
                source: query.source.then(|| self.source(sources.as_ref(), index)).transpose()?,
                live_vgprs: live.map(|live| live.vgprs),
                live_agprs: live.filter(|_| has_agprs).map(|live| live.agprs),
                ..self.record(&lines[index])
            });
        }
        Ok(Page {
            kernel: self.kernel.name(),
            target: self.kernel.target(),
            total,
            exact: lines.iter().all(|line| line.instruction.kind != Kind::Undecodable),
            notes,
            peak_vgprs: self.peak(&live, |live| live.vgprs),
            peak_agprs: self.peak(&live, |live| live.agprs).filter(|peak| peak.count > 0),
            instructions,
            next_cursor: (end < total).then_some(end),
        })
    }

    /// The indices of the lines that pass every filter.
    fn matches(&self, query: &Query, opcodes: &Opcodes) -> Result<Vec<usize>> {
        let Graph { blocks, loops } = &self.graph;
        let missing_loop = |header| match &loops[..] {
            [] => "it has no loops".to_owned(),
            _ => format!(
                "no loop starts at B{header}; they start at {}",
                listed(loops.iter().take(24).map(|one| format!("B{}", one.header)))
            ),
        };
        let in_loop = query
            .in_loop
            .map(|header| self.graph.loop_at(header).with_context(|| missing_loop(header)))
            .transpose()?;
        if let Some(id) = query.block.filter(|&id| id >= blocks.len()) {
            bail!("there is no block B{id}; the last is B{}", blocks.len().saturating_sub(1));
        }
        let (start, end) =
            (self.routine.body.address, blocks.last().map_or(0, |block| block.end_address));
        if query.addresses.as_ref().is_some_and(|range| range.end <= start || range.start >= end) {
            bail!("those addresses are outside the code, which lies at {start:#x}..{end:#x}");
        }
        let is_match = |line: &Line| {
            let address = self.address(line);
            let block = self.graph.block_at(address).map(|block| block.id);
            line.operations().any(|(opcode, _)| opcodes.matches(opcode))
                && (query.categories.is_empty()
                    || query.categories.contains(&line.instruction.kind.category()))
                && in_loop.is_none_or(|one| block.is_some_and(|id| one.blocks.contains(&id)))
                && query.block.is_none_or(|id| block == Some(id))
                && query.addresses.as_ref().is_none_or(|range| range.contains(&address))
        };
        let lines = &self.routine.lines;
        Ok((0..lines.len()).filter(|&index| is_match(&lines[index])).collect())
    }

    fn address(&self, line: &Line) -> u64 {
        self.routine.body.address_of(line.instruction.offset)
    }

    fn source(&self, sources: Option<&Lines>, index: usize) -> Result<Option<Source>> {
        let offset = self.routine.lines[index].instruction.offset;
        sources.map_or(Ok(None), |sources| sources.source(&self.routine.body, offset))
    }

    fn peak(&self, live: &[Live], count: fn(&Live) -> usize) -> Option<Peak> {
        let (index, most) =
            live.iter().map(count).enumerate().rev().max_by_key(|&(_, count)| count)?;
        let address = self.address(&self.routine.lines[index]);
        Some(Peak {
            count: most,
            address,
            block: self.graph.block_at(address).map(|block| block.id),
        })
    }

    fn record<'a>(&'a self, line: &'a Line) -> Record<'a> {
        let (body, instruction, address) =
            (&self.routine.body, line.instruction, self.address(line));
        let words = body.code.get(instruction.bytes()).unwrap_or_default().as_chunks().0.iter();
        let words: Vec<String> =
            words.map(|&word| format!("{:08X}", u32::from_le_bytes(word))).collect();
        Record {
            address,
            opcode: &line.opcode,
            operands: &line.operands,
            category: instruction.kind.category(),
            encoding: words.join(" "),
            branch_target: self.routine.target(instruction).map(|offset| body.address_of(offset)),
            block: self.graph.block_at(address).map(|block| block.id),
            labels: self.labels_at(address).collect(),
            source: None,
            live_vgprs: None,
            live_agprs: None,
        }
    }
}
