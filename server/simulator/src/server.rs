//! A running server: the game thread, and the RCON port that feeds it.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};
use std::{fs, io, thread};

use parking_lot::{Condvar, Mutex, MutexGuard};

use crate::game::{Game, MAX_PLAYERS, TICK};
use crate::rcon::Listener;
use crate::settings::{Config, Reply};

/// A game that is further behind than this skips the missed ticks instead of catching up.
const MAX_BACKLOG: Duration = Duration::from_secs(2);
/// It does so at most this often.
const SKIP_INTERVAL: Duration = Duration::from_secs(15);

type TickHook = Box<dyn FnMut() + Send>;

pub enum Task {
    Command(String, Sender<Reply>),
    AddHook(TickHook),
}

#[derive(Default)]
struct Control {
    is_hung: bool,
    is_dropped: bool,
    releases: usize,
}

struct Shared {
    game: Mutex<Game>,
    control: Mutex<Control>,
    control_changed: Condvar,
}

/// A way to reach a server's game from another thread.
#[derive(Clone)]
pub struct Handle(Arc<Shared>);

impl Handle {
    /// Locks the game. No tick or command runs until the guard is dropped.
    pub fn game(&self) -> MutexGuard<'_, Game> {
        self.0.game.lock()
    }

    fn change(&self, change: impl FnOnce(&mut Control)) {
        change(&mut self.0.control.lock());
        self.0.control_changed.notify_all();
    }

    /// Waits until `is_ready`. Gives `None` if the server has been dropped.
    fn wait(&self, is_ready: fn(&Control) -> bool) -> Option<MutexGuard<'_, Control>> {
        let mut control = self.0.control.lock();
        self.0.control_changed.wait_while(&mut control, |it| !it.is_dropped && !is_ready(it));
        Some(control).filter(|it| !it.is_dropped)
    }

    pub(crate) fn wait_for_release(&self) -> Option<()> {
        self.wait(|it| it.releases > 0).map(|mut control| control.releases -= 1)
    }

    /// The game, once it is not hung. Gives `None` if the server has been dropped.
    fn running_game(&self) -> Option<MutexGuard<'_, Game>> {
        drop(self.wait(|it| !it.is_hung)?);
        Some(self.game()).filter(|_| !self.0.control.lock().is_dropped)
    }
}

/// A running server. Dropping it is like killing the game: nothing more is saved.
pub struct Server {
    handle: Handle,
    tasks: Sender<Task>,
    listener: Option<Listener>,
    port: u16,
    password: String,
}

impl Server {
    /// Opens the world, writes `server.properties`, and starts to tick and to listen.
    pub fn start(config: Config) -> io::Result<Self> {
        let (started, (tasks, queue)) = (Instant::now(), mpsc::channel());
        let game = Mutex::new(Game::open(&config)?);
        let handle = Handle(Arc::new(Shared {
            game,
            control: Mutex::default(),
            control_changed: Condvar::new(),
        }));
        let mut server = Self {
            handle,
            tasks,
            listener: None,
            port: config.port,
            password: config.password.clone(),
        };
        let seconds = started.elapsed().as_secs_f32();
        server.game().log(&format!("Done ({seconds:.3}s)! For help, type \"help\""));
        server.open_rcon()?;
        fs::write(config.dir.join("server.properties"), properties(&config, server.port))?;

        let game_loop = GameLoop { handle: server.handle(), queue, hooks: Vec::new() };
        thread::Builder::new().name("game".into()).spawn(move || game_loop.run())?;
        Ok(server)
    }

    /// The RCON port on 127.0.0.1.
    pub fn port(&self) -> u16 {
        self.port
    }

    /// Locks the game. No tick or command runs until the guard is dropped.
    pub fn game(&self) -> MutexGuard<'_, Game> {
        self.handle.game()
    }

    /// A way to reach the game from another thread, or from a hook.
    pub fn handle(&self) -> Handle {
        self.handle.clone()
    }

    /// Runs `hook` on the game thread, with the game unlocked, before each tick in which the world
    /// goes on. That includes the steps of a frozen game.
    pub fn on_tick(&self, hook: impl FnMut() + Send + 'static) {
        _ = self.tasks.send(Task::AddHook(Box::new(hook)));
    }

    /// Stalls the game thread, or lets it go on. RCON has threads of its own, so logins still work,
    /// and commands wait and then run late.
    pub fn set_hung(&self, is_hung: bool) {
        self.handle.change(|control| control.is_hung = is_hung);
    }

    /// Lets one held reply be sent, now or when there next is one.
    pub fn release(&self) {
        self.handle.change(|control| control.releases += 1);
    }

    /// Closes the RCON port and its connections. The game goes on.
    pub fn close_rcon(&mut self) {
        self.listener = None;
    }

    /// Opens the RCON port again.
    pub fn open_rcon(&mut self) -> io::Result<()> {
        self.close_rcon();
        let listener =
            Listener::open(self.port, &self.password, self.handle(), self.tasks.clone())?;
        self.port = listener.port;
        self.listener = Some(listener);
        self.game().log(&format!("RCON running on 127.0.0.1:{}", self.port));
        Ok(())
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.handle.change(|control| control.is_dropped = true);
        // Once the game is free, its thread will not touch the folder again.
        drop(self.game());
    }
}

fn properties(config: &Config, port: u16) -> String {
    let escape = |it: char| if "\\:=#!".contains(it) { format!("\\{it}") } else { it.into() };
    let password: String = config.password.chars().map(escape).collect();
    let broadcast = config.settings.broadcast_rcon_to_ops;
    format!(
        "#Minecraft server properties\nbroadcast-rcon-to-ops={broadcast}\nenable-rcon=true\n\
         level-name=world\nmax-players={MAX_PLAYERS}\nrcon.password={password}\nrcon.port={port}\n\
         server-ip=127.0.0.1\n"
    )
}

/// The game thread. Its methods give `None` once the server has been dropped.
struct GameLoop {
    handle: Handle,
    queue: Receiver<Task>,
    hooks: Vec<TickHook>,
}

impl GameLoop {
    fn run(mut self) -> Option<()> {
        let (mut due, mut last_skip) = (Instant::now(), None::<Instant>);
        loop {
            let backlog = due.elapsed();
            if backlog > MAX_BACKLOG && last_skip.is_none_or(|it| it.elapsed() >= SKIP_INTERVAL) {
                let (millis, ticks) = (backlog.as_millis(), backlog.as_millis() / TICK.as_millis());
                let warning = format!(
                    "Can't keep up! Is the server overloaded? Running {millis}ms or {ticks} ticks behind"
                );
                self.handle.running_game()?.log_as("Server thread/WARN", &warning);
                (due, last_skip) = (Instant::now(), Some(Instant::now()));
            }
            due += TICK;
            self.tick()?;
            self.idle_until(due)?;
        }
    }

    fn tick(&mut self) -> Option<()> {
        let goes_on = self.handle.running_game()?.clock.goes_on();
        let started = Instant::now();
        if goes_on {
            self.hooks.iter_mut().for_each(|hook| hook());
        }
        let busy_time = {
            let mut game = self.handle.running_game()?;
            game.tick();
            game.settings.busy_time
        };
        thread::sleep(busy_time.saturating_sub(started.elapsed()));
        self.handle.game().record_tick_time(started.elapsed());
        Some(())
    }

    /// Runs commands as they come. If the next tick is already due, one that is waiting still runs.
    fn idle_until(&mut self, due: Instant) -> Option<()> {
        let could_start = due.max(Instant::now());
        while let Ok(task) = self.queue.recv_timeout(due.saturating_duration_since(Instant::now()))
        {
            match task {
                Task::AddHook(hook) => self.hooks.push(hook),
                Task::Command(command, replies) => {
                    let mut game = self.handle.running_game()?;
                    let (started, (reply, cost)) = (Instant::now(), game.serve(&command));
                    // Taken before sleeping, so that a late wake-up of this thread does not count.
                    let finish = (started + cost).max(Instant::now());
                    let delay = finish.saturating_duration_since(could_start.max(started));
                    game.stats.longest_tick_delay = game.stats.longest_tick_delay.max(delay);
                    drop(game);
                    thread::sleep(finish.saturating_duration_since(Instant::now()));
                    _ = replies.send(reply);
                }
            }
            if Instant::now() >= due {
                break;
            }
        }
        Some(())
    }
}
