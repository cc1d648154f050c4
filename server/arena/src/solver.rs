//! Finds the shortest paths through a room, and a solution for a whole world.

use std::collections::HashMap;

use model::arena::{Board, Cell, Cells, Effect, GameAction, Heading, Room, RoomName, World};

use crate::Game;
use crate::rules::walk;

/// A search gives up after this many boards, so that generating a world takes bounded time.
const MAX_BOARDS: usize = 6000;

/// A board, with the node and the move that led to it.
struct Node {
    board: Board,
    /// The index of the board's arrangement of crates in `visited_cells`.
    layout: usize,
    parent: Option<(usize, Heading)>,
}

/// The shortest path to the furthest of `goals`, if the player can reach each of them from `board`.
fn search(room: &Room, board: Board, mut goals: Cells) -> Option<Vec<Heading>> {
    // Most steps move no crate, so marking them as visited takes one bit and no hashing.
    let mut layouts = HashMap::from([((board.crates, board.filled), 0)]);
    let mut visited_cells = vec![Cells::default().with(board.player)];
    let mut nodes = vec![Node { board, layout: 0, parent: None }];
    for index in 0..MAX_BOARDS {
        let &Node { board, layout, parent } = nodes.get(index)?;
        goals = goals.without(board.player);
        if goals == Cells::default() {
            let trail = std::iter::successors(parent, |&(earlier, _)| nodes[earlier].parent);
            let mut way: Vec<_> = trail.map(|(_, heading)| heading).collect();
            way.reverse();
            return Some(way);
        }
        for &heading in Heading::ALL {
            let Some((next, effect)) = walk(room, &board, heading) else { continue };
            let layout = match effect {
                Effect::Died => continue,
                Effect::Moved | Effect::Slid => layout,
                _ => *layouts.entry((next.crates, next.filled)).or_insert_with(|| {
                    visited_cells.push(Cells::default());
                    visited_cells.len() - 1
                }),
            };
            if !visited_cells[layout].contains(next.player) {
                visited_cells[layout] = visited_cells[layout].with(next.player);
                nodes.push(Node { board: next, layout, parent: Some((index, heading)) });
            }
        }
    }
    None
}

/// The shortest path from `board` to `goal`, without leaving the room.
pub fn shortest_path(room: &Room, board: Board, goal: Cell) -> Option<Vec<Heading>> {
    search(room, board, Cells::default().with(goal))
}

/// Whether the gem and every door can be reached from each entrance.
///
/// Each goal may be reached from a fresh room, because `reset` restores the room and keeps the gem.
pub(crate) fn is_solvable(room: &Room) -> bool {
    let doors: Cells = room.doors().map(|(_, cell)| cell).collect();
    let reaches_all = |entrance| search(room, room.entered_at(entrance), doors.with(room.gem));
    doors.with(room.start).iter().all(|entrance| reaches_all(entrance).is_some())
}

/// Actions that collect every gem of `world`.
pub fn solve(world: &World) -> Option<Vec<GameAction>> {
    let mut play =
        Playthrough { world, game: Game::begin(world, RoomName::FIRST).ok()?, done: Vec::new() };
    loop {
        play.walk_to(play.room()?.gem)?;
        if play.game.is_won(world) {
            return Some(play.done);
        }
        let (room, (heading, door)) = play.game.discoveries().iter().rev().find_map(|visited| {
            let room = world.room(visited.room).ok()?;
            let is_new = |name| play.game.discovery(name).is_none();
            Some((room, room.doors().find(|it| room.name.neighbour(it.0).is_some_and(is_new))?))
        })?;
        if room.name != play.room()?.name {
            play.act(GameAction::GoToLevel(room.name))?;
        }
        play.walk_to(door)?;
        play.step(heading).filter(|&effect| effect == Effect::Entered)?;
    }
}

struct Playthrough<'a> {
    world: &'a World,
    game: Game,
    done: Vec<GameAction>,
}

impl<'a> Playthrough<'a> {
    fn room(&self) -> Option<&'a Room> {
        self.world.room(self.game.scene().board.room).ok()
    }

    fn act(&mut self, action: GameAction) -> Option<Effect> {
        self.done.push(action);
        self.game.act(self.world, action).ok()
    }

    fn step(&mut self, heading: Heading) -> Option<Effect> {
        self.act(GameAction::Move(self.game.scene().camera.direction(heading)))
    }

    fn walk_to(&mut self, goal: Cell) -> Option<()> {
        let room = self.room()?;
        let way = shortest_path(room, self.game.scene().board, goal).or_else(|| {
            self.act(GameAction::Reset)?;
            shortest_path(room, self.game.scene().board, goal)
        })?;
        way.into_iter().try_for_each(|heading| self.step(heading).map(drop))
    }
}
