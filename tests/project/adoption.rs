//! What a new user does: install, start a project, follow the manual, and wire it into tools.

use std::path::{Path, PathBuf};
use std::process::Command;

use rocsmith_tests::{
    Run, Sandbox, checkout, corpus, files_under, program, python, shell, with_program_in,
};

use crate::manual::page::blocks;

const PANEL: &str = "configs/analysis/gfx942/1700_l2_cache.yaml";

#[test]
fn init_writes_a_clean_project_and_never_overwrites() {
    let folder = Sandbox::empty();
    folder.run("init new").exits(0);
    folder.run("--root new check --deny-warnings").exits(0);
    folder.run("init new").exits(1).says("already has a rocsmith.toml");
    folder.run("init new/schemas").exits(1).says("new is a project");
    folder.run("init .").exits(1).says("new is a project");
    folder.write(format!("other/{PANEL}"), "mine");
    folder.run("init other").exits(1).says("would overwrite");

    folder.copy_in(
        &folder.path("new/configs/analysis"),
        "upstream/src/rocprof_compute_soc/analysis_configs",
    );
    assert_eq!(
        folder.run("init upstream --format json").exits(0).json()["changes"],
        serde_json::json!([{ "path": "upstream/rocsmith.toml", "action": "create" }])
    );
}

#[test]
fn doctor_looks_for_llvm_where_the_jobs_do() {
    let folder = Sandbox::empty();
    folder.write("llvm/clang-19", "");
    let mut doctor = folder.command(program());
    let run = Run::of(doctor.arg("doctor").env("ROCSMITH_LLVM", "llvm")).exits(0);
    assert!(!run.says("llvm/clang-19").says("lld-22").stdout.contains("clang-22"));
}

#[test]
fn findings_reach_github_and_sarif_with_paths_from_the_repository() {
    let repository = Sandbox::empty();
    repository.write(".git/HEAD", "");
    repository.run("init sub").exits(0);
    repository.replace(format!("sub/{PANEL}"), "max: MAX(TCC_MISS", "max: MIN(TCC_MISS");
    let line = format!(
        "::error file=sub/{PANEL},line=21,col=16,title=M017::`max` of `Misses` is computed with `MIN`%0Ause `MAX`\n"
    );
    assert_eq!(repository.run("--root sub check --format github").exits(1).stdout, line);
    let run = &repository.run("--root sub check --format sarif").exits(1).json()["runs"][0];
    assert_eq!(run["results"][0]["ruleId"], run["tool"]["driver"]["rules"][0]["id"]);
    assert_eq!(
        run["results"][0]["locations"][0]["physicalLocation"]["artifactLocation"]["uri"],
        format!("sub/{PANEL}")
    );

    repository.run("--root sub check --write-baseline");
    let shown = repository.run("--root sub check --show-baseline --format sarif").json();
    let results = shown["runs"][0]["results"].as_array().unwrap();
    let recorded = results.iter().find(|result| result["ruleId"] == "M017").unwrap();
    assert_eq!(recorded["suppressions"][0]["kind"], "external");

    repository.write("sub/configs/rocsmith.toml", "version = 2");
    repository.run("--root sub check --format github").exits(1).says("::error file=sub/configs/");
}

#[test]
fn colour_is_optional_and_a_closed_pipe_is_quiet() {
    let project = Sandbox::starter();
    project.replace(PANEL, "max: MAX(TCC_MISS", "max: MIN(TCC_MISS");
    let is_coloured = |variables: &str| {
        shell(&project, &format!("env -u NO_COLOR {variables} rocsmith check"))
            .stderr
            .contains('\x1b')
    };
    assert_eq!(
        ["", "CLICOLOR_FORCE=1", "CLICOLOR_FORCE=1 NO_COLOR=1"].map(is_coloured),
        [false, true, false]
    );
    assert_eq!(shell(&project, "rocsmith completions bash | true").exits(0).stderr, "");
}

#[test]
#[ignore = "needs git and pre-commit"]
fn the_pre_commit_hook_passes_a_good_tree_and_fails_a_bad_one() {
    let project = Sandbox::starter();
    project.copy_in(&checkout().join(".pre-commit-hooks.yaml"), ".pre-commit-hooks.yaml");
    shell(&project, "git init -q; git add -A; git -c user.name=test -c user.email=test@example.org commit -qm start").exits(0);
    let hook = || {
        shell(
            &project,
            "PRE_COMMIT_HOME=.git/hook-cache pre-commit try-repo . rocsmith-check --all-files",
        )
    };
    hook().exits(0).says("Passed");
    project.replace(PANEL, "TCC_MISS_sum /", "TCC_MIS_sum /");
    hook().exits(1).says("unknown counter");
}

/// The files that Python's jsonschema finds fault with.
fn refused(kind: &str, files: &[PathBuf]) -> String {
    let folder = Sandbox::empty();
    folder.write("schema.json", folder.run(&format!("schema {kind}")).exits(0).stdout);
    let script = "import json, jsonschema, sys, tomllib, yaml
schema = json.load(open('schema.json'))
judge = jsonschema.validators.validator_for(schema)
judge.check_schema(schema)
for name in sys.argv[1:]:
    data = tomllib.load(open(name, 'rb')) if name.endswith('.toml') else yaml.load(open(name), yaml.CSafeLoader)
    for error in judge(schema).iter_errors(data): print(name, error.message[:200])";
    assert!(!files.is_empty());
    Run::of(python().current_dir(folder.root()).args(["-c", script]).args(files)).exits(0).stdout
}

fn yaml_under(folder: &Path, is_wanted: fn(&str) -> bool) -> Vec<PathBuf> {
    let name = |path: &PathBuf| path.file_name().unwrap().to_str().unwrap().to_owned();
    files_under(folder)
        .into_iter()
        .filter(|path| name(path).ends_with(".yaml") && is_wanted(&name(path)))
        .collect()
}

fn is_panel(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_digit())
}

#[test]
#[ignore = "needs jsonschema"]
fn each_schema_accepts_the_starter_files_and_refuses_another_kind() {
    let configs = checkout().join("configs");
    let kinds = [
        (
            "panel",
            [
                yaml_under(&configs.join("analysis"), is_panel),
                yaml_under(&checkout().join("tests/metrics/cases/clean_first_era"), is_panel),
                yaml_under(&checkout().join("tests/metrics/cases/clean_last_era"), is_panel),
            ]
            .concat(),
        ),
        ("delta", yaml_under(&configs, |name| name.ends_with("_diff.yaml"))),
        ("op", yaml_under(&configs.join("hipdnn"), |_| true)),
        ("tuning", yaml_under(&configs.join("tuning"), |_| true)),
        ("project", vec![configs.join("rocsmith.toml")]),
    ];
    for (kind, files) in kinds {
        assert_eq!(refused(kind, &files), "");
        assert_ne!(refused(kind, &[configs.join("analysis/template.yaml")]), "", "{kind}");
    }
}

#[test]
#[ignore = "needs the corpus and jsonschema"]
fn corpus_files_validate() {
    assert_eq!(
        refused(
            "panel",
            &[
                yaml_under(&corpus("metrics"), is_panel),
                yaml_under(&corpus("metrics-newer"), is_panel)
            ]
            .concat()
        ),
        ""
    );
    assert_eq!(refused("delta", &[corpus("metrics-newer/gfx950_diff.excerpt.yaml")]), "");

    assert_eq!(refused("op", &yaml_under(&corpus("hipdnn/configs"), |_| true)), "");
}

/// It builds everything twice more, unoptimised, so only `cargo xtask test --full` runs it.
#[test]
#[ignore = "needs git, clang and --full"]
fn full_installs_from_packages_and_from_git_work_outside_the_checkout() {
    let (folder, version) = (Sandbox::empty(), env!("CARGO_PKG_VERSION"));
    let cargo = |arguments: &str| {
        let mut command = Command::new(env!("CARGO"));
        Run::of(
            command
                .current_dir(folder.root())
                .env("CARGO_PROFILE_RELEASE_OPT_LEVEL", "0")
                .env("CARGO_PROFILE_RELEASE_LTO", "off")
                .env("CARGO_TARGET_DIR", checkout().join("target/install"))
                .args(arguments.split(' ')),
        )
        .exits(0)
    };
    let (source, packages) = (checkout().display(), checkout().join("target/install/package"));
    let private = ["generated", "tests", "compile-fail", "dev", "launcher"];
    let excluded = private.map(|name| format!("--exclude rocsmith-{name}")).join(" ");
    cargo(&format!(
        "package --manifest-path {source}/Cargo.toml --workspace {excluded} --no-verify --allow-dirty"
    ));
    let mut patches = Vec::new();
    for entry in std::fs::read_dir(&packages).unwrap() {
        let archive = entry.unwrap().path();
        let file = archive.file_name().unwrap().to_str().unwrap();
        let Some(name) = file.strip_suffix(&format!("-{version}.crate")) else { continue };
        Run::of(folder.command("tar").arg("xmf").arg(&archive)).exits(0);
        if name != "rocsmith" {
            let unpacked = folder.path(format!("{name}-{version}"));
            patches.push(format!("--config patch.crates-io.{name}.path='{}'", unpacked.display()));
        }
    }
    let patch = patches.join(" ");
    cargo(&format!("install --path rocsmith-{version} --root packaged {patch}"));
    cargo(&format!("install --locked --git file://{source} rocsmith --root cloned"));
    shell(&folder, &format!("rm -r rocsmith-{version}")).exits(0);

    for root in ["packaged", "cloned"] {
        let jobs = "rocsmith init; rocsmith workflow; rocsmith check
            rocsmith hipdnn generate --config configs/hipdnn/pool.yaml --output-dir out/pool
            rocsmith bench run configs/tuning/hgemm.yaml out/bench --max-solutions 1 --client host
            rocsmith inspect object out/bench";
        with_program_in(&folder.path(root).join("bin"), &Sandbox::empty(), jobs)
            .exits(0)
            .says("Occupancy");
    }

    let manual = std::fs::read_to_string(checkout().join("docs/projects.md")).unwrap();
    folder.copy_in(&checkout().join("configs/analysis"), "mine/configs/analysis");
    folder.write("mine/rocsmith.toml", "");
    let script = blocks(&manual).into_iter().find(|block| block.language == "rust").unwrap();
    folder.write("mine/build.rs", script.text);
    folder.write("mine/Cargo.toml", format!("[package]\nname = 'mine'\nedition = '2021'\n[build-dependencies]\nrocsmith-codegen = '{version}'"));
    folder.write("mine/src/main.rs", r#"include!(concat!(env!("OUT_DIR"), "/project.rs")); fn main() { print!("{}", metrics::gfx950::l2_cache::TITLE); }"#);
    assert_eq!(
        cargo(&format!("run --release --manifest-path mine/Cargo.toml {patch}")).stdout,
        "L2 Cache"
    );
}

#[test]
fn a_cargo_workspace_can_name_its_project() {
    let folder = Sandbox::empty();
    folder.run("init rocm").exits(0);
    let manifest = |entry: &str| format!("[workspace]\n[workspace.metadata.rocsmith]\n{entry}\n");
    folder.write("Cargo.toml", manifest("project = 'rocm'"));
    folder.run("check").exits(0).says("5 hipDNN ops");
    folder.write("Cargo.toml", "[workspace]\nmetadata = { rocsmith = { project = 'nope' } }");
    folder.run("check").exits(1).says("correct `project`");
    folder.write("Cargo.toml", manifest("projekt = 'rocm'"));
    folder.run("check").exits(1).says("needs `project = ");
    shell(&folder, "cd rocm; rocsmith check").exits(0);
}
