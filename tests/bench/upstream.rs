//! `--generator tensile` with a real TensileLite 4.33, whose own programs then read the results.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::process::Command;

use rocsmith_system::tensile::{RocmStandIn, python};
use rocsmith_tests::{corpus, tensile};

use super::hip::with_gpu;
use super::*;

/// One of Tensile's own programs, for gfx942.
fn upstream(folder: &Sandbox, program: &str) -> Command {
    let mut command = folder.command(python().unwrap());
    command.arg(tensile().join("Tensile").join(program));
    let (rocm, answers) = (folder.path("rocm"), folder.path("answers"));
    std::fs::create_dir_all(&answers).unwrap();
    let _ = std::fs::remove_dir_all(&rocm);
    let stand_in =
        RocmStandIn { target: "gfx942", clang: Path::new("clang-22"), answers: &answers };
    stand_in.serve(&mut command, &rocm).unwrap();
    command
}

/// The bytes of a code object's instructions.
fn machine_code(folder: &Sandbox, object: &Path) -> Vec<u8> {
    let mut copy = folder.command("llvm-objcopy-22");
    Run::of(copy.args(["--dump-section", ".text=text.bin"]).arg(object).arg("copy.o")).exits(0);
    std::fs::read(folder.path("text.bin")).unwrap()
}

fn tuned(generator: &str) -> Sandbox {
    let folder = Sandbox::empty();
    let globals = "MinimumRequiredVersion: 4.33.0, NumElementsToValidate: 0, CSVExportWinner: true";
    let problem_type = "OperationType: GEMM, DataType: H, ComputeDataType: S, HighPrecisionAccumulate: true, \
                        TransposeA: true, TransposeB: false, UseBias: 1, Activation: true, ActivationType: hipblaslt_all";
    let problem_type = if generator == "tensile" { problem_type } else { SGEMM };
    let depth = if generator == "tensile" { 16 } else { 4 };
    let forks = format!(
        "MatrixInstruction: [[16, 16, {depth}, 1, 1, 2, 2, 2, 2]], \
         Groups: [[{{DepthU: 32, AssertFree0ElementMultiple: 16}}, {{DepthU: 64, WorkGroupMapping: 2}}]]"
    );
    let finals = "ProblemSizes: [Exact: [64, 64, 1, 64], Exact: [72, 64, 1, 64]]";
    let arguments = if generator == "tensile" {
        ", BiasTypeArgs: [s], ActivationArgs: [[Enum: relu]]"
    } else {
        ""
    };
    let logic = "LibraryLogic: {ScheduleName: aquavanjaram, ArchitectureName: gfx942, LibraryType: Equality}\n";
    folder.write(
        "c.yaml",
        config(globals, &problem(problem_type, &forks, &format!("{finals}{arguments}"))) + logic,
    );
    Run::of(&mut with_gpu(&folder, &format!("bench run c.yaml out --generator {generator}")))
        .exits(0);
    folder
}

#[test]
#[ignore = "needs TensileLite, LLVM 22 and g++"]
fn winners_go_through_tensile_create_library_to_the_same_machine_code() {
    let folder = tuned("tensile");
    let mut create = upstream(&folder, "bin/TensileCreateLibrary");
    create.args([folder.path("out/3_LibraryLogic"), folder.path("library")]).args(
        "HIP --architecture gfx942 --code-object-version V4 --generate-sources-and-exit --keep-build-tmp --no-enumerate".split(' '),
    );
    // It exits with 1 after it has written everything.
    let created = Run::of(&mut create);
    let mut theirs = Vec::new();
    for source in files(&folder, "library", ".s") {
        let mut clang = folder.command("clang-22");
        clang.args(
            "--target=amdgcn-amd-amdhsa -mcpu=gfx942 -mcode-object-version=4 -o k.co".split(' '),
        );
        Run::of(clang.arg(source)).exits(0);
        theirs.push(machine_code(&folder, "k.co".as_ref()));
    }
    let objects = files(&folder, "out/1_BenchmarkProblems", ".co");
    let mut ours: Vec<_> = objects.iter().map(|object| machine_code(&folder, object)).collect();
    ours.sort();
    theirs.sort();
    assert!(ours.len() == 2 && ours == theirs, "{}\n{}", created.stdout, created.stderr);
}

#[test]
#[ignore = "needs TensileLite, LLVM 22 and g++"]
fn tensiles_library_logic_picks_the_same_winners_and_merge_py_takes_ours() {
    for generator in ["tensile", "builtin"] {
        let folder = tuned(generator);
        let ours = file(&folder, "out/3_LibraryLogic", ".yaml");
        folder.copy_in(&folder.path("out/2_BenchmarkData"), "theirs/2_BenchmarkData");
        let stage = "LibraryLogic: {ScheduleName: aquavanjaram, ArchitectureName: gfx942, LibraryType: Equality}\n";
        folder.write(
            "logic.yaml",
            format!("GlobalParameters: {{CSVExportWinner: true, UseEffLike: false}}\n{stage}"),
        );
        Run::of(upstream(&folder, "bin/Tensile").args(["logic.yaml", "theirs"])).exits(0);
        let winners = |path: &Path| {
            let logic = yaml(&folder.read(path));
            let depth =
                |entry: &Value| logic[5][entry[1][0].as_u64().unwrap() as usize]["DepthU"].clone();
            BTreeMap::from_iter(
                logic[7]
                    .as_array()
                    .unwrap()
                    .iter()
                    .map(|entry| (entry[0].to_string(), depth(entry))),
            )
        };
        let theirs = file(&folder, "theirs/3_LibraryLogic", ".yaml");
        assert!(winners(&ours) == winners(&theirs) && winners(&ours).len() == 2);
        assert_eq!(ours.file_name(), theirs.file_name());

        let mut merge = upstream(&folder, "Utilities/merge.py");
        Run::of(merge.args(["theirs/3_LibraryLogic", "out/3_LibraryLogic", "merged"])).exits(0);
        assert_eq!(winners(&file(&folder, "merged", ".yaml")).len(), 2);
    }
}

#[test]
#[ignore = "needs TensileLite, LLVM 22 and g++"]
fn a_pool_of_tensiles_records_gives_the_same_records_and_kernels() {
    let folder = tuned("tensile");
    let pool = "--generator tensile --solution-pool out/3_LibraryLogic";
    let run = Run::of(&mut with_gpu(&folder, &format!("bench run c.yaml again {pool}"))).exits(0);
    assert!(!run.stderr.contains("other values"), "{}", run.stderr);
    let [first, again] = ["out", "again"].map(|out| {
        let objects = files(&folder, &format!("{out}/1_BenchmarkProblems"), ".co");
        BTreeSet::from_iter(objects.iter().map(|object| machine_code(&folder, object)))
    });
    assert!(first.len() == 2 && first == again);
}

const SAMPLE: [&str; 2] = ["sparse/spmm_gsuc.yaml", "streamk/sk_sgemm_alpha0.yaml"];
/// The faults of Tensile 4.33's own kernels that docs/bench-tensile.md lists, by config.
const KNOWN_FAULTS: [&str; 3] =
    ["gemm/dtv.yaml", "groupedgemm/grouped_gemm_ck_gfx942.yaml", "gsu/f32_gsu.yaml"];

#[test]
#[ignore = "needs TensileLite, the corpus and clang"]
fn the_groups_that_upstream_finds_valid_pass_on_the_emulator() {
    let mut valid = BTreeMap::<_, Vec<_>>::new();
    for line in std::fs::read_to_string(corpus("tensile/expected/groups.jsonl")).unwrap().lines() {
        let group: Value = serde_json::from_str(line).unwrap();
        let [config, target] =
            ["config", "arch"].map(|key| group[key].as_str().unwrap().to_owned());
        if target.starts_with("gfx9") && group["valid"].as_u64() > Some(0) {
            valid
                .entry((config, target))
                .or_default()
                .push([group["problem"].clone(), group["group"].clone()]);
        }
    }
    valid.retain(|(config, _), _| is_full() || SAMPLE.contains(&&**config));
    assert!(valid.len() >= SAMPLE.len());
    let folder = Sandbox::empty();
    for (index, ((config, target), groups)) in valid.into_iter().enumerate() {
        let path = corpus("tensile/configs").join(&config);
        let flags = "--generator tensile --client emulator --max-solutions 2 --kernel-cache k --format json";
        let run = folder
            .run(&format!("bench run {} {index} --gpu-targets {target} {flags}", path.display()));
        let is_sound = |place: &[Value; 2]| {
            let all = run.json()["groups"].as_array().unwrap().clone();
            let group = all
                .iter()
                .find(|group| [&group["problem"], &group["group"]] == place.each_ref())
                .unwrap();
            group["solutions"] != 0 && group["passed"] == group["solutions"]
        };
        assert_eq!(
            groups.iter().all(is_sound),
            !KNOWN_FAULTS.contains(&&*config),
            "{config}\n{}",
            run.stderr
        );
    }
}
