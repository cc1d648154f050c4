//! Turns the terminal's escape sequences, which plugins and wrappers leave in logs, into `§` codes.

use model::formatting::{Style, indexed_rgb, nearest_colour};

const ESCAPE: char = '\x1b';

/// Some builds of Paper write this in place of `§`.
const PAPER_SECTION_SIGN: char = '\x7f';

/// The game's colour for each of the terminal's eight. In both, adding 8 gives the bright one.
const GAME_COLOURS: [u8; 8] = [0x0, 0x4, 0x2, 0x6, 0x1, 0x5, 0x3, 0x7];

/// A line without escape sequences and control characters, and the styles that those set.
#[derive(Debug, Default)]
pub(super) struct StyledLine {
    pub text: String,
    /// Each change of style, with the offset in `text` from which it holds.
    changes: Vec<(usize, Style)>,
}

impl StyledLine {
    pub fn parse(line: &str) -> Self {
        let (mut styled, mut pen, mut rest) = (Self::default(), Pen::default(), line);
        while let Some((at, control)) = first_control(rest) {
            styled.text.push_str(&rest[..at]);
            rest = &rest[at + control.len_utf8()..];
            if control == PAPER_SECTION_SIGN {
                styled.text.push('§');
            } else if control == ESCAPE {
                let (sequence, after) = rest.split_at(sequence_length(rest));
                if let Some(codes) = sequence.strip_prefix('[').and_then(|it| it.strip_suffix('m'))
                {
                    pen.apply(codes);
                    styled.changes.pop_if(|(start, _)| *start == styled.text.len());
                    styled.changes.push((styled.text.len(), pen.style()));
                }
                rest = after;
            }
        }
        styled.text.push_str(rest);
        styled
    }

    /// The text from the offset `start` on, with its styles as `§` codes.
    pub fn with_codes(&self, start: usize) -> String {
        let first = self.changes.iter().rfind(|(at, _)| *at <= start).map(|it| (start, it.1));
        let later = self.changes.iter().copied().filter(|(at, _)| *at > start);
        let (mut coded, mut written, mut current) = (String::new(), start, Style::default());
        for (at, style) in first.into_iter().chain(later) {
            if style != current && at < self.text.len() {
                coded.push_str(&self.text[written..at]);
                push_codes(&mut coded, style);
                (written, current) = (at, style);
            }
        }
        coded.push_str(&self.text[written..]);
        if current != Style::default() {
            coded.push_str("§r");
        }
        coded
    }
}

fn first_control(text: &str) -> Option<(usize, char)> {
    let at = text.bytes().position(|byte| byte.is_ascii_control() && byte != b'\t')?;
    Some((at, char::from(text.as_bytes()[at])))
}

/// The length of the sequence whose escape character came just before `text`.
fn sequence_length(text: &str) -> usize {
    // A sequence has bytes in a range, and ends with one printable byte outside it.
    let through = |start: usize, last_inner: u8| {
        let inner = text.bytes().skip(start).take_while(|it| (b' '..=last_inner).contains(it));
        let end = start + inner.count();
        end + usize::from(text.as_bytes().get(end).is_some_and(u8::is_ascii_graphic))
    };
    match text.bytes().next() {
        Some(b'[') => through(1, b'?'),
        // A title or a link lasts until a bell or the next escape. Without one, the text is kept.
        Some(b']' | b'P' | b'_' | b'^') => text.find(['\x07', ESCAPE]).unwrap_or(1),
        _ => through(0, b'/'),
    }
}

fn push_codes(coded: &mut String, style: Style) {
    let colour = style.colour.and_then(|it| char::from_digit(it.into(), 16));
    coded.extend(['§', colour.unwrap_or('r')]);
    let effects =
        [(style.bold, "§l"), (style.italic, "§o"), (style.underlined, "§n"), (style.struck, "§m")];
    coded.extend(effects.into_iter().filter_map(|(is_on, code)| is_on.then_some(code)));
}

/// What the sequences so far have selected.
#[derive(Default)]
struct Pen {
    selected: Style,
    /// Whether the colour is one of the first eight. Spigot makes those bright by adding bold.
    is_basic_colour: bool,
}

impl Pen {
    fn style(&self) -> Style {
        let Style { colour, bold, .. } = self.selected;
        match self.is_basic_colour && bold {
            true => Style { colour: colour.map(|it| it + 8), bold: false, ..self.selected },
            false => self.selected,
        }
    }

    /// Applies the parameters of one sequence, such as `0;31;1`.
    fn apply(&mut self, codes: &str) {
        // `38:2::r:g:b` has an empty place for a colour space, which `38;2;r;g;b` lacks.
        let codes = codes.replace("::", ":");
        let number = |code: &str| if code.is_empty() { 0 } else { code.parse().unwrap_or(u8::MAX) };
        let mut codes = codes.split([';', ':']).map(number);
        while let Some(code) = codes.next() {
            match code {
                0 => *self = Self::default(),
                1 | 22 => self.selected.bold = code == 1,
                3 | 23 => self.selected.italic = code == 3,
                4 | 24 => self.selected.underlined = code == 4,
                9 | 29 => self.selected.struck = code == 9,
                30..=37 => self.set_colour(Some(indexed_colour(code - 30)), true),
                90..=97 => self.set_colour(Some(indexed_colour(code - 90 + 8)), false),
                38 => self.set_colour(extended_colour(&mut codes), false),
                39 => self.set_colour(None, false),
                // The game has no backgrounds, but their parameters must not be read as codes.
                48 | 58 => _ = extended_colour(&mut codes),
                _ => {}
            }
        }
    }

    fn set_colour(&mut self, colour: Option<u8>, is_basic: bool) {
        (self.selected.colour, self.is_basic_colour) = (colour, is_basic);
    }
}

/// Takes `5;n` or `2;r;g;b` from `codes`.
fn extended_colour(codes: &mut impl Iterator<Item = u8>) -> Option<u8> {
    match codes.next()? {
        5 => codes.next().map(indexed_colour),
        2 => Some(rgb_colour([codes.next()?, codes.next()?, codes.next()?])),
        _ => None,
    }
}

fn indexed_colour(index: u8) -> u8 {
    let named = || GAME_COLOURS[usize::from(index % 8)] + index / 8 * 8;
    indexed_rgb(index).map_or_else(named, rgb_colour)
}

fn rgb_colour([red, green, blue]: [u8; 3]) -> u8 {
    nearest_colour(u32::from_be_bytes([0, red, green, blue]))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[track_caller]
    fn check(cases: &[(&str, &str)]) {
        for (line, expected) in cases {
            assert_eq!(StyledLine::parse(line).with_codes(0), *expected, "{line:?}");
        }
    }

    #[test]
    fn each_way_to_name_a_colour_becomes_its_code() {
        check(&[
            ("\x1b[31mred\x1b[0m door", "§4red§r door"),
            ("\x1b[92mgreen\x1b[39m door\x1b[m", "§agreen§r door"),
            ("\x1b[0;33;1mbright\x1b[0;33;22mdark\x1b[m", "§ebright§6dark§r"),
            ("\x1b[38;5;9ma\x1b[38;5;214mb\x1b[38;5;240mc", "§ca§6b§8c§r"),
            ("\x1b[38;2;85;255;255ma\x1b[38:2::255:85:255mb", "§ba§db§r"),
            ("\x7fcred", "§cred"),
        ]);
    }

    #[test]
    fn effects_outlast_a_change_of_colour() {
        check(&[("\x1b[1;4ma\x1b[91mb\x1b[24mc", "§r§l§na§c§l§nb§c§lc§r")]);
    }

    #[test]
    fn all_other_sequences_are_removed() {
        check(&[
            ("\x1b[48;2;31;1;4mno background", "no background"),
            ("\r\x1b[2K\x1b[?25la\x1b(B\x1b=\x07\tb", "a\tb"),
            ("\x1b]0;title\x07a \x1b]8;;https://example.org\x1b\\link", "a link"),
            ("cut short\x1b[38;5", "cut short"),
            ("\x1b]never ends", "never ends"),
        ]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn the_codes_never_change_the_text(line in "(\x1b|\x1b\\[|\\]|38|5|2|1|255|;|:|m|é|\x07){0,40}") {
            let styled = StyledLine::parse(&line);
            prop_assert!(!styled.text.contains(char::is_control));
            prop_assert_eq!(model::formatting::plain(&styled.with_codes(0)), styled.text);
        }
    }
}
