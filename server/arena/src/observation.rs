//! The observation that the player gets after each action.

use std::collections::BTreeMap;

use model::Result;
use model::arena::{Camera, Direction, Ground, Picture, Pitch, Room, RoomName, Scene, World};
use serde::Serialize;

use crate::Game;

/// All that an agent needs to know in order to play.
pub const INSTRUCTIONS: &str = include_str!("instructions.txt");

/// The characters of a view, in two lines that fit an in-game computer's screen.
pub const LEGEND: &str = "@ you  G gem  C crate (c on ice, X on the gem)\n\
                          # wall  ~ ice  O hole  = filled hole  ? hidden";

/// The game as the camera shows it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Observation {
    /// The player's room.
    pub room: RoomName,
    /// The camera's yaw and pitch.
    pub camera: Camera,
    /// The room's rows, with the camera's yaw at the top.
    pub view: Vec<String>,
    /// Where the player is in the view.
    pub position: Position,
    /// The ground under the player, which the `@` hides in the view.
    pub standing_on: Ground,
    /// False after a fall into a hole, until the player undoes it or leaves.
    pub alive: bool,
    /// The rooms behind the doorways.
    pub exits: BTreeMap<Direction, RoomName>,
    /// With a middle or low camera, the room behind the exit at the top of the view.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub view_ahead: Option<Vec<String>>,
    /// With an overhead camera, the rooms that each visited room's doors lead to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub doors: Option<BTreeMap<String, Vec<RoomName>>>,
    /// How many gems the player has.
    pub gems: u32,
    /// How many gems the world has in all.
    pub total_gems: usize,
    /// Where `go_to_level` can go.
    pub visited_rooms: Vec<RoomName>,
    /// The visited rooms whose gem has not been taken.
    pub rooms_with_gems_left: Vec<RoomName>,
}

/// A place in a view, from zero at the top left.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub struct Position {
    row: u8,
    column: u8,
}

impl Game {
    /// What the camera shows.
    pub fn observe(&self, world: &World) -> Result<Observation> {
        let scene @ Scene { board, camera, .. } = self.scene();
        let room = world.room(board.room)?;
        let (hidden_cells, rows_ahead) = match camera.pitch {
            Pitch::Overhead | Pitch::High => (0, 0),
            Pitch::Middle => (1, 5),
            Pitch::Low => (2, usize::MAX),
        };
        let exits: BTreeMap<_, _> = room
            .doors()
            .filter_map(|(out, _)| Some((camera.direction(out), room.name.neighbour(out)?)))
            .collect();
        let ahead = exits.get(&Direction::Up).filter(|_| rows_ahead > 0);
        let view_ahead = ahead.and_then(|&name| world.room(name).ok()).map(|ahead| {
            let scene = Scene { gem: self.has_gem(ahead.name), ..ahead.opening() };
            let picture = Picture::facing(camera.yaw, |cell| ahead.glyph(&scene, cell));
            let mut rows = hide_occluded(picture, hidden_cells).rows();
            rows.split_off(rows.len().saturating_sub(rows_ahead))
        });

        let visited = || self.discoveries().iter().map(|it| it.room);
        let doors = (camera.pitch == Pitch::Overhead).then(|| {
            let rooms = visited().filter_map(|name| world.room(name).ok());
            rooms.map(|room| (room.name.to_string(), neighbours(room))).collect()
        });
        let (column, row) = board.player.seen_facing(camera.yaw).place();
        Ok(Observation {
            room: room.name,
            camera,
            view: hide_occluded(room.picture(&scene), hidden_cells).rows(),
            position: Position { row, column },
            standing_on: room.ground(board.player, board.filled),
            alive: !room.has_killed(&board),
            exits,
            view_ahead,
            doors,
            gems: self.gems(),
            total_gems: world.rooms.len(),
            visited_rooms: visited().collect(),
            rooms_with_gems_left: visited().filter(|&room| self.has_gem(room)).collect(),
        })
    }
}

fn neighbours(room: &Room) -> Vec<RoomName> {
    room.doors().filter_map(|(out, _)| room.name.neighbour(out)).collect()
}

/// Hides flat cells that lie up to `hidden_cells` behind a wall or a crate.
fn hide_occluded(Picture(mut rows): Picture, hidden_cells: usize) -> Picture {
    let is_tall = |glyph| matches!(glyph, '#' | 'C' | 'c' | 'X');
    for y in 0..rows.len() {
        for x in 0..rows[y].len() {
            let is_behind =
                rows[y + 1..].iter().take(hidden_cells).any(|nearer| is_tall(nearer[x]));
            if is_behind && !is_tall(rows[y][x]) && rows[y][x] != '@' {
                rows[y][x] = '?';
            }
        }
    }
    Picture(rows)
}
