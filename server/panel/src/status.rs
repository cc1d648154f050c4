use std::fs::File;

use model::{ErrorCode, Permission, Result, Status};

use crate::Action;
use crate::action::Permit;

/// Asks what the panel is attached to. Sends nothing to the game.
pub struct GetStatus;

impl Action for GetStatus {
    type Output = Status;

    fn permission(&self) -> Permission {
        Permission::View
    }

    async fn perform(self, Permit { panel, .. }: Permit<'_>) -> Result<Status> {
        let log = panel.game.dir().and_then(|dir| {
            let log = dir.log_file();
            File::open(&log).map(|_| log.clone()).map_err(|cause| {
                ErrorCode::NoServer.because(format!(
                    "Cannot read {}: {cause}. The console follows it as soon as it can.",
                    log.display()
                ))
            })
        });
        let tmux = panel.terminals.as_ref().map(|terminals| terminals.tmux());
        Ok(Status {
            version: env!("CARGO_PKG_VERSION").to_owned(),
            minecraft: panel.game.rcon.status().await,
            game_version: panel.game.version().await,
            world: panel.game.world_dir().into(),
            log: log.into(),
            terminals: tmux.map_err(Clone::clone).and_then(|tmux| tmux.socket()).into(),
            session_user: tmux.ok().map(|tmux| tmux.user_name().to_owned()),
            shells_are_admin: tmux.is_ok_and(|tmux| tmux.shares_panel_user()),
        })
    }
}
