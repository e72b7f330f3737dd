//! Kills, a full disk and rival runs leave the tree wholly old or wholly new.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::Stdio;

use rocsmith_tests::{Run, Sandbox, program};

use super::{cache_panel, starter};

fn edited() -> Sandbox {
    let project = starter();
    project.replace(cache_panel("gfx950"), "(Lookups + $normUnit)", "Lines");
    project
}

fn without_backups(project: &Sandbox) -> BTreeMap<PathBuf, Vec<u8>> {
    project.snapshot().into_iter().filter(|(path, _)| !path.starts_with(".backups")).collect()
}

/// A limit on file size stops a write part-way: with a signal or, if that is ignored, an error.
#[test]
fn a_write_that_is_killed_or_runs_out_of_room_is_undone() {
    let project = edited();
    let old = project.snapshot();
    for blocks in [0, 1, 4, 6, 9, 14] {
        for (trap, code) in [("", None), ("trap '' XFSZ;", Some(1))] {
            let script =
                format!("{trap} ulimit -c 0; ulimit -f {blocks}; exec \"$0\" workflow --yes");
            let run = Run::of(project.command("sh").args(["-c", &script, program()]));
            assert_eq!(run.code, code, "{run:?}");
            project.run("check").exits(1).says("gfx950 changed");
            assert_eq!(project.snapshot(), old, "{script}");
        }
    }
}

#[test]
fn a_kill_while_the_journal_exists_leaves_the_old_tree_or_the_new() {
    let finished = edited();
    finished.run("workflow --yes").exits(0);
    for delay in 0..8 {
        let project = edited();
        let old = without_backups(&project);
        let mut child = project
            .command(program())
            .args(["workflow", "--yes"])
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        while !project.path(".rocsmith-journal.json").exists()
            && child.try_wait().unwrap().is_none()
        {
            std::thread::yield_now();
        }
        std::thread::sleep(std::time::Duration::from_millis(delay * delay * 2));
        child.kill().and_then(|()| child.wait()).unwrap();
        project.run("check");
        assert!([old, without_backups(&finished)].contains(&without_backups(&project)));
    }
}

#[test]
fn of_runs_at_once_exactly_one_writes() {
    let project = edited();
    let applied = std::thread::scope(|scope| {
        let runs = [(); 4].map(|()| {
            scope.spawn(|| {
                project.run("workflow --yes --format json").exits(0).json()["applied"] == true
            })
        });
        runs.map(|run| run.join().unwrap())
    });
    assert_eq!(applied.iter().filter(|&&applied| applied).count(), 1);
    project.run("check").exits(0);
}

#[test]
fn damaged_and_newer_stored_files_are_refused_and_kept() {
    for (file, content, message) in [
        ("configs/derived/hashes.json", "{\n<<<<<<< HEAD", "hashes.json:2:1"),
        ("configs/baseline.json", r#"{"version": 2}"#, "upgrade rocsmith"),
        ("configs/derived/.metric_ids.json", r#"{"version": 2}"#, "upgrade rocsmith"),
        ("configs/derived/metrics_description.yaml", "a: [", "invalid YAML"),
        ("configs/analysis/template.yaml", "panels: [3]", "template.yaml:1:10"),
    ] {
        let project = edited();
        project.write(file, content);
        let before = project.snapshot();
        project.run("workflow --yes").exits(1).says(message);
        assert_eq!(project.snapshot(), before);
    }
}
