//! The launches of one of Tensile's solutions: its grid, its kernel and the helpers around it.

use std::rc::Rc;

use anyhow::{Result, ensure};
use rocsmith_amdgpu::code_object::Argument;
use rocsmith_tuning::config::sizes::Size;
use rocsmith_tuning::problem::BiasSource;

use super::arguments::{Layout, Values};
use super::grouped::{self, GroupSource};
use super::helpers::Helpers;
use super::record::{Accumulation, Record};
use super::stream_k::StreamK;
use crate::client::device::{Call, Module};
use crate::client::launcher::{CannotRun, Launcher, Member, ScratchBytes, Tables};

/// As much as hipBLASLt gives the kernels that synchronise.
const SYNCHRONIZER_BYTES: u64 = 4 * 409_600;

/// A kernel that takes Tensile's arguments.
pub struct Tensile<'a> {
    record: &'a Record,
    layout: Layout<'a>,
    module: Rc<dyn Module>,
    pub helpers: Helpers<'a>,
    compute_units: u32,
    /// The work-groups of a StreamK launch. One for each compute unit is usual.
    pub stream_k_groups: u32,
    pub group_source: GroupSource,
}

impl<'a> Tensile<'a> {
    pub fn new(
        record: &'a Record,
        arguments: &'a [Argument],
        module: Rc<dyn Module>,
        helpers: Helpers<'a>,
        compute_units: u32,
    ) -> Result<Self> {
        let Record { problem, mapping, .. } = record;
        ensure!(
            problem.bias_gradient().is_none()
                || mapping.splits() == 1
                || mapping.global_accumulation == Accumulation::MultipleBuffer,
            CannotRun("with GlobalSplitU, a bias gradient needs MultipleBuffer".to_owned())
        );
        Ok(Self {
            record,
            layout: Layout::of(record, arguments)?,
            module,
            helpers,
            compute_units,
            stream_k_groups: compute_units,
            group_source: GroupSource::default(),
        })
    }

    /// Along M, along N, and batches.
    fn tiles(&self, size: &Size) -> [u32; 3] {
        let [rows, columns, _] = self.record.mapping.macro_tile;
        [size.m.div_ceil(rows), size.n.div_ceil(columns), size.batch]
    }

    fn grid(&self, size: &Size) -> [u32; 3] {
        let Record { mapping, support, .. } = self.record;
        let [rows, columns, batches] = self.tiles(size);
        match support.version {
            _ if mapping.stream_k > 0 => [self.stream_k_groups, 1, 1],
            0 => [rows, columns * mapping.splits(), batches],
            _ => [rows * columns * mapping.splits() * batches, 1, 1],
        }
    }

    fn values<'m>(&'m self, member: &'m Member<'m>) -> Values<'m> {
        let (mapping, size) = (&self.record.mapping, &member.gemm.size);
        Values {
            record: self.record,
            member,
            work_groups: self.grid(size).iter().product(),
            compute_units: self.compute_units,
            stream_k: (mapping.stream_k > 0).then(|| StreamK {
                mode: mapping.stream_k,
                groups: self.stream_k_groups,
                tiles: self.tiles(size),
                iterations_per_tile: size.k.div_ceil(mapping.depth_u),
            }),
        }
    }

    fn main(&self, members: &[Values], tables: &mut Tables<'_>) -> Result<Call> {
        let (grid, mut arguments) = if self.record.problem.grouped {
            let groups = members.iter().map(|values| values.work_groups).sum();
            ([groups, 1, 1], grouped::arguments(&self.layout, members, self.group_source, tables)?)
        } else {
            (self.grid(&members[0].member.gemm.size), self.layout.bind(&members[0])?)
        };
        // The size that the kernel's metadata gives, all of which a runtime may copy.
        arguments.resize(arguments.len().next_multiple_of(8), 0);
        let (entry, threads) = (self.record.kernel.clone(), self.record.mapping.threads());
        Ok(Call { module: self.module.clone(), entry, grid, threads, arguments })
    }
}

impl Launcher for Tensile<'_> {
    fn scratch(&self, size: &Size) -> ScratchBytes {
        let Record { problem, mapping, .. } = self.record;
        let [m, n, batch, splits] = [size.m, size.n, size.batch, mapping.splits()].map(u64::from);
        let tile = u64::from(mapping.macro_tile[0] * mapping.macro_tile[1]);
        let tiles: u64 = self.tiles(size).into_iter().map(u64::from).product();
        let partial_sums = match mapping.global_accumulation {
            _ if mapping.stream_k > 0 => u64::from(self.stream_k_groups) * tile,
            _ if splits == 1 => 0,
            Accumulation::InPlace | Accumulation::Partials => 0,
            Accumulation::SingleBuffer => m * n * batch,
            Accumulation::MultipleBuffer => splits * m * n * batch,
            // Older kernels use D's strides here, and newer ones whole tiles.
            Accumulation::SingleKernel => {
                splits * (tiles * tile).max(u64::from(size.leading.d) * n * batch)
            }
        };
        let other_sums = match problem.bias_gradient() {
            Some(BiasSource::D) => m * n * batch,
            Some(_) if splits > 1 => splits * m.max(n) * batch,
            _ if problem.amax => tiles * splits,
            _ => 0,
        };
        let synchronises = mapping.stream_k > 0
            || problem.amax
            || mapping.global_accumulation == Accumulation::SingleKernel;
        ScratchBytes {
            workspace: (partial_sums + other_sums) * u64::from(problem.accumulator().bytes()),
            is_workspace_zeroed: false,
            counters: if synchronises { SYNCHRONIZER_BYTES } else { 0 },
        }
    }

    fn calls(&self, members: &[Member<'_>], tables: &mut Tables<'_>) -> Result<Vec<Call>> {
        use Accumulation::*;
        let Record { problem, mapping, .. } = self.record;
        let members: Vec<_> = members.iter().map(|member| self.values(member)).collect();
        let accumulation = (mapping.splits() > 1).then_some(mapping.global_accumulation);
        // StreamK with no partial tiles adds to D with atomics too.
        let adds_to_d = mapping.stream_k > 0 && mapping.global_accumulation == InPlace;

        let mut calls = Vec::new();
        if adds_to_d || matches!(accumulation, Some(InPlace | SingleBuffer)) {
            for values in &members {
                calls.push(self.helpers.start(values)?);
            }
        }
        calls.push(self.main(&members, tables)?);
        for values in &members {
            if matches!(accumulation, Some(SingleBuffer | MultipleBuffer)) {
                calls.push(self.helpers.finish(values)?);
            }
            if problem.bias_gradient() == Some(BiasSource::D) {
                calls.extend(self.helpers.sum_rows(values)?);
            }
        }
        Ok(calls)
    }
}
