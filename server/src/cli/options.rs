use std::fs;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use app::pages::GameAddress;
use clap::Args;
use clap::builder::BoolishValueParser;
use panel::{ServerDir, Settings};
use url::Url;

use crate::mojang::MojangClient;
use crate::web::Addresses;
use crate::webhooks::WebhookClient;

const DEFAULT_BIND: &str = "127.0.0.1:3000";

/// Holds the game's address for the panel, as of its last start.
const GAME_URL_FILE: &str = "game-url";

/// The flags. Each goes before or after the command.
#[derive(Args)]
#[command(next_help_heading = "The panel's settings")]
pub struct Options {
    /// The Minecraft server's folder [default: this one, if it has server.properties]
    #[arg(long, global = true, env = "BLOCKDECK_SERVER_DIR", value_name = "DIR")]
    server_dir: Option<PathBuf>,

    /// The main world's folder, where the server's settings do not lead to it
    #[arg(long, global = true, env = "BLOCKDECK_WORLD_DIR", value_name = "DIR")]
    world_dir: Option<PathBuf>,

    /// Your own Minecraft client's jar, to take item icons from
    #[arg(long, global = true, env = "BLOCKDECK_CLIENT_JAR", value_name = "FILE")]
    client_jar: Option<PathBuf>,

    /// A mirror of Mojang's servers, for the icons and skins that an admin turns on
    #[arg(long, global = true, env = "BLOCKDECK_MOJANG_URL", value_name = "URL", value_parser = origin)]
    mojang_url: Option<Url>,

    /// Where the panel listens
    #[arg(long, global = true, env = "BLOCKDECK_BIND", value_name = "ADDR")]
    #[arg(default_value = DEFAULT_BIND, value_parser = socket_address)]
    pub bind: SocketAddr,

    /// Where the database is kept [default: on Linux, ~/.local/share/blockdeck]
    #[arg(long, global = true, env = "BLOCKDECK_DATA_DIR", value_name = "DIR")]
    data_dir: Option<PathBuf>,

    /// Where the world's backups are kept [default: backups, in the data folder]
    #[arg(long, global = true, env = "BLOCKDECK_BACKUP_DIR", value_name = "DIR")]
    backup_dir: Option<PathBuf>,

    /// The panel's address behind a reverse proxy
    #[arg(long, global = true, env = "BLOCKDECK_PUBLIC_URL", value_name = "URL", value_parser = origin)]
    public_url: Option<Url>,

    /// The panel's address as the Minecraft process sees it, where that differs (Docker)
    #[arg(long, global = true, env = "BLOCKDECK_GAME_URL", value_name = "URL", value_parser = origin)]
    game_url: Option<Url>,

    /// A second listener, with only the routes that in-game computers need
    #[arg(long, global = true, env = "BLOCKDECK_BRIDGE_BIND", value_name = "ADDR")]
    #[arg(value_parser = socket_address)]
    pub bridge_bind: Option<SocketAddr>,

    /// The system user for the terminals [default: the panel's own, or nobody in place of root]
    #[arg(long, global = true, env = "BLOCKDECK_SESSION_USER", value_name = "NAME")]
    session_user: Option<String>,

    /// Run lynx even where the system cannot hide local files from it
    #[arg(long, global = true, env = "BLOCKDECK_UNCONFINED_BROWSER")]
    #[arg(value_parser = BoolishValueParser::new())]
    unconfined_browser: bool,

    /// An MCP tool refuses to give a longer result than this
    #[arg(long, global = true, env = "BLOCKDECK_MAX_TOOL_OUTPUT", value_name = "CHARS")]
    #[arg(default_value_t = 40_000)]
    pub max_tool_output: usize,

    /// For the demo: say that the server is simulated, and stop when standard input closes
    #[arg(long, hide = true)]
    pub simulated: bool,
}

impl Options {
    pub fn data_dir(&self) -> Result<PathBuf> {
        let default = || Some(directories::BaseDirs::new()?.data_dir().join("blockdeck"));
        let data_dir = self.data_dir.clone().or_else(default);
        let data_dir =
            data_dir.context("There is no home folder to keep data in. Give --data-dir.")?;
        Ok(std::path::absolute(data_dir)?)
    }

    /// A command as someone has to type it to reach this data folder.
    pub fn command_line(&self, command: &str) -> String {
        match self.data_dir.as_ref().and(self.data_dir().ok()) {
            Some(dir) => format!("`blockdeck {command} --data-dir {dir:?}`"),
            None => format!("`blockdeck {command}`"),
        }
    }

    /// Settings that attach to nothing but the data folder.
    pub fn data_only(&self) -> Result<Settings> {
        let backup_dir = self.backup_dir.as_ref().map(std::path::absolute).transpose()?;
        Ok(Settings { data_dir: self.data_dir()?, backup_dir, ..Settings::default() })
    }

    pub fn settings(&self) -> Result<Settings> {
        Ok(Settings {
            server_dir: self.server_dir()?,
            is_simulated: self.simulated,
            client_jar: self.client_jar.clone(),
            mojang: Some(Arc::new(MojangClient::new(self.mojang_url.clone()))),
            webhooks: Some(Arc::new(WebhookClient)),
            rcon: crate::environment::rcon_overrides()?,
            session_user: self.session_user.clone(),
            unconfined_browser: self.unconfined_browser,
            max_tool_output: self.max_tool_output,
            ..self.data_only()?
        })
    }

    pub fn server_dir(&self) -> Result<Option<ServerDir>> {
        let Some(world) = &self.world_dir else { return self.named_server_dir() };
        ensure!(
            world.is_dir(),
            "--world-dir {} is not a folder. Give the one that holds level.dat.",
            world.display()
        );
        let world = std::path::absolute(world)?;
        let around_world = || ServerDir::new(world.parent().unwrap_or(&world).to_owned());
        Ok(Some(self.named_server_dir()?.unwrap_or_else(around_world).with_world(Some(world))))
    }

    fn named_server_dir(&self) -> Result<Option<ServerDir>> {
        let Some(dir) = &self.server_dir else {
            return Ok(std::env::current_dir().ok().and_then(ServerDir::detect));
        };
        ensure!(
            dir.is_dir(),
            "--server-dir {} is not a folder. Give the one that holds server.properties.",
            dir.display()
        );
        Ok(Some(ServerDir::new(std::path::absolute(dir)?)))
    }

    /// Notes the address for later commands, which are seldom given the panel's flags again.
    pub fn remember_game_address(&self, address: &GameAddress) -> Result<()> {
        Ok(fs::write(self.data_dir()?.join(GAME_URL_FILE), &address.url)?)
    }

    /// The address that the flags give, or without any, the one that the panel last served.
    pub fn game_address(&self) -> Result<GameAddress> {
        let mut addresses = self.addresses(self.bind, self.bridge_bind);
        if self.game_url.is_none()
            && self.bridge_bind.is_none()
            && self.bind.to_string() == DEFAULT_BIND
        {
            let remembered = fs::read_to_string(self.data_dir()?.join(GAME_URL_FILE));
            addresses.game_url = remembered.ok().and_then(|url| origin(&url).ok());
        }
        Ok(addresses.game())
    }

    /// The panel's addresses, given where it really listens.
    pub fn addresses(&self, bound: SocketAddr, bridge: Option<SocketAddr>) -> Addresses {
        Addresses {
            bound,
            bridge,
            public_url: self.public_url.clone(),
            game_url: self.game_url.clone(),
        }
    }
}

fn socket_address(text: &str) -> Result<SocketAddr> {
    let text = text.replacen("localhost:", "127.0.0.1:", 1);
    text.parse().context("give an IP address and a port, such as 127.0.0.1:3000")
}

fn origin(text: &str) -> Result<Url> {
    let is_origin = |url: &Url| {
        matches!(url.scheme(), "http" | "https")
            && url.as_str() == url.origin().ascii_serialization() + "/"
    };
    let url = Url::parse(text).ok().filter(is_origin);
    url.context("give a scheme and a host with no path, such as https://panel.example.org")
}
