//! A run as an animated GIF: the room from above, a map of the world, and a progress bar.

use std::io::{self, Write};

use gif::{Encoder, Frame, Repeat};
use model::arena::{Cell, Discovery, Ground, ROOM_SIZE, Room, Scene};

use crate::Record;

/// A longer run skips actions evenly, so that the file stays small enough to share.
pub const MAX_FRAMES: usize = 2000;

const TILE: usize = 32;
const MARGIN: usize = 16;
const ROOM: usize = TILE * ROOM_SIZE as usize;
const MAP: usize = 120;
const WIDTH: usize = ROOM + MAP + 3 * MARGIN;
const HEIGHT: usize = ROOM + 3 * MARGIN;

/// In hundredths of a second.
const FRAME_TIME: u16 = 15;
const LAST_FRAME_TIME: u16 = 300;

#[derive(Clone, Copy)]
enum Colour {
    Background,
    Unvisited,
    Grass,
    DarkGrass,
    Stone,
    DarkStone,
    Ice,
    White,
    Wood,
    DarkWood,
    Gem,
    Player,
    DeadPlayer,
}

/// The RGB value of each [`Colour`], in the order of its variants.
const PALETTE: [u32; 13] = [
    0x0d1117, 0x232b33, 0x6aa84f, 0x62a047, 0x9aa3ab, 0x6f7880, 0xa8dcf5, 0xffffff, 0xc8924a,
    0x8a5e2a, 0xe85fd0, 0xffd43b, 0xe03131,
];

/// Writes `record` as an animated GIF, and returns the number of frames.
pub fn write_gif(record: &Record, to: impl Write) -> io::Result<usize> {
    let Record { world, steps, .. } = record;
    let game = record.check().map_err(io::Error::other)?;
    let palette: Vec<_> =
        PALETTE.iter().flat_map(|rgb| rgb.to_be_bytes().into_iter().skip(1)).collect();
    let mut gif =
        Encoder::new(to, WIDTH as u16, HEIGHT as u16, &palette).map_err(io::Error::other)?;
    gif.set_repeat(Repeat::Infinite).map_err(io::Error::other)?;

    let frames = (steps.len() + 1).min(MAX_FRAMES);
    for frame in 0..frames {
        let done = frame * steps.len() / (frames - 1).max(1);
        let scene = steps[..done].last().map_or_else(|| world.opening(), |step| Ok(step.scene));
        let scene = scene.map_err(io::Error::other)?;
        let mut canvas = Canvas(vec![Colour::Background as u8; WIDTH * HEIGHT]);
        canvas.room(world.room(scene.board.room).map_err(io::Error::other)?, &scene);
        canvas.map(&world.rooms, game.discoveries(), &scene, done as u32);
        canvas.progress(game.discoveries(), done, steps.len());
        let mut picture = Frame::from_indexed_pixels(WIDTH as u16, HEIGHT as u16, canvas.0, None);
        picture.delay = if frame + 1 == frames { LAST_FRAME_TIME } else { FRAME_TIME };
        gif.write_frame(&picture).map_err(io::Error::other)?;
    }
    gif.into_inner().map_err(io::Error::other)?.flush()?;
    Ok(frames)
}

struct Canvas(Vec<u8>);

impl Canvas {
    fn fill(&mut self, (x, y): (usize, usize), (width, height): (usize, usize), colour: Colour) {
        for row in self.0.chunks_mut(WIDTH).skip(y).take(height) {
            row[x.min(WIDTH)..(x + width).min(WIDTH)].fill(colour as u8);
        }
    }

    /// Fills a tile, leaving a margin of `inset` pixels on each side.
    fn square(&mut self, (x, y): (usize, usize), inset: usize, colour: Colour) {
        self.fill((x + inset, y + inset), (TILE - 2 * inset, TILE - 2 * inset), colour);
    }

    fn room(&mut self, room: &Room, scene: &Scene) {
        let board = &scene.board;
        for cell in Cell::all() {
            let (column, row) = cell.seen_facing(scene.camera.yaw).place();
            let at @ (x, y) =
                (MARGIN + TILE * usize::from(column), MARGIN + TILE * usize::from(row));
            let (rim, middle) = match room.ground(cell, board.filled) {
                Ground::Wall => (Colour::DarkStone, Colour::Stone),
                Ground::Floor if cell.index() % 2 == 0 => (Colour::Grass, Colour::Grass),
                Ground::Floor => (Colour::DarkGrass, Colour::DarkGrass),
                Ground::Ice => (Colour::White, Colour::Ice),
                Ground::Hole => (Colour::Unvisited, Colour::Background),
                Ground::Filled => (Colour::Background, Colour::DarkWood),
            };
            self.square(at, 0, rim);
            self.square(at, 1, middle);
            if scene.gem && cell == room.gem {
                for line in 0..24_usize {
                    let half = 12 - line.abs_diff(12);
                    self.fill((x + TILE / 2 - half, y + 4 + line), (2 * half, 1), Colour::Gem);
                }
            }
            if board.crates.contains(cell) {
                self.square(at, 2, Colour::DarkWood);
                self.square(at, 6, Colour::Wood);
            }
            if board.player == cell {
                self.square(
                    at,
                    5,
                    if room.has_killed(board) { Colour::DeadPlayer } else { Colour::Player },
                );
                self.fill((x + 10, y + 11), (4, 6), Colour::Background);
                self.fill((x + 18, y + 11), (4, 6), Colour::Background);
            }
        }
    }

    fn map(&mut self, rooms: &[Room], discoveries: &[Discovery], scene: &Scene, done: u32) {
        let places = rooms.iter().map(|room| room.name.place());
        let pitch = MAP / places.map(|(x, y)| usize::from(x.max(y)) + 1).max().unwrap_or(1);
        for room in rooms {
            let (column, row) = room.name.place();
            let x = ROOM + 2 * MARGIN + pitch * usize::from(column);
            let y = MARGIN + pitch * usize::from(row);
            let colour = match discoveries.iter().find(|it| it.room == room.name) {
                Some(visit) if visit.has_gem_by(done) => Colour::Gem,
                Some(visit) if visit.entered_at <= done => Colour::DarkStone,
                _ => Colour::Unvisited,
            };
            if room.name == scene.board.room {
                self.fill((x, y), (pitch, pitch), Colour::Player);
            }
            self.fill((x + 2, y + 2), (pitch - 4, pitch - 4), colour);
        }
    }

    fn progress(&mut self, discoveries: &[Discovery], done: usize, total: usize) {
        let (y, length) = (ROOM + 2 * MARGIN - 4, WIDTH - 2 * MARGIN);
        let along = |number: usize| length * number / total.max(1);
        self.fill((MARGIN, y), (length, 6), Colour::Unvisited);
        self.fill((MARGIN, y), (along(done), 6), Colour::Stone);
        for number in discoveries.iter().filter_map(|it| it.gem_at) {
            self.fill((MARGIN + along(number as usize) - 1, y - 2), (3, 10), Colour::Gem);
        }
    }
}
