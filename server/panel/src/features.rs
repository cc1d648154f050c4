//! One module for each feature. A feature owns its state and its SQL, and is handed what it needs.
//!
//! Where one feature uses another, that goes one way. `scripts/check-arrows` has the list.

pub mod accounts;
pub mod agents;
pub mod alerts;
pub mod arena;
pub mod backups;
pub mod blueprints;
pub mod building;
pub mod computers;
pub mod console;
pub mod edits;
pub mod faces;
pub mod history;
pub mod items;
pub mod map;
pub mod metrics;
pub mod players;
pub mod schedules;
pub mod search;
pub mod self_test;
pub mod sign_in;
pub mod status;
pub mod terminals;
pub mod tokens;
pub mod watch;
pub mod world;

use std::sync::{Arc, LazyLock};

use model::Result;
use sqlx_sqlite::SqlitePool;
use tokio::sync::Notify;
use tokio_util::sync::CancellationToken;

use self::accounts::Accounts;
use self::agents::Agents;
use self::alerts::{Alerts, Watcher};
use self::arena::Arena;
use self::backups::Backups;
use self::blueprints::Blueprints;
use self::building::Building;
use self::computers::Computers;
use self::console::ConsoleFeature;
use self::edits::Edits;
use self::faces::Faces;
use self::history::History;
use self::items::Items;
use self::map::Map;
use self::metrics::Metrics;
use self::players::Players;
use self::schedules::Schedules;
use self::search::Searches;
use self::self_test::SelfTest;
use self::sign_in::SignIn;
use self::status::StatusFeature;
use self::terminals::Terminals;
use self::tokens::Tokens;
use self::watch::Watches;
use self::world::WorldReader;
use crate::Settings;
use crate::core::audit::AuditLog;
use crate::core::call::CallSettings;
use crate::core::events::Events;
use crate::core::jobs::Jobs;
use crate::core::registry::{AnyFeature, Registry};
use crate::core::runner::Runner;
use crate::core::supervisor::Supervisor;
use crate::game::GameServer;

/// Clients list the tools in this order.
pub static REGISTRY: LazyLock<Registry> = LazyLock::new(|| {
    Registry::default()
        .feature(WorldReader::register)
        .feature(Watches::register)
        .feature(Building::register)
        .feature(Edits::register)
        .feature(Blueprints::register)
        .feature(Searches::register)
        .feature(Backups::register)
        .feature(Items::register)
        .feature(Agents::register)
        .feature(Accounts::register)
        .feature(Alerts::register)
        .feature(Arena::register)
        .feature(AuditLog::register)
        .feature(Computers::register)
        .feature(ConsoleFeature::register)
        .feature(Faces::register)
        .feature(History::register)
        .feature(Jobs::register)
        .feature(Map::register)
        .feature(Metrics::register)
        .feature(Players::register)
        .feature(Schedules::register)
        .feature(SelfTest::register)
        .feature(StatusFeature::register)
        .feature(Terminals::register)
        .feature(Tokens::register)
});

/// The features of one panel. Those that are named here are also used outside an action.
pub struct Features {
    pub accounts: Arc<Accounts>,
    pub alerts: Arc<Alerts>,
    pub backups: Arc<Backups>,
    pub edits: Arc<Edits>,
    pub sign_in: Arc<SignIn>,
    pub terminals: Arc<Terminals>,
    pub world: Arc<WorldReader>,
    arena: Arc<Arena>,
    audit: Arc<AuditLog>,
    history: Arc<History>,
    map: Arc<Map>,
    players: Arc<Players>,
    schedules: Arc<Schedules>,
    tokens: Arc<Tokens>,
    watcher: Arc<Watcher>,
    all: Vec<AnyFeature>,
}

impl Features {
    pub async fn new(
        settings: &Settings,
        db: &SqlitePool,
        events: &Events,
        game: &Arc<GameServer>,
    ) -> Result<Self> {
        let (audit, jobs) =
            (Arc::new(AuditLog::new(db.clone())), Jobs::new(db.clone(), events.clone()));
        let rights_changed = Arc::new(Notify::new());
        let accounts = Arc::new(Accounts::new(db.clone(), rights_changed.clone()));
        let tokens = Arc::new(Tokens::new(db.clone()));
        let items = Arc::new(Items::new(game.clone(), jobs.clone(), settings));
        let world = Arc::new(WorldReader::new(game.clone()));
        let edits = Arc::new(Edits::new(db.clone(), game.clone(), world.clone(), items.clone()));
        let watches = Watches::new(game.clone(), world.clone(), edits.clone(), items.clone());
        let players =
            Arc::new(Players::new(db.clone(), game.clone(), items.clone(), audit.clone()));
        let console = Arc::new(ConsoleFeature::new(game.clone(), items.clone(), players.clone()));
        let history = Arc::new(History::new(db.clone(), game.clone()));
        let terminals = Arc::new(Terminals::new(settings, tokens.clone()).await?);
        let status = StatusFeature::new(
            game.clone(),
            events.clone(),
            terminals.clone(),
            settings.is_simulated,
        );
        let computers = Arc::new(Computers::new(
            db.clone(),
            game.clone(),
            world.probes.clone(),
            tokens.clone(),
            rights_changed.clone(),
            settings.game_url.clone(),
        ));
        let sign_in = Arc::new(SignIn::new(
            accounts.clone(),
            tokens.clone(),
            computers.clone(),
            rights_changed,
        ));
        let agents = Agents {
            db: db.clone(),
            game: game.clone(),
            audit: audit.clone(),
            console: console.clone(),
            edits: edits.clone(),
            probes: world.probes.clone(),
            tokens: tokens.clone(),
            is_simulated: settings.is_simulated,
            message_limits: Default::default(),
        };
        let blueprints =
            Arc::new(Blueprints { db: db.clone(), game: game.clone(), world: world.clone() });
        let building = Building {
            game: game.clone(),
            world: world.clone(),
            edits: edits.clone(),
            blueprints: blueprints.clone(),
        };
        let arena = Arc::new(Arena::new(
            db.clone(),
            edits.clone(),
            jobs.clone(),
            events.clone(),
            settings.public_url.clone(),
        ));

        let map = Arc::new(Map::new(
            settings,
            game.clone(),
            events.clone(),
            world.clone(),
            items.clone(),
            players.clone(),
        ));
        let searches = Searches::new(game.clone(), jobs.clone(), players.clone());
        let backups = Arc::new(Backups::new(
            settings,
            db.clone(),
            game.clone(),
            jobs.clone(),
            edits.clone(),
            items.clone(),
            players.clone(),
        ));

        let schedules = Arc::new(Schedules {
            db: db.clone(),
            events: events.clone(),
            game: game.clone(),
            accounts: accounts.clone(),
            backups: backups.clone(),
            players: players.clone(),
            timer: Default::default(),
        });
        let alerts = Arc::new(Alerts::new(settings, db.clone(), events.clone()).await?);
        let watcher = Arc::new(Watcher {
            game: game.clone(),
            jobs: jobs.clone(),
            history: history.clone(),
            schedules: schedules.clone(),
            data_dir: settings.data_dir.clone(),
            memory: Default::default(),
        });
        let metrics = Metrics {
            game: game.clone(),
            jobs: jobs.clone(),
            backups: backups.clone(),
            history: history.clone(),
        };

        let all: Vec<AnyFeature> = vec![
            alerts.clone(),
            Arc::new(metrics),
            schedules.clone(),
            accounts.clone(),
            Arc::new(agents),
            // Its handlers take `&Arc<Self>`, since its transactions outlive their calls.
            Arc::new(arena.clone()),
            audit.clone(),
            Arc::new(backups.clone()),
            blueprints,
            Arc::new(building),
            computers,
            console,
            edits.clone(),
            Arc::new(Faces::new(db.clone(), settings.mojang.clone())),
            history.clone(),
            items,
            Arc::new(jobs),
            map.clone(),
            players.clone(),
            Arc::new(searches),
            Arc::new(SelfTest { game: game.clone(), world: world.clone(), edits: edits.clone() }),
            Arc::new(status),
            terminals.clone(),
            tokens.clone(),
            Arc::new(watches),
            world.clone(),
        ];
        Ok(Self {
            accounts,
            edits,
            sign_in,
            terminals,
            world,
            arena,
            audit,
            backups,
            history,
            map,
            players,
            alerts,
            schedules,
            tokens,
            watcher,
            all,
        })
    }

    pub fn runner(
        &self,
        settings: &Settings,
        events: Events,
        stopping: CancellationToken,
    ) -> Runner {
        let calls = CallSettings {
            callers: self.sign_in.clone(),
            stopping,
            max_tool_output: settings.max_tool_output,
        };
        Runner::new(&REGISTRY, self.all.clone(), self.audit.clone(), events, calls)
    }

    /// Starts the features' background loops.
    pub fn start(&self, runner: &Runner, loops: &Supervisor) {
        self.alerts.start(&self.watcher, runner, loops);
        self.arena.start(loops);
        self.backups.start(runner, loops);
        self.history.start(loops);
        self.map.start(loops);
        self.players.start(runner, loops);
        self.schedules.start(runner, loops);
        self.tokens.start(loops);
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn no_two_actions_share_a_name() {
        let mut names = HashSet::new();
        let repeated: Vec<_> = REGISTRY
            .entries()
            .iter()
            .map(|it| it.name)
            .filter(|name| !names.insert(*name))
            .collect();
        assert_eq!(repeated, [""; 0]);
    }
}
