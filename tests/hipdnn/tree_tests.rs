//! What `integrate` adds to the tree's own tests, and what it says remains.

use rocsmith_tests::Sandbox;

use super::{integrate, starter_with_tree};

const NODE_TYPES: &str = "tree/plugin_sdk/tests/heuristics/TestEngineFeatures.cpp";
const JSON_TESTS: &str = "tree/flatbuffers_sdk/tests/utilities/TestJson.cpp";
const GRAPH: &str = "tree/frontend/include/hipdnn_frontend/Graph.hpp";

fn remaining(project: &Sandbox, op: &str) -> String {
    integrate(project, op, "--yes --format json").exits(0).json()["remaining"].to_string()
}

#[test]
fn the_test_of_node_types_learns_their_number_and_their_exceptions() {
    let project = starter_with_tree();
    project.run("hipdnn new opaque --inputs ins[] --outputs outs[] --yes").exits(0);
    let schema = "attribute \"cache_uid\"; attribute \"work_data_dependent\";
        namespace hipdnn_flatbuffers_sdk.data_objects;
        table RouteAttributes {
            offsets_tensor_uid: long (cache_uid, work_data_dependent); y_tensor_uid: long (cache_uid);
        }";
    project.write("schemas/route_attributes.fbs", schema);
    project.run("hipdnn new route --outputs y --yes").exits(0);
    for op in ["opaque", "route", "pool", "route", "opaque"] {
        integrate(&project, op, "--yes").exits(0);
    }
    let test: String = project.read(NODE_TYPES).split_whitespace().collect();
    for code in [
        "EXPECT_EQ(visited,4U);",
        "routed=type>NodeAttributes::MAX||type==NodeAttributes::RouteAttributes;",
        "(type==NodeAttributes::CustomOpAttributes||type==NodeAttributes::OpaqueAttributes)",
    ] {
        assert!(test.contains(code), "no `{code}` in {test}");
    }
}

#[test]
fn a_case_that_a_person_wrote_stays_and_one_with_no_place_is_a_step() {
    let project = starter_with_tree();
    integrate(&project, "pool", "--yes").exits(0);
    project.replace(JSON_TESTS, "createValidPoolGraph()", "mine()");
    integrate(&project, "pool", "--force --yes").exits(0).says("up to date");

    project.replace(JSON_TESTS, "GraphToJsonAndBack", "Renamed");
    assert!(remaining(&project, "gemm").contains("fragments/json_test_case.txt"));
}

#[test]
fn what_remains_follows_what_the_tree_has() {
    let project = starter_with_tree();
    let utilities = "tree/test_sdk/include/hipdnn_test_sdk/utilities";
    project.write("tree/scripts/run_flatc.py", "");
    project.write("tree/scripts/test_gen_cache_key.py", "");
    project.write(format!("{utilities}/cpu_graph_executor/CpuReferenceGraphExecutor.hpp"), "");
    project.write("tree/python/frontend_bindings/src/graph_bindings.cpp", "&Graph::pool");
    let steps = remaining(&project, "pool");
    let mut rest = &*steps;
    for step in [
        "scripts/run_flatc.py",
        "scripts/gen_cache_key.py",
        "scripts/gen_node_operands.py",
        "scripts/gen_op_schema_registry.py",
        "CpuFpReferencePool.hpp",
        "a plan and a signature key",
        "`PoolAttributes` in python/frontend_bindings/src/attributes_bindings.cpp",
        "`PoolMode` in python/frontend_bindings/src/types_bindings.cpp",
        "a sample",
    ] {
        rest = rest.split_once(step).unwrap_or_else(|| panic!("no `{step}` in order in {steps}")).1;
    }
    for done in ["graph_bindings", "test_gen", "node_tables", "cache_uid"] {
        assert!(!steps.contains(done), "{steps}");
    }
}

#[test]
fn a_graph_method_of_the_first_release_has_its_nolint_moved() {
    let project = starter_with_tree();
    integrate(&project, "pool", "--yes").exits(0);
    let fresh = project.read(GRAPH);
    let (returned, above) =
        ("    std::array<", "    // NOLINTNEXTLINE(readability-identifier-naming)\n");
    for name in ["pool(", "pool( // NOLINT(readability-identifier-naming)"] {
        project.replace(GRAPH, "pool( // NOLINT(readability-identifier-naming)", name);
        project.replace(GRAPH, returned, &format!("{above}{returned}"));
        integrate(&project, "pool", "--yes").exits(0);
        assert_eq!(project.read(GRAPH), fresh);
    }
}

#[test]
fn a_graph_methods_parameters_line_up() {
    let project = starter_with_tree();
    for op in ["gemm", "moments"] {
        integrate(&project, op, "--yes").exits(0);
    }
    let graph = project.read(GRAPH);
    for head in [
        "
    std::shared_ptr<TensorAttributes>
        gemm( // NOLINT(readability-identifier-naming)
            std::shared_ptr<TensorAttributes> a,
            std::shared_ptr<TensorAttributes> b,
            std::shared_ptr<TensorAttributes> c,
            GemmAttributes attributes)
    {",
        "
    std::tuple<std::shared_ptr<TensorAttributes>,
               std::shared_ptr<TensorAttributes>,
               std::shared_ptr<TensorAttributes>>
        moments( // NOLINT(readability-identifier-naming)
            std::shared_ptr<TensorAttributes> x,
            MomentsAttributes attributes)
    {",
    ] {
        assert!(graph.contains(head), "no `{head}` in {graph}");
    }
}

#[test]
fn an_op_that_stops_being_an_exception_is_taken_out() {
    let project = starter_with_tree();
    let (schema, config) = ("schemas/route_attributes.fbs", "configs/hipdnn/route.yaml");
    let integrate_with = |fields: &str| {
        let head = "attribute \"cache_uid\"; attribute \"work_data_dependent\";
            namespace hipdnn_flatbuffers_sdk.data_objects;";
        for path in [schema, "tree/flatbuffers_sdk/schemas/route_attributes.fbs"] {
            project.write(path, format!("{head} table RouteAttributes {{ {fields} }}"));
        }
        project.run(&format!("hipdnn new {schema} --outputs y --output {config} --force")).exits(0);
        let report = integrate(&project, "route", "--force --yes --format json").exits(0).json();
        report["remaining"].to_string()
    };
    let plain = "x_tensor_uid: long (cache_uid); y_tensor_uid: long (cache_uid);";
    integrate_with(plain);
    let usual = project.read(NODE_TYPES);
    let routed = plain.replacen("cache_uid", "cache_uid, work_data_dependent", 1);
    for exception in [routed, plain.replace("long", "[long]")] {
        integrate_with(&exception);
        assert_eq!(project.read(NODE_TYPES).matches("RouteAttributes").count(), 1);
    }
    integrate_with(plain);
    assert_eq!(project.read(NODE_TYPES), usual);

    let (term, other) = ("type == NodeAttributes::RouteAttributes", "type > NodeAttributes::MAX");
    for (theirs, left) in [
        (format!("{term}\n || {other}"), other.to_owned()),
        (format!("{other} // Why.\n || {term}"), format!("{other} // Why.\n ")),
        (term.to_owned(), "false".to_owned()),
    ] {
        project.write(NODE_TYPES, usual.replace(other, &theirs));
        integrate(&project, "route", "--yes").exits(0);
        assert_eq!(project.read(NODE_TYPES), usual.replace(other, &left));
    }
    project.write(NODE_TYPES, usual.replace(other, &format!("{other} && {term}")));
    assert!(remaining(&project, "route").contains("RouteAttributes not to depend on its data"));
}

#[test]
fn a_persons_graph_helper_serves_only_if_it_needs_no_argument() {
    let helpers = "tree/test_sdk/include/hipdnn_test_sdk/utilities/FlatbufferGraphTestUtils.hpp";
    for (parameters, generated) in [("int rank", 1), ("int rank = 4", 0)] {
        let project = starter_with_tree();
        let theirs =
            format!("inline Builder createValidGemmGraph({parameters}) {{ return {{}}; }}");
        project.replace(helpers, "} // namespace", &format!("{theirs}\n}} // namespace"));
        integrate(&project, "gemm", "--yes").exits(0);
        integrate(&project, "gemm", "--force --yes").exits(0).says("up to date");
        let text = project.read(helpers);
        assert!(text.contains(&theirs), "{text}");
        assert_eq!(text.matches("createValidGemmGraph()").count(), generated, "{text}");
    }
}
