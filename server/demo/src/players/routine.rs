//! One player's comings and goings. They obey what an admin does: kicks, bans and teleports.

use std::net::IpAddr;
use std::ops::Range;

use anyhow::Result;
use rand::RngExt;
use rand::rngs::StdRng;
use simulator::{Game, Pos};

use super::cast::{Character, Pastime};
use super::tower::Tower;
use super::walking::{self, Walk};
use crate::world::village::{CIRCUIT_VIEWPOINT, FLOOR, TOWER};

const TURNS_ONLINE: Range<u32> = 120..420;
const TURNS_OFFLINE: Range<u32> = 20..240;
const TURNS_BETWEEN_LINES: Range<u32> = 30..100;
const TURNS_BEFORE_FIRST_LINE: Range<u32> = 1..8;
/// How long someone stays where an admin has teleported them, before they log off.
const TURNS_AFTER_TELEPORT: u32 = 60;
const TURNS_AFTER_KICK: u32 = 15;

pub struct Routine {
    character: &'static Character,
    /// Where they were left at their last turn, if they were online.
    pos: Option<[f64; 3]>,
    address: Option<IpAddr>,
    was_teleported: bool,
    /// Until they join or leave.
    turns_left: u32,
    turns_until_line: u32,
    lines_said: usize,
    walk: Walk,
    tower: Tower,
}

impl Routine {
    pub fn new(character: &'static Character) -> Self {
        Self {
            character,
            pos: None,
            address: None,
            was_teleported: false,
            turns_left: 0,
            turns_until_line: 0,
            lines_said: 0,
            walk: Walk::default(),
            tower: Tower::default(),
        }
    }

    pub fn may_join(&self, game: &Game) -> bool {
        !game.lists.bans.contains(self.character.name)
            && !self.address.is_some_and(|it| game.lists.ip_bans.contains(&it.to_string()))
    }

    pub fn join(&mut self, game: &mut Game, random: &mut StdRng) {
        let pos = walking::middle_of(self.home());
        game.join(self.character.name, pos);
        self.address = game.player(self.character.name).map(|player| player.address);
        (self.pos, self.was_teleported, self.walk) = (Some(pos), false, Walk::default());
        self.turns_left = random.random_range(TURNS_ONLINE);
        self.turns_until_line = random.random_range(TURNS_BEFORE_FIRST_LINE);
    }

    pub fn leave(&mut self, game: &mut Game, random: &mut StdRng) {
        game.leave(self.character.name);
        self.pos = None;
        self.turns_left = if self.never_leaves() { 0 } else { random.random_range(TURNS_OFFLINE) };
    }

    pub fn take_turn(&mut self, game: &mut Game, random: &mut StdRng) -> Result<()> {
        self.notice_admin(game);
        self.turns_left = self.turns_left.saturating_sub(1);
        let is_due = self.turns_left == 0;
        match self.pos {
            None if is_due && self.may_join(game) => self.join(game, random),
            None => {}
            Some(_) if is_due && (self.was_teleported || !self.never_leaves()) => {
                self.leave(game, random);
            }
            Some(_) if self.was_teleported => self.chat(game, random),
            Some(_) => {
                self.chat(game, random);
                self.follow_pastime(game, random)?;
            }
        }
        Ok(())
    }

    fn never_leaves(&self) -> bool {
        self.character.pastime == Pastime::KeepingTheCircuit
    }

    /// Where they appear when they join.
    fn home(&self) -> Pos {
        match self.character.pastime {
            Pastime::KeepingTheCircuit => CIRCUIT_VIEWPOINT,
            Pastime::Building => [TOWER[0], FLOOR, TOWER[2] - 4],
            Pastime::Walking => [0, FLOOR, 0],
        }
    }

    fn notice_admin(&mut self, game: &mut Game) {
        let found = game.player(self.character.name).map(|player| player.pos);
        if found != self.pos {
            (self.pos, self.was_teleported) = (found, found.is_some());
            self.turns_left = if found.is_some() { TURNS_AFTER_TELEPORT } else { TURNS_AFTER_KICK };
        }
    }

    fn chat(&mut self, game: &Game, random: &mut StdRng) {
        self.turns_until_line = self.turns_until_line.saturating_sub(1);
        if self.turns_until_line == 0 {
            let Character { name, lines, .. } = self.character;
            game.chat(name, lines[self.lines_said % lines.len()]);
            self.lines_said += 1;
            self.turns_until_line = random.random_range(TURNS_BETWEEN_LINES);
        }
    }

    fn follow_pastime(&mut self, game: &mut Game, random: &mut StdRng) -> Result<()> {
        match self.character.pastime {
            Pastime::KeepingTheCircuit => {}
            Pastime::Building => self.tower.work(game.overworld())?,
            Pastime::Walking => {
                if let Some(player) = game.player(self.character.name) {
                    player.pos = self.walk.step(random);
                    self.pos = Some(player.pos);
                }
            }
        }
        Ok(())
    }
}
