//! Files as a newer rocsmith, another system or an editor leaves them.

use rocsmith_tests::{Sandbox, files_under};

const DELTA: &str = "configs/analysis/gfx90a/config_delta/gfx950_diff.yaml";
const MODELINE: &str = "# yaml-language-server: $schema=delta.json\n";

#[test]
fn a_newer_file_is_refused_and_left_as_it_is() {
    let (old, new) = ("\"version\": 1", "\"version\": 2");
    let newer_delta = format!("{MODELINE}# rocsmith delta, format 2");
    for (file, old, new) in [
        ("configs/baseline.json", old, new),
        ("configs/derived/.metric_ids.json", old, new),
        (DELTA, "# rocsmith delta, format 1", &newer_delta),
    ] {
        let project = Sandbox::starter();
        project.replace(file, old, new);
        let before = project.read(file);
        for command in ["check", "check --write-baseline", "workflow --yes"] {
            project.run(command).exits(1).says("R022");
            assert_eq!(project.read(file), before);
        }
    }
}

#[test]
fn comments_above_a_generated_delta_stay() {
    let project = Sandbox::starter();
    let text = MODELINE.to_owned() + &project.read(DELTA);
    project.write(DELTA, &text);
    project.run("workflow --yes").exits(0);
    project.run("check").exits(0);
    assert_eq!(project.read(DELTA), text);
}

#[test]
fn a_windows_checkout_is_clean_and_stays_clean_for_others() {
    let project = Sandbox::starter();
    let convert = |change: fn(String) -> String| {
        for file in files_under(project.root()) {
            project.write(&file, change(project.read(&file)));
        }
    };
    convert(|text| format!("\u{feff}{}", text.replace('\n', "\r\n")));
    project.run("check --deny-warnings").exits(0);
    project.replace("configs/analysis/gfx950/1700_l2_cache.yaml", "unit: Percent", "unit: Pct");
    project.run("check").exits(1).says("M051");
    project.run("workflow --yes").exits(0);
    convert(|text| text.replace('\u{feff}', "").replace("\r\n", "\n"));
    project.run("check --deny-warnings").exits(0);
}

#[test]
fn damage_is_named_at_its_line_in_every_format() {
    for file in [
        "configs/rocsmith.toml",
        "configs/baseline.json",
        "configs/hipdnn/pool.yaml",
        "configs/tuning/hgemm.yaml",
        "schemas/data_types.fbs",
    ] {
        let project = Sandbox::starter();
        let conflict = "\n<<<<<<< HEAD\na: 1\n=======\na: 2\n>>>>>>> theirs\n";
        project.write(file, project.read(file).replacen('\n', conflict, 1));
        project.run("check").exits(1).says("merge-conflict markers").says(&format!("{file}:2:1"));
    }
    let project = Sandbox::starter();
    project.write("configs/tuning/hgemm.yaml", "a:\n  b: 1\n\u{a0} c\n  d: 2\n");
    project.run("check").exits(1).says("no-break space").says("hgemm.yaml:3:1");
}
