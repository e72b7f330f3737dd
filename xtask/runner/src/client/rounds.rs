//! Splitting a session's problems into rounds whose tensors fit in memory together.
//!
//! Every solution runs a round before the next begins, so each tensor is made and uploaded once.

use std::collections::HashMap;

use rocsmith_tuning::config::sizes::Size;
use rocsmith_tuning::problem::ProblemType;

use super::results::Row;

/// The most bytes of a round with several sizes. Any GPU that Tensile supports has room for it.
const ROUND_BYTES: u64 = 2 << 30;

/// The positions of each round's rows. The rows of one size are in one round.
pub fn split(problem: &ProblemType, rows: &[Row], rotating_bytes: u64) -> Vec<Vec<usize>> {
    let (mut rounds, mut room) = (Vec::<Vec<usize>>::new(), 0_u64);
    let mut round_of = HashMap::new();
    for (position, row) in rows.iter().enumerate() {
        let round = *round_of.entry(&row.sizes).or_insert_with(|| {
            let needed = row
                .sizes
                .iter()
                .map(|size| bytes(problem, size))
                .fold(rotating_bytes, u64::saturating_add);
            if rounds.is_empty() || needed > room {
                rounds.push(Vec::new());
                room = ROUND_BYTES;
            }
            room = room.saturating_sub(needed);
            rounds.len() - 1
        });
        rounds[round].push(position);
    }
    rounds
}

/// Those of the matrices, beside which the vectors do not count.
fn bytes(problem: &ProblemType, size: &Size) -> u64 {
    let (shapes, leading) = (size.shapes(problem), size.leading);
    let matrix = |ld: u32, [_, columns]: [u32; 2], element: u32| {
        [ld, columns, size.batch, element].map(u64::from).into_iter().fold(1, u64::saturating_mul)
    };
    let like_d = 2 * problem.dest.bytes() + problem.e.map_or(0, |e| e.bytes());
    let matrices = [
        matrix(leading.a, shapes.a, problem.stored[0].bytes()),
        matrix(leading.b, shapes.b, problem.stored[1].bytes()),
        matrix(leading.d, shapes.d, like_d),
    ];
    matrices.into_iter().fold(0, u64::saturating_add)
}
