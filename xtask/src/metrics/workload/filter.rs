//! Which dispatches of a workload count.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Result, bail, ensure};
use rocsmith_codegen::text::quoted;

use super::sheet::Sheet;

/// How many of the kernels that were turned away are suggested.
const SUGGESTIONS: usize = 5;

#[derive(clap::Args)]
pub struct Filter {
    /// Only dispatches whose kernel's name contains this; may be repeated
    #[arg(long, short, value_name = "TEXT")]
    kernel: Vec<String>,
    /// Only the dispatches with these ids
    #[arg(long, short, value_name = "ID", value_delimiter = ',', num_args = 1..)]
    dispatch: Vec<u64>,
}

/// A filter at work, which is shown each dispatch once.
pub struct Sieve<'a> {
    filter: &'a Filter,
    pub verdicts: Vec<bool>,
    other_kernels: BTreeSet<String>,
    unseen_ids: BTreeSet<u64>,
}

impl<'a> Sieve<'a> {
    pub fn new(filter: &'a Filter) -> Self {
        let unseen_ids = filter.dispatch.iter().copied().collect();
        Self { filter, verdicts: Vec::new(), other_kernels: BTreeSet::new(), unseen_ids }
    }

    pub fn admits(&mut self, sheet: &Sheet) -> Result<bool> {
        sheet.refuse_totals()?;
        let verdict = self.admits_kernel(sheet)? && self.admits_id(sheet)?;
        self.verdicts.push(verdict);
        Ok(verdict)
    }

    fn admits_kernel(&mut self, sheet: &Sheet) -> Result<bool> {
        if self.filter.kernel.is_empty() {
            return Ok(true);
        }
        let name = sheet.text(sheet.index_of("Kernel_Name")?);
        let is_wanted = self.filter.kernel.iter().any(|part| name.contains(part));
        if !is_wanted && self.other_kernels.len() < SUGGESTIONS {
            self.other_kernels.insert(name.into_owned());
        }
        Ok(is_wanted)
    }

    fn admits_id(&mut self, sheet: &Sheet) -> Result<bool> {
        if self.filter.dispatch.is_empty() {
            return Ok(true);
        }
        let id = sheet.number(sheet.index_of("Dispatch_ID")?)? as u64;
        self.unseen_ids.remove(&id);
        Ok(self.filter.dispatch.contains(&id))
    }

    /// Fails if the filter asked for something that `source` does not have.
    pub fn ensure_satisfied(&self, source: &Path) -> Result<()> {
        let (source, all) = (source.display(), self.verdicts.len());
        ensure!(all > 0, "{source} has a header and no dispatches; profile the workload again");
        if !self.verdicts.contains(&true) && !self.other_kernels.is_empty() {
            let kernels = quoted(&self.other_kernels);
            bail!("none of the {all} dispatches passes the filters; the kernels include {kernels}");
        }
        match self.unseen_ids.first() {
            Some(id) => bail!(
                "no dispatch that passes the filters has the id {id}; see `Dispatch_ID` in {source}"
            ),
            None => Ok(()),
        }
    }
}
