//! Which part of the world the canvas shows.

use model::{MAX_ZOOM, WORLD_RADIUS};
use web_sys::js_sys::{Math, Number, parse_float};

use crate::browser::gestures::Point;

const MIN_SCALE: f64 = 0.5 / (1 << MAX_ZOOM) as f64;
const MAX_SCALE: f64 = 32.0;

/// A block's x and z.
pub type Column = [i32; 2];

#[derive(Clone, Copy, PartialEq)]
pub struct Viewport {
    /// The x and z in the middle.
    pub middle: [f64; 2],
    /// CSS pixels for each block.
    pub scale: f64,
    /// In CSS pixels.
    pub size: [f64; 2],
}

impl Default for Viewport {
    fn default() -> Self {
        Self { middle: [0.0; 2], scale: 2.0, size: [0.0; 2] }
    }
}

/// The browser's own conversions keep Rust's out of the wasm.
pub fn written(number: f64) -> String {
    Number::from(number).to_string_with_radix(10).map(String::from).unwrap_or_default()
}

impl Viewport {
    /// `place` is `x,z` or `x,z,scale`. Anything else changes nothing.
    pub fn go_to(&mut self, place: &str) -> Option<()> {
        let mut numbers = place.split(',').map(parse_float).take_while(|it| it.is_finite());
        self.middle = [numbers.next()?, numbers.next()?];
        self.scale = numbers.next().unwrap_or(self.scale);
        self.zoom(1.0, [0.0; 2]);
        Some(())
    }

    pub fn fragment(&self) -> String {
        let [x, z] = self.column_at([0.0; 2]);
        format!("#{x},{z},{}", written(Math::round(self.scale * 1000.0) / 1000.0))
    }

    pub fn pan(&mut self, by: Point) {
        let edge = f64::from(WORLD_RADIUS);
        self.middle =
            [0, 1].map(|axis| (self.middle[axis] - by[axis] / self.scale).max(-edge).min(edge));
    }

    /// The place at `around` stays where it is.
    pub fn zoom(&mut self, factor: f64, around: Point) {
        self.pan(around.map(|it| -it));
        self.scale = (self.scale * factor).clamp(MIN_SCALE, MAX_SCALE);
        self.pan(around);
    }

    pub fn column_at(&self, point: Point) -> Column {
        [0, 1].map(|axis| (self.middle[axis] + point[axis] / self.scale).floor() as i32)
    }

    /// The zoom of the tiles that suit its scale.
    pub fn tile_zoom(&self) -> u8 {
        (Math::round(-Math::log2(self.scale)) as u8).min(MAX_ZOOM)
    }

    /// The left, top, width and height of a rectangle in the canvas's own pixels. They are whole, so
    /// that tiles meet without a seam.
    pub fn pixels(&self, from: Column, to: Column, density: f64) -> [f64; 4] {
        let [[left, top], [right, bottom]] = [from, to].map(|column| {
            [0, 1].map(|axis| {
                (((f64::from(column[axis]) - self.middle[axis]) * self.scale
                    + self.size[axis] / 2.0)
                    * density)
                    .floor()
            })
        });
        [left, top, right - left, bottom - top]
    }
}
