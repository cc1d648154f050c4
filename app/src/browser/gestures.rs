//! Turns what a mouse, fingers and keys do on a canvas into gestures.

use std::cell::RefCell;
use std::rc::Rc;

use wasm_bindgen::JsCast;
use web_sys::js_sys::Math::{exp, hypot};
use web_sys::{Element, Event, KeyboardEvent, MouseEvent, PointerEvent, WheelEvent};

use super::dom;

/// A pointer that has moved fewer pixels than this has tapped.
const TAP_DISTANCE: f64 = 6.0;

const KEY_STEP: f64 = 80.0;

/// In CSS pixels, from the canvas's middle.
pub type Point = [f64; 2];

pub enum Gesture {
    Hover(Point),
    Tap(Point),
    /// One pointer has moved, since it went down at `start`.
    Drag {
        start: Point,
        from: Point,
        to: Point,
        has_shift: bool,
    },
    DragEnd,
    /// Two fingers or an arrow key have moved the picture.
    Pan(Point),
    Zoom {
        factor: f64,
        around: Point,
    },
}

struct Pointer {
    id: i32,
    start: Point,
    at: Point,
    is_dragging: bool,
}

fn place(event: &Event, canvas: &Element) -> Point {
    let (event, frame) = (event.unchecked_ref::<MouseEvent>(), canvas.get_bounding_client_rect());
    [
        f64::from(event.client_x()) - frame.left() - frame.width() / 2.0,
        f64::from(event.client_y()) - frame.top() - frame.height() / 2.0,
    ]
}

fn distance(a: Point, b: Point) -> f64 {
    hypot(a[0] - b[0], a[1] - b[1])
}

/// Tells `handle` of each gesture on `canvas`, and of each press of a `data-zoom` button beside it.
pub fn follow(canvas: &Element, handle: impl Fn(Gesture) + 'static) {
    let shared = Rc::new((canvas.clone(), RefCell::new(Vec::new()), handle));
    let listen = |target: &Element, name| {
        let shared = shared.clone();
        dom::listen(target, name, move |event| {
            let gestures = read(&event, &shared.0, &mut shared.1.borrow_mut())?;
            gestures.into_iter().for_each(&shared.2);
            Some(())
        });
    };
    for name in ["pointerdown", "pointermove", "pointerup", "pointercancel", "wheel", "keydown"] {
        listen(canvas, name);
    }
    canvas.parent_element().iter().for_each(|parent| listen(parent, "click"));
}

fn read(event: &Event, canvas: &Element, pointers: &mut Vec<Pointer>) -> Option<Vec<Gesture>> {
    let zoom = |factor| Gesture::Zoom { factor, around: [0.0; 2] };
    let gesture = match &*event.type_() {
        "click" => zoom(
            dom::around_target(event, "[data-zoom]")?
                .get_attribute("data-zoom")?
                .parse::<i8>()
                .ok()
                .map(|it| if it > 0 { 2.0 } else { 0.5 })?,
        ),
        "wheel" => {
            let wheel = event.unchecked_ref::<WheelEvent>();
            let pixels = wheel.delta_y()
                * if wheel.delta_mode() == WheelEvent::DOM_DELTA_PIXEL { 1.0 } else { 30.0 };
            // A pinch on a touchpad comes as small turns of the wheel, with Ctrl.
            Gesture::Zoom {
                factor: exp(-pixels / if wheel.ctrl_key() { 100.0 } else { 400.0 }),
                around: place(event, canvas),
            }
        }
        "keydown" => match &*Some(event.unchecked_ref::<KeyboardEvent>())
            .filter(|it| !(it.ctrl_key() || it.meta_key() || it.alt_key()))?
            .key()
        {
            "ArrowLeft" => Gesture::Pan([KEY_STEP, 0.0]),
            "ArrowRight" => Gesture::Pan([-KEY_STEP, 0.0]),
            "ArrowUp" => Gesture::Pan([0.0, KEY_STEP]),
            "ArrowDown" => Gesture::Pan([0.0, -KEY_STEP]),
            "+" | "=" => zoom(2.0),
            "-" => zoom(0.5),
            "Enter" => Gesture::Tap([0.0; 2]),
            _ => return None,
        },
        _ => return read_pointer(event.unchecked_ref(), canvas, pointers),
    };
    event.prevent_default();
    Some(vec![gesture])
}

fn read_pointer(
    event: &PointerEvent,
    canvas: &Element,
    pointers: &mut Vec<Pointer>,
) -> Option<Vec<Gesture>> {
    let (id, to) = (event.pointer_id(), place(event, canvas));
    let index = pointers.iter().position(|it| it.id == id);
    match (&*event.type_(), index) {
        ("pointerdown", None) if event.button() == 0 => {
            _ = canvas.set_pointer_capture(id);
            pointers.iter_mut().for_each(|it| it.is_dragging = true);
            pointers.push(Pointer { id, start: to, at: to, is_dragging: !pointers.is_empty() });
            None
        }
        ("pointermove", None) => Some(vec![Gesture::Hover(to)]),
        ("pointermove", Some(index)) => {
            let (other, pointer) =
                (pointers.iter().find(|it| it.id != id).map(|it| it.at), &mut pointers[index]);
            pointer.is_dragging |= distance(pointer.start, to) > TAP_DISTANCE;
            let from = pointer.is_dragging.then(|| std::mem::replace(&mut pointer.at, to))?;
            let Some(other) = other else {
                return Some(vec![Gesture::Drag {
                    start: pointer.start,
                    from,
                    to,
                    has_shift: event.shift_key(),
                }]);
            };
            let factor = distance(to, other).max(1.0) / distance(from, other).max(1.0);
            Some(vec![
                Gesture::Pan([0, 1].map(|axis| (to[axis] - from[axis]) / 2.0)),
                Gesture::Zoom { factor, around: [0, 1].map(|axis| (to[axis] + other[axis]) / 2.0) },
            ])
        }
        (kind @ ("pointerup" | "pointercancel"), Some(index)) => {
            let is_tap = !pointers.remove(index).is_dragging && kind == "pointerup";
            Some(vec![if is_tap { Gesture::Tap(to) } else { Gesture::DragEnd }])
        }
        _ => None,
    }
}
