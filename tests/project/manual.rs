//! The docs do what they say.

use rocsmith_tests::{Sandbox, checkout, files_under, shell, stand_in};

const SOFTMAX_SCHEMA: &str = "namespace hipdnn_flatbuffers_sdk.data_objects;
table SoftmaxAttributes { p_tensor_uid: long; s_tensor_uid: long; stats_tensor_uid: long = null; }";
const SOFTMAX_CLASS: &str = "auto type = CUDNN_BACKEND_OPERATION_SOFTMAX_DESCRIPTOR;
class Softmax_attributes { enum class input_names { P, SINK }; enum class output_names { S, Stats }; };";
const BINARIES: &str = "ln -s /usr/lib/x86_64-linux-gnu/librocrand.so.1 librocrand.so
    echo 'kernel void gemm(global float* x) { x[0] *= x[1]; }' > gemm.cl
    clang-22 --target=amdgcn-amd-amdhsa -mcpu=gfx942 -nogpulib gemm.cl -o kernels.co
    mkdir old new; cp kernels.co old; cp kernels.co new";
const HISTORY: &str = "git init -q; git add .; git -c user.name=a -c user.email=a@b commit -qm a
    git update-ref refs/remotes/origin/develop HEAD";

pub fn blocks<'a>(page: &'a str, language: &str) -> Vec<&'a str> {
    page.split(&format!("```{language}\n"))
        .skip(1)
        .map(|rest| rest.split_once("```").unwrap().0)
        .collect()
}

/// The starter project, and what a reader of this page has of their own.
fn project_for(page: &str) -> Sandbox {
    let project = Sandbox::starter();
    if page.starts_with("hipdnn") {
        stand_in::create(&project.path("projects/hipdnn"));
        project.write("cudnn-frontend/graph_properties.h", SOFTMAX_CLASS);
    }
    let schema = "projects/hipdnn/flatbuffers_sdk/schemas/softmax_attributes.fbs";
    match page {
        "bench-logic.md" => project.copy_in(&checkout().join("tests/bench/logic"), ""),
        "hipdnn.md" => project.write(schema, SOFTMAX_SCHEMA),
        "inspect.md" => drop(shell(&project, BINARIES).exits(0)),
        "metrics-tools.md" => drop(shell(&project, HISTORY).exits(0)),
        _ => {}
    }
    project
}

#[test]
#[ignore = "needs LLVM 22, git, rocRAND, CMake, flatc, Python and g++"]
fn its_commands_work() {
    let mut ran = 0;
    for page in
        files_under(&checkout().join("docs")).into_iter().chain([checkout().join("README.md")])
    {
        let project = project_for(page.file_name().unwrap().to_str().unwrap());
        let text = std::fs::read_to_string(&page).unwrap();
        for block in blocks(&text, "sh") {
            // These two would run this test again, or time it.
            let lines = block
                .lines()
                .filter(|line| !line.contains("xtask test") && !line.contains("xtask perf"));
            let script = lines.collect::<Vec<_>>().join("\n").replace("cargo xtask", "rocsmith");
            let run = shell(&project, &script);
            assert_eq!(run.code, Some(0), "{}:\n{block}\n{}", page.display(), run.stderr);
            ran += 1;
        }
        let unrun = blocks(&text, "text").into_iter().flat_map(str::lines);
        assert_eq!(unrun.filter(|line| line.starts_with("rocsmith ")).count(), 0, "{page:?}");
    }
    assert!(ran > 20);
}

#[test]
fn the_readme_shows_a_real_diagnostic() {
    let project = Sandbox::starter();
    project.replace(
        "configs/analysis/gfx90a/1700_l2_cache.yaml",
        "AVG(TCC_EA_RDREQ_sum",
        "AVG(TCC_EA0_RDREQ_sum",
    );
    let readme = std::fs::read_to_string(checkout().join("README.md")).unwrap();
    project.run("check").exits(1).says(blocks(&readme, "text")[0]);
}
