//! What all commands share.

use crate::support::{Sandbox, corpus, files_under};

#[test]
fn wrong_usage_exits_with_2_and_failure_with_1() {
    let folder = Sandbox::empty();
    folder.run("check --format dot").exits(2).says("human, json");
    folder.run("explain X999").exits(2).says("lists them");
    folder.run("check").exits(1).says("no project");
}

#[test]
fn settings_mistakes_are_located_and_change_nothing() {
    let project = Sandbox::starter();
    project.replace("configs/rocsmith.toml", "version = 1", "version = 1\nbaselin = 'x'");
    let before = project.snapshot();
    let found = project.run("workflow --yes --format json").exits(1).json();
    assert_eq!(found["diagnostics"][0]["code"], "R021");
    assert_eq!(project.snapshot(), before);

    project.replace("configs/rocsmith.toml", "version = 1", "version = 2");
    project.run("check").exits(1).says("upgrade rocsmith");
}

#[test]
#[ignore = "needs the corpus"]
fn every_corpus_yaml_file_parses() {
    let mut files = files_under(&corpus(""));
    files.retain(|file| file.extension().is_some_and(|extension| extension == "yaml"));
    assert!(files.len() > 100);
    for file in files {
        let source = rocsmith_codegen::files::read_source(&file, u64::MAX).unwrap();
        rocsmith_codegen::yaml::parse(&source).unwrap_or_else(|error| panic!("{error}"));
    }
}
