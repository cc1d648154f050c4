//! The MCP door, over streamable HTTP. [`adapter`] brings it to stdio.

pub mod adapter;
mod tools;

use std::sync::Arc;

use axum::http::request::Parts;
use model::{Door, Result};
use panel::{Caller, GetBlocksText, OrInternal};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, ListToolsResult,
    PaginatedRequestParams, ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use rmcp::{ErrorData, RoleServer, ServerHandler};
use serde_json::Value;

use crate::web::api::from_json;
use crate::web::{App, MAX_BODY_BYTES};

/// Keeps no sessions: every request is authenticated by itself, and a restart loses nothing.
pub fn http_service(app: &App) -> StreamableHttpService<Tools, NeverSessionManager> {
    let config = StreamableHttpServerConfig::default()
        .with_legacy_session_mode(false)
        // The panel's own guard has checked Host, and also knows the addresses of other interfaces.
        .disable_allowed_hosts()
        .with_allowed_origins(app.addresses.own_origins())
        .with_max_request_body_bytes(MAX_BODY_BYTES)
        .with_cancellation_token(app.stop.child_token());
    let app = app.clone();
    StreamableHttpService::new(move || Ok(Tools(app.clone())), Arc::default(), config)
}

pub struct Tools(App);

impl Tools {
    async fn get_blocks(
        &self,
        arguments: Value,
        context: &RequestContext<RoleServer>,
    ) -> Result<[String; 2]> {
        let caller =
            context.extensions.get::<Parts>().and_then(|http| http.extensions.get::<Caller>());
        let caller = caller.cloned().ok_or("MCP is outside authentication").or_internal()?;
        let action =
            GetBlocksText { request: from_json(arguments)?, max_chars: self.0.max_tool_output };
        self.0.panel.run(&caller.through(Door::Mcp), action).await
    }
}

impl ServerHandler for Tools {
    fn get_info(&self) -> ServerConfig {
        tools::server_info()
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(tools::list())
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let arguments = Value::Object(request.arguments.unwrap_or_default());
        let texts = match &*request.name {
            tools::GET_BLOCKS => self.get_blocks(arguments, &context).await,
            other => {
                return Err(ErrorData::invalid_params(
                    format!("There is no tool {}.", model::quoted(other)),
                    None,
                ));
            }
        };
        // Only text: some clients drop it when there is structured content too.
        Ok(match texts {
            Ok(texts) => CallToolResult::success(texts.map(ContentBlock::text).into()).into(),
            Err(error) => tools::failure(error.message),
        })
    }
}
