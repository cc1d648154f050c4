//! A picture as runs of text, for browsers.

use alacritty_terminal::term::cell::Flags;
use model::screen::{Run, Size, TextFrame};

use crate::blit::{BlitPicture, font};
use crate::emulator::{Cell, Picture, Point};
use crate::theme::BACKGROUND;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct TextPicture {
    size: Size,
    rows: Vec<Vec<Run>>,
    cursor: Option<Point>,
}

impl TextPicture {
    pub fn unicode(picture: &Picture) -> Self {
        let row = |cells: &Vec<Cell>| {
            // Blanks at the end of a line would be copied with it.
            let is_blank = |cell: &&Cell| cell.character == ' ' && cell.bg == BACKGROUND;
            let wraps = cells.last().is_some_and(|cell| cell.flags.contains(Flags::WRAPLINE));
            let blanks = if wraps { 0 } else { cells.iter().rev().take_while(is_blank).count() };
            let cells = cells[..cells.len() - blanks].iter().filter(|cell| cell.width > 0);
            let mut runs = joined(cells.map(run_of));
            if let Some(last) = runs.last_mut() {
                last.wraps = wraps;
            }
            runs
        };
        Self {
            size: picture.size,
            rows: picture.rows.iter().map(row).collect(),
            cursor: picture.cursor,
        }
    }

    pub fn as_in_game(picture: &BlitPicture) -> Self {
        let rows = picture.rows.iter().map(|cells| {
            joined(cells.iter().map(|cell| Run {
                text: font::character_of(cell.code).to_string(),
                width: 1,
                fg: picture.palette.colour(cell.fg).to_hex(),
                bg: picture.palette.colour(cell.bg).to_hex(),
                style: String::new(),
                mosaic: font::dots_of(cell.code).filter(|&dots| dots != 0),
                wraps: false,
            }))
        });
        Self { size: picture.size, rows: rows.collect(), cursor: picture.cursor }
    }

    /// The frame that turns `shown` into this picture.
    pub fn frame(&self, number: u16, shown: Option<&Self>) -> TextFrame {
        let is_new =
            |y: u16, row| shown.and_then(|shown| shown.rows.get(usize::from(y))) != Some(row);
        let lines = (0..).zip(&self.rows).filter(|&(y, row)| is_new(y, row));
        TextFrame {
            frame: number,
            size: self.size,
            cursor: self.cursor.map(|Point { x, y }| (x, y)),
            lines: lines.map(|(y, row)| (y, row.clone())).collect(),
            bell: false,
        }
    }
}

fn run_of(cell: &Cell) -> Run {
    let styles = [
        (Flags::BOLD, 'b'),
        (Flags::ITALIC, 'i'),
        (Flags::ALL_UNDERLINES, 'u'),
        (Flags::STRIKEOUT, 's'),
    ];
    let applies = |(flag, letter)| cell.flags.intersects(flag).then_some(letter);
    Run {
        text: [cell.character].iter().chain(&cell.marks).collect(),
        width: cell.width.into(),
        fg: cell.fg.to_hex(),
        bg: cell.bg.to_hex(),
        style: styles.into_iter().filter_map(applies).collect(),
        mosaic: None,
        wraps: false,
    }
}

/// Joins cells that have the same style. Only ASCII is certain to be one cell wide in a browser's
/// font, so any other character gets a run of its own, whose width the page fixes.
fn joined(cells: impl Iterator<Item = Run>) -> Vec<Run> {
    let mut runs: Vec<Run> = Vec::new();
    let is_simple = |run: &Run| run.text.is_ascii() && run.text.len() == usize::from(run.width);
    for cell in cells {
        match runs.last_mut() {
            Some(run)
                if (run.fg, run.bg, &run.style) == (cell.fg, cell.bg, &cell.style)
                    && is_simple(run)
                    && is_simple(&cell) =>
            {
                run.text.push_str(&cell.text);
                run.width += cell.width;
            }
            _ => runs.push(cell),
        }
    }
    runs
}
