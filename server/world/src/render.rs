//! Pictures of a sample, in flat colours. The game's textures cannot be shipped.

mod colours;

use std::collections::HashMap;
use std::sync::Arc;

use model::{BlockBox, BlockPos, BlockState, Corner, View};

pub use self::colours::colour;
use crate::Sample;
use crate::edit::support::is_attached;

/// Models are shown images of about this size at most.
const TARGET_PIXELS: usize = 1024;
const BACKGROUND: u32 = 0x1b211d;

/// Draws the part of `sample` that lies in `area`, as a PNG.
pub fn png(sample: &Sample, area: BlockBox, view: View, from: Corner) -> std::io::Result<Vec<u8>> {
    let mut scene = Scene { sample, area, appearances: HashMap::new() };
    let picture = match view {
        View::Top => scene.seen_from_above(),
        View::Isometric => scene.seen_from(from),
    };
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, picture.width as u32, picture.height() as u32);
    encoder.set_color(png::ColorType::Rgb);
    encoder.write_header()?.write_image_data(picture.pixels.as_flattened())?;
    Ok(bytes)
}

struct Picture {
    width: usize,
    pixels: Vec<[u8; 3]>,
}

impl Picture {
    fn new(width: usize, height: usize) -> Self {
        Self { width, pixels: vec![shaded(BACKGROUND, 100); width * height] }
    }

    fn height(&self) -> usize {
        self.pixels.len() / self.width
    }

    fn square(&mut self, [left, top]: [usize; 2], size: usize, colour: u32, light: u32) {
        for (x, y) in (0..size).flat_map(|y| (0..size).map(move |x| (x, y))) {
            let is_edge = size >= 8 && (x == size - 1 || y == size - 1);
            self.pixels[(top + y) * self.width + left + x] =
                shaded(colour, light - 12 * u32::from(is_edge));
        }
    }

    /// A cube whose top is a rhombus `2 * unit` wide and `unit` high, above sides `tall` high.
    fn cube(&mut self, [left, top]: [usize; 2], unit: usize, tall: usize, colour: u32) {
        for x in 0..2 * unit {
            let inset = (if x < unit { unit - 1 - x } else { x - unit }) / 2;
            let (start, brink) = (inset, unit - inset);
            for y in start..brink + tall {
                let light = if y < brink {
                    100
                } else if x < unit {
                    78
                } else {
                    60
                };
                let is_edge =
                    unit >= 6 && (y == start || y == brink || x == 0 || x == unit && y > brink);
                self.pixels[(top + y) * self.width + left + x] =
                    shaded(colour, light - 12 * u32::from(is_edge));
            }
        }
    }
}

fn shaded(colour: u32, percent: u32) -> [u8; 3] {
    [16, 8, 0].map(|shift| ((colour >> shift & 0xFF) * percent / 100) as u8)
}

#[derive(Clone, Copy)]
struct Appearance {
    colour: u32,
    /// A torch or a wire is drawn small, so that what it sits on shows.
    is_small: bool,
}

struct Scene<'a> {
    sample: &'a Sample,
    area: BlockBox,
    /// Keyed by the address of a state, because the sample stores each state once.
    appearances: HashMap<*const BlockState, Appearance>,
}

impl Scene<'_> {
    /// `None` for air, and for what is outside the picture.
    fn appearance(&mut self, pos: BlockPos) -> Option<Appearance> {
        match self.area.holds(pos).then(|| self.sample.block(pos))? {
            None => Some(Appearance { colour: colour(None), is_small: false }),
            Some(state) if state.is_air() => None,
            Some(state) => {
                let appearance =
                    || Appearance { colour: colour(Some(state)), is_small: is_attached(state) };
                Some(*self.appearances.entry(Arc::as_ptr(state)).or_insert_with(appearance))
            }
        }
    }

    fn seen_from_above(&mut self) -> Picture {
        let (BlockBox { min, max }, [width, height, depth]) = (self.area, self.area.size());
        let scale = (TARGET_PIXELS / width.max(depth)).clamp(2, 48);
        let mut picture = Picture::new(width * scale, depth * scale);
        for floor in BlockBox::between(min, BlockPos { y: min.y, ..max }).positions() {
            let corner = [floor.x - min.x, floor.z - min.z].map(|it| it as usize * scale);
            let mut column = (min.y..=max.y)
                .rev()
                .filter_map(|y| Some((y, self.appearance(BlockPos { y, ..floor })?)));
            let Some(top) = column.next() else { continue };
            let under = if top.1.is_small {
                column.find(|(_, appearance)| !appearance.is_small)
            } else {
                None
            };
            for (y, Appearance { colour, is_small }) in under.into_iter().chain([top]) {
                // Higher is brighter.
                let light = 100 - 40 * (max.y - y) as u32 / height as u32;
                let inset = if is_small { scale / 5 } else { 0 };
                picture.square(corner.map(|it| it + inset), scale - 2 * inset, colour, light);
            }
        }
        picture
    }

    /// Paints from the back to the front. `right` and `left` count towards the viewer's two sides.
    fn seen_from(&mut self, corner: Corner) -> Picture {
        let (BlockBox { min, max }, [width, height, depth]) = (self.area, self.area.size());
        let (rights, lefts) = match corner {
            Corner::SouthEast | Corner::NorthWest => (width, depth),
            Corner::SouthWest | Corner::NorthEast => (depth, width),
        };
        let place = |right: usize, up: usize, left: usize| {
            let (right, y, left) = (right as i32, min.y + up as i32, left as i32);
            match corner {
                Corner::SouthEast => BlockPos { x: min.x + right, y, z: min.z + left },
                Corner::SouthWest => BlockPos { x: max.x - left, y, z: min.z + right },
                Corner::NorthWest => BlockPos { x: max.x - right, y, z: max.z - left },
                Corner::NorthEast => BlockPos { x: min.x + left, y, z: max.z - right },
            }
        };
        let across = rights + lefts;
        let unit = (TARGET_PIXELS / across.max(across / 2 + height)).clamp(2, 40) & !1;
        let mut picture =
            Picture::new((across + 2) * unit, across * unit / 2 + (height + 2) * unit);
        for (up, left, right) in (0..height).flat_map(|up| {
            (0..lefts).flat_map(move |left| (0..rights).map(move |right| (up, left, right)))
        }) {
            let Some(Appearance { colour, is_small }) = self.appearance(place(right, up, left))
            else {
                continue;
            };
            let in_front = [
                place(right + 1, up, left),
                place(right, up + 1, left),
                place(right, up, left + 1),
            ];
            if in_front.into_iter().all(|pos| self.appearance(pos).is_some_and(|it| !it.is_small)) {
                continue;
            }
            let (x, y) =
                ((lefts + right - left) * unit, (right + left) * unit / 2 + (height - up) * unit);
            if is_small {
                let (small, tall) = ((unit * 2 / 3).max(2) & !1, unit / 4);
                picture.cube(
                    [x + unit - small, y + unit + (unit - small) / 2 - tall],
                    small,
                    tall,
                    colour,
                );
            } else {
                picture.cube([x, y], unit, unit, colour);
            }
        }
        picture
    }
}
