//! The winner for each size, as 3_LibraryLogic files.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use rocsmith_base::text::{counted, listed};
use rocsmith_base::yaml;
use rocsmith_system::backup::Backup;
use rocsmith_tuning::config::{LibraryType, LogicSettings};
use rocsmith_tuning::logic::{self, BANNER, FORMAT, MARK, POSITIONS};
use rocsmith_tuning::record::Record;
use rocsmith_tuning::types::Dialect;
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use crate::client::Origin;
use crate::client::emulator::compute_units_of;
use crate::data::{Data, Provenance};
use crate::disk;
use crate::out_dir::{DATA, LOGIC};

/// Keys whose values depend on the set that a solution was run in.
const INCIDENTAL: [&str; 3] = ["SolutionIndex", "SolutionNameMin", "KernelNameMin"];

/// Which results may give winners.
#[derive(Clone, Copy)]
pub struct Admission {
    /// Whether host and synthetic times do.
    pub any_times: bool,
    /// The percentage by which a winner must beat the baseline, where that has a time.
    pub min_gain: Option<f64>,
}

/// Writes the logic for the results in `results`, by default beside their folder. Gives its files.
pub fn from_results(
    results: &Path,
    settings: &LogicSettings,
    output: Option<&Path>,
    admission: Admission,
) -> Result<Vec<PathBuf>> {
    let all = admitted(results, admission)?;
    if !admission.any_times
        && let Some(refusal) = refusal(&all)
    {
        bail!(refusal);
    }
    let out_dir = if results.join(DATA).is_dir() { results.to_owned() } else { results.join("..") };
    write(&all, settings, output.unwrap_or(&out_dir.join(LOGIC)), true)
}

/// The stage that a config's LibraryLogic section asks for.
pub(crate) fn after_run(
    out: &Path,
    settings: &LogicSettings,
    redo: bool,
    admission: Admission,
) -> Result<Vec<PathBuf>> {
    let all = admitted(out, admission)?;
    if let Some(refusal) = refusal(&all).filter(|_| !admission.any_times) {
        log::warn!("LibraryLogic is not written: {refusal}");
        return Ok(Vec::new());
    }
    write(&all, settings, &out.join(LOGIC), redo)
}

/// The results in a folder, less the rows whose winners gain too little.
fn admitted(folder: &Path, admission: Admission) -> Result<Vec<Data>> {
    let mut all = Data::read_all(folder)?;
    let Some(least) = admission.min_gain else { return Ok(all) };
    let has_baseline =
        |data: &Data| data.details.as_ref().is_some_and(|details| !details.baseline.is_empty());
    ensure!(
        all.iter().any(has_baseline),
        "`--min-gain` needs a baseline's times, and {} has none; run with `--baseline LIBRARY_DIR`",
        folder.display()
    );
    for Data { path, table, details, .. } in &mut all {
        let mut gains = (0..table.rows.len()).map(|row| details.as_ref()?.gain(row));
        let before = table.rows.len();
        table.rows.retain(|_| gains.next().flatten().is_none_or(|gain| gain.percent >= least));
        if let left_out @ 1.. = before - table.rows.len() {
            let (name, problems) = (disk::stem(path), counted(before, "problem"));
            log::info!(
                "{name}: {left_out} of {problems} gained less than {least}%, and keep the baseline's solution"
            );
        }
    }
    Ok(all)
}

fn refusal(all: &[Data]) -> Option<String> {
    let data = all.iter().find(|data| !data.provenance().is_gpu())?;
    if matches!(data.provenance(), Provenance::Rocsmith(Origin::Emulator)) {
        let path = data.path.display();
        return Some(format!("{path} is from the emulator, which gives no times; run on a GPU"));
    }
    Some(format!(
        "{} has {} times, which pick no real winners; run on a GPU, or pass `--allow-host-times`",
        data.path.display(),
        data.provenance().word()
    ))
}

fn write(
    all: &[Data],
    settings: &LogicSettings,
    folder: &Path,
    redo: bool,
) -> Result<Vec<PathBuf>> {
    let mut by_type: BTreeMap<String, Vec<&Data>> = BTreeMap::new();
    for data in all {
        by_type
            .entry(data.solutions.problem_type.name(data.solutions.dialect))
            .or_default()
            .push(data);
    }
    // Every file is made before any is written, so that an error leaves the old ones as they were.
    let (mut files, mut outdated) = (Vec::new(), Vec::new());
    for (name, group) in by_type {
        let path = folder.join(format!("{}_{name}.yaml", settings.schedule_name.replace('/', "_")));
        match render(&group, settings)? {
            Some(text) if !path.exists() => files.push((path, text)),
            Some(text) if redo => {
                require_ours(&path)?;
                files.push((path, text));
            }
            Some(_) => {}
            None if redo && path.exists() => {
                require_ours(&path)?;
                log::warn!("{name}: no size has a winner, so {} is removed", path.display());
                outdated.push(path);
            }
            None => log::warn!("{name}: no size has a winner"),
        }
    }
    let mut backup = Backup::of(folder);
    for (path, text) in &files {
        backup.replace(path, text)?;
    }
    for path in &outdated {
        backup.keep(path)?;
        disk::remove(path)?;
    }
    backup.mention();
    Ok(files.into_iter().map(|(path, _)| path).collect())
}

/// Tensile writes its logic under the same names, and only the whole of it can write them again.
fn require_ours(path: &Path) -> Result<()> {
    let source = disk::read_text(path)?;
    ensure!(
        source.body().lines().any(|line| line.starts_with(BANNER)),
        "{} was not written by rocsmith, and would be replaced; move it away, or give `bench logic` another `--output`",
        path.display()
    );
    match yaml::parse(&source) {
        Ok(document) => Ok(logic::require_known_format(&source, &document.root)?),
        Err(_) => Ok(()),
    }
}

/// A size, and its winner's position and speed.
struct Entry<'a> {
    size: &'a [u32],
    solution: usize,
    speed: f64,
}

impl Serialize for Entry<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (self.size, (self.solution, self.speed)).serialize(serializer)
    }
}

/// The distinct solutions, and each size's winner in the order that the sizes first come.
fn winners<'a>(group: &[&'a Data]) -> (Vec<&'a Record>, Vec<Entry<'a>>) {
    let (mut solutions, mut known) = (Vec::new(), HashMap::new());
    let (mut entries, mut places) = (Vec::<Entry<'_>>::new(), HashMap::new());
    for data in group {
        let mut merge = |record: &'a Record| {
            let essence: Vec<_> =
                record.iter().filter(|(key, _)| !INCIDENTAL.contains(&key.as_str())).collect();
            *known.entry(json!(essence).to_string()).or_insert_with(|| {
                solutions.push(record);
                solutions.len() - 1
            })
        };
        let positions: Vec<usize> = data.solutions.records.iter().map(&mut merge).collect();
        for row in &data.table.rows {
            let Some((column, speed)) = row.winner() else { continue };
            let entry = Entry { size: &row.size, solution: positions[column], speed };
            let place = *places.entry(entry.size).or_insert(entries.len());
            match entries.get_mut(place) {
                Some(earlier) if speed > earlier.speed => *earlier = entry,
                Some(_) => {}
                None => entries.push(entry),
            }
        }
    }
    (solutions, entries)
}

/// `None` if nothing wins.
fn render(group: &[&Data], settings: &LogicSettings) -> Result<Option<String>> {
    let first = group[0];
    require_comparable(group, settings)?;
    let (solutions, mut entries) = winners(group);
    if entries.is_empty() {
        return Ok(None);
    }
    warn_of_lost_sizes(group, &entries);
    let kept = keep_winners(&mut entries, solutions.len(), settings.library_type);

    // Tensile 4 reads only the list form, in which each solution repeats its problem type.
    let as_list = first.solutions.dialect == Dialect::V4;
    let renumbered = kept.iter().enumerate().map(|(index, &position)| {
        let mut record = solutions[position].clone();
        record.insert("SolutionIndex".to_owned(), index.into());
        record.retain(|key, _| as_list || key != "ProblemType");
        record
    });
    let version = if as_list { Dialect::V4 } else { Dialect::V5 }.release();
    let architecture = settings
        .architecture_name
        .clone()
        .or_else(|| first.target())
        .unwrap_or("gfx000".to_owned());
    let compute_units = unusual_compute_units(first);
    let values: [Value; POSITIONS.len()] = [
        if as_list { json!({ POSITIONS[0]: version }) } else { json!(version) },
        json!(settings.schedule_name),
        match compute_units {
            Some(count) if as_list => json!({ "Architecture": architecture, "CUCount": count }),
            _ => json!(architecture),
        },
        settings.device_names.clone(),
        solutions[0]["ProblemType"].clone(),
        json!(renumbered.collect::<Vec<_>>()),
        if first.solutions.problem_type.batched { json!([2, 3, 0, 1]) } else { json!([2, 0, 1]) },
        json!(entries),
        Value::Null,
        Value::Null,
        json!(if first.table.unit == "GFlopsPerCU" { "CUEfficiency" } else { "DeviceEfficiency" }),
        json!(settings.library_type.word()),
    ];
    let (kernels, warning) = if first.is_ours() {
        ("rocsmith", "These are rocsmith's kernels. Their winners do not carry over to Tensile's.")
    } else {
        ("Tensile", "These are Tensile's kernels.")
    };
    let mark = json!({ "Format": FORMAT, "Kernels": kernels, "Times": first.provenance().word() });
    let mut pairs: Vec<_> =
        [(MARK, &mark)].into_iter().chain(POSITIONS.into_iter().zip(&values)).collect();
    let count = json!(compute_units);
    if compute_units.is_some() {
        let at = pairs.iter().position(|(key, _)| *key == "DeviceNames").unwrap_or(pairs.len());
        pairs.insert(at, ("CUCount", &count));
    }
    let body = if as_list { yaml::serialize(&values) } else { yaml::serialize(&InOrder(pairs)) };
    Ok(Some(format!("{BANNER} {warning}\n# {}\n{}", first.provenance().caption(), body?)))
}

/// hipBLASLt keeps the logic of a gfx942 apart if it has other than MI300X's 304 compute units.
fn unusual_compute_units(data: &Data) -> Option<u32> {
    let on_gpu = data.details.as_ref().filter(|details| details.client == Origin::Hip)?;
    let is_unusual =
        on_gpu.target == "gfx942" && on_gpu.compute_units != compute_units_of("gfx942");
    is_unusual.then_some(on_gpu.compute_units)
}

fn warn_of_lost_sizes(group: &[&Data], entries: &[Entry<'_>]) {
    let won: HashSet<_> = entries.iter().map(|entry| entry.size).collect();
    for data in group {
        let sizes =
            data.table.rows.iter().map(|row| &row.size[..]).filter(|size| !won.contains(size));
        // The leading dimensions come last, and say nothing here.
        let lost: BTreeSet<_> =
            sizes.map(|size| format!("{:?}", &size[..size.len().saturating_sub(4)])).collect();
        if !lost.is_empty() {
            log::warn!(
                "{}: the logic lacks {}, where no solution has a time",
                disk::stem(&data.path),
                listed(lost)
            );
        }
    }
}

fn require_comparable(group: &[&Data], settings: &LogicSettings) -> Result<()> {
    let first = group[0];
    let kind = |data: &Data| {
        (
            data.provenance(),
            data.is_ours(),
            data.target(),
            data.table.unit.clone(),
            unusual_compute_units(data),
        )
    };
    for other in group {
        ensure!(
            kind(other) == kind(first),
            "{} and {} differ in their kernels, client, target or unit, so their speeds cannot be compared; \
             move one out of the folder",
            first.path.display(),
            other.path.display()
        );
    }
    if let (Some(named), Some(target)) = (&settings.architecture_name, first.target())
        && !named.starts_with(&target)
    {
        log::warn!(
            "the logic says {named}, and {} is for {target}; correct or remove `ArchitectureName`",
            first.path.display()
        );
    }
    Ok(())
}

/// The positions of the solutions to write, to which it points the entries.
fn keep_winners(entries: &mut [Entry<'_>], solutions: usize, library: LibraryType) -> Vec<usize> {
    let mut kept: Vec<_> = match library {
        LibraryType::FreeSize => (0..solutions).collect(),
        _ => entries.iter().map(|entry| entry.solution).collect(),
    };
    kept.sort_unstable();
    kept.dedup();
    for entry in entries {
        entry.solution = kept.partition_point(|&position| position < entry.solution);
    }

    kept
}

struct InOrder<'a>(Vec<(&'a str, &'a Value)>);

impl Serialize for InOrder<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().copied())
    }
}
