/// The SplitMix64 random number generator. A library's generator could change between its releases,
/// and that would change the world of every seed.
pub struct Rng(pub u64);

impl Rng {
    /// A number from zero up to, but not including, `bound`.
    pub fn below(&mut self, bound: u8) -> u8 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mut mixed = self.0;
        mixed = (mixed ^ mixed >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ mixed >> 31) % u64::from(bound)) as u8
    }

    /// One of `choices`, of which there are 1 to 255.
    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[usize::from(self.below(choices.len() as u8))]
    }
}
