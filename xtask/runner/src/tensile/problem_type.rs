//! A launch record's `problemType`, as a [`ProblemType`].

use anyhow::{Context as _, Result, ensure};
use rocsmith_base::gpu::{Family, Processor};
use rocsmith_tuning::problem::{Along, BiasSource, ProblemType, Scaling};
use rocsmith_tuning::types::{ActivationSet, DataType, Dialect};
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::client::launcher::CannotRun;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a mapping")]
struct Stored {
    operation_identifier: String,
    a_type: String,
    b_type: String,
    d_type: String,
    compute_type: String,
    compute_input_type: Option<String>,
    compute_input_type_a: Option<String>,
    compute_input_type_b: Option<String>,
    #[serde(flatten)]
    features: Features,
}

/// The keys that a record of a plain GEMM may leave out.
#[derive(Deserialize, Default)]
#[serde(rename_all = "camelCase", default)]
struct Features {
    high_precision_accumulate: bool,
    use_beta: Option<bool>,
    strided_batched: Option<bool>,
    grouped_gemm: bool,
    use_bias: u8,
    bias_data_type_white_list: Vec<String>,
    bias_src_white_list: Vec<u8>,
    use_scale_alpha_vec: u8,
    activation_type: Option<String>,
    activation_compute_data_type: Option<String>,
    use_e: bool,
    e_type: Option<String>,
    use_gradient: bool,
    #[serde(rename = "useScaleAB")]
    use_scale_ab: Option<Scaling>,
    #[serde(rename = "useScaleCD")]
    use_scale_cd: bool,
    output_amax_d: bool,
    f32_xdl_math_op: Option<String>,
    support_device_user_arguments: bool,
    sparse: u8,
    stochastic_rounding: bool,
}

/// The features that the reference GEMM lacks.
const UNCHECKABLE: [&str; 8] = [
    "metadataLayout",
    "swizzleTensorA",
    "swizzleTensorB",
    "mxBlockA",
    "mxBlockB",
    "useGateResidual",
    "useInitialStridesAB",
    "useInitialStridesCD",
];

pub fn read(value: &Value, processor: &str) -> Result<ProblemType> {
    let is_on =
        |key: &&str| value[*key] == true || value[*key].as_u64().is_some_and(|number| number > 0);
    if let Some(key) = UNCHECKABLE.into_iter().find(is_on) {
        return Err(CannotRun(format!("rocsmith cannot validate problems with `{key}`")).into());
    }
    let stored = Stored::deserialize(value)?;
    let features = &stored.features;
    // Older records have one name for both kinds of 8-bit float, and gfx942 has only the fnuz kind.
    let is_fnuz =
        Processor::named(processor).is_ok_and(|processor| processor.family == Family::Gfx942);
    let data_type = |name: &String| -> Result<DataType> {
        use DataType::*;
        let found = DataType::parse(name, if is_fnuz { Dialect::V4 } else { Dialect::V5 });
        let found = found.with_context(|| CannotRun(format!("the data type {name} is unknown")))?;
        let is_plain = !matches!(found, C | Z | I8x4 | I64 | F6 | B6 | F4 | E8);
        ensure!(is_plain, CannotRun(format!("rocsmith cannot validate the data type {name}")));
        Ok(found)
    };
    let or = |name: &Option<String>, otherwise| name.as_ref().map_or(Ok(otherwise), data_type);

    let [a, b] = [data_type(&stored.a_type)?, data_type(&stored.b_type)?];
    let input = or(&stored.compute_input_type, or(&stored.compute_input_type_a, a)?)?;
    let (dest, compute) = (data_type(&stored.d_type)?, data_type(&stored.compute_type)?);
    let (transposed, batched) = layout(&stored.operation_identifier)?;
    let mut beyond_builtin = Map::new();
    if features.sparse > 0 {
        beyond_builtin.insert("Sparse".to_owned(), features.sparse.into());
    }
    if features.stochastic_rounding {
        beyond_builtin.insert("StochasticRounding".to_owned(), true.into());
    }
    Ok(ProblemType {
        input,
        stored: [a.operands()[0], b.operands()[1]],
        multiplied: [input.operands()[0], or(&stored.compute_input_type_b, input)?.operands()[1]],
        dest,
        compute,
        high_precision: features.high_precision_accumulate,
        xf32: or(&features.f32_xdl_math_op, DataType::S)? == DataType::X,
        transposed,
        batched,
        strided: features.strided_batched.unwrap_or(true),
        grouped: features.grouped_gemm,
        beta: features.use_beta.unwrap_or(true),
        bias: Along::from(features.use_bias),
        bias_types: features
            .bias_data_type_white_list
            .iter()
            .map(data_type)
            .collect::<Result<_>>()?,
        bias_source: match features.bias_src_white_list[..] {
            [0, ..] => BiasSource::A,
            [1, ..] => BiasSource::B,
            _ => BiasSource::D,
        },
        scale_alpha: Along::from(features.use_scale_alpha_vec),
        activations: activations(features.activation_type.as_deref())?,
        activation_compute: or(&features.activation_compute_data_type, compute)?,
        e: features.use_e.then(|| or(&features.e_type, dest)).transpose()?,
        gradient: features.use_gradient,
        scale_ab: features.use_scale_ab.unwrap_or(Scaling::Off),
        scale_cd: features.use_scale_cd,
        amax: features.output_amax_d,
        gate_types: Vec::new(),
        batch_strides: [None; 2],
        bias_batch_stride: None,
        user_args: features.support_device_user_arguments,
        tile_aware: false,
        metadata_layout: false,
        refused: beyond_builtin,
    })
}

/// Whether A and B are transposed, and whether there are batches.
fn layout(operation: &str) -> Result<([bool; 2], bool)> {
    let batched =
        operation.strip_prefix("Contraction_l_").and_then(|rest| rest.strip_suffix("_Cijk_Dijk"));
    let single =
        operation.strip_prefix("Contraction_k_").and_then(|rest| rest.strip_suffix("_Cij_Dij"));
    let transposed = match batched.or(single) {
        Some("Ailk_Bljk" | "Aik_Bkj") => [false, false],
        Some("Ailk_Bjlk" | "Aik_Bjk") => [false, true],
        Some("Alik_Bljk" | "Aki_Bkj") => [true, false],
        Some("Alik_Bjlk" | "Aki_Bjk") => [true, true],
        _ => return Err(CannotRun(format!("{operation} is not a GEMM")).into()),
    };
    Ok((transposed, batched.is_some()))
}

fn activations(name: Option<&str>) -> Result<ActivationSet> {
    Ok(match name {
        None | Some("None") => ActivationSet::None,
        Some("Hipblaslt_all") => ActivationSet::HipblasltAll,
        Some("All") => ActivationSet::All,
        Some(other) => {
            return Err(CannotRun(format!("the activation type {other} is unknown")).into());
        }
    })
}
