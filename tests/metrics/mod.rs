//! The metrics job.

mod build;
mod corpus;
mod diagnostics;
mod eval;
mod faults;
mod tools;
mod workflow;

use crate::support::{Sandbox, corpus};

const UPSTREAM: &str = "src/rocprof_compute_soc/analysis_configs";

/// A copy of the starter project's metrics, with its outputs up to date.
fn starter() -> Sandbox {
    let project = Sandbox::starter();
    let settings = project.read("configs/rocsmith.toml");
    let is_ours =
        |section: &&str| !section.starts_with("hipdnn]") && !section.starts_with("tuning]");
    project.write(
        "configs/rocsmith.toml",
        settings.split("\n[").filter(is_ours).collect::<Vec<_>>().join("\n["),
    );
    for folder in ["schemas", "configs/hipdnn", "configs/tuning"]
        .map(|folder| project.path(folder))
        .iter()
        .filter(|folder| folder.exists())
    {
        std::fs::remove_dir_all(folder).unwrap();
    }
    project.run("workflow").exits(0);
    project
}

fn corpus_copy() -> Sandbox {
    let tree = Sandbox::empty();
    tree.copy_in(&corpus("metrics"), "");
    tree
}

fn cache_panel(arch: &str) -> String {
    format!("configs/analysis/{arch}/1700_l2_cache.yaml")
}

/// Runs the workflow, requires a clean check after it, and gives the files that it changed.
#[track_caller]
fn sync(project: &Sandbox) -> Vec<String> {
    let report = project.run("workflow --yes --format json").exits(0).json();
    project.run("check --deny-warnings").exits(0);
    let paths = report["changes"]
        .as_array()
        .unwrap()
        .iter()
        .map(|change| change["path"].as_str().unwrap().to_owned());
    paths.filter(|path| !path.starts_with("out/")).collect()
}
