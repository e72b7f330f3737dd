//! `bench run --generator tensile`, against Tensile itself writing the same kernels.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context as _, Result};
use rocsmith_system::llvm::{self, Tool};
use rocsmith_system::tensile::{Installation, RocmStandIn, python};

use super::figure::Figure;
use super::measure::{Cost, measure};
use super::workbench::Workbench;

/// A solution with a kernel of its own for each of the first `count` tiles.
fn config(count: u32) -> String {
    let tiles: Vec<_> =
        (0..count).map(|index| [16, 16, 16, 1, 1, 1 + index % 5, 1 + index / 5, 2, 2]).collect();
    format!(
        "GlobalParameters: {{MinimumRequiredVersion: 4.33.0}}\nBenchmarkProblems:\n\
         - - {{OperationType: GEMM, DataType: H, ComputeDataType: S, HighPrecisionAccumulate: true,\n     \
              TransposeA: true, TransposeB: false, Batched: true}}\n  \
           - ForkParameters: [MatrixInstruction: {tiles:?}, DepthU: [32]]\n    \
             BenchmarkFinalParameters: [ProblemSizes: [Exact: [256, 256, 1, 256]]]\n"
    )
}

pub fn figures(workbench: &Workbench) -> Result<Vec<Figure>> {
    let installation = Installation::find(None).context("these figures need TensileLite 4.33")?;
    let path = workbench.scratch.join("config.yaml");
    let mut ours = workbench.rocsmith();
    ours.args([
        "bench",
        "run",
        "--generator",
        "tensile",
        "--gpu-targets",
        "gfx942",
        "--build-only",
    ]);
    ours.arg(&path).arg(workbench.scratch.join("ours"));

    fs::write(&path, config(20))?;
    let tensile = tensile_itself(&installation, &path, &workbench.scratch)?;
    let first = measure(&mut ours, 1)?;
    let unchanged = measure(&mut ours, 5)?;
    fs::write(&path, config(21))?;
    let one_more = measure(&mut ours, 1)?;
    Ok(vec![
        Figure::speedup("20 of Tensile's solutions, a first run", first, tensile, 1.0),
        Figure::speedup("the same, after adding one solution", one_more, tensile, 10.0),
        Figure::speedup("the same, unchanged", unchanged, tensile, 100.0),
    ])
}

/// On all cores, and probing the real assembler. It only writes the kernels, since building them
/// would need ROCm, while rocsmith assembles them too.
fn tensile_itself(installation: &Installation, config: &Path, scratch: &Path) -> Result<Cost> {
    let (clang, rocm) = (llvm::find(Tool::Clang, None)?.path, scratch.join("rocm"));
    let mut command = Command::new(python()?);
    RocmStandIn { target: "gfx942", clang: &clang, answers: scratch }.serve(&mut command, &rocm)?;
    command.env("TENSILE_ROCM_ASSEMBLER_PATH", &clang).current_dir(scratch);
    command.arg(installation.program()).arg(config).arg("theirs");
    command.arg("--prebuilt-client").arg(rocm.join(RocmStandIn::CLIENT));
    measure(command.args(["--global-parameters", "GenerateSourcesAndExit=True"]), 1)
}
