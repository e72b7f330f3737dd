//! Two builds kernel by kernel, and the gates that a change must pass.

mod gate;
mod instructions;
mod pairing;
mod side;

use std::collections::BTreeSet;
use std::fmt;

use anyhow::{Result, bail, ensure};
use rocsmith_base::text::{counted, listed};
use schemars::JsonSchema;
use serde::Serialize;

pub use self::gate::Gate;
use self::pairing::{Pair, Placed};
pub use self::side::Build;
use crate::decode::Category;
use crate::facts::KernelFacts;
use crate::name::{demangle, without_parameters};
use crate::survey::Survey;

/// The differences between two builds.
#[derive(Default, Serialize)]
pub struct Comparison {
    /// Those that fail a gate, and then those that only differ.
    pub kernels: Vec<Entry>,
    pub changed: usize,
    pub added: usize,
    pub removed: usize,
    pub unchanged: usize,
    /// Why the builds could not be compared whole. Any of these fails any gate.
    pub obstacles: Vec<String>,
    pub warnings: BTreeSet<String>,
    pub passed: bool,
}

/// One kernel that differs, or fails a gate.
#[derive(Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Entry {
    pub name: String,
    pub demangled_name: String,
    /// Its demangled name in the old build, if that was another.
    pub previous_name: Option<String>,
    pub target: String,
    /// The file, where folders are compared.
    pub file: String,
    pub member: Option<String>,
    pub status: Status,
    pub changes: Vec<Change>,
    /// In it or in a function that it calls. Null if a side is missing or was not decoded.
    pub code_changed: Option<bool>,
    pub arguments_changed: bool,
    pub violations: Vec<String>,
    /// A unified diff, if one was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub instruction_diff: Option<String>,
}

/// What became of a kernel between two builds.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Added,
    Removed,
    Changed,
    Unchanged,
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// One field of a kernel that differs.
#[derive(Clone, Serialize, JsonSchema)]
pub struct Change {
    pub field: String,
    pub before: Option<u32>,
    pub after: Option<u32>,
}

/// What is asked of a comparison.
#[derive(Default)]
pub struct Options<'a> {
    pub gates: &'a [Gate],
    /// Whether to list only the kernels that fail a gate.
    pub only_failures: bool,
    /// Whether to give each changed kernel its [`Entry::instruction_diff`].
    pub instructions: bool,
}

/// Compares an old build with a new one, both read by `survey`.
pub fn compare(survey: &Survey, builds: [&Build; 2], options: &Options) -> Result<Comparison> {
    let pairs = pairing::pairs(builds);
    if pairs.is_empty() {
        let others = builds.iter().flat_map(|build| &build.other_kernels).map(String::as_str);
        match &survey.kernel {
            Some(name) => bail!("neither build has such a kernel; {}", name.help(others)),
            None => bail!("neither build has a kernel; `inspect object` lists what they hold"),
        }
    }
    let mut comparison =
        Comparison { obstacles: obstacles(builds, &pairs), ..Comparison::default() };
    comparison.warnings.extend(builds.iter().flat_map(|build| build.warnings.clone()));
    let (mut entries, mut undecoded) = (Vec::new(), 0);
    for pair in pairs {
        let entry = Entry::of(pair, options.gates);
        match entry.status {
            Status::Changed => comparison.changed += 1,
            Status::Added => comparison.added += 1,
            Status::Removed => comparison.removed += 1,
            Status::Unchanged => comparison.unchanged += 1,
        }
        undecoded += usize::from(pair.iter().all(Option::is_some) && entry.code_changed.is_none());
        if !entry.violations.is_empty()
            || entry.status != Status::Unchanged && !options.only_failures
        {
            entries.push((entry, pair));
        }
    }
    if undecoded > 0 {
        let kernels = counted(undecoded, "kernel");
        comparison.warnings.insert(format!(
            "the code of {kernels} was not compared, since one side has no hash of it"
        ));
    }
    entries.sort_by(|(a, _), (b, _)| a.position().cmp(&b.position()));
    if options.instructions {
        ensure!(
            builds.iter().all(|build| !build.is_report),
            "a saved report has no instructions to show; name the build itself"
        );
        add_instruction_diffs(survey, &mut entries)?;
    }
    comparison.kernels = entries.into_iter().map(|(entry, _)| entry).collect();
    comparison.passed = (options.gates.is_empty() || comparison.obstacles.is_empty())
        && comparison.kernels.iter().all(|entry| entry.violations.is_empty());
    Ok(comparison)
}

fn obstacles(builds: [&Build; 2], pairs: &[Pair]) -> Vec<String> {
    let mut obstacles: Vec<String> = builds.iter().flat_map(|build| build.unread.clone()).collect();
    obstacles.dedup();
    if !pairs.iter().any(|pair| pair.iter().all(Option::is_some)) {
        let [old, new] = builds.map(|build| {
            let kernels = build.objects.iter().map(|object| object.kernels.len()).sum();
            let targets: BTreeSet<&str> =
                build.objects.iter().map(|object| &*object.target).collect();
            format!("{} [{}]", counted(kernels, "kernel"), listed(targets))
        });
        obstacles.push(format!(
            "no kernel is in both builds, so nothing was compared: the old one has {old}, and the new one {new}"
        ));
    }
    obstacles
}

fn add_instruction_diffs(survey: &Survey, entries: &mut [(Entry, Pair)]) -> Result<()> {
    let (mut changed, mut pairs) = (Vec::new(), Vec::new());
    for (entry, pair) in entries {
        if let ([Some(old), Some(new)], None | Some(true)) = (*pair, entry.code_changed) {
            changed.push(entry);
            pairs.push([old, new]);
        }
    }
    for (entry, diff) in changed.into_iter().zip(instructions::diffs(survey, &pairs)?) {
        entry.instruction_diff = Some(diff);
    }
    Ok(())
}

impl Entry {
    fn of(pair: Pair, gates: &[Gate]) -> Self {
        let [before, after] = pair;
        let Placed { object, kernel, file, .. } = after.or(before).expect("a pair has a side");
        let mut entry = Self {
            name: kernel.name.clone(),
            demangled_name: kernel.demangled_name.clone(),
            previous_name: None,
            target: object.target.clone(),
            file: file.to_string_lossy().into_owned(),
            member: object.member.clone(),
            status: if after.is_some() { Status::Added } else { Status::Removed },
            changes: Vec::new(),
            code_changed: None,
            arguments_changed: false,
            violations: gates.iter().filter_map(|gate| gate.violation(pair)).collect(),
            instruction_diff: None,
        };
        entry.violations.dedup();
        let [Some(old), Some(new)] = pair.map(|side| side.map(|placed| placed.kernel)) else {
            return entry;
        };
        let is_renamed = pairing::stable_symbol(&old.name) != pairing::stable_symbol(&new.name);
        entry.previous_name = is_renamed.then(|| old.demangled_name.clone());
        entry.changes = changes(old, new);
        entry.code_changed =
            old.code_hash.as_ref().zip(new.code_hash.as_ref()).map(|(old, new)| old != new);
        entry.arguments_changed = old.kernarg_bytes != new.kernarg_bytes
            || !layout(old).eq(layout(new))
            || parameters(old) != parameters(new);
        let is_same = entry.changes.is_empty()
            && entry.code_changed != Some(true)
            && !entry.arguments_changed
            && !is_renamed;
        entry.status = if is_same { Status::Unchanged } else { Status::Changed };
        entry
    }

    fn position(&self) -> impl Ord {
        (self.violations.is_empty(), &self.file, &self.target, &self.name, &self.member)
    }
}

/// What a caller relies on. Whether arguments have names depends only on the compiler's flags.
fn layout(kernel: &KernelFacts) -> impl Iterator<Item = impl PartialEq> {
    let arguments = kernel.arguments.iter();
    arguments.map(|argument| (argument.offset, argument.size, &argument.kind, &argument.value_type))
}

/// The types of a C++ kernel's parameters, which can change while their sizes stay.
fn parameters(kernel: &KernelFacts) -> String {
    let name = demangle(pairing::stable_symbol(&kernel.name));
    name[without_parameters(&name).len()..].to_owned()
}

fn fields(kernel: &KernelFacts) -> impl Iterator<Item = (&'static str, Option<u32>)> {
    let resources = [
        ("vgprs", kernel.vgprs),
        ("agprs", kernel.agprs),
        ("sgprs", kernel.sgprs),
        ("allocatedVgprs", kernel.allocated_vgprs),
        ("vgprSpills", kernel.vgpr_spills),
        ("sgprSpills", kernel.sgpr_spills),
        ("ldsBytes", kernel.lds_bytes),
        ("scratchBytes", kernel.scratch_bytes),
        ("dynamicStack", Some(kernel.dynamic_stack.into())),
        ("waveSize", kernel.wave_size),
        ("workGroupSize", kernel.work_group_size),
        ("kernargBytes", kernel.kernarg_bytes),
        ("occupancy", kernel.occupancy),
        ("instructions", kernel.instructions.map(|counts| counts.total)),
    ];
    let count = |category: Category| {
        (category.name(), kernel.instructions.map(|counts| counts.get(category)))
    };
    resources.into_iter().chain(Category::ALL.map(count))
}

fn changes(before: &KernelFacts, after: &KernelFacts) -> Vec<Change> {
    let mut values: Vec<_> = fields(before)
        .zip(fields(after))
        .map(|((field, old), (_, new))| (field, old, new))
        .collect();
    // A report of the first release lacks this one, which is no change.
    if let (old @ Some(_), new) =
        (before.callee_scratch_instructions, after.callee_scratch_instructions)
    {
        values.push(("calleeScratchInstructions", old, new));
    }
    values.retain(|(_, before, after)| before != after);
    values
        .into_iter()
        .map(|(field, before, after)| Change { field: field.to_owned(), before, after })
        .collect()
}
