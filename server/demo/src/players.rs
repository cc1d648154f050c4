//! The simulated players, who come, walk about, chat, build and go.

pub mod cast;
mod routine;
mod tower;
mod walking;

use std::time::Duration;

use anyhow::{Context, Result};
use fastnbt::Value;
use rand::SeedableRng;
use rand::rngs::StdRng;
use simulator::Game;

use self::cast::{CAST, Character, Standing};
use self::routine::Routine;
use crate::game::run_command;
use crate::world::SEED;

/// How often each player does something.
pub const TURN: Duration = Duration::from_secs(1);

pub struct Players {
    routines: Vec<Routine>,
    random: StdRng,
}

impl Players {
    /// Gives everyone their file and their place on the lists. Some of them stay online.
    pub fn introduce(game: &mut Game) -> Result<Self> {
        let mut random = StdRng::seed_from_u64(SEED as u64);
        let mut routines = Vec::new();
        for character in CAST {
            let mut routine = Routine::new(character);
            routine.join(game, &mut random);
            equip(game, character)?;
            if !character.starts_online {
                routine.leave(game, &mut random);
            }
            routines.push(routine);
        }
        Ok(Self { routines, random })
    }

    pub fn take_turn(&mut self, game: &mut Game) -> Result<()> {
        for routine in &mut self.routines {
            routine.take_turn(game, &mut self.random)?;
        }
        // Pistons stop on an empty server, so someone comes early, unless all are banned.
        if game.players().is_empty()
            && let Some(routine) = self.routines.iter_mut().find(|it| it.may_join(game))
        {
            routine.join(game, &mut self.random);
        }
        Ok(())
    }
}

fn equip(game: &mut Game, character: &Character) -> Result<()> {
    let name = character.name;
    let player = game.player(name).with_context(|| format!("{name} could not join"))?;
    player.data.insert("XpLevel".into(), Value::Int(character.level));
    for item in character.inventory {
        run_command(game, &format!("give {name} {}", item.give_arguments()), "Gave")?;
    }
    if matches!(character.standing, Standing::Operator | Standing::Whitelisted) {
        run_command(game, &format!("whitelist add {name}"), "Added")?;
    }
    match character.standing {
        Standing::Operator => run_command(game, &format!("op {name}"), "Made"),
        Standing::Banned(reason) => run_command(game, &format!("ban {name} {reason}"), "Banned"),
        Standing::Whitelisted | Standing::Guest => Ok(()),
    }
}

#[cfg(test)]
mod tests;
