//! `inspect` against the LLVM programs that give the same facts, and against itself on less input.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context as _, Result};
use rocsmith_system::llvm::{self, Tool};
use rocsmith_system::programs::ROCRAND;
use rocsmith_system::walk;
use serde_json::Value;

use super::figure::Figure;
use super::workbench::Workbench;
use super::{Cost, measure};
use crate::checkout::checkout;
use crate::hipblaslt;

const OPCODE: &str = "v_mfma_f32_32x32x8f16";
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
    Ok(figures.into_iter().chain(growth).chain(on_hipblaslt(workbench)?).collect())
}

fn on_hipblaslt(workbench: &Workbench) -> Result<Vec<Figure>> {
    let library = hipblaslt::find(checkout()?.target_directory.as_std_path())
        .context("hipBLASLt's kernels are missing; `cargo xtask test --install` downloads them")?;
    let inspect = |arguments: &[&str], path: &Path, runs| {
        measure(workbench.rocsmith().arg("inspect").args(arguments).arg(path), runs)
    };
    let json = inspect(&["object", "--format", "json"], &library, 1)?;

    let bundles = walk::files_with(&library, &["co"])?;
    let size = |file: &&PathBuf| file.metadata().map_or(0, |metadata| metadata.len());
    let largest = bundles.iter().max_by_key(size).context("hipBLASLt has no code objects")?;
    let kernel = first_kernel(workbench, largest)?;
    let read = inspect(&["object"], largest, 5)?;
    let isa = |path| inspect(&["isa", "--kernel", &kernel], path, 5);
    let in_library = isa(&library)?;

    // The library has one target, so every bundle is another target's beside rocRAND's gfx906.
    let rocrand =
        ROCRAND.iter().find(|path| Path::new(path).exists()).context("rocRAND is missing")?;
    let mixed = workbench.scratch.join("mixed");
    std::fs::create_dir(&mixed)?;
    for file in bundles.iter().map(PathBuf::as_path).chain([Path::new(rocrand)]) {
        std::fs::copy(file, mixed.join(file.file_name().unwrap_or_default()))?;
    }
    let select = |path| inspect(&["object", "--target", "gfx906"], path, 5);

    // llvm-objdump would take minutes on all of it. It cannot open a compressed bundle, and is not
    // charged for the unpacking.
    let (sample, plain) = (workbench.scratch.join("sample"), workbench.scratch.join("plain"));
    std::fs::create_dir(&sample)?;
    for file in bundles.iter().step_by(10) {
        std::fs::copy(file, sample.join(file.file_name().unwrap_or_default()))?;
    }
    inspect(&["extract", "--output", &plain.to_string_lossy()], &sample, 1)?;
    let find = inspect(&["find", "--opcode", OPCODE], &sample, 5)?;
    let mut pipe = Command::new("sh");
    pipe.args(["-c", r#""$0" -d "$1"/* | grep -c "$2""#])
        .arg(llvm::find(Tool::Objdump, None)?.path);
    let grep = measure(pipe.arg(&plain).arg(OPCODE), 1)?;
    Ok(vec![
        Figure::speedup(
            "find in every tenth hipBLASLt bundle, against llvm-objdump piped to grep",
            find,
            grep,
            30.0,
        ),
        cpu_ratio("the same, in CPU time", find, grep, 1.0 / 30.0),
        cpu_ratio(
            "isa of a kernel given its file, against reading that file",
            isa(largest)?,
            read,
            1.0,
        ),
        Figure::speedup(
            "isa of a kernel given the whole library, against the same",
            in_library,
            read,
            1.0,
        ),
        cpu_ratio("the same, in CPU time", in_library, read, 1.0),
        cpu_ratio(
            "--target among other targets' bundles, against naming the file",
            select(&mixed)?,
            select(Path::new(rocrand))?,
            2.0,
        ),
        Figure::memory("inspect all hipBLASLt as JSON", json, 450.0),
    ])
}

fn first_kernel(workbench: &Workbench, file: &Path) -> Result<String> {
    let arguments = ["inspect", "find", "--opcode", "s_endpgm", "--format", "json"];
    let found: Value =
        serde_json::from_slice(&workbench.rocsmith().args(arguments).arg(file).output()?.stdout)?;
    Ok(found["kernels"][0]["name"].as_str().context("the file has no kernel")?.to_owned())
}

fn cpu_ratio(what: &str, ours: Cost, reference: Cost, at_most: f64) -> Figure {
    let ratio = ours.cpu.div_duration_f64(reference.cpu);
    Figure {
        what: what.to_owned(),
        measured: format!("{ratio:.3}x the CPU ({:.1?} against {:.1?})", ours.cpu, reference.cpu),
        target: format!("at most {at_most:.3}x"),
        met: ratio <= at_most,
    }
}

fn with_llvm(object: &Path, runs: usize) -> Result<Cost> {
    let run = |tool, flags: &[&str]| {
        measure(Command::new(llvm::find(tool, None)?.path).args(flags).arg(object), runs)
    };
    Ok(run(Tool::Readelf, &["--notes"])?.then(run(Tool::Objdump, &["-d", "--demangle"])?))
}
