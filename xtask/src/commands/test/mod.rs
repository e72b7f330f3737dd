//! `test`: the whole test suite, with the programs that it needs.

mod needs;
mod suite;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context as _, Result, ensure};
use rocsmith_codegen::text::{counted, listed};
use xshell::{Shell, cmd};

use self::needs::Need;
use self::suite::{CORPUS, Conditions};
use crate::context::Context;
use crate::output;
use crate::programs::{FOR_JOBS, FOR_TESTS, Program, packages_for};

/// Run all of rocsmith's tests (in its checkout only)
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cargo xtask test --install")]
pub struct Args {
    /// First install the missing programs from Debian's packages
    #[arg(long)]
    install: bool,
    /// Sweep the whole corpus where the default is a sample, and test installing rocsmith
    #[arg(long)]
    full: bool,
    /// Run only the tests whose names contain this
    filter: Option<String>,
}

pub fn run(context: &Context, args: &Args) -> Result<ExitCode> {
    context.format(&[])?;
    let (checkout, corpus) = (checkout()?.workspace_root, corpus()?);
    let mut missing = missing_programs();
    if args.install && !missing.is_empty() {
        install(&Shell::new()?, &packages_for(missing.into_iter()))?;
        missing = missing_programs();
    }
    let conditions = Conditions { corpus: corpus.as_deref(), is_full: args.full };

    let mut tests = suite::discover(checkout.as_ref())?;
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
        output::warning(format_args!("{tests} did not run, {reason}:\n  {}", titles.join("\n  ")));
    }
    if !args.full {
        output::status("Slow sweeps ran on a sample; `--full` runs them whole.");
    }
    for title in &failed {
        output::status(format_args!("failed: {title}"));
    }
    let skipped: usize = left_out.values().map(Vec::len).sum();
    let passed = count - failed.len();
    output::print(format_args!("{passed} passed, {} failed, {skipped} skipped", failed.len()))?;
    Ok(output::exit_code(failed.is_empty() && passed > 0))
}

fn missing_programs() -> Vec<&'static Program> {
    FOR_JOBS.iter().chain(FOR_TESTS).filter(|program| program.find().is_none()).collect()
}

/// Why a need is not met here, if it is not.
fn lack(word: &str, need: Need, conditions: &Conditions, missing: &[&Program]) -> Option<String> {
    match need {
        Need::Corpus => conditions.corpus.is_none().then(|| format!("as {CORPUS} is not set")),
        Need::Full => (!conditions.is_full).then(|| "as only `--full` has time for it".to_owned()),
        Need::NoGpu => Path::new("/dev/kfd").exists().then(|| "as there is a GPU".to_owned()),
        Need::Programs(names) => {
            let lacking = missing.iter().copied().filter(|it| names.contains(&it.name));
            let packages = packages_for(lacking);
            (!packages.is_empty()).then(|| {
                format!("as {word} is missing (`--install` gets Debian's {})", listed(packages))
            })
        }
    }
}

/// The rocsmith workspace around the current folder.
pub fn checkout() -> Result<cargo_metadata::Metadata> {
    let metadata = cargo_metadata::MetadataCommand::new().no_deps().exec().ok();
    metadata
        .filter(|metadata| {
            metadata.packages.iter().any(|package| package.name == "rocsmith-generated")
        })
        .context("this command is for rocsmith's own checkout; run it there as `cargo xtask`")
}

/// The folder of upstream's real files that `ROCSMITH_CORPUS` names.
pub fn corpus() -> Result<Option<PathBuf>> {
    let Some(path) = std::env::var_os(CORPUS).filter(|path| !path.is_empty()) else {
        return Ok(None);
    };
    let path = std::path::absolute(path)?;
    ensure!(path.is_dir(), "ROCSMITH_CORPUS names {}, which is not a folder", path.display());
    Ok(Some(path))
}

fn install(shell: &Shell, packages: &[&str]) -> Result<()> {
    let as_root = if cmd!(shell, "id -u").read()? == "0" { "env" } else { "sudo" };
    let apt = ["DEBIAN_FRONTEND=noninteractive", "apt-get", "--quiet", "--yes"];
    cmd!(shell, "{as_root} {apt...} update").run()?;
    Ok(cmd!(shell, "{as_root} {apt...} install --no-install-recommends {packages...}").run()?)
}
