//! The part of a terminal that a smaller screen shows.

use model::screen::{KeyPress, MouseAction, Size};

use crate::emulator::{Emulator, Point};

/// Follows what is going on in the terminal, unless the viewer has moved it.
#[derive(Default)]
pub(super) struct Window {
    /// The terminal's cell at the top left of the viewer's screen.
    pub origin: Point,
    is_panned: bool,
    /// The viewer has typed since panning, and so wants to see where that goes.
    has_typed: bool,
    /// The origin when the button that is held was pressed, or last dragged.
    origin_at_press: Option<Point>,
}

impl Window {
    /// Moves half a screen, if `press` is Ctrl+Shift with an arrow and the terminal is larger than
    /// `size`. Says whether it has taken the key.
    pub fn pan(&mut self, press: &KeyPress, size: Size, whole: Size) -> bool {
        let is_cropped = whole.columns > size.columns || whole.rows > size.rows;
        if !(is_cropped && press.ctrl && press.shift) {
            return false;
        }
        let (Point { x, y }, across, down) =
            (&mut self.origin, size.columns.div_ceil(2), size.rows.div_ceil(2));
        match press.key.as_str() {
            "ArrowLeft" => *x = x.saturating_sub(across),
            "ArrowRight" => *x += across,
            "ArrowUp" => *y = y.saturating_sub(down),
            "ArrowDown" => *y += down,
            _ => return false,
        }
        (self.is_panned, self.has_typed) = (true, false);
        self.keep_within(size, whole);
        true
    }

    pub fn note_typing(&mut self) {
        self.has_typed = true;
    }

    /// The origin from which a mouse event counts. The window can move while a button is held, and
    /// that must not turn a click into a drag.
    pub fn origin_for(&mut self, action: MouseAction) -> Point {
        match action {
            MouseAction::Press | MouseAction::Drag => *self.origin_at_press.insert(self.origin),
            MouseAction::Release => self.origin_at_press.take().unwrap_or(self.origin),
            MouseAction::WheelUp | MouseAction::WheelDown => self.origin,
        }
    }

    /// Moves to the part of the screen that is of most use.
    pub fn follow(&mut self, emulator: &Emulator, size: Size) {
        let caret = emulator.caret();
        self.is_panned &= !(self.has_typed && caret.is_some());
        if !self.is_panned {
            let top_for = |last_row: u16| last_row.saturating_sub(size.rows - 1);
            self.origin = match caret {
                Some(Point { x, y }) => {
                    // The options of a prompt are below its caret.
                    let below = emulator.last_used_row().clamp(y, y + size.rows / 2);
                    // Lines start at the left, so the window returns there as soon as it can.
                    let x = x.saturating_sub(size.columns - 1);
                    Point { x, y: self.origin.y.clamp(top_for(below), y) }
                }
                None if emulator.has_bottom_bar() => Point::default(),
                None => Point { x: 0, y: top_for(emulator.last_used_row()) },
            };
        }
        self.keep_within(size, emulator.size());
    }

    fn keep_within(&mut self, size: Size, whole: Size) {
        self.origin.x = self.origin.x.min(whole.columns.saturating_sub(size.columns));
        self.origin.y = self.origin.y.min(whole.rows.saturating_sub(size.rows));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const WHOLE: Size = Size { columns: 20, rows: 12 };
    const SMALL: Size = Size { columns: 8, rows: 4 };
    const HIDE_CURSOR: &str = "\x1b[?25l";

    fn origin_after(window: &mut Window, output: &str) -> (u16, u16) {
        let mut emulator = Emulator::new(WHOLE);
        emulator.feed(output.as_bytes());
        window.follow(&emulator, SMALL);
        (window.origin.x, window.origin.y)
    }

    fn panned_right() -> Window {
        let press = KeyPress { key: "ArrowRight".into(), ctrl: true, shift: true, alt: false };
        let mut window = Window::default();
        assert!(!window.pan(&press, WHOLE, WHOLE));
        assert!(window.pan(&press, SMALL, WHOLE));
        window
    }

    #[test]
    fn it_follows_the_cursor_and_moves_no_further_than_it_must() {
        let window = &mut Window::default();
        assert_eq!(origin_after(window, "\x1b[6;12H"), (4, 2));
        assert_eq!(origin_after(window, "\x1b[4;2H"), (0, 2));
        assert_eq!(origin_after(window, "\x1b[1;1H"), (0, 0));
    }

    #[test]
    fn the_options_below_a_prompt_are_shown() {
        for hide in ["", HIDE_CURSOR] {
            let prompt = format!("{hide}\x1b[7;1H> 1. Yes\r\n  2. Always\r\n  3. No\x1b[7;1H");
            assert_eq!(origin_after(&mut Window::default(), &prompt), (0, 5));
        }
    }

    #[test]
    fn a_caret_that_the_program_draws_itself_is_followed() {
        let prompt = format!("{HIDE_CURSOR}\x1b[6;1H> a long line\x1b[7m \x1b[m\x1b[12;1H");
        assert_eq!(origin_after(&mut Window::default(), &prompt), (6, 2));
    }

    #[test]
    fn a_click_ends_where_it_began_although_the_window_has_moved() {
        let window = &mut Window::default();
        let pressed = window.origin_for(MouseAction::Press);
        assert_eq!(origin_after(window, "\x1b[6;12H"), (4, 2));
        assert_eq!(window.origin_for(MouseAction::Release), pressed);
        assert_eq!(window.origin_for(MouseAction::Press), window.origin);
    }

    #[test]
    fn a_pan_lasts_until_the_viewer_types_at_a_caret() {
        let window = &mut panned_right();
        assert_eq!(origin_after(window, "$ "), (4, 0));
        window.note_typing();
        assert_eq!(origin_after(window, HIDE_CURSOR), (4, 0));
        assert_eq!(origin_after(window, "$ a"), (0, 0));
    }
}
