//! The arena's 15 tools, over streamable HTTP and through the stdio adapter.

mod adapter;
mod harness;
mod menu;
mod results;
pub mod tools;

use axum::Router;
use axum::middleware::from_fn;
use model::{ErrorBody, Result};
use rmcp::ErrorData;
use rmcp::model::{CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock};
use serde_json::{Value, json};

pub use self::adapter::run as run_adapter;
use self::tools::ToolCall;
use super::server::{Calls, Context, Server, caller, failure};
use crate::web::App;

pub fn routes(app: &App) -> Router<App> {
    let server = Server { menu: &menu::OVER_HTTP, calls: Tools(app.clone()) };
    Router::new()
        .route_service("/mcp/arena", server.over_http(app))
        .route_layer(from_fn(harness::have_name_echoed))
}

struct Tools(App);

impl Calls for Tools {
    async fn call(
        &self,
        request: CallToolRequestParams,
        context: Context,
    ) -> Result<CallToolResponse, ErrorData> {
        let call = ToolCall {
            tool: request.name.into_owned(),
            arguments: request.arguments.unwrap_or_default(),
            harness: harness::over_http(&context),
            controller: None,
        };
        Ok(json_text(async { call.run(&self.0, &caller(&context)?).await }.await))
    }
}

/// Only text: some clients drop it when there is structured content too.
fn json_text(result: Result<Value>) -> CallToolResponse {
    match result {
        Ok(result) => CallToolResult::success(vec![ContentBlock::text(result.to_string())]).into(),
        Err(error) => failure(json!(ErrorBody { error })),
    }
}
