//! Opening a workload's CSV files, which later profilers compress.

use std::collections::BTreeSet;
use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};
use flate2::read::MultiGzDecoder;
use rocsmith_base::sheet::Sheet;

pub const ID: &str = "Dispatch_ID";
pub const KERNEL: &str = "Kernel_Name";
pub(crate) const START: &str = "Start_Timestamp";
pub const END: &str = "End_Timestamp";

const CURE: &str = "name the folder that `rocprof-compute profile` wrote";

/// Opens a file whose header has one of the `landmarks`.
pub fn open(path: &Path, landmarks: &[&str]) -> Result<Sheet<'static>> {
    ensure!(path.is_file(), "{} is missing; {CURE}", path.display());
    let file = File::open(path).with_context(|| format!("cannot read {}", path.display()))?;
    Ok(if path.extension() == Some("gz".as_ref()) {
        Sheet::open(path, MultiGzDecoder::new(file), landmarks)?
    } else {
        Sheet::open(path, file, landmarks)?
    })
}

/// Opens a file of counter readings.
pub(crate) fn open_counters(path: &Path) -> Result<Sheet<'static>> {
    open(path, &[ID, KERNEL, START, "BeginNs", "Grid_Size", "SQ_WAVES", "SQ_ACCUM_PREV_HIRES"])
}

/// The joined file, or else the file of each pass.
pub(crate) fn counter_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = std::fs::read_dir(folder)
        .with_context(|| format!("cannot read {}; {CURE}", folder.display()))?;
    let names: BTreeSet<String> =
        entries.flatten().filter_map(|entry| entry.file_name().into_string().ok()).collect();
    let starting = |start: &str| -> Vec<PathBuf> {
        let is_csv = |name: &str| name.ends_with(".csv") || name.ends_with(".csv.gz");
        let matches = names.iter().filter(|name| name.starts_with(start) && is_csv(name));
        matches.map(|name| folder.join(name)).collect()
    };
    let joined = starting("pmc_perf.csv").into_iter().next();
    let files = joined.map_or_else(|| starting("results_"), |path| vec![path]);
    ensure!(!files.is_empty(), "{} has no pmc_perf.csv or results_*.csv; {CURE}", folder.display());
    Ok(files)
}

/// What a reader should be told of a file that has been read to its end.
pub(crate) fn doubt_about_ending(sheet: &Sheet) -> Option<String> {
    let path = sheet.path().display();
    sheet.stops_inside_a_line().then(|| {
        format!("the last line of {path} has no ending, so its last number may be cut short")
    })
}
