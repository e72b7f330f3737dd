//! The rules on a logic file's solutions and sizes.

use std::collections::{HashMap, HashSet};

use rocsmith_base::diagnostic::Diagnostic;

use crate::config::reading::repeated_key;
use crate::logic::LogicFile;
use crate::logic::solution::{INCIDENTAL, INDEX, Pool};
use crate::rules::{
    BROKEN_MULTIPLE, DUPLICATE_SOLUTION, REPEATED_SIZE, UNUSED_SOLUTION, WRONG_INDEX,
};

pub(super) fn repeated_keys(file: &LogicFile) -> Vec<Diagnostic> {
    file.repeated_keys.iter().filter_map(repeated_key).collect()
}

pub(super) fn wrong_indices(file: &LogicFile) -> Vec<Diagnostic> {
    let (mut found, mut first_with) = (Vec::new(), HashMap::new());
    for (position, solution) in file.solutions().into_iter().enumerate() {
        let Some(node) = solution.own.get(INDEX) else { continue };
        let index = node.text().unwrap_or_default();
        let (first, first_node) = *first_with.entry(index).or_insert((position, node));
        let finding = if first != position {
            let message = format!("solutions {first} and {position} both have {INDEX} {index}");
            WRONG_INDEX
                .at(file.place(node), message)
                .with_related(file.place(first_node), "first given here")
        } else if node.as_int() != Some(position as i64) {
            WRONG_INDEX.at(file.place(node), format!("solution {position} has {INDEX} {index}"))
        } else {
            continue;
        };
        found.push(finding.with_help(
            "number the solutions in order from 0, and check that each size points at the right one",
        ));
    }
    found
}

pub(super) fn repeated_sizes(file: &LogicFile) -> Vec<Diagnostic> {
    let (mut found, mut first_with) = (Vec::new(), HashMap::new());
    for (position, row) in file.rows.iter().enumerate() {
        let size = file.extents(row);
        let first = *first_with.entry(size).or_insert(position);
        if first == position {
            continue;
        }
        let winners = match [file.rows[first].solution, row.solution] {
            [earlier, later] if earlier == later => format!("solution {later} both times"),
            [earlier, later] => format!("solutions {earlier} and {later}"),
        };
        let message = format!("the size {size:?} is listed twice, with {winners}");
        found.push(
            REPEATED_SIZE
                .at(file.place_of_size(position), message)
                .with_related(file.place_of_size(first), "first listed here")
                .with_help("keep the one with the faster solution"),
        );
    }
    found
}

pub(super) fn unused_solutions(file: &LogicFile) -> Vec<Diagnostic> {
    if !file.selects_by_size() {
        return Vec::new();
    }
    let used: HashSet<usize> = file.rows.iter().filter_map(|row| file.position(row)).collect();
    let mut found = Vec::new();
    for (position, solution) in file.solutions().into_iter().enumerate() {
        if !used.contains(&position) {
            let message = format!("no size points at solution {position}");
            let finding = UNUSED_SOLUTION.at(file.place(solution.label()), message);
            found.push(finding.with_help("`rocsmith bench merge` drops such solutions"));
        }
    }
    found
}

pub(super) fn duplicate_solutions(file: &LogicFile) -> Vec<Diagnostic> {
    let (solutions, mut pool, mut found) = (file.solutions(), Pool::new(INCIDENTAL), Vec::new());
    for (position, &solution) in solutions.iter().enumerate() {
        let first = pool.add(solution);
        if first != position {
            let message = format!("solution {position} is the same as solution {first}");
            found.push(
                DUPLICATE_SOLUTION
                    .at(file.place(solution.label()), message)
                    .with_related(file.place(solutions[first].label()), "first given here")
                    .with_help("point its sizes at the first, and remove it"),
            );
        }
    }
    found
}

pub(super) fn broken_multiples(file: &LogicFile) -> Vec<Diagnostic> {
    if file.has_ranges() {
        return Vec::new();
    }
    let (solutions, mut found) = (file.solutions(), Vec::new());
    for (position, row) in file.rows.iter().enumerate() {
        let (Some(winner), size) = (file.position(row), file.extents(row)) else { continue };
        for (key, name, extent) in [
            ("AssertFree0ElementMultiple", "M", size[0]),
            ("AssertFree1ElementMultiple", "N", size[1]),
            ("AssertSummationElementMultiple", "K", size[size.len() - 1]),
        ] {
            let Some(node) = solutions[winner].get(key) else { continue };
            let Some(multiple) = node.as_int().filter(|&of| of > 1 && extent % of != 0) else {
                continue;
            };
            let message = format!(
                "solution {winner} cannot run the size {size:?}: {name} is no multiple of {multiple}"
            );
            found.push(
                BROKEN_MULTIPLE
                    .at(file.place_of_size(position), message)
                    .with_related(file.place(node), "asserted here")
                    .with_help("tune the size again, or point it at another solution"),
            );
            break;
        }
    }
    found
}
