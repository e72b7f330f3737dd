//! The sizes that the host runs: large ones scaled down, and a probe made to expose mistakes.

use rocsmith_tuning::arguments::Launch;
use rocsmith_tuning::config::sizes::Size;
use rocsmith_tuning::matrices::PerMatrix;
use rocsmith_tuning::problem::ProblemType;

/// Multiply-adds that run as they are: a little over 128 cubed.
const BUDGET: f64 = 2.2e6;
/// An element of D costs about as much as this many of them.
const ELEMENT_COST: u32 = 64;
/// The most that a scaled size keeps of a last tile that must shrink, or of a column's padding.
const REMNANT: u32 = 32;

/// Drops whole tiles and steps first, so that what is ragged stays ragged. At least two tiles
/// along M and N remain where there were two, and enough steps to reuse each LDS buffer.
/// No dimension goes below `least`.
pub fn scaled(problem: &ProblemType, launch: &Launch, size: Size, least: [u32; 4]) -> Size {
    let cost = |[m, n, batch, k]: [u32; 4]| {
        [m, n, batch, k.max(ELEMENT_COST)].map(f64::from).iter().product::<f64>()
    };
    let extents = size.dimensions();
    let units = [launch.macro_tile[0], launch.macro_tile[1], 1, launch.depth];
    let multiples = [launch.multiples[0], launch.multiples[1], 1, launch.multiples[2]];
    let cut = |most: u32, remnant: u32| {
        let counts = [most, most, 2, most + launch.splits];
        [0, 1, 2, 3].map(|axis| {
            let Some(last) = extents[axis].checked_sub(1) else { return 0 };
            let whole = (last / units[axis]).min(counts[axis] - 1);
            let rest = if whole == 0 { last } else { last % units[axis] % remnant };
            (whole * units[axis] + rest + 1)
                .max(least[axis])
                .next_multiple_of(multiples[axis])
                .min(extents[axis])
        })
    };
    let mut choices = [extents, cut(6, u32::MAX), cut(3, u32::MAX), cut(2, u32::MAX)].into_iter();
    let chosen = choices.find(|&size| cost(size) <= BUDGET).unwrap_or_else(|| cut(2, REMNANT));
    let shapes = size.shapes(problem);
    let padding = PerMatrix::of(|matrix| size.leading[matrix] - shapes[matrix][0]);
    if chosen == extents && padding.listed().iter().all(|&rows| rows <= 1 << 12) {
        return size;
    }
    let padding = PerMatrix::of(|matrix| padding[matrix].min(REMNANT));
    Size { batch_strides: broadcasts(&size), ..padded(problem, chosen, padding) }
}

/// Two batches of two ragged tiles each way, with padded columns and a ragged last step.
/// A config's own sizes may be whole tiles and one step, which hides missing guards and barriers.
pub fn probe(problem: &ProblemType, launch: &Launch) -> Size {
    let steps = launch.splits + launch.splits.min(2);
    let ragged = [
        launch.macro_tile[0] + 5,
        launch.macro_tile[1] + 3,
        (launch.depth * steps).min(1 << 14) + 3,
    ];
    let [m, n, k] = [0, 1, 2].map(|axis| ragged[axis].next_multiple_of(launch.multiples[axis]));
    let size = padded(
        problem,
        [m, n, 1 + u32::from(problem.batched), k],
        PerMatrix { a: 2, b: 5, c: 1, d: 3 },
    );
    Size { batch_strides: broadcasts(&size), ..size }
}

/// The batch strides in which a broadcast stays one, and any other becomes packed.
fn broadcasts(size: &Size) -> PerMatrix<Option<u64>> {
    PerMatrix::of(|matrix| size.batch_strides[matrix].filter(|&stride| stride == 0))
}

fn padded(problem: &ProblemType, extents: [u32; 4], padding: PerMatrix<u32>) -> Size {
    let packed = Size::new(problem, extents, PerMatrix::default());
    Size { leading: PerMatrix::of(|matrix| packed.leading[matrix] + padding[matrix]), ..packed }
}
