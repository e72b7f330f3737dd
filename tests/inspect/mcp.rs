//! The MCP server, through the official SDK's client.

use std::process::Stdio;
use std::time::Duration;

use rmcp::model::{CallToolRequest, CallToolRequestParams, ClientRequest};
use rmcp::service::{PeerRequestOptions, RunningService};
use rmcp::{RoleClient, ServiceExt as _};
use rocsmith_tests::{Run, Sandbox, checkout, program, python};
use serde_json::{Value, json};

use super::{ROCRAND, compile, fake_objdump, list, objects, shell, workshop};

type Client = RunningService<RoleClient, ()>;

/// Starts the server as the DeepSeek Harness bundle says to.
async fn connect(folder: &Sandbox, flags: &[&str], llvm: &str) -> Client {
    let patch = rocsmith_base::files::read_source(
        &checkout().join("docs/dsh-bundle/cordis.patch.yml"),
        u64::MAX,
    )
    .unwrap();
    let patch = rocsmith_base::yaml::parse(&patch).unwrap().root;
    let arguments = patch.items()[0].get("insert").unwrap().items()[0]
        .get("config")
        .unwrap()
        .get("args")
        .unwrap()
        .items();
    let mut command = tokio::process::Command::from(folder.command(program()));
    command
        .args(arguments.iter().map(|argument| argument.text().unwrap()))
        .args(flags)
        .env("ROCSMITH_LLVM", llvm);
    let child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    ().serve((child.stdout.unwrap(), child.stdin.unwrap())).await.unwrap()
}

fn request(tool: &'static str, arguments: Value) -> CallToolRequestParams {
    CallToolRequestParams::new(tool).with_arguments(serde_json::from_value(arguments).unwrap())
}

async fn call(client: &Client, tool: &'static str, arguments: Value) -> Result<Value, String> {
    let result = client.call_tool(request(tool, arguments)).await.unwrap();
    result.structured_content.ok_or_else(|| json!(result.content).to_string())
}

async fn eventually(what: &str, is_so: impl Fn() -> bool) {
    for _ in 0..2000 {
        if is_so() {
            return;
        }
        tokio::time::sleep(Duration::from_millis(10)).await;
    }
    panic!("{what} never happened");
}

#[tokio::test]
#[ignore = "needs LLVM 22"]
async fn replies_are_paged_and_follow_a_changed_file() {
    let folder = workshop();
    compile(&folder, "--offload-arch=gfx942", "k.co");
    let client = connect(&folder, &[], "").await;
    let names: Vec<_> =
        client.list_all_tools().await.unwrap().into_iter().map(|tool| tool.name).collect();
    assert_eq!(
        names,
        [
            "amdgpu_object_inspect",
            "amdgpu_isa_query",
            "amdgpu_object_diff",
            "amdgpu_flow_graph",
            "amdgpu_opcode_search"
        ]
    );

    let first = call(&client, "amdgpu_object_inspect", json!({ "path": "k.co", "limit": 2 }))
        .await
        .unwrap();
    let rest = call(
        &client,
        "amdgpu_object_inspect",
        json!({ "path": "k.co", "cursor": first["nextCursor"] }),
    )
    .await
    .unwrap();
    assert_eq!(
        rest["objects"][0]["kernels"][0]["instructions"],
        objects(&folder, "k.co")[0]["kernels"][2]["instructions"]
    );
    assert!(rest["nextCursor"].is_null());
    for (arguments, message) in [
        (json!({ "path": "k.co", "limit": "5" }), "limit: invalid type"),
        (json!({ "path": "k.co" }), "choose with `kernel` from"),
    ] {
        let error = call(&client, "amdgpu_isa_query", arguments).await.unwrap_err();
        assert!(error.contains(message), "{error}");
    }

    let spills =
        json!({ "path": "k.co", "kernel": "pressure", "opcodes": ["scratch_*"], "limit": 5 });
    assert_eq!(call(&client, "amdgpu_isa_query", spills.clone()).await.unwrap()["total"], 0);
    shell(&folder, "cp k.co old.co");
    compile(&folder, "--offload-arch=gfx942 -DLIVE=80", "k.co");
    let page = call(&client, "amdgpu_isa_query", spills).await.unwrap();
    assert_eq!((list(&page["instructions"]).len(), &page["nextCursor"]), (5, &json!(5)));
    assert_eq!(
        call(&client, "amdgpu_object_diff", json!({ "before": "old.co", "after": "k.co" }))
            .await
            .unwrap()["unchanged"],
        2
    );
}

#[tokio::test]
#[ignore = "needs LLVM 22"]
async fn files_outside_the_allowed_folder_or_too_large_are_refused() {
    let folder = workshop();
    compile(&folder, "--offload-arch=gfx942", "k.co");
    shell(
        &folder,
        "mkdir open; cp k.co open; ln -s ../k.co open/link.co; truncate -s 257M open/big.co; mkfifo open/pipe",
    );
    let client = connect(&folder, &["--allow", "open"], "").await;
    assert_eq!(
        call(&client, "amdgpu_object_inspect", json!({ "path": "open/k.co" })).await.unwrap()["total"],
        3
    );
    for (path, message) in [
        ("k.co", "outside"),
        ("open/../k.co", "outside"),
        ("open/link.co", "outside"),
        ("open/big.co", "limit is 256 MiB"),
        ("open/pipe", "not a regular file"),
    ] {
        assert!(
            call(&client, "amdgpu_object_inspect", json!({ "path": path }))
                .await
                .unwrap_err()
                .contains(message),
            "{path}"
        );
    }
    let whole = call(&client, "amdgpu_object_inspect", json!({ "path": "open" })).await.unwrap();
    assert_eq!(whole["total"], 3);
    assert!(whole["notes"].to_string().contains("link.co leads outside"), "{whole}");
}

#[tokio::test]
#[ignore = "needs LLVM 22"]
async fn pages_share_one_run_of_llvm_and_cancelling_kills_it() {
    let folder = workshop();
    compile(&folder, "--offload-arch=gfx1200", "k.co");
    fake_objdump(&folder, "echo >> runs; exec llvm-objdump-22 \"$@\"");
    let client = connect(&folder, &[], "llvm").await;
    for cursor in [0, 3] {
        call(
            &client,
            "amdgpu_isa_query",
            json!({ "path": "k.co", "kernel": "nested", "cursor": cursor }),
        )
        .await
        .unwrap();
    }
    assert_eq!(folder.read("runs"), "\n");

    fake_objdump(&folder, "echo $$ > pid.new; mv pid.new pid; exec sleep 99");
    let slow = CallToolRequest::new(request(
        "amdgpu_isa_query",
        json!({ "path": "k.co", "kernel": "matrix" }),
    ));
    let pending = client
        .send_cancellable_request(
            ClientRequest::CallToolRequest(slow),
            PeerRequestOptions::no_options(),
        )
        .await
        .unwrap();
    eventually("the start of the child", || folder.path("pid").exists()).await;
    pending.cancel(None).await.unwrap();
    eventually("the end of the child", || {
        !std::path::Path::new("/proc").join(folder.read("pid").trim()).exists()
    })
    .await;
}

#[tokio::test]
#[ignore = "needs rocRAND, LLVM 22 and jsonschema"]
async fn default_replies_are_small_never_empty_and_true_to_their_schemas() {
    let folder = workshop();
    std::fs::create_dir(folder.path("lib")).unwrap();
    compile(&folder, "--offload-arch=gfx90a -DLIVE=80 -g", "lib/heavy.co");
    compile(&folder, "--offload-arch=gfx90a", "light.co");
    folder.run(&format!("inspect extract {ROCRAND} --target gfx90a:xnack- --output lib")).exits(0);
    let client = connect(&folder, &[], "").await;
    let tools = client.list_all_tools().await.unwrap();

    let heavy = |more: Value| {
        let mut arguments = json!({ "path": "lib/heavy.co", "kernel": "pressure" });
        arguments.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        arguments
    };
    let mut checks = Vec::new();
    let mut totals = Vec::new();
    for (tool, mut arguments, records) in [
        ("amdgpu_object_inspect", json!({ "path": "lib", "sort": "vgprs" }), "/objects/0/kernels"),
        (
            "amdgpu_object_inspect",
            json!({ "path": "lib", "kernel": "matrix" }),
            "/objects/0/kernels",
        ),
        ("amdgpu_object_inspect", heavy(json!({ "list": "spillSites" })), "/objects/0/spillSites"),
        ("amdgpu_object_inspect", heavy(json!({ "list": "opcodes" })), "/objects/0/opcodes"),
        ("amdgpu_object_inspect", heavy(json!({ "list": "arguments" })), "/objects/0/arguments"),
        ("amdgpu_object_inspect", heavy(json!({ "list": "symbols" })), "/objects/0/symbols"),
        ("amdgpu_isa_query", heavy(json!({ "source": true, "live": true })), "/instructions"),
        ("amdgpu_flow_graph", json!({ "path": "lib", "kernel": "nested" }), "/loops"),
        ("amdgpu_flow_graph", heavy(json!({ "list": "blocks" })), "/blocks"),
        ("amdgpu_opcode_search", json!({ "path": "lib", "opcodes": ["s_endpgm"] }), "/kernels"),
        (
            "amdgpu_object_diff",
            json!({ "before": "light.co", "after": "lib", "failOn": ["spills"], "instructions": true }),
            "/kernels",
        ),
    ] {
        let schema = &tools.iter().find(|one| one.name == tool).unwrap().output_schema;
        let mut replies = Vec::new();
        while replies.last().is_none_or(|last: &Value| !last["nextCursor"].is_null()) {
            let reply = call(&client, tool, arguments.clone()).await.unwrap();
            assert!(reply.to_string().len() <= 9000, "{tool} {arguments}");
            assert!(!list(reply.pointer(records).unwrap()).is_empty(), "{tool} {arguments}");
            arguments["cursor"] = reply["nextCursor"].clone();
            replies.push(reply);
        }
        checks.push(json!([schema, replies[0]]));
        totals.push(replies);
    }
    let groups = totals[0].iter().flat_map(|reply| list(&reply["objects"]));
    let vgprs: Vec<_> =
        groups.flat_map(|group| list(&group["kernels"])).map(|one| one["vgprs"].as_u64()).collect();
    assert!(vgprs.len() == 83 && vgprs.is_sorted_by(|a, b| a >= b), "{vgprs:?}");
    assert_eq!(totals[10][0]["passed"], false);

    folder.write("checks.json", json!(checks).to_string());
    let script = "import json, sys, jsonschema\n\
        for schema, reply in json.load(open(sys.argv[1])): jsonschema.validate(reply, schema)";
    Run::of(python().args(["-c", script]).arg(folder.path("checks.json"))).exits(0);
}
