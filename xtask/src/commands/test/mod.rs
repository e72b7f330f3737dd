//! `test`: the whole test suite, with the programs that it needs.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context as _, Result, bail, ensure};
use xshell::{Shell, cmd};

use crate::context::Context;
use crate::output;
use crate::programs::{FOR_JOBS, FOR_TESTS, packages_for};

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
    let shell = Shell::new()?;
    shell.change_dir(checkout()?.workspace_root);

    let missing = packages_for(FOR_JOBS.iter().chain(FOR_TESTS).filter(|it| it.find().is_none()));
    match (&missing[..], args.install) {
        ([], _) => {}
        (_, true) => install(&shell, &missing)?,
        (_, false) => {
            bail!("the tests need {}; add `--install` to get them from Debian", missing.join(", "))
        }
    }

    let corpus = corpus()?;
    let left_out = [corpus.is_none().then_some("corpus"), (!args.full).then_some("full_installs")];
    let skip = left_out.into_iter().flatten().flat_map(|name| ["--skip", name]);
    if let Some(corpus) = &corpus {
        shell.set_var("ROCSMITH_CORPUS", corpus);
    }
    if args.full {
        shell.set_var("ROCSMITH_FULL", "1");
    }
    let filter = &args.filter;
    let result = cmd!(
        shell,
        "cargo test --workspace --no-fail-fast -- --include-ignored {skip...} {filter...}"
    )
    .run();
    if corpus.is_none() {
        output::warning("the corpus tests did not run, because ROCSMITH_CORPUS is not set");
    }
    if !args.full {
        output::status(
            "Slow sweeps ran on a sample, and installing was not tested; `--full` does both.",
        );
    }
    Ok(output::exit_code(result.is_ok()))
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
    let Some(path) = std::env::var_os("ROCSMITH_CORPUS").filter(|path| !path.is_empty()) else {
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
