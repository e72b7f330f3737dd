//! The arguments of a grouped launch, which a kernel's metadata does not describe.

use anyhow::Result;
use rocsmith_reference::tensor::Role;

use super::arguments::{Layout, Packed, Values};
use crate::client::launcher::Tables;

/// Where a grouped kernel finds its GEMMs. The number goes in the top bits of `Gemm info`.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum GroupSource {
    /// Each GEMM's first work-group, and then each one's usual arguments.
    #[default]
    Table = 1,
    /// The structs that hipBLASLt's users fill in.
    UserArguments = 2,
}

/// The arguments of a launch of all `members`.
pub fn arguments(
    layout: &Layout,
    members: &[Values],
    source: GroupSource,
    tables: &mut Tables,
) -> Result<Vec<u8>> {
    let mut table = Packed::default();
    let mut work_groups = 0;
    for values in members {
        if source == GroupSource::Table {
            table.words([work_groups]);
        }
        work_groups += values.work_groups;
    }
    for values in members {
        table.0.extend(match source {
            GroupSource::Table => layout.bind_member(values)?,
            GroupSource::UserArguments => user_arguments(values)?,
        });
    }
    let address = tables.add(&table.0)?;

    let (first, count) = (&members[0], members.len() as u32);
    let mut packed = Packed::default();
    if first.record.support.use_universal_args {
        packed.words([count | (source as u32) << 30, first.info0()?]);
        if first.record.support.version > 0 {
            packed.words([first.info1()?, work_groups]);
        }
        packed.pointers([address]);
    } else {
        let user = if source == GroupSource::UserArguments { address } else { 0 };
        packed.words([count]).pointers([user, address]).words([work_groups, first.info0()?]);
    }
    packed.pointers([first.member.counters, first.member.workspace]);
    Ok(packed.0)
}

/// One `DeviceUserArguments`, of 196 bytes.
fn user_arguments(values: &Values) -> Result<Vec<u8>> {
    use Role::*;
    let member = values.member;
    let (size, variant) = (member.gemm.size, member.gemm.variant);
    let mut packed = Packed::default();
    packed
        .words(size.dimensions())
        .pointers([D, C, A, B].map(|role| member.address(role)))
        .words([D, C, A, B].into_iter().flat_map(|role| member.strides(role)))
        .add(16, [values.scalar(Alpha), values.scalar(Beta)])
        .pointers(
            [ScaleA, ScaleB, ScaleC, ScaleD, ScaleAlpha, Bias].map(|role| member.address(role)),
        )
        .words([variant.bias_type.map_or(0, u8::from)])
        // The struct calls this word reserved, and kernels read it as the bias's batch stride.
        .words([member.strides(Bias)[1]])
        .pointers([member.address(E)])
        .words(member.strides(E));
    values.add_activation(&mut packed, 4)?;
    Ok(packed.0)
}
