//! The HTTP client with which the panel reaches Mojang.

use std::sync::OnceLock;
use std::time::Duration;

use futures_util::future::BoxFuture;
use futures_util::{FutureExt, StreamExt, stream};
use model::{Error, ErrorCode, Result, quoted};
use panel::{Download, Mojang};
use reqwest::{Client, Response};
use url::Url;

const DOMAINS: [&str; 2] = [".mojang.com", ".minecraft.net"];

/// For connecting, and for each part of a body.
const TIMEOUT: Duration = Duration::from_secs(20);

pub struct MojangClient {
    /// Stands in for all of Mojang's hosts.
    mirror: Option<Url>,
    /// Made on first use, since it loads the system's certificates.
    client: OnceLock<Result<Client>>,
}

impl MojangClient {
    pub fn new(mirror: Option<Url>) -> Self {
        Self { mirror, client: OnceLock::new() }
    }

    fn address(&self, text: &str) -> Result<Url> {
        let is_mojangs = |url: &Url| {
            url.domain().is_some_and(|host| DOMAINS.iter().any(|domain| host.ends_with(domain)))
        };
        let is_mirrors =
            |url: &Url| self.mirror.as_ref().is_some_and(|it| it.origin() == url.origin());
        let url = Url::parse(text).ok().filter(|url| is_mojangs(url) || is_mirrors(url));
        let url = url.ok_or_else(|| unreachable(format!("{} is not Mojang's", quoted(text))))?;
        // The address of a skin comes with `http`, but works with `https`.
        let secure = || Url::parse(&format!("https://{}", url.host_str().unwrap_or_default()));
        let mut address = self.mirror.clone().map_or_else(secure, Ok).map_err(unreachable)?;
        address.set_path(url.path());
        Ok(address)
    }

    async fn send(&self, url: &str) -> Result<Response> {
        let client = self.client.get_or_init(|| {
            let builder =
                crate::http_client::builder(true).connect_timeout(TIMEOUT).read_timeout(TIMEOUT);
            builder.build().map_err(unreachable)
        });
        let response = client.clone()?.get(self.address(url)?).send().await;
        response.and_then(Response::error_for_status).map_err(unreachable)
    }
}

impl Mojang for MojangClient {
    fn get<'a>(&'a self, url: &'a str) -> BoxFuture<'a, Result<Download>> {
        let next_part = async |mut response: Response| {
            let part = response.chunk().await.map_err(unreachable)?;
            Ok(part.map(|bytes| (bytes.to_vec(), response)))
        };
        async move { Ok(stream::try_unfold(self.send(url).await?, next_part).boxed()) }.boxed()
    }
}

fn unreachable(cause: impl std::fmt::Display) -> Error {
    ErrorCode::UnexpectedReply.because(format!(
        "Cannot download from Mojang: {cause}. Check that this machine reaches the internet."
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_mojangs_hosts_are_reached_and_only_over_tls() {
        let client = MojangClient::new(None);
        let skin = client.address("http://textures.minecraft.net:81/texture/1").unwrap();
        assert_eq!(skin.as_str(), "https://textures.minecraft.net/texture/1");
        for other in ["https://mojang.com.example/", "https://notmojang.com/", "file:///etc/passwd"]
        {
            assert!(client.address(other).is_err(), "{other}");
        }
    }
}
