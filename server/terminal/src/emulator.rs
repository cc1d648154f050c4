//! Turns a program's output into a grid of cells. No I/O, so output can be split anywhere.

use std::sync::Arc;

use alacritty_terminal::event::{Event, EventListener};
use alacritty_terminal::grid::Dimensions;
use alacritty_terminal::index::{Column, Line};
use alacritty_terminal::term::cell::{self, Flags};
use alacritty_terminal::term::{Config, MIN_COLUMNS, Term, TermMode};
use alacritty_terminal::vte::ansi::{Color, NamedColor, Processor, Rgb};
use model::screen::Size;
use parking_lot::Mutex;

use crate::theme::{BACKGROUND, Colour, FOREGROUND};

/// A cell's place, from (0, 0) at the top left.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Point {
    pub x: u16,
    pub y: u16,
}

/// One cell, with bold, dim and inverse already worked into its colours.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Cell {
    pub character: char,
    /// The combining characters on it.
    pub marks: Vec<char>,
    /// 2 for a wide character, and 0 for the cell that it covers.
    pub width: u8,
    pub fg: Colour,
    pub bg: Colour,
    pub flags: Flags,
}

impl Cell {
    const BLANK: Self = Self {
        character: ' ',
        marks: Vec::new(),
        width: 1,
        fg: FOREGROUND,
        bg: BACKGROUND,
        flags: Flags::empty(),
    };
}

/// What one viewer sees of the screen.
#[derive(Debug, Clone)]
pub(crate) struct Picture {
    pub size: Size,
    pub rows: Vec<Vec<Cell>>,
    /// `None` while it is hidden.
    pub cursor: Option<Point>,
}

pub(crate) struct Emulator {
    term: Term<Events>,
    parser: Processor,
    events: Events,
}

impl Emulator {
    pub fn new(size: Size) -> Self {
        let events = Events::default();
        // tmux keeps the scrollback, so the emulator needs none.
        let config = Config { scrolling_history: 0, ..Config::default() };
        Self {
            term: Term::new(config, &Grid(size), events.clone()),
            parser: Processor::new(),
            events,
        }
    }

    /// Applies program output, and returns the bytes that the program expects in reply.
    pub fn feed(&mut self, output: &[u8]) -> Vec<u8> {
        self.parser.advance(&mut self.term, output);
        std::mem::take(&mut self.events.0.lock().answers)
    }

    pub fn resize(&mut self, size: Size) {
        self.term.resize(Grid(size));
    }

    pub fn size(&self) -> Size {
        Size { columns: self.term.columns() as u16, rows: self.term.screen_lines() as u16 }
    }

    fn cursor(&self) -> Point {
        let cursor = self.term.grid().cursor.point;
        Point { x: cursor.column.0 as u16, y: cursor.line.0 as u16 }
    }

    /// How often the bell has rung.
    pub fn bells(&self) -> u64 {
        self.events.0.lock().bells
    }

    /// Where typed text appears: the cursor, or the lone inverse cell that some programs draw instead.
    pub fn caret(&self) -> Option<Point> {
        if self.term.mode().contains(TermMode::SHOW_CURSOR) {
            return Some(self.cursor());
        }
        let is_inverse = |cell: &cell::Cell| cell.flags.contains(Flags::INVERSE);
        (0..self.size().rows).rev().find_map(|y| {
            let mut inverse = (0..).zip(self.row(y)).filter(|(_, cell)| is_inverse(cell));
            let (x, _) = inverse.next()?;
            inverse.next().is_none().then_some(Point { x, y })
        })
    }

    /// The last row that has any text.
    pub fn last_used_row(&self) -> u16 {
        let is_used = |&y: &u16| self.row(y).iter().any(|cell| cell.c != ' ');
        (0..self.size().rows).rev().find(is_used).unwrap_or(0)
    }

    /// Whether the bottom row is mostly a coloured bar, as htop's row of keys is.
    pub fn has_bottom_bar(&self) -> bool {
        let row = self.row(self.size().rows - 1);
        row.iter().filter(|cell| resolve(cell).bg != BACKGROUND).count() > row.len() / 2
    }

    fn row(&self, y: u16) -> &[cell::Cell] {
        &self.term.grid()[Line(y.into())][..]
    }

    /// The window of `size` at `origin`. Whatever lies beyond the screen is blank.
    pub fn picture(&self, origin: Point, size: Size) -> Picture {
        let whole = self.size();
        let cell_at = |x: u16, y: u16| {
            if x >= whole.columns || y >= whole.rows {
                return Cell::BLANK;
            }
            let cell = resolve(&self.term.grid()[Line(y.into())][Column(x.into())]);
            let is_cut_in_half = match cell.width {
                0 => x == origin.x,
                2 => x + 1 == origin.x + size.columns,
                _ => false,
            };
            if is_cut_in_half { Cell { bg: cell.bg, ..Cell::BLANK } } else { cell }
        };
        let row = |y| (origin.x..origin.x + size.columns).map(|x| cell_at(x, y)).collect();
        let cursor = self.cursor();
        let cursor = Option::zip(cursor.x.checked_sub(origin.x), cursor.y.checked_sub(origin.y))
            .filter(|&(x, y)| x < size.columns && y < size.rows)
            .filter(|_| self.term.mode().contains(TermMode::SHOW_CURSOR))
            .map(|(x, y)| Point { x, y });
        Picture { size, rows: (origin.y..origin.y + size.rows).map(row).collect(), cursor }
    }
}

fn resolve(cell: &cell::Cell) -> Cell {
    let flags = cell.flags;
    let mut fg = colour_of(cell.fg, flags.contains(Flags::BOLD));
    let mut bg = colour_of(cell.bg, false);
    if flags.contains(Flags::DIM) {
        fg = fg.towards(bg, 40);
    }
    if flags.contains(Flags::INVERSE) {
        (fg, bg) = (bg, fg);
    }
    let width = match flags {
        _ if flags.contains(Flags::WIDE_CHAR) => 2,
        _ if flags.contains(Flags::WIDE_CHAR_SPACER) => 0,
        _ => 1,
    };
    if flags.contains(Flags::HIDDEN) || cell.c.is_control() {
        return Cell { width, bg, ..Cell::BLANK };
    }
    Cell {
        character: cell.c,
        marks: cell.zerowidth().unwrap_or_default().to_vec(),
        width,
        fg,
        bg,
        flags,
    }
}

/// The game's font has no bold, so bold text takes the bright form of its colour.
fn colour_of(colour: Color, bold: bool) -> Colour {
    let index = match colour {
        Color::Spec(Rgb { r, g, b }) => return Colour([r, g, b]),
        Color::Indexed(index) => usize::from(index),
        Color::Named(name) => name as usize,
    };
    match index {
        // Bold black stays black, because programs use it on coloured bars.
        1..8 if bold => colour_at(index + 8),
        _ if bold && colour == Color::Named(NamedColor::Foreground) => FOREGROUND,
        _ => colour_at(index),
    }
}

/// Looks a colour up by alacritty's index, in which the default colours follow the 256 of xterm.
fn colour_at(index: usize) -> Colour {
    match u8::try_from(index) {
        Ok(index) => Colour::indexed(index),
        Err(_) if index == NamedColor::Background as usize => BACKGROUND,
        // A little below white, which leaves room for bold to stand out.
        Err(_) => Colour::indexed(7),
    }
}

/// Collects what the emulator does besides drawing.
#[derive(Clone, Default)]
struct Events(Arc<Mutex<Collected>>);

#[derive(Default)]
struct Collected {
    /// Its answers to queries.
    answers: Vec<u8>,
    bells: u64,
}

impl EventListener for Events {
    fn send_event(&self, event: Event) {
        let answer = match event {
            Event::PtyWrite(answer) => answer,
            Event::ColorRequest(index, format) => {
                let Colour([r, g, b]) = colour_at(index);
                format(Rgb { r, g, b })
            }
            Event::Bell => return self.0.lock().bells += 1,
            _ => return,
        };
        self.0.lock().answers.extend(answer.bytes());
    }
}

struct Grid(Size);

impl Dimensions for Grid {
    fn total_lines(&self) -> usize {
        self.screen_lines()
    }

    fn screen_lines(&self) -> usize {
        self.0.rows.into()
    }

    fn columns(&self) -> usize {
        usize::from(self.0.columns).max(MIN_COLUMNS)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SIZE: Size = Size { columns: 10, rows: 4 };

    fn showing(output: &str) -> Emulator {
        let mut emulator = Emulator::new(SIZE);
        emulator.feed(output.as_bytes());
        emulator
    }

    #[test]
    fn a_query_is_answered_once() {
        let mut emulator = showing("ab");
        assert_eq!(
            emulator.feed(b"\x1b[6n\x1b]11;?\x07"),
            b"\x1b[1;3R\x1b]11;rgb:1111/1111/1111\x07"
        );
        assert_eq!(emulator.feed(b"c"), b"");
    }

    #[test]
    fn bold_brightens_dim_fades_and_inverse_swaps() {
        let emulator = showing("a\x1b[1mb\x1b[0;2mc\x1b[0;7;31md");
        let row = &emulator.picture(Point::default(), SIZE).rows[0];
        assert!(row[2].fg < row[0].fg && row[0].fg < row[1].fg);
        assert_eq!((row[3].fg, row[3].bg), (BACKGROUND, Colour::indexed(1)));
    }

    #[test]
    fn a_wide_character_cut_by_the_window_leaves_a_blank() {
        let picture = showing("日a本").picture(Point { x: 1, y: 0 }, Size { columns: 3, rows: 1 });
        let cells: Vec<_> =
            picture.rows[0].iter().map(|cell| (cell.character, cell.width)).collect();
        assert_eq!(cells, [(' ', 1), ('a', 1), (' ', 1)]);
    }
}
