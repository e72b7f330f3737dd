//! What all commands share.

use rocsmith_tests::{Run, Sandbox, corpus, files_under, program};

#[test]
fn wrong_usage_exits_with_2_and_failure_with_1() {
    let folder = Sandbox::empty();
    folder.run("check --format dot").exits(2).says("human, json");
    folder.run("explain X999").exits(2).says("lists them");
    folder.run("check").exits(1).says("no project");
}

#[test]
fn settings_mistakes_are_located_and_change_nothing() {
    let project = Sandbox::starter();
    project.replace("configs/rocsmith.toml", "version = 1", "version = 1\nbaselin = 'x'");
    let before = project.snapshot();
    let found = project.run("workflow --yes --format json").exits(1).json();
    assert_eq!(found["diagnostics"][0]["code"], "R021");
    assert_eq!(project.snapshot(), before);

    project.replace("configs/rocsmith.toml", "version = 1", "version = 2");
    project.run("check").exits(1).says("upgrade rocsmith");
}

#[test]
fn check_passes_over_nothing_in_silence() {
    const KERNEL: &str = "configs/tuning/CustomKernels/naive_sgemm.hip";
    Sandbox::starter().run("check").exits(0).says("5 hipDNN ops, 4 tuning configs");
    for (file, old, new, message) in [
        ("configs/rocsmith.toml", "[metrics]", "[metrics]\nsets = \"set\"", "set does not exist"),
        ("configs/rocsmith.toml", "template.yaml", "templat.yaml", "templat.yaml does not exist"),
        ("configs/tuning/custom.yaml", "[naive_sgemm]", "[naive_gemm]", "did you mean"),
        (KERNEL, "custom.config", "custom", "naive_sgemm.hip:"),
    ] {
        let project = Sandbox::starter();
        project.replace(file, old, new);
        project.run("check").exits(1).says(message);
    }
}

/// Runs `rocsmith` on a pseudo-terminal, at which `answers` are typed.
fn at_a_terminal(project: &Sandbox, arguments: &str, answers: &str) -> Run {
    let line = format!("printf '{answers}' | script -qec '{} {arguments}' /dev/null", program());
    Run::of(project.command("sh").args(["-c", &line]))
}

#[test]
#[ignore = "needs script"]
fn at_a_terminal_only_a_yes_changes_files() {
    let project = Sandbox::starter();
    project.run("workflow").exits(0);
    project.replace("configs/analysis/gfx950/1700_l2_cache.yaml", "unit: Percent", "unit: Pct");
    let before = project.snapshot();
    for answer in ["n\\n", "\\n"] {
        at_a_terminal(&project, "workflow", answer).exits(1).says("nothing was changed");
        assert!(project.snapshot() == before);
    }
    at_a_terminal(&project, "workflow", "y\\n").exits(0);
    project.run("check").exits(0);

    project.write("schemas/flip_attributes.fbs", "namespace hipdnn_flatbuffers_sdk.data_objects;\ntable FlipAttributes { x_tensor_uid: long; y_tensor_uid: long; }");
    at_a_terminal(&project, "hipdnn new schemas/flip_attributes.fbs", "y\\nmatch_input\\ny\\n")
        .exits(0)
        .says("Which of x");
    assert!(project.read("configs/hipdnn/flip.yaml").contains("strategy: \"match_input\""));
}

#[test]
#[ignore = "needs the corpus"]
fn every_corpus_yaml_file_parses() {
    let mut files = files_under(&corpus(""));
    files.retain(|file| file.extension().is_some_and(|extension| extension == "yaml"));
    assert!(files.len() > 100);
    for file in files {
        let source = rocsmith_base::files::read_source(&file, u64::MAX).unwrap();
        rocsmith_base::yaml::parse(&source).unwrap_or_else(|error| panic!("{error}"));
    }
}

#[test]
fn a_quoted_line_is_short_and_cannot_steer_the_terminal() {
    let project = Sandbox::starter();
    let padding = " ".repeat(5000);
    project.write("schemas/z.fbs", format!("{padding}\u{9b}31m{padding}"));
    let run = project.run("check").exits(1).says("schemas/z.fbs:1:5001");
    assert!(!run.stderr.contains('\u{9b}') && run.stderr.len() < 2000, "{}", run.stderr);
}

#[test]
fn an_error_that_repeats_is_named_each_time_and_quoted_once() {
    let project = Sandbox::starter();
    for arch in ["gfx90a", "gfx942", "gfx950"] {
        let panel = format!("configs/analysis/{arch}/1700_l2_cache.yaml");
        project.write(&panel, project.read(&panel).replace("TCC_", "TTC_"));
    }
    let all = project.run("check --format json").exits(1).json();
    let is_typo = |finding: &&serde_json::Value| finding["code"] == "M015";
    let typos = all["diagnostics"].as_array().unwrap().iter().filter(is_typo).count();
    assert!(typos > 10, "{all}");
    let counts = |command: &str| {
        let printed = project.run(command).exits(1).stderr;
        ["error[M015]", "--> "].map(|text| printed.matches(text).count())
    };
    assert_eq!(counts("check"), [typos, 1]);
    assert_eq!(counts("check --verbose"), [typos, typos]);
}

#[test]
fn an_error_that_no_baseline_can_hold_comes_with_the_way_around_it() {
    let project = Sandbox::starter();
    project.write("configs/hipdnn/pool.yaml", "operation: [");
    for format in ["human", "json"] {
        project
            .run(&format!("check --write-baseline --format {format}"))
            .exits(1)
            .says("`exclude`");
    }
}
