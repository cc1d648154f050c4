//! A stand-in for a CC:Tweaked 1.113.1 computer, on Lua 5.2.
//!
//! It enforces what bites in the game: the 256-event queue that drops in silence, filtered pulls
//! that discard events, the limits and the UTF-8 damage of sockets, equal `blit` lengths, one
//! `http.rules` entry, timers that count ticks, the limit of 7 s without yielding, and no Escape key.
//! The Lua files are the machine; `natives` is its outside.

mod json;
mod natives;

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;
use std::sync::Arc;

use mlua::{FromLuaMulti, Function, IntoLuaMulti, Lua, Table, Variadic};
use serde_json::Value;
use tokio::task::JoinHandle;

use self::natives::{Arg, Natives};
use super::eventually;
use super::game::Game;
use super::panel::Panel;

const FILES: [(&str, &str); 8] = [
    ("commands", include_str!("craftos/commands.lua")),
    ("screen", include_str!("craftos/screen.lua")),
    ("disk", include_str!("craftos/disk.lua")),
    ("turtle", include_str!("craftos/turtle.lua")),
    ("peripherals", include_str!("craftos/peripherals.lua")),
    ("shell", include_str!("craftos/shell.lua")),
    ("rom", include_str!("craftos/rom.lua")),
    ("machine", include_str!("craftos/machine.lua")),
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// 51 by 19, in colour.
    Advanced,
    /// 51 by 19, in grey, with no mouse.
    Normal,
    /// An advanced computer that can run commands.
    Command,
    /// 39 by 13.
    Turtle,
    /// 26 by 20.
    Pocket,
}

pub struct Computer {
    lua: Lua,
    machine: Table,
    pub natives: Arc<Natives>,
    pump: JoinHandle<()>,
}

/// A screen's text, which prints as it looks when a test fails.
#[derive(PartialEq, Eq)]
pub struct Text(pub String);

impl fmt::Debug for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{}", self.0)
    }
}

impl Computer {
    /// A computer that has been placed and is still off. Its rules allow `url` and nothing else.
    pub fn place(kind: Kind, url: &str) -> Self {
        let lua = Lua::new();
        let natives = Natives::new(url);
        natives.limit_run_time(&lua);
        let parts = lua.create_table().unwrap();
        parts.set("natives", natives.table(&lua).unwrap()).unwrap();
        for (name, source) in FILES {
            let part: mlua::Value =
                lua.load(source).set_name(name).call((&parts, format!("{kind:?}"))).unwrap();
            parts.set(name, part).unwrap();
        }
        let machine: Table = parts.get("machine").unwrap();
        let pump = tokio::spawn(natives.clone().pump(machine.get("dispatch").unwrap()));
        Self { lua, machine, natives, pump }
    }

    /// Sets a computer up as the Terminals page says to, and leaves it at the picker.
    pub async fn paired(kind: Kind, panel: &Panel, grants: Value) -> Self {
        let computer = Self::place(kind, &panel.url);
        computer.boot();
        computer.set_up(panel, grants).await;
        computer
    }

    /// A command computer in `game` that is paired as a probe, and takes orders.
    pub async fn probe(panel: &Panel, game: &Game) -> Self {
        let computer =
            Self::paired(Kind::Command, panel, serde_json::json!({ "probe": true })).await;
        let (lua, server) = (&computer.lua, game.server.handle());
        let other = server.clone();
        let exec = move |_: &Lua, command: String| Ok(server.game().run(&command));
        let block = move |_: &Lua, (x, y, z)| {
            let block = other.game().overworld().block([x, y, z]);
            Ok((block.id(), BTreeMap::from_iter(block.properties())))
        };
        let (exec, block) =
            (lua.create_function(exec).unwrap(), lua.create_function(block).unwrap());
        let outside = lua.create_table_from([("exec", exec), ("block", block)]).unwrap();
        let (lua, run_tasks) =
            (lua.clone(), computer.machine.get::<Function>("run_tasks").unwrap());
        let tasks = move || {
            let _alive = &lua;
            run_tasks.call::<()>(&outside).unwrap();
        };
        game.server.on_tick(tasks);
        let computers = async || panel.admin().get("/api/computers").await.json();
        eventually(computers, |list| list["computers"][0]["probe"] == true).await;
        computer
    }

    pub async fn set_up(&self, panel: &Panel, grants: Value) {
        self.paste(&format!(
            "wget run {}/api/setup?code={}",
            panel.url,
            panel.pairing_code(grants).await
        ));
        self.press("enter");
        self.shows("Quit to CraftOS").await;
    }

    /// A paired computer in `dev1`, with a short prompt on an empty screen.
    pub async fn in_shell(kind: Kind, panel: &Panel) -> Self {
        let computer = Self::paired(kind, panel, serde_json::json!({ "sessions": ["dev1"] })).await;
        computer.press("enter");
        computer.shows("F12 Esc").await;
        computer.enter("PS1='$ '; cd; clear").await;
        computer.shows_that("term", |text| text.starts_with("$\n")).await;
        computer
    }

    /// Makes this computer's monitor `name` touch `other` too.
    pub fn share_monitor(&self, name: &str, other: &Self) {
        let bridge = |from: &Self, to: &Self, function: &str| {
            let (lua, function) = (to.lua.clone(), to.machine.get::<Function>(function).unwrap());
            let call = move |_: &Lua, values: Variadic<Arg>| {
                let _alive = &lua;
                function.call::<Variadic<Arg>>(values)
            };
            from.lua.create_function(call).unwrap()
        };
        self.call::<()>("report_resizes", (name, bridge(self, other, "event")));
        other.call::<()>("attach_shared_monitor", (name, bridge(other, self, "call_peripheral")));
    }

    /// Calls a function of `machine.lua`.
    pub fn call<T: FromLuaMulti>(&self, name: &str, arguments: impl IntoLuaMulti) -> T {
        self.machine.get::<Function>(name).unwrap().call(arguments).unwrap()
    }

    /// Switches on. A computer that was on loses its state and sockets, as in an unloaded chunk.
    pub fn boot(&self) {
        self.natives.reset();
        self.call("boot", ())
    }

    pub fn event(&self, values: impl IntoLuaMulti) {
        self.call("event", values)
    }

    /// Presses keys together, named as in `keys`, such as `leftCtrl c`.
    pub fn press(&self, chord: &str) {
        self.call("press", chord)
    }

    /// Types Latin-1 text, no faster than the computer takes it.
    pub async fn type_text(&self, text: &str) {
        for character in text.chars() {
            self.call::<()>("type", u8::try_from(character).unwrap());
            tokio::task::yield_now().await;
        }
    }

    pub async fn enter(&self, line: &str) {
        self.type_text(line).await;
        self.press("enter");
    }

    pub fn paste(&self, text: &str) {
        self.call("paste", text)
    }

    /// The text of `term` or of a monitor. Mosaics are `#`, and the font's symbols `^`.
    pub fn text(&self, screen: &str) -> String {
        self.call::<mlua::LuaString>("text", screen)
            .as_bytes()
            .iter()
            .map(|&byte| char::from(byte))
            .collect()
    }

    pub async fn shows(&self, wanted: &str) -> String {
        self.shows_that("term", |text| text.contains(wanted)).await
    }

    pub async fn shows_that(&self, screen: &str, is_right: impl Fn(&str) -> bool) -> String {
        eventually(async || Text(self.text(screen)), |text| is_right(&text.0)).await.0
    }

    pub fn file(&self, path: &str) -> Option<String> {
        self.call("read_file", path)
    }

    pub fn write_file(&self, path: &str, text: &str) {
        self.call("write_file", (path, text))
    }

    /// Leaves a picture of a screen in cargo's `tmp/screens`, for people to look at.
    pub fn take_picture(&self, screen: &str, name: &str) {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("screens");
        std::fs::create_dir_all(&folder).unwrap();
        std::fs::write(folder.join(format!("{name}.svg")), self.call::<String>("picture", screen))
            .unwrap();
    }
}

impl Drop for Computer {
    fn drop(&mut self) {
        self.pump.abort();
        self.natives.reset();
    }
}
