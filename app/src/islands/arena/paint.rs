//! The picture of a reel's moment: the room, a map of the world, and where in the run it is.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use leptos::prelude::window;
use model::arena::{Board, Cell, Ground, Heading, Pitch, ROOM_SIZE, Room, Scene, World};
use wasm_bindgen::JsCast;
use web_sys::HtmlCanvasElement;

use super::lens::{Lens, Rgb, Spot};
use super::reel::Reel;

const GRASS: [Rgb; 2] = [0x72b356, 0x69a94f];
const DOORWAY: Rgb = 0xe0cf9a;
const EARTH: Rgb = 0x7a5638;
const STONE: Rgb = 0xa4adb5;
const ICE: Rgb = 0xb4e4fa;
const SHAFT: Rgb = 0x3d2c1e;
const PIT: Rgb = 0x0b0d10;
const WOOD: Rgb = 0xd9a055;
const DARK_WOOD: Rgb = 0xa8733a;
const GEM: Rgb = 0xf55ad8;
const PLAYER: Rgb = 0xffd83d;
const FALLEN: Rgb = 0xf0453a;
const VISOR: Rgb = 0x263548;
const UNVISITED: Rgb = 0x2b3746;
const VISITED: Rgb = 0x8391a0;

/// How thick the ground is, and so how deep a hole.
const DEPTH: f64 = 0.6;

/// The part of a move, and of what is left of a turn, that one frame covers.
const EASE: f64 = 0.25;

/// What is on the canvas. It glides to each new moment, and is left alone once it is there.
#[derive(Default)]
pub struct Shot {
    /// The board that things glide from, and the scene that they glide to.
    scenes: Option<(Board, Scene)>,
    progress: f64,
    yaw: f64,
    pitch: f64,
    /// The canvas's width, the position and the run's length, as last painted.
    painted: (u32, u32, u32),
}

impl Shot {
    pub fn paint(&mut self, canvas: &HtmlCanvasElement, reel: &Reel) -> Option<()> {
        let (world, scene) = (reel.world.as_ref()?, reel.scene()?);
        let width = (f64::from(canvas.client_width()) * window().device_pixel_ratio()) as u32;
        let painted = (width, reel.position, reel.run.actions);
        let (from, is_moving) = self.glide_to(scene);
        if std::mem::replace(&mut self.painted, painted) == painted && !is_moving {
            return None;
        }
        if canvas.width() != width {
            canvas.set_width(width);
            canvas.set_height(width * 3 / 4);
        }
        let size = (f64::from(width), f64::from(canvas.height()));
        let pen = canvas.get_context("2d").ok()??.unchecked_into();
        let (lens, room) =
            (Lens::new(pen, size, self.yaw, self.pitch), world.room(scene.board.room).ok()?);
        let has_fallen = room.has_killed(&scene.board) && self.progress >= 1.0;
        ground(&lens, room, &scene.board, has_fallen);
        things(&lens, room, &scene, (&from, self.progress), has_fallen);
        map(&lens, world, reel, room);
        timeline(&lens, reel);
        Some(())
    }

    /// Goes one frame on. Gives the board that things come from, and whether anything moved.
    fn glide_to(&mut self, scene: Scene) -> (Board, bool) {
        let yaw = FRAC_PI_2 * f64::from(scene.camera.yaw as u8);
        let pitch = match scene.camera.pitch {
            Pitch::Overhead => 1.5,
            Pitch::High => 0.98,
            Pitch::Middle => 0.7,
            Pitch::Low => 0.42,
        };
        let from = match self.scenes {
            Some((from, shown)) if shown == scene => from,
            Some((_, shown)) => {
                self.progress = 0.0;
                if shown.board.room == scene.board.room { shown.board } else { scene.board }
            }
            None => {
                (self.yaw, self.pitch) = (yaw, pitch);
                scene.board
            }
        };
        self.scenes = Some((from, scene));
        // The short way round.
        if (yaw - self.yaw).abs() > PI {
            self.yaw += TAU.copysign(yaw - self.yaw);
        }
        let (turn, tilt) = (yaw - self.yaw, pitch - self.pitch);
        let is_moving = self.progress < 1.0 || turn.abs() + tilt.abs() > 0.001;
        (self.yaw, self.pitch) = (self.yaw + turn * EASE, self.pitch + tilt * EASE);
        self.progress = (self.progress + EASE).min(1.0);
        (from, is_moving)
    }
}

fn middle(cell: Cell) -> Spot {
    let (x, y) = cell.place();
    (f64::from(x) + 0.5, f64::from(y) + 0.5)
}

/// Holes come first, so that the ground before them covers what cannot be seen of them.
fn ground(lens: &Lens, room: &Room, board: &Board, has_fallen: bool) {
    for hole in Cell::all().filter(|&cell| room.ground(cell, board.filled) == Ground::Hole) {
        lens.square(middle(hole), (0.5, -DEPTH), PIT);
        lens.sides(middle(hole), (0.5, 0.0), (0.5, -DEPTH), 0.0, SHAFT);
        if has_fallen && hole == board.player {
            lens.block(middle(hole), 0.3, (-DEPTH, -0.1), FALLEN);
        }
    }
    let half = f64::from(ROOM_SIZE) / 2.0;
    lens.sides(middle(Cell::CENTRE), (half, -DEPTH), (half, 0.0), 0.0, EARTH);
    for cell in Cell::all() {
        let colour = match room.ground(cell, board.filled) {
            Ground::Hole => continue,
            Ground::Floor if cell.is_edge() => DOORWAY,
            Ground::Floor | Ground::Wall => GRASS[usize::from(cell.index() % 2)],
            Ground::Ice => ICE,
            Ground::Filled => DARK_WOOD,
        };
        lens.square(middle(cell), (0.5, 0.0), colour);
    }
}

#[derive(Clone, Copy)]
enum Thing {
    Wall,
    Crate,
    Gem,
    Player,
}

fn things(
    lens: &Lens,
    room: &Room,
    scene: &Scene,
    (from, progress): (&Board, f64),
    has_fallen: bool,
) {
    let board = &scene.board;
    let between = |from: Cell, to: Cell| {
        let (from, to) = (middle(from), middle(to));
        (from.0 + (to.0 - from.0) * progress, from.1 + (to.1 - from.1) * progress)
    };
    let mut far_to_near: Vec<(Spot, Thing)> = Vec::new();
    let mut add = |spot, thing| {
        let place =
            far_to_near.partition_point(|it| lens.remoteness(it.0) >= lens.remoteness(spot));
        far_to_near.insert(place, (spot, thing));
    };
    let vacated = from.crates.iter().find(|&cell| !board.crates.contains(cell));
    for cell in Cell::all() {
        if room.ground(cell, board.filled) == Ground::Wall {
            add(middle(cell), Thing::Wall);
        } else if board.crates.contains(cell) {
            let origin = vacated.filter(|_| !from.crates.contains(cell));
            add(between(origin.unwrap_or(cell), cell), Thing::Crate);
        } else if scene.gem && cell == room.gem {
            add(middle(cell), Thing::Gem);
        }
    }
    if !has_fallen {
        add(between(from.player, board.player), Thing::Player);
    }
    far_to_near.into_iter().for_each(|(spot, thing)| draw(lens, spot, thing));
}

fn draw(lens: &Lens, spot: Spot, thing: Thing) {
    match thing {
        Thing::Wall => lens.block(spot, 0.5, (0.0, 0.55), STONE),
        Thing::Crate => {
            lens.block(spot, 0.39, (0.0, 0.74), DARK_WOOD);
            lens.square(spot, (0.29, 0.74), WOOD);
        }
        Thing::Gem => lens.gem(spot, GEM),
        Thing::Player => {
            lens.block(spot, 0.29, (0.0, 0.5), PLAYER);
            lens.block(spot, 0.22, (0.5, 0.82), VISOR);
            lens.block(spot, 0.24, (0.82, 0.98), PLAYER);
        }
    }
}

/// The world with north at the top: where the player has been, and where it has the gem.
fn map(lens: &Lens, world: &World, reel: &Reel, current: &Room) {
    let pitch = lens.height * 0.04;
    let columns = world.rooms.last().map_or(0, |room| room.name.place().0) + 1;
    for room in &world.rooms {
        let (column, row) = room.name.place();
        let x = lens.width - pitch * (f64::from(columns - column) + 0.1);
        let y = pitch * (f64::from(row) + 1.1);
        let dot = |(x, y): Spot, size: f64, colour| {
            let size = size * pitch;
            lens.patch((x - size / 2.0, y - size / 2.0), (size, size), colour);
        };
        let visit = reel.discoveries.iter().find(|it| it.room == room.name);
        let Some(visit) = visit.filter(|it| it.entered_at <= reel.position) else {
            dot((x, y), 0.7, UNVISITED);
            continue;
        };
        for (out, _) in room.doors() {
            let reach =
                pitch * if matches!(out, Heading::East | Heading::South) { 0.5 } else { -0.5 };
            let is_across = matches!(out, Heading::East | Heading::West);
            dot(if is_across { (x + reach, y) } else { (x, y + reach) }, 0.3, VISITED);
        }
        dot((x, y), 0.7, if room.name == current.name { PLAYER } else { VISITED });
        if visit.has_gem_by(reel.position) {
            dot((x, y), 0.44, GEM);
        }
    }
}

/// A strip along the bottom, with a mark for each gem.
fn timeline(lens: &Lens, reel: &Reel) {
    let thickness = lens.height * 0.012;
    let along = |number: u32| lens.width * f64::from(number) / f64::from(reel.run.actions.max(1));
    let top = lens.height - thickness;
    lens.patch((0.0, top), (lens.width, thickness), UNVISITED);
    lens.patch((0.0, top), (along(reel.position), thickness), VISITED);
    for number in reel.discoveries.iter().filter_map(|it| it.gem_at) {
        lens.patch((along(number) - thickness, top - thickness), (thickness, 2.0 * thickness), GEM);
    }
}
