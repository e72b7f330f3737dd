//! `diff` as a gate: what it pairs, what it sees, and when it refuses.

use rocsmith_tests::{Run, Sandbox};
use serde_json::json;

use super::{build, build_object, json_of, list, objects, shell};

/// `v250` leaves room for two waves, and `v9` for eight.
const CLOBBER: &str =
    "extern \"C\" KERNEL GROUP(256) void k(int* p) { asm volatile(\"\" ::: V); *p = 1; }";
const LIGHT: &str = "-DV='\"v9\"'";
const HEAVY: &str = "-DV='\"v250\"'";
const CALLEE: &str = include_str!("callee.hip");

#[track_caller]
fn gate(folder: &Sandbox, arguments: &str, code: i32) -> Run {
    folder.run(&format!("inspect diff {arguments}")).exits(code)
}

#[test]
#[ignore = "needs LLVM 22"]
fn pairing_survives_versions_features_and_generic_targets() {
    let folder = Sandbox::empty();
    build(&folder, CLOBBER, &format!("{LIGHT} --offload-arch=gfx90a,gfx1100 -fPIC -c -o a.o"));
    build(
        &folder,
        CLOBBER,
        &format!(
            "{HEAVY} --offload-arch=gfx90a:xnack-,gfx90a:xnack+,gfx11-generic -fPIC -c -o b.o"
        ),
    );
    shell(
        &folder,
        "mkdir old new; ld.lld-22 -shared a.o -o old/libk.so.1.0; ld.lld-22 -shared b.o -o new/libk.so.1.1
        ln -s libk.so.1.0 old/libk.so; llvm-objcopy-22 --only-keep-debug old/libk.so old/libk.debug",
    );
    let report = gate(&folder, "old new --fail-on occupancy,removed --format json", 1).json();
    let failed =
        list(&report["kernels"]).iter().map(|entry| json!([entry["target"], entry["violations"]]));
    assert_eq!(
        json!(failed.collect::<Vec<_>>()),
        json!([
            ["gfx11-generic", ["occupancy fell from 16 to 4"]],
            ["gfx90a:xnack+", ["occupancy fell from 8 to 2"]],
            ["gfx90a:xnack-", ["occupancy fell from 8 to 2"]],
        ])
    );
    gate(&folder, "new old --fail-on occupancy,removed", 0).says("0 added, 0 removed");
    gate(&folder, "old old --fail-on agprs=0,min-occupancy=8", 0);
    gate(&folder, "old new --fail-on min-occupancy=3", 1)
        .says("occupancy is 2, under the least of 3");
    shell(
        &folder,
        "mkdir stale linked; cp old/libk.so.1.0 new/libk.so.1.1 stale; ln -s ../new linked/lib",
    );
    shell(&folder, "ln -s . linked/loop; ln -s gone linked/libgone.so");
    gate(&folder, "old linked --fail-on occupancy", 1)
        .says("3 violations")
        .says("links to nothing");
    build(&folder, CLOBBER, &format!("{HEAVY} --offload-arch=gfx90a -fPIC -c -o c.o"));
    shell(&folder, "ld.lld-22 -shared c.o -o stale/libk.so.1.1");
    gate(&folder, "old stale --fail-on occupancy", 1).says("fell from 8 to 2");
    folder.run("inspect object old/libk.debug").exits(1).says("only debug information");
}

#[test]
#[ignore = "needs LLVM 22"]
fn kernels_of_one_name_are_paired_whatever_the_order_of_linking() {
    let folder = Sandbox::empty();
    let source = "static KERNEL GROUP(256) void k(int* p) { asm volatile(\"\" ::: V); *p = 1; }
        void* NAME() { return (void*)k; } KERNEL void NAME(int* p) { *p = 2; }";
    let host = "--offload-arch=gfx942 -fPIC -c";
    for (file, flags) in [("a", LIGHT), ("b", HEAVY)] {
        build(&folder, source, &format!("{host} {flags} -DNAME={file} -o {file}.o"));
    }
    // The two have traded their pressure, so pairing by likeness alone would find nothing wrong.
    for (file, flags) in [("a", HEAVY), ("b", LIGHT)] {
        build(&folder, source, &format!("{host} {flags} -DNAME={file} -o {file}2.o"));
    }
    shell(
        &folder,
        "ld.lld-22 -shared a.o b.o -o ab.so; ld.lld-22 -shared b.o a.o -o ba.so; ld.lld-22 -shared b2.o a2.o -o traded.so",
    );
    gate(&folder, "ab.so ba.so --fail-on occupancy", 0).says("4 unchanged");
    gate(&folder, "ab.so traded.so --fail-on occupancy", 1)
        .says("fell from 8 to 2")
        .says("1 violation");
}

#[test]
#[ignore = "needs LLVM 22"]
fn a_kernel_is_followed_through_a_new_tile_and_a_new_namespace() {
    let folder = Sandbox::empty();
    let source = "namespace NS { template <int N> KERNEL GROUP(256) void k(int* p) { asm volatile(\"\" ::: V); *p = N; }
        template KERNEL void k<TILE>(int*); } extern \"C\" KERNEL void same(int* p) { *p = 1; }";
    build_object(&folder, source, "gfx942", &format!("{LIGHT} -DNS=v400 -DTILE=64 -o old.co"));
    for names in ["-DNS=v400 -DTILE=128", "-DNS=v401 -DTILE=64"] {
        build_object(&folder, source, "gfx942", &format!("{HEAVY} {names} -o new.co"));
        gate(&folder, "old.co new.co --fail-on occupancy", 1)
            .says("fell from 8 to 2")
            .says("it was void v400::k<64>");
        gate(&folder, "old.co new.co --fail-on removed", 1).says("k<64>(int*) was removed");
    }
}

#[test]
#[ignore = "needs LLVM 22"]
fn spills_behind_a_pointer_count_for_the_kernel_that_calls() {
    let folder = Sandbox::empty();
    let source = format!(
        "{CALLEE} using F = void(float*, const float*, int);
        extern \"C\" KERNEL void choose(F** f) {{ *f = body; }}
        extern \"C\" KERNEL void call(F** f, float* x) {{ (*f)(x, x, 9); }}"
    );
    build_object(&folder, &source, "gfx942", "-DN=4 -o light.co");
    build_object(&folder, &source, "gfx942", "-DN=300 -o heavy.co");
    gate(&folder, "light.co heavy.co --fail-on spills -k call", 1).says("in called functions rose");
    gate(&folder, "light.co heavy.co --fail-on spills -k choose", 0);
}

#[test]
#[ignore = "needs LLVM 22"]
fn a_gate_that_could_not_compare_fails() {
    let folder = Sandbox::empty();
    build_object(&folder, CLOBBER, "gfx942", &format!("{LIGHT} -o k.co"));
    build_object(
        &folder,
        &CLOBBER.replace(" k(", " other("),
        "gfx942",
        &format!("{LIGHT} -o other.co"),
    );
    gate(&folder, "k.co other.co", 0).says("nothing was compared");
    gate(&folder, "k.co other.co --fail-on occupancy", 1).says("nothing was compared");
    gate(&folder, "k.co k.co --fail-on occupancy --kernel j", 1).says("did you mean `k`?");

    shell(
        &folder,
        "mkdir old new; cp k.co other.co old; cp k.co new; llvm-objcopy-22 --only-keep-debug k.co new/k.debug",
    );
    gate(&folder, "old new --fail-on occupancy,spills", 0);
    gate(&folder, "old new --fail-on removed", 1).says("it was removed");
    for (file, content, reason) in [
        ("other.co", &b"version https://git-lfs"[..], "named as if it did"),
        ("other.co.gz", b"\x1f\x8b", "unpack it first"),
        ("other.o", b"", "is empty; build it again"),
        ("libother.so.1.0", b"", "is empty; build it again"),
        ("other.kpack", b"KPAK\x07\0\0\0", "version 7"),
    ] {
        folder.write(format!("new/{file}"), content);
        gate(&folder, "old new --fail-on occupancy", 1).says(file).says(reason);
        std::fs::remove_file(folder.path(format!("new/{file}"))).unwrap();
    }
}

#[test]
#[ignore = "needs LLVM 22"]
fn spills_in_called_functions_are_seen_on_every_family() {
    let folder = Sandbox::empty();
    for target in ["gfx90a", "gfx942", "gfx1030", "gfx1200", "gfx1250"] {
        build_object(&folder, CALLEE, target, "-DN=4 -o light.co");
        build_object(&folder, CALLEE, target, "-DN=140 -S -o heavy.s");
        shell(
            &folder,
            &format!(
                "clang-22 --target=amdgcn-amd-amdhsa -mcpu={target} -c heavy.s; ld.lld-22 -shared heavy.o -o heavy.co"
            ),
        );
        let accesses = ["\tscratch_", "\tbuffer_load", "\tbuffer_store"]
            .map(|start| folder.read("heavy.s").matches(start).count());
        for file in ["heavy.co", "heavy.o"] {
            let kernels = objects(&folder, &format!("{file} --spills")).remove(0)["kernels"].take();
            assert_eq!(
                json!([
                    list(&kernels).len(),
                    kernels[0]["calls"],
                    kernels[0]["calleeScratchInstructions"]
                ]),
                json!([1, ["_Z5outerPfPKfi", "_Z4bodyPfPKfi"], accesses.iter().sum::<usize>()]),
                "{target} {file}"
            );
        }
        gate(&folder, "light.co heavy.co --fail-on spills", 1).says("in called functions rose");
        gate(&folder, "heavy.co light.co --fail-on spills", 0);
        shell(&folder, "llvm-strip-22 heavy.co -o stripped.co");
        let risen = format!("rose from 0 to {}", accesses.iter().sum::<usize>());
        gate(&folder, "light.co stripped.co --fail-on spills", 1).says(&risen);
    }
}

#[test]
#[ignore = "needs LLVM 22"]
fn scratch_gates_see_arrays_and_dynamic_stacks() {
    let folder = Sandbox::empty();
    let source = "extern \"C\" KERNEL void k(int* p, int n) {
        ARRAY; for (int i = 0; i < 4; i++) a[i] = p[i + LANE]; *p = a[p[1]]; }";
    for (file, array) in [
        ("small", "int a[4]"),
        ("large", "int a[1000]"),
        ("dynamic", "volatile int* a = (int*)__builtin_alloca(n)"),
    ] {
        build_object(&folder, source, "gfx942", &format!("'-DARRAY={array}' -o {file}.co"));
    }
    gate(&folder, "small.co large.co --fail-on scratch", 1).says("scratch bytes rose from 0");
    gate(&folder, "large.co small.co --fail-on scratch", 0);
    gate(&folder, "large.co dynamic.co --fail-on scratch", 1).says("no bound");
    gate(&folder, "small.co dynamic.co --fail-on spills", 1).says("no bound");
    gate(&folder, "dynamic.co dynamic.co --fail-on scratch=9999", 1).says("its stack is dynamic");
    folder.run("inspect object dynamic.co").says("unbounded");
}

#[test]
#[ignore = "needs LLVM 22"]
fn changed_code_and_arguments_are_told_from_moved_code() {
    let folder = Sandbox::empty();
    let source = "DEVICE int table[64]; DEVICE __attribute__((noinline)) int f(int x) { return x OP table[x]; }
        KERNEL void before(int* p) { for (int i = 0; i < PAD; i++) ((volatile int*)p)[i] = i; }
        KERNEL void k(TYPE* p) { *p = f(*p); }";
    for (file, flags) in [
        ("base", "-DOP=+ -DPAD=1 -DTYPE=int"),
        ("moved", "-DOP=+ -DPAD=60 -DTYPE=int"),
        ("callee", "-DOP=^ -DPAD=1 -DTYPE=int"),
        ("typed", "-DOP=+ -DPAD=1 -DTYPE=unsigned"),
    ] {
        build_object(&folder, source, "gfx942", &format!("{flags} -o {file}.co"));
    }
    let address =
        |file: &str| objects(&folder, &format!("{file} -k k"))[0]["kernels"][0]["address"].clone();
    assert_ne!(address("base.co"), address("moved.co"));
    gate(&folder, "base.co moved.co -k k", 0).says("0 changed, 0 added, 0 removed, 1 unchanged");

    let entry = |file: &str| {
        json_of(&folder, &format!("diff base.co {file} --instructions"))["kernels"][0].take()
    };
    let (callee, typed) = (entry("callee.co"), entry("typed.co"));
    assert_eq!(
        json!([callee["codeChanged"], callee["argumentsChanged"], callee["changes"]]),
        json!([true, false, []])
    );
    let diff = callee["instructionDiff"].as_str().unwrap().lines();
    let changed: Vec<&str> = diff
        .filter(|line| line.starts_with(['+', '-']))
        .filter_map(|line| line.split(' ').next())
        .collect();
    assert_eq!(changed, ["-v_add_u32_e32", "+v_xor_b32_e32"]);
    assert_eq!(
        json!([typed["status"], typed["codeChanged"], typed["argumentsChanged"]]),
        json!(["changed", false, true])
    );
}

#[test]
#[ignore = "needs LLVM 22"]
fn a_saved_report_stands_in_for_its_build_and_failures_come_first() {
    let folder = Sandbox::empty();
    let source = format!("extern \"C\" KERNEL void a(int* p) {{ *p = sizeof(V); }} {CLOBBER}");
    build_object(&folder, &source, "gfx942", &format!("{LIGHT} -o old.co"));
    build_object(&folder, &source, "gfx942", &format!("{HEAVY} -o new.co"));
    let saved = folder.run("inspect object old.co --format json").exits(0).stdout;
    folder.write("old.json", &saved);
    // As PowerShell saves it.
    folder.write(
        "wide.json",
        format!("\u{feff}{saved}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
    );
    let expected = gate(&folder, "old.co new.co --fail-on occupancy", 1).stdout;
    assert!(
        expected.starts_with("changed k [gfx942]\n  FAILS") && expected.contains("changed a "),
        "{expected}"
    );
    for report in ["old.json", "wide.json"] {
        assert_eq!(
            gate(&folder, &format!("{report} new.co --fail-on occupancy"), 1).stdout,
            expected
        );
    }
    let alone =
        gate(&folder, "old.json new.co --fail-on occupancy --only-failures", 1).says("2 changed");
    assert!(!alone.stdout.contains("changed a "));
    gate(&folder, "old.json old.co --fail-on occupancy,spills", 0).says("2 unchanged");
    gate(&folder, "old.json old.co --dynamic-lds 4096", 1).says("give both commands the same");

    // The first release wrote none of these.
    let mut first: serde_json::Value = serde_json::from_str(&saved).unwrap();
    first.as_object_mut().unwrap().retain(|key, _| ["objects", "errors"].contains(&&**key));
    for kernel in first["objects"][0]["kernels"].as_array_mut().unwrap() {
        let added =
            ["dynamicStack", "calleeScratchInstructions", "workGroupSizeFrom", "codeHash", "calls"];
        kernel.as_object_mut().unwrap().retain(|key, _| !added.contains(&&**key));
    }
    folder.write("first.json", first.to_string());
    gate(&folder, "first.json old.co --fail-on occupancy,spills", 0)
        .says("2 unchanged")
        .says("was not compared");
    for (text, message) in [("{\"version\": 2}", "newer rocsmith"), ("[1]", "is not a report")] {
        folder.write("other.json", text);
        gate(&folder, "other.json old.co", 1).says(message);
    }
}

#[test]
#[ignore = "needs LLVM 22"]
fn kernels_that_pass_do_not_bury_the_one_that_fails() {
    let folder = Sandbox::empty();
    let others: String =
        (0..8).map(|number| format!("KERNEL void other{number}(int* p) {{ *p = 1; }}")).collect();
    build_object(&folder, CLOBBER, "gfx942", &format!("{LIGHT} -o old.co"));
    build_object(&folder, &(others + CLOBBER), "gfx942", &format!("{HEAVY} -o new.co"));
    let brief = gate(&folder, "old.co new.co --fail-on occupancy", 1).says("lists 3 more kernels");
    assert!(brief.stderr.contains("the gate fails for 1 kernel; the first is k: occupancy"));
    let whole = gate(&folder, "old.co new.co --fail-on occupancy --verbose", 1);
    assert_eq!([brief, whole].map(|run| run.stdout.matches("added other").count()), [5, 8]);
}
