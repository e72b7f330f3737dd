//! The hip client against a stand-in runtime, whose times are the same in every run.

use std::collections::BTreeSet;
use std::process::Command;

use rocsmith_tests::{checkout, program, take_turn};

use super::*;

/// `rocsmith` with the stand-in as its HIP runtime.
pub fn with_gpu(folder: &Sandbox, arguments: &str) -> Command {
    let source = checkout().join("tests/bench/hip_stand_in.cpp");
    let home = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("hip-stand-in");
    let library = home.join("libamdhip64.so.7");
    let modified = |path: &PathBuf| path.metadata().and_then(|metadata| metadata.modified()).ok();
    let _turn = take_turn("hip-stand-in");
    if modified(&library) < modified(&source) {
        std::fs::create_dir_all(&home).unwrap();
        let flags = ["-std=c++17", "-O1", "-shared", "-fPIC", "-o"];
        Run::of(Command::new("g++").args(flags).args([&library, &source])).exits(0);
    }
    let mut command = folder.command(program());
    command
        .env_remove("ROCM_PATH")
        .env("LD_LIBRARY_PATH", home)
        .env("STAND_IN_LOG", folder.path("calls.log"));
    command.args(arguments.split_whitespace());
    command
}

const RUN: &str = "bench run c.yaml out --format json";

pub fn launches(folder: &Sandbox) -> Vec<Vec<String>> {
    let log = folder.read("calls.log");
    let lines = log.lines().filter_map(|line| line.strip_prefix("launch "));
    lines.map(|line| line.split(' ').map(str::to_owned).collect()).collect()
}

#[test]
#[ignore = "needs clang and g++"]
fn it_validates_and_times_as_the_config_asks() {
    let timing = "NumWarmups: 2, SyncsPerBenchmark: 3, EnqueuesPerSync: 1, MinFlopsPerSync: 1000000, \
                  MaxEnqueuesPerSync: 4, RotatingBufferSize: 1, SleepPercent: 0, CSVExportWinner: 1";
    let folder = sgemm(timing, "DepthU: [16]");
    folder.replace("c.yaml", ONE_SIZE, &format!("{ONE_SIZE}, ICacheFlush: [false, true]"));
    folder.replace("c.yaml", "ISA: [[9, 4, 2]],", "");
    let run = Run::of(&mut with_gpu(&folder, &format!("{RUN} --device 1"))).exits(0);
    assert_eq!((counts(&run, ["passed"]), &run.json()["client"]), ([1], &"hip".into()));

    let (log, launches) = (folder.read("calls.log"), launches(&folder));
    assert!(log.contains("device 1") && !log.contains("device 0"));
    // For each row: one to validate, the warm-ups, and three syncs of four.
    assert_eq!(launches.len(), 2 * (1 + 2 + 3 * 4));
    assert!(launches.iter().all(|launch| launch[..2] == ["8", "128"]));
    assert_eq!(launches.iter().map(|launch| &launch[2]).collect::<BTreeSet<_>>().len(), 14);
    assert_eq!(log.matches("flush").count(), 2 + 4 + 3 * 4);
    // 76800 operations in 125 microseconds, with the flushes' own time taken out.
    for row in &table(&folder)[1..] {
        assert_eq!(row[10..15], ["2", "0.46875", "0.6144", "125", "0"]);
    }
    assert_eq!(details(&folder)["solutions"][0]["cells"][0]["spread"], 0.0);

    Run::of(&mut with_gpu(&folder, &format!("{RUN} --gpu-targets gfx90a")))
        .exits(1)
        .says("is a gfx942");
    Run::of(&mut with_gpu(&folder, &format!("{RUN} --gpu-targets gfx942 -d 2")))
        .exits(1)
        .says("no GPU 2");
}

#[test]
#[ignore = "needs clang and g++"]
fn a_wrong_or_faulting_kernel_never_wins_and_a_killed_run_resumes() {
    let folder = sgemm(
        "CSVExportWinner: 1, NumBenchmarks: 2, CSVMergeSameProblemID: 1",
        "DepthU: [8, 16, 32]",
    );
    let troubled = |flags: &str| {
        let mut command = with_gpu(&folder, &format!("{RUN} {flags}"));
        Run::of(command.env("STAND_IN_WRONG", "x8_MI").env("STAND_IN_FAULT", "x16_MI"))
    };
    let run = troubled("").exits(1).says("should be").says("SIGABRT").says("clientExit=2 (ERROR)");
    assert_eq!(counts(&run, ["passed", "failed"]), [1, 2]);
    let rows = table(&folder);
    assert_eq!(
        (rows.len(), &*rows[1][14], &rows[1][16..]),
        (2, "2", &["-1", "-1", "0.3072"].map(String::from)[..])
    );
    troubled("--global-parameters ExitOnFails=0").exits(0);

    assert_eq!(Run::of(with_gpu(&folder, RUN).env("STAND_IN_KILL", "x32_MI")).code, None);
    folder.write("calls.log", "");
    Run::of(&mut with_gpu(&folder, RUN)).exits(0).says("Resuming with the results of 2 solutions");
    assert!(launches(&folder).iter().all(|launch| launch[3].contains("x32_MI")));
    assert_eq!(table(&folder)[1][16..], ["1.2288", "0.6144", "0.3072"]);
}

#[test]
#[ignore = "needs clang and g++"]
fn concurrent_shards_merge_to_what_one_run_gives() {
    let folder = sgemm(
        "CSVExportWinner: 1",
        "DepthU: [16, 32], AssertFree0ElementMultiple: [1, 16], GlobalSplitU: [1, 2]",
    );
    let again = problem(SGEMM, &format!("{SMALL_TILE}, DepthU: [16]"), ONE_SIZE);
    folder.write("c.yaml", folder.read("c.yaml") + &again + "LibraryLogic:\n");
    let mut shards =
        ["--shard 0/3", "--shard 1/3", ""].map(|flag| with_gpu(&folder, &format!("{RUN} {flag}")));
    shards[2].envs(
        [("ID", "7"), ("MIN", "5"), ("MAX", "7"), ("COUNT", "3")]
            .map(|(name, value)| (format!("SLURM_ARRAY_TASK_{name}"), value)),
    );
    let shares = std::thread::scope(|scope| {
        let running = shards.each_mut().map(|shard| scope.spawn(move || Run::of(shard).exits(0)));
        running.map(|shard| counts(&shard.join().unwrap(), ["solutions"])[0])
    });
    assert_eq!(shares, [3, 3, 2]);
    let sharded = launches(&folder).len();

    Run::of(&mut with_gpu(&folder, "bench run c.yaml whole --kernel-cache out/0_KernelCache"))
        .exits(0);
    assert_eq!(launches(&folder).len(), 2 * sharded);
    for (stage, count) in [("2_BenchmarkData", 6), ("3_LibraryLogic", 1)] {
        let read = |out: &str| {
            files(&folder, &format!("{out}/{stage}"), "")
                .iter()
                .map(|path| folder.read(path))
                .collect::<Vec<_>>()
        };
        assert!(read("out") == read("whole") && read("out").len() == count);
    }
    let details = folder.read(&files(&folder, "out/2_BenchmarkData", ".json")[0]);
    assert!(details.contains("M is no multiple of 16"));
}

#[test]
#[ignore = "needs clang, HIP and no GPU"]
fn a_real_runtime_with_no_device_leaves_the_host_as_the_default() {
    let folder = sgemm("", "DepthU: [16]");
    folder
        .run("bench run c.yaml out --client hip")
        .exits(1)
        .says("hipErrorNoDevice")
        .says("--client host");
    folder.run("bench run c.yaml out").exits(0).says("Using the host client").says("host times");
    folder.replace("c.yaml", "ISA: [[9, 4, 2]],", "");
    folder.run("bench plan c.yaml").exits(2).says("--gpu-targets");
}
