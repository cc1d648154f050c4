//! A room as text.

use std::io::Write;

use anyhow::Result;
use arena::{Game, LEGEND, Observation};
use clap::Args;
use model::arena::{Camera, Direction, GameAction, Heading, Pitch, World};
use serde_json::json;

use super::Place;

#[derive(Args)]
pub struct Show {
    #[command(flatten)]
    place: Place,
    /// The heading that is up: north, east, south or west
    #[arg(long, default_value_t = Camera::default().yaw)]
    yaw: Heading,
    /// The camera's height: overhead, high, middle or low
    #[arg(long, default_value_t = Camera::default().pitch)]
    pitch: Pitch,
    /// Print the observation as agents get it
    #[arg(long)]
    json: bool,
    /// Hide nothing, and add the shortest way to the gem; with --json, also the whole world
    #[arg(long, conflicts_with = "pitch")]
    omniscient: bool,
}

impl Show {
    pub fn run(self) -> Result<()> {
        let world = arena::generate(self.place.seed);
        let game = self.arrive(&world)?;
        let (room, scene) = (world.room(self.place.level)?, game.scene());
        let observation = game.observe(&world)?;
        let solution = self.omniscient.then(|| {
            let way = arena::shortest_path(room, scene.board, room.gem).unwrap_or_default();
            way.into_iter().map(|it| scene.camera.direction(it).as_str()).collect::<Vec<_>>()
        });

        let text = match (self.json, solution) {
            (true, None) => format!("{:#}", json!(observation)),
            (true, Some(solution)) => {
                let mut all = json!(observation);
                (all["solution"], all["world"]) = (json!(solution), json!(world));
                format!("{all:#}")
            }
            (false, None) => describe(&observation),
            (false, Some(way)) => {
                format!("{}\n\nTo the gem: {}", describe(&observation), way.join(" "))
            }
        };
        Ok(writeln!(std::io::stdout(), "{text}")?)
    }

    /// A game in the room, with the camera turned as asked.
    fn arrive(&self, world: &World) -> Result<Game> {
        let mut game = Game::begin(world, self.place.level)?;
        loop {
            let turn = match game.scene().camera {
                Camera { yaw, .. } if yaw != self.yaw => Direction::Right,
                Camera { pitch, .. } if pitch < self.pitch => Direction::Down,
                Camera { pitch, .. } if pitch > self.pitch => Direction::Up,
                _ => return Ok(game),
            };
            game.act(world, GameAction::RotateCamera(turn))?;
        }
    }
}

/// An observation in 14 lines of at most 51 characters, which fit an in-game computer's screen.
pub fn describe(seen: &Observation) -> String {
    let Observation { room, camera: Camera { yaw, pitch }, gems, total_gems, .. } = seen;
    let beside: Vec<_> = match (&seen.view_ahead, &seen.doors) {
        (Some(ahead), _) => ahead.clone(),
        (None, Some(doors)) => {
            doors[&room.to_string()].iter().map(|to| format!("door to {to}")).collect()
        }
        (None, None) => seen.exits.iter().map(|(way, to)| format!("{way:<5} to {to}")).collect(),
    };
    let mut text = format!("Room {room}   Gems {gems}/{total_gems}   Facing {yaw}, {pitch}\n\n");
    for (index, row) in seen.view.iter().enumerate() {
        let line = format!("  {row}      {}", beside.get(index).map_or("", String::as_str));
        text += line.trim_end();
        text.push('\n');
    }
    text + "\n" + LEGEND
}
