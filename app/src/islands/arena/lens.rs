//! Draws solids in perspective on a 2D canvas.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, SQRT_2};

use model::arena::ROOM_SIZE;
use web_sys::CanvasRenderingContext2d;
// The browser's own, which spares the wasm a maths library.
use web_sys::js_sys::Math::{cos, sin};

/// From the camera to the middle of the room, in cells.
const DISTANCE: f64 = 17.0;

/// With this, the room fills most of the picture's height at any pitch.
const ZOOM: f64 = 1.6;

/// How bright the north, east, south and west faces are, beside a top of 100.
const DAYLIGHT: [u32; 4] = [66, 74, 84, 70];

/// A place on the floor, in cells east and south of the room's north-west corner.
pub type Spot = (f64, f64);

/// A square around a spot: half its side, and its height above the floor.
pub type Level = (f64, f64);

/// A colour, as `0xrrggbb`.
pub type Rgb = u32;

/// A camera that circles the middle of the room.
pub struct Lens {
    pub pen: CanvasRenderingContext2d,
    pub width: f64,
    pub height: f64,
    /// The sine and cosine of each angle.
    yaw: (f64, f64),
    pitch: (f64, f64),
}

impl Lens {
    pub fn new(pen: CanvasRenderingContext2d, (width, height): Spot, yaw: f64, pitch: f64) -> Self {
        pen.clear_rect(0.0, 0.0, width, height);
        pen.set_line_join("round");
        Self { pen, width, height, yaw: (sin(yaw), cos(yaw)), pitch: (sin(pitch), cos(pitch)) }
    }

    /// How far a spot is to the right of the room's middle, and how far beyond it.
    fn turn(&self, (x, y): Spot) -> Spot {
        let (middle, (sin, cos)) = (f64::from(ROOM_SIZE) / 2.0, self.yaw);
        let (east, south) = (x - middle, y - middle);
        (east * cos + south * sin, east * sin - south * cos)
    }

    /// Grows with a spot's distance along the floor. What is further has to be drawn first.
    pub fn remoteness(&self, spot: Spot) -> f64 {
        let (right, beyond) = self.turn(spot);
        let ahead = beyond + DISTANCE * self.pitch.1;
        right * right + ahead * ahead
    }

    fn project(&self, spot: Spot, z: f64) -> Spot {
        let ((right, beyond), (sin, cos)) = (self.turn(spot), self.pitch);
        let scale = ZOOM * self.height / (DISTANCE + beyond * cos - z * sin);
        let up = beyond * sin + z * cos;
        (self.width / 2.0 + right * scale, self.height * (0.5 - 0.09 * cos) - up * scale)
    }

    /// A square's corners in the picture, clockwise from the north-west unless it is twisted.
    fn corners(&self, (x, y): Spot, (half, z): Level, twist: f64) -> [Spot; 4] {
        [0.0, 1.0, 2.0, 3.0].map(|quarters| {
            let (angle, reach) = (twist + FRAC_PI_2 * quarters + 5.0 * FRAC_PI_4, half * SQRT_2);
            self.project((x + reach * cos(angle), y + reach * sin(angle)), z)
        })
    }

    /// Fills a face, unless its corners go anticlockwise, which means that it faces away.
    fn face(&self, corners: [Spot; 4], colour: Rgb, light: u32) {
        let [a, b, c, d] = corners;
        if (c.0 - a.0) * (d.1 - b.1) <= (c.1 - a.1) * (d.0 - b.0) {
            return;
        }
        self.pen.begin_path();
        corners.into_iter().for_each(|(x, y)| self.pen.line_to(x, y));
        self.pen.close_path();
        self.pen.set_fill_style_str(&css(colour, light));
        self.pen.fill();
        // An outline also closes the hairline gaps between faces.
        self.pen.set_stroke_style_str(&css(colour, light * 88 / 100));
        self.pen.stroke();
    }

    pub fn square(&self, spot: Spot, level: Level, colour: Rgb) {
        self.face(self.corners(spot, level, 0.0), colour, 100);
    }

    /// The faces between two squares. With `top` below `bottom`, they are those of a pit.
    pub fn sides(&self, spot: Spot, bottom: Level, top: Level, twist: f64, colour: Rgb) {
        let (bottom, top) = (self.corners(spot, bottom, twist), self.corners(spot, top, twist));
        for (side, light) in DAYLIGHT.into_iter().enumerate() {
            let next = (side + 1) % 4;
            self.face([top[next], top[side], bottom[side], bottom[next]], colour, light);
        }
    }

    /// An octahedron. Its facets glitter, so its upper half is lit more brightly than any wall.
    pub fn gem(&self, spot: Spot, colour: Rgb) {
        let (girdle, tip) = (self.corners(spot, (0.28, 0.62), FRAC_PI_4), self.project(spot, 1.1));
        self.sides(spot, (0.0, 0.05), (0.28, 0.62), FRAC_PI_4, colour);
        for (side, light) in [135, 100, 120, 105].into_iter().enumerate() {
            self.face([tip, tip, girdle[side], girdle[(side + 1) % 4]], colour, light);
        }
    }

    pub fn block(&self, spot: Spot, half: f64, (bottom, top): (f64, f64), colour: Rgb) {
        self.sides(spot, (half, bottom), (half, top), 0.0, colour);
        self.square(spot, (half, top), colour);
    }

    /// A rectangle on the picture itself.
    pub fn patch(&self, (x, y): Spot, (width, height): Spot, colour: Rgb) {
        self.pen.set_fill_style_str(&css(colour, 100));
        self.pen.fill_rect(x, y, width, height);
    }
}

fn css(colour: Rgb, light: u32) -> String {
    let [red, green, blue] = [16, 8, 0].map(|shift| (colour >> shift & 0xff) * light / 100);
    format!("rgb({red} {green} {blue})")
}
