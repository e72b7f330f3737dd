//! A code object's device functions, with those whose symbols were stripped.

use anyhow::Result;

use crate::code_object::{Code, Function};
use crate::container::Found;
use crate::deadline::Deadline;
use crate::decode::Kind;
use crate::machine::{Body, Machine};
use crate::routine::{Detail, Routine, decode_all};

/// A function without a symbol is named after its address, as in `function_0x1600`.
pub fn bodies<'a>(found: &Found<'a>, deadline: &Deadline) -> Result<Vec<Body<'a>>> {
    let object = &found.object;
    let body = |name: &str, code: Code<'a>| Body::of_function(name, code, &object.kernels);
    let mut bodies: Vec<Body> =
        object.functions.iter().map(|&Function { name, code }| body(name, code)).collect();
    let stretches = object.unnamed_code.iter().map(|&code| body("", code)).collect();
    let machine = Machine::of(found);
    let decoded = decode_all(&machine, stretches, Detail::Kinds, deadline)?;
    for (stretch, routine) in object.unnamed_code.iter().zip(decoded) {
        for extent in extents(&routine) {
            let address = routine.body.address_of(extent.start as i64);
            let Some(bytes) = stretch.bytes.get(extent) else { continue };
            bodies.push(body(
                &format!("function_{address:#x}"),
                Code { address, bytes, is_sized: true, ..*stretch },
            ));
        }
    }
    Ok(bodies)
}

/// A function ends where control cannot go on and no earlier branch leads further. One that ends by
/// jumping to a later function takes that in, and whatever lies between.
fn extents(routine: &Routine) -> Vec<std::ops::Range<usize>> {
    let (mut extents, mut start, mut furthest) = (Vec::new(), None, 0);
    let length = routine.body.code.len() as i64;
    for &instruction in &routine.instructions {
        if start.is_none() && instruction.is_filler(&routine.body.code) {
            continue;
        }
        let (first, end) =
            (*start.get_or_insert(instruction.bytes().start), instruction.bytes().end);
        furthest = furthest
            .max(routine.target(instruction).filter(|&target| target < length).unwrap_or(0));
        let stops = matches!(instruction.kind, Kind::Jump | Kind::Indirect | Kind::End);
        if stops && furthest < end as i64 {
            extents.push(first..end);
            start = None;
        }
    }
    extents.extend(start.map(|first| first..routine.body.code.len()));
    extents
}
