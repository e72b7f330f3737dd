//! What the tests of `bench draft`, `check`, `merge` and `diff` share, and the manual's page on them.

use rocsmith_tests::{Sandbox, checkout, yaml};
use serde_json::{Value, json};

pub const NAME: &str = "aquavanjaram_Cijk_Alik_Bljk_HHS_BH_UserArgs.yaml";
pub const BASE: &str = "Equality/aquavanjaram_Cijk_Alik_Bljk_HHS_BH_UserArgs.yaml";
pub const TUNED: &str = "tuned/aquavanjaram_Cijk_Alik_Bljk_HHS_BH_UserArgs.yaml";

/// A folder with `app.log`, [`BASE`] and [`TUNED`].
pub fn library() -> Sandbox {
    let folder = Sandbox::empty();
    folder.copy_in(&checkout().join("tests/bench/logic"), "");
    folder
}

/// A file of the list form in the dict form, with this `DefaultSolution`.
pub fn as_dict(list: &str, defaults: Value) -> String {
    let mut parts = yaml(list);
    for solution in parts[5].as_array_mut().unwrap() {
        let own = solution.as_object_mut().unwrap();
        own.retain(|key, value| key != "ProblemType" && defaults.get(key) != Some(value));
    }
    parts[0] = json!("5.0.0");
    let keys = rocsmith_tuning::logic::POSITIONS.iter().zip(parts.as_array().unwrap());
    let lines: String = keys.map(|(key, value)| format!("{key}: {value}\n")).collect();
    format!("DefaultSolution: {defaults}\n{lines}")
}

pub fn as_saved_on_windows(text: &str) -> String {
    format!("\u{feff}{}", text.replace('\n', "\r\n"))
}

#[test]
fn a_file_that_is_cut_anywhere_is_named_and_nothing_is_written() {
    let folder = library();
    let whole = folder.read(TUNED);
    for file in ["Equality/a.yaml", "tuned/a.yaml"] {
        folder.write(file, &whole);
    }
    for length in (0..whole.len() - 1).rev().step_by(131).chain([whole.len() - 5]) {
        folder.write(TUNED, &whole[..length]);
        let before = folder.snapshot();
        let line = whole[..length].trim_end().lines().count().max(1);
        for command in ["check tuned", "merge Equality tuned -o new/merged", "diff Equality tuned"]
        {
            folder.run(&format!("bench {command}")).exits(1).says(&format!("{TUNED}:{line}:"));
        }
        assert_eq!(folder.snapshot(), before);
        assert!(!folder.path("new").exists());
    }
}
