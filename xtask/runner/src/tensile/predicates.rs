//! What a solution demands of a problem. Outside of that, a sound kernel may read stray memory.

use anyhow::{Context as _, Result, bail};
use rocsmith_reference::gemm::Variant;
use rocsmith_reference::tensor::{Init, Role};
use rocsmith_tuning::config::sizes::Size;
use rocsmith_tuning::matrices::Matrix;
use rocsmith_tuning::problem::ProblemType;
use rocsmith_tuning::types::Activation;
use serde::Deserialize;
use serde_json::Value;

use crate::client::ini::Data;
use crate::client::launcher::CannotRun;

/// One term of a `problemPredicate`.
#[derive(Deserialize)]
pub struct Predicate {
    #[serde(rename = "type")]
    name: String,
    #[serde(default)]
    index: Value,
    #[serde(default)]
    value: Value,
}

/// These say again what `problemType` does, or what the caller prefers, so a problem that is made
/// from the record meets them.
#[rustfmt::skip]
const RESTATEMENTS: &[&str] = &[
    "TruePred", "OperationIdentifierEqual", "TypesEqual", "HighPrecisionAccumulate", "StridedBatched",
    "GroupedGemm", "UseBias", "BiasDataTypeWhiteList", "BiasSrcWhiteList", "UseE", "DataTypeE",
    "UseGradient", "UseScaleAB", "UseScaleCD", "UseScaleAlphaVec", "AmaxDCheck", "Activation",
    "ActivationComputeType", "ActivationNoGuard", "Sparse", "F32XdlMathOp", "SwizzleTensorA",
    "SwizzleTensorB", "SupportDeviceUserArguments", "KernelLanguageCompatible", "DeterministicMode",
    "CUEfficiency", "Experimental", "EqualityMatching", "FreeSizeMatching", "PersistentKernelCheck",
    "WorkgroupMappingXCCCheck", "WorkspaceCheck",
];

/// These keep offsets within 32 bits and grids within their limits. [`Demands::misfit`] and
/// `Launch::misfit` hold every size to the same.
const RANGE_CHECKS: &[&str] = &[
    "BufferLoadOffsetLimitCheck",
    "BufferLoadOffsetLimitCheck_Beta",
    "BufferStoreOffsetLimitCheck",
    "WorkgroupNumberCheck",
    "LaunchLimits",
];
/// The counters that Tensile 4's host gives a kernel whose work-groups add up their own sums.
const SYNCHRONIZER_WORDS: u64 = 40_960;

const NAMES: [&str; 4] = ["M", "N", "the batch count", "K"];
const BATCH: usize = 2;
const K: usize = 3;

/// The values that one extent may have.
#[derive(Clone, Copy)]
pub struct Extent {
    pub least: u32,
    pub most: u32,
    pub multiple: u32,
}

impl Extent {
    /// The allowed value that is nearest to `wanted` from above, or else the largest.
    pub fn fit(self, wanted: u32) -> u32 {
        let above = wanted.max(self.least).checked_next_multiple_of(self.multiple);
        above.unwrap_or(u32::MAX).min(self.most / self.multiple * self.multiple)
    }
}

/// A solution's predicates, gathered.
pub struct Demands {
    /// For M, N, the batch count and K.
    pub extents: [Extent; 4],
    /// Whether C must have D's strides.
    pub c_like_d: bool,
    pub c_is_d: bool,
    pub alpha: Option<f64>,
    pub beta: Option<f64>,
    /// The activations that the kernel has, if the record lists them.
    pub activations: Option<Vec<Activation>>,
    /// A tile's sides, and the counters that each tile takes.
    counters: Option<[u32; 3]>,
}

impl Demands {
    /// A predicate that is unknown is refused by name.
    pub fn of(predicates: &[Predicate]) -> Result<Self> {
        let any = Extent { least: 1, most: u32::MAX, multiple: 1 };
        let mut demands = Self {
            extents: [any; 4],
            c_like_d: false,
            c_is_d: false,
            alpha: None,
            beta: None,
            activations: None,
            counters: None,
        };
        for predicate in predicates {
            demands.add(predicate)?;
        }
        Ok(demands)
    }

    fn add(&mut self, Predicate { name, index, value }: &Predicate) -> Result<()> {
        let unreadable = || {
            CannotRun(format!(
                "the predicate {name} has the value {value}, which rocsmith cannot read"
            ))
        };
        let whole = |value: &Value| {
            value.as_u64().and_then(|number| u32::try_from(number).ok()).with_context(unreadable)
        };
        let indexed = || whole(index).map(|index| index as usize % NAMES.len());
        let scalar = || value.as_str().and_then(|text| text.parse().ok());
        match name.as_str() {
            "Free0SizeMultiple" => self.divisible(0, whole(value)?),
            "Free1SizeMultiple" => self.divisible(1, whole(value)?),
            "BatchSizeMultiple" => self.divisible(BATCH, whole(value)?),
            "BoundSizeMultiple" => self.divisible(K, whole(value)?),
            "SizeMultiple" => self.divisible(indexed()?, whole(value)?),
            "LeadingFree0SizesGreaterOrEqual" => self.within(0, whole(value)?, u32::MAX),
            "LeadingFree1SizesGreaterOrEqual" => self.within(1, whole(value)?, u32::MAX),
            "MaxProblemSizeGreaterThan" => {
                self.within(0, whole(value)?.saturating_add(1), u32::MAX)
            }
            "BatchSizeEqual" => self.within(BATCH, whole(value)?, whole(value)?),
            "SizeEqual" | "ProblemSizeEqual" => {
                self.within(indexed()?, whole(value)?, whole(value)?)
            }
            "SizeGreaterThan" => self.within(indexed()?, whole(value)?.saturating_add(1), u32::MAX),
            "SizeLessThan" => self.within(indexed()?, 1, whole(value)?.saturating_sub(1)),
            "GlobalSplitUCheckMinK" => {
                if value[1].as_i64().is_some_and(|splits| splits > 1) {
                    self.within(K, whole(&value[0])?.saturating_mul(whole(&value[1])?), u32::MAX);
                }
            }
            "SynchronizerSizeCheck" => {
                let [rows, columns, stores, per_store, threads] =
                    [0, 1, 2, 3, 4].map(|at| whole(&value[at]).unwrap_or(1).max(1));
                let each = stores.saturating_mul(per_store).saturating_mul(threads / 64);
                self.counters = Some([rows, columns, each]);
            }
            "CDStridesEqual" | "LDCEqualsLDD" => self.c_like_d = true,
            "CEqualsD" => (self.c_like_d, self.c_is_d) = (true, true),
            "BetaZero" => self.beta = Some(0.0),
            "BetaOne" => self.beta = Some(1.0),
            "AlphaValue" => self.alpha = scalar(),
            "BetaValue" => self.beta = scalar(),
            "ActivationEnumWhiteList" => {
                let names =
                    value.as_array().with_context(unreadable)?.iter().filter_map(Value::as_str);
                self.activations = Some(names.filter_map(Activation::parse).collect());
            }
            name if RESTATEMENTS.contains(&name) || RANGE_CHECKS.contains(&name) => {}
            _ => bail!(CannotRun(format!("the predicate {name} is unknown"))),
        }
        Ok(())
    }

    fn divisible(&mut self, index: usize, by: u32) {
        let multiple = &mut self.extents[index].multiple;
        let common = rocsmith_tuning::space::gcd(*multiple, by.max(1));
        *multiple = (*multiple / common).saturating_mul(by.max(1));
    }

    fn within(&mut self, index: usize, least: u32, most: u32) {
        let extent = &mut self.extents[index];
        (extent.least, extent.most) = (extent.least.max(least), extent.most.min(most));
    }

    /// Why the solution does not apply to a size.
    pub fn misfit(&self, problem: &ProblemType, size: &Size) -> Option<String> {
        let values = size.dimensions();
        for ((name, value), Extent { least, most, multiple }) in
            NAMES.into_iter().zip(values).zip(self.extents)
        {
            if value < least {
                return Some(format!("{name} must be at least {least}"));
            } else if value > most {
                return Some(format!("{name} must be at most {most}"));
            } else if !value.is_multiple_of(multiple) {
                return Some(format!("{name} must be a multiple of {multiple}"));
            }
        }
        if let Some([rows, columns, each]) = self.counters {
            let tiles = u64::from(size.m.div_ceil(rows)) * u64::from(size.n.div_ceil(columns));
            if tiles.saturating_mul(each.into()) > SYNCHRONIZER_WORDS {
                return Some("it has more tiles than the synchronizer has counters for".to_owned());
            }
        }
        if self.c_like_d && size.leading.c != size.leading.d {
            return Some("C must have the strides of D".to_owned());
        }
        let shapes = size.shapes(problem);
        let packed = |matrix| u64::from(size.leading[matrix]) * u64::from(shapes[matrix][1]);
        let stride = |matrix| size.batch_strides[matrix].unwrap_or(packed(matrix));
        (size.batch > 1 && Matrix::ALL.into_iter().any(|matrix| stride(matrix) > u32::MAX.into()))
            .then(|| "a batch stride would need more than 32 bits".to_owned())
    }

    /// Why the solution does not apply to these data, or to this activation.
    pub fn unmet_by(&self, data: &Data, variant: Variant) -> Option<String> {
        for (role, demanded) in [(Role::Alpha, self.alpha), (Role::Beta, self.beta)] {
            let Some(value) = demanded else { continue };
            if !data.inits.contains(&(role, Init::constant(value))) {
                return Some(format!("{} must be {value}", role.name()));
            }
        }
        if self.c_is_d && !data.c_equals_d {
            return Some("C must be D".to_owned());
        }
        let activation = variant.activation.filter(|&activation| activation != Activation::None)?;
        let lacks = !self.activations.as_ref()?.contains(&activation);
        lacks.then(|| format!("it lacks the activation {activation}"))
    }

    pub fn keep_activations(&mut self, wanted: &[Activation]) {
        let activations = self.activations.get_or_insert_with(|| wanted.to_vec());
        activations.retain(|activation| wanted.contains(activation));
    }

    pub fn forbid_batches(&mut self) {
        self.within(BATCH, 1, 1);
    }

    /// The nearest dimensions that the solution allows.
    pub fn fit(&self, wanted: [u32; 4]) -> [u32; 4] {
        std::array::from_fn(|axis| self.extents[axis].fit(wanted[axis]))
    }
}

/// The terms of a predicate, through any `And`.
pub fn flatten(predicate: &Value) -> Result<Vec<Predicate>> {
    if predicate["type"] != "And" {
        return Ok(vec![Predicate::deserialize(predicate)?]);
    }
    let mut terms = Vec::new();
    for term in predicate["value"].as_array().context("`And` has no list")? {
        terms.extend(flatten(term)?);
    }
    Ok(terms)
}

/// The processor that a `hardwarePredicate` names.
pub fn processor(predicate: &Value) -> Option<&str> {
    match &predicate["value"] {
        Value::String(name) if predicate["type"] == "Processor" => Some(name),
        Value::Array(terms) => terms.iter().find_map(processor),
        inner @ Value::Object(_) => processor(inner),
        _ => None,
    }
}
