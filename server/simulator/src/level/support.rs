//! Whether a block has what it needs in order to stay.

use super::Level;
use crate::blocks::{Kind, State, Support};
use crate::geometry::Direction::{self, Down, Up};
use crate::geometry::{Area, Pos, Step};

/// The least and greatest width and height of a portal's inside.
const PORTAL_WIDTHS: std::ops::RangeInclusive<i32> = 2..=21;
const PORTAL_HEIGHTS: std::ops::RangeInclusive<i32> = 3..=21;

/// Whether wire, a repeater or a rail can lie on `floor`.
pub fn has_rim(floor: State) -> bool {
    floor.is_sturdy(Up) || floor.kind() == Kind::Hopper
}

fn support_side(state: State, support: Support) -> Direction {
    match support {
        Support::Attached | Support::SolidBehind => state.outward().opposite(),
        Support::Post if state.is("hanging") => Up,
        _ => Down,
    }
}

impl Level {
    pub(super) fn is_supported(&self, pos: Pos, state: State) -> bool {
        let Some(support) = state.block.support else { return true };
        let side = support_side(state, support);
        let holder = self.at(pos.step(side));
        match support {
            _ if state.has("half", "upper") => holder.is_same_block(state),
            Support::Floor | Support::Attached => holder.is_sturdy(side.opposite()),
            Support::Rim => has_rim(holder),
            Support::Post => {
                holder.is_sturdy(side.opposite())
                    || matches!(holder.kind(), Kind::Fence | Kind::Wall | Kind::Pane)
                    || holder.name().ends_with("chain")
                    || state.kind() == Kind::PressurePlate && has_rim(holder)
            }
            Support::SolidBelow | Support::SolidBehind => {
                holder.block.has_collision || matches!(holder.block.entity, Some("sign" | "banner"))
            }
            Support::NotAir => !holder.is_air(),
            Support::Soil => holder.is_soil(),
            Support::Farmland => holder.name() == "farmland",
        }
    }

    /// Whether a shape update from `toward` finds the block unsupported. Most blocks only look when
    /// their support changes, and a rail only looks on a block update.
    pub(super) fn loses_support(&self, pos: Pos, state: State, toward: Direction) -> bool {
        let looks = state.block.support.is_some_and(|support| {
            matches!(support, Support::NotAir | Support::Soil | Support::Farmland)
                || support_side(state, support) == toward
        });
        looks && state.kind() != Kind::Rail && !self.is_supported(pos, state)
    }

    /// Whether `pos` is in a rectangle of portal blocks with obsidian along all four sides.
    pub(super) fn is_in_complete_portal(&self, pos: Pos, along: Direction) -> bool {
        let is_portal = |pos| self.at(pos).kind() == Kind::Portal;
        let reach =
            |direction| (1..).take_while(|&n| is_portal(pos.steps(direction, n))).count() as i32;
        let [left, right, down, up] = [along.opposite(), along, Down, Up].map(reach);
        let inside = Area::between(
            pos.steps(along, -left).steps(Down, down),
            pos.steps(along, right).steps(Up, up),
        );
        let is_enclosed = |pos: Pos| {
            [along, along.opposite(), Up, Down].map(|it| pos.step(it)).into_iter().all(|next| {
                let is_inside = (0..3).all(|i| (inside.min[i]..=inside.max[i]).contains(&next[i]));
                is_inside || self.at(next).name() == "obsidian"
            })
        };
        PORTAL_WIDTHS.contains(&(left + right + 1))
            && PORTAL_HEIGHTS.contains(&(down + up + 1))
            && inside.positions().all(|it| is_portal(it) && is_enclosed(it))
    }
}
