//! The arguments of Tensile's kernels, bound by the names in a kernel's metadata.

use anyhow::{Context as _, Result, bail, ensure};
use rocsmith_amdgpu::code_object::Argument;
use rocsmith_reference::numbers;
use rocsmith_reference::tensor::Role;
use rocsmith_tuning::problem::BiasSource;
use rocsmith_tuning::types::DataType;

use super::record::{Accumulation, Record};
use super::stream_k::StreamK;
use crate::client::launcher::{CannotRun, Member};

const NEWEST_VERSION: u32 = 3;
const MAX_BYTES: u32 = 4096;
/// The arguments that come before a GEMM's own.
const HEADER: [&str; 5] = ["Gemm info", "kernel info", "kernel info0", "kernel info1", "numWG"];

/// Whether a kernel's arguments are named as Tensile names them.
pub fn is_tensile_kernel(arguments: &[Argument]) -> bool {
    arguments.iter().any(|argument| argument.name.as_deref() == Some("SizesFree0"))
}

/// Where each argument goes.
pub struct Layout<'a> {
    /// A name, an offset and a size for each.
    fields: Vec<(&'a str, usize, usize)>,
}

impl<'a> Layout<'a> {
    pub fn of(record: &Record, arguments: &'a [Argument]) -> Result<Self> {
        let version = record.support.version;
        ensure!(
            version <= NEWEST_VERSION,
            CannotRun(format!(
                "KernArgsVersion {version} is unknown; rocsmith knows 0 to {NEWEST_VERSION}"
            ))
        );
        ensure!(
            is_tensile_kernel(arguments),
            CannotRun("its metadata does not name Tensile's arguments".to_owned())
        );
        let mut fields = Vec::new();
        for Argument { name, offset, size, .. } in arguments {
            ensure!(
                offset.saturating_add(*size) <= MAX_BYTES,
                "its metadata has an argument at byte {offset}"
            );
            fields.push((name.as_deref().unwrap_or_default(), *offset as usize, *size as usize));
        }
        if version == 0 {
            // Some hand-written kernels list the header after the sizes, and read it first.
            fields.sort_by_key(|(name, ..)| !HEADER.contains(name));
            let mut end = 0;
            for (_, offset, size) in &mut fields {
                *offset = end;
                end += *size;
            }
        }
        Ok(Self { fields })
    }

    /// The arguments of a whole launch.
    pub fn bind(&self, values: &Values) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        for &(name, offset, size) in &self.fields {
            let value = values.named(name)?.to_le_bytes();
            let value = value
                .get(..size)
                .with_context(|| CannotRun(format!("its argument `{name}` has {size} bytes")))?;
            bytes.resize(bytes.len().max(offset + size), 0);
            bytes[offset..][..size].copy_from_slice(value);
        }
        Ok(bytes)
    }

    /// One GEMM's arguments as a grouped launch keeps them in memory: with no header.
    pub fn bind_member(&self, values: &Values) -> Result<Vec<u8>> {
        let is_own = |(name, ..): &&(&str, _, _)| !HEADER.contains(name) && *name != "internalArgs";
        let bytes = self.bind(values)?;
        Ok(self
            .fields
            .iter()
            .filter(is_own)
            .flat_map(|&(_, offset, size)| &bytes[offset..][..size])
            .copied()
            .collect())
    }
}

/// What the arguments of one GEMM are made from.
pub struct Values<'a> {
    pub record: &'a Record,
    pub member: &'a Member<'a>,
    pub work_groups: u32,
    pub compute_units: u32,
    pub stream_k: Option<StreamK>,
}

impl Values<'_> {
    fn named(&self, name: &str) -> Result<u64> {
        let Self { record, member, .. } = self;
        let (size, variant) = (member.gemm.size, member.gemm.variant);
        let (d, c) = self.outputs();
        let activation = |index: usize| {
            // bfloat16 is passed as a float.
            let data_type = record.problem.activation_compute;
            let data_type = if data_type == DataType::B { DataType::S } else { data_type };
            numbers::encode(data_type, member.gemm.activation_arguments[index].into())
        };
        Ok(match name {
            "Gemm info" => 1,
            "kernel info" | "kernel info0" | "internalArgs" => self.info0()?.into(),
            "kernel info1" => self.info1()?.into(),
            "numWG" => self.work_groups.into(),
            "SizesFree0" => size.m.into(),
            "SizesFree1" => size.n.into(),
            "SizesFree2" => size.batch.into(),
            "SizesSum0" => size.k.into(),
            "D" => d.address,
            "C" => c.address,
            "A" => member.address(Role::A),
            "B" => member.address(Role::B),
            "MetaData" => member.address(Role::Metadata),
            "E" => member.address(Role::E),
            "dstD" => member.address(Role::D),
            "strideD0" => d.strides[0],
            "strideD1" => d.strides[1],
            "strideC0" => c.strides[0],
            "strideC1" => c.strides[1],
            "strideA0" => member.strides(Role::A)[0],
            "strideA1" => member.strides(Role::A)[1],
            "strideB0" => member.strides(Role::B)[0],
            "strideB1" => member.strides(Role::B)[1],
            "strideMetadata0" => member.strides(Role::Metadata)[0],
            "strideMetadata1" => member.strides(Role::Metadata)[1],
            // Any seed is right, and a fixed one lets a run be repeated.
            "RNDSeed" => 0x5eed,
            "StrideE0" => member.strides(Role::E)[0],
            "StrideE1" => member.strides(Role::E)[1],
            "batchOffsetD" | "batchOffsetC" | "batchOffsetA" | "batchOffsetB" | "GSUSync" => 0,
            "alpha" => self.scalar(Role::Alpha),
            "beta" => self.scalar(Role::Beta),
            "AddressScaleA" => member.address(Role::ScaleA),
            "AddressScaleB" => member.address(Role::ScaleB),
            "AddressScaleC" => member.address(Role::ScaleC),
            "AddressScaleD" => member.address(Role::ScaleD),
            "AddressScaleAlphaVec" => member.address(Role::ScaleAlpha),
            // The kernel leaves a copy of D there, for a second one to sum.
            "bias" if record.problem.bias_gradient() == Some(BiasSource::D) => member.workspace,
            "bias" => member.address(Role::Bias),
            "biasType" => variant.bias_type.map_or(0, |data_type| u8::from(data_type).into()),
            "StrideBias" => member.strides(Role::Bias)[1],
            "factorDim" => variant.factor_dim.unwrap_or(0).into(),
            "activationAlpha" => activation(0),
            "activationBeta" => activation(1),
            "activationType" => variant.activation.unwrap_or_default() as u64,
            "AddrAmaxOut" => member.address(Role::Amax),
            "AddressWS" | "AmaxWS" => member.workspace,
            "AddressFlags" | "Synchronizer" | "AmaxSync" => member.counters,
            _ => match self.stream_k.as_ref().and_then(|stream_k| stream_k.argument(name)) {
                Some(value) => value.into(),
                None => bail!(CannotRun(format!("its argument `{name}` is unknown"))),
            },
        })
    }

    /// alpha or beta. A half is given twice.
    pub fn scalar(&self, role: Role) -> u64 {
        let compute = self.record.problem.compute;
        let bits = numbers::encode(compute, self.member.gemm.scalar(role).unwrap_or(0.0));
        if compute == DataType::H { bits | bits << 16 } else { bits }
    }

    /// What the main kernel takes for D and for C. With partial sums, it is the workspace.
    fn outputs(&self) -> (Output, Output) {
        let Self { record, member, .. } = self;
        let size = member.gemm.size;
        let real = |role| Output { address: member.address(role), strides: member.strides(role) };
        let packed = Output {
            address: member.workspace,
            strides: [size.m.into(), u64::from(size.m) * u64::from(size.n)],
        };
        match record.mapping.global_accumulation {
            _ if record.mapping.splits() == 1 => (real(Role::D), real(Role::C)),
            Accumulation::SingleBuffer | Accumulation::MultipleBuffer => (packed, packed),
            Accumulation::SingleKernel => {
                (Output { address: member.workspace, ..real(Role::D) }, real(Role::C))
            }
            Accumulation::InPlace | Accumulation::Partials => (real(Role::D), real(Role::C)),
        }
    }

    /// GlobalSplitU and its order in the low half, and StaggerU in the high one.
    pub fn info0(&self) -> Result<u32> {
        let Record { mapping, support, .. } = self.record;
        let splits = u32::try_from(mapping.global_split_u).ok();
        let splits = splits.with_context(|| chosen_by_host("GlobalSplitU"))?;
        let low = match support.version {
            0 if support.wgm => {
                splits.min(255) | (mapping.work_group_mapping.min(255) as u32 & 0xff) << 8
            }
            0 | 1 => splits,
            _ => {
                splits
                    | u32::from(mapping.round_robin) << 14
                    | u32::from(mapping.global_split_u_coalesced) << 15
            }
        };
        let stagger = mapping.stagger_u & 0xff
            | (mapping.stagger_stride_shift & 0x1f) << 8
            | mapping.stagger_u_mapping << 13;
        Ok(if support.stagger_u { low | stagger << 16 } else { low })
    }

    /// How work-groups are mapped to tiles and to chiplets.
    pub fn info1(&self) -> Result<u32> {
        let Record { mapping, support, .. } = self.record;
        if !support.wgm {
            return Ok(0);
        }
        let order = mapping.work_group_mapping as u32;
        if support.version == 1 {
            return Ok(order);
        }
        let chiplets = u32::try_from(mapping.xcc)
            .ok()
            .with_context(|| chosen_by_host("WorkGroupMappingXCC"))?;
        let group = u32::try_from(mapping.xcc_group).unwrap_or(self.compute_units);
        Ok(order & 0xffff | (chiplets & 0x3f) << 16 | group << 22)
    }
}

#[derive(Clone, Copy)]
struct Output {
    address: u64,
    strides: [u64; 2],
}

fn chosen_by_host(parameter: &str) -> CannotRun {
    CannotRun(format!("its {parameter} is -1, which leaves the choice to hipBLASLt's own models"))
}

/// Bytes of arguments, one after another with no padding.
#[derive(Default)]
pub struct Packed(pub Vec<u8>);

impl Packed {
    pub fn add(&mut self, size: usize, values: impl IntoIterator<Item = u64>) -> &mut Self {
        for value in values {
            self.0.extend(value.to_le_bytes().into_iter().chain(std::iter::repeat(0)).take(size));
        }
        self
    }

    pub fn pointers(&mut self, addresses: impl IntoIterator<Item = u64>) -> &mut Self {
        self.add(8, addresses)
    }

    pub fn words<T: Into<u64>>(&mut self, values: impl IntoIterator<Item = T>) -> &mut Self {
        self.add(4, values.into_iter().map(T::into))
    }
}

impl Values<'_> {
    /// Adds the activation's two arguments and its code.
    pub fn add_activation(&self, packed: &mut Packed, argument_bytes: usize) -> Result<()> {
        packed.add(argument_bytes, [self.named("activationAlpha")?, self.named("activationBeta")?]);
        packed.words([self.named("activationType")?]);
        Ok(())
    }
}
