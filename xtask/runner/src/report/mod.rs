//! Results or logic files as one HTML page that needs nothing else.

mod chart;
mod section;
mod study;

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use askama::Template;
use rayon::prelude::*;
use rocsmith_system::walk;

use self::section::Section;
use self::study::Study;
use crate::data::{self, Data};
use crate::disk;

#[derive(Template)]
#[template(path = "reports/bench.html")]
struct Page {
    /// Each origin of times, and whether it is a GPU.
    origins: Vec<(String, bool)>,
    sections: Vec<Section>,
}

/// The page for these results or logic files, and the number of groups in it.
pub fn render(paths: &[PathBuf]) -> Result<(String, usize)> {
    let mut studies = Vec::new();
    for path in paths {
        studies.extend(read(path)?);
    }
    let mut origins: Vec<_> =
        studies.iter().map(|study| (study.origin.clone(), study.is_gpu)).collect();
    origins.sort();
    origins.dedup();
    let page = Page { origins, sections: studies.iter().map(Section::of).collect() };
    Ok((page.render()?, studies.len()))
}

fn read(path: &Path) -> Result<Vec<Study>> {
    if !path.is_dir() {
        let is_table = path.extension() == Some("csv".as_ref());
        return Ok(vec![if is_table {
            Study::of_results(Data::read(path)?)
        } else {
            Study::of_logic(path)?
        }]);
    }
    if path.join(data::FOLDER).is_dir() || !disk::list(path, &["csv"])?.is_empty() {
        return Ok(Data::read_all(path)?.into_iter().map(Study::of_results).collect());
    }
    let is_unfinished = path.join("1_BenchmarkProblems").exists();
    let files = if is_unfinished { Vec::new() } else { walk::files_with(path, &["yaml", "yml"])? };
    ensure!(!files.is_empty(), "{} has neither results nor library-logic files", path.display());
    files.par_iter().map(|file| Study::of_logic(file)).collect()
}
