//! `blockdeck mcp --arena`: one controller, which keeps its lease alive for as long as it runs.
//!
//! It remembers nothing but its secret. The panel knows what that controls, so a lost answer or a
//! restart leaves nothing here to put right.

use std::sync::Arc;
use std::time::Duration;

use model::action::{Action, route_path};
use model::arena::{CallArenaTool, Heartbeat, LeaseState};
use model::{Error, ErrorBody, ErrorCode, Result};
use reqwest::Method;
use rmcp::ErrorData;
use rmcp::model::{CallToolRequestParams, CallToolResponse};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use tokio::sync::{Mutex, Notify};
use tokio::time::{Instant, timeout_at};

use super::{harness, json_text, tool_list};
use crate::mcp::link::PanelLink;
use crate::mcp::server::{Context, Server, ToolHandler};

const REQUEST_DEADLINE: Duration = Duration::from_secs(20);
const HEARTBEAT_DEADLINE: Duration = Duration::from_secs(8);
const HEARTBEAT_INTERVAL: Duration = Duration::from_secs(10);
const APPROVAL_POLL_INTERVAL: Duration = Duration::from_secs(2);

pub async fn run() -> anyhow::Result<()> {
    let link = PanelLink::from_environment()?;
    let (secret, in_order, may_have_run) = (random_id(), Mutex::new(()), Notify::new());
    let adapter = Arc::new(Adapter { link, secret, in_order, may_have_run });
    tokio::spawn(adapter.clone().keep_lease());
    Server { list: &tool_list::OVER_STDIO, handler: adapter }.over_stdio().await
}

fn random_id() -> String {
    format!("{:032x}", rand::random::<u128>())
}

struct Adapter {
    link: PanelLink,
    secret: String,
    /// Clients send the calls of one reply at once, and moves only make sense in their order.
    in_order: Mutex<()>,
    /// Notified after each call that can win a lease, or ask for one.
    may_have_run: Notify,
}

impl ToolHandler for Arc<Adapter> {
    async fn call(
        &self,
        request: CallToolRequestParams,
        context: Context,
    ) -> Result<CallToolResponse, ErrorData> {
        let (tool, mut arguments) =
            (request.name.into_owned(), request.arguments.unwrap_or_default());
        let operation_id = arguments.entry("operation_id").or_insert(Value::Null);
        if operation_id.is_null() || *operation_id == "" {
            *operation_id = random_id().into();
        }
        let advice = match tool.as_str() {
            "observe" | "resume" => "Call again.".to_owned(),
            _ => format!("It may have taken effect. Call again with operation_id {operation_id}."),
        };
        let (harness, controller) = (harness::over_stdio(&context), Some(self.secret.clone()));
        let call = CallArenaTool { tool, arguments, harness, controller };

        let deadline = Instant::now() + REQUEST_DEADLINE;
        let Ok(_in_order) = timeout_at(deadline, self.in_order.lock()).await else {
            let late = "Nothing was done, since an earlier call got no answer in time. Call again.";
            return Ok(json_text(Err(ErrorCode::Busy.because(late))));
        };
        let mut result = self.post(&call, deadline).await;
        if matches!(result, Err(Failure::NoAnswer)) && Instant::now() < deadline {
            // Whatever stops the second try, the first may have arrived.
            result = self.post(&call, deadline).await.map_err(|it| match it {
                Failure::Unreachable => Failure::NoAnswer,
                other => other,
            });
        }
        if matches!(call.tool.as_str(), "start" | "resume") {
            self.may_have_run.notify_one();
        }
        Ok(json_text(result.map_err(|failure| failure.explain(&self.link.origin, &advice))))
    }
}

/// Why a request gave no result. It keeps nothing of the request, which holds credentials.
enum Failure {
    Refused(Error),
    Unreachable,
    NoAnswer,
}

impl Failure {
    fn explain(self, origin: &str, advice: &str) -> Error {
        match self {
            Self::Refused(Error { code: code @ ErrorCode::Unauthorized, message, .. }) => {
                code.because(format!("The panel at {origin} refused BLOCKDECK_TOKEN: {message}"))
            }
            Self::Refused(error) => error,
            Self::Unreachable => ErrorCode::Busy.because(format!(
                "The Blockdeck panel is not running at {origin}. Start it, or correct \
                 BLOCKDECK_URL, and call again."
            )),
            Self::NoAnswer => ErrorCode::OutcomeUnknown
                .because(format!("The panel at {origin} did not answer the call. {advice}")),
        }
    }
}

impl Adapter {
    async fn post<A>(&self, action: &A, deadline: Instant) -> Result<A::Output, Failure>
    where
        A: Action<Output: DeserializeOwned> + Serialize,
    {
        let exchange = async {
            let response = self
                .link
                .request(Method::POST, &route_path::<A, 0>([]))
                .json(action)
                .send()
                .await?;
            Ok::<_, reqwest::Error>(match response.status().is_success() {
                true => Ok(response.json().await?),
                false => Err(Failure::Refused(response.json::<ErrorBody>().await?.error)),
            })
        };
        match timeout_at(deadline, exchange).await {
            Ok(Ok(answer)) => answer,
            Ok(Err(error)) if error.is_connect() => Err(Failure::Unreachable),
            Ok(Err(_)) | Err(_) => Err(Failure::NoAnswer),
        }
    }

    /// Beats while there is a lease to renew or an approval to wait for. Being one loop, it never
    /// has two beats under way.
    async fn keep_lease(self: Arc<Self>) {
        let beat = Heartbeat { controller: self.secret.clone() };
        loop {
            self.may_have_run.notified().await;
            let mut interval = APPROVAL_POLL_INTERVAL;
            loop {
                let began = Instant::now();
                match self.post(&beat, began + HEARTBEAT_DEADLINE).await {
                    Ok(LeaseState::Attached) => interval = HEARTBEAT_INTERVAL,
                    Ok(LeaseState::PendingApproval) => interval = APPROVAL_POLL_INTERVAL,
                    Ok(LeaseState::Detached) => break,
                    Err(Failure::Refused(error)) if is_final(&error) => break,
                    // The lease outlasts two missed beats.
                    Err(_) => {}
                }
                _ = timeout_at(began + interval, self.may_have_run.notified()).await;
            }
        }
    }
}

fn is_final(error: &Error) -> bool {
    !matches!(error.code, ErrorCode::Busy | ErrorCode::Internal)
}
