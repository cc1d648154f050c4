use std::net::IpAddr;

use model::{Error, ErrorCode, Result, quoted};

use crate::ServerDir;
use crate::properties::Properties;

const DEFAULT_HOST: &str = "127.0.0.1";
const DEFAULT_PORT: u16 = 25575;

/// RCON settings that win over `server.properties`.
#[derive(Clone, Default)]
pub struct RconOverrides {
    /// `RCON_HOST`.
    pub host: Option<String>,
    /// `RCON_PORT`.
    pub port: Option<u16>,
    /// `RCON_PASSWORD`.
    pub password: Option<String>,
}

impl RconOverrides {
    /// The address that these settings lead to by themselves, if they are enough to log in.
    pub fn address(&self) -> Option<String> {
        Target::merge(None, self).ok().map(|target| target.address())
    }
}

/// Where RCON should be, and how to log in.
pub(super) struct Target {
    pub host: String,
    pub port: u16,
    pub password: String,
    /// The file says that RCON is off, and only an override makes it worth a try.
    pub switched_off: bool,
}

impl Target {
    /// Blocks, since it reads `server.properties`.
    pub fn find(dir: Option<&ServerDir>, overrides: &RconOverrides) -> Result<Self> {
        let properties = dir.map(ServerDir::properties).transpose()?.flatten();
        if properties.is_none() && overrides.password.is_none() {
            return Err(ErrorCode::NoServer.because(match dir {
                Some(dir) => format!(
                    "There is no {}. Point --server-dir at the folder that the server runs in, \
                     or start the server once so that it writes the file.",
                    dir.properties_file().display()
                ),
                None => "No Minecraft server is set up. Start Blockdeck with --server-dir and \
                         the server's folder, or set RCON_PASSWORD (and RCON_HOST, RCON_PORT)."
                    .to_owned(),
            }));
        }
        Self::merge(properties, overrides)
    }

    fn merge(properties: Option<Properties>, overrides: &RconOverrides) -> Result<Self> {
        let switched_off = properties.as_ref().is_some_and(|file| !file.is_true("enable-rcon"));
        let file = properties.unwrap_or_default();
        let file_password = file.exact("rcon.password").filter(|_| !switched_off);
        let password = overrides.password.as_deref().or(file_password).ok_or_else(disabled)?;

        let listens_on = file.trimmed("rcon.ip").or(file.trimmed("server-ip"));
        let listens_on =
            listens_on.filter(|ip| !ip.parse().is_ok_and(|ip: IpAddr| ip.is_unspecified()));
        let host = overrides.host.as_deref().or(listens_on).unwrap_or(DEFAULT_HOST);

        let port = match (overrides.port, file.trimmed("rcon.port")) {
            (Some(port), _) => port,
            (None, None) => DEFAULT_PORT,
            (None, Some(port)) => port.parse().map_err(|_| {
                ErrorCode::BadServerProperties.because(format!(
                    "rcon.port in server.properties is {}, which is not a port. The usual one \
                     is {DEFAULT_PORT}.",
                    quoted(port)
                ))
            })?,
        };
        Ok(Self { host: host.to_owned(), port, password: password.to_owned(), switched_off })
    }

    pub fn address(&self) -> String {
        let Self { host, port, .. } = self;
        if host.contains(':') { format!("[{host}]:{port}") } else { format!("{host}:{port}") }
    }
}

pub(super) fn disabled() -> Error {
    ErrorCode::RconDisabled.because(
        "RCON is switched off. In server.properties, set enable-rcon=true and give rcon.password \
         a value, then restart the Minecraft server.",
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    fn merge(file: &str, overrides: RconOverrides) -> Result<(String, String), ErrorCode> {
        Target::merge(Some(Properties::parse(file.as_bytes())), &overrides)
            .map(|target| (target.address(), target.password))
            .map_err(|error| error.code)
    }

    const ON: &str = "enable-rcon=true\nrcon.password=pw\n";

    #[test]
    fn the_address_follows_the_file() {
        for (lines, address) in [
            ("server-ip=", "127.0.0.1:25575"),
            ("server-ip=0.0.0.0\nrcon.port=7 ", "127.0.0.1:7"),
            ("server-ip=::1", "[::1]:25575"),
            ("server-ip=127.0.0.2\nrcon.ip=127.0.0.3", "127.0.0.3:25575"),
        ] {
            let target = merge(&format!("{ON}{lines}"), RconOverrides::default());
            assert_eq!(target, Ok((address.into(), "pw".into())));
        }
    }

    #[test]
    fn overrides_win_even_over_a_bad_value() {
        let overrides =
            RconOverrides { host: Some("mc".into()), port: Some(1), password: Some("env".into()) };
        assert_eq!(merge("rcon.port=x", overrides), Ok(("mc:1".into(), "env".into())));
    }

    #[test]
    fn an_empty_password_switches_rcon_off() {
        for file in ["enable-rcon=true\nrcon.password=", "enable-rcon=false\nrcon.password=pw"] {
            assert_eq!(merge(file, RconOverrides::default()), Err(ErrorCode::RconDisabled));
        }
    }
}
