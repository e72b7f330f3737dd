//! Which winner each size of a merged file gets.

use std::collections::{HashMap, HashSet};

use rocsmith_base::yaml::Node;

use super::Options;
use crate::logic::LogicFile;
use crate::logic::solution::Solution;

/// A size on its way into the merged file.
pub(super) struct Winner {
    /// A copy of its item of ExactLogic.
    row: Node,
    key: Key,
    speed: f64,
    pub solution: usize,
}

/// What makes two sizes the same.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Key {
    size: Vec<i64>,
    /// Always false, unless the options separate instructions.
    has_instruction: bool,
}

/// A size of the new file, and what became of it.
pub struct Offer {
    pub size: Vec<i64>,
    /// `None` for a size that the base lacks.
    pub old_speed: Option<f64>,
    pub new_speed: f64,
    pub is_taken: bool,
    pub(super) solution: usize,
}

impl Winner {
    pub fn into_row(mut self) -> Node {
        let index = &mut self.row.items_mut()[1].items_mut()[0];
        if index.as_int() != Some(self.solution as i64) {
            *index = Node::plain(self.solution);
        }
        self.row
    }
}

/// A file's sizes, with its solutions numbered from `first`. A size that loses its leading
/// dimensions is dropped if that makes it a repeat.
pub(super) fn winners(file: &LogicFile, first: usize, options: Options) -> Vec<Winner> {
    let solutions = file.solutions();
    let mut all = Vec::new();
    for (row, node) in file.rows.iter().zip(file.items("ExactLogic")) {
        let Some(position) = file.position(row) else { continue };
        let size = if options.keeps_leading_dimensions { &row.size } else { file.extents(row) };
        let has_instruction =
            options.separates_instructions && has_instruction(solutions[position]);
        let key = Key { size: size.to_vec(), has_instruction };
        let mut winner =
            Winner { row: node.clone(), key, speed: row.speed, solution: first + position };
        winner.row.items_mut()[0].items_mut().truncate(size.len());
        all.push((winner, size.len() < row.size.len()));
    }
    let untrimmed = all.iter().filter(|(_, is_trimmed)| !is_trimmed);
    let mut present: HashSet<Key> = untrimmed.map(|(winner, _)| winner.key.clone()).collect();
    all.retain(|(winner, is_trimmed)| !is_trimmed || present.insert(winner.key.clone()));
    all.into_iter().map(|(winner, _)| winner).collect()
}

fn has_instruction(solution: Solution<'_>) -> bool {
    solution.get("EnableMatrixInstruction").and_then(Node::as_bool) == Some(true)
        || solution.get("MatrixInstruction").is_some_and(|shape| !shape.items().is_empty())
}

/// Adds the sizes that `winners` lacks, and replaces those that are beaten or forced.
pub(super) fn take_winners(
    winners: &mut Vec<Winner>,
    offered: Vec<Winner>,
    is_forced: bool,
    options: Options,
) -> Vec<Offer> {
    let place =
        |(position, winner): (usize, &Winner)| (winner.key.clone(), (position, winner.speed));
    let known: HashMap<Key, (usize, f64)> = winners.iter().enumerate().map(place).collect();
    let mut offers = Vec::new();
    for mut new in offered {
        let old = known.get(&new.key).copied();
        let is_taken = old.is_none_or(|(_, old_speed)| is_forced || new.speed > old_speed);
        offers.push(Offer {
            size: new.key.size.clone(),
            old_speed: old.map(|(_, speed)| speed),
            new_speed: new.speed,
            is_taken,
            solution: new.solution,
        });
        if options.drops_speeds {
            *speed_of(&mut new) = Node::plain("0.0");
        }
        match old {
            None => winners.push(new),
            Some((position, _)) if is_taken => {
                winners[position].solution = new.solution;
                *speed_of(&mut winners[position]) = speed_of(&mut new).clone();
            }
            Some(_) => {}
        }
    }
    offers
}

fn speed_of(winner: &mut Winner) -> &mut Node {
    &mut winner.row.items_mut()[1].items_mut()[1]
}
