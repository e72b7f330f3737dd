use std::path::Path;

use rocsmith_base::diagnostic::Diagnostics;
use rocsmith_base::source::Source;
use rocsmith_tuning::config::{self, Group, Options};

use super::*;
use crate::key::Key as _;
use crate::library::Library;

const CONFIG: &str = "
GlobalParameters: {NumWarmups: 3, DataInitTypeAB: 12, DataInitTypeB: 1}
BenchmarkProblems:
- - {DataType: s, Batched: true, UseBias: 3, SetConstStrideA: [[2, 0]]}
  - BenchmarkFinalParameters:
    - ProblemSizes: [Exact: [5, 6, 2, 7, 9, 8, 0, 0], Exact: [1, 2, 3, 4]]
    - BiasTypeArgs: [s]
    - FactorDimArgs: [0, 1]
";

fn written() -> (String, Group) {
    let source = Source::new("a.yaml", CONFIG);
    let mut config =
        config::load(&source, &Options::default(), &mut Diagnostics::default()).unwrap();
    let group = config.groups.remove(0);
    let library = Library {
        rocsmith_format: 1,
        target: "gfx942".to_owned(),
        dialect: config.dialect,
        problem_type: group.problem_type.clone(),
        flush: None,
        rejected: Default::default(),
        dropped: Vec::new(),
        solutions: Vec::new(),
        baseline: Vec::new(),
    };
    let [library_file, results, kernel_cache, progress] =
        ["l", "r", "k #1", "p"].map(PathBuf::from);
    let paths =
        Paths { library: library_file, results, results_copy: None, kernel_cache, progress };
    (
        render(
            &library,
            &Vec::from_iter(group.all_sizes()),
            &group.variants,
            &config.globals,
            &paths,
        ),
        group,
    )
}

fn read(text: &str, group: &Group) -> Result<Trial, String> {
    let source = Source::new("c.ini", text);
    let parameters = Ini::parse(&source).and_then(|ini| ini.parameters(&group.problem_type));
    parameters.map(|parameters| parameters.trial).map_err(|error| error.to_string())
}

#[test]
fn it_reads_back_whatever_the_line_endings() {
    let (text, group) = written();
    assert!(text.contains(
        "problem-size=5,6,2,7\na-strides=-1,5,0\nb-strides=-1,6,-1\nc-strides=-1,8,-1\n"
    ));
    assert!(text.contains("init-a=TrigSin\ninit-b=One\n"));
    let trial = read(&format!("\u{feff}{}", text.replace('\n', "\r\n")), &group).unwrap();
    assert_eq!((trial.sizes, trial.variants), (group.all_sizes().collect(), group.variants));
    assert_eq!(trial.timing.warmups, 3);
}

#[test]
fn it_reads_the_same_as_people_edit_it() {
    let (text, group) = written();
    let clean = read(&text, &group).unwrap().spell();
    for edited in [
        text.replace('\n', "\r"),
        text.replace('\n', "  # why\n; and more\n"),
        text.replace("True", "1").replace("False", "false"),
        text.replace("num-warmups=3", "num-warmups = \"3\""),
        text.to_uppercase(),
    ] {
        assert_eq!(read(&edited, &group).unwrap().spell(), clean, "{edited}");
    }
    let source = Source::new("c.ini", text);
    let parameters = Ini::parse(&source).unwrap().parameters(&group.problem_type).unwrap();
    assert_eq!(parameters.paths.kernel_cache, Path::new("k #1"));
}

#[test]
fn a_wrong_line_is_named() {
    let (text, group) = written();
    for (old, new, expected) in [
        ("a-type=Float", "a-type=Half", "built for `Float`"),
        ("num-warmups=3", "num-warmups=3\nnum-warmup=4", "no such key"),
        ("5,6,2,7", "5,6,7", "c.ini:"),
        ("rocsmith-format=1", "rocsmith-format=2", "upgrade rocsmith"),
        ("rocsmith-format=1", "", "cut short"),
    ] {
        let message = read(&text.replace(old, new), &group).unwrap_err();
        assert!(message.contains(expected), "{message}");
    }
}

proptest::proptest! {
    #[test]
    fn a_damaged_file_is_read_or_named(at in 0..1400usize, patch in "[-0-9,=\n]{0,12}") {
        let (mut text, group) = written();
        text.insert_str(at.min(text.len()), &patch);
        proptest::prop_assert!(read(&text, &group).err().is_none_or(|message| message.contains("c.ini")));
    }
}
