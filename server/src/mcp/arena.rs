//! The arena's 15 tools, over streamable HTTP and through the stdio adapter.

mod adapter;
mod harness;
mod tool_list;

use axum::Router;
use axum::middleware::from_fn;
use model::arena::CallArenaTool;
use model::{ErrorBody, Result};
use panel::Panel;
use rmcp::ErrorData;
use rmcp::model::{CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock};
use serde_json::{Value, json};

pub use self::adapter::run as run_adapter;
use super::HttpSettings;
use super::server::{Context, Server, ToolHandler, caller, failure};

pub fn routes(settings: &HttpSettings) -> Router {
    let server = Server { list: &tool_list::OVER_HTTP, handler: Tools(settings.panel.clone()) };
    Router::new()
        .route_service("/mcp/arena", server.over_http(settings))
        .route_layer(from_fn(harness::echo_client_name))
}

struct Tools(Panel);

impl ToolHandler for Tools {
    async fn call(
        &self,
        request: CallToolRequestParams,
        context: Context,
    ) -> Result<CallToolResponse, ErrorData> {
        let call = CallArenaTool {
            tool: request.name.into_owned(),
            arguments: request.arguments.unwrap_or_default(),
            harness: harness::over_http(&context),
            controller: None,
        };
        Ok(json_text(async { self.0.run(&caller(&context)?, call).await }.await))
    }
}

/// Only text: some clients drop it when there is structured content too.
fn json_text(result: Result<Value>) -> CallToolResponse {
    match result {
        Ok(result) => CallToolResult::success(vec![ContentBlock::text(result.to_string())]).into(),
        Err(error) => failure(json!(ErrorBody { error })),
    }
}
