//! Checks each outside part, and names the fix for what is wrong.

use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::time::Duration;

use minecraft::http_rules::{self, Verdict};
use minecraft::{Command, ServerDir};
use model::{Diagnose, DimensionId, Finding, GameVersion, Health, Result};
use terminal::browser;
use tokio::time::timeout;
use world::Dimension;

use super::StatusFeature;
use crate::core::call::Call;
use crate::core::error::blocking;
use crate::core::registry::Handlers;
use crate::features::terminals::SessionUser;

/// A game that takes longer than this to say its tick needs looking into.
const ANSWER_TIMEOUT: Duration = Duration::from_secs(5);

fn finding(part: &'static str, found: Result<String>) -> Finding {
    match found {
        Ok(text) => Finding { part, health: Health::Good, text },
        Err(problem) => Finding { part, health: Health::Broken, text: problem.message },
    }
}

fn shown(path: &Path) -> String {
    path.display().to_string()
}

pub(super) fn register(handlers: &mut Handlers<'_, StatusFeature>) {
    handlers.add(StatusFeature::diagnose);
}

impl StatusFeature {
    async fn diagnose(&self, _: &Call, request: Diagnose) -> Result<Vec<Finding>> {
        let Diagnose { game_host, game_port, unconfined_browser } = request;
        let (files, dir, user) =
            (self.game.files().await, self.game.dir().ok().cloned(), self.terminals.session_user());
        let (rcon, tmux) = (self.check_link().await, self.terminals.tmux_version().await);
        let dialect = if rcon.is_ok() { self.game.dialect().await.ok() } else { None };
        let held = self.game.worlds.held().await?;
        blocking(move || {
            let world = files.world_dir.and_then(|dir| {
                Dimension::find(&dir, &DimensionId::overworld())?.check_readable()?;
                Ok(shown(&dir))
            });
            let mut findings = vec![
                finding("RCON", rcon),
                finding("World", world),
                finding("Log", files.log.map(|log| shown(&log))),
                finding("tmux", tmux),
                finding("lynx", browser::check(unconfined_browser).map(|lynx| shown(&lynx))),
            ];
            findings.extend(dialect.map(|it| finding("Server", Ok(it.to_string()))));
            findings.extend(files.version.as_ref().and_then(old_version));
            findings.extend(held.iter().map(|world| Finding {
                part: "Held",
                health: Health::Note,
                text: world.explanation(),
            }));
            findings.extend(dir.as_ref().and_then(rcon_broadcast));
            findings.extend(user.map(|user| shell_reach(&user, dir.as_ref())));
            findings.extend(dir.and_then(|dir| http_rule(&dir, &game_host, game_port)));
            findings
        })
        .await
    }

    /// A login proves little, since a game that hangs still accepts one.
    async fn check_link(&self) -> Result<String> {
        self.game.wait_for_link().await;
        self.game.require_link()?;
        match timeout(ANSWER_TIMEOUT, self.game.query(Command::query_game_time())).await {
            Ok(answer) => answer.map(drop)?,
            Err(_) => self.game.require_link()?,
        }
        Ok(self.game.link().address.unwrap_or_default())
    }
}

fn old_version(version: &GameVersion) -> Option<Finding> {
    let text = format!(
        "The world is from Minecraft {}. Blocks and items need 1.18 or later, and the list of who \
         is online needs 1.13.",
        version.name
    );
    let finding = Finding { part: "Version", health: Health::Note, text };
    (version.data_version < GameVersion::OLDEST).then_some(finding)
}

/// The RCON finding already says if the file cannot be read.
fn rcon_broadcast(dir: &ServerDir) -> Option<Finding> {
    let text = "Operators see each command of the panel in their chat, and an edit can be thousands. \
        In server.properties, set broadcast-rcon-to-ops=false, and restart the game.";
    let finding = Finding { part: "Broadcast", health: Health::Note, text: text.to_owned() };
    dir.broadcasts_rcon().ok()??.then_some(finding)
}

/// What a player who may type in a `dev` terminal gets.
fn shell_reach(user: &SessionUser, dir: Option<&ServerDir>) -> Finding {
    let properties = dir.map(ServerDir::properties_file);
    let is_open = |file: &std::path::PathBuf| {
        file.metadata().is_ok_and(|it| it.permissions().mode() & 0o004 != 0)
    };
    let reach = match properties.filter(is_open) {
        _ if user.is_panel_user => {
            " That is the panel's own user, so it amounts to admin rights. To prevent that, start \
             the panel as root with --session-user."
                .to_owned()
        }
        Some(file) => {
            format!(" It may be able to read the RCON password. Run: chmod 600 {}", shown(&file))
        }
        None => String::new(),
    };
    let user = &user.name;
    let text = format!(
        "Typing in one dev terminal is a shell as the user {user}, and reaches all ten.{reach}"
    );
    Finding { part: "Shells", health: Health::Note, text }
}

fn http_rule(dir: &ServerDir, host: &str, port: u16) -> Option<Finding> {
    let rule = format!("\n[[http.rules]]\nhost = {host:?}\nport = {port}\naction = \"allow\"");
    let found = |health, text| Some(Finding { part: "CC:Tweaked", health, text });
    let Some((file, verdict)) = http_rules::check(dir.path(), &dir.world_dir().ok()?, host, port)
    else {
        let text = "There is no computercraft-server.toml. For in-game terminals, install \
                        CC:Tweaked and start the server once.";
        return found(Health::Note, text.to_owned());
    };
    let file = shown(&file);
    let fix = match verdict {
        Verdict::Allowed => return found(Health::Good, format!("{file} allows {host}:{port}")),
        Verdict::WideOpen => {
            let text = format!(
                "{file} lets every player's computer reach every port on {host}. Deny $private, \
                     and put only this above that rule:{rule}"
            );
            return found(Health::Note, text);
        }
        Verdict::Missing => {
            format!("No rule allows the panel. In {file}, put this above the $private rule:{rule}")
        }
        Verdict::Misplaced => {
            format!(
                "The rule for {host} in {file} is below one that denies it. Move it above the $private rule."
            )
        }
        Verdict::InIgnoredFile(other) => {
            format!(
                "The rule is in {}, but the mod reads {file}. Put it there, above the $private rule.",
                shown(&other)
            )
        }
        Verdict::SwitchedOff => {
            format!("In {file}, set enabled and websocket_enabled to true under [http].")
        }
        Verdict::Unreadable(cause) => {
            format!("Cannot read {file}. Correct this: {}", cause.trim_end())
        }
    };
    found(Health::Broken, fix)
}
