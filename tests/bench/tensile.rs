//! `--generator tensile`, with a stand-in for TensileLite whose DepthU values choose its failures.

use std::os::unix::fs::PermissionsExt as _;
use std::process::Command;

use super::hip::with_gpu;
use super::*;

const STAND_IN: &str = env!("CARGO_BIN_EXE_tensile-stand-in");
const RUN: &str = "bench run c.yaml out --generator tensile --tensile tl --format json";

/// A folder with `c.yaml`, a tensilelite folder `tl`, and a `python3` that runs the stand-in.
fn with_tensile(version: &str, globals: &str, forks: &str) -> Sandbox {
    let folder = Sandbox::empty();
    folder.write("c.yaml", config(globals, &problem(SGEMM, forks, ONE_SIZE)));
    folder.write("tl/Tensile/__init__.py", format!("__version__ = \"{version}\"\n"));
    let python = format!(
        "#!/bin/sh\necho python >>\"$STAND_IN_LOG\"\n[ \"$1\" = -c ] && exit\nshift\nexec '{STAND_IN}' \"$@\"\n"
    );
    folder.write("bin/python3", python);
    std::fs::set_permissions(folder.path("bin/python3"), std::fs::Permissions::from_mode(0o755))
        .unwrap();
    folder
}

/// On the stand-in GPU, with an empty log.
fn command(folder: &Sandbox, flags: &str) -> Command {
    folder.write("calls.log", "");
    let mut command = with_gpu(folder, &format!("{RUN} {flags}"));
    command.env(
        "PATH",
        format!("{}:{}", folder.path("bin").display(), std::env::var("PATH").unwrap()),
    );
    command
}

fn emulate(folder: &Sandbox, flags: &str) -> Run {
    Run::of(&mut command(folder, &format!("--client emulator {flags}")))
}

/// The DepthU of each kernel that the stand-in was asked to write.
fn written(folder: &Sandbox) -> Vec<String> {
    let log = folder.read("calls.log");
    let mut kernels: Vec<_> =
        log.lines().filter_map(|line| Some(line.strip_prefix("kernel ")?.to_owned())).collect();
    kernels.sort();
    kernels
}

#[test]
#[ignore = "needs clang and g++"]
fn each_request_ends_as_a_kernel_a_duplicate_or_a_rejection() {
    for version in ["4.33.0", "5.0.0"] {
        let forks =
            "DepthU: [8, 16, 24, 40, 48, 56, 128, 256], VectorWidthA: [-1, 1], StreamK: [3]";
        let folder = with_tensile(version, "", forks);
        let run = emulate(&folder, "").exits(1).says("should be");
        let keys = ["solutions", "duplicates", "rejected", "dropped", "passed", "failed"];
        assert_eq!(counts(&run, keys), [4, 4, 8, 1, 2, 1], "{}", run.stderr);
        assert!(!run.stderr.contains("no effect"));
        let expected = serde_json::json!({
            "Generating asm kernel error: total vgpr: 300 not in [0, 256].": 2,
            "Invalid parameter value: DepthU = 24": 2,
            "Kernel Uses too many bytes of LDS": 2,
            "Tensile wrote no kernel: ZeroDivisionError: division by zero": 2,
        });
        assert_eq!(details(&folder)["rejected"], expected);
        assert!(
            details(&folder)["dropped"][0]["reason"]
                .as_str()
                .unwrap()
                .contains("invalid instruction")
        );

        let solutions = yaml(&folder.read(file(&folder, "out/2_BenchmarkData", ".yaml")));
        assert_eq!(solutions[0]["MinimumRequiredVersion"], version);
        let record = &solutions[4];
        assert!(
            record["Derived"] == true && record["StreamK"] == 3 && record.get("Rocsmith").is_none()
        );
        assert_eq!(record["WorkGroupMappingXCCGroup"], -1);
    }
}

#[test]
#[ignore = "needs clang and g++"]
fn only_new_kernels_are_written_and_a_rerun_starts_no_python() {
    let folder = with_tensile("4.33.0", "", "DepthU: [8, 16, 256], WorkGroupMapping: [1, 4]");
    let first = emulate(&folder, "").exits(0);
    assert_eq!(counts(&first, ["solutions", "compiled", "passed"]), [4, 2, 4]);
    assert_eq!(
        (written(&folder), files(&folder, "out/1_BenchmarkProblems", ".co").len()),
        (vec!["16".into(), "8".into()], 2)
    );

    let again = emulate(&folder, "").exits(0);
    assert_eq!(
        (counts(&again, ["compiled", "rejected", "passed"]), folder.read("calls.log")),
        ([0, 2, 4], String::new())
    );

    folder.replace("c.yaml", "[8, 16,", "[8, 32, 16,");
    assert_eq!(counts(&emulate(&folder, "").exits(0), ["compiled", "passed"]), [1, 6]);
    assert_eq!(written(&folder), ["32"]);

    // Tensile names these kernels otherwise in this batch, and they are still found.
    folder.replace("c.yaml", "[1, 4]", "[1, 4, 6]");
    assert_eq!(counts(&emulate(&folder, "").exits(0), ["compiled", "passed"]), [0, 9]);

    let kernel = &files(&folder, "out/0_KernelCache/tensile/kernels", ".s")[0];
    folder.write(kernel, "cut");
    emulate(&folder, "").exits(0).says("is damaged or missing");
    assert_eq!(written(&folder).len(), 1);

    folder.write("tl/Tensile/KernelWriter.py", "# changed");
    emulate(&folder, "").exits(0);
    assert_eq!(written(&folder).len(), 3);
}

#[test]
#[ignore = "needs clang and g++"]
fn a_sample_is_filled_past_rejections_and_shards_write_each_kernel_once() {
    let folder = with_tensile(
        "4.33.0",
        "",
        "DepthU: [8, 16, 256, 257, 258, 259, 260, 261], WorkGroupMapping: [1, 4]",
    );
    assert_eq!(
        counts(
            &emulate(&folder, "--max-solutions 3 --kernel-cache k").exits(0),
            ["solutions", "passed"]
        ),
        [3, 3]
    );

    std::fs::remove_dir_all(folder.path("out")).unwrap();
    let mut all = Vec::new();
    for shard in ["0/2", "1/2"] {
        emulate(&folder, &format!("--shard {shard}")).exits(0);
        all.extend(written(&folder));
    }
    all.sort();
    assert_eq!(
        (all, details(&folder)["solutions"].as_array().unwrap().len()),
        (vec!["16".into(), "8".into()], 4)
    );
}

#[test]
#[ignore = "needs clang and g++"]
fn a_search_gives_a_logic_file_of_tensiles_records_which_a_pool_gives_back_whole() {
    let folder = with_tensile(
        "4.33.0",
        "NumElementsToValidate: 0, SleepPercent: 0",
        "DepthU: [32, 8, 256], NonTemporalA: [4]",
    );
    let sections = "LibraryLogic: {ScheduleName: s}\nBackend: {Name: ductile, Config: {pop_size: 4, n_gen: 1}}\n";
    folder.write("c.yaml", folder.read("c.yaml") + sections);
    Run::of(&mut command(&folder, "")).exits(0);
    let path = file(&folder, "out/3_LibraryLogic", "s_Cijk_Ailk_Bljk_SB_UserArgs.yaml");
    assert!(folder.read(&path).starts_with("# Written by rocsmith. These are Tensile's kernels."));
    let logic = yaml(&folder.read(&path));
    assert_eq!(logic[2], serde_json::json!({ "Architecture": "gfx942", "CUCount": 4 }));
    assert!(logic[5][0]["DepthU"] == 8 && logic[5][0]["ProblemType"] == logic[4]);

    folder.copy_in(&path, "pool.yaml");
    folder.write(
        "c.yaml",
        config("NumElementsToValidate: 0", &problem(SGEMM, "DepthU: [16]", ONE_SIZE)),
    );
    Run::of(&mut command(&folder, "--solution-pool pool.yaml")).exits(0);
    let record = &yaml(&folder.read(file(&folder, "out/2_BenchmarkData", ".yaml")))[4];
    assert!(record["DepthU"] == 8 && record["NonTemporalA"] == 4);
}

#[test]
#[ignore = "needs clang and g++"]
fn what_cannot_be_validated_is_built_and_not_run() {
    let folder = with_tensile("5.0.0", "", "DepthU: [8]");
    folder.replace("c.yaml", "DataType: S", "DataType: S, MXBlockA: 32");
    let run = emulate(&folder, "")
        .exits(1)
        .says("cannot validate problems with `mxBlockA`")
        .says("no solution ran");
    assert_eq!(counts(&run, ["compiled", "notRun"]), [1, 1]);
    Run::of(&mut command(&folder, "--build-only")).exits(0);
}

#[test]
#[ignore = "needs clang and g++"]
fn a_failure_of_tensile_itself_is_an_error_and_is_not_kept() {
    let folder = with_tensile("4.33.0", "", "DepthU: [8, 16], UsePLRPack: [0, 1]");
    folder.replace("c.yaml", "ISA:", "MinimumRequiredVersion: 5.0.0, ISA:");
    emulate(&folder, "--tensile-command").exits(2);
    let with_command = |words: &str| {
        Run::of(command(&folder, "--client emulator").args(["--tensile-command", words]))
    };
    with_command("false {config} {out}")
        .exits(1)
        .says("Tensile stopped before it looked at a solution");
    with_command("sh -c 'kill -9 $$' {config} {out}").exits(1).says("Tensile cannot work here");
    // A crash of its own blames the solutions, and not the machine.
    with_command("sh -c 'echo \"# Enumerating Solutions\"; kill -ABRT $$' {config} {out}")
        .exits(1)
        .says("4 rejected: Tensile wrote no kernel: signal: 6");
    with_command("Tensile c.yaml").exits(2).says("put {config} and {out}");
    let own = format!("{STAND_IN} {{config}} {{out}} --prebuilt-client {{client}}");
    let run = with_command(&own).exits(0).says("2 rejected: Invalid parameter name: UsePLRPack");
    assert_eq!(counts(&run, ["passed"]), [2]);

    folder.replace("c.yaml", "DataType: S", "DataType: D");
    emulate(&folder, "").exits(1).says("This typed-GEMM is not supported yet.");
}

#[test]
fn a_missing_tensile_is_named_and_a_plan_needs_none() {
    let folder = with_tensile(
        "4.33.0",
        "",
        "MatrixInstruction: [[16, 16, 4, 1]], StreamK: [1, 3], PrefetchGlobalRead: [3]",
    );
    folder.replace("c.yaml", "DataType: S", "DataType: S, Sparse: 1");
    let without = |arguments: &str| {
        Run::of(
            folder
                .command(rocsmith_tests::program())
                .env_remove("ROCSMITH_TENSILE")
                .args(arguments.split(' ')),
        )
    };
    without("bench run c.yaml out --generator tensile").exits(2).says("ROCSMITH_TENSILE");
    without("bench run c.yaml out --generator tensile --tensile bin")
        .exits(2)
        .says("is no tensilelite folder");
    without("bench run c.yaml out --tensile tl").exits(2).says("goes with `--generator tensile`");
    without("doctor").exits(0).says("For TensileLite: name hipBLASLt's tensilelite folder");
    let plan = &without("bench plan c.yaml --generator tensile --format json").exits(0).json()["groups"]
        [0];
    assert!(plan["valid"] == 2 && plan["kernels"].is_null(), "{plan}");
    assert!(plan["noEffect"] == serde_json::json!([]) && plan["rejected"] == serde_json::json!({}));
}

#[test]
#[ignore = "needs LLVM 22 and g++"]
fn a_baseline_gives_each_sizes_gain_and_min_gain_keeps_those_that_earn_it() {
    let folder = with_tensile("5.0.0", "NumElementsToValidate: 0, SleepPercent: 0", "DepthU: [16]");
    folder.replace(
        "c.yaml",
        "Exact: [40, 24, 2, 20]",
        "Exact: [40, 24, 2, 20], Exact: [48, 24, 2, 20]",
    );
    folder.write("c.yaml", folder.read("c.yaml") + "LibraryLogic:\n");
    // The installed library is twice as slow, but for a kernel twice as fast that needs an M of 48.
    let entries = "Groups: [[{DepthU: 32}, {DepthU: 8, AssertFree0ElementMultiple: 16}]]";
    folder.write("installed.yaml", config("", &problem(SGEMM, entries, ONE_SIZE)));
    let mut build = folder.command(STAND_IN);
    Run::of(
        build.args(["installed.yaml", "built", "--build-only"]).env("STAND_IN_LOG", "calls.log"),
    )
    .exits(0);
    folder.copy_in(&file(&folder, "built", "TensileLibrary.yaml"), "lib/TensileLibrary.yaml");
    let mut clang = folder.command("clang-22");
    clang.args(
        "--target=amdgcn-amd-amdhsa -mcpu=gfx942 -mcode-object-version=4 -o lib/TensileLibrary.co"
            .split(' '),
    );
    Run::of(clang.args(files(&folder, "built", ".s"))).exits(0);

    let run = Run::of(&mut command(&folder, "--baseline lib --min-gain 3%")).exits(0);
    let gains = &run.json()["groups"][0]["gains"];
    assert_eq!([0, 1].map(|row| gains[row]["percent"].as_f64().unwrap().round()), [100.0, -50.0]);
    assert_eq!((counts(&run, ["solutions"]), table(&folder)[0].len()), ([1], 11));
    let sizes = || {
        yaml(&folder.read(file(&folder, "out/3_LibraryLogic", ".yaml")))["ExactLogic"]
            .as_array()
            .unwrap()
            .len()
    };
    assert_eq!(sizes(), 1);
    folder.run("bench logic out --min-gain 500").exits(0).says("is removed");
    assert!(files(&folder, "out/3_LibraryLogic", ".yaml").is_empty());
    folder.run("bench logic out").exits(0);
    assert_eq!(sizes(), 2);
    folder.run("bench report out --output r.html").exits(0);
    assert!(
        folder.read("r.html").contains(">+100.0%<") && folder.read("r.html").contains(">-50.0%<")
    );

    Run::of(&mut command(&folder, "")).exits(0);
    folder.run("bench logic out --min-gain 3").exits(1).says("run with `--baseline");
    Run::of(&mut command(&folder, "--min-gain 3")).exits(2);
}
