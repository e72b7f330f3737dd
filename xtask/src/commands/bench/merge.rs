//! `bench merge`: a tuning run's logic files, merged into a library's.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, bail, ensure};
use rocsmith_base::text::counted;
use rocsmith_tuning::logic::merge::{Merged, Offer, Options, Summary, merge, require_same_origin};
use rocsmith_tuning::logic::{LogicFile, MAX_BYTES, Origin};
use serde::Serialize;
use serde_json::json;

use super::logic_files::{below, read};
use crate::context::{Context, Format};
use crate::output;
use crate::transaction::{Consent, Destination};

const COPIES_NAMED: usize = 5;

/// Merge tuned sizes into a library's logic files, as TensileLite's merge.py does
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  rocsmith bench merge Equality out/3_LibraryLogic --output Equality"
)]
pub struct Args {
    /// The library's logic files
    base_dir: PathBuf,
    /// The files to merge into those of the same names
    new_dir: PathBuf,
    /// Where to write the merged files, which may be BASE_DIR
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// Whether a new winner replaces one recorded as faster [default: true, except for arcturus]
    #[arg(
        long,
        alias = "force_merge",
        value_name = "BOOL",
        num_args = 0..=1,
        default_missing_value = "true",
        ignore_case = true,
        hide_possible_values = true,
        value_parser = ["true", "false", "1", "0", "none"]
    )]
    force_merge: Option<String>,
    /// Keep the leading dimensions of sizes
    #[arg(long, alias = "notrim")]
    no_trim: bool,
    /// Let a size have one winner with a matrix instruction and one without
    #[arg(long, alias = "add_solution_tags")]
    add_solution_tags: bool,
    /// Store 0 for the speeds that are merged in
    #[arg(long, alias = "no_eff")]
    no_eff: bool,
    /// 0 prints only the files written, 1 each file's counts, and 2 each size too
    #[arg(short, long, value_name = "N", default_value_t = 1)]
    verbosity: u8,
    /// The same as `--verbosity 2`
    // It takes the place of the global flag, as `-v` is merge.py's here.
    #[arg(long)]
    verbose: bool,
    #[command(flatten)]
    consent: Consent,
}

#[derive(Serialize)]
struct FileReport {
    file: PathBuf,
    /// Whether the base has no such file, so that it is taken whole.
    copied: bool,
    #[serde(flatten)]
    summary: Option<Summary>,
}

impl Args {
    fn options(&self) -> Options {
        let force = self.force_merge.as_deref().map(str::to_lowercase);
        Options {
            force: force.filter(|word| word != "none").map(|word| word == "true" || word == "1"),
            keeps_leading_dimensions: self.no_trim,
            separates_instructions: self.add_solution_tags,
            drops_speeds: self.no_eff,
        }
    }
}

pub fn run(context: &Context, args: &Args) -> Result<ExitCode> {
    let format = context.format(&[])?;
    let is_missing = |folder: &&Path| !folder.exists();
    let missing: Vec<&Path> = args.output.ancestors().take_while(is_missing).collect();
    let result = merge_folders(args, format);
    if result.is_err() {
        for folder in missing {
            // It was made to hold the lock. This fails, as it should, unless it is still empty.
            let _ = std::fs::remove_dir(folder);
        }
    }
    result.map(|()| ExitCode::SUCCESS)
}

fn merge_folders(args: &Args, format: Format) -> Result<()> {
    let (in_base, in_new) =
        (inputs(&args.base_dir, &args.output)?, inputs(&args.new_dir, &args.output)?);
    ensure!(!in_new.is_empty(), "{} has no .yaml files; check the path", args.new_dir.display());
    let mut destination = Destination::open(&args.output, args.consent)?;
    let (mut reports, mut warnings) = (Vec::new(), Vec::new());
    let verbosity = match format {
        Format::Json => 0,
        _ if args.verbose => 2,
        _ => args.verbosity,
    };
    let mut lines = Vec::new();
    for file in in_new {
        let new = read(&args.new_dir.join(&file))?;
        let base = args.base_dir.join(&file);
        let (text, summary) = if base.exists() {
            let merged = merge(&read(&base)?, &new, args.options())?;
            lines.extend(describe(&file, &merged, verbosity));
            warnings.extend(merged.warnings);
            (merged.text, Some(merged.summary))
        } else {
            require_fit(&file, &new, &args.base_dir, &in_base)?;
            (new.source().text().to_owned(), None)
        };
        destination.write_large(&file, text, MAX_BYTES)?;
        reports.push(FileReport { file, copied: summary.is_none(), summary });
    }

    lines.extend(describe_copies(&reports, verbosity));

    let outcome = destination.deliver(format)?;
    if format == Format::Json {
        let mut report = json!(outcome);
        report["files"] = json!(reports);
        report["diagnostics"] = json!(warnings);
        return Ok(output::json(&report)?);
    }
    output::diagnostics(&warnings);
    for report in
        reports.iter().filter(|report| report.summary.is_some_and(|summary| summary.reformatted))
    {
        let file = report.file.display();
        output::warning(format_args!(
            "{file} is laid out afresh, as it could not be edited in place"
        ));
    }
    for line in lines {
        output::print(line)?;
    }
    outcome.report(format)
}

/// A folder's logic files, less those of an output folder within it.
fn inputs(folder: &Path, output: &Path) -> Result<Vec<PathBuf>> {
    let mut files = below(folder)?;
    if let (Ok(folder), Ok(output)) = (folder.canonicalize(), output.canonicalize())
        && let Ok(within) = output.strip_prefix(&folder)
        && output != folder
    {
        files.retain(|file| !file.starts_with(within));
    }
    Ok(files)
}

/// Fails if a file that has no partner should not join the base's files.
fn require_fit(file: &Path, new: &LogicFile, base_dir: &Path, in_base: &[PathBuf]) -> Result<()> {
    let is_deeper = |path: &&PathBuf| path.ends_with(file);
    if let Some(deeper) = in_base.iter().find(is_deeper) {
        bail!(
            "{} has no {}, though it has {}; as BASE_DIR, name the folder that holds the file",
            base_dir.display(),
            file.display(),
            deeper.display()
        );
    }
    if new.origin() != Origin::TENSILE {
        for path in in_base {
            require_same_origin(&read(&base_dir.join(path))?, new)?;
        }
    }
    Ok(())
}

fn describe(file: &Path, merged: &Merged, verbosity: u8) -> Vec<String> {
    let Summary { sizes_replaced, sizes_kept, solutions_removed, .. } = merged.summary;
    let mut lines = Vec::new();
    if verbosity > 0 {
        lines.push(format!(
            "{}: {} added, {sizes_replaced} replaced, {sizes_kept} kept; {} added, {solutions_removed} removed",
            file.display(),
            counted(merged.summary.sizes_added, "size"),
            counted(merged.summary.solutions_added, "solution"),
        ));
    }
    if verbosity > 1 {
        lines.extend(merged.offers.iter().map(describe_offer));
    }
    lines
}

fn describe_copies(reports: &[FileReport], verbosity: u8) -> Vec<String> {
    let copies: Vec<_> = reports.iter().filter(|report| report.copied).collect();
    let line = |copy: &&FileReport| {
        format!("{}: copied, as the base has no such file", copy.file.display())
    };
    match verbosity {
        0 => Vec::new(),
        1 if copies.len() > COPIES_NAMED => {
            vec![format!("{} files copied, as the base has none of their names", copies.len())]
        }
        _ => copies.iter().map(line).collect(),
    }
}

fn describe_offer(offer: &Offer) -> String {
    let Offer { size, new_speed, .. } = offer;
    match offer.old_speed {
        None => format!("  {size:?} added at {new_speed}"),
        Some(old) if offer.is_taken => format!("  {size:?} replaced: {old} -> {new_speed}"),
        Some(old) => format!("  {size:?} kept, as {new_speed} does not beat {old}"),
    }
}
