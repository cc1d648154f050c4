//! Draws a scene from any direction, without perspective.

use std::array::from_fn;

use super::{Frame, Part, Scene, axes};

const PLAYER_COLOUR: u32 = 0x19e3ff;

/// The brightness of the faces across x, y and z.
const LIGHT: [f32; 3] = [0.62, 1.0, 0.8];

pub(super) type Vector = [f32; 3];

/// From where a scene is seen, and how much of it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Camera {
    /// In radians. At 0 it is in the south, and a quarter turn on in the east.
    pub yaw: f32,
    /// In radians above the horizon.
    pub pitch: f32,
    /// Pixels for each block.
    pub scale: f32,
    /// How many pixels the scene's middle is to the right of the frame's, and below it.
    pub shift: [f32; 2],
    /// How many layers are drawn, from the bottom.
    pub layers: usize,
    /// A cell to draw brighter.
    pub picked: Option<usize>,
}

/// Where points land in a frame.
pub(super) struct Projection {
    /// What one block along each axis adds to the right, downwards, and towards the viewer.
    pub steps: [Vector; 3],
    origin: Vector,
}

impl Projection {
    pub fn of(&self, point: Vector) -> Vector {
        from_fn(|to| {
            self.origin[to] + (0..3).map(|axis| point[axis] * self.steps[axis][to]).sum::<f32>()
        })
    }
}

impl Camera {
    /// That of an isometric picture.
    pub const USUAL_PITCH: f32 = 0.6155;

    /// The pixels that the axes' labels need on each side.
    pub const MARGIN: usize = 80;

    /// Sees all of a scene, at one pixel for each block.
    pub fn facing(scene: &Scene, yaw: f32, pitch: f32) -> Self {
        Self { yaw, pitch, scale: 1.0, shift: [0.0; 2], layers: scene.size[1], picked: None }
    }

    fn steps(&self, scale: f32) -> [Vector; 3] {
        let ((sin, cos), (rise, run)) = (self.yaw.sin_cos(), self.pitch.sin_cos());
        [[cos, sin * rise, sin * run], [0.0, -run, rise], [-sin, cos * rise, cos * run]]
            .map(|step| step.map(|it| it * scale))
    }

    /// How many blocks the scene spans across the frame, and down it.
    pub fn extent(&self, scene: &Scene) -> [f32; 2] {
        let size = [scene.size[0], self.layers, scene.size[2]];
        from_fn(|to| {
            self.steps(1.0)
                .iter()
                .zip(size)
                .map(|(step, length)| step[to].abs() * length as f32)
                .sum()
        })
    }

    /// Draws `scene`, whose blocks are now `cells`, into a frame of this width and height.
    pub fn draw(&self, scene: &Scene, cells: &[u32], [width, height]: [usize; 2]) -> Frame {
        let mut projection = Projection { steps: self.steps(self.scale), origin: [0.0; 3] };
        let middle = projection.of(scene.size.map(|length| length as f32 / 2.0));
        projection.origin = [
            width as f32 / 2.0 + self.shift[0] - middle[0],
            height as f32 / 2.0 + self.shift[1] - middle[1],
            0.0,
        ];

        let mut frame = Frame::new(width, height);
        let size = [scene.size[0], self.layers.min(scene.size[1]), scene.size[2]];
        let strides = [1, size[0] * size[2], size[0]];
        let is_cube: Vec<_> = scene
            .looks
            .iter()
            .map(|look| look.parts.iter().any(|it| (it.min, it.max) == ([0; 3], [16; 3])))
            .collect();
        // From the top down, so that most of what is hidden fails the test of its depth.
        for (cell, &look) in cells.iter().enumerate().take(strides[1] * size[1]).rev() {
            let Some(look) = scene.looks.get(look as usize).filter(|it| !it.parts.is_empty())
            else {
                continue;
            };
            let offset = scene.offset_of(cell);
            let is_covered: [bool; 3] = from_fn(|axis| {
                let next = match projection.steps[axis][2] > 0.0 {
                    true => (offset[axis] + 1 < size[axis]).then(|| cell + strides[axis]),
                    false => (offset[axis] > 0).then(|| cell - strides[axis]),
                };
                next.and_then(|next| is_cube.get(*cells.get(next)? as usize)) == Some(&true)
            });
            // Higher is brighter, which is all that shows height from straight above.
            let light = 1.0
                - 0.35 * self.pitch.sin().powi(8) * (size[1] - 1 - offset[1]) as f32
                    / size[1] as f32;
            for part in look.parts.iter().filter(|_| is_covered != [true; 3]) {
                let colour = if self.picked == Some(cell) {
                    part.colour >> 1 & 0x7f7f7f | 0x808000
                } else {
                    part.colour
                };
                draw_part(
                    &mut frame,
                    &projection,
                    Part { colour, ..*part },
                    offset.map(|it| it as f32),
                    (is_covered, light),
                    Some(cell),
                );
            }
        }
        if let Some(player) = scene.player {
            let offset = from_fn(|axis| (player[axis] - scene.corner[axis]) as f32);
            for (min, max) in [([5, 0, 5], [11, 21, 11]), ([4, 22, 4], [12, 30, 12])] {
                draw_part(
                    &mut frame,
                    &projection,
                    Part { min, max, colour: PLAYER_COLOUR },
                    offset,
                    ([false; 3], 1.0),
                    None,
                );
            }
        }
        axes::draw(&mut frame, &projection, scene.corner, size);
        frame
    }
}

/// Draws the faces of a box that point at the viewer, but for those against a neighbour that covers them.
fn draw_part(
    frame: &mut Frame,
    projection: &Projection,
    part: Part,
    offset: Vector,
    (is_covered, light): ([bool; 3], f32),
    cell: Option<usize>,
) {
    let edge = |axis: usize| {
        projection.steps[axis].map(|it| it * f32::from(part.max[axis] - part.min[axis]) / 16.0)
    };
    for axis in 0..3 {
        let side = if projection.steps[axis][2] > 0.0 { part.max[axis] } else { part.min[axis] };
        if is_covered[axis] && side % 16 == 0 {
            continue;
        }
        let corner = from_fn(|it| {
            offset[it] + f32::from(if it == axis { side } else { part.min[it] }) / 16.0
        });
        // The lower step of stairs is darker than the upper, so that they have a direction from above.
        let light = light * LIGHT[axis] * if axis == 1 && side == 8 { 0.84 } else { 1.0 };
        let colour = [16, 8, 0].map(|shift| ((part.colour >> shift & 0xff) as f32 * light) as u8);
        frame.fill(
            projection.of(corner),
            [edge((axis + 1) % 3), edge((axis + 2) % 3)],
            colour,
            cell,
        );
    }
}
