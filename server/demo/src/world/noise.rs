//! Random numbers that depend only on the seed and a place, so chunks can come in any order.

use super::SEED;

/// A number from 0 up to 1. Each `purpose` has numbers of its own.
pub fn random_at(purpose: &str, x: i32, z: i32) -> f64 {
    let inputs = purpose.bytes().map(u64::from).chain([x as u64, z as u64]);
    let hash = inputs.fold(SEED as u64, |hash, input| {
        let mixed = (hash ^ input).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        mixed ^ mixed >> 29
    });
    (hash >> 32) as f64 / 2_f64.powi(32)
}

/// A number from 0 up to 1 that changes smoothly, with peaks about `spacing` blocks apart.
pub fn smooth_at(purpose: &str, x: i32, z: i32, spacing: i32) -> f64 {
    let (west, north) = (x.div_euclid(spacing), z.div_euclid(spacing));
    let [along_x, along_z] =
        [x, z].map(|it| ease(f64::from(it.rem_euclid(spacing)) / f64::from(spacing)));
    let row = |z| blend(random_at(purpose, west, z), random_at(purpose, west + 1, z), along_x);
    blend(row(north), row(north + 1), along_z)
}

/// Rises from 0 to 1 as `share` does, but is level at both ends.
pub fn ease(share: f64) -> f64 {
    let share = share.clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

pub fn blend(from: f64, to: f64, share: f64) -> f64 {
    from + (to - from) * share
}
