//! The HTTP client with which the panel sends alerts.

use std::error::Error;
use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use panel::{WebhookRequest, WebhookResponse, Webhooks};
use reqwest::header::CONTENT_TYPE;

use crate::http_client;

const TIMEOUT: Duration = Duration::from_secs(10);

/// Discord refuses some requests that do not name their sender.
const USER_AGENT: &str = concat!("Blockdeck/", env!("CARGO_PKG_VERSION"));

/// Alerts are rare, so no connection or certificate store is kept between them.
pub struct WebhookClient;

impl Webhooks for WebhookClient {
    fn post(&self, request: WebhookRequest) -> BoxFuture<'_, Result<WebhookResponse, String>> {
        post(request).boxed()
    }
}

async fn post(
    WebhookRequest { url, content_type, body }: WebhookRequest,
) -> Result<WebhookResponse, String> {
    let builder =
        http_client::builder(url.scheme() == "https").user_agent(USER_AGENT).timeout(TIMEOUT);
    // Building it reads the system's certificates.
    let client = panel::blocking(|| builder.build()).await.map_err(|error| error.message)?;
    let request =
        client.map_err(root_cause)?.post(url).header(CONTENT_TYPE, content_type).body(body);
    let mut response = request.send().await.map_err(root_cause)?;
    let headers = response
        .headers()
        .iter()
        .filter_map(|(name, value)| Some((name.to_string(), value.to_str().ok()?.to_owned())));
    let (status, headers) = (response.status().as_u16(), headers.collect());
    // The status says whether the message was taken, so a body that breaks off changes nothing.
    let body = response.chunk().await.ok().flatten().unwrap_or_default().into();
    Ok(WebhookResponse { status, headers, body })
}

/// The innermost error, which is the one that says what happened.
fn root_cause(error: reqwest::Error) -> String {
    // For some services the host is the secret, and an error about a certificate names it.
    let host = error.url().and_then(|url| url.domain()).map(str::to_owned);
    let error = error.without_url();
    let causes = std::iter::successors(Some(&error as &dyn Error), |&error| error.source());
    let cause = causes.last().map(ToString::to_string).unwrap_or_default();
    host.map(|host| cause.replace(&host, "…")).unwrap_or(cause)
}
