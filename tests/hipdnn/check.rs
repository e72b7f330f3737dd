//! What `check` finds in op configs and schemas.

use rocsmith_tests::Sandbox;

#[test]
fn the_starter_ops_have_no_findings() {
    let report = Sandbox::starter().run("check --format json").exits(0).json();
    let found = report["diagnostics"].as_array().unwrap();
    assert!(
        found.iter().all(|it| !it["code"].as_str().unwrap().starts_with(['H', 'S'])),
        "{report}"
    );
}

#[test]
fn each_mistake_is_reported_at_its_line() {
    let project = Sandbox::empty();
    for folder in ["configs/hipdnn", "schemas"] {
        project.copy_in(&rocsmith_tests::checkout().join(folder), folder);
    }
    for case in
        include_str!("mistakes.txt").lines().filter(|it| !it.is_empty() && !it.starts_with('#'))
    {
        let columns: Vec<_> = case
            .split(" |")
            .map(|it| it.strip_prefix(' ').unwrap_or(it).replace("\\n", "\n"))
            .collect();
        let [file, old, new, expected, marker] = &columns[..] else { panic!("bad case: {case}") };
        let path =
            format!("{}/{file}", if file.ends_with(".fbs") { "schemas" } else { "configs/hipdnn" });
        let original = project.read(&path);
        project.replace(&path, old, new);

        let (severity, code) = expected.split_once(' ').unwrap();
        let run = project.run("check --format json");
        let report = run.json();
        let is_expected = |it: &serde_json::Value| {
            let text = project.read(it["file"].as_str().unwrap());
            let line = text.lines().nth(it["line"].as_u64().unwrap() as usize - 1).unwrap();
            it["severity"] == severity && it["code"] == code && line.contains(marker)
        };
        assert!(
            report["diagnostics"].as_array().unwrap().iter().any(is_expected),
            "{case}\n{report:#}"
        );
        assert_eq!(run.code, Some(i32::from(severity == "error")), "{case}\n{report:#}");
        project.write(&path, original);
    }
}

#[test]
fn a_build_script_reports_what_check_does() {
    let (project, scratch) = (Sandbox::starter(), Sandbox::empty());
    project.replace("configs/hipdnn/correlate.yaml", "scalar_int32", "scalar_int64");
    let compiled = rocsmith_codegen::compile(project.root(), scratch.root());
    assert!(compiled.rust().contains("compile_error!") && compiled.rust().contains("H012"));
    assert!(compiled.cargo_directives().contains("schemas/window_common.fbs"));
}

/// Whatever is left of a config, it is refused or it generates.
#[test]
fn no_missing_line_causes_a_panic() {
    use rocsmith_base::files::Files;
    use rocsmith_base::source::Source;
    use rocsmith_hipdnn::{self as hipdnn, emit};

    let files = Files::new(rocsmith_tests::checkout());
    let (mut refused, mut generated) = (0, 0);
    for path in files.list("configs/hipdnn").unwrap() {
        let source = files.read(path).unwrap();
        let lines: Vec<&str> = source.text().lines().collect();
        for gone in 0..lines.len() {
            let damaged =
                Source::new("op.yaml", [&lines[..gone], &lines[gone + 1..]].concat().join("\n"));
            let mut found = Default::default();
            match hipdnn::load(&files, &damaged, "schemas".as_ref(), &[], &mut found) {
                Some(op) if !found.has_errors() => {
                    generated += usize::from(!emit::everything(&op, emit::Mode::Full).is_empty());
                }
                _ => refused += usize::from(found.has_errors()),
            }
            assert!(found.iter().all(|it| it.place.is_some()), "{found}");
        }
    }
    assert!(refused > 100 && generated > 20, "{refused} refused, {generated} generated");
}

#[test]
fn the_json_schema_has_the_keys_that_the_reader_demands() {
    let schema = rocsmith_hipdnn::json_schema();
    let tensor = &schema["properties"]["operation"]["properties"]["tensor_fields"]["items"];
    assert_eq!(tensor["required"], serde_json::json!(["name", "fbs_field", "attr_suffix"]));
    assert_eq!(tensor["properties"]["required"]["type"], "boolean");
    assert_eq!(tensor["additionalProperties"], false);
}
