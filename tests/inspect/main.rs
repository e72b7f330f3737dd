//! The inspect job, on objects that clang builds for each test and on Debian's rocRAND.

mod causes;
mod commands;
mod containers;
mod differential;
mod flow;
mod gate;
mod launch;
mod mcp;
mod search;
mod text;
mod wrappers;

use rocsmith_tests::{Run, Sandbox};
use serde_json::Value;

const HIP: &str = "clang-22 -x hip -nogpulib -nogpuinc -O2 kernels.hip";
const DEVICE: &str = "--offload-device-only --no-gpu-bundle-output";
const ROCRAND: &str = "/usr/lib/x86_64-linux-gnu/librocrand.so.1";

fn workshop() -> Sandbox {
    let folder = Sandbox::empty();
    folder.write("kernels.hip", include_str!("kernels.hip"));
    folder.write("by_hand.S", include_str!("by_hand.s"));
    folder
}

#[track_caller]
fn shell(folder: &Sandbox, script: &str) -> Run {
    Run::of(folder.command("sh").args(["-ec", script])).exits(0)
}

#[track_caller]
fn compile(folder: &Sandbox, flags: &str, output: &str) -> Run {
    shell(folder, &format!("{HIP} {DEVICE} {flags} -o {output}"))
}

/// Compiles a few lines of HIP, in which `KERNEL`, `DEVICE` and `LANE` are defined.
#[track_caller]
fn build(folder: &Sandbox, source: &str, flags: &str) -> Run {
    folder.write("prelude.h", include_str!("prelude.h"));
    folder.write("k.hip", source);
    shell(
        folder,
        &format!("clang-22 -x hip -nogpulib -nogpuinc -O2 -include prelude.h k.hip {flags}"),
    )
}

/// As [`build`], to a bare code object.
#[track_caller]
fn build_object(folder: &Sandbox, source: &str, target: &str, flags: &str) -> Run {
    build(folder, source, &format!("{DEVICE} --offload-arch={target} {flags}"))
}

/// Assembles the instructions of a kernel `k` to `k.o`.
#[track_caller]
fn assemble_kernel(folder: &Sandbox, target: &str, code: &str) {
    folder.write("k.s", format!("k:\n{code}\n.size k, .-k\n.rodata\nk.kd: .zero 64\n"));
    shell(
        folder,
        &format!("llvm-mc-22 -triple=amdgcn-amd-amdhsa -mcpu={target} -filetype=obj k.s -o k.o"),
    );
}

#[track_caller]
fn json_of(folder: &Sandbox, arguments: &str) -> Value {
    folder.run(&format!("inspect {arguments} --format json")).exits(0).json()
}

/// Every page of `inspect isa`.
#[track_caller]
fn instructions(folder: &Sandbox, arguments: &str) -> Vec<Value> {
    let (mut cursor, mut records) = (Value::from(0), Vec::new());
    while !cursor.is_null() {
        let page = json_of(folder, &format!("isa {arguments} --cursor {cursor}"));
        records.extend_from_slice(list(&page["instructions"]));
        cursor = page["nextCursor"].clone();
    }
    records
}

fn assemble(folder: &Sandbox, flags: &str, output: &str) {
    shell(
        folder,
        &format!(
            "clang-22 --target=amdgcn-amd-amdhsa -mcpu=gfx942 {flags} -c by_hand.S -o hand.o; ld.lld-22 -shared hand.o -o {output}"
        ),
    );
}

#[track_caller]
fn objects(folder: &Sandbox, arguments: &str) -> Vec<Value> {
    list(&json_of(folder, &format!("object {arguments}"))["objects"]).to_vec()
}

#[track_caller]
fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap_or_else(|| panic!("{value} is no list"))
}

/// A stand-in for LLVM, for `ROCSMITH_LLVM=llvm`.
fn fake_objdump(folder: &Sandbox, script: &str) {
    folder.write("script", format!("#!/bin/sh\n{script}\n"));
    shell(folder, "install -D script llvm/llvm-objdump");
}
