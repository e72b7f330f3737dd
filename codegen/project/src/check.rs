//! The one checker behind build.rs, `check` and `workflow`.

use rocsmith_base::diagnostic::{Diagnostics, Rule};
use rocsmith_base::text::{counted, listed};
use rocsmith_base::{files, json, yaml};
use rocsmith_fbs as schema;
use rocsmith_hipdnn as hipdnn;
use rocsmith_metrics as metrics;
use rocsmith_tuning as tuning;

use crate::project;
use crate::project::{JOURNAL, Project};

rocsmith_base::rules! {
    /// A generated file that the project keeps is missing or out of date.
    ///
    /// Its sources changed, or it was edited by hand. `rocsmith workflow` brings it up to date.
    STALE = Error "R040";
    /// A write to the project was interrupted.
    ///
    /// The tree may be partly old and partly new. Any rocsmith command, such as `rocsmith check`,
    /// restores the old state as it starts.
    INTERRUPTED = Error "R041";
}

/// Every rule of every job, in code order.
pub fn all_rules() -> Vec<&'static Rule> {
    let mut rules = [
        RULES,
        files::RULES,
        json::RULES,
        project::RULES,
        yaml::RULES,
        rocsmith_base::limits::RULES,
        rocsmith_base::version::RULES,
    ]
    .concat();
    rules.extend(
        [hipdnn::rules::RULES, schema::RULES, metrics::rules::RULES, tuning::rules::RULES].concat(),
    );
    rules.sort_by_key(|rule| rule.code);
    rules
}

/// A project's sources as models, one field per job, and what is wrong with them.
#[derive(Debug)]
pub struct Checked {
    pub hipdnn: hipdnn::Catalog,
    pub metrics: Option<metrics::Metrics>,
    pub tuning_configs: usize,
    /// `None` if the project names no folder of them.
    pub logic_files: Option<usize>,
    pub diagnostics: Diagnostics,
    /// Findings that the baseline records, which are not in `diagnostics`.
    pub waived: Diagnostics,
}

impl Checked {
    /// What was read, which shows when a file is in the wrong place or has the wrong ending.
    pub fn scope(&self) -> String {
        let architectures = self.metrics.as_ref().map_or(&[][..], |metrics| &metrics.architectures);
        let panels = architectures.iter().map(|architecture| architecture.panels.len()).sum();
        let era = self.metrics.as_ref().map(|metrics| format!(" of era {}", metrics.era));
        let always = [
            counted(panels, "panel") + &era.unwrap_or_default(),
            counted(self.hipdnn.ops.len(), "hipDNN op"),
            counted(self.tuning_configs, "tuning config"),
        ];
        listed(always.into_iter().chain(self.logic_files.map(|count| counted(count, "logic file"))))
    }
}

/// Checks what people write. Whether generated files are fresh is [`crate::workflow`]'s question.
pub fn check(project: &Project) -> Checked {
    let mut found = Diagnostics::default();
    let hipdnn = hipdnn::check(&project.files, &project.hipdnn_layout(), &mut found);
    let layout = found.keep(project.metrics_layout()).flatten();
    let metrics = layout.map(|layout| metrics::check(&project.files, layout, &mut found));
    let tuning_configs = tuning::check(&project.files, &project.settings.tuning, &mut found);
    let logic_files =
        tuning::logic::check::in_project(&project.files, &project.settings.tuning, &mut found);

    let baseline = found.keep(project.read_baseline()).unwrap_or_default();
    found.sort();
    let (waived, diagnostics) = found.into_iter().partition(|finding| baseline.waives(finding));
    Checked { hipdnn, metrics, tuning_configs, logic_files, diagnostics, waived }
}

/// For readers that cannot restore the tree themselves.
pub fn interrupted(project: &Project) -> Option<rocsmith_base::diagnostic::Diagnostic> {
    project.files.is_file(JOURNAL).then(|| {
        INTERRUPTED
            .in_file(JOURNAL, "a write to this project is unfinished")
            .with_help("run `rocsmith check` to restore the tree")
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn codes_are_unique() {
        for pair in super::all_rules().windows(2) {
            assert_ne!(pair[0].code, pair[1].code);
        }
    }
}
