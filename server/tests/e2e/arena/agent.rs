//! A real MCP client that plays.

use std::sync::Mutex;

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use rmcp::RoleClient;
use rmcp::model::{CallToolRequestParams, ClientConfig, Implementation, ProtocolVersion, object};
use rmcp::service::{ClientLifecycleMode, ClientServiceExt, RunningService};
use rmcp::transport::streamable_http_client::StreamableHttpClientTransportConfig;
use rmcp::transport::{StreamableHttpClientTransport, TokioChildProcess};
use serde_json::{Value, json};

use crate::support::http;
use crate::support::panel::Panel;

pub const HARNESS: &str = "Test harness ✓";

pub struct Agent {
    pub client: RunningService<RoleClient, ClientConfig>,
    adapter: Option<Pid>,
    /// The last that it was given, which it passes to every call.
    pub lease: Mutex<Value>,
}

/// Which revision of MCP a client speaks.
#[derive(Clone, Copy)]
pub enum Revision {
    WithHandshake,
    Newest,
}

impl Revision {
    fn lifecycle(self) -> ClientLifecycleMode {
        match self {
            Self::WithHandshake => ClientLifecycleMode::Initialize,
            Self::Newest => ClientLifecycleMode::Discover {
                preferred_versions: vec![ProtocolVersion::V_2026_07_28],
            },
        }
    }
}

fn identity() -> ClientConfig {
    ClientConfig::new(Default::default(), Implementation::new(HARNESS, "1"))
}

impl Agent {
    pub async fn over_http(panel: &Panel, token: &str, revision: Revision) -> Self {
        let config =
            StreamableHttpClientTransportConfig::with_uri(format!("{}/mcp/arena", panel.url));
        let transport =
            StreamableHttpClientTransport::with_client(http::client(), config.auth_header(token));
        let client =
            identity().serve_with_lifecycle(transport, revision.lifecycle()).await.unwrap();
        Self { client, adapter: None, lease: Mutex::default() }
    }

    pub async fn over_stdio(panel: &Panel, token: &str, revision: Revision) -> Self {
        let mut command = panel.launch.command();
        command
            .args(["mcp", "--arena"])
            .env("BLOCKDECK_URL", &panel.url)
            .env("BLOCKDECK_TOKEN", token);
        let transport = TokioChildProcess::new(command).unwrap();
        let adapter = transport.id().map(|id| Pid::from_raw(id as i32));
        let client =
            identity().serve_with_lifecycle(transport, revision.lifecycle()).await.unwrap();
        Self { client, adapter, lease: Mutex::default() }
    }

    pub async fn http(panel: &Panel, token: &str) -> Self {
        Self::over_http(panel, token, Revision::Newest).await
    }

    pub async fn stdio(panel: &Panel, token: &str) -> Self {
        Self::over_stdio(panel, token, Revision::WithHandshake).await
    }

    pub fn kill_adapter(self) {
        kill(self.adapter.unwrap(), Signal::SIGKILL).unwrap();
    }

    /// The result, or the message of the error.
    pub async fn try_call(
        &self,
        tool: &'static str,
        mut arguments: Value,
    ) -> Result<Value, String> {
        arguments["lease"] = self.lease.lock().unwrap().clone();
        let call = CallToolRequestParams::new(tool).with_arguments(object(arguments));
        let result = self.client.call_tool(call).await.unwrap();
        let [text] = &result.content[..] else { panic!("{result:?}") };
        let body: Value = serde_json::from_str(&text.as_text().unwrap().text).unwrap();
        if result.is_error == Some(true) {
            return Err(body["error"]["message"].as_str().unwrap().to_owned());
        }
        if body["lease"].is_string() {
            *self.lease.lock().unwrap() = body["lease"].clone();
        }
        Ok(body)
    }

    pub async fn call(&self, tool: &'static str, arguments: Value) -> Value {
        self.try_call(tool, arguments).await.unwrap()
    }

    pub async fn refusal(&self, tool: &'static str, arguments: Value) -> String {
        self.try_call(tool, arguments).await.unwrap_err()
    }

    pub async fn start(&self, model_name: &str) -> Value {
        self.call("start", json!({ "model_name": model_name })).await
    }

    pub async fn resume(&self, run: &str) -> Value {
        self.call("resume", json!({ "run_id": run })).await
    }

    pub async fn play(&self, actions: impl serde::Serialize) -> Value {
        self.call("action_sequence", json!({ "actions": actions })).await
    }
}
