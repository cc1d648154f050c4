//! A picture as a CC:Tweaked screen can show it, and the frames that carry it there.

pub(crate) mod font;
mod palette;

use std::collections::BTreeMap;

use model::screen::Size;

use self::font::Glyph;
pub(crate) use self::palette::Palette;
use crate::emulator::{Cell, Picture, Point};
use crate::theme::Colour;

/// A whole frame of this size still fits the mod's limit of 128 KiB for a message.
pub(crate) const MAX_SIZE: Size = Size { columns: 255, rows: 160 };

/// Text that was legible, and falls below this contrast when its colours are rounded, is drawn in
/// black or white.
const LEAST_CONTRAST: f32 = 2.0;

/// The first byte of a frame. A client ignores a message that starts otherwise.
const FRAME_KIND: u8 = 1;

/// A glyph and two slots of the palette.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct BlitCell {
    pub code: u8,
    pub fg: u8,
    pub bg: u8,
}

#[derive(Debug, Clone)]
pub(crate) struct BlitPicture {
    pub size: Size,
    pub rows: Vec<Vec<BlitCell>>,
    pub palette: Palette,
    pub cursor: Option<Point>,
}

/// A cell as it would look with no limit on colours.
struct Ideal {
    glyph: Glyph,
    fg: Colour,
    bg: Colour,
    /// Letters and lines need contrast with their background. Blanks and the block characters of
    /// images do not.
    must_show: bool,
}

impl Ideal {
    fn of(cell: &Cell, grey: bool) -> Self {
        let shown = |colour: Colour| if grey { colour.to_grey() } else { colour };
        let (fg, bg) = (shown(cell.fg), shown(cell.bg));
        let glyph = Glyph::of(cell.character, &cell.marks);
        let (fg, must_show) = match cell.character {
            ' ' => (bg, false),
            '▀'..='▟' | '\u{1fb00}'..='\u{1fb3b}' => (fg, false),
            _ => (fg.legible_on(bg), true),
        };
        Self { glyph, fg, bg, must_show }
    }

    fn fit(&self, palette: &Palette) -> BlitCell {
        let (mut fg, bg) = (palette.nearest(self.fg), palette.nearest(self.bg));
        let behind = palette.colour(bg);
        if self.must_show && palette.colour(fg).contrast(behind) < LEAST_CONTRAST {
            fg = palette.nearest(behind.opposite());
        }
        let (fg, bg) = if self.glyph.inverted { (bg, fg) } else { (fg, bg) };
        BlitCell { code: self.glyph.code, fg, bg }
    }
}

impl BlitPicture {
    /// Draws `picture`, changing `palette` no more than it has to.
    pub fn draw(picture: &Picture, palette: Palette, grey: bool) -> Self {
        let cells: Vec<_> =
            picture.rows.iter().flatten().map(|cell| Ideal::of(cell, grey)).collect();
        let mut uses = BTreeMap::new();
        for colour in cells.iter().flat_map(|cell| [cell.fg, cell.bg]) {
            *uses.entry(colour).or_default() += 1;
        }
        let palette = palette.refit(&uses);
        let row = |cells: &[Ideal]| cells.iter().map(|cell| cell.fit(&palette)).collect();
        let rows = cells.chunks(picture.size.columns.into()).map(row).collect();
        Self { size: picture.size, rows, palette, cursor: picture.cursor }
    }

    /// Whether both pictures look the same on a screen.
    pub fn looks_like(&self, other: &Self) -> bool {
        (&self.rows, self.palette, self.cursor) == (&other.rows, other.palette, other.cursor)
    }

    /// The frame that turns `shown` into this picture. `docs/protocols.md` has the layout.
    pub fn frame(&self, number: u16, shown: Option<&Self>) -> Vec<u8> {
        let mut frame = vec![FRAME_KIND];
        frame.extend(number.to_be_bytes());
        frame.extend([self.size.columns as u8, self.size.rows as u8]);
        frame.extend(self.cursor.map_or([0; 3], |Point { x, y }| {
            let behind = self.palette.colour(self.rows[usize::from(y)][usize::from(x)].bg);
            [x as u8 + 1, y as u8 + 1, self.palette.nearest(behind.opposite())]
        }));
        let new_palette = shown.is_none_or(|shown| shown.palette != self.palette);
        frame.push(new_palette.into());
        if new_palette {
            frame.extend(self.palette.0.iter().flat_map(|colour| colour.0));
        }
        let digit = |slot: u8| b"0123456789abcdef"[usize::from(slot)];
        for (y, row) in self.rows.iter().enumerate() {
            if shown.and_then(|shown| shown.rows.get(y)) != Some(row) {
                frame.push(y as u8 + 1);
                frame.extend(row.iter().map(|cell| cell.code));
                frame.extend(row.iter().map(|cell| digit(cell.fg)));
                frame.extend(row.iter().map(|cell| digit(cell.bg)));
            }
        }
        frame
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::emulator::Emulator;

    fn draw(output: &str, size: Size, palette: Palette, grey: bool) -> BlitPicture {
        let mut emulator = Emulator::new(size);
        emulator.feed(output.as_bytes());
        BlitPicture::draw(&emulator.picture(Point::default(), size), palette, grey)
    }

    const SIZE: Size = Size { columns: 20, rows: 4 };

    #[test]
    fn wide_and_combining_characters_shift_no_column() {
        let picture = draw("日e\u{301}😀|", SIZE, Palette::default(), false);
        let codes: Vec<_> = picture.rows[0][..6].iter().map(|cell| cell.code).collect();
        assert_eq!(codes, [0x08, b' ', 0xE9, 0x01, b' ', b'|']);
    }

    #[test]
    fn a_few_colours_are_shown_exactly() {
        let picture = draw("\x1b[48;2;34;92;43m\x1b[38;5;214m+", SIZE, Palette::default(), false);
        let BlitCell { fg, bg, .. } = picture.rows[0][0];
        let colours = [fg, bg].map(|slot| picture.palette.colour(slot).to_hex());
        assert_eq!(colours, [0xFFAF00, 0x225C2B]);
    }

    #[test]
    fn a_new_colour_resends_only_its_own_row() {
        let before = draw("\x1b[31mred\r\n", SIZE, Palette::default(), false);
        let after = draw("\x1b[31mred\r\n\x1b[32mgreen", SIZE, before.palette, false);
        let frame = after.frame(7, Some(&before));
        assert_eq!(frame[..9], [1, 0, 7, 20, 4, 6, 2, 0, 1]);
        assert_eq!(frame.len(), 9 + 48 + 1 + 3 * 20);
        assert_eq!(frame[57..63], *b"\x02green");
    }

    #[test]
    fn the_largest_frame_fits_in_one_message() {
        assert!(draw("", MAX_SIZE, Palette::default(), false).frame(0, None).len() <= 131_072);
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1), cases: 64, ..Default::default()
        })]

        #[test]
        fn text_never_vanishes(pairs in prop::collection::vec(any::<[u8; 6]>(), 79), grey: bool) {
            let cell = |[a, b, c, d, e, f]: &[u8; 6]| format!("\x1b[38;2;{a};{b};{c};48;2;{d};{e};{f}mx");
            let output: String = pairs.iter().map(cell).collect();
            let picture = draw(&output, SIZE, Palette::default(), grey);
            for cell in picture.rows.iter().flatten().filter(|cell| cell.code == b'x') {
                // A grey screen shows the mean of the three channels.
                let [fg, bg] = [cell.fg, cell.bg].map(|slot| picture.palette.colour(slot)).map(|c| {
                    let mean = c.0.into_iter().map(u16::from).sum::<u16>() / 3;
                    if grey { Colour([mean as u8; 3]) } else { c }
                });
                prop_assert!(fg.contrast(bg) >= LEAST_CONTRAST);
            }
        }
    }
}
