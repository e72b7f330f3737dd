//! Which solutions a merged file keeps, and how the new ones are written in it.

use std::collections::{BTreeSet, HashMap, HashSet};

use rocsmith_base::yaml::{Entry, Node};

use super::sizes::{Offer, Winner};
use crate::logic::LogicFile;
use crate::logic::data::is_same;
use crate::logic::file::part_mut;
use crate::logic::solution::{INDEX, PROBLEM_TYPE, Pool, Solution};

/// The keys in which a new solution may differ from one that is there, and be taken for it.
const IGNORED: &[&str] = &[INDEX, "SolutionNameMin"];
/// These have no effect when StaggerU is 0, and are then set to 0 so that solutions compare equal.
const STAGGER_KEYS: [&str; 3] = ["StaggerUMapping", "StaggerUStride", "_staggerStrideShift"];

/// Takes the base's solutions out of `root`, a copy of its tree, and adds the new file's to them.
pub(super) fn take_candidates(root: &mut Node, base: &LogicFile, new: &LogicFile) -> Vec<Node> {
    let mut candidates = std::mem::take(part_mut(root, "Solutions").items_mut());
    let has_copies = repeats_problem(base);
    if has_copies && repeats_problem(new) {
        drop_retired_keys(part_mut(root, PROBLEM_TYPE), &mut candidates, new);
    }
    let problem = has_copies.then_some(&*part_mut(root, PROBLEM_TYPE));
    candidates.extend(new.solutions().into_iter().map(|solution| as_in(base, problem, solution)));
    for solution in &mut candidates {
        clear_stagger(solution, base.part("DefaultSolution"));
    }
    candidates
}

/// Whether the file's solutions each have a copy of its problem type, as Tensile 4 needs.
fn repeats_problem(file: &LogicFile) -> bool {
    match file.items("Solutions") {
        [] => file.root.as_list().is_some(),
        solutions => solutions.iter().any(|solution| solution.get(PROBLEM_TYPE).is_some()),
    }
}

/// merge.py takes a key that the new file's problem type lacks for one that Tensile has retired.
fn drop_retired_keys(header: &mut Node, solutions: &mut [Node], new: &LogicFile) {
    let Some(current) = new.part(PROBLEM_TYPE) else { return };
    let keys = header.entries().iter().map(Entry::name);
    let retired: Vec<String> =
        keys.filter(|key| current.get(key).is_none()).map(str::to_owned).collect();
    let copies = solutions.iter_mut().filter_map(|solution| solution.get_mut(PROBLEM_TYPE));
    for problem in copies.chain([header]) {
        for key in &retired {
            problem.remove(key);
        }
    }
}

/// Another file's solution as the base writes its own: without what its defaults say, and with
/// a problem type only if `problem` gives one.
fn as_in(base: &LogicFile, problem: Option<&Node>, solution: Solution<'_>) -> Node {
    let defaults = base.part("DefaultSolution");
    let is_default = |entry: &Entry| {
        let default = defaults.and_then(|defaults| defaults.get(entry.name()));
        default.is_some_and(|default| is_same(default, &entry.value))
    };
    let mut node = Node::empty_map();
    *node.entries_mut() = solution.entries().filter(|entry| !is_default(entry)).cloned().collect();
    if solution.defaults.is_some() {
        node.entries_mut().sort_by(|a, b| a.name().cmp(b.name()));
    }
    match problem {
        Some(_) if node.get(PROBLEM_TYPE).is_some() => {}
        Some(problem) => set(&mut node, PROBLEM_TYPE, problem.clone()),
        None => _ = node.remove(PROBLEM_TYPE),
    }
    node
}

fn clear_stagger(own: &mut Node, defaults: Option<&Node>) {
    let zero = Node::plain(0);
    let is_zero = |own: &Node, key| {
        Solution { own, defaults }.get(key).is_some_and(|value| is_same(value, &zero))
    };
    if !is_zero(own, "StaggerU") {
        return;
    }
    for key in STAGGER_KEYS {
        if !is_zero(own, key) {
            set(own, key, zero.clone());
        }
    }
}

/// A new key goes where the alphabet puts it, as PyYAML has the others.
fn set(mapping: &mut Node, key: &str, value: Node) {
    if let Some(old) = mapping.get_mut(key) {
        *old = value;
        return;
    }
    let entries = mapping.entries_mut();
    let position = entries.iter().position(|entry| entry.name() > key).unwrap_or(entries.len());
    entries.insert(position, Entry { key: Node::string(key), value });
}

/// The candidates to keep, in order, at whose positions it points the winners. `used` has those
/// that the base's sizes pointed at.
pub(super) fn select(
    base: &LogicFile,
    candidates: &[Node],
    used: &[usize],
    offers: &[Offer],
    winners: &mut [Winner],
) -> Vec<usize> {
    let first_new = base.items("Solutions").len();
    let mut order: Vec<usize> = (0..candidates.len()).collect();
    if base.selects_by_size() {
        let mut seen = HashSet::new();
        let taken = offers.iter().filter(|offer| offer.is_taken).map(|offer| offer.solution);
        order = used.iter().copied().collect::<BTreeSet<_>>().into_iter().collect();
        order.extend(taken.filter(|&number| seen.insert(number)));
    }

    // A new solution gives way to an equal one that comes before it.
    let (mut pool, defaults) = (Pool::new(IGNORED), base.part("DefaultSolution"));
    let mut stand_ins = HashMap::new();
    for &number in &order {
        let first = order[pool.add(Solution { own: &candidates[number], defaults })];
        stand_ins.insert(number, if number < first_new { number } else { first });
    }
    let winning: HashSet<usize> =
        winners.iter().map(|winner| stand_ins[&winner.solution]).collect();
    if base.selects_by_size() {
        order.retain(|number| winning.contains(number));
    } else {
        order.retain(|number| stand_ins[number] == *number);
    }

    let positions: HashMap<usize, usize> = order.iter().copied().zip(0..).collect();
    for winner in winners {
        winner.solution = positions[&stand_ins[&winner.solution]];
    }
    order
}

/// The `kept` candidates, each with its position as its index.
pub(super) fn renumbered(mut candidates: Vec<Node>, kept: &[usize]) -> Vec<Node> {
    let mut solutions = Vec::new();
    for (position, &number) in kept.iter().enumerate() {
        let mut solution = std::mem::replace(&mut candidates[number], Node::null());
        set(&mut solution, INDEX, Node::plain(position));
        solutions.push(solution);
    }
    solutions
}
