//! `init`: a new project, or settings for an existing tree.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, bail, ensure};
use rocsmith_base::text::listed;
use rocsmith_project::project::{Project, SETTINGS_FILES, SETTINGS_VERSION};
use rust_embed::Embed;
use walkdir::WalkDir;

use crate::context::{Context, Format};
use crate::output;
use crate::transaction::{Consent, Destination};

// A debug build reads these folders from the checkout, so editing a config does not recompile it.
#[derive(Embed)]
#[folder = "configs"]
#[prefix = "configs/"]
struct Configs;

#[derive(Embed)]
#[folder = "schemas"]
#[prefix = "schemas/"]
struct Schemas;

/// Write the starter project or, in a rocprofiler-compute or hipDNN tree, only rocsmith.toml
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rocsmith init my-project")]
pub struct Args {
    /// A new folder, or the root of a tree
    #[arg(default_value = ".")]
    dir: PathBuf,
    #[command(flatten)]
    consent: Consent,
}

pub fn run(context: &Context, args: &Args) -> Result<ExitCode> {
    let (format, folder) = (context.format(&[])?, &args.dir);
    ensure!(
        !SETTINGS_FILES.iter().any(|file| folder.join(file).exists()),
        "{} already has a rocsmith.toml; `rocsmith workflow` is the next step there",
        folder.display()
    );
    let files = if Project::open(folder).is_ok() {
        vec![(SETTINGS_FILES[0].into(), settings())]
    } else if let Some(tree) = tree_nearby(folder) {
        bail!("{} is a project; name that, or an empty folder for the starter", tree.display())
    } else {
        starter(folder)?
    };
    let mut destination = Destination::open(folder, args.consent)?;
    for (path, text) in files {
        destination.files.write(path, text);
    }
    let outcome = destination.deliver(format)?;
    outcome.report(format)?;
    if outcome.applied && format == Format::Human {
        let folder = folder.to_string_lossy();
        output::status(format_args!(
            "Next: rocsmith --root {} workflow",
            shlex::try_quote(&folder)?
        ));
    }
    Ok(ExitCode::SUCCESS)
}

/// The project that was probably meant, when a folder in use lies inside one or just above it.
fn tree_nearby(folder: &Path) -> Option<PathBuf> {
    folder.read_dir().ok()?.next()?.ok()?;
    let below = WalkDir::new(folder).min_depth(1).max_depth(2).sort_by_file_name();
    let mut below = below.into_iter().flatten().map(|entry| entry.into_path());
    let above = Project::find(&folder.canonicalize().ok()?).ok();
    above.or_else(|| below.find(|path| Project::open(path).is_ok()))
}

fn settings() -> String {
    format!(
        "# Upstream's paths are the defaults. `rocsmith schema project` describes every setting.\nversion = {SETTINGS_VERSION}\n"
    )
}

fn starter(folder: &Path) -> Result<Vec<(PathBuf, String)>> {
    let mut files = Vec::new();
    for name in Configs::iter().chain(Schemas::iter()) {
        let file = Configs::get(&name).or_else(|| Schemas::get(&name));
        files.extend(
            file.map(|file| {
                (PathBuf::from(&*name), String::from_utf8_lossy(&file.data).into_owned())
            }),
        );
    }
    ensure!(
        !files.is_empty(),
        "this debug build reads the starter project from its source folder, which is gone; install a release build"
    );
    let taken: Vec<_> =
        files.iter().map(|(path, _)| folder.join(path)).filter(|path| path.exists()).collect();
    ensure!(
        taken.is_empty(),
        "the starter project would overwrite {}; choose another folder",
        listed(taken.iter().map(|path| path.display()))
    );
    if !folder.join(".gitignore").exists() {
        files.push((".gitignore".into(), "/out\n/.backups\n".to_owned()));
    }
    Ok(files)
}
