//! The facts of AMDGPU binaries for agents, as an MCP server on stdin and stdout.

mod tools;

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use anyhow::{Context as _, Result};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
    ListToolsResult, PaginatedRequestParams, ServerCapabilities, ServerConfig, Tool,
    ToolAnnotations,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt as _};
use rocsmith_amdgpu::deadline::Deadline;
use serde::de::DeserializeOwned;
use serde_json::Value;

use self::tools::{DiffCall, IsaCall, ObjectCall, Tools};

const OBJECT: &str = "amdgpu_object_inspect";
const ISA: &str = "amdgpu_isa_query";
const DIFF: &str = "amdgpu_object_diff";

struct Server {
    tools: Arc<Tools>,
    timeout: u64,
}

/// Serves one session. It opens only files of up to `max_bytes`, and within `allowed` unless that is
/// empty, and gives llvm-objdump `timeout` seconds.
pub fn serve(allowed: &[PathBuf], max_bytes: u64, timeout: u64) -> Result<()> {
    let resolve = |folder: &PathBuf| {
        folder.canonicalize().with_context(|| format!("cannot allow {}", folder.display()))
    };
    let tools = Tools::new(allowed.iter().map(resolve).collect::<Result<_>>()?, max_bytes);
    let server = Server { tools: Arc::new(tools), timeout };
    tokio::runtime::Builder::new_current_thread().enable_time().build()?.block_on(async {
        server
            .serve(rmcp::transport::stdio())
            .await
            .context("no MCP client began a session on stdin")?
            .waiting()
            .await?;
        Ok(())
    })
}

/// Stops the call's child process when the call ends for any reason, a closed session included.
struct CancelOnDrop(Deadline);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancelled.store(true, Ordering::Relaxed);
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("rocsmith", env!("CARGO_PKG_VERSION")))
            .with_instructions("Static facts about compiled AMD GPU kernels. Nothing is run, and nothing here measures speed. Null means unknown. Pass a reply's nextCursor as cursor for the next page.")
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let tool = |name, description| {
            Tool::new(name, description, serde_json::Map::new())
                .with_annotations(ToolAnnotations::new().read_only(true).open_world(false))
        };
        Ok(ListToolsResult::with_all_items(vec![
            tool(OBJECT, "List the kernels of an AMDGPU code object, offload bundle, library or archive, with registers, spills, LDS, occupancy and instruction counts.").with_input_schema::<ObjectCall>(),
            tool(ISA, "List one kernel's instructions, filtered by opcode or category, at most 200 at a time.").with_input_schema::<IsaCall>(),
            tool(DIFF, "Compare two builds kernel by kernel: registers, spills, LDS, occupancy and instruction counts.").with_input_schema::<DiffCall>(),
        ]))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let call: fn(&Tools, Value, &Deadline) -> Result<Value> = match &*request.name {
            OBJECT => |tools, arguments, deadline| tools.object(&parsed(arguments)?, deadline),
            ISA => |tools, arguments, deadline| tools.isa(&parsed(arguments)?, deadline),
            DIFF => |tools, arguments, deadline| tools.diff(&parsed(arguments)?, deadline),
            _ => {
                return Err(ErrorData::invalid_params(
                    format!("the tools are {OBJECT}, {ISA} and {DIFF}"),
                    None,
                ));
            }
        };
        let guard = CancelOnDrop(Deadline::after(self.timeout));
        let (tools, deadline) = (Arc::clone(&self.tools), guard.0.clone());
        let work = tokio::task::spawn_blocking(move || {
            call(&tools, request.arguments.unwrap_or_default().into(), &deadline)
        });
        let result = match context.ct.run_until_cancelled(work).await {
            Some(Ok(Ok(reply))) => CallToolResult::structured(reply),
            Some(Ok(Err(error))) => {
                CallToolResult::error(vec![ContentBlock::text(for_agent(&error))])
            }
            Some(Err(error)) => return Err(ErrorData::internal_error(error.to_string(), None)),
            None => CallToolResult::error(vec![ContentBlock::text("the call was cancelled")]),
        };
        Ok(result.into())
    }
}

fn parsed<T: DeserializeOwned>(arguments: Value) -> Result<T> {
    serde_path_to_error::deserialize(arguments).context("wrong arguments")
}

/// The flags that choose a kernel are the tools' arguments of the same names.
fn for_agent(error: &anyhow::Error) -> String {
    tools::clipped(&format!("{error:#}").replace("choose with `--", "choose with `"))
}
