//! `bench plan`, and the checks that a build makes.

use serde_json::json;

use super::*;

#[test]
fn it_counts_kernels_and_groups_rejections_with_no_compiler() {
    let folder = sgemm("", "DepthU: [2, 16, 1024], ScheduleIterAlg: [1, 3], SourceSwap: [0, 1]");
    let mut command = folder.command(rocsmith_tests::program());
    let plan =
        Run::of(command.env("PATH", "").args(["bench", "plan", "c.yaml", "--format", "json"]))
            .exits(0);
    assert_eq!(counts(&plan, ["sizeCount", "permutations", "valid", "kernels"]), [1, 12, 4, 2]);
    let group = &plan.json()["groups"][0];
    assert_eq!(
        group["rejected"],
        json!({ "hardware.depthu_below_instruction_k": 4, "hardware.lds_capacity": 4 })
    );
    assert_eq!(group["noEffect"], json!(["ScheduleIterAlg"]));

    folder
        .run("bench plan c.yaml --explain 4")
        .exits(0)
        .says("DepthU 1024")
        .says("bytes of LDS, of 65536");
    folder.run("bench plan c.yaml --explain 2").exits(0).says("tile 32x16").says("LdsPadA: 4");
    folder.run("bench plan c.yaml --explain 12").exits(2).says("the largest group has 12");
    folder.run("bench plan c.yaml --gpu-targets gfx94").exits(2).says("did you mean");
}

#[test]
fn what_cannot_be_built_is_listed_and_refused_by_name() {
    let folder = Sandbox::empty();
    let sparse = problem(&format!("{SGEMM}, Sparse: 1"), SMALL_TILE, ONE_SIZE);
    let deep = problem(SGEMM, "PrefetchGlobalRead: [3]", ONE_SIZE);
    folder.write("c.yaml", config("", &(sparse + &deep + &problem("DataType: Z", "", ONE_SIZE))));
    let plan = folder.run("bench plan c.yaml").exits(0);
    plan.says("kernels with Sparse").says("PrefetchGlobalRead above 2").says("ComplexDouble");
    let globals = "--global-parameters GenerateSourcesAndExit=True";
    let run = folder.run(&format!("bench run c.yaml out {globals}")).exits(1);
    run.says("kernels with Sparse; try `--generator tensile`").says("(error)  -  ");
}

#[test]
fn the_dialect_decides_what_f8_means_and_the_plan_says_so() {
    let folder = Sandbox::empty();
    let types = "DataType: F8, DestDataType: S, HighPrecisionAccumulate: 1";
    folder.write(
        "c.yaml",
        config(
            "",
            &problem(
                types,
                "MatrixInstruction: [[16, 16, 32, 1, 1, 1, 1, 1, 1]], DepthU: [32]",
                ONE_SIZE,
            ),
        ),
    );
    folder
        .run("bench plan c.yaml")
        .exits(0)
        .says("0 valid")
        .says("write F8N, or pass `--dialect 4`");
    for flags in ["--dialect 4", "--dialect 4 --gpu-targets gfx950", "--gpu-targets gfx950"] {
        folder.run(&format!("bench plan c.yaml {flags}")).exits(0).says("1 valid");
    }
}

#[test]
fn a_vast_group_is_refused_with_its_count_and_can_still_be_sampled() {
    let axis = |name: &str| format!("{name}: {:?}", (1..=200).collect::<Vec<_>>());
    let axes =
        ["WorkGroupMapping", "StoreSyncOpt", "NumElementsPerBatchStore", "GlobalSplitU"].map(axis);
    let folder = sgemm("GenerateSourcesAndExit: true", &axes.join(", "));
    folder.run("bench plan c.yaml").exits(1).says("1600000000 permutations");
    let sample = |seed: u32| {
        folder
            .run(&format!("bench run c.yaml out{seed} --max-solutions 3 --seed {}", seed % 2))
            .exits(0);
        files(&folder, &format!("out{seed}"), ".hip")
            .into_iter()
            .map(|path| folder.read(path))
            .collect::<Vec<_>>()
    };
    assert_eq!(sample(0).len(), 3);
    assert!(sample(0) == sample(2) && sample(0) != sample(1));
}

#[test]
fn check_holds_the_projects_configs_to_their_target() {
    let project = Sandbox::starter();
    project.replace("configs/tuning/hgemm.yaml", "DepthU: [32, 64]", "DepthU: [4]");
    project.replace("configs/tuning/search.yaml", "LdsPadA", "LdsPad_A");
    let check = project.run("check").exits(1).says("T009").says("no multiple of 16");
    check.says("unknown key `LdsPad_A` in ForkParameters").says("did you mean `LdsPadA`?");
}

#[test]
fn run_takes_tensiles_spelling_of_a_version_and_no_timeout_of_zero() {
    let folder = sgemm("GenerateSourcesAndExit: true", "DepthU: [16]");
    run(&folder, "--code-object-version V4").exits(0);
    folder.run("bench run c.yaml out --code-object-version V3").exits(2).says("4, 5 or 6");
    folder.run("bench run c.yaml out --timeout 0").exits(2).says("--timeout");
}
