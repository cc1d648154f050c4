//! The tiles that the browser has, and which to ask for next.

use model::action::route_path;
use model::{BackupId, DimensionId, GetMapTile, MAX_ZOOM, TILE_VERSION_HEADER};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::js_sys::Date;
use web_sys::{Blob, CanvasRenderingContext2d, Element, ImageBitmap};

use super::view::Viewport;
use crate::browser::get;

const SIDE: i32 = 512;

/// A browser has six connections to a host, and the page needs some too.
const MAX_REQUESTS: usize = 2;

/// Each takes a megabyte.
const MAX_KEPT: usize = 160;

const REFRESH_MS: f64 = 15_000.0;
const RETRY_MS: f64 = 5000.0;

/// What the tiles are pictures of.
#[derive(Clone, PartialEq)]
pub struct Source {
    pub dimension: DimensionId,
    pub backup: Option<BackupId>,
    since: Option<BackupId>,
}

impl Source {
    pub fn of(frame: &Element) -> Option<Self> {
        let backup = |name| frame.get_attribute(name)?.parse().ok().map(BackupId);
        let dimension = frame.get_attribute("data-dimension")?.parse().ok()?;
        Some(Self { dimension, backup: backup("data-backup"), since: backup("data-since") })
    }
}

#[derive(Clone, Copy, PartialEq)]
struct Key {
    is_changes: bool,
    zoom: u8,
    x: i32,
    z: i32,
}

struct Tile {
    key: Key,
    image: Option<ImageBitmap>,
    /// Empty unless the image is finished, and of the present source.
    version: String,
    due_at: f64,
    error: Option<String>,
}

impl Drop for Tile {
    fn drop(&mut self) {
        self.image.iter().for_each(ImageBitmap::close);
    }
}

pub struct Request {
    key: Key,
    source: Source,
    path: String,
}

/// A version, and its image unless the browser has that.
type Answer = Result<(String, Option<ImageBitmap>), String>;

impl Request {
    pub async fn send(&self) -> Answer {
        let response = get(&self.path).await.map_err(|error| error.message)?;
        let version =
            response.headers().get(TILE_VERSION_HEADER).filter(|it| it != "0").unwrap_or_default();
        let image =
            decode(response.into()).await.map_err(|_| "A part of the map did not arrive whole.")?;
        Ok((version, image))
    }
}

async fn decode(response: web_sys::Response) -> Result<Option<ImageBitmap>, JsValue> {
    let png: Blob = JsFuture::from(response.blob()?).await?.unchecked_into();
    if png.size() == 0.0 {
        return Ok(None);
    }
    Ok(Some(
        JsFuture::from(leptos::prelude::window().create_image_bitmap_with_blob(&png)?)
            .await?
            .unchecked_into(),
    ))
}

#[derive(Default)]
pub struct Tiles {
    pub source: Option<Source>,
    /// Those that came last are last.
    kept: Vec<Tile>,
    asked_for: Vec<Key>,
}

impl Tiles {
    /// Gives whether that is another dimension. Otherwise the terrain stays until it is replaced, so
    /// that stepping through time does not flicker.
    pub fn switch_to(&mut self, source: Source) -> bool {
        let is_elsewhere = self.source.as_ref().is_none_or(|old| old.dimension != source.dimension);
        self.kept.retain(|tile| !is_elsewhere && !tile.key.is_changes);
        self.kept.iter_mut().for_each(|tile| (tile.version, tile.due_at) = Default::default());
        self.source = Some(source);
        is_elsewhere
    }

    fn find(&self, key: Key) -> Option<&Tile> {
        self.kept.iter().find(|tile| tile.key == key)
    }

    fn visible(&self, view: &Viewport) -> Vec<Key> {
        let (zoom, layers) = (
            view.tile_zoom(),
            1 + usize::from(self.source.as_ref().is_some_and(|it| it.since.is_some())),
        );
        let [min, max] = [-0.5, 0.5].map(|side| {
            view.column_at(view.size.map(|it| it * side)).map(|it| it.div_euclid(SIDE << zoom))
        });
        let places = (min[0]..=max[0]).flat_map(|x| (min[1]..=max[1]).map(move |z| (x, z)));
        places
            .flat_map(|(x, z)| {
                [false, true].into_iter().take(layers).map(move |is_changes| Key {
                    is_changes,
                    zoom,
                    x,
                    z,
                })
            })
            .collect()
    }

    /// The unfinished ones come first, from the middle outwards.
    pub fn next_request(&mut self, view: &Viewport) -> Option<Request> {
        let (source, now) =
            (self.source.clone().filter(|_| self.asked_for.len() < MAX_REQUESTS)?, Date::now());
        let [x, z] = view.column_at([0.0; 2]).map(|it| it.div_euclid(SIDE << view.tile_zoom()));
        let due = self.visible(view).into_iter().filter(|&key| {
            !self.asked_for.contains(&key) && self.find(key).is_none_or(|it| it.due_at <= now)
        });
        let known = |key| self.find(key).map(|it| &it.version).filter(|it| !it.is_empty());
        let key =
            due.min_by_key(|&key| (known(key).is_some(), key.x.abs_diff(x) + key.z.abs_diff(z)))?;

        let mut path = format!(
            "{}?partial=true&dimension={}&zoom={}&x={}&z={}",
            route_path::<GetMapTile, 0>([]),
            source.dimension,
            key.zoom,
            key.x,
            key.z
        );
        path.extend(source.backup.map(|id| format!("&backup={id}")));
        path.extend(source.since.filter(|_| key.is_changes).map(|id| format!("&since={id}")));
        path.extend(known(key).map(|version| format!("&known={version}")));
        self.asked_for.push(key);
        Some(Request { key, source, path })
    }

    pub fn store(&mut self, Request { key, source, .. }: Request, answer: Answer) {
        self.asked_for.retain(|&it| it != key);
        if self.source != Some(source) {
            return;
        }
        let mut old =
            self.kept.iter().position(|it| it.key == key).map(|index| self.kept.remove(index));
        let tile = match answer {
            Ok((version, image)) => {
                let due_at = if version.is_empty() { 0.0 } else { Date::now() + REFRESH_MS };
                Tile {
                    key,
                    image: image.or_else(|| old.as_mut()?.image.take()),
                    version,
                    due_at,
                    error: None,
                }
            }
            // A picture of another moment must not pass for this one's.
            Err(error) => {
                let (image, version) = old
                    .as_mut()
                    .filter(|it| !it.version.is_empty())
                    .map(|it| (it.image.take(), it.version.clone()))
                    .unwrap_or_default();
                Tile { key, image, version, due_at: Date::now() + RETRY_MS, error: Some(error) }
            }
        };
        self.kept.push(tile);
        if self.kept.len() > MAX_KEPT {
            self.kept.remove(0);
        }
    }

    /// Empty once all that is in view is drawn.
    pub fn status(&self, view: &Viewport) -> String {
        let tiles: Vec<_> = self.visible(view).into_iter().map(|key| self.find(key)).collect();
        let is_drawing = tiles.iter().any(|tile| tile.is_none_or(|it| it.version.is_empty()));
        tiles
            .into_iter()
            .find_map(|tile| tile?.error.clone())
            .unwrap_or_else(|| if is_drawing { "Drawing…" } else { "" }.to_owned())
    }

    pub fn draw(&self, context: &CanvasRenderingContext2d, view: &Viewport, density: f64) {
        context.set_image_smoothing_enabled(view.scale * density < 1.0);
        let (wanted, is_whole) = (view.tile_zoom(), self.status(view).is_empty());
        // Other zooms stand in for tiles that have not come yet.
        let stand_ins = (0..=MAX_ZOOM)
            .rev()
            .filter(|&zoom| !is_whole && zoom != wanted)
            .map(|zoom| (false, zoom));
        for layer in stand_ins.chain([(false, wanted), (true, wanted)]) {
            if layer.0 && self.source.as_ref().is_some_and(|it| it.since.is_some()) {
                context.set_fill_style_str("#00000080");
                context.fill_rect(0.0, 0.0, view.size[0] * density, view.size[1] * density);
            }
            for Tile { key, image, .. } in
                self.kept.iter().filter(|it| (it.key.is_changes, it.key.zoom) == layer)
            {
                let corner = |next: i32| [key.x, key.z].map(|it| (it + next) * (SIDE << key.zoom));
                let [x, y, width, height] = view.pixels(corner(0), corner(1), density);
                _ = image.as_ref().map(|image| {
                    context.draw_image_with_image_bitmap_and_dw_and_dh(image, x, y, width, height)
                });
            }
        }
    }
}
