//! Reading a ProblemType, and the values that follow from those it gives.

use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::cursor::{At, Cursor, Unknown};
use crate::problem::{Along, BiasSource, ProblemType, Scaling};
use crate::setting::Domain::{self, *};
use crate::setting::{Effect, Setting, honoured, inert, refused};
use crate::types::{ActivationSet, DataType};
use crate::{CONFLICT, IGNORED};

const TYPES: Domain = List(&Type, &[]);
const STRIDES: Domain = List(&List(&Range(-1, 1 << 40), &[2]), &[]);
/// The position of the batch among a size's indices.
const BATCH_INDEX: i64 = 2;

pub const PROBLEM_TYPE: &[Setting] = &[
    honoured("OperationType", Word(&["GEMM"]), r#""GEMM""#),
    honoured("DataType", Type, "null"),
    honoured("DataTypeA", Type, "null"),
    honoured("DataTypeB", Type, "null"),
    honoured("MacDataTypeA", Type, "null").newer(),
    honoured("MacDataTypeB", Type, "null").newer(),
    honoured("DestDataType", Type, "null"),
    honoured("ComputeDataType", Type, "null"),
    honoured("DataTypeE", Type, "null"),
    honoured("HighPrecisionAccumulate", Bool, "false"),
    honoured("F32XdlMathOp", Type, "0"),
    honoured("TransposeA", Bool, "false"),
    honoured("TransposeB", Bool, "true"),
    honoured("Batched", Bool, "false"),
    honoured("StridedBatched", Bool, "true"),
    honoured("GroupedGemm", Bool, "false"),
    honoured("UseBeta", Bool, "true"),
    honoured("UseBias", Range(0, 3), "0"),
    honoured("UseScaleAlphaVec", Range(0, 3), "0"),
    honoured("BiasDataTypeList", TYPES, "[]"),
    honoured("BiasSrc", Word(&["A", "B", "D"]), r#""D""#),
    honoured("Activation", Bool, "null"),
    honoured("ActivationType", Word(&["none", "all", "hipblaslt_all"]), r#""none""#),
    honoured("UseE", Bool, "false"),
    honoured("Gradient", Bool, "false"),
    honoured("UseScaleAB", Word(&["", "Scalar", "Vector"]), r#""""#),
    honoured("UseScaleCD", Bool, "false"),
    honoured("OutputAmaxD", Bool, "false"),
    honoured("UseGateResidual", Bool, "false").newer(),
    honoured("GateResidualDataTypeList", TYPES, "[]").newer(),
    honoured("SetConstStrideA", STRIDES, "[]"),
    honoured("SetConstStrideB", STRIDES, "[]"),
    honoured("SetConstStrideBias", STRIDES, "[]"),
    honoured("TileAwareSelection", Bool, "false"),
    refused("Sparse", Range(0, 2), "0"),
    refused("StochasticRounding", Bool, "false"),
    refused("SwizzleTensorA", Bool, "false").newer(),
    refused("SwizzleTensorB", Bool, "false").newer(),
    refused("MXBlockA", Range(0, 128), "0").newer(),
    refused("MXBlockB", Range(0, 128), "0").newer(),
    refused("ComplexConjugateA", Bool, "false"),
    refused("ComplexConjugateB", Bool, "false"),
    refused("UseInitialStridesAB", Bool, "false"),
    refused("UseInitialStridesCD", Bool, "false"),
    inert("ActivationComputeDataType", Type, "null"),
    inert("ActivationNoGuard", Bool, "false"),
    inert("SupportUserArgs", Bool, "true"),
    inert("SilentHighPrecisionAccumulate", Bool, "false"),
    inert("DataTypeAmaxD", Type, "null"),
    inert("DataTypeMXSA", Type, "null").newer(),
    inert("DataTypeMXSB", Type, "null").newer(),
    inert("MetadataLayout", Range(0, 1), "0").newer(),
];

/// The keys whose defaults depend on others.
#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Given {
    data_type_a: Option<DataType>,
    data_type_b: Option<DataType>,
    mac_data_type_a: Option<DataType>,
    mac_data_type_b: Option<DataType>,
    dest_data_type: Option<DataType>,
    compute_data_type: Option<DataType>,
    data_type_e: Option<DataType>,
    activation_compute_data_type: Option<DataType>,
    activation: Option<bool>,
    activation_type: ActivationSet,
    use_bias: Along,
    use_scale_alpha_vec: Along,
    bias_data_type_list: Vec<DataType>,
    gate_residual_data_type_list: Vec<DataType>,
    bias_src: BiasSource,
    #[serde(rename = "UseScaleAB")]
    use_scale_ab: Scaling,
}

/// `activations` replaces the set that the mapping gives, as is done for a custom kernel.
pub fn read(
    cursor: &mut Cursor<'_>,
    at: &At<'_>,
    unknown: Unknown,
    activations: Option<ActivationSet>,
) -> Option<ProblemType> {
    let values = cursor.table(at, PROBLEM_TYPE, unknown)?;
    cursor.required(at, "DataType")?;
    let input: DataType = cursor.typed(at, &values["DataType"])?;
    let given: Given = cursor.typed(at, &json!(values))?;
    let is_on = |key: &str| values[key] == true;

    let dest = given.dest_data_type.unwrap_or(input);
    let high_precision = is_on("HighPrecisionAccumulate");
    let compute = match given.compute_data_type.unwrap_or(dest) {
        DataType::H | DataType::B if high_precision => DataType::S,
        DataType::I8 if high_precision => DataType::I,
        other => other,
    };
    // What Tensile stored, it accepted.
    if unknown != Unknown::Skip && !is_gemm(input, dest, compute) {
        let message = format!(
            "no GEMM has DataType {input}, DestDataType {dest} and ComputeDataType {compute}"
        );
        let help = "types narrower than S need `ComputeDataType: S`, or I for I8, \
                    and `HighPrecisionAccumulate: true`";
        cursor.report(&CONFLICT, &at.key_or_self("DataType"), message, help);
        return None;
    }
    let per_operand = |given: [Option<DataType>; 2], usual: [DataType; 2]| {
        [0, 1].map(|side| given[side].map_or(usual[side], |it| it.operands()[side]))
    };
    let multiplied = per_operand([given.mac_data_type_a, given.mac_data_type_b], input.operands());

    let activations = activations
        .unwrap_or(given.activation.map_or(ActivationSet::None, |_| given.activation_type));
    let activates = activations != ActivationSet::None;
    let gradient = is_on("Gradient") && (activates || given.use_bias != Along::Off);
    let writes_e = activates && (is_on("UseE") || gradient);
    for (key, lost) in [("UseE", !activates), ("Gradient", !gradient)] {
        if is_on(key) && lost && unknown != Unknown::Skip {
            let help = "add `Activation: true` and `ActivationType: all`, or remove this key";
            cursor.report(&IGNORED, &at.key_or_self(key), "is off, as no activation is on", help);
        }
    }

    let mut refused = refusals(&values);
    let strides = ["SetConstStrideA", "SetConstStrideB", "SetConstStrideBias"];
    let [stride_a, stride_b, stride_bias] = strides.map(|key| {
        let pairs = values[key].as_array().into_iter().flatten();
        let (batch, others): (Vec<_>, Vec<_>) = pairs.partition(|pair| pair[0] == BATCH_INDEX);
        if !others.is_empty() || !batch.is_empty() && !is_on("Batched") {
            refused.insert(key.to_owned(), values[key].clone());
        }
        batch.last().and_then(|pair| pair[1].as_i64())
    });
    let types = |on: bool, given: Vec<DataType>, usual: Vec<DataType>| {
        let mut types = if given.is_empty() { usual } else { given };
        types.sort();
        types.dedup();
        if on { types } else { Vec::new() }
    };
    let usual_bias = ProblemType::usual_bias_types([input, dest, compute], cursor.dialect);
    Some(ProblemType {
        input,
        stored: per_operand([given.data_type_a, given.data_type_b], multiplied),
        multiplied,
        dest,
        compute,
        high_precision,
        xf32: input == DataType::S && values["F32XdlMathOp"] == DataType::X as u8,
        transposed: [is_on("TransposeA"), is_on("TransposeB")],
        batched: is_on("Batched"),
        strided: is_on("StridedBatched"),
        grouped: is_on("GroupedGemm"),
        beta: is_on("UseBeta"),
        bias: given.use_bias,
        bias_types: types(given.use_bias != Along::Off, given.bias_data_type_list, usual_bias),
        bias_source: given.bias_src,
        scale_alpha: given.use_scale_alpha_vec,
        activations,
        activation_compute: given.activation_compute_data_type.unwrap_or(compute),
        e: writes_e.then_some(given.data_type_e.unwrap_or(dest)),
        gradient,
        scale_ab: given.use_scale_ab,
        scale_cd: is_on("UseScaleCD"),
        amax: is_on("OutputAmaxD"),
        gate_types: types(
            is_on("UseGateResidual"),
            given.gate_residual_data_type_list,
            vec![multiplied[0], compute],
        ),
        batch_strides: [stride_a, stride_b].map(|stride| u64::try_from(stride?).ok()),
        bias_batch_stride: stride_bias.map_or(Some(0), |stride| u64::try_from(stride).ok()),
        user_args: is_on("SupportUserArgs"),
        tile_aware: is_on("TileAwareSelection"),
        metadata_layout: values["MetadataLayout"] == 1,
        refused,
    })
}

fn refusals(values: &Map<String, Value>) -> Map<String, Value> {
    let refusable = PROBLEM_TYPE.iter().filter(|setting| setting.effect == Effect::Refused);
    let asked = refusable.filter(|setting| values[setting.name] != setting.default_value());
    asked.map(|setting| (setting.name.to_owned(), values[setting.name].clone())).collect()
}

fn is_gemm(input: DataType, dest: DataType, compute: DataType) -> bool {
    use DataType::*;
    match (input.ocp(), dest.ocp(), compute) {
        (H | S | D | C | Z, ..) if dest == input && compute == input => true,
        (H, H | S | F8 | B8, S) | (B, B | S | H, S) => true,
        (I8, I | I8, I) | (I8, I | I8 | H | B, S) | (I8x4, I, I) => true,
        (narrow, S | H | B | F8 | B8, S) => (F8..=F4).contains(&narrow),
        _ => false,
    }
}
