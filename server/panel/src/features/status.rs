//! What the panel is attached to, and what is wrong with that.

mod doctor;
mod events;

use std::sync::Arc;

use model::{AdoptWorld, ForgetWorld, GetStatus, HeldWorld, Result, Status};

pub use self::events::{EventReader, FollowEvents};
use crate::core::call::Call;
use crate::core::events::Events;
use crate::core::registry::Handlers;
use crate::features::terminals::Terminals;
use crate::game::GameServer;

pub struct StatusFeature {
    game: Arc<GameServer>,
    events: Events,
    terminals: Arc<Terminals>,
    is_simulated: bool,
}

impl StatusFeature {
    pub fn new(
        game: Arc<GameServer>,
        events: Events,
        terminals: Arc<Terminals>,
        is_simulated: bool,
    ) -> Self {
        Self { game, events, terminals, is_simulated }
    }

    pub fn register(handlers: &mut Handlers<'_, Self>) {
        handlers.add(Self::status);
        handlers.add(Self::adopt_world);
        handlers.add(Self::forget_world);
        doctor::register(handlers);
        events::register(handlers);
    }

    async fn status(&self, _: &Call, _: GetStatus) -> Result<Status> {
        let (files, socket, held_worlds) =
            tokio::join!(self.game.files(), self.terminals.socket(), self.game.worlds.held());
        let user = self.terminals.session_user();
        Ok(Status {
            version: env!("CARGO_PKG_VERSION").to_owned(),
            simulated: self.is_simulated,
            minecraft: self.game.link(),
            game_version: files.version,
            world: files.world_dir.into(),
            log: files.log.into(),
            terminals: socket.into(),
            shells_are_admin: user.as_ref().is_some_and(|user| user.is_panel_user),
            session_user: user.map(|user| user.name),
            warnings: self.events.warnings(),
            held_worlds: held_worlds?,
        })
    }

    async fn adopt_world(&self, _: &Call, AdoptWorld { id }: AdoptWorld) -> Result<HeldWorld> {
        self.game.worlds.adopt(id).await
    }

    async fn forget_world(&self, _: &Call, ForgetWorld { id }: ForgetWorld) -> Result<HeldWorld> {
        self.game.worlds.forget(id).await
    }
}
