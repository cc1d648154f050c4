//! Writes coordinates along three edges of a scene.

use super::Frame;
use super::camera::Projection;

/// Red for x, green for y and blue for z, as on the game's F3 screen.
const COLOURS: [[u8; 4]; 3] = [[255, 140, 130, 255], [140, 230, 140, 255], [140, 185, 255, 255]];

const CHARACTERS: &[u8] = b"0123456789-xyz=";

/// Each is five rows of three dots, with one octal digit for each row.
const GLYPHS: [u16; 15] = [
    0o75557, 0o26227, 0o71747, 0o71717, 0o55711, 0o74717, 0o74757, 0o71111, 0o75757, 0o75717,
    0o00700, 0o05250, 0o55716, 0o07247, 0o07070,
];

/// A dot takes two pixels a side.
const CHARACTER_WIDTH: f32 = 8.0;
const LINE_HEIGHT: f32 = 10.0;

pub(super) fn draw(frame: &mut Frame, projection: &Projection, corner: [i32; 3], size: [usize; 3]) {
    let (size, steps) = (size.map(|length| length as f32), projection.steps);
    let end = |axis: usize, is_far: bool| if is_far { size[axis] } else { 0.0 };
    // x and z run along the lower edges in front, and y up the edge that is furthest to the left.
    let front = |axis: usize| end(axis, steps[axis][1] > 0.01);
    let starts = [
        [0.0, 0.0, front(2)],
        [end(0, steps[0][0] < 0.0), 0.0, end(2, steps[2][0] < 0.0)],
        [front(0), 0.0, 0.0],
    ];
    let middle = projection.of([size[0] / 2.0, 0.0, size[2] / 2.0]);
    for (axis, start) in starts.into_iter().enumerate() {
        let label =
            |step: usize| format!("{}={}", ["x", "y", "z"][axis], corner[axis] + step as i32);
        let width = CHARACTER_WIDTH * label(0).len().max(label(size[axis] as usize).len()) as f32;
        let [across, down, _] = steps[axis].map(f32::abs);
        let every = ((width + 12.0) / across).min(2.4 * LINE_HEIGHT / down).ceil();
        let on_edge = |along: f32| {
            projection.of(std::array::from_fn(|it| if it == axis { along } else { start[it] }))
        };
        let outward = [0, 1].map(|to| on_edge(size[axis] / 2.0)[to] - middle[to]);
        let side = if axis == 1 {
            -1.0
        } else if down < 0.1 * across {
            0.0
        } else {
            outward[0].signum()
        };
        let drop = if axis == 1 || across < 0.1 * down { 0.0 } else { outward[1].signum() };
        for step in (0..size[axis] as usize)
            .step_by(every.max(1.0) as usize)
            .filter(|_| across + down > 0.5)
        {
            let ([x, y, _], text) = (on_edge(step as f32 + 0.5), label(step));
            (0..5).for_each(|dot| {
                frame.set(x + side * dot as f32, y + drop * dot as f32, COLOURS[axis])
            });
            let half = CHARACTER_WIDTH * text.len() as f32 / 2.0;
            write(
                frame,
                x + side * (half + 8.0) - half,
                y + drop * 12.0 - LINE_HEIGHT / 2.0,
                &text,
                COLOURS[axis],
            );
        }
    }
}

fn write(frame: &mut Frame, left: f32, top: f32, text: &str, colour: [u8; 4]) {
    for (place, character) in text.bytes().enumerate() {
        let glyph = CHARACTERS.iter().position(|&it| it == character).map_or(0, |at| GLYPHS[at]);
        for (x, y) in (0..60_u8)
            .map(|pixel| (pixel % 6, pixel / 6))
            .filter(|(x, y)| glyph >> (14 - y / 2 * 3 - x / 2) & 1 == 1)
        {
            frame.set(
                left.round() + place as f32 * CHARACTER_WIDTH + f32::from(x),
                top.round() + f32::from(y),
                colour,
            );
        }
    }
}
