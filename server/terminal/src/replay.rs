//! Replays the recorded output of real programs, and compares it with stored screens.

use std::fmt::Write;

use model::screen::Size;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::blit::{BlitPicture, Palette, font};
use crate::emulator::{Emulator, Point};

const SIZE: Size = Size { columns: 51, rows: 18 };

const RECORDINGS: [(&str, &[u8]); 3] = [
    ("vim", include_bytes!("../recordings/vim.raw")),
    ("htop", include_bytes!("../recordings/htop.raw")),
    ("lynx", include_bytes!("../recordings/lynx.raw")),
];

/// What a computer shows afterwards: each row's glyphs, then its two rows of colours.
fn replay<'a>(pieces: impl IntoIterator<Item = &'a [u8]>) -> String {
    let mut emulator = Emulator::new(SIZE);
    let answers: Vec<u8> = pieces.into_iter().flat_map(|piece| emulator.feed(piece)).collect();
    let picture = emulator.picture(Point::default(), SIZE);
    let picture = BlitPicture::draw(&picture, Palette::default(), false);

    let mut screen = String::new();
    for row in &picture.rows {
        let glyphs: String = row.iter().map(|cell| font::character_of(cell.code)).collect();
        let fg: String = row.iter().map(|cell| format!("{:x}", cell.fg)).collect();
        let bg: String = row.iter().map(|cell| format!("{:x}", cell.bg)).collect();
        writeln!(screen, "{glyphs} {fg} {bg}").unwrap();
    }
    let palette = picture.palette.0.map(|colour| format!("{:06x}", colour.to_hex())).join(" ");
    // The terminal's version is in one of the answers, so only their number is kept.
    let answers = answers.iter().filter(|&&byte| byte == 0x1B).count();
    format!("{screen}palette: {palette}\ncursor: {:?}\nanswers: {answers}", picture.cursor)
}

#[test]
fn each_recording_gives_its_stored_screen_even_byte_by_byte() {
    for (name, bytes) in RECORDINGS {
        insta::assert_snapshot!(name, replay([bytes]));
        assert_eq!(replay(bytes.chunks(1)), replay([bytes]), "{name}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1), cases: 32, ..Default::default()
    })]

    #[test]
    fn no_split_of_the_bytes_changes_the_screen(lengths in prop::collection::vec(1..40_usize, 1..20)) {
        for (_, bytes) in RECORDINGS {
            let mut rest = bytes;
            let mut next_piece = |&length: &usize| rest.split_off(..length.min(rest.len()));
            let pieces = lengths.iter().cycle().map_while(|n| next_piece(n).filter(|it| !it.is_empty()));
            prop_assert_eq!(replay(pieces), replay([bytes]));
        }
    }
}
