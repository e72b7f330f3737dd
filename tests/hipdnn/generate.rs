//! `hipdnn generate`, and the generation that `workflow` does.

use std::path::PathBuf;

use rocsmith_tests::{Sandbox, files_under};

const POOL: &str = "hipdnn generate --config configs/hipdnn/pool.yaml --output-dir gen";
const DESCRIPTOR: &str = "gen/backend/src/descriptors/PoolOperationDescriptor.cpp";

fn generated(project: &Sandbox) -> Vec<(PathBuf, String)> {
    let relative = |path: &PathBuf| path.strip_prefix(project.root()).unwrap().to_owned();
    files_under(&project.path("gen"))
        .iter()
        .map(|path| (relative(path), project.read(path)))
        .collect()
}

#[test]
fn full_mode_writes_every_file_and_fragment_at_upstreams_path() {
    let project = Sandbox::starter();
    project.run(&format!("{POOL} --mode full --dry-run")).exits(0).says("+class PoolNode");
    assert!(!project.path("gen").exists());

    let count = |mode| {
        let report = project.run(&format!("{POOL} --mode {mode} --format json")).exits(0).json();
        report["files"].as_array().unwrap().len()
    };
    assert_eq!(count("backend") + count("frontend"), count("full"));
    let files =
        "backend/src/descriptors/PoolOperationDescriptor.hpp backend/include/HipdnnPoolMode.h
        backend/tests/descriptors/TestPoolOperationDescriptor.cpp
        backend/tests/descriptors/TestGraphDescriptorPool.cpp
        backend/tests/descriptors/TestPoolOperationFromNode.cpp
        frontend/include/hipdnn_frontend/detail/PoolPacker.hpp
        frontend/include/hipdnn_frontend/detail/PoolUnpacker.hpp
        frontend/include/hipdnn_frontend/attributes/PoolAttributes.hpp
        frontend/include/hipdnn_frontend/node/PoolNode.hpp frontend/tests/TestPoolAttributes.cpp
        frontend/tests/TestPoolNode.cpp frontend/tests/TestGraphPool.cpp
        tests/frontend/IntegrationPoolDescriptorLowering.cpp
        tests/frontend/IntegrationPoolDescriptorLifting.cpp
        test_sdk/include/hipdnn_test_sdk/constants/PoolConstants.hpp";
    let fragments =
        "attribute_enum_block descriptor_type_enum operation_type_enum string_utils_block
        factory_case node_factory_case cmake_entries operation_unpacker_case operation_unpacker_test
        node_unpack_override packer_name_addition descriptor_lifting_additions fbs_tensor_fields
        node_flops_overload logical_flops_case work_model_test_case mode_backend_plumbing_mode
        mode_frontend_plumbing_mode mode_frontend_tests_mode graph_method graph_includes
        node_type_enum frontend_cmake_entries";
    let fragments = fragments.split_whitespace().map(|name| format!("fragments/{name}.txt"));
    for path in files.split_whitespace().map(str::to_owned).chain(fragments) {
        let text = project.read(format!("gen/{path}"));
        assert!(text.to_lowercase().contains("pool"), "{path}");
        assert!(!text.contains("PLACEHOLDER") && !text.contains(concat!("TO", "DO")), "{path}");
    }
    project.run(&format!("{POOL} --mode full")).exits(0).says("up to date");
}

#[test]
fn a_bad_config_writes_nothing() {
    let project = Sandbox::starter();
    project.replace("configs/hipdnn/pool.yaml", "name: Pool", "name: ../../Pool");
    let before = project.snapshot();
    project.run(POOL).exits(1).says("configs/hipdnn/pool.yaml:3:9");
    assert_eq!(project.snapshot(), before);
    assert!(!project.path("gen").exists());
}

#[test]
fn a_file_that_is_edited_or_not_ours_needs_force() {
    let project = Sandbox::starter();
    project.write(DESCRIPTOR, "// Mine.\n");
    project.run(POOL).exits(1).says("is not rocsmith's").says("-// Mine.");
    project.run(&format!("{POOL} --force")).exits(0);

    // A formatter's changes are not edits.
    project.replace(DESCRIPTOR, "    switch(", "\tswitch (");
    project.run(POOL).exits(0).says("up to date");

    project.replace(DESCRIPTOR, "is not set", "is missing");
    let before = project.snapshot();
    project.run(POOL).exits(1).says("was edited by hand").says("is missing");
    assert_eq!(project.snapshot(), before);
}

#[test]
fn files_that_an_op_no_longer_has_are_removed() {
    let project = Sandbox::starter();
    project.run(POOL).exits(0);
    project.replace("configs/hipdnn/pool.yaml", "class_name: Pool", "class_name: Pooling");
    project.run(POOL).exits(0);
    assert!(!project.path(DESCRIPTOR).exists());
}

#[test]
fn byte_order_marks_and_crlf_change_nothing() {
    let (plain, windows) = (Sandbox::starter(), Sandbox::starter());
    for path in
        ["configs/hipdnn/pool.yaml", "schemas/pool_attributes.fbs", "schemas/window_common.fbs"]
    {
        windows.write(path, format!("\u{feff}{}", plain.read(path).replace('\n', "\r\n")));
    }
    for project in [&plain, &windows] {
        project.run(&format!("{POOL} --mode full")).exits(0);
    }
    assert_eq!(generated(&plain), generated(&windows));
}

#[test]
fn output_is_checked_only_where_it_is_kept() {
    let project = Sandbox::empty();
    for folder in ["configs/hipdnn", "schemas"] {
        project.copy_in(&rocsmith_tests::checkout().join(folder), folder);
    }
    project.run("check").exits(0);
    project.run("workflow --yes").exits(0).says("5 hipDNN ops");
    assert!(project.read("out/hipdnn/gemm/frontend/tests/TestGemmNode.cpp").contains("GemmNode"));

    project.write("rocsmith.toml", "version = 1\n[hipdnn]\noutput = 'kept'\n");
    project.run("check").exits(1).says("is missing");
    project.run("workflow --yes").exits(0);
    project.run("check").exits(0);
    project.replace("configs/hipdnn/gemm.yaml", "beta >= 0", "beta > 0");
    project.run("check").exits(1).says("GemmNode.hpp is out of date");

    std::fs::remove_file(project.path("configs/hipdnn/gemm.yaml")).unwrap();
    project.run("workflow --yes").exits(0);
    assert!(!project.path("kept/gemm").exists() && project.path("kept/pool").exists());
}

#[test]
fn what_clang_format_changes_is_not_an_edit() {
    let project = Sandbox::starter();
    let generate =
        "hipdnn generate --config configs/hipdnn/pool.yaml --output-dir pool --mode full";
    let node = "pool/frontend/include/hipdnn_frontend/node/PoolNode.hpp";
    let include = "#include <hipdnn_frontend/Error.hpp>\n";
    project.run(generate).exits(0);
    project.replace(node, include, "");
    project.replace(node, "\nnamespace ", &format!("{include}\nnamespace "));
    project.replace(node, "/// Validates a ", "/// Validates\n/// a ");
    project.replace(node, "\"PoolNode: x ", "\"PoolNode: \"\n\"x ");
    let formatted = project.read(node);
    project.run(generate).exits(0);
    assert_eq!(project.read(node), formatted);

    for (old, new) in [("Validates", "Checks"), ("/Error.hpp", "/Mine.hpp"), ("\"x ", "\"/x ")] {
        project.write(node, formatted.replacen(old, new, 1));
        project.run(generate).exits(1).says("edited by hand");
    }
}

#[test]
fn same_as_input_is_match_input() {
    let project = Sandbox::starter();
    let config = "configs/hipdnn/same.yaml";
    project.run("hipdnn new same --inputs x --outputs y --infer match_input --yes").exits(0);
    let generate = |folder: &str| {
        project
            .run(&format!("hipdnn generate --config {config} --output-dir {folder} --mode full"))
            .exits(0);
        project.read(format!("{folder}/frontend/include/hipdnn_frontend/node/SameNode.hpp"))
    };
    let usual = generate("usual");
    project.replace(config, "strategy: \"match_input", "strategy: \"same_as_input");
    assert_eq!(generate("alias"), usual);
}

fn generated_file(project: &Sandbox, op: &str, file: &str) -> String {
    let flags = format!("--config configs/hipdnn/{op}.yaml --output-dir out --mode full");
    project.run(&format!("hipdnn generate {flags}")).exits(0);
    project.read(format!("out/{file}"))
}

#[test]
fn a_data_type_is_spelt_as_the_c_api_spells_it() {
    let project = Sandbox::starter();
    project.replace("schemas/data_types.fbs", "INT32 = 6,", "INT32 = 6, FP6_E2M3 = 13,");
    project.run("hipdnn new narrow --inputs x --outputs y --yes").exits(0);
    let typed = "attr_suffix: \"X_EXT\"\n      expected_data_type: FP6_E2M3";
    project.replace("configs/hipdnn/narrow.yaml", "attr_suffix: \"X_EXT\"", typed);
    let test = "backend/tests/descriptors/TestNarrowOperationDescriptor.cpp";
    assert!(generated_file(&project, "narrow", test).contains("HIPDNN_DATA_FP6_E2M3_EXT)"));
}

/// Upstream's layernorm_backward.yaml passes optional tensors without saying `optional`.
#[test]
fn a_null_argument_for_an_optional_tensor_is_not_stored() {
    let project = Sandbox::starter();
    project.run("hipdnn new norm --inputs x,mean? --outputs y --yes").exits(0);
    let list = "graph_method_params:";
    project.replace("configs/hipdnn/norm.yaml", list, &format!("{list}\n      - mean"));
    let method = generated_file(&project, "norm", "fragments/graph_method.txt");
    assert!(method.contains("if(mean != nullptr)") && !method.contains("if(x != nullptr)"));
}
