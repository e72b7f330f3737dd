//! The CMake module, and the stand-in's own CMake.

use rocsmith_tests::{Run, Sandbox, program};

#[test]
#[ignore = "needs CMake and g++"]
fn an_edit_regenerates_only_what_it_touches_and_a_mistake_fails_the_build() {
    let project = Sandbox::starter();
    project.write("RocsmithHipdnn.cmake", project.run("hipdnn cmake").exits(0).stdout);
    project.write(
        "CMakeLists.txt",
        "cmake_minimum_required(VERSION 3.20)\nproject(user NONE)\ninclude(RocsmithHipdnn.cmake)\n\
         rocsmith_hipdnn_generate(TARGET ops CONFIGS configs/hipdnn/pool.yaml configs/hipdnn/gemm.yaml)\n",
    );
    let program = format!("-DROCSMITH_EXECUTABLE={}", program());
    Run::of(project.command("cmake").args(["-GNinja", "-B", "the build", &program])).exits(0);
    let build = || {
        let run = Run::of(project.command("ninja").args(["-C", "the build"]));
        // A file's time moves in ticks of up to 10 ms, and Ninja misses an edit in its output's tick.
        std::thread::sleep(std::time::Duration::from_millis(20));
        run
    };
    build().exits(0).says("operation pool").says("operation gemm");
    build().exits(0).says("no work to do");

    let written = |path: &str| {
        project.path("the build/rocsmith/pool").join(path).metadata().unwrap().modified().unwrap()
    };
    let descriptor = "backend/src/descriptors/PoolOperationDescriptor.cpp";
    let before = written(descriptor);
    project.replace("schemas/window_common.fbs", "/// What", "/// All that");
    project.replace("schemas/pool_attributes.fbs", "/// Reduces", "/// Shrinks");
    let log = build().exits(0).says("operation pool").says("PoolAttributes.hpp").stdout;
    assert!(!log.contains("gemm"), "{log}");
    assert_eq!(written(descriptor), before);

    project.replace("schemas/window_common.fbs", "REFLECT", "MIRROR");
    build().exits(1).says("has no member `REFLECT`");
    project.replace("schemas/window_common.fbs", "MIRROR", "REFLECT");
    build().exits(0);
    project.replace("configs/hipdnn/gemm.yaml", "scalar_float", "scalar_int32");
    build().exits(1).says("gemm.yaml:");
}

#[test]
#[ignore = "needs CMake, g++, flatc and Python"]
fn a_target_compiles_the_generated_descriptor() {
    let project = super::starter_with_tree();
    project.run("hipdnn integrate --config configs/hipdnn/gemm.yaml --tree tree --yes").exits(0);
    project.write("tree/RocsmithHipdnn.cmake", project.run("hipdnn cmake").exits(0).stdout);
    let lists = project.read("tree/CMakeLists.txt")
        + "include(RocsmithHipdnn.cmake)\nadd_library(ops OBJECT)\n\
           target_include_directories(ops PRIVATE backend/src backend/src/descriptors)\n\
           target_link_libraries(ops hipdnn_flatbuffers_sdk)\n\
           rocsmith_hipdnn_generate(TARGET ops MODE backend CONFIGS ../configs/hipdnn/gemm.yaml)\n";
    project.write("tree/CMakeLists.txt", lists);
    let options = [&format!("-DROCSMITH_EXECUTABLE={}", program()), "-DCMAKE_UNITY_BUILD=OFF"];
    let build = super::configure(&project.path("tree"), project.path("build"), &options);
    Run::of(project.command("ninja").arg("-C").arg(&build.folder).arg("ops"))
        .exits(0)
        .says("rocsmith/gemm/backend/src/descriptors/GemmOperationDescriptor.cpp.o");
}

/// Ninja makes the folder of each output, and make does not.
#[test]
#[ignore = "needs CMake, g++, flatc, GoogleTest and Python"]
fn the_stand_in_derives_its_headers_under_make() {
    let tree = Sandbox::empty();
    rocsmith_tests::stand_in::create(tree.root());
    Run::of(tree.command("cmake").args(["-G", "Unix Makefiles", "-B", "build"])).exits(0);
    let rules = "flatbuffers_sdk/CMakeFiles/hipdnn_flatbuffers_sdk.dir/build.make";
    let folder = "flatbuffers_sdk/hipdnn_flatbuffers_sdk/data_objects";
    // A parallel build may start with any header, so each is made alone from nothing.
    for stem in ["cachekey", "node_operands", "op_schema_registry"] {
        let header = format!("{folder}/{stem}_generated.h");
        Run::of(tree.command("make").args(["-C", "build", "-f", rules, &header])).exits(0);
        assert!(tree.read(format!("build/{header}")).contains("#pragma once"));
        std::fs::remove_dir_all(tree.path("build").join(folder)).unwrap();
    }
}
