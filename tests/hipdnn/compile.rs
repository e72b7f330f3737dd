//! Ops that the starter project lacks, through the stand-in's compiler, tests and clang-tidy.

use rocsmith_tests::{Run, Sandbox, is_full, stand_in};

use super::{configure, integrate, starter_with_tree};

#[test]
#[ignore = "needs CMake, g++, flatc, GoogleTest, Python and clang-tidy"]
fn the_rarer_settings_and_types_pass_the_trees_tests_and_lint() {
    let project = starter_with_tree();
    let tree = project.path("tree");
    project.write("schemas/rare_attributes.fbs", include_str!("rare/rare_attributes.fbs"));
    project.write("configs/hipdnn/rare.yaml", include_str!("rare/rare.yaml"));
    // This helper cannot serve the JSON test, so the generated one must compile beside it.
    project.replace(
        "tree/test_sdk/include/hipdnn_test_sdk/utilities/FlatbufferGraphTestUtils.hpp",
        "} // namespace",
        "flatbuffers::FlatBufferBuilder createValidRareGraph(int rank);\n} // namespace",
    );
    // Only the plumbing of pool's enum is needed, so its other half stays out.
    integrate(&project, "pool", "--mode backend --yes").exits(0);
    integrate(&project, "rare", "--yes").exits(0);

    let schemas = "tree/flatbuffers_sdk/schemas";
    project.write(
        format!("{schemas}/opaque_attributes.fbs"),
        include_str!("rare/opaque_attributes.fbs"),
    );
    let opaque = "tree/tools/DescriptorGenerator/configs/opaque.yaml";
    project.run(&format!("hipdnn new {schemas}/opaque_attributes.fbs --tree tree --yes")).exits(0);
    let check = "checks: [\"min(sizes) > 0\", \"epsilon > 0\", \"input.rank > weights.size\"]";
    project.replace(opaque, "checks: []", check);
    // Upstream's SDPA has optionals that are public members.
    project.replace(opaque, "get_bound()", "bound");
    project.run(&format!("hipdnn integrate --config {opaque} --tree tree --yes")).exits(0);
    let json_tests = "tree/flatbuffers_sdk/tests/utilities/TestJson.cpp";
    project.write(json_tests, project.read(json_tests) + include_str!("rare/TestGivenJson.cpp"));

    stand_in::format(&tree);
    integrate(&project, "rare", "--yes").exits(0).says("up to date");
    let build = configure(&tree, project.path("build"), &["-DSTAND_IN_SDK_TESTS=ON"]);
    build.passes(&["Rare", "Opaque"]);
    let (is_clean, findings) = build.lint(&tree, &stand_in::TARGETS);
    assert!(is_clean, "{findings}");

    let mut without_gpu = project.command(build.folder.join("hipdnn_public_frontend_tests"));
    Run::of(without_gpu.env("STAND_IN_NO_GPU", "1"))
        .exits(0)
        .says("[  SKIPPED ] IntegrationOpaque");
}

#[test]
#[ignore = "needs --full, CMake, g++, flatc, GoogleTest and Python"]
fn the_trees_tests_fail_for_an_op_that_they_were_not_told_of() {
    let project = starter_with_tree();
    let before = project.snapshot();
    integrate(&project, "gemm", "--mode backend --yes").exits(0);
    for (path, text) in before {
        if path.ends_with("TestJson.cpp") || path.ends_with("TestEngineFeatures.cpp") {
            project.write(path, text);
        }
    }
    project.write("tree/tests/frontend/IntegrationShapeRules.cpp", "");
    let options = ["-DSTAND_IN_SDK_TESTS=ON", "-DSTAND_IN_SANITIZERS=OFF"];
    let (_, log) = configure(&project.path("tree"), project.path("build"), &options).test();
    for test in
        ["TestJson.GraphToJsonAndBack", "TestEngineFeatures.EveryNodeTypePublishesItsOperands"]
    {
        assert!(log.contains(&format!("[  FAILED  ] {test}")), "{test} passed:\n{log}");
    }
}

#[test]
#[ignore = "needs CMake, g++, flatc, GoogleTest, Python and clang-tidy"]
fn two_commands_take_a_schema_to_passing_tests() {
    let project = Sandbox::empty();
    rocsmith_tests::stand_in::create(project.root());
    // The comment tries to end the C comments and strings that it lands in.
    project.write(
        "flatbuffers_sdk/schemas/snap_attributes.fbs",
        "attribute \"cache_uid\"; namespace hipdnn_flatbuffers_sdk.data_objects;\n\
         enum Rounding : byte {\n UNSET,\n UP, // \"up\" */ #error ??/ \\\n MAX_OP\n}\n\
         // Snaps */ \"x\" \\\n\
         table SnapAttributes { x_tensor_uid: long (cache_uid); y_tensor_uid: long (cache_uid); \
         step: float = 0.5; \
         rounding: Rounding; default: int = null; }\n",
    );
    let snap = "--config tools/DescriptorGenerator/configs/snap.yaml";
    project.run("hipdnn new snap --outputs y --infer match_input --flops 2*y.numel --yes").exits(0);
    project.run(&format!("hipdnn integrate {snap} --yes")).exits(0);

    // The second op has no schema yet, and finds the first one's enum in the tree.
    project
        .run("hipdnn new spread_out --inputs a,inv_b,more[] --outputs c,spill? --attributes how:Rounding --infer broadcast --follows spill=inv_b --output spread.yaml --yes")
        .exits(0)
        .says("the enum Rounding is declared by backend/src/descriptors/DataTypeConversion.cpp");
    let build_folder = Sandbox::empty();
    let build = configure(project.root(), build_folder.path("unity"), &[]);
    if is_full() {
        build.passes(&["Snap"]);
    }
    project.run("hipdnn integrate --config spread.yaml --yes").exits(0);
    build.passes(&["Snap", "SpreadOut"]);
    assert!(build.test().1.contains("OK ] TestSpreadOutNode.LaysOutSpillLikeInvB"));

    let before = project.snapshot();
    for config in [snap, "--config spread.yaml"] {
        project.run(&format!("hipdnn integrate {config} --yes")).exits(0).says("up to date");
    }
    assert_eq!(project.snapshot(), before);

    // This compiles each file alone, so it also shows that none leans on another's includes.
    let separate =
        configure(project.root(), build_folder.path("separate"), &["-DCMAKE_UNITY_BUILD=OFF"]);
    Run::of(project.command("ninja").arg("-C").arg(&separate.folder).arg("hipdnn_flatbuffers_sdk"))
        .exits(0);
    let verify = |flags: &str| {
        project.run(&format!("hipdnn verify {flags} --build-dir {}", separate.folder.display()))
    };
    if is_full() {
        verify(snap).exits(0).says("Linted with").says("9 files checked, 0 failed");
    }
    // The formatter moves this method's name, which is in snake case, below its return type.
    stand_in::format(project.root());
    project.replace(
        "frontend/tests/TestSpreadOutNode.cpp",
        "TEST_F(",
        "struct ill_named\n{\n};\nTEST_F(",
    );
    verify("--config spread.yaml --mode frontend")
        .exits(1)
        .says("readability-identifier-naming")
        .says("FAILED frontend/tests/TestSpreadOutNode.cpp")
        .says("3 files checked, 1 failed");
    project.replace(
        "frontend/include/hipdnn_frontend/node/Node.hpp",
        "Error pre_validate_node",
        "Error renamed",
    );
    let compiled =
        verify(&format!("{snap} --mode frontend --no-tidy")).exits(1).says("was not run");
    compiled.says("FAILED frontend/tests/TestSnapNode.cpp").says("override");
}
