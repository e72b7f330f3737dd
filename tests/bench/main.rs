//! `bench`.

mod cache;
mod check;
mod corpus;
mod custom;
mod draft;
mod hip;
mod kernels;
mod logic_check;
mod logic_diff;
mod logic_files;
mod logic_merge;
mod manual;
mod plan;
mod results;
mod search;
mod slurm;
mod tensile;
mod trust;
mod upstream;
mod verify;

use std::path::PathBuf;

use rocsmith_tests::{Run, Sandbox, files_under, is_full, yaml};
use serde_json::Value;

const SGEMM: &str = "DataType: S, TransposeA: false, TransposeB: false";
const SMALL_TILE: &str = "MatrixInstruction: [[16, 16, 4, 1, 1, 1, 1, 2, 1]]";
const ONE_SIZE: &str = "ProblemSizes: [Exact: [40, 24, 2, 20]]";

/// One entry of BenchmarkProblems. The parts are the insides of YAML's brackets.
fn problem(problem_type: &str, forks: &str, finals: &str) -> String {
    format!(
        "- - {{Batched: true, {problem_type}}}\n  - ForkParameters: [{forks}]\n    \
         BenchmarkFinalParameters: [{finals}]\n"
    )
}

fn config(globals: &str, problems: &str) -> String {
    format!("GlobalParameters: {{ISA: [[9, 4, 2]], {globals}}}\nBenchmarkProblems:\n{problems}")
}

/// A folder with `c.yaml`: a small SGEMM with these further forks.
fn sgemm(globals: &str, forks: &str) -> Sandbox {
    let folder = Sandbox::empty();
    folder.write(
        "c.yaml",
        config(globals, &problem(SGEMM, &format!("{SMALL_TILE}, {forks}"), ONE_SIZE)),
    );
    folder
}

/// Runs `c.yaml` into `out` on the host.
fn run(folder: &Sandbox, flags: &str) -> Run {
    folder.run(&format!("bench run c.yaml out --client host --format json {flags}"))
}

/// These counts of the first group.
fn counts<const N: usize>(run: &Run, keys: [&str; N]) -> [u64; N] {
    let group = &run.json()["groups"][0];
    keys.map(|key| group[key].as_u64().unwrap())
}

/// The files under a folder whose names end so, in name order.
fn files(folder: &Sandbox, under: &str, ending: &str) -> Vec<PathBuf> {
    let mut files = files_under(&folder.path(under));
    files.retain(|file| file.to_str().unwrap().ends_with(ending));
    files
}

#[track_caller]
fn file(folder: &Sandbox, under: &str, ending: &str) -> PathBuf {
    let [only] = files(folder, under, ending).try_into().unwrap();
    only
}

fn details(folder: &Sandbox) -> Value {
    serde_json::from_str(&folder.read(file(folder, "out/2_BenchmarkData", ".json"))).unwrap()
}

fn table(folder: &Sandbox) -> Vec<Vec<String>> {
    let text = folder.read(file(folder, "out/2_BenchmarkData", ".csv"));
    text.lines().map(|line| line.split(", ").map(str::to_owned).collect()).collect()
}

#[track_caller]
fn assert_all_pass(run: Run) {
    let run = run.exits(0);
    let groups = run.json()["groups"].as_array().unwrap().clone();
    assert!(!groups.is_empty());
    for group in groups {
        assert!(
            group["solutions"] != 0 && group["passed"] == group["solutions"],
            "{group}\n{}",
            run.stderr
        );
    }
}
