//! An item's icon: its texture, or a drawing of its block.

use std::collections::HashMap;

use serde_json::Value;

use crate::{Picture, Pixel};

const SIDE: usize = 64;

/// The sides that the inventory shows, each with the axis that it faces along, and its brightness.
const SIDES: [(&str, usize, f32); 3] = [("east", 0, 0.8), ("up", 1, 1.0), ("north", 2, 0.6)];

/// The game tints grass and leaves by biome. In an inventory they have about this colour.
const TINT: [f32; 3] = [0.49, 0.74, 0.35];

/// What an icon is made from. A block is only drawn when its icon is asked for.
#[derive(Debug, Clone)]
pub struct Icon {
    /// The PNG that best shows the item when flat.
    pub(super) flat: Vec<u8>,
    pub(super) boxes: Vec<ModelBox>,
    /// The PNGs of the boxes, by the name that those have for each.
    pub(super) textures: HashMap<String, Vec<u8>>,
}

/// One element of a block's model, in sixteenths of a block.
#[derive(Debug, Clone)]
pub(super) struct ModelBox {
    from: [f32; 3],
    to: [f32; 3],
    faces: [Option<Face>; 3],
}

#[derive(Debug, Clone)]
struct Face {
    texture: String,
    uv: Option<[f32; 4]>,
    is_tinted: bool,
}

impl ModelBox {
    pub fn read(element: &Value) -> Option<Self> {
        fn numbers<const N: usize>(list: &Value) -> Option<[f32; N]> {
            let numbers = list.as_array()?.iter().filter_map(|it| Some(it.as_f64()? as f32));
            numbers.collect::<Vec<_>>().try_into().ok()
        }
        let face = |(side, ..): (&str, _, _)| {
            let face = &element["faces"][side];
            Some(Face {
                texture: face["texture"].as_str()?.trim_start_matches('#').to_owned(),
                uv: numbers(&face["uv"]),
                is_tinted: face["tintindex"].is_u64(),
            })
        };
        // A box that is turned, as in a plant's cross, looks better as its flat texture.
        let is_upright = element["rotation"]["angle"].as_f64().is_none_or(|angle| angle == 0.0);
        let (from, to) = (numbers(&element["from"])?, numbers(&element["to"])?);
        is_upright.then(|| Self { from, to, faces: SIDES.map(face) })
    }

    /// A whole block, for a model whose parent is in a jar that the panel lacks.
    pub fn cube(top: &str, side: &str) -> Self {
        let face = |name: &str| Some(Face { texture: name.to_owned(), uv: None, is_tinted: false });
        Self { from: [0.0; 3], to: [16.0; 3], faces: [side, top, side].map(face) }
    }

    pub fn texture_names(&self) -> impl Iterator<Item = &str> {
        self.faces.iter().flatten().map(|face| &*face.texture)
    }

    /// How near to the viewer one of its sides crosses the line of sight through `point`, and the
    /// colour there.
    fn hit(
        &self,
        side: usize,
        point: [f32; 3],
        textures: &HashMap<&str, Picture>,
    ) -> Option<(f32, Pixel)> {
        const TOWARDS_VIEWER: [f32; 3] = [1.0, 0.8165, -1.0];
        let (face, (_, axis, brightness)) = (self.faces[side].as_ref()?, SIDES[side]);
        let plane = if axis == 2 { self.from[axis] } else { self.to[axis] };
        let nearness = (plane - point[axis]) / TOWARDS_VIEWER[axis];
        let at: [f32; 3] = std::array::from_fn(|it| point[it] + nearness * TOWARDS_VIEWER[it]);
        let on_face =
            |[x, y, z]: [f32; 3]| [[16.0 - z, 16.0 - y], [x, z], [16.0 - x, 16.0 - y]][axis];
        let (a, b, place) = (on_face(self.from), on_face(self.to), on_face(at));
        let texture = textures.get(&*face.texture)?;
        let [x, y] = [0, 1].map(|it| {
            let (low, high) = (a[it].min(b[it]), a[it].max(b[it]));
            let (start, end) = face.uv.map_or((low, high), |uv| (uv[it], uv[it + 2]));
            let sixteenths = start + (end - start) * (place[it] - low) / (high - low);
            let column =
                ((sixteenths / 16.0 * texture.width as f32) as usize).min(texture.width - 1);
            (low..high).contains(&place[it]).then_some(column)
        });
        let mut pixel = Some(texture.at(x?, y?)).filter(|pixel| pixel[3] > 0)?;
        for (channel, tint) in pixel.iter_mut().zip(TINT) {
            *channel =
                (f32::from(*channel) * brightness * if face.is_tinted { tint } else { 1.0 }) as u8;
        }
        Some((nearness, pixel))
    }
}

impl Icon {
    /// About how much memory it takes.
    pub fn bytes(&self) -> usize {
        self.flat.len() + self.textures.values().map(Vec::len).sum::<usize>()
    }

    /// The icon as a PNG. A block is seen from above its north-east corner, as in the game.
    pub fn to_png(&self) -> Vec<u8> {
        let textures: HashMap<_, _> = self
            .textures
            .iter()
            .filter_map(|(name, png)| Some((&**name, Picture::decode(png)?)))
            .collect();
        let drawn = (!textures.is_empty()).then(|| {
            Picture::square(SIDE, |x, y| {
                // The view is 26 sixteenths wide, which just holds a whole block.
                let [right, down] = [x, y].map(|it| ((it as f32 + 0.5) / SIDE as f32 - 0.5) * 26.0);
                let (across, back) = (right * 0.707, down * 0.354);
                let point = [8.0 - across + back, 8.0 - down * 0.866, 8.0 - across - back];
                let sides = self.boxes.iter().flat_map(|it| (0..3).map(move |side| (it, side)));
                let hits = sides.filter_map(|(it, side)| it.hit(side, point, &textures));
                hits.max_by(|a, b| a.0.total_cmp(&b.0)).map_or([0; 4], |(_, pixel)| pixel)
            })
        });
        let drawn = drawn.filter(|it| it.pixels.iter().any(|pixel| pixel[3] > 0));
        drawn.and_then(|it| it.encode().ok()).unwrap_or_else(|| self.flat.clone())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cube_shows_its_top_and_two_shaded_sides() {
        let plain = |colour| Picture::square(16, |_, _| colour).encode().unwrap();
        let textures =
            [("top".into(), plain([200, 0, 0, 255])), ("side".into(), plain([0, 0, 200, 255]))];
        let icon = Icon {
            flat: Vec::new(),
            boxes: vec![ModelBox::cube("top", "side")],
            textures: textures.into(),
        };
        let drawn = Picture::decode(&icon.to_png()).unwrap();
        assert_eq!(
            [(32, 14), (16, 40), (48, 40), (2, 2)].map(|(x, y)| drawn.at(x, y)),
            [[200, 0, 0, 255], [0, 0, 160, 255], [0, 0, 120, 255], [0; 4]]
        );
    }
}
