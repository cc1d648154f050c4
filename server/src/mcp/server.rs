//! What every MCP server here has in common, on either transport.

use std::sync::Arc;

use axum::http::request::Parts;
use model::Transport;
use panel::{Caller, OrInternal};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
    ListToolsResult, PaginatedRequestParams, ServerCapabilities, ServerConfig, Tool,
};
use rmcp::service::RequestContext;
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};

use super::HttpSettings;
use crate::MAX_EDIT_BODY_BYTES;

pub type Context = RequestContext<RoleServer>;

/// What a server tells its clients. An adapter has the same, so it lists tools with the panel down.
pub struct ToolList {
    pub name: &'static str,
    pub instructions: &'static str,
    pub tools: Vec<Tool>,
}

/// Answers the calls of the tools on a [`ToolList`].
pub trait ToolHandler: Send + Sync + 'static {
    /// Whether the list shows this tool to whoever asks for it.
    fn shows(&self, _tool: &str, _: &Context) -> bool {
        true
    }
    fn call(
        &self,
        request: CallToolRequestParams,
        context: Context,
    ) -> impl Future<Output = Result<CallToolResponse, ErrorData>> + Send;
}

pub struct Server<C> {
    pub list: &'static ToolList,
    pub handler: C,
}

impl<C: ToolHandler> Server<C> {
    /// Serves on standard input and output, until the client leaves.
    pub async fn over_stdio(self) -> anyhow::Result<()> {
        self.serve(rmcp::transport::stdio()).await?.waiting().await?;
        Ok(())
    }

    /// Keeps no sessions: every request is authenticated by itself, and a restart loses nothing.
    pub fn over_http(
        self,
        settings: &HttpSettings,
    ) -> StreamableHttpService<Arc<Self>, NeverSessionManager> {
        let config = StreamableHttpServerConfig::default()
            .with_legacy_session_mode(false)
            // The panel's own guard has checked Host, and knows the addresses of other interfaces.
            .disable_allowed_hosts()
            .with_allowed_origins(settings.origins.clone())
            .with_max_request_body_bytes(MAX_EDIT_BODY_BYTES)
            .with_cancellation_token(settings.stop.child_token());
        let server = Arc::new(self);
        StreamableHttpService::new(move || Ok(server.clone()), Arc::default(), config)
    }
}

impl<C: ToolHandler> ServerHandler for Server<C> {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new(self.list.name, env!("CARGO_PKG_VERSION")))
            .with_instructions(self.list.instructions)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        context: Context,
    ) -> Result<ListToolsResult, ErrorData> {
        let shown = self.list.tools.iter().filter(|tool| self.handler.shows(&tool.name, &context));
        Ok(ListToolsResult::with_all_items(shown.cloned().collect()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: Context,
    ) -> Result<CallToolResponse, ErrorData> {
        if !self.list.tools.iter().any(|tool| tool.name == request.name) {
            let unknown = format!("There is no tool {}.", model::quoted(&request.name));
            return Err(ErrorData::invalid_params(unknown, None));
        }
        // Dropping a call is how the panel learns that its caller has left.
        let cancelled = context.ct.clone();
        let answer = cancelled.run_until_cancelled(self.handler.call(request, context)).await;
        answer.unwrap_or_else(|| Ok(failure("The call was cancelled. It may have taken effect.")))
    }
}

/// Who made a call that came over HTTP.
pub fn caller(context: &Context) -> model::Result<Caller> {
    let caller = context.extensions.get::<Parts>().and_then(|http| http.extensions.get::<Caller>());
    Ok(caller
        .cloned()
        .ok_or("MCP is outside authentication")
        .or_internal("identify the caller")?
        .over(Transport::Mcp))
}

/// A failure that the model gets to read, so that it can put its call right.
pub fn failure(message: impl ToString) -> CallToolResponse {
    CallToolResult::error(vec![ContentBlock::text(message.to_string())]).into()
}
