//! `find`, histograms, names, and tables across objects.

use std::collections::{BTreeMap, BTreeSet};

use rocsmith_amdgpu::name::{Fit, Name};
use rocsmith_tests::{Run, Sandbox, files_under, hipblaslt, is_full, program};
use serde_json::{Value, json};

use super::{ROCRAND, build_object, compile, json_of, list, objects, shell, workshop};

/// The opcodes of each function by llvm-objdump, by its address. Filler is left out, and so `s_nop` is.
fn llvms_histograms(
    folder: &Sandbox,
    file: &str,
    object: &Value,
) -> BTreeMap<u64, BTreeMap<String, u64>> {
    let functions = list(&object["symbols"]).iter().filter(|symbol| symbol["kind"] == "function");
    let mut histograms: BTreeMap<u64, BTreeMap<String, u64>> =
        functions.map(|symbol| (symbol["address"].as_u64().unwrap(), BTreeMap::new())).collect();
    for line in shell(folder, &format!("llvm-objdump-22 -d {file}")).stdout.lines() {
        let Some((code, comment)) = line.strip_prefix('\t').and_then(|line| line.split_once("// "))
        else {
            continue;
        };
        let address = u64::from_str_radix(comment.split(':').next().unwrap(), 16).unwrap();
        let Some((_, histogram)) = histograms.range_mut(..=address).next_back() else { continue };
        for opcode in code.split(" :: ").filter_map(|operation| operation.split(' ').next()) {
            if !["s_nop", "s_code_end"].contains(&opcode) && !comment.ends_with(": 00000000") {
                *histogram.entry(opcode.to_owned()).or_default() += 1;
            }
        }
    }
    histograms
}

fn assert_llvms_histograms(folder: &Sandbox, file: &str) {
    let object = objects(folder, &format!("{file} --histogram")).remove(0);
    let theirs = llvms_histograms(folder, file, &object);
    for kernel in list(&object["kernels"]) {
        let mut ours = kernel["opcodes"].as_object().unwrap().clone();
        ours.remove("s_nop");
        assert_eq!(
            json!(ours),
            json!(theirs[&kernel["address"].as_u64().unwrap()]),
            "{file} {}",
            kernel["name"]
        );
    }
}

#[test]
#[ignore = "needs hipBLASLt, rocRAND and LLVM 22"]
fn histograms_of_shipped_kernels_are_llvms() {
    let folder = Sandbox::empty();
    let mut files = files_under(&hipblaslt());
    files.retain(|file| file.to_str().unwrap().ends_with("gfx90a.co"));
    files.sort_by_key(|file| file.metadata().unwrap().len());
    files.truncate(if is_full() { 40 } else { 2 });
    files.push(ROCRAND.into());
    for file in files {
        let extracted = folder.run(&format!(
            "inspect extract {} --target gfx90a:xnack- --output out",
            file.display()
        ));
        assert_llvms_histograms(&folder, extracted.exits(0).stdout.trim());
    }
}

#[test]
#[ignore = "needs LLVM 22"]
fn find_lists_the_kernels_of_a_folder_that_use_an_opcode() {
    let folder = workshop();
    shell(&folder, "mkdir lib; cp kernels.hip lib");
    for target in ["gfx950", "gfx1100"] {
        compile(&folder, &format!("--offload-arch={target}"), &format!("lib/{target}.co"));
        assert_llvms_histograms(&folder, &format!("lib/{target}.co"));
    }
    let found = |flags: &str| -> Value {
        let hits = json_of(&folder, &format!("find lib {flags}"));
        let name = |hit: &Value| hit["demangledName"].as_str().unwrap()[5..11].to_owned();
        list(&hits["kernels"])
            .iter()
            .map(|hit| json!([hit["path"], name(hit), hit["count"], hit["calleeCount"]]))
            .collect()
    };
    assert_eq!(
        found("--opcode v_mfma* --opcode v_wmma*"),
        json!([["lib/gfx1100.co", "matrix", 1, 0], ["lib/gfx950.co", "matrix", 1, 0]])
    );
    assert_eq!(
        found("--opcode s_setpc_b64 --target gfx950"),
        json!([["lib/gfx950.co", "nested", 0, 1]])
    );
    assert_eq!(
        found("--opcode v_cvt_f32_f16 --target gfx950"),
        found("--opcode v_cvt_f32_f16_e32 --target gfx950")
    );
    assert_ne!(found("--opcode v_cvt_f32_f16 --target gfx950"), json!([]));
    folder
        .run("inspect find lib --opcode v_mfma")
        .exits(0)
        .says("nearest here: `v_mfma_f32_16x16x16_f16`");
    folder
        .run("inspect isa lib/gfx950.co -k nested --opcode s_barier")
        .exits(0)
        .says("`s_barrier`");
    folder.run("inspect object lib -k nestd").exits(0).says("did you mean `nested`?");
}

#[test]
#[ignore = "needs rocRAND, LLVM 22 and g++"]
fn a_kernel_answers_to_what_other_demanglers_print() {
    let folder = Sandbox::empty();
    let source = "namespace ns { enum class E { a, b }; template <class T> struct Box {}; }
        template <class T, auto... N> KERNEL void k(T*, const T* __restrict__, ns::Box<ns::Box<T>>) {}
        #define USE(T, ...) template KERNEL void k<T, __VA_ARGS__>(T*, const T*, ns::Box<ns::Box<T>>);
        using float4 = float __attribute__((ext_vector_type(4)));
        USE(int, 256u) USE(int, 64u) USE(float4, true, -3l) USE(_Float16, ns::E::b, (short)2) USE(__bf16, 7ull, 'a')";
    build_object(&folder, source, "gfx942", "-o k.co");
    let all = [objects(&folder, "k.co"), objects(&folder, &format!("{ROCRAND} --target gfx906"))]
        .concat();
    let symbols: Vec<&str> = all
        .iter()
        .flat_map(|object| list(&object["kernels"]))
        .map(|kernel| kernel["name"].as_str().unwrap())
        .collect();
    for demangler in ["c++filt", "llvm-cxxfilt-22"] {
        let printed = Run::of(folder.command(demangler).args(&symbols)).exits(0).stdout;
        for (symbol, name) in symbols.iter().zip(printed.lines()) {
            assert!(
                Name::new(name).fit(symbol).is_some_and(|fit| fit < Fit::Glob),
                "{name} for {symbol}"
            );
        }
    }
    assert_eq!(list(&objects(&folder, "k.co -k k<int,256u>")[0]["kernels"]).len(), 1);
}

#[test]
#[ignore = "needs rocRAND"]
fn one_table_sorts_all_objects_and_fits_the_terminal_with_distinct_names() {
    let folder = Sandbox::empty();
    let lines = |columns: &str, arguments: &[&str]| -> Vec<String> {
        let mut command = folder.command(program());
        command
            .env("COLUMNS", columns)
            .args(["inspect", arguments[0], ROCRAND])
            .args(&arguments[1..]);
        let printed = Run::of(&mut command).exits(0).stdout;
        let rows =
            printed.lines().filter(|line| line.starts_with(|first: char| first.is_ascii_digit()));
        rows.map(str::to_owned).collect()
    };
    let sorted = lines("120", &["object", "--target", "gfx906,gfx90a:xnack-", "--sort", "vgprs"]);
    let vgprs: Vec<u32> =
        sorted[1..].iter().map(|row| row.split(' ').next().unwrap().parse().unwrap()).collect();
    assert!(vgprs.len() == 160 && vgprs.is_sorted_by(|a, b| a >= b), "{vgprs:?}");
    for columns in [80, 120] {
        let rows = lines(&columns.to_string(), &["object", "--target", "gfx906"]);
        assert!(rows.iter().all(|row| row.len() <= columns), "{rows:?}");
        let names: BTreeSet<&str> =
            rows.iter().map(|row| row.rsplit("  ").next().unwrap()).collect();
        assert_eq!(names.len(), 80);
    }
}

#[test]
#[ignore = "needs rocRAND"]
fn a_long_listing_ends_with_its_totals_and_spills_with_no_line_are_explained() {
    let object = |flags: &str| Sandbox::empty().run(&format!("inspect object {ROCRAND} {flags}"));
    object("--target gfx906,gfx90a:xnack-").exits(0).says("160 kernels in 2 code objects.");
    let spilling = object("--target gfx90a:xnack- --spills").exits(0).says("Spills include SGPRs");
    assert_eq!(spilling.stderr, "");
}
