//! Living beside upstream's own files and programs.

use rocsmith_tests::{Run, Sandbox, yaml};

use super::late::{findings, panel, tree};
use super::{UPSTREAM, sync};

const OWN: &str = "tools/per_arch_metric_definitions/gfx1250_metrics_description.yaml";
const MANUAL: &str = "docs/data/metrics/gfx1250_metrics.yaml";

/// A tree as upstream's scripts leave it, whose manual has shorter names.
fn described_tree() -> (Sandbox, String) {
    let tree = tree(&[]);
    let path = panel(&tree, "gfx1250", 300, &[["Reads (TCP)", "AVG(SQ_WAVES)", "Req"]]);
    tree.run("metrics template --no-latest --yes").exits(0);
    tree.run("metrics hash --compute-all --yes").exits(0);
    let text = "About Reads (TCP).";
    let own = format!(
        "Chart (L1):\n  Reads (TCP):\n    plain: {text}\n    rst: {text}\n    unit: Req\n  \
         Gone:\n    plain: Old.\n    rst: Old.\n"
    );
    tree.write(OWN, own);
    tree.write(MANUAL, format!("Chart:\n  Reads:\n    rst: {text}\n    unit: Req\n"));
    (tree, path)
}

#[test]
fn upstreams_description_files_keep_their_sections_and_fields() {
    let (tree, path) = described_tree();
    let (own, manual) = (tree.read(OWN), tree.read(MANUAL));
    assert!(!tree.run("check").exits(0).stderr.contains("R040"));
    sync(&tree);
    assert_eq!((tree.read(OWN), tree.read(MANUAL)), (own.clone(), manual.clone()));

    let edited =
        |text: &str| text.replace("About Reads (TCP).", "Better.").replace(": Req", ": Requests");
    tree.write(&path, edited(&tree.read(&path)));
    sync(&tree);
    assert_eq!((tree.read(OWN), tree.read(MANUAL)), (edited(&own), edited(&manual)));
}

#[test]
fn what_upstream_left_out_of_step_is_an_error_only_after_the_first_run() {
    let (tree, _) = described_tree();
    let spoil = || tree.replace(OWN, "plain: About", "plain: On");
    spoil();
    tree.run("check --deny-warnings").exits(0).says("note[R040]");
    sync(&tree);
    spoil();
    tree.run("check").exits(1).says("error[R040]");
}

#[test]
fn a_fault_in_a_description_file_is_shown_at_its_line() {
    let (tree, _) = described_tree();
    let good = tree.read(OWN);
    tree.write(OWN, format!("{good}More:\n  A:\n    rst: An *open mark.\n"));
    tree.run("check").exits(1).says("description.yaml:11:10");
    tree.write(OWN, format!("{good}Chart (L1): {{}}\n"));
    tree.run("check").exits(1).says("duplicate key `Chart (L1)`");
    tree.write(OWN, good.replace("  Gone:", "  Gone: &old") + "More:\n  Again: *old\n");
    tree.run("check").exits(0);
}

#[test]
fn rst_goes_to_the_description_files_and_a_delta_may_leave_out_cells() {
    let (tree, path) = described_tree();
    sync(&tree);
    tree.run_with(["metrics", "set", "Reads (TCP)", "--rst", "Very *rich*.", "--yes"]).exits(0);
    let delta = "Addition:\n- Panel Config: {id: 300}\n  metric_tables:\n  \
        - metric_table: {id: 301, metrics: [New: {value: AVG(SQ_WAVES)}]}\n  \
        metric_descriptions: {New: {plain: Fresh., rst: '*Fresh*.'}}\n";
    tree.write(format!("{UPSTREAM}/gfx1250/config_delta/mine_diff.yaml"), delta);
    tree.run("workflow --yes").exits(0).says("`New` leaves out `unit`");
    tree.run("check --deny-warnings").exits(0);

    let config = &yaml(&tree.read(path))["Panel Config"];
    assert_eq!(config["data source"][0]["metric_table"]["metric"]["New"]["unit"], "None");
    let plain = serde_json::json!({ "Reads (TCP)": "About Reads (TCP).", "New": "Fresh." });
    assert_eq!(config["metrics_description"], plain);
    let manual = &yaml(&tree.read(MANUAL))["Chart"];
    assert_eq!([&manual["Reads"]["rst"], &manual["New"]["rst"]], ["Very *rich*.", "*Fresh*."]);
}

#[test]
fn deltas_can_be_kept_from_a_profiler_that_would_load_them() {
    let tree = tree(&[]);
    for (arch, formula) in [("gfx942", "1"), ("gfx950", "2")] {
        panel(&tree, arch, 700, &[["A", formula, "x"]]);
    }
    tree.write("rocsmith.toml", "[metrics]\nera = 'mid-2025'\n");
    let before = tree.snapshot();
    tree.run("workflow").exits(1).says("warning[M057]").says("set `deltas = ");
    assert_eq!(tree.snapshot(), before);
    let run = tree.run("workflow --yes").exits(0);
    assert!(run.stderr.lines().last().unwrap().contains("before you run this tree's profiler"));

    let inside = format!("{UPSTREAM}/gfx942/config_delta/gfx950_diff.yaml");
    let delta = tree.read(&inside);
    tree.write("rocsmith.toml", tree.read("rocsmith.toml") + "deltas = 'deltas'\n");
    tree.run("check").exits(1).says("not in the folder that `deltas` names");
    assert!(!tree.run("workflow --yes").exits(0).stderr.contains("M057"));
    assert_eq!(tree.read("deltas/gfx942/gfx950_diff.yaml"), delta);
    assert!(!tree.path(inside).exists());
    assert_eq!(findings(&tree), [""; 0]);
}

#[test]
#[ignore = "needs git"]
fn diff_and_find_pass_over_errors_in_either_revision() {
    let tree = tree(&[]);
    let long = "100 * SUM(TCC_HIT_sum + $own) / SUM(64 * TCC_HIT_sum + TCC_MISS_sum + SQ_WAVES + SQ_WAVES)";
    let path = panel(&tree, "gfx950", 700, &[["A", long, "x"]]);
    let broken = panel(&tree, "gfx950", 800, &[["B", "[", "x"]]);
    let collectables = format!("{UPSTREAM}/collectables/gfx950_collectables.yaml");
    tree.write(&collectables, "own: SQ_WAVES");
    tree.replace(&path, "          unit: x\n", &"          unit: x\n".repeat(2));
    let script = "git init -q && git add -A && git -c user.name=a -c user.email=a@b commit -qm a";
    Run::of(tree.command("sh").args(["-c", script])).exits(0);

    panel(&tree, "gfx950", 700, &[["A", &long.replace("64", "128"), "x"]]);
    tree.replace(broken, "[", "1");
    tree.write(collectables, "own: 2 * SQ_WAVES");
    tree.replace(panel(&tree, "gfx942", 700, &[["A", "1", "x"]]), "Value", "Val");
    let diff = tree.run("metrics diff --arch gfx950").exits(0).says("passing over 1 error");
    let diff = diff.says("0800_panel.yaml is left out").says("$own: SQ_WAVES → 2 * SQ_WAVES");
    let diff = diff.says("changed: … ) / SUM([-64-]{+128+} * TCC_HIT_sum + …");
    assert!(!diff.stdout.contains("Added"));
    tree.run("metrics find $own").exits(0).says("7.1.0 A");
}
