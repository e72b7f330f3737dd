//! `bench check`, and its part in `check`.

use rocsmith_tests::{Run, Sandbox, corpus};
use serde_json::json;

use crate::logic_files::{BASE, NAME, as_dict, as_saved_on_windows, library};

/// Each finding as `CODE severity line`.
fn findings(run: &Run) -> Vec<String> {
    let report = run.json();
    let all = report["diagnostics"].as_array().unwrap().iter();
    all.map(|found| {
        format!("{} {} {}", found["code"], found["severity"], found["line"]).replace('"', "")
    })
    .collect()
}

fn check(folder: &Sandbox, arguments: &str) -> Run {
    folder.run(&format!("bench check --format json {arguments}"))
}

#[test]
fn each_slip_is_found_at_its_line() {
    let second = "DepthU: 32 # 64 spills\n    GlobalSplitU: 1\n    ISA: [9, 4, 2]\n    LoopIters: 2\n    \
                  MacroTile0: 128\n    MacroTile1: 128";
    let like_first = second.replace("128", "64");
    let cases: [(&str, &str, &[&str]); 12] = [
        ("[0, 200.0]", "[0, 0.0]", &[]),
        ("[2, 40.0]", "[3, 40.0]", &["T018 note 69", "T015 error 76"]),
        ("SolutionIndex: 1", "SolutionIndex: 0", &["T016 warning 50"]),
        (
            "[4096, 4096, 1, 4096]",
            "[1024, 1024, 1, 1024, 1024, 1024, 2048, 1024]",
            &["T017 warning 73"],
        ),
        (second, &like_first, &["T019 note 50"]),
        ("      TransposeA: true", "      TransposeA: false", &["T020 error 29"]),
        ("ISA: [9, 4, 2]", "ISA: [9, 0, 10]", &["T021 warning 17"]),
        ("ISA: [9, 4, 2]", "ISA: [9, 4, 0]", &["T021 note 17"]),
        ("- gfx942", "- gfx9422", &["T014 note 3"]),
        ("- Equality", "- GridBased", &["T021 warning 80"]),
        ("[4096, 16, 1, 4096]", "[4096, 16, 1, 4100]", &["T022 warning 75"]),
        ("    GlobalSplitU: 1", "    DepthU: 1", &["T006 warning 16"]),
    ];
    for (old, new, expected) in cases {
        let folder = library();
        folder.replace(BASE, old, new);
        let fails = expected.iter().any(|finding| finding.contains("error"));
        assert_eq!(findings(&check(&folder, "Equality").exits(fails.into())), expected, "{new}");
        folder.write(BASE, as_saved_on_windows(&folder.read(BASE)));
        assert_eq!(findings(&check(&folder, BASE)), expected, "{new}");
    }
}

#[test]
fn a_name_or_folder_that_says_otherwise_is_a_warning() {
    let folder = library();
    for (path, expected) in [
        (NAME.replace("Alik", "Ailk"), "T020 warning 5"),
        (NAME.replace("HHS", "BBS"), "T020 warning 5"),
        (NAME.replace("aquavanjaram", "aldebaran"), "T021 warning 3"),
        (format!("gfx950/Equality/{NAME}"), "T021 warning 3"),
    ] {
        folder.write(&path, folder.read(BASE));
        assert_eq!(findings(&check(&folder, &path).exits(0)), [expected], "{path}");
        check(&folder, &format!("{path} --deny-warnings")).exits(1);
    }
}

#[test]
fn the_dict_form_s_defaults_count() {
    let folder = library();
    let list = folder.read(BASE).replace("[4096, 16, 1, 4096]", "[4096, 16, 1, 4100]");
    folder.write(BASE, as_dict(&list, json!({ "AssertSummationElementMultiple": 32 })));
    folder.run("bench check Equality").exits(0).says("K is no multiple of 32").says("1 warning");
}

#[test]
fn custom_kernels_are_looked_for_or_said_to_be_unchecked() {
    let folder = library();
    folder.replace(BASE, "CustomKernelName: ''", "CustomKernelName: by_hand");
    assert_eq!(findings(&check(&folder, "Equality").exits(0)), ["T014 note 1"]);
    folder.write("tensilelite/Tensile/CustomKernels/other.s", "");
    assert_eq!(findings(&check(&folder, "Equality").exits(1)), ["T013 error 14"]);
    folder.write("mine/by_hand.s", "");
    assert!(findings(&check(&folder, "Equality --custom-kernels mine").exits(0)).is_empty());
}

#[test]
fn a_project_s_logic_is_checked_and_a_baseline_hides_no_new_finding() {
    let folder = library();
    folder.write("rocsmith.toml", "[tuning]\nlogic = \"Equality\"\n");
    folder.run("check").exits(0).says("1 logic file");
    folder.replace(BASE, "SolutionIndex: 0", "SolutionIndex: 7");
    folder.run("check --deny-warnings").exits(1).says(&format!("{BASE}:31"));
    folder.run("check --write-baseline").exits(0);
    folder.run("check --deny-warnings").exits(0);
    folder.replace(BASE, "SolutionIndex: 2", "SolutionIndex: 8");
    folder.run("check --deny-warnings").exits(1).says("1 more like this, at line 69");
    folder.write("rocsmith.toml", "[tuning]\nlogic = \"Logic\"\n");
    folder.run("check").exits(1).says("the folder Logic is missing");
}

#[test]
#[ignore = "needs the corpus"]
fn upstream_s_files_of_both_forms_are_clean() {
    let folder = Sandbox::empty();
    folder.copy_in(&corpus("tensile/logic"), "logic");
    folder.run("bench check logic").exits(0).says("0 errors, 0 warnings").says("3 logic files");
}
