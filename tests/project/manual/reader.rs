//! Does what a page tells its reader to do.
//!
//! | Block | What is done |
//! |---|---|
//! | `sh` | It is run, and must succeed unless its output shows an error or a failure |
//! | `text`, right after an `sh` | It must be what that printed. `...` is any lines, and `[..]` any text |
//! | `sh no-run` | Nothing, as it needs a GPU, a cluster or the like |
//! | `LANGUAGE save=PATH` | It is saved to that file |
//! | `LANGUAGE from=PATH` | It must be a part of that file, with the same wildcards |
//!
//! With `SNAPSHOTS=overwrite`, output that differs is written into the page.

use std::path::Path;
use std::process::Command;

use rocsmith_tests::{Run, Sandbox, checkout, shell};
use serde_json::Value;
use snapbox::filter::NormalizeToExpected;
use snapbox::{Data, Redactions};

use super::page::{Block, blocks};

pub fn follow(path: &Path, project: &Sandbox) {
    let mut page = std::fs::read_to_string(path).unwrap();
    let (mut corrections, mut faults) = (Vec::new(), Vec::new());
    let all = blocks(&page);
    for (position, block) in all.iter().enumerate() {
        if let Some(file) = block.option.strip_prefix("save=") {
            project.write(file, block.text);
        } else if let Some(file) = block.option.strip_prefix("from=") {
            if !is_part_of(block.text, &project.read(file)) {
                faults.push(format!("{file} does not have:\n{}", block.text));
            }
        } else if block.language == "sh" && block.option != "no-run" {
            let is_output = |next: &&Block| next.is_adjacent && next.language == "text";
            let shown = all.get(position + 1).filter(is_output);
            let run = run(project, block.text);
            let printed = run.stdout.replace(&*project.root().to_string_lossy(), "[..]");
            let shows_failure = printed.contains("error") || printed.contains("FAIL");
            assert!(
                run.code == Some(0) || shown.is_some() && shows_failure,
                "{}{printed}",
                block.text
            );
            if let Some(shown) = shown.filter(|shown| !matches(shown.text, &printed)) {
                faults.push(format!("{}printed:\n{printed}", block.text));
                corrections.push((shown.span.clone(), as_shown(shown.text, &printed)));
            }
        }
    }
    if std::env::var("SNAPSHOTS").is_ok_and(|action| action == "overwrite") {
        for (span, text) in corrections.into_iter().rev() {
            page.replace_range(span, &text);
        }
        std::fs::write(path, page).unwrap();
    }
    assert!(faults.is_empty(), "{}:\n{}", path.display(), faults.join("\n"));
}

/// `printed`, with the wildcards of `shown` wherever they fit.
fn as_shown(shown: &str, printed: &str) -> String {
    let printed = Data::text(format!("{}\n", printed.trim_end()));
    let wildcards = Redactions::new();
    let normalized =
        NormalizeToExpected::new().redact_with(&wildcards).normalize(printed, &Data::text(shown));
    normalized.to_string()
}

fn matches(shown: &str, printed: &str) -> bool {
    as_shown(shown, printed) == shown
}

fn is_part_of(excerpt: &str, file: &str) -> bool {
    let pattern = format!("{excerpt}...\n");
    let starts = file.match_indices('\n').map(|(at, _)| at + 1);
    // The last wildcard needs a line to stand for.
    [0].into_iter().chain(starts).any(|at| matches(&pattern, &format!("{}\nend", &file[at..])))
}

/// Both streams go to `stdout`, in the order that a terminal shows them.
fn run(project: &Sandbox, script: &str) -> Run {
    match script.trim().strip_prefix("cargo run --example ") {
        Some(example) => run_example(project, example),
        None if script.trim() == "cargo build" => {
            let run = Run::of(&mut project.cargo_build().0);
            Run { stdout: run.stderr.clone(), ..run }
        }
        None => {
            shell(project, &format!("exec 2>&1\n{}", script.replace("cargo xtask", "rocsmith")))
        }
    }
}

/// The reader's example is in the sandbox, where cargo does not look, so rustc is run by hand.
fn run_example(project: &Sandbox, name: &str) -> Run {
    let (mut cargo, _turn) = project.cargo_build();
    let built = Run::of(cargo.arg("--message-format=json")).exits(0);
    let mut messages =
        built.stdout.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let message =
        messages.find(|message| message["target"]["name"] == "rocsmith_generated").unwrap();
    let library = message["filenames"][0].as_str().unwrap();
    let dependencies =
        Path::new(rocsmith_tests::program()).ancestors().nth(2).unwrap().join("deps");

    let source = format!("generated/examples/{name}.rs");
    if !project.path(&source).exists() {
        project.copy_in(&checkout().join(&source), &source);
    }
    let mut rustc = project.command(Path::new(env!("CARGO")).with_file_name("rustc"));
    rustc.args(["--edition=2024", "-o", "example", &source, "-L"]).arg(dependencies);
    let compiled = Run::of(rustc.arg(format!("--extern=rocsmith_generated={library}")));
    if compiled.code != Some(0) {
        return Run { stdout: compiled.stderr.clone(), ..compiled };
    }
    Run::of(&mut Command::new(project.path("example")))
}

#[test]
fn wildcards_match_only_where_they_stand() {
    assert!(matches("a [..] c\n...\nz\n", "a b c\nd\ne\nz\n"));
    assert!(!matches("a [..] c\n...\nz\n", "a b c\nd\ny\n"));
    assert!(!matches("a\n", "a\nb\n"));
    assert!(is_part_of("b\n...\nd\n", "a\nb\nc\nd\n") && !is_part_of("b\nd\n", "b\nc\nd\n"));
}
