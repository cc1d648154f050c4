//! A player's face, of 8 by 8 pixels.

use crate::Picture;

const SIDE: usize = 8;

/// The left half of each face: `h`air, `s`kin, the `w`hite and the `p`upil of an eye, and `m`outh.
const STYLES: [[&str; SIDE]; 6] = [
    ["hhhh", "hhhh", "hsss", "ssss", "swps", "ssss", "sssm", "ssss"],
    ["hhhh", "hhhh", "hhss", "hsss", "hwps", "hsss", "hssm", "hsss"],
    ["hhhh", "hsss", "ssss", "shhs", "swps", "ssss", "ssmm", "ssss"],
    ["hhhh", "hhhh", "hsss", "ssss", "swps", "hsss", "hhhm", "hhhh"],
    ["hhhh", "hhhh", "hhhh", "hshs", "swps", "ssss", "ssms", "sssm"],
    ["shhh", "hhhh", "hhhs", "hsss", "hwps", "ssss", "sssm", "ssss"],
];
const SKINS: [u32; 6] = [0xf5d0b0, 0xe8b48a, 0xcf9668, 0xa9714b, 0x8a5a3a, 0xf0c49c];
const HAIRS: [u32; 8] =
    [0x2b1d12, 0x5a3a1c, 0xd9832e, 0xe6c860, 0x18181c, 0xb8bcc2, 0xa6352a, 0x3d5fb0];
const EYES: [u32; 4] = [0x3d5fb0, 0x2f7d3a, 0x4a2e18, 0x5b3f8f];

/// A face that is always the same for the same `seed`, which should be a hash.
pub fn generated_face(seed: [u8; 4]) -> Picture {
    let [style, skin, hair, eyes] = seed.map(usize::from);
    let skin = SKINS[skin % SKINS.len()];
    Picture::square(SIDE, |x, y| {
        let colour = match STYLES[style % STYLES.len()][y].as_bytes()[x.min(SIDE - 1 - x)] {
            b'h' => HAIRS[hair % HAIRS.len()],
            b'w' => 0xffffff,
            b'p' => EYES[eyes % EYES.len()],
            b'm' => skin >> 1 & 0x7f3f3f,
            _ => skin,
        };
        (colour << 8 | 0xff).to_be_bytes()
    })
}

/// The face of a skin, with its hat.
pub fn face_of_skin(skin: &Picture) -> Picture {
    // An old skin without a hat has a solid colour there, which the game leaves out too.
    let is_old = skin.pixels.len() == 64 * 32;
    let has_hat = !is_old || skin.pixels.iter().any(|pixel| pixel[3] < 128);
    Picture::square(SIDE, |x, y| {
        let hat = Some(skin.at(40 + x, 8 + y)).filter(|pixel| has_hat && pixel[3] >= 128);
        let [red, green, blue, _] = hat.unwrap_or(skin.at(8 + x, 8 + y));
        [red, green, blue, 255]
    })
}
