//! How a stdio adapter, or a command in a shell, reaches the panel.

use std::time::Duration;

use anyhow::{Context, Result, bail};
use model::ErrorBody;
use model::action::{Action, route_path};
use reqwest::{Method, RequestBuilder};
use rmcp::model::{CallToolRequestParams, CallToolResponse};
use rmcp::transport::StreamableHttpClientTransport;
use rmcp::transport::streamable_http_client::StreamableHttpClientTransportConfig;
use rmcp::{ErrorData, ServiceError, ServiceExt};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::time::timeout;
use url::Url;

use crate::environment::variable;
use crate::http_client;

const DEFAULT_URL: &str = "http://127.0.0.1:3000";
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const ACTION_TIMEOUT: Duration = Duration::from_secs(90);

/// The panel's address and a token. It holds no connection, so a restart of the panel costs nothing.
#[derive(Clone)]
pub struct PanelLink {
    http: reqwest::Client,
    pub origin: String,
    token: String,
}

impl PanelLink {
    /// The panel that `BLOCKDECK_URL` and `BLOCKDECK_TOKEN` name.
    pub fn from_environment() -> Result<Self> {
        let url = variable("BLOCKDECK_URL")?.unwrap_or_else(|| DEFAULT_URL.to_owned());
        let url = Url::parse(url.trim()).ok().filter(|it| matches!(it.scheme(), "http" | "https"));
        let url =
            url.with_context(|| format!("BLOCKDECK_URL must be an address such as {DEFAULT_URL}"))?;
        let token = variable("BLOCKDECK_TOKEN")?.context(
            "Set BLOCKDECK_TOKEN to a token from the Agents page, or from: blockdeck token create NAME",
        )?;
        // A proxy from the environment would be handed the token.
        let http =
            http_client::builder(url.scheme() == "https").no_proxy().pool_max_idle_per_host(0);
        let (http, origin) = (http.build()?, url.origin().ascii_serialization());
        Ok(Self { http, origin, token: token.trim().to_owned() })
    }

    /// A request to one of the panel's routes, with the token.
    pub fn request(&self, method: Method, path: &str) -> RequestBuilder {
        self.http.request(method, format!("{}{path}", self.origin)).bearer_auth(&self.token)
    }

    /// Runs an action through its route.
    pub async fn run<A>(&self, action: &A) -> Result<A::Output>
    where
        A: Action<Output: DeserializeOwned> + Serialize,
    {
        let request = self.request(Method::POST, &route_path::<A, 0>([])).json(action);
        let Ok(response) = request.timeout(ACTION_TIMEOUT).send().await else {
            bail!(self.diagnose().await)
        };
        let not_ours =
            || format!("What answers at {} is not Blockdeck, or not this version", self.origin);
        if !response.status().is_success() {
            bail!(response.json::<ErrorBody>().await.with_context(not_ours)?.error);
        }
        response.json().await.with_context(not_ours)
    }

    /// Calls a tool at `path`. The outer error says in plain words why the panel gave no answer.
    pub async fn call(
        &self,
        path: &str,
        request: CallToolRequestParams,
        deadline: Duration,
    ) -> Result<Result<CallToolResponse, ErrorData>> {
        let config = StreamableHttpClientTransportConfig::with_uri(self.origin.clone() + path);
        let config = config.auth_header(&self.token);
        let transport = StreamableHttpClientTransport::with_client(self.http.clone(), config);
        let Ok(Ok(panel)) = timeout(CONNECT_TIMEOUT, ().serve(transport)).await else {
            bail!(self.diagnose().await);
        };
        // The request's `_meta` is about the stdio connection, whose revision may be another.
        let call = CallToolRequestParams::new(request.name)
            .with_arguments(request.arguments.unwrap_or_default());
        match timeout(deadline, panel.call_tool(call)).await {
            Ok(Ok(result)) => Ok(Ok(result.into())),
            Ok(Err(ServiceError::McpError(error))) => Ok(Err(error)),
            Ok(Err(_)) | Err(_) => bail!(
                "The panel at {} did not finish the call, which may have taken effect. It is safe \
                 to repeat a read, or any call with the same operation_id.",
                self.origin
            ),
        }
    }

    /// Finds out in plain words why the panel cannot be used.
    pub async fn diagnose(&self) -> String {
        let origin = &self.origin;
        match self.request(Method::GET, "/mcp").timeout(CONNECT_TIMEOUT).send().await {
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
