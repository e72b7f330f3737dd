//! `inspect object` against the two LLVM programs that give the same facts.

use std::path::Path;
use std::process::Command;

use anyhow::{Context as _, Result};
use rocsmith_system::llvm::{self, Tool};
use rocsmith_system::programs::ROCRAND;

use super::figure::Figure;
use super::workbench::Workbench;
use super::{Cost, measure};

const FOLDER_OBJECTS: usize = 200;
/// Unrolled to a few thousand instructions, the size of a typical hand-written kernel.
const KERNEL: &str = "__attribute__((global)) void sweep(float *p) {
    float x = 0;
    _Pragma(\"unroll\") for (int i = 0; i < 1500; i++) x = x * p[i * 33 + __builtin_amdgcn_workitem_id_x()] + i;
    *p = x;
}";

pub fn figures(workbench: &Workbench) -> Result<Vec<Figure>> {
    let library = ROCRAND
        .iter()
        .map(Path::new)
        .find(|path| path.exists())
        .context("the input is rocRAND; on Debian, install librocrand1")?;
    let (extracted, folder) = (workbench.scratch.join("rocrand"), workbench.scratch.join("folder"));
    measure(
        workbench
            .rocsmith()
            .args(["inspect", "extract", "--target", "gfx90a:xnack-", "--output"])
            .args([&extracted, library]),
        1,
    )?;
    let object =
        std::fs::read_dir(&extracted)?.next().context("rocRAND has no gfx90a object")??.path();
    let ours =
        |path: &Path| measure(workbench.rocsmith().args(["inspect", "object"]).arg(path), 21);
    let (one, reference) = (ours(&object)?, with_llvm(&object, 7)?);

    let (source, compiled) = (workbench.scratch.join("k.hip"), workbench.scratch.join("k.co"));
    std::fs::write(&source, KERNEL)?;
    let flags = "-x hip -nogpulib -nogpuinc -O2 --offload-device-only --no-gpu-bundle-output --offload-arch=gfx942 -o";
    measure(
        Command::new(llvm::find(Tool::Clang, None)?.path)
            .args(flags.split(' '))
            .args([&compiled, &source]),
        1,
    )?;
    std::fs::create_dir(&folder)?;
    let mut one_by_one = Cost::default();
    for copy in (0..FOLDER_OBJECTS).map(|number| folder.join(format!("{number}.co"))) {
        std::fs::copy(&compiled, &copy)?;
        one_by_one = one_by_one.then(with_llvm(&copy, 1)?);
    }
    let tenfold = workbench.scratch.join("tenfold");
    std::fs::create_dir(&tenfold)?;
    for number in 0..10 {
        std::fs::copy(library, tenfold.join(format!("{number}.so")))?;
    }
    let growth =
        Figure::growth("inspect ten copies of all rocRAND", ours(library)?, ours(&tenfold)?);
    let figures = [
        Figure::speedup(
            "inspect rocRAND's gfx90a object, against llvm-readelf and llvm-objdump",
            one,
            reference,
            30.0,
        ),
        Figure::memory("inspect that object (LLVM's peak is the limit)", one, reference.peak_mib()),
        Figure::speedup(
            "inspect a folder of 200 objects, against the same",
            ours(&folder)?,
            one_by_one,
            100.0,
        ),
    ];
    Ok(figures.into_iter().chain(growth).collect())
}

fn with_llvm(object: &Path, runs: usize) -> Result<Cost> {
    let run = |tool, flags: &[&str]| {
        measure(Command::new(llvm::find(tool, None)?.path).args(flags).arg(object), runs)
    };
    Ok(run(Tool::Readelf, &["--notes"])?.then(run(Tool::Objdump, &["-d", "--demangle"])?))
}
