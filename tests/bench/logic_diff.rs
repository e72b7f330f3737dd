//! `bench diff`.

use rocsmith_tests::shell;
use serde_json::json;

use crate::logic_files::{BASE, NAME, TUNED, as_saved_on_windows, library};

#[test]
fn sizes_are_paired_whatever_their_leading_dimensions() {
    let folder = library();
    let report = folder.run("bench diff Equality tuned --format json").exits(0).json();
    let file = &report["files"][0];
    assert_eq!(file["added"][0]["size"], json!([8192, 8192, 1, 512]));
    assert_eq!(file["removed"][0]["size"], json!([4096, 4096, 1, 4096]));
    assert_eq!(file["repointed"][0]["gain"], 25.0);
    let depth = json!({ "name": "DepthU", "before": 32, "after": 64, "derived": false });
    assert_eq!(file["repointed"][0]["parameters"][0], depth);
    assert_eq!(file["repointed"][0]["parameters"][1]["derived"], true);
    let mean = (1.25_f64 * 0.95).sqrt() * 100.0 - 100.0;
    assert!((file["meanGain"].as_f64().unwrap() - mean).abs() < 1e-9);
    folder
        .run(&format!("bench diff {BASE} {TUNED} --format markdown --max-rows 1"))
        .exits(0)
        .says(
            "| 1024, 1024, 1, 1024 | 200 | 250 | +25.0% | DepthU 32 -> 64, MacroTile0 64 -> 128 |",
        )
        .says("1 more");
}

#[test]
fn layout_and_numbering_are_no_change_and_a_speed_or_target_is() {
    let folder = library();
    let text = folder.read(BASE).replace("SolutionIndex: ", "SolutionIndex: 1");
    folder.write(TUNED, as_saved_on_windows(&text));
    folder.run("bench diff Equality tuned").exits(0).says("No size, winner or speed differs.");
    folder.write(TUNED, text.replace("500.0", "550.0").replace("- gfx942", "- gfx950"));
    folder.run("bench diff Equality tuned").exits(0).says("Re-timed").says("+10.0%").says("gfx950");
    folder.run(&format!("bench diff Equality {TUNED}")).exits(2);
}

#[test]
#[ignore = "needs git"]
fn a_revision_is_compared_with_the_working_tree() {
    let folder = library();
    folder.write("Equality/gone.yaml", folder.read(BASE));
    shell(&folder, "git init -q; git add .; git -c user.name=a -c user.email=a@b commit -qm a")
        .exits(0);
    folder.run("bench diff Equality --rev HEAD").exits(0).says("No size");
    folder.run("bench merge Equality tuned -o Equality").exits(0);
    shell(&folder, "mv Equality/gone.yaml Equality/new.yaml").exits(0);
    let report = folder.run("bench diff Equality --rev HEAD --format json").exits(0).json();
    let files = report["files"].as_array().unwrap().iter();
    assert_eq!(
        json!(files.map(|file| [&file["file"], &file["status"]]).collect::<Vec<_>>()),
        json!([[NAME, "changed"], ["gone.yaml", "removed"], ["new.yaml", "added"]])
    );
    folder
        .run(&format!("bench diff {BASE} --rev HEAD"))
        .exits(0)
        .says("1 size added, 0 removed, 2 re-pointed");
    folder.run("bench diff Equality --rev nowhere").exits(1).says("no revision `nowhere`");
}

#[test]
fn many_files_take_a_line_each_in_a_diff_and_one_in_all_as_copies() {
    let folder = library();
    for number in 0..6 {
        folder.write(format!("tuned/{number}.yaml"), folder.read(BASE));
    }
    let brief = folder.run("bench diff Equality tuned").exits(0).says("7 files differ");
    assert_eq!(brief.stdout.lines().count(), 9, "{}", brief.stdout);
    folder.run("bench diff Equality tuned --verbose").exits(0).says("Re-pointed size");
    folder.run("bench merge Equality tuned -o brief").exits(0).says("6 files copied");
    folder.run("bench merge Equality tuned -o whole --verbose").exits(0).says("5.yaml: copied");
}
