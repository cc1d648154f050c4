//! All that is kept of a run.

use model::arena::{EndReason, RoomName, Run, Step, World};
use model::{Error, Result};

use crate::Game;

/// A run with its world and every action.
#[derive(Debug, Clone)]
pub struct Record {
    /// Its settings and its result.
    pub run: Run,
    /// What it was played on.
    pub world: World,
    /// What was done.
    pub steps: Vec<Step>,
}

impl Record {
    /// Plays the actions again, and gives the game if all comes out as recorded.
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
                return Err(wrong("leaves the room otherwise than is recorded.".to_owned()));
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
