//! Fetches from Mojang's servers, which the panel only does once an admin has agreed to it.

use futures_util::StreamExt;
use futures_util::future::BoxFuture;
use futures_util::stream::BoxStream;
use model::{ErrorCode, Result};

/// The parts of a response's body, as they arrive.
pub type Download = BoxStream<'static, Result<Vec<u8>>>;

/// A client for Mojang's servers. It refuses any other address, since most come from a response.
pub trait Mojang: Send + Sync {
    /// Begins to fetch `url`.
    fn get<'a>(&'a self, url: &'a str) -> BoxFuture<'a, Result<Download>>;
}

impl dyn Mojang {
    /// The whole of a body of at most `limit` bytes.
    pub(crate) async fn get_whole(&self, url: &str, limit: usize) -> Result<Vec<u8>> {
        let (mut parts, mut body) = (self.get(url).await?, Vec::new());
        while let Some(part) = parts.next().await {
            body.extend(part?);
            if body.len() > limit {
                return Err(ErrorCode::UnexpectedReply.because(format!(
                    "Mojang's answer is longer than the {limit} bytes expected."
                )));
            }
        }
        Ok(body)
    }
}
