//! Makes a world from a seed: doors first, then rooms that the solver has proved.

mod draft;

use model::arena::{Cell, Cells, Heading, ROOM_SIZE, Room, RoomName, World};

use self::draft::Plan;
use crate::dice::Dice;
use crate::solver::{is_proved, route};

/// The rooms along a side of the world.
const WORLD_SIZE: u8 = 5;

/// After this many drafts, the hardest so far will do.
const DRAFTS_FOR_A_HARD_ROOM: usize = 40;

/// After this many without one that can be solved, the room is left bare.
const MAX_DRAFTS: usize = 2000;

/// The world of `seed`.
pub fn generate(seed: u64) -> World {
    let mut dice = Dice(seed);
    let plans = plan(&mut dice);
    World { rooms: plans.iter().map(|plan| furnish(plan, &mut dice)).collect() }
}

/// Joins each room to the one north or west of it, or to both. Every room can then be reached, by
/// as many doors as its level says.
fn plan(dice: &mut Dice) -> Vec<Plan> {
    let places = (0..WORLD_SIZE).flat_map(|row| (0..WORLD_SIZE).map(move |column| (column, row)));
    let mut plans: Vec<Plan> = Vec::new();
    for name in places.filter_map(|(column, row)| RoomName::new(column, row)) {
        let (column, row) = name.place();
        let ways_back: &[Heading] = match (column, row, dice.roll(5)) {
            (0, 0, _) => &[],
            (0, _, _) | (_, 1.., 0 | 1) => &[Heading::North],
            (_, 0, _) | (_, _, 2 | 3) => &[Heading::West],
            _ => &[Heading::North, Heading::West],
        };
        let mut plan =
            Plan { name, level: column + row, doors: Cells::default(), start: Cell::CENTRE };
        for &heading in ways_back {
            let along = 2 + dice.roll(ROOM_SIZE - 4);
            let door = if heading == Heading::North { (along, 0) } else { (0, along) };
            let earlier = plans.iter_mut().find(|it| Some(it.name) == name.neighbour(heading));
            if let Some((door, earlier)) = Cell::new(door.0, door.1).zip(earlier) {
                earlier.doors = earlier.doors.with(door.across(heading));
                (plan.doors, plan.start) = (plan.doors.with(door), door);
            }
        }
        plans.push(plan);
    }
    plans
}

/// Drafts rooms until one is proved, and far enough from its start to its gem.
fn furnish(plan: &Plan, dice: &mut Dice) -> Room {
    let wanted_moves = 10 + 3 * usize::from(plan.level);
    let (mut hardest, mut most_moves) = (None, 0);
    for drafts in 0..MAX_DRAFTS {
        if most_moves >= wanted_moves || (hardest.is_some() && drafts >= DRAFTS_FOR_A_HARD_ROOM) {
            break;
        }
        let room = plan.draft(dice);
        let moves = route(&room, room.opening().board, room.gem).map_or(0, |way| way.len());
        if moves > most_moves && is_proved(&room) {
            (hardest, most_moves) = (Some(room), moves);
        }
    }
    hardest.unwrap_or_else(|| plan.bare())
}
