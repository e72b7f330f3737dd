//! Results or logic files as one HTML page that needs nothing else.

mod analysis;
mod chart;
mod section;

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use askama::Template;
use rayon::prelude::*;
use rocsmith_system::walk;

use self::analysis::Analysis;
use self::section::Section;
use crate::data::Data;
use crate::{disk, out_dir};

#[derive(Template)]
#[template(path = "reports/bench.html")]
struct Page {
    /// Each origin of times, and whether it is a GPU.
    origins: Vec<(String, bool)>,
    sections: Vec<Section>,
}

/// The page for these results or logic files, and the number of groups in it.
pub fn render(paths: &[PathBuf]) -> Result<(String, usize)> {
    let mut analyses = Vec::new();
    for path in paths {
        analyses.extend(read(path)?);
    }
    let mut origins: Vec<_> =
        analyses.iter().map(|analysis| (analysis.origin.clone(), analysis.is_gpu)).collect();
    origins.sort();
    origins.dedup();
    let page = Page { origins, sections: analyses.iter().map(Section::of).collect() };
    Ok((page.render()?, analyses.len()))
}

fn read(path: &Path) -> Result<Vec<Analysis>> {
    if !path.is_dir() {
        let is_table = path.extension() == Some("csv".as_ref());
        return Ok(vec![if is_table {
            Analysis::of_results(Data::read(path)?)
        } else {
            Analysis::of_logic(path)?
        }]);
    }
    if path.join(out_dir::DATA).is_dir() || !disk::list(path, &["csv"])?.is_empty() {
        return Ok(Data::read_all(path)?.into_iter().map(Analysis::of_results).collect());
    }
    let is_unfinished = out_dir::is_of_run(path);
    let files = if is_unfinished { Vec::new() } else { walk::files_with(path, &["yaml", "yml"])? };
    ensure!(!files.is_empty(), "{} has neither results nor library-logic files", path.display());
    files.par_iter().map(|file| Analysis::of_logic(file)).collect()
}
