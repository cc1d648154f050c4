//! Draws solids in perspective on a 2D canvas.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, SQRT_2};

use model::arena::ROOM_SIZE;
use web_sys::CanvasRenderingContext2d;
// Using the browser's functions keeps a maths library out of the wasm.
use web_sys::js_sys::Math::{cos, sin};

/// From the camera to the middle of the room, in cells.
const DISTANCE: f64 = 17.0;

/// With this, the room fills most of the picture's height at any pitch.
const ZOOM: f64 = 1.6;

/// How bright the north, east, south and west faces are, in percent of a top face.
const FACE_BRIGHTNESS: [u32; 4] = [66, 74, 84, 70];

/// A place on the floor, in cells east and south of the room's north-west corner.
pub type Point = (f64, f64);

/// A square around a point: half its side, and its height above the floor.
pub type Square = (f64, f64);

/// A colour, as `0xrrggbb`.
pub type Rgb = u32;

/// Draws as seen by a camera that circles the middle of the room.
pub struct Renderer {
    pub context: CanvasRenderingContext2d,
    pub width: f64,
    pub height: f64,
    /// The sine and cosine of each angle.
    yaw: (f64, f64),
    pitch: (f64, f64),
}

impl Renderer {
    pub fn new(
        context: CanvasRenderingContext2d,
        (width, height): Point,
        yaw: f64,
        pitch: f64,
    ) -> Self {
        context.clear_rect(0.0, 0.0, width, height);
        context.set_line_join("round");
        Self { context, width, height, yaw: (sin(yaw), cos(yaw)), pitch: (sin(pitch), cos(pitch)) }
    }

    /// How far a point is to the right of the room's middle, and how far beyond it.
    fn to_camera_axes(&self, (x, y): Point) -> Point {
        let (middle, (sin, cos)) = (f64::from(ROOM_SIZE) / 2.0, self.yaw);
        let (east, south) = (x - middle, y - middle);
        (east * cos + south * sin, east * sin - south * cos)
    }

    /// Grows with a point's distance along the floor. What is further has to be drawn first.
    pub fn distance_squared(&self, point: Point) -> f64 {
        let (right, beyond) = self.to_camera_axes(point);
        let ahead = beyond + DISTANCE * self.pitch.1;
        right * right + ahead * ahead
    }

    fn project(&self, point: Point, z: f64) -> Point {
        let ((right, beyond), (sin, cos)) = (self.to_camera_axes(point), self.pitch);
        let scale = ZOOM * self.height / (DISTANCE + beyond * cos - z * sin);
        let up = beyond * sin + z * cos;
        (self.width / 2.0 + right * scale, self.height * (0.5 - 0.09 * cos) - up * scale)
    }

    /// A square's corners in the picture, clockwise from the north-west unless it is rotated.
    fn corners(&self, (x, y): Point, (half, z): Square, rotation: f64) -> [Point; 4] {
        [0.0, 1.0, 2.0, 3.0].map(|quarters| {
            let (angle, reach) = (rotation + FRAC_PI_2 * quarters + 5.0 * FRAC_PI_4, half * SQRT_2);
            self.project((x + reach * cos(angle), y + reach * sin(angle)), z)
        })
    }

    /// Fills a face, unless its corners go anticlockwise, which means that it faces away.
    fn face(&self, corners: [Point; 4], colour: Rgb, light: u32) {
        let [a, b, c, d] = corners;
        if (c.0 - a.0) * (d.1 - b.1) <= (c.1 - a.1) * (d.0 - b.0) {
            return;
        }
        self.context.begin_path();
        corners.into_iter().for_each(|(x, y)| self.context.line_to(x, y));
        self.context.close_path();
        self.context.set_fill_style_str(&css(colour, light));
        self.context.fill();
        // An outline also closes the hairline gaps between faces.
        self.context.set_stroke_style_str(&css(colour, light * 88 / 100));
        self.context.stroke();
    }

    pub fn square(&self, point: Point, square: Square, colour: Rgb) {
        self.face(self.corners(point, square, 0.0), colour, 100);
    }

    /// The faces between two squares. With `top` below `bottom`, they are those of a pit.
    pub fn sides(&self, point: Point, bottom: Square, top: Square, rotation: f64, colour: Rgb) {
        let (bottom, top) =
            (self.corners(point, bottom, rotation), self.corners(point, top, rotation));
        for (side, light) in FACE_BRIGHTNESS.into_iter().enumerate() {
            let next = (side + 1) % 4;
            self.face([top[next], top[side], bottom[side], bottom[next]], colour, light);
        }
    }

    /// An octahedron. Its facets glitter, so its upper half is lit more brightly than any wall.
    pub fn gem(&self, point: Point, colour: Rgb) {
        let (middle, tip) =
            (self.corners(point, (0.28, 0.62), FRAC_PI_4), self.project(point, 1.1));
        self.sides(point, (0.0, 0.05), (0.28, 0.62), FRAC_PI_4, colour);
        for (side, light) in [135, 100, 120, 105].into_iter().enumerate() {
            self.face([tip, tip, middle[side], middle[(side + 1) % 4]], colour, light);
        }
    }

    pub fn block(&self, point: Point, half: f64, (bottom, top): (f64, f64), colour: Rgb) {
        self.sides(point, (half, bottom), (half, top), 0.0, colour);
        self.square(point, (half, top), colour);
    }

    /// A rectangle on the picture itself.
    pub fn rectangle(&self, (x, y): Point, (width, height): Point, colour: Rgb) {
        self.context.set_fill_style_str(&css(colour, 100));
        self.context.fill_rect(x, y, width, height);
    }
}

fn css(colour: Rgb, light: u32) -> String {
    let [red, green, blue] = [16, 8, 0].map(|shift| (colour >> shift & 0xff) * light / 100);
    format!("rgb({red} {green} {blue})")
}
