//! One op, checked and generated, against what upstream pays before it starts.

use std::fs;
use std::process::Command;

use anyhow::{Context as _, Result};
use rocsmith_system::programs::python_with;

use super::figure::Figure;
use super::workbench::Workbench;
use super::{Cost, measure};

const RUNS: usize = 11;
/// As many as upstream has configs for.
const OPS: usize = 9;

pub fn figures(workbench: &Workbench) -> Result<Vec<Figure>> {
    let python =
        python_with("yaml, jinja2").context("this needs python3-yaml and python3-jinja2")?;
    let imports = measure(Command::new(python).args(["-c", "import yaml, jinja2"]), RUNS)?;
    let figure = |op: &str| {
        // Each run gets an empty folder, so that it writes every file.
        let run = |index: usize| {
            let mut command = workbench.rocsmith();
            command.args(["hipdnn", "generate", "--mode", "full", "--config"]);
            command.arg(workbench.corpus.join(format!("hipdnn/configs/{op}.yaml")));
            measure(
                command.arg("--output-dir").arg(workbench.scratch.join(format!("{op}{index}"))),
                1,
            )
        };
        let mut costs = (0..RUNS).map(run).collect::<Result<Vec<Cost>>>()?;
        costs.sort_by_key(|cost| cost.wall);
        let what = format!("hipdnn generate, {op}, against importing yaml and jinja2");
        Ok(Figure::speedup(&what, costs[RUNS / 2], imports, 1.0))
    };
    let mut figures =
        ["convolution_fwd", "sdpa"].into_iter().map(figure).collect::<Result<Vec<_>>>()?;
    let what = format!("hipDNN workflow, from {OPS} ops to ten times as many");
    figures.extend(Figure::growth(
        &what,
        workflow(workbench, OPS)?,
        workflow(workbench, 10 * OPS)?,
    ));
    Ok(figures)
}

/// Checks and generates a project of `ops` drafted ops, whose outputs are already there.
fn workflow(workbench: &Workbench, ops: usize) -> Result<Cost> {
    let root = workbench.scratch.join(format!("project{ops}"));
    fs::create_dir_all(root.join("configs/hipdnn"))?;
    fs::create_dir_all(root.join("schemas"))?;
    fs::write(root.join("rocsmith.toml"), "")?;
    let run = |arguments: &str, runs| {
        measure(workbench.rocsmith().arg("--root").arg(&root).args(arguments.split(' ')), runs)
    };
    let fields = "--inputs x,scale,bias? --outputs y --attributes axis:long,pad:[long]";
    for number in 0..ops {
        run(&format!("hipdnn new op{number}_fwd {fields} --infer match_input --yes"), 1)?;
    }
    run("workflow --yes", 5)
}
