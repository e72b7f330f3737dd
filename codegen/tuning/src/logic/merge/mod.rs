//! `bench merge`: a tuning run's winners, added to a library's logic file.
//!
//! The result has the data that TensileLite's merge.py would write, in the base file's own text.

mod sizes;
mod solutions;

use rocsmith_base::diagnostic::Diagnostic;
use rocsmith_base::files::file_name;
use rocsmith_base::yaml::{self, Node};
use serde::Serialize;

pub use self::sizes::Offer;
use super::LogicFile;
use super::file::part_mut;
use super::problem::disagreement;
use super::solution::PROBLEM_TYPE;
use crate::rules::{CANNOT_MERGE, OTHER_TARGET};

/// merge.py's options.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Whether a new winner replaces one that is recorded as faster. By default it does, except
    /// in a file for arcturus.
    pub force: Option<bool>,
    pub keeps_leading_dimensions: bool,
    /// Whether a size may have two winners: one with a matrix instruction, and one without.
    pub separates_instructions: bool,
    /// Whether the speeds that are merged in are stored as 0.
    pub drops_speeds: bool,
}

/// A merged file, and how it came about.
pub struct Merged {
    pub text: String,
    pub summary: Summary,
    /// What became of each size of the new file.
    pub offers: Vec<Offer>,
    pub warnings: Vec<Diagnostic>,
}

#[derive(Clone, Copy, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Summary {
    pub sizes_added: usize,
    pub sizes_replaced: usize,
    /// Those whose old winner stays, as it is at least as fast.
    pub sizes_kept: usize,
    pub solutions_added: usize,
    pub solutions_removed: usize,
    /// Whether the file was laid out afresh, because its anchors stood in the way of an edit.
    pub reformatted: bool,
}

/// Merges `new` into `base`.
pub fn merge(base: &LogicFile, new: &LogicFile, options: Options) -> Result<Merged, Diagnostic> {
    require_same_origin(base, new)?;
    require_same_problem(base, new)?;

    // Until they are renumbered, the new file's solutions count on from the base's.
    let first_new = base.items("Solutions").len();
    let mut root = base.root.clone();
    let candidates = solutions::take_candidates(&mut root, base, new);
    let mut winners = sizes::winners(base, 0, options);
    let used: Vec<usize> = winners.iter().map(|winner| winner.solution).collect();

    let is_forced = options.force.unwrap_or(!file_name(new.source.path()).contains("arcturus"));
    let offered = sizes::winners(new, first_new, options);
    let offers = sizes::take_winners(&mut winners, offered, is_forced, options);
    let kept = solutions::select(base, &candidates, &used, &offers, &mut winners);

    let solutions_added = kept.iter().filter(|&&number| number >= first_new).count();
    let solutions_removed = first_new + solutions_added - kept.len();
    *part_mut(&mut root, "Solutions") = Node::list(solutions::renumbered(candidates, &kept));
    if !winners.is_empty() {
        let rows = winners.into_iter().map(sizes::Winner::into_row);
        *part_mut(&mut root, "ExactLogic") = Node::list(rows);
    }

    let spliced = yaml::splice_copies(&base.source, &base.root, &root).ok();
    let count = |is_counted: fn(&&Offer) -> bool| offers.iter().filter(is_counted).count();
    let summary = Summary {
        sizes_added: count(|offer| offer.old_speed.is_none()),
        sizes_replaced: count(|offer| offer.old_speed.is_some() && offer.is_taken),
        sizes_kept: count(|offer| !offer.is_taken),
        solutions_added,
        solutions_removed,
        reformatted: spliced.is_none(),
    };
    let text = spliced.unwrap_or_else(|| written_afresh(base, &root));
    Ok(Merged { text, summary, offers, warnings: other_labels(base, new) })
}

/// Fails if `new` may not go into a library that holds `base`.
pub fn require_same_origin(base: &LogicFile, new: &LogicFile) -> Result<(), Diagnostic> {
    let (old, offered) = (base.origin(), new.origin());
    if old == offered {
        return Ok(());
    }
    let help = if old.kernels == offered.kernels {
        "time the solutions on a GPU, and merge that run's logic"
    } else {
        "tune with Tensile's kernels; winners among rocsmith's do not carry over to them"
    };
    let message =
        format!("this file has {offered}, and {} has {old}", base.source.path().display());
    let first_line = new.source.first_line_of((0..new.source.text().len()).into());
    Err(CANNOT_MERGE.at(first_line, message).with_help(help))
}

fn require_same_problem(base: &LogicFile, new: &LogicFile) -> Result<(), Diagnostic> {
    let solutions =
        new.solutions().into_iter().filter(|solution| solution.custom_kernel().is_none());
    let copies = solutions.filter_map(|solution| solution.get(PROBLEM_TYPE));
    let mut problems: Vec<&Node> = new.part(PROBLEM_TYPE).into_iter().chain(copies).collect();
    problems.dedup();
    for problem in problems {
        let Some(difference) = disagreement(base, &new.source, problem) else { continue };
        let [in_base, in_new] = difference.values;
        let message = format!("this is another problem type than the base file's: {difference}");
        let mut finding = CANNOT_MERGE.at(new.place(in_new.unwrap_or(problem)), message);
        if let Some(node) = in_base {
            finding = finding.with_related(base.place(node), "in the base file");
        }
        return Err(finding.with_help("tune with the base file's ProblemType, or rename this file"));
    }
    Ok(())
}

/// Upstream carries solutions from one target or library type to another, so these only warn.
fn other_labels(base: &LogicFile, new: &LogicFile) -> Vec<Diagnostic> {
    let library_type = |file: &LogicFile| Some(file.part("LibraryType")?.text()?.to_owned());
    let labels = [
        (Some(base.target()), Some(new.target()), new.architecture()),
        (library_type(base), library_type(new), new.part("LibraryType")),
    ];
    let warning = |(old, word, node): (Option<String>, Option<String>, Option<&Node>)| {
        let (old, word) = (old?, word?);
        let message = format!("this file says {word}, and the merged file keeps its {old}");
        let finding = OTHER_TARGET.at(new.place(node?), message).with_excerpts();
        (old != word).then(|| finding.with_help("check that BASE_DIR is the right folder"))
    };
    labels.into_iter().filter_map(warning).collect()
}

/// The comment at the top stays, since it may say where the file came from.
fn written_afresh(base: &LogicFile, root: &Node) -> String {
    let source = &base.source;
    let top = &source.text()[..source.line_start(base.root.span.start)];
    top.to_owned() + &yaml::emit_copies(root, source.newline())
}
