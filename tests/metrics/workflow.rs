//! The workflow's scenarios, on the starter project.

use rocsmith_tests::Sandbox;

use super::{cache_panel, starter, sync};

const OLDER_DELTA: &str = "configs/analysis/gfx90a/config_delta/gfx950_diff.yaml";
const NEW_UNIT: &str = "Modification:\n- Panel Config: {id: 1700}\n  metric_table: {id: 1701, metrics: [{Misses: {unit: Lines}}]}\n";

fn panels(changed: &[String]) -> Vec<&String> {
    changed
        .iter()
        .filter(|path| {
            path.rsplit('/').next().unwrap().starts_with(|first: char| first.is_ascii_digit())
        })
        .collect()
}

#[test]
fn the_starter_project_is_clean_and_says_where_its_outputs_are() {
    let project = Sandbox::starter();
    project.run("check --deny-warnings").exits(0).says("0 errors, 0 warnings, 0 notes");
    project.run("workflow").exits(0).says("out/metrics/index.html");
    project.run("workflow").exits(0).says("Everything is up to date");
}

#[test]
fn a_direct_edit_to_the_latest_reaches_every_delta() {
    let project = starter();
    project.replace(cache_panel("gfx950"), "(Lookups + $normUnit)", "Lines");
    project.run("check").exits(1).says("gfx950 changed in 1700_l2_cache.yaml");
    let before = project.snapshot();
    project.run("workflow").exits(1).says("--yes");
    project.run("workflow --dry-run").exits(0).says("+          unit: Lines");
    assert_eq!(project.snapshot(), before);

    assert!(panels(&sync(&project)).is_empty());
    for file in [
        OLDER_DELTA,
        &OLDER_DELTA.replace("gfx90a", "gfx942"),
        "configs/derived/metrics_description.yaml",
    ] {
        assert!(project.read(file).contains("unit: Lines"), "{file}");
    }
    let backup = project
        .snapshot()
        .into_iter()
        .find(|(path, _)| path.starts_with(".backups") && path.ends_with(OLDER_DELTA));
    assert_eq!(backup.unwrap().1, before[std::path::Path::new(OLDER_DELTA)]);
}

#[test]
fn a_delta_in_the_latest_is_applied_in_place_and_used_up() {
    let project = starter();
    let windows = format!("\u{feff}# Ours.\n{}", project.read(cache_panel("gfx950")))
        .replace("\n", "\n ")
        .replace("\n", "\r\n");
    project.write(cache_panel("gfx950"), &windows);
    project.write("configs/analysis/gfx950/config_delta/mine_diff.yaml", NEW_UNIT);
    sync(&project);
    assert_eq!(
        project.read(cache_panel("gfx950")),
        windows.replace("(Lookups + $normUnit)", "Lines")
    );
    assert!(!project.path("configs/analysis/gfx950/config_delta/mine_diff.yaml").exists());
}

#[test]
fn the_template_and_older_architectures_follow_new_tables_and_panels() {
    let project = starter();
    let table = "  - metric_table: {id: 1703, title: Extra, header: {metric: Metric, value: Value}, metric: {Misses: {value: 1}}}\n";
    project.replace(
        cache_panel("gfx950"),
        "  metrics_description:",
        &format!("{table}  metrics_description:"),
    );
    project.replace(cache_panel("gfx950"), "title: Traffic", "title: Lookups");
    project.write(
        "configs/analysis/gfx950/1800_copy.yaml",
        project.read(cache_panel("gfx950")).replace("id: 17", "id: 18"),
    );
    sync(&project);
    assert!(project.read("configs/analysis/template.yaml").contains("title: Extra"));
    let older = project.read(cache_panel("gfx90a"));
    assert!(
        older.contains("title: Lookups")
            && older.contains("metric: {}")
            && older.contains("TCC_EA_RDREQ_sum")
    );
    assert!(!project.read("configs/analysis/gfx90a/1800_copy.yaml").contains("AVG"));

    std::fs::remove_file(project.path("configs/analysis/gfx950/0700_wavefronts.yaml")).unwrap();
    project.run("workflow --yes").exits(1).says("in which gfx90a has metrics");
}

#[test]
fn an_older_architecture_changes_only_its_own_files_and_must_match_the_template() {
    let project = starter();
    project.replace(cache_panel("gfx90a"), "(Lookups + $normUnit)", "Lines");
    assert_eq!(
        sync(&project),
        [
            OLDER_DELTA,
            "configs/derived/gfx90a_metrics_description.yaml",
            "configs/derived/hashes.json"
        ]
    );

    project.replace(cache_panel("gfx90a"), "title: Traffic", "title: Mine");
    let before = project.snapshot();
    project.run("workflow --yes").exits(1).says("M002");
    assert_eq!(project.snapshot(), before);
}

#[test]
fn only_the_entries_added_to_a_generated_delta_are_requests() {
    for replaces_file in [false, true] {
        let project = starter();
        let expected =
            project.read(cache_panel("gfx90a")).replace("(Lookups + $normUnit)", "Lines");
        match replaces_file {
            true => project.write(OLDER_DELTA, NEW_UNIT),
            false => project.replace(OLDER_DELTA, "Modification:\n", NEW_UNIT),
        }
        assert_eq!(panels(&sync(&project)), [&cache_panel("gfx90a")]);
        assert_eq!(project.read(cache_panel("gfx90a")), expected);
        assert!(project.read(OLDER_DELTA).contains("F6F4"));
    }
}

#[test]
fn a_delta_that_cannot_be_trusted_changes_nothing() {
    let project = starter();
    project.replace(OLDER_DELTA, "Modification:\n", &NEW_UNIT.replace("Misses", "Mises"));
    let before = project.snapshot();
    project
        .run("workflow --yes")
        .exits(1)
        .says("gfx90a has no metric `Mises` in table 1701")
        .says("did you mean `Misses`?");
    assert_eq!(project.snapshot(), before);

    project.replace(OLDER_DELTA, "Mises", "Misses");
    project.replace("configs/analysis/gfx950/0200_overview.yaml", "unit: GFLOP/s", "unit: Other");
    project.run("workflow --yes").exits(1).says("one change at a time");
}

#[test]
fn a_new_architecture_becomes_the_latest() {
    for as_delta in [false, true] {
        let project = starter();
        match as_delta {
            true => {
                project.write("configs/analysis/gfx960/config_delta/gfx960_diff.yaml", NEW_UNIT)
            }
            false => {
                project.copy_in(&project.path("configs/analysis/gfx942"), "configs/analysis/gfx960")
            }
        }
        sync(&project);
        assert!(project.read("configs/analysis/template.yaml").starts_with("latest_arch: gfx960"));
        assert_eq!(project.read(cache_panel("gfx960")).contains("Lines"), as_delta);
        assert_eq!(
            project.read("configs/analysis/gfx960/0200_overview.yaml").contains("F6F4"),
            as_delta
        );
        let deltas: Vec<_> = project
            .snapshot()
            .into_keys()
            .filter(|path| {
                path.starts_with("configs") && path.parent().unwrap().ends_with("config_delta")
            })
            .collect();
        assert_eq!(deltas.len(), 3);
        assert!(deltas.iter().all(|path| path.ends_with("gfx960_diff.yaml")));
    }
}

#[test]
fn default_rst_follows_the_panel_and_hand_written_text_stays() {
    let (project, docs, own) = (
        starter(),
        "configs/derived/metrics_description.yaml",
        "configs/derived/gfx950_metrics_description.yaml",
    );
    project.replace(
        docs,
        "rst: Lookups that did not find their line.\n    unit: Lookups per Normalization Unit",
        "rst: By *hand*.\n    unit: Mine",
    );
    project.replace(
        cache_panel("gfx950"),
        "Misses: Lookups that did not",
        "Misses: Requests that did not",
    );
    project.replace(cache_panel("gfx950"), "The share of lookups", "The part of lookups");
    project.run("workflow --yes").exits(0).says("`Misses` keeps its hand-written RST");
    for file in [docs, own] {
        let text = project.read(file);
        assert!(
            text.contains("rst: The part of lookups")
                && text.contains("rst: By *hand*.\n    unit: Mine"),
            "{text}"
        );
    }
    project.run("metrics set Misses --remove --yes").exits(0);
    assert!(project.read(docs).contains("By *hand*."));
    assert!(
        !project
            .read("configs/derived/gfx90a_metrics_description.yaml")
            .contains("Lookups that did not find their line.\n    rst: Lookups")
    );
}

#[test]
fn rehashing_does_not_hide_a_wrong_delta_or_description_file() {
    let project = starter();
    project.replace(cache_panel("gfx90a"), "(Lookups + $normUnit)", "Lines");
    assert_eq!(
        project.run("metrics hash --format json").json()["modifiedArchs"]["gfx90a"][0],
        "1700_l2_cache.yaml"
    );
    project.run("metrics hash --update gfx90a --yes").exits(0);
    project
        .run("check")
        .exits(1)
        .says("gfx950_diff.yaml is out of date")
        .says("gfx90a_metrics_description.yaml is out of date");
    project.run("metrics describe --sync-arch gfx90a --yes").exits(0);
    assert!(!project.run("check").exits(1).stderr.contains("description.yaml"));
}

#[test]
fn renumbering_warns_and_the_sets_follow() {
    let project = starter();
    project.replace(
        cache_panel("gfx942"),
        "        Misses:",
        "        New: {avg: 1, min: 1, max: 1, unit: x}\n        Misses:",
    );
    project.run("check").exits(1).says("17.1.2 is `Misses` on gfx942, not `Memory Reads`");
    project.run("workflow --yes").exits(0).says("`Misses` from 17.1.1 to 17.1.2");
    assert!(
        project
            .read("configs/profile_configs/sets/gfx942_sets.yaml")
            .contains("- 17.1.3: Memory Reads")
    );
}

#[test]
fn config_workflow_yaml_is_honoured() {
    let project = starter();
    project.write("config_workflow.yaml", "paths: {backups: old}\nvalidation: {strict_mode: true}\nbehavior: {require_confirmation: false}\n");
    project.replace(
        cache_panel("gfx950"),
        "    Misses: Lookups that did not find their line.\n",
        "",
    );
    project
        .run("workflow")
        .exits(0)
        .says("`Misses` has no description")
        .says("old versions are in old/");
    project.replace(cache_panel("gfx950"), "unit: Percent", "units: Percent");
    project.run("workflow").exits(1).says("`strict_mode` makes this warning an error");
}

#[test]
fn families_have_a_template_each_and_no_deltas_without_a_latest() {
    let project = starter();
    project.write(
        "configs/analysis/gfx115x/1700_other.yaml",
        project.read(cache_panel("gfx950")).replace("Traffic", "Other"),
    );
    project.write("configs/analysis/notes.yaml", "anything: [goes");
    std::fs::rename(
        project.path("configs/analysis/template.yaml"),
        project.path("configs/analysis/gfx9_config_template.yaml"),
    )
    .unwrap();
    project.run("check").exits(1).says("template.yaml does not exist");
    project.replace("configs/rocsmith.toml", "/template.yaml", "/gfx9_config_template.yaml");
    project.replace("configs/analysis/gfx9_config_template.yaml", "latest_arch: gfx950\n", "");
    project
        .run("metrics template --arch gfx115x --yes")
        .exits(0)
        .says("gfx11_config_template.yaml");
    sync(&project);
    assert!(!project.path(OLDER_DELTA).exists());
    project.run("metrics verify").exits(0);
    project.replace("configs/analysis/gfx115x/1700_other.yaml", "Other", "Traffic");
    project.run("metrics verify").exits(1).says("gfx11_config_template.yaml");
}

#[test]
fn a_later_family_gets_its_own_template_and_leaves_the_first_alone() {
    let project = starter();
    let template = project.read("configs/analysis/template.yaml");
    project.write(
        "configs/analysis/gfx115x/1700_other.yaml",
        project.read(cache_panel("gfx950")).replace("L2 Cache", "Other"),
    );
    project
        .run("metrics template --arch gfx115x --dry-run")
        .says("+++ b/configs/analysis/gfx11_config_template.yaml");
    assert!(sync(&project).contains(&"configs/analysis/gfx11_config_template.yaml".to_owned()));
    assert_eq!(project.read("configs/analysis/template.yaml"), template);
}

#[test]
fn rival_hand_written_texts_are_both_kept_and_reported_and_pass_to_a_successor() {
    let (project, docs) = (starter(), "configs/derived/metrics_description.yaml");
    project.replace(docs, "rst: The share of lookups", "rst: One share of lookups");
    project.replace(
        "configs/derived/gfx950_metrics_description.yaml",
        "rst: The share of lookups",
        "rst: Another share of lookups",
    );
    project.run("check").exits(0).says("`Hit Rate` has one hand-written `rst`");
    project.copy_in(&project.path("configs/analysis/gfx950"), "configs/analysis/gfx960");
    sync(&project);
    assert!(project.read(docs).contains("One share"));
    assert!(
        project.read("configs/derived/gfx960_metrics_description.yaml").contains("Another share")
    );
}

#[test]
fn an_added_metric_takes_the_headers_order_and_warns_if_it_replaces_one() {
    let project = starter();
    project.write(
        OLDER_DELTA,
        NEW_UNIT
            .replace("Modification", "Addition")
            .replace("unit: Lines", "unit: Lines, max: 3, min: 1, avg: 2")
            .replace('\n', "\r\n"),
    );
    project
        .run("workflow --yes")
        .exits(0)
        .says("gfx90a already has the metric `Misses` in table 1701");
    assert!(
        project
            .read(cache_panel("gfx90a"))
            .contains("Misses:\n          avg: 2\n          min: 1\n")
    );
    assert!(project.read(OLDER_DELTA).ends_with("\r\n"));
}
