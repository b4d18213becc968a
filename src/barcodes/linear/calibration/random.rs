//! Random numbers that a seed fixes on every machine.

use std::ops::Range;

/// SplitMix64.
pub(super) struct Random(u64);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(seed.wrapping_mul(0xd134_2543_de82_ef95))
    }

    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    pub fn within(&mut self, range: Range<f32>) -> f32 {
        range.start + (range.end - range.start) * (self.bits() >> 40) as f32 / (1 << 24) as f32
    }

    pub fn about(&mut self, reach: f32) -> f32 {
        self.within(-reach..reach)
    }

    pub fn chance(&mut self, probability: f32) -> bool {
        self.within(0.0..1.0) < probability
    }

    /// Nearly normal, with a standard deviation of 1.
    pub fn normal(&mut self) -> f32 {
        let [a, b, c, d, ..] = self.bits().to_le_bytes().map(f32::from);
        (a + b + c + d - 510.0) / 147.8
    }
}
