//! The flags. Unlike the panel's, they have no variables, which would be a real panel's settings.

use std::ffi::OsString;
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::path::{self, PathBuf};

use anyhow::{Result, bail};
use clap::Parser;

/// Not the panel's 3000, which a real panel may need, and where its computers and agents call.
const DEFAULT_PORT: u16 = 3030;

/// The panel's flags that would lead to a real server or to its data.
const REFUSED_FLAGS: [&str; 2] = ["--server-dir", "--data-dir"];

/// Runs Blockdeck beside a simulated Minecraft server, in a temporary folder.
#[derive(Parser)]
#[command(version, bin_name = "scripts/run --demo")]
pub struct Options {
    /// Where the panel listens [default: 127.0.0.1:3030, or a free port if that is taken]
    #[arg(long, value_name = "ADDR")]
    bind: Option<String>,

    /// Open the dashboard in a browser
    #[arg(long)]
    pub open: bool,

    /// Your own Minecraft client's jar, to take item icons from
    #[arg(long, value_name = "FILE")]
    client_jar: Option<PathBuf>,

    /// The panel's address behind a reverse proxy
    #[arg(long, value_name = "URL")]
    public_url: Option<String>,

    /// The system user for the terminals [default: your own, or nobody in place of root]
    #[arg(long, value_name = "NAME")]
    session_user: Option<String>,

    /// Run lynx even where the system cannot hide local files from it
    #[arg(long)]
    unconfined_browser: bool,
}

impl Options {
    pub fn read() -> Result<Self> {
        for argument in std::env::args_os() {
            let argument = argument.to_string_lossy();
            let flag = argument.split_once('=').map_or(&*argument, |(flag, _)| flag);
            if REFUSED_FLAGS.contains(&flag) {
                bail!(
                    "The demo has a server and a data folder of its own, so it takes no {flag}. \
                     Leave out either that or --demo."
                );
            }
        }
        Ok(Self::parse())
    }

    /// The flags to pass on. The panel checks their values.
    pub fn panel_arguments(&self) -> Result<Vec<OsString>> {
        let bind = self.bind.clone().unwrap_or_else(|| default_address().to_string());
        // The panel runs in another folder.
        let client_jar = self.client_jar.as_ref().map(path::absolute).transpose()?;
        let flags: [(&str, Option<OsString>); 4] = [
            ("--bind", Some(bind.into())),
            ("--client-jar", client_jar.map(Into::into)),
            ("--public-url", self.public_url.as_ref().map(Into::into)),
            ("--session-user", self.session_user.as_ref().map(Into::into)),
        ];
        let given = flags.into_iter().filter_map(|(flag, value)| Some([flag.into(), value?]));
        let switch = self.unconfined_browser.then(|| "--unconfined-browser".into());
        Ok(given.flatten().chain(switch).collect())
    }
}

fn default_address() -> SocketAddr {
    let is_free = TcpListener::bind((Ipv4Addr::LOCALHOST, DEFAULT_PORT)).is_ok();
    (Ipv4Addr::LOCALHOST, if is_free { DEFAULT_PORT } else { 0 }).into()
}
