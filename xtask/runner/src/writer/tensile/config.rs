//! The config that has Tensile write a batch's kernels, and do nothing else.

use anyhow::{Result, bail};
use rocsmith_base::gpu::Processor;
use rocsmith_tuning::record::Record;
use rocsmith_tuning::types::{ActivationSet, DataType, Dialect};
use serde_json::{Value, json};

use super::request::Request;
use super::transcript::Refusal;
use crate::writer::Task;

/// Tensile drops duplicates in silence, and names a rejected solution by its derived values. So
/// each request carries its position in this parameter, which changes no code and rejects nothing.
pub const TAG: &str = "WorkGroupMappingXCCGroup";
/// The value of [`TAG`] where a config gives none.
pub const UNTAGGED: i32 = -1;

/// The GlobalParameters that bear on which kernels Tensile writes.
pub const FORWARDED_GLOBALS: [&str; 6] = [
    "CodeObjectVersion",
    "DeviceLDS",
    "DisableAsmComments",
    "MXScaleFormat",
    "MaxLDS",
    "MinKForGSU",
];

/// What the configs of a task's batches have in common.
pub struct Template {
    pub processor: &'static Processor,
    globals: Record,
    problem_type: Value,
    support: Value,
    /// Tensile demands these, though nothing is run.
    finals: Vec<Value>,
}

impl Template {
    /// `dialect` is Tensile's, which need not be the config's.
    pub fn new(task: Task, dialect: Dialect, code_object_version: Option<u8>) -> Result<Self> {
        let Task { config, group, generator, .. } = task;
        if let Some(advice) = generator.dialect_advice() {
            bail!("{}: {advice}", group.path());
        }
        let mut globals = Record::new();
        for (name, value) in config
            .changed_globals
            .iter()
            .filter(|(name, _)| FORWARDED_GLOBALS.contains(&name.as_str()))
        {
            globals.insert(name.clone(), value.clone());
        }
        if let Some(version) = code_object_version {
            let prefix = if dialect == Dialect::V4 { "V" } else { "" };
            globals.insert("CodeObjectVersion".to_owned(), json!(format!("{prefix}{version}")));
        }
        if dialect == Dialect::V4 {
            globals.insert("GenerateSourcesAndExit".to_owned(), json!(true));
        } else {
            globals.insert("ISA".to_owned(), json!([generator.processor.isa()]));
        }
        Ok(Self {
            processor: generator.processor,
            globals,
            problem_type: problem_type(task, dialect),
            support: json!(group.support),
            finals: finals(task, dialect),
        })
    }

    /// All of it that shapes a kernel.
    pub fn identity(&self) -> String {
        json!([self.processor.name, self.globals, self.problem_type, self.support]).to_string()
    }

    /// `derived` is what to leave out of the solutions of a pool.
    pub fn config(&self, requests: &[&Request], derived: &[Refusal]) -> Value {
        let mut group = json!({ "ForkParameters": null, "BenchmarkFinalParameters": self.finals });
        let mut entries = Vec::new();
        for (position, request) in requests.iter().enumerate() {
            match request {
                Request::Forked(parameters) | Request::Stored(parameters) => {
                    let mut entry = parameters.clone();
                    entry.retain(|name, value| !derived.iter().any(|one| one.is_of(name, value)));
                    entry.insert(TAG.to_owned(), position.into());
                    entries.push(entry);
                }
                Request::Custom(name, _) => {
                    group["CustomKernels"] = json!([name]);
                    group["InternalSupportParams"] = self.support.clone();
                }
            }
        }
        if !entries.is_empty() {
            group["ForkParameters"] = json!([{ "Groups": [entries] }]);
        }
        let mut globals = json!(self.globals);
        globals["KeepBuildTmp"] = json!(true);
        globals["PrintSolutionRejectionReason"] = json!(true);
        // One thread keeps its messages in order. The batches are what runs in parallel.
        globals["CpuThreads"] = json!(1);
        json!({ "GlobalParameters": globals, "BenchmarkProblems": [[self.problem_type, group]] })
    }
}

/// The config's own, with the 8-bit floats as Tensile's dialect spells them.
fn problem_type(task: Task, dialect: Dialect) -> Value {
    let respell = |value: &mut Value| {
        let written = value.as_str().and_then(|name| DataType::parse(name, task.config.dialect));
        if let Some(written) = written.filter(|written| written.is_float8()) {
            *value = json!(task.on_target(written).letter(dialect));
        }
    };
    let mut problem_type = task.group.written_type.clone();
    for (_, value) in problem_type.as_object_mut().into_iter().flatten() {
        match value {
            Value::Array(items) => items.iter_mut().for_each(respell),
            other => respell(other),
        }
    }
    problem_type
}

fn finals(task: Task, dialect: Dialect) -> Vec<Value> {
    let problem = &task.generator.problem;
    let size: &[u32] = if problem.batched { &[128, 128, 1, 128] } else { &[128, 128, 128] };
    let mut finals = vec![json!({ "ProblemSizes": [{ "Exact": size }] })];
    for (key, types) in
        [("BiasTypeArgs", &problem.bias_types), ("GateTypeArgs", &problem.gate_types)]
    {
        if let Some(first) = types.first() {
            finals.push(json!({ key: [first.letter(dialect)] }));
        }
    }
    if problem.activations != ActivationSet::None {
        finals.push(json!({ "ActivationArgs": [[{ "Enum": "none" }]] }));
    }
    finals
}
