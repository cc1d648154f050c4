//! Posts to the addresses that an admin has given for alerts.

use futures_util::future::BoxFuture;
use url::Url;

/// One message, as its service takes it.
pub struct WebhookRequest {
    /// Where it goes. This is a secret.
    pub url: Url,
    /// The type of the body.
    pub content_type: &'static str,
    /// The body.
    pub body: String,
}

/// What a service has answered.
#[derive(Default)]
pub struct WebhookResponse {
    /// The HTTP status.
    pub status: u16,
    /// The headers, with their names in lower case.
    pub headers: Vec<(String, String)>,
    /// The start of the body.
    pub body: Vec<u8>,
}

/// An HTTP client. It follows no redirect, and gives up after some seconds.
pub trait Webhooks: Send + Sync {
    /// Posts `request`. The error says why no answer came, and never holds the address.
    fn post(&self, request: WebhookRequest) -> BoxFuture<'_, Result<WebhookResponse, String>>;
}
