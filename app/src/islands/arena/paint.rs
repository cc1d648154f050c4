//! Paints the moment shown: the room, a map of the world, and the position in the run.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use leptos::prelude::window;
use model::arena::{Board, Cell, Ground, Heading, Pitch, ROOM_SIZE, Room, Scene, World};
use wasm_bindgen::JsCast;
use web_sys::HtmlCanvasElement;

use super::playback::Playback;
use super::renderer::{Point, Renderer, Rgb};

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

/// What is on the canvas. It moves smoothly to each new moment, and is then not repainted.
#[derive(Default)]
pub struct Animation {
    /// The board that objects move from, and the scene that they move to.
    scenes: Option<(Board, Scene)>,
    progress: f64,
    yaw: f64,
    pitch: f64,
    /// The canvas's width, the position and the run's length, as last painted.
    painted: (u32, u32, u32),
}

impl Animation {
    pub fn paint(&mut self, canvas: &HtmlCanvasElement, playback: &Playback) -> Option<()> {
        let (world, scene) = (playback.world.as_ref()?, playback.scene()?);
        let width = (f64::from(canvas.client_width()) * window().device_pixel_ratio()) as u32;
        let painted = (width, playback.position, playback.run.actions);
        let (from, is_moving) = self.animate_to(scene);
        if std::mem::replace(&mut self.painted, painted) == painted && !is_moving {
            return None;
        }
        if canvas.width() != width {
            canvas.set_width(width);
            canvas.set_height(width * 3 / 4);
        }
        let size = (f64::from(width), f64::from(canvas.height()));
        let context = canvas.get_context("2d").ok()??.unchecked_into();
        let (renderer, room) = (
            Renderer::new(context, size, self.yaw, self.pitch),
            world.room(scene.board.room).ok()?,
        );
        let has_fallen = room.has_killed(&scene.board) && self.progress >= 1.0;
        ground(&renderer, room, &scene.board, has_fallen);
        objects(&renderer, room, &scene, (&from, self.progress), has_fallen);
        map(&renderer, world, playback, room);
        timeline(&renderer, playback);
        Some(())
    }

    /// Advances by one frame. Gives the board that objects come from, and whether anything moved.
    fn animate_to(&mut self, scene: Scene) -> (Board, bool) {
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
        // The camera turns the short way round.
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

fn middle(cell: Cell) -> Point {
    let (x, y) = cell.place();
    (f64::from(x) + 0.5, f64::from(y) + 0.5)
}

/// Holes come first, so that the ground before them covers what cannot be seen of them.
fn ground(renderer: &Renderer, room: &Room, board: &Board, has_fallen: bool) {
    for hole in Cell::all().filter(|&cell| room.ground(cell, board.filled) == Ground::Hole) {
        renderer.square(middle(hole), (0.5, -DEPTH), PIT);
        renderer.sides(middle(hole), (0.5, 0.0), (0.5, -DEPTH), 0.0, SHAFT);
        if has_fallen && hole == board.player {
            renderer.block(middle(hole), 0.3, (-DEPTH, -0.1), FALLEN);
        }
    }
    let half = f64::from(ROOM_SIZE) / 2.0;
    renderer.sides(middle(Cell::CENTRE), (half, -DEPTH), (half, 0.0), 0.0, EARTH);
    for cell in Cell::all() {
        let colour = match room.ground(cell, board.filled) {
            Ground::Hole => continue,
            Ground::Floor if cell.is_edge() => DOORWAY,
            Ground::Floor | Ground::Wall => GRASS[usize::from(cell.index() % 2)],
            Ground::Ice => ICE,
            Ground::Filled => DARK_WOOD,
        };
        renderer.square(middle(cell), (0.5, 0.0), colour);
    }
}

#[derive(Clone, Copy)]
enum Object {
    Wall,
    Crate,
    Gem,
    Player,
}

fn objects(
    renderer: &Renderer,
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
    let mut far_to_near: Vec<(Point, Object)> = Vec::new();
    let mut add = |point, object| {
        let place = far_to_near.partition_point(|it| {
            renderer.distance_squared(it.0) >= renderer.distance_squared(point)
        });
        far_to_near.insert(place, (point, object));
    };
    let vacated = from.crates.iter().find(|&cell| !board.crates.contains(cell));
    for cell in Cell::all() {
        if room.ground(cell, board.filled) == Ground::Wall {
            add(middle(cell), Object::Wall);
        } else if board.crates.contains(cell) {
            let origin = vacated.filter(|_| !from.crates.contains(cell));
            add(between(origin.unwrap_or(cell), cell), Object::Crate);
        } else if scene.gem && cell == room.gem {
            add(middle(cell), Object::Gem);
        }
    }
    if !has_fallen {
        add(between(from.player, board.player), Object::Player);
    }
    far_to_near.into_iter().for_each(|(point, object)| draw(renderer, point, object));
}

fn draw(renderer: &Renderer, point: Point, object: Object) {
    match object {
        Object::Wall => renderer.block(point, 0.5, (0.0, 0.55), STONE),
        Object::Crate => {
            renderer.block(point, 0.39, (0.0, 0.74), DARK_WOOD);
            renderer.square(point, (0.29, 0.74), WOOD);
        }
        Object::Gem => renderer.gem(point, GEM),
        Object::Player => {
            renderer.block(point, 0.29, (0.0, 0.5), PLAYER);
            renderer.block(point, 0.22, (0.5, 0.82), VISOR);
            renderer.block(point, 0.24, (0.82, 0.98), PLAYER);
        }
    }
}

/// The world with north at the top: where the player has been, and where it has the gem.
fn map(renderer: &Renderer, world: &World, playback: &Playback, current: &Room) {
    let spacing = renderer.height * 0.04;
    let columns = world.rooms.last().map_or(0, |room| room.name.place().0) + 1;
    for room in &world.rooms {
        let (column, row) = room.name.place();
        let x = renderer.width - spacing * (f64::from(columns - column) + 0.1);
        let y = spacing * (f64::from(row) + 1.1);
        let dot = |(x, y): Point, size: f64, colour| {
            let size = size * spacing;
            renderer.rectangle((x - size / 2.0, y - size / 2.0), (size, size), colour);
        };
        let discovery = playback.discoveries.iter().find(|it| it.room == room.name);
        let Some(discovery) = discovery.filter(|it| it.entered_at <= playback.position) else {
            dot((x, y), 0.7, UNVISITED);
            continue;
        };
        for (out, _) in room.doors() {
            let reach =
                spacing * if matches!(out, Heading::East | Heading::South) { 0.5 } else { -0.5 };
            let is_across = matches!(out, Heading::East | Heading::West);
            dot(if is_across { (x + reach, y) } else { (x, y + reach) }, 0.3, VISITED);
        }
        dot((x, y), 0.7, if room.name == current.name { PLAYER } else { VISITED });
        if discovery.has_gem_by(playback.position) {
            dot((x, y), 0.44, GEM);
        }
    }
}

/// A strip along the bottom, with a mark for each gem.
fn timeline(renderer: &Renderer, playback: &Playback) {
    let thickness = renderer.height * 0.012;
    let along =
        |number: u32| renderer.width * f64::from(number) / f64::from(playback.run.actions.max(1));
    let top = renderer.height - thickness;
    renderer.rectangle((0.0, top), (renderer.width, thickness), UNVISITED);
    renderer.rectangle((0.0, top), (along(playback.position), thickness), VISITED);
    for number in playback.discoveries.iter().filter_map(|it| it.gem_at) {
        renderer.rectangle(
            (along(number) - thickness, top - thickness),
            (thickness, 2.0 * thickness),
            GEM,
        );
    }
}
