//! Upstream's own configs, against what upstream decided for them.

use std::collections::BTreeMap;

use rocsmith_base::diagnostic::Diagnostics;
use rocsmith_base::files::read_source;
use rocsmith_base::gpu::Processor;
use rocsmith_tests::{corpus, python};
use rocsmith_tuning::config::{self, Options};
use rocsmith_tuning::geometry::Geometry;
use rocsmith_tuning::kernel::Generator;
use rocsmith_tuning::parameters::Parameter;
use rocsmith_tuning::space::Space;
use rocsmith_tuning::types::Dialect;
use serde_json::json;

use super::*;

fn lines(path: PathBuf) -> Vec<Value> {
    std::fs::read_to_string(path)
        .unwrap()
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

/// Each config's path and flags, with what upstream found for its groups.
fn configs() -> BTreeMap<String, Vec<Value>> {
    let mut configs: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for group in lines(corpus("tensile/expected/groups.jsonl")) {
        let path = corpus("tensile/configs").join(group["config"].as_str().unwrap());
        let flags = format!(
            "{} --dialect 4 --gpu-targets {}",
            path.display(),
            group["arch"].as_str().unwrap()
        );
        configs.entry(flags).or_default().push(group);
    }
    for path in files_under(&corpus("tensile/configs-2026")) {
        configs.insert(format!("{} --gpu-targets gfx950", path.display()), Vec::new());
    }
    configs
}

#[test]
#[ignore = "needs the corpus"]
fn every_config_plans_as_upstream_does() {
    let (folder, configs) = (Sandbox::empty(), configs());
    assert_eq!(configs.len(), 58);
    for (config, expected) in configs {
        let plan = folder.run(&format!("bench plan {config} --format json")).exits(0).json();
        assert!(expected.is_empty() || plan["groups"].as_array().unwrap().len() == expected.len());
        for (index, theirs) in expected
            .iter()
            .enumerate()
            .filter(|(_, heading_of_group)| heading_of_group.get("error").is_none())
        {
            let ours = &plan["groups"][index];
            let keys =
                ["problem", "group", "problem_type", "size_count", "first_sizes", "permutations"];
            let own_keys =
                ["problem", "group", "problemType", "sizeCount", "firstSizes", "permutations"];
            assert_eq!(own_keys.map(|key| &ours[key]), keys.map(|key| &theirs[key]), "{config}");
            let rejected = theirs["rejected"].as_object().unwrap().iter();
            let impossible: u64 = rejected
                .filter(|rejection| rejection.0.starts_with("hardware"))
                .filter_map(|rejection| rejection.1.as_u64())
                .sum();
            let (valid, all) =
                (ours["valid"].as_u64().unwrap(), theirs["permutations"].as_u64().unwrap());
            let least =
                if config.contains("/sparse/") { 0 } else { theirs["valid"].as_u64().unwrap() };
            assert!((least..=all - impossible).contains(&valid), "{config}: {ours}");
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn permutations_have_upstreams_order_geometry_and_verdicts() {
    let mut checked = 0;
    for file in files_under(&corpus("tensile/expected/permutations")) {
        for rows in lines(file).chunk_by(|_, next| next.get("fork_keys").is_none()) {
            let (heading, mut found) = (&rows[0], Diagnostics::default());
            let path = corpus("tensile/configs").join(heading["config"].as_str().unwrap());
            let options = Options { dialect: Some(Dialect::V4), ..Options::default() };
            let config =
                config::load(&read_source(&path, u64::MAX).unwrap(), &options, &mut found).unwrap();
            let group = config.groups.iter().find(|group| {
                heading["problem"] == group.problem && heading["group"] == group.index
            });
            let processor = Processor::named(heading["arch"].as_str().unwrap()).unwrap();
            let generator = Generator::new(&config, group.unwrap(), processor);
            let space = Space::new(&group.unwrap().forks, Dialect::V4);
            for (index, row) in (0..).zip(&rows[1..]) {
                let (choice, place) = (space.choice(index), format!("{heading} {row}"));
                for (key, theirs) in heading["fork_keys"]
                    .as_array()
                    .unwrap()
                    .iter()
                    .zip(row["fork"].as_array().unwrap())
                {
                    let as_number = |value: &Value| {
                        value.as_bool().map_or(value.clone(), |on| u8::from(on).into())
                    };
                    let ours = choice.get(Parameter::named(key.as_str().unwrap()).unwrap());
                    assert_eq!(as_number(ours), as_number(theirs), "{place}");
                }
                let ours = Geometry::of(&choice, processor);
                let ours = json!({ "mt": ours.macro_tile, "wt": ours.wave_tile, "waves": ours.waves, "wg": ours.work_group, "threads": ours.threads });
                assert!(
                    ours.as_object()
                        .unwrap()
                        .iter()
                        .all(|(key, ours)| row.get(key).is_none_or(|theirs| theirs == ours)),
                    "{place}"
                );
                match row["reject"].as_str() {
                    None => assert!(generator.kernel(&choice).is_ok(), "{place}"),
                    // The others are limits of Tensile's writer, or of parameters that we do not act on.
                    Some(reason)
                        if reason.starts_with("writer") || reason.ends_with("deeper_than_loop") => {
                    }
                    Some(_) => assert!(generator.kernel(&choice).is_err(), "{place}"),
                }
                checked += 1;
            }
        }
    }
    assert!(checked > 7000, "{checked}");
}

#[test]
#[ignore = "needs the corpus and clang"]
fn dense_configs_compile_and_validate() {
    let mut configs: Vec<_> = configs().into_keys().collect();
    configs.retain(|config| !config.contains("/sparse/") && !config.contains("grouped_gemm_ck"));
    assert_eq!(configs.len(), 43);
    fastrand::Rng::with_seed(1).shuffle(&mut configs);
    let (count, solutions) = if is_full() { (configs.len(), 4) } else { (6, 1) };
    for config in &configs[..count] {
        let (path, flags) = config.split_once(' ').unwrap();
        let run = format!(
            "bench run {path} out {flags} --max-solutions {solutions} --client host --format json"
        );
        assert_all_pass(Sandbox::empty().run(&run));
    }
}

#[test]
#[ignore = "needs the corpus and clang"]
fn shipped_logic_files_serve_as_pools_and_make_a_report() {
    let (folder, logic) = (Sandbox::empty(), corpus("tensile/logic"));
    let mixed = "DataType: F8B8, DestDataType: S, HighPrecisionAccumulate: 1, TransposeA: 1, TransposeB: 0, UseBias: 1, \
                 Activation: 1, ActivationType: hipblaslt_all, UseScaleAB: Scalar, UseScaleAlphaVec: 1";
    let half = "DataType: H, HighPrecisionAccumulate: 1, TransposeA: 1, TransposeB: 0";
    for (problem_type, target, pooled) in
        [(SGEMM, "gfx942", 3), (half, "gfx942", 5), (mixed, "gfx950", 1)]
    {
        folder.write(
            "c.yaml",
            config("", &problem(problem_type, "", &format!("{ONE_SIZE}, BiasTypeArgs: [S]"))),
        );
        let flags = format!("--solution-pool {} --gpu-targets {target}", logic.display());
        let plan = folder.run(&format!("bench plan c.yaml {flags} --format json")).exits(0);
        assert_eq!(counts(&plan, ["permutations"]), [pooled], "{}", plan.stdout);
        assert_all_pass(run(
            &folder,
            &format!("{flags} {}", if is_full() { "" } else { "--max-solutions 1" }),
        ));
    }
    folder.run(&format!("bench report {}", logic.display())).exits(0);
    assert!(folder.read("report.html").contains("8192 × 4096 × 1 × 8192"));
}

#[test]
#[ignore = "needs the corpus"]
fn upstreams_custom_kernels_are_matched_by_problem_type() {
    let folder = Sandbox::empty();
    for path in files_under(&corpus("tensile/custom-kernels")) {
        let name = path.with_extension("s");
        let description = format!("---\n{}\n...\n", folder.read(&path));
        folder.write(PathBuf::from("CustomKernels").join(name.file_name().unwrap()), description);
    }
    let grouped = "GroupedGemm: 1, UseBias: 1, Activation: 1, ActivationType: hipblaslt_all, UseScaleAlphaVec: 1";
    for (problem_type, ending) in
        [("TransposeA: 1", "triple_buffer"), (grouped, "shortname0_gfx942")]
    {
        let problem_type =
            format!("DataType: H, HighPrecisionAccumulate: 1, TransposeB: 0, {problem_type}");
        let entry = problem(&problem_type, "", &format!("{ONE_SIZE}, BiasTypeArgs: [S]"));
        folder.write("c.yaml", config("", &entry) + "    CustomKernels: ['*']\n");
        let plan = folder.run("bench plan c.yaml --format json").exits(0).json();
        let [only] = &plan["groups"][0]["customKernels"].as_array().unwrap()[..] else {
            panic!("{plan}")
        };
        assert!(only.as_str().unwrap().ends_with(ending));
    }
}

#[test]
#[ignore = "needs the corpus and jsonschema"]
fn the_schema_takes_every_config_and_refuses_a_wrong_one() {
    let folder = sgemm("", "DepthU: [5000]");
    folder.write("schema.json", rocsmith_tuning::json_schema().to_string());
    let script = "import json, sys, jsonschema, yaml\n\
        schema = json.load(open('schema.json'))\n\
        jsonschema.Draft7Validator.check_schema(schema)\n\
        for path in sys.argv[1:]: jsonschema.Draft7Validator(schema).validate(yaml.safe_load(open(path)))";
    let validate = |paths: Vec<PathBuf>| {
        Run::of(python().current_dir(folder.root()).args(["-c", script]).args(paths))
    };
    let folders = [
        corpus("tensile/configs"),
        corpus("tensile/configs-2026"),
        rocsmith_tests::checkout().join("configs/tuning"),
    ];
    validate(
        folders
            .iter()
            .flat_map(|corpus_folder| files(&folder, corpus_folder.to_str().unwrap(), ".yaml"))
            .collect(),
    )
    .exits(0);
    validate(vec![folder.path("c.yaml")]).exits(1).says("5000");
    folder.write("lone.yaml", "GlobalParameters: {}\nBenchmarkProblems: [[{DataType: S}]]\n");
    validate(vec![folder.path("lone.yaml")]).exits(1).says("minItems");
}
