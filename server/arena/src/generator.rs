//! Generates a world from a seed: first the doors, then rooms that the solver can solve.

mod layout;

use model::arena::{Cell, Cells, Heading, ROOM_SIZE, Room, RoomName, World};

use self::layout::RoomPlan;
use crate::rng::Rng;
use crate::solver::{is_solvable, shortest_path};

/// The number of rooms along each side of the world.
const WORLD_SIZE: u8 = 5;

/// After this many attempts, the hardest solvable room so far is accepted.
const ATTEMPTS_FOR_A_HARD_ROOM: usize = 40;

/// If none of this many attempts is solvable, the room is left empty.
const MAX_ATTEMPTS: usize = 2000;

/// Generates the world for `seed`.
pub fn generate(seed: u64) -> World {
    let mut rng = Rng(seed);
    let plans = plan_rooms(&mut rng);
    World { rooms: plans.iter().map(|plan| generate_room(plan, &mut rng)).collect() }
}

/// Joins each room to the one north or west of it, or to both. Every room can then be reached,
/// through a number of doors that equals its level.
fn plan_rooms(rng: &mut Rng) -> Vec<RoomPlan> {
    let places = (0..WORLD_SIZE).flat_map(|row| (0..WORLD_SIZE).map(move |column| (column, row)));
    let mut plans: Vec<RoomPlan> = Vec::new();
    for name in places.filter_map(|(column, row)| RoomName::new(column, row)) {
        let (column, row) = name.place();
        let ways_back: &[Heading] = match (column, row, rng.below(5)) {
            (0, 0, _) => &[],
            (0, _, _) | (_, 1.., 0 | 1) => &[Heading::North],
            (_, 0, _) | (_, _, 2 | 3) => &[Heading::West],
            _ => &[Heading::North, Heading::West],
        };
        let mut plan =
            RoomPlan { name, level: column + row, doors: Cells::default(), start: Cell::CENTRE };
        for &heading in ways_back {
            let along = 2 + rng.below(ROOM_SIZE - 4);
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

/// Generates random rooms until one is solvable and takes enough moves from its start to its gem.
fn generate_room(plan: &RoomPlan, rng: &mut Rng) -> Room {
    let wanted_moves = 10 + 3 * usize::from(plan.level);
    let (mut hardest, mut most_moves) = (None, 0);
    for attempts in 0..MAX_ATTEMPTS {
        if most_moves >= wanted_moves || (hardest.is_some() && attempts >= ATTEMPTS_FOR_A_HARD_ROOM)
        {
            break;
        }
        let room = plan.random_room(rng);
        let moves = shortest_path(&room, room.opening().board, room.gem).map_or(0, |way| way.len());
        if moves > most_moves && is_solvable(&room) {
            (hardest, most_moves) = (Some(room), moves);
        }
    }
    hardest.unwrap_or_else(|| plan.empty_room())
}
