//! The hipDNN job. The starter ops' round trip is in generated/tests, which has the planus types.

mod build;
mod check;
mod cmake;
mod corpus;
mod generate;
mod integrate;
mod new;
pub mod stand_in;

use crate::support::Sandbox;

/// The starter project, with a copy of the stand-in in `tree`.
fn starter_with_tree() -> Sandbox {
    let project = Sandbox::starter();
    stand_in::create(&project.path("tree"));
    project
}

fn is_full_run() -> bool {
    std::env::var_os("ROCSMITH_FULL").is_some()
}

/// The code and line of each diagnostic of this severity.
fn findings(report: &serde_json::Value, severity: &str) -> Vec<(String, usize)> {
    let all = report["diagnostics"].as_array().unwrap().iter();
    let finding = |it: &serde_json::Value| {
        (it["code"].as_str().unwrap().to_owned(), it["line"].as_u64().unwrap() as usize)
    };
    all.filter(|it| it["severity"] == severity).map(finding).collect()
}
