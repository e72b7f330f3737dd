//! `hipdnn new`.

use rocsmith_tests::{Run, Sandbox};

const SCHEMA: &str = "namespace hipdnn_flatbuffers_sdk.data_objects;
table SoftmaxAttributes { x_tensor_uid: long; y_tensor_uid: long; axis: long; }\n";

const CUDNN_HEADER: &str = "// CUDNN_ATTR_OPERATION_SOFTMAX_Y is only mentioned.
auto type = CUDNN_BACKEND_OPERATION_SOFTMAX_DESCRIPTOR;
auto x = CUDNN_ATTR_OPERATION_SOFTMAX_X;
auto y = CUDNN_ATTR_OPERATION_SOFTMAX_YDESC;
auto compute = CUDNN_ATTR_SOFTMAX_MATH_PREC;
enum class Order_t { NOT_SET, MIN, MAX };
class Top_k_attributes;
class Top_k_attributes : public Attributes<Top_k_attributes> {
    friend class INode;
    std::optional<int64_t> k;
    Order_t order = Order_t::NOT_SET;
    std::function<void()> hook;
    double scale = 1.0;
   public:
    enum class input_names { X, Mask };
    std::unordered_map<input_names, std::shared_ptr<Tensor_attributes>> inputs;
    enum class output_names { Values };
    std::unordered_map<output_names, std::shared_ptr<Tensor_attributes>> outputs;
    NLOHMANN_DEFINE_TYPE_INTRUSIVE(Top_k_attributes, name, inputs, outputs)
    bool sorted = false;
    float slope = -0.5f;
    Order_t ties = Order_t::MAX;
    Top_k_attributes& set_k(int64_t value) { k = value; return *this; }
};
";

fn with_softmax() -> Sandbox {
    let project = Sandbox::starter();
    project.write("schemas/softmax_attributes.fbs", SCHEMA);
    project.write("cudnn/include/softmax.h", CUDNN_HEADER);
    project
}

#[test]
fn outputs_are_never_guessed() {
    let project = with_softmax();
    let new = "hipdnn new schemas/softmax_attributes.fbs --output configs/hipdnn/softmax.yaml";
    project.run(new).exits(2).says("pick from x, y with `--outputs");
    project.run(&format!("{new} --outputs z")).exits(2).says("cannot be an output");
    assert!(!project.path("configs/hipdnn/softmax.yaml").exists());

    project
        .run(&format!("{new} --outputs y"))
        .exits(0)
        .says("Every new name takes _EXT")
        .says("`stub`")
        .says("marks none of its tensors with `cache_uid`");
    let config = project.read("configs/hipdnn/softmax.yaml");
    assert!(config.contains("HIPDNN_ATTR_SOFTMAX_COMP_TYPE_EXT") && config.contains("\"x\": 1000"));
    assert!(
        super::findings(&project.run("check --format json").exits(0).json(), "warning")
            .iter()
            .all(|finding| !finding.0.starts_with('H') || finding.0 == "H017")
    );
    project.run(&format!("{new} --outputs x")).exits(1).says("--force");
}

#[test]
fn ext_is_decided_name_by_name_with_evidence() {
    let project = with_softmax();
    let new = "hipdnn new softmax --outputs y --cudnn cudnn --dry-run";
    let report = project.run(&format!("{new} --format json")).exits(0).json();
    let decision = |subject: &str| {
        report["names"]
            .as_array()
            .unwrap()
            .iter()
            .find(|decision| decision["subject"] == subject)
            .unwrap()
    };
    assert_eq!(decision("descriptor")["name"], "HIPDNN_BACKEND_OPERATION_SOFTMAX_DESCRIPTOR");
    assert_eq!(decision("operation")["name"], "HIPDNN_OPERATION_TYPE_SOFTMAX_EXT");
    assert_eq!(decision("compute")["name"], "HIPDNN_ATTR_SOFTMAX_MATH_PREC");
    assert_eq!(decision("x")["evidence"], "cudnn/include/softmax.h:3");
    assert_eq!(decision("y")["name"], "HIPDNN_ATTR_OPERATION_SOFTMAX_Y_EXT");
    assert_eq!(decision("y")["near"][0][0], "CUDNN_ATTR_OPERATION_SOFTMAX_YDESC");

    project
        .run(&format!("{new} --counterpart y=CUDNN_ATTR_OPERATION_SOFTMAX_YDESC"))
        .exits(0)
        .says("attr_suffix: \"YDESC\"");
    project.run(&format!("{new} --counterpart y=CUDNN_MADE_UP")).exits(2).says("no constant");
}

#[test]
fn a_name_must_mean_one_op() {
    let project = with_softmax();
    project.write("schemas/softmax_bwd_attributes.fbs", SCHEMA.replace("Softmax", "SoftmaxBwd"));
    project
        .run("hipdnn new soft")
        .exits(2)
        .says("softmax_attributes.fbs")
        .says("softmax_bwd_attributes.fbs");
    project.run("hipdnn new SoftmaxBwd --outputs y --yes").exits(0).says("softmax_bwd.yaml");
    project.run("hipdnn new pool --yes").exits(0).says("up to date");
    project.run("hipdnn new sofmax").exits(2).says("did you mean `softmax`");
}

#[test]
fn a_drafted_schema_is_shown_and_written_only_once_confirmed() {
    let project = with_softmax();
    let before = project.snapshot();
    let new = "hipdnn new top_k --cudnn cudnn --optional mask --output top_k.yaml";
    let shown = project.run(new).exits(1).says("inputs: x, mask").says("optional: mask, k");
    shown.says("Order (NOT_SET, MIN_OP, MAX_OP)").says("left out: hook (a C++ callback");
    assert_eq!(project.snapshot(), before);

    project.run(&format!("{new} --yes")).exits(0);
    let schema = project.read("schemas/top_k_attributes.fbs");
    assert!(schema.contains("values_tensor_uid: long (cache_uid, output_tensor);"), "{schema}");
    for fields in [
        "    k: long = null;\n    order: Order;\n    scale: double = 1.0;\n    sorted: bool;\n",
        "    slope: float = -0.5;\n    ties: Order = MAX_OP;\n}",
    ] {
        assert!(schema.contains(fields), "{schema}");
    }
    assert!(project.read("top_k.yaml").contains("frontend_name: \"MAX\", sdk_name: \"MAX_OP\""));
}

#[test]
fn each_strategy_gets_test_data_that_suits_it() {
    let project = Sandbox::starter();
    for (strategy, fields, dims) in [
        ("match_input", "alpha:float", "[2, 3, 4, 5]"),
        ("broadcast", "edge:EdgeMode", "[2, 3, 4, 5]"),
        ("matmul", "wide:DataType", "[2, 3, 4, 6]"),
        ("window", "stride:[long]", "[2, 8, 13, 8]"),
        ("reduction", "axis:long", "[2, 1, 4, 5]"),
    ] {
        let flags =
            format!("--inputs a,b --outputs c --attributes {fields} --infer {strategy} --yes");
        project.run(&format!("hipdnn new try_{strategy} {flags}")).exits(0);
        let config = project.read(format!("configs/hipdnn/try_{strategy}.yaml"));
        assert!(config.contains(&format!("\"c\": {{ dims: {dims}")), "{config}");
    }
    let found = super::findings(&project.run("check --format json").exits(0).json(), "warning");
    assert!(found.iter().all(|(code, _)| !code.starts_with('H')), "{found:?}");
}

#[test]
fn a_config_gains_the_schemas_new_fields_and_loses_nothing() {
    let project = Sandbox::starter();
    let path = "configs/hipdnn/moments.yaml";
    let old = format!("\u{feff}{}", project.read(path).replace('\n', "\r\n"));
    project.write(path, &old);
    let fields = "= true; floor: float = null; peers_tensor_uid: [long] (cache_uid); w_tensor_uid: long (cache_uid);";
    project.replace("schemas/moments_attributes.fbs", "= true;", fields);
    project.run("check").exits(1).says("hipdnn new configs/hipdnn/moments.yaml");
    project.run(&format!("hipdnn new {path} --yes")).exits(0);
    project.run("check").exits(0);

    let new = project.read(path);
    let mut rest = new.chars();
    assert!(old.chars().all(|kept| rest.any(|letter| letter == kept)), "{new}");
    assert_eq!(new.matches('\n').count(), new.matches("\r\n").count());
}

#[test]
fn flags_that_describe_a_schema_are_never_ignored() {
    let project = with_softmax();
    let before = project.snapshot();
    project
        .run("hipdnn new softmax --inputs x,z --outputs y --yes")
        .exits(2)
        .says("`--inputs` drafts a schema");
    project.run("hipdnn new pool --attributes k:int --yes").exits(2).says("pool.yaml");
    let pad = "hipdnn new pad --inputs x --outputs y --attributes edge:EdgeMode --yes --enum";
    project.run(&format!("{pad} EdgeMode=ZERO,WRAP")).exits(2).says("without `WRAP`");
    assert_eq!(project.snapshot(), before);
    project.run(&format!("{pad} EdgeMode=ZERO,CLAMP")).exits(0);
}

#[test]
fn a_config_with_an_error_is_not_drafted_afresh() {
    let project = Sandbox::starter();
    project.replace("configs/hipdnn/pool.yaml", "type: vector_int64", "type: vector_int");
    let before = project.snapshot();
    project.run("hipdnn new pool --force --yes").exits(1).says("vector_int");
    assert_eq!(project.snapshot(), before);
}

#[test]
fn an_enum_avoids_the_frontends_own_type_names() {
    let project = Sandbox::starter();
    let fields = "--attributes kind:Variant --enum Variant=A,B";
    project.run(&format!("hipdnn new pick --inputs x --outputs y {fields} --yes")).exits(0);
    assert!(project.read("configs/hipdnn/pick.yaml").contains("frontend_type: \"VariantMode\""));
}

/// In the shapes that cudnn-frontend's classes, nodes and converters have.
const REDUCTION: &str = "enum class ReductionMode_t { NOT_SET, ADD, MIN };
class Fold_attributes {
    using Tensor_t = std::shared_ptr<Tensor_attributes>;
    struct Fold_outputs { int y; };
    std::optional<ReductionMode_t> mode;
    std::optional<int64_t> seed;
    std::vector<cudnnFraction_t> pre_padding;
    std::vector<DataType_t> types;
    std::vector<Tensor_t> inputs;
    enum class input_names { Seed, In };
    std::map<int64_t, Tensor_t> outputs;
};
class FoldNode { Fold_attributes attributes; void lower() {
    set(CUDNN_BACKEND_OPERATION_REDUCTION_FORWARD_DESCRIPTOR, CUDNN_ATTR_OPERATION_REDUCTION_FWD_XDESC);
    set(CUDNN_ATTR_OPERATION_REDUCTION_FWD_SEED, CUDNN_ATTR_REDUCTION_PRE_PADDINGS);
    set(CUDNN_ATTR_REDUCTION_COMP_TYPE, CUDNN_ATTR_REDUCTION_OPERATOR);
    switch (mode) { case ReductionMode_t::ADD: converted = CUDNN_REDUCE_TENSOR_ADD; }
} };";

#[test]
fn a_class_is_drafted_whole_and_its_node_gives_cudnns_names() {
    let project = Sandbox::starter();
    project.write("cudnn/fold.h", REDUCTION);
    let report = project.run("hipdnn new fold --cudnn cudnn --yes --format json").exits(0).json();
    let schema = project.read("schemas/fold_attributes.fbs");
    for field in [
        "input_tensor_uid: [long] (cache_uid);",
        "output_tensor_uid: [long] (cache_uid, output_tensor);",
        "mode: ReductionMode = null;",
        "seed_value: long = null;",
        "pre_padding: [long];",
    ] {
        assert!(schema.contains(field), "{schema}");
    }
    let reason = "types (hipDNN's descriptors cannot carry vector<DataType_t>)";
    assert_eq!(report["leftOut"], serde_json::json!([reason]));

    let decision = |subject: &str| {
        let mut all = report["names"].as_array().unwrap().iter();
        all.find(|decision| decision["subject"] == subject).unwrap()
    };
    for (subject, name) in [
        ("descriptor", "HIPDNN_BACKEND_OPERATION_REDUCTION_FORWARD_DESCRIPTOR"),
        ("compute", "HIPDNN_ATTR_REDUCTION_COMP_TYPE"),
        ("seed", "HIPDNN_ATTR_OPERATION_REDUCTION_FWD_SEED"),
        ("pre_padding", "HIPDNN_ATTR_REDUCTION_PRE_PADDINGS"),
        ("ReductionMode.ADD", "HIPDNN_REDUCE_TENSOR_ADD"),
        ("ReductionMode.MIN", "HIPDNN_REDUCTION_MODE_MIN_EXT"),
    ] {
        assert_eq!(decision(subject)["name"], name);
    }
    assert_eq!(decision("mode")["near"][0][0], "CUDNN_ATTR_REDUCTION_OPERATOR");
    assert_eq!(decision("in")["near"][0][0], "CUDNN_ATTR_OPERATION_REDUCTION_FWD_XDESC");
}

#[test]
fn a_tensor_and_an_attribute_may_not_share_a_name() {
    let project = Sandbox::starter();
    let before = project.snapshot();
    let new = "hipdnn new rescale --inputs x,scale --outputs y --yes --attributes";
    project.run(&format!("{new} scale:float")).exits(1).says("H018").says("`scale_value`");
    assert_eq!(project.snapshot(), before);
    // hipDNN does not publish text.
    project.run(&format!("{new} scale:string")).exits(0);
}

#[test]
fn a_gradient_follows_its_input_and_its_dims_are_binding() {
    let project = Sandbox::starter();
    project
        .run("hipdnn new grad --inputs q,k,dout --outputs dq,dk,rest --infer match_input --yes")
        .exits(0);
    project
        .run("hipdnn generate --config configs/hipdnn/grad.yaml --output-dir out --mode frontend")
        .exits(0);
    let node = project.read("out/frontend/include/hipdnn_frontend/node/GradNode.hpp");
    for (output, input) in [("dq", "q"), ("dk", "k"), ("rest", "q")] {
        assert!(node.contains(&format!("enforceDims(*output, \"{output}\"")), "{node}");
        assert!(node.contains(&format!("\"{output}\", attributes.get_{input}()")), "{node}");
    }
}

/// Runs `hipdnn new` on a table with these fields.
fn new_from(project: &Sandbox, fields: &str, flags: &str) -> Run {
    let head = "attribute \"cache_uid\"; attribute \"output_tensor\";
        namespace hipdnn_flatbuffers_sdk.data_objects;";
    project.write("odd.fbs", format!("{head} table OddAttributes {{ {fields} }}"));
    project.run(&format!("hipdnn new odd.fbs --dry-run {flags}"))
}

const X_AND_Y: &str = "x_tensor_uid: long (cache_uid); y_tensor_uid: long (cache_uid);";

#[test]
fn a_field_that_is_only_named_like_a_tensor_gets_a_warning() {
    let project = Sandbox::empty();
    for ty in ["long", "[long]", "int"] {
        let fields = format!("{X_AND_Y} w_tensor_uid: {ty};");
        let warning =
            format!("`w_tensor_uid` is named like a tensor, but is drafted as a plain `{ty}`");
        new_from(&project, &fields, "--outputs y").exits(0).says(&warning).says("(cache_uid)");
        new_from(&project, &fields, "--outputs w").exits(2).says(&warning);
        let report = new_from(&project, &fields, "--outputs y --format json").exits(0).json();
        assert_eq!(super::findings(&report, "warning"), [("H017".to_owned(), 2)]);
    }
}

#[test]
fn a_table_that_makes_no_op_is_refused_at_the_schema() {
    let project = Sandbox::empty();
    let with = |field: &str| format!("{X_AND_Y} {field};");
    for (fields, outputs, message) in [
        ("alpha: float;".to_owned(), "y", "`OddAttributes` has no tensors"),
        (X_AND_Y.to_owned(), "x,y", "none of the tensors of `OddAttributes` is an input"),
        (X_AND_Y.to_owned(), "", "none of the tensors of `OddAttributes` is an output"),
        (with("a: float (cache_uid)"), "y", "`cache_uid` marks `a` as a tensor, but `float`"),
        (with("a: [int] (output_tensor)"), "y", "make it `[long]` if it is a tensor"),
    ] {
        let run = new_from(&project, &fields, &format!("--outputs={outputs}"));
        run.exits(1).says(message).says("odd.fbs:2:");
    }
}

#[test]
fn a_default_that_flatc_refuses_is_a_warning() {
    let fields = format!("{X_AND_Y} a: string = \"b\";");
    let run = new_from(&Sandbox::empty(), &fields, "--outputs=y");
    run.exits(0).says("a `string` cannot have a default");
}
