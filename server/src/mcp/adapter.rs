//! `blockdeck mcp`: MCP on stdio, forwarded to a running panel.
//!
//! Clients do not restart a stdio server, so this one outlives any trouble with the panel: it lists
//! the tools itself, and connects anew for each call.

use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use model::ErrorBody;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, ListToolsResult, PaginatedRequestParams, ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::transport::StreamableHttpClientTransport;
use rmcp::transport::streamable_http_client::StreamableHttpClientTransportConfig;
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceError, ServiceExt};
use tokio::time::timeout;
use url::Url;

use super::tools;
use crate::cli::environment::variable;

const DEFAULT_URL: &str = "http://127.0.0.1:3000";
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

/// Longer than a whole series on a server that is slow to save.
const CALL_TIMEOUT: Duration = Duration::from_secs(300);

pub async fn run() -> Result<()> {
    let url = variable("BLOCKDECK_URL")?.unwrap_or_else(|| DEFAULT_URL.to_owned());
    let url = Url::parse(url.trim()).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    let url =
        url.with_context(|| format!("BLOCKDECK_URL must be an address such as {DEFAULT_URL}"))?;
    let token = variable("BLOCKDECK_TOKEN")?.context(
        "Set BLOCKDECK_TOKEN to a token from the Agents page, or from: blockdeck token create NAME",
    )?;
    let http = http_client(&url)?;
    let adapter = Adapter {
        http,
        origin: url.origin().ascii_serialization(),
        token: token.trim().to_owned(),
    };
    adapter.serve(rmcp::transport::stdio()).await?.waiting().await?;
    Ok(())
}

fn http_client(url: &Url) -> reqwest::Result<reqwest::Client> {
    #[allow(deprecated, reason = "the other provider adds minutes to every build")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    // A proxy from the environment would be handed the token.
    let builder = reqwest::Client::builder().no_proxy().pool_max_idle_per_host(0);
    // Plain HTTP must also work on a machine that has no certificates.
    if url.scheme() == "http" { builder.tls_certs_only([]).build() } else { builder.build() }
}

struct Adapter {
    http: reqwest::Client,
    origin: String,
    token: String,
}

impl Adapter {
    async fn forward(
        &self,
        request: CallToolRequestParams,
    ) -> Result<Result<CallToolResponse, ErrorData>> {
        let config = StreamableHttpClientTransportConfig::with_uri(format!("{}/mcp", self.origin));
        let config = config.auth_header(&self.token);
        let transport = StreamableHttpClientTransport::with_client(self.http.clone(), config);
        let Ok(Ok(panel)) = timeout(CONNECT_TIMEOUT, ().serve(transport)).await else {
            bail!(self.diagnose().await);
        };
        // The request's `_meta` is about the stdio connection, whose revision may be another.
        let call = CallToolRequestParams::new(request.name)
            .with_arguments(request.arguments.unwrap_or_default());
        match timeout(CALL_TIMEOUT, panel.call_tool(call)).await {
            Ok(Ok(result)) => Ok(Ok(result.into())),
            Ok(Err(ServiceError::McpError(error))) => Ok(Err(error)),
            Ok(Err(_)) | Err(_) => {
                Err(anyhow!("The panel at {} did not finish the call. Try again.", self.origin))
            }
        }
    }

    /// Finds out in plain words why the panel cannot be used.
    async fn diagnose(&self) -> String {
        let Self { http, origin, token } = self;
        match http
            .get(format!("{origin}/mcp"))
            .bearer_auth(token)
            .timeout(CONNECT_TIMEOUT)
            .send()
            .await
        {
            Ok(response) => match response.json::<ErrorBody>().await {
                Ok(body) => {
                    format!("The panel at {origin} refused BLOCKDECK_TOKEN: {}", body.error)
                }
                Err(_) => {
                    format!("No MCP connection to {origin}. Check BLOCKDECK_URL, and try again.")
                }
            },
            Err(_) => format!(
                "The Blockdeck panel is not running at {origin}. Start it, or correct \
                 BLOCKDECK_URL, and call again."
            ),
        }
    }
}

impl ServerHandler for Adapter {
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
        _: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        self.forward(request).await.unwrap_or_else(|why| Ok(tools::failure(why.to_string())))
    }
}
