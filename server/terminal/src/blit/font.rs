//! Unicode in CC:Tweaked's font of 256 glyphs: ASCII, Latin-1, some symbols, and mosaics.

use unicode_normalization::UnicodeNormalization;

/// What codes 0x00 to 0x1F draw.
const LOW_CODES: [char; 32] = [
    ' ', '☺', '☻', '♥', '♦', '♣', '♠', '•', '◘', ' ', ' ', '♂', '♀', ' ', '♪', '♫', //
    '►', '◄', '↕', '‼', '¶', '§', '▬', '↨', '↑', '↓', '→', '←', '∟', '↔', '▲', '▼',
];

const HATCH: u8 = 0x7F;
const FIRST_MOSAIC: u8 = 0x80;

/// Drawn as `◘` for a character that has no similar glyph. A `?` would be mistaken for text.
const MISSING: u8 = 0x08;

/// Characters that are drawn as a mosaic of 2 by 3 dots, with the top left one in bit 0.
///
/// Lines run through the left column and the middle row, so that they join up.
const MOSAICS: &[(&str, u8)] = &[
    ("─━┄┅┈┉╌╍═╴╶╸╺╼╾⎯", 0b00_11_00),
    ("│┃┆┇┊┋╎╏║╽╿┤┥┦┧┨┩┪┫╡╢╣⎢⎜▏▎▍▌▋", 0b01_01_01),
    ("┌┍┎┏╒╓╔╭┬┭┮┯┰┱┲┳╤╥╦", 0b01_11_00),
    ("┐┑┒┓╕╖╗╮╷╻", 0b01_01_00),
    ("└┕┖┗╘╙╚╰┴┵┶┷┸┹┺┻╧╨╩⎿", 0b00_11_01),
    ("┘┙┚┛╛╜╝╯╵╹", 0b00_01_01),
    ("├┝┞┟┠┡┢┣╞╟╠┼┽┾┿╀╁╂╃╄╅╆╇╈╉╊╋╪╫╬", 0b01_11_01),
    ("█▉▊▇", 0b11_11_11),
    ("▐▕", 0b10_10_10),
    ("▔", 0b00_00_11),
    ("▅▆", 0b11_11_00),
    // Three rows cannot be halved. The upper half gets two, so that halves and quarters still tile.
    ("▀", 0b00_11_11),
    ("▁▂▃▄", 0b11_00_00),
    ("▘", 0b00_01_01),
    ("▝", 0b00_10_10),
    ("▖", 0b01_00_00),
    ("▗", 0b10_00_00),
    ("▚", 0b10_01_01),
    ("▞", 0b01_10_10),
    ("▙", 0b11_01_01),
    ("▟", 0b11_10_10),
    ("▛", 0b01_11_11),
    ("▜", 0b10_11_11),
];

/// Characters that are drawn as another, which the font has.
const LOOKALIKES: &[(&str, char)] = &[
    ("●⏺⬤◉∙⦁▪■◼⚫🔴🟢🟡🔵", '•'),
    ("○◯◦◌◎□☐◻▫⚪", 'o'),
    ("❯›⟩▶▸▹▷⏵➤❱", '►'),
    ("❮‹⟨◀◂◃◁⏴❰", '◄'),
    ("▴△⏶", '▲'),
    ("▾▽⏷", '▼'),
    ("◆◇◈⬥◊", '♦'),
    ("⇒⟶➜➔➡↳↪⇥↗↘⤷", '→'),
    ("⇐⟵⬅↩↵⏎↖↙", '←'),
    ("⇑⇧⬆", '↑'),
    ("⇓⇩⬇", '↓'),
    ("⇔⇄⇆", '↔'),
    ("✓✔☑✅√", 'v'),
    ("✗✘✕✖☒❌╳⨯", '×'),
    // Successive frames of a spinner must differ, or it would appear to stand still.
    ("✢✚✛†", '+'),
    ("✳✻∗★☆✦✧⭐✨※", '*'),
    ("✶✽✺❋⚙☀", '¤'),
    ("⋅‧・⋯∴", '·'),
    ("⋮∷∶", ':'),
    ("◐◑", 'ø'),
    ("◒◓", 'Ø'),
    ("‐‑‒–—―−", '-'),
    ("‘’‚′", '\''),
    ("“”„″", '"'),
    ("╱⁄∕", '/'),
    ("╲", '\\'),
    ("≈∼", '~'),
    ("≡☰", '='),
    ("≤", '<'),
    ("≥", '>'),
    ("⚠❗⚡", '!'),
    ("⏸‖", '¦'),
    ("❤♡", '♥'),
    ("🙂😀😃😄😊", '☺'),
    ("€", 'E'),
    ("ł", 'l'),
    ("Ł", 'L'),
    ("đ", 'd'),
    ("ı", 'i'),
    ("œ", 'o'),
    ("μ", 'µ'),
    ("⌘⧉", '#'),
];

/// How to draw one character.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Glyph {
    pub code: u8,
    /// The colours must be swapped: the font has no mosaic with its last dot lit.
    pub inverted: bool,
}

impl Glyph {
    /// The glyph for a character with combining `marks` on it.
    pub fn of(character: char, marks: &[char]) -> Self {
        let composed = (!marks.is_empty())
            .then(|| [character].into_iter().chain(marks.iter().copied()).nfc().next())
            .flatten();
        Self::find(composed.unwrap_or(character))
            // Falls back to the character without its accent, width or style: `ő`, `Ａ` and `…`
            // become `o`, `A` and `.`.
            .or_else(|| Self::find(character.nfkd().next()?))
            .unwrap_or(Self::plain(MISSING))
    }

    fn find(character: char) -> Option<Self> {
        Self::native(character)
            .or_else(|| mosaic_dots(character).map(Self::mosaic))
            .or_else(|| Self::native(look_up(LOOKALIKES, character)?))
    }

    fn native(character: char) -> Option<Self> {
        let code = match character {
            ' '..='~' | '\u{a0}'..='ÿ' => character as u8,
            '░' | '▒' | '▓' | '\u{1fb99}' => HATCH,
            _ => LOW_CODES.iter().position(|&drawn| drawn == character)? as u8,
        };
        Some(Self::plain(code))
    }

    fn plain(code: u8) -> Self {
        Self { code, inverted: false }
    }

    fn mosaic(dots: u8) -> Self {
        let inverted = dots & 0b10_00_00 != 0;
        Self { code: FIRST_MOSAIC + if inverted { 0b11_11_11 - dots } else { dots }, inverted }
    }
}

fn mosaic_dots(character: char) -> Option<u8> {
    match u32::from(character) {
        // Braille numbers its dots down the left column first, and has a fourth row.
        braille @ 0x2800..=0x28FF => {
            let places = [0, 2, 4, 1, 3, 5, 4, 5].into_iter().enumerate();
            Some(places.fold(0, |dots, (bit, place)| dots | (braille as u8 >> bit & 1) << place))
        }
        // Sextants count upwards, but skip the two half blocks, which Unicode already had.
        sextant @ 0x1FB00..=0x1FB3B => {
            (1..63).filter(|dots| ![21, 42].contains(dots)).nth(sextant as usize - 0x1FB00)
        }
        _ => look_up(MOSAICS, character),
    }
}

fn look_up<T: Copy>(table: &[(&str, T)], character: char) -> Option<T> {
    table.iter().find(|(characters, _)| characters.contains(character)).map(|&(_, found)| found)
}

/// The dots of the mosaic with this code, if it is one.
pub(crate) fn dots_of(code: u8) -> Option<u8> {
    code.checked_sub(FIRST_MOSAIC).filter(|dots| *dots < 32)
}

/// The character that a code draws. Newer versions of the mod let players type any code, and 0x03
/// then means a heart, not Ctrl+C.
pub(crate) fn character_of(code: u8) -> char {
    match (code, dots_of(code)) {
        (0..0x20, _) => LOW_CODES[usize::from(code)],
        (HATCH, _) => '▒',
        (_, Some(0)) => ' ',
        (_, Some(21)) => '▌',
        (_, Some(dots)) => {
            let sextant = 0x1FB00 + u32::from(dots) - if dots < 21 { 1 } else { 2 };
            char::from_u32(sextant).unwrap_or(' ')
        }
        (_, None) => char::from(code),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn codes(text: &str) -> Vec<u8> {
        text.chars().map(|character| Glyph::of(character, &[]).code).collect()
    }

    #[test]
    fn every_code_is_found_again_from_its_character() {
        for code in 0..=u8::MAX {
            let character = character_of(code);
            assert!(!character.is_control());
            assert_eq!(character_of(Glyph::of(character, &[]).code), character);
        }
    }

    #[test]
    fn boxes_use_the_mosaics_that_join_up() {
        assert_eq!(codes("─│╭╮╰╯┼"), [0x8C, 0x95, 0x9C, 0x94, 0x8D, 0x85, 0x9D]);
    }

    #[test]
    fn a_mosaic_with_its_last_dot_lit_is_its_inverse() {
        assert_eq!(Glyph::of('▐', &[]), Glyph { code: 0x95, inverted: true });
        assert_eq!(Glyph::of('⠸', &[]), Glyph::of('▐', &[]));
        assert_eq!(Glyph::of('\u{1fb3b}', &[]), Glyph { code: 0x81, inverted: true });
    }

    #[test]
    fn accents_are_kept_where_the_font_has_them_and_dropped_where_not() {
        assert_eq!(Glyph::of('e', &['\u{301}']).code, 0xE9);
        assert_eq!(codes("ñőＡ…"), [0xF1, b'o', b'A', b'.']);
    }

    #[test]
    fn claude_codes_symbols_have_glyphs_that_do_not_alarm() {
        assert_eq!(codes("∷◐⏸"), b":\xF8\xA6");
    }

    #[test]
    fn no_box_block_or_listed_character_is_missing() {
        let listed = LOOKALIKES.iter().flat_map(|(characters, _)| characters.chars());
        for character in ('\u{2500}'..='\u{259f}').chain(listed).chain("⎿⏵✢✳✶✻✽❯…·↓✓●".chars())
        {
            assert_ne!(Glyph::of(character, &[]), Glyph::of('日', &[]), "{character}");
        }
    }
}
