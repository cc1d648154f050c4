//! The map's picture. The server renders what is to be shown as attributes of `#map`, and the markers
//! as a layer above, which follows the view through three CSS variables.

mod tiles;
mod view;

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use leptos::html::Canvas;
use leptos::prelude::*;
use leptos::task::spawn_local;
use model::{GetMapColumn, MapColumn, title_case};
use wasm_bindgen::JsCast;
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement, HtmlElement};

use self::tiles::{Source, Tiles};
use self::view::{Column, Viewport};
use crate::browser::gestures::{self, Gesture};
use crate::browser::{call, dom, page};

const CHECK_INTERVAL: Duration = Duration::from_millis(100);

/// Safari refuses more than three changes of the address a second.
const CHECKS_PER_ADDRESS: u32 = 4;

struct Map {
    frame: HtmlElement,
    canvas: HtmlCanvasElement,
    context: CanvasRenderingContext2d,
    view: Viewport,
    tiles: Tiles,
    /// The address's fragment as it was last read or written.
    fragment: String,
    /// The corners of the box that is being dragged out.
    selection: Option<[Column; 2]>,
    /// The column under the pointer, until it has been asked about.
    pointed: Option<Column>,
    is_asking: bool,
    is_drawing: bool,
    checks: u32,
    controls: Controls,
}

#[derive(Clone, Copy, Default)]
struct Controls {
    is_selecting: RwSignal<bool>,
    place: RwSignal<String>,
    ground: RwSignal<String>,
    status: RwSignal<String>,
}

type Shared = Rc<RefCell<Map>>;

#[island]
pub fn MapCanvas() -> impl IntoView {
    let (canvas, controls) = (NodeRef::<Canvas>::new(), Controls::default());
    let Controls { is_selecting, place, ground, status } = controls;
    Effect::new(move || _ = canvas.get().and_then(|canvas| untrack(|| start(canvas, controls))));
    view! {
        <canvas node_ref=canvas tabindex="0" role="img" aria-label="The map. Arrow keys move it, + and - zoom, and Enter picks its middle."></canvas>
        <div class="canvas-buttons">
            <button type="button" data-zoom="1" aria-label="Zoom in">"+"</button>
            <button type="button" data-zoom="-1" aria-label="Zoom out">"−"</button>
            <button type="button" aria-pressed=move || is_selecting.get().to_string() on:click=move |_| is_selecting.update(|it| *it = !*it)>
                "Select a box"
            </button>
        </div>
        <p class="readout"><b>{place}</b> <span>{ground}</span></p>
        <p class="map-status">{status}</p>
    }
}

fn start(canvas: HtmlCanvasElement, controls: Controls) -> Option<()> {
    let map = Rc::new(RefCell::new(Map {
        frame: dom::find("#map")?.unchecked_into(),
        context: canvas.get_context("2d").ok()??.unchecked_into(),
        canvas: canvas.clone(),
        view: Viewport::default(),
        tiles: Tiles::default(),
        fragment: String::new(),
        selection: None,
        pointed: None,
        is_asking: false,
        is_drawing: false,
        checks: 0,
        controls,
    }));
    check(&map);
    let for_gestures = map.clone();
    gestures::follow(&canvas, move |gesture| {
        let needs_drawing = !matches!(gesture, Gesture::Hover(_));
        for_gestures.borrow_mut().on_gesture(gesture);
        needs_drawing.then(|| draw_soon(&for_gestures));
    });
    set_interval(move || check(&map), CHECK_INTERVAL);
    Some(())
}

fn check(map: &Shared) {
    if document().hidden() {
        return;
    }
    if map.borrow_mut().follow_page() == Some(true) {
        draw_soon(map);
    }
    fetch_tiles(map);
    ask_about_column(map);
}

fn draw_soon(map: &Shared) {
    if !std::mem::replace(&mut map.borrow_mut().is_drawing, true) {
        let map = map.clone();
        request_animation_frame(move || map.borrow_mut().draw());
    }
}

fn fetch_tiles(map: &Shared) {
    let mut state = map.borrow_mut();
    let view = state.view;
    while let Some(request) = state.tiles.next_request(&view) {
        let map = map.clone();
        spawn_local(async move {
            let answer = request.send().await;
            map.borrow_mut().tiles.store(request, answer);
            draw_soon(&map);
            fetch_tiles(&map);
        });
    }
    let status = state.tiles.status(&view);
    if state.controls.status.with_untracked(|shown| *shown != status) {
        state.controls.status.set(status);
    }
}

fn ask_about_column(map: &Shared) -> Option<()> {
    let mut state = map.borrow_mut();
    let (is_asking, Source { dimension, backup, .. }) =
        (state.is_asking, state.tiles.source.clone()?);
    let [x, z] = state.pointed.take_if(|_| !is_asking)?;
    state.is_asking = true;
    let map = map.clone();
    spawn_local(async move {
        let ground = match call(&GetMapColumn { dimension, x, z, backup }).await {
            Ok(MapColumn { y: Some(y), block, biome, water_depth, .. }) => {
                let water = if water_depth > 0 { " under water" } else { "" };
                format!("y {y} · {}{water} · {}", title_case(&block), title_case(&biome))
            }
            Ok(column) => format!("Void · {}", title_case(&column.biome)),
            Err(error) => error.message,
        };
        let mut state = map.borrow_mut();
        state.is_asking = false;
        state.pointed.is_none().then(|| state.controls.ground.set(ground));
    });
    Some(())
}

impl Map {
    /// Takes up what the page and its address now say. Gives whether the picture is out of date.
    fn follow_page(&mut self) -> Option<bool> {
        let (before, source) = (self.view, Source::of(&self.frame)?);
        let has_new_source = self.tiles.source.as_ref() != Some(&source);
        if has_new_source && self.tiles.switch_to(source) {
            self.view.go_to(&self.frame.get_attribute("data-home")?);
        }
        self.view.size = [self.canvas.client_width(), self.canvas.client_height()].map(f64::from);
        self.checks += 1;
        let fragment = window().location().hash().ok()?;
        if fragment != self.fragment {
            self.view.go_to(fragment.trim_start_matches('#'));
            self.fragment = fragment;
        } else if self.checks.is_multiple_of(CHECKS_PER_ADDRESS) && fragment != self.view.fragment()
        {
            self.fragment = self.view.fragment();
            page::set_address(&self.fragment);
        }
        Some(has_new_source || self.view != before)
    }

    fn on_gesture(&mut self, gesture: Gesture) -> Option<()> {
        let Controls { is_selecting, place, ground, .. } = self.controls;
        match gesture {
            Gesture::Hover(point) => {
                let [x, z] = *self.pointed.insert(self.view.column_at(point));
                place.set(format!("x {x} z {z} "));
                ground.set(String::new());
            }
            Gesture::Tap(point) => {
                let [x, z] = self.view.column_at(point);
                page::change_query(&[("at", &format!("{x} {z}")), ("pos1", ""), ("pos2", "")]);
            }
            Gesture::Drag { start, to, has_shift, .. }
                if has_shift || is_selecting.get_untracked() || self.selection.is_some() =>
            {
                let first = self.selection.map_or_else(|| self.view.column_at(start), |it| it[0]);
                let [a, b] = *self.selection.insert([first, self.view.column_at(to)]);
                place.set(format!(
                    "{} by {} blocks",
                    a[0].abs_diff(b[0]) + 1,
                    a[1].abs_diff(b[1]) + 1
                ));
                ground.set(String::new());
            }
            Gesture::Drag { from, to, .. } => self.view.pan([to[0] - from[0], to[1] - from[1]]),
            Gesture::DragEnd => {
                let [pos1, pos2] = self.selection.take()?.map(|[x, z]| format!("{x} {z}"));
                is_selecting.set(false);
                page::change_query(&[("at", ""), ("pos1", &pos1), ("pos2", &pos2)]);
            }
            Gesture::Pan(by) => self.view.pan(by),
            Gesture::Zoom { factor, around } => self.view.zoom(factor, around),
        }
        Some(())
    }

    fn draw(&mut self) {
        self.is_drawing = false;
        let (view, density) = (self.view, window().device_pixel_ratio());
        // This also clears it.
        self.canvas.set_width((view.size[0] * density) as u32);
        self.canvas.set_height((view.size[1] * density) as u32);
        self.tiles.draw(&self.context, &view, density);
        if let Some([a, b]) = self.selection {
            let [x, y, width, height] = view.pixels(
                [0, 1].map(|it| a[it].min(b[it])),
                [0, 1].map(|it| a[it].max(b[it]) + 1),
                density,
            );
            self.context.set_fill_style_str("#ffffff55");
            self.context.fill_rect(x, y, width, height);
        }
        for (name, value) in
            [("--x", view.middle[0]), ("--z", view.middle[1]), ("--scale", view.scale)]
        {
            _ = HtmlElement::style(&self.frame).set_property(name, &view::written(value));
        }
    }
}
