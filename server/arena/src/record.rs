//! The stored record of a run, and the check that it follows the rules.

use model::arena::{EndReason, RoomName, Run, Step, World};
use model::{Error, Result};

use crate::Game;

/// A run with its world and every action.
#[derive(Debug, Clone)]
pub struct Record {
    /// The run's settings and result.
    pub run: Run,
    /// The world that the run was played in.
    pub world: World,
    /// The actions, in order.
    pub steps: Vec<Step>,
}

impl Record {
    /// Replays the actions, and returns the final game if every result matches the record.
    pub fn check(&self) -> Result<Game> {
        let Self { run, world, steps } = self;
        let mut game = Game::begin(world, RoomName::FIRST)?;
        for (number, step) in (1..).zip(steps) {
            let wrong = |what: String| Error::invalid(format!("Action {number} {what}"));
            if step.number != number {
                return Err(wrong(format!("is missing: action {} is in its place.", step.number)));
            }
            let effect = game.act(world, step.action);
            let effect = effect.map_err(|why| wrong(format!("is against the rules: {why}")))?;
            if effect != step.outcome {
                let recorded = step.outcome;
                return Err(wrong(format!("is recorded as {recorded}, but gives {effect}.")));
            }
            if game.scene() != step.scene {
                return Err(wrong(
                    "leaves the room in a different state than was recorded.".to_owned(),
                ));
            }
        }
        let is_solved = run.end_reason == Some(EndReason::Solved);
        let is_spent = run.end_reason != Some(EndReason::Budget) || run.actions == run.max_actions;
        let totals = [
            ("actions", run.actions == game.actions() && run.actions <= run.max_actions),
            ("gems", run.gems == game.gems() && run.last_gem_action == game.last_gem_action()),
            ("rooms", run.rooms as usize == game.discoveries().len() || run.started_at.is_none()),
            ("deaths", run.deaths == game.deaths()),
            ("end_reason", is_solved == game.is_won(world) && is_spent),
        ];
        match totals.into_iter().find(|(_, agrees)| !agrees) {
            Some((name, _)) => {
                Err(Error::invalid(format!("The summary's {name} cannot come from these actions.")))
            }
            None => Ok(game),
        }
    }
}
