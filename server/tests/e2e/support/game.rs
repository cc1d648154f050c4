//! The simulated Minecraft server, in a temporary folder.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use parking_lot::MutexGuard;
use simulator::{ChunkPos, Config, Debris, Delivery, Mode, Pos, Reply, Server};
use tempfile::TempDir;

use super::real_data;

pub const PASSWORD: &str = "s3cret:é=";
pub const ALEX_UUID: &str = "1fe4561d-90c3-4590-a846-b82bd11d0383";
const PLAYER_POS: [f64; 3] = [10.5, 1.0, 3.25];

/// Alex is online. Players load no chunks, so only those are loaded that a test asks for. The log
/// has only what a test writes to it.
///
/// Besides the real commands there are `repeat N TEXT`, which replies with that; `wait`, which
/// replies once released; and `crash`, which drops the link without a reply.
pub struct Game {
    // Declared before the folder, so that it stops before that is deleted.
    pub server: Server,
    dir: TempDir,
    pub port: u16,
}

impl Game {
    /// A game whose world has no chunks.
    pub async fn start() -> Self {
        Self::start_in(Mode::Vanilla).await
    }

    pub async fn start_in(mode: Mode) -> Self {
        Self::open(mode, &[])
    }

    /// A game with a floor of stone at y = 0, from x = 0 to 47 and z = 0 to 15. Only the chunk at the
    /// origin is loaded.
    pub async fn on_flat_world() -> Self {
        Self::on_flat_world_in(Mode::Vanilla).await
    }

    pub async fn on_flat_world_in(mode: Mode) -> Self {
        let game = Self::open(mode, &[]);
        {
            let mut state = game.state();
            (0..3).for_each(|x| state.overworld().generate((x, 0)));
            state.overworld().generated = 0;
            state.flush().unwrap();
        }
        game.keep_loaded([(0, 0)]);
        game
    }

    /// A game on a copy of the real showcase world. Only the chunk at the origin is loaded.
    pub async fn on_real_world() -> Self {
        let game = Self::open(Mode::Vanilla, &["chunker/world"]);
        game.keep_loaded([(0, 0)]);
        game
    }

    /// A game on a copy of the real survival world, at its last moment. No chunk is loaded.
    pub async fn on_survival_world() -> Self {
        Self::open(Mode::Vanilla, &["survival/1", "survival/2", "survival/3", "survival/4"])
    }

    /// Starts on the given folders of real data, each copied over the one before.
    fn open(mode: Mode, worlds: &[&str]) -> Self {
        let dir = tempfile::tempdir().unwrap();
        for world in worlds {
            copy_world(&real_data(world), &dir.path().join("world"));
        }
        let mut config = Config { mode, ..Config::new(dir.path(), PASSWORD) };
        config.settings.view_distance = None;
        config.settings.border_chunks = 0;
        config.settings.writes_log = false;
        let server = Server::start(config).unwrap();

        let game = Self { port: server.port(), server, dir };
        game.state().faults.intercept = Some(run_test_command);
        game.state().register_player("Alex", ALEX_UUID.parse().unwrap());
        game.join("Alex");
        game.set_properties("");
        game.log("Done (1.234s)! For help, type \"help\"");
        game
    }

    /// Locks the game. No tick or command runs until the guard is dropped.
    pub fn state(&self) -> MutexGuard<'_, simulator::Game> {
        self.server.game()
    }

    /// Keeps these chunks of the overworld loaded and ticking from now on.
    pub fn keep_loaded(&self, chunks: impl IntoIterator<Item = ChunkPos>) {
        self.state().overworld().kept_loaded.extend(chunks);
    }

    /// The name of the block at `pos`, such as `lever`.
    pub fn block(&self, pos: Pos) -> String {
        self.state().overworld().block(pos).name().to_owned()
    }

    /// The whole state at `pos`, such as `minecraft:lever[face=wall,facing=north,powered=false]`.
    pub fn block_state(&self, pos: Pos) -> String {
        self.state().overworld().block(pos).to_string()
    }

    /// Sets a block behind the panel's back, and lets its neighbours react.
    pub fn set(&self, pos: Pos, block: &str) {
        self.state().overworld().set(pos, block).unwrap();
    }

    pub fn set_without_updates(&self, pos: Pos, block: &str) {
        self.state().overworld().set_without_updates(pos, block).unwrap();
    }

    /// A field of the block entity at `pos`.
    pub fn data(&self, pos: Pos, key: &str) -> Option<fastnbt::Value> {
        self.state().overworld().data(pos)?.get(key).cloned()
    }

    pub fn set_data(&self, pos: Pos, key: &str, value: fastnbt::Value) {
        self.state().overworld().data_mut(pos).unwrap().insert(key.into(), value);
    }

    /// What has dropped or spilled in the overworld.
    pub fn dropped(&self) -> Vec<Debris> {
        self.state().overworld().dropped.iter().map(|it| it.what.clone()).collect()
    }

    pub fn flushes(&self) -> usize {
        self.state().stats.flushes
    }

    pub fn join(&self, name: &str) {
        self.state().join(name, PLAYER_POS);
    }

    /// Lets players join and leave until these are online besides Alex.
    pub fn set_others_online(&self, names: &[impl AsRef<str>]) {
        let mut state = self.state();
        let online: Vec<_> = state.players().iter().map(|it| it.name.clone()).collect();
        let stays = |name: &str| name == "Alex" || names.iter().any(|it| it.as_ref() == name);
        online.iter().filter(|name| !stays(name)).for_each(|name| state.leave(name));
        names.iter().for_each(|name| state.join(name.as_ref(), PLAYER_POS));
    }

    pub fn dir(&self) -> &Path {
        self.dir.path()
    }

    pub fn ban_list(&self) -> PathBuf {
        self.dir().join("banned-players.json")
    }

    /// Stalls the main thread, or lets it go on. RCON has threads of its own, so logins still work,
    /// and commands wait and then run late.
    pub fn set_hung(&self, is_hung: bool) {
        self.server.set_hung(is_hung);
    }

    /// Writes `server.properties` as the game does, with `changes` after the right values.
    pub fn set_properties(&self, changes: &str) {
        let password = PASSWORD.replace(':', "\\:").replace('=', "\\=");
        let text = format!(
            "#Minecraft server properties\nenable-rcon=true\nlevel-name=world\n\
             rcon.password={password}\nrcon.port={}\nserver-ip=\n{changes}\n",
            self.port
        );
        fs::write(self.dir().join("server.properties"), text).unwrap();
    }

    /// Logs a crash with its stack trace, and then 30,000 lines.
    pub fn crash_amid_spam(&self) {
        let crash = "[12:34:56] [Server thread/ERROR]: Encountered an unexpected exception\n\
            java.lang.OutOfMemoryError\n\tat a.Tick.run";
        let spam: Vec<_> =
            (0..30_000).map(|n| format!("[12:34:56] [Server thread/WARN]: spam {n}")).collect();
        self.log(&format!("Running\n{crash}\n{}", spam.join("\n")));
    }

    pub fn log(&self, text: &str) {
        let file =
            File::options().create(true).append(true).open(self.dir().join("logs/latest.log"));
        writeln!(file.unwrap(), "[12:34:56] [Server thread/INFO]: {text}").unwrap();
    }

    /// The commands that have run, but for the panel's own queries.
    pub fn commands(&self) -> Vec<String> {
        let is_query = |command: &&String| {
            let command = command.strip_prefix("minecraft:").unwrap_or(command);
            ["list", "help", "execute run minecraft:list"].iter().any(|it| command.starts_with(it))
                || command.starts_with("execute")
                    && [" if ", " unless "].iter().any(|it| command.contains(it))
                || command.contains("data get ")
                || command.contains(" query")
        };
        self.state().commands.iter().filter(|command| !is_query(command)).cloned().collect()
    }

    /// How many commands have run, but for the polls of who is online.
    pub fn command_count(&self) -> usize {
        self.state().commands.iter().filter(|it| !it.contains("list")).count()
    }

    /// Waits until the panel has been through a whole round of looking at who is online.
    pub async fn is_polled(&self) {
        let polls =
            async || self.state().commands.iter().filter(|it| it.ends_with("list uuids")).count();
        let before = polls().await;
        super::eventually(polls, |polls| *polls >= before + 3).await;
    }

    /// Lets one `wait` command finish.
    pub fn release(&self) {
        self.server.release();
    }

    pub async fn stop(&mut self) {
        self.server.close_rcon();
    }

    pub async fn resume(&mut self) {
        self.server.open_rcon().unwrap();
    }
}

fn run_test_command(command: &str) -> Option<Reply> {
    let (text, delivery) = match command.split(' ').collect::<Vec<_>>()[..] {
        ["repeat", count, text] => (text.repeat(count.parse().ok()?), Delivery::Sent),
        ["wait"] => ("Waited".into(), Delivery::Held),
        ["crash"] => (String::new(), Delivery::Lost),
        _ => return None,
    };
    Some(Reply { text, delivery })
}

/// Copies the blocks and the entities, but no players.
fn copy_world(from: &Path, to: &Path) {
    for folder in ["", "region", "entities"] {
        fs::create_dir_all(to.join(folder)).unwrap();
        let entries = fs::read_dir(from.join(folder)).into_iter().flatten().map(Result::unwrap);
        for file in entries.filter(|it| it.path().is_file()) {
            // Unlike a copy, this does not keep a file read-only.
            fs::write(to.join(folder).join(file.file_name()), fs::read(file.path()).unwrap())
                .unwrap();
        }
    }
}
