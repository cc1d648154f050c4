//! A game in progress.

use std::collections::VecDeque;

use model::arena::{
    Board, Camera, Direction, Discovery, Effect, GameAction, Pitch, RoomName, Scene, World,
};
use model::{Error, Result};
use serde::{Deserialize, Serialize};

use crate::rules::walk;

/// How many actions `undo` can take back. This bounds the size of a stored game.
pub const UNDO_DEPTH: usize = 64;

/// The state that playing changes. The world never changes, so it is stored separately.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Game {
    board: Board,
    camera: Camera,
    actions: u32,
    deaths: u32,
    discoveries: Vec<Discovery>,
    earlier_boards: VecDeque<Board>,
}

impl Game {
    /// A game at the start of `room`.
    pub fn begin(world: &World, room: RoomName) -> Result<Self> {
        let Scene { board, camera, .. } = world.room(room)?.opening();
        let discoveries = vec![Discovery { room, entered_at: 0, gem_at: None }];
        let earlier_boards = VecDeque::new();
        Ok(Self { board, camera, actions: 0, deaths: 0, discoveries, earlier_boards })
    }

    /// Performs `action`. A refused action changes nothing and is not counted.
    pub fn act(&mut self, world: &World, action: GameAction) -> Result<Effect> {
        let room = world.room(self.board.room)?;
        let effect = match action {
            GameAction::Move(_) if room.has_killed(&self.board) => {
                return Err(refusal_error(action));
            }
            GameAction::Move(direction) => self.step(world, direction)?,
            GameAction::RotateCamera(direction) => self.rotate(direction),
            GameAction::Undo => self.earlier_boards.pop_back().map_or(Effect::Unchanged, |board| {
                self.board = board;
                Effect::Undone
            }),
            GameAction::Reset => self.change(room.entered_at(self.board.entrance), Effect::Reset),
            GameAction::GoToLevel(name) => {
                self.discovery(name).ok_or_else(|| refusal_error(action))?;
                self.change(world.room(name)?.opening().board, Effect::Entered)
            }
        };
        self.actions += 1;
        self.deaths += u32::from(effect == Effect::Died);
        Ok(if self.record_discoveries(world)? { Effect::Gem } else { effect })
    }

    fn step(&mut self, world: &World, direction: Direction) -> Result<Effect> {
        let (Board { room, player, .. }, heading) = (self.board, self.camera.heading(direction));
        let moved = match player.step(heading) {
            Some(_) => walk(world.room(room)?, &self.board, heading),
            None => room
                .neighbour(heading)
                .and_then(|name| world.room(name).ok())
                .map(|next| (next.entered_at(player.across(heading)), Effect::Entered)),
        };
        Ok(moved.map_or(Effect::Blocked, |(board, effect)| self.change(board, effect)))
    }

    fn rotate(&mut self, direction: Direction) -> Effect {
        let before = self.camera;
        let pitch = |by| Pitch::ALL.get((before.pitch as usize).checked_add_signed(by)?).copied();
        match direction {
            Direction::Left | Direction::Right => self.camera.yaw = before.heading(direction),
            Direction::Up => self.camera.pitch = pitch(-1).unwrap_or(before.pitch),
            Direction::Down => self.camera.pitch = pitch(1).unwrap_or(before.pitch),
        }
        if self.camera == before { Effect::Unchanged } else { Effect::Rotated }
    }

    fn change(&mut self, board: Board, effect: Effect) -> Effect {
        if board == self.board {
            return Effect::Unchanged;
        }
        if self.earlier_boards.len() == UNDO_DEPTH {
            self.earlier_boards.pop_front();
        }
        self.earlier_boards.push_back(std::mem::replace(&mut self.board, board));
        effect
    }

    /// Records a newly entered room, and returns whether the player has just taken a gem.
    fn record_discoveries(&mut self, world: &World) -> Result<bool> {
        let Board { room, player, .. } = self.board;
        let is_on_gem = world.room(room)?.gem == player;
        match self.discoveries.iter_mut().find(|it| it.room == room) {
            Some(Discovery { gem_at: gem_at @ None, .. }) if is_on_gem => {
                *gem_at = Some(self.actions);
                return Ok(true);
            }
            Some(_) => {}
            None => {
                self.discoveries.push(Discovery { room, entered_at: self.actions, gem_at: None });
            }
        }
        Ok(false)
    }

    pub(crate) fn discovery(&self, room: RoomName) -> Option<&Discovery> {
        self.discoveries.iter().find(|it| it.room == room)
    }

    /// Whether the gem of `room` is yet to be taken.
    pub(crate) fn has_gem(&self, room: RoomName) -> bool {
        self.discovery(room).is_none_or(|it| it.gem_at.is_none())
    }

    /// The current board, camera and gem.
    pub fn scene(&self) -> Scene {
        Scene { board: self.board, camera: self.camera, gem: self.has_gem(self.board.room) }
    }

    /// The visited rooms, in the order of their discovery.
    pub fn discoveries(&self) -> &[Discovery] {
        &self.discoveries
    }

    /// How many actions have counted.
    pub fn actions(&self) -> u32 {
        self.actions
    }

    /// How often the player has fallen.
    pub fn deaths(&self) -> u32 {
        self.deaths
    }

    /// How many gems the player has.
    pub fn gems(&self) -> u32 {
        self.discoveries.iter().filter(|it| it.gem_at.is_some()).count() as u32
    }

    /// The number of the action that took the latest gem.
    pub fn last_gem_action(&self) -> Option<u32> {
        self.discoveries.iter().filter_map(|it| it.gem_at).max()
    }

    /// Whether no gem is left.
    pub fn is_won(&self, world: &World) -> bool {
        self.gems() as usize == world.rooms.len()
    }
}

/// The error for a refused `action`. Each kind of action can be refused for only one reason.
pub fn refusal_error(action: GameAction) -> Error {
    Error::invalid(match action {
        GameAction::GoToLevel(room) => {
            format!("You have not been in {room}. go_to_level only goes to visited rooms.")
        }
        _ => "You have fallen into a hole, and cannot move. Use undo, reset or go_to_level.".into(),
    })
}
