//! Lists the project's hipDNN ops from their typed constants.

use rocsmith_generated::hipdnn::{Count, Direction, OPERATIONS, Operation};

fn main() {
    for op in OPERATIONS {
        let (inputs, outputs) = (tensors(op, Direction::Input), tensors(op, Direction::Output));
        println!("{}({inputs}) -> {outputs}", op.graph_method);
    }
}

fn tensors(op: &Operation, direction: Direction) -> String {
    let side = op.tensors.iter().filter(|tensor| tensor.direction == direction);
    let names = side.map(|tensor| match tensor.count {
        Count::One => tensor.name.to_owned(),
        Count::Optional => format!("{}?", tensor.name),
        Count::Many => format!("{}[]", tensor.name),
    });
    names.collect::<Vec<_>>().join(", ")
}
