//! The facts of AMDGPU binaries for agents, as an MCP server on stdin and stdout.

mod paging;
mod session;
mod tools;

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use anyhow::{Context as _, Result};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
    ListToolsResult, PaginatedRequestParams, ServerCapabilities, ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt as _};
use rocsmith_amdgpu::deadline::Deadline;

use self::session::{Call, Session};

struct Server {
    session: Arc<Session>,
    tools: Vec<tools::Entry>,
    timeout: u64,
}

/// Serves one session. It opens only files of up to `max_bytes`, and within `allowed` unless that is
/// empty, and gives llvm-objdump `timeout` seconds.
pub fn serve(allowed: &[PathBuf], max_bytes: u64, timeout: u64) -> Result<()> {
    let resolve = |folder: &PathBuf| {
        folder.canonicalize().with_context(|| format!("cannot allow {}", folder.display()))
    };
    let session = Session::new(allowed.iter().map(resolve).collect::<Result<_>>()?, max_bytes);
    let server = Server { session: Arc::new(session), tools: tools::all(), timeout };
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
        Ok(ListToolsResult::with_all_items(
            self.tools.iter().map(|entry| entry.tool.clone()).collect(),
        ))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let Some(entry) = self.tools.iter().find(|entry| entry.tool.name == request.name) else {
            let names: Vec<&str> = self.tools.iter().map(|entry| &*entry.tool.name).collect();
            return Err(ErrorData::invalid_params(
                format!("the tools are {}", names.join(", ")),
                None,
            ));
        };
        let guard = CancelOnDrop(Deadline::after(self.timeout));
        let (run, session, deadline) = (entry.run, Arc::clone(&self.session), guard.0.clone());
        let work = tokio::task::spawn_blocking(move || {
            run(&Call { session: &session, deadline }, request.arguments.unwrap_or_default().into())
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

/// The flags that choose a kernel are the tools' arguments of the same names.
fn for_agent(error: &anyhow::Error) -> String {
    paging::clipped(&format!("{error:#}").replace("choose with `--", "choose with `"))
}
