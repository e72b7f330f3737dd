//! Diagnostics as folders. To add a test, add a folder; to accept its output, run with
//! `SNAPSHOTS=overwrite`.
//!
//! A case's files are laid over a base project, and `check.stderr` is what `check` then says. A file
//! `NAME.edit` changes the base's `NAME`: its text above a line of `====` becomes that below.

use std::fs;
use std::path::Path;

use snapbox::{Data, assert_data_eq};

use crate::{Sandbox, checkout, files_under};

const EXPECTED: &str = "check.stderr";

/// Runs every case in tests/`job`/cases, on a base of these paths of the starter project.
pub fn run(job: &str, base: &[&str]) {
    let entries = fs::read_dir(checkout().join("tests").join(job).join("cases")).unwrap();
    let cases: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    assert!(!cases.is_empty());
    for case in cases {
        let found = check(&case, base, str::to_owned);
        assert_data_eq!(&found, Data::read_from(&case.join(EXPECTED), None).raw());
        let as_saved_on_windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
        assert_eq!(check(&case, base, as_saved_on_windows), found, "{}", case.display());
    }
}

fn check(case: &Path, base: &[&str], save: fn(&str) -> String) -> String {
    let project = Sandbox::empty();
    project.write("rocsmith.toml", "");
    for path in base {
        project.copy_in(&checkout().join(path), path);
    }
    for file in files_under(case).into_iter().filter(|file| !file.ends_with(EXPECTED)) {
        let text = fs::read_to_string(&file).unwrap();
        let mut path = file.strip_prefix(case).unwrap().to_owned();
        if path.extension() == Some("edit".as_ref()) {
            path.set_extension("");
            let (old, new) = text.strip_suffix('\n').unwrap().split_once("\n====\n").unwrap();
            project.replace(&path, old, new);
        } else {
            project.write(&path, text);
        }
        project.write(&path, save(&project.read(&path)));
    }
    let run = project.run("check --verbose");
    assert_eq!(run.code, Some(run.stderr.contains("error[").into()), "{}", run.stderr);
    let lines = run.stderr.split_inclusive('\n');
    let findings: String = lines.filter(|line| !line.starts_with("Checking ")).collect();
    // A lone panel has no template or other generated file, which is no part of its case.
    findings.split_inclusive("\n\n").filter(|finding| !finding.starts_with("note[M041]")).collect()
}
