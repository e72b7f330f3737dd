//! Runs Tensile until each request of a batch has an outcome, whatever ends a run early.

use std::collections::HashMap;
use std::os::unix::process::ExitStatusExt as _;
use std::path::Path;

use anyhow::{Context as _, Result, bail, ensure};
use rocsmith_base::digest::sha256;
use rocsmith_base::files::file_name;
use rocsmith_system::walk;
use rocsmith_tuning::logic;
use rocsmith_tuning::record::Record;
use serde_json::json;

use super::command::{Command, Finished};
use super::config::{TAG, Template, UNTAGGED};
use super::request::Request;
use super::transcript::{Refusal, Transcript};
use crate::attempt::Attempt;
use crate::compiler::is_transient;
use crate::disk;
use crate::tensile::record::{self, Entry};

/// SIGILL, SIGABRT, SIGBUS, SIGFPE and SIGSEGV. Other signals come from outside, and blame no solution.
const CRASHES: [i32; 5] = [4, 6, 7, 8, 11];

/// One solution as Tensile wrote it.
pub struct Written {
    pub record: Record,
    pub launch: Entry,
    pub assembly: String,
}

/// Takes a request's outcome as soon as it is known.
pub type Report<'a> = dyn FnMut(&Request, Attempt<Written>) -> Result<()> + 'a;

/// What the runs for one task share.
pub struct Batch<'a> {
    pub command: &'a Command,
    pub template: &'a Template,
    /// The values of a pool's solutions that Tensile derives, and does not take in a config.
    pub derived: Vec<Refusal>,
}

impl Batch<'_> {
    /// Reports each request once. What a run leaves open is asked again, and in halves if the run
    /// settled nothing, so that a solution that crashes Tensile ends up alone.
    pub fn settle(&mut self, requests: &[&Request], report: &mut Report) -> Result<()> {
        if requests.is_empty() {
            return Ok(());
        }
        let open = self.run(requests, report)?;
        if open.len() < requests.len() {
            return self.settle(&open, report);
        }
        let (first, second) = open.split_at(open.len() / 2);
        self.settle(first, report)?;
        self.settle(second, report)
    }

    /// Gives the requests that it could not settle. A request that is alone is always settled.
    fn run<'r>(
        &mut self,
        requests: &[&'r Request],
        report: &mut Report,
    ) -> Result<Vec<&'r Request>> {
        let folder = tempfile::tempdir()?;
        let config = self.template.config(requests, &self.derived);
        let Finished { status, transcript, output } =
            self.command.run(&config, self.template.processor, folder.path())?;
        let transcript = Transcript(&transcript);
        let last_words = transcript.last_words();
        let was_stopped = status.signal().is_some_and(|signal| !CRASHES.contains(&signal));
        ensure!(
            !was_stopped && !is_transient(&last_words),
            "Tensile cannot work here ({status}); the kernels so far are kept: {last_words}"
        );
        ensure!(
            !transcript.lacks_target(),
            "Tensile {} does not know {}; name a newer one with `--tensile`",
            self.command.installation.version,
            self.template.processor
        );

        let mut outcomes = HashMap::new();
        if let Some(refusal) = transcript.refusal() {
            let is_new = self.derived.iter().all(|known| known.reason != refusal.reason);
            if matches!(requests[0], Request::Stored(_)) && is_new {
                self.derived.push(refusal);
                return self.run(requests, report);
            }
            for (position, request) in requests.iter().enumerate() {
                let given = request.get(&refusal.parameter);
                if given.is_some_and(|given| refusal.is_of(&refusal.parameter, given)) {
                    outcomes.insert(position, Err(refusal.reason.clone()));
                }
            }
        } else if transcript.has_reached_solutions() {
            let rejections = transcript.rejections().into_iter();
            outcomes.extend(rejections.map(|(position, reason)| (position, Err(reason))));
            let written = read(&output, requests).context("cannot read what Tensile wrote")?;
            outcomes.extend(written.into_iter().map(|(position, written)| (position, Ok(written))));
        } else {
            bail!("Tensile stopped before it looked at a solution ({status}): {last_words}");
        }

        let mut open = Vec::new();
        for (position, &request) in requests.iter().enumerate() {
            match outcomes.remove(&position) {
                Some(outcome) => report(request, outcome)?,
                None => open.push(request),
            }
        }
        // The writer's errors come in the order of the kernels, so they fit if there is one for each.
        let (mut kernels, errors) = (Vec::new(), transcript.writer_errors());
        for kernel in open.iter().map(|request| request.kernel()) {
            if !kernels.contains(&kernel) {
                kernels.push(kernel);
            }
        }
        if kernels.len() == errors.len() {
            let reasons: HashMap<_, _> = kernels.into_iter().zip(errors).collect();
            for request in open.drain(..) {
                report(request, Err(reasons[&request.kernel()].clone()))?;
            }
        } else if let ([request], [_]) = (&open[..], requests) {
            let cause = if status.code().is_none() { status.to_string() } else { last_words };
            report(request, Err(format!("Tensile wrote no kernel: {cause}")))?;
            open.clear();
        }
        Ok(open)
    }
}

/// The solutions in an output folder, by the positions of their requests.
fn read(output: &Path, requests: &[&Request]) -> Result<Vec<(usize, Written)>> {
    let files = if output.exists() { walk::all_files(output)? } else { Vec::new() };
    let named = |name: &str| files.iter().find(|file| file_name(file) == name);
    let (Some(solutions), Some(library)) = (named("00_Final.yaml"), named("TensileLibrary.yaml"))
    else {
        return Ok(Vec::new());
    };
    let records = logic::read_solutions(&disk::read_text(solutions)?)?.records;
    let launches = record::read(library)?.unwrap_or_default();
    ensure!(records.len() == launches.len(), "its solutions and its library differ in number");
    let mut sources = Vec::new();
    for file in files.iter().filter(|file| file.extension() == Some("s".as_ref())) {
        sources.push(disk::read_text(file)?);
    }
    let by_kernel: HashMap<_, _> = sources
        .iter()
        .filter_map(|source| Some((kernel_in(source.body())?, source.body())))
        .collect();

    let mut written = Vec::new();
    for (mut record, mut launch) in records.into_iter().zip(launches) {
        let Some(position) = position_of(&record, requests) else { continue };
        // The writer can fail in a way that leaves a solution listed.
        let Some(assembly) = by_kernel.get(launch.kernel()) else { continue };
        match requests[position] {
            Request::Custom(_, stored) if stored.is_empty() => {}
            Request::Custom(name, stored) => {
                // A config cannot give a custom kernel parameters, so the pool's are put in here.
                launch.set_launch_parameters(stored, &record);
                record.extend(
                    stored.clone().into_iter().filter(|(key, _)| key != "MatrixInstruction"),
                );
                let values = sha256(json!(stored).to_string());
                launch = launch.renamed(&format!("{name}_{}", &values[..12]), name);
            }
            request => {
                let asked = request.get(TAG).cloned().unwrap_or(UNTAGGED.into());
                launch.set_launch_parameters(
                    &Record::from_iter([(TAG.to_owned(), asked.clone())]),
                    &record,
                );
                record.insert(TAG.to_owned(), asked);
            }
        }
        written.push((position, Written { record, launch, assembly: (*assembly).to_owned() }));
    }
    Ok(written)
}

fn kernel_in(assembly: &str) -> Option<&str> {
    assembly
        .lines()
        .find_map(|line| line.trim_start().strip_prefix(".amdhsa_kernel "))
        .map(str::trim)
}

fn position_of(record: &Record, requests: &[&Request]) -> Option<usize> {
    match requests {
        [Request::Custom(name, _)] => (record.get("CustomKernelName")? == name).then_some(0),
        _ => usize::try_from(record.get(TAG)?.as_u64()?).ok().filter(|&tag| tag < requests.len()),
    }
}
