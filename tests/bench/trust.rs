//! Results can be believed: what ran, where, and what did not.

use std::collections::BTreeSet;

use super::hip::{launches, with_gpu};
use super::*;

const RUN: &str = "bench run c.yaml out";

fn on_gpu(folder: &Sandbox, flags: &str, variables: &[(&str, &str)]) -> Run {
    folder.write("calls.log", "");
    Run::of(with_gpu(folder, &format!("{RUN} {flags}")).envs(variables.iter().copied()))
}

#[test]
#[ignore = "needs clang and g++"]
fn a_size_that_does_not_fit_is_named_and_a_run_of_nothing_fails() {
    let folder = sgemm("", "DepthU: [16]");
    folder.replace("c.yaml", "20]", "20], Exact: [400, 100, 1, 8]");
    folder.write("c.yaml", folder.read("c.yaml") + "LibraryLogic:\n");
    on_gpu(&folder, "", &[("STAND_IN_MEMORY", "100000")])
        .exits(0)
        .says("no solution ran at size [400, 100, 1, 8]\n  hipMalloc gave hipErrorOutOfMemory")
        .says("the logic lacks [400, 100, 1, 8]");
    let run = on_gpu(&folder, "", &[("STAND_IN_MEMORY", "1")]).exits(1).says("no solution ran, ");
    assert!(!run.stdout.contains("measured on a GPU") && !run.stderr.contains("PASS"));
}

#[test]
#[ignore = "needs clang and g++"]
fn reused_results_keep_their_origin_and_idle_settings_are_said_and_not_recorded() {
    let folder =
        sgemm("PinClocks: true, BoundsCheck: 2, SkipSlowSolutionRatio: 0.5", "StreamK: [2]");
    folder.run(&format!("{RUN} --cpu-only")).exits(0);
    let reused =
        on_gpu(&folder, "--global-parameters ForceRedoBenchmarkProblems=False", &[]).exits(0);
    assert!(!reused.stdout.contains("on a GPU"));
    let reused = reused.says("synthetic").says("from an earlier run");
    assert_eq!(reused.stderr.matches("StreamK").count(), 1);
    reused.says("are ignored: SkipSlowSolutionRatio, BoundsCheck, PinClocks");
    assert_eq!(yaml(&folder.read(file(&folder, "out/2_BenchmarkData", ".yaml")))[4]["StreamK"], 0);
}

#[test]
#[ignore = "needs clang, g++ and HIP"]
fn the_runtime_in_rocm_path_wins_and_is_named() {
    let folder = sgemm("", "DepthU: [16]");
    let mut command = with_gpu(&folder, RUN);
    let (_, home) = command.get_envs().find(|(name, _)| *name == "LD_LIBRARY_PATH").unwrap();
    folder.copy_in(home.unwrap().as_ref(), "rocm/lib");
    let named = folder.path("rocm/lib/libamdhip64.so.7").display().to_string();
    Run::of(command.env_remove("LD_LIBRARY_PATH").env("ROCM_PATH", folder.path("rocm")))
        .exits(0)
        .says(&named);
    Run::of(with_gpu(&folder, "doctor").env("ROCM_PATH", folder.path("rocm"))).says(&named);
    Run::of(&mut with_gpu(&folder, "doctor")).says("hip-stand-in/libamdhip64.so.7");
}

#[test]
#[ignore = "needs clang and g++"]
fn each_tensor_is_uploaded_once_though_the_sizes_do_not_fit_together() {
    // The rotating buffer puts each size in a round of its own, and one launch needs one copy.
    let folder = sgemm("NumElementsToValidate: 0, RotatingBufferSize: 4096", "DepthU: [8, 16, 32]");
    folder.replace("c.yaml", "20]", "20], Exact: [8, 8, 1, 8]");
    assert_eq!(on_gpu(&folder, "", &[("STAND_IN_KILL", "x32_MI")]).code, None);
    on_gpu(&folder, "", &[]).exits(0).says("Resuming with the results of 2 solutions");
    assert_eq!(launches(&folder).len(), 4);

    on_gpu(&folder, "", &[]).exits(0);
    assert_eq!(folder.read("calls.log").matches("upload").count(), 2 * 4);
    assert_eq!(
        Vec::from_iter(launches(&folder).iter().map(|launch| launch[0].clone())),
        ["8", "8", "8", "1", "1", "1"]
    );
}

#[test]
#[ignore = "needs clang and g++"]
fn a_winner_is_validated_and_a_slow_solution_is_skipped() {
    let globals = "NumElementsToValidate: 0, NumElementsToValidateWinner: -1, CSVExportWinner: 1";
    let folder = sgemm(globals, "DepthU: [8, 16, 32]");
    let verdicts = || {
        let solutions = details(&folder)["solutions"].as_array().unwrap().clone();
        Vec::from_iter(
            solutions.iter().map(|solution| solution["verdict"].as_str().unwrap().to_owned()),
        )
    };
    on_gpu(&folder, "", &[("STAND_IN_WRONG", "x8_MI")]).exits(1).says("should be");
    assert_eq!(
        (verdicts(), &*table(&folder)[1][14]),
        (["FAILED", "PASSED", "NO_CHECK"].map(String::from).to_vec(), "1")
    );

    on_gpu(&folder, "--global-parameters NumWarmups=1 SkipSlowSolutionRatio=0.5", &[]).exits(0);
    assert_eq!(table(&folder)[1][16..], ["1.2288", "0.6144", "-1"]);
    assert_eq!(launches(&folder).iter().filter(|launch| launch[3].contains("x32_MI")).count(), 1);
}

#[test]
#[ignore = "needs clang and g++"]
fn several_gpus_share_the_solutions_and_give_what_one_gives() {
    let folder = sgemm("SleepPercent: 40000", "DepthU: [8, 16, 32, 64]");
    let used =
        || BTreeSet::from_iter(launches(&folder).into_iter().map(|launch| launch[4].clone())).len();
    on_gpu(&folder, "", &[]).exits(0);
    let (alone, count) = (table(&folder), launches(&folder).len());
    assert_eq!(used(), 1);
    for flags in ["--devices 0,1", "--global-parameters ParallelGpuExecution=0"] {
        on_gpu(&folder, flags, &[]).exits(0).says("Using GPUs 0, 1");
        assert_eq!((table(&folder), launches(&folder).len(), used()), (alone.clone(), count, 2));
    }
    on_gpu(&folder, "--global-parameters ParallelGpuExecution=8", &[])
        .exits(0)
        .says("the machine has 2 GPUs");
    on_gpu(&folder, "--devices 0,2", &[]).exits(1).says("no GPU 2");
    on_gpu(&folder, "--devices 0,1", &[("STAND_IN_ODD", "1")]).exits(1).says("cannot be compared");
}

#[test]
#[ignore = "needs clang and g++"]
fn the_logic_of_a_gfx942_has_its_compute_units_unless_they_are_304() {
    let folder = sgemm("", "DepthU: [16]");
    folder.write("c.yaml", folder.read("c.yaml") + "LibraryLogic:\n");
    for (odd, expected) in [("none", Value::from(4)), ("0", Value::Null)] {
        on_gpu(&folder, "", &[("STAND_IN_ODD", odd)]).exits(0);
        assert_eq!(
            yaml(&folder.read(file(&folder, "out/3_LibraryLogic", "UserArgs.yaml")))["CUCount"],
            expected
        );
    }
}

#[test]
fn a_logic_file_given_as_the_config_is_recognised() {
    let folder = Sandbox::empty();
    for text in [
        "- {MinimumRequiredVersion: 4.33.0}\n- aldebaran\n",
        "ScheduleName: gfx950\nSolutions: []\n",
    ] {
        folder.write("c.yaml", text);
        folder
            .run("bench plan c.yaml")
            .exits(1)
            .says("this is a logic file")
            .says("--solution-pool");
    }
}

#[test]
#[ignore = "needs clang"]
fn gfx950s_widest_instruction_takes_two_reads_of_lds() {
    let folder = Sandbox::empty();
    let types = "DataType: F8, DestDataType: B, ComputeDataType: S, HighPrecisionAccumulate: true, \
                 TransposeA: true, TransposeB: false";
    let forks = "MatrixInstruction: [[16, 16, 128, 1, 1, 1, 1, 2, 1]], DepthU: [128], LocalReadVectorWidth: [8, 16]";
    folder.write("c.yaml", config("", &problem(types, forks, ONE_SIZE)));
    let run = run(&folder, "--gpu-targets gfx950");
    assert_eq!(counts(&run, ["solutions", "rejected"]), [1, 1]);
    assert_all_pass(run);
}
