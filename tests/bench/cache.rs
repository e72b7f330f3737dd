//! The output folder, its two caches, and the flags that steer a run.

use std::fs;
use std::os::unix::fs::PermissionsExt as _;

use super::*;

const BUILT: [&str; 2] = ["compiled", "cached"];

/// A compiler that logs its runs, and refuses a source with DepthU 8.
fn spy(folder: &Sandbox) -> &'static str {
    let script = r#"#!/bin/sh
echo run >> compiler.log
[ "$1" = --version ] && exec clang-22 "$@"
sed 's/^constexpr int DEPTH_U = 8;/#error planted/' | clang-22 "$@"
"#;
    folder.write("spy", script);
    fs::set_permissions(folder.path("spy"), fs::Permissions::from_mode(0o755)).unwrap();
    "--cxx-compiler ./spy"
}

#[test]
#[ignore = "needs LLVM 22"]
fn only_new_kernels_are_compiled_and_a_broken_one_is_dropped() {
    let folder = sgemm("", "DepthU: [8, 16]");
    let spy = spy(&folder);
    let first = run(&folder, spy).exits(0).says("does not compile").says("planted");
    assert_eq!(counts(&first, ["solutions", "compiled", "dropped", "passed"]), [2, 1, 1, 1]);
    let log = folder.read("compiler.log");
    assert_eq!(counts(&run(&folder, spy).exits(0), BUILT), [0, 1]);
    assert_eq!(folder.read("compiler.log"), log);

    folder.replace("c.yaml", "[8, 16]", "[8, 16, 32]");
    assert_eq!(counts(&run(&folder, spy).exits(0), BUILT), [1, 1]);
    folder.replace("c.yaml", "[8, 16, 32]", "[8]");
    run(&folder, spy).exits(1).says("every kernel was dropped");
}

#[test]
#[ignore = "needs clang"]
fn an_unsound_cache_entry_warns_and_rebuilds() {
    let folder = sgemm("", "DepthU: [16]");
    let again = || folder.run("bench run c.yaml out --use-cache --cpu-only").exits(0);
    again();
    assert!(!again().says("using the cache").stderr.contains("warning"));
    let entry = file(&folder, "out", "cache.yaml");
    let home = entry.parent().unwrap();
    assert_eq!(home.file_name().unwrap().len(), 12);
    assert_eq!(yaml(&folder.read(&entry))["LibraryFile"], "library/gfx942/TensileLibrary.yaml");

    folder.replace(&entry, "DepthU: 16", "DepthU: 32");
    again().says("its ConstantParams is not this run's");
    for content in ["CodeObjectFiles: [a.co]\n", "[[[", ""] {
        folder.write(&entry, content);
        again().says("rebuilding");
    }
    fs::remove_file(file(&folder, "out", ".co")).unwrap();
    let kernels = files(&folder, "out/0_KernelCache", ".json");
    folder.write(kernels[0].with_extension(""), "not a code object");
    again().says("rebuilding").says("compiled again");

    let step = home.parent().unwrap().parent().unwrap();
    for name in ["cache.yaml", "source"] {
        fs::rename(home.join(name), step.join(name)).unwrap();
    }
    fs::remove_dir(home).unwrap();
    again().says("00_Final/source");
}

#[test]
#[ignore = "needs clang"]
fn cpu_only_writes_tensiles_synthetic_table_and_groups_stay_apart() {
    let folder = Sandbox::empty();
    let entry = |size| {
        problem(
            SGEMM,
            &format!("{SMALL_TILE}, DepthU: [16, 32]"),
            &format!("ProblemSizes: [Exact: {size}]"),
        )
    };
    folder.write(
        "c.yaml",
        config("KeepBuildTmp: true", &(entry("[128, 128, 1, 64]") + &entry("[1, 2, 3, 4]"))),
    );
    folder
        .run("bench run c.yaml out --cpu-only --gpu-targets gfx942;gfx90a")
        .exits(0)
        .says("synthetic");
    let heading = "GFlops,Size0,Size1,Size2,Size3,Size4,Size5,Size6,Size7,Solution_0,Solution_1\n";
    for (number, row) in ["128,128,1,64,128,128,128,64", "1,2,3,4,1,1,1,4"].iter().enumerate() {
        let table =
            folder.read(format!("out/2_BenchmarkData/Cijk_Ailk_Bljk_S_B_UserArgs_0{number}.csv"));
        assert_eq!(table, format!("{heading}gfx942,{row},1000.0,1000.0\n"));
    }
    assert_eq!(files(&folder, "out", "gfx90a/TensileLibrary.yaml").len(), 2);
    assert!(folder.read(&files(&folder, "out", ".s")[0]).contains("v_mfma_f32_16x16x4"));
    folder.run("bench logic out").exits(1).says("synthetic times");

    let before = folder.snapshot();
    run(&folder, "--global-parameters ForceRedoBenchmarkProblems=False")
        .exits(0)
        .says("has results");
    assert!(folder.snapshot() == before);
}

#[test]
#[ignore = "needs clang"]
fn a_built_folder_runs_after_it_is_moved() {
    let folder = sgemm("", "DepthU: [16]");
    folder.run("bench run c.yaml built --build-only").exits(0);
    assert!(files(&folder, "built", ".csv").is_empty());
    fs::rename(folder.path("built"), folder.path("out")).unwrap();
    let mut script = folder.command(file(&folder, "out", "run.sh"));
    Run::of(script.env("ROCSMITH", rocsmith_tests::program()).args(["--client", "host"]))
        .exits(0)
        .says("host times");
    assert_eq!(table(&folder)[1][..10].join(" "), "0 40 24 2 20 40 40 40 20 76800");
    let solutions = yaml(&folder.read(file(&folder, "out/2_BenchmarkData", ".yaml")));
    assert_eq!(solutions[4]["SolutionNameMin"], table(&folder)[0][10]);
    assert_eq!(solutions[4]["Rocsmith"]["ldsBytes"], solutions[4]["LdsNumBytes"]);
}

#[test]
#[ignore = "needs clang"]
fn kernels_that_spill_can_be_pruned() {
    let folder = Sandbox::empty();
    let tiles = "MatrixInstruction: [[16, 16, 4, 1, 1, 1, 1, 4, 4], [32, 32, 2, 1, 1, 3, 3, 4, 4]], DepthU: [2, 4], WorkGroup: [[16, 16, 1]]";
    folder.write(
        "c.yaml",
        config("PrintSolutionRejectionReason: 1", &problem(SGEMM, tiles, ONE_SIZE)),
    );
    let run = folder.run("bench run c.yaml out --cpu-only --prune-spills --format json").exits(0);
    assert_eq!(
        counts(&run.says("it spills").says("rejected permutation 0"), ["solutions", "dropped"]),
        [3, 2]
    );
    assert_eq!(details(&folder)["solutions"][0]["resources"]["scratchBytes"], 0);
}

#[test]
#[ignore = "needs clang"]
fn tile_aware_selection_runs_again_at_36_tiles() {
    let folder = sgemm("", "DepthU: [16]");
    folder.replace("c.yaml", "Batched: true", "Batched: true, TileAwareSelection: true");
    run(&folder, "--granularity-k 32,64").exits(0);
    let copy = folder.read(file(&folder, "out/2_BenchmarkData", ".gsp"));
    assert_eq!(copy, folder.read(file(&folder, "out", "00_Final_Granularity.csv")));
    assert!(copy.contains("\n0, 1152, 576, 1, 32, ") && copy.contains("\n1, 1152, 576, 1, 64, "));
}

#[test]
fn restore_from_log_points_to_resuming() {
    sgemm("", "").run("bench run c.yaml out --restore-from-log x").exits(2).says("resumes");
}
