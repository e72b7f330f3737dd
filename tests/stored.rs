//! Files as a newer rocsmith, another system or an editor leaves them.

use crate::support::Sandbox;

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
