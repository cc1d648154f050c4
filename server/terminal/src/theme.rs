//! The RGB values of a terminal's colour numbers.

/// A colour, as red, green and blue.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Colour(pub [u8; 3]);

pub(crate) const FOREGROUND: Colour = Colour::hex(0xF0F0F0);
pub(crate) const BACKGROUND: Colour = Colour::hex(0x111111);

/// The sixteen named colours, brighter than xterm's: the game dims its screens at a distance.
const NAMED: [u32; 16] = [
    0x111111, 0xE0524D, 0x4FBF5A, 0xDDB53C, 0x4F86E8, 0xC069D6, 0x36BCCB, 0xC8C8C8, //
    0x7C7C7C, 0xFF7B72, 0x7CE88A, 0xFFE46B, 0x7FB2FF, 0xEB9BFF, 0x74E8F5, 0xF0F0F0,
];

impl Colour {
    const fn hex(rgb: u32) -> Self {
        let [_, r, g, b] = rgb.to_be_bytes();
        Self([r, g, b])
    }

    /// One of xterm's 256.
    pub fn indexed(index: u8) -> Self {
        let named = || Self::hex(NAMED[usize::from(index)]);
        model::formatting::indexed_rgb(index).map_or_else(named, Self)
    }

    pub fn to_hex(self) -> u32 {
        let [r, g, b] = self.0;
        u32::from_be_bytes([0, r, g, b])
    }

    /// This colour, moved `percent` of the way to `other`.
    pub fn towards(self, other: Self, percent: u16) -> Self {
        let mix = |a: u8, b: u8| (u16::from(a) * (100 - percent) + u16::from(b) * percent) / 100;
        Self([0, 1, 2].map(|channel| mix(self.0[channel], other.0[channel]) as u8))
    }

    /// The grey of the same perceived brightness. The game would take the mean of the channels,
    /// which makes red and green look the same.
    pub fn to_grey(self) -> Self {
        let [r, g, b] = self.0.map(u32::from);
        Self([((30 * r + 59 * g + 11 * b) / 100) as u8; 3])
    }

    /// A squared distance, weighted roughly as the eye does.
    pub fn distance(self, other: Self) -> u32 {
        let gap = |channel: usize| u32::from(self.0[channel].abs_diff(other.0[channel])).pow(2);
        3 * gap(0) + 4 * gap(1) + 2 * gap(2)
    }

    /// The WCAG contrast ratio, from 1 to 21, computed with a gamma of 2 for speed.
    pub fn contrast(self, other: Self) -> f32 {
        let light = |colour: Self| {
            let [r, g, b] = colour.0.map(|channel| (f32::from(channel) / 255.0).powi(2));
            0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05
        };
        let (a, b) = (light(self), light(other));
        a.max(b) / a.min(b)
    }

    /// Whichever of the two default colours stands out more from this one.
    pub fn opposite(self) -> Self {
        if self.contrast(FOREGROUND) > self.contrast(BACKGROUND) { FOREGROUND } else { BACKGROUND }
    }

    /// This colour, made just light or dark enough to be read on `background`.
    pub fn legible_on(self, background: Self) -> Self {
        const WANTED_CONTRAST: f32 = 4.0;
        // Light text that turned dark on one highlighted word would look like a fault.
        let own_side = self.opposite().opposite();
        let limit =
            if own_side.contrast(background) >= 3.0 { own_side } else { background.opposite() };
        (0..5)
            .map(|step| self.towards(limit, 20 * step))
            .find(|colour| colour.contrast(background) >= WANTED_CONTRAST)
            .unwrap_or(limit)
    }
}
