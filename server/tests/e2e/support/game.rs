//! A stand-in for a Minecraft 1.21.1 server: its folder, and an RCON port as strict as the game's.

mod bans;
mod level;
mod snbt;
mod world;

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};
use std::time::Duration;

use parking_lot::Mutex;
use tempfile::TempDir;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{Semaphore, watch};
use tokio::task::{JoinHandle, JoinSet};

use self::bans::Bans;
use self::level::{Level, Pos};
use self::world::World;

/// Shorter than the game's, so that tests are quick.
const TICK: Duration = Duration::from_millis(20);

pub const PASSWORD: &str = "s3cret:é=";
pub const ALEX_UUID: &str = "1fe4561d-90c3-4590-a846-b82bd11d0383";

/// Alex is online. Besides the real commands there are `repeat N TEXT`, which replies with that;
/// `wait`, which replies once released; and `crash`, which drops the link without a reply.
pub struct Game {
    dir: TempDir,
    pub port: u16,
    pub shared: Arc<Shared>,
    listener: JoinHandle<()>,
}

pub struct Shared {
    pub state: Mutex<State>,
    released: Semaphore,
    is_hung: watch::Sender<bool>,
    /// What computers have asked of the main thread, which runs at the start of each tick.
    pub tasks: Mutex<Option<Box<dyn Fn() + Send>>>,
}

#[derive(Default)]
pub struct State {
    /// Every command that has run, in order.
    pub commands: Vec<String>,
    pub connections: usize,
    /// How long each read of the socket is put off, as by a pause of the JVM.
    pub read_delay: Duration,
    /// What a flush writes.
    pub on_flush: Option<Box<dyn FnMut() + Send>>,
    pub disk_is_full: bool,
    /// Who is online besides Alex.
    pub others_online: Vec<String>,
    pub is_paper: bool,
    /// The link drops after running a command that starts so.
    pub crashes_on: Option<&'static str>,
    /// The reply to a command that holds this waits for a release.
    pub waits_on: Option<&'static str>,
    pub has_list_plugin: bool,
    pub world: World,
    /// A command that starts so is refused and not run, as by a plugin.
    pub refuses: Option<&'static str>,
    pub bans: Bans,
}

impl Game {
    pub async fn start() -> Self {
        let socket = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let shared = Arc::new(Shared {
            state: Mutex::default(),
            released: Semaphore::new(0),
            is_hung: watch::Sender::new(false),
            tasks: Mutex::default(),
        });
        tokio::spawn(keep_time(Arc::downgrade(&shared)));
        let port = socket.local_addr().unwrap().port();
        let listener = tokio::spawn(accept(socket, shared.clone()));
        let game = Self { dir: tempfile::tempdir().unwrap(), port, shared, listener };
        fs::create_dir(game.dir().join("logs")).unwrap();
        game.state().bans.file = game.ban_list();
        game.set_properties("");
        game.log("Done (1.234s)! For help, type \"help\"");
        game
    }

    /// A game with a floor of stone at y = 0, from x = 0 to 47 and z = 0 to 15. Only the chunk at the
    /// origin is loaded.
    pub async fn on_flat_world() -> Self {
        let game = Self::start().await;
        let mut level = Level::open(game.dir().join("world/region"));
        (0..3).for_each(|x| level.generate((x, 0)));
        level.save();
        game.state().world.level = Some(level);
        game
    }

    /// A game on a copy of the real showcase world.
    pub async fn on_real_world() -> Self {
        let game = Self::start().await;
        for file in [
            "level.dat",
            "region/r.-1.0.mca",
            "region/r.0.0.mca",
            "entities/r.-1.0.mca",
            "entities/r.0.0.mca",
        ] {
            let copy = game.dir().join("world").join(file);
            fs::create_dir_all(copy.parent().unwrap()).unwrap();
            fs::write(copy, fs::read(super::real_data("chunker/world").join(file)).unwrap())
                .unwrap();
        }
        game.state().world.level = Some(Level::open(game.dir().join("world/region")));
        game
    }

    /// The name of the block at `pos`.
    pub fn block(&self, pos: Pos) -> String {
        self.state().world.level().block(pos).name().to_owned()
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
        self.shared.is_hung.send_replace(is_hung);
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

    pub fn state(&self) -> parking_lot::MutexGuard<'_, State> {
        self.shared.state.lock()
    }

    /// The commands that have run, but for the panel's own queries.
    pub fn commands(&self) -> Vec<String> {
        let is_query = |command: &&String| {
            command.starts_with("list")
                || command.starts_with("minecraft:list")
                || command.starts_with("execute") && command.contains(" if ")
                || command.starts_with("data get")
                || command.contains(" query")
        };
        self.state().commands.iter().filter(|command| !is_query(command)).cloned().collect()
    }

    /// Waits until the panel has been through a whole round of looking at who is online.
    pub async fn is_polled(&self) {
        let polls = async || self.state().commands.iter().filter(|it| *it == "list uuids").count();
        let before = polls().await;
        super::eventually(polls, |polls| *polls >= before + 3).await;
    }

    /// Lets one `wait` command finish.
    pub fn release(&self) {
        self.shared.released.add_permits(1);
    }

    pub async fn stop(&mut self) {
        self.listener.abort();
        _ = (&mut self.listener).await;
    }

    pub async fn resume(&mut self) {
        let socket = TcpListener::bind(("127.0.0.1", self.port)).await.unwrap();
        self.listener = tokio::spawn(accept(socket, self.shared.clone()));
    }
}

async fn keep_time(shared: Weak<Shared>) {
    loop {
        tokio::time::sleep(TICK).await;
        let Some(shared) = shared.upgrade() else { return };
        let is_still = {
            let world = &shared.state.lock().world;
            world.is_frozen || world.is_paused || *shared.is_hung.borrow()
        };
        shared.tasks.lock().iter().filter(|_| !is_still).for_each(|run| run());
        shared.state.lock().world.advance();
    }
}

async fn accept(socket: TcpListener, shared: Arc<Shared>) {
    let mut connections = JoinSet::new();
    while let Ok((stream, _)) = socket.accept().await {
        shared.state.lock().connections += 1;
        connections.spawn(converse(stream, shared.clone()));
    }
}

async fn converse(mut stream: TcpStream, shared: Arc<Shared>) -> io::Result<()> {
    stream.set_nodelay(true)?;
    let (mut buffer, mut logged_in) = ([0; 1460], false);
    loop {
        let delay = shared.state.lock().read_delay;
        stream.readable().await?;
        if !delay.is_zero() {
            tokio::time::sleep(delay).await;
        }
        // One read is one packet. Anything else, such as two packets at once, ends the connection.
        let length = stream.read(&mut buffer).await?;
        let int = |at: usize| i32::from_le_bytes(buffer[at..at + 4].try_into().unwrap());
        if length < 14 || int(0) as usize != length - 4 {
            return Ok(());
        }
        let body =
            String::from_utf8_lossy(buffer[12..length].split(|&byte| byte == 0).next().unwrap());
        let (id, kind, text) = match int(8) {
            3 => {
                logged_in = body == PASSWORD;
                (if logged_in { int(4) } else { -1 }, 2, String::new())
            }
            2 if !logged_in => (-1, 2, String::new()),
            2 => {
                let command = body.strip_prefix('/').unwrap_or(&body);
                shared.is_hung.subscribe().wait_for(|is_hung| !is_hung).await.unwrap();
                let reply = shared.state.lock().run(command);
                let crashes_on = shared.state.lock().crashes_on;
                let waits = shared.state.lock().waits_on.is_some_and(|part| command.contains(part));
                match command {
                    _ if crashes_on.is_some_and(|start| command.starts_with(start)) => {
                        return Ok(());
                    }
                    "crash" => return Ok(()),
                    _ if waits || command == "wait" => {
                        shared.released.acquire().await.unwrap().forget()
                    }
                    _ => {}
                }
                (int(4), 0, reply)
            }
            other => (int(4), 0, format!("Unknown request {other:x}")),
        };
        // Cut by UTF-16 units, with no end marker, and one empty packet for an empty reply.
        let units: Vec<u16> = text.encode_utf16().collect();
        for piece in units.chunks(4096).chain(units.is_empty().then_some(&[][..])) {
            let body = String::from_utf16_lossy(piece).replace('\u{fffd}', "?");
            let header = [body.len() as i32 + 10, id, kind].map(i32::to_le_bytes);
            stream.write_all(&[header.as_flattened(), body.as_bytes(), &[0, 0]].concat()).await?;
        }
    }
}

impl State {
    fn is_online(&self, name: &str) -> bool {
        name == "Alex" || self.others_online.iter().any(|other| other == name)
    }

    /// Paper cuts a message after 33 fragments, of which a name takes 2, and one with its UUID 5.
    fn list(&self, with_uuids: bool) -> String {
        let others = (1..)
            .zip(&self.others_online)
            .map(|(n, name)| (&**name, format!("{n:08}{}", &ALEX_UUID[8..])));
        let everyone = [("Alex", ALEX_UUID.to_owned())].into_iter().chain(others);
        let mut entries: Vec<_> = everyone
            .map(|(name, uuid)| if with_uuids { format!("{name} ({uuid})") } else { name.into() })
            .collect();
        let (count, room) = (entries.len(), if with_uuids { 5 } else { 14 });
        if self.is_paper && count > room {
            entries.splice(room.., ["...".to_owned()]);
        }
        format!("There are {count} of a max of 20 players online: {}", entries.join(", "))
    }

    fn run(&mut self, command: &str) -> String {
        self.commands.push(command.to_owned());
        if self.refuses.is_some_and(|start| command.starts_with(start)) {
            return unknown(command);
        }
        if let Some(reply) = self.world.run(command) {
            return reply;
        }
        let own = command.strip_prefix("minecraft:").filter(|_| self.is_paper);
        let is_replaced = self.has_list_plugin && own.is_none();
        let words: Vec<&str> = own.unwrap_or(command).split(' ').collect();
        let reason = |usual: &str| {
            Some(words[2..].join(" ")).filter(|it| !it.is_empty()).unwrap_or(usual.into())
        };
        match words[..] {
            ["repeat", count, text] => text.repeat(count.parse().unwrap()),
            ["wait"] => "Waited".into(),
            ["give", ..] if is_replaced => "§cError: §4Player not found.\n".into(),
            ["list", ..] if is_replaced => "§6There are §c1§6 out of maximum §c20§6 players online.\n".into(),
            ["list", ref how @ ..] => self.list(how == ["uuids"]),

            ["execute", "if", "entity", name] if self.is_online(name) => "Test passed, count: 1".into(),
            ["execute", "if", "entity", _] => "Test failed".into(),
            ["tell", "Alex", ..] => format!("You whisper to Alex: {}", reason("")),
            ["clear", "Alex", ..] => "Removed 5 item(s) from player Alex".into(),
            ["ban-ip", "Alex" | "203.0.113.7", ..] => format!("Banned IP 203.0.113.7: {}", reason("Banned by an operator.")),
            ["pardon-ip", ip] => format!("Unbanned IP {ip}"),
            ["say", _, ..] | ["gamemode", "survival", "Alex"] => String::new(),
            ["kick", "Alex", ..] => format!("Kicked Alex: {}", reason("Kicked by an operator")),
            ["ban", name, ..] if self.bans.add(name, &reason("Banned by an operator.")) => {
                format!("Banned {name}: {}", reason("Banned by an operator."))
            }
            ["ban", _, ..] => "Nothing changed. The player is already banned".into(),
            ["pardon", name] if self.bans.remove(name) => format!("Unbanned {name}"),
            ["pardon", _] => "Nothing changed. The player isn't banned".into(),
            ["op", name] => format!("Made {name} a server operator"),
            ["deop", name] => format!("Made {name} no longer a server operator"),
            ["whitelist", "add", name] => format!("Added {name} to the whitelist"),
            ["whitelist", "remove", name] => format!("Removed {name} from the whitelist"),
            ["gamemode", "creative", "Alex"] => "Set Alex's game mode to Creative Mode".into(),
            ["tp", "Alex", _] => "No entity was found".into(),
            ["tp", "Alex", x, y, z] | ["execute", "in", _, "run", "tp", "Alex", x, y, z] => {
                let [x, y, z] = [x, y, z].map(|it| it.parse::<f64>().unwrap());
                format!("Teleported Alex to {x:.6}, {y:.6}, {z:.6}")
            }
            ["give", name, item, .., count] if item.starts_with("minecraft:diamond_sword") => match self.is_online(name) {
                true => format!("Gave {count} [Diamond Sword] to {name}"),
                false => "No player was found".into(),
            },
            ["kick", _, ..] => "No player was found".into(),
            ["data", "get", "entity", "Alex", "Pos"] => "Alex has the following entity data: [10.5d, 1.0d, 3.25d]".into(),
            ["data", "get", "entity", "Alex", "Dimension"] => "Alex has the following entity data: \"minecraft:overworld\"".into(),
            ["time", "set", "noon"] => "Set the time to 6000".into(),
            ["weather", "rain"] => "Set the weather to rain".into(),
            ["difficulty", "hard"] => "The difficulty has been set to Hard".into(),
            ["save-all", "flush"] if self.disk_is_full => {
                "Saving the game (this may take a moment!)Unable to save the game (is there enough disk space?)".into()
            }
            ["save-all"] | ["save-all", "flush"] => {
                self.on_flush.iter_mut().for_each(|write| write());
                // A plain save only queues its writes.
                self.world.level.iter_mut().filter(|_| words.len() == 2).for_each(Level::save);
                "Saving the game (this may take a moment!)Saved the game".into()
            }
            _ => unknown(command),
        }
    }
}

fn unknown(command: &str) -> String {
    format!("Unknown or incomplete command, see below for error{command}<--[HERE]")
}
