//! The solution parameters.

use std::sync::LazyLock;

use rocsmith_base::yaml::Shape::{self, *};
use serde_json::Value;

use crate::setting::{Setting, honoured, inert, refused};
use crate::types::Dialect;

pub(crate) const SPLIT_ALGORITHMS: &[&str] =
    &["SingleBuffer", "MultipleBuffer", "MultipleBufferSingleKernel"];

const BIT: Shape = Range(0, 1);
const AUTO_BIT: Shape = Range(-1, 1);
const SMALL: Shape = Range(-1, 255);
const POLICY: Shape = Range(0, 7);
const PAD: Shape = OneOf(&[-1, 0, 1, 2, 3, 4, 8, 16, 32, 48, 64]);
const PAD_BLOCK: Shape = OneOf(&[-1, 0, 64, 128, 256, 512, 1024, 2048, 4096]);
const WIDTH: Shape = OneOf(&[-1, 1, 2, 3, 4, 6, 8, 16]);
const LOAD_WIDTH: Shape = OneOf(&[-2, -1, 1, 2, 3, 4, 6, 8, 16, 32]);
const READ_WIDTH: Shape = OneOf(&[-1, 1, 2, 4, 8, 16, 32]);
const MULTIPLE: Shape = OneOf(&[1, 2, 4, 8, 16, 32]);

/// In Tensile's order, which is the order of a group's axes: the first varies fastest.
/// The defaults are dialect 5's.
///
/// Many shapes point into this table. As a `const`, rustc would walk all of it for each of them.
pub static PARAMETERS: &[Setting] = &[
    inert("InnerUnroll", OneOf(&[1, 2, 4, 8, 16, 32, 64]), "1"),
    inert("KernelLanguage", Word(&["Assembly"]), "Assembly"),
    honoured("LdsPadA", PAD, "-1"),
    inert("LdsPadMXSA", PAD, "-1").newer(),
    honoured("LdsPadB", PAD, "-1"),
    inert("LdsPadMXSB", PAD, "-1").newer(),
    inert("LdsPadMetadata", PAD, "0"),
    honoured("LdsBlockSizePerPadA", PAD_BLOCK, "-1"),
    inert("LdsBlockSizePerPadMXSA", PAD_BLOCK, "-1").newer(),
    honoured("LdsBlockSizePerPadB", PAD_BLOCK, "-1"),
    inert("LdsBlockSizePerPadMXSB", PAD_BLOCK, "-1").newer(),
    inert("LdsBlockSizePerPadMetadata", PAD_BLOCK, "0"),
    honoured("TransposeLDS", Range(-1, 2), "-1"),
    inert("TransposeLDSMetadata", Range(-1, 2), "-1").newer(),
    inert("MaxOccupancy", Range(1, 40), "40"),
    honoured("MaxLDS", OneOf(&[-1, 65536, 163_840, 327_680]), "-1").newer(),
    honoured("VectorWidthA", WIDTH, "-1"),
    honoured("VectorWidthB", WIDTH, "-1"),
    inert("VectorStore", AUTO_BIT, "-1"),
    honoured("StoreVectorWidth", WIDTH, "-1"),
    honoured("GlobalReadVectorWidthA", LOAD_WIDTH, "-1"),
    honoured("GlobalReadVectorWidthB", LOAD_WIDTH, "-1"),
    honoured("LocalReadVectorWidth", READ_WIDTH, "-1"),
    inert("LocalReadVectorWidthA", READ_WIDTH, "-1").newer(),
    inert("LocalReadVectorWidthB", READ_WIDTH, "-1").newer(),
    inert("WaveSeparateGlobalReadA", Range(0, 2), "0"),
    inert("WaveSeparateGlobalReadB", Range(0, 2), "0"),
    inert("WaveSeparateGlobalReadMetadata", Range(0, 2), "0"),
    inert("UnrollLoopSwapGlobalReadOrder", BIT, "0"),
    honoured("PrefetchGlobalRead", Range(0, 16), "1"),
    inert("PrefetchLocalRead", Range(0, 128), "1"),
    inert("PrefetchGL2", SMALL, "0").newer(),
    inert("ClusterLocalRead", BIT, "1"),
    inert("SuppressNoLoadLoop", Bool, "false"),
    inert("ExpandPointerSwap", Bool, "true"),
    inert("ScheduleGlobalRead", BIT, "1"),
    inert("ScheduleLocalWrite", BIT, "1"),
    inert("ScheduleIterAlg", Range(0, 4), "3"),
    inert("GlobalReadPerMfma", Number(0.01, 32.0), "1.0"),
    inert("LocalWritePerMfma", Number(-1.0, 32.0), "-1.0"),
    inert("InterleaveAlpha", BIT, "0"),
    inert("OptNoLoadLoop", Range(0, 2), "1"),
    inert("BufferLoad", Bool, "true"),
    inert("BufferStore", Bool, "true"),
    honoured("DirectToVgprA", Bool, "false"),
    honoured("DirectToVgprB", Bool, "false"),
    inert("DirectToVgprMXSA", Bool, "false").newer(),
    inert("DirectToVgprMXSB", Bool, "false").newer(),
    inert("DirectToVgprSparseMetadata", Bool, "false"),
    inert("DirectToLds", Range(0, 3), "0"),
    inert("DirectToLdsMetadata", BIT, "1").newer(),
    inert("UseSubtileImpl", Bool, "false").newer(),
    inert("UseSgprForGRO", AUTO_BIT, "-1"),
    inert("UseInstOffsetForGRO", AUTO_BIT, "0"),
    honoured("AssertSummationElementMultiple", OneOf(&[1, 2, 4, 8, 16, 32, 64, 128, 256]), "1"),
    honoured("AssertFree0ElementMultiple", MULTIPLE, "1"),
    honoured("AssertFree1ElementMultiple", MULTIPLE, "1"),
    refused("AssertAIGreaterThanEqual", Number(-1.0, f64::MAX), "-1.0"),
    refused("AssertAILessThanEqual", Number(-1.0, f64::MAX), "-1.0"),
    honoured("StaggerU", OneOf(&[0, 2, 4, 8, 16, 32, 64]), "32"),
    honoured("StaggerUStride", OneOf(&[-1, 0, 16, 32, 64, 128, 256, 512, 1024, 2048]), "256"),
    honoured("StaggerUMapping", Range(0, 4), "0"),
    inert("MagicDivAlg", Range(0, 2), "2"),
    honoured("GlobalSplitU", Range(-1, 1024), "1"),
    honoured("GlobalSplitUAlgorithm", Word(SPLIT_ALGORITHMS), "MultipleBuffer"),
    honoured("GlobalSplitUCoalesced", Bool, "false"),
    honoured("GlobalSplitUWorkGroupMappingRoundRobin", Bool, "false"),
    inert("Use64bShadowLimit", Bool, "true"),
    inert("Use64bShadowLimitMX", Bool, "false").newer(),
    inert("NumLoadsCoalescedA", Range(-1, 64), "1"),
    inert("NumLoadsCoalescedB", Range(-1, 64), "1"),
    honoured("WorkGroup", Array(&Range(1, 1024), &[3]), "[16, 16, 1]"),
    honoured("WorkGroupMapping", Range(-1024, 1024), "8"),
    honoured("WorkGroupMappingXCC", OneOf(&[-1, 1, 2, 4, 8, 16, 32]), "1"),
    inert("WorkGroupMappingXCCGroup", Range(-1, 1023), "-1"),
    honoured("ThreadTile", Array(&Range(1, 256), &[2]), "[4, 4]"),
    honoured("MacroTile", Array(&Range(1, 4096), &[0, 2]), "[]"),
    honoured("WavefrontSize", OneOf(&[-1, 32, 64]), "-1"),
    honoured("MatrixInstruction", Array(&Range(1, 256), &[0, 4, 9]), "[]"),
    honoured("1LDSBuffer", AUTO_BIT, "0"),
    honoured("DepthU", Range(-1, 1024), "-1"),
    inert("NonTemporalE", POLICY, "0"),
    inert("NonTemporalD", POLICY, "0"),
    inert("NonTemporalC", POLICY, "0"),
    inert("NonTemporalA", POLICY, "0"),
    inert("NonTemporalMXSA", POLICY, "0").newer(),
    inert("NonTemporalB", POLICY, "0"),
    inert("NonTemporalMXSB", POLICY, "0").newer(),
    inert("NonTemporalWS", POLICY, "0"),
    inert("NonTemporalMetadata", POLICY, "0"),
    inert("NonTemporalGate", POLICY, "0").newer(),
    inert("NonTemporal", Range(-1, 7), "-1"),
    inert("TemporalHintE", POLICY, "0").newer(),
    inert("TemporalHintD", POLICY, "0").newer(),
    inert("TemporalHintC", POLICY, "0").newer(),
    inert("TemporalHintA", POLICY, "0").newer(),
    inert("TemporalHintMXSA", POLICY, "0").newer(),
    inert("TemporalHintB", POLICY, "0").newer(),
    inert("TemporalHintMXSB", POLICY, "0").newer(),
    inert("TemporalHintWS", POLICY, "0").newer(),
    inert("TemporalHintMetadata", POLICY, "0").newer(),
    inert("TemporalHint", Range(-1, 7), "-1").newer(),
    inert("NonVolatileE", POLICY, "0").newer(),
    inert("NonVolatileD", POLICY, "0").newer(),
    inert("NonVolatileC", POLICY, "0").newer(),
    inert("NonVolatileA", POLICY, "0").newer(),
    inert("NonVolatileMXSA", POLICY, "0").newer(),
    inert("NonVolatileB", POLICY, "0").newer(),
    inert("NonVolatileMXSB", POLICY, "0").newer(),
    inert("NonVolatileWS", POLICY, "0").newer(),
    inert("NonVolatileMetadata", POLICY, "0").newer(),
    inert("NonVolatile", Range(-1, 7), "-1").newer(),
    inert("PreloadKernArgs", Bool, "true"),
    refused("CustomKernelName", Text, "''"),
    inert("NoReject", Bool, "false"),
    inert("MinVgprNumber", Range(0, 512), "0"),
    inert("MaxVgprNumber", Range(0, 512), "256"),
    inert("TotalVgprNumber", Range(0, 512), "512"),
    inert("StoreRemapVectorWidth", OneOf(&[-1, 0, 1, 2, 4, 8]), "0"),
    honoured("SourceSwap", Bool, "false"),
    inert("StorePriorityOpt", Bool, "false"),
    inert("NumElementsPerBatchStore", Range(-1, 255), "0"),
    inert("StoreSyncOpt", Range(0, 255), "0"),
    inert("GroupLoadStore", Bool, "false"),
    inert("MIArchVgpr", Bool, "false"),
    inert("StreamK", Range(0, 5), "0"),
    inert("StreamKForceDPOnly", BIT, "0").newer(),
    inert("StreamKAtomic", BIT, "0"),
    inert("StreamKXCCMapping", Range(0, 8), "0"),
    inert("StreamKFixupTreeReduction", BIT, "0").newer(),
    inert("StreamKWorkStealing", BIT, "0").newer(),
    inert("TileProcessingStrategy", Text, "''").newer(),
    inert("WorkAssignment", Text, "''").newer(),
    inert("PersistentXCCMapping", Range(0, 8), "0").newer(),
    inert("DebugStreamK", Range(0, 3), "0"),
    inert("DebugPersistentKernelLoopForever", Bool, "false").newer(),
    inert("ActivationFused", Bool, "true"),
    inert("ActivationFuncCall", Bool, "true"),
    inert("ActivationAlt", Bool, "false"),
    inert("WorkGroupReduction", Bool, "false"),
    honoured("ConvertAfterDS", Bool, "false"),
    inert("ForceDisableShadowInit", Bool, "false"),
    inert("InitCIterWmma", AUTO_BIT, "-1").newer(),
    inert("LDSTrInst", Bool, "false").newer(),
    inert("LDSSegmentInterleave", SMALL, "0").newer(),
    inert("WaveSplitK", Bool, "false").newer(),
    inert("MbskPrefetchMethod", AUTO_BIT, "-1").newer(),
    inert("PrefetchAcrossPersistent", BIT, "0").newer(),
    inert("UseCustomMainLoopSchedule", AUTO_BIT, "-1").newer(),
    inert("SpaceFillingAlgo", Array(&SMALL, &[]), "[]").newer(),
    inert("SFCWGM", Array(&Array(&SMALL, &[2]), &[]), "[[1, 1], [1, 1]]").newer(),
    inert("AdaptiveGemm", BIT, "0").newer(),
    inert("AdaptiveGemmGSUA", BIT, "0").newer(),
    inert("AdaptiveGemmNTAB", BIT, "0").newer(),
    inert("ExtraMiLatencyLeft", SMALL, "-1").newer(),
    inert("ExtraLatencyForLR", Range(-128, 128), "0").newer(),
    inert("TailloopInNll", Bool, "false").newer(),
    inert("SwapGlobalReadOrder", BIT, "0").newer(),
    inert("ScheduleGROverBarrier", AUTO_BIT, "-1").newer(),
    inert("DtlPlusLdsBuf", AUTO_BIT, "-1").newer(),
    inert("MinGRIncPerMfma", SMALL, "-1").newer(),
    inert("UsePLRPack", BIT, "0").newer(),
    inert("UseDualFMAC", Bool, "false").newer(),
    inert("CompactLoopStore", Bool, "false").newer(),
    inert("TDMInst", Range(0, 3), "0").newer(),
    inert("TDMSplit", Bool, "false").newer(),
    inert("TDMIterateMode", SMALL, "0").newer(),
    inert("MXScaleFormat", Text, "Auto").newer(),
    inert("MXLoadInst", Text, "Auto").newer(),
    inert("SwInstructionPrefetch", SMALL, "1").newer(),
    refused("ClusterDim", Array(&Range(1, 16), &[2]), "[1, 1]").newer(),
    inert("HalfPLR", Range(0, 3), "0").newer(),
];

/// A position in [`PARAMETERS`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Parameter(pub(super) usize);

/// The parameter of this name. A misspelt one does not compile.
macro_rules! parameter {
    ($name:expr) => {
        const { $crate::parameters::Parameter::named($name).unwrap() }
    };
}
pub(super) use parameter;

impl Parameter {
    pub const fn named(name: &str) -> Option<Self> {
        let mut index = 0;
        while index < PARAMETERS.len() {
            if same(PARAMETERS[index].name.as_bytes(), name.as_bytes()) {
                return Some(Self(index));
            }
            index += 1;
        }
        None
    }

    pub fn all() -> impl Iterator<Item = Self> {
        (0..PARAMETERS.len()).map(Self)
    }

    pub fn setting(self) -> &'static Setting {
        &PARAMETERS[self.0]
    }

    pub fn name(self) -> &'static str {
        self.setting().name
    }

    pub fn default(self, dialect: Dialect) -> &'static Value {
        static DEFAULTS: LazyLock<[Vec<Value>; 2]> = LazyLock::new(|| {
            let newer: Vec<_> = PARAMETERS.iter().map(Setting::default_value).collect();
            let mut older = newer.clone();
            older[parameter!("DepthU").0] = 16.into();
            older[parameter!("WavefrontSize").0] = 64.into();
            [older, newer]
        });
        &DEFAULTS[dialect as usize][self.0]
    }
}

/// `==`, which a `const fn` cannot use on slices.
const fn same(a: &[u8], b: &[u8]) -> bool {
    let mut at = 0;
    while a.len() == b.len() && at < a.len() && a[at] == b[at] {
        at += 1;
    }
    a.len() == b.len() && at == a.len()
}
