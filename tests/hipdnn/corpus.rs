//! Upstream's own configs and schemas.

use std::collections::BTreeSet;

use rocsmith_base::diagnostic::Diagnostics;
use rocsmith_base::files::{Files, file_name};
use rocsmith_hipdnn::model::Op;
use rocsmith_hipdnn::{self as hipdnn, Catalog};
use rocsmith_tests::{Sandbox, corpus, is_full, stand_in};

use super::{configure, findings};

fn copy() -> Sandbox {
    let project = Sandbox::empty();
    project.copy_in(&corpus("hipdnn"), "");
    project
}

fn catalog() -> Catalog {
    let files = Files::new(corpus("hipdnn"));
    Catalog::load(&files, "configs".as_ref(), "schemas".as_ref(), &mut Diagnostics::default())
}

#[test]
#[ignore = "needs the corpus"]
fn only_resample_is_refused_and_at_its_enum_members() {
    let (project, catalog) = (copy(), catalog());
    assert_eq!((catalog.schemas.files.len(), catalog.ops.len()), (34, 8));
    let report = project.run("check --format json").exits(1).json();
    let mut errors = report["diagnostics"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|finding| finding["severity"] == "error");
    assert!(errors.all(|finding| finding["file"] == "configs/resample_fwd.yaml"), "{report:#}");

    let generate = |name: &str| {
        project.run(&format!("hipdnn generate --config configs/{name} --output-dir out/{name} --mode full --format json"))
    };
    let refused = findings(&generate("resample_fwd.yaml").exits(1).json(), "error");
    let members: Vec<usize> =
        refused.iter().filter(|(code, _)| code == "H014").map(|finding| finding.1).collect();
    assert_eq!(members, [143, 151, 153, 154]);
    assert!(!project.path("out").exists());
    for op in &catalog.ops {
        generate(file_name(op.source().path())).exits(0);
    }
    let warnings = findings(&generate("batchnorm.yaml").json(), "warning");
    assert_eq!(warnings.iter().filter(|(code, _)| code == "H009").count(), 8);
}

/// Each schema field with its type and whether it is optional, and each tensor's direction.
fn derived_facts(op: &Op) -> BTreeSet<String> {
    let tensors = op.tensors.iter().map(|tensor| {
        format!("{} {} {}", tensor.fbs_field, tensor.required, tensor.port.is_output)
    });
    let arrays = op.arrays.iter().map(|array| format!("{} {}", array.fbs_field, array.is_output));
    let fields = op.fields.iter().map(|field| {
        format!("{} {:?} {}", field.fbs_field, std::mem::discriminant(&field.ty), field.optional)
    });
    tensors.chain(arrays).chain(fields).collect()
}

/// What the schemas without direction marks leave to a person.
fn outputs(stem: &str) -> &'static str {
    match stem.trim_end_matches("_attributes") {
        "convolution_bwd" => "dx",
        "convolution_wrw" => "dw",
        "custom_op" => "output",
        "gdn" | "kda" => "o,final_state,state_checkpoints",
        "layernorm" => "y,mean,inv_variance",
        "layernorm_backward" => "dx,dscale,dbias",
        "matmul" => "c",
        "moe_grouped_matmul_bwd" => "dweight",
        "reduction" => "out",
        "resample_fwd" => "y,index",
        "rope" => "y",
        "softmax" => "s,stats",
        _ => "",
    }
}

#[test]
#[ignore = "needs the corpus"]
fn every_op_table_yields_a_config_with_nothing_left_out() {
    let (upstream, project) = (catalog(), copy());
    std::fs::remove_dir_all(project.path("configs")).unwrap();
    std::fs::create_dir(project.path("configs")).unwrap();
    let union = upstream
        .schemas
        .definitions()
        .find(|definition| definition.name.text == "NodeAttributes")
        .unwrap();
    let mut compared = 0;
    for member in &union.members {
        let table = upstream.schemas.resolve(&union.namespace, &member.name).unwrap();
        let stem = file_name(table.name.place.source.path()).trim_end_matches(".fbs");
        let config = format!("configs/{stem}.yaml");
        let run = project.run(&format!(
            "hipdnn new schemas/{stem}.fbs --output {config} --outputs={}",
            outputs(stem)
        ));
        run.exits(0);
        project
            .run(&format!(
                "hipdnn generate --config {config} --output-dir out --mode full --dry-run"
            ))
            .exits(0);
        if let Some(theirs) = upstream.ops.iter().find(|op| op.table.name == table.name) {
            let (files, mut found) = (Files::new(project.root()), Diagnostics::default());
            let ours = hipdnn::load(
                &files,
                &files.read(&config).unwrap(),
                "schemas".as_ref(),
                &[],
                &mut found,
            );
            // Upstream's matmul leaves out two strings.
            let mut ours = derived_facts(&ours.unwrap());
            ours.retain(|fact| !fact.starts_with("umd_"));
            assert_eq!(ours, derived_facts(theirs));
            compared += 1;
        }
    }
    assert_eq!((union.members.len(), compared), (27, 8));
    let warnings = findings(&project.run("check --format json").exits(0).json(), "warning");
    assert!(warnings.iter().all(|(code, _)| code == "H017"), "{warnings:?}");
}

/// Integrates upstream's configs unchanged. What they call shared or hand-written is supplied
/// first, by integrating a version of the config that claims all of it.
fn integrate_upstream(project: &Sandbox, op: &Op) {
    let path = op.source().path();
    let mut claiming = op
        .source()
        .text()
        .replace("shared: true", "shared: false")
        .replace("generate_node: false", "");
    if let Some(header) = &op.shared_constants {
        claiming = claiming.replace(&format!("constants_include: \"{header}\""), "");
        if header.text != format!("{}Constants", op.name) {
            let forward = format!("#include \"{}Constants.hpp\"\n", op.name);
            project.write(
                format!("tree/test_sdk/include/hipdnn_test_sdk/constants/{header}.hpp"),
                forward,
            );
        }
    }
    // As in hipDNN, the stand-in has this enum, with other numbers than upstream's config gives.
    let trees = "backend_header: \"HipdnnConvolutionMode.h\"";
    let share = |text: &str| text.replace(trees, &format!("{trees}\n        shared: true"));
    project.write(path, share(op.source().text()));
    project.write("claiming.yaml", share(&claiming));
    for config in ["claiming.yaml".as_ref(), path] {
        project
            .run(&format!("hipdnn integrate --config {} --tree tree --yes", config.display()))
            .exits(0);
    }
}

#[test]
#[ignore = "needs the corpus, CMake, g++, flatc, GoogleTest, Python and clang-tidy"]
fn upstreams_ops_compile_and_round_trip() {
    let project = copy();
    stand_in::create(&project.path("tree"));
    std::fs::remove_dir_all(project.path("tree/plugin_sdk")).unwrap();
    let sample = ["Batchnorm", "ConvolutionFwd", "Softmax", "LayernormBackward"];
    let is_chosen = |name: &str| is_full() || sample.contains(&name);

    let catalog = catalog();
    let upstream: Vec<&Op> = catalog.ops.iter().filter(|op| is_chosen(&op.name)).collect();
    for op in upstream.iter() {
        integrate_upstream(&project, op);
    }
    let mut names: Vec<&str> = upstream.iter().map(|op| &*op.name).collect();
    for (name, stem, strategy) in [
        ("Softmax", "softmax", "match_input"),
        ("Rope", "rope", "match_input"),
        ("Gdn", "gdn", "stub"),
        ("LayernormBackward", "layernorm_backward", "stub"),
        ("ResampleBwd", "resample_bwd", "stub"),
        ("SdpaBackward", "sdpa_backward", "stub"),
        ("BlockScaleDequantize", "block_scale_dequantize", "match_input"),
    ] {
        if is_chosen(name) {
            project
                .run(&format!(
                    "hipdnn new {stem} --outputs={} --infer {strategy} --tree tree --yes",
                    outputs(stem)
                ))
                .exits(0);
            project
                .run(&format!("hipdnn integrate --config configs/{stem}.yaml --tree tree --yes"))
                .exits(0);
            names.push(name);
        }
    }
    let tree = project.path("tree");
    let build = configure(&tree, project.path("build"), &[]);
    build.passes(&names);
    if is_full() {
        stand_in::format(&tree);
        let (is_clean, findings) = build.lint(&tree, &stand_in::TARGETS[..5]);
        assert!(is_clean, "{findings}");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn upstreams_configs_are_adopted_once_the_broken_one_is_set_aside() {
    let project = copy();
    for command in ["check", "workflow --yes", "check --write-baseline"] {
        project.run(command).exits(1).says("`exclude`");
    }
    project.write("rocsmith.toml", "[hipdnn]\nexclude = [\"resample_fw.yaml\"]");
    project.run("check").exits(1).says("did you mean `resample_fwd.yaml`");
    project.replace("rocsmith.toml", "_fw", "_fwd");
    project.run("check --deny-warnings").exits(0).says("H060");
    project.run("workflow --yes").exits(0).says("8 hipDNN ops");
}
