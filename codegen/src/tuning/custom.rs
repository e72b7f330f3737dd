//! Hand-written kernels, which describe themselves in YAML between the lines `---` and `...`.

use serde_json::{Value, json};

use super::arguments::Launch;
use super::config::cursor::{At, Cursor, Unknown};
use super::config::forks::{self, Overrides};
use super::config::group::SUPPORT;
use super::config::{self, Group, problem_type};
use super::geometry::Geometry;
use super::kernel::Generator;
use super::parameters::{PARAMETERS, Parameter, parameter};
use super::problem::ProblemType;
use super::record::{self, Record};
use super::space::Choice;
use super::{MISSING, WRONG_PROBLEM};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::source::{Place, Source};

pub struct CustomKernel {
    pub launch: Launch,
    pub wave_size: u32,
    pub record: Record,
    problem_type: ProblemType,
    place: Place,
}

impl CustomKernel {
    pub fn read(
        source: &Source,
        name: &str,
        group: &Group,
        generator: &Generator,
    ) -> Result<Self, Diagnostics> {
        let mut found = Diagnostics::default();
        let kernel = Self::parse(&description(source)?, name, group, generator, &mut found);
        kernel.filter(|_| !found.has_errors()).ok_or(found)
    }

    fn parse(
        source: &Source,
        name: &str,
        group: &Group,
        generator: &Generator,
        found: &mut Diagnostics,
    ) -> Option<Self> {
        let dialect = generator.dialect;
        let root = config::document(source, found)?;
        let mut cursor = Cursor::new(source, found, dialect);
        let at = cursor.required(&At::root(&root), "custom.config")?;
        let mut overrides = Overrides::new();
        for entry in cursor.entries(&at)? {
            match Parameter::named(entry.name()) {
                Some(known) => {
                    let value = forks::value(&mut cursor, &at.value(entry), known);
                    overrides.extend(value.map(|value| (known, value)));
                }
                None if ["ProblemType", "InternalSupportParams"].contains(&entry.name()) => {}
                None => cursor.unknown(&at, entry, PARAMETERS.iter().map(|setting| setting.name)),
            }
        }
        let own_support = cursor.required(&at, "InternalSupportParams")?;
        cursor.required(&own_support, "KernArgsVersion");
        let mut support = group.support.clone();
        cursor.overlay(&own_support, SUPPORT, Unknown::Error, &mut support);
        let given = cursor.required(&at, "ProblemType")?;
        let activations = Some(generator.problem.activations);
        let problem_type = problem_type::read(&mut cursor, &given, Unknown::Skip, activations)?;

        let choice = Choice::new(&overrides, dialect);
        let geometry = Geometry::of(&choice, generator.processor);
        if geometry.threads > 1024 {
            cursor.expected(&at, "a work-group of at most 1024 threads", "use fewer waves");
        }
        let shape = choice.list::<9>(parameter!("MatrixInstruction"));
        let mut record = record::chosen(&choice, dialect);
        record.extend(geometry.record(shape.map(|[m, n, k, blocks, ..]| [m, n, k, blocks])));
        record.insert("CustomKernelName".to_owned(), name.into());
        record.insert("InternalSupportParams".to_owned(), json!(support));
        let splits = choice.positive(parameter!("GlobalSplitU")).unwrap_or(1);
        let launch = Launch {
            entry: name.to_owned(),
            reduce_entry: None,
            threads: geometry.threads,
            macro_tile: geometry.macro_tile,
            depth: choice.positive(parameter!("DepthU")).unwrap_or(16),
            splits,
            partials: if splits > 1 { splits } else { 0 },
            multiples: choice.multiples(),
        };
        Some(Self {
            launch,
            wave_size: geometry.wave_size,
            record,
            problem_type: Generator::on_target(&problem_type, dialect, generator.processor),
            place: cursor.place(&given),
        })
    }

    /// An error that lists what differs, if the kernel is for another problem type.
    pub fn mismatch(&self, wanted: &ProblemType, named_at: &Place) -> Option<Diagnostic> {
        let (ours, theirs) = (wanted.record(), self.problem_type.record());
        let keys: std::collections::BTreeSet<_> = ours.keys().chain(theirs.keys()).collect();
        let shown = |record: &Record, key| record.get(key).unwrap_or(&Value::Null).to_string();
        let differences = keys.into_iter().filter(|&key| ours.get(key) != theirs.get(key));
        let notes: Vec<_> = differences
            .map(|key| {
                let (config, kernel) = (shown(&ours, key), shown(&theirs, key));
                format!("{key} is {config} in the config and {kernel} in the kernel")
            })
            .collect();
        let message = format!("`{}` is for another problem type", self.launch.entry);
        let finding = WRONG_PROBLEM
            .at(named_at.clone(), message)
            .with_related(self.place.clone(), "the kernel's problem type")
            .with_help("make the two agree, or list `*`, which passes over such kernels");
        (!notes.is_empty()).then(|| notes.into_iter().fold(finding, Diagnostic::with_note))
    }
}

/// The YAML alone, with every other line left empty so that line numbers hold.
fn description(source: &Source) -> Result<Source, Diagnostic> {
    let lines: Vec<&str> = source.body().lines().collect();
    let is = |mark: &'static str| move |line: &&str| line.trim() == mark;
    let first = lines.iter().position(is("---")).map(|at| at + 1);
    let block =
        first.and_then(|first| Some(first..first + lines[first..].iter().position(is("..."))?));
    let block = block.ok_or_else(|| {
        MISSING.in_file(source.path(), "the kernel has no description").with_help(
            "put `custom.config:` between a line of `---` and a line of `...`; see docs/bench-kernels.md",
        )
    })?;
    Ok(Source::new(source.path(), "\n".repeat(block.start) + &lines[block].join("\n")))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gpu::Processor;
    use crate::tuning::config::tests::{SGEMM, loaded};

    const KERNEL: &str = "\
/*
---
custom.config:
  ProblemType: {DataType: s, Batched: true, TransposeB: false}
  MatrixInstruction: [16, 16, 4, 1, 1, 2, 3, 2, 1]
  InternalSupportParams: {KernArgsVersion: 0}
...
*/";

    fn read(text: &str) -> Result<Launch, String> {
        let config = loaded(SGEMM).unwrap();
        let group = &config.groups[0];
        let generator = Generator::new(&config, group, Processor::named("gfx942").unwrap());
        let kernel = CustomKernel::read(&Source::new("k.hip", text), "k", group, &generator);
        let kernel = kernel.map_err(|found| found.to_string())?;
        let mismatch = kernel.mismatch(&generator.problem, &group.place);
        mismatch.map_or(Ok(kernel.launch), |finding| Err(finding.to_string()))
    }

    #[test]
    fn the_description_gives_the_launch_and_must_match_the_problem() {
        let launch = read(&format!("\u{feff}{}", KERNEL.replace('\n', "\r\n"))).unwrap();
        assert_eq!((launch.macro_tile, launch.threads), ([64, 48], 128));
        let message = read(&KERNEL.replace("B: false", "B: true")).unwrap_err();
        assert!(message.contains("TransposeB is false in the config and true in the kernel"));
        let message = read(&KERNEL.replace("KernArgsVersion", "UseSFC")).unwrap_err();
        assert!(message.contains("k.hip:6") && message.contains("`KernArgsVersion` is missing"));
    }

    proptest::proptest! {
        #![proptest_config(crate::tuning::seeded())]
        #[test]
        fn a_damaged_description_is_read_or_named(text in crate::tuning::damaged(KERNEL)) {
            proptest::prop_assert!(read(&text).err().is_none_or(|message| message.contains("k.hip")));
        }
    }
}
