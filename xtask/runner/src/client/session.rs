//! One parameter file's run, and the files of results that it writes.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use rocsmith_base::digest::sha256;
use rocsmith_system::atomic;
use rocsmith_system::backup::Backup;

use super::dealer::Dealer;
use super::ini::{self, Ini, Parameters, Paths};
use super::results::{self, Cell, Measured, Results, Row, Verdict};
use super::{Client, Options, Origin, remarks, table};
use crate::key::Key as _;
use crate::library::{Library, Solution};
use crate::{disk, key};

/// A parameter file with its library, ready to run.
pub struct Session {
    file: PathBuf,
    pub parameters: Parameters,
    pub library: Library,
    pub rows: Vec<Row>,
    fingerprint: String,
}

impl Session {
    pub fn open(file: &Path) -> Result<Self> {
        let source = disk::read_text(file)?;
        let ini = Ini::parse(&source)?;
        let library = Library::read(&ini.library()?)?;
        let parameters = ini.parameters(&library.problem_type)?;
        let rows = Row::all(&library.problem_type, &parameters.trial);
        let mut settings = parameters.trial.spell();
        // Only where it is set, so that the results that were kept without it keep their names.
        if parameters.skip_ratio > 0.0 {
            settings += &parameters.skip_ratio.spell();
        }
        let fingerprint = sha256(settings);
        Ok(Self { file: file.to_owned(), parameters, library, rows, fingerprint })
    }

    pub(super) fn file(&self) -> &Path {
        &self.file
    }

    /// The library's folder.
    pub fn home(&self) -> &Path {
        disk::folder_of(&self.parameters.paths.library)
    }

    /// GPU times are dear, and a run on a machine with no GPU falls back to the host unasked.
    fn protect_gpu_results(&self, client: &Client) -> Result<()> {
        let paths = &self.parameters.paths;
        // Results that have no copy are a trial's, and replace nothing.
        let Some(copy) = paths.results_copy.as_ref() else { return Ok(()) };
        for path in
            [copy, &other_copy(copy), &paths.results].into_iter().filter(|path| path.exists())
        {
            let details = path.with_extension("json");
            // We write the details before the CSV, so a CSV that has none is Tensile's.
            if path == copy && path.extension() == Some("csv".as_ref()) && !details.exists() {
                bail!(
                    "{} was not written by rocsmith, and this run would replace it; use another output folder, or move the file away",
                    std::fs::canonicalize(path)?.display()
                );
            }
            let earlier = details.exists().then(|| Results::read(&details)).transpose();
            let earlier = earlier.map_err(|why| {
                why.with_note(
                    "this run would replace it; use another output folder, or move it away",
                )
            })?;
            if client.origin != Origin::Hip
                && earlier.is_some_and(|earlier| earlier.client == Origin::Hip)
            {
                bail!(
                    "{} has times from a GPU, which a run without one would replace; \
                     use another output folder, or move the file away",
                    std::fs::canonicalize(path)?.display()
                );
            }
        }
        Ok(())
    }

    pub fn measure(&self, client: &Client, options: &Options) -> Result<Results> {
        self.protect_gpu_results(client)?;
        let mut results = Results {
            version: results::FORMAT,
            client: client.origin,
            device: client.device.clone(),
            compute_units: client.compute_units,
            target: self.library.target.clone(),
            rows: self.rows.clone(),
            solutions: Vec::new(),
            dropped: self.library.dropped.clone(),
            rejected: self.library.rejected.clone(),
            baseline: Vec::new(),
        };
        if client.origin == Origin::Synthetic {
            let row =
                |(problem, &size)| Row { problem, sizes: vec![size], variant: Default::default() };
            results.rows = self.parameters.trial.sizes.iter().enumerate().map(row).collect();
            let cell = Cell {
                gflops: Some(table::SYNTHETIC_GFLOPS),
                ..Cell::without_time(Verdict::NoCheck, "synthetic")
            };
            let cells = vec![cell; results.rows.len()];
            results.solutions = self
                .library
                .solutions
                .iter()
                .map(|solution| Measured::of(solution, Verdict::NoCheck, cells.clone()))
                .collect();
            return Ok(results);
        }
        results.solutions = Dealer::new(self, client, options).run()?;
        if self.parameters.merges_repeats {
            results.merge_repeats();
        }
        let baseline = results.solutions.split_off(self.library.solutions.len());
        results.set_baseline(&baseline);
        remarks::report(&results);
        // Most of a library's solutions are for other sizes, which is not worth a word.
        let troubled = baseline
            .into_iter()
            .filter(|solution| solution.verdict != Verdict::DidNotSatisfyAsserts);
        remarks::verdicts(&Vec::from_iter(troubled), " in the baseline");
        Ok(results)
    }

    /// The CSV comes last, since it is what marks a group as done.
    pub fn write(&self, results: &Results) -> Result<()> {
        let paths = &self.parameters.paths;
        let csv = table::render(results, &self.library, &self.parameters);
        let details = serde_json::to_string(results)? + "\n";
        let solutions = disk::read(&self.file.with_file_name(ini::SOLUTIONS))?;
        self.back_up_edited_results()?;
        for path in paths.results_copy.iter().chain([&paths.results]) {
            if path.extension() == Some("csv".as_ref()) {
                disk::write(&path.with_extension("yaml"), &solutions)?;
                disk::write(&path.with_extension("json"), &details)?;
            }
            disk::write(path, &csv)?;
        }
        // A copy from before CSVExportWinner changed would be read as a group of its own.
        for copy in
            paths.results_copy.iter().filter(|path| path.extension() == Some("csv".as_ref()))
        {
            let [csv, yaml, json] =
                ["csv", "yaml", "json"].map(|extension| other_copy(copy).with_extension(extension));
            if json.exists() {
                [csv, yaml, json].iter().try_for_each(|path| disk::remove(path))?;
            }
        }
        Ok(())
    }

    /// A run writes its results twice. Where the two differ, someone else has written one of them.
    fn back_up_edited_results(&self) -> Result<()> {
        let Paths { results, results_copy: Some(copy), .. } = &self.parameters.paths else {
            return Ok(());
        };
        let mut backup = Backup::of(disk::folder_of(copy));
        let own = disk::read(results).ok();
        let copies = [copy.clone(), other_copy(copy)];
        let is_copy = |path: &PathBuf| own.as_ref().is_some_and(|own| atomic::holds(path, own));
        // The other copy is removed only if it has details, which show that it is ours.
        let replaced =
            copies.iter().filter(|&path| path == copy || path.with_extension("json").exists());
        for path in replaced.filter(|path| !is_copy(path)) {
            backup.keep(path)?;
        }
        if !copies.iter().any(is_copy) {
            backup.keep(results)?;
        }
        backup.mention();
        Ok(())
    }

    /// Drops the kept results, so that the next run measures afresh.
    pub fn forget(&self, client: &Client) -> Result<()> {
        self.library.entrants().try_for_each(|solution| disk::remove(&self.kept(client, solution)))
    }

    /// The file of a solution's results in the progress folder.
    pub(super) fn kept(&self, client: &Client, solution: &Solution) -> PathBuf {
        let source = match &solution.launch_record {
            // Tensile's solutions may share a kernel, and differ in their records.
            Some(_) => Some(solution.name.clone().into_bytes()),
            None => {
                solution.source.as_ref().and_then(|file| disk::read(&self.home().join(file)).ok())
            }
        };
        let kernel = (&solution.launch, &solution.code_object.sha256, source.map(sha256));
        let key = key::digest(&[&self.fingerprint, &client.origin, &client.device, &kernel]);
        self.parameters.paths.progress.join(format!("{}.json", &key[..32]))
    }
}

/// The name that a copy of the results has under the other value of CSVExportWinner.
fn other_copy(copy: &Path) -> PathBuf {
    let stem = disk::stem(copy);
    let other = stem.strip_suffix("_CSVWinner").map_or(format!("{stem}_CSVWinner"), str::to_owned);
    copy.with_file_name(format!("{other}.csv"))
}
