//! `metrics set`, `diff`, `find` and `docs`.

use rocsmith_tests::Run;
use serde_json::json;

use super::{cache_panel, late, starter};

#[test]
fn set_adds_where_the_counter_exists_and_removing_restores_every_byte() {
    let project = starter();
    project.replace(
        cache_panel("gfx942"),
        "        Misses:",
        "        # A remark.\n        Misses:",
    );
    let before = project.read(cache_panel("gfx942"));
    let add = "metrics set Reads --table 17.1 --formula TCC_EA0_RDREQ_sum --unit Lines --description Text. --yes --format json";
    let report = project.run(add).exits(0).json();
    assert_eq!(report["edited"], json!(["gfx942", "gfx950"]));
    assert_eq!(
        report["skipped"],
        json!([{ "arch": "gfx90a", "reason": "it has no counter `TCC_EA0_RDREQ_sum`" }])
    );
    assert!(
        project.read(cache_panel("gfx942")).contains("          max: MAX(TCC_EA0_RDREQ_sum)\n")
    );
    project.run("check --deny-warnings").exits(0);

    project.run("metrics set Reads --remove --yes").exits(0);
    assert_eq!(project.read(cache_panel("gfx942")), before);
}

#[test]
fn set_writes_a_mean_as_the_rows_around_it_do() {
    let tree = late::tree(&[]);
    let path = late::panel(&tree, "gfx950", 700, &[["Old", "SUM(SQ_WAVES) / SUM($denom)", "x"]]);
    late::panel(&tree, "gfx942", 700, &[["Old", "AVG(SQ_WAVES / $denom)", "x"]]);
    let formula = "100*TCC_HIT_sum/(TCC_HIT_sum+TCC_MISS_sum)";
    tree.run(&format!("metrics set New --table 7.1 --formula {formula} --unit x --yes")).exits(0);
    assert!(tree.read(&path).contains("100 * SUM(TCC_HIT_sum) / SUM(TCC_HIT_sum + TCC_MISS_sum)"));
    assert!(tree.read(path.replace("gfx950", "gfx942")).contains(&format!("AVG({formula})")));
}

#[test]
fn set_is_all_or_nothing() {
    let project = starter();
    let before = project.snapshot();
    for (arguments, message) in [
        ("Misses --cell max=MIN(TCC_MISS_sum)", "computed with `MIN`"),
        ("Misses --formula TCC_MIS_sum", "unknown counter"),
        ("Misses --cell avg=AVG(", "<avg>:1:4"),
        ("Misses --cell agv=1", "did you mean `avg`?"),
        ("Mises --unit x", "did you mean `Misses`?"),
        ("New --table 1701 --unit x", "`avg`, `min`, `max`"),
    ] {
        project.run(&format!("metrics set {arguments} --yes")).exits(1).says(message);
        assert_eq!(project.snapshot(), before);
    }
}

#[test]
fn a_rename_reaches_descriptions_sets_and_hand_written_rst() {
    let project = starter();
    project.replace(
        "configs/derived/metrics_description.yaml",
        "rst: The share of lookups",
        "rst: By *hand*, the share of lookups",
    );
    let before = project.read(cache_panel("gfx950"));
    project.run_with(["metrics", "set", "Hit Rate", "--rename", "Hits", "--yes"]).exits(0);
    assert_eq!(project.read(cache_panel("gfx950")), before.replace("Hit Rate", "Hits"));
    assert!(project.read("configs/profile_configs/sets/gfx90a_sets.yaml").contains("17.1.0: Hits"));
    assert!(
        project
            .read("configs/derived/metrics_description.yaml")
            .contains("  Hits:\n    rst: By *hand*")
    );
}

#[test]
#[ignore = "needs git"]
fn diff_against_a_revision_goes_by_meaning() {
    let project = starter();
    let script = "git init -q && git add -A && git -c user.name=test -c user.email=test@example.org commit -qm start";
    Run::of(project.command("sh").args(["-c", script])).exits(0);
    let path = cache_panel("gfx942");
    project.replace(&path, "AVG(TCC_MISS_sum / $denom)", "AVG( ((TCC_MISS_sum) / $denom) )");
    project.run("metrics diff --arch gfx942").exits(0).says("No differences");

    project.replace(&path, "MAX(TCC_MISS_sum / ", "MAX(2 * TCC_MISS_sum / ");
    project.replace(&path, "Memory Reads:", "Reads:");
    project.replace(
        &path,
        "        Misses:",
        "        New: {avg: 1, min: 1, max: 1, unit: x}\n        Misses:",
    );
    let diff =
        "metrics diff --rev HEAD --arch gfx942 --workload configs/workloads/synthetic --format";
    let found = &project.run(&format!("{diff} json")).exits(0).json()["comparisons"][0];
    assert_eq!(
        (&found["added"][0]["name"], &found["renamed"][0]["oldName"]),
        (&json!("New"), &json!("Memory Reads"))
    );
    assert_eq!(
        found["changed"][0]["values"][2],
        json!({ "label": "Max", "before": 4000.0, "after": 8000.0 })
    );
    project.run(&format!("{diff} markdown")).says("### Renumbered (2)\n- 17.1.1 → 17.1.2 Misses");
    project.run("metrics diff --rev nowhere").exits(1).says("no revision `nowhere`");
}

#[test]
fn find_goes_both_ways_and_through_variables() {
    let project = starter();
    let found =
        project.run("metrics find SQ_INSTS_VALU_MFMA_MOPS_F8 --format json").exits(0).json();
    assert_eq!(found["counter"]["architectures"], json!(["gfx942", "gfx950"]));
    assert_eq!(found["metrics"][0]["name"], "Matrix Rate (F8)");
    let found = project.run("metrics find active --format json").exits(0).json();
    assert_eq!(found["metrics"][0]["counters"], json!(["GRBM_GUI_ACTIVE", "SQ_BUSY_CU_CYCLES"]));
    project.run("metrics find TCC_REQ[3]").exits(0).says("17.2.0");
    project.run("metrics find $numActiveCUs").exits(0).says("Active CUs");
    project.run("metrics find SQ_WAVS").exits(1).says("did you mean `SQ_WAVES`?");
}

#[test]
fn drift_is_noted_unless_a_missing_counter_explains_it() {
    let project = starter();
    project.replace(cache_panel("gfx942"), "unit: Percent", "unit: Ratio");
    super::sync(&project);
    project
        .run("check")
        .exits(0)
        .says("`unit` of `Hit Rate` differs on gfx942 alone")
        .says("1 note");
}

#[test]
fn the_reference_escapes_text_for_each_language() {
    let project = starter();
    project.replace(
        cache_panel("gfx950"),
        "Misses: Lookups that",
        "Misses: <script> a|b *all* word_ that",
    );
    project.run("metrics docs --output site").exits(0);
    project.run("metrics docs --output site --format html").exits(0);
    assert!(project.read("site/gfx950.md").contains(r"\<script\> a\|b *all* word\_ that"));
    assert!(project.read("site/gfx950.rst").contains(r"<script> a\|b *all* word\_ that"));
    assert!(project.read("site/index.html").contains("&lt;script&gt; a|b <em>all</em> word_ that"));
}

#[test]
fn a_removed_metric_leaves_its_sets() {
    let project = starter();
    project.run_with(["metrics", "set", "Hit Rate", "--remove", "--yes"]).exits(0);
    assert!(
        project
            .read("configs/profile_configs/sets/gfx942_sets.yaml")
            .ends_with("  metric:\n  - 17.1.1: Memory Reads\n")
    );
}

#[test]
fn set_says_where_it_adds_a_metric_and_where_it_overwrites_one() {
    let project = starter();
    let set = "metrics set Hits --table 17.1 --formula TCC_HIT_sum --unit Lookups --yes";
    project.run(&format!("{set} --arch gfx942")).exits(0).says("Adding `Hits` to gfx942\n");
    let run = project.run(set).exits(0).says("Adding `Hits` to gfx90a, gfx950\n");
    run.says("Changing the existing `Hits` on gfx942\n");
}
