//! `bench check` against PyYAML's C loader, and `bench merge` against merge.py, on real logic files.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context as _, Result};
use rocsmith_system::programs::python_with;
use rocsmith_system::{atomic, walk};

use super::figure::Figure;
use super::measure;
use super::workbench::Workbench;
use crate::checkout::{TENSILE, folder_in, tensile};

/// The variable that names a folder of upstream's logic files.
const LOGIC: &str = "ROCSMITH_LOGIC";
/// The references take minutes on all of upstream's files, so they get a sample of about this size.
const CHECKED_BYTES: u64 = 12 << 20;
const MERGED_BYTES: u64 = 1 << 20;
const LOAD: &str = "import pathlib, sys, yaml
for file in pathlib.Path(sys.argv[1]).iterdir(): yaml.load(file.read_bytes(), yaml.CSafeLoader)";
const COMPARE: &str = "import pathlib, sys, yaml
load = lambda folder: {f.name: yaml.load(f.read_bytes(), yaml.CSafeLoader) for f in pathlib.Path(folder).iterdir()}
sys.exit(load(sys.argv[1]) != load(sys.argv[2]))";

pub fn figures(workbench: &Workbench) -> Result<Vec<Figure>> {
    let python = python_with("yaml")
        .context("the reference needs PyYAML; on Debian, install python3-yaml")?;
    let folder = match folder_in(LOGIC)? {
        Some(folder) => folder,
        None => copies_of_corpus(workbench)?,
    };
    let files = walk::files_with(&folder, &["yaml"])?;
    let mut figures =
        vec![checking(workbench, &python, &files)?, merging(workbench, &python, &files)?];
    figures.extend(memory(workbench, &folder, &files)?);
    Ok(figures)
}

fn copies_of_corpus(workbench: &Workbench) -> Result<PathBuf> {
    eprintln!("{LOGIC} names no folder of real logic files, so copies of the corpus's stand in");
    let folder = workbench.scratch.join("copies");
    for copy in 0..150 {
        walk::copy(&workbench.corpus.join("tensile/logic"), &folder.join(copy.to_string()))?;
    }
    Ok(folder)
}

fn size(file: &Path) -> u64 {
    file.metadata().map_or(0, |metadata| metadata.len())
}

/// Evenly spaced files, each with a name of its own and its text.
fn sample(files: &[PathBuf], bytes: u64) -> Result<Vec<(String, String)>> {
    let step = files.iter().map(|file| size(file)).sum::<u64>().div_ceil(bytes).max(1);
    let read = |(number, file)| Ok((format!("{number}.yaml"), fs::read_to_string(file)?));
    files.iter().step_by(step as usize).enumerate().map(read).collect()
}

fn described(sample: &[(String, String)]) -> String {
    let bytes: usize = sample.iter().map(|(_, text)| text.len()).sum();
    format!("{} files of {:.1} MB", sample.len(), bytes as f64 / 1e6)
}

fn checking(workbench: &Workbench, python: &Path, files: &[PathBuf]) -> Result<Figure> {
    let (sample, folder) = (sample(files, CHECKED_BYTES)?, workbench.scratch.join("checked"));
    for (name, text) in &sample {
        atomic::write(&folder.join(name), text)?;
    }
    Ok(Figure::speedup(
        &format!("bench check on {}, against PyYAML's C loader", described(&sample)),
        measure(workbench.rocsmith().args(["bench", "check"]).arg(&folder), 5)?,
        measure(Command::new(python).args(["-c", LOAD]).arg(&folder), 1)?,
        15.0,
    ))
}

/// Each file is merged with a copy in which every solution is another, which is the most work.
fn merging(workbench: &Workbench, python: &Path, files: &[PathBuf]) -> Result<Figure> {
    let Some(tensile) = tensile()? else {
        return Ok(Figure {
            what: "bench merge, against merge.py".to_owned(),
            measured: format!("nothing, as {TENSILE} is not set"),
            target: "at least 15x".to_owned(),
            met: false,
        });
    };
    // merge.py reads only the list form, and only with sizes.
    let is_mergeable = |file: &&PathBuf| {
        fs::read_to_string(file)
            .is_ok_and(|text| text.starts_with("- ") && text.contains("\n- - - ["))
    };
    let sample =
        sample(&files.iter().filter(is_mergeable).cloned().collect::<Vec<_>>(), MERGED_BYTES)?;
    let [base, new, ours, theirs] =
        ["base", "new", "ours", "theirs"].map(|name| workbench.scratch.join(name));
    for (name, text) in &sample {
        atomic::write(&base.join(name), text)?;
        atomic::write(&new.join(name), text.replace(" DepthU: ", " DepthU: 1"))?;
    }
    let mut merge = workbench.rocsmith();
    let cost = measure(merge.args(["bench", "merge"]).args([&base, &new]).arg("-o").arg(&ours), 1)?;
    let mut merge_py = Command::new(python);
    merge_py.arg(tensile.join("Tensile/Utilities/merge.py")).args([&base, &new, &theirs]);
    let reference = measure(&mut merge_py, 1)?;
    measure(Command::new(python).args(["-c", COMPARE]).args([&ours, &theirs]), 1)
        .context("bench merge and merge.py give different data")?;
    let what = format!("bench merge on {}, against merge.py", described(&sample));
    Ok(Figure::speedup(&what, cost, reference, 15.0))
}

/// The peak for the whole folder, against that for its largest file alone.
fn memory(workbench: &Workbench, folder: &Path, files: &[PathBuf]) -> Result<[Figure; 2]> {
    let largest = files.iter().max_by_key(|file| size(file)).context("there are no logic files")?;
    let alone = workbench.scratch.join("largest");
    walk::copy(largest, &alone.join("largest.yaml"))?;
    let check =
        |folder: &Path| measure(workbench.rocsmith().args(["bench", "check"]).arg(folder), 1);
    let merge = |folder: &Path| {
        let output = tempfile::tempdir_in(&workbench.scratch)?;
        let mut merge = workbench.rocsmith();
        measure(
            merge.args(["bench", "merge"]).args([folder, folder]).arg("-o").arg(output.path()),
            1,
        )
    };
    let costs =
        [("check", check(&alone)?, check(folder)?), ("merge", merge(&alone)?, merge(folder)?)];
    Ok(costs.map(|(command, one, all)| {
        let what = format!(
            "bench {command} on all {} files ({:.1?}); twice the largest's own is the limit",
            files.len(),
            all.wall
        );
        Figure::memory(&what, all, 2.0 * one.peak_mib())
    }))
}
