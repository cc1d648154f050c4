//! A sample as a scene of coloured boxes, and pictures of that. The game's textures cannot be shipped.

mod colours;
mod preview;
mod shapes;

use std::collections::HashMap;
use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};
use std::sync::Arc;

use model::scene::{Camera, Look, Scene};
use model::{BlockBox, BlockPos, BlockState, Corner, View};

pub use self::colours::colour;
pub use self::preview::preview;
use crate::Sample;

/// Models are shown images of about this size at most.
const TARGET_PIXELS: f32 = 1024.0;
const MAX_BLOCK_PIXELS: f32 = 48.0;

/// The part of `sample` that lies in `area`, with the `changes` that follow it, each at its tick.
pub fn scene(
    sample: &Sample,
    area: BlockBox,
    changes: &[(i64, BlockPos, Arc<BlockState>)],
) -> Scene {
    let (mut looks, mut by_state) = (Vec::new(), HashMap::new());
    // A sample stores each state once, so its address spares nearly all comparisons.
    let mut by_address = HashMap::new();
    let mut look_of = |state: Option<&Arc<BlockState>>| {
        *by_address.entry(state.map(Arc::as_ptr)).or_insert_with(|| {
            *by_state.entry(state.cloned()).or_insert_with(|| {
                let state = state.map(|it| &**it);
                looks.push(Look {
                    name: state.map_or("unknown".to_owned(), BlockState::to_string),
                    parts: shapes::parts(state),
                });
                looks.len() as u32 - 1
            })
        })
    };
    let mut runs: Vec<[u32; 2]> = Vec::new();
    for look in area.positions().map(|pos| look_of(sample.block(pos))) {
        match runs.last_mut() {
            Some([last, length]) if *last == look => *length += 1,
            _ => runs.push([look, 1]),
        }
    }
    let changes = changes.iter().filter(|(_, pos, _)| area.holds(*pos));
    let changes = changes
        .map(|(tick, pos, state)| {
            [(*tick).max(0) as u32, area.index_of(*pos) as u32, look_of(Some(state))]
        })
        .collect();
    Scene { corner: area.min.into(), size: area.size(), looks, runs, changes, player: None }
}

/// Draws the part of `sample` that lies in `area`, as a PNG.
pub fn png(sample: &Sample, area: BlockBox, view: View, from: Corner) -> std::io::Result<Vec<u8>> {
    draw(sample, area, (view, from), TARGET_PIXELS)
}

fn draw(
    sample: &Sample,
    area: BlockBox,
    (view, from): (View, Corner),
    pixels: f32,
) -> std::io::Result<Vec<u8>> {
    let scene = scene(sample, area, &[]);
    let camera = match view {
        View::Top => Camera::facing(&scene, 0.0, FRAC_PI_2),
        View::Isometric => Camera::facing(
            &scene,
            FRAC_PI_4 - FRAC_PI_2 * f32::from(from as u8),
            Camera::USUAL_PITCH,
        ),
    };
    let [across, down] = camera.extent(&scene);
    let scale = (pixels / across.max(down)).clamp(2.0, MAX_BLOCK_PIXELS).floor();
    let [width, height] =
        [across, down].map(|blocks| (blocks * scale).round() as usize + 2 * Camera::MARGIN);
    let frame = Camera { scale, ..camera }.draw(&scene, &scene.cells_at(0), [width, height]);

    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width as u32, height as u32);
    encoder.set_color(png::ColorType::Rgb);
    let pixels: Vec<_> =
        frame.pixels.iter().flat_map(|&[red, green, blue, _]| [red, green, blue]).collect();
    encoder.write_header()?.write_image_data(&pixels)?;
    Ok(bytes)
}
