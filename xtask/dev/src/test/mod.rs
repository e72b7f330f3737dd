//! `test`: the whole test suite, with the programs that it needs.

mod needs;
mod suite;

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;

use anyhow::Result;
use rocsmith_base::text::{counted, listed};
use rocsmith_system::programs::{FOR_FULL_TESTS, FOR_JOBS, FOR_TESTS, Program, packages_for};
use xshell::{Shell, cmd};

use self::needs::Need;
use self::suite::Conditions;
use crate::checkout::{CORPUS, TENSILE, checkout, corpus, tensile};
use crate::hipblaslt;

/// Run all of rocsmith's tests (in its checkout only)
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cargo xtask test --install")]
pub struct Args {
    /// First install the missing programs from Debian's packages, and download hipBLASLt's kernels
    #[arg(long)]
    install: bool,
    /// Sweep the whole corpus where the default is a sample, and test installing rocsmith
    #[arg(long)]
    full: bool,
    /// Run only the tests whose names contain this
    filter: Option<String>,
}

/// Runs the tests that can run here, and tells whether they all pass.
pub fn run(args: &Args) -> Result<bool> {
    let (checkout, corpus, tensile) = (checkout()?, corpus()?, tensile()?);
    let mut missing = missing_programs(args.full);
    if args.install && !missing.is_empty() {
        install(&Shell::new()?, &packages_for(missing.into_iter()))?;
        missing = missing_programs(args.full);
    }
    let target = checkout.target_directory.as_std_path();
    if args.install
        && hipblaslt::find(target).is_none()
        && let Err(error) = hipblaslt::download(target)
    {
        eprintln!("warning: cannot download hipBLASLt's kernels: {error:#}");
    }
    let hipblaslt = hipblaslt::find(target);
    let conditions = Conditions {
        corpus: corpus.as_deref(),
        hipblaslt: hipblaslt.as_deref(),
        tensile: tensile.as_deref(),
        is_full: args.full,
    };

    let mut tests = suite::discover(checkout.workspace_root.as_ref())?;
    tests.retain(|test| args.filter.as_ref().is_none_or(|filter| test.title.contains(filter)));
    let mut left_out: BTreeMap<String, Vec<String>> = BTreeMap::new();
    let mut runnable = Vec::new();
    for test in tests {
        match test.needs.iter().find_map(|&(word, need)| lack(word, need, &conditions, &missing)) {
            Some(reason) => left_out.entry(reason).or_default().push(test.title),
            None => runnable.push(test),
        }
    }
    let count = runnable.len();
    let failed = suite::run(runnable, &conditions);

    for (reason, titles) in &left_out {
        let tests = counted(titles.len(), "test");
        eprintln!("warning: {tests} did not run, {reason}:\n  {}", titles.join("\n  "));
    }
    if !args.full {
        eprintln!("Slow sweeps ran on a sample; `--full` runs them whole.");
    }
    for title in &failed {
        eprintln!("failed: {title}");
    }
    let skipped: usize = left_out.values().map(Vec::len).sum();
    let passed = count - failed.len();
    println!("{passed} passed, {} failed, {skipped} skipped", failed.len());
    Ok(failed.is_empty() && passed > 0)
}

fn missing_programs(is_full: bool) -> Vec<&'static Program> {
    let for_full = if is_full { FOR_FULL_TESTS } else { &[] };
    FOR_JOBS
        .iter()
        .chain(FOR_TESTS)
        .chain(for_full)
        .filter(|program| program.find().is_none())
        .collect()
}

/// Why a need is not met here, if it is not.
fn lack(word: &str, need: Need, conditions: &Conditions, missing: &[&Program]) -> Option<String> {
    match need {
        Need::Corpus => conditions.corpus.is_none().then(|| format!("as {CORPUS} is not set")),
        Need::Hipblaslt => conditions.hipblaslt.is_none().then(|| {
            let variable = hipblaslt::VARIABLE;
            format!(
                "as hipBLASLt's kernels are missing (`--install` downloads them, or set {variable})"
            )
        }),
        Need::Tensile => conditions.tensile.is_none().then(|| format!("as {TENSILE} is not set")),
        Need::Full => (!conditions.is_full).then(|| "as only `--full` has time for it".to_owned()),
        Need::NoGpu => Path::new("/dev/kfd").exists().then(|| "as there is a GPU".to_owned()),
        Need::Root => {
            let unshared = Command::new("unshare")
                .args(["--net", "--uts", "--pid", "--fork", "true"])
                .output();
            let may = unshared.is_ok_and(|output| output.status.success());
            (!may).then(|| "as only root may make a network namespace".to_owned())
        }
        Need::Programs(names) => {
            let lacking = missing.iter().copied().filter(|need| names.contains(&need.name));
            let packages = packages_for(lacking);
            (!packages.is_empty()).then(|| {
                format!("as {word} is missing (`--install` gets Debian's {})", listed(packages))
            })
        }
    }
}

fn install(shell: &Shell, packages: &[&str]) -> Result<()> {
    let as_root = if cmd!(shell, "id -u").read()? == "0" { "env" } else { "sudo" };
    let apt = ["DEBIAN_FRONTEND=noninteractive", "apt-get", "--quiet", "--yes"];
    cmd!(shell, "{as_root} {apt...} update").run()?;
    Ok(cmd!(shell, "{as_root} {apt...} install --no-install-recommends {packages...}").run()?)
}
