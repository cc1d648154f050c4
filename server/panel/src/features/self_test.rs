//! `doctor --try`: tries each kind of command that the panel relies on, in an empty spot.

mod trials;

use std::sync::Arc;

use model::action::{Action, Audit};
use model::{BlockBox, BlockPos, Finding, Health, Permission, Result};

use self::trials::{SIDE, Trials};
use crate::core::call::Call;
use crate::core::registry::Handlers;
use crate::features::edits::Edits;
use crate::features::world::WorldReader;
use crate::game::GameServer;

/// Builds a few blocks in the overworld, reads them in every way, and removes them again.
pub struct TrySpot {
    /// The lowest north-west corner of a cube of air.
    pub corner: BlockPos,
}

/// What works on this server.
pub struct SelfTestReport {
    /// One for each feature that was tried.
    pub findings: Vec<Finding>,
    /// Each command and its reply. It names no password, address, folder or player.
    pub transcript: String,
}

impl Action for TrySpot {
    type Output = SelfTestReport;
    const NAME: &str = "doctor.try";
    const PERMISSION: Permission = Permission::Administer;

    fn audit(&self) -> Audit {
        Audit::Change(self.corner.to_string())
    }
}

pub struct SelfTest {
    pub game: Arc<GameServer>,
    pub world: Arc<WorldReader>,
    pub edits: Arc<Edits>,
}

impl SelfTest {
    pub fn register(handlers: &mut Handlers<'_, Self>) {
        handlers.add(Self::try_spot);
    }

    async fn try_spot(&self, call: &Call, TrySpot { corner }: TrySpot) -> Result<SelfTestReport> {
        let game = &self.game;
        let dialect = game.dialect().await?;
        game.begin_transcript();
        let version = game
            .version()
            .await
            .map_or("unknown".into(), |it| format!("{} ({})", it.name, it.data_version));
        game.add_to_transcript(format_args!(
            "Blockdeck {}, Minecraft {version}. {dialect}",
            env!("CARGO_PKG_VERSION")
        ));

        let area = BlockBox::between(corner, corner.plus([SIDE - 1; 3]));
        let findings = Trials::new(self, call, area).run().await;
        let transcript = game.end_transcript();
        Ok(SelfTestReport { findings: findings?, transcript })
    }

    /// Turns the result of one trial into a finding. `otherwise` is what a failure means.
    fn finding(&self, part: &'static str, otherwise: Health, result: Result<String>) -> Finding {
        let (health, text) =
            result.map_or_else(|why| (otherwise, why.message), |text| (Health::Good, text));
        self.game.add_to_transcript(format_args!("== {part}: {health:?}\n"));
        Finding { part, health, text }
    }
}
