//! What a person should know of a session's results: each failure, and all that did not run.

use std::collections::BTreeMap;

use rocsmith_base::text::{counted, listed};

use super::results::{Measured, Results, Verdict};

pub fn report(results: &Results) {
    verdicts(&results.solutions, "");
    missing_sizes(results);
    scaling(results);
    let helped = results
        .solutions
        .iter()
        .filter(|solution| solution.cells.iter().any(|cell| cell.own_helper));
    if let count @ 1.. = helped.count() {
        let solutions = counted(count, "solution");
        log::info!(
            "{solutions} ran with rocsmith's helper kernels, whose times are not those of Tensile's"
        );
    }
}

/// Solutions that did not run for one reason are said together. `whose` follows the verdict.
pub fn verdicts(solutions: &[Measured], whose: &str) {
    let mut by_reason = BTreeMap::<_, Vec<&str>>::new();
    for Measured { name, verdict, reason, .. } in
        solutions.iter().filter(|solution| !solution.verdict.has_run())
    {
        let reason = reason.as_deref().unwrap_or_default();
        if *verdict == Verdict::Failed {
            log::warn!("{verdict}{whose}: {name}\n  {reason}");
        } else {
            by_reason.entry((*verdict, reason)).or_default().push(name);
        }
    }
    for ((verdict, reason), names) in by_reason {
        let others =
            if names.len() > 1 { format!(" and {} more", names.len() - 1) } else { String::new() };
        log::warn!("{verdict}{whose}: {}{others}\n  {reason}", names[0]);
    }
}

/// A size that no solution ran has no winner, and one that some could not run may have a wrong one.
fn missing_sizes(results: &Results) {
    let mut by_reason = BTreeMap::<_, Vec<String>>::new();
    let able: Vec<_> =
        results.solutions.iter().filter(|solution| solution.verdict.has_run()).collect();
    for (position, row) in results.rows.iter().enumerate() {
        let cells = || able.iter().map(|solution| &solution.cells[position]);
        let is_missing = !cells().any(|cell| cell.verdict.has_run());
        let Some(cell) = cells().find(|cell| is_missing || cell.verdict == Verdict::NotRun) else {
            continue;
        };
        let sizes =
            by_reason.entry((is_missing, cell.reason.as_deref().unwrap_or_default())).or_default();
        sizes.push(listed(&row.sizes));
    }
    for ((is_missing, reason), mut sizes) in by_reason {
        sizes.sort();
        sizes.dedup();
        let who = if is_missing { "no solution ran" } else { "some solutions did not run" };
        log::warn!("{who} at size {}\n  {reason}", listed(sizes));
    }
}

fn scaling(results: &Results) {
    let scaled = |index: usize| {
        results.solutions.iter().find_map(|solution| solution.cells[index].scaled_to.as_ref())
    };
    let mut scaled = results
        .rows
        .iter()
        .enumerate()
        .filter_map(|(index, row)| Some((row.sizes[0], scaled(index)?[0])));
    if let Some((size, to)) = scaled.next() {
        let count = counted(scaled.count() + 1, "large problem");
        log::info!("The {} scaled down {count}, such as {size} to {to:?}", results.client.name());
    }
}
