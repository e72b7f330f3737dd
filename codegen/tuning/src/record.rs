//! Solutions and problem types as the flat mappings that Tensile's files hold, and their names.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::config::forks::Overrides;
use crate::geometry::Geometry;
use crate::kernel::{Generator, Kernel};
use crate::parameters::{Parameter, SPLIT_ALGORITHMS, parameter};
use crate::problem::{Along, ProblemType};
use crate::space::Choice;
use crate::types::{ActivationSet, DataType, Dialect};

/// In the order of the keys, as Tensile writes it.
pub type Record = BTreeMap<String, Value>;

fn record(object: Value) -> Record {
    object.as_object().cloned().unwrap_or_default().into_iter().collect()
}

/// The values that a choice has other than the defaults.
pub fn chosen(choice: &Choice<'_>, dialect: Dialect) -> Record {
    let changed =
        Parameter::all().filter(|parameter| choice.get(*parameter) != parameter.default(dialect));
    changed.map(|parameter| (parameter.name().to_owned(), choice.get(parameter).clone())).collect()
}

/// The parameters that ask Tensile for a solution that it once stored.
pub fn parameters_of(stored: &Record) -> Overrides {
    let items =
        |key: &str| stored.get(key).and_then(Value::as_array).map_or(&[][..], Vec::as_slice);
    let mut parameters = Overrides::new();
    for parameter in Parameter::all() {
        let Some(mut value) = stored.get(parameter.name()).cloned() else { continue };
        // A stored instruction has four of its nine items, and the rest under other keys.
        if parameter == parameter!("MatrixInstruction")
            && let shape @ [_, _, _, _] = items("MatrixInstruction")
            && let Some(blocks_in_m) = items("MIBlock").get(4..5)
        {
            value = json!([shape, blocks_in_m, items("MIWaveTile"), items("MIWaveGroup")].concat());
        }
        if !value.is_null() {
            parameters.push((parameter, value));
        }
    }
    parameters
}

/// The default of each parameter that the dialect has.
pub fn defaults(dialect: Dialect) -> Record {
    let known = Parameter::all()
        .filter(|parameter| dialect == Dialect::V5 || !parameter.setting().is_newer);
    known
        .map(|parameter| (parameter.name().to_owned(), parameter.default(dialect).clone()))
        .collect()
}

impl Geometry {
    /// `instruction` is `[M, N, K, B]`.
    pub fn record(&self, instruction: Option<[u32; 4]>) -> Record {
        let mut values = record(json!({
            "MacroTile0": self.macro_tile[0],
            "MacroTile1": self.macro_tile[1],
            "NumThreads": self.threads,
            "LocalSplitU": self.slices(),
            "WavefrontSize": self.wave_size,
            "WorkGroup": self.work_group,
            "EnableMatrixInstruction": instruction.is_some(),
        }));
        values.extend(record(match instruction {
            Some([m, n, k, blocks]) => json!({
                "MatrixInstruction": [m, n, k, blocks],
                "MIBlock": [m, n, k, blocks, self.blocks[0], self.blocks[1]],
                "MIWaveGroup": self.waves,
                "MIWaveTile": self.wave_tile,
            }),
            None => json!({ "MatrixInstruction": [], "ThreadTile": self.wave_tile }),
        }));
        values
    }
}

impl Kernel {
    fn instruction_shape(&self) -> Option<[u32; 4]> {
        self.instruction.map(|instruction| {
            [
                instruction.shape.size,
                instruction.shape.size,
                instruction.shape.k,
                instruction.shape.blocks,
            ]
        })
    }

    /// The parameters that shape the code, with the values that they came to.
    fn resolved(&self, problem: &ProblemType) -> Record {
        let [a, b] = self.operands;
        let staged = || self.operands.iter().enumerate().filter(|(_, operand)| !operand.is_direct);
        let transposes = staged()
            .any(|(side, operand)| operand.lds_k_contiguous != problem.k_contiguous()[side]);
        let transpose_lds = if staged().any(|(_, operand)| operand.lds_k_contiguous) {
            1 + u8::from(transposes)
        } else {
            0
        };
        record(json!({
            "1LDSBuffer": u8::from(self.prefetch > 0 && self.lds_buffers == 1),
            "AssertFree0ElementMultiple": self.multiples[0],
            "AssertFree1ElementMultiple": self.multiples[1],
            "AssertSummationElementMultiple": self.multiples[2],
            "ConvertAfterDS": staged().any(|(side, operand)| operand.lds_type != problem.multiplied[side]),
            "DirectToVgprA": a.is_direct,
            "DirectToVgprB": b.is_direct,
            "GlobalReadVectorWidthA": a.load_width,
            "GlobalReadVectorWidthB": b.load_width,
            "GlobalSplitU": self.split.count,
            "GlobalSplitUAlgorithm": SPLIT_ALGORITHMS[self.split.algorithm as usize],
            "GlobalSplitUCoalesced": self.split.contiguous,
            "GlobalSplitUWorkGroupMappingRoundRobin": self.split.round_robin,
            "LdsBlockSizePerPadA": a.pad_every * a.lds_type.bytes(),
            "LdsBlockSizePerPadB": b.pad_every * b.lds_type.bytes(),
            "LdsPadA": a.pad,
            "LdsPadB": b.pad,
            "LocalReadVectorWidth": self.read_width,
            "PrefetchGlobalRead": self.prefetch,
            "SourceSwap": self.source_swap,
            "StaggerU": self.stagger.starts,
            "StaggerUMapping": self.stagger.mapping,
            "StaggerUStride": self.stagger.steps * self.depth * problem.input.bytes(),
            "StoreVectorWidth": self.store_width,
            "TransposeLDS": transpose_lds,
            "VectorWidthA": a.vector_width,
            "VectorWidthB": b.vector_width,
            "WorkGroupMapping": self.mapping,
            "WorkGroupMappingXCC": self.chiplets,
        }))
    }

    /// The resolved parameters and what derives from them.
    pub fn record(&self, problem: &ProblemType) -> Record {
        let mut values = self.resolved(problem);
        values.extend(self.geometry.record(self.instruction_shape()));
        values.extend(record(json!({ "DepthU": self.depth, "LdsNumBytes": self.lds_bytes })));
        if let Some(instruction) = self.instruction {
            values.insert("MIInputPerThread".to_owned(), instruction.lane_inputs().into());
        }
        values
    }

    /// A name in Tensile's manner, which no other kernel has. It does not depend on the other
    /// solutions of the group, so a kernel keeps it, and its place in the cache, as they change.
    pub fn name(&self, generator: &Generator) -> String {
        let mut values = self.resolved(&generator.problem);
        let mut geometry = self.geometry.record(self.instruction_shape());
        geometry.retain(|key, _| {
            ["MIWaveTile", "ThreadTile", "WavefrontSize", "WorkGroup"].contains(&key.as_str())
        });
        values.extend(geometry);
        let [m, n] = self.geometry.macro_tile;
        let mut name = generator.problem.name(generator.dialect);
        name += &format!("_MT{m}x{n}x{}", self.depth);
        if let Some([m, n, k, blocks]) = self.instruction_shape() {
            name += &format!("_MI{m}x{n}x{blocks}");
            values.insert("MatrixInstK".to_owned(), k.into());
        }
        let parts = values.iter().map(|(key, value)| capitals(key) + &abbreviated(value));
        format!("{name}_SN_{}", parts.collect::<Vec<_>>().join("_"))
    }
}

fn capitals(text: &str) -> String {
    text.chars().filter(char::is_ascii_uppercase).collect()
}

fn abbreviated(value: &Value) -> String {
    match value {
        Value::Bool(on) => u8::from(*on).to_string(),
        Value::String(text) => capitals(text),
        Value::Array(items) => items.iter().map(abbreviated).collect::<Vec<_>>().join("_"),
        number => number.to_string().replace('-', "n"),
    }
}

impl ProblemType {
    pub fn record(&self) -> Record {
        let strides = |stride: Option<i64>| json!(stride.map(|stride| [2, stride]).as_slice());
        let [stride_a, stride_b] =
            self.batch_strides.map(|stride| strides(stride.map(|elements| elements as i64)));
        let stride_bias = self.bias_batch_stride.map_or(-1, |stride| stride as i64);
        let mut values = record(json!({
            "OperationType": "GEMM",
            "DataType": self.input,
            "DataTypeA": self.stored[0],
            "DataTypeB": self.stored[1],
            "MacDataTypeA": self.multiplied[0],
            "MacDataTypeB": self.multiplied[1],
            "DestDataType": self.dest,
            "ComputeDataType": self.compute,
            "DataTypeE": self.e.unwrap_or(self.dest),
            "HighPrecisionAccumulate": self.high_precision,
            "F32XdlMathOp": if self.xf32 { DataType::X } else { DataType::S },
            "TransposeA": self.transposed[0],
            "TransposeB": self.transposed[1],
            "Batched": self.batched,
            "StridedBatched": self.strided,
            "GroupedGemm": self.grouped,
            "SetConstStrideA": stride_a,
            "SetConstStrideB": stride_b,
            "SupportUserArgs": self.user_args,
            "TileAwareSelection": self.tile_aware,
        }));
        values.extend(record(json!({
            "UseBeta": self.beta,
            "UseBias": self.bias,
            "BiasDataTypeList": self.bias_types,
            "BiasSrc": self.bias_source,
            "SetConstStrideBias": strides((self.bias != Along::Off && stride_bias != 0).then_some(stride_bias)),
            "UseScaleAlphaVec": self.scale_alpha,
            "Activation": self.activations != ActivationSet::None,
            "ActivationType": self.activations,
            "ActivationComputeDataType": self.activation_compute,
            "UseE": self.e.is_some(),
            "Gradient": self.gradient,
            "UseScaleAB": self.scale_ab,
            "UseScaleCD": self.scale_cd,
            "OutputAmaxD": self.amax,
            "UseGateResidual": !self.gate_types.is_empty(),
            "GateResidualDataTypeList": self.gate_types,
            "Sparse": 0,
        })));
        values.extend(self.refused.clone());
        values
    }
}
