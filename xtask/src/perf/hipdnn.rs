//! One op, checked and generated, against what upstream pays before it starts.

use std::process::Command;

use anyhow::{Context as _, Result};

use super::{Cost, Figure, Lab, measure};
use crate::programs::python_with;

const RUNS: usize = 11;

pub fn figures(lab: &Lab) -> Result<Vec<Figure>> {
    let python =
        python_with("yaml, jinja2").context("this needs python3-yaml and python3-jinja2")?;
    let imports = measure(Command::new(python).args(["-c", "import yaml, jinja2"]), RUNS)?;
    let figure = |op: &str| {
        // Each run gets an empty folder, so that it writes every file.
        let run = |index: usize| {
            let mut command = lab.rocsmith();
            command.args(["hipdnn", "generate", "--mode", "full", "--config"]);
            command.arg(lab.corpus.join(format!("hipdnn/configs/{op}.yaml")));
            measure(command.arg("--output-dir").arg(lab.scratch.join(format!("{op}{index}"))), 1)
        };
        let mut costs = (0..RUNS).map(run).collect::<Result<Vec<Cost>>>()?;
        costs.sort_by_key(|cost| cost.wall);
        let what = format!("hipdnn generate, {op}, against importing yaml and jinja2");
        Ok(Figure::speedup(&what, costs[RUNS / 2], imports, 1.0))
    };
    ["convolution_fwd", "sdpa"].into_iter().map(figure).collect()
}
