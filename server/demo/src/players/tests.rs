use std::collections::BTreeSet;

use simulator::Config;
use tempfile::TempDir;

use super::cast::CIRCUIT_KEEPER;
use super::*;
use crate::world::village::{CIRCUIT_VIEWPOINT, TOWER};

struct Script {
    game: Game,
    players: Players,
    _dir: TempDir,
}

impl Script {
    fn start() -> Self {
        let dir = tempfile::tempdir().unwrap();
        let mut config = Config::new(dir.path(), "unused");
        config.settings.view_distance = None;
        let mut game = Game::open(&config).unwrap();
        let players = Players::introduce(&mut game).unwrap();
        game.overworld().generate((TOWER[0] >> 4, TOWER[2] >> 4));
        Self { game, players, _dir: dir }
    }

    /// Gives who is online after each turn.
    fn play(&mut self, turns: usize) -> Vec<BTreeSet<String>> {
        let turn = |_| {
            self.players.take_turn(&mut self.game).unwrap();
            self.game.players().iter().map(|it| it.name.clone()).collect()
        };
        (0..turns).map(turn).collect()
    }
}

#[test]
fn all_come_and_go_but_the_keeper_and_the_banned() {
    let hour = Script::start().play(3600);
    for character in CAST {
        let online = hour.iter().filter(|it| it.contains(character.name)).count();
        let expected = match character.standing {
            Standing::Banned(_) => 0..=0,
            _ if character.name == CIRCUIT_KEEPER => 3600..=3600,
            _ => 1..=3599,
        };
        assert!(expected.contains(&online), "{} for {online} turns", character.name);
    }
}

#[test]
fn someone_is_online_even_with_the_keeper_banned() {
    let mut script = Script::start();
    script.game.ban(CIRCUIT_KEEPER, "A test");
    assert!(script.play(7200).iter().all(|it| !it.is_empty() && !it.contains(CIRCUIT_KEEPER)));
}

#[test]
fn a_teleported_keeper_stays_a_while_and_then_returns_to_the_circuit() {
    let mut script = Script::start();
    script.game.run(&format!("tp {CIRCUIT_KEEPER} 500.5 70 500.5"));
    script.play(30);
    assert_eq!(script.game.player(CIRCUIT_KEEPER).unwrap().pos, [500.5, 70.0, 500.5]);
    script.play(40);
    let pos = script.game.player(CIRCUIT_KEEPER).unwrap().pos;
    assert_eq!(pos, walking::middle_of(CIRCUIT_VIEWPOINT));
}

#[test]
fn the_builder_works_around_a_block_that_is_not_theirs() {
    let mut script = Script::start();
    let [foreign, own] = [0, 1].map(|dx| [TOWER[0] + dx, TOWER[1], TOWER[2] - 2]);
    script.game.overworld().set(foreign, "gold_block").unwrap();
    script.play(20);
    assert_eq!(script.game.overworld().block(own).name(), "stone_bricks");
    script.play(1200);
    assert_eq!(script.game.overworld().block(foreign).name(), "gold_block");
}
