//! Checks each outside part, and names the fix for what is wrong.

use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use minecraft::http_rules::{self, Verdict};
use model::{Finding, Health, Permission, ResourceId, Result};
use terminal::browser;
use world::Dimension;

use crate::action::Permit;
use crate::{Action, GetStatus, Panel};

/// Asks for a check of everything. Sends the game nothing but a login.
pub struct Diagnose {
    /// The panel's host, as the game reaches it.
    pub game_host: String,
    /// Its port.
    pub game_port: u16,
    /// Whether lynx may run where the system cannot hide local files from it.
    pub unconfined_browser: bool,
}

fn finding(part: &'static str, found: Result<String>) -> Finding {
    match found {
        Ok(text) => Finding { part, health: Health::Good, text },
        Err(problem) => Finding { part, health: Health::Broken, text: problem.message },
    }
}

fn shown(path: &Path) -> String {
    path.display().to_string()
}

impl Action for Diagnose {
    type Output = Vec<Finding>;

    fn permission(&self) -> Permission {
        Permission::Administer
    }

    async fn perform(self, permit @ Permit { panel, .. }: Permit<'_>) -> Result<Self::Output> {
        let status = GetStatus.perform(permit).await?;
        let link = status.minecraft;
        let world = panel.game.world_dir().and_then(|dir| {
            Dimension::find(&dir, &ResourceId::overworld())?.check_readable()?;
            Ok(shown(&dir))
        });
        let tmux = async { panel.terminals.clone()?.tmux().version().await }.await;
        let mut findings = vec![
            finding("RCON", link.problem.map_or(Ok(link.address.unwrap_or_default()), Err)),
            finding("World", world),
            finding("Log", status.log.problem.map_or(Ok(status.log.path.unwrap_or_default()), Err)),
            finding("tmux", tmux),
            finding("lynx", browser::check(self.unconfined_browser).map(|lynx| shown(&lynx))),
        ];
        findings.extend(shell_reach(panel));
        findings.extend(self.http_rule(panel));
        Ok(findings)
    }
}

/// What a player who may type in a `dev` terminal gets.
fn shell_reach(panel: &Panel) -> Option<Finding> {
    let tmux = panel.terminals.as_ref().ok()?.tmux();
    let properties = panel.game.dir().ok().map(|dir| dir.properties_file());
    let is_open = |file: &std::path::PathBuf| {
        file.metadata().is_ok_and(|it| it.permissions().mode() & 0o004 != 0)
    };
    let reach = match properties.filter(is_open) {
        _ if tmux.shares_panel_user() => {
            " That is the panel's own user, so it amounts to admin rights. To prevent that, start \
             the panel as root with --session-user."
                .to_owned()
        }
        Some(file) => {
            format!(" It may be able to read the RCON password. Run: chmod 600 {}", shown(&file))
        }
        None => String::new(),
    };
    let user = tmux.user_name();
    let text = format!(
        "Typing in one dev terminal is a shell as the user {user}, and reaches all ten.{reach}"
    );
    Some(Finding { part: "Shells", health: Health::Note, text })
}

impl Diagnose {
    fn http_rule(&self, panel: &Panel) -> Option<Finding> {
        let Self { game_host: host, game_port: port, .. } = self;
        let dir = panel.game.dir().ok()?;
        let rule = format!("\n[[http.rules]]\nhost = {host:?}\nport = {port}\naction = \"allow\"");
        let found = |health, text| Some(Finding { part: "CC:Tweaked", health, text });
        let Some((file, verdict)) =
            http_rules::check(dir.path(), &dir.world_dir().ok()?, host, *port)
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
            Verdict::Missing => format!(
                "No rule allows the panel. In {file}, put this above the $private rule:{rule}"
            ),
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
}
