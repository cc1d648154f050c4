use std::net::{IpAddr, Ipv4Addr, SocketAddr};

use app::pages::GameAddress;
use axum::http::uri::Authority;
use url::Url;

/// The addresses at which the panel can be reached.
pub struct Addresses {
    pub bound: SocketAddr,
    pub bridge: Option<SocketAddr>,
    pub public_url: Option<Url>,
    pub game_url: Option<Url>,
}

fn origin_of(url: &Url) -> String {
    url.origin().ascii_serialization()
}

/// Where this machine reaches a listener.
fn reachable(listener: SocketAddr) -> SocketAddr {
    match listener.ip().is_unspecified() {
        true => SocketAddr::new(Ipv4Addr::LOCALHOST.into(), listener.port()),
        false => listener,
    }
}

impl Addresses {
    /// For programs on this machine.
    pub fn local_url(&self) -> String {
        format!("http://{}", reachable(self.bound))
    }

    /// For people and agents, wherever they are.
    pub fn outside_url(&self) -> String {
        self.public_url.as_ref().map_or_else(|| self.local_url(), origin_of)
    }

    /// For in-game computers.
    pub fn game(&self) -> GameAddress {
        let listener = reachable(self.bridge.unwrap_or(self.bound));
        match &self.game_url {
            Some(url) => GameAddress {
                url: origin_of(url),
                host: url.host_str().unwrap_or_default().trim_matches(['[', ']']).to_owned(),
                port: url.port_or_known_default().unwrap_or_default(),
            },
            None => GameAddress {
                url: format!("http://{listener}"),
                host: listener.ip().to_string(),
                port: listener.port(),
            },
        }
    }

    /// The address for a computer that has reached the panel as `host`, and so can do that again.
    pub fn url_for_computer(&self, host: Option<&Authority>) -> String {
        let public =
            self.public_url.as_ref().filter(|url| url.host_str() == host.map(Authority::host));
        match (self.game_url.as_ref().or(public), host) {
            (Some(url), _) => origin_of(url),
            (None, Some(host)) => format!("http://{host}"),
            (None, None) => self.game().url,
        }
    }

    /// A web page can point a name of its own at 127.0.0.1, so only the admin's names are served.
    pub fn allows_host(&self, host: &Authority) -> bool {
        let name = host.host();
        let named =
            [&self.public_url, &self.game_url].into_iter().flatten().filter_map(Url::host_str);
        name.trim_matches(['[', ']']).parse::<IpAddr>().is_ok()
            || named.chain(["localhost"]).any(|allowed| allowed.eq_ignore_ascii_case(name))
    }

    /// Whether `origin` is that of the panel's own pages. The port counts.
    pub fn allows_origin(&self, origin: &str, host: Option<&Authority>) -> bool {
        self.public_url.as_ref().is_some_and(|url| origin_of(url) == origin)
            || host.is_some_and(|host| origin.strip_prefix("http://") == Some(host.as_str()))
    }

    /// The panel's own origins, each with its port.
    pub fn own_origins(&self) -> Vec<String> {
        let public = self.public_url.as_ref().and_then(|url| {
            Some(format!("{}://{}:{}", url.scheme(), url.host_str()?, url.port_or_known_default()?))
        });
        let by_name = format!("http://localhost:{}", self.bound.port());
        [self.local_url(), by_name].into_iter().chain(public).collect()
    }
}
