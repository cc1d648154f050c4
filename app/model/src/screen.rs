//! The messages of `/screen/{name}`. `docs/protocols.md` describes them for other clients.

use serde::{Deserialize, Serialize};

use crate::{Error, Result};

/// The size of a screen, in cells.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Size {
    /// Cells across.
    pub columns: u16,
    /// Cells down.
    pub rows: u16,
}

impl Size {
    /// How many cells that is.
    pub fn area(self) -> usize {
        usize::from(self.columns) * usize::from(self.rows)
    }

    /// This size, cut down to fit `limit`. A size with no cells is an error.
    pub fn within(self, limit: Self) -> Result<Self> {
        if self.area() == 0 {
            return Err(Error::invalid("A screen needs at least one column and one row."));
        }
        Ok(Self { columns: self.columns.min(limit.columns), rows: self.rows.min(limit.rows) })
    }
}

/// How a viewer wants its frames.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Encoding {
    /// Binary rows for `term.blit`, in CC:Tweaked's font and sixteen colours.
    Blit,
    /// A [`TextFrame`] in full Unicode and colour.
    Unicode,
    /// A [`TextFrame`] of what a computer would draw.
    Game,
}

/// What a viewer shows the terminal on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct View {
    /// How frames are written.
    pub encoding: Encoding,
    /// The room that the viewer has.
    #[serde(flatten)]
    pub size: Size,
    /// The screen shows every colour as a grey.
    #[serde(default)]
    pub grey: bool,
    /// The terminal should be at least this large, although nobody types here.
    #[serde(default)]
    pub main: bool,
}

/// A message from a viewer.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum FromViewer {
    /// Opens the terminal, and later reports each change of size.
    View(View),
    /// The viewer has drawn a frame, and is ready for the next.
    Ack {
        /// That frame's number.
        frame: u16,
    },
    /// A key that is not plain text.
    Key(KeyPress),
    /// Typed or pasted text.
    Text {
        /// The text.
        text: String,
        /// Whether it was pasted.
        #[serde(default)]
        paste: bool,
    },
    /// The same from a computer, whose strings are codes of the game's font.
    Codes {
        /// One code for each character.
        codes: Vec<u8>,
        /// Whether they were pasted.
        #[serde(default)]
        paste: bool,
    },
    /// Something done with the mouse.
    Mouse(MouseEvent),
}

/// A key, with the modifiers that were held.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct KeyPress {
    /// One character, or a name as browsers have it: `Enter`, `ArrowUp`, `F5`.
    pub key: String,
    /// Control.
    #[serde(default)]
    pub ctrl: bool,
    /// Alt, but not AltGr.
    #[serde(default)]
    pub alt: bool,
    /// Shift.
    #[serde(default)]
    pub shift: bool,
}

/// A mouse event on the viewer's own screen, whose top left cell is (0, 0).
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct MouseEvent {
    /// What happened.
    pub action: MouseAction,
    /// With which button. The wheel ignores it.
    #[serde(default)]
    pub button: MouseButton,
    /// The column.
    pub x: u16,
    /// The row.
    pub y: u16,
}

/// What a mouse did.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[expect(missing_docs, reason = "each name says it all")]
pub enum MouseAction {
    Press,
    Drag,
    Release,
    WheelUp,
    WheelDown,
}

/// A button, numbered as xterm does.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[expect(missing_docs, reason = "each name says it all")]
pub enum MouseButton {
    #[default]
    Left = 0,
    Middle = 1,
    Right = 2,
}

/// The rows of a screen that have changed, for a browser.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct TextFrame {
    /// What to acknowledge.
    pub frame: u16,
    /// The size of the picture.
    #[serde(flatten)]
    pub size: Size,
    /// The column and row of the cursor, where it shows.
    pub cursor: Option<(u16, u16)>,
    /// Each changed row, after its number.
    pub lines: Vec<(u16, Vec<Run>)>,
    /// The terminal's bell has rung.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub bell: bool,
}

/// Neighbouring cells that look alike.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Run {
    /// ASCII, or else a single character with its combining marks.
    pub text: String,
    /// How many cells it covers.
    pub width: u16,
    /// The colour of the text, as `0xRRGGBB`.
    pub fg: u32,
    /// The colour behind it.
    pub bg: u32,
    /// Any of `b`old, `i`talic, `u`nderlined and `s`truck out.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub style: String,
    /// In the game's view, the lit dots of a 2 by 3 mosaic, from the top left in bit 0.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mosaic: Option<u8>,
    /// It ends a row whose line goes on in the next.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub wraps: bool,
}

/// The close code when the terminal's program has ended. After any other, a viewer reconnects.
pub const CLOSE_ENDED: u16 = 4000;

/// A viewer gets a frame at least this often, even if nothing has changed.
pub const FRAME_HEARTBEAT: std::time::Duration = std::time::Duration::from_secs(5);
