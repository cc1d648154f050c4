//! The rules on rooms drawn by hand, and properties of seeded worlds under seeded play.

use std::sync::LazyLock;

use model::arena::{Cell, Direction, Effect, GameAction, Ground, Room, RoomName, World};

use crate::game::UNDO_DEPTH;
use crate::rng::Rng;
use crate::solver::is_solvable;
use crate::{Game, generate, shortest_path, solve};

static WORLDS: LazyLock<Vec<World>> = LazyLock::new(|| (0..8).map(generate).collect());

/// A world of one room, whose second row is `row` and whose third is floor.
fn corridor(row: &str) -> World {
    let cells = |glyph| row.match_indices(glyph).map(|(x, _)| Cell::new(x as u8, 1).unwrap());
    let ground = row.replace(['@', 'C', 'G'], ".");
    let room = Room {
        name: RoomName::FIRST,
        rows: vec!["#########".into(), ground, "#.......#".into()],
        crates: cells('C').collect(),
        gem: cells('G').next().unwrap_or(Cell::CENTRE),
        start: cells('@').next().unwrap(),
    };
    World { rooms: vec![room] }
}

/// Plays `actions`, and gives the game and the last one's effect.
fn play(world: &World, actions: &str) -> (Game, model::Result<Effect>) {
    let mut game = Game::begin(world, RoomName::FIRST).unwrap();
    let mut last = Ok(Effect::Unchanged);
    for action in actions.split(',') {
        last = game.act(world, action.parse().unwrap());
    }
    (game, last)
}

fn any_action(rng: &mut Rng, game: &Game) -> GameAction {
    match rng.below(20) {
        0 => GameAction::Undo,
        1 => GameAction::Reset,
        2 => GameAction::GoToLevel(rng.pick(game.discoveries()).room),
        3 | 4 => GameAction::RotateCamera(rng.pick(Direction::ALL)),
        _ => GameAction::Move(rng.pick(Direction::ALL)),
    }
}

#[test]
fn each_rule_of_movement_holds() {
    for (before, actions, after, effect) in [
        ("#@......#", "right", "#.@.....#", Effect::Moved),
        ("#@......#", "left", "#@......#", Effect::Blocked),
        ("#@C.....#", "right", "#.@C....#", Effect::Pushed),
        ("#@CC....#", "right", "#@CC....#", Effect::Blocked),
        ("#.....@C.", "right", "#.....@C.", Effect::Blocked),
        ("#@CO....#", "right", "#.@=....#", Effect::Filled),
        ("#@CO....#", "right,right,right", "#..=@...#", Effect::Moved),
        ("#@O.....#", "right", "#.@.....#", Effect::Died),
        ("#@~~~...#", "right", "#.~~~@..#", Effect::Slid),
        ("#@~~~C..#", "right", "#.~~@C..#", Effect::Slid),
        ("#@~~O...#", "right", "#.~~@...#", Effect::Died),
        ("#@C~~O..#", "right", "#.@~~=..#", Effect::Filled),
        ("#@C~~#..#", "right", "#.@~c#..#", Effect::Pushed),
        ("#@CG....#", "right", "#.@X....#", Effect::Pushed),
        ("#@~G....#", "right", "#.~@....#", Effect::Gem),
        ("#@G.....#", "right,undo", "#@......#", Effect::Undone),
        ("#@CO....#", "right,right,reset", "#@CO....#", Effect::Reset),
        ("#@CO....#", "right,reset,undo", "#.@=....#", Effect::Undone),
        ("#@O.....#", "right,undo,undo", "#@O.....#", Effect::Unchanged),
        ("#@......#", "rotate_camera_right,up,rotate_camera_left", "#.@.....#", Effect::Rotated),
    ] {
        let world = corridor(before);
        let (game, last) = play(&world, actions);
        let row = game.observe(&world).unwrap().view[1].replace(' ', "");
        assert_eq!((&*row, last), (after, Ok(effect)), "{before} after {actions}");
    }
}

#[test]
fn the_dead_cannot_move_and_nobody_can_go_where_they_have_not_been() {
    let (game, last) = play(&corridor("#@O.....#"), "right,left");
    assert!(last.unwrap_err().message.contains("undo, reset or go_to_level"));
    assert_eq!((game.actions(), game.deaths()), (1, 1));
    let (game, last) = play(&WORLDS[0], "go_to_level BxA");
    assert!(last.unwrap_err().message.contains("not been in BxA"));
    assert_eq!(game.actions(), 0);
}

#[test]
fn undo_reaches_back_only_so_far() {
    let world = corridor("#@......#");
    let walk = "right,left,".repeat(UNDO_DEPTH) + &"undo,".repeat(UNDO_DEPTH - 1) + "undo";
    assert_eq!(play(&world, &walk).1, Ok(Effect::Undone));
    assert_eq!(play(&world, &(walk + ",undo")).1, Ok(Effect::Unchanged));
}

#[test]
fn the_pitch_changes_what_is_seen() {
    let world = &WORLDS[0];
    let seen = |turns: &str| play(world, &format!("rotate_camera_right{turns}")).0.observe(world);
    let [overhead, high, middle, low] =
        [",rotate_camera_up", "", ",rotate_camera_down", ",rotate_camera_down,rotate_camera_down"]
            .map(|turns| seen(turns).unwrap());
    let views = [&overhead, &high, &middle, &low];
    let hidden = views.map(|it| it.view.concat().matches('?').count());
    assert!(hidden[..2] == [0, 0] && 0 < hidden[2] && hidden[2] < hidden[3], "{hidden:?}");
    assert_eq!(
        views.map(|it| it.view_ahead.as_ref().map(Vec::len)),
        [None, None, Some(5), Some(9)]
    );
    assert_eq!(views.map(|it| it.doors.is_some()), [true, false, false, false]);
    assert_eq!(high.exits[&Direction::Up].to_string(), "BxA");
}

#[test]
fn the_solver_tells_a_room_that_cannot_be_solved() {
    let walled_in = |row| {
        let mut room = corridor(row).rooms.remove(0);
        room.rows.pop();
        is_solvable(&room)
    };
    assert!(walled_in("#@C.O.G.#"));
    assert!(!walled_in("#@C.OOG.#"));
    // Its door can be reached, but whoever comes in by it has no crate to push.
    assert!(!walled_in("#@C.GO..."));
}

#[test]
fn a_seed_gives_one_world_and_the_solver_takes_all_its_gems() {
    assert_eq!(generate(0), WORLDS[0]);
    assert_ne!(WORLDS[0], WORLDS[1]);
    for world in WORLDS.iter() {
        let mut game = Game::begin(world, RoomName::FIRST).unwrap();
        for action in solve(world).unwrap() {
            assert!(!game.is_won(world));
            game.act(world, action).unwrap();
        }
        assert_eq!((game.gems(), game.deaths()), (25, 0));
    }
}

#[test]
fn doors_meet_and_every_room_is_solvable_from_each() {
    for (world, room) in WORLDS.iter().flat_map(|it| it.rooms.iter().map(move |room| (it, room))) {
        assert!(is_solvable(room), "{room:#?}");
        for (out, door) in room.doors() {
            let next = world.room(room.name.neighbour(out).unwrap()).unwrap();
            assert!(next.doors().any(|it| it == (out.turned(2), door.across(out))));
        }
    }
}

#[test]
fn rooms_grow_harder_away_from_the_start() {
    let mean_moves = |levels: std::ops::Range<u8>| {
        let rooms = WORLDS.iter().flat_map(|world| &world.rooms);
        let moves: Vec<_> = rooms
            .filter(|room| levels.contains(&(room.name.place().0 + room.name.place().1)))
            .map(|room| shortest_path(room, room.opening().board, room.gem).unwrap().len())
            .collect();
        moves.iter().sum::<usize>() / moves.len()
    };
    let means = [0..2, 2..5, 5..9].map(mean_moves);
    assert!(means[0] + 3 < means[1] && means[1] + 3 < means[2], "{means:?}");
}

#[test]
fn random_play_gets_few_gems_and_breaks_no_invariant() {
    for (seed, world) in (0..).zip(WORLDS.iter()) {
        let (mut rng, mut game) = (Rng(seed), Game::begin(world, RoomName::FIRST).unwrap());
        while game.actions() < 5000 {
            let (before, action) = (game.clone(), any_action(&mut rng, &game));
            assert_eq!(action.to_string().parse(), Ok(action));
            let Ok(effect) = game.act(world, action) else {
                assert_eq!(game, before);
                continue;
            };
            let board = game.scene().board;
            let room = world.room(board.room).unwrap();
            let ground = |cell| room.ground(cell, board.filled);
            assert!(ground(board.player) != Ground::Wall && !board.crates.contains(board.player));
            assert!(board.crates.iter().all(|it| !it.is_edge() && ground(it) != Ground::Hole));
            let crates = board.crates.iter().chain(board.filled.iter());
            assert_eq!(crates.count(), room.crates.iter().count());
            assert!(game.gems() >= before.gems());
            if matches!(action, GameAction::Move(_)) && effect != Effect::Blocked {
                let mut undone = game.clone();
                undone.act(world, GameAction::Undo).unwrap();
                assert_eq!(undone.scene().board, before.scene().board);
            }
        }
        assert!(game.gems() <= 3, "seed {seed} gave {} gems", game.gems());
    }
}
