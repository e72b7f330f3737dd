//! Source lines, spill sites and live registers.

use rocsmith_amdgpu::deadline::Deadline;
use rocsmith_amdgpu::kernel::{SourceLines, choose};
use rocsmith_amdgpu::listing::{Listing, Query};
use rocsmith_amdgpu::name::Name;
use rocsmith_amdgpu::survey::Survey;
use rocsmith_tests::{Sandbox, is_full};
use serde_json::{Value, json};

use super::{
    ROCRAND, assemble_kernel, build_object, compile, instructions, json_of, list, objects, shell,
    workshop,
};

const CALLEE: &str = include_str!("callee.hip");

/// `file:line` for the instruction, and then for each call that was inlined.
fn frames(record: &Value) -> String {
    let source = &record["source"];
    let frames = std::iter::once(source).chain(list(&source["inlinedAt"]));
    frames.map(|frame| format!("{}:{}\n", frame["file"].as_str().unwrap(), frame["line"])).collect()
}

#[test]
#[ignore = "needs LLVM 22"]
fn source_lines_are_llvm_symbolizers() {
    let folder = Sandbox::empty();
    build_object(&folder, CALLEE, "gfx942", "-DN=4 -g -ffunction-sections -S -o k.s");
    shell(
        &folder,
        "clang-22 --target=amdgcn-amd-amdhsa -mcpu=gfx942 -c k.s; ld.lld-22 -shared k.o -o k.co
        llvm-objcopy-22 --compress-debug-sections=zlib k.co packed.co; llvm-strip-22 -g k.co -o bare.co",
    );
    let records = instructions(&folder, "k.co -k body --source");
    let addresses: Vec<String> = records
        .iter()
        .map(|record| format!("{:#x}", record["address"].as_u64().unwrap()))
        .collect();
    let theirs =
        shell(&folder, &format!("llvm-addr2line-22 -i -e k.co {}", addresses.join(" "))).stdout;
    let theirs: String =
        theirs.lines().map(|line| format!("{}\n", line.split(" (disc").next().unwrap())).collect();
    assert!(records.iter().any(|record| record["source"]["inlinedAt"][0]["line"] == 11));
    for file in ["k.co", "packed.co", "k.o"] {
        let ours: String =
            instructions(&folder, &format!("{file} -k body --source")).iter().map(frames).collect();
        assert_eq!(ours, theirs, "{file}");
    }
    folder.run("inspect isa k.co -k body --source").says("; k.hip:2, inlined at k.hip:11\n");
    folder.run("inspect isa bare.co -k body --source").exits(0).says("compile with -g");
}

#[test]
#[ignore = "needs LLVM 22"]
fn spills_are_placed_in_their_function_loop_and_line() {
    let folder = Sandbox::empty();
    build_object(&folder, CALLEE, "gfx90a", "-DN=140 -gline-tables-only -o k.co");
    let kernel = objects(&folder, "k.co --spills").remove(0)["kernels"][0].take();
    let sites = list(&kernel["spillSites"]);
    let count = |sites: &[Value]| {
        sites.iter().map(|site| site["instructions"].as_u64().unwrap()).sum::<u64>()
    };
    assert_eq!(kernel["calleeScratchInstructions"], count(sites));

    let in_loop = &sites[..sites.partition_point(|site| site["depth"] == 1)];
    let listed = json_of(
        &folder,
        &format!("isa k.co -k body --category scratch --loop {}", in_loop[0]["loop"]),
    );
    assert_eq!(listed["total"], count(in_loop));
    assert!(
        in_loop.iter().all(|site| [2, 9, 11].map(Value::from).contains(&site["source"]["line"])),
        "{in_loop:?}"
    );
    folder.run("inspect object k.co --spills").says("depth 1").says("body").says("k.hip:11");
}

#[test]
#[ignore = "needs LLVM 22"]
fn the_category_scratch_has_the_buffer_spills_and_no_other_buffer_access() {
    let folder = workshop();
    let load = "held[0] += __builtin_amdgcn_raw_buffer_load_b32(__builtin_amdgcn_make_buffer_rsrc((void*)data, 0, 99, 0), 4, 0, 0);";
    let source = folder
        .read("kernels.hip")
        .replace("data[i * 64 + LANE];", &format!("data[i * 64 + LANE]; {load}"));
    folder.write("kernels.hip", source);
    for target in ["gfx908", "gfx90a", "gfx1030"] {
        compile(&folder, &format!("--offload-arch={target} -DLIVE=80 -S"), "k.s");
        shell(&folder, &format!("clang-22 --target=amdgcn-amd-amdhsa -mcpu={target} -c k.s"));
        let text = folder.read("k.s");
        let kernel = text.split_once("\n_Z8pressure").unwrap().1.split_once("s_endpgm").unwrap().0;
        let found = json_of(&folder, "isa k.o -k pressure --category scratch");
        assert_eq!(found["total"], kernel.matches("\tbuffer_").count() - 1, "{target}");
        assert_eq!(
            json_of(&folder, "isa k.o -k pressure --category vmem --opcode buffer_load*")["total"],
            1
        );
        folder.run("inspect isa k.o -k pressure --opcode scratch_*").says("the category `scratch`");
    }
}

#[test]
#[ignore = "needs LLVM 22"]
fn a_value_is_live_from_its_write_to_its_last_read_and_all_round_a_loop() {
    let folder = Sandbox::empty();
    let code = "v_mov_b32 v4, 1
        v_mov_b32 v9, 0
        v_accvgpr_write_b32 a0, v0
        .Ltop: global_load_dwordx2 v[6:7], v0, s[0:1]
        v_fmac_f32 v4, v6, v7
        s_cbranch_scc1 .Ltop
        global_store_dword v4, a0, s[0:1]
        s_endpgm";
    assemble_kernel(&folder, "gfx942", code);
    let page = json_of(&folder, "isa k.o --live");
    let column = |field: &str| {
        json!(list(&page["instructions"]).iter().map(|record| &record[field]).collect::<Vec<_>>())
    };
    assert_eq!(column("liveVgprs"), json!([2, 3, 2, 4, 4, 2, 1, 0]));
    assert_eq!(column("liveAgprs"), json!([0, 0, 1, 1, 1, 1, 1, 0]));
    assert_eq!(page["peakVgprs"], json!({ "count": 4, "address": 16, "block": 1 }));
}

/// A compiler packs registers tightly, so a sound count also comes close to what it used.
#[test]
#[ignore = "needs rocRAND and LLVM 22"]
fn rocrands_peaks_are_within_their_allocations_and_near_them() {
    let folder = Sandbox::empty();
    let files = folder.run(&format!("inspect extract {ROCRAND} --output out")).exits(0).stdout;
    let (mut peaks, mut used) = (0, 0);
    for file in files.lines() {
        let object = objects(&folder, file).remove(0);
        for kernel in list(&object["kernels"]).iter().step_by(if is_full() { 1 } else { 27 }) {
            let survey = Survey {
                kernel: kernel["name"].as_str().map(Name::new),
                ..Survey::new(Deadline::after(50))
            };
            let chosen = choose(&survey, &folder.path(file), SourceLines::Unwanted).unwrap();
            let listing = Listing::of(chosen, &survey.deadline).unwrap();
            let page =
                listing.page(&Query { live: true, limit: Some(1), ..Query::default() }).unwrap();
            let peak = page.peak_vgprs.unwrap().count as u64;
            let [claimed, allocated] =
                ["vgprs", "allocatedVgprs"].map(|field| kernel[field].as_u64().unwrap());
            assert!(peak <= claimed && peak <= allocated, "{file} {}: {peak}", kernel["name"]);
            (peaks, used) = (peaks + peak, used + claimed);
        }
    }
    println!("{peaks} live at the peaks, of {used} used");
    assert!(10 * peaks > 8 * used, "{peaks} of {used}");
}
