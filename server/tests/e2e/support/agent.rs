//! A real MCP client.

use rmcp::RoleClient;
use rmcp::model::{CallToolRequestParams, ContentBlock, ProtocolVersion, object};
use rmcp::service::{ClientLifecycleMode, ClientServiceExt, RunningService};
use rmcp::transport::streamable_http_client::StreamableHttpClientTransportConfig;
use rmcp::transport::{StreamableHttpClientTransport, TokioChildProcess};
use serde_json::{Value, json};

use super::http;
use super::panel::Panel;

pub struct Agent(pub RunningService<RoleClient, ()>);

impl Agent {
    pub async fn over_http(panel: &Panel, token: &str, lifecycle: ClientLifecycleMode) -> Self {
        let config = StreamableHttpClientTransportConfig::with_uri(format!("{}/mcp", panel.url));
        let transport =
            StreamableHttpClientTransport::with_client(http::client(), config.auth_header(token));
        Self(().serve_with_lifecycle(transport, lifecycle).await.unwrap())
    }

    pub async fn over_stdio(panel: &Panel, token: &str, lifecycle: ClientLifecycleMode) -> Self {
        let mut adapter = panel.launch.command();
        adapter.arg("mcp").env("BLOCKDECK_URL", &panel.url).env("BLOCKDECK_TOKEN", token);
        Self(
            ().serve_with_lifecycle(TokioChildProcess::new(adapter).unwrap(), lifecycle)
                .await
                .unwrap(),
        )
    }

    /// An agent over HTTP with a new token, which is made from these fields.
    pub async fn with_token(panel: &Panel, mut fields: Value) -> Self {
        fields["name"] = "test".into();
        let token = panel.admin().post("/api/tokens", fields).await.field("token");
        Self::over_http(panel, &token, ClientLifecycleMode::Initialize).await
    }

    /// A builder that may edit within 200 blocks of the origin, and step.
    pub async fn builder(panel: &Panel) -> Self {
        let bounds = json!({ "pos1": [-200, -64, -200], "pos2": [200, 400, 200] });
        Self::with_token(panel, json!({ "role": "builder", "bounds": bounds, "may_step": true }))
            .await
    }

    /// Both transports, each with the handshake of older revisions and with the newest's lack of one.
    pub async fn of_every_kind(panel: &Panel) -> Vec<Self> {
        Self::of_every_kind_with(panel, &panel.token("observer").await).await
    }

    pub async fn of_every_kind_with(panel: &Panel, token: &str) -> Vec<Self> {
        let newest = ClientLifecycleMode::Discover {
            preferred_versions: vec![ProtocolVersion::V_2026_07_28],
        };
        let mut agents = Vec::new();
        for lifecycle in [ClientLifecycleMode::Initialize, newest] {
            agents.push(Self::over_http(panel, token, lifecycle.clone()).await);
            agents.push(Self::over_stdio(panel, token, lifecycle).await);
        }
        agents
    }

    /// The items of a result, or the text of an error.
    pub async fn content(
        &self,
        tool: &'static str,
        arguments: Value,
    ) -> Result<Vec<ContentBlock>, String> {
        let call = CallToolRequestParams::new(tool).with_arguments(object(arguments));
        let result = self.0.call_tool(call).await.map_err(|cause| cause.to_string())?;
        assert_eq!(result.structured_content, None);
        match result.is_error {
            Some(true) => Err(text(&result.content[0])),
            _ => Ok(result.content),
        }
    }

    /// The JSON that a tool gives.
    pub async fn call(&self, tool: &'static str, arguments: Value) -> Value {
        serde_json::from_str(&text(&self.content(tool, arguments).await.unwrap()[0])).unwrap()
    }

    pub async fn refusal(&self, tool: &'static str, arguments: Value) -> String {
        self.content(tool, arguments).await.unwrap_err()
    }

    /// The result and the note, or the text of the error.
    pub async fn get_blocks(&self, arguments: Value) -> Result<[String; 2], String> {
        let [result, note] = &self.content("get_blocks", arguments).await?[..] else { panic!() };
        Ok([result, note].map(text))
    }
}

pub fn text(item: &ContentBlock) -> String {
    item.as_text().unwrap().text.clone()
}
