//! `blockdeck mcp`: MCP on stdio, forwarded to a running panel.
//!
//! Clients do not restart a stdio server, so this one outlives any trouble with the panel: it lists
//! the tools itself, and connects anew for each call.

use std::time::Duration;

use rmcp::ErrorData;
use rmcp::model::{CallToolRequestParams, CallToolResponse};

use super::link::PanelLink;
use super::server::{Context, Server, ToolHandler, failure};
use super::tools::TOOL_LIST;

/// This is longer than a whole series on a server that is slow to save.
const CALL_TIMEOUT: Duration = Duration::from_secs(300);

pub async fn run() -> anyhow::Result<()> {
    Server { list: &TOOL_LIST, handler: Adapter(PanelLink::from_environment()?) }.over_stdio().await
}

struct Adapter(PanelLink);

impl ToolHandler for Adapter {
    async fn call(
        &self,
        request: CallToolRequestParams,
        _: Context,
    ) -> Result<CallToolResponse, ErrorData> {
        self.0.call("/mcp", request, CALL_TIMEOUT).await.unwrap_or_else(|why| Ok(failure(why)))
    }
}
