//! Keys, pastes and clicks as the bytes that xterm would send. The reader is always tmux.

use model::screen::{KeyPress, MouseAction, MouseEvent};

use crate::emulator::Point;

/// The bytes for a key, or `None` for one that terminals do not have.
pub(crate) fn key(press: &KeyPress) -> Option<String> {
    let &KeyPress { ctrl, alt, shift, .. } = press;
    let modifiers = 1 + u8::from(shift) + 2 * u8::from(alt) + 4 * u8::from(ctrl);
    let lettered = |plain: char, letter: char| match modifiers {
        1 => format!("\x1b{plain}{letter}"),
        _ => format!("\x1b[1;{modifiers}{letter}"),
    };
    let numbered = |number: u8| match modifiers {
        1 => format!("\x1b[{number}~"),
        _ => format!("\x1b[{number};{modifiers}~"),
    };
    let typed = |character: char| format!("{}{character}", if alt { "\x1b" } else { "" });

    Some(match press.key.as_str() {
        "ArrowUp" => lettered('[', 'A'),
        "ArrowDown" => lettered('[', 'B'),
        "ArrowRight" => lettered('[', 'C'),
        "ArrowLeft" => lettered('[', 'D'),
        "Home" => lettered('[', 'H'),
        "End" => lettered('[', 'F'),
        // This key means "paste", which only the viewer can do.
        "Insert" if shift => return None,
        "Insert" => numbered(2),
        "Delete" => numbered(3),
        "PageUp" => numbered(5),
        "PageDown" => numbered(6),
        "Enter" if shift || ctrl => format!("\x1b[13;{modifiers}u"),
        "Enter" => typed('\r'),
        "Tab" if shift => "\x1b[Z".to_owned(),
        "Tab" => typed('\t'),
        "Backspace" => typed(if ctrl { '\x08' } else { '\x7f' }),
        "Escape" => typed('\x1b'),
        name => match (name.parse::<char>(), name.strip_prefix('F').map(str::parse::<usize>)) {
            (Ok(character), _) if ctrl => typed(control_code(character)?),
            (Ok(character), _) if shift => typed(character.to_ascii_uppercase()),
            (Ok(character), _) => typed(character),
            (_, Some(Ok(n @ 1..=4))) => lettered('O', ['P', 'Q', 'R', 'S'][n - 1]),
            (_, Some(Ok(n @ 5..=12))) => numbered([15, 17, 18, 19, 20, 21, 23, 24][n - 5]),
            _ => return None,
        },
    })
}

fn control_code(character: char) -> Option<char> {
    match character {
        '@'..='_' | 'a'..='z' => Some(char::from(character as u8 & 0x1F)),
        ' ' | '2' => Some('\0'),
        '6' => Some('\x1e'),
        '-' | '/' => Some('\x1f'),
        _ => None,
    }
}

/// Removes control codes, so that pasted text cannot end the bracketed paste and type commands.
pub(crate) fn pasteable(text: &str) -> String {
    let mut text = text.replace("\r\n", "\n");
    text.retain(|character| !character.is_control() || matches!(character, '\r' | '\n' | '\t'));
    text
}

/// An SGR mouse report, from a viewer whose window is at `origin`.
pub(crate) fn mouse(event: MouseEvent, origin: Point) -> String {
    let button = event.button as u8;
    let (code, end) = match event.action {
        MouseAction::Press => (button, 'M'),
        MouseAction::Drag => (button + 32, 'M'),
        MouseAction::Release => (button, 'm'),
        MouseAction::WheelUp => (64, 'M'),
        MouseAction::WheelDown => (65, 'M'),
    };
    let place = |own: u16, origin: u16| u32::from(own) + u32::from(origin) + 1;
    format!("\x1b[<{code};{};{}{end}", place(event.x, origin.x), place(event.y, origin.y))
}

#[cfg(test)]
mod tests {
    use model::screen::MouseButton;

    use super::*;

    #[test]
    fn keys_are_sent_as_xterm_sends_them() {
        for (held, name, bytes) in [
            ("", "ArrowUp", Some("\x1b[A")),
            ("c", "ArrowLeft", Some("\x1b[1;5D")),
            ("", "F1", Some("\x1bOP")),
            ("s", "F10", Some("\x1b[21;2~")),
            ("s", "Tab", Some("\x1b[Z")),
            ("s", "Enter", Some("\x1b[13;2u")),
            ("a", "Enter", Some("\x1b\r")),
            ("c", "c", Some("\x03")),
            ("c", "[", Some("\x1b")),
            ("as", "f", Some("\x1bF")),
            ("ca", "h", Some("\x1b\x08")),
            ("c", "é", None),
            ("", "F13", None),
            ("s", "Insert", None),
        ] {
            let [ctrl, alt, shift] = ['c', 'a', 's'].map(|modifier| held.contains(modifier));
            let press = KeyPress { key: name.to_owned(), ctrl, alt, shift };
            assert_eq!(key(&press).as_deref(), bytes, "{held} {name}");
        }
    }

    #[test]
    fn a_paste_cannot_leave_its_bracket() {
        assert_eq!(pasteable("a\r\nb\x1b[201~\n"), "a\nb[201~\n");
    }

    #[test]
    fn a_click_in_a_cropped_view_lands_on_the_cell_that_was_shown() {
        let click =
            MouseEvent { action: MouseAction::Release, button: MouseButton::Right, x: 1, y: 0 };
        assert_eq!(mouse(click, Point { x: 10, y: 5 }), "\x1b[<2;12;6m");
    }
}
