//! `bench merge`.

use rocsmith_tests::{Run, Sandbox, corpus, python, tensile, yaml};
use serde_json::{Value, json};

use crate::logic_files::{BASE, NAME, TUNED, as_dict, as_saved_on_windows, library};

fn merge(folder: &Sandbox, flags: &str) -> Run {
    folder.run(&format!("bench merge Equality tuned --output merged {flags}"))
}

fn merged(folder: &Sandbox, flags: &str) -> String {
    merge(folder, flags).exits(0);
    folder.read(format!("merged/{NAME}"))
}

fn values(solutions: &Value, key: &str) -> Value {
    solutions.as_array().unwrap().iter().map(|solution| solution[key].clone()).collect()
}

#[test]
fn winners_replace_add_and_reuse_as_the_options_say() {
    let folder = library();
    let logic = yaml(&merged(&folder, ""));
    assert_eq!(values(&logic[5], "MacroTile1"), json!([128, 64, 16]));
    assert_eq!(values(&logic[5], "SolutionIndex"), json!([0, 1, 2]));
    let results = |flags| -> Value {
        yaml(&merged(&folder, flags))[7]
            .as_array()
            .unwrap()
            .iter()
            .map(|row| row[1].clone())
            .collect()
    };
    assert_eq!(results(""), json!([[1, 250.0], [0, 500.0], [2, 38.0], [0, 450.0]]));
    assert_eq!(
        results("--force_merge False"),
        json!([[2, 250.0], [0, 500.0], [1, 40.0], [0, 450.0]])
    );
    assert_eq!(results("--no-eff"), json!([[1, 0.0], [0, 500.0], [2, 0.0], [0, 0.0]]));
    assert_eq!(logic[7][3][0], json!([8192, 8192, 1, 512]));
    assert_eq!(results("--notrim").as_array().unwrap().len(), 6);
    folder.replace(TUNED, "MatrixInstruction: [16, 16, 16, 1]", "MatrixInstruction: []");
    assert_eq!(results("--add-solution-tags").as_array().unwrap().len(), 5);
}

#[test]
fn what_is_unchanged_keeps_its_bytes() {
    let folder = library();
    folder.replace(BASE, "[4096, 4096, 1, 4096]", "[4096,4096, 1,  4096] # the common one");
    let (base, clean) = (folder.read(BASE), merged(&folder, ""));
    let kept = &base[base.find("DepthU: 32 # 64").unwrap()..base.find("SolutionIndex: 1").unwrap()];
    assert!(clean.contains(kept) && clean.contains("[4096,4096, 1,  4096] # the common one"));
    assert!(clean.contains("    DepthU: 64\n    GlobalSplitU: 4\n    ISA: [9, 4, 2]\n"));

    folder.write(BASE, as_saved_on_windows(&base));
    assert_eq!(merged(&folder, ""), as_saved_on_windows(&clean));
    folder.run("bench merge Equality Equality -o Equality").exits(0).says("up to date");
}

#[test]
fn in_place_it_keeps_a_backup_and_a_dry_run_changes_nothing() {
    let folder = library();
    let (before, base) = (folder.snapshot(), folder.read(BASE));
    folder
        .run("bench merge Equality tuned -o Equality --dry-run")
        .exits(0)
        .says("+    GlobalSplitU: 4");
    assert_eq!(folder.snapshot(), before);
    let report = folder.run("bench merge Equality tuned -o Equality --format json").exits(0).json();
    assert_eq!(folder.read(format!("{}/{NAME}", report["backup"].as_str().unwrap())), base);
    assert_eq!(report["files"][0]["sizesReplaced"], 2);
    folder.run("bench check Equality").exits(0).says("0 notes (checked 1 logic file)");
}

#[test]
fn any_mix_of_forms_gives_the_same_meaning() {
    let folder = library();
    folder.write(format!("expected/{NAME}"), merged(&folder, ""));
    let (base, tuned) = (folder.read(BASE), folder.read(TUNED));
    let dict_base = as_dict(&base, json!({ "DepthU": 32, "GlobalSplitU": 1 }));
    let dict_tuned = as_dict(&tuned, json!({ "DepthU": 64, "GlobalSplitU": 4 }));
    let anchored = |text: &str| {
        text.replacen("ISA: [", "ISA: &id001 [", 1).replace("ISA: [9, 4, 2]", "ISA: *id001")
    };
    for (base, tuned) in [
        (&dict_base, &tuned),
        (&base, &dict_tuned),
        (&dict_base, &dict_tuned),
        (&anchored(&base), &anchored(&tuned)),
    ] {
        folder.write(BASE, base);
        folder.write(TUNED, tuned);
        merged(&folder, "");
        let mut report = folder.run("bench diff expected merged --format json").exits(0).json();
        for file in report["files"].as_array_mut().unwrap() {
            assert_eq!(values(&file["header"].take(), "name"), json!(["MinimumRequiredVersion"]));
            for key in ["added", "removed", "repointed", "retimed"] {
                assert_eq!(file[key], json!([]), "{base}\n{tuned}");
            }
            assert_eq!([&file["solutionsAdded"], &file["solutionsRemoved"]], [0, 0]);
        }
    }
}

#[test]
fn a_library_without_sizes_gets_each_solution_once() {
    let folder = library();
    for file in [BASE, TUNED] {
        let text = folder.read(file);
        let start = &text[..text.find("- - - [").unwrap()];
        folder.write(
            file,
            format!("{start}- null\n- null\n- null\n- DeviceEfficiency\n- FreeSize\n"),
        );
    }
    assert_eq!(values(&yaml(&merged(&folder, ""))[5], "MacroTile1"), json!([64, 128, 16, 64, 16]));
}

#[test]
fn an_empty_base_is_filled_and_an_output_among_the_inputs_is_not_one() {
    let folder = library();
    let text = folder.read(BASE);
    let start = &text[..text.find("- - Assert").unwrap()];
    folder
        .write(BASE, format!("{start}- []\n- [2, 3, 0, 1]\n{}- Equality\n", "- null\n".repeat(4)));
    let merge = || folder.run("bench merge Equality tuned -o tuned/merged").exits(0);
    assert!(!merge().stderr.contains("afresh"));
    merge().says("up to date");
    folder
        .run(&format!("bench diff {TUNED} tuned/merged/{NAME}"))
        .exits(0)
        .says("0 sizes added, 0 removed, 0 re-pointed; 0");
}

#[test]
fn another_count_of_compute_units_gets_a_warning() {
    let folder = library();
    folder.replace(TUNED, "- gfx942\n", "- {Architecture: gfx942, CUCount: 80}\n");
    merge(&folder, "").exits(0).says("says gfx942 with 80 CUs");
}

#[test]
fn another_problem_built_in_kernels_and_made_up_times_are_refused() {
    let folder = library();
    let tuned = folder.read(TUNED);
    let tensile_s = "# Written by rocsmith. These are Tensile's kernels.";
    let built_in = "Rocsmith: {Format: 1, Kernels: rocsmith, Times: gpu}\n";
    for (text, reason) in [
        (
            tuned.replace("TransposeB: false", "TransposeB: true"),
            "TransposeB is true, and not false",
        ),
        (format!("{tensile_s}\n# These times are synthetic.\n{tuned}"), "made-up times"),
        (built_in.to_owned() + &as_dict(&tuned, json!({})), "built-in kernels"),
    ] {
        folder.write(TUNED, text);
        merge(&folder, "").exits(1).says("T023").says(reason);
        assert!(!folder.path("merged").exists());
    }
    std::fs::rename(folder.path(TUNED), folder.path("tuned/unpaired.yaml")).unwrap();
    merge(&folder, "").exits(1).says("built-in kernels");
    folder.write(
        "tuned/unpaired.yaml",
        format!("{tensile_s}\n# The times were measured on a GPU.\n{tuned}"),
    );
    merge(&folder, "").exits(0).says("copied");
    folder
        .run("bench merge . Equality -o merged")
        .exits(1)
        .says("name the folder that holds the file");
}

#[test]
#[ignore = "needs clang"]
fn the_logic_that_a_run_writes_is_clean_and_stays_out_of_tensile_s() {
    let folder = crate::sgemm("", "DepthU: [8]");
    crate::run(&folder, "").exits(0);
    folder.run("bench check out").exits(1).says("3_LibraryLogic, which `bench logic` writes");
    folder.run("bench logic out --allow-host-times").exits(0);
    for path in ["out", "out/3_LibraryLogic"] {
        folder.run(&format!("bench check {path}")).exits(0).says("0 errors, 0 warnings, 0 notes");
    }
    folder.write("base/any.yaml", library().read(BASE));
    let run = folder.run("bench merge base out/3_LibraryLogic -o merged");
    run.exits(1).says("built-in kernels with made-up times");
}

#[test]
#[ignore = "needs the corpus, TensileLite and PyYAML"]
fn it_gives_merge_py_s_data() {
    let folder = library();
    let name = "aquavanjaram_Cijk_Ailk_Bljk_SB_UserArgs.yaml";
    let real = std::fs::read_to_string(corpus("tensile/logic").join(name)).unwrap();
    folder.write(format!("Equality/{name}"), real.replacen("StaggerU: 32", "StaggerU: 0", 1));
    // One changed solution, one key less, a faster winner, and a new size that comes twice.
    let tuned = real
        .replacen("WorkGroupMapping: ", "WorkGroupMapping: 1", 1)
        .replace("      ActivationNoGuard: false\n", "")
        .replace("  ActivationNoGuard: false\n", "")
        .replace("[0, 0.0]", "[0, 7.5]")
        .replace("[4096, 5120, 1, 4096]", "[8, 8, 1, 8, 8, 8, 8, 8]")
        .replace("[8192, 8960, 1, 8192]", "[8, 8, 1, 8, 16, 16, 8, 8]");
    folder.write(format!("tuned/{name}"), tuned);
    for flags in ["", "--force_merge false", "--notrim --no_eff"] {
        let mut merge_py = python();
        merge_py.current_dir(folder.root()).arg(tensile().join("Tensile/Utilities/merge.py"));
        Run::of(merge_py.args(["Equality", "tuned", "theirs"]).args(flags.split_whitespace()))
            .exits(0);
        merge(&folder, flags).exits(0);
        for file in [NAME, name] {
            let [ours, theirs] =
                ["merged", "theirs"].map(|of| yaml(&folder.read(format!("{of}/{file}"))));
            assert!(ours == theirs, "{file} {flags}");
        }
    }
}
