//! Flow graphs, and the parts of them that `isa` can list.

use std::collections::BTreeSet;

use rocsmith_tests::{Sandbox, files_under, hipblaslt, is_full};
use serde_json::{Value, json};

use super::{assemble, assemble_kernel, compile, instructions, json_of, list, objects, workshop};

fn loops(graph: &Value) -> Vec<Value> {
    let mut loops: Vec<Value> = list(&graph["loops"])
        .iter()
        .map(|one| json!([one["depth"], one["instructions"]["categories"]["vmem"]]))
        .collect();
    loops.sort_by_key(Value::to_string);
    loops
}

fn unknown_successors(graph: &Value) -> usize {
    list(&graph["blocks"]).iter().filter(|block| block["hasUnknownSuccessor"] == true).count()
}

#[test]
#[ignore = "needs LLVM 22"]
fn a_loop_with_two_entries_is_found() {
    let folder = Sandbox::empty();
    let code = "s_cbranch_scc1 .Lb
        .La: v_mfma_f32_4x4x1_16b_f32 v[0:3], v4, v5, v[0:3]
        .Lb: s_cbranch_scc0 .La
        s_endpgm";
    assemble_kernel(&folder, "gfx942", code);
    let found = json_of(&folder, "cfg k.o")["loops"].take();
    assert_eq!(
        json!([
            list(&found).len(),
            found[0]["entries"],
            found[0]["instructions"]["categories"]["matrix"]
        ]),
        json!([1, [1, 2], 1])
    );
    folder.run("inspect cfg k.o").says("also entered at B2");
}

#[test]
#[ignore = "needs LLVM 22"]
fn clangs_long_jumps_give_the_loops_of_its_short_ones() {
    let folder = workshop();
    for target in ["gfx803", "gfx942", "gfx1030", "gfx1100", "gfx1200", "gfx1250"] {
        compile(
            &folder,
            &format!("--offload-arch={target} -mllvm -amdgpu-s-branch-bits=5"),
            "k.co",
        );
        let long = instructions(&folder, "k.co -k nested --opcode s_set*pc* --opcode s_add_pc*");
        assert!(
            !long.is_empty() && long.iter().all(|jump| jump["branchTarget"].is_u64()),
            "{target}"
        );
        let graph = json_of(&folder, "cfg k.co -k nested");
        assert_eq!(
            (loops(&graph), unknown_successors(&graph)),
            (vec![json!([1, 1]), json!([2, 0])], 0),
            "{target}"
        );
    }
}

#[test]
#[ignore = "needs LLVM 22"]
fn a_long_jump_that_tests_its_own_sign_is_followed() {
    let folder = Sandbox::empty();
    let code = ".Ltop: global_load_dword v0, v[0:1], off
        s_cbranch_scc0 .Lend
        s_getpc_b64 s[4:5]
        .Lpc: s_add_i32 s6, .Ltop-.Lpc-4, 4
        s_cmp_ge_i32 s6, 0
        s_cbranch_scc1 .Lend
        s_abs_i32 s6, s6
        s_sub_u32 s4, s4, s6
        s_subb_u32 s5, s5, 0
        s_setpc_b64 s[4:5]
        .Lend: s_load_dwordx2 s[4:5], s[0:1], 0
        s_setpc_b64 s[4:5]";
    assemble_kernel(&folder, "gfx90a", code);
    let graph = json_of(&folder, "cfg k.o");
    assert_eq!((loops(&graph), unknown_successors(&graph)), (vec![json!([1, 1])], 1));
}

/// Tensile names the target of each jump with a label, which the graph does not look at.
#[test]
#[ignore = "needs hipBLASLt"]
fn hipblaslts_long_jumps_land_on_labels() {
    let folder = Sandbox::empty();
    let mut files = files_under(&hipblaslt());
    files.retain(|file| file.to_str().unwrap().ends_with("gfx90a.co"));
    files.sort_by_key(|file| file.metadata().unwrap().len());
    let mut followed = 0;
    for file in
        files.iter().take(if is_full() { files.len() } else { 3 }).map(|file| file.display())
    {
        let object = objects(&folder, &file.to_string()).remove(0);
        let labels: BTreeSet<_> =
            list(&object["symbols"]).iter().map(|symbol| symbol["address"].as_u64()).collect();
        let name = object["kernels"][0]["name"].as_str().unwrap();
        for jump in instructions(&folder, &format!("{file} -k {name} --opcode s_setpc_b64")) {
            let Some(target) = jump["branchTarget"].as_u64() else { continue };
            assert!(labels.contains(&Some(target)), "{file} {jump}");
            followed += 1;
        }
    }
    assert!(followed > 0);
}

#[test]
#[ignore = "needs LLVM 22"]
fn isa_lists_what_cfg_names() {
    let folder = workshop();
    compile(&folder, "--offload-arch=gfx942", "k.co");
    let graph = json_of(&folder, "cfg k.co -k nested");
    let total =
        |flags: String| json_of(&folder, &format!("isa k.co -k nested {flags}"))["total"].take();
    for one in list(&graph["loops"]) {
        assert_eq!(total(format!("--loop B{}", one["header"])), one["instructions"]["total"]);
    }
    let block = &graph["blocks"][2];
    assert_eq!(total("--block 2".to_owned()), block["instructions"]["total"]);
    assert_eq!(
        total(format!("--range {}..{}", block["address"], block["endAddress"])),
        block["instructions"]["total"]
    );
    folder.run("inspect isa k.co -k nested --loop B0").exits(1).says("they start at B");
    folder.run("inspect isa k.co -k nested --range 1..2").exits(1).says("which lies at 0x");

    folder.run("inspect isa k.co -k helper").exits(0).says("s_setpc_b64 s[30:31]");
    assert_eq!(unknown_successors(&json_of(&folder, "cfg k.co -k helper<0>")), 0);
    assemble(&folder, "", "hand.co");
    folder
        .run("inspect isa hand.co -k first")
        .says("B1:  ; in loop B1\nagain:\n")
        .says("(to B1, again, 0x");
    folder
        .run("inspect cfg hand.co -k first --format dot --instructions")
        .says("\\lv_mov_b32_e32 v0, 0xbf800001\\l");
}

#[test]
#[ignore = "needs LLVM 22"]
fn the_newest_instructions_have_their_halves_and_categories() {
    let folder = Sandbox::empty();
    for target in ["gfx1200", "gfx1250"] {
        assemble_kernel(&folder, target, ".long 0xd5351002, 0x00020200, 0x6b050301");
        folder
            .run("inspect isa k.o")
            .exits(0)
            .says("v2.l, s0, v1.h")
            .says("v_mul_f16_e32 v2.h, v1.l, v1.h");
    }
    assemble_kernel(
        &folder,
        "gfx1250",
        "tensor_load_to_lds s[0:3], s[4:11]\ncluster_load_b32 v1, v[2:3], off",
    );
    assert_eq!(objects(&folder, "k.o")[0]["kernels"][0]["instructions"]["categories"]["vmem"], 2);
}

#[test]
#[ignore = "needs LLVM 22"]
fn a_word_that_crashes_llvm_hides_no_other() {
    let folder = Sandbox::empty();
    assemble_kernel(&folder, "gfx942", "s_mov_b32 s0, 1\n.long 0xd1030000, 0x0001fe00\ns_endpgm");
    folder
        .run("inspect isa k.o")
        .exits(0)
        .says("s_mov_b32")
        .says("s_endpgm")
        .says("could not decode");
}
