//! Scores a run against the solver's path.

use model::arena::{RoomName, World};

use crate::{Game, solve};

/// The number of the action that took each gem, in order.
fn gem_actions(game: &Game) -> Vec<u32> {
    let mut actions: Vec<_> = game.discoveries().iter().filter_map(|room| room.gem_at).collect();
    actions.sort_unstable();
    actions
}

/// The number of the action with which the solver takes each gem of `world`.
pub fn solver_gems(world: &World) -> Option<Vec<u32>> {
    let mut game = Game::begin(world, RoomName::FIRST).ok()?;
    solve(world)?.into_iter().try_for_each(|action| game.act(world, action).map(drop)).ok()?;
    Some(gem_actions(&game))
}

/// From 0 to 100. Each gem counts in full if it was taken as early as the solver took its own of that
/// number, and half if that took twice as long. So a further gem never lowers the score.
pub fn score(game: &Game, solver_gems: &[u32]) -> f64 {
    score_of(&gem_actions(game), solver_gems)
}

fn score_of(gems: &[u32], solver_gems: &[u32]) -> f64 {
    let share = |(&taken, &par): (&u32, &u32)| f64::from(par) / f64::from(taken.max(par).max(1));
    100.0 * gems.iter().zip(solver_gems).map(share).fold(0.0, |sum, it| sum + it)
        / solver_gems.len().max(1) as f64
}

#[cfg(test)]
mod tests {
    use model::arena::CreateRuns;

    use super::*;

    #[test]
    fn a_late_gem_counts_in_part_and_an_early_one_no_more_than_whole() {
        assert_eq!(
            [&[][..], &[5], &[10, 40]].map(|gems| score_of(gems, &[10, 20])),
            [0.0, 50.0, 75.0]
        );
    }

    #[test]
    fn the_solver_takes_every_gem_of_each_ranked_seed_within_the_budget() {
        for seed in CreateRuns::RANKED_SEEDS {
            let gems = solver_gems(&crate::generate(seed)).unwrap();
            assert!(gems.len() == 25 && gems[24] <= CreateRuns::RANKED_ACTIONS, "{seed}: {gems:?}");
        }
    }
}
