//! Choosing the one kernel or device function that a command is about.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use rocsmith_base::gpu::processor_name;

use crate::container::Found;
use crate::deadline::Deadline;
use crate::graph::Graph;
use crate::machine::{Body, Machine};
use crate::name::{Fit, Name, demangle, some_of};
use crate::routine::{Detail, Routine, decode_all};
use crate::source::DebugInfo;
use crate::survey::Survey;

/// A few are enough to show that a choice is ambiguous.
const CANDIDATES_PER_OBJECT: usize = 9;

/// A kernel or a device function, apart from its file.
#[derive(Debug)]
pub struct Chosen {
    pub(crate) machine: Machine,
    pub(crate) body: Body<'static>,
    /// The labels in its code, by address.
    pub(crate) labels: Vec<(u64, String)>,
    pub(crate) debug_info: Option<DebugInfo>,
    fit: Fit,
    path: PathBuf,
    member: Option<String>,
}

/// Whether [`choose`] keeps the debug information, which can be far larger than the code.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SourceLines {
    Wanted,
    Unwanted,
}

impl Chosen {
    pub fn name(&self) -> &str {
        &self.body.name
    }

    pub fn target(&self) -> &str {
        &self.machine.target
    }

    pub fn graph(&self, deadline: &Deadline) -> Result<Graph> {
        Ok(Graph::of(&self.decode(Detail::Kinds, deadline)?))
    }

    pub(crate) fn decode(&self, detail: Detail, deadline: &Deadline) -> Result<Routine<'static>> {
        let mut routines = decode_all(&self.machine, vec![self.body.clone()], detail, deadline)?;
        Ok(routines.next().expect("there is a routine for each body"))
    }
}

/// The one kernel that the survey names, or else the device function, or an error that lists the
/// candidates.
pub fn choose(survey: &Survey, path: &Path, lines: SourceLines) -> Result<Chosen> {
    let wanted = survey.kernel.as_ref();
    let (kernels, omissions) = survey.collect(path, &|found| {
        let bodies = found.object.kernels.iter().filter_map(Body::of_kernel);
        candidates(&found, bodies, wanted, lines)
    });
    let mut matches: Vec<Chosen> = kernels.into_iter().flatten().collect();
    let mut failures = omissions.failures.into_iter();
    if matches.is_empty() || !path.is_dir() {
        failures.next().map_or(Ok(()), Err)?;
    }
    for failure in failures {
        log::warn!("{failure:#}");
    }
    match wanted {
        _ if !matches.is_empty() => {}
        None => bail!("{} has no kernel with code", path.display()),
        Some(wanted) => matches = functions(survey, path, wanted, lines, omissions.other_kernels)?,
    }
    keep_best(&mut matches, |one| one.fit);
    keep_best(&mut matches, |one| distance(one.target(), &survey.selection.target));
    only_one(path, matches)
}

/// Functions are named only at the end of an object, so they are looked for when no kernel fits.
fn functions(
    survey: &Survey,
    path: &Path,
    wanted: &Name,
    lines: SourceLines,
    mut names: BTreeSet<String>,
) -> Result<Vec<Chosen>> {
    let everything = Survey { kernel: None, ..survey.clone() };
    let (objects, _) = everything.collect(path, &|found| {
        let bodies = crate::functions::bodies(&found, &survey.deadline)?;
        let names: Vec<String> = bodies.iter().map(|body| body.name.clone()).collect();
        Ok((candidates(&found, bodies.into_iter(), Some(wanted), lines)?, names))
    });
    let mut matches = Vec::new();
    for (candidates, functions) in objects {
        matches.extend(candidates);
        names.extend(functions);
    }
    if matches.is_empty() {
        let help = wanted.help(names.iter().map(String::as_str));
        bail!("{} has no kernel `{wanted}`; {help}", path.display());
    }
    Ok(matches)
}

fn candidates<'a>(
    found: &Found,
    bodies: impl Iterator<Item = Body<'a>>,
    wanted: Option<&Name>,
    lines: SourceLines,
) -> Result<Vec<Chosen>> {
    let fit =
        |body: Body<'a>| Some((wanted.map_or(Some(Fit::Glob), |name| name.fit(&body.name))?, body));
    let mut fitting: Vec<(Fit, Body)> = bodies.filter_map(fit).collect();
    keep_best(&mut fitting, |(fit, _)| *fit);
    fitting.truncate(CANDIDATES_PER_OBJECT);
    let has_use = lines == SourceLines::Wanted && !fitting.is_empty();
    let debug_info = if has_use { DebugInfo::of(found)? } else { None };
    let chosen = |(fit, body): (Fit, Body)| Chosen {
        machine: Machine::of(found),
        labels: labels(found, &body),
        body: body.into_owned(),
        debug_info: debug_info.clone(),
        fit,
        path: found.path.to_owned(),
        member: found.member.map(str::to_owned),
    };
    Ok(fitting.into_iter().map(chosen).collect())
}

fn labels(found: &Found, body: &Body) -> Vec<(u64, String)> {
    let addresses = body.address..body.address.saturating_add(body.code.len() as u64);
    let mut labels = Vec::new();
    for symbol in &found.object.symbols {
        let is_inside = symbol.section == body.section && addresses.contains(&symbol.address);
        if is_inside && symbol.is_label() && !symbol.name.is_empty() && symbol.name != body.name {
            labels.push((symbol.address, symbol.name.to_owned()));
        }
    }
    labels.sort();
    labels
}

fn keep_best<T, K: Ord>(items: &mut Vec<T>, key: impl Fn(&T) -> K) {
    let best = items.iter().map(&key).min();
    items.retain(|item| Some(key(item)) == best);
}

/// Code for the very target is preferred to code for its processor, and that to generic code.
fn distance(target: &str, wanted: &[String]) -> (bool, bool) {
    let has_processor =
        wanted.iter().any(|wanted| processor_name(wanted) == processor_name(target));
    (!wanted.iter().any(|wanted| wanted == target), !has_processor)
}

fn only_one(path: &Path, mut matches: Vec<Chosen>) -> Result<Chosen> {
    let (path, first) = (path.display(), &matches[0]);
    if matches.iter().any(|other| other.target() != first.target()) {
        let targets = some_of(matches.iter().map(Chosen::target));
        bail!("{path} has several targets; choose with `--target` from {targets}");
    }
    if matches.iter().any(|other| other.name() != first.name()) {
        let demangled: Vec<String> = matches.iter().map(|one| demangle(one.name())).collect();
        // Static kernels of one name differ only in their symbols.
        let names = if demangled.iter().all(|name| *name == demangled[0]) {
            some_of(matches.iter().map(Chosen::name))
        } else {
            some_of(demangled.iter().map(|name| name.trim_start_matches("void ")))
        };
        bail!("{path} has several such kernels; choose with `--kernel` from {names}");
    }
    if matches.iter().all(|other| other.body.code == first.body.code) {
        return Ok(matches.swap_remove(0));
    }
    if matches.iter().any(|other| other.path != first.path) {
        let files = some_of(matches.iter().filter_map(|one| one.path.to_str()));
        bail!("{path} has several builds of that kernel; name one of the files {files}");
    }
    let members = some_of(matches.iter().filter_map(|one| one.member.as_deref()));
    bail!("{path} has several builds of that kernel; choose with `--member` from {members}")
}
