//! `inspect extract`: code objects as files of their own.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context as _, Result};
use rocsmith_amdgpu::container::Found;
use rocsmith_amdgpu::deadline::Deadline;
use rocsmith_system::atomic::Staged;
use rocsmith_system::backup::Backup;
use serde_json::json;

use super::shared::{SelectionArgs, conclude};
use crate::context::{Context, Format};
use crate::output;

/// Write the code objects of a bundle, library or archive to a folder
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  rocsmith inspect extract librocrand.so --target gfx90a --output objects"
)]
pub struct Args {
    /// A file or a folder
    path: PathBuf,
    /// The folder to write to
    #[arg(long, short, visible_alias = "output-dir", value_name = "DIR")]
    output: PathBuf,
    #[command(flatten)]
    selection: SelectionArgs,
    /// List the files, and write none
    #[arg(long)]
    dry_run: bool,
}

pub fn run(context: &Context, args: &Args) -> Result<ExitCode> {
    let format = context.format(&[])?;
    let cannot_write = || format!("cannot write in {}", args.output.display());
    // Staged under hidden names, since a compressed bundle is known to be whole only at its end.
    let stage = |found: Found| {
        let write = || Staged::new(&args.output, found.bytes, None);
        let staged = (!args.dry_run).then(write).transpose().with_context(cannot_write)?;
        Ok((stem(&args.path, &found), found.object.target, staged))
    };
    let (objects, omissions) =
        args.selection.survey(None, Deadline::after(0)).collect(&args.path, &stage);
    let mut backup = Backup::of(&args.output);
    let (mut taken, mut written) = (HashSet::new(), Vec::new());
    for (stem, target, staged) in objects {
        let mut names = std::iter::once(format!("{stem}.co"))
            .chain((2..).map(|copy| format!("{stem}.{copy}.co")));
        let path =
            args.output.join(names.find(|name| taken.insert(name.clone())).unwrap_or_default());
        match staged {
            Some(staged) if path.symlink_metadata().is_err() => {
                staged.put(&path).with_context(cannot_write)?
            }
            Some(staged) => backup.replace(&path, std::fs::read(staged.path())?)?,
            None => {}
        }
        written.push((path.to_string_lossy().into_owned(), target));
    }
    backup.mention();
    match format {
        Format::Json => output::json(
            &json!({ "objects": written.iter().map(|(path, target)| json!({ "path": path, "target": target })).collect::<Vec<_>>() }),
        )?,
        _ => written.iter().try_for_each(|(path, _)| output::print(path))?,
    }
    Ok(conclude(&omissions))
}

/// Such as `libfoo.so.bundle1.gfx90a_xnack-`. No name from the input can leave the folder.
fn stem(root: &Path, found: &Found) -> String {
    let inside = found.path.strip_prefix(root).ok().filter(|inside| !inside.as_os_str().is_empty());
    let file = inside
        .map_or(found.path.file_name().unwrap_or_default(), Path::as_os_str)
        .to_string_lossy();
    let parts: Vec<&str> =
        [Some(&*file), found.member, Some(&found.object.target)].into_iter().flatten().collect();
    let stem =
        parts.join(".").replace(|c: char| !c.is_ascii_alphanumeric() && !".+-".contains(c), "_");
    stem[stem.len().saturating_sub(200)..].to_owned()
}
