//! What the tree has of its own: enums, descriptor types, hand-written parts and its way with JSON.

use rocsmith_tests::Sandbox;

use super::{integrate, starter_with_tree};

const JSON: &str = "tree/flatbuffers_sdk/include/hipdnn_flatbuffers_sdk/utilities/json";
const CONVOLUTION: &str = "auto type = CUDNN_BACKEND_OPERATION_CONVOLUTION_FORWARD_DESCRIPTOR;
enum class ConvolutionMode_t { NOT_SET, CONVOLUTION, CROSS_CORRELATION };
class Conv_fprop_attributes {
    ConvolutionMode_t math_mode = ConvolutionMode_t::CROSS_CORRELATION;
    enum class input_names { X, W };
    enum class output_names { Y };
};";

/// The files in which the stand-in has its convolution mode.
fn convolution_mode(project: &Sandbox) -> [String; 2] {
    ["backend/include/HipdnnConvolutionMode.h", "frontend/include/hipdnn_frontend/Types.hpp"]
        .map(|file| project.read(format!("tree/{file}")))
}

#[test]
fn new_finds_the_trees_enum_under_its_other_name() {
    let project = starter_with_tree();
    let before = convolution_mode(&project);
    project.write("cudnn/graph.h", CONVOLUTION);
    let new = "hipdnn new conv_fprop --cudnn cudnn --tree tree --yes";
    project.run(new).exits(0).says("ConvolutionMode is the existing ConvMode");
    let schema = project.read("schemas/conv_fprop_attributes.fbs");
    assert!(
        schema.contains("math_mode: ConvMode = CROSS_CORRELATION;") && !schema.contains("enum")
    );
    integrate(&project, "conv_fprop", "--force --yes").exits(0);
    assert_eq!(convolution_mode(&project), before);
}

#[test]
fn force_leaves_an_enum_that_is_the_trees() {
    let project = starter_with_tree();
    let mode = "--attributes mode:ConvolutionMode --enum ConvolutionMode=NOT_SET,CONVOLUTION,CROSS_CORRELATION";
    // Drafted without the tree, the op has a second enum of the same name.
    project.run(&format!("hipdnn new slide --inputs x --outputs y {mode} --yes")).exits(0);
    let before = project.snapshot();
    integrate(&project, "slide", "--force --yes")
        .exits(1)
        .says("HipdnnConvolutionMode.h")
        .says("shared: true");
    let again = "hipdnn new schemas/slide_attributes.fbs --tree tree --force --yes";
    project.run(again).exits(1).says("its schemas call `ConvMode`");
    assert_eq!(project.snapshot(), before);

    // With a header of its own, it still wants the frontend's name.
    project.replace("configs/hipdnn/slide.yaml", "HipdnnConvolutionMode.h", "HipdnnSlide.h");
    project.replace("configs/hipdnn/slide.yaml", "_EXT\", value: 1", "_EXT\", value: 7");
    let before = project.snapshot();
    integrate(&project, "slide", "--force --yes").exits(1).says("`--force` does not apply");
    assert_eq!(project.snapshot(), before);
}

#[test]
fn an_enum_that_agrees_with_the_trees_is_left_as_it_is() {
    let project = starter_with_tree();
    let before = convolution_mode(&project);
    project
        .run("hipdnn new slide --inputs x --outputs y --attributes mode:ConvMode --tree tree --yes")
        .exits(0);
    project.replace("configs/hipdnn/slide.yaml", "shared: true", "shared: false");
    integrate(&project, "slide", "--force --yes").exits(0);
    assert_eq!(convolution_mode(&project), before);
}

#[test]
fn force_does_not_take_another_ops_descriptor_type() {
    let project = starter_with_tree();
    let own = "HIPDNN_BACKEND_OPERATION_POOL_DESCRIPTOR_EXT";
    project.replace("configs/hipdnn/pool.yaml", own, "HIPDNN_BACKEND_TENSOR_DESCRIPTOR");
    integrate(&project, "pool", "--force --yes").exits(1).says("is the type of `TensorDescriptor`");
}

#[test]
fn an_enum_whose_sentinel_the_c_api_has_may_stay_unset() {
    let project = starter_with_tree();
    let fields = "--attributes edge:PaddingMode,mode:ConvMode";
    project
        .run(&format!("hipdnn new pad --inputs x --outputs y {fields} --tree tree --yes"))
        .exits(0);
    integrate(&project, "pad", "--yes").exits(0);
    let descriptor = project.read("tree/backend/src/descriptors/PadOperationDescriptor.cpp");
    assert!(descriptor.contains("mode is not set") && !descriptor.contains("edge is not set"));
}

#[test]
fn a_hand_written_json_header_is_registered_and_kept() {
    let project = starter_with_tree();
    let (header, theirs) = (format!("{JSON}/GemmAttributes.hpp"), "// Theirs.\n");
    project.write(&header, theirs);
    integrate(&project, "gemm", "--yes").exits(1).says("hand_written: [json]");
    project.replace(
        "configs/hipdnn/gemm.yaml",
        "  frontend:",
        "  hand_written: [json]\n  frontend:",
    );
    integrate(&project, "gemm", "--force --yes").exits(0);
    assert_eq!(project.read(&header), theirs);

    let registry = format!("{JSON}/Graph.hpp");
    project.replace(&registry, "nodeJson = *node.attributes_as_GemmAttributes();", "mine();");
    integrate(&project, "gemm", "--force --yes").exits(0).says("up to date");
}

#[test]
fn a_part_can_be_taken_over_and_the_rest_stays_fresh() {
    let project = starter_with_tree();
    integrate(&project, "gemm", "--yes").exits(0);
    let descriptor = "tree/backend/src/descriptors/GemmOperationDescriptor.cpp";
    project.replace(descriptor, "is not set", "is mine");
    let parts = "  hand_written: [descriptor, graph_method, packer]\n  frontend:";
    project.replace("configs/hipdnn/gemm.yaml", "  frontend:", parts);
    project.replace("configs/hipdnn/gemm.yaml", "beta >= 0", "beta > 0");
    std::fs::remove_file(
        project.path("tree/frontend/include/hipdnn_frontend/detail/GemmPacker.hpp"),
    )
    .unwrap();
    integrate(&project, "gemm", "--yes")
        .exits(0)
        .says("GemmNode.hpp")
        .says("Write frontend/include/hipdnn_frontend/detail/GemmPacker.hpp");
    assert!(project.read(descriptor).contains("is mine"));
}

#[test]
fn new_takes_the_layout_of_json_from_the_tree() {
    let project = starter_with_tree();
    let new = |op: &str| {
        let flags = "--inputs x --outputs y --attributes mode:ConvMode --tree tree --yes";
        project.run(&format!("hipdnn new {op} {flags}")).exits(0);
        project.read(format!("configs/hipdnn/{op}.yaml"))
    };
    let config = new("slide");
    for line in
        ["group: \"attributes\"", "enum_spelling: \"lower\"", "\"CONVOLUTION\": \"CONVOLUTION\""]
    {
        assert!(config.contains(line) && !config.contains("hand_written"), "{config}");
    }
    project.write(format!("{JSON}/GlideAttributes.hpp"), "j[\"mode\"] = attr.mode();");
    let config = new("glide");
    for line in ["group: \"none\"", "group_tensors: false", "hand_written: [\"json\"]"] {
        assert!(config.contains(line), "{config}");
    }
}

const POOL: &str = "configs/hipdnn/pool.yaml";
const POOL_MODE: &str = "tree/backend/include/HipdnnPoolMode.h";
const TYPES: &str = "tree/frontend/include/hipdnn_frontend/Types.hpp";

#[track_caller]
fn is_refused_even_by_force(project: &Sandbox, op: &str, message: &str) {
    let before = project.snapshot();
    for flags in ["--yes", "--force --yes"] {
        integrate(project, op, flags).exits(1).says(message).says("`--force` does not apply");
    }
    assert_eq!(project.snapshot(), before);
}

#[test]
fn force_keeps_an_enumerator_that_a_person_added() {
    let project = starter_with_tree();
    integrate(&project, "pool", "--yes").exits(0);
    project.replace("schemas/pool_attributes.fbs", "AVERAGE = 2,", "AVERAGE = 2, SUM = 3,");
    project.replace(POOL, "- { name: MAX,", "- { name: SUM, value: 3 }\n          - { name: MAX,");
    for (file, old, new, theirs) in [
        (POOL_MODE, "} hipdnn", "HIPDNN_POOL_MINE = 3,\n} hipdnn", "`HIPDNN_POOL_MINE = 3`"),
        (POOL_MODE, "POOL_MAX = 1", "POOL_MAX = 9", "`HIPDNN_POOL_MAX = 9`"),
        (POOL_MODE, "#pragma once", "#pragma once\nenum Other { ONE = 1 };", "`ONE = 1`"),
        (TYPES, "AVERAGE = 2,", "AVERAGE = 2, MINE,", "`MINE = 3`"),
    ] {
        let original = project.read(file);
        project.replace(file, old, new);
        is_refused_even_by_force(&project, "pool", &format!("{theirs} was written by hand"));
        project.write(file, original);
    }

    // Once the config has it, nothing is lost.
    project.replace(POOL_MODE, "} hipdnn", "HIPDNN_POOL_SUM = 3,\n} hipdnn");
    project.replace(TYPES, "AVERAGE = 2,", "AVERAGE = 2, SUM,");
    integrate(&project, "pool", "--force --yes").exits(0);
    assert!(project.read(TYPES).contains("case PoolMode::SUM:"));

    // What rocsmith wrote may still go, although a person has edited what stands around it.
    project.replace(POOL_MODE, "#pragma once", "#pragma once\n// Mine.");
    project.replace(TYPES, "SUM = 3,", "SUM = 0x3,");
    project.replace(POOL, "SUM, value: 3", "SUM, value: 4");
    integrate(&project, "pool", "--force --yes").exits(0);
    assert!(project.read(POOL_MODE).contains("SUM = 4") && project.read(TYPES).contains("SUM = 4"));
}

#[test]
fn a_persons_enumerator_outlasts_generate_and_stays_in_a_shared_enum() {
    let project = starter_with_tree();
    integrate(&project, "pool", "--yes").exits(0);
    project.replace(POOL_MODE, "} hipdnn", "HIPDNN_POOL_MINE = 3,\n} hipdnn");
    let theirs = project.read(POOL_MODE);
    project
        .run(&format!("hipdnn generate --config {POOL} --output-dir tree --force"))
        .exits(1)
        .says("`HIPDNN_POOL_MINE = 3` was written by hand");
    project.replace(POOL, "HipdnnPoolMode.h", "HipdnnPoolMode.h\n        shared: true");
    integrate(&project, "pool", "--force --yes").exits(0);
    assert_eq!(project.read(POOL_MODE), theirs);
}

#[test]
fn an_integrated_enum_keeps_its_width_and_its_c_names() {
    let project = starter_with_tree();
    for op in ["pool", "correlate"] {
        integrate(&project, op, "--yes").exits(0);
    }
    std::fs::remove_file(project.path("configs/hipdnn/correlate.yaml")).unwrap();
    let original = project.read(POOL);
    for (old, new, message) in [
        ("HIPDNN_TYPE_EDGE_MODE", "HIPDNN_TYPE_RIM_MODE", "but `CorrelateAttributes` uses"),
        ("hipdnnEdgeMode_t", "hipdnnRimMode_t", "but `CorrelateAttributes` uses"),
        ("HipdnnPoolMode.h", "HipdnnPooling.h", "would declare it too"),
    ] {
        project.replace(POOL, old, new);
        is_refused_even_by_force(&project, "pool", message);
        project.write(POOL, &original);
    }
    project.replace("schemas/pool_attributes.fbs", "PoolMode : byte", "PoolMode : int");
    integrate(&project, "pool", "--yes").exits(1).says("`PoolMode` does more than append");
    let in_tree = "tree/flatbuffers_sdk/schemas/pool_attributes.fbs";
    project.replace(in_tree, "PoolMode : byte", "PoolMode : int");
    integrate(&project, "pool", "--yes").exits(1).says("integrated with 8 bits");
}

#[test]
fn force_does_not_renumber_an_enum_that_another_op_uses() {
    let project = starter_with_tree();
    for op in ["pool", "correlate"] {
        integrate(&project, op, "--yes").exits(0);
    }
    // The tree decides who uses it, not the project.
    std::fs::remove_file(project.path("configs/hipdnn/correlate.yaml")).unwrap();
    let original = project.read(POOL);
    for (new, lost) in [
        ("REFLECT, value: 7, frontend_value: 2", "`HIPDNN_EDGE_REFLECT = 2`"),
        ("REFLECT, value: 2, frontend_value: 7", "`REFLECT = 2`"),
        ("MIRROR, frontend_name: REFLECT, value: 2", "`HIPDNN_EDGE_REFLECT = 2`"),
    ] {
        project.replace(POOL, "REFLECT, value: 2", new);
        let message = format!("no longer has {lost}, but `CorrelateAttributes` uses");
        is_refused_even_by_force(&project, "pool", &message);
        project.write(POOL, &original);
    }
    for folder in ["schemas", "tree/flatbuffers_sdk/schemas"] {
        project.replace(format!("{folder}/window_common.fbs"), "REFLECT = 2", "REFLECT = 7");
    }
    is_refused_even_by_force(&project, "pool", "but `CorrelateAttributes` uses");
    for folder in ["schemas", "tree/flatbuffers_sdk/schemas"] {
        project.replace(format!("{folder}/window_common.fbs"), "= 7", "= 2, WRAP = 3");
    }

    // It may grow, and the enum that only pool uses may change.
    project.replace(
        POOL,
        "- { name: ZERO,",
        "- { name: WRAP, value: 3 }\n          - { name: ZERO,",
    );
    project.replace(POOL, "frontend_value: 2", "frontend_value: 5");
    integrate(&project, "pool", "--yes").exits(1).says("`AVERAGE = 2`").says("use `--force`");
    integrate(&project, "pool", "--force --yes").exits(0);
    assert!(
        project.read(TYPES).contains("WRAP = 3") && project.read(TYPES).contains("AVERAGE = 5")
    );
}
