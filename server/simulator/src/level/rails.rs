//! A placed rail turns towards its neighbours, and turns them towards itself.

use super::{Flags, Level};
use crate::blocks::{Kind, State};
use crate::geometry::Direction::{self, Down, East, North, South, Up, West};
use crate::geometry::{Pos, Step};

/// The two sides that a rail leads to. A curve has north or south first.
type Ends = [Direction; 2];

const NORTH_SOUTH: Ends = [North, South];
const EAST_WEST: Ends = [West, East];
/// An unpowered rail takes the first that it can, and a powered one the last.
const CURVES: [Ends; 4] = [[South, East], [South, West], [North, East], [North, West]];

fn ends(rail: State) -> Ends {
    let words = rail.get("shape").and_then(|it| it.split_once('_')).unwrap_or_default();
    match [words.0, words.1].map(Direction::named) {
        [Some(first), Some(second)] if first.axis() != second.axis() => [first, second],
        [_, Some(East | West)] => EAST_WEST,
        _ => NORTH_SOUTH,
    }
}

fn can_curve(rail: State) -> bool {
    rail.name() == "rail"
}

impl Level {
    pub(super) fn on_rail_placed(&mut self, pos: Pos, rail: State) {
        let is_open = |side: Direction| {
            self.rail_beside(pos, side).is_some_and(|it| self.accepts(it, side.opposite()))
        };
        let open: Vec<_> = Direction::HORIZONTAL.into_iter().filter(|&it| is_open(it)).collect();
        let has_any = |ends: Ends| ends.iter().any(|it| open.contains(it));
        let mut curves = CURVES.into_iter().filter(|ends| ends.iter().all(|it| open.contains(it)));
        let chosen = match (has_any(NORTH_SOUTH), has_any(EAST_WEST)) {
            (true, false) => Some(NORTH_SOUTH),
            (false, true) => Some(EAST_WEST),
            _ if !can_curve(rail) => None,
            _ if self.is_powered(pos) => curves.next_back(),
            _ => curves.next(),
        };
        let rail = chosen.map_or(rail, |ends| self.rail_with_ends(pos, rail, ends));
        self.set_block(pos, rail, Flags::NEIGHBORS);
        for side in ends(rail) {
            if let Some(other) =
                self.rail_beside(pos, side).filter(|&it| self.accepts(it, side.opposite()))
            {
                self.connect_rail(other, side.opposite());
            }
        }
        if !can_curve(rail) {
            self.update_block(pos, rail);
        }
    }

    /// The rail on that side, which may be one block higher or lower.
    fn rail_beside(&self, pos: Pos, side: Direction) -> Option<Pos> {
        let level = pos.step(side);
        [level, level.step(Up), level.step(Down)]
            .into_iter()
            .find(|&it| self.at(it).kind() == Kind::Rail)
    }

    /// The ends of the rail at `pos` at which another rail leads back to it.
    fn joined_ends(&self, pos: Pos) -> Vec<Direction> {
        let is_joined = |&side: &Direction| {
            self.rail_beside(pos, side)
                .is_some_and(|it| ends(self.at(it)).contains(&side.opposite()))
        };
        ends(self.at(pos)).into_iter().filter(is_joined).collect()
    }

    fn accepts(&self, pos: Pos, side: Direction) -> bool {
        let joined = self.joined_ends(pos);
        joined.len() < 2 || joined.contains(&side)
    }

    fn connect_rail(&mut self, pos: Pos, side: Direction) {
        let (rail, mut sides) = (self.at(pos), self.joined_ends(pos));
        sides.push(side);
        let curve = CURVES
            .into_iter()
            .find(|ends| can_curve(rail) && ends.iter().all(|it| sides.contains(it)));
        let straight =
            if EAST_WEST.iter().any(|it| sides.contains(it)) { EAST_WEST } else { NORTH_SOUTH };
        self.set_block(
            pos,
            self.rail_with_ends(pos, rail, curve.unwrap_or(straight)),
            Flags::NEIGHBORS,
        );
    }

    /// A straight rail climbs towards a rail that is one block higher.
    fn rail_with_ends(&self, pos: Pos, rail: State, ends: Ends) -> State {
        let climbs = |&side: &Direction| self.at(pos.step(side).step(Up)).kind() == Kind::Rail;
        let (uphill, flat) = match ends {
            NORTH_SOUTH => ([South, North].into_iter().find(climbs), "north_south".to_owned()),
            EAST_WEST => ([West, East].into_iter().find(climbs), "east_west".to_owned()),
            [first, second] => (None, format!("{}_{}", first.name(), second.name())),
        };
        rail.with("shape", uphill.map_or(flat, |side| format!("ascending_{}", side.name())))
    }
}
