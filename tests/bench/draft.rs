//! `bench draft`.

use rocsmith_tests::{Run, Sandbox, yaml};
use serde_json::{Value, json};

use crate::logic_files::{as_saved_on_windows, library};

const PROFILE: &str = "\
- { function: matmul, M: 64, N: 32, K: 16, transA: 'T', transB: 'N', a_type: f32_r, b_type: f32_r, d_type: f32_r, compute_type: c_xf32_r, call_count: 2 }
- { rocblas_function: rocblas_sgemm, M: 9, N: 9, K: 9, call_count: 9 }
- function: matmul
  M: 8
  N: 8
  K: 8
  call_count: 1000
    500 hipblaslt-bench -m 8 -n 8 \\
  -k 8
";

/// Calls of every kind that some target can run.
const FEATURES: [&str; 12] = [
    "-r f32_r",
    "-r f64_r",
    "-r bf16_r --batch_count 40",
    "-r f32_r --compute_type xf32_r",
    "-r f32_r --compute_type f32_bf16_r",
    "-r i8_r --c_type i32_r --d_type i32_r --compute_type i32_r --transA T",
    "--a_type f8_r --b_type bf8_r --d_type bf16_r --scaleA 1 --scaleB 1 --transA T --bias_vector",
    "-r f8_r --scaleA 2 --scaleB 2 --scaleC --scaleD --transA T --amaxD",
    "--a_type f8_r --compute_type f32_f16_r",
    "--gradient --bias_vector --bias_source b --transB T",
    "--gradient --use_e --bias_vector --activation_type gelu",
    "--use_e --activation_type relu --scaleAlpha_vector --batch_mode 1",
];

fn draft(folder: &Sandbox, flags: &str) -> Run {
    folder.run(&format!("bench draft app.log --output configs/tuning/app.yaml {flags}"))
}

fn problems(folder: &Sandbox) -> Value {
    yaml(&folder.read("configs/tuning/app.yaml"))["BenchmarkProblems"].take()
}

fn sizes(problem: &Value) -> Value {
    let sizes = problem[1]["BenchmarkFinalParameters"][0]["ProblemSizes"].as_array().unwrap();
    sizes.iter().map(|size| size["Exact"].clone()).collect()
}

#[test]
fn command_lines_give_a_problem_for_each_type_with_its_sizes_by_work() {
    let folder = library();
    draft(&folder, "--gpu-targets gfx942").exits(0).says("app.log:7:1").says("f4_r");
    let drafted = problems(&folder);
    assert_eq!(sizes(&drafted[0]), json!([[4096, 2048, 1, 4096], [4096, 16, 1, 4096]]));
    assert_eq!(sizes(&drafted[1]), json!([[1024, 2048, 1, 512, 1024, 1024, 1088, 512]]));
    assert_eq!([&drafted[0][0]["DataType"], &drafted[1][0]["DataType"]], ["B", "H"]);
    assert_eq!(drafted[1][1]["BenchmarkFinalParameters"][1], json!({ "BiasTypeArgs": ["S"] }));

    let saved = as_saved_on_windows(&folder.read("app.log"));
    folder.write("app.log", [saved.as_bytes(), b"50% \xdb\xdb\r"].concat());
    draft(&folder, "--gpu-targets gfx942").exits(0).says("up to date");
}

#[test]
fn the_profile_s_counts_decide_the_order() {
    let folder = Sandbox::empty();
    folder.write("app.log", PROFILE);
    assert_eq!(draft(&folder, "--gpu-targets gfx942 --format json").exits(0).json()["calls"], 1502);
    let drafted = problems(&folder);
    assert_eq!(
        [sizes(&drafted[0]), sizes(&drafted[1])],
        [json!([[8, 8, 1, 8]]), json!([[64, 32, 1, 16]])]
    );
    assert_eq!(drafted[1][0]["F32XdlMathOp"], "X");
}

#[test]
fn every_draft_passes_check_and_all_its_permutations_are_valid() {
    let folder = Sandbox::empty();
    folder.write("rocsmith.toml", "");
    let lines = FEATURES.iter().flat_map(|flags| {
        ["-m 8192 -n 8192 -k 512", "-m 30 -n 1 -k 9000"]
            .map(|size| format!("hipblaslt-bench {size} {flags}\n"))
    });
    folder.write("app.log", lines.collect::<String>());
    for (target, count) in
        [("gfx90a", 9), ("gfx942", 12), ("gfx950", 12), ("gfx1100", 9), ("gfx1201", 11)]
    {
        for dialect in [4, 5] {
            draft(&folder, &format!("--gpu-targets {target} --dialect {dialect}")).exits(0);
            folder.run("check").exits(0).says("0 errors, 0 warnings, 0 notes");
            let plan =
                folder.run("bench plan configs/tuning/app.yaml --format json").exits(0).json();
            let groups = plan["groups"].as_array().unwrap();
            assert_eq!(groups.len(), count, "{target}");
            for group in groups {
                assert_eq!(group["valid"], group["permutations"], "{target} {group}");
                assert!((3..=48).contains(&group["valid"].as_u64().unwrap()));
            }
        }
    }
}

#[test]
fn a_damaged_or_empty_log_writes_nothing() {
    let folder = library();
    let log = folder.read("app.log");
    for (text, message) in [
        (&log[..log.rfind("--a_type").unwrap()], "app.log:8:1"),
        (&log[..log.rfind(" -n ").unwrap()], "app.log:8:1"),
        (&log[..log.rfind("96 --lda").unwrap()], "app.log:8:1"),
        (&log[..log.rfind(" --activation_type").unwrap()], "no line ending"),
        (&PROFILE[..40], "app.log:1:1"),
        ("usage: hipblaslt-bench --help\n", "no hipBLASLt call"),
        ("hipblaslt-bench -m 1 -m 2 -n 1 -k 1 --grouped_gemm\n", "grouped GEMMs"),
    ] {
        folder.write("app.log", text);
        draft(&folder, "--gpu-targets gfx942").exits(1).says(message);
        assert!(!folder.path("configs").exists());
    }
}
