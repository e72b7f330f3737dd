//! Occupancy for the launch that a kernel really gets.

use rocsmith_tests::Sandbox;
use serde_json::{Value, json};

use super::{build_object, list, objects};

const SOURCE: &str = "#define BODY { __attribute__((shared)) char x[N]; x[*p] = 1; asm volatile(\"\" ::: \"memory\"); *p = x[p[1]]; }
    extern \"C\" KERNEL GROUP(256) void bounded(int* p) BODY
    extern \"C\" KERNEL void open(int* p) BODY";

fn occupancies(folder: &Sandbox, flags: &str) -> Value {
    let object = objects(folder, &format!("k.co {flags}")).remove(0);
    list(&object["kernels"])
        .iter()
        .map(|kernel| json!([kernel["occupancy"], kernel["workGroupSizeFrom"]]))
        .collect()
}

#[test]
#[ignore = "needs LLVM 22"]
fn lds_is_rounded_up_to_its_unit() {
    let folder = Sandbox::empty();
    for (target, bytes, waves) in
        [("gfx942", 21800, 2), ("gfx1100", 26200, 8), ("gfx950", 32768, 4)]
    {
        build_object(&folder, SOURCE, target, &format!("-DN={bytes} -o k.co"));
        assert_eq!(occupancies(&folder, "")[0][0], waves, "{target}");
    }
}

#[test]
#[ignore = "needs LLVM 22"]
fn an_assumed_size_is_marked_until_the_real_one_is_given() {
    let folder = Sandbox::empty();
    build_object(&folder, SOURCE, "gfx942", "-DN=32768 -o k.co");
    folder.run("inspect object k.co").says("8* (wave slots)").says("`--work-group-size`");
    assert_eq!(occupancies(&folder, ""), json!([[2, "bound"], [8, "assumed"]]));
    assert_eq!(occupancies(&folder, "--work-group-size 256"), json!([[2, "given"], [2, "given"]]));
    assert_eq!(
        occupancies(&folder, "--work-group-size 512 --dynamic-lds 1"),
        json!([[1, "bound"], [2, "given"]])
    );
}
