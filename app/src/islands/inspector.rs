//! A reading in three dimensions. Its layer, tick and picked block are in the page's query, from which
//! the server renders the cards around it.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};

use leptos::html::Canvas;
use leptos::prelude::*;
use leptos::task::spawn_local;
use model::GetScene;
use model::scene::{Camera, Frame, Scene};
use wasm_bindgen::{Clamped, JsCast};
use web_sys::{CanvasRenderingContext2d, Element, HtmlCanvasElement, ImageData};

use crate::browser::gestures::{self, Gesture};
use crate::browser::{call_with_path, dom, page};

const RADIANS_PER_PIXEL: f32 = 0.01;
const SCALES: (f32, f32) = (2.0, 120.0);

#[derive(Clone, Copy)]
struct Inspector {
    scene: RwSignal<Scene>,
    camera: RwSignal<Camera>,
    y: RwSignal<i32>,
    tick: RwSignal<i32>,
    cells: Memo<Vec<u32>>,
    /// The last picture, which knows what is where in it.
    frame: StoredValue<Frame>,
}

/// `layers` are the lowest y, the one to start at, and the highest.
#[island]
pub fn SceneView(id: u32, layers: [i32; 3], last_tick: i32) -> impl IntoView {
    let (canvas, problem) = (NodeRef::<Canvas>::new(), RwSignal::new(String::new()));
    let (scene, y, tick) =
        (RwSignal::new(Scene::default()), RwSignal::new(layers[1]), RwSignal::new(last_tick));
    let camera = RwSignal::new(Camera::facing(&Scene::default(), FRAC_PI_4, Camera::USUAL_PITCH));
    let cells = Memo::new(move |_| scene.read().cells_at(tick.get() as u32));
    let inspector = Inspector { scene, camera, y, tick, cells, frame: StoredValue::default() };
    Effect::new(move || {
        let Some(canvas) = canvas.get() else { return };
        spawn_local(async move {
            match call_with_path::<GetScene, 1>([&id], &[("", ""); 0]).await {
                Ok(scene) => inspector.start(scene, &canvas),
                Err(error) => problem.set(error.message),
            }
        });
    });
    Effect::new(move || _ = canvas.get().map(|canvas| inspector.draw(&canvas)));

    let slider = move |label: &'static str,
                       field: &'static str,
                       value: RwSignal<i32>,
                       min: i32,
                       max: i32| {
        view! {
            <label class="slider">
                <span>{label} " " {move || value.get().to_string()}</span>
                <input
                    type="range"
                    id=field
                    min=min.to_string()
                    max=max.to_string()
                    prop:value=move || value.get().to_string()
                    on:input=move |event| _ = event_target_value(&event).parse().map(|it| value.set(it))
                    on:change=move |event| _ = page::change_query(&[(field, &event_target_value(&event))])
                />
            </label>
        }
    };
    let turn = move |label: &'static str, angle: f32| {
        view! { <button type="button" on:click=move |_| camera.update(|it| it.yaw += angle)>{label}</button> }
    };
    view! {
        <div class="scene">
            <canvas node_ref=canvas tabindex="0" role="img" aria-label="The box in three dimensions. Drag to turn it, and click a block to pick it."></canvas>
            <div class="canvas-buttons">
                <button type="button" data-zoom="1" aria-label="Zoom in">"+"</button>
                <button type="button" data-zoom="-1" aria-label="Zoom out">"−"</button>
                {turn("Turn left", -FRAC_PI_2)}
                {turn("Turn right", FRAC_PI_2)}
            </div>
            <p class="readout">{move || inspector.picked().unwrap_or_else(|| problem.get())}</p>
        </div>
        {slider("Up to y", "y", y, layers[0], layers[2])}
        {(last_tick > 0).then(|| slider("Tick", "tick", tick, 0, last_tick))}
    }
}

impl Inspector {
    fn start(self, scene: Scene, canvas: &Element) {
        self.camera.update(|camera| {
            camera.layers = scene.size[1];
            let (extent, room) =
                (camera.extent(&scene), [canvas.client_width(), canvas.client_height()]);
            let fitting = |axis: usize, margin: f32| (room[axis] as f32 - margin) / extent[axis];
            camera.scale = fitting(0, 110.0).min(fitting(1, 40.0)).clamp(SCALES.0, SCALES.1 / 2.0);
        });
        self.scene.set(scene);
        self.read_query();
        gestures::follow(canvas, move |gesture| _ = self.on_gesture(gesture));
        dom::listen(&window(), "resize", move |_| self.camera.try_update(|_| ()));
        dom::listen(&document(), "click", move |event| {
            let link =
                dom::around_target(&event, "#layers a[href^='/world?']")?.get_attribute("href")?;
            event.prevent_default();
            page::visit(link.trim_end_matches("#layers").to_owned());
            self.read_query()
        });
    }

    fn read_query(self) -> Option<()> {
        let query = page::query()?;
        for (field, value) in [("y", self.y), ("tick", self.tick)] {
            query
                .get(field)
                .and_then(|it| it.parse().ok())
                .into_iter()
                .for_each(|it| value.set(it));
        }
        let pos: Vec<_> =
            query.get("at")?.split([' ', ',']).filter_map(|it| it.parse().ok()).collect();
        let picked = self.scene.read_untracked().cell_at(pos.try_into().ok()?);
        self.camera.try_update(|camera| camera.picked = picked)
    }

    fn position_of(self, cell: usize) -> String {
        let scene = self.scene.read_untracked();
        let [x, y, z] =
            [0, 1, 2].map(|axis| scene.corner[axis] + scene.offset_of(cell)[axis] as i32);
        format!("{x} {y} {z}")
    }

    /// The picked block, as it is at the tick shown.
    fn picked(self) -> Option<String> {
        let cell = self.camera.get().picked?;
        let name =
            self.scene.read().looks.get(*self.cells.read().get(cell)? as usize)?.name.clone();
        Some(format!("{name} at {}", self.position_of(cell)))
    }

    fn on_gesture(self, gesture: Gesture) -> Option<()> {
        let mut camera = self.camera.get_untracked();
        let mut pan =
            |by: [f64; 2]| camera.shift = [0, 1].map(|axis| camera.shift[axis] + by[axis] as f32);
        match gesture {
            Gesture::Pan(by) => pan(by),
            Gesture::Drag { from, to, has_shift: true, .. } => {
                pan([to[0] - from[0], to[1] - from[1]])
            }
            Gesture::Drag { from, to, .. } => {
                camera.yaw -= (to[0] - from[0]) as f32 * RADIANS_PER_PIXEL;
                camera.pitch = (camera.pitch + (to[1] - from[1]) as f32 * RADIANS_PER_PIXEL)
                    .clamp(0.0, FRAC_PI_2);
            }
            Gesture::Zoom { factor, around } => {
                let scale = (camera.scale * factor as f32).clamp(SCALES.0, SCALES.1);
                camera.shift = [0, 1].map(|axis| {
                    around[axis] as f32
                        + (camera.shift[axis] - around[axis] as f32) * scale / camera.scale
                });
                camera.scale = scale;
            }
            Gesture::Tap([x, y]) => {
                let frame = self.frame.read_value();
                let height = frame.pixels.len().checked_div(frame.width)?;
                let cell = frame.cell_at(
                    (x + frame.width as f64 / 2.0) as usize,
                    (y + height as f64 / 2.0) as usize,
                )?;
                camera.picked = Some(cell);
                page::change_query(&[("at", &self.position_of(cell))]);
            }
            Gesture::Hover(_) | Gesture::DragEnd => return None,
        }
        self.camera.set(camera);
        Some(())
    }

    fn draw(self, canvas: &HtmlCanvasElement) -> Option<()> {
        let (scene, cells) = (self.scene.read(), self.cells.read());
        let camera = Camera {
            layers: (self.y.get() - scene.corner[1] + 1).max(1) as usize,
            ..self.camera.get()
        };
        let size = Some([canvas.client_width(), canvas.client_height()].map(|it| it as usize))
            .filter(|_| !cells.is_empty())?;
        let frame = camera.draw(&scene, &cells, size);
        let image = ImageData::new_with_u8_clamped_array(
            Clamped(frame.pixels.as_flattened()),
            size[0] as u32,
        )
        .ok()?;
        canvas.set_width(image.width());
        canvas.set_height(image.height());
        let context: CanvasRenderingContext2d = canvas.get_context("2d").ok()??.unchecked_into();
        context.put_image_data(&image, 0.0, 0.0).ok()?;
        self.frame.set_value(frame);
        Some(())
    }
}
