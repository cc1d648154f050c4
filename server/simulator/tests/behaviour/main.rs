//! What the simulator does, seen through its public API. Most tests tick the game themselves.

#![allow(clippy::unwrap_used, reason = "in a test's helpers too, a panic is the report")]

mod chunks;
mod conditions;
mod data;
mod machines;
mod modes;
mod placement;
mod players;
mod server;
mod syntax;

use blockdeck_simulator::{Config, Debris, Firing, Game, Mode, Pos};
use tempfile::TempDir;

/// A game with a floor of stone at y = 0, in which only the chunk at the origin is loaded.
struct World {
    game: Game,
    config: Config,
    dir: TempDir,
}

impl World {
    fn new() -> Self {
        Self::of(Mode::Vanilla)
    }

    fn of(mode: Mode) -> Self {
        let dir = tempfile::tempdir().unwrap();
        let mut config = Config { mode, ..Config::new(dir.path(), "secret") };
        (config.settings.view_distance, config.settings.border_chunks) = (None, 0);
        let mut game = Game::open(&config).unwrap();
        game.overworld().kept_loaded.insert((0, 0));
        Self { game, config, dir }
    }

    /// A world after `commands`, with `; ` between them, each of which has to change something.
    #[track_caller]
    fn after(commands: &str) -> Self {
        let mut world = Self::new();
        world.build(commands);
        world
    }

    #[track_caller]
    fn build(&mut self, commands: &str) {
        for command in commands.split("; ") {
            let reply = self.run(command);
            let changes = ["Changed", "Successfully", "Modified", "Marked", "Unmarked"];
            assert!(changes.iter().any(|it| reply.starts_with(it)), "{command}: {reply}");
        }
    }

    fn run(&mut self, command: &str) -> String {
        self.game.run(command)
    }

    fn ticks(&mut self, count: u32) {
        (0..count).for_each(|_| self.game.tick());
    }

    fn name(&mut self, pos: Pos) -> &'static str {
        self.game.overworld().block(pos).name()
    }

    fn get(&mut self, pos: Pos, property: &str) -> &'static str {
        self.game.overworld().block(pos).get(property).unwrap()
    }

    /// What `data get block` prints for a position and a path.
    #[track_caller]
    fn data(&mut self, arguments: &str) -> String {
        let reply = self.run(&format!("data get block {arguments}"));
        reply.split_once(" block data: ").expect(&reply).1.to_owned()
    }

    fn dropped(&mut self) -> Vec<Debris> {
        self.game.overworld().dropped.iter().map(|it| it.what.clone()).collect()
    }

    fn fired(&mut self) -> Vec<(i64, Firing)> {
        self.game.overworld().fired.iter().map(|it| (it.tick, it.what)).collect()
    }

    /// The block that the region files have at `pos`, as another server would load it.
    fn saved(&self, pos: Pos) -> String {
        Game::open(&self.config).unwrap().overworld().block(pos).to_string()
    }

    fn read(&self, file: &str) -> String {
        std::fs::read_to_string(self.dir.path().join(file)).unwrap()
    }
}
