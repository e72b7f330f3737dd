//! Tensile's answer about each solution, and each kernel's assembly, kept from run to run.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use anyhow::Result;
use rayon::prelude::*;
use rocsmith_base::digest::sha256;
use rocsmith_base::json;
use rocsmith_tuning::record::Record;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::batch::Written;
use crate::attempt::Attempt;
use crate::disk;
use crate::tensile::record::Entry;

const FORMAT: u32 = 1;
/// The keys of a record whose values depend on the other solutions of its batch.
const OF_THE_BATCH: [&str; 3] = ["SolutionIndex", "SolutionNameMin", "KernelNameMin"];

/// A solution of Tensile's, under names that are its own in any batch.
#[derive(Clone, Serialize, Deserialize)]
pub struct Generated {
    pub record: Record,
    pub launch: Entry,
    /// The hash of its kernel's assembly, which names that file.
    assembly: String,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u32,
    outcome: Attempt<Generated>,
}

/// A folder of the kernel cache.
pub struct Cache {
    folder: PathBuf,
}

impl Generated {
    pub fn name(&self) -> &str {
        self.launch.name()
    }
}

impl Cache {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder }
    }

    fn entry(&self, key: &str) -> PathBuf {
        self.folder.join("solutions").join(&key[..2]).join(format!("{}.json", &key[2..40]))
    }

    pub fn assembly(&self, generated: &Generated) -> PathBuf {
        self.folder.join("kernels").join(format!("{}.s", generated.assembly))
    }

    /// The answers that are there and whole, by their keys.
    pub fn recall(&self, keys: &[String]) -> HashMap<String, Attempt<Generated>> {
        let read = |key: &String| {
            let path = Some(self.entry(key)).filter(|path| path.exists())?;
            let stored = disk::read_text(&path)
                .and_then(|source| json::parse_versioned::<Stored>(&source, FORMAT));
            if stored.is_err() {
                log::warn!(
                    "{} is damaged or from a newer rocsmith, so Tensile is asked again",
                    path.display()
                );
            }
            Some((key.clone(), stored.ok()?.outcome))
        };
        let mut answers: HashMap<_, _> = keys.par_iter().filter_map(read).collect();

        let kernels: HashMap<_, _> = answers
            .values()
            .flatten()
            .map(|known| (known.assembly.clone(), self.assembly(known)))
            .collect();
        let is_damaged = |(hash, path): &(String, PathBuf)| {
            !disk::read(path).is_ok_and(|bytes| sha256(bytes) == *hash)
        };
        let mut damaged = HashSet::new();
        for (hash, path) in kernels.into_par_iter().filter(is_damaged).collect::<Vec<_>>() {
            log::warn!("{} is damaged or missing, so Tensile is asked again", path.display());
            damaged.insert(hash);
        }
        answers.retain(|_, answer| {
            !answer.as_ref().is_ok_and(|known| damaged.contains(&known.assembly))
        });
        answers
    }

    pub fn keep(&self, key: &str, outcome: Attempt<Written>) -> Result<Attempt<Generated>> {
        let outcome = match outcome {
            Ok(written) => {
                let (generated, assembly) = renamed(written);
                disk::write(&self.assembly(&generated), assembly)?;
                Ok(generated)
            }
            Err(reason) => Err(reason),
        };
        let stored = Stored { version: FORMAT, outcome };
        disk::write(&self.entry(key), serde_json::to_string(&stored)?)?;
        Ok(stored.outcome)
    }
}

/// Tensile's names list only what differs within a batch, so two batches may give one name to
/// different kernels, or different names to one. These end in a hash of what they name.
fn renamed(Written { mut record, launch, mut assembly }: Written) -> (Generated, String) {
    record.retain(|key, _| !OF_THE_BATCH.contains(&key.as_str()));
    let (mut name, mut kernel) = (launch.name().to_owned(), launch.kernel().to_owned());
    let is_custom = record.get("CustomKernelName").is_some_and(|name| name != "");
    if !is_custom {
        let stem = |name: &str| name.split("_SN").next().unwrap_or_default().to_owned();
        assembly = with_steady_labels(&assembly);
        let code = sha256(assembly.replace(&kernel, ""));
        kernel = format!("{}_SN_K1_{}", stem(&kernel), &code[..12]);
        assembly = assembly.replace(launch.kernel(), &kernel);
        let shown = |key: &str| {
            record.get(key).map(ToString::to_string).unwrap_or_default().replace('-', "n")
        };
        let values = sha256(json!(record).to_string());
        name = format!(
            "{}_SN_GSU{}_WGM{}_{}",
            stem(&name),
            shown("GlobalSplitU"),
            shown("WorkGroupMapping"),
            &values[..12]
        );
    }
    let launch = launch.renamed(&name, &kernel);
    (Generated { record, launch, assembly: sha256(&assembly) }, assembly)
}

/// Tensile makes some labels unique with sixteen random characters. These are numbered instead.
fn with_steady_labels(assembly: &str) -> String {
    let is_random = |part: &str| {
        part.len() == 16
            && part.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit())
    };
    let is_break = |character: char| !character.is_ascii_alphanumeric();
    let (mut steady, mut numbers) = (String::new(), HashMap::new());
    for line in assembly.split_inclusive('\n') {
        let Some(start) = line.find("label_") else {
            steady += line;
            continue;
        };
        steady += &line[..start];
        for piece in line[start..].split_inclusive(is_break) {
            let part = piece.trim_end_matches(is_break);
            if is_random(part) {
                let next = numbers.len();
                steady +=
                    &format!("R{}{}", numbers.entry(part).or_insert(next), &piece[part.len()..]);
            } else {
                steady += piece;
            }
        }
    }
    steady
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn random_labels_are_numbered_wherever_they_are_used() {
        let text = "s_branch label_KX5FV75O3WV84O8Z_0\nlabel_End_A0B1C2D3E4F5G6H7:\nlabel_KX5FV75O3WV84O8Z_0:\n";
        assert_eq!(with_steady_labels(text), "s_branch label_R0_0\nlabel_End_R1:\nlabel_R0_0:\n");
    }
}
