//! Minecraft's `§` formatting codes.

/// The game's sixteen text colours, by the hex digit that selects each.
const COLOURS: [u32; 16] = [
    0x000000, 0x0000AA, 0x00AA00, 0x00AAAA, 0xAA0000, 0xAA00AA, 0xFFAA00, 0xAAAAAA, 0x555555,
    0x5555FF, 0x55FF55, 0x55FFFF, 0xFF5555, 0xFF55FF, 0xFFFF55, 0xFFFFFF,
];

/// How a run of text looks.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Style {
    /// One of the sixteen colours, or the reader's own.
    pub colour: Option<u8>,
    /// `§l`.
    pub bold: bool,
    /// `§o`.
    pub italic: bool,
    /// `§n`.
    pub underlined: bool,
    /// `§m`.
    pub struck: bool,
}

impl Style {
    /// A colour code also ends every other kind of formatting.
    fn coloured(colour: u8) -> Self {
        Self { colour: Some(colour), ..Self::default() }
    }
}

/// Splits `text` into runs of one style. A `§` that starts no known code stays in the text.
pub fn spans(text: &str) -> Vec<(Style, &str)> {
    let mut spans = Vec::new();
    let mut style = Style::default();
    let mut start = 0;
    for (at, _) in text.match_indices('§') {
        if at < start {
            continue;
        }
        if let Some((next, length)) = code_at(&text[at..], style) {
            spans.push((style, &text[start..at]));
            (style, start) = (next, at + length);
        }
    }
    spans.push((style, &text[start..]));
    spans.retain(|(_, run)| !run.is_empty());
    spans
}

/// `text` without its codes.
pub fn plain(text: &str) -> String {
    if !text.contains('§') {
        return text.to_owned();
    }
    spans(text).into_iter().map(|(_, run)| run).collect()
}

/// The style after the code that `text` starts with, and that code's length in bytes.
fn code_at(text: &str, style: Style) -> Option<(Style, usize)> {
    const CODE_BYTES: usize = '§'.len_utf8() + 1;
    let letter = |index: usize| {
        let code = text.get(index * CODE_BYTES..)?.strip_prefix('§')?;
        Some(code.chars().next()?.to_ascii_lowercase())
    };
    let next = match letter(0)? {
        'l' => Style { bold: true, ..style },
        'm' => Style { struck: true, ..style },
        'n' => Style { underlined: true, ..style },
        'o' => Style { italic: true, ..style },
        // Scrambled text is shown as it is: an admin needs to read it.
        'k' => style,
        'r' => Style::default(),
        // Bukkit spells an RGB colour as `§x` and one code for each hex digit.
        'x' => {
            let rgb = (1..=6).try_fold(0, |rgb, i| Some(rgb << 4 | letter(i)?.to_digit(16)?))?;
            return Some((Style::coloured(nearest_colour(rgb)), 7 * CODE_BYTES));
        }
        digit => Style::coloured(digit.to_digit(16)? as u8),
    };
    Some((next, CODE_BYTES))
}

/// One of a terminal's 256 colours: a cube of six levels, and 24 greys. The first 16 have names,
/// and their values are the terminal's own choice.
pub fn indexed_rgb(index: u8) -> Option<[u8; 3]> {
    let level = |step: u8| if step == 0 { 0 } else { 55 + 40 * step };
    match index {
        0..16 => None,
        16..232 => Some([36, 6, 1].map(|stride| level((index - 16) / stride % 6))),
        232.. => Some([8 + 10 * (index - 232); 3]),
    }
}

/// The one of the sixteen colours that is closest to `0xRRGGBB`.
pub fn nearest_colour(rgb: u32) -> u8 {
    let distance = |other: u32| -> u32 {
        let channels = rgb.to_be_bytes().into_iter().zip(other.to_be_bytes());
        channels.map(|(a, b)| u32::from(a.abs_diff(b)).pow(2)).sum()
    };
    (0..16).min_by_key(|&index| distance(COLOURS[usize::from(index)])).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn a_colour_ends_bold_and_reset_ends_the_colour() {
        let red = Style::coloured(0xC);
        assert_eq!(
            spans("§c§lA§CB§rC"),
            [(Style { bold: true, ..red }, "A"), (red, "B"), (Style::default(), "C")]
        );
    }

    #[test]
    fn an_rgb_colour_becomes_the_nearest_of_the_sixteen() {
        assert_eq!(spans("§x§f§f§a§0§1§0gold"), [(Style::coloured(6), "gold")]);
    }

    #[test]
    fn a_section_sign_that_is_no_code_stays() {
        assert_eq!(plain("§ 5, §z and §"), "§ 5, §z and §");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn only_codes_are_ever_removed(text in "[§xa1lré日 ]{0,40}") {
            let kept = |text: &str| text.chars().filter(|c| "é日 ".contains(*c)).count();
            prop_assert_eq!(kept(&plain(&text)), kept(&text));
        }
    }
}
